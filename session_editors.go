// What Cursor and Copilot load at start, by their documentation.

package main

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	cursorSkillRoots = ".agents/skills .cursor/skills .claude/skills .codex/skills"
	cursorAgentRoots = ".codex/agents .claude/agents .cursor/agents" // the weakest first
)

func loadCursor(r *reader) (loadout, error) {
	l := loadout{servers: r.serversIn(r.places(".cursor/mcp.json", r.home, ".cursor/mcp.json")),
		atStart: toolNames}
	for _, f := range r.distinct(r.places("AGENTS.md CLAUDE.md", "", "")) {
		l.parts = append(l.parts, f.as("instructions", f.text))
	}
	if legacy := filepath.Join(r.dir, ".cursorrules"); exists(legacy) {
		r.notMeasured(r.show(legacy), "is a legacy file, which Cursor may or may not still load")
	}
	for _, f := range r.markdownIn(filepath.Join(r.dir, ".cursor/rules"), ".mdc") {
		if f.meta.isTrue("alwaysApply") {
			l.parts = append(l.parts, f.as("rule", f.text))
		} else if f.meta.list("globs") == nil && f.description() != "" {
			l.parts = append(l.parts, f.as("listing", f.description()))
		}
	}
	for _, f := range r.distinctIn(r.places(cursorSkillRoots, r.home, cursorSkillRoots), "/SKILL.md") {
		isScoped := f.meta.list("paths") != nil || f.meta.list("globs") != nil
		if !isScoped && !f.meta.isTrue("disable-model-invocation") {
			l.parts = append(l.parts, f.listed("skill"))
		}
	}
	subagents := map[string]part{}
	for _, f := range r.distinctIn(r.places(cursorAgentRoots, r.home, cursorAgentRoots), ".md") {
		subagents[f.name()] = f.listed("agent")
	}
	l.parts = append(l.parts, byName(subagents)...)
	return l, nil
}

func toolNames(l *toolList) string {
	var names strings.Builder
	for _, tool := range l.tools {
		names.WriteString(tool.Name + "\n")
	}
	return names.String()
}

// copilotFiles are read in each directory from the repository's top down.
const copilotFiles = ".github/copilot-instructions.md AGENTS.md CLAUDE.md .claude/CLAUDE.md GEMINI.md"

// loadCopilot follows the rules of the Copilot CLI, which are the default in VS Code too.
func loadCopilot(r *reader) (loadout, error) {
	home := r.userDir("COPILOT_HOME", ".copilot")
	l := loadout{servers: r.serversIn(r.places(".mcp.json .vscode/mcp.json", home, "mcp-config.json")), atStart: allSchemas}
	texts := map[string]bool{} // equal ones count once, which also ends a cycle
	var add func(kind string, f *markdownFile)
	add = func(kind string, f *markdownFile) {
		if f == nil || texts[strings.TrimSpace(f.text)] {
			return
		}
		texts[strings.TrimSpace(f.text)] = true
		l.parts = append(l.parts, f.as(kind, f.text))
		if kind == "rule" || kind == "instructions" && filepath.Base(f.file) == "GEMINI.md" {
			return
		}
		_, prose := readMarkdown(f.text)
		for _, name := range imports(prose) {
			file := filepath.Join(filepath.Dir(f.file), name)
			if !filepath.IsAbs(name) && !isDir(file) && (within(r.root, file) || r.user && within(home, file)) {
				add("import", r.markdown(file))
			}
		}
	}
	files := r.places("", home, "copilot-instructions.md")
	for _, dir := range r.chain(r.root) {
		for name := range strings.FieldsSeq(copilotFiles) {
			files = append(files, filepath.Join(dir, name))
		}
	}
	for _, f := range r.distinct(files) {
		add("instructions", f)
	}
	rules := append(r.places(".github/instructions", home, "instructions"), filepath.Join(r.root, ".github/instructions"))
	for _, f := range r.distinctIn(rules, ".instructions.md") {
		if slices.ContainsFunc(f.meta.list("applyTo"), func(p string) bool { return p == "**" || p == "**/*" || p == "*" }) {
			add("rule", f)
		}
	}
	for _, row := range []struct{ kind, ending, shared string }{
		{"skill", "/SKILL.md", ".agents/skills .claude/skills"},
		{"agent", ".md", ".claude/agents"},
	} {
		folder := row.kind + "s"
		roots := append(r.places(".github/"+folder, home, folder), r.places(row.shared, r.home, row.shared)...)
		for _, f := range r.distinctIn(roots, row.ending) {
			if f.description() != "" && !f.meta.isTrue("disable-model-invocation") {
				l.parts = append(l.parts, f.listed(row.kind))
			}
		}
	}
	return l, nil
}

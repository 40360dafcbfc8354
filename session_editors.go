// What Cursor, and Copilot in VS Code, load at start, by their documentation and
// source. The target is the folder that the editor has open.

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
	l := loadout{servers: r.serversIn(r.places(".cursor/mcp.json", ".cursor/mcp.json")),
		atStart: toolNames}
	for _, f := range r.distinct(r.places("AGENTS.md CLAUDE.md", "")) {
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
	for _, f := range r.distinctIn(r.places(cursorSkillRoots, cursorSkillRoots), "/SKILL.md") {
		isScoped := f.meta.list("paths") != nil || f.meta.list("globs") != nil
		if !isScoped && !f.meta.isTrue("disable-model-invocation") {
			l.parts = append(l.parts, f.as("skill", "- "+f.name()+": "+f.description()))
		}
	}
	subagents := map[string]part{}
	for _, f := range r.distinctIn(r.places(cursorAgentRoots, cursorAgentRoots), ".md") {
		subagents[f.name()] = f.as("agent", "- "+f.name()+": "+f.description())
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

// Copilot's limits on the list of skills, in characters.
const (
	copilotSkillChars = 15_000
	copilotNameChars  = 5_000 // for the bare names of those that come after
)

// loadCopilot follows the loader that VS Code calls Local.
func loadCopilot(r *reader) (loadout, error) {
	servers := r.serversIn(r.places(".mcp.json .vscode/mcp.json", ".copilot/mcp-config.json"))
	l := loadout{servers: servers, atStart: allSchemas}
	texts := map[string]bool{} // equal ones count once
	addWhole := func(kind string, f *markdownFile) {
		if text := strings.TrimSpace(f.text); !texts[text] {
			texts[text] = true
			l.parts = append(l.parts, f.as(kind, f.text))
		}
	}
	for _, kind := range []struct{ project, user, ending, key, absent string }{
		{project: ".github/instructions", user: ".copilot/instructions", ending: ".instructions.md",
			key: "applyTo"},
		{project: ".claude/rules", user: ".claude/rules", ending: ".md", key: "paths", absent: "**"},
	} {
		for _, f := range r.distinctIn(r.places(kind.project, kind.user), kind.ending) {
			patterns := f.meta.list(kind.key)
			if patterns == nil {
				patterns = strings.Fields(kind.absent)
			}
			if slices.ContainsFunc(patterns, func(p string) bool {
				return p == "**" || p == "**/*" || p == "*"
			}) {
				addWhole("rule", f)
			}
			l.parts = append(l.parts, f.as("listing", xmlEntry("instruction",
				"description", f.description(), "file", r.show(f.file), "applyTo",
				strings.Join(patterns, ","))))
		}
	}
	const (
		inProject = ".claude/CLAUDE.md .github/copilot-instructions.md AGENTS.md CLAUDE.local.md CLAUDE.md"
		inHome    = ".claude/CLAUDE.md .copilot/copilot-instructions.md"
	)
	var files []string // by those names in any case
	for _, name := range r.places(inProject, inHome) {
		files = append(files, filter(r.list(filepath.Dir(name)), func(file string) bool {
			return strings.EqualFold(file, name)
		})...)
	}
	for _, f := range r.distinct(files) {
		addWhole("instructions", f)
	}
	l.parts = append(l.parts, copilotSkills(r)...)
	for _, f := range r.distinctIn(r.places(".github/agents .claude/agents",
		".copilot/agents .claude/agents"), ".md") {
		if !f.meta.isTrue("disable-model-invocation") {
			l.parts = append(l.parts, f.as("agent", xmlEntry("agent",
				"name", f.name(), "description", f.description(), "argumentHint",
				f.meta.text("argument-hint"))))
		}
	}
	return l, nil
}

func copilotSkills(r *reader) (parts []part) {
	room, nameRoom := int64(copilotSkillChars), int64(copilotNameChars)
	roots := r.places(".github/skills .agents/skills .claude/skills",
		".copilot/skills .agents/skills .claude/skills")
	for _, f := range r.distinctIn(roots, "/SKILL.md") {
		if f.description() == "" || f.meta.isTrue("disable-model-invocation") {
			continue
		}
		entry := xmlEntry("skill", "name", f.name(), "description", f.description(), "file",
			r.show(f.file))
		room -= charCount(entry)
		if room < 0 {
			entry = f.name() + ", "
			nameRoom -= charCount(entry)
		}
		if nameRoom >= 0 {
			parts = append(parts, f.as("skill", entry))
		}
	}
	return parts
}

// What Copilot loads at startup.

package main

import (
	"path/filepath"
	"slices"
	"strings"
)

// copilotFiles are read in each directory from the repository's top down.
const copilotFiles = ".github/copilot-instructions.md AGENTS.md CLAUDE.md .claude/CLAUDE.md GEMINI.md"

// loadCopilot follows the rules of the Copilot CLI, which are the default in VS Code too.
func loadCopilot(r *sessionReader) (startupContext, error) {
	home := r.userDir("COPILOT_HOME", ".copilot")
	l := startupContext{servers: serverSet{}, serverText: copilotTools}
	for _, file := range slices.Concat(pathsUnder("mcp-config.json", home), pathsUnder(".vscode/mcp.json", r.dir),
		r.inProjectDirs(".github/mcp.json .mcp.json")) {
		l.servers.add(serverList{file: file, Servers: r.readServersUnwrapped(file)}, nil)
	}
	texts := map[string]bool{} // equal ones count once, which also ends a cycle
	var add func(kind string, f *markdownFile)
	add = func(kind string, f *markdownFile) {
		if f == nil || texts[strings.TrimSpace(f.text)] {
			return
		}
		texts[strings.TrimSpace(f.text)] = true
		l.items = append(l.items, f.item(kind, f.text))
		if kind == "rule" || kind == "instructions" && filepath.Base(f.path) == "GEMINI.md" {
			return
		}
		_, prose := scanMarkdown(f.text)
		for _, name := range importNames(prose) {
			file := filepath.Join(filepath.Dir(f.path), name)
			if !filepath.IsAbs(name) && !isDir(file) && (within(r.root, file) || r.user && within(home, file)) {
				add("import", r.markdown(file))
			}
		}
	}
	for _, f := range r.distinct(append(pathsUnder("copilot-instructions.md", home), r.inProjectDirs(copilotFiles)...)) {
		add("instructions", f)
	}
	rules := append(pathsUnder("instructions", home), pathsUnder(".github/instructions", r.dir, r.root)...)
	for _, f := range r.markdownIn(".instructions.md", rules...) {
		isForAll := func(pattern string) bool { return pattern == "**" || pattern == "**/*" || pattern == "*" }
		if slices.ContainsFunc(f.meta.list("applyTo"), isForAll) {
			add("rule", f)
		}
	}
	for _, f := range r.markdownIn(".md", pathsUnder(".claude/rules", r.root, r.dir)...) {
		add("rule", f) // whether it heeds their paths is not known
	}
	for _, row := range []struct{ kind, ending, shared string }{
		{"skill", skillSuffix, ".agents/skills .claude/skills"},
		{"agent", ".md", ".claude/agents"},
	} {
		folder := row.kind + "s"
		roots := slices.Concat(pathsUnder(folder, home), pathsUnder(row.shared, r.home),
			r.inProjectDirs(".github/"+folder+" "+row.shared))
		for _, f := range r.markdownIn(row.ending, roots...) {
			if f.description() != "" && !f.meta.isTrue("disable-model-invocation") {
				l.items = append(l.items, f.listed(row.kind))
			}
		}
	}
	return l, nil
}

// copilotTools returns the schemas, or of many tools the names. A server's instructions
// load only if it is on a list of GitHub's.
func copilotTools(server *mcpServer) string {
	const many = 30
	all := 0
	for _, other := range server.among {
		all += len(other.tools)
	}
	if all >= many && server.config.DeferTools != "never" {
		return toolNames(server)
	}
	return schemasOf(server.tools...)
}

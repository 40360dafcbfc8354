// What Cursor loads at startup.

package main

import "path/filepath"

const (
	cursorSkillRoots = ".agents/skills .cursor/skills .claude/skills .codex/skills"
	cursorAgentRoots = ".codex/agents .claude/agents .cursor/agents" // the weakest first
)

func loadCursor(r *sessionReader) (startupContext, error) {
	l := startupContext{servers: serverSet{}, serverText: toolNames}
	for _, file := range pathsUnder(".cursor/mcp.json", r.home, r.dir) {
		l.servers.add(readServerList(r, file), nil)
	}
	for _, f := range r.distinct(pathsUnder("AGENTS.md CLAUDE.md", r.dir)) {
		l.items = append(l.items, f.item("instructions", f.text))
	}
	if legacy := filepath.Join(r.dir, ".cursorrules"); exists(legacy) {
		r.fileNotMeasured(legacy, "is a legacy file, which Cursor may or may not still load")
	}
	for _, f := range r.markdownIn(".mdc", filepath.Join(r.dir, ".cursor/rules")) {
		if f.meta.isTrue("alwaysApply") {
			l.items = append(l.items, f.item("rule", f.text))
		} else if f.meta.list("globs") == nil && f.description() != "" {
			l.items = append(l.items, f.item("listing", f.description()))
		}
	}
	for _, f := range r.markdownIn(skillSuffix, pathsUnder(cursorSkillRoots, r.home, r.dir)...) {
		isScoped := f.meta.list("paths") != nil || f.meta.list("globs") != nil
		if !isScoped && !f.meta.isTrue("disable-model-invocation") {
			l.items = append(l.items, f.listed("skill"))
		}
	}
	subagents := map[string]sessionItem{}
	for _, f := range r.markdownIn(".md", pathsUnder(cursorAgentRoots, r.home, r.dir)...) {
		subagents[f.name()] = f.listed("agent")
	}
	l.items = append(l.items, inOrder(subagents)...)
	return l, nil
}

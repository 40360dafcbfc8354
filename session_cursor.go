// What Cursor loads at startup. These rules come from its documentation.

package main

import (
	"path/filepath"
	"slices"
)

var cursorAgent = agent{
	name:         "cursor",
	title:        "Cursor",
	projectFiles: ".cursor .cursorrules",
	load:         loadCursor,
	templates:    itemTemplates{itemSkill: nameAndDescription, itemSubagent: nameAndDescription},
	notIncluded:  "the system prompt, built-in tools and the app's own rules cannot be seen from files",
	ruleScoping:  "globs in place of alwaysApply",
}

const (
	cursorSkillDirs = ".agents/skills .cursor/skills .claude/skills .codex/skills"
	// A subagent in a later directory replaces an earlier subagent of the same name.
	cursorSubagentDirs = ".codex/agents .claude/agents .cursor/agents"
)

func loadCursor(r *sessionReader) (startupContext, error) {
	servers := serverSet{}
	for _, file := range pathsUnder(".cursor/mcp.json", r.home, r.dir) {
		servers.read(r, serverSource{file: file, workspace: r.dir})
	}
	return startupContext{
		items:      slices.Concat(cursorInstructions(r), cursorSkills(r), cursorSubagents(r)),
		servers:    servers,
		serverText: cursorServerText,
	}, nil
}

// cursorInstructions returns the instruction files and the rules. A rule with alwaysApply loads whole.
// Any other rule is listed by its description, unless it has globs.
func cursorInstructions(r *sessionReader) (items []sessionItem) {
	for _, f := range readMarkdownFiles(r, pathsUnder("AGENTS.md CLAUDE.md", r.dir)) {
		items = append(items, f.item(itemInstructions, f.text))
	}
	legacyRules := filepath.Join(r.dir, ".cursorrules")
	if exists(legacyRules) {
		r.fileNotMeasured(legacyRules, "is a legacy file, which Cursor may or may not still load")
	}
	for _, f := range readMarkdownIn(r, ".mdc", filepath.Join(r.dir, ".cursor/rules")) {
		if f.meta.isTrue("alwaysApply") {
			items = append(items, f.item(itemRule, f.text))
		} else if f.meta.list("globs") == nil && f.description() != "" {
			items = append(items, f.item(itemListedRule, f.description()))
		}
	}
	return items
}

func cursorSkills(r *sessionReader) (items []sessionItem) {
	for _, f := range readMarkdownIn(r, skillSuffix, pathsUnder(cursorSkillDirs, r.home, r.dir)...) {
		isScoped := f.meta.list("paths") != nil || f.meta.list("globs") != nil
		if !isScoped && !f.isManualOnly() {
			items = append(items, f.item(itemSkill, f.description()))
		}
	}
	return items
}

func cursorSubagents(r *sessionReader) []sessionItem {
	subagents := map[string]sessionItem{}
	for _, f := range readMarkdownIn(r, ".md", pathsUnder(cursorSubagentDirs, r.home, r.dir)...) {
		subagents[f.name()] = f.item(itemSubagent, f.description())
	}
	return valuesByKey(subagents)
}

// cursorServerText returns the names of a server's tools. Cursor loads their schemas on demand.
func cursorServerText(server *mcpServer, _ int) string { return toolNames(server.tools) }

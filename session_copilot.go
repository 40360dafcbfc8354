// What GitHub Copilot loads at startup. These rules come from the documentation of the Copilot CLI,
// and are the default in VS Code too.

package main

import (
	"math"
	"path/filepath"
	"slices"
)

var copilotAgent = agent{
	name:         "copilot",
	title:        "Copilot",
	projectFiles: ".github/copilot-instructions.md .github/instructions .github/skills .github/agents .vscode/mcp.json",
	load:         loadCopilot,
	templates:    itemTemplates{itemSkill: nameAndDescription, itemSubagent: nameAndDescription},
	notIncluded:  "the system prompt, built-in tools and directory listing cannot be seen from files",
	ruleScoping:  "a narrower pattern",
}

const (
	// copilotInstructionFiles are read in each directory from the repository's root down.
	copilotInstructionFiles = ".github/copilot-instructions.md AGENTS.md CLAUDE.md .claude/CLAUDE.md GEMINI.md"
	// With this many tools or more, over all servers, Copilot loads their schemas on demand.
	copilotManyTools = 30
)

func loadCopilot(r *sessionReader) (startupContext, error) {
	userDir := r.userDir("COPILOT_HOME", ".copilot")
	serverFiles := slices.Concat(
		pathsUnder("mcp-config.json", userDir),
		pathsUnder(".vscode/mcp.json", r.dir),
		r.inProjectDirs(".github/mcp.json .mcp.json"),
	)
	servers := serverSet{}
	for _, file := range serverFiles {
		servers.read(r, serverSource{file: file, allowsTopLevel: true})
	}
	skillDirs := slices.Concat(
		pathsUnder("skills", userDir),
		pathsUnder(".agents/skills .claude/skills", r.home),
		r.inProjectDirs(".github/skills .agents/skills .claude/skills"),
	)
	subagentDirs := slices.Concat(
		pathsUnder("agents", userDir),
		pathsUnder(".claude/agents", r.home),
		r.inProjectDirs(".github/agents .claude/agents"),
	)
	items := slices.Concat(
		copilotInstructions(r, userDir),
		copilotListing(itemSkill, readMarkdownIn(r, skillSuffix, skillDirs...)),
		copilotListing(itemSubagent, readMarkdownIn(r, ".md", subagentDirs...)),
	)
	return startupContext{items: items, servers: servers, serverText: copilotServerText}, nil
}

// copilotInstructions returns the instruction files with their imports, and the rules that apply to
// every file.
func copilotInstructions(r *sessionReader, userDir string) []sessionItem {
	loader := newInstructionLoader(r, copilotImportRules(r, userDir))
	paths := append(pathsUnder("copilot-instructions.md", userDir), r.inProjectDirs(copilotInstructionFiles)...)
	for _, path := range paths {
		loader.load(itemInstructions, path)
	}
	ruleDirs := append(pathsUnder("instructions", userDir), pathsUnder(".github/instructions", r.dir, r.root)...)
	matchesEveryFile := func(pattern string) bool { return isWordIn(pattern, "** **/* *") }
	for _, f := range readMarkdownIn(r, ".instructions.md", ruleDirs...) {
		if slices.ContainsFunc(f.meta.list("applyTo"), matchesEveryFile) {
			loader.load(itemRule, f.path)
		}
	}
	// The documentation does not say whether Copilot obeys the paths of these rules, so all are counted.
	for _, path := range r.filesIn(".md", pathsUnder(".claude/rules", r.root, r.dir)...) {
		loader.load(itemRule, path)
	}
	return loader.items
}

// copilotImportRules returns the rules for imports. An import must be a relative path, and must lead
// to a file in the repository or in the user's Copilot directory.
func copilotImportRules(r *sessionReader, userDir string) importRules {
	resolve := func(name string, importers []*markdownFile) string {
		path := filepath.Join(filepath.Dir(lastItem(importers).path), name)
		isAllowed := within(r.root, path) || r.user && within(userDir, path)
		if filepath.IsAbs(name) || !isAllowed {
			return ""
		}
		return path
	}
	return importRules{maxDepth: math.MaxInt, repeats: oncePerText, parse: parseCopilotInstructions, resolve: resolve}
}

// parseCopilotInstructions takes a file verbatim. Copilot does not follow the imports of rules or of
// GEMINI.md.
func parseCopilotInstructions(kind itemKind, f *markdownFile) instructionText {
	if kind == itemRule || kind == itemInstructions && filepath.Base(f.path) == "GEMINI.md" {
		return instructionText{text: f.text}
	}
	_, prose := scanMarkdown(f.text)
	return instructionText{text: f.text, imports: importNames(prose)}
}

// copilotListing returns an entry for each skill or subagent that the model is told about.
func copilotListing(kind itemKind, files []*markdownFile) (items []sessionItem) {
	for _, f := range files {
		if f.description() != "" && !f.isManualOnly() {
			items = append(items, f.item(kind, f.description()))
		}
	}
	return items
}

// copilotServerText returns the schemas of a server's tools, or only their names if there are many
// tools. It leaves out the server's instructions, which Copilot loads only for servers that GitHub lists.
func copilotServerText(server *mcpServer, totalTools int) string {
	if totalTools >= copilotManyTools && server.config.DeferTools != "never" {
		return toolNames(server.tools)
	}
	return schemasOf(server.tools...)
}

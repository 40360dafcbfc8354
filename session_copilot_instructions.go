// Copilot's instruction files, their imports, and its rules.

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	copilotInstructionFiles = ".github/copilot-instructions.md AGENTS.md CLAUDE.md GEMINI.md"
	copilotImportDepth      = 8
)

// copilotInstructions returns the instruction files, each followed by its imports. A file that two of
// them import is sent twice. An instruction file is left out if it repeats another, imports and all.
func copilotInstructions(r *sessionReader, userDir string) (items []sessionItem) {
	seen := map[string]bool{}
	for _, path := range copilotInstructionPaths(r, userDir) {
		loader := newInstructionLoader(r, copilotImportRules(r, userDir))
		loader.load(itemInstructions, path)
		text := strings.Join(mapped(loader.items, func(item sessionItem) string { return item.text }), "\n")
		if !seen[text] {
			seen[text] = true
			items = append(items, loader.items...)
		}
	}
	return items
}

// copilotInstructionPaths returns the user's file, and then the project's from the repository's root
// down. Copilot reads .claude/CLAUDE.md only between the root and the starting directory, and in neither.
func copilotInstructionPaths(r *sessionReader, userDir string) []string {
	between := filter(r.projectDirs(), func(dir string) bool { return dir != r.root && dir != r.dir })
	return slices.Concat(
		pathsUnder("copilot-instructions.md", userDir),
		r.inProjectDirs(copilotInstructionFiles),
		pathsUnder(".claude/CLAUDE.md", between...),
	)
}

// copilotImportRules returns the rules for imports. An import must be a relative path with a dot or
// a slash in it, and must lead to a file in the repository or in the user's Copilot directory.
func copilotImportRules(r *sessionReader, userDir string) importRules {
	resolve := func(name string, importers []*markdownFile) string {
		path := filepath.Join(filepath.Dir(lastItem(importers).path), name)
		isAllowed := within(r.root, path) || r.user && within(userDir, path)
		if filepath.IsAbs(name) || !strings.ContainsAny(name, "./") || !isAllowed {
			return ""
		}
		return path
	}
	return importRules{
		maxDepth: copilotImportDepth, repeats: oncePerFile, parse: parseCopilotInstructions, resolve: resolve,
	}
}

// copilotImport captures the path after an @ that is not inside a word, less closing punctuation.
var copilotImport = lazyRegexp(`\B@(\S*[^\s.,;:!?)\]"'])`)

// parseCopilotInstructions takes a file verbatim. Copilot follows the imports in comments too, but
// not those in code or in GEMINI.md.
func parseCopilotInstructions(kind itemKind, f *markdownFile) instructionText {
	parsed := instructionText{text: f.text}
	if kind == itemInstructions && filepath.Base(f.path) == "GEMINI.md" {
		return parsed
	}
	_, prose := scanMarkdown(strings.ReplaceAll(f.text, "<!--", "< "))
	for _, match := range copilotImport().FindAllStringSubmatch(withoutInlineCode(prose), -1) {
		parsed.imports = append(parsed.imports, match[1])
	}
	return parsed
}

// copilotRules returns the rules that apply to every file, whole, and then the rows of two tables:
// the scoped rules, and the AGENTS.md files of the user's extra directories.
func copilotRules(r *sessionReader, userDir string) (items []sessionItem) {
	extraDirs := copilotExtraDirs(r)
	projectDirs := pathsUnder(".github/instructions", r.root, r.dir)
	ruleDirs := slices.Concat(pathsUnder("instructions", userDir), projectDirs, extraDirs)
	var ruleRows, agentsRows []sessionItem
	add := func(files []*markdownFile, patternsKey string) {
		for _, f := range files {
			patterns := strings.Join(f.meta.list(patternsKey), ", ")
			switch {
			case slices.Contains(f.meta.list("excludeAgent"), "coding-agent"):
			case patterns == "" || isWordIn(patterns, "** **/* *"):
				items = append(items, f.item(itemRule, f.text))
			default:
				ruleRows = append(ruleRows, copilotTableRow(r, f, patterns, f.description()))
			}
		}
	}
	add(readMarkdownIn(r, ".instructions.md", ruleDirs...), "applyTo")
	add(readMarkdownIn(r, ".md", pathsUnder(".claude/rules", r.root, r.dir)...), "paths")
	for _, f := range readMarkdownFiles(r, pathsUnder("AGENTS.md", extraDirs...)) {
		dir := r.displayPath(filepath.Dir(f.path)) + "/"
		agentsRows = append(agentsRows, copilotTableRow(r, f, dir, "Agent instructions for "+dir+"**/*"))
	}
	return slices.Concat(items,
		copilotTable(copilotRuleTableHeading, ruleRows), copilotTable(copilotAgentsTableHeading, agentsRows))
}

// copilotExtraDirs returns the directories that the user's environment names, or nil without --user.
func copilotExtraDirs(r *sessionReader) (dirs []string) {
	for name := range strings.SplitSeq(os.Getenv("COPILOT_CUSTOM_INSTRUCTIONS_DIRS"), ",") {
		name = strings.TrimSpace(name)
		if name != "" && r.user {
			dirs = append(dirs, realPath(pathFrom(r.dir, name)))
		}
	}
	return dirs
}

func copilotTableRow(r *sessionReader, f *markdownFile, scope, description string) sessionItem {
	path := strings.TrimPrefix(f.path, r.root+string(filepath.Separator))
	return f.item(itemListedRule, fmt.Sprintf("| %s | '%s' | %s |\n", scope, filepath.ToSlash(path), description))
}

// copilotTable counts a table's heading with its first row.
func copilotTable(headingChars int, rows []sessionItem) []sessionItem {
	if len(rows) > 0 {
		rows[0].text = proseOfSize(headingChars) + rows[0].text
	}
	return rows
}

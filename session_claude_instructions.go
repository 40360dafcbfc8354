// Claude Code's instruction files: CLAUDE.md, rules, their imports, and auto memory.

package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

const (
	claudeImportDepth = 4
	// Claude Code loads only the start of its auto memory.
	autoMemoryLines = 200
	autoMemoryBytes = 25_000
)

// loadClaudeInstructions loads the instruction files and the rules, with their imports.
func loadClaudeInstructions(r *sessionReader, settings *claudeSettings, configDirs []string) *instructionLoader {
	excludes := settings.excludedFiles()
	isIncluded := func(path string) bool {
		return !excludes.matches(filepath.ToSlash(path), 0, false) &&
			!excludes.matches(filepath.ToSlash(realPath(path)), 0, false)
	}
	loader := newInstructionLoader(r, importRules{
		maxDepth: claudeImportDepth,
		repeats:  oncePerFile,
		parse:    parseClaudeInstructions,
		resolve: func(name string, importers []*markdownFile) string {
			path := resolveClaudeImport(r, name, lastItem(importers))
			if path == "" || !isIncluded(path) {
				return ""
			}
			return path
		},
	})
	for _, path := range filter(claudeInstructionFiles(r), isIncluded) {
		loader.load(itemInstructions, path)
	}
	for _, path := range filter(r.filesIn(".md", pathsUnder("rules", configDirs...)...), isIncluded) {
		loader.load(itemRule, path)
	}
	for i, item := range loader.items {
		// Claude Code asks once before it loads a project's imports from outside the starting directory.
		loader.items[i].NeedsApproval = item.Kind == itemImport && within(r.root, item.Path) && !within(r.dir, item.Path)
	}
	return loader
}

// claudeInstructionFiles returns the user's CLAUDE.md, and then the instruction files of the starting
// directory and its parents, outermost first. AGENTS.md is used only if those directories have no
// CLAUDE.md of any kind.
func claudeInstructionFiles(r *sessionReader) []string {
	dirs := r.projectDirs()
	if r.user {
		dirs = r.dirsFrom("")
	}
	userFiles := pathsUnder("CLAUDE.md", claudeUserDir(r))
	// The home directory may be a parent directory, but ~/.claude/CLAUDE.md is never a project's file.
	// It is the user's file, or it is unused because CLAUDE_CONFIG_DIR points elsewhere.
	isProjectFile := func(path string) bool {
		return !slices.Contains(userFiles, path) && path != filepath.Join(r.home, ".claude", "CLAUDE.md") && exists(path)
	}
	projectFiles := filter(pathsUnder("CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md", dirs...), isProjectFile)
	if projectFiles == nil {
		projectFiles = filter(pathsUnder("AGENTS.md .claude/AGENTS.md", dirs...), isProjectFile)
	}
	return slices.Concat(userFiles, projectFiles)
}

// parseClaudeInstructions drops a file's HTML comments, and also the frontmatter of a rule. A rule
// with a paths list loads only when Claude Code works on a matching file.
func parseClaudeInstructions(kind itemKind, f *markdownFile) instructionText {
	text, isScoped := f.text, false
	if kind == itemRule && f.meta != nil {
		paths := f.meta.list("paths")
		text = f.body
		isScoped = paths != nil && !slices.Contains(paths, "**")
	}
	text, prose := scanMarkdown(text)
	return instructionText{text: text, imports: claudeImportNames(prose), isOnDemand: isScoped}
}

// enclosedAt matches an @ that directly follows a parenthesis, a quote, or a bracket that opens no link.
var enclosedAt = lazyRegexp(`[("']@|\[@[^\]]*(?:$|\]$|\][^(])`)

// linkedImport captures an import that is the text of a link.
var linkedImport = lazyRegexp(`(\[@[^\]\s]*)\]\(`)

// notImportedTypes are common types of file that Claude Code does not import.
const notImportedTypes = ".mdc .mdx .png .jpg .jpeg .gif .webp .pdf"

// claudeImportNames returns the paths that Claude Code imports for lines of prose.
func claudeImportNames(prose []string) []string {
	var lines []string
	for _, line := range prose {
		line = enclosedAt().ReplaceAllStringFunc(line, func(match string) string {
			return strings.Replace(match, "@", "", 1)
		})
		lines = append(lines, linkedImport().ReplaceAllString(line, "$1 "))
	}
	return filter(importNames(lines), func(name string) bool {
		extension := strings.ToLower(filepath.Ext(name))
		return extension == "" || !isWordIn(extension, notImportedTypes)
	})
}

// resolveClaudeImport returns the path of the file that "@name" imports, or "". A file that may not
// be read is reported as not measured.
func resolveClaudeImport(r *sessionReader, name string, importer *markdownFile) string {
	path := pathFrom(filepath.Dir(importer.realPath), expandHome(name))
	isModuleAlias := filepath.IsAbs(name) && !exists(path) // such as @/lib/utils
	if isModuleAlias || isDir(path) {
		return ""
	}
	if !r.mayRead(path) {
		r.notMeasured(name, sizeOnDisk(path),
			"is imported by "+r.displayPath(importer.path)+" from outside the repository; --user reads it")
		return ""
	}
	return path
}

var notAlphanumeric = lazyRegexp(`[^A-Za-z0-9]`)

// claudeAutoMemory returns the start of MEMORY.md, the notes that Claude Code keeps on a repository.
// All worktrees of the repository share that file.
func claudeAutoMemory(r *sessionReader, settings *claudeSettings) []sessionItem {
	if !r.user || settings.AutoMemoryEnabled.isOff || settings.env("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1" {
		return nil
	}
	project := notAlphanumeric().ReplaceAllString(r.mainCheckout(), "-")
	defaultDir := filepath.Join(claudeUserDir(r), "projects", project, "memory")
	dir := cmp.Or(expandHome(settings.AutoMemoryDirectory), defaultDir)
	f := readMarkdownFile(r, filepath.Join(dir, "MEMORY.md"))
	if f == nil {
		return nil
	}
	text, _ := scanMarkdown(f.body)
	firstLines := strings.Join(first(strings.SplitAfter(text, "\n"), autoMemoryLines), "")
	return []sessionItem{f.truncatedItem(min(len(firstLines), autoMemoryBytes), text)}
}

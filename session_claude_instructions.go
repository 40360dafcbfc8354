// Claude Code's instruction files.

package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

const maxImportHops = 4

var notAlphanumeric = lazyRegexp(`[^A-Za-z0-9]`)

// autoMemory returns the start of the notes that Claude Code keeps on a repository.
func autoMemory(r *sessionReader, set *claudeSettings) []sessionItem {
	const mostLines, mostBytes = 200, 25_000
	if !r.user || set.AutoMemoryEnabled == false || set.env("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1" {
		return nil
	}
	project := notAlphanumeric().ReplaceAllString(r.mainCheckout(), "-")
	dir := cmp.Or(expandHome(set.AutoMemoryDirectory), filepath.Join(claudeHome(r), "projects", project, "memory"))
	f := r.markdown(filepath.Join(dir, "MEMORY.md"))
	if f == nil {
		return nil
	}
	text, _ := scanMarkdown(f.body)
	start := strings.Join(first(strings.SplitAfter(text, "\n"), mostLines), "")
	return []sessionItem{f.truncatedItem(min(len(start), mostBytes), text)}
}

// A memory is Claude Code's instruction files, as it gathers them.
type memory struct {
	*sessionReader
	excludes *patternSet
	hops     map[string]int // by real path: the shortest way to each loaded file
	parts    []sessionItem
}

func (m *memory) loadAll(configDirs []string) {
	top, personal := m.root, filepath.Join(claudeHome(m.sessionReader), "CLAUDE.md")
	if m.user {
		top = ""
		m.load("instructions", personal, 0)
	}
	// The home directory's own is the user's, or unused if that is elsewhere.
	applies := func(file string) bool {
		return file != personal && file != filepath.Join(m.home, ".claude", "CLAUDE.md") && exists(file)
	}
	files := filter(pathsUnder("CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md", m.dirsFrom(top)...), applies)
	if files == nil {
		files = filter(pathsUnder("AGENTS.md .claude/AGENTS.md", m.dirsFrom(top)...), applies)
	}
	for _, file := range files {
		m.load("instructions", file, 0)
	}
	for _, file := range m.filesIn(".md", pathsUnder("rules", configDirs...)...) {
		m.load("rule", file, 0)
	}
}

// load counts a file once, and follows its imports. It follows them again if it
// meets the file sooner, as they then have hops to spare.
func (m *memory) load(kind, file string, hops int) {
	isExcluded := func(name string) bool { return m.excludes.matches(filepath.ToSlash(name), 0, false) }
	if isExcluded(file) || isExcluded(realPath(file)) {
		return
	}
	before, seen := m.hops[m.resolve(file)]
	if seen && before <= hops {
		return
	}
	f := m.markdown(file)
	if f == nil {
		return
	}
	isScoped := false // such a rule waits for a match, but its imports do not
	if paths := f.meta.list("paths"); kind == "rule" && f.meta != nil {
		f.text, isScoped = f.body, paths != nil && !slices.Contains(paths, "**")
	}
	loaded, prose := scanMarkdown(f.text)
	if !isScoped {
		m.hops[f.realPath] = hops
	}
	if !seen && !isScoped {
		m.parts = append(m.parts, f.item(kind, loaded))
	}
	for _, name := range importNames(prose) {
		imported := pathFrom(filepath.Dir(f.realPath), expandHome(name))
		switch {
		case hops == maxImportHops, isDir(imported):
		case filepath.IsAbs(name) && !exists(imported): // an alias such as @/lib/utils
		case !m.mayRead(imported):
			m.notMeasured(name, sizeOnDisk(imported),
				"is imported by "+m.displayPath(file)+" from outside the repository; --user reads it")
		default:
			m.load("import", imported, hops+1)
		}
	}
}

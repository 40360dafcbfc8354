// What Claude Code loads at start, beginning with its instruction files.

package main

import (
	"path/filepath"
	"slices"
	"strings"
)

// claudeDirs returns the .claude directories, the user's first.
func claudeDirs(r *reader) (found []string) {
	dirs := r.chain(r.root)
	if r.user && !slices.Contains(dirs, r.home) {
		dirs = slices.Insert(dirs, 0, r.home)
	}
	for _, dir := range dirs {
		dir = filepath.Join(dir, ".claude")
		if r.locate(dir) != "" {
			found = append(found, dir)
		}
	}
	return found
}

const maxImportHops = 4

var (
	instructionFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}
	fallbackFiles    = []string{"AGENTS.md", ".claude/AGENTS.md"} // if there is none of those
)

func loadClaude(r *reader) (loadout, error) {
	configDirs := claudeDirs(r)
	set := readSettings(r, configDirs)
	m := &memory{reader: r, excludes: set.excludes, hops: map[string]int{}}
	m.loadAll(configDirs)
	plugins := activePlugins(r, set)
	components := activeComponents(r, configDirs, plugins)
	l := loadout{parts: append(m.parts, claudeListing(set, components)...)}
	if r.phase != "" {
		used, err := phaseComponents(r, components)
		if err != nil && !r.isBaseline {
			return l, err
		}
		for _, c := range used {
			if _, loaded := m.hops[c.real]; !loaded {
				m.hops[c.real] = 0
				l.parts = append(l.parts, part{
					kind:    c.kind,
					name:    c.name,
					file:    c.file,
					text:    c.text,
					inPhase: true,
				})
			}
		}
	}
	if r.mcpConfig == "" {
		l.servers = claudeServers(r, set, plugins)
	}
	return l, nil
}

var notInToolName = lazyRegexp(`[^\w-]`)

func claudeToolName(s *mcpServer, tool string) string {
	prefix := "mcp__"
	if s.pluginDir != "" {
		prefix = "mcp__plugin_"
	}
	return prefix + notInToolName().ReplaceAllString(s.Name, "_") + "__" + tool
}

// A memory is Claude Code's instruction files, as it gathers them.
type memory struct {
	*reader
	excludes *patternSet
	hops     map[string]int // by real path: the shortest way to each loaded file
	parts    []part
}

func (m *memory) loadAll(configDirs []string) {
	top, personal := m.root, filepath.Join(m.home, ".claude", "CLAUDE.md")
	if m.user {
		top = ""
		m.load("instructions", personal, 0)
	}
	onChain := func(names []string) (files []string) {
		for _, dir := range m.chain(top) {
			for _, name := range names {
				if file := filepath.Join(dir, name); file != personal && exists(file) {
					files = append(files, file)
				}
			}
		}
		return files
	}
	files := onChain(instructionFiles)
	if files == nil {
		files = onChain(fallbackFiles)
	}
	for _, file := range files {
		m.load("instructions", file, 0)
	}
	for _, dir := range configDirs {
		for _, file := range m.markdownIn(filepath.Join(dir, "rules"), map[string]bool{}) {
			m.load("rule", file, 0)
		}
	}
}

// load counts a file once, and follows its imports. It follows them again if it
// meets the file sooner, as they then have hops to spare.
func (m *memory) load(kind, file string, hops int) {
	if m.excludes.covers(filepath.ToSlash(file), 0, false) {
		return
	}
	before, seen := m.hops[m.locate(file)]
	if seen && before <= hops {
		return
	}
	text, real := m.read(file)
	if real == "" {
		return
	}
	if kind == "rule" {
		if meta, _ := splitFrontmatter(text); meta.list("paths") != nil {
			return
		}
	}
	loaded, prose := readMarkdown(text)
	m.hops[real] = hops
	if !seen {
		m.parts = append(m.parts, part{kind: kind, name: filepath.Base(file), file: file, text: loaded})
	}
	for _, name := range imports(prose) {
		imported := filepath.Join(filepath.Dir(real), name)
		if strings.HasPrefix(name, "~/") {
			imported = filepath.Join(m.home, name[2:])
		} else if filepath.IsAbs(name) {
			imported = filepath.Clean(name)
		}
		switch {
		case hops == maxImportHops:
		case !m.mayRead(imported):
			m.notMeasured(name, "is imported by %s from outside the repository; --user reads it",
				m.show(file))
		case !isDir(imported):
			m.load("import", imported, hops+1)
		}
	}
}

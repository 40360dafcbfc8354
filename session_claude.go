// What Claude Code loads at start, beginning with its instruction files.

package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// claudeDirs returns the .claude directories, the user's first.
func claudeDirs(r *reader) []string {
	var dirs []string
	for _, dir := range r.chain(r.root) {
		dirs = append(dirs, filepath.Join(dir, ".claude"))
	}
	if own := r.userDir("CLAUDE_CONFIG_DIR", ".claude"); own != "" && !slices.Contains(dirs, own) {
		dirs = slices.Insert(dirs, 0, own)
	}
	return filter(dirs, func(dir string) bool { return r.locate(dir) != "" })
}

var builtInStyles = []string{"", "default", "explanatory", "learning", "concise", "proactive"}

// outputStyle returns the one that the settings select, by its name or its file's.
func outputStyle(r *reader, set *settings, configDirs []string, plugins []*plugin) []part {
	wanted := strings.ToLower(set.OutputStyle)
	if wanted == "" {
		return nil
	}
	var owners []*plugin
	for _, dir := range slices.Backward(configDirs) {
		owners = append(owners, &plugin{dir: dir})
	}
	for _, p := range append(owners, plugins...) {
		for _, place := range append(stringList{"output-styles"}, p.OutputStyles...) {
			for _, f := range r.markdownIn(filepath.Join(p.dir, place), ".md") {
				for _, name := range []string{f.meta.text("name"), f.stem()} {
					if name := strings.ToLower(name); wanted == name || wanted == p.Name+":"+name {
						return []part{{kind: "style", name: set.OutputStyle, file: f.file, text: f.body}}
					}
				}
			}
		}
	}
	if !slices.Contains(builtInStyles, wanted) {
		r.notMeasured(set.OutputStyle, "is the selected output style, and has no file that can be read")
	}
	return nil
}

const maxImportHops = 4

var (
	instructionFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}
	fallbackFiles    = []string{"AGENTS.md", ".claude/AGENTS.md"} // if there is none of those
)

func loadClaude(r *reader) (loadout, error) {
	configDirs := claudeDirs(r)
	set := readSettings(r)
	m := &memory{reader: r, excludes: set.excluded(), hops: map[string]int{}}
	m.loadAll(configDirs)
	plugins := activePlugins(r, set, configDirs)
	components := activeComponents(r, configDirs, plugins)
	l := loadout{
		parts: slices.Concat(m.parts, autoMemory(r, set), outputStyle(r, set, configDirs, plugins),
			claudeListing(set, components, r.windowChars)),
		atStart: set.heldAtStart,
	}
	if r.phase != "" {
		used, err := phaseComponents(r, components)
		if err != nil && !r.isBaseline() {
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

// heldAtStart returns a server's instructions and the names of its tools. Schemas
// are deferred, but for those that ask not to be.
func (s *settings) heldAtStart(l *toolList) string {
	const most = 4096 // characters of instructions, or of a description
	prefix := "mcp__"
	if l.server.pluginDir != "" {
		prefix = "mcp__plugin_"
	}
	server := prefix + notInToolName().ReplaceAllString(l.server.Name, "_")
	denied := compilePatterns(s.Permissions.Deny)
	isSearchOff := slices.Contains([]string{"false", "0"}, s.variable("ENABLE_TOOL_SEARCH"))
	var held strings.Builder
	for _, tool := range l.tools {
		name := server + "__" + tool.Name
		switch {
		case denied.matches(name, 0, false) || slices.Contains(s.Permissions.Deny, server):
		case l.launch.AlwaysLoad || tool.Meta.AlwaysLoad || isSearchOff:
			if tool.Description != nil {
				cut := firstChars(*tool.Description, most)
				tool.Description = &cut
			}
			held.WriteString(schemasOf(tool))
		default:
			held.WriteString(name + "\n")
		}
	}
	return held.String() + firstChars(l.instructions, most)
}

var notAlphanumeric = lazyRegexp(`[^A-Za-z0-9]`)

// autoMemory returns the start of the notes that Claude Code keeps on a repository.
func autoMemory(r *reader, set *settings) []part {
	const mostLines, mostBytes = 200, 25_000
	if !r.user || set.AutoMemoryEnabled == false {
		return nil
	}
	project := notAlphanumeric().ReplaceAllString(cmp.Or(r.todaysTop, r.root), "-")
	f := r.markdown(filepath.Join(r.userDir("CLAUDE_CONFIG_DIR", ".claude"), "projects", project, "memory", "MEMORY.md"))
	if f == nil {
		return nil
	}
	text, _ := readMarkdown(f.body)
	start := strings.Join(first(strings.SplitAfter(text, "\n"), mostLines), "")
	p := f.as("instructions", strings.ToValidUTF8(start[:min(len(start), mostBytes)], ""))
	p.isCut = len(p.text) < len(text)
	return []part{p}
}

// A memory is Claude Code's instruction files, as it gathers them.
type memory struct {
	*reader
	excludes *patternSet
	hops     map[string]int // by real path: the shortest way to each loaded file
	parts    []part
}

func (m *memory) loadAll(configDirs []string) {
	top, personal := m.root, filepath.Join(m.userDir("CLAUDE_CONFIG_DIR", ".claude"), "CLAUDE.md")
	if m.user {
		top = ""
		m.load("instructions", personal, 0)
	}
	onChain := func(names []string) (files []string) {
		for _, dir := range m.chain(top) {
			for _, name := range names {
				file := filepath.Join(dir, name)
				// The home directory's own is the user's, or unused if that is elsewhere.
				if file != personal && file != filepath.Join(m.home, ".claude", "CLAUDE.md") && exists(file) {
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
		for _, file := range m.filesIn(filepath.Join(dir, "rules"), ".md") {
			m.load("rule", file, 0)
		}
	}
}

// load counts a file once, and follows its imports. It follows them again if it
// meets the file sooner, as they then have hops to spare.
func (m *memory) load(kind, file string, hops int) {
	for _, name := range []string{file, realPath(file)} {
		if m.excludes.matches(filepath.ToSlash(name), 0, false) {
			return
		}
	}
	before, seen := m.hops[m.locate(file)]
	if seen && before <= hops {
		return
	}
	text, real := m.read(file)
	if real == "" {
		return
	}
	isScoped := false // such a rule waits for a match, but its imports do not
	if meta, body := splitFrontmatter(text); kind == "rule" && meta != nil {
		text, isScoped = body, meta.list("paths") != nil && !slices.Contains(meta.list("paths"), "**")
	}
	loaded, prose := readMarkdown(text)
	if !isScoped {
		m.hops[real] = hops
	}
	if !seen && !isScoped {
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
		case filepath.IsAbs(name) && (!exists(imported) || isDir(imported)): // an alias such as @/lib/utils
		case !m.mayRead(imported):
			m.notMeasured(name, "is imported by %s from outside the repository; --user reads it",
				m.show(file))
		case !isDir(imported):
			m.load("import", imported, hops+1)
		}
	}
}

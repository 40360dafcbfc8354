package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Claude Code's rules, as documented for version 2.1.
const (
	maxImportHops   = 4
	maxDescription  = 1536 // characters of one skill's description
	maxSkillListing = 8000 // characters for all skills and commands
)

var (
	instructionFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}
	fallbackFiles    = []string{"AGENTS.md", ".claude/AGENTS.md"} // if there is none of those
	skillHeadings    = []string{"skills required", "skills to load", "skills used", "skills"}
)

const unseen = "the system prompt and built-in tools cannot be seen from files"

// A session is what an agent holds before the first prompt.
type session struct {
	Schema      string       `json:"schema"`
	Agent       string       `json:"agent"`
	StartTokens int64        `json:"startTokens"`
	PhaseTokens int64        `json:"phaseTokens"`
	Items       []item       `json:"items"`
	Servers     []*mcpServer `json:"servers"`
}

type item struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	When   string `json:"when"`
	Chars  int64  `json:"chars"`
	Tokens int64  `json:"tokens"`
}

// A loader reads what the agent would, and never more than it is allowed to.
type loader struct {
	session
	Options
	user       bool
	opinions   []opinion
	dir, root  string // the working directory and the repository, as real paths
	home       string // with --user
	settings   settings
	hops       map[string]int // by real path: the shortest way to each loaded file
	realDirs   map[string]string
	components []*component
	entries    map[string]*Entry
	gaps       map[string]string // why something was not measured, by its name
	err        error             // a limit that was passed
}

func (l *loader) addItem(kind, name, file, when, text string) {
	total := &l.StartTokens
	if when == "phase" {
		total = &l.PhaseTokens
	}
	e := l.count(l.show(file), text, total)
	l.Items = append(l.Items, item{kind, escape(name), escape(l.show(file)), when, e.Chars, e.Tokens})
}

func (l *loader) notMeasured(name, format string, args ...any) {
	l.gaps[name] = cmp.Or(l.gaps[name], fmt.Sprintf(format, args...))
}

func (l *loader) mayRead(name string) bool { return l.user || within(l.root, name) }

// show names a file from the target, or from the home directory if it is there.
func (l *loader) show(name string) string {
	from, prefix := l.dir, ""
	if !within(l.root, name) && within(l.home, name) {
		from, prefix = l.home, "~/"
	}
	if rel, err := filepath.Rel(from, name); err == nil {
		name = prefix + rel
	}
	return filepath.ToSlash(name)
}

// locate returns the real path of something that may be read, or "". Every read
// goes through it. Absence is normal; any other obstacle is a finding.
func (l *loader) locate(name string) string {
	if !l.mayRead(name) {
		l.notMeasured(l.show(name), "is outside the repository; --user reads it")
		return ""
	}
	info, err := os.Lstat(name)
	if err != nil {
		if errors.Is(err, fs.ErrPermission) {
			l.notMeasured(l.show(name), "cannot be read: %v", cause(err))
		}
		return ""
	}
	dir := filepath.Dir(name)
	if l.realDirs[dir] == "" {
		l.realDirs[dir], _ = filepath.EvalSymlinks(dir) // a failure comes again below
	}
	real := filepath.Join(l.realDirs[dir], filepath.Base(name))
	if l.realDirs[dir] == "" || !info.Mode().IsRegular() && !info.IsDir() {
		real, err = filepath.EvalSymlinks(name)
	}
	if err != nil || !l.mayRead(real) {
		l.notMeasured(l.show(name), "is a link that is broken, or leaves the repository without --user")
		return ""
	}
	return real
}

// read returns a text file and its real path, which is "" if it was not read.
func (l *loader) read(name string) (text, real string) {
	if real = l.locate(name); real == "" {
		return "", ""
	}
	text, err := readText(real)
	if err == errTooBig && strings.HasSuffix(name, ".json") {
		l.err = fmt.Errorf("%s: %w", escape(l.show(name)), err)
	}
	if err != nil {
		l.notMeasured(l.show(name), "cannot be read: %v", err)
		return "", ""
	}
	return text, real
}

// list returns the paths in a directory, or none if name is not one.
func (l *loader) list(name string) (paths []string) {
	if l.locate(name) == "" {
		return nil
	}
	listing, err := os.ReadDir(name)
	if err != nil && isDir(name) {
		l.notMeasured(l.show(name), "cannot be read: %v", cause(err))
	}
	for _, d := range listing {
		paths = append(paths, filepath.Join(name, d.Name()))
	}
	return paths
}

// markdownIn returns the .md files at or below name, following links, but
// entering no directory twice.
func (l *loader) markdownIn(name string, entered map[string]bool) (files []string) {
	if strings.HasSuffix(name, ".md") && !isDir(name) {
		return []string{name}
	}
	if real := l.locate(name); real != "" && !entered[real] {
		entered[real] = true
		for _, inside := range l.list(name) {
			files = append(files, l.markdownIn(inside, entered)...)
		}
	}
	return files
}

// chain returns the directories from top down to the working directory.
func (l *loader) chain(top string) []string {
	dirs := []string{l.dir}
	for dirs[0] != top && dirs[0] != filepath.Dir(dirs[0]) {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return dirs
}

// configDirs returns the .claude directories, the user's first.
func (l *loader) configDirs() (found []string) {
	dirs := l.chain(l.root)
	if l.user && !slices.Contains(dirs, l.home) {
		dirs = slices.Insert(dirs, 0, l.home)
	}
	for _, dir := range dirs {
		if dir = filepath.Join(dir, ".claude"); l.locate(dir) != "" {
			found = append(found, dir)
		}
	}
	return found
}

func (l *loader) loadInstructions(configDirs []string) {
	top, personal := l.root, filepath.Join(l.home, ".claude", "CLAUDE.md")
	if l.user {
		top = ""
		l.loadInstruction("instructions", personal, 0)
	}
	onChain := func(names []string) (files []string) {
		for _, dir := range l.chain(top) {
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
		l.loadInstruction("instructions", file, 0)
	}
	for _, dir := range configDirs {
		for _, file := range l.markdownIn(filepath.Join(dir, "rules"), map[string]bool{}) {
			l.loadInstruction("rule", file, 0)
		}
	}
}

// loadInstruction counts a file once, and follows its imports. It follows them
// again if it meets the file sooner, as they then have hops to spare.
func (l *loader) loadInstruction(kind, file string, hops int) {
	if l.settings.excludes.covers(filepath.ToSlash(file), false) {
		return
	}
	before, seen := l.hops[l.locate(file)]
	if seen && before <= hops {
		return
	}
	text, real := l.read(file)
	if real == "" {
		return
	}
	if kind == "rule" {
		if meta, _ := splitFrontmatter(text); meta.list("paths") != nil {
			return
		}
	}
	loaded, prose := readMarkdown(text)
	if l.hops[real] = hops; !seen {
		l.addItem(kind, filepath.Base(file), file, "start", loaded)
	}
	for _, name := range imports(prose) {
		imported := filepath.Join(filepath.Dir(real), name)
		if strings.HasPrefix(name, "~/") {
			imported = filepath.Join(l.home, name[2:])
		} else if filepath.IsAbs(name) {
			imported = filepath.Clean(name)
		}
		switch {
		case hops == maxImportHops:
		case !l.mayRead(imported):
			l.notMeasured(name, "is imported by %s from outside the repository; --user reads it", l.show(file))
		case !isDir(imported):
			l.loadInstruction("import", imported, hops+1)
		}
	}
}

// sessionOptions say which session to measure.
type sessionOptions struct {
	user             bool // read the home directory too
	phase, mcpConfig string
	connect          []string
	timeout          time.Duration
}

func measureSession(ctx context.Context, o Options, asked sessionOptions) (*Report, *session, error) {
	o, err := o.complete()
	if err != nil {
		return nil, nil, err
	}
	if _, err := os.ReadDir(o.Paths[0]); err != nil {
		return nil, nil, fmt.Errorf("cannot read %s as a project directory: %w", cmp.Or(escape(o.Paths[0]), `""`), cause(err))
	}
	l := &loader{Options: o, user: asked.user, dir: realPath(o.Paths[0]), realDirs: map[string]string{}}
	l.hops, l.entries, l.gaps = map[string]int{}, map[string]*Entry{}, map[string]string{}
	l.session = session{Schema: "contextbudget.session.v1", Agent: "claude-code", Items: []item{}, Servers: []*mcpServer{}}
	l.root = repositoryTop(l.dir)
	if home, err := os.UserHomeDir(); l.user && err != nil {
		return nil, nil, fmt.Errorf("--user: %w", err)
	} else if l.user {
		l.home = realPath(home)
	}
	for _, m := range o.estimator().secondOpinions() {
		l.opinions = append(l.opinions, opinion{method: m})
	}
	configDirs := l.configDirs()
	l.readSettings(configDirs)
	l.loadInstructions(configDirs)
	plugins := l.activePlugins()
	l.loadListings(configDirs, plugins)
	if asked.phase != "" {
		err = l.loadPhase(asked.phase)
	}
	if err = cmp.Or(l.err, err); err == nil {
		err = l.loadServers(ctx, asked, plugins)
	}
	if err != nil {
		return nil, nil, err
	}
	return l.report(), &l.session, nil
}

func (l *loader) report() *Report {
	byPath := func(a, b *Entry) int { return strings.Compare(a.Path, b.Path) }
	r := tally(l.Options, inventory{entries: slices.SortedFunc(maps.Values(l.entries), byPath), opinions: l.opinions})
	findings := inspect(l.Options, r.entries)
	for _, name := range slices.Sorted(maps.Keys(l.gaps)) {
		findings = append(findings, Finding{Rule: "not-measured", Severity: "medium", File: escape(name), Message: escapeInvalid(l.gaps[name]), gap: true})
	}
	if len(l.gaps) > 0 {
		r.tail = fmt.Sprintf("; the total is incomplete (%d not measured)", len(l.gaps))
	}
	r.tail += "; " + unseen
	return r.judged(r.checkPass(findings))
}

func (l *loader) measure(text string) *Entry {
	return &Entry{from: &target{}, Bytes: int64(len(text)), Chars: charCount(text), Tokens: l.estimator().tokens(text)}
}

// count adds a text to the total. A file that is both listed and used is one entry.
func (l *loader) count(path, text string, total *int64) *Entry {
	e := l.measure(text)
	*total += e.Tokens
	for i, o := range l.opinions {
		l.opinions[i].tokens += Estimator{o.method.name, l.Scale}.tokens(text)
	}
	if same := l.entries[path]; same != nil {
		same.Bytes += e.Bytes
		same.Chars += e.Chars
		same.Tokens += e.Tokens
	} else {
		e.Path, l.entries[path] = path, e
	}
	return e
}

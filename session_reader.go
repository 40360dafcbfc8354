// The confined reader through which every agent's files are read.

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// sessionOptions say which session to measure.
type sessionOptions struct {
	agent     string // its name, or "" for the default
	user      bool   // read the home directory too
	phase     string // the name of a command to add
	mcpConfig string // a file to take the servers from
	connect   []string
	timeout   time.Duration

	isOlderClaude bool // the model is 4.6 or before

	// Only for a baseline: the top of its own checkout, and of the one it is compared with.
	top, todaysTop string
}

// isBaseline holds where a command or a server that is asked for may not exist yet.
func (o sessionOptions) isBaseline() bool { return o.top != "" }

// A reader reads what an agent would, and never more than it is allowed to.
type reader struct {
	sessionOptions
	dir, root   string            // the working directory and the repository, as real paths
	home        string            // with --user
	windowChars float64           // what Claude Code takes its model to hold
	realDirs    map[string]string // a cache
	gaps        map[string]string // why something was not measured, by its name
	err         error             // a limit that was passed
}

func newReader(target string, asked sessionOptions) (*reader, error) {
	if _, err := os.ReadDir(target); err != nil {
		return nil, fmt.Errorf("cannot read %s as a project directory: %w",
			cmp.Or(escape(target), `""`), cause(err))
	}
	r := &reader{
		sessionOptions: asked,
		dir:            realPath(target),
		realDirs:       map[string]string{},
		gaps:           map[string]string{},
	}
	r.root = cmp.Or(asked.top, repositoryTop(r.dir))
	if asked.user {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("--user: %w", err)
		}
		r.home = realPath(home)
	}
	return r, nil
}

// aside returns a reader with the same bounds, for files whose faults are no
// gap in this one's total.
func (r *reader) aside() *reader {
	other := *r
	other.gaps = map[string]string{}
	other.err = nil
	return &other
}

// A part is one text that an agent loads.
type part struct {
	kind, name string
	file       string // where it comes from
	text       string
	isCut      bool // the agent loads only this much of the file
	inPhase    bool // it loads with a command, and not at start
}

// userDir returns an agent's own directory: that in its variable, or else the
// usual one in the home directory. Without --user it is "".
func (r *reader) userDir(variable, usual string) string {
	if !r.user {
		return ""
	}
	return realPath(cmp.Or(os.Getenv(variable), filepath.Join(r.home, usual)))
}

// places returns paths below a home directory, with --user, and then below the
// target. Each list is of names with spaces between them.
func (r *reader) places(inProject, home, inHome string) (paths []string) {
	for _, name := range strings.Fields(inHome) {
		if r.user {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	for _, name := range strings.Fields(inProject) {
		paths = append(paths, filepath.Join(r.dir, name))
	}
	return paths
}

const (
	ruleNotMeasured = "not-measured"
	cannotBeRead    = "cannot be read: " // opens the message for a file whose size is then unknown
)

func (r *reader) notMeasured(name, format string, args ...any) {
	r.gaps[name] = cmp.Or(r.gaps[name], fmt.Sprintf(format, args...))
}

func (r *reader) mayRead(name string) bool { return r.user || within(r.root, name) }

// show names a file from the target, or from the home directory if it is there.
func (r *reader) show(name string) string {
	from, prefix := r.dir, ""
	if !within(r.root, name) && within(r.home, name) {
		from = r.home
		prefix = "~/"
	}
	if rel, err := filepath.Rel(from, name); err == nil {
		name = prefix + rel
	}
	return filepath.ToSlash(name)
}

// locate returns the real path of something that may be read, or "". Every read
// goes through it. Absence is normal; any other obstacle is a finding.
func (r *reader) locate(name string) string {
	if !r.mayRead(name) {
		r.notMeasured(r.show(name), "is outside the repository; --user reads it")
		return ""
	}
	info, err := os.Lstat(name)
	if err != nil {
		if errors.Is(err, fs.ErrPermission) {
			r.notMeasured(r.show(name), "%s%v", cannotBeRead, cause(err))
		}
		return ""
	}
	dir := filepath.Dir(name)
	if r.realDirs[dir] == "" {
		r.realDirs[dir], _ = filepath.EvalSymlinks(dir) // a failure comes again below
	}
	real := filepath.Join(r.realDirs[dir], filepath.Base(name))
	if r.realDirs[dir] == "" || !info.Mode().IsRegular() && !info.IsDir() {
		real, err = filepath.EvalSymlinks(name)
	}
	if err != nil || !r.mayRead(real) {
		r.notMeasured(r.show(name), "is a link that is broken, or leaves the repository without --user")
		return ""
	}
	return real
}

// read returns a text file and its real path, which is "" if it was not read.
func (r *reader) read(name string) (text, real string) {
	real = r.locate(name)
	if real == "" {
		return "", ""
	}
	text, err := readText(real)
	if err == errTooBig && strings.HasSuffix(name, ".json") || isExhausted(err) {
		r.err = fmt.Errorf("%s: %w", escape(r.show(name)), err)
	}
	if err != nil {
		r.notMeasured(r.show(name), "%s%v", cannotBeRead, err)
		return "", ""
	}
	return text, real
}

// list returns the paths in a directory, or none if name is not one.
func (r *reader) list(name string) (paths []string) {
	if r.locate(name) == "" || !isDir(name) {
		return nil
	}
	listing, err := os.ReadDir(name)
	if isExhausted(err) {
		r.err = err
	}
	if err != nil {
		r.notMeasured(r.show(name), "%s%v", cannotBeRead, cause(err))
	}
	for _, d := range listing {
		paths = append(paths, filepath.Join(name, d.Name()))
	}
	return paths
}

// filesIn returns the files at or below top whose paths have an ending. It follows
// links, but enters no directory twice.
func (r *reader) filesIn(top, ending string) (files []string) {
	entered := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if strings.HasSuffix(filepath.ToSlash(name), ending) && !isDir(name) {
			files = append(files, name)
		}
		// A skill's other files, and what a package manager put there, are no concern.
		if name != top && (!isDir(name) || filepath.Base(name) == "node_modules") {
			return
		}
		if real := r.locate(name); real != "" && !entered[real] {
			entered[real] = true
			for _, inside := range r.list(name) {
				visit(inside)
			}
		}
	}
	visit(top)
	return files
}

// chain returns the directories from top down to the working directory, but none
// of the tree that a baseline is compared with.
func (r *reader) chain(top string) []string {
	dirs := []string{r.dir}
	for dirs[0] != top && dirs[0] != filepath.Dir(dirs[0]) {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return filter(dirs, func(dir string) bool { return within(r.root, dir) || !within(r.todaysTop, dir) })
}

var (
	jsonComment = lazyRegexp(`"(?:[^"\\\n]|\\.)*"|//.*|(?s:/\*.*?\*/)`)
	jsonComma   = lazyRegexp(`"(?:[^"\\\n]|\\.)*"|,\s*[\]}]`)
)

// parseConfig reads JSON that may have comments and trailing commas. Its error
// gives the line but quotes nothing, as the text may be a secret.
func parseConfig(text string, into any) error {
	for _, extra := range []func() *regexp.Regexp{jsonComment, jsonComma} {
		if json.Valid([]byte(text)) {
			break
		}
		text = extra().ReplaceAllStringFunc(text, func(s string) string {
			if s[0] == '/' {
				return strings.Repeat("\n", strings.Count(s, "\n"))
			}
			return strings.TrimPrefix(s, ",")
		})
	}
	err := json.Unmarshal([]byte(text), into)
	lineAt := func(offset int64) int {
		return 1 + strings.Count(text[:max(min(int(offset), len(text))-1, 0)], "\n")
	}
	if bad := (*json.SyntaxError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("cannot be parsed: line %d is not valid JSON", lineAt(bad.Offset))
	} else if bad := (*json.UnmarshalTypeError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("cannot be parsed: line %d has the wrong type for %s", lineAt(bad.Offset),
			cmp.Or(bad.Field, "the whole"))
	}
	return err
}

func (r *reader) readConfig(name string, into any) {
	if text, real := r.read(name); real != "" {
		if err := parseConfig(text, into); err != nil {
			r.notMeasured(r.show(name), "%v", err)
		}
	}
}

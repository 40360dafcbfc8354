// Reads an agent's files without leaving the repository.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// sessionOptions say which session to measure.
type sessionOptions struct {
	agent     int    // its place in the table
	user      bool   // read the home directory too
	phase     string // the name of a command to add
	mcpConfig string // a file to take the servers from
	connect   []string
	timeout   time.Duration

	// Only for a baseline: the top of its own checkout, and of the one it is compared with.
	top, todaysTop string
}

// isBaseline holds where a command or a server that is asked for may not exist yet.
func (o sessionOptions) isBaseline() bool { return o.top != "" }

// A sessionReader reads what an agent would, and never more than it is allowed to.
type sessionReader struct {
	sessionOptions
	dir, root   string              // the working directory and the repository, as real paths
	home        string              // with --user
	windowChars float64             // what Claude Code takes its model to hold
	unmeasured  map[string]*Finding // on what was not measured, by its name
	err         error               // a limit that was passed
}

func newSessionReader(target string, asked sessionOptions) (*sessionReader, error) {
	if _, err := os.ReadDir(target); err != nil {
		return nil, fmt.Errorf("cannot read %s as a project directory: %w",
			cmp.Or(escape(target), `""`), cause(err))
	}
	r := &sessionReader{
		sessionOptions: asked,
		dir:            realPath(target),
		unmeasured:     map[string]*Finding{},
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

// fork returns a reader with the same bounds, for files whose faults are no
// gap in this one's total.
func (r *sessionReader) fork() *sessionReader {
	other := *r
	other.unmeasured = map[string]*Finding{}
	other.err = nil
	return &other
}

// userDir returns an agent's own directory: that in its variable, or else the
// usual one in the home directory. Without --user it is "".
func (r *sessionReader) userDir(variable, usual string) string {
	if !r.user {
		return ""
	}
	return realPath(cmp.Or(os.Getenv(variable), filepath.Join(r.home, usual)))
}

// pathsUnder returns some names, with spaces between them, below each directory in turn. The
// user's directories are "" without --user, and have none.
func pathsUnder(names string, dirs ...string) (paths []string) {
	for _, dir := range dirs {
		for name := range strings.FieldsSeq(names) {
			if dir != "" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// inProjectDirs returns paths below each directory from the repository's top down.
func (r *sessionReader) inProjectDirs(names string) []string {
	return pathsUnder(names, r.dirsFrom(r.root)...)
}

// mainCheckout returns the one under which Claude Code keeps what all worktrees share.
func (r *sessionReader) mainCheckout() string {
	top := cmp.Or(r.todaysTop, r.root)
	if isWorktree(top) {
		return filepath.Dir(realPath(commonDir(top)))
	}
	return top
}

const ruleNotMeasured = "not-measured"

// notMeasured returns the finding on a name, which keeps its first cause. The size, in bytes,
// lets a baseline see growth. It is 0 for a name that has no file.
func (r *sessionReader) notMeasured(name string, size int64, why string) *Finding {
	r.unmeasured[name] = cmp.Or(r.unmeasured[name], &Finding{
		Rule:     ruleNotMeasured,
		Severity: "medium",
		File:     escape(name),
		Message:  escapeInvalid(why),
		Evidence: sizeEvidence(size),
		gap:      true,
		advice:   "Mend that, or take a baseline that has it as it is now",
	})
	return r.unmeasured[name]
}

// fileNotMeasured returns the finding on a file or a directory.
func (r *sessionReader) fileNotMeasured(file, why string) *Finding {
	if f := r.unmeasured[r.displayPath(file)]; f != nil { // which spares a second walk of a directory
		return f
	}
	return r.notMeasured(r.displayPath(file), sizeOnDisk(file), why)
}

// sizeOnDisk returns the bytes of the files at or below some paths, or unknownSize. It opens
// no file. It follows links, but enters no directory twice.
func sizeOnDisk(paths ...string) (size int64) {
	const mostEntries = 100_000 // a link may lead to a whole disk
	entered := map[string]bool{}
	queue := slices.Clone(paths)
	for i := 0; i < len(queue); i++ {
		name := queue[i]
		info, err := os.Stat(name)
		switch {
		case errors.Is(err, fs.ErrPermission), len(queue) > mostEntries:
			return unknownSize
		case err != nil: // a missing file or a broken link holds nothing
		case !info.IsDir():
			size += info.Size()
		case !isAnyOf(filepath.Base(name), ".git node_modules") && !entered[realPath(name)]:
			entered[realPath(name)] = true
			listing, err := os.ReadDir(name)
			if err != nil {
				return unknownSize
			}
			for _, d := range listing {
				queue = append(queue, filepath.Join(name, d.Name()))
			}
		}
	}
	return size
}

// unreadable is a failure if it hides instructions, and an error if it is about the process or a limit.
func (r *sessionReader) unreadable(name string, err error) {
	if err == errTooBig && strings.HasSuffix(name, ".json") || isExhausted(err) {
		r.err = fmt.Errorf("%s: %w", escape(r.displayPath(name)), err)
	}
	f := r.fileNotMeasured(name, "cannot be read: "+cause(err).Error())
	f.isFailure = strings.HasPrefix(filepath.Ext(name), ".md") || filepath.Base(name) == "rules"
	f.advice = "Make it a text of at most 4 MiB within the repository, or move it away"
}

func (r *sessionReader) mayRead(name string) bool { return r.user || within(r.root, name) }

// displayPath names a file from the target, or from the home directory if it is there.
func (r *sessionReader) displayPath(name string) string {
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

// resolve returns the real path of something that may be read, or "". Every read
// goes through it. Absence is normal; any other obstacle is a finding.
func (r *sessionReader) resolve(name string) string {
	if !r.mayRead(name) {
		r.fileNotMeasured(name, "is outside the repository; --user reads it")
		return ""
	}
	_, missing := os.Lstat(name)
	real, err := filepath.EvalSymlinks(name)
	switch {
	case errors.Is(missing, fs.ErrPermission):
		r.unreadable(name, missing)
	case missing != nil:
	case err != nil || !r.mayRead(real):
		r.unreadable(name, errors.New("it is a link that is broken, or leaves the repository without --user"))
	default:
		return real
	}
	return ""
}

// read returns a text file and its real path, which is "" if it was not read.
func (r *sessionReader) read(name string) (text, real string) {
	real = r.resolve(name)
	if real == "" {
		return "", ""
	}
	text, err := readText(real)
	if err != nil {
		r.unreadable(name, err)
		return "", ""
	}
	return text, real
}

// listDir returns the paths in a directory, or none if name is not one.
func (r *sessionReader) listDir(name string) (paths []string) {
	if r.resolve(name) == "" || !isDir(name) {
		return nil
	}
	listing, err := os.ReadDir(name)
	if err != nil {
		r.unreadable(name, err)
	}
	for _, d := range listing {
		paths = append(paths, filepath.Join(name, d.Name()))
	}
	return paths
}

// filesIn returns the files at or below some places whose paths have an ending. It follows
// links, but enters no directory twice.
func (r *sessionReader) filesIn(ending string, tops ...string) (files []string) {
	entered := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		switch {
		case !isDir(name) && strings.HasSuffix(filepath.ToSlash(name), ending):
			files = append(files, name)
		case !isDir(name) && !slices.Contains(tops, name), filepath.Base(name) == "node_modules":
			// A skill's other files, and what a package manager put there, are no concern.
		case !entered[r.resolve(name)]:
			entered[r.resolve(name)] = true
			for _, inside := range r.listDir(name) {
				visit(inside)
			}
		}
	}
	for _, top := range tops {
		visit(top)
	}
	return files
}

// dirsFrom returns the directories from top down to the working directory, but none
// of the tree that a baseline is compared with.
func (r *sessionReader) dirsFrom(top string) []string {
	dirs := []string{r.dir}
	for dirs[0] != top && dirs[0] != filepath.Dir(dirs[0]) {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return filter(dirs, func(dir string) bool { return within(r.root, dir) || !within(r.todaysTop, dir) })
}

// Finds and reads an agent's files, and records what could not be measured. Without --user, no file
// outside the repository is read.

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
	agentIndex int           // --agent, as an index into agents
	user       bool          // --user: also read files outside the repository
	command    string        // --command: a command whose files are counted too
	mcpConfig  string        // --mcp-config: a file whose servers replace the agent's own
	connect    []string      // --connect: the servers to start
	timeout    time.Duration // --timeout, for each server

	// These are set only when a baseline directory is measured.
	baselineRoot string // the root of the baseline's checkout
	targetRoot   string // the root of the checkout that is compared with the baseline
}

// isBaseline reports whether a baseline is being measured. A baseline may lack a command or a server
// that the user names, and that is not an error.
func (o sessionOptions) isBaseline() bool { return o.baselineRoot != "" }

// A claudeWindow holds the sizes in Claude Code that depend on the model.
type claudeWindow struct {
	chars             float64 // of the context window, as Claude Code assumes it
	builtInSkillChars int64   // what Claude Code's own skills take of the listing
}

// A sessionReader gives an agent's loader access to files.
type sessionReader struct {
	sessionOptions
	dir    string // the real path of the directory in which the agent starts
	root   string // the real path of the repository's root
	home   string // the real path of the home directory, or "" without --user
	window claudeWindow

	unmeasured map[string]*Finding // a finding for each thing that was not measured, by its name
	err        error               // set if a size limit or a system limit stops the measurement
}

func newSessionReader(target string, options sessionOptions) (*sessionReader, error) {
	if _, err := os.ReadDir(target); err != nil {
		return nil, fmt.Errorf("cannot read %s as a project directory: %w",
			cmp.Or(escape(target), `""`), cause(err))
	}
	r := &sessionReader{
		sessionOptions: options,
		dir:            realPath(target),
		unmeasured:     map[string]*Finding{},
	}
	r.root = cmp.Or(options.baselineRoot, repositoryTop(r.dir))
	if options.user {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("--user: %w", err)
		}
		r.home = realPath(home)
	}
	return r, nil
}

// fork returns a copy of the reader that records its problems separately. It is for files that are
// not part of the total.
func (r *sessionReader) fork() *sessionReader {
	forked := *r
	forked.unmeasured = map[string]*Finding{}
	forked.err = nil
	return &forked
}

// pathsUnder joins each directory with each of the names, which are separated by spaces. It skips
// a directory that is "", as the user's directories are without --user.
func pathsUnder(names string, dirs ...string) (paths []string) {
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// dirsFrom returns the directories from top down to the starting directory. If top is "", they begin
// at the root of the file system.
//
// A baseline may lie inside the checkout that it is compared with. The directories of that outer
// checkout are left out, so that its files do not count toward the baseline.
func (r *sessionReader) dirsFrom(top string) []string {
	dirs := []string{r.dir}
	for dirs[0] != top && dirs[0] != filepath.Dir(dirs[0]) {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return filter(dirs, func(dir string) bool { return within(r.root, dir) || !within(r.targetRoot, dir) })
}

// projectDirs returns the directories from the repository's root down to the starting directory.
func (r *sessionReader) projectDirs() []string { return r.dirsFrom(r.root) }

// inProjectDirs joins each of the projectDirs with each of the names, which are separated by spaces.
func (r *sessionReader) inProjectDirs(names string) []string {
	return pathsUnder(names, r.projectDirs()...)
}

// userDir returns the directory of the user's own files for an agent, or "" without --user. It is
// defaultName in the home directory, unless the environment variable names another directory.
func (r *sessionReader) userDir(variable, defaultName string) string {
	if !r.user {
		return ""
	}
	return realPath(cmp.Or(os.Getenv(variable), filepath.Join(r.home, defaultName)))
}

// mainCheckout returns the repository's root, or the root of the main checkout if the repository is
// a linked worktree. A baseline shares the main checkout of the tree that it is compared with.
func (r *sessionReader) mainCheckout() string {
	root := cmp.Or(r.targetRoot, r.root)
	if isWorktree(root) {
		return filepath.Dir(realPath(commonDir(root)))
	}
	return root
}

// displayPath returns a path as the report shows it: relative to the starting directory, or with ~/
// for a file in the home directory that is outside the repository.
func (r *sessionReader) displayPath(path string) string {
	base, prefix := r.dir, ""
	if !within(r.root, path) && within(r.home, path) {
		base, prefix = r.home, "~/"
	}
	relative, err := filepath.Rel(base, path)
	if err != nil {
		return filepath.ToSlash(path)
	}
	return prefix + filepath.ToSlash(relative)
}

func (r *sessionReader) mayRead(path string) bool { return r.user || within(r.root, path) }

// resolve returns the real path of a file or directory, or "" if it is missing or may not be read.
// Every read goes through this check. A missing file is normal, and any other obstacle is reported.
func (r *sessionReader) resolve(path string) string {
	if !r.mayRead(path) {
		r.fileNotMeasured(path, "is outside the repository; --user reads it")
		return ""
	}
	if _, err := os.Lstat(path); err != nil {
		if errors.Is(err, fs.ErrPermission) {
			r.unreadable(path, err)
		}
		return ""
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !r.mayRead(resolved) {
		r.unreadable(path, errors.New("it is a link that is broken, or leaves the repository without --user"))
		return ""
	}
	return resolved
}

// read returns a text file's contents and its real path. The real path is "" if the file was not read.
func (r *sessionReader) read(path string) (text, resolved string) {
	resolved = r.resolve(path)
	if resolved == "" {
		return "", ""
	}
	text, err := readText(resolved)
	if err != nil {
		r.unreadable(path, err)
		return "", ""
	}
	return text, resolved
}

// listDir returns the paths of a directory's entries, or nil if dir is not a directory.
func (r *sessionReader) listDir(dir string) (paths []string) {
	if r.resolve(dir) == "" || !isDir(dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		r.unreadable(dir, err)
	}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// filesIn returns the files at or below the roots whose paths end in suffix. It follows links, enters
// each directory once, and skips node_modules.
func (r *sessionReader) filesIn(suffix string, roots ...string) (files []string) {
	entered := map[string]bool{}
	var visit func(path string)
	visit = func(path string) {
		if !isDir(path) && strings.HasSuffix(filepath.ToSlash(path), suffix) {
			files = append(files, path)
			return
		}
		// A root is resolved even if it is not a directory, so that a broken link is reported.
		mayEnter := isDir(path) || slices.Contains(roots, path)
		if !mayEnter || filepath.Base(path) == "node_modules" {
			return
		}
		resolved := r.resolve(path)
		if entered[resolved] {
			return
		}
		entered[resolved] = true
		for _, child := range r.listDir(path) {
			visit(child)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return files
}

const ruleNotMeasured = "not-measured"

// notMeasured records that something is missing from the total, and returns the finding. If the name
// already has a finding, that finding is kept. The size, in bytes, lets a baseline detect growth.
// It is 0 for a name that has no file.
func (r *sessionReader) notMeasured(name string, size int64, reason string) *Finding {
	if r.unmeasured[name] == nil {
		r.unmeasured[name] = &Finding{
			Rule:         ruleNotMeasured,
			Severity:     "medium",
			File:         escape(name),
			Message:      escapeInvalid(reason),
			Evidence:     sizeEvidence(size),
			isIncomplete: true,
			advice:       "Mend that, or take a baseline that has it as it is now",
		}
	}
	return r.unmeasured[name]
}

// fileNotMeasured calls notMeasured for a file or a directory, with its size on disk.
func (r *sessionReader) fileNotMeasured(path, reason string) *Finding {
	name := r.displayPath(path)
	if r.unmeasured[name] != nil {
		return r.unmeasured[name] // do not walk a directory again for its size
	}
	return r.notMeasured(name, sizeOnDisk(path), reason)
}

// unreadable records that a file or a directory cannot be read. If it may hold instructions, the
// finding makes the command fail. A JSON file that is too big, or a system that has run out of
// resources, stops the measurement.
func (r *sessionReader) unreadable(path string, err error) {
	isOversizedConfig := err == errTooBig && strings.HasSuffix(path, ".json")
	if isOversizedConfig || isExhausted(err) {
		r.err = fmt.Errorf("%s: %w", escape(r.displayPath(path)), err)
	}
	finding := r.fileNotMeasured(path, "cannot be read: "+cause(err).Error())
	finding.isFailure = strings.HasPrefix(filepath.Ext(path), ".md") || filepath.Base(path) == "rules"
	finding.advice = "Make it a text of at most 4 MiB within the repository, or move it away"
}

// sizeOnDisk returns the total bytes of the files at or below the paths, or unknownSize. It opens no
// file. It follows links, and enters each directory once.
func sizeOnDisk(paths ...string) (size int64) {
	const maxEntries = 100_000 // a link may lead to a whole disk
	entered := map[string]bool{}
	queue := slices.Clone(paths)
	for i := 0; i < len(queue); i++ {
		path := queue[i]
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrPermission), len(queue) > maxEntries:
			return unknownSize
		case err != nil:
			continue // a missing file or a broken link has no size
		case !info.IsDir():
			size += info.Size()
		case !isWordIn(filepath.Base(path), ".git node_modules") && !entered[realPath(path)]:
			entered[realPath(path)] = true
			entries, err := os.ReadDir(path)
			if err != nil {
				return unknownSize
			}
			for _, entry := range entries {
				queue = append(queue, filepath.Join(path, entry.Name()))
			}
		}
	}
	return size
}

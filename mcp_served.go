// The directories that the server may show, and the checks of a path against them.

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// served are the directories that find_context may show. Each is held open, so that no link can
// replace it later. An agent may have been misled by what it read, so its path is never opened as
// given. The scan starts at a served directory, with every rule for what is private, and the path
// only narrows the scan.
type served []*os.Root

// openServed leaves out a relative name for the root or the home directory, since some
// hosts start a server there.
func openServed(names []string, warn func(string, ...any)) (dirs served, err error) {
	home, _ := os.UserHomeDir()
	for _, name := range names {
		name = expandHome(name)
		real := realPath(name)
		if !filepath.IsAbs(name) && (real == filepath.Dir(real) || home != "" && real == realPath(home)) {
			warn("%s is not served, as it is the root or the home directory here: give an absolute path", name)
			continue
		}
		if _, err := os.ReadDir(name); err != nil { // opening a pipe would block
			return dirs, fmt.Errorf("cannot serve %s: %w", escape(name), cause(err))
		}
		root, err := os.OpenRoot(real)
		if err != nil {
			return dirs, fmt.Errorf("cannot serve %s: %w", escape(name), cause(err))
		}
		dirs = append(dirs, root)
	}
	return dirs, nil
}

func (dirs served) close() {
	for _, root := range dirs {
		root.Close()
	}
}

func (dirs served) String() string {
	var names []string
	for _, root := range dirs {
		names = append(names, escape(root.Name()))
	}
	return strings.Join(names, " and ")
}

// locate returns the nearest served directory around a path, and the path relative to that directory.
// A relative path is tried from each in turn.
func (dirs served) locate(name string) (nearest *os.Root, relative string) {
	for _, from := range dirs {
		real, err := filepath.EvalSymlinks(pathFrom(from.Name(), name))
		for _, root := range dirs {
			if err == nil && within(root.Name(), real) && (nearest == nil || within(nearest.Name(), root.Name())) {
				nearest = root
				relative, _ = filepath.Rel(root.Name(), real)
			}
		}
		if nearest != nil {
			return nearest, filepath.ToSlash(relative)
		}
	}
	return nil, ""
}

// admits reports whether a path is in a served directory, and in no private part of it.
// A query that matched anywhere else would tell which words stand there.
func (dirs served) admits(name string, settingsOf settingsFinder) bool {
	root, relative := dirs.locate(realPath(name))
	if root == nil || relative == "." {
		return root != nil
	}
	top := repositoryTop(root.Name())
	at := strings.TrimPrefix(dirPrefix(root.Name()[len(top):]), "/")
	for part := range strings.SplitSeq(relative, "/") {
		rules, err := rulesAbove(top, at+part+"/", settingsOf)
		full := filepath.Join(top, at, part)
		if err != nil || part == ".git" || slices.Contains(otherVCSDirs, part) || rules.ignores(at+part, isDir(full)) {
			return false
		}
		at += part + "/"
	}
	return true
}

// find searches a path, or with no path all of the served directories.
func (dirs served) find(ctx context.Context, req findRequest, name string) (*Result, error) {
	if name != "" {
		root, relative := dirs.locate(name)
		if root == nil {
			return nil, errNotServed
		}
		// A worktree is scanned from its own top, because the repository around it mostly ignores it.
		if worktree := innermostWorktree(root, relative); worktree != "." {
			inner, err := root.OpenRoot(worktree)
			if err != nil {
				return nil, errNotServed
			}
			defer inner.Close()
			root, relative = inner, path.Clean("."+strings.TrimPrefix(relative, worktree))
		}
		if relative != "." {
			narrowScan(&req.scanConfig, root, relative)
		}
		dirs = served{root}
	}
	req.roots, req.Paths = map[string]*os.Root{}, nil
	for _, root := range dirs {
		req.roots[root.Name()], req.Paths = root, append(req.Paths, root.Name())
	}
	result, c, err := find(ctx, req)
	if c != nil && c.files == nil {
		return nil, errNotServed
	}
	return result, err
}

// errNotServed is the same answer for a path that is outside, missing or private, so that it does
// not reveal which of these the path is.
var errNotServed = errors.New("path leads to no file that may be shown: give one within a served directory. " +
	"Nothing secret, ignored by git or in .git is returned")

// narrowScan excludes everything but one path below a root. What the path names is entered or read
// whatever its name or size, as it would be on a command line.
func narrowScan(c *scanConfig, root *os.Root, relative string) {
	c.entersSkipped = func(e *Entry) bool { return strings.HasPrefix(relative+"/", e.Path+"/") }
	at := ""
	for name := range strings.SplitSeq(relative, "/") {
		c.Exclude = append(c.Exclude, quotePattern(at+"/")+"*", "!"+quotePattern(at+"/"+name))
		at += "/" + name
	}
	if info, err := root.Lstat(relative); err == nil && !info.IsDir() {
		c.MaxBytes = info.Size()
	}
}

// innermostWorktree returns the nearest worktree around a path, or ".".
func innermostWorktree(root *os.Root, relative string) string {
	for relative != "." && !isWorktree(filepath.Join(root.Name(), relative)) {
		relative = path.Dir(relative)
	}
	return relative
}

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

// served are the directories that find_context may show, each held open so that no later
// link can stand in for it. A caller may have been misled by what it read, so a path is
// never opened as given: the scan starts at a served directory, under every rule for what
// is private, and the path only narrows it.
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

// locate returns the nearest served directory around a path, and the way from there.
// A relative path is tried from each in turn.
func (dirs served) locate(name string) (nearest *os.Root, way string) {
	for _, from := range dirs {
		real, err := filepath.EvalSymlinks(pathFrom(from.Name(), name))
		for _, root := range dirs {
			if err == nil && within(root.Name(), real) && (nearest == nil || within(nearest.Name(), root.Name())) {
				nearest = root
				way, _ = filepath.Rel(root.Name(), real)
			}
		}
		if nearest != nil {
			return nearest, filepath.ToSlash(way)
		}
	}
	return nil, ""
}

// admits reports whether a path is in a served directory, and in no private part of it.
// A need that matched anywhere else would tell which words stand there.
func (dirs served) admits(name string, settingsOf settingsFinder) bool {
	root, way := dirs.locate(realPath(name))
	if root == nil || way == "." {
		return root != nil
	}
	top := repositoryTop(root.Name())
	at := strings.TrimPrefix(dirPrefix(root.Name()[len(top):]), "/")
	for part := range strings.SplitSeq(way, "/") {
		rules, err := rulesAbove(top, at+part+"/", settingsOf)
		full := filepath.Join(top, at, part)
		if err != nil || part == ".git" || slices.Contains(otherStores, part) || rules.ignores(at+part, isDir(full)) {
			return false
		}
		at += part + "/"
	}
	return true
}

// text returns what find would for a path, or with none for all of the directories, in at
// most so many bytes.
func (dirs served) text(ctx context.Context, c scanConfig, name, need string, most int) (string, error) {
	if name != "" {
		root, way := dirs.locate(name)
		if root == nil {
			return "", errNotServed
		}
		if worktree := worktreeOn(root, way); worktree != "." { // which its repository mostly ignores
			inner, err := root.OpenRoot(worktree)
			if err != nil {
				return "", errNotServed
			}
			defer inner.Close()
			root, way = inner, path.Clean("."+strings.TrimPrefix(way, worktree))
		}
		if way != "." {
			c.narrowTo(root, way)
		}
		dirs = served{root}
	}
	c.roots, c.Paths, c.Gitignore = map[string]*os.Root{}, nil, true
	for _, root := range dirs {
		c.roots[root.Name()], c.Paths = root, append(c.Paths, root.Name())
	}
	c.Budget = min(c.Budget, int64(most))
	asked := planOptions{forText: true, isReply: true, hasNeed: true, needName: "need", maxBytes: most}
	if need != "" {
		asked.needInput = strings.NewReader(need)
	}
	p, err := makePlan(ctx, c, asked)
	switch {
	case p != nil && !slices.ContainsFunc(p.files, func(f *file) bool { return !p.isPrivate(f) }):
		return "", errNotServed
	case err != nil:
		return "", err
	}
	return strings.TrimSuffix(p.text, "\n"), p.noText
}

// errNotServed is the one answer for what is outside, missing or private, so that it
// tells nothing of which.
var errNotServed = errors.New("path leads to no file that may be shown: give one within a served directory. " +
	"Nothing secret, ignored by git or in .git is returned")

// narrowTo leaves out all that is beside the way to a path. What the path names is
// entered or read whatever its name or size, as on a command line.
func (c *scanConfig) narrowTo(root *os.Root, way string) {
	c.enters = func(e *Entry) bool { return strings.HasPrefix(way+"/", e.Path+"/") }
	at := ""
	for name := range strings.SplitSeq(way, "/") {
		c.Exclude = append(c.Exclude, quotePattern(at+"/")+"*", "!"+quotePattern(at+"/"+name))
		at += "/" + name
	}
	if info, err := root.Lstat(way); err == nil && !info.IsDir() {
		c.MaxBytes = info.Size()
	}
}

// worktreeOn returns the innermost one on the way to a path, or ".".
func worktreeOn(root *os.Root, way string) string {
	for way != "." && !isWorktree(filepath.Join(root.Name(), way)) {
		way = path.Dir(way)
	}
	return way
}

// The directories that find_context may show. Its caller may have been misled by
// what it read, so a path is never opened as given: the scan starts at a served
// directory, under every rule for what is private, and the path only narrows it.

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// served holds each directory open, so that no later link can stand in for it.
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
		if _, err := os.ReadDir(name); err != nil {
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

// errNotServed is the one answer for what is outside, missing or private, so that it
// tells nothing of which.
var errNotServed = errors.New("path leads to no file that may be shown: give one within a served directory. " +
	"Nothing secret, ignored by git or in .git is returned")

// locate returns the nearest served directory around a path, and the way from there.
// A relative path is tried from each in turn.
func (dirs served) locate(name string) (nearest *os.Root, way string) {
	for _, from := range dirs {
		full := name
		if !filepath.IsAbs(full) {
			full = filepath.Join(from.Name(), full)
		}
		real, err := filepath.EvalSymlinks(filepath.Clean(full))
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

// narrowTo leaves out all that is beside the way to a path. What the path names is
// entered or read whatever its name or size, as on a command line.
func (c *scanConfig) narrowTo(way string) {
	at := ""
	for name := range strings.SplitSeq(way, "/") {
		c.Exclude = append(c.Exclude, quotePattern(at+"/")+"*", "!"+quotePattern(at+"/"+name))
		c.NoDefaultSkips = c.NoDefaultSkips || slices.Contains(defaultSkips, name)
		at += "/" + name
	}
	if info, err := c.root.Lstat(way); err == nil && !info.IsDir() {
		c.MaxBytes = info.Size()
	}
}

// text returns what plan --emit text would for a path, in at most so many characters.
func (dirs served) text(ctx context.Context, c scanConfig, name, need string, most int64) (string, error) {
	root, way := dirs.locate(name)
	if root == nil {
		return "", errNotServed
	}
	c.root, c.Paths, c.Gitignore = root, []string{root.Name()}, true
	if way != "." {
		c.narrowTo(way)
	}
	c.Budget = min(c.Budget, most) // and lower below, once the characters to a token are known
	for {
		asked := planOptions{text: true, askWith: "need", needName: "need"}
		if need != "" {
			asked.need = strings.NewReader(need)
		}
		p, err := makePlan(ctx, c, asked)
		switch {
		case p != nil && !slices.ContainsFunc(p.files, func(f *file) bool { return !p.lib.isPrivate(f) }):
			return "", errNotServed
		case err != nil:
			return "", err
		case p.noText != nil:
			return "", fmt.Errorf("%w: raise budget", p.noText)
		case charCount(p.text) <= most:
			return strings.TrimSuffix(p.text, "\n"), nil
		}
		c.Budget = p.lib.est.tokens(p.text) * most / charCount(p.text)
	}
}

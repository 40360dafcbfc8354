// The paths in stack frames: those with a scheme, and those that lie in another worktree or package.

package main

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// dartPackage stands for the directory lib of a package.
	dartPackage = lazyRegexp(`\bpackage:(\w+)/`)
	pubspecName = lazyRegexp(`(?m)^name: *["']?(\w+)`)
	// frameURL has a scheme, a host, a path, and perhaps a query before its line number.
	frameURL = lazyRegexp(`\b([a-z][a-z-]*)://([^/\s]*)(/[^\s?:"']*)(?:\?[^\s:)]*)?`)
)

// withoutSchemes rewrites package:shop/a.dart, file:///a.js and webpack:///./a.js?4f as plain paths.
func withoutSchemes(text string) string {
	if !containsAny(text, "://", "package:") {
		return text
	}
	return frameURL().ReplaceAllStringFunc(dartPackage().ReplaceAllString(text, "$1/lib/"), func(link string) string {
		m := frameURL().FindStringSubmatch(link)
		scheme, host, name := m[1], m[2], percentDecoded(m[3])
		switch {
		case scheme == "file":
			return name
		case strings.HasPrefix(scheme, "http"):
			return scheme + "://" + host + name
		}
		return "." + path.Clean(name) // a bundler's paths start at the project
	})
}

// otherDartPackages returns the directories of the packages that some lines name and that no pubspec.yaml
// of the tree declares. With no pubspec.yaml in sight, any package may be the tree's.
func otherDartPackages(c *corpus, lines []weightedLine) (dirs []string) {
	for _, l := range lines {
		for _, m := range dartPackage().FindAllString(l.text, -1) {
			if dir := "/" + withoutSchemes(m); !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	pubspecs := filter(c.files, func(f *file) bool { return dirs != nil && f.base() == "pubspec.yaml" })
	if pubspecs == nil {
		return nil
	}
	for _, f := range c.load(pubspecs...) {
		if m := pubspecName().FindStringSubmatch(joined(f.source.lines)); m != nil {
			dirs = filter(dirs, func(dir string) bool { return dir != "/"+m[1]+"/lib/" })
		}
	}
	return dirs
}

// agentWorktree is where Claude Code makes worktrees. Such a path is known by its form, even in a log from another machine.
const agentWorktree = `[^\s"'()]*\.claude/worktrees/[^/\s]+`

// cutOtherWorktrees takes out of some lines the paths that lie in a worktree which is not being searched.
func cutOtherWorktrees(c *corpus, lines []weightedLine) (rest []weightedLine, paths []string) {
	searched := searchedCheckouts(c)
	dirs := slices.Clone(searched)
	for _, top := range searched {
		dirs = append(dirs, worktreesBeside(top, searched)...)
	}
	dirs = mapped(bestFirst(dirs, func(dir string) int { return len(dir) }), regexp.QuoteMeta) // the innermost decides
	inWorktree, err := regexp.Compile(`(?:^|[^\w./-])((` + strings.Join(append([]string{agentWorktree}, dirs...), "|") +
		`)/[^\s"'():]+)`)
	if err != nil { // a directory's name is not UTF-8, so no query has it
		return lines, nil
	}
	isSearched := func(dir string) bool {
		_, name, isAgents := strings.Cut(dir, ".claude/worktrees/")
		return slices.ContainsFunc(searched, func(top string) bool {
			return top == dir || isAgents && strings.HasSuffix(top, "/.claude/worktrees/"+name)
		})
	}
	for _, l := range lines {
		text := strings.ReplaceAll(withoutSchemes(l.text), `\`, "/")
		for _, m := range inWorktree.FindAllStringSubmatch(text, -1) {
			if !isSearched(m[2]) {
				text = strings.Replace(text, m[1], "", 1)
				l.text, paths = text, append(paths, m[1])
			}
		}
		rest = append(rest, l)
	}
	return rest, paths
}

// searchedCheckouts returns the top directory of each target's checkout.
func searchedCheckouts(c *corpus) (tops []string) {
	var last *target
	for _, f := range c.files {
		if f.target != last && !f.target.isStdin {
			tops = append(tops, filepath.ToSlash(repositoryTop(f.target.real)))
		}
		last = f.target
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

// worktreesBeside returns the other worktrees of a checkout's repository, the main one too. Each is
// spelled as git has it, with its links resolved, and from the checkout.
func worktreesBeside(top string, searched []string) (spellings []string) {
	for _, dir := range registeredWorktrees(top) {
		if slices.Contains(searched, filepath.ToSlash(realPath(dir))) {
			continue
		}
		spellings = append(spellings, dir, realPath(dir))
		if relative, err := filepath.Rel(top, realPath(dir)); err == nil && filepath.Base(relative) != ".." {
			spellings = append(spellings, relative, "./"+relative)
		}
	}
	return mapped(spellings, filepath.ToSlash)
}

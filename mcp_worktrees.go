// Serving the worktree that the agent works in. A host may move its agent to another worktree of the
// repository, and keep the server that it started in the first.

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hasOtherWorktrees reports whether the client's roots could change what is searched.
func hasOtherWorktrees(dirs served) bool {
	return slices.ContainsFunc(dirs, func(dir *os.Root) bool { return otherWorktrees(repositoryTop(dir.Name())) != nil })
}

var fileURI = lazyRegexp(`^file://(?:localhost)?(/.*)`)

// rootPaths returns the directories of a client's roots.
func rootPaths(list rootList) (paths []string) {
	for _, root := range list.Roots {
		name := percentDecoded(lastItem(fileURI().FindStringSubmatch(root.URI)))
		if filepath.VolumeName(strings.TrimPrefix(name, "/")) != "" { // file:///C:/shop
			name = name[1:]
		}
		paths = append(paths, filepath.FromSlash(name))
	}
	return paths
}

// inWorktreeOf returns the served directories, each replaced by the same directory of another worktree if some
// of the paths lie in that worktree, and none in its own. No other place can be reached in this way. The
// caller has to close the directories in opened.
func inWorktreeOf(dirs served, paths []string) (moved, opened served) {
	tops := mapped(filter(paths, filepath.IsAbs), func(name string) string { return repositoryTop(realPath(name)) })
	for _, dir := range dirs {
		own := repositoryTop(dir.Name())
		others := otherWorktrees(own)
		chosen := firstMatch(tops, func(top string) bool { return slices.Contains(others, top) })
		if chosen != "" && !slices.Contains(tops, own) {
			if same := openSameDir(chosen, own, dir.Name()); same != nil {
				dir, opened = same, append(opened, same)
			}
		}
		moved = append(moved, dir)
	}
	return moved, opened
}

// openSameDir opens the directory of a worktree that stands where dir does below top. It returns nil
// if there is none, or if a link is on the way to it.
func openSameDir(worktree, top, dir string) *os.Root {
	relative, _ := filepath.Rel(top, dir)
	name := filepath.Join(worktree, relative)
	if realPath(name) != name || !isDir(name) {
		return nil
	}
	root, _ := os.OpenRoot(name)
	return root
}

// worktreeNote says which worktree is searched, if there are others. A subagent's roots do not show its worktree.
func worktreeNote(dirs served) string {
	for _, dir := range dirs {
		top := repositoryTop(dir.Name())
		if others := otherWorktrees(top); others != nil {
			return fmt.Sprintf("This is the worktree %s. To search another, such as %s, give its directory as path.",
				escape(top), escape(lastItem(others)))
		}
	}
	return ""
}

// partOfRepositoryNote says so if a served directory is only a part of its repository.
func partOfRepositoryNote(dirs served) string {
	for _, dir := range dirs {
		top := repositoryTop(dir.Name())
		if !slices.ContainsFunc(dirs, func(other *os.Root) bool { return within(other.Name(), top) }) {
			return fmt.Sprintf("Only %s is served. The rest of its repository was not searched.", escape(dir.Name()))
		}
	}
	return ""
}

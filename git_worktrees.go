// The worktrees of a git repository.

package main

import (
	"os"
	"path/filepath"
	"slices"
)

// registeredWorktrees returns the top directories of a checkout's repository, as git has recorded them:
// the main worktree, and then the linked worktrees. Some may be gone.
func registeredWorktrees(top string) (dirs []string) {
	common := commonDir(top)
	links := []string{common}
	entries, _ := os.ReadDir(common + "/worktrees")
	for _, e := range entries {
		links = append(links, readGitLink(common+"/worktrees/"+e.Name(), "gitdir", "", ""))
	}
	return mapped(filter(links, func(link string) bool { return filepath.Base(link) == ".git" }), filepath.Dir)
}

// otherWorktrees returns the real paths of the other worktrees of a checkout's repository. A worktree and its
// repository have to name each other, so a stale or made-up record leads nowhere.
func otherWorktrees(top string) []string {
	common := realPath(commonDir(top))
	all := filter(mapped(registeredWorktrees(top), realPath), func(dir string) bool {
		return exists(filepath.Join(dir, ".git")) && realPath(commonDir(dir)) == common
	})
	if !slices.Contains(all, top) {
		return nil
	}
	return filter(all, func(dir string) bool { return dir != top })
}

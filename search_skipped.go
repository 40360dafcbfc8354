// What a search did not look at, and why. A reply names these places, so that no match is
// missed in silence.

package main

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// A SkippedPath is a file or a directory that was not searched, and could hold a match.
type SkippedPath struct {
	Path string `json:"path"`
	// Reason is "secret", "worktree" or "own-output", or else any value of [Entry.Skipped].
	Reason string `json:"reason"`

	isRoutine bool // ripgrep would skip it too, so a reply names it only if something was not found
	isListed  bool // false if the words "what git ignores" cover it well enough
}

const (
	reasonSecret    = "secret"
	reasonWorktree  = "worktree"
	reasonOwnOutput = "own-output" // an earlier reply that was saved in the tree
)

// skippedPaths lists what was not searched. It leaves out what the user excluded, and what
// cannot hold a match that is not found anyway: pictures, and links within the tree.
func skippedPaths(c *corpus) (skipped []SkippedPath) {
	for _, e := range c.report.entries {
		if !e.isCounted() && mayHoldMatch(e, c.config.Paths) {
			isHidden := e.Skipped == skipDefaultDir && strings.HasPrefix(e.base(), ".")
			isIgnored := e.Skipped == skipIgnored
			// Git goes on tracking files that were added before their directory was ignored.
			mayBeTracked := isIgnored && e.isDir && !e.is(kindBuilt|kindVendor) && holdsFile(e.diskPath(), 1, isCode)
			skipped = append(skipped, SkippedPath{reportedPath(e), e.Skipped, isHidden || isIgnored, !isIgnored || mayBeTracked})
		}
	}
	for _, withheld := range c.withheld {
		reason := withheldAs(withheld.file)
		skipped = append(skipped, SkippedPath{reportedPath(withheld.file.Entry), reason, reason != reasonSecret, reason != skipIgnored})
	}
	return skipped
}

func withheldAs(f *file) string {
	switch {
	case f.isSecret:
		return reasonSecret
	case f.is(kindCopy):
		return reasonWorktree
	case f.is(kindOwnOutput):
		return reasonOwnOutput
	}
	return skipIgnored
}

func mayHoldMatch(e *Entry, targets []string) bool {
	switch e.Skipped {
	case skipDefaultDir, skipIgnored:
		return e.base() != ".git" && !slices.Contains(otherVCSDirs, e.base())
	case skipSymlink:
		real := realPath(e.diskPath())
		isSearched := slices.ContainsFunc(targets, func(target string) bool { return within(realPath(target), real) })
		return !isSearched && (isDir(real) || isFile(real))
	case skipBinary: // a source file may have a NUL in a string
		return hasFileExtension(e.Path) && !e.is(kindData|kindAsset)
	}
	return isUnmeasured(e) || e.Skipped == skipEncoding
}

// mayBeSource reports whether a directory on the skip list looks like a package that only
// happens to be called dist, coverage or vendor.
func mayBeSource(e *Entry) bool {
	name := e.base()
	if !e.isDir || !isWordIn(name, "dist coverage vendor") || e.Skipped == skipExcluded ||
		e.is(kindIgnored|kindCopy|kindBuilt) {
		return false
	}
	isInSourceRoot := e.is(kindInSourceRoot)
	levels := 3
	if name == "vendor" && !isInSourceRoot {
		levels = 1 // a package manager keeps its code further down
	}
	return holdsFile(e.diskPath(), levels, func(file string) bool {
		// Bundlers and coverage tools write such files.
		mayBeBuilt := isWordIn(path.Ext(file), ".js .mjs .cjs") && !isInSourceRoot || file == "autoload.php"
		return isCode(file) && !mayBeBuilt
	})
}

// holdsFile reports whether a matching file lies at most some levels below a directory.
func holdsFile(dir string, levels int, matches func(name string) bool) bool {
	listing, _ := os.ReadDir(dir)
	return slices.ContainsFunc(first(listing, 100), func(d fs.DirEntry) bool {
		if d.IsDir() {
			return levels > 1 && holdsFile(dir+"/"+d.Name(), levels-1, matches)
		}
		return matches(d.Name())
	})
}

// A plan as gitignore patterns.

package main

import (
	"slices"
	"strings"
)

// ignorePatterns names what is not counted, in walk order and as few patterns as
// can be: a directory of which nothing is counted stands for its entries.
func ignorePatterns(entries []*Entry) (patterns []string) {
	mixed := map[string]bool{}
	for _, e := range filter(entries, (*Entry).isCounted) {
		for _, end := range wordsIn(e.Path, func(b byte) bool { return b != '/' }) {
			mixed[e.Path[:end]] = true
		}
	}
	for _, e := range entries {
		if e.isCounted() {
			continue
		}
		// Nothing is known of what lies above a target, so nothing folds there.
		end := indexFrom(e.Path, "/", len(e.target.shownPrefix))
		for end < len(e.Path) && mixed[e.Path[:end]] {
			end = indexFrom(e.Path, "/", end+1)
		}
		name := "/" + strings.Trim(e.Path[:end], "/")
		if e.isDir || end < len(e.Path) {
			name += "/"
		}
		patterns = append(patterns, name)
	}
	patterns = slices.Compact(patterns)
	for i, name := range patterns {
		patterns[i] = quotePattern(name)
	}
	return patterns
}

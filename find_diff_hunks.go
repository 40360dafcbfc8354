// Showing a diff: which of its hunks are worth the tokens, and how they are joined.

package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// binaryPatchLine matches a line of a binary patch, or a line that announces one.
var binaryPatchLine = lazyRegexp(`^(?:\S*|GIT binary patch|(?:literal|delta) \d+)\r?\n`)

// diffSnippets returns a snippet for each hunk and for each paragraph of a commit's message.
func diffSnippets(s *source, matchOf matchFunc) (snippets []snippet) {
	const manyLines = 200 // a deleted file or noise of this size is not even used to fill the budget
	hasBetter := slices.ContainsFunc(s.changes, func(c *fileDiff) bool { return c.score() > deletedFileScore })
	next, numParagraphs := 1, 0.0
	addMessage := func(before int) {
		lines := s.in(span{next, before - 1})
		for len(lines) > 0 && next > 1 && binaryPatchLine().MatchString(lines[0].text) {
			lines = lines[1:]
		}
		for _, run := range splitIntoRuns(lines) {
			numParagraphs++ // a message says why, but a long series has many messages
			snippets = append(snippets, newSnippet(s, run, 0.5/math.Sqrt(numParagraphs)))
		}
	}
	for _, c := range s.changes {
		addMessage(c.header.first)
		next = c.header.last + 1
		if c.hunks == nil {
			snippets = append(snippets, newSnippet(s, c.header, c.score()/2))
		}
		for _, h := range c.hunks {
			next = h.last + 1
			score := c.score() / 2
			if match := matchOf(s.text(h.span)); match > 0 {
				score = 0.5 + 0.5*match/(1+match)
			} else if c.score() <= deletedFileScore && c.added+c.removed > manyLines && hasBetter {
				continue
			}
			own := []snippet{newSnippet(s, h.span, score)}
			if h.size() > manyLines/5 { // it may never fit whole
				own = append(own, openings(s, h.span, score/100)...)
			}
			for _, one := range own {
				one.header = c.header
				snippets = append(snippets, one)
			}
		}
	}
	addMessage(s.numIndexes + 1)
	return snippets
}

// joinHunks joins runs of a diff's lines. It ends with a list of the files that lack any of their
// hunks, the most important first, in about maxListBytes.
func joinHunks(s *source, runs [][]line, maxListBytes int) string {
	shown := &source{lines: slices.Concat(runs...), numIndexes: -1}
	var list strings.Builder
	numUnnamed := 0
	for _, c := range bestFirst(s.changes, (*fileDiff).score) {
		all := span{c.header.first, max(c.header.last, lastItem(c.hunks).last)}
		switch {
		case len(shown.in(all)) == all.size():
		case list.Len() > maxListBytes:
			numUnnamed++
		default:
			fmt.Fprintf(&list, " %s +%d -%d\n", escapeControls(c.path), c.added, c.removed)
		}
	}
	if numUnnamed > 0 {
		fmt.Fprintf(&list, " and %s more\n", plural(numUnnamed, "file"))
	}
	return endLine(joined(shown.lines)) + prefixed("Left out, whole or in part:\n", list.String())
}

// Listing the lines that have a name or a text. What is not listed is counted.

package main

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// A use is a line that has a needle.
type use struct {
	snippet
	number    int
	isComment bool
	nth       int // among the uses in its file, from 0. An import counts as a very late use
	priority  priority
}

// usesIn looks at the masked text, so that no guess at a secret is confirmed.
func usesIn(f loadedFile, needles []needle, heading string) (uses []use) {
	const contextBytes = 100 // before a match in a very long line
	lines, tests, numImports := f.source.lines, f.source.testModule, 0
	isTable := f.source.format == dataFormat && isWordIn(path.Ext(f.Path), ".csv .tsv")
	for i, end := 0, 0; i < len(lines); i = end {
		whole := lines[i]
		for end = i + 1; end < len(lines) && lines[end].continuesLine; {
			end++
		}
		if end > i+1 {
			whole.text = joined(lines[i:end])
		}
		at := indexOfAny(whole.text, needles)
		if at < 0 {
			continue
		}
		u := use{number: whole.number, isComment: looksLikeComment(whole.trimmed()), priority: f.priority()}
		u.nth = len(uses) - numImports
		if isImport(f.source, whole) {
			u.nth, numImports = math.MaxInt16+numImports, numImports+1
		}
		if len(whole.trimmed()) > maxListedLineBytes && at > 2*contextBytes {
			whole.text = "…" + strings.ToValidUTF8(whole.text[at-contextBytes:], "")
		}
		if tests.holds(whole.at()) {
			u.priority = max(u.priority, otherCodePriority)
		}
		u.snippet = singleLine(f.source, whole, heading, bestMatchScore)
		if isTable { // a row means little without the names of the columns
			u.snippet = newSnippet(f.source, whole.at(), bestMatchScore)
		}
		uses = append(uses, u)
	}
	return uses
}

// isImport reports whether a line starts an import, or is one name in a list at the top level of its file.
func isImport(s *source, l line) bool {
	text := l.trimmed()
	isLoneName := nameEnd(text, 0) == len(text)-1 && strings.HasSuffix(text, ",")
	return importStart().MatchString(text) || isLoneName && s.symbolAround(l.at(), anySymbol).name == ""
}

// indexOfAny returns the offset of the first of the needles that a line has, or -1.
func indexOfAny(text string, needles []needle) int {
	for _, n := range needles {
		if n.text == "" || !strings.Contains(text, n.text) {
			continue
		}
		if at := n.index([]byte(text), 0); at >= 0 {
			return at
		}
	}
	return -1
}

// findUses counts the matching lines of some files, and returns the uses in the first of the files that are to be listed.
func findUses(c *corpus, files, toList []*file, needles []needle, heading string, b replyBudget) (uses []use, matches []fileMatches) {
	isListed := map[*file]bool{}
	if noise := slices.IndexFunc(toList, func(f *file) bool { return f.priority() == noisePriority }); noise > 0 {
		toList = first(toList, noise+maxUsesElsewhere*b.scale()) // generated files are large, and seldom listed
	}
	for _, f := range c.load(first(toList, (maxUsesInSource+maxUsesElsewhere)*b.scale())...) {
		isListed[f.file] = true
	}
	for _, f := range files {
		m := fileMatches{file: f, source: c.sourceOf(f), numLines: f.linesWith(needles...)}
		if m.source != nil {
			own := usesIn(loadedFile{f, m.source}, needles, escapeControls(heading))
			m.indexes = mapped(own, func(u use) int { return u.first })
			if m.source.isComplete() { // which leaves out the matches inside secrets
				m.numLines = len(own)
			}
			if isListed[f] {
				uses = append(uses, own...)
			}
		}
		matches = append(matches, m)
	}
	return uses, matches
}

// listUses returns many uses from the source and a few from other files, and each file's first use
// before any file's second. It passes over the uses that the code of a reply shows anyway.
func listUses(uses []use, code []snippet, b replyBudget) []snippet {
	shown := pack(b.est, filter(code, func(s snippet) bool { return s.score >= definitionScore }), b.total)
	uses = filter(uses, func(u use) bool { return !shown.isInRange(u.source, u.first) })
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Or(int(a.priority-b.priority), a.nth-b.nth) })
	numInSource := len(filter(uses, func(u use) bool { return u.priority == sourcePriority }))
	maxInSource := b.maxUses()
	if code == nil { // the lines are the whole answer
		maxInSource = maxUsesInSource * b.scale()
	}
	maxElsewhere := maxUsesElsewhere * maxInSource / maxUsesInSource
	if numInSource == 0 && code == nil {
		maxElsewhere = maxInSource
	}
	uses = slices.Concat(first(uses[:numInSource], maxInSource), first(uses[numInSource:], maxElsewhere))
	return mapped(uses, func(u use) snippet { return u.snippet })
}

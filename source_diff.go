// Diffs: what one does to each file, and what its hunks are worth. A file that loses any
// is named, with the size of its change.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

var (
	hunkHeader = lazyRegexp(`^@@+ -(\d+)(?:,(\d+))? (?:-\S+ )*\+(\d+)(?:,(\d+))? @@`)
	commitLine = lazyRegexp(`^(?:commit|From) [0-9a-f]{7,}\b`)
)

// changesIn finds a diff's files wherever they stand among other lines.
func changesIn(lines []line) (changes []*fileDiff) {
	const longestHeader = 13 // lines, with the first line of a hunk
	for i := 0; i < len(lines); i++ {
		l, c := lines[i], final(changes)
		if c != nil && strings.HasPrefix(l.text, "@@") && hunkHeader().MatchString(l.text) {
			i += c.addHunk(lines[i:]) - 1
		} else if hasAnyPrefix(l.text, diffHeaderMarks...) {
			if h := parseDiffHeader(joined(first(lines[i:], longestHeader))); h.numLines > 0 {
				changes = append(changes, &fileDiff{diffHeader: h, kinds: kindsOfPath(h.path), header: span{l.index, l.index + h.numLines - 1}})
				i += h.numLines - 1
			}
		}
	}
	return changes
}

// addHunk returns how many lines it has. Only its counts tell where it ends, since a
// line that it removes may itself begin with dashes.
func (c *fileDiff) addHunk(lines []line) (size int) {
	m := hunkHeader().FindStringSubmatch(lines[0].text)
	before, after := sideOf(m[1], m[2]), sideOf(m[3], m[4])
	oldLeft, newLeft := before.size(), after.size()
	for size = 1; size < len(lines); size++ {
		sign := lines[size].text[0]
		if lines[size].isRest || sign == '\\' {
			continue
		}
		if oldLeft <= 0 && newLeft <= 0 || !isOneOf(sign, " +-\r\n") {
			break
		}
		switch sign {
		case '-':
			c.removed++
			oldLeft--
		case '+':
			c.added++
			newLeft--
		default:
			oldLeft--
			newLeft--
		}
	}
	c.hunks = append(c.hunks, hunk{spanOf(lines[:size]), before, after})
	return size
}

// sideOf reads the start and the count of a hunk's header.
func sideOf(start, count string) span {
	return span{numberIn(start), numberIn(start) + numberIn(cmp.Or(count, "1")) - 1}
}

// deletedFileScore is the most for a file that is deleted or waste, of which a name says enough.
const deletedFileScore = 0.125

func (c *fileDiff) isNoise() bool { return c.kinds&(noiseKinds|kindData|kindSecret) != 0 }

// score puts source before tests before waste. Of two alike, the smaller comes
// first, so that one huge change cannot crowd out all the rest.
func (c *fileDiff) score() float64 {
	score := 1 / (1 + math.Log1p(float64(c.added+c.removed))/100)
	switch {
	case c.isNoise():
		return score * deletedFileScore / 2
	case c.isDeleted:
		return score * deletedFileScore
	case c.kinds&(kindTest|kindDocs|kindProject|kindExample) != 0:
		return score / 4
	case c.kinds&kindCode == 0:
		return score / 2
	}
	return score
}

// changedLines returns those that a change adds or removes, with their signs, unless it is waste.
func (t *source) changedLines(c *fileDiff) (lines []string) {
	for _, h := range c.hunks {
		for _, l := range t.in(h.span) {
			if !l.isRest && !c.isNoise() && hasAnyPrefix(l.text, "+", "-") {
				lines = append(lines, l.text)
			}
		}
	}
	return lines
}

// encodedLine is a row of a binary patch, or what announces some.
var encodedLine = lazyRegexp(`^(?:\S*|GIT binary patch|(?:literal|delta) \d+)\r?\n`)

// diffSnippets has one for each hunk and each paragraph of a message, and none for binary data.
func (t *source) diffSnippets(matchOf func(string) float64) (snippets []snippet) {
	const manyLines = 200 // too many to fill spare room with
	hasBetter := slices.ContainsFunc(t.changes, func(c *fileDiff) bool { return c.score() > deletedFileScore })
	next, messages := 1, 0.0
	addMessage := func(before int) {
		lines := t.in(span{next, before - 1})
		for len(lines) > 0 && next > 1 && encodedLine().MatchString(lines[0].text) {
			lines = lines[1:]
		}
		for _, run := range runsOf(lines) {
			messages++ // it says why, but a long series has many
			snippets = append(snippets, t.snippetOf(run, 0.5/math.Sqrt(messages)))
		}
	}
	for _, c := range t.changes {
		addMessage(c.header.first)
		next = c.header.last + 1
		if c.hunks == nil {
			snippets = append(snippets, t.snippetOf(c.header, c.score()/2))
		}
		for _, h := range c.hunks {
			next = h.last + 1
			score := c.score() / 2
			if match := matchOf(t.cut(h.span)); match > 0 {
				score = 0.5 + 0.5*match/(1+match)
			} else if c.score() <= deletedFileScore && c.added+c.removed > manyLines && hasBetter {
				continue
			}
			snippets = append(snippets, snippet{source: t, span: h.span, lead: c.header, score: score})
			if h.size() > manyLines/5 { // it may never fit
				for _, start := range t.openings(h.span, score/100) {
					start.lead = c.header
					snippets = append(snippets, start)
				}
			}
		}
	}
	addMessage(t.numIndexes + 1)
	return snippets
}

// hunks ends with a line for each file that lacks anything, the worthiest first, in
// about so many bytes.
func (t *source) hunks(runs [][]line, room int) string {
	shown := &source{lines: slices.Concat(runs...), numIndexes: -1}
	var rest strings.Builder
	unnamed := 0
	for _, c := range bestFirst(t.changes, (*fileDiff).score) {
		all := span{c.header.first, max(c.header.last, final(c.hunks).last)}
		switch {
		case len(shown.in(all)) == all.size():
		case rest.Len() > room:
			unnamed++
		default:
			fmt.Fprintf(&rest, " %s +%d -%d\n", visible(c.path), c.added, c.removed)
		}
	}
	if unnamed > 0 {
		fmt.Fprintf(&rest, " and %s more\n", plural(unnamed, "file"))
	}
	return endLine(joined(shown.lines)) + prefixed("Left out, whole or in part:\n", rest.String())
}

// locationsIn returns the numbers of the lines that a change of the diff touches in a file.
// It reports whether the file is the change's new side, and else takes it for the old.
func (t *source) locationsIn(file *source, c *fileDiff) (locations []span, isApplied bool) {
	locations, isApplied = t.locationsOnSide('+', file, c)
	if !isApplied {
		locations, _ = t.locationsOnSide('-', file, c)
	}
	return locations, isApplied
}

// locationsOnSide takes the file for the side that has one sign, and reports whether it fits that.
func (t *source) locationsOnSide(side byte, file *source, c *fileDiff) (locations []span, fits bool) {
	fits = true
	for _, h := range c.hunks {
		number := map[byte]int{'+': h.after.first, '-': h.before.first}[side]
		for _, l := range t.in(span{h.first + 1, h.last}) {
			if l.isRest || l.text[0] == '\\' {
				continue
			}
			isChange, last := isOneOf(l.text[0], "+-"), len(locations)-1
			if isChange && last >= 0 && locations[last].last >= number-1 {
				locations[last].last = number
			} else if isChange {
				locations = append(locations, span{number, number})
			}
			if l.text[0] == side || !isChange {
				there := strings.TrimSpace(joined(file.numbered(span{number, number})))
				said := strings.TrimSpace(l.text[1:])
				fits = fits && (strings.HasPrefix(there, said) || !file.isComplete() || hasAny(there+said, maskMark))
				number++
			}
		}
	}
	return locations, fits
}

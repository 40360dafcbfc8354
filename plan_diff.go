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

// goneWorth is the most for a file that is deleted or waste, of which a name says enough.
const goneWorth = 0.125

func (c *fileDiff) isWaste() bool { return c.kinds&(wasteKinds|kindData|kindSecret) != 0 }

// worth puts source before tests before waste. Of two alike, the smaller comes
// first, so that one huge change cannot crowd out all the rest.
func (c *fileDiff) worth() float64 {
	worth := 1 / (1 + math.Log1p(float64(c.added+c.removed))/100)
	switch {
	case c.isWaste():
		return worth * goneWorth / 2
	case c.isDeleted:
		return worth * goneWorth
	case c.kinds&(kindTest|kindDocs|kindUpkeep|kindExample) != 0:
		return worth / 4
	case c.kinds&kindCode == 0:
		return worth / 2
	}
	return worth
}

// changedLines returns those that a change adds or removes, with their signs, unless it is waste.
func (t *text) changedLines(c *fileDiff) (lines []string) {
	for _, h := range c.hunks {
		for _, l := range t.in(h.span) {
			if !l.isRest && !c.isWaste() && hasAnyPrefix(l.text, "+", "-") {
				lines = append(lines, l.text)
			}
		}
	}
	return lines
}

// encodedLine is a row of a binary patch, or what announces some.
var encodedLine = lazyRegexp(`^(?:\S*|GIT binary patch|(?:literal|delta) \d+)\r?\n`)

// diffPicks has one for each hunk and each paragraph of a message, and none for binary data.
func (t *text) diffPicks(matchOf func(string) float64) (picks []pick) {
	const manyLines = 200 // too many to fill spare room with
	hasBetter := slices.ContainsFunc(t.changes, func(c *fileDiff) bool { return c.worth() > goneWorth })
	next, messages := 1, 0.0
	addMessage := func(before int) {
		lines := t.in(span{next, before - 1})
		for len(lines) > 0 && next > 1 && encodedLine().MatchString(lines[0].text) {
			lines = lines[1:]
		}
		for _, run := range runsOf(lines) {
			messages++ // it says why, but a long series has many
			picks = append(picks, t.pickOf(run, 0.5/math.Sqrt(messages)))
		}
	}
	for _, c := range t.changes {
		addMessage(c.header.first)
		next = c.header.last + 1
		if c.hunks == nil {
			picks = append(picks, t.pickOf(c.header, c.worth()/2))
		}
		for _, h := range c.hunks {
			next = h.last + 1
			worth := c.worth() / 2
			if match := matchOf(t.cut(h.span)); match > 0 {
				worth = 0.5 + 0.5*match/(1+match)
			} else if c.worth() <= goneWorth && c.added+c.removed > manyLines && hasBetter {
				continue
			}
			picks = append(picks, pick{text: t, span: h.span, lead: c.header, worth: worth})
			if h.size() > manyLines/5 { // it may never fit
				for _, start := range t.openings(h.span, worth/100) {
					start.lead = c.header
					picks = append(picks, start)
				}
			}
		}
	}
	addMessage(t.indexes + 1)
	return picks
}

// hunks ends with a line for each file that lacks anything, the worthiest first, in
// about so many bytes.
func (t *text) hunks(runs [][]line, room int) string {
	shown := &text{lines: slices.Concat(runs...), indexes: -1}
	var rest strings.Builder
	unnamed := 0
	for _, c := range bestFirst(t.changes, (*fileDiff).worth) {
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

// placesIn returns the numbers of the lines that a change of the diff touches in a file.
// It reports whether the file is the change's new side, and else takes it for the old.
func (t *text) placesIn(file *text, c *fileDiff) (places []span, isApplied bool) {
	places, isApplied = t.placesOn('+', file, c)
	if !isApplied {
		places, _ = t.placesOn('-', file, c)
	}
	return places, isApplied
}

// placesOn takes the file for the side that has one sign, and reports whether it fits that.
func (t *text) placesOn(side byte, file *text, c *fileDiff) (places []span, fits bool) {
	fits = true
	for _, h := range c.hunks {
		number := map[byte]int{'+': h.after.first, '-': h.before.first}[side]
		for _, l := range t.in(span{h.first + 1, h.last}) {
			if l.isRest || l.text[0] == '\\' {
				continue
			}
			isChange, last := isOneOf(l.text[0], "+-"), len(places)-1
			if isChange && last >= 0 && places[last].last >= number-1 {
				places[last].last = number
			} else if isChange {
				places = append(places, span{number, number})
			}
			if l.text[0] == side || !isChange {
				there := strings.TrimSpace(joined(file.numbered(span{number, number})))
				said := strings.TrimSpace(l.text[1:])
				fits = fits && (strings.HasPrefix(there, said) || !file.isComplete() || hasAny(there+said, maskMark))
				number++
			}
		}
	}
	return places, fits
}

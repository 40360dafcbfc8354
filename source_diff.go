// Diffs: what a diff does to each file.

package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A fileDiff is what a diff does to one file.
type fileDiff struct {
	diffHeader
	header         span // the header's lines in the diff
	kinds          kind
	added, removed int // lines
	hunks          []hunk
}

type hunk struct {
	span               // its lines in the diff
	before, after span // its line numbers in the old and in the new file
	numParents    int  // 1, or more in the combined diff of a merge, where the old file is the first parent's
}

var (
	hunkHeader = lazyRegexp(`^@@+ ((?:-\d+(?:,\d+)? ){1,64}\+\d+(?:,\d+)?) @@`)
	commitLine = lazyRegexp(`^(?:commit|From) [0-9a-f]{7,}\b`)
)

// changesIn finds a diff's files wherever they stand among other lines.
func changesIn(lines []line) (changes []*fileDiff) {
	const longestHeader = 13 // lines, with the first line of a hunk
	for i := 0; i < len(lines); i++ {
		l, current := lines[i], lastItem(changes)
		if current != nil && strings.HasPrefix(l.text, "@@") && hunkHeader().MatchString(l.text) {
			i += current.addHunk(lines[i:]) - 1
		} else if hasAnyPrefix(l.text, diffHeaderMarks...) {
			if h := parseDiffHeader(joined(first(lines[i:], longestHeader))); h.numLines > 0 {
				header := span{l.index, l.index + h.numLines - 1}
				changes = append(changes, &fileDiff{diffHeader: h, header: header, kinds: kindsOfPath(h.path)})
				i += h.numLines - 1
			}
		}
	}
	return changes
}

// addHunk reads the hunk that the lines open with, and returns how many lines it has. Only the
// counts in its header tell where it ends, because a removed line may itself begin with dashes.
func (d *fileDiff) addHunk(lines []line) (size int) {
	sides := mapped(strings.Fields(hunkHeader().FindStringSubmatch(lines[0].text)[1]), hunkSide)
	h := hunk{before: sides[0], after: lastItem(sides), numParents: len(sides) - 1}
	left := mapped(sides, span.size)
	for size = 1; size < len(lines); size++ {
		if lines[size].continuesLine || lines[size].text[0] == '\\' {
			continue
		}
		l := h.parseLine(lines[size].text)
		if slices.Max(left) <= 0 || strings.Trim(l.signs, " +-\r\n") != "" {
			break
		}
		for side := range left {
			if l.isOn(side) {
				left[side]--
			}
		}
		switch l.sign() {
		case '-':
			d.removed++
		case '+':
			d.added++
		}
	}
	h.span = spanOf(lines[:size])
	d.hunks = append(d.hunks, h)
	return size
}

// hunkSide returns the line numbers for a range in a hunk's header, such as -10,3.
func hunkSide(text string) span {
	start, count, _ := strings.Cut(text[1:], ",")
	return span{parseDigits(start), parseDigits(start) + parseDigits(cmp.Or(count, "1")) - 1}
}

// A hunkLine is a line of code in a hunk, after a sign for each parent.
type hunkLine struct{ signs, code string }

// parseLine allows for a blank line that has lost its signs, as in a mail.
func (h hunk) parseLine(text string) hunkLine {
	width := min(h.numParents, len(text))
	return hunkLine{text[:width] + strings.Repeat(" ", h.numParents-width), text[width:]}
}

// parseLines takes the lines of a hunk with its header. Of a very long line it gives the first part.
func (h hunk) parseLines(lines []line) (parsed []hunkLine) {
	for _, l := range lines {
		if l.index != h.first && !l.continuesLine && l.text[0] != '\\' {
			parsed = append(parsed, h.parseLine(l.text))
		}
	}
	return parsed
}

// sign returns '-' or '+' if the line is removed from or added to any parent, and otherwise a blank.
func (l hunkLine) sign() byte {
	if at := strings.IndexAny(l.signs, "+-"); at >= 0 {
		return l.signs[at]
	}
	return ' '
}

// isOn reports whether a side has the line. The parents count from 0, and the new side follows them.
func (l hunkLine) isOn(side int) bool {
	if l.sign() == '-' {
		return byteAt(l.signs, side) == '-'
	}
	return byteAt(l.signs, side) != '+'
}

// isNoise reports whether the file's changes are of no use to a reviewer.
func (d *fileDiff) isNoise() bool { return d.kinds&unreviewedKinds != 0 }

const unreviewedKinds = noiseKinds | kindData | kindSecret

// score puts source before tests, and tests before noise. Of two similar files the smaller
// change comes first, so that one huge change cannot crowd out all the others.
func (d *fileDiff) score() float64 {
	score := 1 / (1 + math.Log1p(float64(d.added+d.removed))/100)
	switch {
	case d.isNoise():
		return score * deletedFileScore / 2
	case d.isDeleted:
		return score * deletedFileScore
	case d.kinds&(kindTest|kindDocs|kindProject|kindExample) != 0:
		return score / 4
	case d.kinds&kindCode == 0:
		return score / 2
	}
	return score
}

// Diffs: what a diff does to each file.

package main

import (
	"cmp"
	"math"
	"sort"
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
}

var (
	hunkHeader = lazyRegexp(`^@@+ -(\d+)(?:,(\d+))? (?:-\S+ )*\+(\d+)(?:,(\d+))? @@`)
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
	m := hunkHeader().FindStringSubmatch(lines[0].text)
	before, after := hunkSide(m[1], m[2]), hunkSide(m[3], m[4])
	oldLeft, newLeft := before.size(), after.size()
	for size = 1; size < len(lines); size++ {
		sign := lines[size].text[0]
		if lines[size].continuesLine || sign == '\\' {
			continue
		}
		if oldLeft <= 0 && newLeft <= 0 || !isByteIn(sign, " +-\r\n") {
			break
		}
		switch sign {
		case '-':
			d.removed++
			oldLeft--
		case '+':
			d.added++
			newLeft--
		default:
			oldLeft--
			newLeft--
		}
	}
	d.hunks = append(d.hunks, hunk{spanOf(lines[:size]), before, after})
	return size
}

// hunkSide returns the line numbers for a start and a count in a hunk's header.
func hunkSide(start, count string) span {
	return span{parseDigits(start), parseDigits(start) + parseDigits(cmp.Or(count, "1")) - 1}
}

// isNoise reports whether the file's changes are of no use to a reviewer.
func (d *fileDiff) isNoise() bool { return d.kinds&(noiseKinds|kindData|kindSecret) != 0 }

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

// showsAll reports whether one hunk shows all of some line numbers of the new file.
func (d *fileDiff) showsAll(numbers span) bool {
	at := sort.Search(len(d.hunks), func(i int) bool { return d.hunks[i].after.last >= numbers.last })
	return at < len(d.hunks) && d.hunks[at].after.holds(numbers)
}

// Unified diffs. A block is a hunk, which needs the header of its file, and a file
// that loses any is named with the size of the loss.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A fileDiff is what a diff does to one file.
type fileDiff struct {
	path           string
	isNew, isGone  bool
	isSecret       bool // by either of its names
	kinds          kind
	added, removed int
	places         []span // of the changed lines, on the new side
	header         *block
}

// diffOf returns the file that a block belongs to, or nil.
func diffOf(b *block) *fileDiff {
	c, _ := b.detail.(*fileDiff)
	return c
}

// A diffSplitter follows a diff from one window to the next.
type diffSplitter struct {
	changes []*fileDiff
	files   int // with those that there was no room to remember
	room    int // bytes in which to name what is left out

	open             *fileDiff // nil in a commit's message
	inHeader         bool
	oldLeft, newLeft int // lines that the open hunk still has
	line             int // the next on the new side
}

// maxChanges bounds the memory for a huge diff: in files, and in places for each.
const maxChanges = 1 << 15

func newDiffSplitter(budget int) splitter { return &diffSplitter{room: budget} }

func (s *diffSplitter) clean(text string) string { return withoutColours(text) }

var (
	hunkHeader = lazyRegexp(`^@@+ -\d+(?:,(\d+))? (?:-\S+ )*\+(\d+)(?:,(\d+))? @@`)
	commitLine = lazyRegexp(`^(?:commit|From) [0-9a-f]{7,}\b`)
	// diffOpening is the first line of a diff or a commit, and somewhere a file's header.
	diffOpening = lazyRegexp(`^\s*(?:diff --git |(?:commit|From) [0-9a-f]{7,}\b(?s:.*)\ndiff --|` +
		`(?:(?:diff|Index:|Only in|Binary files) .*\n|=+\r?\n)*--- .*\n\+\+\+ .*\n@@)`)
)

func (s *diffSplitter) split(w *window) (blocks []*block) {
	start := 0
	open := func(i int) {
		if len(blocks) > 0 {
			blocks[len(blocks)-1].text = w.lines(start, i)
		}
		b := &block{detail: s.open}
		if s.open != nil && s.open.header == nil {
			s.open.header = b
		} else if s.open != nil {
			b.needs = s.open.header
		}
		blocks, start = append(blocks, b), i
	}
	for i := range w.length() {
		isNextNew := i+1 < w.length() && strings.HasPrefix(w.lines(i+1, i+2), "+++ ")
		if s.read(strings.TrimRight(w.lines(i, i+1), "\r\n"), isNextNew) || i == 0 {
			open(i)
		}
	}
	blocks[len(blocks)-1].text = w.lines(start, w.length())
	return blocks
}

// read takes a line, and reports whether it opens a block. Only its count tells
// where a hunk ends, since a line that it removes may itself begin with dashes.
func (s *diffSplitter) read(line string, isNextNew bool) (opens bool) {
	if sign := (line + " ")[0]; (s.oldLeft > 0 || s.newLeft > 0) && strings.IndexByte(` +-\`, sign) >= 0 {
		s.count(sign)
		return false
	}
	s.oldLeft, s.newLeft = 0, 0
	if m := hunkHeader().FindStringSubmatch(line); m != nil && s.open != nil {
		s.oldLeft, _ = strconv.Atoi(cmp.Or(m[1], "1"))
		s.line, _ = strconv.Atoi(m[2])
		s.newLeft, _ = strconv.Atoi(cmp.Or(m[3], "1"))
		s.inHeader = false
		return true
	}
	isOld := strings.HasPrefix(line, "--- ") && isNextNew
	switch {
	case commitLine().MatchString(line):
		s.open, s.inHeader = nil, false
		return true
	case hasAnyPrefix(line, "diff -", "Index: "), !s.inHeader && (isOld || hasAnyPrefix(line, "Binary files ", "Only in ")):
		opens = true
		s.open, s.inHeader = &fileDiff{}, true
		if s.files++; s.files <= maxChanges {
			s.changes = append(s.changes, s.open)
		}
	}
	if s.inHeader {
		s.open.readHeader(line)
	}
	return opens
}

func (s *diffSplitter) count(sign byte) {
	c := s.open
	if last := len(c.places) - 1; sign == '+' || sign == '-' {
		if last >= 0 && c.places[last].last >= s.line-1 {
			c.places[last].last = s.line
		} else if last < maxChanges {
			c.places = append(c.places, span{s.line, s.line})
		}
	}
	switch sign {
	case '-':
		c.removed++
		s.oldLeft--
	case '+':
		c.added++
		s.newLeft--
		s.line++
	case ' ':
		s.oldLeft--
		s.newLeft--
		s.line++
	}
}

// pathInHeader finds the name in each kind of line that has one. Later lines are surer.
var pathInHeader = lazyRegexp(`^(?:diff --git .* ("?[biw]/.*)|(?:rename to|copy to|Index:|diff --cc|\+\+\+|---) ([^\t]*)|` +
	`Binary files .* and (.*) differ|Only in (.*)|diff .* (\S+))`)

func (c *fileDiff) readHeader(line string) {
	c.isNew = c.isNew || hasAnyPrefix(line, "new file mode", "--- /dev/null")
	c.isGone = c.isGone || hasAnyPrefix(line, "deleted file mode", "+++ /dev/null")
	m := pathInHeader().FindStringSubmatch(line)
	if m == nil {
		return
	}
	name := strings.Join(m[1:], "")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if hasAnyPrefix(name, "a/", "b/", "i/", "w/") && !hasAnyPrefix(line, "rename", "copy") {
		name = name[len("a/"):]
	}
	if name != "/dev/null" {
		c.path = strings.Clone(name)
		c.kinds = kindsOfPath(name)
		c.isSecret = c.isSecret || hasSecretName(name, c.kinds)
	}
}

// maskSecretFiles hides all that a diff says of a file that is secret by its name,
// and reports whether there is one.
func maskSecretFiles(blocks []*block) (found bool) {
	for _, b := range blocks {
		if c := diffOf(b); c != nil && c.isSecret {
			start := 0
			if b == c.header {
				start = indexFrom(b.text, "GIT binary patch", 0)
			}
			b.text, found = b.text[:start]+maskLines(b.text[start:]), true
		}
	}
	return found
}

// kindsOfPath returns the kinds that its names give a file which is not on disk.
func kindsOfPath(name string) (kinds kind) {
	const longest = 1000
	name = strings.TrimLeft(name[max(len(name)-longest, 0):], "/")
	for i := range len(name) {
		if name[i] == '/' {
			kinds = kindsByName(name[:i], true, kinds, allKinds)
		}
	}
	return kindsByName(name, false, kinds, allKinds)
}

// goneWorth is the most for a file that is deleted or waste, of which a name says enough.
const goneWorth = 0.125

func (c *fileDiff) isWaste() bool { return c.isSecret || c.kinds&(wasteKinds|kindData) != 0 }

// worth puts source before tests before waste. Of two alike, the smaller comes
// first, so that one huge change cannot crowd out all the rest.
func (c *fileDiff) worth() float64 {
	worth := 1 / (1 + math.Log1p(float64(c.added+c.removed))/100)
	switch {
	case c.isWaste():
		return worth * goneWorth / 2
	case c.isGone:
		return worth * goneWorth
	case c.kinds&(kindTest|kindDocs|kindUpkeep|kindExample) != 0:
		return worth / 4
	case c.kinds&kindCode == 0:
		return worth / 2
	}
	return worth
}

func (s *diffSplitter) weigh(blocks []*block) {
	const manyLines = 200 // too many to fill spare room with
	hasBetter := slices.ContainsFunc(s.changes, func(c *fileDiff) bool { return c.worth() > goneWorth })
	best := 0.0
	for _, b := range blocks {
		best = max(best, b.match)
	}
	for _, b := range blocks {
		switch c := diffOf(b); {
		case c == nil: // a message says why, but a long series has many
			b.worth = 1 / math.Sqrt(float64(1+b.order))
		case b == c.header && c.added+c.removed > 0:
			b.worth = 0 // it comes with a hunk
		case c.worth() <= goneWorth && c.added+c.removed > manyLines && b.match == 0 && hasBetter:
			b.worth = 0
		default:
			b.worth = c.worth() * (1 + 20*b.match/cmp.Or(best, 1))
		}
	}
}

// join ends with a line for each file that lacks anything, the worthiest first.
func (s *diffSplitter) join(taken []*block) string {
	type lines struct{ added, removed int }
	shown := map[*fileDiff]lines{}
	for _, b := range taken {
		count := shown[diffOf(b)]
		if b.needs != nil {
			count.added += strings.Count("\n"+b.text, "\n+")
			count.removed += strings.Count("\n"+b.text, "\n-")
		}
		shown[diffOf(b)] = count
	}
	var rest strings.Builder
	unnamed := s.files - len(s.changes)
	byWorth := func(a, b *fileDiff) int { return cmp.Compare(b.worth(), a.worth()) }
	for _, c := range slices.SortedStableFunc(slices.Values(s.changes), byWorth) {
		count, isShown := shown[c]
		switch {
		case isShown && count.added >= c.added && count.removed >= c.removed:
		case rest.Len() > s.room:
			unnamed++
		default:
			fmt.Fprintf(&rest, " %s +%d -%d\n", visible(c.path), c.added-count.added, c.removed-count.removed)
		}
	}
	if unnamed > 0 {
		fmt.Fprintf(&rest, " and %s more\n", plural(unnamed, "file"))
	}
	return endLine(textOf(taken)) + prefixed("Left out, in lines:\n", rest.String())
}

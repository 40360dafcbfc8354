// What programs print: logs, and then diffs.
//
// In a log a block is a line, and its worth is heat: faults, the need's matches and
// the end of the log give it off, and it spreads to the lines around them. No test
// runner or CI service is known by name, since there is always another.
//
// In a diff a block is a hunk, which needs the header of its file, and a file that
// loses any is named with the size of the loss.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A logSplitter counts a log's lines by their shapes: what they are but for digits,
// times and ids.
type logSplitter struct {
	shapes map[uint64]*lineShape
	blocks int
	red    map[int]bool // the lines of the current window that were
}

// maxShapes bounds the memory for a huge log. Later shapes count as new each time.
const maxShapes = 1 << 16

type lineShape struct {
	count   int
	numbers [4]usualNumber // the first few that stand alone
}

// repeat counts more lines that are just like the last.
func (s *lineShape) repeat(lines int) {
	s.count += lines
	for i := range s.numbers {
		s.numbers[i].same += int32(lines)
	}
}

// A usualNumber is the value that most lines of a shape have at one place.
type usualNumber struct{ value, same, other int32 }

// add counts a value, and reports whether it breaks a run of nearly equal ones.
func (u *usualNumber) add(value int32) (isRare bool) {
	switch {
	case value == u.value:
		u.same++
	case u.other >= u.same:
		*u = usualNumber{value: value, same: 1}
	default:
		u.other++
	}
	return value != u.value && u.same > 10*u.other
}

// A logLine is what a log's block is, besides its text.
type logLine struct {
	shape     *lineShape
	nth       int     // of its shape, from 1
	fault     float32 // 1 if it reports one, and less if it may
	isPass    bool
	isRepeats bool // it is many copies of the line above, and never shown
}

// How much of a fault a line is that has no word for one.
const wasRed, rareValue = 0.5, 0.25

func lineOf(b *block) *logLine {
	line, _ := b.detail.(*logLine)
	if line == nil { // a block that only prices a heading
		return &logLine{shape: &lineShape{}}
	}
	return line
}

func newLogSplitter(int) splitter { return &logSplitter{shapes: map[uint64]*lineShape{}} }

// clean leaves of each line what a terminal would show in the end, less its time stamp.
func (s *logSplitter) clean(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	s.red = map[int]bool{}
	i := 0
	for line := range strings.Lines(text) {
		shown := strings.TrimRight(line, "\r\n")
		end := line[len(shown):]
		if strings.ContainsAny(shown, "\r\x1b") {
			if strings.Contains(shown, "31m") || strings.Contains(shown, "[31;") || strings.Contains(shown, "91m") {
				s.red[i] = true
			}
			shown = strings.TrimRight(withoutColours(shown), "\r")
			shown = shown[strings.LastIndexByte(shown, '\r')+1:]
			end = strings.TrimLeft(end, "\r")
		}
		out.WriteString(withoutStamp(shown))
		out.WriteString(end)
		i++
	}
	return out.String()
}

var timeStamp = lazyRegexp(`^\x{FEFF}?\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?` +
	`\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?:[ \t]|$)`)

func withoutStamp(line string) string {
	const longest = 40
	start := line[:min(len(line), longest)]
	if at := strings.IndexByte(start, ':'); at < 2 || at+3 >= len(start) || start[at+3] != ':' {
		return line // as most are, and the expression is slow
	}
	return line[len(timeStamp().FindString(start)):]
}

// split gives blank lines to the line above them, and cuts a long line in parts.
func (s *logSplitter) split(w *window) (blocks []*block) {
	for i, end := 0, 0; i < w.length(); i = end {
		end = repeatsEnd(w, i)
		if end > i {
			line := &logLine{isPass: true, isRepeats: true, shape: lineOf(blocks[len(blocks)-1]).shape}
			line.shape.repeat(end - i)
			blocks = append(blocks, &block{text: w.lines(i, end), detail: line})
			continue
		}
		for end = i + 1; end < w.length() && w.trimmed(end) == ""; {
			end++
		}
		for _, part := range runs(w.lines(i, end), w.least()) {
			line := &logLine{}
			line.fault, line.isPass = verdictOf(part)
			if s.red[i] {
				line.fault = max(line.fault, wasRed)
			}
			s.count(line, part)
			blocks = append(blocks, &block{text: part, detail: line})
		}
	}
	s.blocks += len(blocks)
	return blocks
}

// repeatsEnd returns the end of a long run of lines from i that are just like those
// before and after. A program that loops prints millions, and one block serves for many.
func repeatsEnd(w *window, i int) int {
	const spared = 20 // on either side, to be shown
	repeats := func(k int) bool {
		return k >= spared && k+spared < w.length() && w.lines(k-spared, k+spared) == w.lines(k-spared+1, k+spared+1)
	}
	end := i
	for repeats(end) && len(w.lines(i, end)) < w.size {
		end++
	}
	return end
}

// count gives a line its shape. A line with a rare number, such as a status of 503
// among those of 200, has a shape of its own, and may be a fault.
func (s *logSplitter) count(line *logLine, text string) {
	var room [len(lineShape{}.numbers)]int32
	key, numbers := addShape(0, text, room[:0])
	line.shape = s.shapeFor(key)
	for i, value := range numbers {
		if line.shape.numbers[i].add(value) {
			line.shape = s.shapeFor(key + 1 + uint64(value)<<8 + uint64(i))
			line.fault = max(line.fault, rareValue)
			break
		}
	}
	line.shape.count++
	line.nth = line.shape.count
}

func (s *logSplitter) shapeFor(key uint64) *lineShape {
	found := s.shapes[key]
	if found == nil {
		found = &lineShape{}
		if len(s.shapes) < maxShapes {
			s.shapes[key] = found
		}
	}
	return found
}

// fromEnd is 1 for the last line of its shape, 2 for the one before, and so on.
func (l logLine) fromEnd() float64 { return float64(l.shape.count - l.nth + 1) }

// heat returns what each block has from faults and matches: its own, or a share of a
// neighbour's. Later faults give more, as a build stops at the one that matters.
func (s *logSplitter) heat(blocks []*block) []float64 {
	const downwards, upwards = 0.9, 0.75 // a reason mostly follows its fault
	type matching struct {
		*lineShape
		match float64
	}
	best := bestMatch(blocks)
	heat, seen := make([]float64, len(blocks)), map[matching]float64{}
	for i, b := range slices.Backward(blocks) {
		heat[i] = float64(lineOf(b).fault) * (0.02 + float64(b.order+1)/float64(s.blocks)) / lineOf(b).fromEnd()
		if b.match > 0 && !lineOf(b).isRepeats {
			seen[matching{lineOf(b).shape, b.match}]++
			heat[i] += 3 * b.match / best / seen[matching{lineOf(b).shape, b.match}]
		}
	}
	apart := func(i int) float64 { return float64(blocks[i].order - blocks[i-1].order) }
	for i := 1; i < len(blocks); i++ {
		heat[i] = max(heat[i], heat[i-1]*math.Pow(downwards, apart(i))*passedOn(blocks[i]))
	}
	for i := len(blocks) - 1; i > 0; i-- {
		heat[i-1] = max(heat[i-1], heat[i]*math.Pow(upwards, apart(i))*passedOn(blocks[i-1]))
	}
	return heat
}

// passedOn is the share of heat that gets to a line and past it. What lies beyond a
// test that passed is about another test.
func passedOn(b *block) float64 {
	if lineOf(b).isPass {
		return 0.3
	}
	return 1
}

// The worth of a line for its heat is at least coldest, or nothing. One that only
// stands for its shape is worth less.
const coldest = 0.02

func (s *logSplitter) weigh(blocks []*block) {
	const endLines, fading = 200, 0.97 // the end gives heat too, which fades upwards
	const longLine = 200               // bytes; a longer line has to be hotter
	end := 1.0
	for i, heat := range slices.Backward(s.heat(blocks)) {
		b := blocks[i]
		if after := s.blocks - 1 - b.order; after < endLines {
			end *= math.Sqrt(passedOn(b))
			heat += end * math.Pow(fading, float64(after)) / math.Pow(lineOf(b).fromEnd(), 0.7)
		}
		if heat >= coldest && b.match == 0 {
			heat /= math.Pow(lineOf(b).fromEnd(), 0.3) * math.Sqrt(max(float64(len(b.text))/longLine, 1))
		}
		switch {
		case lineOf(b).isRepeats:
			b.worth = 0
		case b.isPlace:
			b.worth = 1
		case heat >= coldest:
			b.worth = heat
		case lineOf(b).fromEnd() == 1 && !lineOf(b).isPass:
			lateness := float64(b.order+s.blocks) / float64(2*s.blocks)
			b.worth = coldest * lateness / math.Sqrt(float64(lineOf(b).shape.count))
		default:
			b.worth = 0
		}
	}
}

// join opens each run with its line number. A line that stands for many says so.
func (s *logSplitter) join(taken []*block) string {
	const many = 5
	shown := map[*lineShape]int{}
	for _, b := range taken {
		shown[lineOf(b).shape]++
	}
	var out strings.Builder
	for _, run := range adjacent(taken) {
		fmt.Fprintf(&out, "%d: ", run[0].first)
		if run[0].midLine {
			out.WriteString("…")
		}
		for i, b := range run {
			line := strings.TrimRight(b.text, "\r\n")
			out.WriteString(line)
			if line == b.text && i+1 < len(run) {
				continue
			}
			if line == b.text && b.order+1 < s.blocks {
				out.WriteString("…")
			}
			if shown[lineOf(b).shape] > 0 && lineOf(b).shape.count >= shown[lineOf(b).shape]+many {
				fmt.Fprintf(&out, " [%d like it]", lineOf(b).shape.count)
				shown[lineOf(b).shape] = 0
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

// faultWords are in lower case. Those of two words are written as one.
var faultWords = sync.OnceValue(func() map[string]bool {
	return setOf(`error errors err fail fails failed failing failure failures fatal panic panicked exception
		traceback assert assertion expected unexpected cannot unable denied refused undefined invalid missing
		killed aborted fault crashed deadlock notfound notok nosuch timedout couldnot causedby`)
})

// verdictOf reports whether a line tells of a fault, or of a pass.
func verdictOf(line string) (fault float32, isPass bool) {
	line = strings.TrimSpace(line)
	opening := strings.TrimLeft(line, "-=[ ")
	if hasAnyPrefix(opening, "ok ", "OK ", "PASS", "✓", "✔", "√") || strings.HasSuffix(line, " ok") ||
		strings.Contains(line, " PASSED") {
		return 0, true
	}
	if hasAnyPrefix(opening, "✗", "✘", "✕", "✖", "×", "❌", "●") {
		return 1, false
	}
	var room [64]byte
	words, previous := faultWords(), ""
	for start, end := range wordsIn(line, isPathByte) {
		word := line[start:end]
		isFault := strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
		isFault = isFault && (end == len(line) || line[end] == ':')
		if len(word) < 12 && len(previous) < 32 && !isFault {
			both := appendLower(appendLower(room[:0], previous), word)
			isFault = (words[string(both[len(previous):])] || words[string(both)]) && !isInPath(line, start, end)
		}
		if isFault && !isDenied(previous, line[end:]) {
			return 1, false
		}
		previous = word
	}
	return 0, false
}

func appendLower(to []byte, word string) []byte {
	for i := range len(word) {
		to = append(to, word[i]|0x20)
	}
	return to
}

func isInPath(line string, start, end int) bool {
	joins := func(sign, other int) bool {
		return other >= 0 && other < len(line) && strings.IndexByte(`/\.`, line[sign]) >= 0 && isNameByte(line[other])
	}
	return joins(start-1, start-2) || joins(end, end+1)
}

var emptyValue = lazyRegexp(`^"?\s*[:=]\s*(?:0|null|<?nil>?|None|false|""|\[\])(?:[,;)}\s]|$)`)

// isDenied holds for "0 errors" and for "error": null.
func isDenied(previous, rest string) bool {
	return previous == "0" || strings.EqualFold(previous, "no") && !strings.HasPrefix(rest, " ") ||
		emptyValue().MatchString(rest[:min(len(rest), 16)])
}

const timeWords = " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM "

// addShape hashes text without its blanks, and with one mark for each number, time
// or hexadecimal id, such as 12.5, Mar  3 09:15:00 and 9f-3e. It fills numbers, as
// far as it has room, with the short ones that stand alone, as a status does.
func addShape(hash uint64, text string, numbers []int32) (uint64, []int32) {
	const prime = 1099511628211 // FNV's
	const joiners = ".,:/-"
	inNumber := false
	for i := 0; i < len(text); {
		end := max(skipWhile(text, i, isAlphanumeric), i+1)
		word := text[i:end]
		standsAlone := i > 0 && strings.IndexByte(` ="`, text[i-1]) >= 0 || i > 1 && text[i-2:i] == `":`
		if standsAlone && len(numbers) < cap(numbers) && (end == len(text) || strings.IndexByte(".:/-", text[end]) < 0) {
			numbers = appendNumber(numbers, word)
		}
		if isVarying(word) {
			word = "0"
		}
		for _, b := range []byte(word) {
			isDigit := asciiClasses[b] == digit
			if b <= ' ' || inNumber && (isDigit || strings.IndexByte(joiners, b) >= 0) {
				continue
			}
			if isDigit {
				b = '0'
			}
			hash = (hash ^ uint64(b)) * prime
			inNumber = isDigit
		}
		i = end
	}
	return hash, numbers
}

// appendNumber adds a word if it is a number of up to three digits.
func appendNumber(numbers []int32, word string) []int32 {
	value := int32(0)
	for i := range len(word) {
		if asciiClasses[word[i]] != digit || i == 3 {
			return numbers
		}
		value = 10*value + int32(word[i]-'0')
	}
	return append(numbers, value)
}

func isVarying(word string) bool {
	if len(word) < 2 {
		return false
	}
	if len(word) <= 3 && asciiClasses[word[0]] == upper {
		at := strings.Index(timeWords, word)
		return at > 0 && timeWords[at-1] == ' ' && timeWords[at+len(word)] == ' '
	}
	word = strings.TrimPrefix(word, "0x")
	isHex := func(b byte) bool { return asciiClasses[b] == digit || 'a' <= b|0x20 && b|0x20 <= 'f' }
	return skipWhile(word, 0, isHex) == len(word) && (len(word) >= 8 || strings.ContainsAny(word, "0123456789"))
}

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
	case hasAnyPrefix(line, "diff -", "Index: "),
		!s.inHeader && (isOld || hasAnyPrefix(line, "Binary files ", "Only in ")):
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
var pathInHeader = lazyRegexp(`^(?:diff --git .* ("?[biw]/.*)|` +
	`(?:rename to|copy to|Index:|diff --cc|\+\+\+|---) ([^\t]*)|` +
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
	best := bestMatch(blocks)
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

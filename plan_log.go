// Logs. A block is a line, and its worth is heat: faults, the need's matches and
// the end of the log give it off, and it spreads to the lines around them. No test
// runner or CI service is known by name, since there is always another.

package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// A logSplitter counts a log's lines by their shapes: what they are but for digits,
// times and ids.
type logSplitter struct {
	shapes map[uint64]*shape
	blocks int
	red    map[int]bool // the lines of the current window that were
}

// maxShapes bounds the memory for a huge log. Later shapes count as new each time.
const maxShapes = 1 << 16

type shape struct {
	count   int
	numbers [4]usualNumber // the first few that stand alone
}

// repeat counts more lines that are just like the last.
func (s *shape) repeat(lines int) {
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
	shape     *shape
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
		return &logLine{shape: &shape{}}
	}
	return line
}

func newLogSplitter(int) splitter { return &logSplitter{shapes: map[uint64]*shape{}} }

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

// terminalCode is a colour, a movement of the cursor, a title or a link.
var terminalCode = lazyRegexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?`)

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode().ReplaceAllLiteralString(text, "")
}

var stamp = lazyRegexp(`^\x{FEFF}?\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?` +
	`\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?:[ \t]|$)`)

func withoutStamp(line string) string {
	const longest = 40
	start := line[:min(len(line), longest)]
	if at := strings.IndexByte(start, ':'); at < 2 || at+3 >= len(start) || start[at+3] != ':' {
		return line // as most are, and the expression is slow
	}
	return line[len(stamp().FindString(start)):]
}

// split gives blank lines to the line above them, and cuts a long line in parts.
func (s *logSplitter) split(w *window) (blocks []*block) {
	for i, end := 0, 0; i < w.length(); i = end {
		if end = repeatsEnd(w, i); end > i {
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
	var room [len(shape{}.numbers)]int32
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

func (s *logSplitter) shapeFor(key uint64) *shape {
	found := s.shapes[key]
	if found == nil {
		found = &shape{}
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
		*shape
		match float64
	}
	best := 0.0
	for _, b := range blocks {
		best = max(best, b.match)
	}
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
			b.worth = coldest * float64(b.order+s.blocks) / float64(2*s.blocks) / math.Sqrt(float64(lineOf(b).shape.count))
		default:
			b.worth = 0
		}
	}
}

// join opens each run with its line number. A line that stands for many says so.
func (s *logSplitter) join(taken []*block) string {
	const many = 5
	shown := map[*shape]int{}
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
		end := max(skipWhile(text, i, func(b byte) bool { return asciiClasses[b] != notInWord }), i+1)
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

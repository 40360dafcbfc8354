// A text is its lines. This is what every file, stream, need and map becomes, and the
// chunks into which it falls.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// A text is masked already. Of a huge one it holds only the best lines.
type source struct {
	name    string
	*format // of all but its logs
	lines   []line
	symbols []symbol    // in order, each before those within it
	logs    []span      // that were pasted into prose
	changes []*fileDiff // of any diff in it

	numIndexes, numLines int // how many there were: of lines and parts of lines, and of lines as stored
	numSymbols           int // how many definitions there were
	licenceEnd           int // the last index of the comments that open it with one
	sha256               string
	isMasked             bool
	alterations          []string // the other ways in which it is not as stored
}

// A line may also be a part of a very long one, and then only the last has the line break.
type line struct {
	text          string
	index, number int  // from 1; the parts of a line share its number
	isRest        bool // it starts within a line

	// In a log:
	template uint64  // the same for lines that differ only in digits, times and ids
	copies   int     // how many more of its shape were given up
	fault    float32 // 1 if it reports one, and less if it may
	isPass   bool
}

func (l *line) at() span { return span{l.index, l.index} }

func (l *line) trimmed() string { return strings.TrimSpace(l.text) }

// A span is a range of indexes or of numbers, both ends included.
type span struct{ first, last int }

func (s span) size() int { return s.last - s.first + 1 }

func (s span) holds(other span) bool { return s.first <= other.first && other.last <= s.last }

func (s span) overlaps(other span) bool { return s.first <= other.last && other.first <= s.last }

// A def is a definition with the comments above it, or a section of prose.
type symbol struct {
	span
	head            int // the index of its signature or heading
	name, signature string
	within          string // the dotted name of what encloses it
	role            role
}

func (d symbol) fullName() string { return strings.TrimPrefix(d.within+"."+d.name, ".") }

func (d symbol) body() span { return span{d.head, d.last} }

// height is how many lines it has without its comments.
func (d symbol) height() int { return d.body().size() }

func (d symbol) isFunction() bool { return d.role == functionKeyword || d.role == bareFunction }

// isPrototype reports whether it declares a function whose body is elsewhere.
func (d symbol) isPrototype() bool {
	return d.isFunction() && strings.HasSuffix(d.signature, ";") && !strings.ContainsAny(d.signature, "={")
}

func longerDefFirst(a, b symbol) int { return b.height() - a.height() }

// A role is what a word does at the start of a line, and what a signature defines.
type role int

const (
	typeKeyword     role = iota + 1 // something that holds definitions
	functionKeyword                 // a function
	variableKeyword                 // a value
	bareFunction                    // a function that has no keyword
	controlKeyword
	modifierKeyword     // or a built-in type
	continuationKeyword // it goes on with the statement above
)

// A fileDiff is what a diff does to one file.
type fileDiff struct {
	diffHeader
	kinds          kind
	added, removed int
	header         span
	hunks          []hunk
}

type hunk struct {
	span
	before, after span // the numbers of its lines in the file
}

// A pick is some lines that are shown together or not at all. Picks may overlap.
type snippet struct {
	*source
	span
	score float64 // from 0 to 1
	lead  span    // what it makes no sense without, such as a table's first row
	entry string  // if it is a lone line: what stands after its number
}

func higherScoreFirst(a, b snippet) int { return cmp.Compare(b.score, a.score) }

// scaled gives each pick a share of its worth.
func scaled(snippets []snippet, share float64) []snippet {
	snippets = slices.Clone(snippets)
	for i := range snippets {
		snippets[i].score *= share
	}
	return snippets
}

// snippetOf gives a table's rows its first.
func (t *source) snippetOf(s span, score float64) snippet {
	p := snippet{source: t, span: s, score: score}
	if t.format == dataFormat {
		p.lead = span{1, 1}
	}
	return p
}

// openings are for as much of a span's start as fits, each longer one worth less.
func (t *source) openings(s span, score float64) (snippets []snippet) {
	for size := 4; size < s.size(); size += size / 2 {
		snippets = append(snippets, t.snippetOf(span{s.first, s.first + size - 1}, score/float64(1+len(snippets))))
	}
	return append(snippets, t.snippetOf(s, score/float64(1+len(snippets))))
}

// linesOf cuts a text that follows so many indexes and lines. A very long line becomes
// several parts, so that one of them can be shown.
func linesOf(body string, indexes, numbers int) []line {
	const longLine, part = 1000, 200 // bytes
	lines := make([]line, 0, strings.Count(body, "\n")+1)
	for rest := range strings.Lines(body) {
		numbers++
		for size := len(rest); rest != ""; {
			end := len(rest)
			if size > longLine && end > part+part/2 {
				end = cutPoint(rest[:part])
			}
			lines = append(lines,
				line{text: rest[:end], index: indexes + len(lines) + 1, number: numbers, isRest: len(rest) < size})
			rest = rest[end:]
		}
	}
	return lines
}

// cutPoint returns a place near the end of a long line, and before it: between
// words if there is one, and else between characters.
func cutPoint(text string) int {
	near := max(len(text)-200, len(text)/2, 1)
	for _, signs := range []string{" \t,", `"';:`} { // not in a token, which no mask would know
		if at := strings.LastIndexAny(text[near:], signs); at >= 0 {
			return near + at
		}
	}
	end := len(text) - 1
	for end > near && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// newSource is for one that is on no disk.
func newSource(name string, f *format, body string) *source {
	lines := linesOf(body, 0, 0)
	return &source{name: name, format: f, lines: lines, numIndexes: len(lines), numLines: len(lines)}
}

func (t *source) all() span { return span{1, t.numIndexes} }

func (t *source) pastLicence() span { return span{t.licenceEnd + 1, t.numIndexes} }

func (t *source) isComplete() bool { return len(t.lines) == t.numIndexes }

// in returns the lines of a span that the text still holds.
func (t *source) in(s span) []line {
	from := func(index int) int {
		if t.isComplete() {
			return min(max(index-1, 0), len(t.lines))
		}
		return sort.Search(len(t.lines), func(i int) bool { return t.lines[i].index >= index })
	}
	return t.lines[from(s.first):from(max(s.last+1, s.first))]
}

// numbered returns the lines that have the numbers of a span.
func (t *source) numbered(s span) []line {
	from := func(number int) int {
		return sort.Search(len(t.lines), func(i int) bool { return t.lines[i].number >= number })
	}
	return t.lines[from(s.first):from(max(s.last+1, s.first))]
}

// spanOf returns an empty one for no lines.
func spanOf(lines []line) span {
	if len(lines) == 0 {
		return span{1, 0}
	}
	return span{lines[0].index, final(lines).index}
}

// numbersOf is as spanOf, but for the lines as they are stored.
func numbersOf(lines []line) span {
	if len(lines) == 0 {
		return span{1, 0}
	}
	return span{lines[0].number, final(lines).number}
}

func (s span) String() string { return fmt.Sprintf("%d-%d", s.first, s.last) }

func joined(lines []line) string {
	var all strings.Builder
	for i := range lines {
		all.WriteString(lines[i].text)
	}
	return all.String()
}

func (t *source) bytesIn(s span) (size int) {
	for _, l := range t.in(s) {
		size += len(l.text)
	}
	return size
}

// cut returns the lines of a span as one string.
func (t *source) cut(s span) string { return joined(t.in(s)) }

func withoutBlankEnds(lines []line) []line {
	for len(lines) > 0 && lines[0].trimmed() == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].trimmed() == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// around returns the innermost definition that holds a span and suits, or the zero one.
func (t *source) around(s span, suits func(symbol) bool) symbol {
	end := sort.Search(len(t.symbols), func(i int) bool { return t.symbols[i].first > s.first })
	for _, d := range slices.Backward(t.symbols[:end]) {
		if d.holds(s) && suits(d) {
			return d
		} else if d.within == "" {
			break
		}
	}
	return symbol{}
}

// ownerOf returns the definition that a passage is, or is a part of.
func (t *source) ownerOf(s span) symbol {
	lines := withoutBlankEnds(t.in(s))
	for len(lines) > 1 && len(lines[len(lines)-1].trimmed()) <= 3 { // what closes a class may follow its last method
		lines = lines[:len(lines)-1]
	}
	return t.around(spanOf(lines), hasBody)
}

func anyDef(symbol) bool { return true }

// hasBody holds for a definition that is more than a field or a constant.
func hasBody(d symbol) bool { return d.last > d.head || d.isFunction() }

// ownTests returns a module of tests, which some languages keep beside the code.
func (t *source) ownTests() span {
	return firstMatch(t.symbols, func(d symbol) bool {
		return d.within == "" && (d.name == "tests" || d.name == "test" && d.role == typeKeyword)
	}).span
}

// chunks returns spans that make sense alone, whatever the budget: each function or
// section that a reader takes in at once, and runs of statements for the rest.
func (t *source) chunks() (all []span) {
	const shortLines, shortBytes = 60, 3000
	next := t.licenceEnd + 1
	for i, d := range t.symbols {
		isLeaf := d.isFunction() || d.size() <= shortLines/3 || i+1 == len(t.symbols) || t.symbols[i+1].first > d.last
		if d.head < next || d.last == d.head || !isLeaf {
			continue
		}
		size := t.bytesIn(d.body())
		if size > 2*shortBytes || size > shortBytes && d.height() > shortLines {
			all = append(all, runsOf(t.in(span{next, d.first - 1}))...)
			next = max(d.first, next)
			continue
		}
		if t.bytesIn(span{d.first, d.head}) > shortBytes/2 { // a page of comments stands alone
			d.first = d.head
		}
		all = append(append(all, runsOf(t.in(span{next, d.first - 1}))...), span{max(d.first, next), d.last})
		next = d.last + 1
	}
	return t.joinSmallChunks(append(all, runsOf(t.in(span{next, t.numIndexes}))...))
}

// joinSmallChunks joins small neighbours, which are not worth a heading each, and gives
// each the blank lines after it.
func (t *source) joinSmallChunks(spans []span) (joined []span) {
	const small, crumb = 1200, 30 // bytes
	for _, s := range spans {
		last := len(joined) - 1
		if last < 0 || len(t.in(span{joined[last].last, s.first})) != s.first-joined[last].last+1 {
			joined = append(joined, s)
		} else if t.bytesIn(span{joined[last].first, s.last}) <= small || t.bytesIn(s) <= crumb {
			joined[last].last = s.last
		} else {
			joined[last].last = s.first - 1
			joined = append(joined, s)
		}
	}
	return joined
}

// runsOf cuts lines where a paragraph or a statement starts, and anywhere if it has to.
func runsOf(lines []line) (runs []span) {
	const least, most = 600, 1200 // bytes
	for lines = withoutBlankEnds(lines); len(lines) > 0; {
		end, size := 1, len(lines[0].text)
		for ; end < len(lines) && lines[end].index == lines[end-1].index+1; end++ {
			isBreak := lines[end-1].trimmed() == "" ||
				indentOf(lines[end].text) <= indentOf(lines[0].text) && isNameByte((lines[end].trimmed() + " ")[0])
			if size >= most || size >= least && isBreak {
				break
			}
			size += len(lines[end].text)
		}
		runs = append(runs, spanOf(withoutBlankEnds(lines[:end])))
		lines = withoutBlankEnds(lines[end:])
	}
	return runs
}

// Blocks, and how code and prose are split into them. There is no parser and no
// table of languages: indentation shows where a definition ends in nearly all of
// them, and a few shared keywords say what it is called.

package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A block is a part of a text that makes sense without the rest. The blocks of
// a text cover it, in order and without overlap.
type block struct {
	text        string
	order       int    // among the blocks of its text, from 0
	first, last int    // lines, from 1
	midLine     bool   // it starts within a very long line
	heads       []head // of the definitions or sections that start in it
	within      string // the long definition or section that it is a part of
	isLicence   bool   // the comment that opens a file
	needs       *block // what cannot be left out if this is shown
	detail      any    // what its own splitter knows of it

	match, defines float64 // how well its words, and the names in its heads, fit the need
	comments       float64 // their share of it
	isPlace        bool    // the need points at one of its lines
	worth          float64

	tokens int64 // 0 until it is priced
}

func (b *block) price(est Estimator) int64 {
	if b.tokens == 0 {
		b.tokens = est.tokens(b.text)
	}
	return b.tokens
}

func (b *block) overlaps(lines span) bool { return b.first <= lines.last && lines.first <= b.last }

func byWorth(a, b *block) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.order-b.order) }

// A span is a range of lines, both ends included.
type span struct{ first, last int }

// A head stands for a definition or a section in an outline.
type head struct {
	name, signature string
	line            int // of the signature
	first, last     int // lines of the whole, with the comments above it
	depth           int // how many others enclose it
}

// isPrototype reports whether it declares a function whose body is elsewhere.
func (h head) isPrototype() bool {
	return strings.HasSuffix(h.signature, ");") && !strings.Contains(h.signature, "=")
}

func (h head) lines() int { return h.last - h.line + 1 }

// A splitter is how one format is split, valued and put together again.
type splitter interface {
	// clean takes out of a window what says nothing, and keeps its lines in place.
	clean(text string) string
	// split returns blocks that cover a window.
	split(*window) []*block
	// weigh gives each block its worth within its text, from 0 to 1.
	weigh([]*block)
	// join returns what goes in the fence, where that is not a range of lines.
	join(taken []*block) string
}

// A plain splitter needs to remember nothing from one window to the next.
type plain func(*window) []*block

func (plain) clean(text string) string { return text }

func (p plain) split(w *window) []*block { return p(w) }

func bestMatch(blocks []*block) (best float64) {
	for _, b := range blocks {
		best = max(best, b.match)
	}
	return best
}

// weigh is a softmax over how well a block and its neighbours fit the need. One that
// has no bearing on it is worth nothing. If none has any, the first are worth most.
func (plain) weigh(blocks []*block) {
	const own, defined, beside, comments = 4.1, 1.4, 1.5, -1.4 // fitted to the lines that fixes changed
	best, total := bestMatch(blocks), 0.0
	match := func(b *block) float64 { // beside the best
		if b.isPlace {
			return 1
		}
		return b.match / cmp.Or(best, 1)
	}
	hasBearing := best > 0 || slices.ContainsFunc(blocks, func(b *block) bool { return b.isPlace })
	for i, b := range blocks {
		near := 0.0
		for _, other := range blocks[max(i-1, 0):min(i+2, len(blocks))] {
			if other.order == b.order-1 || other.order == b.order+1 {
				near = max(near, match(other))
			}
		}
		switch {
		case b.isLicence || hasBearing && match(b)+near == 0:
			b.worth = 0
		case !hasBearing:
			b.worth = 1 / float64(1+b.order)
		default:
			b.worth = math.Exp(own*match(b) + defined*b.defines/cmp.Or(best, 1) + beside*near + comments*b.comments)
		}
		total += b.worth
	}
	for _, b := range blocks {
		b.worth /= max(total, 1)
	}
}

func (plain) join(taken []*block) string {
	var out strings.Builder
	for _, run := range adjacent(taken) {
		if run[0].order > 0 {
			out.WriteString("…\n")
		}
		out.WriteString(endLine(textOf(run)))
	}
	return out.String()
}

// adjacent groups blocks that are in order into runs without a gap.
func adjacent(blocks []*block) (groups [][]*block) {
	start := 0
	for i, b := range blocks {
		if i+1 == len(blocks) || blocks[i+1].order != b.order+1 {
			groups = append(groups, blocks[start:i+1])
			start = i + 1
		}
	}
	return groups
}

func textOf(blocks []*block) string {
	var text strings.Builder
	for _, b := range blocks {
		text.WriteString(b.text)
	}
	return text.String()
}

// endLine adds a last newline where there is none.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// A cut is a line at which a block may start.
type cut struct {
	line   int // from 0
	within string
	isFirm bool // no small block is joined across it
}

// A window is some whole lines of a text while they are being split.
type window struct {
	text   string
	starts []int // of each line, and then the end of the text
	number int   // of the first line
	size   int   // in bytes, above which a block is split again
	cuts   []cut
	heads  []head
}

func newWindow(text string, number, size int) *window {
	w := &window{text: text, starts: []int{0}, number: number, size: size}
	for line := range strings.Lines(text) {
		w.starts = append(w.starts, w.starts[w.length()]+len(line))
	}
	return w
}

func (w *window) length() int { return len(w.starts) - 1 }

// least returns the bytes below which a block is joined to another.
func (w *window) least() int { return max(w.size/5, min(w.size/2, 300)) }

// lines returns those from lo up to hi.
func (w *window) lines(lo, hi int) string { return w.text[w.starts[lo]:w.starts[hi]] }

func (w *window) trimmed(i int) string { return strings.TrimSpace(w.lines(i, i+1)) }

// addHead takes lines from 0, with end just past the last.
func (w *window) addHead(name, signature string, first, line, end, depth int) {
	for end > line+1 && w.trimmed(end-1) == "" {
		end--
	}
	w.heads = append(w.heads, head{
		name:      strings.Clone(name),
		signature: strings.Clone(clip(signature, 240)),
		first:     w.number + first,
		line:      w.number + line,
		last:      w.number + end - 1,
		depth:     depth,
	})
}

// blocks covers the lines from lo on. So that no block is a crumb, a small piece
// joins the one after it or, at a firm cut, the one before.
func (w *window) blocks(lo int) (blocks []*block) {
	least := w.least()
	starts := []cut{{line: lo}}
	for _, c := range append(w.cuts, cut{line: w.length(), isFirm: true}) {
		open := &starts[len(starts)-1]
		switch size := len(w.lines(open.line, c.line)); {
		case size == 0:
			open.within = c.within
		case size >= least || c.isFirm && (size >= least/3 || c.line == w.length() && len(starts) == 1):
			starts = append(starts, c)
		case c.isFirm && len(starts) > 1:
			*open = c
		}
	}
	heads := w.heads
	for i, end := range starts[1:] {
		b := &block{text: w.lines(starts[i].line, end.line), within: starts[i].within}
		for len(heads) > 0 && heads[0].line < w.number+end.line {
			b.heads = append(b.heads, heads[0])
			heads = heads[1:]
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// runs cuts a text into pieces of at most size bytes, at the ends of lines where
// it can. A last crumb stays with the piece before it.
func runs(text string, size int) (pieces []string) {
	for len(text) > size+size/4 {
		end := strings.LastIndexByte(text[:size], '\n') + 1
		if end < size/4 {
			end = cutPoint(text[:size])
		}
		pieces = append(pieces, text[:end])
		text = text[end:]
	}
	return append(pieces, text)
}

// cutPoint returns a place near the end of a long line, and before it: between
// words if there is one, and else between characters.
func cutPoint(text string) int {
	near := max(len(text)-200, len(text)/2, 1)
	if at := strings.LastIndexAny(text[near:], " \t,"); at >= 0 {
		return near + at
	}
	if at := strings.LastIndexAny(text[near:], `"';:`); at >= 0 { // not in a token, which no mask would know
		return near + at
	}
	end := len(text) - 1
	for end > near && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// clip marks where it cuts a text that is over width bytes.
func clip(text string, width int) string {
	if len(text) > width {
		return strings.ToValidUTF8(text[:width], "") + "…"
	}
	return text
}

// splitData makes runs of lines. Only the first says what the others mean.
func splitData(w *window) (blocks []*block) {
	for _, run := range runs(w.text, w.least()) {
		blocks = append(blocks, &block{text: run})
		if w.number == 1 && len(blocks) > 1 {
			blocks[len(blocks)-1].needs = blocks[0]
		}
	}
	return blocks
}

// splitProse makes a block of each section, or of the paragraphs of a long one.
func splitProse(w *window) []*block {
	type section struct {
		title       string
		line, level int
		paragraphs  []int
	}
	sections := []section{{}}
	fence := ""
	for i := range w.length() {
		line := w.trimmed(i)
		open := &sections[len(sections)-1]
		if fence == "" {
			if title, level := w.heading(i); level > 0 {
				sections = append(sections, section{title: title, line: i, level: level})
			} else if i > open.line+2 && line != "" && w.trimmed(i-1) == "" {
				open.paragraphs = append(open.paragraphs, i)
			}
		}
		fence = fenceAfter(fence, line)
	}
	sections = append(sections, section{line: w.length()})
	for i, s := range sections[:len(sections)-1] {
		end := sections[i+1].line
		w.cuts = append(w.cuts, cut{line: s.line})
		if len(w.lines(s.line, end)) > w.size {
			for _, line := range s.paragraphs {
				w.cuts = append(w.cuts, cut{line: line, within: s.title})
			}
		}
		if s.level > 0 {
			w.addHead(s.title, w.trimmed(s.line), s.line, s.line, end, s.level-1)
		}
	}
	return w.blocks(0)
}

// fenceAfter returns the Markdown fence that is open after a trimmed line, or "".
func fenceAfter(open, line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	switch {
	case open != "" && info == "" && strings.HasPrefix(line, open):
		return ""
	case open != "" || strings.Contains(info, "`") || info == "" && len(line) > 4:
		return open // inline code, or a title's underline
	}
	return line[:len(line)-len(info)]
}

var (
	markedHeading = lazyRegexp(`^(?:(#{1,6}|={1,6}) +(\S.*)|\\(?:chapter|((?:sub)*)section)\*?\{(.*)\})`)
	underline     = lazyRegexp(`^(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,})\s*$`)
)

// heading returns the title and level of a line that heads a section in Markdown,
// AsciiDoc, reStructuredText or LaTeX. The level of any other line is 0.
func (w *window) heading(i int) (title string, level int) {
	line := strings.TrimRight(w.lines(i, i+1), " \r\n")
	if m := markedHeading().FindStringSubmatch(line); m != nil {
		return m[2] + m[4], max(len(m[1]), 1+len(m[3])/len("sub"))
	}
	if line == "" || !isNameByte(line[0]) || i+1 == w.length() {
		return "", 0
	}
	if below := w.lines(i+1, i+2); 2*len(below) > len(line) && underline().MatchString(below) {
		return line, 2
	}
	return "", 0
}

// What a line of code does to the blocks around it.
const (
	blankLine    = iota
	noteLine     // a comment, attribute or directive, which belongs to what is below it
	continuation // it never starts a block
	statement
)

// A codeWindow is a window of code, with the role and indentation of each line.
type codeWindow struct {
	*window
	roles, indents []int
	hasBraces      bool
}

var licenceWords = lazyRegexp(`(?i)copyright|spdx-|licen[cs]ed (?:under|to)|permission is hereby|warrant`)

// splitCode makes a block of each definition, with the comments above it.
func splitCode(w *window) []*block {
	l := &codeWindow{window: w, hasBraces: strings.Contains(w.text, "\n}")}
	for len(l.roles) < w.length() {
		l.classify(len(l.roles))
	}
	start := l.licenceEnd()
	l.split(start, w.length(), scope{mayCut: true})
	if start == 0 {
		return w.blocks(0)
	}
	return append([]*block{{text: w.lines(0, start), isLicence: true}}, w.blocks(start)...)
}

// licenceEnd returns the line after the opening comments that give a licence, or 0.
func (l *codeWindow) licenceEnd() (end int) {
	for i := 1; l.number == 1 && i < min(l.length(), 60) && l.roles[i-1] <= noteLine; i++ {
		endsComment := l.roles[i] != noteLine || strings.HasSuffix(l.trimmed(i-1), "*/")
		if l.roles[i] != blankLine && (l.roles[i-1] == blankLine || endsComment) &&
			licenceWords().MatchString(l.lines(end, i)) {
			end = i
		}
	}
	return end
}

// classify gives line i its role, and the same to the lines that it runs on into,
// whose own indentation means nothing.
func (l *codeWindow) classify(i int) {
	line := l.trimmed(i)
	role := roleOf(line)
	if word := line[:nameEnd(line, 0)]; l.hasBraces && line == word+":" && keywords()[word] != control {
		role = continuation // a label, or "public:"
	}
	l.add(role)
	isOpen := func(int) bool { return false }
	switch quote := openQuote(line); {
	case strings.HasPrefix(line, "/*"):
		role = noteLine
		isOpen = func(next int) bool { return !strings.Contains(l.trimmed(next-1), "*/") }
	case role == noteLine && strings.IndexByte("@#[", line[0]) >= 0 && bracketDepth(line) > 0:
		isOpen = func(next int) bool {
			return indentOf(l.lines(next, next+1)) > l.indents[i] || roleOf(l.trimmed(next)) == continuation
		}
	case role != noteLine && quote != "":
		role = continuation
		isOpen = func(next int) bool { return next == i+1 || !strings.Contains(l.trimmed(next-1), quote) }
	case strings.HasSuffix(line, `\`):
		role = continuation
		isOpen = func(next int) bool { return strings.HasSuffix(l.trimmed(next-1), `\`) }
	}
	const longest = 300 // so that a stray quote cannot swallow a file
	for next := i + 1; next < min(i+longest, l.length()) && isOpen(next); next++ {
		l.add(role)
	}
}

func (l *codeWindow) add(role int) {
	i := len(l.roles)
	l.roles = append(l.roles, role)
	l.indents = append(l.indents, indentOf(l.lines(i, i+1)))
}

func indentOf(line string) int {
	blanks := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(blanks) + 7*strings.Count(blanks, "\t")
}

// openQuote returns the quote of a string that goes on past the line, or "".
func openQuote(line string) string {
	for _, quote := range []string{`"""`, `'''`} {
		if strings.Count(line, quote)%2 == 1 {
			return quote
		}
	}
	// A backtick in quotes or in a comment opens nothing.
	before, _, _ := strings.Cut(line, "`")
	if strings.Count(line, "`")%2 == 1 && !strings.Contains(before, "//") &&
		(strings.Count(before, `"`)+strings.Count(before, `'`))%2 == 0 {
		return "`"
	}
	return ""
}

func bracketDepth(line string) int {
	return strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") -
		strings.Count(line, "]")
}

func isComment(line string) bool {
	return hasAnyPrefix(line, "//", "/*", "* ", "*/", "# ", "--", ";", "%", "<!--") || line == "*" || line == "#"
}

func commentShare(text string) float64 {
	comments := 0
	for line := range strings.Lines(text) {
		if isComment(strings.TrimSpace(line)) {
			comments += len(line)
		}
	}
	return float64(comments) / float64(len(text))
}

func roleOf(line string) int {
	word := line[:nameEnd(line, 0)]
	switch {
	case line == "":
		return blankLine
	case isComment(line) || line == "<?php":
		return noteLine
	case strings.HasSuffix(line, "{") && strings.IndexByte("#*.:", line[0]) >= 0, // a selector, say
		strings.HasPrefix(line, "#define"):
		return statement
	case line[0] == '#' || withoutAttributes(line) == "" || word == "template" && strings.HasSuffix(line, ">"):
		return noteLine
	case strings.IndexByte(")]}{.:,?|&+>=", line[0]) >= 0, strings.HasPrefix(line, "</"),
		keywords()[word] == joiner && !strings.HasPrefix(line[len(word):], " = "):
		return continuation
	}
	return statement
}

// withoutAttributes drops those that open a line: @Name, @Name(…) and [Name…].
func withoutAttributes(line string) string {
	for len(line) > 1 && (line[0] == '@' || line[0] == '[') && isNameByte(line[1]) {
		end := 0
		if line[0] == '@' {
			end = skipWhile(line, 1, func(b byte) bool { return isNameByte(b) || b == '.' || b == ':' })
		}
		line = strings.TrimLeft(line[bracketsEnd(line, end):], " ")
	}
	return line
}

// bracketsEnd returns the place after the brackets that open at i, if any do.
func bracketsEnd(line string, i int) int {
	if i == len(line) || strings.IndexByte("([<", line[i]) < 0 {
		return i
	}
	opener, closer := line[i], ")]>"[strings.IndexByte("([<", line[i])]
	for depth := 0; i < len(line); i++ {
		if line[i] == opener {
			depth++
		} else if line[i] == closer {
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return i
}

// A scope is what encloses some lines of code.
type scope struct {
	name          string // dotted, as in Tax.vat
	depth, levels int    // of definitions, and of indentation
	inFunction    bool
	mayCut        bool // it is too long to be one block
}

// split finds the heads and cuts among the lines from lo up to hi. A statement
// runs until the next one that is indented no deeper.
func (l *codeWindow) split(lo, hi int, in scope) {
	first, line, notes := lo, -1, lo
	for i := lo; i < hi; i++ {
		if l.roles[i] == statement && (line < 0 || l.indents[i] <= l.indents[line]) {
			for notes < i && (l.roles[notes] == blankLine || l.indents[notes] > l.indents[i]+1) {
				notes++
			}
			if line >= 0 {
				l.statement(first, line, notes, in)
			}
			first, line = notes, i
		}
		if l.roles[i] > noteLine {
			notes = i + 1
		}
	}
	if line >= 0 {
		l.statement(first, line, hi, in)
	}
}

// statement takes the one that starts at line, has its notes from first on, and
// stops before end.
func (l *codeWindow) statement(first, line, end int, in scope) {
	const (
		shortLines = 60 // a definition that a reader takes in at once
		maxLevels  = 8  // which keeps deep nesting linear
	)
	signature, body := l.signature(line, end)
	hasBody := strings.TrimSpace(l.lines(body, end)) != ""
	inside := in
	inside.levels++
	if hasBody || !in.inFunction {
		name, role := definedName(signature, hasBody)
		if name != "" && (!in.inFunction || role == definer || role == container) {
			l.addHead(name, signature, first, line, end, in.depth)
			inside.name = strings.TrimPrefix(in.name+"."+name, ".")
			inside.depth++
			inside.inFunction = role == definer || role == bareFunction
		}
	}
	size := len(l.lines(line, end))
	inside.mayCut = in.mayCut && (size > 2*l.size || size > l.size && end-line > shortLines)
	// A return type or a modifier on a line of its own is no statement.
	isLed := line > 0 && l.roles[line-1] == statement && l.indents[line-1] == l.indents[line] &&
		hasBody && !strings.ContainsAny(l.trimmed(line-1), ";=:(){}")
	isFirm := inside.mayCut && inside.name != in.name
	switch {
	case isFirm && !isLed:
		l.cuts = append(l.cuts, cut{line: first, within: inside.name, isFirm: true})
	case in.mayCut && !isLed:
		l.cuts = append(l.cuts, cut{line: first, within: in.name})
	}
	if in.mayCut && len(l.lines(first, line)) > l.size {
		l.cuts = append(l.cuts, cut{line: line, within: in.name})
	}
	if hasBody && inside.levels < maxLevels {
		l.split(body, end, inside)
	}
	if isFirm {
		l.cuts = append(l.cuts, cut{line: end, within: in.name, isFirm: true})
	}
}

// signature returns a statement's first line, joined with those over which its
// parameters run, and the line after them.
func (l *codeWindow) signature(line, end int) (signature string, body int) {
	const longest = 16
	signature = l.trimmed(line)
	for body = line + 1; body < min(end, line+longest) && bracketDepth(signature) > 0; body++ {
		opensBody := strings.HasSuffix(signature, "{") && !strings.HasSuffix(signature, "({")
		if opensBody || len(signature) > maxSignature {
			break
		}
		next := l.trimmed(body)
		if !strings.HasSuffix(signature, "(") && !strings.HasPrefix(next, ")") {
			signature += " "
		}
		if !isComment(next) {
			signature += next
		}
	}
	return signature, body
}

// maxSignature is the most bytes in one. A longer line is data, or minified.
const maxSignature = 600

// What a word does at the start of a line, and what a signature defines.
const (
	container    = iota + 1 // something that holds definitions
	definer                 // a function
	declarer                // a value
	bareFunction            // a function that has no keyword
	control
	joiner // it goes on with the statement above
)

var keywords = sync.OnceValue(func() map[string]int {
	roles := map[string]int{}
	for role, words := range map[int]string{
		container: `class struct enum union interface protocol extension trait impl module mod namespace
			object record defmodule type typealias`,
		definer:  `def defp defmacro func function fn fun sub proc macro_rules define`,
		declarer: `let var val`,
		control: `if for foreach while until unless do switch match when case try return throw raise new
			await yield with using use lock go defer assert import from package require guard`,
		joiner: `end else elif elsif elseif catch except finally rescue ensure where throws extends
			implements fi done esac`,
	} {
		for _, word := range strings.Fields(words) {
			roles[word] = role
		}
	}
	return roles
})

// definedName returns the name that a trimmed signature defines, or "", and its role.
func definedName(signature string, hasBody bool) (name string, role int) {
	if len(signature) > maxSignature {
		return "", 0
	}
	names, rest := leadingNames(make([]string, 0, 8), withoutAttributes(signature))
	if len(names) > 0 {
		name = names[len(names)-1]
		if first := keywords()[names[0]]; first == control || first == joiner {
			return "", 0
		}
	}
	for k := len(names) - 2; k >= 0 && rest != ";"; k-- {
		role := keywords()[names[k]]
		// In "struct list *sort(" and "struct list x = y", the keyword only gives a type.
		isType := k+2 < len(names) && keywords()[names[k+2]] != joiner && hasAnyPrefix(rest, "(", "=")
		switch {
		case role == container && names[k] == "impl":
			return name, role // the type, which comes after any trait
		case role == container && !isType, role == definer, role == declarer:
			return names[k+1], role
		}
	}
	isValue := hasAnyPrefix(rest, "=", ":", "<-") && !strings.HasPrefix(rest, "==") && name != ""
	isFunction := strings.Contains(rest, "=>") || strings.Contains(rest, "function")
	title := quotedTitle(rest)
	switch {
	case isValue && hasBody && isFunction:
		return name, definer
	case isValue && (hasBody || strings.Contains(rest, "=")), len(names) > 1 && rest == "{":
		return name, declarer
	case name != "" && hasAnyPrefix(rest, "(") &&
		(len(names) > 1 || hasBody && bracketDepth(rest) <= 0 && title == ""):
		return name, bareFunction
	case hasBody: // a test, a route or a key goes by its string
		return title, declarer
	}
	return "", 0
}

// leadingNames appends the names that open a line, each without its qualifiers and
// type parameters, and returns the rest of the line too.
func leadingNames(names []string, line string) ([]string, string) {
	for i := 0; i < len(line); {
		end := nameEnd(line, i)
		previous := ""
		if len(names) > 0 {
			previous = names[len(names)-1]
		}
		switch {
		case end > i && previous != "" && (line[i-1] == '.' || line[i-1] == ':'):
			names[len(names)-1] = line[i:end]
		case end > i:
			names = append(names, line[i:end])
		case line[i] == '<' && !hasAnyPrefix(line[i:], "<-", "< ", "<<", "<="), line[i] == '[' && i > 0,
			line[i] == '(' && (previous == "pub" || previous == "func" && len(names) == 1):
			end = bracketsEnd(line, i)
		case strings.IndexByte(" \t*&.?!~#", line[i]) >= 0,
			line[i] == ':' && i > 0 && line[i-1] != ' ' && nameEnd(line, i+1) > i+1:
			end++
		case strings.HasPrefix(line[i:], "::") && !strings.HasPrefix(line[i:], ":: "):
			end += 2
		default:
			return names, line[i:]
		}
		i = end
	}
	return names, ""
}

// quotedTitle returns the string that a rest of a line starts with, or "".
func quotedTitle(rest string) string {
	rest = strings.TrimPrefix(rest, "(")
	if !hasAnyPrefix(rest, `"`, `'`) {
		return ""
	}
	title, _, _ := strings.Cut(rest[1:], rest[:1])
	return clip(title, 60)
}

func nameEnd(line string, i int) int { return skipWhile(line, i, isNameByte) }

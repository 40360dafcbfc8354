// From bytes to a text: which format it has, and the steps that each piece goes through.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A file of up to so many bytes and lines is read whole. A larger one is taken in
// pieces of that size, of which the best lines are kept.
const (
	pieceSize    = 4 << 20
	pieceLines   = 1 << 17
	notebookSize = 32 << 20 // which is mostly pictures, and can only be decoded whole
)

// pieces spares each large file a buffer of its own.
var pieces = sync.Pool{New: func() any { return new([]byte) }}

// inPieces regroups the chunks of an input into pieces that end with a line.
func inPieces(name string, use func(piece []byte, last bool)) func(*input) {
	var pending []byte
	lines := 0
	return func(in *input) {
		if pending == nil && in.last {
			use(in.text, true)
			return
		}
		if pending == nil {
			pending = (*pieces.Get().(*[]byte))[:0]
		}
		pending = append(pending, in.text...)
		lines += bytes.Count(in.text, []byte("\n"))
		switch {
		case in.last:
			use(pending, true)
			pieces.Put(&pending)
		case isNotebook(name) && len(pending) < notebookSize:
		case len(pending) > pieceSize || lines > pieceLines:
			tail := len(pending) / 2
			end := bytes.LastIndex(pending[tail:], []byte("\ndiff ")) + 1 // a hunk needs its header
			end = cmp.Or(end, bytes.LastIndexByte(pending[tail:], '\n')+1, cutPoint(string(pending[tail:])))
			use(pending[:tail+end], false)
			pending, lines = append(pending[:0], pending[tail+end:]...), 0
		}
	}
}

func isNotebook(name string) bool {
	const ending = ".ipynb"
	return strings.EqualFold(lastOf(name, len(ending)), ending)
}

// cellsOf returns the sources of a notebook's cells, or false if it is none.
func cellsOf(data []byte) (cells []byte, ok bool) {
	var notebook struct {
		Cells []struct {
			Kind   string `json:"cell_type"`
			Source stringList
		}
	}
	if json.Unmarshal(data, &notebook) != nil || notebook.Cells == nil {
		return data, false
	}
	for i, c := range notebook.Cells {
		if source := strings.Join(c.Source, ""); strings.TrimSpace(source) != "" {
			cells = fmt.Appendf(cells, "# cell %d, %s\n%s", i+1, visible(clip(c.Kind, 20)), endLine(source))
		}
	}
	return cells, true
}

// A provenance says how much a text's contents may decide about its format.
type provenance int

const (
	fromProject provenance = iota // never a log, but by its name
	fromUser                      // a stream, or a file that was named
	asQuery
)

// formatsByName are tried in turn on a file's name in lower case.
var formatsByName = []struct {
	*format
	name func() *regexp.Regexp
}{
	{logFormat, lazyRegexp(`\.(?:log|out|err)$|\.log\.|^(?:log|output)\.jsonl$`)},
	{diffFormat, lazyRegexp(`\.(?:diff|patch)$`)},
	{proseFormat, lazyRegexp(`\.(?:mdx?|markdown|rst|adoc|[rq]md|org|pod|tex|texi)$`)},
	{configFormat, lazyRegexp(`\.(?:json[c5]?|ya?ml|toml|xml|ini|cfg|conf|lock|properties)$`)},
}

var (
	// tableOpening is a row of column names, and the start of another row.
	tableOpening = lazyRegexp(`^(?:"?[\pL_#][\pL\d_ .()/%-]*"?)?(?:[,;\t]"?[\pL_][\pL\d_ .()/%-]*"?)+\r?\n.*[,;\t]`)
	// reportLine has a level, a verdict or a frame, as the lines of builds and test runs do.
	reportLine = lazyRegexp(`^(?:\W{0,4}(?:ERR|FAIL|FATAL|WARN|INFO|DEBUG|TRACE|PASS|RUN|OK|GET|POST|E  )|ok |at |\{"|[✓✔✗✘✕]|` +
		`(?:\S+ +){0,3}(?i:error|warning)\S*: )`)
	// proseSyntax is six plain words in a row.
	proseSyntax = lazyRegexp(`(?:[\pL']+[,.]? ){5}\pL|\p{Han}.*[，。]`)
	markup      = lazyRegexp("^(?:```|###? [A-Z]|<!--|\\*\\*\\w)")
)

// formatOfLine is one vote, or nil for a line that could stand anywhere.
func formatOfLine(text string) *format {
	text = upTo(text, 300)
	trimmed := strings.TrimSpace(text)
	_, role := definedName(trimmed, false)
	switch {
	case trimmed == "":
		return nil
	case withoutStamp(trimmed) != trimmed || reportLine().MatchString(trimmed):
		return logFormat
	case markup().MatchString(text) || isNameByte(text[0]) && proseSyntax().MatchString(trimmed):
		return proseFormat
	case role == functionKeyword || role == typeKeyword || isOneOf(trimmed[len(trimmed)-1], "{;"),
		hasAnyPrefix(trimmed, "return ", "import ", "//", "}", "<", `"`) || strings.Contains(trimmed, " = "):
		return codeFormat
	}
	return dataFormat
}

// formatOf is the one classifier. It goes by a text's name, or else by a vote among its
// first lines. What is nothing else is a log, since no other form suits lines of any kind.
func formatOf(name, body string, from provenance) *format {
	_, name = path.Split(strings.ToLower(name))
	for _, row := range formatsByName {
		if row.name().MatchString(name) {
			return row.format
		}
	}
	switch ext := path.Ext(name); {
	case kindsOfName(name)&kindData != 0 && (from == fromProject || ext != ".jsonl"):
		return dataFormat
	case ext != "" && ext != ".txt" && ext != ".jsonl":
		return codeFormat
	}
	opening := strings.TrimSpace(withoutColours(upTo(body, chunkSize)))
	lines := linesOf(opening, 0, 0)
	inDiff := 0
	for _, c := range changesIn(lines) {
		inDiff += c.header.size() + 4*len(c.hunks) + c.added + c.removed
	}
	if strings.Contains(opening, "\n```") { // an issue may suggest a change
		inDiff /= 3
	}
	lines = first(lines, 400)
	votes := map[*format]int{}
	for _, l := range lines {
		votes[formatOfLine(l.text)]++
	}
	all := len(lines) - votes[nil]
	switch {
	case inDiff > 0 && (4*inDiff > strings.Count(opening, "\n") || commitLine().MatchString(opening) ||
		strings.HasPrefix(opening, "diff ")):
		return diffFormat
	case from == asQuery && isWritten(lines, votes):
		return proseFormat
	case from == asQuery:
		return logFormat
	case tableOpening().MatchString(opening):
		return dataFormat
	case 3*votes[proseFormat] > all && votes[proseFormat] > votes[codeFormat] &&
		(from == fromProject || 10*votes[logFormat] < all):
		return proseFormat
	case from == fromProject ||
		4*votes[codeFormat] >= all && 40*votes[logFormat] <= all && !strings.Contains(body, "\x1b["):
		return codeFormat
	}
	return logFormat
}

// isWritten tells what a person wrote from what a program printed. An issue may be mostly
// pasted output, but it opens with a title, or has some sentences or markup.
func isWritten(lines []line, votes map[*format]int) bool {
	if len(lines) < 2 {
		return true
	}
	isSentence := func(l line) bool { return formatOfLine(l.text) == proseFormat }
	mayBeTitle := strings.Contains(lines[0].text, " ") &&
		!hasAnyPrefix(lines[0].text, ">", "$", "=", "#  ", "Traceback") &&
		formatOfLine(lines[0].text) != logFormat
	hasFault := slices.ContainsFunc(lines, func(l line) bool {
		fault, _ := verdictOf(l.text)
		return fault > 0
	})
	return mayBeTitle && (lines[1].trimmed() == "" || slices.ContainsFunc(first(lines, 8), isSentence)) ||
		slices.ContainsFunc(lines, func(l line) bool { return markup().MatchString(l.text) }) ||
		8*votes[proseFormat] > len(lines) || !hasFault && len(lines) <= 50
}

// logsIn finds the long runs of output in what a person wrote.
func logsIn(lines []line) (logs []span) {
	const shortest = 150 // lines; fewer are a part of what is said
	for len(lines) >= shortest {
		end := slices.IndexFunc(lines, func(l line) bool { return hasAnyPrefix(l.text, "```", "## ") })
		if end < 0 {
			end = len(lines)
		}
		run := lines[:end]
		for len(run) > 0 && (run[0].index == 1 || run[0].trimmed() == "" || formatOfLine(run[0].text) == proseFormat) {
			run = run[1:]
		}
		if len(run) >= shortest && formatOf("", joined(first(run, 400)), fromUser) == logFormat {
			logs = append(logs, spanOf(run))
		}
		lines = lines[min(end+1, len(lines)):]
	}
	return logs
}

// A reading is a text while its pieces come in.
type sourceReader struct {
	*source
	path   string
	from   provenance
	masker *masker
	fits   func(body string) bool // if so, it is not cleaned
	keep   func(*source)          // gives up all but the best lines

	holdsSecret bool // if only in what is never shown, such as a notebook's outputs
	isRest      bool // the next piece starts within a line
}

// add cleans and masks a piece before it is split, so that nothing can start in the
// middle of a key.
func (r *sourceReader) add(piece []byte, last bool) {
	body, isFirst := string(piece), r.format == nil
	stored := strings.Count(body, "\n")
	if isFirst && last && (isNotebook(r.path) || r.path == "-") {
		if cells, ok := cellsOf(piece); ok {
			masked := (&masker{context: inSample}).mask(body)
			r.format, r.holdsSecret, body = notebookFormat, masked != body, string(cells)
		}
	}
	if isFirst && r.format == nil {
		r.format = formatOf(r.path, body, r.from)
	}
	body, red := r.cleaned(body, isFirst && last)
	lines := linesOf(r.masked(body), r.numIndexes, r.numLines)
	for i := range lines {
		if red[lines[i].number-r.numLines] {
			lines[i].fault = wasRed
		}
	}
	if len(lines) > 0 {
		lines[0].isRest = r.isRest
	}
	r.numIndexes += len(lines)
	r.numLines += stored
	if len(piece) > 0 {
		r.isRest = final(piece) != '\n'
	}
	if last && r.isRest {
		r.numLines++
	}
	if isFirst {
		r.lines = lines
	} else {
		r.lines = append(r.lines, lines...)
	}
	r.numSymbols -= len(r.symbols)
	r.split(r.lines[len(r.lines)-len(lines):], isFirst)
	r.numSymbols += len(r.symbols)
	if !isFirst || !last {
		r.keep(r.source)
	}
}

func (r *sourceReader) cleaned(body string, isAll bool) (clean string, red map[int]bool) {
	alter := func(to, note string) {
		if to != body && !slices.Contains(r.alterations, note) {
			r.alterations = append(r.alterations, note)
		}
		body = to
	}
	alter(strings.ToValidUTF8(body, "\uFFFD"), "invalid UTF-8 replaced")
	isOutput, isStream := r.format == logFormat || r.format == diffFormat, r.path == "-" || r.from == asQuery
	switch isLong := isOutput && (!isAll || !r.fits(body)); {
	case r.format == logFormat && (isLong || r.from == asQuery):
		clean, red = cleanLog(body)
		alter(clean, "without colours, redrawn text and time stamps")
	case isLong || isStream:
		alter(withoutColours(body), "without colours")
	}
	if r.from == asQuery && r.format == proseFormat {
		body = withLineFeeds(body)
	}
	return body, red
}

func (r *sourceReader) masked(body string) string {
	masked := r.masker.mask(body)
	r.isMasked = r.isMasked || masked != body
	r.holdsSecret = r.holdsSecret || r.isMasked
	return masked
}

func (r *sourceReader) split(lines []line, isFirst bool) {
	const mostChanges = 1 << 15
	switch r.format {
	case logFormat:
		markLog(lines)
	case diffFormat:
		r.changes = first(append(r.changes, changesIn(lines)...), mostChanges)
	case proseFormat:
		r.symbols = append(r.symbols, sectionsIn(lines)...)
		if r.from == asQuery {
			r.changes = append(r.changes, changesIn(lines)...)
			for _, log := range logsIn(lines) {
				markLog(r.in(log))
				r.logs = append(r.logs, log)
			}
		}
	case codeFormat, configFormat, notebookFormat:
		defs, licence := definitionsIn(lines)
		r.symbols = append(r.symbols, defs...)
		if isFirst {
			r.licenceEnd = licence
		}
	}
}

// retain gives up the lines that are not kept, and lets go of the piece that they were in.
// In a log, each is still counted with one of its shape.
func (t *source) retain(isKept func(*line) bool) {
	var lines []line
	copies := map[uint64]int{}
	for i := range t.lines {
		if l := &t.lines[i]; isKept(l) {
			l.text = strings.Clone(l.text)
			lines = append(lines, *l)
		} else {
			copies[l.template] += 1 + l.copies
		}
	}
	for i := range lines {
		lines[i].copies += copies[lines[i].template]
		copies[lines[i].template] = 0
	}
	t.lines = lines
	t.symbols = filter(t.symbols, func(d symbol) bool { return len(t.in(d.span)) > 0 })
	for i, d := range t.symbols {
		t.symbols[i].name = strings.Clone(d.name)
		t.symbols[i].signature = strings.Clone(d.signature)
		t.symbols[i].within = strings.Clone(d.within)
	}
}

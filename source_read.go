// Reading a source: each piece of a text is cleaned, masked, split into lines and outlined.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A text of up to this many bytes and lines is read whole. A larger text is read in pieces
// of this size, and only its best lines are kept, so memory is bounded for any input.
const (
	pieceSize    = 4 << 20
	pieceLines   = 1 << 17
	notebookSize = 32 << 20 // a notebook is mostly pictures, and can only be decoded whole
)

var pieceBuffers = sync.Pool{New: func() any { return new([]byte) }}

// inPieces returns a callback that regroups an input's chunks into pieces that each end with a line, and
// that are not much larger than some size. Only a line that is longer than pieceSize is cut.
func inPieces(name string, size int, use func(piece []byte, last bool)) func(*input) {
	var pending []byte
	lines := 0
	return func(in *input) {
		if pending == nil && in.last {
			use(in.text, true)
			return
		}
		if pending == nil {
			pending = (*pieceBuffers.Get().(*[]byte))[:0]
		}
		if len(pending)+len(in.text) > cap(pending) { // append would grow it in many small steps
			pending = slices.Grow(pending, len(pending)+2*chunkSize)
		}
		pending = append(pending, in.text...)
		lines += bytes.Count(in.text, []byte("\n"))
		switch {
		case in.last:
			use(pending, true)
			pieceBuffers.Put(&pending)
		case isNotebook(name) && len(pending) < notebookSize:
		case len(pending) > pieceSize || lines > pieceLines,
			len(pending) > size && bytes.IndexByte(pending[len(pending)/2:], '\n') >= 0:
			end := pieceEnd(pending, size == pieceSize)
			use(pending[:end], false)
			pending, lines = append(pending[:0], pending[end:]...), 0
		}
	}
}

// pieceEnd returns an offset in the second half of a text at which to cut it. A hunk needs its diff's header.
func pieceEnd(text []byte, keepsDiffsWhole bool) int {
	half := len(text) / 2
	end := 0
	if keepsDiffsWhole {
		end = bytes.LastIndex(text[half:], []byte("\ndiff ")) + 1
	}
	end = cmp.Or(end, bytes.LastIndexByte(text[half:], '\n')+1)
	if end == 0 {
		end = cutPoint(string(text[half:]))
	}
	return half + end
}

// cellsOf returns the sources of a notebook's cells. If the data is no notebook, it returns the data and false.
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
			cells = fmt.Appendf(cells, "# cell %d, %s\n%s", i+1, escapeControls(clip(c.Kind, 20)), endLine(source))
		}
	}
	return cells, true
}

// A lineChooser returns a test for the indexes of a source's best lines. A reader calls it
// when a text is too large to keep whole.
type lineChooser func(*source) (isKept func(index int) bool)

// A sourceReader builds a source from the pieces of a text.
type sourceReader struct {
	*source
	name      string // the file's path as it is on disk, which decides the format; "-" for a stream
	from      provenance
	masker    *masker
	fits      func(body string) bool // a log or a diff that fits the budget is kept as it is
	bestLines lineChooser

	lang       *language // of code, once its first line has been seen
	endsInLine bool      // the last piece ended in the middle of a line
}

// add masks a piece before it splits it, so that no range of lines can start inside a key.
func (r *sourceReader) add(piece []byte, isLast bool) {
	body, isFirst := string(piece), r.format == nil
	storedLines := strings.Count(body, "\n")
	if isFirst && isLast && (isNotebook(r.name) || r.name == "-") {
		if cells, ok := cellsOf(piece); ok {
			r.holdsSecret = (&masker{context: inSample}).mask(body) != body
			r.format, body = notebookFormat, string(cells)
		}
	}
	if r.format == nil {
		r.format = formatOf(r.name, body, r.from)
	}
	body, isRed := r.clean(body, isFirst && isLast)
	masked := r.masker.mask(body)
	r.isMasked = r.isMasked || masked != body
	r.holdsSecret = r.holdsSecret || r.isMasked

	lines := linesOf(masked, r.numIndexes, r.numLines)
	for i := 0; i < len(lines) && len(isRed) > 0; i++ {
		if isRed[lines[i].number-r.numLines] {
			lines[i].fault = redLineFault
		}
	}
	if len(lines) > 0 {
		lines[0].continuesLine = r.endsInLine
	}
	r.numIndexes += len(lines)
	r.numLines += storedLines
	if len(piece) > 0 {
		r.endsInLine = lastItem(piece) != '\n'
	}
	if isLast && r.endsInLine {
		r.numLines++
	}
	if isFirst {
		r.lines = lines
	} else {
		r.lines = append(r.lines, lines...)
	}
	symbolsBefore := len(r.symbols)
	r.outline(r.lines[len(r.lines)-len(lines):], isFirst)
	r.numSymbols += len(r.symbols) - symbolsBefore
	if !isFirst || !isLast {
		r.keepBestLines()
	}
	r.parents = parentsOf(r.symbols)
}

// clean removes what would only waste tokens, and notes each alteration. For a log it also
// returns the numbers of the lines that were red.
func (r *sourceReader) clean(body string, isWhole bool) (cleaned string, isRed map[int]bool) {
	alter := func(to, note string) {
		if to != body && !slices.Contains(r.alterations, note) {
			r.alterations = append(r.alterations, note)
		}
		body = to
	}
	alter(strings.ToValidUTF8(body, "\uFFFD"), "invalid UTF-8 replaced")
	isOutput, isStream := r.format == logFormat || r.format == diffFormat, r.name == "-" || r.from == asQuery
	isLongOutput := isOutput && (!isWhole || !r.fits(body))
	switch {
	case r.format == logFormat && (isLongOutput || r.from == asQuery):
		cleaned, isRed = cleanLog(body)
		alter(cleaned, "without colours, redrawn text and time stamps")
	case isLongOutput || isStream:
		alter(stripANSI(body), "without colours")
	}
	if r.from == asQuery && r.format == proseFormat {
		body = withLineFeeds(body)
	}
	return body, isRed
}

// outline finds the structure of some new lines, according to the format.
func (r *sourceReader) outline(lines []line, isFirst bool) {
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
		if r.lang == nil {
			r.lang = languageOf(r.name, joined(first(lines, 1)))
		}
		symbols, licenceEnd := definitionsIn(lines, r.lang)
		r.symbols = append(r.symbols, symbols...)
		if isFirst {
			r.licenceEnd = licenceEnd
			r.testModule = firstMatch(symbols, func(s symbol) bool {
				return s.within == "" && (s.name == "tests" || s.name == "test" && s.kind == typeSymbol)
			}).span
		}
	}
}

// keepBestLines drops all other lines. It copies what stays, so that the piece can be freed.
// In a log, a dropped line is counted with a kept line of the same template.
func (r *sourceReader) keepBestLines() {
	r.parents = parentsOf(r.symbols)
	isKept := r.bestLines(r.source)
	var kept []line
	dropped := map[uint64]int{}
	for _, l := range r.lines {
		if isKept(l.index) {
			l.text = strings.Clone(l.text)
			kept = append(kept, l)
		} else {
			dropped[l.template] += 1 + l.copies
		}
	}
	for i := range kept {
		kept[i].copies += dropped[kept[i].template]
		dropped[kept[i].template] = 0
	}
	r.lines = kept
	r.symbols = filter(r.symbols, func(s symbol) bool { return len(r.in(s.span)) > 0 })
	for i, s := range r.symbols {
		r.symbols[i].name = strings.Clone(s.name)
		r.symbols[i].aliases = strings.Clone(s.aliases)
		r.symbols[i].signature = strings.Clone(s.signature)
		r.symbols[i].within = strings.Clone(s.within)
	}
}

// From bytes to a text: which format it has, and the steps that each piece goes through.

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

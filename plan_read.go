// Reading a text of any size into blocks. One table says how each format is read.
// A long text goes through it a window at a time and keeps only its best blocks,
// so memory follows the budget and not the text.

package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"hash/maphash"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A format is a row of that table.
type format struct {
	kind  string // as plan.oversized has it
	form  string // what a heading says before the number of lines; "" for verbatim ranges
	start func(budget int) splitter
}

func plainSplitter(split plain) func(int) splitter { return func(int) splitter { return split } }

var (
	codeFormat     = &format{kind: "code", start: plainSplitter(splitCode)}
	configFormat   = &format{kind: "configuration", start: plainSplitter(splitCode)}
	proseFormat    = &format{kind: "prose", start: plainSplitter(splitProse)}
	dataFormat     = &format{kind: "data", start: plainSplitter(splitData)}
	notebookFormat = &format{kind: "code", form: "cells without outputs, from", start: plainSplitter(splitCode)}
	logFormat      = &format{kind: "log", form: "folded from", start: newLogSplitter}
	diffFormat     = &format{kind: "text", form: "hunks of", start: newDiffSplitter}
)

// formatsByName are tried in turn on a file's name in lower case.
var formatsByName = []struct {
	*format
	name func() *regexp.Regexp
}{
	{notebookFormat, lazyRegexp(`\.ipynb$`)},
	{logFormat, lazyRegexp(`\.(?:log|out|err)$|\.log\.`)},
	{diffFormat, lazyRegexp(`\.(?:diff|patch)$`)},
	{proseFormat, lazyRegexp(`\.(?:mdx?|markdown|rst|adoc|[rq]md|org|pod|tex|texi)$`)},
	{configFormat, lazyRegexp(`\.(?:json[c5]?|ya?ml|toml|xml|ini|cfg|conf|lock|properties)$`)},
}

// formatOf decides what a text is: by its name, or else by its opening.
func formatOf(name, opening string) *format {
	name = strings.ToLower(path.Base(name))
	for _, row := range formatsByName {
		if row.name().MatchString(name) {
			return row.format
		}
	}
	switch kinds := kindsByName(name, false, 0, kindCode|kindData); {
	case kinds&kindData != 0:
		return dataFormat
	case kinds&kindCode != 0:
		return codeFormat
	}
	format := formatByOpening(opening)
	if format == logFormat && name != "-" && len(opening) < shortLog && !strings.Contains(opening, "\x1b") {
		return configFormat // a short file gains nothing by folding, and would lose its ranges
	}
	return format
}

var (
	notebookOpening = lazyRegexp(`^\s*\{\s*"(?:cells|metadata|nbformat)\w*":(?s:.*)"cell_type"`)
	// tableOpening is a row of column names, and the start of another row.
	tableOpening = lazyRegexp(`^(?:"?[\pL_#][\pL\d_ .()/%-]*"?)?(?:[,;\t]"?[\pL_][\pL\d_ .()/%-]*"?)+\r?\n.*[,;\t]`)
	// reportLine opens with a level or a verdict, as the lines of builds and test runs do.
	reportLine = lazyRegexp(`^(?:\W{0,4}[A-Z]{3,}\b|ok |[✓✔✗✘✕]|.*\b(?:error|warning)\S*: )`)
	// proseSyntax is six plain words in a row.
	proseSyntax = lazyRegexp(`(?:[\pL']+[,.]? ){5}\pL|\p{Han}.*[，。]`)
)

// formatByOpening takes a vote among the first lines. What is neither code nor
// prose is a log, since no other form suits lines of any kind.
func formatByOpening(opening string) *format {
	raw := opening[:min(len(opening), 4*headSize)]
	opening = withoutColours(raw)
	switch {
	case diffOpening().MatchString(opening):
		return diffFormat
	case opening != raw:
		return logFormat
	case notebookOpening().MatchString(opening):
		return notebookFormat
	case tableOpening().MatchString(opening):
		return dataFormat
	}
	lines, code, prose := 0, 0, 0
	for line := range strings.Lines(opening) {
		line = strings.TrimSpace(line)
		_, role := definedName(line, false)
		switch {
		case line == "":
			continue
		case withoutStamp(line) != line || hasAnyPrefix(line, `{"`, "at ") || reportLine().MatchString(line):
		case role == definer || role == container || strings.IndexByte("{;", line[len(line)-1]) >= 0,
			hasAnyPrefix(line, "return ", "import ", "//", "}", "<", `"`) || strings.Contains(line, " = "):
			code++
		case hasAnyPrefix(line, "```", "## ") || isNameByte(line[0]) && proseSyntax().MatchString(line):
			prose++
		}
		lines++
	}
	switch {
	case 3*prose > lines && prose > code:
		return proseFormat
	case 4*code >= lines:
		return codeFormat
	}
	return logFormat
}

// A digest is what identifies a text, gathered from its chunks.
type digest struct {
	lines       int
	fingerprint uint64 // the same for equal files, and much quicker than SHA-256
	sha256      string // only if it was asked for
}

type digester struct {
	quick    maphash.Hash
	secure   hash.Hash // nil if no SHA-256 is wanted
	newlines int
	midLine  bool
}

var fingerprintSeed = maphash.MakeSeed()

func newDigester(wantSHA bool) *digester {
	d := &digester{}
	d.quick.SetSeed(fingerprintSeed)
	if wantSHA {
		d.secure = sha256.New()
	}
	return d
}

func (d *digester) write(stored, text []byte) {
	d.quick.Write(stored)
	if d.secure != nil {
		d.secure.Write(stored)
	}
	d.newlines += bytes.Count(text, []byte("\n"))
	if len(text) > 0 {
		d.midLine = text[len(text)-1] != '\n'
	}
}

func (d *digester) sum() digest {
	sum := digest{lines: d.newlines, fingerprint: d.quick.Sum64()}
	if d.midLine {
		sum.lines++
	}
	if d.secure != nil {
		sum.sha256 = hex.EncodeToString(d.secure.Sum(nil))
	}
	return sum
}

// A lineBuffer regroups chunks into whole lines. Only a line that is longer than
// a chunk comes in several parts.
type lineBuffer struct{ rest []byte }

func (b *lineBuffer) write(text []byte, last bool, use func(lines []byte)) {
	if len(b.rest) > 0 {
		b.rest = append(b.rest, text...)
		text = b.rest
	}
	if last {
		use(text)
		return
	}
	end := bytes.LastIndexByte(text, '\n') + 1
	if len(text)-end > chunkSize {
		end += cutPoint(string(text[end:]))
	}
	use(text[:end])
	b.rest = append(b.rest[:0], text[end:]...)
}

// A cell is one of a notebook's, with the lines of the file that hold its source.
type cell struct {
	span
	kind   string
	source []byte
}

// A cellReader picks the cells out of a notebook's JSON as it streams by. The
// standard decoder would hold each picture in memory.
type cellReader struct {
	cell
	newlines          int
	depth, cellDepth  int
	key               string // of the cell's member that is being read
	literal           []byte // the latest string, if it is short or wanted
	inString, escaped bool
}

func (r *cellReader) write(text []byte, use func(cell)) {
	const longestKey = 20
	for _, c := range text {
		isWanted := r.key == "source" || r.key == "input" || r.key == "cell_type"
		switch {
		case r.inString:
			if len(r.literal) < longestKey || isWanted && len(r.literal) < windowSize {
				r.literal = append(r.literal, c)
			}
			r.inString = r.escaped || c != '"'
			r.escaped = !r.escaped && c == '\\'
			if !r.inString && isWanted {
				r.addLiteral()
			}
		case c == '"':
			r.inString = true
			r.literal = append(r.literal[:0], c)
		case c == '\n':
			r.newlines++
		case c == ':' && r.cellDepth == 0 && string(r.literal) == `"cells"`:
			r.cellDepth = r.depth + 2
		case c == ':' && r.depth == r.cellDepth:
			r.key = strings.Trim(string(r.literal), `"`)
		case c == '{' || c == '[':
			r.depth++
		case c == ',' && r.depth == r.cellDepth:
			r.key = ""
		case c == '}' || c == ']':
			r.depth--
			if r.depth < r.cellDepth && r.kind != "" {
				use(r.cell)
				r.cell, r.key = cell{}, ""
			}
		}
	}
}

func (r *cellReader) addLiteral() {
	var value string
	json.Unmarshal(r.literal, &value) // one that is broken adds nothing
	if r.key == "cell_type" {
		r.kind = value
	} else if len(r.source) < windowSize {
		r.source = append(r.source, value...)
		r.span = span{cmp.Or(r.first, r.newlines+1), r.newlines + 1}
	}
}

// A splitText is a text as its blocks: all of them, or the best of a long one.
type splitText struct {
	*format
	splitter
	digest
	blocks      []*block
	heads       []head // in order; of a long text, the largest
	count       int    // of all blocks, with those that were given up
	isMasked    bool
	holdsSecret bool // if only in what is never shown, such as a notebook's outputs
	isCleaned   bool // of colours and the like
}

func (t *splitText) isComplete() bool { return len(t.blocks) == t.count }

// A textReader makes a splitText from chunks.
type textReader struct {
	splitText
	name      string
	est       Estimator
	budget    int64
	checkOnly bool           // look for secrets, and make no blocks
	match     func([]*block) // sets them against the need

	digester *digester
	setting  setting
	behind   string // the end of what was masked last
	buffer   lineBuffer
	cells    cellReader
	pending  []byte
	newlines int  // before pending
	midLine  bool // pending starts within a line
}

// A window holds a file of the usual size limit whole. Its lines are limited too,
// since each may become a block.
const (
	windowSize  = 1 << 20
	windowLines = 1 << 15
)

// blockSize returns the bytes above which a block is split again. A small budget
// takes small blocks, so that several fit.
func (r *textReader) blockSize() int {
	if r.format == diffFormat { // a hunk is cut only if it could never fit
		return int(min(windowSize, max(float64(r.budget)/r.est.Scale, 40)))
	}
	return int(min(3000, max(0.6*float64(r.budget)/r.est.Scale, 40)))
}

func (r *textReader) write(stored, text []byte, last bool) {
	if r.digester == nil {
		r.digester = newDigester(!r.checkOnly)
		r.format = cmp.Or(r.format, formatOf(r.name, string(text)))
		r.splitter = r.start(int(min(float64(r.budget)/r.est.Scale, windowSize)))
	}
	r.digester.write(stored, text)
	if r.format == notebookFormat {
		r.cells.write(text, r.addCell)
		r.lookAt(string(text))
	} else {
		r.buffer.write(text, last, func(lines []byte) {
			r.pending = append(r.pending, bytes.ToValidUTF8(lines, []byte("\uFFFD"))...)
		})
	}
	for len(r.pending) > windowSize || last && len(r.pending) > 0 {
		r.addWindow()
		if len(r.pending) > 0 {
			r.prune()
		}
	}
	if last {
		r.digest = r.digester.sum()
		r.weigh(r.blocks)
	}
}

// addWindow takes the next window from what is pending.
func (r *textReader) addWindow() {
	ahead := string(first(r.pending, windowSize+1))
	end, lines := 0, 0
	for line := range strings.Lines(ahead) {
		if lines == windowLines || end+len(line) > windowSize {
			break
		}
		end += len(line)
		lines++
	}
	if end == 0 {
		end = cutPoint(ahead[:windowSize])
	}
	text := r.clean(ahead[:end])
	r.isCleaned = r.isCleaned || len(text) < end
	if len(text) < end && strings.Contains(ahead[:end], "\r") {
		r.lookAt(ahead[:end])
	}
	text = r.mask(text)
	r.pending = r.pending[end:]
	if r.checkOnly || text == "" {
		return
	}
	blocks := r.split(newWindow(text, r.newlines+1, r.blockSize()))
	blocks = r.fitting(blocks)
	for _, b := range blocks {
		b.first, b.midLine = r.newlines+1, r.midLine
		b.last = b.first + strings.Count(strings.TrimSuffix(b.text, "\n"), "\n")
		r.newlines += strings.Count(b.text, "\n")
		r.midLine = b.text != "" && !strings.HasSuffix(b.text, "\n")
	}
	r.add(blocks)
}

// mask comes before any splitting, so that no block can start in the middle of a key.
func (r *textReader) mask(text string) string {
	masked, after := maskSecrets(r.behind+text, r.setting)
	for range strings.Count(r.behind, "\n") {
		_, masked, _ = strings.Cut(masked, "\n")
	}
	r.setting, r.behind = after, ""
	if tail := text[max(len(text)-1000, 0):]; strings.HasSuffix(tail, "\n") && after != inSecretHunk {
		r.behind = strings.Clone(tail[strings.IndexByte(tail, '\n')+1:])
	}
	r.isMasked = r.isMasked || masked != text
	r.holdsSecret = r.holdsSecret || r.isMasked
	return masked
}

// lookAt searches what no text shows, but a list would hand on.
func (r *textReader) lookAt(stored string) {
	masked, _ := maskSecrets(stored, inSample)
	r.holdsSecret = r.holdsSecret || masked != stored
}

// addCell splits a cell as code or as prose. Its blocks have the cell's lines.
func (r *textReader) addCell(c cell) {
	source := r.mask(string(c.source))
	r.newlines++ // which here counts cells
	if len(bytes.TrimSpace(c.source)) == 0 || r.checkOnly {
		return
	}
	split := splitProse
	if c.kind == "code" {
		split = splitCode
	}
	blocks := r.fitting(split(newWindow(endLine(source), c.first, r.blockSize())))
	blocks[0].text = fmt.Sprintf("# cell %d, %s\n%s", r.newlines, visible(clip(c.kind, 20)), blocks[0].text)
	for _, b := range blocks {
		b.first, b.last, b.isLicence = c.first, c.last, false
	}
	r.add(blocks)
	if r.count%windowLines < len(blocks) {
		r.prune()
	}
}

// fitting cuts into runs the blocks that their splitter found no way to divide.
func (r *textReader) fitting(blocks []*block) (all []*block) {
	for _, b := range blocks {
		all = append(all, b)
		if len(b.text) <= 2*r.blockSize() {
			continue
		}
		pieces := runs(b.text, r.blockSize()/2)
		b.text = pieces[0]
		for _, piece := range pieces[1:] {
			next := &block{text: piece, within: b.within, isLicence: b.isLicence, detail: b.detail}
			if b.needs != nil { // nor does it make sense without its own start
				next.needs = all[len(all)-1]
			}
			all = append(all, next)
		}
	}
	return all
}

func (r *textReader) add(blocks []*block) {
	for _, b := range blocks {
		b.order = r.count
		r.count++
		r.heads = append(r.heads, b.heads...)
	}
	r.match(blocks)
	r.blocks = append(r.blocks, blocks...)
}

// prune keeps the blocks that could fill the budget twice, and the largest heads.
func (r *textReader) prune() {
	const leastTokens, mostHeads = 4, 4096
	r.weigh(r.blocks)
	for _, b := range slices.Backward(r.blocks) {
		if b.needs != nil {
			b.needs.worth = max(b.needs.worth, b.worth)
		}
	}
	slices.SortFunc(r.blocks, byWorth)
	kept := 0
	for spent := int64(0); kept < len(r.blocks) && spent/2 < r.budget; kept++ {
		b := r.blocks[kept]
		if b.tokens == 0 {
			b.text, b.within = strings.Clone(b.text), strings.Clone(b.within) // which frees the window
		}
		spent += max(b.price(r.est), leastTokens)
	}
	r.blocks = slices.Delete(r.blocks, kept, len(r.blocks))
	slices.SortFunc(r.blocks, func(a, b *block) int { return a.order - b.order })
	r.heads = largestHeads(r.heads, mostHeads)
}

func longerHeadFirst(a, b head) int { return b.lines() - a.lines() }

// largestHeads returns the n that stand for the most lines, in their order.
func largestHeads(heads []head, n int) []head {
	heads = slices.SortedStableFunc(slices.Values(heads), longerHeadFirst)
	return slices.SortedStableFunc(slices.Values(first(heads, n)), func(a, b head) int { return a.line - b.line })
}

// linesOf returns those of a span that the blocks still hold.
func (t *splitText) linesOf(lines span) string {
	var out strings.Builder
	for _, b := range filter(t.blocks, func(b *block) bool { return b.overlaps(lines) }) {
		number := b.first
		for line := range strings.Lines(b.text) {
			if lines.first <= number && number <= lines.last {
				out.WriteString(line)
			}
			number++
		}
	}
	return out.String()
}

// ownTests returns the lines of a module of tests, which some languages keep beside the code.
func (t *splitText) ownTests() span {
	tests := find(t.heads, func(h head) bool { return h.name == "tests" && h.depth == 0 })
	return span{tests.first, tests.last}
}

// ownHeads leaves out those of its tests.
func (t *splitText) ownHeads() []head {
	tests := t.ownTests()
	return filter(t.heads, func(h head) bool { return h.line < tests.first || h.line > tests.last || h.name == "tests" })
}

// shortLog is the bytes up to which a log is worth showing whole.
const shortLog = 3000

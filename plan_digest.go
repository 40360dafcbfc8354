// One pass over a text of any size, which keeps its best parts in bounded memory.

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A lineRange is a run of lines in a file, counted from 1, both ends included.
type lineRange struct {
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Tokens    int64  `json:"tokens"`
}

func (r lineRange) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s:%d-%d", r.Path, r.StartLine, r.EndLine), ":")
}

// A piece is a part of a text that can be shown or named without the rest.
type piece struct {
	order      int // among the pieces of its kind, from the start of the text
	start, end int // lines
	text       []byte
	worth      float64
	// Whether it starts or ends within a line, because that line is very long.
	cutStart, cutEnd bool
}

func byWorth(a, b *piece) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.order-b.order) }

func byOrder(a, b *piece) int { return a.order - b.order }

// A shortlist holds the best pieces that it was given, and at times twice as many.
type shortlist struct {
	pieces []*piece
	most   int
	added  int
}

func (s *shortlist) add(p *piece) {
	if len(s.pieces) == 2*s.most {
		slices.SortFunc(s.pieces, byWorth)
		s.pieces = slices.Clone(s.pieces[:s.most])
		slices.SortFunc(s.pieces, byOrder)
	}
	p.order = s.added
	s.added++
	s.pieces = append(s.pieces, p)
}

// A digest is what can be said of a text that is too large to take whole.
type digest struct {
	profile
	file   *file
	runs   runList
	spans  spanList
	shapes shapeList

	meter  meter
	number int  // of the current line
	open   bool // some of that line has come
}

// write takes whole lines, and cuts those that are too long to be one piece.
func (d *digest) write(lines []byte, last bool) {
	for len(lines) > 0 {
		size := bytes.IndexByte(lines[:min(len(lines), d.runs.longest)], '\n') + 1
		if size == 0 && len(lines) > d.runs.longest {
			size = cutPoint(lines[:d.runs.longest])
		} else if size == 0 {
			size = len(lines)
		}
		if !d.open {
			d.number++
		}
		line := piece{start: d.number, end: d.number, text: lines[:size], cutStart: d.open}
		lines = lines[size:]
		line.cutEnd = line.text[size-1] != '\n' && (len(lines) > 0 || !last)
		d.open = line.cutEnd

		before := d.meter.cost()
		d.meter.write(line.text, size)
		cost := d.meter.cost() - before
		d.runs.add(line)
		d.spans.add(line, cost)
		d.shapes.add(line, cost)
	}
	if last {
		d.runs.close()
	}
}

// A runList cuts a text into runs of lines of about one size, and weighs them
// against a need. Fixed runs find a fix more often than runs cut at definitions.
type runList struct {
	shortlist
	size    int     // the most bytes in a run of several lines
	longest int     // and in one of a single line
	search  *search // nil with no need, and then the first runs are the best
	weights []float64
	frames  []int

	open     piece
	previous *piece
	own      float64 // what previous is worth without its neighbours
}

// frameWorth puts the run that holds a frame's line before any other.
const frameWorth = 1e9

func (r *runList) add(line piece) {
	if len(r.open.text)+len(line.text) > r.size || line.cutStart || r.open.cutStart {
		r.close()
	}
	if len(r.open.text) == 0 {
		r.open.start = line.start
		r.open.cutStart = line.cutStart
	}
	r.open.text = append(r.open.text, line.text...)
	r.open.end = line.end
	r.open.cutEnd = line.cutEnd
}

func (r *runList) close() {
	const (
		saturation = 1.2
		spill      = 0.1 // of a run's worth, to its neighbours: they are its context
	)
	if len(r.open.text) == 0 {
		return
	}
	run := r.open
	run.text = slices.Clone(run.text)
	r.open = piece{text: r.open.text[:0]}
	own := 0.0
	if r.search != nil {
		r.search.write(run.text)
		for _, h := range r.search.take() {
			own += r.weights[h.term] * float64(h.count) / (float64(h.count) + saturation)
		}
	}
	run.worth = own + spill*r.own
	if r.previous != nil {
		r.previous.worth += spill * own
	}
	if slices.ContainsFunc(r.frames, func(line int) bool {
		return run.start <= line && line <= run.end
	}) {
		run.worth += frameWorth
	}
	r.previous = &run
	r.own = own
	r.shortlist.add(&run)
}

// A spanList covers a text with ranges that each fit a number of tokens.
type spanList struct {
	est      Estimator
	most     int64
	ranges   []lineRange
	left     int   // lines that no range holds
	cost     int64 // of the last range
	lineCost int64 // of the current line so far
}

// maxSpans bounds the memory for an endless stream.
const maxSpans = 100_000

func (s *spanList) add(line piece, cost int64) {
	s.lineCost += cost
	if line.cutEnd {
		return
	}
	cost = s.lineCost
	s.lineCost = 0
	last := len(s.ranges) - 1
	switch longer := s.est.round(s.cost + cost); {
	case last >= 0 && s.ranges[last].EndLine == line.end-1 && longer <= s.most:
		s.cost += cost
		s.ranges[last].EndLine = line.end
		s.ranges[last].Tokens = longer
	case s.est.round(cost) <= s.most && len(s.ranges) < maxSpans:
		s.cost = cost
		s.ranges = append(s.ranges, lineRange{
			StartLine: line.end,
			EndLine:   line.end,
			Tokens:    s.est.round(cost),
		})
	default:
		s.left++
	}
}

// A shapeList tells which lines repeat an earlier one but for digits and times.
type shapeList struct {
	counts     map[uint64]int
	repeats    int
	uniqueCost int64 // of the first line of each shape

	shape    uint64 // of the current line so far
	lineCost int64
}

// maxShapes bounds the memory for a huge log. A shape that first appears after so
// many others counts as new each time, so a saving is never overstated.
const maxShapes = 1 << 16

func (s *shapeList) add(line piece, cost int64) {
	if !line.cutStart {
		s.shape = 0
		s.lineCost = 0
	}
	s.shape = addShape(s.shape, line.text)
	s.lineCost += cost
	switch {
	case line.cutEnd:
	case s.counts[s.shape] > 0:
		s.counts[s.shape]++
		s.repeats++
	default:
		s.uniqueCost += s.lineCost
		if len(s.counts) < maxShapes {
			s.counts[s.shape] = 1
		}
	}
}

const timeWords = " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM "

// addShape hashes text without its blanks, and with one mark for each number,
// time or hexadecimal id, such as 12.5, Mar  3 09:15:00 and 9f-3e.
func addShape(shape uint64, text []byte) uint64 {
	const prime = 1099511628211 // FNV's
	inNumber := false
	for i := 0; i < len(text); {
		end := max(skipWhile(text, i, func(b byte) bool { return asciiClasses[b] != notInWord }), i+1)
		word := text[i:end]
		if isVarying(word) {
			word = []byte("0")
		}
		for _, b := range word {
			isDigit := asciiClasses[b] == digit
			if b <= ' ' || inNumber && (isDigit || strings.IndexByte(".,:/-", b) >= 0) {
				continue
			}
			if isDigit {
				b = '0'
			}
			shape = (shape ^ uint64(b)) * prime
			inNumber = isDigit
		}
		i = end
	}
	return shape
}

func isVarying(word []byte) bool {
	if len(word) < 2 {
		return false
	}
	if len(word) <= 3 && asciiClasses[word[0]] == upper {
		at := strings.Index(timeWords, string(word))
		return at > 0 && timeWords[at-1] == ' ' && timeWords[at+len(word)] == ' '
	}
	word = bytes.TrimPrefix(word, []byte("0x"))
	isHex := func(b byte) bool { return asciiClasses[b] == digit || 'a' <= b|0x20 && b|0x20 <= 'f' }
	return skipWhile(word, 0, isHex) == len(word) &&
		(len(word) >= 8 || bytes.ContainsAny(word, "0123456789"))
}

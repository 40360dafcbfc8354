// One pass over a text of any size, which keeps its best parts in bounded memory.

package main

import (
	"bytes"
	"fmt"
	"slices"
)

// A digest is what can be said of a text that is too large to take whole.
type digest struct {
	profile
	file    *file
	runs    runList
	spans   spanList
	shapes  shapeList
	outline outlineList

	meter  meter
	number int  // of the current line
	open   bool // some of that line has come
}

// isAbridged reports whether shapes or an outline were cut to bound the memory.
func (d *digest) isAbridged() bool {
	return d.shapes.missed > 0 || d.outline.added > len(d.outline.pieces)
}

// write takes whole lines, and cuts those that are too long to be one piece.
func (d *digest) write(lines []byte, last bool) {
	for len(lines) > 0 {
		size := bytes.IndexByte(first(lines, d.runs.longest), '\n') + 1
		if size == 0 && len(lines) > d.runs.longest {
			size = chunkCut(lines[:d.runs.longest])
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
		if d.outline.most > 0 && d.file.kinds&(kindCode|kindDocs) != 0 {
			d.outline.add(line)
		}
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
	const spill = 0.1 // of a run's worth, to its neighbours: they are its context
	if len(r.open.text) == 0 {
		return
	}
	run := r.open
	run.text = slices.Clone(run.text)
	r.open = piece{text: r.open.text[:0]}
	own := r.weigh(run.text)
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

// weigh returns how much a short text bears on the need.
func (r *runList) weigh(text []byte) (worth float64) {
	const saturation = 1.2
	if r.search == nil {
		return 0
	}
	r.search.write(text)
	for _, h := range r.search.take() {
		worth += r.weights[h.term] * float64(h.count) / (float64(h.count) + saturation)
	}
	return worth
}

// withGaps returns a run with those between it and a near one that is taken, since
// a gap of a few lines costs less than another heading. It also says how many
// taken runs it would join.
func (r *runList) withGaps(run *piece, gap int, taken map[*piece]bool) (runs []*piece, joins int) {
	const mostBetween = 100 // fragments of a few very long lines
	at, _ := slices.BinarySearchFunc(r.pieces, run, byOrder)
	runs = []*piece{run}
	for _, step := range []int{-1, 1} {
		var between []*piece
		for i := at + step; i >= 0 && i < len(r.pieces); i += step {
			other := r.pieces[i]
			isNext := other.order-run.order == i-at // and none between them was given up
			if !isNext || max(other.start-run.end, run.start-other.end) > gap+1 ||
				len(between) > mostBetween {
				break
			}
			if taken[other] {
				runs = append(runs, between...)
				joins++
				break
			}
			between = append(between, other)
		}
	}
	return runs, joins
}

// An outlineList gathers the lines that define names, or in prose head sections.
// The outermost are worth most.
type outlineList struct {
	shortlist
	isProse  bool
	inFence  bool
	previous []byte // the line before, which an underline would make a heading
}

func (o *outlineList) add(line piece) {
	const width = 160
	text, number := bytes.TrimRight(line.text, " \t\r\n"), line.start
	depth := headingDepth(text)
	switch {
	case line.cutStart || line.cutEnd:
		return
	case !o.isProse:
		depth = definitionDepth(text)
	case bytes.HasPrefix(text, []byte("```")):
		o.inFence = !o.inFence
	case o.inFence:
		depth = -1
	case isUnderline(text, o.previous):
		text = o.previous
		number--
		depth = 2
	}
	if depth >= 0 {
		shown := fmt.Appendf(nil, "%d: %s\n", number, clipLine(text, width))
		o.shortlist.add(&piece{text: shown, worth: 1 / float64(1+depth)})
	}
	if o.isProse {
		o.previous = append(o.previous[:0], text...)
	}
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

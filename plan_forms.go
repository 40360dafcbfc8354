// The forms in which a file that does not fit whole is shown. Each offers pieces,
// and the best that fit are written in their order.

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"
)

// A form is one way to reduce a text.
type form struct {
	name   string // as a heading has it, before the number of lines; "" for lines verbatim
	legend string // what a reader must know of it
	suits  func(*digest) bool
	pieces func(context.Context, *digest) []*piece
}

// The first form that suits a file, and has a piece that fits, is taken.
var forms = []*form{
	{
		name:   "cells without outputs, from",
		suits:  func(d *digest) bool { return isNotebook(d.file) },
		pieces: cellsOf,
	},
	{
		name:   "folded from",
		legend: "A folded log has the first line of each shape, after its number and ×count; digits and times vary.",
		suits:  isLog,
		pieces: shapesOf,
	},
	bestRanges,
	{
		name:   "outline of",
		legend: "An outline has only definitions or headings, each after its line number.",
		suits:  func(d *digest) bool { return d.outline.added > 0 },
		pieces: func(_ context.Context, d *digest) []*piece { return d.outline.pieces },
	},
	firstLines,
}

var (
	bestRanges = &form{suits: matchesNeed, pieces: runsOf}
	firstLines = &form{suits: func(*digest) bool { return true }, pieces: runsOf}
)

func runsOf(_ context.Context, d *digest) []*piece { return d.runs.pieces }

func isNotebook(f *file) bool { return strings.EqualFold(path.Ext(f.Path), ".ipynb") }

func matchesNeed(d *digest) bool { return len(d.file.hits) > 0 || d.file.frames != nil }

// isLog goes by the name, or by many lines of few shapes.
func isLog(d *digest) bool {
	content := contentOf(d.file)
	mayBeLog := content == "prose" && path.Ext(d.file.Path) == ".txt" ||
		content == "code" && d.file.kinds&kindCode == 0
	isLogByName := content == "log" || d.file.from.isStdin
	return d.lines > 1 && (isLogByName || mayBeLog && !matchesNeed(d) && 2*d.shapes.repeats > d.lines)
}

// shapesOf puts the need's matches first, then rare shapes, and among those the
// lines that report a fault.
func shapesOf(_ context.Context, d *digest) (pieces []*piece) {
	for _, s := range d.shapes.shapes {
		p := s.piece
		p.text = fmt.Appendf(nil, "%d ×%d: %s\n", s.start, s.count, s.text)
		p.worth = 1000*s.worth + 1/float64(s.count)
		if s.alarming {
			p.worth += 0.5
		}
		pieces = append(pieces, &p)
	}
	return pieces
}

// A cell is one of a notebook's. Its source is a string, or a list of lines.
type cell struct {
	Type   string `json:"cell_type"`
	Source json.RawMessage
}

// cellsOf reads a notebook a cell at a time, so outputs are never all in memory.
// It gives none if the file is not the one that the digest was made of.
func cellsOf(ctx context.Context, d *digest) (pieces []*piece) {
	in, out := io.Pipe()
	again := newReading(false, func(lines []byte, _ bool) { out.Write(lines) })
	go func() { out.CloseWithError(again.readFile(ctx, d.file)) }()
	dec := json.NewDecoder(in)
	if seekCells(dec) {
		for number := 1; dec.More(); number++ {
			var c cell
			if dec.Decode(&c) != nil {
				break
			}
			pieces = c.appendPieces(pieces, number, &d.runs)
		}
	}
	if _, err := io.Copy(io.Discard, in); err != nil || again.fingerprint != d.fingerprint {
		return nil
	}
	return pieces
}

// seekCells moves to the first element of the top object's "cells".
func seekCells(dec *json.Decoder) bool {
	if open, _ := dec.Token(); open != json.Delim('{') {
		return false
	}
	for dec.More() {
		if key, _ := dec.Token(); key == "cells" {
			open, _ := dec.Token()
			return open == json.Delim('[')
		}
		if dec.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return false
}

// appendPieces cuts a long cell as runs would be cut, and weighs each part.
func (c cell) appendPieces(pieces []*piece, number int, runs *runList) []*piece {
	var source stringList
	if c.Source == nil || json.Unmarshal(c.Source, &source) != nil {
		return pieces
	}
	var p *piece
	note := c.Type
	for line := range strings.Lines(strings.Join(source, "")) {
		if p == nil || len(p.text)+len(line) > runs.size {
			p = &piece{order: len(pieces), text: fmt.Appendf(nil, "# cell %d, %s\n", number, note)}
			pieces = append(pieces, p)
			note = "continued"
		}
		p.text = append(p.text, clipLine([]byte(line), runs.longest)+"\n"...)
		p.worth += runs.weigh([]byte(line))
	}
	return pieces
}

// Pieces of a text: ranges of lines, and lists that keep only the best.

package main

import (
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

func (r lineRange) lines() string { return fmt.Sprintf("%d-%d", r.StartLine, r.EndLine) }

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

// joined returns the runs in order, with neighbours made into one.
func joined(runs []*piece) (all []*piece) {
	next := -1
	for _, run := range slices.SortedFunc(slices.Values(runs), byOrder) {
		if run.order != next {
			all = append(all, &piece{order: run.order, start: run.start, cutStart: run.cutStart})
		}
		last := all[len(all)-1]
		last.text = append(last.text, run.text...)
		last.end = run.end
		last.cutEnd = run.cutEnd
		last.worth = max(last.worth, run.worth)
		next = run.order + 1
	}
	return all
}

// clipLine returns a line without its end, and marks where it cuts one that is too long.
func clipLine(line []byte, width int) string {
	if len(line) > width {
		return strings.ToValidUTF8(string(line[:width]), "") + "…"
	}
	return strings.TrimRight(string(line), " \t\r\n")
}

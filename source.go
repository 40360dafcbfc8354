// A source is a text that has been read, masked and outlined. Every file, stream and query
// becomes a source.

package main

import (
	"sort"
)

// A source holds masked lines and their outline. Of a huge text it holds only the best lines,
// so its lines may have gaps. It does not change once it has been read.
type source struct {
	path    string // as a report spells it; "" if it is no file
	format  *format
	lines   []line
	symbols []symbol    // in order, each before the symbols inside it
	parents []int       // as [parentsOf] gives them
	logs    []span      // output that was pasted into prose
	changes []*fileDiff // what any diff in it does to each file

	// These count what was read, including anything that was then dropped.
	numIndexes, numLines, numSymbols int

	licenceEnd  int  // the last index of an opening comment that gives a licence, or 0
	testModule  span // the module of tests that languages such as Rust keep beside the code
	sha256      string
	isMasked    bool
	holdsSecret bool     // it is masked, or has a secret in a part that is never shown, such as a notebook's output
	alterations []string // the other ways in which it differs from what is stored
}

// newSource returns a source for a text that the program made, and that needs no masks.
func newSource(path string, f *format, body string) *source {
	lines := linesOf(body, 0, 0)
	return &source{path: path, format: f, lines: lines, numIndexes: len(lines), numLines: len(lines)}
}

func (s *source) isEmpty() bool { return s.numIndexes == 0 }

func (s *source) isFile() bool { return s.path != "" }

// isVerbatim reports whether a reply shows the source as numbered ranges of its lines.
func (s *source) isVerbatim() bool { return s.format.form == "" && s.isFile() }

// isComplete reports whether the source still has all of its lines.
func (s *source) isComplete() bool { return len(s.lines) == s.numIndexes }

func (s *source) all() span { return span{1, s.numIndexes} }

func (s *source) afterLicence() span { return span{s.licenceEnd + 1, s.numIndexes} }

// in returns the lines of a span that the source still holds.
func (s *source) in(indexes span) []line {
	position := func(index int) int {
		if s.isComplete() {
			return min(max(index-1, 0), len(s.lines))
		}
		return sort.Search(len(s.lines), func(i int) bool { return s.lines[i].index >= index })
	}
	return s.lines[position(indexes.first):position(max(indexes.last+1, indexes.first))]
}

// numbered returns the lines that have the given line numbers.
func (s *source) numbered(numbers span) []line {
	position := func(number int) int {
		return sort.Search(len(s.lines), func(i int) bool { return s.lines[i].number >= number })
	}
	return s.lines[position(numbers.first):position(max(numbers.last+1, numbers.first))]
}

// text returns the lines of a span as one string.
func (s *source) text(indexes span) string { return joined(s.in(indexes)) }

func (s *source) bytesIn(indexes span) (size int) {
	for _, l := range s.in(indexes) {
		size += len(l.text)
	}
	return size
}

// symbolAround returns the innermost symbol that holds a span and that accept takes.
// If there is none, the result has no name.
func (s *source) symbolAround(indexes span, accept func(symbol) bool) symbol {
	end := sort.Search(len(s.symbols), func(i int) bool { return s.symbols[i].first > indexes.first })
	for i := end - 1; i >= 0; i = s.parents[i] {
		if s.symbols[i].holds(indexes) && accept(s.symbols[i]) {
			return s.symbols[i]
		}
	}
	return symbol{}
}

// ownerOf returns the definition that some lines are, or are a part of.
func (s *source) ownerOf(indexes span) symbol {
	lines := withoutBlankEnds(s.in(indexes))
	for len(lines) > 1 && len(lines[len(lines)-1].trimmed()) <= 3 { // what closes a class may follow its last method
		lines = lines[:len(lines)-1]
	}
	return s.symbolAround(spanOf(lines), symbol.hasBody)
}

// changedLines returns the lines that a diff adds to a file or removes from it, with their
// signs. It returns none for a file that is noise.
func (s *source) changedLines(change *fileDiff) (lines []string) {
	if change.isNoise() {
		return nil
	}
	for _, h := range change.hunks {
		for _, l := range h.parseLines(s.in(h.span)) {
			if l.sign() != ' ' {
				lines = append(lines, string(l.sign())+l.code)
			}
		}
	}
	return lines
}

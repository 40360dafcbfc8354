// Lines, and ranges of lines.

package main

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A line is a line of a source, or one part of a very long line. Only the last part has the
// line break. An index counts parts, and a number counts the lines as they are stored.
type line struct {
	text          string
	index, number int  // both from 1; the parts of a line share its number
	continuesLine bool // it is a part of a long line, and not the first

	// These are set only in a log.
	template uint64  // the same for lines that differ only in digits, times and ids
	copies   int     // how many more lines with its template were dropped to save memory
	fault    float32 // 1 if it reports a failure, and less if it may
	isPass   bool    // it reports a test that passed
}

func (l *line) at() span { return span{l.index, l.index} }

func (l *line) trimmed() string { return strings.TrimSpace(l.text) }

// A span is a range of lines, with both ends included. It holds indexes unless its
// description says that it holds line numbers.
type span struct{ first, last int }

func (s span) size() int { return s.last - s.first + 1 }

func (s span) holds(other span) bool { return s.first <= other.first && other.last <= s.last }

func (s span) overlaps(other span) bool { return s.first <= other.last && other.first <= s.last }

func (s span) String() string { return fmt.Sprintf("%d-%d", s.first, s.last) }

// linesOf splits a text into lines, which are counted on from the given index and number.
// A very long line becomes several parts, so that a reply can show just one part.
func linesOf(body string, lastIndex, lastNumber int) []line {
	const longLine, part = 1000, 200 // bytes
	lines := make([]line, 0, strings.Count(body, "\n")+1)
	number := lastNumber
	for rest := range strings.Lines(body) {
		number++
		for size := len(rest); rest != ""; {
			end := len(rest)
			if size > longLine && end > part+part/2 {
				end = cutPoint(rest[:part])
			}
			lines = append(lines, line{text: rest[:end], index: lastIndex + len(lines) + 1, number: number,
				continuesLine: len(rest) < size})
			rest = rest[end:]
		}
	}
	return lines
}

// cutPoint returns an offset shortly before the end of a text at which to cut it: between
// words if possible, and otherwise between characters. A key that is cut in two could not be masked.
func cutPoint(text string) int {
	near := max(len(text)-200, len(text)/2, 1)
	for _, separators := range []string{" \t,", `"';:`} {
		if at := strings.LastIndexAny(text[near:], separators); at >= 0 {
			return near + at
		}
	}
	end := len(text) - 1
	for end > near && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// spanOf returns the indexes of some consecutive lines. For no lines the span is empty.
func spanOf(lines []line) span {
	if len(lines) == 0 {
		return span{1, 0}
	}
	return span{lines[0].index, lastItem(lines).index}
}

// numbersOf returns the line numbers of some consecutive lines. For no lines the span is empty.
func numbersOf(lines []line) span {
	if len(lines) == 0 {
		return span{1, 0}
	}
	return span{lines[0].number, lastItem(lines).number}
}

// joined returns the text of some lines.
func joined(lines []line) string {
	size := 0
	for i := range lines {
		size += len(lines[i].text)
	}
	var all strings.Builder
	all.Grow(size)
	for i := range lines {
		all.WriteString(lines[i].text)
	}
	return all.String()
}

func withoutBlankEnds(lines []line) []line {
	for len(lines) > 0 && lines[0].trimmed() == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].trimmed() == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// Snippets: ranges of a source with a score, and the ways to make them around a line.

package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A snippet is some lines of a source that are shown together or not at all. Snippets may overlap.
type snippet struct {
	source *source
	span
	score  float64     // from 0 to 1
	header span        // lines without which it makes no sense, such as a table's first row
	listed *listedLine // if it is one line in a list or an outline, and not a range of code
}

// A listedLine is how a single line is shown after its number.
type listedLine struct {
	heading string // of the list that it is in; "" for a line of its file's outline
	owner   string // the name of the definition that it is in
	text    string
}

// String returns what follows the line's number.
func (l listedLine) String() string { return prefixed(" ", l.owner) + ": " + l.text }

func higherScoreFirst(a, b snippet) int { return cmp.Compare(b.score, a.score) }

func newSnippet(s *source, indexes span, score float64) snippet {
	if s.format == dataFormat {
		return snippet{source: s, span: indexes, score: score, header: span{1, 1}}
	}
	return snippet{source: s, span: indexes, score: score}
}

// scaled returns the snippets with their scores multiplied by a factor.
func scaled(snippets []snippet, factor float64) []snippet {
	return mapped(snippets, func(s snippet) snippet {
		s.score *= factor
		return s
	})
}

// withScore returns the snippets with one score for all, so that packing keeps their order.
func withScore(snippets []snippet, score float64) []snippet {
	return mapped(snippets, func(s snippet) snippet {
		s.score = score
		return s
	})
}

// openings returns ever longer starts of a span with ever lower scores, so that packing takes
// as much of the span as fits.
func openings(s *source, indexes span, score float64) (snippets []snippet) {
	for size := 4; size < indexes.size(); size += size / 2 {
		snippets = append(snippets, newSnippet(s, span{indexes.first, indexes.first + size - 1}, score/float64(1+len(snippets))))
	}
	return append(snippets, newSnippet(s, indexes, score/float64(1+len(snippets))))
}

// singleLine returns a line for the list with the given heading.
func singleLine(s *source, l line, heading string, score float64) snippet {
	owner := s.symbolAround(l.at(), func(d symbol) bool { return d.head != l.index && d.hasBody() })
	listed := &listedLine{heading, escapeControls(shorten(owner.name, maxNameLength)), clip(l.trimmed(), maxListedLineBytes)}
	return snippet{source: s, span: l.at(), score: score, listed: listed}
}

// atLocations returns the definition around each line number. A range of numbers gives just its own lines.
func atLocations(s *source, locations []span, score float64) (snippets []snippet) {
	for _, numbers := range slices.Compact(slices.Clone(locations)) {
		if indexes := spanOf(s.numbered(numbers)); numbers.size() > 1 && indexes.size() > 0 {
			snippets = append(append(snippets, newSnippet(s, indexes, score)), openings(s, indexes, score/2)...)
		} else {
			snippets = append(snippets, aroundLine(s, numbers.first, maxWholeLines, locationMargin, score)...)
		}
	}
	return snippets
}

// aroundLine returns the definition that a line is in, if that has at most maxLines, and otherwise
// a margin around the line. A second snippet has just a few lines, in case the first does not fit.
func aroundLine(s *source, number, maxLines, margin int, score float64) []snippet {
	at := spanOf(s.numbered(span{number, number}))
	if at.size() == 0 {
		return nil
	}
	whole := spanOf(withoutBlankEnds(s.in(span{at.first - margin, at.last + margin})))
	if d := s.symbolAround(at, symbol.hasBody); d.name != "" && d.height() <= maxLines {
		whole = d.span
	}
	near := span{max(whole.first, at.first-2), min(whole.last, at.last+2)}
	return []snippet{newSnippet(s, whole, score), newSnippet(s, near, score*0.99)}
}

// outlineSnippets returns a line for each symbol, the largest first. A section's line also has the
// start of its text, because a heading alone says little.
func outlineSnippets(s *source, score float64) (snippets []snippet) {
	const groupSize = 8 // this many lines have the same score, so that no outline is a single line
	tests := s.testModule
	symbols := filter(s.symbols, func(d symbol) bool { return !tests.holds(d.span) || d.span == tests })
	slices.SortStableFunc(symbols, tallerFirst)
	for i, d := range symbols {
		text := strings.Repeat(" ", min(len(d.within), 1+strings.Count(d.within, "."))) + d.signature
		if s.format == proseFormat {
			opening := firstMatch(s.in(span{d.head + 1, min(d.last, d.head+4)}), func(l line) bool { return isNameByte(l.text[0]) })
			text += prefixed(" — ", clip(opening.trimmed(), 100))
		}
		snippets = append(snippets, snippet{source: s, span: span{d.head, d.head}, listed: &listedLine{text: text},
			score: score / math.Pow(float64(1+i/groupSize), 3)})
	}
	return snippets
}

// wholeFiles returns a snippet for all of each file.
func wholeFiles(files []loadedFile) []snippet {
	return mapped(files, func(f loadedFile) snippet { return newSnippet(f.source, f.source.all(), namedFileScore) })
}

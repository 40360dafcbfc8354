// A diff as the query: what a review has to see.

package main

import (
	"math"
	"slices"
	"sort"
	"strings"
)

// review has the definitions that a diff changes, what it starts to call, and the places that
// may have to change too.
func (p *planner) review(all []*candidate) (snippets []snippet) {
	for _, c := range all {
		score := locationScore
		if c.category != sourceCategory {
			score = bestMatchScore * oneIf(c.is(kindCode))
		}
		for _, d := range c.defsAtPlaces() {
			if c.change != nil && d.isFunction() && d.height() <= namedLines && !c.isInDiff(d.body()) {
				snippets = append(snippets, c.source.snippetOf(d.span, score))
			}
		}
	}
	return slices.Concat(snippets, p.callees(), p.related(all))
}

// isInDiff reports whether one of the diff's hunks shows all of some lines.
func (f *file) isInDiff(s span) bool {
	if !f.isApplied {
		return false
	}
	hunks, numbers := f.change.hunks, numbersOf(f.source.in(s))
	at := sort.Search(len(hunks), func(i int) bool { return hunks[i].after.last >= numbers.last })
	return at < len(hunks) && hunks[at].after.holds(numbers)
}

// A relatedLine has words of the change.
type relatedLine struct {
	*candidate
	at    line
	words []string
	score float64
}

// relatedLines scores each line of code by the words that it shares with the changed
// numLines and names. A word that few lines hold says more, and a line that equals a
// removed one says most.
func (p *planner) relatedLines(all []*candidate) (lines []relatedLine) {
	removed := map[string]bool{}
	for _, c := range p.query.input.changes {
		for _, l := range p.query.input.changedLines(c) {
			removed[strings.TrimSpace(l[1:])] = l[0] == '-' && len(strings.TrimSpace(l)) > 8
		}
	}
	holders := map[string]float64{}
	for _, c := range all {
		if !c.is(kindCode) {
			continue
		}
		for _, l := range c.source.in(c.source.pastLicence()) {
			r := relatedLine{candidate: c, at: l}
			for start, end := range wordsIn(l.text, isNameByte) {
				if word := l.text[start:end]; p.query.words[word] != nil && !slices.Contains(r.words, word) {
					r.words = append(r.words, word)
				}
			}
			if removed[l.trimmed()] {
				r.words = append(r.words, l.trimmed(), l.trimmed())
			}
			for _, word := range slices.Compact(slices.Clone(r.words)) {
				holders[word]++
			}
			if r.words != nil && !c.isInDiff(l.at()) {
				lines = append(lines, r)
			}
		}
	}
	for i := range lines {
		r := &lines[i]
		for _, word := range r.words {
			r.score += math.Pow(holders[word], -0.7)
		}
		if isComment(r.at.trimmed()) {
			r.score /= 10
		}
		if r.category != sourceCategory {
			r.score /= 4
		}
	}
	return lines
}

// related shows the best of those lines as code, and the rest as lone lines.
func (p *planner) related(all []*candidate) (snippets []snippet) {
	const mostLines, mostAsCode = 100, 60
	const leastScore, leastAsCode = 0.02, 0.05
	scoreOf := func(r relatedLine) float64 { return r.score }
	lines, inFile := bestFirst(p.relatedLines(all), scoreOf), map[*candidate]float64{}
	for i, r := range lines { // so that one file does not take all the room
		inFile[r.candidate]++
		lines[i].score /= math.Sqrt(inFile[r.candidate])
	}
	lines = bestFirst(lines, scoreOf)
	asCode, kinds := 0, map[string]int{} // lines with the same words are of a kind, of which a few say enough
	for _, r := range lines {
		kind := strings.Join(r.words, " ")
		kinds[kind]++
		score := bestMatchScore * r.score / lines[0].score
		if len(snippets)-asCode >= mostLines {
			break
		}
		if r.score < leastScore*float64(kinds[kind]) {
			continue
		}
		snippets = append(snippets, r.source.singleLine(r.at, score))
		if asCode < mostAsCode && kinds[kind] <= 2 && r.score >= leastAsCode {
			asCode++
			snippets = append(snippets, r.source.aroundLine(r.at.number, 60, 12, score/4)[0])
		}
	}
	return snippets
}

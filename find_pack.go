// Packing: taking snippets by falling score, for as long as their new lines fit a budget.

package main

import "math"

// A selection is the lines that packing has taken. A line's rank is the position, from 1, of the
// snippet that took it.
type selection struct {
	est      Estimator
	spent    float64 // tokens
	snippets []snippet
	sources  []*source // in the order of their first snippets
	taken    map[*source]*takenLines
}

// takenLines has the ranks of one source's lines, by index.
type takenLines struct {
	rank    int // of the source's first snippet
	inRange map[int]int
	listed  map[int]int
}

// pack returns the snippets that fit in a budget.
func pack(est Estimator, snippets []snippet, budget int64) *selection {
	s := &selection{est: est, taken: map[*source]*takenLines{}}
	s.add(snippets, budget)
	return s
}

// unlimited is a budget that everything fits in.
const unlimited = math.MaxInt32

// add takes more snippets, until the selection as a whole has spent the budget.
func (s *selection) add(snippets []snippet, budget int64) {
	for _, next := range sorted(snippets, higherScoreFirst) {
		left := float64(budget) - s.spent
		if left < 1 {
			return
		}
		indexes, cost := s.costOf(next, left)
		isNewEmptyFile := next.source.isEmpty() && s.taken[next.source] == nil
		if cost > left || indexes == nil && !isNewEmptyFile {
			continue
		}
		s.spent += cost
		s.snippets = append(s.snippets, next)
		rank := len(s.snippets)
		if s.taken[next.source] == nil {
			s.taken[next.source] = &takenLines{rank: rank, inRange: map[int]int{}, listed: map[int]int{}}
			s.sources = append(s.sources, next.source)
		}
		ranks := s.taken[next.source].inRange
		if next.listed != nil {
			ranks = s.taken[next.source].listed
		}
		for _, index := range indexes {
			ranks[index] = rank
		}
	}
}

// costOf returns the lines that a snippet would add, and their tokens with any new heading.
// It stops counting once the cost is over the limit.
func (s *selection) costOf(next snippet, limit float64) (added []int, cost float64) {
	const lineNumberTokens = 3
	src := next.source
	isFirst := s.taken[src] == nil
	if next.listed != nil {
		switch {
		case s.has(src, next.first):
			return nil, 0
		case isFirst && next.listed.heading != "":
			cost = price(s.est, src.path+"\n")
		case isFirst:
			cost = price(s.est, fenced(newExcerpt(src, formOutline, "").heading(true), "", ""))
		}
		return []int{next.first}, cost + lineNumberTokens + price(s.est, next.listed.String())
	}
	for _, indexes := range []span{s.widened(src, next.header), s.widened(src, next.span)} {
		lines, numBefore := src.in(indexes), len(added)
		isJoined := s.isInRange(src, indexes.first-1) || s.isInRange(src, indexes.last+1) ||
			numBefore > 0 && added[numBefore-1] >= indexes.first-1
		for i := 0; i < len(lines) && cost <= limit; i++ {
			if s.isInRange(src, lines[i].index) {
				isJoined = true
			} else {
				added, cost = append(added, lines[i].index), cost+price(s.est, lines[i].text)
			}
		}
		switch {
		case isJoined || len(added) == numBefore && src.numIndexes > 0 || cost > limit:
		case src.isVerbatim():
			cost += s.headingCost(rangeExcerpt(src, lines, ""), isFirst)
		case isFirst && numBefore == 0:
			cost += s.headingCost(joinedExcerpt(src, [][]line{lines}, ""), isFirst)
		default:
			cost += lineNumberTokens
		}
	}
	return added, cost
}

func (s *selection) headingCost(e Excerpt, withDigest bool) float64 {
	return price(s.est, fenced(e.heading(withDigest), e.Language, ""))
}

// price returns the tokens of a part of a text, so it does not round them.
func price(est Estimator, text string) float64 {
	return float64(est.costOf(text)) / costPerToken * est.Scale
}

// widened extends a span over a gap to the next range, if the gap costs less than a second heading
// would. It also extends the span over blank lines at either end of the source.
func (s *selection) widened(src *source, indexes span) span {
	const maxGapLines = 7
	maxGapBytes := 0
	if src.isVerbatim() {
		maxGapBytes = 100
	}
	reach := func(end, step int) int {
		for at, size := end+step, 0; end > 0 && (at-end)*step <= maxGapLines+1 && size <= maxGapBytes; at += step {
			next := src.in(span{at, at})
			switch {
			case s.isInRange(src, at), (at < 1 || at > src.numIndexes) && size == 0:
				return at - step
			case len(next) == 0:
				return end
			}
			size += len(next[0].trimmed())
		}
		return end
	}
	return span{reach(indexes.first, -1), reach(indexes.last, 1)}
}

func (s *selection) isInRange(src *source, index int) bool {
	taken := s.taken[src]
	return taken != nil && taken.inRange[index] > 0
}

// has reports whether a line is taken, in a range or as a single line.
func (s *selection) has(src *source, index int) bool {
	taken := s.taken[src]
	return taken != nil && (taken.inRange[index] > 0 || taken.listed[index] > 0)
}

// shows reports whether both ends of a span are in ranges.
func (s *selection) shows(src *source, indexes span) bool {
	return s.isInRange(src, indexes.first) && s.isInRange(src, indexes.last)
}

func (s *selection) isWhole(src *source) bool {
	return s.taken[src] != nil && len(s.taken[src].inRange) == src.numIndexes
}

// runsIn returns the runs of consecutive lines that are taken from a source, in line order.
func (s *selection) runsIn(src *source) (runs [][]line) {
	if s.taken[src] == nil {
		return nil
	}
	indexes, start := sortedKeys(s.taken[src].inRange), 0
	for i, index := range indexes {
		if i+1 == len(indexes) || indexes[i+1] != index+1 {
			runs, start = append(runs, src.in(span{indexes[start], index})), i+1
		}
	}
	return runs
}

// rankOf returns the best rank among the lines of a run.
func (s *selection) rankOf(src *source, run []line) int {
	rank := math.MaxInt
	for _, l := range run {
		rank = min(rank, s.taken[src].inRange[l.index])
	}
	return rank
}

// A takenLine is a single line of a selection.
type takenLine struct {
	listedLine
	index, number, rank int
}

// singleLines returns the single lines that are taken from a source, in line order.
func (s *selection) singleLines(src *source) (lines []takenLine) {
	listed := s.taken[src].listed
	for _, index := range sortedKeys(listed) {
		rank := listed[index]
		lines = append(lines, takenLine{*s.snippets[rank-1].listed, index, src.in(span{index, index})[0].number, rank})
	}
	return lines
}

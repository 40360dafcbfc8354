// How much each file and line bears on a need.

package main

import (
	"math"
	"math/bits"
	"path"
)

// score gives each file its relevance: BM25 over its text, plus a bonus for
// words in its path, weighted by its kind.
func (n *need) score(files []*file) {
	const saturation, lengthWeight, dirBonus, nameBonus = 1.6, 0.75, 1.0, 1.5
	mean := max(float64(sum(files))/float64(max(len(files), 1)), 1)
	for t := range n.terms {
		holders := float64(len(filter(files, func(f *file) bool { return f.matches[t] > 0 })))
		n.terms[t].rarity = math.Log(1 + (float64(len(files))-holders+0.5)/(holders+0.5))
	}
	unused := make([]int32, len(n.terms))
	for _, f := range files {
		dir, name := path.Split(f.below())
		inDir, inName := n.search([]byte(dir), unused), n.search([]byte(name), unused)
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(f.Tokens)/mean)
		for t, term := range n.terms {
			found := float64(f.matches[t])
			worth := found*(saturation+1)/(found+damping) + dirBonus*float64(inDir>>t&1) +
				nameBonus*float64(inName>>t&1)
			f.score += term.rarity * worth * tiers[f.tier].weight
		}
	}
}

// bestRange returns the lines, of at most maxChars, that hold the most and the
// rarest matches. It is false if no single line is that short.
func (n *need) bestRange(lines []line, maxChars int64, est Estimator) (lineRange, bool) {
	var counts [maxTerms]float64
	var chars int64
	slide := func(l line, by int64) {
		chars += by * l.chars
		for terms := l.terms; terms != 0; terms &= terms - 1 {
			counts[bits.TrailingZeros64(terms)] += float64(by)
		}
	}
	from, to, best, start := 0, -1, -1.0, 0
	for end, l := range lines {
		for slide(l, 1); chars > maxChars; start++ {
			slide(lines[start], -1)
		}
		worth := 0.0
		for t, term := range n.terms {
			worth += term.rarity * counts[t] / (counts[t] + 2)
		}
		if start <= end && worth > best {
			from = start
			to = end
			best = worth
		}
	}
	if to < 0 {
		return lineRange{}, false
	}
	// The window ends at a match. Shrink it to its matches, then grow it evenly.
	for from < to && lines[from].terms == 0 {
		from++
	}
	var total line
	take := func(i int) bool {
		if i < 0 || i >= len(lines) || total.chars+lines[i].chars > maxChars {
			return false
		}
		total.chars = total.chars + lines[i].chars
		total.cost = total.cost + lines[i].cost
		from = min(from, i)
		to = max(to, i)
		return true
	}
	for i := from; i <= to; i++ {
		take(i)
	}
	for grew := true; grew; {
		grew = take(to + 1)
		grew = take(from-1) || grew
	}
	return lineRange{StartLine: from + 1, EndLine: to + 1, Tokens: est.round(total.cost)}, true
}

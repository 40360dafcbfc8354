// The picks for a need that has no exact answer: its places, the passages that fit its
// words, and for a diff what a review has to see.

package main

import (
	"math"
	"path"
	"slices"
	"strings"
)

// A rival is a passage among those of all candidates.
type scoredChunk struct {
	*candidate
	chunk
	best float64 // the match of any
}

// chunkFeatures are all that a passage's worth depends on. They were fitted to the lines
// that fixes changed.
var chunkFeatures = []struct {
	weight float64
	of     func(scoredChunk) float64
}{
	{0.9, func(s scoredChunk) float64 { return math.Log(s.probability) }},
	{4.5, func(s scoredChunk) float64 { return s.match / s.best }},
	{1.3, func(s scoredChunk) float64 { return s.query.weightIn(s.owner.within) / s.best }},
	{1, func(s scoredChunk) float64 { return s.score / s.bestScore }},
	{0.9, func(s scoredChunk) float64 { return oneIf(s.owner.isFunction() && s.query.words[s.owner.name] != nil) }},
	{0.8, func(s scoredChunk) float64 { return s.near / s.best }},
	{0.7, scoredChunk.opening},
	{0.4, func(s scoredChunk) float64 { return math.Log1p(float64(s.ifs)) }},
	{-0.3, func(s scoredChunk) float64 { return math.Log(float64(len(s.chunks))) }},
	{-1.1, func(s scoredChunk) float64 { return math.Log(float64(100 + s.size)) }},
	{-2, func(s scoredChunk) float64 { return oneIf(s.tests.holds(s.span)) }},
}

// opening is for a file's imports, which an issue's fix often changes, and which a question
// is seldom about.
func (s scoredChunk) opening() float64 {
	isFirst := oneIf(s.first == s.chunks[0].first)
	if s.query.isLong() || s.owner.isFunction() {
		return isFirst
	}
	return -isFirst
}

// relevantChunks returns those that have anything of the need, and all of a likely file.
func relevantChunks(all []*candidate) (rivals []scoredChunk) {
	best := math.SmallestNonzeroFloat32
	for _, c := range all {
		for i, s := range c.chunks {
			best = max(best, s.match)
			if s.match+s.near > 0 || i == 0 || c.probability >= 0.3 {
				rivals = append(rivals, scoredChunk{candidate: c, chunk: s})
			}
		}
	}
	for i := range rivals {
		rivals[i].best = best
	}
	return rivals
}

// chunkSnippets gives each of those its probability, the likeliest first.
func chunkSnippets(all []*candidate) (snippets []snippet) {
	total := 0.0
	for _, s := range relevantChunks(all) {
		score := 0.0
		for _, feature := range chunkFeatures {
			score += feature.weight * feature.of(s)
		}
		snippets = append(snippets, s.source.snippetOf(s.span, math.Exp(score)))
		total += math.Exp(score)
	}
	snippets = sorted(scaled(snippets, 1/total), higherScoreFirst)
	// A likely file is worth a look, though no one of its passages stands out.
	for _, c := range all {
		look := 0.2 * math.Sqrt(c.probability)
		if c.query.isLong() { // an issue says enough to tell where to look
			look = 0.1 * c.probability
		}
		if best := slices.IndexFunc(snippets, func(p snippet) bool { return p.source == c.source }); best >= 0 {
			snippets[best].score += look
		}
	}
	return sorted(snippets, higherScoreFirst)
}

// matches returns the picks of all candidates.
func (p *planner) matches(all []*candidate) (snippets []snippet) {
	var exact []snippet
	var ranged []*candidate
	for _, c := range all {
		exact = append(exact, c.source.atLocations(c.locations, locationScore)...)
		switch {
		case c.source.format == logFormat || c.source.format == diffFormat:
			snippets = append(snippets, scaled(ownSnippets(c.source, c.query, nil), c.probability)...)
		case !c.isBundle || c.inTitle:
			ranged = append(ranged, c)
		}
	}
	enough := int(min(100+p.budget/60, 1<<20)) // passages, to fill the budget several times
	snippets = append(snippets, withoutCopies(first(chunkSnippets(ranged), enough))...)
	snippets = sorted(snippets, higherScoreFirst)
	if len(snippets) > 0 {
		snippets = append(scaled(snippets, bestMatchScore/snippets[0].score), p.bestLineOf(snippets[0])...)
	}
	// One fault may fail many tests, which are not to push out what they call.
	const foremost = 32
	return slices.Concat(first(exact, foremost), scaled(exact, calleeScore*0.9), snippets)
}

// withoutCopies keeps the first of the passages that are the same.
func withoutCopies(snippets []snippet) []snippet {
	seen := map[string]bool{}
	return filter(snippets, func(p snippet) bool {
		body := p.cut(p.span)
		isNew := !seen[body] || !p.isRanged()
		seen[body] = true
		return isNew
	})
}

// bestLineOf is for a budget in which the best passage does not fit.
func (p *planner) bestLineOf(best snippet) []snippet {
	lines := bestFirst(best.in(best.span), func(l line) float64 { return p.query.weightIn(l.text) })
	at := spanOf(first(lines, 1))
	near := span{max(at.first-2, best.first), min(at.last+2, best.last)}
	return []snippet{best.snippetOf(near, bestMatchScore*0.99), best.snippetOf(at, bestMatchScore*0.98)}
}

// callees are for the functions that the need starts to call, or whose call failed.
func (p *planner) callees() (snippets []snippet) {
	const shortLines = 25 // of a longer one, a review needs only the signature
	for _, name := range sortedKeys(p.query.called) {
		for _, d := range p.definitions[name] {
			switch isShort := d.height() <= shortLines; {
			case len(p.definitions[name]) > maxDefiningFiles, d.isInDiff(d.body()),
				!d.isFunction() && !(d.role == typeKeyword && isShort):
			case !isShort && p.query.input.format == diffFormat:
				snippets = append(snippets, d.source.singleLine(d.source.in(d.body())[0], calleeScore))
			default:
				snippets = append(snippets, d.source.snippetOf(span{d.first, min(d.last, d.head+namedLines)}, calleeScore))
			}
		}
	}
	return snippets
}

// calleesOfBest are for the functions that the best pick calls. They are looked for in the
// files nearest to it, as far as that is quick.
func (p *planner) calleesOfBest(files []*file, snippets []snippet, score float64) (callees []snippet) {
	const mostNames, mostPointers, mostBytes = 12, 3, 512 << 10
	if len(snippets) == 0 {
		return nil
	}
	best := slices.MinFunc(snippets, higherScoreFirst)
	var needles []needle
	for _, word := range callsIn(best.cut(best.span)) {
		if n := asWord(word); len(partsOf(word)) > 1 && len(needles) < mostNames && !slices.Contains(needles, n) {
			needles = append(needles, n)
		}
	}
	dir, _ := path.Split(best.source.name)
	files = filter(files, func(f *file) bool { return priority(f) == 0 && !p.isPrivate(f) && needles != nil })
	nearness := func(f *file) float64 { return oneIf(strings.HasPrefix(f.Path, dir)) - 1/(1+f.score) }
	files = firstBytes(bestFirst(files, nearness), mostBytes)
	p.each(files, func(f *file) {
		f.found = nil
		p.reread(f, func(in *input) { f.found = occurrences(f.found, needles, in.text) })
	})
	for _, n := range needles {
		definers := filter(files, func(f *file) bool { return f.found[n].isDefined })
		defs := p.definitionsOf(first(definers, maxDefiningFiles), qualifiedName{word: n.text})
		if len(defs) == 1 && defs[0].isFunction() && !(defs[0].source == best.source && defs[0].overlaps(best.span)) {
			callees = append(callees, defs[0].source.snippetOf(defs[0].span, score))
		}
	}
	return first(callees, mostPointers)
}

// pointers names the worthiest picks that are not shown, each as a need would.
func (d *selection) pointers(snippets []snippet, least float64) (pointers []string) {
	const most = 12
	var named []snippet
	for _, p := range sorted(snippets, higherScoreFirst) {
		if len(named) == most || p.score < least {
			break
		}
		lines := withoutBlankEnds(p.in(p.span))
		isNamed := slices.ContainsFunc(named, func(q snippet) bool { return q.source == p.source && q.overlaps(p.span) })
		if isNamed || d.shows(p.source, p.span) || len(lines) == 0 || p.entry != "" ||
			p.sha256 == "" || p.source.name == "-" || lines[0].isRest {
			continue
		}
		named = append(named, p)
		name := visible(shorten(p.ownerOf(p.span).name, 40))
		pointers = append(pointers, p.source.name+":"+numbersOf(lines).String()+prefixed(" ", name))
	}
	return pointers
}

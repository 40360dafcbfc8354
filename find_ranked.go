// What questions, logs and diffs share: ranking the files, and snippets from the ranking.

package main

import (
	"context"
	"math"
	"slices"
)

// rankForQuery ranks the files that are no noise. It also returns the query as it was searched for.
func rankForQuery(c *corpus, q *query, quota candidateQuota) (*query, *ranking) {
	refs := findReferences(c, q)
	q = expandQuery(c, q, refs)
	return q, rankFiles(c, q, refs, dropDuplicates(dropNoise(c.files, refs, neverFits), refs), quota)
}

// matchSnippets returns the code at the query's locations, and then the best chunks of the candidates.
func matchSnippets(ctx context.Context, candidates []*candidate, budget int64) []snippet {
	snippets, _ := matchSnippetsAndStop(ctx, candidates, budget, 0)
	return snippets
}

// matchSnippetsAndStop also returns the lowest score that is worth showing for a short question.
func matchSnippetsAndStop(ctx context.Context, candidates []*candidate, budget int64, numParts int) (_ []snippet, minScore float64) {
	var located, matching []snippet
	var withChunks []*candidate
	for _, c := range candidates {
		located = append(located, atLocations(c.source, c.ref.locations, locationScore)...)
		switch {
		case c.source.format == logFormat || c.source.format == diffFormat:
			matching = append(matching, scaled(ownSnippets(c.source, c.words, nil), c.probability)...)
		case !c.isBundle || c.isAskedFor() > 0:
			withChunks = append(withChunks, c)
		}
	}
	enough := int(min(100+budget/60, 1<<20)) // chunks to fill the budget several times over
	isSeen := map[string]bool{}
	passages := first(rankPassages(ctx, withChunks), enough)
	for _, p := range passages {
		if text := p.in.source.text(p.span); !isSeen[text] || !p.in.source.isVerbatim() {
			isSeen[text] = true
			matching = append(matching, newSnippet(p.in.source, p.span, p.density*typicalPassageTokens))
		}
	}
	slices.SortStableFunc(matching, higherScoreFirst)
	if len(matching) > 0 {
		minScore = stopScore(matching, max(float64(budget)/defaultFindBudget, 1)/math.Sqrt(float64(max(numParts, 1))))
		factor := bestMatchScore / matching[0].score
		minScore, matching = minScore*factor, append(scaled(matching, factor), bestLineOf(matching[0], candidates[0].words)...)
	}
	// One fault may fail many tests. Only the first few of them come before the code that they call.
	const foremost = 32
	return slices.Concat(first(located, foremost), scaled(located, calleeScore*0.9), matching), minScore
}

// stopScore takes snippets by falling score. It returns the score of the last that is dense enough, and that comes
// within both the usual number of passages and their usual size. The best snippet is always worth showing.
// scale says how many times as long as usual the answer may be.
func stopScore(snippets []snippet, scale float64) float64 {
	lowest, tokens := snippets[0].score*0.97, 0.0 // just under the best lines of the best snippet
	for _, s := range first(snippets, int(maxPassages*scale)) {
		tokens += passageTokens(s.source, s.span)
		if s.score < minDensity*typicalPassageTokens/(scale*scale) || tokens > maxAnswerTokens*scale {
			break
		}
		lowest = min(lowest, s.score)
	}
	return lowest
}

// bestLineOf returns snippets for a budget in which the best chunk does not fit.
func bestLineOf(best snippet, words *scorer) []snippet {
	lines := bestFirst(best.source.in(best.span), func(l line) float64 { return words.weightIn(l.text) })
	at := spanOf(first(lines, 1))
	near := span{max(at.first-2, best.first), min(at.last+2, best.last)}
	return []snippet{newSnippet(best.source, near, bestMatchScore*0.99), newSnippet(best.source, at, bestMatchScore*0.98)}
}

// calledDefinitions returns the functions and the small types that the query calls, unless a name
// has too many definitions to tell which is meant.
func calledDefinitions(q *query, r *ranking) (called []definition) {
	for _, name := range slices.Sorted(slices.Values(q.called)) {
		for _, d := range r.definitions[name] {
			isSmallType := d.kind == typeSymbol && d.height() <= maxCalleeLines
			if len(r.definitions[name]) <= maxDefiningFiles && (d.isFunction() || isSmallType) {
				called = append(called, d)
			}
		}
	}
	return called
}

// calleeSnippet returns a called definition, or the start of a long one.
func calleeSnippet(d definition) snippet {
	return newSnippet(d.source, span{d.first, min(d.last, d.head+maxChangedLines)}, calleeScore)
}

// withQueryText returns a retrieval that also repeats the query. The query's best lines have their
// own share of the budget. Its other lines only fill what the code leaves.
func withQueryText(found retrieval, q *query, b replyBudget, share int64) retrieval {
	lines := querySnippets(q.input)
	found.query = pack(b.est, lines, share).snippets
	found.snippets = slices.Concat(found.snippets, withScore(pack(b.est, lines, b.content).snippets, found.minScore))
	return found
}

// missingWords returns the words of the query's title that no file has, not even a file that is noise.
func missingWords(c *corpus, r *ranking) (missing []string) {
	isFound := slices.Clone(r.isFound)
	isMissing := func(t *term) bool { return t.inTitle != "" && !isFound[t.index] && !isDigit(t.inTitle[0]) }
	if !slices.ContainsFunc(r.words.terms, isMissing) {
		return nil
	}
	var unranked []*file
	for _, x := range r.dropped {
		if x.file.is(noiseKinds) {
			unranked = append(unranked, x.file)
		}
	}
	for i, hits := range c.hitsIn(unranked, r.words.termSet) {
		if !slices.ContainsFunc(hits, func(h hit) bool { return isMissing(r.words.terms[h.term]) }) {
			continue
		}
		for _, f := range c.load(unranked[i]) {
			if f.source.isMasked {
				hits = maskedHits(f.source, r.words.termSet)
			}
		}
		for _, h := range hits {
			isFound[h.term] = true
		}
	}
	return mapped(filter(r.words.terms, isMissing), func(t *term) string { return t.inTitle })
}

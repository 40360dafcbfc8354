// The best lines of one source, with no regard to other sources.

package main

import "slices"

// ownSnippets returns a source's best lines for some words and locations. With no words it returns
// the source's outline and its opening.
func ownSnippets(s *source, words *scorer, locations []span) (snippets []snippet) {
	switch {
	case s.format == logFormat:
		snippets = logSnippets(s, s.all(), words.weightIn)
	case s.format == diffFormat:
		snippets = diffSnippets(s, words.weightIn)
	case words == nil:
		snippets = append(outlineSnippets(s, 1), openings(s, s.afterLicence(), 0.01)...)
	default:
		for _, c := range matchChunks(s, words, true) {
			snippets = append(snippets, newSnippet(s, c.span, bestMatchScore*c.match/(1+c.match)))
		}
	}
	return append(snippets, atLocations(s, locations, locationScore)...)
}

// querySnippets returns the best lines of the query itself. An issue says what is wrong at its
// start, and a stack trace at its end.
func querySnippets(s *source) (snippets []snippet) {
	if s.format != proseFormat {
		return ownSnippets(s, nil, nil)
	}
	var runs []span
	next := 1
	for _, log := range append(slices.Clip(s.logs), span{s.numIndexes + 1, s.numIndexes}) {
		runs = append(runs, splitIntoRuns(s.in(span{next, log.first - 1}))...)
		snippets = append(snippets, logSnippets(s, log, matchesNothing)...)
		next = log.last + 1
	}
	for i, run := range runs {
		snippets = append(snippets, newSnippet(s, run, 1/float64(1+min(i, 2*(len(runs)-i)-1))))
	}
	return snippets
}

// keepWithin returns a lineChooser that keeps the snippets which fit in a budget.
func keepWithin(est Estimator, budget int64, snippetsOf func(*source) []snippet) lineChooser {
	return func(s *source) func(int) bool {
		kept := pack(est, snippetsOf(s), budget)
		return func(index int) bool { return kept.has(s, index) }
	}
}

// bestLinesFor returns what chooses the lines of a huge file for a query.
func bestLinesFor(q *query, est Estimator, budget int64) func(*file) lineChooser {
	return func(f *file) lineChooser {
		return keepWithin(est, budget, func(s *source) []snippet {
			if q.kind == noQuery {
				return ownSnippets(s, nil, nil)
			}
			locations := findMentions(q.lines, pathsInRepository([]*file{f}), nil)[0].locations
			snippets := ownSnippets(s, q.terms.scorer(nil, 1), locations)
			if q.kind == namesQuery || q.kind == textQuery {
				for _, use := range first(usesIn(loadedFile{f, s}, q.needles(), ""), maxUsesInSource) {
					snippets = append(snippets, newSnippet(s, use.span, definitionScore))
				}
			}
			return snippets
		})
	}
}

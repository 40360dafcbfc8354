// Answering several queries in one reply, which share its budget.

package main

import (
	"slices"
)

// combine joins the retrievals for the parts of a query. Each part gets an equal share of the budget,
// and what a part does not need goes to the others.
func combine(parts []retrieval, b replyBudget) retrieval {
	const shownScore, fillingScore, pointedScore = 1, 0.5, 0.25
	all := retrieval{minScore: fillingScore, isExact: true, isMiss: true}
	wanted := mapped(parts, retrieval.worthShowing)
	costs := mapped(wanted, func(snippets []snippet) int64 { return int64(pack(b.est, snippets, b.content).spent) + 1 })
	share := fairShare(costs, b.content)
	for i, part := range parts {
		all.snippets = append(all.snippets, withScore(pack(b.est, wanted[i], share).snippets, shownScore)...)
		// Whatever else is shown or pointed at is taken from each part in turn.
		for k, s := range sorted(part.snippets, higherScoreFirst) {
			if s.score >= part.minScore {
				s.score = fillingScore + pointedScore/float64(k+1)
			} else if s.score >= part.minScore*pointerScoreShare {
				s.score = pointedScore + pointedScore/float64(k+2)
			}
			all.snippets = append(all.snippets, s)
		}
		all.matches, all.notes = append(all.matches, part.matches...), append(all.notes, part.notes...)
		all.lacksDefinition = all.lacksDefinition || part.lacksDefinition || part.isMiss
		all.isMiss = all.isMiss && part.isMiss
		all.reportsSkipped = all.reportsSkipped || part.reportsSkipped
	}
	return all
}

// fairShare returns the most that any one cost may take, so that all the costs together fit a total.
func fairShare(costs []int64, total int64) int64 {
	for i, cost := range slices.Sorted(slices.Values(costs)) {
		if share := total / int64(len(costs)-i); cost > share {
			return share
		}
		total -= cost
	}
	return unlimited
}

// isWorthItsTokens judges the answer to a quoted text or a path that stands in a question. The question's own
// answer is better than a long list of lines, or than a large file.
func isWorthItsTokens(found retrieval, b replyBudget) bool {
	numLines := 0
	for _, m := range found.matches {
		numLines += m.numLines
	}
	isLargeFile := slices.ContainsFunc(found.snippets, func(s snippet) bool {
		return s.score == namedFileScore && int64(s.source.bytesIn(s.span)/4) > b.content/3
	})
	return !found.isMiss && numLines <= maxPhraseLines && !isLargeFile
}

// Answering a question or an issue: the chunks that match its words best.

package main

import (
	"slices"
)

// findForQuestion also serves for names that stand nowhere as they are typed, since the tree may
// have them in another case or form.
func findForQuestion(c *corpus, q *query, b replyBudget) retrieval {
	quota := fullQuota
	if !q.isLong() {
		quota = shortQuota
	}
	q, r := rankForQuery(c, q, quota)
	missing := missingWords(c, r)
	switch {
	case len(missing) > 0 && (r.candidates == nil || q.kind == namesQuery):
		return miss(foundNowhere(missing...))
	case r.candidates == nil:
		return miss(foundNowhere(shorten(q.title, 200)))
	}
	var found retrieval
	found.snippets, found.minScore = matchSnippetsAndStop(c.ctx, r.candidates, b.total, b.numParts)
	if q.isLong() {
		found.minScore, found.groupsByFile = issueStopScore*min(defaultFindBudget/float64(b.total), 1), true
	} else if len(found.snippets) > 0 {
		best := slices.MinFunc(found.snippets, higherScoreFirst)
		found.snippets = append(found.snippets, calleeSnippets(c, r, best, found.minScore)...)
	}
	if len(missing) > 0 {
		found.notes, found.reportsSkipped = append(found.notes, foundNowhere(missing...)), true
	}
	if q.kind == namesQuery {
		found.isExact, found.reportsSkipped, found.lacksDefinition = true, true, true
		found.notes = append(found.notes,
			shorten(q.title, 200)+" stands nowhere as it is typed. These are the nearest matches of its words.")
	} else if len(r.files) > 1 && r.confidence < lowConfidence {
		found.notes = append(found.notes, "This choice of files is a guess: no one of them stands out.")
	}
	return found
}

// calleeSnippets returns the first few functions that a snippet calls. A callee is shown if it is short, is
// in the same file, and has a word of the query. Any other callee is only pointed at.
func calleeSnippets(c *corpus, r *ranking, caller snippet, minScore float64) []snippet {
	const mostShown, mostPointedAt = 2, 3
	var shown, pointedAt []snippet
	in := firstMatch(r.candidates, func(c *candidate) bool { return c.source == caller.source })
	for _, d := range findCallees(c, in.loadedFile, caller.span) {
		isShortAndNear := d.source == caller.source && d.height() <= maxCalleeLines
		if isShortAndNear && len(shown) < mostShown && r.words.weightIn(d.source.text(d.span)) > 0 {
			shown = append(shown, newSnippet(d.source, d.span, minScore))
		} else {
			pointedAt = append(pointedAt, newSnippet(d.source, d.span, minScore*0.9))
		}
	}
	return append(shown, first(pointedAt, mostPointedAt)...)
}

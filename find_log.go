// Answering a build's log: what failed, the code at the failures, and what that code calls.

package main

func findForLog(c *corpus, q *query, b replyBudget) retrieval {
	q, r := rankForQuery(c, q, fullQuota)
	snippets := matchSnippets(c.ctx, r.candidates, b.total)
	snippets = append(snippets, mapped(calledDefinitions(q, r), calleeSnippet)...)
	return retrieval{snippets: snippets, minScore: bestMatchScore / 2}
}

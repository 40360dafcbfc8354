// Answering a build's log: what failed, the code at the failures, and what that code calls.

package main

import (
	"fmt"
	"slices"
	"strings"
)

const noVerdictNote = "No line of the log is known as a failure, and it does not end in a pass. " +
	"Check the command's exit status. Any code here is a guess from the log's words."

func findForLog(c *corpus, q *query, b replyBudget) retrieval {
	named := namesInErrors(q.lines)
	q, r := rankForQuery(c, q, fullQuota)
	called := append(namedDefinitions(named, r), calledDefinitions(q, r)...)
	found := retrieval{minScore: bestMatchScore / 2}
	found.snippets = append(matchSnippets(c.ctx, r.candidates, b.total), mapped(called, calleeSnippet)...)
	isLocated := slices.ContainsFunc(found.snippets, func(s snippet) bool { return s.score == locationScore })
	switch {
	case isLocated && !hasFailedTest(q.lines):
		// A compiler or a crash says where the fault is, so what only matches its words is just pointed at.
		found.minScore = bestMatchScore * 1.1
	case !slices.ContainsFunc(q.input.lines, isFailure):
		found.minScore, found.notes = bestMatchScore*0.9, []string{noVerdictNote}
	}
	return found
}

func isFailure(l line) bool { return l.fault >= locationFault || isCertainFailure(l) }

// namedDefinitions returns the functions and the small types that errors name. A qualifier chooses
// among the definitions of a common name.
func namedDefinitions(names []qualifiedName, r *ranking) (named []definition) {
	files := mapped(r.candidates, func(c *candidate) loadedFile { return c.loadedFile })
	byName := definitionsByName(files, func(word string) bool {
		return slices.ContainsFunc(names, func(n qualifiedName) bool { return n.word == word })
	})
	for _, name := range names {
		if likeliest := likeliestDefinitions(byName[name.word], name); len(likeliest) <= maxDefiningFiles {
			named = append(named, filter(likeliest, func(d definition) bool {
				return d.isFunction() || d.kind == typeSymbol && d.height() <= maxCalleeLines
			})...)
		}
	}
	return named
}

// passedResult returns the one-line answer to a log that passed, or nil for any other query.
func passedResult(frame replyFrame, q *query) *Result {
	if q.kind != logQuery {
		return nil
	}
	pass := closingPass(q.input.lines)
	if pass == nil || slices.ContainsFunc(q.input.lines, func(l line) bool { return l.fault == locationFault }) {
		return nil
	}
	r := newResult(frame, retrieval{notes: []string{passedNote(q.input.lines, *pass)}, isExact: true}, &selection{}, 0)
	r.Passed = true
	r.Tokens = frame.budget.est.tokens(r.Markdown())
	if r.Tokens > frame.budget.total {
		return nil
	}
	return r
}

// passedNote does not say that nothing failed if a line may say otherwise.
func passedNote(log []line, pass line) string {
	quoted := func(l line) string { return `"` + shorten(strings.Join(strings.Fields(l.text), " "), 80) + `"` }
	doubts := filter(log, func(l line) bool { return l.fault >= redLineFault && !l.isPass && l.index != pass.index })
	if doubts == nil {
		return "Nothing failed: the log ends in a pass, " + quoted(pass) + "."
	}
	return fmt.Sprintf("The log ends in a pass: %s. It has a sign of failure on %s, first on line %d: %s.",
		quoted(pass), plural(len(doubts), "line"), doubts[0].number, quoted(doubts[0]))
}

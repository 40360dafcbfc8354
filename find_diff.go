// Answering a diff, for a review: the functions that it changes, what it starts to call, and the
// lines that may have to change too.

package main

import (
	"math"
	"slices"
	"strings"
)

func findForDiff(c *corpus, q *query, b replyBudget) retrieval {
	q, r := rankForQuery(c, q, fullQuota)
	found := retrieval{
		snippets: slices.Concat(changedFunctions(r.candidates), newCallees(q, r), relatedSnippets(q, r.candidates)),
		minScore: minRelatedScore,
	}
	if slices.ContainsFunc(r.candidates, func(c *candidate) bool { return c.ref.change != nil && !c.ref.isApplied }) {
		found.notes = append(found.notes, "The diff is not applied: the code above is not its new side.")
	}
	return found
}

// diffBudget returns the tokens for repeating a diff. A diff that fits comes whole, before any context.
func diffBudget(q *query, b replyBudget) int64 {
	if all := b.content + b.notShown; pack(b.est, querySnippets(q.input), unlimited).spent < float64(all) {
		return all
	}
	return shareOf(b.content, diffShare)
}

// changedFunctions returns the functions that the diff changes and does not show whole.
func changedFunctions(candidates []*candidate) (snippets []snippet) {
	for _, c := range filter(candidates, func(c *candidate) bool { return c.ref.change != nil }) {
		score := locationScore
		if c.category != sourceCategory {
			score = bestMatchScore * oneIf(c.is(kindCode))
		}
		for _, s := range symbolsAt(c.source, c.ref.locations) {
			if s.isFunction() && s.height() <= maxChangedLines && !c.ref.isInDiff(c.source, s.body()) {
				snippets = append(snippets, newSnippet(c.source, s.span, score))
			}
		}
	}
	return snippets
}

// newCallees returns what the diff starts to call: a short function whole, and otherwise its signature.
func newCallees(q *query, r *ranking) (snippets []snippet) {
	for _, d := range calledDefinitions(q, r) {
		ref := firstMatch(r.candidates, func(c *candidate) bool { return c.file == d.file }).ref
		switch {
		case ref.isInDiff(d.source, d.body()):
		case d.height() > maxCalleeLines:
			snippets = append(snippets, singleLine(d.source, d.source.in(d.body())[0], relatedHeading, calleeScore))
		default:
			snippets = append(snippets, calleeSnippet(d))
		}
	}
	return snippets
}

// A relatedLine is a line of code that shares words with the change.
type relatedLine struct {
	in    *candidate
	line  line
	words []string
	score float64
}

// relatedLines scores each line of code by the words that it shares with the changed lines and
// names. A word that few lines have counts more. A line that equals a removed line counts most.
func relatedLines(q *query, candidates []*candidate) (lines []relatedLine) {
	const shortestTelling = 8 // bytes of a removed line
	isRemoved := map[string]bool{}
	for _, change := range q.input.changes {
		for _, l := range q.input.changedLines(change) {
			isRemoved[strings.TrimSpace(l[1:])] = l[0] == '-' && len(strings.TrimSpace(l)) > shortestTelling
		}
	}
	linesWithWord := map[string]float64{}
	for _, c := range filter(candidates, func(c *candidate) bool { return c.is(kindCode) }) {
		for _, l := range c.source.in(c.source.afterLicence()) {
			var words []string
			for start, end := range wordsIn(l.text, isNameByte) {
				if word := l.text[start:end]; q.terms.words[word] != nil && !slices.Contains(words, word) {
					words = append(words, word)
					linesWithWord[word]++
				}
			}
			if isRemoved[l.trimmed()] { // the whole line counts as two more words
				words = append(words, l.trimmed(), l.trimmed())
				linesWithWord[l.trimmed()]++
			}
			if words != nil && !c.ref.isInDiff(c.source, l.at()) {
				lines = append(lines, relatedLine{in: c, line: l, words: words})
			}
		}
	}
	for i := range lines {
		r := &lines[i]
		for _, word := range r.words {
			r.score += math.Pow(linesWithWord[word], -0.7)
		}
		if looksLikeComment(r.line.trimmed()) {
			r.score /= 10
		}
		if r.in.category != sourceCategory {
			r.score /= 4
		}
	}
	return lines
}

// relatedSnippets lists the best related lines, and shows the code around the very best.
func relatedSnippets(q *query, candidates []*candidate) (snippets []snippet) {
	const mostListed, mostWithCode = 100, 60
	const minListed, minWithCode = 0.02, 0.05 // scores
	scoreOf := func(r relatedLine) float64 { return r.score }
	lines, numInFile := bestFirst(relatedLines(q, candidates), scoreOf), map[*candidate]float64{}
	for i, r := range lines { // so that one file does not take the whole budget
		numInFile[r.in]++
		lines[i].score /= math.Sqrt(numInFile[r.in])
	}
	lines = bestFirst(lines, scoreOf)
	numListed, numWithCode := 0, 0
	numAlike := map[string]int{} // of the lines that have the same words, a few say enough
	for _, r := range lines {
		words := strings.Join(r.words, " ")
		numAlike[words]++
		if numListed == mostListed || r.score < minListed*float64(numAlike[words]) {
			continue
		}
		score := bestMatchScore * r.score / lines[0].score
		snippets = append(snippets, singleLine(r.in.source, r.line, relatedHeading, score))
		numListed++
		if numWithCode < mostWithCode && numAlike[words] <= 2 && r.score >= minWithCode {
			numWithCode++
			snippets = append(snippets, aroundLine(r.in.source, r.line.number, maxContextLines, locationMargin, score/4)[0])
		}
	}
	return snippets
}

// Finding a text exactly as it is typed.

package main

import (
	"slices"
	"strconv"
	"strings"
)

// findText answers a query in quotes.
func findText(c *corpus, q *query, b replyBudget) retrieval {
	files := c.filesWith(needle{text: q.literal})
	if q.piece.within != nil {
		files = filter(files, func(f *file) bool { return isWithinAny(f.Entry, q.piece.within) })
	}
	if found, uses := findLiteral(c, files, q.literal, b); uses != nil {
		return found
	}
	notFound := miss(foundNowhere(shorten(q.title, 200) + prefixed(" in ", strings.Join(q.piece.within, " "))))
	if strings.Contains(q.literal, " ") { // a message may have parts that vary
		notFound.notes = append(notFound.notes, "Without the quotes, its words are matched.")
	}
	return notFound
}

// findUnquotedText tries a short query as a text. Several words count as a text only if they stand
// together in a few lines of code. Two names never do, unless they could be a signature, as
// "type config" could.
func findUnquotedText(c *corpus, q *query, b replyBudget) (found retrieval, ok bool) {
	isPhrase := strings.Contains(q.literal, " ")
	isTwoNames := len(q.names) == 2 && keywords[q.names[0].word] == 0
	if q.literal == "" || isPhrase && isTwoNames {
		return found, false
	}
	files := c.filesWith(needle{text: q.literal})
	if isPhrase && len(files) > maxPhraseLines {
		return found, false
	}
	found, uses := findLiteral(c, files, q.literal, b)
	if isPhrase && (len(uses) > maxPhraseLines || !slices.ContainsFunc(uses, isInSourceCode)) {
		return found, false
	}
	return found, uses != nil
}

func isInSourceCode(u use) bool { return u.priority == sourcePriority && !u.isComment }

// findLiteral lists the lines that have a text. If only one or two lines of code have it, the
// functions around them come too.
func findLiteral(c *corpus, files []*file, text string, b replyBudget) (retrieval, []use) {
	const few = 2
	needles := []needle{{text: text}}
	uses, matches := findUses(c, files, files, needles, "Lines with "+strconv.Quote(shorten(text, 60)), b)
	snippets, withContext := listUses(uses, nil, b), uses
	if len(uses) > few {
		withContext = filter(uses, isInSourceCode)
	}
	for i := 0; i < len(withContext) && len(withContext) <= few; i++ {
		u := withContext[i]
		snippets = append(snippets, aroundLine(u.source, u.number, maxContextLines, textMargin, definitionScore)...)
	}
	return retrieval{snippets: snippets, matches: matches, isExact: true, reportsSkipped: true}, uses
}

// Cutting a line into the several queries that it holds.

package main

import (
	"strings"
)

// A queryPiece is the text of one of a line's queries.
type queryPiece struct {
	text   string
	within []string // the paths that limit the search for a quoted text
	// isInSentence is set for a quoted text or a file's name in a question. It may be just a word of that question.
	isInSentence bool
}

// splitQuery cuts a line at each semicolon. It then takes each quoted text and each path out of its part.
func splitQuery(line string) (pieces []queryPiece) {
	var words []string
	for _, token := range append(queryTokens(line), ";") {
		if token != ";" {
			words = append(words, token)
		} else {
			pieces, words = append(pieces, splitPart(words)...), nil
		}
	}
	return pieces
}

// quotedToken matches a text in quotes. Single quotes and backticks need several words, since they are
// also put around a name.
var quotedToken = lazyRegexp(`^("(?:\\.|[^"\\])+"|'[^' ]+ [^']+'|` + "`[^` ]+ [^`]+`" + `)[,.:?]?(?:[\s;]|$)`)

// queryTokens returns a line's words, its quoted texts, and the semicolons that stand outside brackets.
func queryTokens(line string) (tokens []string) {
	numOpen := 0
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		end := max(skipWhile(line, 0, func(b byte) bool { return b > ' ' && b != ';' }), 1)
		token := line[:end]
		if m := quotedToken().FindStringSubmatch(line); m != nil {
			token, end = m[1], len(strings.TrimSuffix(m[0], ";"))
		} else {
			numOpen += strings.Count(token, "(") + strings.Count(token, "{") - strings.Count(token, ")") - strings.Count(token, "}")
		}
		if token != ";" || numOpen <= 0 {
			tokens = append(tokens, token)
		}
		line = line[end:]
	}
	return tokens
}

// splitPart returns the exact queries among some tokens, and one more query for the other words.
func splitPart(tokens []string) (pieces []queryPiece) {
	whole := strings.Join(tokens, " ")
	if parseLocations(whole) != nil { // which also reads a path with blanks, and a pointer with its name
		return []queryPiece{{text: whole}}
	}
	var words []string
	followsText := false
	for _, token := range tokens {
		l, _ := cutLocation(token, len(token))
		isPath := l.isCertain() || hasFileExtension(l.path) && !strings.ContainsAny(l.path, "()")
		switch {
		case quotedToken().MatchString(token):
			pieces, followsText = append(pieces, queryPiece{text: token}), true
		case followsText && l.lines == nil && (isPath || strings.Contains(token, "/")):
			pieces[len(pieces)-1].within = append(lastItem(pieces).within, l.path)
		case followsText && token == "in":
		case isPath:
			pieces, followsText = append(pieces, queryPiece{text: token}), false
		default:
			words, followsText = append(words, token), false
		}
	}
	if words == nil {
		return pieces
	}
	if names := parseNames(strings.Join(words, " ")); pieces != nil && names != nil && !hasPlainWord(names) {
		return append(pieces, queryPiece{text: strings.Join(words, " ")})
	}
	for i := range pieces {
		pieces[i].isInSentence = true
	}
	return append(pieces, queryPiece{text: whole})
}

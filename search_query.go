// The query: its text, its kind, and its lines with the weight of each.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	maxProseQuery = 1 << 20 // bytes
	maxDiffQuery  = 16 << 20
	maxExactQuery = 300 // a longer query is a question, unless it is a list of locations

	// A line that is longer, or that has more parts, is a single question.
	maxSeveralQueries, maxQueryParts = 2000, 40
)

// A queryKind decides which retriever answers a query.
type queryKind int

const (
	noQuery        queryKind = iota
	namesQuery               // vat, Cart.total
	textQuery                // "in quotes"
	locationsQuery           // shop/tax.py:88
	questionQuery            // any other words, up to a whole issue
	logQuery
	diffQuery
	severalQueries // vat; "in quotes"; a question
)

// A query is a parsed request. It does not change once it is made.
type query struct {
	kind  queryKind
	input *source // its masked text
	title string
	lines []weightedLine
	terms *termSet
	// called has the functions that a diff starts to call, or that the code at a failure calls.
	called []string

	// A short question may turn out to be names, a text or a path, so it has these too.
	names     []qualifiedName
	literal   string // the text to find as it is; "" for one bare name
	locations []location

	parts []*query   // of several queries
	piece queryPiece // of a query that is such a part
}

// isLong reports whether the query has more than one line, as an issue does.
func (q *query) isLong() bool { return len(q.lines) > 1 }

// isLogOrDiff reports whether the query is a log or a diff, which no person wrote.
func (q *query) isLogOrDiff() bool { return q.kind == logQuery || q.kind == diffQuery }

// needles returns what the scan has to count for an exact answer.
func (q *query) needles() (needles []needle) {
	for _, name := range q.names {
		needles = append(append(needles, name.spellings()...), name.qualifierNeedle())
	}
	if q.kind != locationsQuery {
		needles = append(needles, needle{text: q.literal})
	}
	for _, part := range q.parts {
		needles = append(needles, part.needles()...)
	}
	slices.SortFunc(needles, func(a, b needle) int {
		return cmp.Or(cmp.Compare(a.text, b.text), int(oneIf(a.isWord)-oneIf(b.isWord)))
	})
	return filter(slices.Compact(needles), func(n needle) bool { return n.text != "" })
}

// onlyLocations returns the query's locations if it asks for nothing else, and otherwise nil.
func (q *query) onlyLocations() (locations []location) {
	for _, part := range q.parts {
		if part.kind != locationsQuery {
			return nil
		}
		locations = append(locations, part.locations...)
	}
	if q.kind == locationsQuery {
		return q.locations
	}
	return locations
}

// isOrHas reports whether the query, or any of its parts, is of some kind.
func (q *query) isOrHas(kind queryKind) bool {
	return q.kind == kind || slices.ContainsFunc(q.parts, func(part *query) bool { return part.kind == kind })
}

// expanded returns the query with more lines to search for, and more functions that are called.
func (q *query) expanded(lines []weightedLine, calls []string) *query {
	more := *q
	more.lines, more.called = slices.Concat(q.lines, lines), slices.Clone(q.called)
	isCalled := setOf(strings.Join(q.called, " "))
	for _, name := range calls {
		if !isCalled[name] {
			isCalled[name] = true
			more.called = append(more.called, name)
			more.lines = append(more.lines, weightedLine{name + "(", proseWeight})
		}
	}
	more.terms = newTermSet(more.lines, more.title)
	return &more
}

// readQuery reads a query in any encoding that a file may have. A nil reader gives no query.
// A huge log is cut to its best lines while it is read.
func readQuery(ctx context.Context, from io.Reader, bestLines lineChooser) (*query, error) {
	if from == nil {
		return &query{kind: noQuery}, nil
	}
	r := &sourceReader{source: &source{}, from: asQuery, masker: newMasker("", 0, false),
		fits: func(string) bool { return true }, bestLines: bestLines}
	size := 0
	add := inPieces("", pieceSize, func(piece []byte, isLast bool) {
		size += len(piece)
		r.add(piece, isLast)
	})
	err := eachTextChunk(untilDone(ctx, from), func(in *input) error {
		add(in)
		switch {
		case r.format == proseFormat && r.logs == nil && size > maxProseQuery:
			return errors.New("it is over the limit of 1 MiB for a query that is not a log or a diff")
		case r.format == diffFormat && size > maxDiffQuery:
			return errors.New("it is over the limit of 16 MiB for a diff as the query: give a part of it")
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("cannot be read: %w", cause(err)))
	case size < maxProseQuery && strings.TrimSpace(joined(r.lines)) == "":
		return nil, errors.New("is empty")
	}
	q := parseQuery(r.source)
	if q.kind == questionQuery && q.terms.terms == nil {
		return nil, errors.New(`has no words to search for; to find signs as they are, put them in "double quotes"`)
	}
	return q, nil
}

var inQuotes = lazyRegexp("^(?:\"(.+)\"|'(.+)'|`(.* .*)`)$")

// parseQuery and parseProse are the only places that decide a query's kind.
func parseQuery(input *source) *query {
	q := &query{input: input}
	switch input.format {
	case logFormat:
		q.kind = logQuery
		q.lines = failureLines(input.lines)
		title, calls := logTitleAndCalls(q.lines)
		q.title = title
		return q.expanded(nil, calls)
	case diffFormat:
		q.kind, q.title = diffQuery, "a diff of "+plural(len(input.changes), "file")
		lines, calls := diffLinesAndCalls(input)
		return q.expanded(lines, calls)
	}
	q, text := parseProse(input)
	if strings.Contains(text, "\n") || len(text) > maxSeveralQueries || q.kind == locationsQuery {
		return q
	}
	pieces := splitQuery(text)
	if len(pieces) == 0 || len(pieces) == 1 && pieces[0].within == nil && !strings.HasSuffix(text, ";") ||
		len(pieces) > maxQueryParts {
		return q
	}
	q.kind, q.names = severalQueries, nil
	for _, piece := range pieces {
		part, _ := parseProse(newSource("", proseFormat, piece.text))
		part.piece = piece
		if part.kind != questionQuery || part.terms.terms != nil {
			q.parts = append(q.parts, part)
		}
	}
	return q
}

// parseProse parses what a person wrote as a single query. It also returns the text without any pasted logs.
func parseProse(input *source) (*query, string) {
	q := &query{input: input}
	text, pasted := proseAndPastedLogs(input)
	title, lines := weighProse(text)
	q.kind, q.title, q.lines = questionQuery, title, append(pasted, lines...)
	isShort := len(text) <= maxExactQuery && !strings.Contains(text, "\n")
	quoted := inQuotes().FindStringSubmatch(text)
	switch locations := parseLocations(text); {
	case isShort && quoted != nil:
		q.kind, q.literal = textQuery, quoted[1]+quoted[2]+quoted[3]
	case locations != nil:
		q.kind, q.locations = locationsQuery, locations
	case isShort:
		if whole, rest := cutLocation(text, len(text)); rest == "" {
			q.locations = []location{whole}
		}
		q.names, q.literal = parseNames(text), text
		if q.names != nil && !hasPlainWord(q.names) {
			q.kind = namesQuery
		}
		if len(q.names) == 1 && q.names[0].word == text {
			q.literal = ""
		}
	}
	return q.expanded(nil, nil), text
}

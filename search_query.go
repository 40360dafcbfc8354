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
	return filter(needles, func(n needle) bool { return n.text != "" })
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
	add := inPieces("", func(piece []byte, isLast bool) {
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

// parseQuery is the one place that decides a query's kind.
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
		if q.names != nil && !slices.ContainsFunc(q.names, func(n qualifiedName) bool { return n.isPlain }) {
			q.kind = namesQuery
		}
		if len(q.names) == 1 && q.names[0].word == text {
			q.literal = ""
		}
	}
	return q.expanded(nil, nil)
}

// Cutting a report to the size that an MCP host shows whole.

package main

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// fitJSON returns the document as JSON of at most ceiling characters, with as many rows as
// fit.
func fitJSON(doc *document, ceiling int) string {
	render := func(doc *document) string { return strings.TrimSpace(string(indentJSON(doc))) }
	if text := render(doc); charCount(text) <= int64(ceiling) {
		return text
	}
	// A row takes over 10 characters, which bounds the search.
	tooMany := sort.Search(ceiling/10, func(rows int) bool {
		return charCount(render(abridged(*doc, rows, ceiling))) > int64(ceiling)
	})
	return render(abridged(*doc, max(tooMany-1, 0), ceiling))
}

// headStart is how many more rows a plan's steps and risks may have than the other lists. A
// plan never has this many steps or risks, so they are cut only when all other lists are
// empty.
const headStart = 25

// abridged returns a copy of the document with its lists cut. Steps and risks keep up to
// allowance rows, and every other list keeps headStart fewer.
func abridged(doc document, allowance, ceiling int) *document {
	rows := max(allowance-headStart, 0)
	r := *doc.Report
	cut := &omitted{How: "call budget_path with a subdirectory as path, or with the rows shown in exclude"}
	doc.Report, doc.Omitted = &r, cut
	r.Target = shorten(r.Target, 300)
	cut.Ext = truncateRows(&r.Counts.Extensions, rows)
	cut.Top = truncateRows(&r.Counts.Top, rows)
	cut.Dir = truncateRows(&r.Counts.Dirs, rows)
	r.Findings = append([]Finding{}, worstFirst(r.Findings)...)
	cut.Findings = truncateRows(&r.Findings, rows)
	if doc.Plan == nil {
		return &doc
	}
	p := *doc.Plan
	doc.Plan = &p
	p.Need = shorten(p.Need, 100) // the caller knows its own query, which may be a whole issue
	cut.Steps = truncateRows(&p.Steps, allowance)
	cut.Risks = truncateRows(&p.Risks, allowance)
	cut.ReadFirst = truncateRows(&p.ReadFirst, rows)
	cut.LeftOut = truncateRows(&p.LeftOut, rows)
	cut.Oversized = truncateRows(&p.Oversized, rows)
	p.Oversized = slices.Clone(p.Oversized)
	for i := range p.Oversized {
		cut.Ranges += truncateRows(&p.Oversized[i].Ranges, rows)
	}
	if len(indentJSON(p.Exclude)) > ceiling/2 { // a partial list of patterns would be useless
		p.Exclude, cut.Exclude = nil, len(p.Exclude)
	}
	return &doc
}

// truncateRows keeps the first n rows, and returns how many it removed.
func truncateRows[T any](rows *[]T, n int) (removed int) {
	removed = max(len(*rows)-n, 0)
	*rows = first(*rows, n)
	return removed
}

// fitText cuts a text report to at most ceiling characters. It removes lines from the end,
// because the verdict comes first.
func fitText(text string, ceiling int) string {
	text, note := strings.TrimSuffix(text, "\n"), ""
	for charCount(text+note) > int64(ceiling) {
		text = text[:max(strings.LastIndexByte(firstBytes(text, 3*ceiling), '\n'), 0)]
		note = "\n[cut to fit: call budget_path with a subdirectory as path]"
	}
	return text + note
}

const (
	maxReportChars = 24_000 // for a reply of budget_path
	maxReplyBytes  = 20_000 // for a reply of find_context; Copilot moves a longer result to a file
)

// replyLimit returns the most characters that a report may have, which depends on the size of the
// tree. Hosts move a longer reply to a file, which costs the agent another read. A nonzero
// requested size can only lower the ceiling.
func replyLimit(doc *document, requested int) int {
	files, limit := doc.Counts.Files, maxReportChars
	if doc.Plan != nil {
		files = doc.Plan.BeforeFiles
	}
	if files < 150 {
		limit = 13_000
	} else if files < 500 {
		limit = 18_000
	}
	return min(limit, cmp.Or(requested, limit))
}

// Cutting a reply down to the size that hosts show whole.

package main

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

const highestCeiling = 24_000

// ceiling returns the most characters for a reply. Hosts move a longer one to
// a file, which costs the agent another read.
func ceiling(doc *document, lowered int) int {
	files, most := doc.Counts.Files, highestCeiling
	if doc.Plan != nil {
		files = doc.Plan.BeforeFiles
	}
	if files < 150 {
		most = 13_000
	} else if files < 500 {
		most = 18_000
	}
	return min(most, cmp.Or(lowered, most))
}

// An abridgement says how much of a document to keep.
type abridgement struct {
	rows    int  // of each list
	exclude bool // a plan's patterns, which are of use only whole
	names   bool // the target in full, and a plan's steps and risks
}

// fitJSON returns the document within the ceiling, with as many rows as can be.
func fitJSON(doc *document, ceiling int, how func() string) string {
	render := func(d *document) (string, bool) {
		text := strings.TrimSuffix(string(indent(encode(d))), "\n")
		return text, charCount(text) <= int64(ceiling)
	}
	text, fits := render(doc)
	if fits {
		return text
	}
	further := how()
	for _, c := range []abridgement{{3, true, true}, {0, false, true}, {0, false, false}} {
		least := c.rows
		try := func(extra int) (string, bool) {
			c.rows = least + extra
			return render(c.apply(*doc, further))
		}
		// A row takes over 10 characters, which bounds the search.
		if n := sort.Search(ceiling/10, func(extra int) bool {
			_, fits := try(extra)
			return !fits
		}); n > 0 {
			text, _ = try(n - 1)
			break
		}
	}
	return text
}

func (c abridgement) apply(doc document, how string) *document {
	r, gone := *doc.Report, &omitted{How: how}
	doc.Report = &r
	doc.Omitted = gone
	r.Counts.Extensions = cutTo(r.Counts.Extensions, c.rows, &gone.Ext)
	r.Counts.Top = cutTo(r.Counts.Top, c.rows, &gone.Top)
	r.Counts.Dirs = cutTo(r.Counts.Dirs, c.rows, &gone.Dir)
	worst := map[Finding]bool{}
	for _, f := range cutTo(worstFirst(r.Findings), c.rows, &gone.Findings) {
		worst[f] = true
	}
	r.Findings = append([]Finding{}, filter(r.Findings, func(f Finding) bool { return worst[f] })...)
	if !c.names {
		r.Target = shorten(r.Target, 100)
	}
	if doc.Plan == nil {
		return &doc
	}
	p := *doc.Plan
	doc.Plan = &p
	p.Need = shorten(p.Need, 100) // the caller has it, and it may be a whole issue
	p.ReadFirst = cutTo(p.ReadFirst, c.rows, &gone.ReadFirst)
	p.LeftOut = cutTo(p.LeftOut, c.rows, &gone.LeftOut)
	p.Oversized = slices.Clone(cutTo(p.Oversized, c.rows, &gone.Oversized))
	for i := range p.Oversized {
		p.Oversized[i].Ranges = cutTo(p.Oversized[i].Ranges, c.rows, &gone.Ranges)
	}
	if !c.exclude {
		p.Exclude, gone.Exclude = nil, len(p.Exclude)
	}
	if !c.names {
		p.Steps = cutTo(p.Steps, c.rows, &gone.Steps)
		p.Risks = cutTo(p.Risks, c.rows, &gone.Risks)
	}
	return &doc
}

func cutTo[T any](rows []T, n int, gone *int) []T {
	*gone += max(len(rows)-n, 0)
	return first(rows, n)
}

// fitText returns text within the ceiling. The answer comes first, so it cuts the end.
func fitText(text string, ceiling int) string {
	const note = "\n[cut to fit: call budget_path with a subdirectory as path]"
	text = strings.TrimSuffix(text, "\n")
	if charCount(text) <= int64(ceiling) {
		return text
	}
	for charCount(text+note) > int64(ceiling) {
		text = text[:max(strings.LastIndexByte(text, '\n'), 0)]
	}
	return text + note
}

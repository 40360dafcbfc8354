// A plan: which whole files to keep so that a tree fits its budget.
//
//	query + corpus -> ranked files -> the files that fit -> Report

package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// A plan says what to keep of a tree.
type plan struct {
	corpus *corpus
	query  *query
	after  *Report // on what is kept; the corpus has the report on everything

	kept       []*file // the best first
	dropped    []exclusion
	confidence float64     // with a query: the probability that the first file is the right file
	readFirst  []lineRange // with a query: the best ranges of the best files
	oversized  []oversizedFile
}

func makePlan(ctx context.Context, s scanConfig, input queryInput, keep []string) (*plan, error) {
	s, err := searchConfig(ctx, s)
	if err != nil {
		return nil, err
	}
	q, err := input.read(ctx, s.Options)
	if err != nil {
		return nil, err
	}
	// Standard input cannot be read again, so it is split during the scan, in case it is too big.
	stream := newRangeSplitter("-", s.estimator(), aimFor(s.Budget))
	config := corpusConfig{scanConfig: s, keep: keep, countsTokens: true, onStreamPiece: stream.add,
		bestLines: bestLinesFor(q, s.estimator(), min(keptOfHugeText(s.Budget), maxReadFirstTokens))}
	if !q.isLogOrDiff() { // a log or a diff gains terms later
		config.terms = q.terms
	}
	c, err := scanCorpus(ctx, config)
	if err != nil {
		return nil, err
	}
	p := &plan{corpus: c, query: q}
	var chosen shortlist
	if q.kind == noQuery {
		chosen = chooseByCategory(c)
	} else {
		var r *ranking
		p.query, r = rankForQuery(c, q, fullQuota)
		if r.candidates == nil {
			return nil, cmp.Or(context.Cause(ctx), noMatchError(c, q.title))
		}
		ranked := withoutSecrets(c, r.shortlist, mapped(r.candidates, func(c *candidate) *file { return c.file }))
		chosen = keepWhatFits(c, ranked, 0, func(*file) string { return weakerMatch })
		p.confidence, p.readFirst = r.confidence, rangesToReadFirst(c, ranked.files, r.candidates)
	}
	p.kept, p.dropped = chosen.files, slices.Concat(c.withheld, chosen.dropped)
	if sumTokens(p.kept) > s.Budget {
		p.oversized = splitOversized(c, p.kept, stream)
	}
	p.after = reportOnKept(c, p.dropped)
	return p, context.Cause(ctx)
}

func noMatchError(c *corpus, title string) error {
	return fmt.Errorf("the query %q matches no file in %s; use words from the code.%s",
		shorten(title, 200), c.report.Target, prefixed(" ", notSearchedNote(skippedPaths(c), true)))
}

// reportOnKept returns the corpus's report with the dropped files as excluded entries.
func reportOnKept(c *corpus, dropped []exclusion) *Report {
	origins := make(map[*Entry]*dropRecord, len(dropped))
	for _, x := range dropped {
		origins[x.file.Entry] = &dropRecord{x.reason, x.file.numLines, x.file.sha256}
	}
	before := c.report.Counts
	found := inventory{entries: mapped(c.report.entries, func(e *Entry) *Entry {
		if origins[e] == nil {
			return e
		}
		excluded := *e
		excluded.Skipped, excluded.dropped = skipExcluded, origins[e]
		return &excluded
	})}
	r := tally(c.config.Options, found)
	r.summaryPrefix = "kept: "
	r.summarySuffix = fmt.Sprintf("; left out: %d files, %d tokens",
		before.Files-r.Counts.Files, before.TotalTokens-r.Counts.TotalTokens)
	if r.Counts.Files == before.Files && r.passes(nil) {
		r.summarySuffix = "; no reduction needed"
	}
	return r.withVerdict(append(inspect(c.config.Options, found.entries), c.changedFiles()...))
}

// A plan: which whole files to keep so that a tree fits its budget.
//
//	query + corpus -> ranked files -> the files that fit -> Report

package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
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
		chosen = chooseByImportance(c)
	} else {
		var r *ranking
		p.query, r = rankForQuery(c, q, fullQuota)
		if r.candidates == nil {
			return nil, cmp.Or(context.Cause(ctx), noMatchError(c, q.title))
		}
		ranked := withoutSecrets(c, r.shortlist, mapped(r.candidates, func(c *candidate) *file { return c.file }))
		chosen = keepWhatFits(c, ranked, func(*file) string { return weakerMatch })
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
	return fmt.Errorf("the query %q matches no file in %s. Use words from the code.%s",
		shorten(title, 200), c.report.Target, prefixed(" ", notSearchedNote(skippedPaths(c), true)))
}

// chooseByImportance is the plan for no query. It drops nothing but secrets from a tree that fits.
func chooseByImportance(c *corpus) shortlist {
	budget := c.config.Budget
	safe := shortlist{files: c.files}
	if sumTokens(c.files)/2 <= budget { // most of the files may be kept, so check them all at once
		safe = withoutSecrets(c, safe, c.files)
	}
	fits := func(s shortlist) bool { return sumTokens(s.files) <= s.limit(budget) }
	rest := dropNoise(safe.files, nil, fits)
	isFit := fits(rest)
	rest.dropped = slices.Concat(safe.dropped, rest.dropped)
	if isFit {
		rest.files = importance{}.rank(rest.files)
		return withoutSecrets(c, rest, rest.files)
	}
	// A file that would leave no view of the rest comes after the source.
	position := func(f *file) int {
		if f.category == guideCategory && f.Tokens > shareOf(budget, guidesShare) || f.category == sourceCategory && f.Tokens > budget/2 {
			return 2*sourceCategory - 1
		}
		return 2 * f.category
	}
	scores := scoreImportance(c, rest.files)
	rest.files = sorted(rest.files, func(a, b *file) int { return cmp.Or(position(b)-position(a), scores.moreImportantFirst(a, b)) })
	return keepWhatFits(c, rest, func(f *file) string { return categories[f.category].what })
}

// withoutSecrets checks some of a shortlist's files, and drops the files that hold a secret. A list
// hands on whole files, so it cannot mask them. Only a file that the user named stays.
func withoutSecrets(c *corpus, s shortlist, toCheck []*file) shortlist {
	holds := make([]bool, len(toCheck))
	inParallel(c.ctx, 0, indexesOf(toCheck), func(i int) { holds[i] = !toCheck[i].isNamed && c.holdsSecret(toCheck[i]) })
	isDropped := map[*file]bool{}
	dropped := slices.Clip(s.dropped)
	for i, f := range toCheck {
		isDropped[f] = holds[i]
	}
	for _, f := range filter(s.files, func(f *file) bool { return isDropped[f] }) {
		dropped = append(dropped, exclusion{f, likelySecret})
	}
	return shortlist{filter(s.files, func(f *file) bool { return !isDropped[f] }), dropped}
}

// keepWhatFits goes through ranked files, and keeps each file that still fits.
func keepWhatFits(c *corpus, ranked shortlist, reasonToDrop func(*file) string) shortlist {
	ranked = withoutSecrets(c, ranked, filter(ranked.files, (*file).isPinned))
	budget := c.config.Budget
	left := aimFor(budget) - sumTokens(filter(ranked.files, (*file).isPinned))
	reasons := map[*file]string{}
	for _, f := range ranked.files {
		switch {
		case f.isPinned():
		case f.Tokens > left:
			reasons[f] = reasonToDrop(f)
		case c.holdsSecret(f):
			reasons[f] = likelySecret
		default:
			left -= f.Tokens
		}
	}
	if left == aimFor(budget) {
		// Any file is better than none: the best that fits the whole budget, or else the best of
		// all, to be read in ranges.
		isWithin := func(tokens int64) func(*file) bool {
			return func(f *file) bool { return f.Tokens > 0 && f.Tokens <= tokens && !c.holdsSecret(f) }
		}
		delete(reasons, cmp.Or(firstMatch(ranked.files, isWithin(budget)), firstMatch(ranked.files, isWithin(math.MaxInt64))))
	}
	chosen := shortlist{dropped: slices.Clip(ranked.dropped)}
	for _, f := range ranked.files {
		if reasons[f] == "" {
			chosen.files = append(chosen.files, f)
		} else {
			chosen.dropped = append(chosen.dropped, exclusion{f, reasons[f]})
		}
	}
	return chosen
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
	r.summarySuffix = fmt.Sprintf("; left out: %d files, %d tokens", before.Files-r.Counts.Files, before.TotalTokens-r.Counts.TotalTokens)
	if r.Counts.Files == before.Files && r.passes(nil) {
		r.summarySuffix = "; no reduction needed"
	}
	return r.withVerdict(append(inspect(c.config.Options, found.entries), c.changedFiles()...))
}

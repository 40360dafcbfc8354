package main

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
)

// framing is about how many tokens a packer spends on naming a file.
const framing = 20

// readFirstTiers sizes the reading list by the number of files in the tree.
var readFirstTiers = []readingSize{{150, 4, 3800}, {500, 5, 3800}, {5000, 8, 6500}, {math.MaxInt, 8, 7000}}

type readingSize struct {
	below, files int
	chars        int64
}

// describe completes a plan whose cuts are made: what went where, what to read,
// and what could go wrong. r is the report on what is kept.
func (p *planner) describe(ctx context.Context, r *Report, worthReading []*file) error {
	dropped := filter(r.entries, func(e *Entry) bool { return e.origin != nil })
	for _, g := range groupBy(dropped, func(e *Entry) string { return e.group(p.o.Depth) }) {
		p.LeftOut = append(p.LeftOut, place{g.Path, g.Files, g.Tokens})
	}
	p.Exclude = []string{}
	for _, pattern := range ignorePatterns(r.entries) {
		p.Exclude = append(p.Exclude, escapeInvalid(pattern))
	}
	p.measureShares(r, worthReading)
	if r.Summary = "kept: " + r.Summary; len(p.Steps) == 0 && r.Verdict == WithinBudget {
		r.Summary += "; no reduction needed"
	} else {
		r.Summary += fmt.Sprintf("; left out: %d files, %d tokens", len(dropped), p.SavedTokens)
	}
	if p.need != nil {
		if err := p.listReading(ctx, worthReading); err != nil {
			return err
		}
	}
	p.listRisks(r)
	if r.Verdict == OverBudget {
		return p.listOversized(ctx)
	}
	return nil
}

func (p *planner) measureShares(r *Report, worthReading []*file) {
	var whole, shares []string
	for i, t := range slices.Backward(tiers) {
		inTier := func(f *file) bool { return f.tier == i }
		kept, all := sum(filter(p.kept, inTier)), sum(filter(worthReading, inTier))
		share := strings.Replace(percent(kept, all), "100%", "99%", 1) + " of the " + t.what
		if kept == all && all > 0 {
			whole = slices.Insert(whole, 0, t.what)
		} else if kept > 0 {
			shares = append(shares, share)
		}
		if t.kind == 0 && kept < all && p.need == nil && r.Verdict == WithinBudget {
			p.lead = "Only " + share + ` is kept: add --need "words", or plan a subdirectory.`
			p.Risks = append(p.Risks, p.lead)
		}
	}
	if whole != nil {
		shares = slices.Insert(shares, 0, "all of the "+joinFirst(whole, len(whole)))
	}
	p.shares = strings.Join(shares, "; ")
}

func (p *planner) listRisks(r *Report) {
	for _, risk := range []struct {
		what    string
		applies func(*Entry) bool
	}{
		{"Likely secrets are left out", func(e *Entry) bool { return e.kinds&kindSecret != 0 && e.origin != nil }},
		{"Likely secrets are KEPT, as you named them", func(e *Entry) bool { return e.kinds&kindSecret != 0 && e.Skipped == "" }},
		{"Unreadable, so left out unmeasured", func(e *Entry) bool { return e.err != nil }},
		{"Over --max-bytes, so left out unmeasured", func(e *Entry) bool { return e.largeText }},
	} {
		if names := namesOf(filter(r.entries, risk.applies)); names != nil {
			p.Risks = append(p.Risks, risk.what+": "+joinFirst(names, 6)+".")
		}
	}
	if c := r.Counts; r.Verdict == WithinBudget && (c.TotalTokens > p.aim || c.RemainingTokens < framing*int64(c.Files)) {
		p.framingWarning = fmt.Sprintf("Only %s tokens are spare, and a packer adds about %d for each of %s: lower --budget to make room.",
			commas(c.RemainingTokens), framing, plural(c.Files, "file"))
		p.Risks = append(p.Risks, p.framingWarning)
	}
	method := p.o.estimator().method()
	basis := "of the " + method.tokenizer + " tokenizer"
	if !method.isFitted() {
		basis = "by " + method.label + ", which follows no tokenizer and often runs under o200k_base"
	}
	p.Risks = append(p.Risks, fmt.Sprintf("Figures are estimates %s, at --scale %v. Others run higher: for Claude, try 1.2 to 1.55.",
		basis, p.o.Scale))
}

func namesOf(entries []*Entry) (names []string) {
	for _, e := range entries {
		names = append(names, escape(e.Path))
	}
	return names
}

// detailOf reads a file again for its figures line by line, which the scan
// gathers only for targets.
func (p *planner) detailOf(ctx context.Context, f *file) (*detail, error) {
	if f.detail != nil {
		return f.detail, nil
	}
	o, _ := Options{Paths: []string{f.disk()}, survey: p.o.survey}.complete()
	entries, _, err := scan(ctx, o)
	if err != nil {
		return nil, err
	}
	if len(entries) != 1 || entries[0].Skipped != "" || !entries[0].from.isFile {
		return nil, fmt.Errorf("%s changed while it was being planned", escape(f.Path))
	}
	return entries[0].tap.(*profile).detail, nil
}

// listReading names the best lines of the best kept files. One of the very best
// that did not fit is a risk, but its best lines still would.
func (p *planner) listReading(ctx context.Context, byRelevance []*file) error {
	size := find(readFirstTiers, func(s readingSize) bool { return p.BeforeFiles < s.below })
	var tooBig []string
	for i, f := range byRelevance {
		if len(p.ReadFirst) == size.files || f.score == 0 || f.Skipped != "" && i >= 3 {
			continue
		}
		d, err := p.detailOf(ctx, f)
		if err != nil {
			return err
		}
		lines, ok := p.need.bestRange(d.index, size.chars, p.o.estimator())
		if lines.Path = escape(f.Path); ok && f.Skipped == "" {
			p.ReadFirst = append(p.ReadFirst, lines)
		} else if ok {
			tooBig = append(tooBig, lines.String())
		}
	}
	if tooBig != nil {
		p.Risks = append(p.Risks, "Among the best matches, but too big to keep whole: "+strings.Join(tooBig, ", ")+".")
	}
	p.Risks = append(p.Risks, "A file that matters but uses other words than the need is missed.")
	return nil
}

// listOversized gives the shape of each kept file that alone is over the aim,
// or of the largest few if it is only their sum that does not fit.
func (p *planner) listOversized(ctx context.Context) error {
	slices.SortFunc(p.kept, func(a, b *file) int { return compareBySize(a.Tokens, b.Tokens, a.Path, b.Path) })
	files := filter(p.kept, func(f *file) bool { return f.Tokens > p.aim })
	if files == nil {
		files = first(p.kept, 3)
	}
	for _, f := range files {
		d, err := p.detailOf(ctx, f)
		if err != nil {
			return err
		}
		shape := oversized{
			Path: escape(f.Path), Kind: contentOf(f), Tokens: f.Tokens, Lines: d.count,
			RepeatedShare:        float64(1000*d.repeats/max(d.count, 1)) / 1000,
			TokensWithoutRepeats: d.est.round(d.unique.cost()),
			Ranges:               append([]lineRange{}, d.ranges...),
			Advice:               "Read it a range at a time.",
		}
		if shape.Kind == "prose" || shape.Kind == "log" {
			shape.Advice = "Read it a range at a time, or have a model summarize each range; no saving is claimed for that."
		}
		if d.overlong > 0 {
			shape.Advice += fmt.Sprintf(" The ranges lack %s too long to fit alone.", plural(d.overlong, "line"))
		}
		p.Oversized = append(p.Oversized, shape)
	}
	return nil
}

// contentOf names what a file holds. Only prose and logs survive a summary, so
// it goes by the extension: a directory of docs holds code too.
func contentOf(f *file) string {
	ext := strings.ToLower(path.Ext(f.Path))
	switch byName := kindsByName(path.Base(f.Path), false, kindDocs|kindData); {
	case ext == ".log" || ext == ".out":
		return "log"
	case byName&kindDocs != 0:
		return "prose"
	case byName&kindData != 0:
		return "data"
	case slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".xml", ".ini", ".cfg", ".conf", ".lock"}, ext):
		return "configuration"
	case f.from.isStdin:
		return "text"
	}
	return "code"
}

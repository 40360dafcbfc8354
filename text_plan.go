// A plan as people read it.

package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

func (p *page) plan(doc *document, v view) {
	pl, c := doc.Plan, doc.Counts
	p.line("CONTEXT PLAN for %s", shorten(doc.Target, 60))
	risks := pl.Risks
	if pl.facts.risks[0].kind == riskSourceCut {
		p.wrap("", "%s", risks[0])
		risks = risks[1:]
	}
	p.verdict(doc.Report, "kept in "+plural(c.Files, "file"))

	p.heading("Need")
	if pl.Need == "" {
		p.line("  None given, so files go by their kind.")
	} else {
		p.wrap("  ", "%q, matched against paths and contents.", shorten(pl.Need, 160))
	}
	p.sources(doc, v.rows())
	p.reduction(doc)
	p.evidence(doc)

	p.line("Retrieval trigger")
	if len(pl.Steps) == 0 {
		p.line("  None: all that was counted is kept.")
	} else {
		last := placesOf(pl.facts.steps[len(pl.Steps)-1].files)
		p.wrap("  ", "If the work reaches %s, which went last, fetch it: "+
			"--list gives each left-out file's lines and SHA-256.", joinFirst(last, 1))
	}
	p.line("Expected benefit")
	if c.RemainingTokens < 0 {
		p.wrap("  ", "%s tokens saved, and still %s too many.", commas(pl.SavedTokens),
			commas(-c.RemainingTokens))
	} else {
		p.wrap("  ", "%s tokens saved (%s), %s to spare. To pack it: --emit files.",
			commas(pl.SavedTokens), percent(pl.SavedTokens, pl.BeforeTokens), commas(c.RemainingTokens))
	}
	p.line("Integrity risk")
	for _, risk := range risks {
		p.wrap("  - ", "%s", risk)
	}
	if doc.List != nil {
		p.list(doc.List)
	}
}

// sources maps what is kept and what is left out, by directory.
func (p *page) sources(doc *document, rows int) {
	before := doc.Plan.facts.before
	p.line("Sources")
	p.wrap("  ", "%s tokens in %s, %s of the budget.",
		commas(before.Counts.TotalTokens), plural(before.Counts.Files, "file"),
		percent(before.Counts.TotalTokens, before.Counts.BudgetTokens))
	p.notCounted("  ", before.Counts.Skipped)
	if len(before.groups) < 2 {
		return
	}
	kept := map[string]int64{}
	for _, g := range doc.groups {
		kept[g.Path] = g.Tokens
	}
	// What is kept should show even where larger directories were left out.
	weight := func(g Group) float64 {
		return float64(kept[g.Path])/float64(doc.Counts.TotalTokens+1) +
			float64(g.Tokens)/float64(before.Counts.TotalTokens+1)
	}
	groups := slices.SortedStableFunc(slices.Values(before.groups), func(a, b Group) int {
		return cmp.Compare(weight(b), weight(a))
	})
	p.line("%12s %12s", "kept", "left out")
	for _, g := range first(groups, rows) {
		p.row(fmt.Sprintf("%12s %12s  ", commas(kept[g.Path]), commas(g.Tokens-kept[g.Path])), g.Path)
	}
	p.more(27, len(groups)-rows)
}

func (p *page) reduction(doc *document) {
	p.line("Reduction")
	if len(doc.Plan.Steps) == 0 && doc.Verdict == WithinBudget {
		p.line("  It fits as it is: no reduction needed.")
	}
	if doc.Plan.facts.aim < doc.Counts.BudgetTokens {
		p.line("  Aims at 95%% (%s), leaving room for estimation error and file framing.",
			commas(doc.Plan.facts.aim))
	}
	for i, s := range doc.Plan.Steps {
		figures := fmt.Sprintf("%12s  %s: ", commas(s.Tokens), s.What)
		places := placesOf(doc.Plan.facts.steps[i].files)
		n := 3
		for n > 1 && len(figures+joinFirst(places, n)) > pageWidth {
			n--
		}
		p.row(figures, joinFirst(places, n))
	}
	for _, f := range first(doc.Plan.Oversized, 3) {
		var ranges []string
		for _, r := range f.Ranges {
			ranges = append(ranges, r.String())
		}
		p.wrap("  ", "Too big, and has to stay: %s (%s, %s tokens). %.0f%% of its %s are repeats; "+
			"without them it is %s tokens. Ranges that fit: %s. %s",
			shorten(f.Path, 60), f.Kind, commas(f.Tokens), 100*f.RepeatedShare, plural(f.Lines, "line"),
			commas(f.TokensWithoutRepeats), cmp.Or(joinFirst(ranges, 6), "none"), f.Advice)
	}
	p.more(2, len(doc.Plan.Oversized)-3)
}

func (p *page) evidence(doc *document) {
	p.line("Exact evidence retained")
	p.wrap("  ", "%s, whole and unchanged%s.", plural(doc.Counts.Files, "file"),
		strings.TrimSuffix(": "+keptShares(doc.Plan.facts), ": "))
	if len(doc.Plan.ReadFirst) > 0 {
		p.line("  Read first:")
	}
	for _, r := range doc.Plan.ReadFirst {
		p.line("    %s", r) // in full, to be opened
	}
}

// keptShares says how much of each tier is kept.
func keptShares(p *plan) string {
	var whole, parts []string
	for tier := range slices.Backward(tiers) {
		s := p.shareOf(tier)
		if s.kept == s.all && s.all > 0 {
			whole = slices.Insert(whole, 0, s.what)
		} else if s.kept > 0 {
			parts = append(parts, shareWords(s))
		}
	}
	if whole != nil {
		parts = slices.Insert(parts, 0, "all of the "+joinFirst(whole, len(whole)))
	}
	return strings.Join(parts, "; ")
}

// placesOf names where some files are, the most tokens first. For each directory
// at the top it gives the longest path that all of its files share.
func placesOf(files []*file) (names []string) {
	byTop := map[string]*Group{}
	var places []*Group
	for _, f := range files {
		top, _, _ := strings.Cut(f.below(), "/")
		place := byTop[f.from.shown+top]
		if place == nil {
			place = &Group{Path: f.Path}
			byTop[f.from.shown+top] = place
			places = append(places, place)
		}
		for place.Path != f.Path && !(strings.HasSuffix(place.Path, "/") &&
			strings.HasPrefix(f.Path, place.Path)) {
			place.Path, _ = path.Split(strings.TrimSuffix(place.Path, "/"))
		}
		place.Tokens += f.Tokens
	}
	slices.SortFunc(places, func(a, b *Group) int { return largerGroupFirst(*a, *b) })
	for _, place := range places {
		names = append(names, escape(place.Path))
	}
	return names
}

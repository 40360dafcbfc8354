// A plan as people read it.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// plan gives the answer first, and then a line or so under each of seven headings.
func (p *page) plan(doc *document, v view) {
	pl, facts, c := doc.Plan, doc.Plan.facts, doc.Counts
	p.verdict(doc.Report, "kept in "+plural(c.Files, "file"))
	var risks []string
	for i, r := range facts.risks {
		switch r.kind {
		case riskSourceCut, riskCentralCut:
			p.wrap("", "%s", pl.Risks[i])
		case riskTooBig, riskOtherWords: // the reading list and the need say these
		default:
			risks = append(risks, pl.Risks[i])
		}
	}
	p.readFirst(facts)
	p.kept(facts, v)
	p.oversized(pl.Oversized)

	p.line("")
	if facts.need == nil {
		p.section("Need", "none given, so files go by kind and importance.")
	} else {
		p.section("Need", "%q, by its words alone.", shorten(facts.need.title(), 120))
	}
	before := facts.before.Counts
	p.section("Sources", "%s tokens in %s%s.", commas(before.TotalTokens),
		plural(before.Files, "file"),
		prefixed("; not counted: ", notCounted(before.Skipped)))
	p.section("Reduction", "%s.", reduction(facts, v))
	p.section("Exact evidence retained", "%s.", cmp.Or(keptShares(facts), "nothing"))
	if steps := facts.steps; steps == nil {
		p.section("Retrieval trigger", "none.")
	} else {
		p.section("Retrieval trigger", "if the work reaches more of %s, fetch it.",
			largestPlace(steps[len(steps)-1].files))
	}
	switch {
	case c.RemainingTokens < 0:
		p.section("Expected benefit", "%s tokens saved, and still %s too many.",
			commas(pl.SavedTokens), commas(-c.RemainingTokens))
	case v.forTool:
		p.section("Expected benefit", "%s tokens saved.", commas(pl.SavedTokens))
	default:
		p.section("Expected benefit", "%s tokens saved. For the text: --emit text.",
			commas(pl.SavedTokens))
	}
	p.section("Integrity risk", "%s", strings.Join(risks, " "))
	p.findings(filter(doc.Findings, isChangedFile))
	if doc.List != nil {
		p.list(doc.List)
	}
}

// readFirst gives each file a line, with its name in full, to be opened.
func (p *page) readFirst(facts *plan) {
	var paths []string
	lines := map[string][]string{}
	for _, r := range facts.readFirst {
		if lines[r.Path] == nil {
			paths = append(paths, r.Path)
		}
		lines[r.Path] = append(lines[r.Path], r.lines())
	}
	tooBig := find(facts.risks, func(r risk) bool { return r.kind == riskTooBig }).names
	label := "Read first: "
	for _, path := range paths {
		note := ""
		if slices.Contains(tooBig, path) {
			note = " (not kept whole)"
		}
		p.line("%s%s:%s%s", label, path, strings.Join(lines[path], ","), note)
		label = "  "
	}
}

// kept names each kept file that the reading list does not, while they are few,
// and otherwise their directories.
func (p *page) kept(facts *plan, v view) {
	title, room := "Kept", 600 // characters for names
	if facts.readFirst != nil {
		title = "Also kept"
		room = 1600
	}
	var names []string
	for _, f := range slices.SortedStableFunc(slices.Values(facts.kept), byValue) {
		name := escape(f.Path)
		if room >= 0 && !slices.ContainsFunc(facts.readFirst, func(r lineRange) bool {
			return r.Path == name
		}) {
			names = append(names, name)
			room -= len(name) + 2
		}
	}
	if room >= 0 && names != nil {
		p.section(title, "%s", strings.Join(names, ", "))
	} else if room < 0 {
		groups := facts.after.groups
		if v.depth == 0 {
			groups = directoriesOf(filter(facts.after.entries, (*Entry).isCounted))
		}
		p.ranking("Kept, by directory", first(groups, v.rows()), len(groups),
			facts.after.Counts.TotalTokens)
	}
}

func (p *page) oversized(files []oversizedRow) {
	for _, f := range first(files, 3) {
		var ranges []string
		for _, r := range f.Ranges {
			ranges = append(ranges, r.lines())
		}
		p.section("Too big, and has to stay", "%s (%s, %s tokens). %.0f%% of its %s repeat a shape; "+
			"without them it is %s tokens. Ranges that fit: %s. %s",
			shorten(f.Path, 60), f.Kind, commas(f.Tokens), math.Floor(100*f.RepeatedShare),
			plural(f.Lines, "line"),
			commas(f.TokensWithoutRepeats), cmp.Or(joinFirst(ranges, 6), "none"), f.Advice)
	}
	p.more(2, len(files)-3)
}

// reduction names the steps from the last to the first, as the last ones hurt most.
func reduction(p *plan, v view) string {
	if p.steps == nil && p.after.Verdict == WithinBudget {
		return "it fits as it is, no reduction needed"
	}
	var cuts []string
	for _, s := range slices.Backward(p.steps) {
		if tokens := sum(s.files); tokens > 0 {
			cuts = append(cuts, fmt.Sprintf("%s (%s)", s.what, commas(tokens)))
		}
	}
	if p.need != nil && v.top == 0 {
		return "left out " + joinFirst(cuts, 2)
	}
	return cmp.Or(prefixed("left out ", joinFirst(cuts, v.rows())), "none")
}

// keptShares says how much of each tier is kept. A need chooses among all of
// them, so then only the number of files means much.
func keptShares(p *plan) string {
	if p.need != nil || len(p.kept) == len(p.worthReading) {
		return plural(len(p.kept), "file") + ", whole and unchanged"
	}
	var parts []string
	for tier := range slices.Backward(tiers) {
		if s := p.shareOf(tier); s.kept > 0 {
			parts = append(parts, shareWords(s))
		}
	}
	return strings.Join(parts, "; ")
}

// largestPlace names the directory in which most of the files' tokens are.
func largestPlace(files []*file) string {
	var entries []*Entry
	for _, f := range files {
		entries = append(entries, f.Entry)
	}
	return shorten(directoriesOf(entries)[0].Path, 40) + "/"
}

// The text of plan's report.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// printPlan gives the answer first, and then a line or two under each of the seven CONTEXT PLAN headings.
func printPlan(p *page, doc *document) {
	s, made, c := doc.Plan, doc.Plan.plan, doc.Counts
	p.verdict(doc, "kept in "+plural(c.Files, "file"))
	printReadFirst(p, s.ReadFirst)
	printKept(p, doc)
	for _, f := range first(s.Oversized, 3) {
		p.paragraph("Too big, and has to stay: ", fmt.Sprintf(
			"%s (%s, %s tokens, or %s without the lines that repeat). Ranges that fit: %s. %s",
			p.name(f.Path), f.Kind, commas(f.Tokens), commas(f.TokensWithoutRepeats),
			cmp.Or(joinFirst(rangeNames(f.Ranges), 6), "none"), f.Advice))
	}

	need := "none given, so files go by kind and importance."
	if made.query.kind != noQuery {
		need = fmt.Sprintf("%q, by its words alone.", shorten(made.query.title, 120))
	}
	var cuts, locations []string
	for _, step := range slices.Backward(s.Steps) { // the last cuts matter most
		cuts = append(cuts, fmt.Sprintf("%s (%s)", step.What, commas(step.Tokens)))
	}
	for _, g := range s.LeftOut {
		locations = append(locations, cmp.Or(strings.TrimSuffix(g.Path, "."), "the top directory"))
	}
	reduction := prefixed("left out ", joinFirst(cuts, len(cuts)))
	if cuts == nil && doc.Verdict == WithinBudget {
		reduction = "it fits as it is, no reduction needed"
	}
	retrieval := prefixed("plan again if the work reaches what is left out of ", joinFirst(locations, 3))
	p.blankLine()
	p.line("CONTEXT PLAN")
	p.paragraph("Need: ", need)
	p.paragraph("Sources: ", fmt.Sprintf("%s tokens in %s%s.", commas(s.BeforeTokens), plural(s.BeforeFiles, "file"),
		prefixed("; not counted: ", notCounted(p, made.corpus.report.entries))))
	p.paragraph("Reduction: ", cmp.Or(reduction, "none")+".")
	p.paragraph("Exact evidence retained: ", plural(c.Files, "file")+", whole and unchanged.")
	p.paragraph("Retrieval trigger: ", cmp.Or(retrieval, "none")+".")
	p.paragraph("Expected benefit: ", commas(s.SavedTokens)+" tokens saved.")
	p.paragraph("Integrity risk: ", strings.Join(s.Risks, " "))
	kept := map[string]int64{}
	for _, kind := range c.Kinds {
		kept[kind.Path] = kind.Tokens
	}
	printKinds(p, kindRowsOf(made.corpus.report), s.BeforeTokens, kept)
	p.findings(made.corpus.changedFiles())
	p.list(doc.List)
}

// printReadFirst gives each file a line. Its name is not shortened, so that it can be opened.
func printReadFirst(p *page, ranges []lineRange) {
	for label := "Read first: "; len(ranges) > 0; label = "  " {
		own := filter(ranges, func(r lineRange) bool { return r.Path == ranges[0].Path })
		p.line(label + own[0].Path + ":" + strings.Join(rangeNames(own), ","))
		ranges = ranges[len(own):]
	}
}

func rangeNames(ranges []lineRange) (all []string) {
	for _, r := range ranges {
		all = append(all, fmt.Sprintf("%d-%d", r.StartLine, r.EndLine))
	}
	return all
}

// printKept names the files while they are few, and otherwise their directories.
func printKept(p *page, doc *document) {
	const few = 30
	if doc.Counts.Files > few {
		p.blankLine()
		p.line("Kept:")
		printTree(p, newTokenTree(doc.entries).heaviest(cmp.Or(p.top, minTreeRows), p.depth), doc.Counts.TotalTokens)
		return
	}
	var names []string
	for _, f := range doc.Plan.plan.kept {
		names = append(names, escape(f.Path))
	}
	p.paragraph("Kept: ", strings.Join(names, ", "))
}

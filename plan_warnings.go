// What could go wrong for whoever follows a plan, or sends its text to a model.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// planWarnings returns the gravest warning first.
func planWarnings(p *plan) []string {
	c := p.corpus
	keptSecrets := filter(p.kept, func(f *file) bool { return f.isNamed && c.holdsSecret(f) })
	warnings := slices.Concat(listWarning("Likely secrets are KEPT, as you named them:", pathsInScanOrder(c, keptSecrets)),
		secretsLeftOut(c, p.dropped))
	keptSource := sumTokens(inCategory(p.kept, sourceCategory))
	if cut := sumTokens(droppedFor(p.dropped, categories[sourceCategory].what)); cut > 0 {
		all := keptSource + cut
		warnings = append(warnings, "Only "+percent(min(100*keptSource, 99*all), 100*all)+
			` of the source is kept: add --need "words", or plan a subdirectory.`)
	}
	warnings = append(warnings, scanWarnings(c, p.query.terms)...)
	if counts := p.after.Counts; counts.RemainingTokens >= 0 && counts.RemainingTokens < headingTokens*int64(counts.Files) {
		warnings = append(warnings,
			fmt.Sprintf("Only %s tokens are spare, and a packer adds about %d for each of %s: lower --budget to make room.",
				commas(counts.RemainingTokens), headingTokens, plural(counts.Files, "file")))
	}
	return warnings
}

// textWarnings are the warnings for plan --emit text.
func textWarnings(r *Result, c *corpus) []string {
	var masked []string
	add := func(name string, isMasked bool) {
		if isMasked && !slices.Contains(masked, name) {
			masked = append(masked, name)
		}
	}
	add("the query", strings.Contains(r.Query, maskMark))
	for _, e := range r.Snippets {
		add(cmp.Or(e.Path, "the query"), e.Masked)
	}
	for _, m := range r.Matches {
		add(m.Path, strings.Contains(m.Text, maskMark))
	}
	return slices.Concat(listWarning("Likely secrets are masked in", masked),
		secretsLeftOut(c, c.withheld), scanWarnings(c, c.config.terms))
}

func secretsLeftOut(c *corpus, dropped []exclusion) []string {
	return listWarning("Likely secrets are left out:", pathsInScanOrder(c, droppedFor(dropped, likelySecret)))
}

// scanWarnings say what the scan could not measure, and what it did not search for. The terms may be nil.
func scanWarnings(c *corpus, terms *termSet) []string {
	pathsWhere := func(applies func(*Entry) bool) []string {
		return mapped(filter(c.report.entries, applies), reportedPath)
	}
	warnings := slices.Concat(
		listWarning("Unreadable, so left out unmeasured:", pathsWhere(func(e *Entry) bool { return e.err != nil })),
		listWarning("Over the size limit, so left out unmeasured:", pathsWhere(func(e *Entry) bool { return e.isLargeText })),
		listWarning("On the skip list, but may be source (name one as a path to plan it):", pathsWhere(mayBeSource)))
	if terms != nil && terms.numUnused > 0 {
		warnings = append(warnings, "The query is long: its "+commas(terms.numUnused)+" least used words were not searched for.")
	}
	return warnings
}

// listWarning returns one warning that lists some names, or no warning for no names.
func listWarning(opening string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{opening + " " + joinFirst(names, 12) + "."}
}

func droppedFor(dropped []exclusion, reason string) []*file {
	return mapped(filter(dropped, func(x exclusion) bool { return x.reason == reason }), func(x exclusion) *file { return x.file })
}

func pathsInScanOrder(c *corpus, files []*file) []string {
	isWanted := map[*Entry]bool{}
	for _, f := range files {
		isWanted[f.Entry] = true
	}
	return mapped(filter(c.report.entries, func(e *Entry) bool { return isWanted[e] }), reportedPath)
}

func estimateRisk(est Estimator, hasModel bool) string {
	if !hasModel {
		return "Figures are estimates for GPT. Claude or Gemini needs --model."
	}
	return "Figures are estimates for " + cmp.Or(est.method().models, "no model in particular: --model gives a close count") + "."
}

// The text report of the budget command.

package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

func printBudget(p *page, doc *document) {
	c := doc.Counts
	p.verdict(doc, "in "+plural(c.Files, "file"))
	p.paragraph("Not counted: ", notCounted(c.Skipped))
	var limits []row
	for i, l := range doc.Limits {
		limits = append(limits, row{p.name(l.Pattern), commas(l.Tokens), commas(l.BudgetTokens)})
		if doc.Baseline != nil {
			limits[i] = append(limits[i], limitGrowth(doc.Baseline.Limits[i]))
		}
	}
	p.table(row{"Limit", "Tokens", "Allowed", "Change"}, limits, len(limits))
	if len(doc.groups) > 1 {
		printRanking(p, "Directories", doc.groups, len(doc.groups), c.TotalTokens)
	}
	printRanking(p, "Largest files", c.Top, c.Files, c.TotalTokens)
	var shares []string
	for _, g := range c.Extensions {
		shares = append(shares, shorten(g.Path, 20)+" "+percent(g.Tokens, c.TotalTokens))
	}
	p.paragraph("Extensions: ", p.quoteMessage(joinFirst(shares, p.rows())))
	p.findings(doc.Findings)
	p.list(doc.List)
	if !p.forTool && slices.ContainsFunc(doc.entries, func(e *Entry) bool { return e.isLargeText }) {
		p.paragraph("", "To count large text in a directory, raise --max-bytes.")
	}
	switch {
	case c.RemainingTokens >= 0:
	case p.forTool:
		p.paragraph("", "To see what to leave out, call again with plan: true, or with a need.")
	default:
		p.paragraph("", "To see what to leave out, run it again as contextbudget plan.")
	}
}

// printRanking writes a table of the largest groups, each with its share of totalTokens. The
// argument numGroups also counts the groups that the caller has already cut off.
func printRanking(p *page, title string, groups []Group, numGroups int, totalTokens int64) {
	var rows []row
	for _, g := range first(groups, p.rows()) {
		bar := strings.Repeat("█", int(math.Round(6*float64(g.Tokens)/float64(max(totalTokens, 1)))))
		rows = append(rows, row{p.name(g.Path), commas(g.Tokens), fmt.Sprintf("%s %4s", bar, percent(g.Tokens, totalTokens))})
	}
	p.table(row{title, "Tokens", "Share"}, rows, numGroups)
}

// notCounted lists how many entries were skipped for each reason.
func notCounted(skipped map[string]int) string {
	var parts []string
	for _, reason := range sortedKeys(skipped) {
		parts = append(parts,
			commas(skipped[reason])+" "+strings.Replace(reason, skipDefaultDir, "on the skip list", 1))
	}
	return strings.Join(parts, ", ")
}

func limitGrowth(c limitChange) string {
	switch {
	case c.New:
		return "new"
	case c.Before == nil:
		return "unknown"
	}
	return signed(c.After - *c.Before)
}

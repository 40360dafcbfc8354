// The text report of the budget command: one screen that shows where the tokens go, and what to do next.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// screenLines is the height of the report. The tree gets the lines that the other parts leave, but
// at least minTreeRows.
const screenLines, minTreeRows = 30, 8

func printBudget(p *page, doc *document) {
	c := doc.Counts
	p.verdict(doc, "in "+plural(c.Files, "file"))
	var limits []row
	for i, l := range doc.Limits {
		limits = append(limits, row{p.name(l.Pattern), commas(l.Tokens), commas(l.BudgetTokens)})
		if doc.Baseline != nil {
			limits[i] = append(limits[i], limitGrowth(doc.Baseline.Limits[i]))
		}
	}
	p.table(row{"Limit", "Tokens", "Allowed", "Change"}, limits, len(limits))

	tree, kinds := newTokenTree(doc.entries), kindRowsOf(doc.Report)
	ending := &page{view: p.view}
	if len(kinds) > 1 {
		printKinds(ending, joinSmallKinds(kinds, c.TotalTokens), c.TotalTokens, nil)
	}
	ending.paragraph("Not counted: ", notCounted(ending, doc.entries))
	printOtherFindings(ending, doc.Findings)
	ending.list(doc.List)
	if !p.forTool && slices.ContainsFunc(doc.entries, func(e *Entry) bool { return e.isLargeText }) {
		ending.paragraph("", "To count large text in a directory, raise --max-bytes.")
	}
	if c.RemainingTokens < 0 {
		printNextStep(ending, doc.Report, kinds, tree)
	}

	const treeFrame = 3 // its titles, and a blank line before and after it
	rest := strings.Trim(ending.String(), "\n")
	numRows := max(screenLines-p.numLines()-treeFrame-strings.Count(rest, "\n")-1, minTreeRows)
	printTree(p, tree.heaviest(cmp.Or(p.top, numRows), p.depth), c.TotalTokens)
	p.blankLine()
	p.WriteString(rest)
}

// printOtherFindings counts the large files, since the tree shows them or their directories. It leaves out
// the findings that "Not counted" covers: directories on the skip list, and large files that are not text.
func printOtherFindings(p *page, all []Finding) {
	if large := filter(all, func(f Finding) bool { return f.Rule == ruleLargeFile }); large != nil {
		p.paragraph("Over a tenth of the budget each: ", plural(len(large), "file")+" ("+ruleLargeFile+")")
	}
	p.findings(filter(all, func(f Finding) bool {
		return f.Rule != ruleLargeFile && f.Rule != ruleSkippedDir && (f.Rule != ruleSkippedLarge || f.isIncomplete)
	}))
}

// printNextStep says how a tree that is over its budget can be made to fit, or that excluding cannot do it.
func printNextStep(p *page, r *Report, kinds []kindRow, tree *treeNode) {
	planCommand := toolName + " plan" + p.planFlags
	suggest := func(sentence, command, forTool string) {
		p.blankLine()
		if p.forTool {
			p.paragraph("", sentence+" "+forTool)
		} else if p.isMarkdown {
			p.paragraph("", sentence+" "+p.name(command))
		} else {
			p.paragraph("", sentence)
			p.line("  " + command)
		}
	}
	last := slices.IndexFunc(kinds, func(k kindRow) bool { return k.fits })
	switch {
	case !slices.ContainsFunc(r.entries, func(e *Entry) bool { return e.isCounted() && !isTarget(e) }):
		suggest("There is no file to exclude. For the parts that matter most:", planCommand+" --emit text",
			"call again with a need.")
	case last >= 0:
		dropped := mapped(kinds[:last+1], func(k kindRow) string { return k.label })
		subject := "It"
		if len(r.Limits) > 0 {
			subject = "The total"
		}
		suggest(subject+" fits without "+joinFirst(dropped, len(dropped))+". For the patterns:", planCommand+" --emit ignore",
			"call again with plan: true.")
	default:
		staying := lastItem(filter(kinds, func(k kindRow) bool { return k.name != categories[guideCategory].name }))
		var tokens int64
		for _, k := range filter(kinds, func(k kindRow) bool { return k.left < 0 }) {
			tokens += k.tokens
		}
		sentence := fmt.Sprintf("Excluding is not enough: %s alone is %s tokens.", cmp.Or(staying.label, "the README"),
			shortCount(tokens))
		if dir := tree.largestDirWithin(staying.name, aimFor(r.Counts.BudgetTokens)); dir != nil {
			sentence += fmt.Sprintf(" Work on a part, such as %s (%s), or", p.name(dir.path), shortCount(dir.tokens))
		} else {
			sentence += " Name a part of it, or"
		}
		if p.forTool {
			suggest(sentence, "", "call again with the task as need.")
		} else {
			suggest(sentence+` let a plan choose files, with --need "your task" if you have one:`, planCommand, "")
		}
	}
}

// notCounted names the directories on the skip list, and counts the other skipped entries by their reasons.
func notCounted(p *page, entries []*Entry) string {
	var dirs []string
	counts := map[string]int{}
	for _, e := range entries {
		if e.Skipped == skipDefaultDir && e.base() != ".git" {
			dirs = append(dirs, p.name(escape(e.Path)+"/"))
		} else if !e.isCounted() && e.base() != ".git" {
			counts[e.Skipped]++
		}
	}
	parts := mapped(sortedKeys(counts), func(reason string) string { return commas(counts[reason]) + " " + reason })
	if len(dirs) > 2 {
		dirs = append(dirs[:2], commas(len(dirs)-2)+" more")
	}
	if dirs != nil {
		parts = append(parts, strings.Join(dirs, ", ")+" (on the skip list)")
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

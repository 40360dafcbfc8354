// Tables of tokens with bars, and the table of kinds.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A shareRow is a number of tokens, and the cells that follow its bar.
type shareRow struct {
	tokens int64
	cells  []string
}

// printShares writes rows with their shares of a total. Only the last cell may be of any width.
func printShares(p *page, titles []string, total int64, rows []shareRow) {
	if len(rows) == 0 {
		return
	}
	widths := mapped(titles, func(title string) int { return len(title) })
	for _, r := range rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], len(cell))
		}
	}
	write := func(tokens, bar, share string, cells []string) {
		if p.isMarkdown { // a pipe ends a cell even inside a code span
			cells = mapped(cells, func(cell string) string { return strings.ReplaceAll(cell, "|", `\|`) })
			p.line("| " + strings.Join(append([]string{tokens, share}, cells...), " | ") + " |")
			return
		}
		line := fmt.Sprintf("%6s %-10s %4s", tokens, bar, share)
		for i, cell := range cells[:len(cells)-1] {
			line += fmt.Sprintf(" %-*s", widths[i]+1, cell)
		}
		if last := lastItem(cells); last != "" {
			p.line(line + " " + last)
		} else {
			p.line(strings.TrimRight(line, " "))
		}
	}
	p.blankLine()
	if p.isMarkdown {
		write("Tokens", "", "Share", titles)
		p.line("|--:|--:" + strings.Repeat("|---", len(titles)) + "|")
	} else {
		write("Tokens", "", "", titles)
	}
	for _, r := range rows {
		if !p.isFull() {
			write(shortCount(r.tokens), bar(r.tokens, total), percent(r.tokens, total), r.cells)
		}
	}
	p.blankLine()
}

// bar draws a share in ten cells, to an eighth of a cell.
func bar(part, whole int64) string {
	eighths := int(math.Round(80 * float64(part) / float64(max(whole, 1))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// shortCount gives a number in two or three digits, as in 950, 1.2k, 205k and 4.4M.
func shortCount(n int64) string {
	value, suffix := float64(n), ""
	for _, next := range []string{"k", "M", "G"} {
		if value >= 999.5 {
			value, suffix = value/1000, next
		}
	}
	if suffix != "" && value < 9.95 {
		return fmt.Sprintf("%.1f%s", value, suffix)
	}
	return fmt.Sprintf("%.0f%s", value, suffix)
}

// A kindRow is the files of one kind in a report.
type kindRow struct {
	name, label string // in the table, and in a sentence
	tokens      int64
	left        int64 // without this kind and the kinds before it; -1 for a kind that a plan never drops whole
	fits        bool  // the tree is over its budget, and this is the first row that leaves little enough
}

// kindLabels name the kinds whose names alone would not read well in a sentence.
var kindLabels = map[string]string{
	"ignored": "what git ignores", "worktrees": "other worktrees", "replies": "saved replies", "generated": "generated files",
	"built": "build output", "vendored": "vendored code", "project": "project files", "source": "the source",
}

// kindRowsOf returns a report's kinds in the order in which a plan drops them.
func kindRowsOf(r *Report) (rows []kindRow) {
	main := mainCategory(r.entries)
	staying := []category{categories[sourceCategory], categories[guideCategory]}
	if main != sourceCategory {
		staying = slices.Insert(staying, 0, categories[main])
	}
	dropped := filter(slices.Concat(noiseCategories, categories), func(c category) bool { return !slices.Contains(staying, c) })
	left, needsMore := r.Counts.TotalTokens, r.Counts.RemainingTokens < 0
	for _, c := range append(dropped, staying...) {
		tokens := firstMatch(r.Counts.Kinds, func(g Group) bool { return g.Path == c.name }).Tokens
		if tokens == 0 {
			continue
		}
		left -= tokens
		row := kindRow{name: c.name, label: cmp.Or(kindLabels[c.name], c.name), tokens: tokens, left: left}
		if slices.Contains(staying, c) || left == 0 {
			row.left = -1
		} else if needsMore && left <= aimFor(r.Counts.BudgetTokens) {
			row.fits, needsMore = true, false
		}
		rows = append(rows, row)
	}
	return rows
}

// joinSmallKinds adds each kind of under a fiftieth of the total to the row after it, and a small README
// to the row before it. "etc." after a name marks such a row. The last kind to be dropped keeps its row,
// which says what is left of the tree.
func joinSmallKinds(rows []kindRow, total int64) (joined []kindRow) {
	var carried int64
	for i, row := range rows {
		isSmall := 50*(row.tokens+carried) < total
		isLastDropped := i+1 == len(rows) || rows[i+1].left < 0
		switch {
		case isSmall && !isLastDropped && !row.fits:
			carried += row.tokens
		case isSmall && i+1 == len(rows) && i > 0 && rows[i-1].left < 0:
			joined[len(joined)-1].tokens += row.tokens
		default:
			if carried > 0 {
				row.name += " etc."
			}
			row.tokens, carried = row.tokens+carried, 0
			joined = append(joined, row)
		}
	}
	return joined
}

// printKinds writes the table of kinds. With the kept tokens of each kind, it has a column for those too.
func printKinds(p *page, rows []kindRow, total int64, kept map[string]int64) {
	titles := []string{"Kind", "Left after dropping down to here"}
	if !slices.ContainsFunc(rows, func(k kindRow) bool { return k.left >= 0 }) {
		titles[1] = ""
	}
	if kept != nil {
		titles = slices.Insert(titles, 1, "Kept")
	}
	printShares(p, titles, total, mapped(rows, func(k kindRow) shareRow {
		cells := []string{k.name, ""}
		if k.left >= 0 {
			cells[1] = shortCount(k.left)
		}
		if k.fits {
			cells[1] += "  fits"
		}
		if kept != nil {
			cells = slices.Insert(cells, 1, shortCount(kept[k.name]))
		}
		return shareRow{k.tokens, cells}
	}))
}

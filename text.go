// Reports as people read them, in a terminal or as Markdown for a pull request: the
// page, and budget's report.

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	pageWidth = 80
	pageRows  = 5 // of each list, so that a report stays on one screen
)

// A page is text for people. Every line goes through visible, so no name can
// move the cursor or forge a line of the report.
type page struct{ bytes.Buffer }

func (p *page) line(format string, args ...any) {
	p.WriteString(visible(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) heading(title string) {
	p.WriteByte('\n')
	p.line("%s", title)
}

// wrap writes a paragraph after a label, and indents its further lines as far.
func (p *page) wrap(label, format string, args ...any) {
	p.paragraph(label, utf8.RuneCountInString(label), fmt.Sprintf(format, args...))
}

// section writes a paragraph that starts with its title.
func (p *page) section(title, format string, args ...any) {
	p.paragraph(title+": ", 2, fmt.Sprintf(format, args...))
}

func (p *page) paragraph(line string, indent int, text string) {
	for i, word := range strings.Split(visible(text), " ") {
		if i > 0 && utf8.RuneCountInString(line+word) >= pageWidth {
			p.line("%s", line)
			line = strings.Repeat(" ", indent)
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	p.line("%s", line)
}

// row writes figures and then a name, shortened to fit the line. With the name
// last, columns line up whatever the width of its characters.
func (p *page) row(figures, name string) {
	p.line("%s%s", figures, shorten(visible(name), pageWidth-utf8.RuneCountInString(figures)))
}

// ranking writes the first rows of a list of all, with their shares of total.
func (p *page) ranking(title string, rows []Group, all int, total int64) {
	if len(rows) < all {
		title += fmt.Sprintf(" (%d of %s)", len(rows), commas(all))
	}
	p.line("%s", title)
	for _, g := range rows {
		eighths := int(80 * g.Tokens / max(total, 1))
		bar := strings.Repeat("█", eighths/8) + string([]rune(" ▏▎▍▌▋▊▉")[eighths%8])
		p.row(fmt.Sprintf("%12s %4s %-11s", commas(g.Tokens), percent(g.Tokens, total), bar), g.Path)
	}
}

func (p *page) more(indent, n int) {
	if n > 0 {
		p.line("%*sand %s more", indent, "", commas(n))
	}
}

// verdict writes the answer, which every report starts with.
func (p *page) verdict(r *Report, what string, v view) {
	p.line("Verdict: %s", r.Verdict)
	if reason := breachSentence(r, func(name string) string { return name }); reason != "" {
		p.wrap("", "%s", reason)
	}
	p.wrap("", "%s", totalSentence(r, what))
	if v.note != "" {
		p.wrap("", "%s", v.note)
	}
	if totals := opinionsOf(r); totals != "" {
		p.line("By model: %s", totals)
	}
}

// breachSentence gives the reason for a failure on growth or on a limit, which a share
// of the budget would not explain.
func breachSentence(r *Report, spell func(name string) string) string {
	breaches := filter(worstFirst(r.Findings), isBreach)
	var sentences []string
	for _, f := range first(breaches, 2) {
		if f.Rule == ruleOverGrowth {
			sentences = append(sentences, "It "+f.Message+".")
		} else {
			sentences = append(sentences, spell(shorten(f.File, 48))+" "+f.Message+".")
		}
	}
	return strings.Join(sentences, " ")
}

func totalSentence(r *Report, what string) string {
	c := r.Counts
	return fmt.Sprintf("%s of %s tokens (%s) %s, estimated as %s", commas(c.TotalTokens),
		commas(c.BudgetTokens),
		percent(c.TotalTokens, c.BudgetTokens), what, estimatorName(r.estimator()))
}

// opinionsOf gives a pass that follows no tokenizer as each of them would count it.
func opinionsOf(r *Report) string {
	if r.Verdict != WithinBudget || r.Counts.TotalTokens == 0 {
		return ""
	}
	var totals []string
	for _, o := range r.opinions {
		totals = append(totals, o.method.model+" "+commas(o.tokens))
	}
	return strings.Join(totals, "; ")
}

func estimatorName(e Estimator) string {
	name := e.method().label
	if e.Scale != 1 {
		name += fmt.Sprintf(" × %v", e.Scale)
	}
	return name
}

func (p *page) budget(doc *document, v view) {
	c, n := doc.Counts, v.rows()
	p.verdict(doc.Report, "in "+plural(c.Files, "file"), v)
	if skipped := notCounted(c.Skipped); skipped != "" {
		p.wrap("Not counted: ", "%s", skipped)
	}
	p.baseline(doc.Baseline, n)
	if doc.List != nil {
		p.list(doc.List)
	} else if c.Files > 0 {
		p.line("")
		if len(doc.groups) > 1 {
			p.ranking("Directories", first(doc.groups, n), len(doc.groups), c.TotalTokens)
		}
		p.ranking("Largest files", first(c.Top, n), c.Files, c.TotalTokens)
		var shares []string
		for _, g := range c.Extensions {
			shares = append(shares, shorten(g.Path, 20)+" "+percent(g.Tokens, c.TotalTokens))
		}
		p.wrap("Extensions: ", "%s", joinFirst(shares, n))
	}
	if len(doc.Limits) > 0 {
		p.heading("Limits")
	}
	for i, l := range doc.Limits {
		figures := fmt.Sprintf("%12s of %-9s %6s  ",
			commas(l.Tokens), commas(l.BudgetTokens), percent(l.Tokens, l.BudgetTokens))
		if doc.Baseline != nil {
			figures += fmt.Sprintf("%8s  ", limitGrowth(doc.Baseline.Limits[i]))
		}
		p.row(figures, l.Pattern)
	}
	// Nobody needs to hear that git's own directory was skipped.
	p.findings(filter(doc.Findings, func(f Finding) bool {
		return f.File != ".git" || f.Severity != "info"
	}))
	if !v.forTool && slices.ContainsFunc(doc.entries, func(e *Entry) bool { return e.largeText }) {
		p.heading("To count large text in a directory, raise --max-bytes.")
	}
	switch {
	case c.RemainingTokens >= 0:
	case v.forTool:
		p.heading("To see what to leave out, call again with plan: true, or with a need.")
	default:
		p.heading("To see what to leave out, run it again as contextbudget plan.")
	}
}

var skipNouns = []struct{ reason, noun string }{
	{skipDefaultDir, "skipped directory"}, {skipExcluded, "excluded entry"},
	{skipIgnored, "ignored entry"},
	{skipGenerated, "generated entry"}, {skipVendor, "vendored entry"}, {skipSymlink, "link"},
	{skipSpecial, "special file"}, {skipUnreadable, "unreadable entry"}, {skipLarge, "large file"},
	{skipEncoding, "UTF-16 or UTF-32 file"}, {skipBinary, "binary file"},
}

func notCounted(skipped map[string]int) string {
	var parts []string
	for _, s := range skipNouns {
		if skipped[s.reason] > 0 {
			parts = append(parts, plural(skipped[s.reason], s.noun))
		}
	}
	return strings.Join(parts, ", ")
}

// findings gives each rule one paragraph, so that no rule crowds out another.
func (p *page) findings(all []Finding) {
	if len(all) > 0 {
		p.heading("Findings")
	}
	for rest := worstFirst(all); len(rest) > 0; {
		f, others := rest[0], []string{}
		for _, other := range rest[1:] {
			if other.Rule == f.Rule {
				others = append(others, shorten(other.File, 30))
			}
		}
		message := fmt.Sprintf("%s  %s: %s", f.Rule, shorten(f.File, 48), f.Message)
		if len(others) > 0 {
			message += "; also " + joinFirst(others, 2)
		}
		p.wrap(fmt.Sprintf("  %-7s", f.Severity), "%s", message)
		rest = slices.DeleteFunc(rest, func(other Finding) bool { return other.Rule == f.Rule })
	}
}

func (p *page) list(l *List) {
	const columns = "%12s %12s %12s  %s"
	p.heading(fmt.Sprintf(columns, "tokens", "files", "bytes", "directory"))
	for _, g := range l.Groups {
		p.line(columns, commas(g.Tokens), commas(g.Files), commas(g.Bytes), g.Path)
	}
	p.heading(fmt.Sprintf(columns, "tokens", "chars", "bytes", "entry"))
	for _, e := range l.Entries {
		if e.Skipped == "" {
			p.line(columns, commas(e.Tokens), commas(e.Chars), commas(e.Bytes), escape(e.Path))
			continue
		}
		p.line(columns, e.Skipped, "-", commas(e.Bytes), escape(e.Path))
		if e.origin != nil {
			p.line("%14s%s; %s; sha256 %s", "", e.origin.Step, plural(e.origin.Lines, "line"), e.origin.SHA256)
		}
	}
}

// A view is what the text of a report depends on, besides the document.
type view struct {
	top     int    // if it was asked for
	note    string // on the estimate
	forTool bool   // advice may name only what budget_path takes
}

func (v view) rows() int { return cmp.Or(v.top, pageRows) }

func (p *page) baseline(b *baseline, rows int) {
	if b == nil {
		return
	}
	p.line("")
	p.wrap("", "%s", growthSentence(b))
	for _, c := range first(b.Changes, rows) {
		p.row(fmt.Sprintf("%12s  %9s → %-9s ", signed(c.After-c.Before), commas(c.Before),
			commas(c.After)), c.Path)
	}
	p.more(36, b.changed-rows)
}

func growthSentence(b *baseline) string {
	sentence := "No change from the baseline's " + commas(b.TotalTokens) + " tokens."
	if b.ChangeTokens != 0 {
		share := ""
		if b.TotalTokens > 0 {
			share = fmt.Sprintf(" (%+.1f%%)", 100*float64(b.ChangeTokens)/float64(b.TotalTokens))
		}
		sentence = fmt.Sprintf("%s tokens%s since the baseline's %s.", signed(b.ChangeTokens), share,
			commas(b.TotalTokens))
	}
	if b.unmeasured > 0 {
		sentence += " That leaves out " + commas(b.unmeasured) + " tokens of what is no longer measured."
	}
	if b.TotalsOnly {
		sentence += " It was saved without --list, so it gives the totals only."
	}
	return sentence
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

func signed(n int64) string {
	if n > 0 {
		return "+" + commas(n)
	}
	return commas(n)
}

// maxMarkdown leaves room for the closing lines below the 60,000 characters that
// are promised. A comment on GitHub may have 65,536.
const maxMarkdown = 55_000

func (p *page) budgetMarkdown(doc *document, v view) {
	c := doc.Counts
	p.openMarkdown(doc, "in "+plural(c.Files, "file"), v)
	var limits [][]string
	for i, l := range doc.Limits {
		row := []string{codeSpan(l.Pattern), commas(l.Tokens), commas(l.BudgetTokens)}
		if doc.Baseline != nil {
			row = append(row, limitGrowth(doc.Baseline.Limits[i]))
		}
		limits = append(limits, row)
	}
	p.table([]string{"Limit", "Tokens", "Allowed", "Change"}, limits, len(limits))
	if len(doc.groups) > 1 {
		p.groupTable("Directory", first(doc.groups, v.rows()), len(doc.groups), c.TotalTokens)
	}
	p.groupTable("Largest files", first(c.Top, v.rows()), c.Files, c.TotalTokens)
}

// openMarkdown writes the verdict, what changed, and the findings that matter.
func (p *page) openMarkdown(doc *document, what string, v view) {
	lead := strings.TrimSpace(breachSentence(doc.Report, codeSpan) + " " + totalSentence(doc.Report, what))
	p.line("**%s**: %s.", doc.Verdict, lead)
	if totals := opinionsOf(doc.Report); totals != "" {
		p.heading("By model: " + totals + ".")
	}
	if b := doc.Baseline; b != nil {
		p.heading("Change: " + growthSentence(b))
		var rows [][]string
		for _, c := range first(b.Changes, v.rows()) {
			rows = append(rows, []string{codeSpan(c.Path), commas(c.Before), commas(c.After),
				signed(c.After - c.Before)})
		}
		p.table([]string{"Changed", "Before", "After", "Change"}, rows, b.changed)
	}
	findings := filter(worstFirst(doc.Findings), func(f Finding) bool { return f.Severity != "info" })
	if findings != nil {
		p.line("")
	}
	shown := 0
	for _, f := range findings {
		if (shown < v.rows() || f.breach != "") && p.Len() < maxMarkdown {
			p.line("- **%s** %s, %s: %s", f.Severity, f.Rule, codeSpan(f.File), inert(f.Message))
			shown++
		}
	}
	if shown < len(findings) {
		p.line("- and %s more", commas(len(findings)-shown))
	}
}

func (p *page) groupTable(title string, groups []Group, all int, total int64) {
	var rows [][]string
	for _, g := range groups {
		rows = append(rows, []string{codeSpan(g.Path), commas(g.Tokens), percent(g.Tokens, total)})
	}
	p.table([]string{title, "Tokens", "Share"}, rows, all)
}

// table writes the first rows of all, a name and then figures, as far as there is
// room. It takes as many titles as the rows have cells.
func (p *page) table(titles []string, rows [][]string, all int) {
	if rows == nil {
		return
	}
	columns := len(rows[0])
	p.heading("| " + strings.Join(titles[:columns], " | ") + " |")
	p.line("|---%s|", strings.Repeat("|--:", columns-1))
	for _, row := range rows {
		if p.Len() > maxMarkdown {
			break
		}
		// A table is cut at its pipes before anything else is read, even code.
		p.line("| %s | %s |", strings.ReplaceAll(row[0], "|", `\|`), strings.Join(row[1:], " | "))
		all--
	}
	if all > 0 {
		p.line("| and %s more |%s", commas(all), strings.Repeat(" |", columns-1))
	}
}

// codeSpan makes text into code, the one place where Markdown and GitHub see no
// markup, link or mention.
func codeSpan(text string) string {
	text = shorten(visible(text), 200)
	fence := strings.Repeat("`", longestBackticks(text)+1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

var plainSentence = lazyRegexp(`^(?:[A-Za-z\d ,;%()'-]|\d\.\d|: |/4)*$`)

// inert returns a message as it is, unless it holds a name or any other markup.
func inert(message string) string {
	if plainSentence().MatchString(message) {
		return message
	}
	return codeSpan(message)
}

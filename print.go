// Reports as text for people, for a terminal or as Markdown for a pull request: paragraphs,
// tables, and the sections that all commands share.

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	pageWidth = 80
	pageRows  = 5 // the default rows in each table, so that a report fits one screen
	// maxMarkdown is the size at which Markdown stops gaining rows. It leaves space for the
	// closing lines within the documented 60,000 characters. GitHub allows 65,536 in a
	// comment.
	maxMarkdown = 55_000
)

// A view holds the settings for printing a report.
type view struct {
	top        int    // rows in each table, or 0 for the default
	note       string // a remark about the estimate, printed after the total
	forTool    bool   // the reader is an agent, so advice names budget_path's arguments and no flags
	isMarkdown bool
	depth      int    // of the tree, or 0 for any
	planFlags  string // the paths and flags with which plan counts what this report counts
}

// A page collects a report's text. Every line passes through [escapeControls], so a file name cannot
// move the cursor or forge a line of the report.
type page struct {
	bytes.Buffer
	view
}

func (p *page) rows() int { return cmp.Or(p.top, pageRows) }

func (p *page) numLines() int { return bytes.Count(p.Bytes(), []byte("\n")) }

func (p *page) isFull() bool { return p.isMarkdown && p.Len() > maxMarkdown }

// String returns the text without trailing blank lines.
func (p *page) String() string { return strings.TrimRight(p.Buffer.String(), "\n") + "\n" }

func (p *page) line(text string) { p.WriteString(escapeControls(text) + "\n") }

// blankLine writes a blank line, unless the page already ends with a blank line.
func (p *page) blankLine() {
	if !bytes.HasSuffix(p.Bytes(), []byte("\n\n")) {
		p.line("")
	}
}

// wrap writes a paragraph that starts with the label in line. Continuation lines are indented
// by the label's width, and by at least two spaces. Markdown is not wrapped.
func (p *page) wrap(line, text string) {
	indent := strings.Repeat(" ", max(len(line), 2))
	for i, word := range strings.Split(escapeControls(text), " ") {
		if i > 0 && utf8.RuneCountInString(line+word) >= pageWidth && !p.isMarkdown {
			p.line(line)
			line = indent
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	p.line(line)
}

// paragraph writes a title and a text as one paragraph. It writes nothing if the text is empty.
func (p *page) paragraph(title, text string) {
	if text == "" {
		return
	}
	p.wrap("", title+text)
	if p.isMarkdown {
		p.blankLine()
	}
}

// name returns a name in full, so that it can be pasted. In Markdown the name is a code span, the
// only place where GitHub does not interpret markup, links and mentions. There a very long name is
// shortened, so that the report fits a comment.
func (p *page) name(text string) string {
	if !p.isMarkdown {
		return escapeControls(text)
	}
	text = shorten(escapeControls(text), 200)
	fence := fenceFor(text, "`")
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

var plainSentence = lazyRegexp(`^(?:[A-Za-z\d ,;%()'-]|\d\.\d|: |/4)*$`)

// quoteMessage makes a message safe for Markdown. A plain sentence is unchanged, and any other
// message becomes a code span.
func (p *page) quoteMessage(message string) string {
	if !p.isMarkdown || plainSentence().MatchString(message) {
		return message
	}
	return p.name(message)
}

// A row of a table is a name followed by figures.
type row []string

// table writes the titles and the rows. If total is more than the number of rows written, a
// last row says how many are missing. In a terminal the name is the last column, so that wide
// characters in it cannot misalign the figures.
func (p *page) table(titles row, rows []row, total int) {
	if rows == nil {
		return
	}
	p.blankLine()
	p.row(titles[:len(rows[0])])
	if p.isMarkdown {
		p.line("|---" + strings.Repeat("|--:", len(rows[0])-1) + "|")
	}
	for _, r := range rows {
		if !p.isFull() {
			p.row(r)
			total--
		}
	}
	if total > 0 {
		p.row(append(row{"and " + commas(total) + " more"}, make(row, len(rows[0])-1)...))
	}
	p.blankLine()
}

func (p *page) row(r row) {
	if p.isMarkdown { // a pipe ends a cell even inside a code span
		p.line("| " + strings.ReplaceAll(r[0], "|", `\|`) + " | " + strings.Join(r[1:], " | ") + " |")
		return
	}
	for _, figure := range r[1:] {
		fmt.Fprintf(p, "%11s ", figure)
	}
	p.line(" " + r[0])
}

// verdict writes the start of every report: the verdict, the total, and any change since the
// baseline. If a limit or growth fails the verdict, that comes first, and a total that fits is
// given without its share of the budget. The phrase what follows the total, as "in 12 files".
func (p *page) verdict(doc *document, what string) {
	opening := doc.Verdict + ": "
	if p.isMarkdown {
		opening = "**" + doc.Verdict + "**: "
	}
	c, est := doc.Counts, doc.estimator()
	total := fmt.Sprintf("%s of %s tokens (%s)",
		commas(c.TotalTokens), commas(c.BudgetTokens), percent(c.TotalTokens, c.BudgetTokens))
	for _, f := range first(filter(worstFirst(doc.Findings), isBreach), 2) {
		subject := p.name(f.File)
		if f.Rule == ruleOverGrowth {
			subject = "The total"
		}
		p.paragraph(opening, subject+" "+f.Message+".")
		opening = ""
	}
	if opening == "" && c.RemainingTokens >= 0 {
		total = commas(c.TotalTokens) + " tokens"
	}
	p.paragraph(opening, total+" "+what+", "+est.method().phrase+scaleSuffix(est))
	p.paragraph("", p.note)
	p.paragraph("By model: ", totalsByModel(doc.Report))
	if doc.Baseline != nil {
		p.baseline(doc.Baseline)
	}
}

// totalsByModel lists the total as each fitted estimator counts it. It returns "" unless the
// report passes and was made with an estimator that is not fitted.
func totalsByModel(r *Report) string {
	if r.Verdict != WithinBudget || r.Counts.TotalTokens == 0 {
		return ""
	}
	var totals []string
	for _, o := range r.otherTotals {
		totals = append(totals, o.method.model+" "+commas(o.tokens))
	}
	return strings.Join(totals, "; ")
}

func estimatorName(e Estimator) string { return e.method().label + scaleSuffix(e) }

func scaleSuffix(e Estimator) string {
	if e.Scale == 1 {
		return ""
	}
	return fmt.Sprintf(" × %v", e.Scale)
}

// findings writes the worst few findings of each rule, so that no rule crowds out another. It
// writes every breach, and every finding about an MCP server, because the user has to decide
// whether to trust that server's command.
func (p *page) findings(all []Finding) {
	shown, hidden := map[string]int{}, 0
	for _, f := range worstFirst(all) {
		shouldShow := shown[f.Rule] < cmp.Or(p.top, 3) || isBreach(f) || strings.HasPrefix(f.File, "mcp:")
		switch {
		case !shouldShow || p.isFull():
			hidden++
			continue
		case len(shown) == 0:
			p.blankLine()
			p.paragraph("", "Findings")
		}
		shown[f.Rule]++
		p.wrap("- ", fmt.Sprintf("%s %s, %s: %s", f.Severity, f.Rule, p.name(f.File), p.quoteMessage(f.Message)))
	}
	if hidden > 0 {
		p.line("- and " + commas(hidden) + " more")
	}
	p.blankLine()
}

// list writes the tables of --list, with no name shortened. Markdown has no such tables.
func (p *page) list(l *List) {
	if l == nil || p.isMarkdown {
		return
	}
	var groups, entries []row
	for _, g := range l.Groups {
		groups = append(groups, row{g.Path, commas(g.Tokens), commas(g.Files), commas(g.Bytes)})
	}
	for _, e := range l.Entries {
		r := row{escape(e.Path), cmp.Or(e.Skipped, commas(e.Tokens)), commas(e.Chars), commas(e.Bytes)}
		if e.dropped != nil {
			r[0] += fmt.Sprintf(" (%s; %s; sha256 %s)", e.dropped.Step, plural(e.dropped.Lines, "line"), e.dropped.SHA256)
		}
		entries = append(entries, r)
	}
	p.table(row{"Directory", "Tokens", "Files", "Bytes"}, groups, 0)
	p.table(row{"Entry", "Tokens", "Characters", "Bytes"}, entries, 0)
}

// baseline writes the change in the total, and a table of the largest changes.
func (p *page) baseline(b *baseline) {
	change := signed(b.ChangeTokens) + " tokens"
	if b.TotalTokens > 0 {
		change += fmt.Sprintf(" (%+.1f%%)", 100*float64(b.ChangeTokens)/float64(b.TotalTokens))
	}
	change += " since the baseline's " + commas(b.TotalTokens) + "."
	if b.skippedTokens > 0 {
		change += " That leaves out " + commas(b.skippedTokens) + " tokens of what is no longer measured."
	}
	if b.TotalsOnly {
		change += " It was saved without --list, so it gives the totals only."
	}
	p.paragraph("Change: ", change)
	var rows []row
	for _, c := range first(b.Changes, p.rows()) {
		rows = append(rows, row{p.name(c.Path), commas(c.Before), commas(c.After), signed(c.After - c.Before)})
	}
	p.table(row{"Changed", "Before", "After", "Change"}, rows, b.numChanged)
}

func signed(n int64) string {
	if n > 0 {
		return "+" + commas(n)
	}
	return commas(n)
}

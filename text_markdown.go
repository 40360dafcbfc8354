// Reports as Markdown, for a job's summary or a comment on a pull request.

package main

import "strings"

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

func (p *page) sessionMarkdown(doc *document, v view) {
	c, s := doc.Counts, doc.Session
	p.openMarkdown(doc, "for "+s.agent.title+" before the first prompt", v)
	p.groupTable("Loaded from", first(c.Top, v.rows()), c.Files, c.TotalTokens)
	if others := otherTotals(s); others != "" {
		p.heading("Other agents: " + others + ".")
	}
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

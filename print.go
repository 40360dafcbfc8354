// Reports as people read them, in a terminal or as Markdown for a pull request.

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
	pageRows  = 5 // of each list, so that a report stays on one screen
	// maxMarkdown leaves room for the closing lines below the 60,000 characters that
	// are promised. A comment on GitHub may have 65,536.
	maxMarkdown = 55_000
)

// A view is what the text of a report depends on, besides the document.
type view struct {
	top        int    // if it was asked for
	note       string // on the estimate
	forTool    bool   // advice may name only what budget_path takes
	isMarkdown bool
}

// A page is text for people. Every line goes through visible, so no name can
// move the cursor or forge a line of the report.
type page struct {
	bytes.Buffer
	view
}

func (p *page) rows() int { return cmp.Or(p.top, pageRows) }

func (p *page) isFull() bool { return p.isMarkdown && p.Len() > maxMarkdown }

// String ends with the last line that says anything.
func (p *page) String() string { return strings.TrimRight(p.Buffer.String(), "\n") + "\n" }

func (p *page) line(text string) { p.WriteString(visible(text) + "\n") }

// gap leaves one blank line.
func (p *page) gap() {
	if !bytes.HasSuffix(p.Bytes(), []byte("\n\n")) {
		p.line("")
	}
}

// wrap writes a paragraph after a label, and indents its further lines as far.
func (p *page) wrap(line, text string) {
	indent := strings.Repeat(" ", max(len(line), 2))
	for i, word := range strings.Split(visible(text), " ") {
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

// addLine writes a paragraph after its title, if there is anything to say.
func (p *page) say(title, text string) {
	if text == "" {
		return
	}
	p.wrap("", title+text)
	if p.isMarkdown {
		p.gap()
	}
}

// qualifiedName spells one so that it fits a line. In Markdown it is code, the one place
// where GitHub sees no markup, link or mention.
func (p *page) name(text string) string {
	if !p.isMarkdown {
		return shorten(visible(text), 50)
	}
	text = shorten(visible(text), 200)
	fence := fenceFor(text, "`")
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

var plainSentence = lazyRegexp(`^(?:[A-Za-z\d ,;%()'-]|\d\.\d|: |/4)*$`)

// quoteMessage returns a message as it is, unless Markdown might see a name or any markup in it.
func (p *page) quoteMessage(message string) string {
	if !p.isMarkdown || plainSentence().MatchString(message) {
		return message
	}
	return p.name(message)
}

// A row of a table is a name, and then figures.
type row []string

// table writes the titles, and the first rows of so many in all. In a terminal the name
// stands last, so that columns line up whatever the width of its characters.
func (p *page) table(titles row, rows []row, total int) {
	if rows == nil {
		return
	}
	p.gap()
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
	p.gap()
}

func (p *page) row(r row) {
	if p.isMarkdown { // a table is cut at its pipes before anything else is read, even code
		p.line("| " + strings.ReplaceAll(r[0], "|", `\|`) + " | " + strings.Join(r[1:], " | ") + " |")
		return
	}
	for _, figure := range r[1:] {
		fmt.Fprintf(p, "%11s ", figure)
	}
	p.line(" " + r[0])
}

// verdict writes the answer, which every report starts with, and what has changed. A failure
// on growth or on a limit has its reason, which a share of the budget would not explain.
func (p *page) verdict(doc *document, what string) {
	if p.isMarkdown {
		p.WriteString("**" + doc.Verdict + "**: ")
	} else {
		p.line("Verdict: " + doc.Verdict)
	}
	for _, f := range first(filter(worstFirst(doc.Findings), isBreach), 2) {
		subject := p.name(f.File)
		if f.Rule == ruleOverGrowth {
			subject = "It"
		}
		p.say(subject, " "+f.Message+".")
	}
	c := doc.Counts
	p.say("", fmt.Sprintf("%s of %s tokens (%s) %s, estimated as %s", commas(c.TotalTokens), commas(c.BudgetTokens),
		percent(c.TotalTokens, c.BudgetTokens), what, estimatorName(doc.estimator())))
	p.say("", p.note)
	p.say("By model: ", totalsByModel(doc.Report))
	if doc.Baseline != nil {
		p.baseline(doc.Baseline)
	}
}

// totalsByModel gives a pass that follows no tokenizer as each of them would count it.
func totalsByModel(r *Report) string {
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

// findings writes a few of each rule, so that no rule crowds out another. Every breach
// shows, and so does every server, since the user has to judge its command.
func (p *page) findings(all []Finding) {
	shown, hidden := map[string]int{}, 0
	for _, f := range worstFirst(all) {
		shouldShow := shown[f.Rule] < cmp.Or(p.top, 3) || isBreach(f) || strings.HasPrefix(f.File, "mcp:")
		switch {
		case f.File == ".git" && f.Severity == "info": // nobody needs to hear of that
			continue
		case !shouldShow || p.isFull():
			hidden++
			continue
		case len(shown) == 0:
			p.gap()
			p.say("", "Findings")
		}
		shown[f.Rule]++
		p.wrap("- ", fmt.Sprintf("%s %s, %s: %s", f.Severity, f.Rule, p.name(f.File), p.quoteMessage(f.Message)))
	}
	if hidden > 0 {
		p.line("- and " + commas(hidden) + " more")
	}
	p.gap()
}

// list has every name in full.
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
		if e.origin != nil {
			r[0] += fmt.Sprintf(" (%s; %s; sha256 %s)", e.origin.Step, plural(e.origin.Lines, "line"), e.origin.SHA256)
		}
		entries = append(entries, r)
	}
	p.table(row{"Directory", "Tokens", "Files", "Bytes"}, groups, 0)
	p.table(row{"Entry", "Tokens", "Characters", "Bytes"}, entries, 0)
}

func (p *page) baseline(b *baseline) {
	change := signed(b.ChangeTokens) + " tokens"
	if b.TotalTokens > 0 {
		change += fmt.Sprintf(" (%+.1f%%)", 100*float64(b.ChangeTokens)/float64(b.TotalTokens))
	}
	change += " since the baseline's " + commas(b.TotalTokens) + "."
	if b.unmeasured > 0 {
		change += " That leaves out " + commas(b.unmeasured) + " tokens of what is no longer measured."
	}
	if b.TotalsOnly {
		change += " It was saved without --list, so it gives the totals only."
	}
	p.say("Change: ", change)
	var rows []row
	for _, c := range first(b.Changes, p.rows()) {
		rows = append(rows, row{p.name(c.Path), commas(c.Before), commas(c.After), signed(c.After - c.Before)})
	}
	p.table(row{"Changed", "Before", "After", "Change"}, rows, b.changed)
}

func signed(n int64) string {
	if n > 0 {
		return "+" + commas(n)
	}
	return commas(n)
}

// Reports as people read them, in a terminal or as Markdown for a pull request.

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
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

// inert returns a message as it is, unless Markdown might see a name or any markup in it.
func (p *page) inert(message string) string {
	if !p.isMarkdown || plainSentence().MatchString(message) {
		return message
	}
	return p.name(message)
}

// A row of a table is a name, and then figures.
type row []string

// table writes the titles, and the first rows of so many in all. In a terminal the name
// stands last, so that columns line up whatever the width of its characters.
func (p *page) table(titles row, rows []row, all int) {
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
			all--
		}
	}
	if all > 0 {
		p.row(append(row{"and " + commas(all) + " more"}, make(row, len(rows[0])-1)...))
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

// ranking writes the first groups of so many in all, with their shares of a total.
func (p *page) ranking(title string, groups []Group, all int, total int64) {
	var rows []row
	for _, g := range first(groups, p.rows()) {
		bar := strings.Repeat("█", int(math.Round(6*float64(g.Tokens)/float64(max(total, 1)))))
		rows = append(rows, row{p.name(g.Path), commas(g.Tokens), fmt.Sprintf("%s %4s", bar, percent(g.Tokens, total))})
	}
	p.table(row{title, "Tokens", "Share"}, rows, all)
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
	p.say("By model: ", opinionsOf(doc.Report))
	if doc.Baseline != nil {
		p.baseline(doc.Baseline)
	}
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

func (p *page) budget(doc *document) {
	c := doc.Counts
	p.verdict(doc, "in "+plural(c.Files, "file"))
	p.say("Not counted: ", notCounted(c.Skipped))
	var limits []row
	for i, l := range doc.Limits {
		limits = append(limits, row{p.name(l.Pattern), commas(l.Tokens), commas(l.BudgetTokens)})
		if doc.Baseline != nil {
			limits[i] = append(limits[i], limitGrowth(doc.Baseline.Limits[i]))
		}
	}
	p.table(row{"Limit", "Tokens", "Allowed", "Change"}, limits, len(limits))
	if len(doc.groups) > 1 {
		p.ranking("Directories", doc.groups, len(doc.groups), c.TotalTokens)
	}
	p.ranking("Largest files", c.Top, c.Files, c.TotalTokens)
	var shares []string
	for _, g := range c.Extensions {
		shares = append(shares, shorten(g.Path, 20)+" "+percent(g.Tokens, c.TotalTokens))
	}
	p.say("Extensions: ", p.inert(joinFirst(shares, p.rows())))
	p.findings(doc.Findings)
	p.list(doc.List)
	if !p.forTool && slices.ContainsFunc(doc.entries, func(e *Entry) bool { return e.largeText }) {
		p.say("", "To count large text in a directory, raise --max-bytes.")
	}
	switch {
	case c.RemainingTokens >= 0:
	case p.forTool:
		p.say("", "To see what to leave out, call again with plan: true, or with a need.")
	default:
		p.say("", "To see what to leave out, run it again as contextbudget plan.")
	}
}

// notCounted gives the entries that were skipped, by their reasons.
func notCounted(skipped map[string]int) string {
	var parts []string
	for _, reason := range sortedKeys(skipped) {
		parts = append(parts,
			commas(skipped[reason])+" "+strings.Replace(reason, skipDefaultDir, "on the skip list", 1))
	}
	return strings.Join(parts, ", ")
}

// findings writes a few of each rule, so that no rule crowds out another. Every breach
// shows, and so does every server, since the user has to judge its command.
func (p *page) findings(all []Finding) {
	shown, hidden := map[string]int{}, 0
	for _, f := range worstFirst(all) {
		isDue := shown[f.Rule] < cmp.Or(p.top, 3) || isBreach(f) || strings.HasPrefix(f.File, "mcp:")
		switch {
		case f.File == ".git" && f.Severity == "info": // nobody needs to hear of that
			continue
		case !isDue || p.isFull():
			hidden++
			continue
		case len(shown) == 0:
			p.gap()
			p.say("", "Findings")
		}
		shown[f.Rule]++
		p.wrap("- ", fmt.Sprintf("%s %s, %s: %s", f.Severity, f.Rule, p.name(f.File), p.inert(f.Message)))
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

// plan gives the answer first, and then a line or so under each of seven headings.
func (p *page) plan(doc *document) {
	s, facts, c := doc.Plan, doc.Plan.facts, doc.Counts
	p.verdict(doc, "kept in "+plural(c.Files, "file"))
	p.readFirst(s.ReadFirst)
	p.kept(doc)
	for _, f := range first(s.Oversized, 3) {
		p.say("Too big, and has to stay: ", fmt.Sprintf(
			"%s (%s, %s tokens, or %s without the lines that repeat a shape). Ranges that fit: %s. %s",
			p.name(f.Path), f.Kind, commas(f.Tokens), commas(f.TokensWithoutRepeats),
			cmp.Or(joinFirst(rangeNames(f.Ranges), 6), "none"), f.Advice))
	}

	need := "none given, so files go by kind and importance."
	if facts.query != nil {
		need = fmt.Sprintf("%q, by its words alone.", shorten(facts.query.title, 120))
	}
	var cuts, locations []string
	for _, step := range slices.Backward(s.Steps) { // the last ones hurt most
		cuts = append(cuts, fmt.Sprintf("%s (%s)", step.What, commas(step.Tokens)))
	}
	for _, g := range s.LeftOut {
		locations = append(locations, cmp.Or(strings.TrimSuffix(g.Path, "."), "the top directory"))
	}
	reduction := prefixed("left out ", joinFirst(cuts, p.rows()))
	if cuts == nil && doc.Verdict == WithinBudget {
		reduction = "it fits as it is, no reduction needed"
	}
	retrieval := prefixed("plan again if the work reaches what is left out of ", joinFirst(locations, 3))
	p.gap()
	p.line("CONTEXT PLAN")
	p.say("Need: ", need)
	p.say("Sources: ", fmt.Sprintf("%s tokens in %s%s.", commas(s.BeforeTokens), plural(s.BeforeFiles, "file"),
		prefixed("; not counted: ", notCounted(facts.before.Counts.Skipped))))
	p.say("Reduction: ", cmp.Or(reduction, "none")+".")
	p.say("Exact evidence retained: ", plural(c.Files, "file")+", whole and unchanged.")
	p.say("Retrieval trigger: ", cmp.Or(retrieval, "none")+".")
	p.say("Expected benefit: ", commas(s.SavedTokens)+" tokens saved.")
	p.say("Integrity risk: ", strings.Join(s.Risks, " "))
	p.findings(changedFiles(facts.files))
	p.list(doc.List)
}

// readFirst gives each file a line, with its name in full, to be opened.
func (p *page) readFirst(ranges []lineRange) {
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

// kept names the files while they are few, and otherwise their directories.
func (p *page) kept(doc *document) {
	const few = 30
	if doc.Counts.Files > few {
		p.ranking("Kept, by directory", doc.groups, len(doc.groups), doc.Counts.TotalTokens)
		return
	}
	var names []string
	for _, f := range filter(doc.Plan.facts.ranked, (*file).isKept) {
		names = append(names, escape(f.Path))
	}
	p.say("Kept: ", strings.Join(names, ", "))
}

// isListing reports whether the agent holds only a line about it at the start.
func (i item) isListing() bool { return strings.Contains("listing command agent skill", i.Kind) }

func (p *page) session(doc *document) {
	s := doc.Session
	p.verdict(doc, "for "+s.agent.title)
	if gaps := len(filter(doc.Findings, isGap)); gaps > 0 {
		p.say("The total is incomplete: ", commas(gaps)+" not measured.")
	}
	var others []string
	for _, other := range s.OtherAgents {
		others = append(others, other.Agent+" "+commas(other.StartTokens))
	}
	p.say("Other agents: ", strings.Join(others, "; "))

	parts := map[string][]Group{}
	for _, i := range s.Items {
		title, name := "Instructions", i.Path
		switch {
		case i.When == "phase":
			title = "This phase"
		case i.isListing():
			title, name = "Listings", i.Kind+" "+i.Name
		case i.isCut:
			name += " (cut at the agent's limit)"
		}
		parts[title] = append(parts[title], Group{Path: name, Tokens: i.Tokens})
	}
	var deferred int64
	for _, c := range s.Servers {
		if c.Status == statusMeasured {
			parts["MCP servers"] = append(parts["MCP servers"],
				Group{Path: c.Name + ": " + plural(c.Tools, "tool"), Tokens: c.Tokens})
			deferred += max(c.SchemaTokens-c.Tokens, 0)
		}
	}
	for _, title := range sortedKeys(parts) {
		p.subtotal(title, parts[title])
	}
	if deferred > 0 {
		p.say("Schemas that load on demand: ", commas(deferred)+" more tokens.")
	}
	p.say("Trim first: ", p.trimFirst(doc))
	p.say("Not included: ", s.agent.unseen+".")
	p.findings(doc.Findings)
	p.list(doc.List)
}

// subtotal writes one, and its largest parts.
func (p *page) subtotal(title string, parts []Group) {
	var rows []row
	var total int64
	slices.SortFunc(parts, largerGroupFirst)
	for _, part := range parts {
		total += part.Tokens
		rows = append(rows, row{p.name(part.Path), commas(part.Tokens)})
	}
	p.table(row{title, commas(total)}, first(rows, cmp.Or(p.top, 3)), len(rows))
}

// trimFirst names the largest saving in what the agent really loads at start, or
// nothing if a session that fits has little to gain.
func (p *page) trimFirst(doc *document) string {
	const worthMentioning = 500 // tokens
	s := doc.Session
	savings := map[string]int64{"": 0}
	for _, i := range s.Items {
		how := "shorten " + p.name(i.Path) + ", moving what is rarely needed to skills"
		switch {
		case i.When == "phase":
			continue
		case i.isListing():
			how = "drop unused skills, agents and rules from the listings, or shorten their entries"
		case i.Kind == "rule":
			how = "give " + p.name(i.Path) + " " + s.agent.scoping + ", so that it loads only when needed"
		case i.Kind == "import":
			how = "mention " + p.name(i.Path) + " without the @, so that it is read only when needed"
		}
		savings[how] += i.Tokens
	}
	for _, c := range s.Servers {
		savings["switch off the server "+p.name(c.Name)+" where it is not needed"] = c.DeferredTokens
	}
	best := bestFirst(sortedKeys(savings), func(how string) int64 { return savings[how] })[0]
	if best == "" || savings[best] < worthMentioning && doc.Verdict == WithinBudget {
		return ""
	}
	return fmt.Sprintf("%s (up to %s tokens).", best, commas(savings[best]))
}

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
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
	line, indent := label, strings.Repeat(" ", utf8.RuneCountInString(label))
	for i, word := range strings.Split(visible(fmt.Sprintf(format, args...)), " ") {
		if i > 0 && utf8.RuneCountInString(line+word) >= pageWidth {
			p.line("%s", line)
			line = indent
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
	if len(rows) > 0 {
		p.line("%s", title)
	}
	for _, g := range rows {
		eighths := int(80 * g.Tokens / max(total, 1))
		bar := strings.Repeat("█", eighths/8) + string([]rune(" ▏▎▍▌▋▊▉")[eighths%8])
		p.row(fmt.Sprintf("%12s %4s %-11s", commas(g.Tokens), percent(g.Tokens, total), bar), g.Path)
	}
	p.more(29, all-len(rows))
}

func (p *page) more(indent, n int) {
	if n > 0 {
		p.line("%*sand %s more", indent, "", commas(n))
	}
}

// verdict writes the answer, which every report starts with.
func (p *page) verdict(r *Report, what string) {
	c := r.Counts
	p.line("Verdict: %s", r.Verdict)
	p.wrap("", "%s of %s tokens (%s) %s, estimated as %s", commas(c.TotalTokens), commas(c.BudgetTokens),
		percent(c.TotalTokens, c.BudgetTokens), what, estimatorName(r.Estimator))
}

func estimatorName(e *Estimator) string {
	e = cmp.Or(e, &Estimator{EstimatorChars, 1})
	name := e.Name
	if name != EstimatorApprox {
		name += "/4"
	}
	if e.Scale != 1 {
		name += fmt.Sprintf(" × %v", e.Scale)
	}
	return name
}

func (p *page) budget(req *request, doc *document) {
	c, n := doc.Counts, cmp.Or(req.Top, pageRows)
	p.verdict(doc.Report, "in "+plural(c.Files, "file"))
	p.notCounted("", c.Skipped)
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
		p.wrap("Extensions: ", "%s", some(shares, n))
	}
	if len(doc.Limits) > 0 {
		p.heading("Limits")
	}
	for _, l := range doc.Limits {
		p.row(fmt.Sprintf("%12s of %-9s %6s  ",
			commas(l.Tokens), commas(l.BudgetTokens), percent(l.Tokens, l.BudgetTokens)), l.Pattern)
	}
	p.findings(doc.Findings)
	if c.RemainingTokens < 0 {
		p.heading("To see what to leave out: contextbudget plan " + shorten(req.again, 3*pageWidth))
	}
}

var skipNouns = []struct{ reason, noun string }{
	{skipDefaultDir, "skipped directory"}, {skipExcluded, "excluded entry"}, {skipIgnored, "ignored entry"},
	{skipGenerated, "generated entry"}, {skipVendor, "vendored entry"}, {skipSymlink, "link"},
	{skipSpecial, "special file"}, {skipUnreadable, "unreadable entry"}, {skipLarge, "large file"},
	{skipEncoding, "UTF-16 or UTF-32 file"}, {skipBinary, "binary file"},
}

func (p *page) notCounted(indent string, skipped map[string]int) {
	var parts []string
	for _, s := range skipNouns {
		if skipped[s.reason] > 0 {
			parts = append(parts, plural(skipped[s.reason], s.noun))
		}
	}
	if parts != nil {
		p.wrap(indent+"Not counted: ", "%s", strings.Join(parts, ", "))
	}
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
			message += "; also " + some(others, 2)
		}
		p.wrap(fmt.Sprintf("  %-7s", f.Severity), "%s", message)
		rest = slices.DeleteFunc(rest, func(other Finding) bool { return other.Rule == f.Rule })
	}
}

func worstFirst(findings []Finding) []Finding {
	severity := func(f Finding) int { return slices.Index([]string{"high", "medium", "low", "info"}, f.Severity) }
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return cmp.Or(severity(a)-severity(b), cmp.Compare(b.tokens, a.tokens))
	})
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
		if o := e.origin; o != nil {
			p.line("%14s%s; %s; sha256 %s", "", o.Step, plural(o.Lines, "line"), o.SHA256)
		}
	}
}

func (p *page) plan(req *request, doc *document) {
	pl, c := doc.Plan, doc.Counts
	p.line("CONTEXT PLAN for %s", shorten(doc.Target, 60))
	if pl.lead != "" {
		p.wrap("", "%s", pl.lead)
	}
	p.verdict(doc.Report, "kept in "+plural(c.Files, "file"))

	p.heading("Need")
	if pl.Need == "" {
		p.line("  None given, so files go by their kind.")
	} else {
		p.wrap("  ", "%q, matched against paths and contents.", shorten(pl.Need, 160))
	}
	p.sources(doc, cmp.Or(req.Top, pageRows))
	p.reduction(doc)
	p.evidence(doc)

	p.line("Retrieval trigger")
	if len(pl.Steps) == 0 {
		p.line("  None: all that was counted is kept.")
	} else {
		last, _ := pl.Steps[len(pl.Steps)-1].places(doc.entries)
		p.wrap("  ", "If the work reaches %s, which went last, fetch it: "+
			"--list gives each left-out file's lines and SHA-256.", some(last, 1))
	}
	p.line("Expected benefit")
	if c.RemainingTokens < 0 {
		p.wrap("  ", "%s tokens saved, and still %s too many.", commas(pl.SavedTokens), commas(-c.RemainingTokens))
	} else {
		p.wrap("  ", "%s tokens saved (%s), %s to spare. To pack it: --emit files.",
			commas(pl.SavedTokens), percent(pl.SavedTokens, pl.BeforeTokens), commas(c.RemainingTokens))
	}
	p.line("Integrity risk")
	for _, risk := range only(pl.Risks, func(risk string) bool { return risk != pl.lead }) {
		p.wrap("  - ", "%s", risk)
	}
	if doc.List != nil {
		p.list(doc.List)
	}
}

// sources maps what is kept and what is left out, by directory.
func (p *page) sources(doc *document, rows int) {
	before := doc.Plan.before
	p.line("Sources")
	p.wrap("  ", "%s tokens in %s, %s of the budget.",
		commas(before.Counts.TotalTokens), plural(before.Counts.Files, "file"), percent(before.Counts.TotalTokens, before.Counts.BudgetTokens))
	p.notCounted("  ", before.Counts.Skipped)
	if len(before.groups) < 2 {
		return
	}
	kept := map[string]int64{}
	for _, g := range doc.groups {
		kept[g.Path] = g.Tokens
	}
	// What is kept should show even where larger directories were left out.
	weight := func(g Group) float64 {
		return float64(kept[g.Path])/float64(doc.Counts.TotalTokens+1) + float64(g.Tokens)/float64(before.Counts.TotalTokens+1)
	}
	groups := slices.SortedStableFunc(slices.Values(before.groups), func(a, b Group) int { return cmp.Compare(weight(b), weight(a)) })
	p.line("%12s %12s", "kept", "left out")
	for _, g := range first(groups, rows) {
		p.row(fmt.Sprintf("%12s %12s  ", commas(kept[g.Path]), commas(g.Tokens-kept[g.Path])), g.Path)
	}
	p.more(27, len(groups)-rows)
}

func (p *page) reduction(doc *document) {
	p.line("Reduction")
	if len(doc.Plan.Steps) == 0 && doc.Verdict == WithinBudget {
		p.line("  It fits as it is: no reduction needed.")
	}
	if doc.Plan.aim < doc.Counts.BudgetTokens {
		p.line("  Aims at 95%% (%s), leaving room for estimation error and file framing.", commas(doc.Plan.aim))
	}
	for _, s := range doc.Plan.Steps {
		figures := fmt.Sprintf("%12s  %s: ", commas(s.Tokens), s.What)
		places, scattered := s.places(doc.entries)
		if scattered {
			figures += "in "
		}
		n := 3
		for n > 1 && len(figures+some(places, n)) > pageWidth {
			n--
		}
		p.row(figures, some(places, n))
	}
	for _, f := range first(doc.Plan.Oversized, 3) {
		var ranges []string
		for _, r := range f.Ranges {
			ranges = append(ranges, r.String())
		}
		p.wrap("  ", "Too big, and has to stay: %s (%s, %s tokens). %.0f%% of its %s are repeats; "+
			"without them it is %s tokens. Ranges that fit: %s. %s",
			shorten(f.Path, 60), f.Kind, commas(f.Tokens), 100*f.RepeatedShare, plural(f.Lines, "line"),
			commas(f.TokensWithoutRepeats), cmp.Or(some(ranges, 6), "none"), f.Advice)
	}
	p.more(2, len(doc.Plan.Oversized)-3)
}

// places names what a step dropped, largest first. A directory stands for its
// files if they were the last in it. Files that lie scattered, as tests do
// beside their source, are named by the directories that they are in.
func (s step) places(entries []*Entry) (names []string, scattered bool) {
	mine := func(e *Entry) bool { return e.origin != nil && e.origin.order == s.order }
	present := func(e *Entry) bool { return e.Skipped == "" || e.origin != nil && e.origin.order >= s.order }
	places := folded(only(entries, present), mine)
	tier := slices.IndexFunc(tiers, func(t tier) bool { return strings.HasPrefix(s.What, t.what) })
	if scattered = len(places) > 50 && tier >= 0; scattered {
		places = folded(only(entries, func(e *Entry) bool { return present(e) && tierOf(e) == tier }), mine)
	}
	return namesOf(largest(places, len(places))), scattered
}

func (p *page) evidence(doc *document) {
	p.line("Exact evidence retained")
	p.wrap("  ", "%s, whole and unchanged%s.", plural(doc.Counts.Files, "file"), strings.TrimSuffix(": "+doc.Plan.shares, ": "))
	if len(doc.Plan.ReadFirst) > 0 {
		p.line("  Read first:")
	}
	for _, r := range doc.Plan.ReadFirst {
		p.line("    %s", r) // in full, to be opened
	}
}

func (p *page) session(req *request, doc *document) {
	s := doc.Session
	gaps := only(doc.Findings, func(f Finding) bool { return f.gap })
	p.verdict(doc.Report, "before the first prompt")
	if len(gaps) > 0 {
		p.line("The total is incomplete: %s not measured.", commas(len(gaps)))
	}
	p.line("")
	isInstruction := func(i item) bool { return slices.Contains([]string{"instructions", "import", "rule"}, i.Kind) }
	instructions := only(s.Items, isInstruction)
	listings := only(s.Items, func(i item) bool { return i.When == "start" && !isInstruction(i) })
	phase := only(s.Items, func(i item) bool { return i.When == "phase" })
	p.items("Instructions", instructions, func(i item) string { return i.Path })
	p.items("Listings", listings, func(i item) string { return i.Kind + " " + i.Name })
	p.servers(s.Servers)
	if phase != nil {
		p.items("This phase", phase, func(i item) string { return i.Kind + " " + i.Name })
	}
	p.line("%9s  Session total", commas(doc.Counts.TotalTokens))

	if len(gaps) > 0 {
		p.heading("Findings (medium, not-measured)")
	}
	// Every server shows, in full, since the user has to judge its command.
	isServer := func(f Finding) bool { return strings.HasPrefix(f.File, "mcp:") }
	others := only(gaps, func(f Finding) bool { return !isServer(f) })
	for _, f := range append(only(gaps, isServer), first(others, pageRows)...) {
		p.wrap("  - ", "%s: %s", f.File, f.Message)
	}
	p.more(2, len(others)-pageRows)
	p.findings(only(doc.Findings, func(f Finding) bool { return !f.gap }))
	p.line("")
	if best := largestSaving(instructions, listings, phase, s.Servers); best.tokens > 0 {
		p.wrap("Trim first: ", "%s (up to %s tokens).", best.how, commas(best.tokens))
	}
	p.line("Not included: %s.", unseen)
}

// items writes a subtotal and its largest parts.
func (p *page) items(title string, items []item, name func(item) string) {
	var kinds []string
	for _, kind := range []string{"instructions", "import", "rule", "command", "agent", "skill"} {
		if n := len(only(items, func(i item) bool { return i.Kind == kind })); n > 0 {
			kinds = append(kinds, plural(n, strings.Replace(kind, "instructions", "file", 1)))
		}
	}
	p.line("%9s  %s: %s", commas(tokensOf(items)), title, cmp.Or(strings.Join(kinds, ", "), "none"))
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, i := range first(items, 3) {
		p.row(fmt.Sprintf("%19s  ", commas(i.Tokens)), name(i))
	}
	p.more(21, len(items)-3)
}

func (p *page) servers(all []*mcpServer) {
	measured := only(all, func(s *mcpServer) bool { return s.err == nil })
	var full, deferred int64
	for _, s := range measured {
		full, deferred = full+s.Tokens, deferred+s.DeferredTokens
	}
	note := fmt.Sprintf("%d of %d measured", len(measured), len(all))
	if len(all) == 0 {
		note = "none"
	} else if measured != nil {
		note += fmt.Sprintf("; %s with schemas deferred, the default", commas(deferred))
	}
	p.line("%9s  MCP servers: %s", commas(full), note)
	slices.SortStableFunc(measured, func(a, b *mcpServer) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, s := range first(measured, 2*pageRows) {
		p.line("%19s  %s: %s (%s deferred)",
			commas(s.Tokens), shorten(s.Name, 30), plural(s.Tools, "tool"), commas(s.DeferredTokens))
	}
	p.more(21, len(measured)-2*pageRows)
}

func tokensOf(items []item) (tokens int64) {
	for _, i := range items {
		tokens += i.Tokens
	}
	return tokens
}

type saving struct {
	tokens int64
	how    string
}

func largestSaving(instructions, listings, phase []item, servers []*mcpServer) saving {
	offers := []saving{{tokensOf(listings), "shorten the descriptions in the listings, or drop unused skills and agents"}}
	for _, i := range instructions {
		how := "shorten " + i.Path + ", moving what is rarely needed to skills or to rules with paths"
		if i.Kind == "rule" {
			how = "give " + i.Path + " a paths: list, so that it loads only when needed"
		} else if i.Kind == "import" {
			how = "mention " + i.Path + " without the @, so that it is read only when needed"
		}
		offers = append(offers, saving{i.Tokens, how})
	}
	for _, i := range phase {
		offers = append(offers, saving{i.Tokens, "shorten " + i.Path + ", the largest file of this phase"})
	}
	for _, s := range servers {
		offers = append(offers, saving{s.Tokens, "switch off the server " + s.Name + " where it is not needed, or filter its tools"})
	}
	return slices.MaxFunc(offers, func(a, b saving) int { return cmp.Compare(a.tokens, b.tokens) })
}

// visible escapes what a terminal would obey instead of showing.
func visible(s string) string {
	return escapeRunes(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) })
}

// shorten cuts the middle out of a name that is longer than width.
func shorten(s string, width int) string {
	if r := []rune(s); len(r) > width {
		return string(r[:width/3]) + "…" + string(r[len(r)-(width-width/3-1):])
	}
	return s
}

// some lists the first n names, and says how many more there are.
func some(names []string, n int) string {
	var shown []string
	for _, name := range first(names, n) {
		shown = append(shown, shorten(name, 60))
	}
	if len(names) > n {
		shown = append(shown, commas(len(names)-n)+" more")
	}
	if last := len(shown) - 1; last > 0 {
		return strings.Join(shown[:last], ", ") + " and " + shown[last]
	}
	return strings.Join(shown, "")
}

func plural(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && n != 1 {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return commas(n) + " " + noun
}

var plainWord = lazyRegexp(`^[\w@%+=:,./-]+$`)

// shellWords quotes arguments so that a shell would read them back.
func shellWords(words ...string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if !plainWord().MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

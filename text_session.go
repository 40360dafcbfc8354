// A session as people read it.

package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// itemNouns gives the kinds of item in the order in which they are summed up.
var itemNouns = []struct {
	kind, noun string
	isListing  bool
}{
	{kind: "instructions", noun: "file"},
	{kind: "import", noun: "import"},
	{kind: "rule", noun: "rule"},
	{kind: "style", noun: "output style"},
	{kind: "listing", noun: "rule", isListing: true},
	{kind: "command", noun: "command", isListing: true},
	{kind: "agent", noun: "agent", isListing: true},
	{kind: "skill", noun: "skill", isListing: true},
}

func (i item) isListing() bool {
	for _, n := range itemNouns {
		if n.kind == i.Kind {
			return n.isListing
		}
	}
	return false
}

func (p *page) session(doc *document, v view) {
	s, rows := doc.Session, cmp.Or(v.top, 3)
	p.verdict(doc.Report, "for "+s.agent.title, v)
	gaps := filter(doc.Findings, isGap)
	if gaps != nil {
		p.line("The total is incomplete: %s not measured.", commas(len(gaps)))
	}
	if others := otherTotals(s); others != "" {
		p.section("Other agents", "%s", others)
	}
	p.baseline(doc.Baseline, v.rows())
	p.line("")
	atStart := filter(s.Items, func(i item) bool { return i.When == "start" })
	p.items("Instructions", filter(atStart, func(i item) bool { return !i.isListing() }), rows)
	p.items("Listings", filter(atStart, item.isListing), rows)
	p.servers(s, rows)
	if phase := filter(s.Items, func(i item) bool { return i.When == "phase" }); phase != nil {
		p.items("This phase", phase, rows)
	}
	p.line("")
	if advice := trimFirst(doc); advice != "" {
		p.section("Trim first", "%s.", advice)
	}
	p.section("Not included", "%s.", s.agent.unseen)

	if gaps != nil {
		p.line("Findings (medium, not-measured)")
		// Every server shows, in full, since the user has to judge its command.
		isServer := func(f Finding) bool { return strings.HasPrefix(f.File, "mcp:") }
		others := filter(gaps, func(f Finding) bool { return !isServer(f) })
		for _, f := range append(filter(gaps, isServer), first(others, v.rows())...) {
			p.wrap("  - ", "%s: %s", f.File, f.Message)
		}
		p.more(2, len(others)-v.rows())
	}
	p.findings(filter(doc.Findings, func(f Finding) bool { return !f.gap }))
	if doc.List != nil {
		p.list(doc.List)
	}
}

func (p *page) sessionMarkdown(doc *document, v view) {
	c, s := doc.Counts, doc.Session
	p.openMarkdown(doc, "for "+s.agent.title+" before the first prompt", v)
	p.groupTable("Loaded from", first(c.Top, v.rows()), c.Files, c.TotalTokens)
	if others := otherTotals(s); others != "" {
		p.heading("Other agents: " + others + ".")
	}
}

func otherTotals(s *session) string {
	var totals []string
	for _, other := range s.OtherAgents {
		totals = append(totals, other.Agent+" "+commas(other.StartTokens))
	}
	return strings.Join(totals, "; ")
}

// items writes a subtotal and its largest parts.
func (p *page) items(title string, items []item, rows int) {
	var kinds []string
	for _, n := range itemNouns {
		if count := len(filter(items, func(i item) bool { return i.Kind == n.kind })); count > 0 {
			kinds = append(kinds, plural(count, n.noun))
		}
	}
	summary := cmp.Or(strings.Join(kinds, ", "), "none")
	p.line("%9s  %s: %s", commas(tokensOf(items)), title, summary)
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, i := range first(items, rows) {
		name := i.Path
		if i.isCut {
			name += " (cut at the agent's limit)"
		} else if i.isListing() && i.Kind != "listing" {
			name = i.Kind + " " + i.Name
		}
		p.row(fmt.Sprintf("%19s  ", commas(i.Tokens)), name)
	}
}

func (p *page) servers(s *session, rows int) {
	listed := filter(s.Servers, func(c serverCost) bool { return c.Status == statusMeasured })
	var counted, schemas int64
	for _, c := range listed {
		counted += c.Tokens
		schemas += c.SchemaTokens
	}
	note := fmt.Sprintf("%d of %d measured", len(listed), len(s.Servers))
	if len(s.Servers) == 0 {
		note = "none"
	} else if schemas > counted {
		note += fmt.Sprintf("; their schemas, which load on demand, are %s", commas(schemas))
	}
	p.line("%9s  MCP servers: %s", commas(counted), note)
	slices.SortStableFunc(listed, func(a, b serverCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, c := range first(listed, max(rows, 2*pageRows)) {
		p.line("%19s  %s: %s", commas(c.Tokens), shorten(c.Name, 30), plural(c.Tools, "tool"))
	}
}

func tokensOf(items []item) (tokens int64) {
	for _, i := range items {
		tokens += i.Tokens
	}
	return tokens
}

// trimFirst names the largest saving in what the agent really loads at start, or
// nothing if a session that fits has little to gain.
func trimFirst(doc *document) string {
	const worthMentioning = 500 // tokens
	s := doc.Session
	savings := map[string]int64{}
	for _, i := range filter(s.Items, func(i item) bool { return i.When == "start" }) {
		how := "shorten " + i.Path + ", moving what is rarely needed to skills"
		switch {
		case i.isListing():
			how = "drop unused skills, agents and rules from the listings, or shorten their entries"
		case i.Kind == "rule":
			how = "give " + i.Path + " " + s.agent.scoping + ", so that it loads only when needed"
		case i.Kind == "import":
			how = "mention " + i.Path + " without the @, so that it is read only when needed"
		}
		savings[how] += i.Tokens
	}
	for _, c := range s.Servers {
		savings["switch off the server "+c.Name+" where it is not needed"] = c.DeferredTokens
	}
	best := ""
	for _, how := range slices.Sorted(maps.Keys(savings)) {
		if savings[how] > savings[best] {
			best = how
		}
	}
	if best == "" || savings[best] < worthMentioning && doc.Verdict == WithinBudget {
		return ""
	}
	return fmt.Sprintf("%s (up to %s tokens)", best, commas(savings[best]))
}

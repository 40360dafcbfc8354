// A session as people read it.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (p *page) session(doc *document, v view) {
	s := doc.Session
	gaps := filter(doc.Findings, func(f Finding) bool { return f.gap })
	p.verdict(doc.Report, "before the first prompt")
	if len(gaps) > 0 {
		p.line("The total is incomplete: %s not measured.", commas(len(gaps)))
	}
	p.baseline(doc.Baseline, v.rows())
	p.line("")
	isInstruction := func(i item) bool {
		return slices.Contains([]string{"instructions", "import", "rule", "style"}, i.Kind)
	}
	instructions := filter(s.Items, isInstruction)
	listings := filter(s.Items, func(i item) bool { return i.When == "start" && !isInstruction(i) })
	phase := filter(s.Items, func(i item) bool { return i.When == "phase" })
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
	others := filter(gaps, func(f Finding) bool { return !isServer(f) })
	for _, f := range append(filter(gaps, isServer), first(others, pageRows)...) {
		p.wrap("  - ", "%s: %s", f.File, f.Message)
	}
	p.more(2, len(others)-pageRows)
	p.findings(filter(doc.Findings, func(f Finding) bool { return !f.gap }))
	p.line("")
	if best := largestSaving(instructions, listings, phase, s.Servers); best.tokens > 0 {
		p.wrap("Trim first: ", "%s (up to %s tokens).", best.how, commas(best.tokens))
	}
	p.line("Not included: %s.", s.agent.unseen)
}

// items writes a subtotal and its largest parts.
func (p *page) items(title string, items []item, name func(item) string) {
	var kinds []string
	for _, kind := range []string{"instructions", "import", "rule", "command", "agent", "skill"} {
		if n := len(filter(items, func(i item) bool { return i.Kind == kind })); n > 0 {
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

func (p *page) servers(all []serverCost) {
	measured := filter(all, func(s serverCost) bool { return s.Status == measured })
	var full, deferred int64
	for _, s := range measured {
		full = full + s.Tokens
		deferred = deferred + s.DeferredTokens
	}
	note := fmt.Sprintf("%d of %d measured", len(measured), len(all))
	if len(all) == 0 {
		note = "none"
	} else if measured != nil {
		note += fmt.Sprintf("; %s with schemas deferred, the default", commas(deferred))
	}
	p.line("%9s  MCP servers: %s", commas(full), note)
	slices.SortStableFunc(measured, func(a, b serverCost) int {
		return cmp.Compare(b.Tokens, a.Tokens)
	})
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

func largestSaving(instructions, listings, phase []item, servers []serverCost) saving {
	offers := []saving{{tokensOf(listings),
		"shorten the descriptions in the listings, or drop unused skills and agents"}}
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
		offers = append(offers, saving{i.Tokens,
			"shorten " + i.Path + ", the largest file of this phase"})
	}
	for _, s := range servers {
		offers = append(offers, saving{s.Tokens,
			"switch off the server " + s.Name + " where it is not needed, or filter its tools"})
	}
	return slices.MaxFunc(offers, func(a, b saving) int { return cmp.Compare(a.tokens, b.tokens) })
}

// The text of session's report.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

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
		case i.isTruncated:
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
	p.say("Not included: ", s.agent.notIncluded+".")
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
			how = "give " + p.name(i.Path) + " " + s.agent.ruleScoping + ", so that it loads only when needed"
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

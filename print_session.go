// Prints the session command's report as text.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func printSession(p *page, doc *document) {
	s := doc.Session
	p.verdict(doc, "for "+s.agent.title)
	unmeasured := len(filter(doc.Findings, makesTotalIncomplete))
	if unmeasured > 0 {
		p.paragraph("The total is incomplete: ", commas(unmeasured)+" not measured.")
	}
	var others []string
	for _, other := range s.OtherAgents {
		others = append(others, other.Agent+" "+commas(other.StartTokens))
	}
	p.paragraph("Other agents: ", strings.Join(others, "; "))

	sections := sessionSections(s)
	for _, title := range sortedKeys(sections) {
		printSessionSection(p, title, sections[title])
	}
	var onDemandTokens int64
	for _, server := range s.Servers {
		onDemandTokens += max(server.SchemaTokens-server.Tokens, 0)
	}
	if onDemandTokens > 0 {
		p.paragraph("Schemas that load on demand: ", commas(onDemandTokens)+" more tokens.")
	}
	p.paragraph("Trim first: ", trimAdvice(p, doc))
	p.paragraph("Not included: ", s.agent.notIncluded+".")
	p.findings(doc.Findings)
	p.list(doc.List)
}

// sessionSections groups the items and the measured servers by the title of their section.
func sessionSections(s *session) map[string][]Group {
	sections := map[string][]Group{}
	add := func(title, label string, tokens int64) {
		sections[title] = append(sections[title], Group{Path: label, Tokens: tokens})
	}
	for _, item := range s.Items {
		switch {
		case item.When == whenCommandRuns:
			add("This phase", item.Path, item.Tokens)
		case item.Kind.isListed():
			add("Listings", string(item.Kind)+" "+item.Name, item.Tokens)
		case item.isTruncated:
			add("Instructions", item.Path+" (cut at the agent's limit)", item.Tokens)
		default:
			add("Instructions", item.Path, item.Tokens)
		}
	}
	for _, server := range s.Servers {
		if server.Status == statusMeasured {
			add("MCP servers", server.Name+": "+plural(server.Tools, "tool"), server.Tokens)
		}
	}
	return sections
}

// printSessionSection writes a section's title and total, and then its largest parts.
func printSessionSection(p *page, title string, parts []Group) {
	const defaultRows = 3
	var rows []row
	var total int64
	slices.SortFunc(parts, largerGroupFirst)
	for _, part := range parts {
		total += part.Tokens
		rows = append(rows, row{p.name(part.Path), commas(part.Tokens)})
	}
	p.table(row{title, commas(total)}, first(rows, cmp.Or(p.top, defaultRows)), len(rows))
}

// trimAdvice returns the change that would save the most tokens at startup. It returns "" if the
// printSession fits its budget and the saving is small.
func trimAdvice(p *page, doc *document) string {
	const minSaving = 500 // tokens
	s := doc.Session
	savings := map[string]int64{} // tokens, by the advice that would save them
	for _, item := range s.Items {
		var advice string
		switch {
		case item.When == whenCommandRuns:
			continue
		case item.Kind.isListed():
			advice = "drop unused skills, agents and rules from the listings, or shorten their entries"
		case item.Kind == itemRule:
			advice = "give " + p.name(item.Path) + " " + s.agent.ruleScoping + ", so that it loads only when needed"
		case item.Kind == itemImport:
			advice = "mention " + p.name(item.Path) + " without the @, so that it is read only when needed"
		default:
			advice = "shorten " + p.name(item.Path) + ", moving what is rarely needed to skills"
		}
		savings[advice] += item.Tokens
	}
	for _, server := range s.Servers {
		savings["switch off the server "+p.name(server.Name)+" where it is not needed"] = server.Tokens
	}
	var bestAdvice string
	var bestSaving int64
	for _, advice := range sortedKeys(savings) {
		if savings[advice] > bestSaving {
			bestAdvice, bestSaving = advice, savings[advice]
		}
	}
	if bestSaving == 0 || bestSaving < minSaving && doc.Verdict == WithinBudget {
		return ""
	}
	return fmt.Sprintf("%s (up to %s tokens).", bestAdvice, commas(bestSaving))
}

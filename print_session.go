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
	if len(s.Items) == 0 && len(s.Servers) == 0 && unmeasured == 0 {
		p.paragraph("Nothing to load: ", s.agent.title+" has no files here.")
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
	p.paragraph("Counted, but loaded only once you approve: ", needingApproval(p, s))
	p.paragraph("Trim first: ", trimAdvice(p, doc))
	p.paragraph("Not included: ", notIncluded(s))
	p.findings(doc.Findings)
	p.list(doc.List)
}

// needingApproval names the items that the agent asks the user about, and gives their tokens.
func needingApproval(p *page, s *session) string {
	var names []string
	var tokens int64
	for _, item := range s.Items {
		if item.NeedsApproval {
			names = append(names, p.name(item.Path))
			tokens += item.Tokens
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s tokens).", joinFirst(names, 3), commas(tokens))
}

// notIncluded says what the agent sends besides the total, with its size if that has been measured.
func notIncluded(s *session) string {
	fixed := s.FixedCost
	if fixed == nil {
		return s.agent.notIncluded + "."
	}
	return fmt.Sprintf("%s's own prompt and tools, which took %s tokens in version %s (%s when interactive).",
		s.agent.title, commas(fixed.Tokens), fixed.Version, commas(fixed.InteractiveTokens))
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
// session fits its budget and the saving is small.
func trimAdvice(p *page, doc *document) string {
	const minSaving = 500 // tokens
	s := doc.Session
	savings := map[string]int64{}     // tokens, by the advice that would save them
	files := map[string]sessionItem{} // the file that an advice is about
	for _, item := range s.Items {
		advice, saving := "", item.Tokens
		switch {
		case item.When == whenCommandRuns:
			continue
		case item.Kind.isListed():
			advice = "drop unused skills, agents and rules from the listings, or shorten their entries"
		case item.Kind == itemRule:
			advice = ruleAdvice(p.name(item.Path), item, s.agent) + ", so that it loads only when needed"
		case item.Kind == itemImport:
			advice = "mention " + p.name(item.Path) + " without the @, so that it is read only when needed"
		default:
			advice = "shorten " + p.name(item.Path) + ", moving what is rarely needed to skills"
			saving -= item.AddedTokens // a shorter file keeps its frame
		}
		savings[advice] += saving
		if !item.Kind.isListed() {
			files[advice] = item
		}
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
	sections := heaviestSections(files[bestAdvice].text, doc.estimator())
	return fmt.Sprintf("%s (saves up to %s tokens).%s", bestAdvice, commas(bestSaving), sectionsSentence(p, sections))
}

// ruleAdvice says how to limit a rule that always loads to some files.
func ruleAdvice(name string, rule sessionItem, a agent) string {
	hasGlobs := rule.meta.list("globs") != nil
	switch {
	case hasGlobs && a.name == cursorAgent.name:
		return "set alwaysApply to false in " + name
	case a.name != cursorAgent.name && rule.meta.list("paths") != nil,
		a.name == copilotAgent.name && rule.meta.list("applyTo") != nil:
		return "narrow the patterns of " + name
	case hasGlobs && a.name == claudeAgent.name:
		return "rename the key globs to paths in " + name
	}
	return "give " + name + " " + a.ruleScoping
}

// sectionsSentence names a file's heaviest sections. It returns "" if there are none.
func sectionsSentence(p *page, sections []weighedSection) string {
	var parts []string
	for _, s := range sections {
		title := p.name(maskSecrets(s.title))
		if !p.isMarkdown {
			title = `"` + title + `"`
		}
		parts = append(parts, title+" ("+commas(s.tokens)+")")
	}
	switch len(parts) {
	case 0:
		return ""
	case 1:
		return " Its heaviest section is " + parts[0] + "."
	}
	return " Its heaviest sections are " + strings.Join(parts, ", ") + "."
}

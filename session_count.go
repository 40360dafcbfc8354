// Counts the tokens of what an agent loads, and builds the session's report.

package main

import (
	"cmp"
	"fmt"
	"slices"
)

// A session is the "session" section of the JSON report: what an agent loads, and what that costs.
type session struct {
	Schema      string        `json:"schema"`
	Agent       string        `json:"agent"`
	StartTokens int64         `json:"startTokens"`
	PhaseTokens int64         `json:"phaseTokens"` // added by the command that --command names
	Items       []sessionItem `json:"items"`
	Servers     []serverCost  `json:"servers"`
	OtherAgents []otherAgent  `json:"otherAgents"`
	AddedTokens int64         `json:"addedTokens"`         // the part of StartTokens that the agent's frames take
	FixedCost   *fixedCost    `json:"fixedCost,omitempty"` // not in the total

	agent agent
}

// An otherAgent gives the total of another agent that the project is set up for.
type otherAgent struct {
	Agent       string `json:"agent"`
	StartTokens int64  `json:"startTokens"`
}

// A serverCost gives the cost of one MCP server.
type serverCost struct {
	Name           string `json:"name"`
	Status         string `json:"status"`
	Tools          int    `json:"tools"`
	Chars          int64  `json:"chars"`          // of all its tool schemas
	Tokens         int64  `json:"tokens"`         // of what the agent loads at startup
	DeferredTokens int64  `json:"deferredTokens"` // equals Tokens, except in reports of 0.3.0 and earlier
	SchemaTokens   int64  `json:"schemaTokens"`   // of all its tool schemas, loaded or not
	AddedTokens    int64  `json:"addedTokens"`    // the part of Tokens that the agent's frames take
}

// The values of serverCost.Status.
const (
	statusMeasured    = "measured"
	statusNotMeasured = "not-measured"
)

// A sessionCounter builds a session by counting items and servers.
type sessionCounter struct {
	session
	options  Options
	entries  map[string]*Entry // the report's entries, by path
	opinions []estimatorTotal  // the total according to other estimators
	isFramed map[int]bool      // whether each of the agent's frames has been used, by its index
}

func newSessionCounter(a agent, o Options) *sessionCounter {
	return &sessionCounter{
		session: session{
			Schema:      "contextbudget.session.v1",
			Agent:       a.name,
			Items:       []sessionItem{},
			Servers:     []serverCost{},
			OtherAgents: []otherAgent{},
			FixedCost:   fixedCostOf(a.name),
			agent:       a,
		},
		options:  o,
		entries:  map[string]*Entry{},
		opinions: o.estimator().secondOpinions(),
		isFramed: map[int]bool{},
	}
}

// count adds text to the report's entry for a path, and returns the text's tokens. A path may be
// counted twice: a skill is listed at startup, and loaded whole by a command.
func (c *sessionCounter) count(path, text string) int64 {
	tokens := c.countTokens(path, text)
	c.entries[path].Bytes += int64(len(text))
	c.entries[path].Chars += charCount(text)
	return tokens
}

// countTokens adds only the tokens of a text to the entry for a path. That is all that a frame adds,
// since an entry's bytes and characters describe the project's own text.
func (c *sessionCounter) countTokens(path, text string) int64 {
	if c.entries[path] == nil {
		c.entries[path] = &Entry{Path: path, target: noTarget}
	}
	tokens := c.options.estimator().tokens(text)
	c.entries[path].Tokens += tokens
	for i, o := range c.opinions {
		c.opinions[i].tokens += Estimator{o.method.name, c.options.Scale}.tokens(text)
	}
	return tokens
}

// frameText returns what the agent adds to the next item of a kind.
func (c *sessionCounter) frameText(kind itemKind, name, pathInRoot string) (text string) {
	for i, f := range c.agent.frames {
		if !slices.Contains(f.kinds, kind) {
			continue
		}
		if !c.isFramed[i] {
			text += proseOfSize(f.once)
			c.isFramed[i] = true
		}
		text += f.fill(name, pathInRoot)
	}
	return text
}

// addItem counts an item, as the agent's template words it, and the frames around it.
func (c *sessionCounter) addItem(item sessionItem, pathInRoot string) {
	text := c.agent.templates.render(item)
	item.Chars = charCount(text)
	if item.When != whenCommandRuns {
		item.AddedTokens = c.countTokens(item.Path, c.frameText(item.Kind, item.Name, pathInRoot)+item.addedText)
		c.AddedTokens += item.AddedTokens
	}
	item.Tokens = c.count(item.Path, text) + item.AddedTokens
	item.Name = escape(item.Name)
	item.Path = escape(item.Path)
	item.When = cmp.Or(item.When, whenStarting)
	if item.When == whenStarting {
		c.StartTokens += item.Tokens
	} else {
		c.PhaseTokens += item.Tokens
	}
	c.Items = append(c.Items, item)
}

// addServer counts a server that has answered. startupText is what the agent sends for it at startup,
// and addedText is what the agent adds to its tools.
func (c *sessionCounter) addServer(server *mcpServer, startupText, addedText string) {
	if server.instructions != "" {
		addedText += c.frameText(serverInstructions, server.Name, "")
	}
	addedTokens := c.countTokens("mcp:"+server.Name, addedText)
	tokens := c.count("mcp:"+server.Name, startupText) + addedTokens
	c.AddedTokens += addedTokens
	schemas := schemasOf(server.tools...)
	c.StartTokens += tokens
	c.Servers = append(c.Servers, serverCost{
		Name:           server.Name,
		Status:         statusMeasured,
		Tools:          len(server.tools),
		Chars:          charCount(schemas),
		Tokens:         tokens,
		DeferredTokens: tokens,
		SchemaTokens:   c.options.estimator().tokens(schemas),
		AddedTokens:    addedTokens,
	})
}

func (c *sessionCounter) addUnmeasuredServer(server *mcpServer) {
	c.Servers = append(c.Servers, serverCost{Name: server.Name, Status: statusNotMeasured})
}

// report returns the report on all that was counted, with the findings on what was not measured.
func (c *sessionCounter) report(unmeasured []*Finding) *Report {
	entries := valuesByKey(c.entries)
	r := tally(c.options, inventory{entries: entries, otherTotals: c.opinions})
	findings := inspect(c.options, entries)
	for _, finding := range unmeasured {
		findings = append(findings, *finding)
	}
	if len(unmeasured) > 0 {
		r.summarySuffix = fmt.Sprintf("; the total is incomplete (%d not measured)", len(unmeasured))
	}
	r.summarySuffix += "; " + c.agent.notIncluded
	return r.withVerdict(r.checkPass(findings))
}

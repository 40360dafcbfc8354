// Counts the tokens of what an agent loads, and builds the report.

package main

import (
	"cmp"
	"fmt"
)

// A session is what an agent holds before the first prompt.
type session struct {
	Schema      string        `json:"schema"`
	Agent       string        `json:"agent"`
	StartTokens int64         `json:"startTokens"`
	PhaseTokens int64         `json:"phaseTokens"`
	Items       []sessionItem `json:"items"`
	Servers     []serverCost  `json:"servers"`
	OtherAgents []otherAgent  `json:"otherAgents"`

	agent agent
}

type otherAgent struct {
	Agent       string `json:"agent"`
	StartTokens int64  `json:"startTokens"`
}

type serverCost struct {
	Name           string `json:"name"`
	Status         string `json:"status"`
	Tools          int    `json:"tools"`
	Chars          int64  `json:"chars"`
	Tokens         int64  `json:"tokens"`
	DeferredTokens int64  `json:"deferredTokens"`
	SchemaTokens   int64  `json:"schemaTokens"`
}

const statusMeasured = "measured"

// A bill is the one pass that prices what any agent loads.
type sessionCounter struct {
	session
	options  Options
	entries  map[string]*Entry
	opinions []opinion
}

// count adds a text to the entry of that path, and returns its tokens. A file
// that is both listed and used is one entry.
func (b *sessionCounter) count(path, text string) int64 {
	e := cmp.Or(b.entries[path], &Entry{Path: path, from: noTarget})
	b.entries[path] = e
	tokens := b.options.estimator().tokens(text)
	e.Bytes += int64(len(text))
	e.Chars += charCount(text)
	e.Tokens += tokens
	for i, o := range b.opinions {
		b.opinions[i].tokens += Estimator{o.method.name, b.options.Scale}.tokens(text)
	}
	return tokens
}

func (b *sessionCounter) addItem(i sessionItem, path string) {
	i.Name, i.Path, i.When = escape(i.Name), escape(path), cmp.Or(i.When, "start")
	i.Chars, i.Tokens = charCount(i.text), b.count(path, i.text)
	if i.When == "phase" {
		b.PhaseTokens += i.Tokens
	} else {
		b.StartTokens += i.Tokens
	}
	b.Items = append(b.Items, i)
}

func (b *sessionCounter) addServer(server *mcpServer, atStart func(*mcpServer) string) {
	cost := serverCost{Name: server.Name, Status: "not-measured"}
	if server.err == nil {
		cost.Status = statusMeasured
		cost.Tools = len(server.tools)
		cost.Chars = charCount(schemasOf(server.tools...))
		cost.Tokens = b.count("mcp:"+cost.Name, atStart(server))
		cost.DeferredTokens = cost.Tokens
		cost.SchemaTokens = b.options.estimator().tokens(schemasOf(server.tools...))
	}
	b.StartTokens += cost.Tokens
	b.Servers = append(b.Servers, cost)
}

func (b *sessionCounter) report(gaps map[string]*Finding) *Report {
	entries := inOrder(b.entries)
	r := tally(b.options, inventory{entries: entries, opinions: b.opinions})
	findings := inspect(b.options, entries)
	for _, gap := range inOrder(gaps) {
		findings = append(findings, *gap)
	}
	if len(gaps) > 0 {
		r.tail = fmt.Sprintf("; the total is incomplete (%d not measured)", len(gaps))
	}
	r.tail += "; " + b.agent.notIncluded
	return r.judged(r.checkPass(findings))
}

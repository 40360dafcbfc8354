// The session engine: the table of agents, and the pricing of what one loads.

package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// An agent is a program whose start can be measured.
type agent struct {
	name, title string
	load        func(*sessionReader) (loadout, error)
	own         string // the files that show a project to be set up for it
	unseen      string // what it loads that no file of the user's shows
	scoping     string // what makes a rule load only when it is needed
	estimator   string // that of its models, or GPT's where it has many
}

// agents is the one table of them. The first is the default.
var agents = []agent{
	{
		name:      "claude-code",
		title:     "Claude Code",
		load:      loadClaude,
		own:       "CLAUDE.md CLAUDE.local.md .claude .mcp.json",
		unseen:    "the system prompt and built-in tools cannot be seen from files",
		scoping:   "a paths: list",
		estimator: EstimatorClaude47,
	},
	{
		name:   "codex",
		title:  "Codex",
		load:   loadCodex,
		own:    "AGENTS.md AGENTS.override.md .codex .agents/skills",
		unseen: "the base prompt, built-in tools and skills cannot be seen from files",
	},
	{
		name:      "gemini",
		title:     "Gemini CLI",
		load:      loadGemini,
		estimator: EstimatorGemma3,
		own:       "GEMINI.md .gemini",
		unseen:    "the system prompt, built-in tools and directory listing cannot be seen from files",
	},
	{
		name:    "cursor",
		title:   "Cursor",
		load:    loadCursor,
		own:     ".cursor .cursorrules",
		unseen:  "the system prompt, built-in tools and the app's own rules cannot be seen from files",
		scoping: "globs in place of alwaysApply",
	},
	{
		name:    "copilot",
		title:   "Copilot",
		load:    loadCopilot,
		own:     ".github/copilot-instructions.md .github/instructions .github/skills .github/agents .vscode/mcp.json",
		unseen:  "the system prompt, built-in tools and directory listing cannot be seen from files",
		scoping: "a narrower pattern",
	},
}

func agentChoices() (names string) {
	for _, a := range agents {
		names += ", " + a.name
	}
	return names[len(", "):]
}

// A session is what an agent holds before the first prompt.
type session struct {
	Schema      string       `json:"schema"`
	Agent       string       `json:"agent"`
	StartTokens int64        `json:"startTokens"`
	PhaseTokens int64        `json:"phaseTokens"`
	Items       []item       `json:"items"`
	Servers     []serverCost `json:"servers"`
	OtherAgents []otherAgent `json:"otherAgents"`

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

// measureSession takes the estimator of any model that was named, which may say more of
// the window than the options' own.
func measureSession(ctx context.Context, o Options, asked sessionOptions, model string) (*Report, *session, error) {
	r, err := newReader(o.onlyPath(), asked)
	if err != nil {
		return nil, nil, err
	}
	r.windowChars = 3 * 1_000_000
	if cmp.Or(model, o.Estimator) == EstimatorClaude3 { // a budget that is a gate, and no window, must not shrink what is counted
		r.windowChars = 4 * float64(max(o.Budget, defaultBudget))
	}
	chosen := agents[asked.agent]
	if asked.phase != "" && asked.agent > 0 {
		return nil, nil, fmt.Errorf("--command is for %s, and not for %s", agents[0].title, chosen.title)
	}
	b, err := chosen.bill(ctx, o, r)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range agents {
		if a.name == chosen.name || asked.isBaseline() || !slices.ContainsFunc(r.onChain(a.own), exists) {
			continue
		}
		// It starts no server, and what is wrong with its files is no gap in the total.
		other := r.aside()
		other.sessionOptions = sessionOptions{user: asked.user}
		if theirs, err := a.bill(ctx, o, other); err == nil {
			b.OtherAgents = append(b.OtherAgents, otherAgent{a.name, theirs.StartTokens})
		}
	}
	return b.report(r.gaps), &b.session, nil
}

// bill loads what the agent would, and prices it.
func (a agent) bill(ctx context.Context, o Options, r *sessionReader) (*bill, error) {
	o.Estimator = cmp.Or(o.Estimator, a.estimator, EstimatorApprox)
	o, invalid := o.complete()
	loaded, err := a.load(r)
	if err := cmp.Or(invalid, r.err, err); err != nil {
		return nil, err
	}
	if r.mcpConfig != "" {
		loaded.servers = serverSet{}
		if err := loaded.servers.addFile(r.mcpConfig); err != nil {
			return nil, fmt.Errorf("--mcp-config %s: %w", escape(r.mcpConfig), err)
		}
	}
	lists, err := askServers(ctx, r, loaded)
	if err != nil {
		return nil, err
	}
	b := &bill{options: o, entries: map[string]*Entry{}, opinions: o.estimator().secondOpinions()}
	b.session = session{
		Schema:      "contextbudget.session.v1",
		Agent:       a.name,
		Items:       []item{},
		Servers:     []serverCost{},
		OtherAgents: []otherAgent{},
		agent:       a,
	}
	for _, i := range loaded.items {
		b.addItem(i, r.show(i.Path))
	}
	for _, list := range lists {
		b.addServer(list, loaded.atStart)
		if list.err != nil {
			f := r.notMeasured("mcp:"+list.server.Name, list.err.Error())
			f.advice = "Measure it with --connect if you trust its command, or take a baseline that has it"
			if list.isAsked {
				f.isFailure, f.advice = true, "Mend the server, or leave it out of --connect"
			}
		}
	}
	return b, nil
}

// A bill is the one pass that prices what any agent loads.
type bill struct {
	session
	options  Options
	entries  map[string]*Entry
	opinions []opinion
}

// charge adds a text to the entry of that path, and returns its tokens. A file
// that is both listed and used is one entry.
func (b *bill) charge(path, text string) int64 {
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

func (b *bill) addItem(i item, path string) {
	i.Name, i.Path, i.When = escape(i.Name), escape(path), cmp.Or(i.When, "start")
	i.Chars, i.Tokens = charCount(i.text), b.charge(path, i.text)
	if i.When == "phase" {
		b.PhaseTokens += i.Tokens
	} else {
		b.StartTokens += i.Tokens
	}
	b.Items = append(b.Items, i)
}

func (b *bill) addServer(list *toolList, atStart func(*toolList) string) {
	cost := serverCost{Name: list.server.Name, Status: "not-measured"}
	if list.err == nil {
		cost.Status = statusMeasured
		cost.Tools = len(list.tools)
		cost.Chars = charCount(schemasOf(list.tools...))
		cost.Tokens = b.charge("mcp:"+cost.Name, atStart(list))
		cost.DeferredTokens = cost.Tokens
		cost.SchemaTokens = b.options.estimator().tokens(schemasOf(list.tools...))
	}
	b.StartTokens += cost.Tokens
	b.Servers = append(b.Servers, cost)
}

func (b *bill) report(gaps map[string]*Finding) *Report {
	entries := inOrder(b.entries)
	r := tally(b.options, inventory{entries: entries, opinions: b.opinions})
	findings := inspect(b.options, entries)
	for _, gap := range inOrder(gaps) {
		findings = append(findings, *gap)
	}
	if len(gaps) > 0 {
		r.tail = fmt.Sprintf("; the total is incomplete (%d not measured)", len(gaps))
	}
	r.tail += "; " + b.agent.unseen
	return r.judged(r.checkPass(findings))
}

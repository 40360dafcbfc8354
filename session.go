// The session command: the list of agents, and the steps that measure one.

package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// agents is the one table of them. The first is the default.
var agents = []agent{
	{
		name:         "claude-code",
		title:        "Claude Code",
		load:         loadClaude,
		projectFiles: "CLAUDE.md CLAUDE.local.md .claude .mcp.json",
		notIncluded:  "the system prompt and built-in tools cannot be seen from files",
		ruleScoping:  "a paths: list",
		estimator:    EstimatorClaude47,
	},
	{
		name:         "codex",
		title:        "Codex",
		load:         loadCodex,
		projectFiles: "AGENTS.md AGENTS.override.md .codex .agents/skills",
		notIncluded:  "the base prompt, built-in tools and skills cannot be seen from files",
	},
	{
		name:         "gemini",
		title:        "Gemini CLI",
		load:         loadGemini,
		estimator:    EstimatorGemma3,
		projectFiles: "GEMINI.md .gemini",
		notIncluded:  "the system prompt, built-in tools and directory listing cannot be seen from files",
	},
	{
		name:         "cursor",
		title:        "Cursor",
		load:         loadCursor,
		projectFiles: ".cursor .cursorrules",
		notIncluded:  "the system prompt, built-in tools and the app's own rules cannot be seen from files",
		ruleScoping:  "globs in place of alwaysApply",
	},
	{
		name:         "copilot",
		title:        "Copilot",
		load:         loadCopilot,
		projectFiles: ".github/copilot-instructions.md .github/instructions .github/skills .github/agents .vscode/mcp.json",
		notIncluded:  "the system prompt, built-in tools and directory listing cannot be seen from files",
		ruleScoping:  "a narrower pattern",
	},
}

func agentChoices() (names string) {
	for _, a := range agents {
		names += ", " + a.name
	}
	return names[len(", "):]
}

// measureSession takes the estimator of any model that was named, which may say more of
// the window than the options' own.
func measureSession(ctx context.Context, o Options, asked sessionOptions, model string) (*Report, *session, error) {
	r, err := newSessionReader(o.onlyPath(), asked)
	if err != nil {
		return nil, nil, err
	}
	r.windowChars = 3 * 1_000_000
	// A budget that is a gate, and no window, must not shrink what is counted.
	if cmp.Or(model, o.Estimator) == EstimatorClaude3 {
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
		if a.name == chosen.name || asked.isBaseline() || !slices.ContainsFunc(r.inProjectDirs(a.projectFiles), exists) {
			continue
		}
		// It starts no server, and what is wrong with its files is no gap in the total.
		other := r.fork()
		other.sessionOptions = sessionOptions{user: asked.user}
		if theirs, err := a.bill(ctx, o, other); err == nil {
			b.OtherAgents = append(b.OtherAgents, otherAgent{a.name, theirs.StartTokens})
		}
	}
	return b.report(r.unmeasured), &b.session, nil
}

// sessionCounter loads what the agent would, and prices it.
func (a agent) bill(ctx context.Context, o Options, r *sessionReader) (*sessionCounter, error) {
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
	if err := connectServers(ctx, r, loaded); err != nil {
		return nil, err
	}
	b := &sessionCounter{options: o, entries: map[string]*Entry{}, opinions: o.estimator().secondOpinions()}
	b.session = session{
		Schema:      "contextbudget.session.v1",
		Agent:       a.name,
		Items:       []sessionItem{},
		Servers:     []serverCost{},
		OtherAgents: []otherAgent{},
		agent:       a,
	}
	for _, i := range loaded.items {
		b.addItem(i, r.displayPath(i.Path))
	}
	for _, server := range inOrder(loaded.servers) {
		b.addServer(server, loaded.serverText)
		if server.err != nil {
			f := r.notMeasured("mcp:"+server.Name, server.entrySize(), server.err.Error())
			f.advice = "Measure it with --connect if you trust its command, or take a baseline that has it"
			if server.isRequested {
				f.isFailure, f.advice = true, "Mend the server, or leave it out of --connect"
			}
		}
	}
	return b, nil
}

// The session command, which measures what a coding agent loads before the first prompt.
//
// An agent's loader (session_claude.go, session_codex.go and so on) reads files through a
// sessionReader, and returns items and MCP servers. The servers that the user names are queried
// (session_connect.go). Then all of the text is counted (session_count.go).

package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// agents lists the supported agents. The first is the default.
var agents = []agent{claudeAgent, codexAgent, geminiAgent, cursorAgent, copilotAgent}

// agentChoices returns the agents' names, for help and error messages.
func agentChoices() string {
	var names []string
	for _, a := range agents {
		names = append(names, a.name)
	}
	return strings.Join(names, ", ")
}

// measureSession measures the agent that the options select.
func measureSession(ctx context.Context, o Options, options sessionOptions) (*Report, *session, error) {
	modelEstimator, _ := estimatorFor(o.Model) // "" if there is no model
	o.Estimator = cmp.Or(o.Estimator, modelEstimator)
	r, err := newSessionReader(o.onlyPath(), options)
	if err != nil {
		return nil, nil, err
	}
	r.window = claudeWindowFor(cmp.Or(modelEstimator, o.Estimator), o.Budget)
	selected := agents[options.agentIndex]
	if options.command != "" && selected.name != claudeAgent.name {
		return nil, nil, fmt.Errorf("--command is for %s, and not for %s", claudeAgent.title, selected.title)
	}
	counter, err := measureAgent(ctx, selected, o, r)
	if err != nil {
		return nil, nil, err
	}
	if !options.isBaseline() {
		counter.OtherAgents = measureOtherAgents(ctx, selected, o, r)
	}
	return counter.report(valuesByKey(r.unmeasured)), &counter.session, nil
}

// measureAgent reads an agent's files, queries the requested servers, and counts the tokens.
func measureAgent(ctx context.Context, a agent, o Options, r *sessionReader) (*sessionCounter, error) {
	o.Estimator = cmp.Or(o.Estimator, a.estimator, EstimatorApprox)
	o, optionsErr := o.withDefaults()
	loaded, loadErr := a.load(r)
	if err := cmp.Or(optionsErr, r.err, loadErr); err != nil {
		return nil, err
	}
	if r.mcpConfig != "" {
		servers, err := readMCPConfig(r.mcpConfig)
		if err != nil {
			return nil, fmt.Errorf("--mcp-config %s: %w", escape(r.mcpConfig), err)
		}
		loaded.servers = servers
	}
	if err := connectServers(ctx, r, loaded.servers, a.expandsBareVariables); err != nil {
		return nil, err
	}

	counter := newSessionCounter(a, o)
	for _, item := range loaded.items {
		file := item.Path
		item.Path = r.displayPath(file)
		counter.addItem(item, pathInRoot(r.root, file))
	}
	totalTools := loaded.servers.toolCount()
	for _, server := range valuesByKey(loaded.servers) {
		if server.err != nil {
			counter.addUnmeasuredServer(server)
			reportUnmeasuredServer(r, server)
			continue
		}
		addedText := ""
		if loaded.toolFrames != nil {
			addedText = loaded.toolFrames(server)
		}
		counter.addServer(server, loaded.serverText(server, totalTools), addedText)
	}
	return counter, nil
}

func reportUnmeasuredServer(r *sessionReader, server *mcpServer) {
	finding := r.notMeasured("mcp:"+server.Name, server.entrySize(), server.err.Error())
	finding.advice = "Measure it with --connect if you trust its command, or take a baseline that has it"
	if server.isRequested {
		finding.isFailure = true
		finding.advice = "Mend the server, or leave it out of --connect"
	}
}

// measureOtherAgents returns the total of each other agent that the project is set up for.
// It starts no server, and does not report problems with those agents' files.
func measureOtherAgents(ctx context.Context, selected agent, o Options, r *sessionReader) []otherAgent {
	others := []otherAgent{} // never null in JSON
	for _, a := range agents {
		if a.name == selected.name || !slices.ContainsFunc(r.inProjectDirs(a.projectFiles), exists) {
			continue
		}
		reader := r.fork()
		reader.sessionOptions = sessionOptions{user: r.user}
		counter, err := measureAgent(ctx, a, o, reader)
		if err == nil {
			others = append(others, otherAgent{a.name, counter.StartTokens})
		}
	}
	return others
}

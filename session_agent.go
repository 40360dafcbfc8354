// The description of a coding agent. Each agent's own file holds a value of this type.

package main

// An agent is a coding agent whose startup context can be measured.
type agent struct {
	name      string // for --agent and the JSON report
	title     string // for people
	estimator string // the estimator for its models; "" means the default, for an agent with many models

	// projectFiles are the paths, separated by spaces, that show that a project is set up for the agent.
	projectFiles string
	// load reads the agent's files, and returns what the agent would load.
	load func(*sessionReader) (startupContext, error)
	// templates holds the wording of each entry in the agent's listings.
	templates itemTemplates
	// frames holds the text that the agent adds to files, entries and servers.
	frames []frame
	// expandsBareVariables says that the agent expands $NAME in a server's command, besides ${NAME}.
	expandsBareVariables bool

	// These phrases appear in the report.
	notIncluded string // what the agent loads that cannot be measured from files
	ruleScoping string // what to give a rule so that it loads only when it is needed
}

// A startupContext is everything that an agent's files make it load.
type startupContext struct {
	items   []sessionItem
	servers serverSet
	// serverText returns the text that the agent sends at startup for a server and its tools.
	// totalTools is the number of tools of all servers together.
	serverText func(server *mcpServer, totalTools int) string
	// toolFrames returns the text that the agent adds to a server's tools. It is nil if the agent adds none.
	toolFrames func(server *mcpServer) string
}

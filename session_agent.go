// What describes an agent, and what its loader returns.

package main

// An agent is a program whose start can be measured.
type agent struct {
	name, title  string
	load         func(*sessionReader) (startupContext, error)
	projectFiles string // the files that show a project to be set up for it
	notIncluded  string // what it loads that no file of the user's shows
	ruleScoping  string // what makes a rule load only when it is needed
	estimator    string // that of its models, or GPT's where it has many
}

// A loadout is all that an agent's files have it load.
type startupContext struct {
	items   []sessionItem
	servers serverSet
	// atStart returns what the agent holds of a server before the first prompt.
	serverText func(*mcpServer) string
	// bareVariables says that $NAME is expanded in a server's command too.
	bareVariables bool
}

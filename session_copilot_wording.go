// Copilot's own fixed passages, of which only the size is kept here.

package main

// The sizes are in characters.
const (
	copilotRuleTableHeading   = 499  // above the table of scoped rules
	copilotAgentsTableHeading = 518  // above the table of AGENTS.md files outside the repository
	copilotOwnSkills          = 796  // the entries of its two built-in skills
	copilotToolSearch         = 1441 // the search tool, and the notice that some tools are deferred
)

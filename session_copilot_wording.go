// Copilot's own fixed passages, of which only the size is kept here.

package main

import "strings"

// The sizes are in characters.
const (
	copilotRuleTableHeading   = 499  // above the table of scoped rules
	copilotAgentsTableHeading = 518  // above the table of AGENTS.md files outside the repository
	copilotOwnSkills          = 796  // the entries of its two built-in skills
	copilotToolSearch         = 1441 // the search tool, and the notice that some tools are deferred
)

// copilotPassage returns ordinary prose of a given size, to be counted in place of a fixed passage.
func copilotPassage(chars int) string {
	const sentence = "This text stands in for a passage of instructions, and has the same length. "
	return strings.Repeat(sentence, chars/len(sentence)+1)[:chars]
}

// The pieces of text that an agent loads, and the templates that it wraps them in.

package main

import "strings"

// An itemKind says what an item is to the agent. The values appear in the JSON report.
type itemKind string

const (
	// The agent loads the contents of these files.
	itemInstructions itemKind = "instructions"
	itemImport       itemKind = "import"
	itemRule         itemKind = "rule"
	itemStyle        itemKind = "style"

	// At startup the agent only lists these, usually by name and description.
	itemListedRule itemKind = "listing"
	itemSkill      itemKind = "skill"
	itemCommand    itemKind = "command"
	itemSubagent   itemKind = "agent"
)

// isListed reports whether an agent loads only an entry in a listing for such an item at startup.
func (k itemKind) isListed() bool {
	return k == itemListedRule || k == itemSkill || k == itemCommand || k == itemSubagent
}

// The values of sessionItem.When.
const (
	whenStarting    = "start"
	whenCommandRuns = "phase" // the item loads with the command that --command names
)

// A sessionItem is one piece of text that an agent loads, such as an instruction file or a skill's
// entry in a listing. Counting fills in the sizes, and sets an empty When to whenStarting.
type sessionItem struct {
	Kind   itemKind `json:"kind"`
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	When   string   `json:"when"`
	Chars  int64    `json:"chars"`
	Tokens int64    `json:"tokens"`
	// AddedTokens is the part of Tokens that the agent's frames take. Chars leaves the frames out.
	AddedTokens int64 `json:"addedTokens"`
	// NeedsApproval says that the agent loads the item only after the user has approved it.
	NeedsApproval bool `json:"needsApproval,omitempty"`

	text        string      // what the agent takes from the file, before any template is applied
	addedText   string      // what the agent adds to this item alone, besides its frames
	meta        frontmatter // of the file
	isTruncated bool        // the agent loads only the start of the file
}

// itemTemplates holds the text that an agent sends at startup for each kind of item. In a template,
// {name}, {path} and {text} stand for the item's fields. A kind with no template is sent as {text}.
type itemTemplates map[itemKind]string

// nameAndDescription is the template of an entry in a listing whose exact wording is not known.
const nameAndDescription = "- {name}: {text}"

// render returns the text that the agent sends for an item.
func (t itemTemplates) render(item sessionItem) string {
	template := t[item.Kind]
	if template == "" || item.When == whenCommandRuns {
		return item.text
	}
	return strings.NewReplacer("{name}", item.Name, "{path}", item.Path, "{text}", item.text).Replace(template)
}

// One piece of text that an agent loads.

package main

import "strings"

// An item is one text that an agent loads.
type sessionItem struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	When   string `json:"when"` // "phase" if it loads with a command, and not at the start
	Chars  int64  `json:"chars"`
	Tokens int64  `json:"tokens"`

	text        string
	isTruncated bool // the agent loads only this much of the file
}

// isListing reports whether the agent holds only a line about it at the start.
func (i sessionItem) isListing() bool { return strings.Contains("listing command agent skill", i.Kind) }

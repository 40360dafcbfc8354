// Reads a saved report as a baseline.

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// maxSavedReport holds a list of about a million entries.
const maxSavedReport = 128 << 20

// A savedReport is the JSON that any release printed.
type savedReport struct {
	Report
	Plan    *struct{}
	Session *session
}

// parseSaved returns a saved report, if it is of the same command.
func parseSaved(text, command string) (*Report, error) {
	var saved savedReport
	err := json.Unmarshal([]byte(text), &saved)
	var broken *json.SyntaxError
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("is empty")
	case errors.As(err, &broken) && int(broken.Offset) >= len(text):
		return nil, errors.New("is cut short: its JSON does not end")
	case broken != nil:
		line := 1 + strings.Count(text[:broken.Offset], "\n")
		return nil, fmt.Errorf("is not JSON at line %d: save a report with --json", line)
	case err != nil || saved.Tool != toolName || !saved.isConsistent():
		return nil, errors.New("is not a whole report of " + toolName)
	case saved.command() != command:
		return nil, fmt.Errorf("is a report of %s, not of %s", saved.command(), command)
	}
	if saved.List != nil {
		saved.entries = saved.List.Entries
	}
	// Up to 0.3.0, Claude Code's total held the schemas that it defers.
	for _, server := range cmp.Or(saved.Session, &session{}).Servers {
		saved.Counts.TotalTokens -= server.Tokens - server.DeferredTokens
		if e := firstMatch(saved.entries, func(e *Entry) bool { return e.Path == "mcp:"+server.Name }); e != nil {
			e.Tokens = server.DeferredTokens
		}
	}
	return &saved.Report, nil
}

// isConsistent checks the figures against each other, so that a key which is missing
// cannot pass for a zero.
func (s *savedReport) isConsistent() bool {
	c := s.Counts
	if c.BudgetTokens <= 0 || c.TotalTokens < 0 || c.RemainingTokens != c.BudgetTokens-c.TotalTokens {
		return false
	}
	if s.List == nil {
		return true
	}
	rest := c.TotalTokens
	for _, e := range s.List.Entries {
		if e == nil || e.Tokens < 0 || e.Tokens > rest {
			return false
		}
		rest -= e.Tokens
	}
	return rest == 0
}

func (s *savedReport) command() string {
	switch {
	case s.Plan != nil:
		return "plan"
	case s.Session != nil:
		return "session for " + s.Session.Agent
	}
	return "budget"
}

// sharesScope reports whether a saved report is of the same tree. It is not if no path
// is the same, or if more of them are the same below some directory of the saved one.
func sharesScope(before, after *Report) bool {
	now := map[string]bool{}
	for _, e := range after.entries {
		now[e.Path] = true
	}
	known, skipped := countedFiles(before), skippedIn(after)
	matches := map[string]int{} // by the directory that is taken off
	for _, e := range known {
		if cover, _ := skipped.covering(e); cover != nil || now[e.Path] {
			matches[""]++
			continue
		}
		for i := range len(e.Path) {
			if e.Path[i] == '/' && now[e.Path[i+1:]] {
				matches[e.Path[:i+1]]++
			}
		}
	}
	for _, count := range matches {
		if count > matches[""] {
			return false
		}
	}
	return matches[""] > 0 || known == nil
}

// Reads a report that was saved with --json, and checks that it can serve as a baseline.

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// maxSavedReport is the size limit in bytes. It is enough for a list of about a million entries.
const maxSavedReport = 128 << 20

// A savedReport is the JSON report of any command, as this release or an earlier release printed it.
type savedReport struct {
	Report
	Plan    *struct{}
	Session *savedSession
}

type savedSession struct {
	session
	AddedTokens *int64 `json:"addedTokens"` // nil in reports of 0.4.0 and earlier
}

// parseSavedReport parses a saved report. It is an error if another command made the report.
func parseSavedReport(text, command string) (*savedReport, error) {
	var saved savedReport
	err := json.Unmarshal([]byte(text), &saved)
	var syntaxErr *json.SyntaxError
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("is empty")
	case errors.As(err, &syntaxErr) && int(syntaxErr.Offset) >= len(text):
		return nil, errors.New("is cut short: its JSON does not end")
	case syntaxErr != nil:
		line := 1 + strings.Count(text[:syntaxErr.Offset], "\n")
		return nil, fmt.Errorf("is not JSON at line %d: save a report with --json", line)
	case err != nil || saved.Tool != toolName || !saved.isConsistent():
		return nil, errors.New("is not a whole report of " + toolName)
	case saved.command() != command:
		return nil, fmt.Errorf("is a report of %s, not of %s", saved.command(), command)
	}
	if saved.List != nil {
		saved.entries = saved.List.Entries
	}
	// Reports of 0.3.0 and earlier count the tool schemas that Claude Code loads only on demand.
	// Subtract them, so that both totals mean the same.
	for _, server := range cmp.Or(saved.Session, &savedSession{}).Servers {
		saved.Counts.TotalTokens -= server.Tokens - server.DeferredTokens
		entry := firstMatch(saved.entries, func(e *Entry) bool { return e.Path == "mcp:"+server.Name })
		if entry != nil {
			entry.Tokens = server.DeferredTokens
		}
	}
	return &saved, nil
}

// addMissingFrames makes a session report of 0.4.0 or earlier comparable with today's session. Such a
// report lacks the text that an agent adds to items and servers, which would look like growth. So each
// item and server that is in both reports gains the tokens that the agent adds to it today.
func (s *savedReport) addMissingFrames(now *session) {
	if s.Session == nil || s.Session.AddedTokens != nil {
		return
	}
	added := map[string][]int64{} // by path; an agent may import a file several times
	for _, item := range now.Items {
		added[item.Path] = append(added[item.Path], item.AddedTokens)
	}
	for _, server := range now.Servers {
		added["mcp:"+server.Name] = []int64{server.AddedTokens}
	}
	entries := map[string]*Entry{}
	for _, e := range s.entries {
		entries[escape(e.Path)] = e
	}
	for _, path := range s.Session.countedPaths() {
		if len(added[path]) == 0 {
			continue
		}
		s.Counts.TotalTokens += added[path][0]
		if entries[path] != nil {
			entries[path].Tokens += added[path][0]
		}
		added[path] = added[path][1:]
	}
}

// countedPaths returns the path of each item and of each measured server.
func (s *savedSession) countedPaths() (paths []string) {
	for _, item := range s.Items {
		paths = append(paths, item.Path)
	}
	for _, server := range s.Servers {
		if server.Status == statusMeasured {
			paths = append(paths, "mcp:"+server.Name)
		}
	}
	return paths
}

// isConsistent reports whether the figures add up. Without this check, a missing key
// would be read as zero.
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

// command names the command that made the report.
func (s *savedReport) command() string {
	switch {
	case s.Plan != nil:
		return "plan"
	case s.Session != nil:
		return "session for " + s.Session.Agent
	}
	return "budget"
}

// sharesScope reports whether a saved report describes the same tree as the current report.
// The two must have a path in common. If more paths match once a leading directory is removed
// from the saved paths, the saved report was made from a parent directory, and does not qualify.
func sharesScope(before, after *Report) bool {
	currentPaths := map[string]bool{}
	for _, e := range after.entries {
		currentPaths[e.Path] = true
	}
	savedFiles, skipped := countedFiles(before), skippedIn(after)
	matches := map[string]int{} // by the leading directory that is removed from the saved paths
	for _, e := range savedFiles {
		skippedAs, _ := skipped.covering(e)
		if skippedAs != nil || currentPaths[e.Path] {
			matches[""]++
			continue
		}
		for i := range len(e.Path) {
			if e.Path[i] == '/' && currentPaths[e.Path[i+1:]] {
				matches[e.Path[:i+1]]++
			}
		}
	}
	for _, count := range matches {
		if count > matches[""] {
			return false
		}
	}
	return matches[""] > 0 || savedFiles == nil
}

// Compares a report with an earlier report, its baseline: the totals, each file and each limit.

package main

import (
	"cmp"
	"path"
)

// A baseline is the result of a comparison: the earlier total, and what has changed since.
type baseline struct {
	Schema       string        `json:"schema"`
	Target       string        `json:"target"`
	TotalTokens  int64         `json:"totalTokens"`
	ChangeTokens int64         `json:"changeTokens"`
	Changes      []change      `json:"changes"`
	Limits       []limitChange `json:"limits,omitempty"`
	TotalsOnly   bool          `json:"totalsOnly,omitempty"` // the earlier report was saved without --list

	numChanged      int   // the number of changed files, of which Changes holds only the largest
	skippedTokens   int64 // the earlier tokens of files that are now skipped; TotalTokens leaves them out
	uncheckedGrowth error // why the comparison may have missed some growth, or nil
}

// A change gives a file's tokens in the baseline and now.
type change struct {
	Path   string `json:"path"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

// size returns the number of tokens that the file gained or lost.
func (c change) size() int64 { return max(c.After-c.Before, c.Before-c.After) }

// A limitChange gives the tokens that a --limit pattern covers in the baseline and now.
type limitChange struct {
	Pattern string `json:"pattern"`
	Before  *int64 `json:"before,omitempty"` // nil if the baseline has too little detail to tell
	After   int64  `json:"after"`
	New     bool   `json:"new,omitempty"` // the pattern matches no file of the baseline
}

// compareReports compares two reports, and lists at most maxChanges of the files that changed most.
func compareReports(before, after *Report, maxChanges int) *baseline {
	b := &baseline{
		Schema:          "contextbudget.baseline.v1",
		Target:          before.Target,
		TotalsOnly:      before.entries == nil && before.Counts.Files > 0,
		uncheckedGrowth: checkUnmeasured(before, after),
	}
	files := make(map[string]change, len(after.entries))
	for _, e := range filter(after.entries, (*Entry).isCounted) {
		files[e.Path] = change{After: e.Tokens}
	}
	skipped := skippedIn(after)
	for _, e := range countedFiles(before) {
		skippedAs, sizeNow := skipped.covering(e)
		if skippedAs == nil {
			files[e.Path] = change{Before: e.Tokens, After: files[e.Path].After}
			continue
		}
		// The file is still on disk, so skipping it must not look like a saving.
		b.skippedTokens += e.Tokens
		b.uncheckedGrowth = cmp.Or(b.uncheckedGrowth, checkNewlySkipped(e, skippedAs.Skipped, sizeNow))
	}
	b.TotalTokens = max(before.Counts.TotalTokens-b.skippedTokens, 0)

	var changes []change
	for _, name := range sortedKeys(files) {
		c := files[name]
		c.Path = escape(name)
		switch {
		case b.TotalsOnly || c.size() == 0:
			continue
		case path.Base(name) == ".git":
			// In a worktree .git is a file, which is counted. In a clone it is a directory,
			// which is not. Cancel that difference, or it could hide real growth.
			b.TotalTokens += c.After - c.Before
		default:
			changes = append(changes, c)
		}
	}
	b.numChanged = len(changes)
	b.Changes = append([]change{}, first(bestFirst(changes, change.size), maxChanges)...) // never null in JSON
	b.ChangeTokens = after.Counts.TotalTokens - b.TotalTokens
	for _, limit := range after.Limits {
		b.Limits = append(b.Limits, compareLimit(before, limit, b.TotalsOnly))
	}
	return b
}

// compareLimit compares a limit with the baseline's limit of the same pattern. If the baseline
// has no such limit, it sums the baseline's files that the pattern covers.
func compareLimit(before *Report, now Limit, totalsOnly bool) limitChange {
	c := limitChange{Pattern: now.Pattern, After: now.Tokens}
	earlier := firstMatch(before.Limits, func(l Limit) bool { return l.Pattern == now.Pattern })
	if earlier.Files == 0 && totalsOnly {
		return c
	}
	if earlier.Files == 0 {
		for _, e := range filter(coveredBy(now.Pattern, before.entries), (*Entry).isCounted) {
			earlier.Files++
			earlier.Tokens += e.Tokens
		}
	}
	c.Before = &earlier.Tokens
	c.New = earlier.Files == 0
	return c
}

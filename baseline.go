// Compares a report with its baseline.

package main

import (
	"cmp"
	"fmt"
	"path"
)

// A baseline is an earlier report, and what has changed since.
type baseline struct {
	Schema       string        `json:"schema"`
	Target       string        `json:"target"`
	TotalTokens  int64         `json:"totalTokens"`
	ChangeTokens int64         `json:"changeTokens"`
	Changes      []change      `json:"changes"`
	Limits       []limitChange `json:"limits,omitempty"`
	TotalsOnly   bool          `json:"totalsOnly,omitempty"` // the report was saved without a list

	changed    int   // how many files did
	unmeasured int64 // tokens of what is no longer measured, which are not in the total
	doubt      error // why some growth may be unseen
}

type change struct {
	Path   string `json:"path"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

func (c change) size() int64 { return max(c.After-c.Before, c.Before-c.After) }

type limitChange struct {
	Pattern string `json:"pattern"`
	Before  *int64 `json:"before,omitempty"` // nil if the baseline does not tell
	After   int64  `json:"after"`
	New     bool   `json:"new,omitempty"` // it matches nothing there
}

// compare returns at most top changes. The baseline's entries are nil if it has
// only totals.
func compare(before, after *Report, top int) *baseline {
	b := &baseline{
		Schema:     "contextbudget.baseline.v1",
		Target:     before.Target,
		TotalsOnly: before.entries == nil && before.Counts.Files > 0,
	}
	files := make(map[string]change, len(after.entries))
	for _, e := range filter(after.entries, (*Entry).isCounted) {
		files[e.Path] = change{After: e.Tokens}
	}
	skipped := skippedIn(after)
	b.doubt = newlyUnmeasured(before, after)
	for _, e := range countedFiles(before) {
		cover, size := skipped.covering(e)
		if cover == nil {
			files[e.Path] = change{Before: e.Tokens, After: files[e.Path].After}
			continue
		}
		b.unmeasured += e.Tokens // it is still there, so it is no saving
		isExclusion := isAnyOf(cover.Skipped, "ignored generated vendor default-dir") && size <= e.Bytes
		if cover.Skipped != skipExcluded && !isExclusion {
			b.doubt = cmp.Or(b.doubt,
				fmt.Errorf("%s was counted, and is now skipped as %s. %s", escape(e.Path), cover.Skipped, unmeasuredAdvice))
		}
	}
	b.TotalTokens = max(before.Counts.TotalTokens-b.unmeasured, 0)
	for _, name := range sortedKeys(files) {
		c := files[name]
		c.Path = escape(name)
		switch {
		case b.TotalsOnly || c.size() == 0:
		case path.Base(name) == ".git":
			// A worktree has a file where a clone has a directory. It is no part of the
			// project, and would hide as much growth.
			b.TotalTokens += c.After - c.Before
		default:
			b.Changes = append(b.Changes, c)
		}
	}
	b.changed = len(b.Changes)
	b.Changes = append([]change{}, first(bestFirst(b.Changes, change.size), top)...)
	b.ChangeTokens = after.Counts.TotalTokens - b.TotalTokens
	for _, l := range after.Limits {
		b.Limits = append(b.Limits, compareLimit(before, l, b.TotalsOnly))
	}
	return b
}

// compareLimit takes the baseline's own figure if it has one, and else its entries'.
func compareLimit(before *Report, now Limit, totalsOnly bool) limitChange {
	c := limitChange{Pattern: now.Pattern, After: now.Tokens}
	then := firstMatch(before.Limits, func(l Limit) bool { return l.Pattern == now.Pattern })
	if then.Files == 0 && totalsOnly {
		return c
	}
	if then.Files == 0 {
		for _, e := range filter(coveredBy(now.Pattern, before.entries), (*Entry).isCounted) {
			then.Files++
			then.Tokens += e.Tokens
		}
	}
	c.Before = &then.Tokens
	c.New = then.Files == 0
	return c
}

// What grew: a comparison of two reports, and the reading of a saved one.

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"path"
	"slices"
	"strings"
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

	changed int // how many files did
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
		Schema:      "contextbudget.baseline.v1",
		Target:      before.Target,
		TotalTokens: before.Counts.TotalTokens,
		Changes:     []change{},
		TotalsOnly:  before.entries == nil && before.Counts.Files > 0,
	}
	files := make(map[string]change, len(after.entries))
	for _, e := range filter(before.entries, (*Entry).isCounted) {
		files[e.Path] = change{Before: e.Tokens}
	}
	for _, e := range filter(after.entries, (*Entry).isCounted) {
		files[e.Path] = change{Before: files[e.Path].Before, After: e.Tokens}
	}
	for name, c := range files {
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
	slices.SortFunc(b.Changes, func(x, y change) int {
		return compareBySize(x.size(), y.size(), x.Path, y.Path)
	})
	b.changed = len(b.Changes)
	b.Changes = first(b.Changes, top)
	b.ChangeTokens = after.Counts.TotalTokens - b.TotalTokens
	for _, l := range after.Limits {
		b.Limits = append(b.Limits, compareLimit(before, l, b.TotalsOnly))
	}
	return b
}

// compareLimit takes the baseline's own figure if it has one, and else its entries'.
func compareLimit(before *Report, now Limit, totalsOnly bool) limitChange {
	c := limitChange{Pattern: now.Pattern, After: now.Tokens}
	then := find(before.Limits, func(l Limit) bool { return l.Pattern == now.Pattern })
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

// measureBaseline scans a directory as the target was. A limit that cannot be
// checked there is no error, since it is the target that is being judged.
func measureBaseline(ctx context.Context, c scanConfig, dir string) (*Report, error) {
	limits := c.Limits
	c.Paths = []string{dir}
	c.Limits = nil
	c.List = false
	measured, err := measure(ctx, c)
	if err != nil {
		return nil, err
	}
	r := *measured
	o, _ := c.complete()
	for _, asked := range limits {
		if l, err := r.tallyLimit(ctx, o, asked); err == nil {
			r.Limits = append(r.Limits, l)
		}
	}
	return &r, nil
}

// A growth is how much a total may grow: tokens, or a percentage of the baseline.
type growth struct {
	tokens  int64
	percent *big.Rat
}

func (g growth) allowed(before int64) int64 {
	if g.percent == nil {
		return g.tokens
	}
	tokens := new(big.Int).Mul(g.percent.Num(), big.NewInt(before))
	tokens.Quo(tokens, new(big.Int).Mul(g.percent.Denom(), big.NewInt(100)))
	if !tokens.IsInt64() {
		return math.MaxInt64
	}
	return tokens.Int64()
}

// judge returns the report, with a finding if it grew too much. Text that is left
// out unmeasured could hide any growth, unless the baseline has just the same.
func (g growth) judge(before, after *Report, b *baseline) (*Report, error) {
	known := map[[3]string]bool{}
	for _, f := range before.Findings {
		known[[3]string{f.Rule, f.File, f.Evidence}] = true
	}
	for _, f := range after.Findings {
		if f.gap && f.Rule != "not-measured" && !known[[3]string{f.Rule, f.File, f.Evidence}] {
			return nil, fmt.Errorf("--max-growth cannot be checked: %s is new or changed, and has the finding %s; "+
				"exclude it, or let it be counted (see --max-bytes)", f.File, f.Rule)
		}
	}
	allowed := g.allowed(b.TotalTokens)
	if b.ChangeTokens <= allowed {
		return after, nil
	}
	return after.judged(append(slices.Clone(after.Findings), Finding{
		Rule:     "over-growth",
		Severity: "high",
		File:     after.Target,
		Message: fmt.Sprintf("grew by %s tokens, and may grow by %s", commas(b.ChangeTokens),
			commas(allowed)),
		Evidence: fmt.Sprintf("%d tokens, baseline %d", after.Counts.TotalTokens, b.TotalTokens),
		tokens:   b.ChangeTokens,
		breach:   fmt.Sprintf("it grew by %d tokens, over the %d allowed", b.ChangeTokens, allowed),
	})), nil
}

// maxSavedReport holds a list of about a million entries.
const maxSavedReport = 128 << 20

// A savedReport is the JSON that any release printed.
type savedReport struct {
	Report
	Plan    *struct{}
	Session *struct{ Agent string }
}

// parseSaved returns a saved report, if it is one that can be compared with a
// report by that estimator: of a session of that agent, or with none, of a budget.
func parseSaved(text string, est Estimator, agent string) (*Report, error) {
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
	case err != nil || saved.Tool != toolName || !saved.isWhole():
		return nil, errors.New("is not a whole report of " + toolName)
	case saved.command() != commandFor(agent):
		return nil, fmt.Errorf("is a report of %s, not of %s", saved.command(), commandFor(agent))
	case saved.estimator() != est:
		return nil, fmt.Errorf("was counted by %s at scale %v, and this run by %s at scale %v",
			saved.estimator().Name, saved.estimator().Scale, est.Name, est.Scale)
	}
	if saved.List != nil {
		saved.entries = saved.List.Entries
	}
	return &saved.Report, nil
}

// isWhole checks the figures against each other, so that a key which is missing
// cannot pass for a zero.
func (s *savedReport) isWhole() bool {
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

func commandFor(agent string) string {
	if agent == "" {
		return "budget"
	}
	return "session for " + agent
}

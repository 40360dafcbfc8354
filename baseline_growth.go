// The --max-growth gate.

package main

import (
	"fmt"
	"slices"
)

// A growth is how much a total may grow: tokens, or a share of the baseline.
type growth struct {
	tokens      int64
	basisPoints float64 // hundredths of a percent, which are whole, so the product is exact
}

func (g growth) allowed(before int64) int64 {
	return g.tokens + int64(min(float64(before)*g.basisPoints/10_000, 1<<62))
}

const ruleOverGrowth = "over-growth"

// judge returns the report, with a finding if it grew too much.
func (g growth) judge(after *Report, b *baseline) *Report {
	allowed, advice := g.allowed(b.TotalTokens), ""
	switch {
	case b.ChangeTokens <= allowed:
		return after
	case b.TotalTokens == 0 && g.basisPoints > 0:
		advice = "; a share of nothing is nothing, so for a first file allow tokens, as in --max-growth 2k"
	}
	return after.judged(append(slices.Clone(after.Findings), Finding{
		Rule:     ruleOverGrowth,
		Severity: "high",
		File:     after.Target,
		Message: fmt.Sprintf("grew by %s tokens, and may grow by %s%s", commas(b.ChangeTokens),
			commas(allowed), advice),
		Evidence: fmt.Sprintf("%d tokens, baseline %d", after.Counts.TotalTokens, b.TotalTokens),
		tokens:   b.ChangeTokens,
		breach:   fmt.Sprintf("it grew by %d tokens, over the %d allowed", b.ChangeTokens, allowed),
	}))
}

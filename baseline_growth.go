// Checks that a total has grown by no more than --max-growth allows.

package main

import (
	"fmt"
	"slices"
)

// A growth is how much a total may grow: a number of tokens, or a percentage of the baseline.
type growthLimit struct {
	tokens      int64
	basisPoints float64 // hundredths of a percent; a whole number, which avoids rounding errors
}

// allowed returns the number of tokens by which a total may grow.
func (g growthLimit) allowed(before int64) int64 {
	return g.tokens + int64(min(float64(before)*g.basisPoints/10_000, 1<<62))
}

const ruleOverGrowth = "over-growth"

// check returns the report, with an added finding if its total grew by more than is allowed.
func (g growthLimit) check(after *Report, b *baseline) *Report {
	allowed, advice := g.allowed(b.TotalTokens), ""
	switch {
	case b.ChangeTokens <= allowed:
		return after
	case b.TotalTokens == 0 && g.basisPoints > 0:
		advice = "; a share of nothing is nothing, so for a first file allow tokens, as in --max-growth 2k"
	}
	return after.withVerdict(append(slices.Clone(after.Findings), Finding{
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

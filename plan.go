// The plan engine: scan, choose, and report on what is kept.

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// planOptions say what to plan for.
type planOptions struct {
	need *need // nil if there is none
	keep []string
}

// A plan says what to leave out.
type plan struct {
	ladder
	before, after *Report          // on all that was counted, and on what is kept
	leftOut       map[*Entry]*file // the records of the entries of after that a step left out
	readFirst     []lineRange
	oversized     []oversized
	risks         []risk
	basis         riskKind // what there is to say of the estimator
}

func makePlan(ctx context.Context, c scanConfig, asked planOptions) (*plan, error) {
	p := &plan{basis: riskEstimate}
	if c.Estimator == "" {
		c.Estimator = EstimatorApprox
		p.basis = riskNoModel
	}
	o, err := c.complete()
	if err != nil {
		return nil, err
	}
	// A twentieth is left for the error of the estimate and a packer's framing.
	aim := o.Budget - (o.Budget-1)/20 - 1
	s := survey{need: asked.need, est: o.estimator(), rangeTokens: aim}
	c.Options = o
	c.kinds = ^kind(0)
	c.wholeTargets = true
	c.watch = s.watch
	found, err := scan(ctx, c)
	if err != nil {
		return nil, err
	}
	p.before = tally(o, *found).judged(nil)
	if p.before.Verdict == WithinBudget {
		aim = o.Budget
	}
	files, err := pin(p.before, asked.keep)
	if err != nil {
		return nil, err
	}
	p.ladder = ladder{need: asked.need, budget: o.Budget, aim: aim, kept: slices.Clone(files)}
	if err := p.climb(); err != nil {
		return nil, fmt.Errorf("the need %q %w in %s, ignored, generated and vendored ones aside: use words from the code",
			shorten(asked.need.typed, 200), err, p.before.Target)
	}
	p.reportKept(o, files)
	return p, p.advise(ctx, s)
}

// pin makes files of the counted entries, and marks those that must be kept.
func pin(r *Report, keep []string) (files []*file, err error) {
	for _, pattern := range keep {
		one := userPatterns(strings.TrimPrefix(pattern, "!"))
		matches := filter(r.entries, func(e *Entry) bool { return one.covers(e.Path, e.isDir) })
		if matches == nil {
			return nil, fmt.Errorf("the keep pattern %q matches nothing in %s", pattern, r.Target)
		}
		if !slices.ContainsFunc(matches, (*Entry).isCounted) {
			return nil, fmt.Errorf("the keep pattern %q matches no counted file: %s is skipped as %s",
				pattern, escape(matches[0].Path), matches[0].Skipped)
		}
	}
	set := userPatterns(keep...)
	main := mainTier(r.entries)
	for _, e := range filter(r.entries, (*Entry).isCounted) {
		f := &file{Entry: e, profile: e.tap.(*profile), tier: tierOf(e)}
		if f.tier == main {
			f.tier = sourceTier
		}
		own := set.last(e.Path, false)
		named := e.from.isFile || own != nil && own.literal && !own.negated // which alone keeps a secret
		f.pinned = named || set.covers(e.Path, false) && e.kinds&kindSecret == 0
		files = append(files, f)
	}
	return files, nil
}

// reportKept makes the report in which the files that went are excluded. They
// are in the order of the counted entries.
func (p *plan) reportKept(o Options, files []*file) {
	found := inventory{entries: slices.Clone(p.before.entries), unmatched: p.before.unmatched}
	p.leftOut = map[*Entry]*file{}
	for i, e := range found.entries {
		if !e.isCounted() {
			continue
		}
		if !files[0].isKept() {
			excluded := *e
			excluded.Skipped = skipExcluded
			found.entries[i] = &excluded
			p.leftOut[&excluded] = files[0]
		}
		files = files[1:]
	}
	r := tally(o, found)
	r.lead = "kept: "
	r.tail = fmt.Sprintf("; left out: %d files, %d tokens",
		len(p.leftOut), p.before.Counts.TotalTokens-r.Counts.TotalTokens)
	if len(p.steps) == 0 && r.passes(nil) {
		r.tail = "; no reduction needed"
	}
	p.after = r.judged(inspect(o, found.entries))
}

func (p *plan) savedTokens() int64 {
	return p.before.Counts.TotalTokens - p.after.Counts.TotalTokens
}

// advise completes a plan whose cuts are made: what to read, and what could go wrong.
func (p *plan) advise(ctx context.Context, s survey) error {
	fits := p.after.Verdict == WithinBudget
	for _, share := range p.shares() {
		if share.tier == tiers[sourceTier] && share.kept < share.all && p.need == nil && fits {
			p.risks = append(p.risks, risk{kind: riskSourceCut, share: share})
		}
	}
	if p.need != nil {
		ranges, tooBig, err := listReading(ctx, s, p.worthReading, p.before.Counts.Files)
		if err != nil {
			return err
		}
		p.readFirst = ranges
		p.addRisk(riskTooBig, tooBig)
		p.risks = append(p.risks, risk{kind: riskOtherWords})
	}
	about := func(kind riskKind, applies func(*Entry) bool) {
		var names []string
		for _, e := range filter(p.after.entries, applies) {
			names = append(names, escape(e.Path))
		}
		p.addRisk(kind, names)
	}
	about(riskSecretsLeftOut, func(e *Entry) bool {
		return e.kinds&kindSecret != 0 && p.leftOut[e] != nil
	})
	about(riskSecretsKept, func(e *Entry) bool { return e.kinds&kindSecret != 0 && e.isCounted() })
	about(riskUnreadable, func(e *Entry) bool { return e.err != nil })
	about(riskLarge, func(e *Entry) bool { return e.largeText })
	c := p.after.Counts
	if fits && (c.TotalTokens > p.aim || c.RemainingTokens < framing*int64(c.Files)) {
		p.risks = append(p.risks, risk{kind: riskFraming})
	}
	p.risks = append(p.risks, risk{kind: p.basis})
	if fits {
		return nil
	}
	var err error
	p.oversized, err = listOversized(ctx, s, p.kept)
	return err
}

func (p *plan) addRisk(kind riskKind, names []string) {
	if names != nil {
		p.risks = append(p.risks, risk{kind: kind, names: names})
	}
}

// shares tells how much of each tier is kept, the most valuable tier first.
func (p *plan) shares() (shares []share) {
	for i, t := range slices.Backward(tiers) {
		inTier := func(f *file) bool { return f.tier == i }
		shares = append(shares, share{
			tier: t,
			kept: sum(filter(p.kept, inTier)),
			all:  sum(filter(p.worthReading, inTier)),
		})
	}
	return shares
}

// places names what the nth step dropped, largest first. A directory stands for
// its files if they were the last in it. Files that lie scattered, as tests do
// beside their source, are named by the directories that they are in.
func (p *plan) places(n int) (names []string, scattered bool) {
	tier := p.steps[n].tier
	mine := func(e *Entry) bool { return p.leftOut[e] != nil && p.leftOut[e].step == n+1 }
	present := filter(p.after.entries, func(e *Entry) bool {
		return e.isCounted() || p.leftOut[e] != nil && p.leftOut[e].step > n
	})
	places := folded(present, mine)
	scattered = len(places) > 50 && tier != anyTier
	if scattered {
		places = folded(filter(present, func(e *Entry) bool { return tierOf(e) == tier }), mine)
	}
	slices.SortFunc(places, largerGroupFirst)
	for _, place := range places {
		names = append(names, escape(place.Path))
	}
	return names, scattered
}

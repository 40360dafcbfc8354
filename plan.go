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
	text bool // pack the files' text, and do not only choose among them
}

// A plan says what to leave out.
type plan struct {
	ladder
	before, after *Report // on all that was counted, and on what is kept
	readFirst     []lineRange
	oversized     []oversized
	packed        *packed
	risks         []risk
}

// maxPlanEntries is lower than a scan's limit, as a plan keeps more of each file.
const maxPlanEntries = 1_000_000

func makePlan(ctx context.Context, c scanConfig, asked planOptions) (*plan, error) {
	basis := riskEstimate
	if c.Estimator == "" {
		c.Estimator = EstimatorApprox
		basis = riskNoModel
	}
	o, err := c.complete()
	if err != nil {
		return nil, err
	}
	s := newSurvey(o, asked.need)
	s.forText = asked.text
	c.Options = o
	c.kinds = ^kind(0)
	c.entryLimit = maxPlanEntries
	c.wholeTargets = true
	c.watch = s.watch
	found, err := scan(ctx, c)
	if err != nil {
		return nil, err
	}

	p := &plan{before: tally(o, *found).judged(nil)}
	files := recordsOf(found.entries)
	if err := pin(p.before, asked.keep); err != nil {
		return nil, err
	}
	p.ladder = ladder{survey: s, aim: s.room, kept: slices.Clone(files)}
	size := find(readingSizes, func(s readingSize) bool { return len(files) < s.below })
	text := &pack{ladder: &p.ladder, size: size}
	if asked.text {
		text.prepare(p.before)
	}
	if p.load() <= o.Budget {
		p.aim = o.Budget
	}
	if err := p.climb(ctx); err != nil {
		return nil, p.explain(err)
	}
	if asked.text {
		p.packed = text.finish(ctx, p.before)
	} else {
		p.advise(ctx, size)
	}
	p.after = p.reportKept(o, s.findings(files))
	p.risks = append(p.listRisks(), risk{kind: basis})
	return p, context.Cause(ctx)
}

// advise says what to read first, and what to do about files that do not fit.
func (p *plan) advise(ctx context.Context, size readingSize) {
	if p.need != nil {
		p.readFirst = listReading(ctx, p.survey, filter(p.worthReading, p.bearsOnNeed), size)
	}
	if sum(p.kept) > p.budget {
		p.oversized = listOversized(ctx, p.survey, p.kept)
	}
}

// explain says where the words of a need that matches nothing may yet be.
func (p *plan) explain(noMatch error) error {
	message := "ignored, generated and vendored ones aside: use words from the code"
	if large := namesOf(p.before.entries, func(e *Entry) bool { return e.largeText }); large != nil {
		message += ". Text that was skipped as large is searched only if it is named as a path: " +
			joinFirst(large, 3)
	}
	if dirs := namesOf(p.before.entries, mayBeSource); dirs != nil {
		message += ". On the skip list, and not searched: " + joinFirst(dirs, 3)
	}
	return fmt.Errorf("the need %q %w in %s, %s", shorten(p.need.typed, 200), noMatch,
		p.before.Target, message)
}

// pin marks the files that the patterns keep. A secret or an ignored file is kept
// only by its own name, though naming a directory that is all ignored keeps that.
func pin(r *Report, keep []string) error {
	all := userPatterns(keep...)
	for _, pattern := range keep {
		pattern, negated := strings.CutPrefix(pattern, "!")
		one := userPatterns(pattern)
		matches := filter(r.entries, func(e *Entry) bool { return e.isCoveredBy(one) })
		counted := filter(matches, (*Entry).isCounted)
		switch {
		case matches == nil:
			return fmt.Errorf("the keep pattern %q matches nothing in %s", pattern, r.Target)
		case negated:
			continue
		case counted == nil:
			return fmt.Errorf("the keep pattern %q matches no counted file: %s is skipped as %s",
				pattern, escape(matches[0].Path), matches[0].Skipped)
		}
		literal := one.first.literal
		allIgnored := !slices.ContainsFunc(counted, func(e *Entry) bool { return e.kinds&neverKept == 0 })
		for _, e := range filter(matches, func(e *Entry) bool { return e.isCoveredBy(all) }) {
			isPrivate := e.kinds&neverKept != 0 && !(literal && allIgnored) ||
				e.isCounted() && recordOf(e).secret
			switch {
			case isPrivate && !(literal && one.matches(e.Path, e.from.above, false)):
			case isUnmeasured(e):
				return fmt.Errorf("the keep pattern %q cannot be met: %s is skipped as %s",
					pattern, escape(e.Path), e.Skipped)
			case e.isCounted():
				recordOf(e).pinned = true
				recordOf(e).whole = true
			}
		}
	}
	return nil
}

// reportKept returns the report in which the files that went are excluded.
func (p *plan) reportKept(o Options, more []Finding) *Report {
	found := inventory{entries: slices.Clone(p.before.entries), unmatched: p.before.unmatched}
	for i, e := range found.entries {
		if isLeftOut(e) {
			excluded := *e
			excluded.Skipped = skipExcluded
			found.entries[i] = &excluded
		}
	}
	r := tally(o, found)
	r.lead = "kept: "
	r.tail = fmt.Sprintf("; left out: %d files, %d tokens",
		p.before.Counts.Files-r.Counts.Files, p.before.Counts.TotalTokens-r.Counts.TotalTokens)
	if len(p.steps) == 0 && r.passes(nil) {
		r.tail = "; no reduction needed"
	}
	return r.judged(append(inspect(o, found.entries), more...))
}

// isLeftOut reports whether a step of the plan, and not the scan, left it out.
func isLeftOut(e *Entry) bool { return recordOf(e) != nil && !recordOf(e).isKept() }

// listRisks returns what could go wrong, the gravest first.
func (p *plan) listRisks() (risks []risk) {
	c := p.after.Counts
	fits := p.after.Verdict == WithinBudget
	about := func(kind riskKind, applies func(*Entry) bool) {
		if names := namesOf(p.after.entries, applies); names != nil {
			risks = append(risks, risk{kind: kind, names: names})
		}
	}
	if source := p.shareOf(sourceTier); source.kept < source.all && p.need == nil && fits {
		risks = append(risks, risk{kind: riskSourceCut, share: source})
		central := p.centralSource()
		about(riskCentralCut, func(e *Entry) bool {
			return isLeftOut(e) && e.Tokens > p.largestShare() && slices.Contains(central, recordOf(e))
		})
	}
	about(riskSecretsKept, func(e *Entry) bool { return e.isCounted() && recordOf(e).secret })
	about(riskSecretsLeftOut, func(e *Entry) bool { return isLeftOut(e) && recordOf(e).secret })
	about(riskUnreadable, func(e *Entry) bool { return e.err != nil })
	about(riskLarge, func(e *Entry) bool { return e.largeText })
	about(riskSkippedSource, mayBeSource)
	if p.need != nil {
		toRead := map[string]bool{}
		for _, r := range p.readFirst {
			toRead[r.Path] = true
		}
		about(riskTooBig, func(e *Entry) bool { return isLeftOut(e) && toRead[escape(e.Path)] })
		if p.need.cut > 0 {
			risks = append(risks, risk{kind: riskNeedCut})
		}
		risks = append(risks, risk{kind: riskOtherWords})
	}
	if fits && !p.forText && (c.TotalTokens > p.aim || c.RemainingTokens < framing*int64(c.Files)) {
		risks = append(risks, risk{kind: riskFraming})
	}
	return risks
}

// centralSource returns the few files that a maintainer would miss at once.
func (p *plan) centralSource() []*file {
	source := inTier(p.worthReading, sourceTier)
	slices.SortStableFunc(source, byValue)
	return first(source, 3)
}

func namesOf(entries []*Entry, applies func(*Entry) bool) (names []string) {
	for _, e := range filter(entries, applies) {
		names = append(names, escape(e.Path))
	}
	return names
}

func (p *plan) shareOf(tier int) share {
	return share{
		tier: tiers[tier],
		kept: sum(inTier(p.kept, tier)),
		all:  sum(inTier(p.worthReading, tier)),
	}
}

func (p *plan) savedTokens() int64 {
	return p.before.Counts.TotalTokens - p.after.Counts.TotalTokens
}

// recordsOf returns those of the counted entries, each with its tier.
func recordsOf(entries []*Entry) (files []*file) {
	main := mainTier(entries)
	for _, e := range filter(entries, (*Entry).isCounted) {
		f := recordOf(e)
		f.tier = tierOf(e)
		if f.tier == main {
			f.tier = sourceTier
		}
		f.pinned = e.from.isFile
		files = append(files, f)
	}
	markSecrets(files)
	return files
}

// markSecrets marks the files that have a secret's name, a credential in them,
// or the same bytes as one with such a name.
func markSecrets(files []*file) {
	const tooShort = 16 // for equal contents to mean a copy
	copies := map[uint64]bool{}
	for _, f := range files {
		f.secret = f.holdsCredential
		if hasSecretName(f.Entry) {
			f.secret = true
			copies[f.fingerprint] = f.Bytes >= tooShort
		}
	}
	for _, f := range files {
		isTemplate := strings.Contains(f.Path, "example") || strings.Contains(f.Path, "sample")
		f.secret = f.secret || copies[f.fingerprint] && !isTemplate
	}
}

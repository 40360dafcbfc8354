// A plan and its choice of whole files: those that are pinned, those that are sifted out,
// and those that a list keeps.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A plan says what to keep of a tree.
type plan struct {
	*planner
	files         []*file // all that were counted
	ranked        []*file // those that sifting left, the best first
	candidates    []*candidate
	before, after *Report // on all that was counted, and on what is kept
	hasModel      bool

	// Of a list:
	readFirst []lineRange
	oversized []*file
	// Of a text:
	text, counts string
	masked       []string // what shows a mask
	isMiss       bool     // nothing matches the need
	noText       error    // why there is none, which is a verdict and no failure
}

// pin marks the files that the patterns keep. A secret or an ignored file is kept
// only by its own name, though naming a directory that is all ignored keeps that.
func (p *plan) pin() error {
	r, all := p.before, userPatterns(p.keep...)
	for _, pattern := range p.keep {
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
		literal := one.first.isLiteral()
		allIgnored := !slices.ContainsFunc(counted, func(e *Entry) bool { return !e.is(neverKept) })
		for _, e := range matches {
			if e.isCoveredBy(all) {
				isPrivate := e.is(neverKept) && !(literal && allIgnored) ||
					e.isCounted() && !p.mayHandOn(p.records[e])
				switch {
				case isPrivate && !(literal && one.matches(e.Path, e.from.above, false)):
				case isUnmeasured(e):
					return fmt.Errorf("the keep pattern %q cannot be met: %s is skipped as %s",
						pattern, escape(e.Path), e.Skipped)
				case e.isCounted():
					p.records[e].keep = keepWhole
				}
			}
		}
	}
	return nil
}

// dropNoise leaves out what is private, and then as much waste as it has to. It reports
// whether the rest can all be kept.
func (p *plan) dropNoise() (files []*file, fits bool) {
	files = p.dropPrivate()
	room := p.budget
	canAllStay := func() bool { return p.query == nil && p.cost(files) <= room }
	for _, w := range noiseCategories {
		if canAllStay() {
			return files, true
		}
		room = p.aim()
		// If that is all there is, it is what the user came to read.
		if slices.ContainsFunc(files, func(f *file) bool { return f.Tokens > 0 && (f.isPinned() || !f.is(w.kind)) }) {
			files = leaveOut(files, w.what, func(f *file) bool {
				isWanted := f.category == guideCategory && f.depth == 0 || f.share == 1
				return f.is(w.kind) && !isWanted
			})
		}
	}
	if !canAllStay() {
		files = leaveOutDuplicates(files)
	}
	return files, canAllStay()
}

// dropPrivate checks the texts of the files too, if they may all be handed on.
func (p *plan) dropPrivate() []*file {
	for _, f := range p.files {
		if f.is(neverKept) && !f.isPinned() && !f.isSecret {
			f.dropReason = f.noiseCategory().what
		}
	}
	files := leaveOut(p.files, likelySecret, p.isPrivate)
	if sumTokens(files)/2 > p.budget || p.forText && p.query != nil {
		return files
	}
	p.check(files...)
	return leaveOut(files, likelySecret, p.isPrivate)
}

// cost returns about how many tokens the files take whole: in a text, with their headings.
func (p *planner) cost(files []*file) int64 {
	if p.forText {
		return sumTokens(files) + int64(len(files))*headingTokens/2
	}
	return sumTokens(files)
}

// leaveOutDuplicates keeps the most valuable of each set of equal files. Empty
// files cost nothing, and their names often mean something.
func leaveOutDuplicates(files []*file) []*file {
	kept := map[uint64]*file{}
	for _, f := range files {
		other := kept[f.fingerprint]
		if other == nil || cmp.Or(int(f.keep-other.keep), cmp.Compare(f.share, other.share), -byScore(f, other)) > 0 {
			kept[f.fingerprint] = f
		}
	}
	return leaveOut(files, duplicate, func(f *file) bool { return f.Tokens > 0 && kept[f.fingerprint] != f })
}

// confidence is the probability that the first file is the one that the need is about.
func (p *plan) confidence() float64 {
	if len(p.ranked) == 0 {
		return 0
	}
	return p.ranked[0].probability
}

// list keeps whole files: each in turn, if it still fits. It says what to read first,
// and what does not fit.
func (p *plan) list(fits bool) {
	order := filter(p.ranked, func(f *file) bool { return !f.isPinned() && !fits })
	room := p.aim() - sumTokens(filter(p.ranked, (*file).isPinned))
	for _, f := range order {
		switch {
		case f.Tokens > room && p.query != nil:
			f.dropReason = weakerMatch
		case f.Tokens > room:
			f.dropReason = categories[f.category].what
		case !p.mayHandOn(f):
			f.dropReason = likelySecret
		default:
			room -= f.Tokens
		}
	}
	if sumTokens(filter(p.ranked, (*file).isKept)) == 0 {
		// Any file is better than none: the best that fits the budget, or else the best
		// of all, to be read in ranges.
		within := func(room int64) func(*file) bool {
			return func(f *file) bool { return f.Tokens > 0 && f.Tokens <= room && p.mayHandOn(f) }
		}
		if best := cmp.Or(firstMatch(order, within(p.budget)), firstMatch(order, within(math.MaxInt64))); best != nil {
			best.dropReason = ""
		}
	}
	kept := filter(p.ranked, (*file).isKept)
	p.check(kept...) // so that a secret which was named is warned of
	if p.query != nil {
		p.readFirst = p.firstRanges()
	}
	if sumTokens(kept) > p.budget {
		p.oversized = p.splitOversized(kept)
	}
}

// firstRanges are the first picks that a text would take from the first few files.
func (p *plan) firstRanges() (ranges []lineRange) {
	size := firstMatch(treeSizes, func(s treeSize) bool { return len(p.files) < s.below })
	files := first(filter(p.ranked, func(f *file) bool { return f.probability > 0 }), size.files)
	var snippets []snippet
	for _, f := range files {
		own := sorted(p.matches(filter(p.candidates, func(c *candidate) bool { return c.file == f })), higherScoreFirst)
		snippets = slices.Concat(snippets, first(own, 1), scaled(own, f.probability/2))
	}
	d := pack(plainEstimator, snippets, size.chars*int64(len(files))/4)
	for _, f := range files {
		runs := d.bestRunsFirst(f.source)
		if runs != nil && f.source.format == notebookFormat { // its cells' lines are not the file's
			ranges = append(ranges, lineRange{escape(f.Path), 1, f.numLines, f.Tokens})
			continue
		}
		for _, run := range runs {
			ranges = append(ranges,
				lineRange{escape(f.Path), run[0].number, final(run).number, p.est.tokens(joined(run))})
		}
	}
	return ranges
}

// splitOversized takes one of each kept file that alone is over the aim, or of the largest
// few if it is only their sum that does not fit.
func (p *planner) splitOversized(kept []*file) []*file {
	kept = bestFirst(kept, func(f *file) int64 { return f.Tokens })
	files := filter(kept, func(f *file) bool { return f.Tokens > p.aim() })
	if files == nil {
		files = first(kept, 3)
	}
	p.each(files, func(f *file) {
		c := &rangeSplitter{est: p.est, most: p.aim()}
		if f.splitter == nil && p.reread(f, inPieces("", func(piece []byte, last bool) { c.add(f.Path, piece, last) })) {
			f.splitter = c
		}
	})
	return filter(files, func(f *file) bool { return f.splitter != nil })
}

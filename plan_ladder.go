// The ladder of cuts: which files go, and in what order.

package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
)

// A step is one cut: some files, and why they went.
type step struct {
	rung, what string
	files      []*file
}

// A ladder is a choice of files while it is being made.
type ladder struct {
	*survey
	preamble     int64 // tokens to leave for the lines that open a text
	aim          int64 // the most tokens to keep
	kept         []*file
	worthReading []*file // what filtering had to choose from, best first
	steps        []step
}

var errNoMatch = errors.New("matches no file")

// climb takes as many rungs of the ladder as it needs to.
func (l *ladder) climb(ctx context.Context) error {
	if l.need != nil {
		const elsewhere = kindIgnored | kindCopy | kindBuilt | kindVendor
		markNamed(ctx, l.need, filter(l.kept, func(f *file) bool { return f.kinds&elsewhere == 0 }))
	}
	l.prevent()
	if l.need != nil {
		l.searchWaste(ctx, l.kept)
		l.weights = rankByNeed(l.need, l.kept)
		if !slices.ContainsFunc(l.kept, func(f *file) bool { return f.score > 0 }) {
			return errNoMatch
		}
	}
	slices.SortStableFunc(l.kept, byValue)
	if l.mustCut() {
		l.dropDuplicates()
	}
	l.worthReading = slices.Clone(l.kept)
	if l.need != nil {
		l.drop("filter", "files with no match", l.unpinned(func(f *file) bool { return f.score == 0 }))
		l.drop("filter", "files that barely match", l.unpinned(func(f *file) bool {
			return !l.bearsOnNeed(f)
		}))
	}
	if l.forText || sum(l.kept) <= l.aim { // a text has ways of its own to cut
		return nil
	}
	l.avoidEmptyPlan()
	room := l.aim - sum(filter(l.kept, (*file).isPinned))
	if l.need != nil {
		gone, _ := fill(l.unpinned(func(*file) bool { return true }), room)
		l.drop("filter", "weaker matches", gone)
	} else {
		l.cutByTier(ctx, room)
	}
	return nil
}

func (l *ladder) mustCut() bool { return l.need != nil || l.load() > l.aim }

// load returns the tokens that all which is kept would take.
func (l *ladder) load() int64 { return l.preamble + framedSum(l.kept) }

// bearsOnNeed is false for a file that barely matches. Neither its kind nor its
// length rules out a file: a test of the very thing counts, and so does one place
// in a huge file that has most of the need's words.
func (l *ladder) bearsOnNeed(f *file) bool {
	const leastScore, leastCoverage = 0.15, 0.75
	best := l.worthReading[0]
	return f.score/f.weight() >= leastScore*best.score ||
		f.coverage > 0 && f.coverage >= leastCoverage*best.coverage
}

// prevent leaves out secrets, and as much waste as it has to.
func (l *ladder) prevent() {
	l.drop("prevent", "likely secrets", l.unpinned(func(f *file) bool {
		return f.secret
	}))
	for _, w := range waste {
		if l.forText && l.load() <= l.budget {
			l.aim = l.budget
		}
		// If that is all there is, it is what the user came to read.
		remains := func(f *file) bool { return f.Tokens > 0 && (f.pinned || f.kinds&w.kind == 0) }
		if !l.mustCut() && w.kind&neverKept == 0 || !slices.ContainsFunc(l.kept, remains) {
			continue
		}
		l.drop("prevent", w.what, l.unpinned(func(f *file) bool {
			isRootGuide := f.tier == guideTier && f.depth() == 0 && w.kind&neverKept == 0
			return f.kinds&w.kind != 0 && !isRootGuide && !f.exact
		}))
	}
}

// byValue puts first the file that should go last.
func byValue(a, b *file) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.tier-a.tier, a.depth()-b.depth())
}

// unpinned returns the kept files that match and may be dropped.
func (l *ladder) unpinned(match func(*file) bool) []*file {
	return filter(l.kept, func(f *file) bool { return !f.pinned && match(f) })
}

func (l *ladder) drop(rung, what string, gone []*file) {
	if len(gone) == 0 {
		return
	}
	l.steps = append(l.steps, step{rung: rung, what: what, files: gone})
	for _, f := range gone {
		f.step = len(l.steps)
	}
	l.kept = slices.DeleteFunc(l.kept, func(f *file) bool { return !f.isKept() })
}

// dropDuplicates keeps the most valuable of each set of equal files. Empty
// files cost nothing, and their names often mean something.
func (l *ladder) dropDuplicates() {
	seen := map[uint64]bool{}
	for _, f := range filter(l.kept, (*file).isPinned) {
		seen[f.fingerprint] = true
	}
	var copies []*file
	for _, f := range l.unpinned(func(f *file) bool { return f.Tokens > 0 }) {
		if seen[f.fingerprint] {
			copies = append(copies, f)
		}
		seen[f.fingerprint] = true
	}
	l.drop("filter", "exact duplicates", copies)
}

// avoidEmptyPlan pins a file if none fits the aim: the best that fits the
// budget, or else the best of all, to be read in ranges.
func (l *ladder) avoidEmptyPlan() {
	fitsIn := func(room int64) func(*file) bool {
		return func(f *file) bool { return f.Tokens > 0 && (f.pinned || f.Tokens <= room) }
	}
	if !slices.ContainsFunc(l.kept, fitsIn(l.aim)) {
		best := cmp.Or(find(l.kept, fitsIn(l.budget)), find(l.kept, fitsIn(math.MaxInt64)))
		best.pinned = true
	}
}

// fill gives room to the files in turn. It returns those that did not fit, and
// the room that is left.
func fill(files []*file, room int64) (gone []*file, left int64) {
	for _, f := range files {
		if f.Tokens > room {
			gone = append(gone, f)
			continue
		}
		room -= f.Tokens
	}
	return gone, room
}

// cutByTier gives out room from the top tier down, and ends with the first tier
// that is cut. If a few large files leave a wide gap, the tiers below share it,
// but never while source that could have fitted is out.
func (l *ladder) cutByTier(ctx context.Context, room int64) {
	gone := make([][]*file, len(tiers))
	for i := range tiers {
		gone[i] = l.unpinned(func(f *file) bool { return f.tier == i })
	}
	allowance := l.guideAllowance(gone[sourceTier], room)
	guides := gone[guideTier]
	gone[guideTier], _ = fill(guides, allowance)
	room -= sum(guides) - sum(gone[guideTier])
	if sum(gone[sourceTier]) > room {
		l.sortSource(ctx, gone[sourceTier], l.largestShare())
	}
	for i := sourceTier; i >= 0 && room >= 0; i-- {
		before := room
		gone[i], room = fill(gone[i], room)
		couldFit := slices.ContainsFunc(gone[i], func(f *file) bool { return f.Tokens <= before })
		if couldFit { // an empty __init__.py says nothing of a package that is not there
			gone[i] = append(gone[i], l.unpinned(func(f *file) bool {
				return f.tier == i && f.Tokens == 0
			})...)
		}
		if gone[i] != nil && (couldFit && i == sourceTier || room <= l.budget/10) {
			break
		}
	}
	for i, t := range tiers {
		if len(gone[i]) < len(inTier(l.kept, i)) {
			t.what += ", in part"
		}
		l.drop("filter", t.what, gone[i])
	}
}

// largestShare returns the most tokens that one source file should take.
func (l *ladder) largestShare() int64 { return l.budget / 2 }

// guideShare returns the room for the README and agent instructions: what the
// source leaves, and at least a fifth of the budget.
func (l *ladder) guideShare(room, sourceTokens int64) int64 {
	return min(room, max(l.budget/5, room-sourceTokens))
}

// guideAllowance is their share, or all of the room if no source would fit whole.
func (l *ladder) guideAllowance(source []*file, room int64) int64 {
	fitting := filter(source, func(f *file) bool { return f.Tokens <= room })
	if sum(fitting) == 0 {
		return room
	}
	return l.guideShare(room, sum(source))
}

// sortSource puts the most important first. A short manifest leads, since it
// says what the project is built with, and a file that is too large comes last,
// since it would leave no view of the rest.
func (l *ladder) sortSource(ctx context.Context, source []*file, tooLarge int64) {
	rankByImportance(ctx, &l.rereader, source, filter(l.worthReading, func(f *file) bool {
		return f.tier == sourceTier || f.kinds&kindCode != 0
	}))
	group := func(f *file) int {
		switch isManifest := f.kinds&kindManifest != 0; {
		case isManifest && f.Tokens <= l.budget/20:
			return 0
		case isManifest || f.Tokens > tooLarge:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(source, func(a, b *file) int {
		return cmp.Or(group(a)-group(b), byValue(a, b))
	})
}

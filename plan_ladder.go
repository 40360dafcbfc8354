// The ladder of cuts: which files go, and in what order.

package main

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
)

// A step is one cut: some files, and why they went.
type step struct {
	rung, what string
	tier       int // whose files they are, or anyTier
	files      []*file
}

const anyTier = -1

// A ladder is a choice of files while it is being made.
type ladder struct {
	need         *need
	budget       int64
	aim          int64 // the most tokens to keep
	kept         []*file
	worthReading []*file // what filtering had to choose from, best first
	steps        []step
}

var errNoMatch = errors.New("matches no file")

// climb takes as many rungs of the ladder as it needs to.
func (p *ladder) climb() error {
	mustCut := func() bool { return p.need != nil || sum(p.kept) > p.aim }
	p.drop("prevent", "likely secrets", p.unpinned(func(f *file) bool {
		return f.kinds&kindSecret != 0
	}))
	for _, w := range waste {
		// If that is all there is, it is what the user came to read.
		remains := func(f *file) bool { return f.Tokens > 0 && (f.pinned || f.kinds&w.kind == 0) }
		if (mustCut() || w.kind&neverKept != 0) && slices.ContainsFunc(p.kept, remains) {
			p.drop("prevent", w.what, p.unpinned(func(f *file) bool {
				isRootGuide := f.kinds&kindGuide != 0 && !strings.Contains(f.below(), "/")
				return f.kinds&w.kind != 0 && !isRootGuide
			}))
		}
	}
	if p.need != nil {
		p.need.score(p.kept)
		if !slices.ContainsFunc(p.kept, func(f *file) bool { return f.score > 0 }) {
			return errNoMatch
		}
	}
	slices.SortStableFunc(p.kept, byValue)
	if mustCut() {
		p.dropDuplicates()
	}
	p.worthReading = slices.Clone(p.kept)
	if p.need != nil {
		p.drop("filter", "files with no match", p.unpinned(func(f *file) bool { return f.score == 0 }))
	}
	if sum(p.kept) > p.aim {
		p.cut()
	}
	return nil
}

// byValue puts first the file that should go last.
func byValue(a, b *file) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.tier-a.tier,
		strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
}

// unpinned returns the kept files that match and may be dropped.
func (p *ladder) unpinned(match func(*file) bool) []*file {
	return filter(p.kept, func(f *file) bool { return !f.pinned && match(f) })
}

func (p *ladder) drop(rung, what string, gone []*file) {
	p.take(step{rung: rung, what: what, tier: anyTier, files: gone})
}

func (p *ladder) take(s step) {
	if len(s.files) == 0 {
		return
	}
	p.steps = append(p.steps, s)
	for _, f := range s.files {
		f.step = len(p.steps)
	}
	p.kept = filter(p.kept, (*file).isKept)
}

// dropDuplicates keeps the most valuable of each set of equal files. Empty
// files cost nothing, and their names often mean something.
func (p *ladder) dropDuplicates() {
	seen := map[[32]byte]bool{}
	for _, f := range p.kept {
		seen[f.sha256] = seen[f.sha256] || f.pinned
	}
	p.drop("filter", "exact duplicates", p.unpinned(func(f *file) bool {
		duplicate := seen[f.sha256] && f.Tokens > 0
		seen[f.sha256] = true
		return duplicate
	}))
}

// cut cuts the kept files down to the aim.
func (p *ladder) cut() {
	// An empty plan helps nobody. If nothing fits the aim, keep the best file that
	// fits the budget, or else the best of all, to be read in ranges.
	fitsIn := func(room int64) func(*file) bool {
		return func(f *file) bool { return f.Tokens > 0 && (f.pinned || f.Tokens <= room) }
	}
	if !slices.ContainsFunc(p.kept, fitsIn(p.aim)) {
		cmp.Or(find(p.kept, fitsIn(p.budget)), find(p.kept, fitsIn(math.MaxInt64))).pinned = true
	}
	room := p.aim - sum(filter(p.kept, func(f *file) bool { return f.pinned }))
	if p.need != nil {
		p.drop("filter", "weaker matches", p.unpinned(func(f *file) bool {
			if f.Tokens > room {
				return true
			}
			room -= f.Tokens
			return false
		}))
		return
	}
	// Room is given out from the top tier down, and ends with the first tier that
	// is cut. The exception is a cut of files that could never have fitted: it
	// gains nothing from the tiers below, so they share a gap worth filling.
	gone, open := make([][]*file, len(tiers)), room >= 0
	for i := len(tiers) - 1; i >= 0; i-- {
		files := p.unpinned(func(f *file) bool { return f.tier == i })
		gone[i] = files
		if !open {
			continue
		}
		gone[i] = trim(files, sum(files)-room, p.budget/20)
		couldFit := slices.ContainsFunc(gone[i], func(f *file) bool { return f.Tokens <= room })
		room -= sum(files) - sum(gone[i])
		open = gone[i] == nil || !couldFit && room > p.budget/10
	}
	for i, t := range tiers {
		if len(gone[i]) < len(filter(p.kept, func(f *file) bool { return f.tier == i })) {
			t.what += ", in part"
		}
		p.take(step{rung: "filter", what: t.what, tier: i, files: gone[i]})
	}
}

// trim picks files that make up at least excess tokens, as a few large
// directories where it can, and going over by no more than slack where it can.
func trim(files []*file, excess, slack int64) []*file {
	gone := trimAt(files, 0, excess, slack)
	if sum(gone) >= excess {
		return gone
	}
	// Only files too big for the slack remain. One must go, which spares others.
	picked := map[*file]bool{}
	for _, f := range gone {
		picked[f] = true
	}
	rest := filter(files, func(f *file) bool { return !picked[f] })
	least := slices.MinFunc(rest, func(a, b *file) int { return cmp.Compare(a.Tokens, b.Tokens) })
	return append(trim(filter(files, func(f *file) bool {
		return f != least
	}), excess-least.Tokens, slack), least)
}

// trimAt works on files whose paths agree up to offset.
func trimAt(files []*file, offset int, excess, slack int64) (gone []*file) {
	children, groups := map[string][]*file{}, []Group{}
	for _, f := range files {
		name, _, isDir := strings.Cut(f.Path[offset:], "/")
		if isDir {
			name += "/"
		}
		children[name] = append(children[name], f)
	}
	for name, inside := range children {
		groups = append(groups, Group{Path: name, Tokens: sum(inside)})
	}
	slices.SortFunc(groups, largerGroupFirst)
	for _, child := range groups {
		picked := children[child.Path]
		switch {
		case excess <= 0:
			return gone
		case child.Tokens <= excess+slack:
		case strings.HasSuffix(child.Path, "/"):
			picked = trimAt(picked, offset+len(child.Path), excess, slack)
		default:
			continue
		}
		gone = append(gone, picked...)
		excess = excess - sum(picked)
	}
	return gone
}

// Packing: the files that a plan chose, as one text that fits the budget.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// A pack is the text of --emit text while it is being made.
type pack struct {
	*ladder
	size     readingSize
	excerpts []*excerpt // most important first
	room     int64      // tokens not yet given out
}

// Shares of the room, when not all can be whole.
const (
	wholeShare   = 2  // a half goes to whole files
	outlineShare = 20 // an outline takes at most a twentieth of what is left
	wholeFiles   = 4  // how many of a need's best files may be whole
	rangeFiles   = 16 // and how many offer ranges
	leastRoom    = 40 // tokens in which a block can still say something
)

var errNoRoom = errors.New("the budget is too small for any text")

// fill chooses what to show of the files.
func (p *pack) fill(ctx context.Context) error {
	for _, f := range filter(p.kept, func(f *file) bool { return f.whole }) {
		p.add(p.whole(ctx, f))
	}
	if taken := p.preamble - p.room; taken > p.budget && p.excerpts != nil {
		return fmt.Errorf("the files to keep take %s tokens with their framing", commas(taken))
	}
	p.room += p.aim - p.preamble
	named := filter(p.kept, func(f *file) bool { return f.pinned && !f.whole })
	rest := p.unpinned(func(*file) bool { return true })
	p.addNamed(ctx, named, rest != nil)
	switch {
	case framedSum(rest) <= p.room:
		p.addWhole(ctx, rest, p.room)
	case p.need != nil:
		p.addForNeed(ctx, rest)
	default:
		p.addByTier(ctx, rest)
	}
	if p.excerpts == nil && rest != nil {
		p.add(p.show(ctx, rest[0], p.room))
	}
	p.widen(ctx)
	if p.excerpts == nil && p.kept != nil {
		return errNoRoom
	}
	return nil
}

// add takes an excerpt, or nil for a file of which nothing could be shown.
func (p *pack) add(x *excerpt) {
	if x != nil {
		p.excerpts = append(p.excerpts, x)
		p.room -= x.tokens
	}
}

// addWhole adds each file that still fits an allowance, and returns the others.
func (p *pack) addWhole(ctx context.Context, files []*file, allowance int64) (rest []*file) {
	floor := p.room - allowance
	for _, f := range files {
		if f.framed() <= p.room-floor {
			p.add(p.show(ctx, f, p.room-floor))
		} else {
			rest = append(rest, f)
		}
	}
	return rest
}

// addNamed shares room evenly among the files that were named as paths. If they
// cannot all be whole, they leave half of it to any others.
func (p *pack) addNamed(ctx context.Context, named []*file, othersWait bool) {
	floor := int64(0)
	if othersWait && framedSum(named) > p.room {
		floor = p.room / 2
	}
	shown := map[*file]*excerpt{}
	room := p.room - floor
	smallestFirst := func(a, b *file) int { return cmp.Compare(a.framed(), b.framed()) }
	for i, f := range slices.SortedStableFunc(slices.Values(named), smallestFirst) {
		share := max(room/int64(len(named)-i), min(room, 4*leastRoom))
		if x := p.show(ctx, f, share); x != nil {
			shown[f] = x
			room -= x.tokens
		}
	}
	for _, f := range named {
		p.add(shown[f])
	}
}

// addForNeed gives half of the room to the best files that fit whole. The runs of
// the next best then compete for the rest, and what they leave goes to more files.
func (p *pack) addForNeed(ctx context.Context, ranked []*file) {
	start := len(p.excerpts)
	top := first(ranked, wholeFiles)
	rest := slices.Concat(p.addWhole(ctx, top, p.room/wholeShare), ranked[len(top):])
	var digests []*digest
	for _, d := range p.digests(ctx, first(rest, rangeFiles), p.room) {
		if find(forms, func(f *form) bool { return f.suits(d) }) == bestRanges {
			digests = append(digests, d)
		} else if d.file.score >= ranked[0].score/2 {
			p.add(p.reduce(ctx, d, p.room/4))
		}
	}
	for _, x := range p.bestRanges(digests, p.room) {
		p.add(x)
	}
	p.widen(ctx)
	if p.room > p.budget/10 {
		p.addWhole(ctx, rest[min(len(rest), rangeFiles):], p.room)
	}
	slices.SortStableFunc(p.excerpts[start:], func(a, b *excerpt) int {
		return byValue(a.file, b.file)
	})
}

// bestRanges returns an excerpt of each file that has a run among the best that
// fit. A run is priced as a block of its own, less a frame for each that it joins.
func (p *pack) bestRanges(digests []*digest, room int64) (excerpts []*excerpt) {
	taken := map[*piece]bool{}
	excerptOf := func(d *digest, runs []*piece) *excerpt {
		return p.priced(&excerpt{file: d.file, profile: d.profile, form: bestRanges, pieces: runs})
	}
	for _, pick := range rankRuns(digests) {
		if taken[pick.run] {
			continue
		}
		runs, joins := pick.from.runs.withGaps(pick.run, p.size.gap, taken)
		frame := excerptOf(pick.from, []*piece{{start: 2, end: 2}}).tokens
		cost := max(excerptOf(pick.from, runs).tokens-int64(joins)*(frame-1), 0)
		if cost > room {
			continue
		}
		room -= cost
		for _, run := range runs {
			taken[run] = true
		}
	}
	for _, d := range digests {
		if runs := filter(d.runs.pieces, func(run *piece) bool { return taken[run] }); runs != nil {
			excerpts = append(excerpts, excerptOf(d, runs))
		}
	}
	return excerpts
}

// addByTier goes down the tiers, and ends with the first that cannot be whole.
func (p *pack) addByTier(ctx context.Context, files []*file) {
	floor := p.room - p.guideShare(p.room, framedSum(inTier(files, sourceTier)))
	for _, f := range inTier(files, guideTier) {
		p.add(p.show(ctx, f, p.room-floor))
	}
	for i := sourceTier; i >= 0; i-- {
		tier := inTier(files, i)
		if i == sourceTier {
			p.sortSource(ctx, tier, math.MaxInt64) // a large file has an outline
		}
		if framedSum(tier) <= p.room {
			p.addWhole(ctx, tier, p.room)
			continue
		}
		shown := len(p.excerpts)
		p.addOverview(ctx, filter(tier, func(f *file) bool { return f.Tokens > 0 }))
		// What could never be whole gains nothing from the room that is left.
		couldGrow := func(x *excerpt) bool { return x.form != nil && x.file.framed() <= x.tokens+p.room }
		if p.room < p.budget/10 || slices.ContainsFunc(p.excerpts[shown:], couldGrow) {
			return
		}
	}
}

// addOverview gives half of the room to the most important files that fit whole,
// and the rest to short forms of the others.
func (p *pack) addOverview(ctx context.Context, files []*file) {
	const mostMisses = 20 // then the room that is left is of no use to any file
	wholeRoom, misses := p.room/wholeShare, 0
	for _, f := range files {
		if p.room < 2*leastRoom && p.excerpts != nil || misses == mostMisses || ctx.Err() != nil {
			return
		}
		allowance := min(max(p.room/outlineShare, 4*leastRoom), p.room)
		if f.framed() <= min(wholeRoom, p.room, p.budget/3) && isWorthWhole(f) {
			allowance = f.framed()
			wholeRoom -= allowance
		}
		x := p.show(ctx, f, allowance)
		if x == nil {
			misses++
		}
		p.add(x)
	}
}

func isWorthWhole(f *file) bool {
	return !isNotebook(f) && contentOf(f) != "log" && contentOf(f) != "data"
}

// widen gives the room that is left to the most important of what is reduced.
func (p *pack) widen(ctx context.Context) {
	for i, x := range p.excerpts {
		if p.room < p.budget/20 || ctx.Err() != nil {
			return
		}
		fitsWhole := x.file.framed() <= x.tokens+p.room
		capped := x.file.tier == guideTier && !x.file.pinned && p.need == nil
		if x.form == nil || capped || !fitsWhole && (!x.lacksPieces || x.form == bestRanges) {
			continue
		}
		if wider := p.show(ctx, x.file, x.tokens+p.room); wider != nil && wider.tokens > x.tokens {
			p.room -= wider.tokens - x.tokens
			p.excerpts[i] = wider
		}
	}
}

// show returns as much of a file as an allowance holds, or nil.
func (p *pack) show(ctx context.Context, f *file, allowance int64) *excerpt {
	if f.framed() <= allowance {
		// It may have grown, or need a longer fence.
		if x := p.whole(ctx, f); x == nil || x.tokens <= allowance {
			return x
		}
	}
	if allowance < leastRoom/2 {
		return nil
	}
	for _, d := range p.digests(ctx, []*file{f}, allowance) {
		return p.reduce(ctx, d, allowance)
	}
	return nil
}

func (p *pack) whole(ctx context.Context, f *file) *excerpt {
	all := &piece{text: p.streamText}
	if !f.from.isStdin {
		all.text = nil
		keep := func(lines []byte, _ bool) { all.text = append(all.text, lines...) }
		if !p.reread(ctx, f, newReading(false, keep)) {
			return nil
		}
	} else if f.Tokens > p.budget { // it was not kept
		return &excerpt{file: f, tokens: f.framed()}
	}
	return p.priced(&excerpt{file: f, pieces: []*piece{all}})
}

// reduce takes the first form that suits, and the best of its pieces that fit.
func (p *pack) reduce(ctx context.Context, d *digest, allowance int64) *excerpt {
	for _, form := range forms {
		if !form.suits(d) {
			continue
		}
		if form == bestRanges {
			for _, x := range p.bestRanges([]*digest{d}, allowance) {
				return x
			}
			continue
		}
		offered := form.pieces(ctx, d)
		if form != firstLines {
			offered = slices.SortedFunc(slices.Values(offered), byWorth)
		}
		if x := p.withPieces(d, form, offered, allowance); x != nil {
			return x
		}
	}
	return nil
}

// withPieces takes pieces in turn, up to the first that does not fit. It returns
// nil if none does.
func (p *pack) withPieces(d *digest, f *form, offered []*piece, allowance int64) *excerpt {
	excerptOf := func(n int) *excerpt {
		x := &excerpt{file: d.file, profile: d.profile, form: f, pieces: offered[:n]}
		x.lacksPieces = n < len(offered) || f.name != "" && d.isAbridged()
		return p.priced(x)
	}
	n := sort.Search(len(offered), func(n int) bool { return excerptOf(n+1).tokens > allowance })
	if n == 0 {
		return nil
	}
	return excerptOf(n)
}

func (p *pack) priced(x *excerpt) *excerpt {
	x.tokens = p.est.tokens(x.markdown())
	return x
}

// A packed text is the context itself.
type packed struct {
	contents
	text   string
	tokens int64
	err    error // why there is none, which is a verdict and no failure
}

// prepare tells the ladder what framing costs, before it climbs.
func (p *pack) prepare(before *Report) {
	for _, f := range p.kept {
		f.framing = p.est.tokens(fenced(visible(escape(f.Path)), []byte(" ")))
	}
	all := contents{target: before.Target, need: p.need, whole: len(p.kept)}
	all.leftOut = filter(before.entries, isUnmeasured)
	if p.need != nil || framedSum(p.kept) > p.budget || slices.ContainsFunc(p.kept, isPrivate) {
		all.leftOut = filter(before.entries, isText)
	}
	if framedSum(p.kept)+p.est.tokens(all.markdown(p.budget)) > p.budget {
		all.forms = forms
	}
	p.preamble = p.est.tokens(all.markdown(p.budget))
}

func isPrivate(f *file) bool { return f.secret || f.kinds&neverKept != 0 }

func isText(e *Entry) bool { return e.isCounted() || isUnmeasured(e) }

// finish returns the text. Blocks were priced one by one, so the whole is measured
// again, and gives up its last blocks in the rare case that it is over.
func (p *pack) finish(ctx context.Context, before *Report) *packed {
	if err := p.fill(ctx); err != nil {
		return &packed{err: err}
	}
	for {
		out := &packed{contents: contents{target: before.Target, need: p.need}}
		shown := map[*Entry]bool{}
		var blocks strings.Builder
		for _, x := range p.excerpts {
			out.count(x)
			shown[x.file.Entry] = true
			blocks.WriteString(x.markdown())
		}
		out.leftOut = filter(before.entries, func(e *Entry) bool { return isText(e) && !shown[e] })
		out.text = strings.TrimSuffix(out.markdown(p.budget)+blocks.String(), "\n")
		out.tokens = p.est.tokens(out.text)
		if out.tokens <= p.budget {
			return out
		}
		for excess := out.tokens - p.budget; excess > 0; {
			last := len(p.excerpts) - 1
			if last <= 0 || p.excerpts[last].file.whole {
				return &packed{err: errNoRoom}
			}
			excess -= p.excerpts[last].tokens
			p.excerpts = p.excerpts[:last]
		}
	}
}

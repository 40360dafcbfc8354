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
// the next best then compete for the rest.
func (p *pack) addForNeed(ctx context.Context, ranked []*file) {
	start := len(p.excerpts)
	top := first(ranked, wholeFiles)
	rest := p.addWhole(ctx, top, p.room/wholeShare)
	rest = first(slices.Concat(rest, ranked[len(top):]), rangeFiles)
	ranges := map[*digest]*excerpt{}
	var digests []*digest
	for _, d := range p.digests(ctx, rest, p.room) {
		if find(forms, func(f *form) bool { return f.suits(d) }) == bestRanges {
			digests = append(digests, d)
		} else if d.file.score >= ranked[0].score/2 {
			p.add(p.reduce(ctx, d, p.room/4))
		}
	}
	for _, pick := range rankRuns(digests) {
		before := cmp.Or(ranges[pick.from], &excerpt{file: pick.from.file, profile: pick.from.profile})
		if after := p.withRun(before, pick.from, pick.run); after.tokens-before.tokens <= p.room {
			p.room -= after.tokens - before.tokens
			ranges[pick.from] = after
		}
	}
	for _, d := range digests {
		if ranges[d] != nil {
			p.excerpts = append(p.excerpts, ranges[d])
		}
	}
	slices.SortStableFunc(p.excerpts[start:], func(a, b *excerpt) int {
		return byValue(a.file, b.file)
	})
}

// addByTier goes down the tiers, and ends with the first that cannot be whole.
func (p *pack) addByTier(ctx context.Context, files []*file) {
	inTier := func(i int) []*file { return filter(files, func(f *file) bool { return f.tier == i }) }
	floor := p.room - min(p.room, max(p.budget/5, p.room-framedSum(inTier(sourceTier))))
	for _, f := range inTier(guideTier) {
		p.add(p.show(ctx, f, p.room-floor))
	}
	for i := sourceTier; i >= 0; i-- {
		tier := inTier(i)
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
	wholeRoom := p.room / wholeShare
	for _, f := range files {
		allowance := min(max(p.room/outlineShare, 4*leastRoom), p.room)
		if f.framed() <= min(wholeRoom, p.room, p.budget/3) && isWorthWhole(f) {
			allowance = f.framed()
			wholeRoom -= allowance
		}
		if p.room < 2*leastRoom && p.excerpts != nil || ctx.Err() != nil {
			return
		}
		p.add(p.show(ctx, f, allowance))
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
		x := &excerpt{file: d.file, profile: d.profile, form: form}
		offered := form.pieces(ctx, d)
		if form != firstLines {
			offered = slices.SortedFunc(slices.Values(offered), byWorth)
		}
		if form == bestRanges {
			x = p.withBestRuns(x, d, offered, allowance)
		} else {
			x = p.withPieces(x, offered, allowance)
			x.lacksPieces = x.lacksPieces || form.name != "" && d.isAbridged()
		}
		if x.pieces != nil && p.priced(x).tokens <= allowance {
			return x
		}
	}
	return nil
}

// withPieces adds pieces in turn, up to the first that does not fit.
func (p *pack) withPieces(x *excerpt, offered []*piece, allowance int64) *excerpt {
	x.lacksPieces = true
	fits := func(n int) bool {
		x.pieces = offered[:n]
		return p.priced(x).tokens <= allowance
	}
	n := sort.Search(len(offered), func(n int) bool { return !fits(n + 1) })
	x.pieces = append([]*piece(nil), offered[:n]...)
	x.lacksPieces = n < len(offered)
	return x
}

// withBestRuns adds the runs that bear on the need, as far as they fit.
func (p *pack) withBestRuns(x *excerpt, d *digest, offered []*piece, allowance int64) *excerpt {
	for _, run := range offered {
		if run.worth == 0 || allowance-x.tokens < leastRoom {
			break
		}
		if longer := p.withRun(x, d, run); longer.tokens <= allowance {
			x = longer
		}
	}
	return x
}

// withRun returns the excerpt with one more run, and with what lies between that
// and a near one: a gap of a few lines costs less than another heading.
func (p *pack) withRun(x *excerpt, d *digest, run *piece) *excerpt {
	if slices.Contains(x.pieces, run) {
		return x
	}
	from, to := run.order, run.order
	for _, other := range x.pieces {
		if max(other.start-run.end, run.start-other.end) <= p.size.gap+1 && !run.cutStart && !run.cutEnd {
			from = min(from, other.order)
			to = max(to, other.order)
		}
	}
	longer := *x
	longer.form = bestRanges
	longer.pieces = slices.Clone(x.pieces)
	for _, between := range d.runs.pieces {
		if from <= between.order && between.order <= to && !slices.Contains(x.pieces, between) {
			longer.pieces = append(longer.pieces, between)
		}
	}
	return p.priced(&longer)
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
		f.framing = p.est.tokens(block(visible(escape(f.Path)), []byte(" ")))
	}
	all := contents{target: before.Target, need: p.need, whole: len(p.kept)}
	all.leftOut = filter(before.entries, func(e *Entry) bool { return e.largeText || e.err != nil })
	if p.need != nil || framedSum(p.kept) > p.budget || slices.ContainsFunc(p.kept, isPrivate) {
		all.leftOut = filter(before.entries, isText)
	}
	if framedSum(p.kept)+p.est.tokens(all.markdown(p.budget)) > p.budget {
		all.forms = forms
	}
	p.preamble = p.est.tokens(all.markdown(p.budget))
}

func isPrivate(f *file) bool { return f.secret || f.kinds&neverKept != 0 }

func isText(e *Entry) bool { return e.isCounted() || e.largeText || e.err != nil }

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

// The one allocator: blocks are taken by falling worth while they fit.

package main

import (
	"cmp"
	"slices"
)

// An excerpt is some blocks that are shown together, and those of them that have
// been taken so far.
type excerpt struct {
	blocks []*block // in their order
	est    Estimator
	gap    int // the most lines between two ranges that are joined
	// The tokens around the blocks: once, for each run of them, and in place of
	// both when all are taken.
	opening, perRun, bare int64
	render                func(taken []*block) string

	taken      map[*block]bool
	runs       int
	tokens     int64 // of the taken blocks alone
	isUsed     bool  // an offer was taken, if only of an empty file
	isReplaced bool
}

// An offer is some blocks of an excerpt that are taken together or not at all.
type offer struct {
	from     *excerpt
	blocks   []*block
	worth    float64
	replaces *excerpt // which is then of no more use
}

// offers returns one for each block that has any worth.
func (x *excerpt) offers(worth func(*block) float64) (offers []offer) {
	for i, b := range x.blocks {
		if w := worth(b); w > 0 {
			offers = append(offers, offer{from: x, blocks: x.blocks[i : i+1], worth: w})
		}
	}
	return offers
}

// take accepts the worthiest offers that fit the room, and returns what they cost.
func take(offers []offer, room int64) (spent int64) {
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.worth, a.worth) })
	for _, o := range offers {
		x := o.from
		if x.isReplaced {
			continue
		}
		left := room - spent + x.cost()
		if o.replaces != nil {
			left += o.replaces.cost()
		}
		wasUsed := x.isUsed
		x.isUsed = true
		added := x.add(o.blocks, left)
		if x.cost() > left {
			x.isUsed = wasUsed
			for _, b := range added {
				x.set(b, false)
			}
			continue
		}
		if o.replaces != nil {
			*o.replaces = excerpt{isReplaced: true}
		}
		spent = room - left + x.cost()
	}
	return spent
}

func (x *excerpt) cost() int64 {
	switch {
	case !x.isUsed:
		return 0
	case len(x.taken) == len(x.blocks):
		return x.tokens + x.bare
	}
	return x.tokens + x.opening + int64(x.runs)*x.perRun
}

// add takes blocks with those that they need and those that close small gaps, and
// returns what is new. It gives up once the blocks alone cost more than most.
func (x *excerpt) add(blocks []*block, most int64) (added []*block) {
	wanted := slices.Clone(blocks)
	for i := 0; i < len(wanted) && x.tokens <= most; i++ {
		b := wanted[i]
		if x.taken[b] || x.at(b.order) != b {
			continue
		}
		x.set(b, true)
		added = append(added, b)
		if b.needs != nil {
			wanted = append(wanted, b.needs)
		}
		if x.gap > 0 {
			wanted = append(append(wanted, x.gapBeside(b, -1)...), x.gapBeside(b, 1)...)
		}
	}
	return added
}

// gapBeside returns the blocks between b and a taken one or the end of the text,
// if they are so few lines that another heading would cost as much.
func (x *excerpt) gapBeside(b *block, step int) (between []*block) {
	for order, lines := b.order+step, 0; ; order += step {
		other := x.at(order)
		switch {
		case x.taken[other] || order < 0 || order == len(x.blocks) && x.blocks[order-1].order == order-1:
			return between
		case other == nil || other.isLicence || other.midLine:
			return nil
		}
		lines += other.last - other.first + 1
		if lines > x.gap {
			return nil
		}
		between = append(between, other)
	}
}

// at returns the block of that order, or nil if there is none or it was given up.
func (x *excerpt) at(order int) *block {
	i, found := slices.BinarySearchFunc(x.blocks, order, func(b *block, order int) int { return b.order - order })
	if !found {
		return nil
	}
	return x.blocks[i]
}

// set takes a block or puts it back, and keeps the count of tokens and runs.
func (x *excerpt) set(b *block, taken bool) {
	runs := 1
	for _, neighbour := range []*block{x.at(b.order - 1), x.at(b.order + 1)} {
		if x.taken[neighbour] {
			runs--
		}
	}
	if !taken {
		delete(x.taken, b)
		x.runs -= runs
		x.tokens -= b.price(x.est)
		return
	}
	if x.taken == nil {
		x.taken = map[*block]bool{}
	}
	x.taken[b] = true
	x.runs += runs
	x.tokens += b.price(x.est)
}

// shown returns the blocks that were taken, in their order.
func (x *excerpt) shown() []*block {
	return filter(x.blocks, func(b *block) bool { return x.taken[b] })
}

// The overview: what a text holds when there is no need and the tree does not fit.

package main

import (
	"context"
	"slices"
)

// addOverview goes down the tiers while there is room.
func (d *draft) addOverview(ctx context.Context, ranked []*file) {
	for i := range slices.Backward(tiers) {
		room := d.room
		if i == guideTier {
			room = guideShare(d.lib.budget, d.room, sum(inTier(ranked, sourceTier)))
		}
		d.take(d.fileOffers(ctx, inTier(ranked, i), room), room)
		if i <= sourceTier && d.room < d.lib.budget/10 {
			return
		}
	}
	if d.room > d.lib.budget/2 { // the tree is a few files that are too large
		d.take(d.partOffers(ranked), d.room)
	}
}

// partOffers are for the blocks of files that have been read, each by its own worth
// and after any file that is whole or an outline.
func (d *draft) partOffers(files []*file) (offers []offer) {
	const afterAll = 1e-9
	for _, f := range filter(files, func(f *file) bool { return f.text != nil && !d.lib.isPrivate(f) }) {
		offers = append(offers, d.excerptOf(f).offers(func(b *block) float64 { return afterAll * b.worth })...)
	}
	return offers
}

// fileOffers are for files whole and as outlines, the earlier worth more. An outline
// says much for little, so outlines reach further down the order than whole files.
func (d *draft) fileOffers(ctx context.Context, ranked []*file, room int64) (offers []offer) {
	const (
		outlineWorth = 4   // beside 1 for a small file whole
		smallShare   = 8   // of the room; a larger file is worth less whole
		outlineCost  = 200 // about
	)
	ranked = filter(ranked, func(f *file) bool { return f.length > 0 || f.isPinned() })
	reach := 0
	for spent := int64(0); reach < len(ranked) && spent < room; reach++ {
		spent += min(ranked[reach].Tokens+framing, outlineCost)
	}
	for i, f := range d.lib.read(ctx, ranked[:reach]) {
		worth := 1 / float64(2+i)
		tokens := d.lib.shownTokens(f)
		if tokens > 2*outlineCost && f.text.heads != nil {
			offers = append(offers, d.outlineOffers(f, outlineWorth*worth)...)
		}
		offers = append(offers, d.wholeOffer(f, worth*min(1, float64(room)/smallShare/float64(tokens+1)))...)
	}
	return offers
}

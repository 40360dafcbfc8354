// The order of the files for a need, and what each of their blocks is worth.

package main

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
)

// rankByNeed returns the files that bear on the need, the best first. The first few
// have been read, and have a probability.
func rankByNeed(ctx context.Context, lib *library, files []*file) []*file {
	const candidates = 20
	lib.search(ctx, filter(files, func(f *file) bool { return f.kinds&wasteKinds != 0 }))
	scoreByNeed(lib.need, files)
	slices.SortStableFunc(files, byScore)
	if len(files) == 0 || files[0].score == 0 {
		return nil
	}
	coverage := func(f *file) (weight float64) {
		for _, h := range f.hits {
			weight += lib.need.weights[h.term]
		}
		return weight
	}
	best, widest := files[0].score, coverage(files[0])
	files = leaveOut(files, noMatch, func(f *file) bool { return f.score == 0 })
	files = leaveOut(files, weakMatch, func(f *file) bool {
		return f.score/tiers[f.tier].weight < 0.15*best && (f.hits == nil || coverage(f) < 0.75*widest)
	})
	var chosen []*file
	var tokens int64
	test := find(files, func(f *file) bool { return tiers[f.tier].kind == kindTest })
	for i, f := range files {
		if i < candidates || tokens < lib.budget || f.places != nil || f.isPinned() || f == test {
			chosen = append(chosen, f)
			tokens += f.Tokens
		}
	}
	chosen = lib.read(ctx, chosen)
	for i, f := range chosen {
		f.probability = 0.5 / math.Pow(float64(1+i), 1.5)
	}
	valueBlocks(lib.need, chosen)
	return files
}

// scoreByNeed scores the files, and multiplies the weights of the terms by IDF.
// A score is BM25 over the text, plus bonuses for terms in the names that the
// file defines and in its path, weighted by the file's kind.
func scoreByNeed(n *need, files []*file) {
	const (
		saturation   = 2
		lengthWeight = 0.75
		definedBonus = 1.25
		dirBonus     = 2
		nameBonus    = 1.5
	)
	holders := make([]int, len(n.weights))
	n.holders = holders
	for _, f := range files {
		for _, h := range f.hits {
			holders[h.term]++
		}
	}
	weights := n.weights
	for t, count := range holders {
		held := float64(count)
		weights[t] *= math.Log(1 + (float64(len(files))-held+0.5)/(held+0.5))
	}
	s := n.newSearch()
	weightIn := func(name string) (total float64) {
		s.write([]byte(name))
		for _, h := range s.take() {
			total += weights[h.term]
		}
		return total
	}
	meanTokens := max(float64(sum(files))/float64(len(files)), 1)
	best := 0.0
	for _, f := range files {
		dir, name := path.Split(f.below())
		score := dirBonus*weightIn(dir) + nameBonus*weightIn(name)
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(f.Tokens)/meanTokens)
		for _, h := range f.hits {
			found, defined := float64(h.count), float64(h.defined)
			inText := found * (saturation + 1) / (found + damping)
			score += weights[h.term] * (inText + definedBonus*defined/(defined+1))
		}
		f.score = score * tiers[f.tier].weight
		best = max(best, f.score)
	}
	for _, f := range files {
		named := f.share / 2
		if f.inTitle || f.share == 1 && f.places != nil {
			named = 1
		}
		f.score += named * cmp.Or(best, 1)
	}
}

// What comes before any block that only matches words, whose worth is at most 1.
const (
	placeWorth = 2
	nameWorth  = 1
)

// valueBlocks turns each block's worth within its file into its worth among all.
func valueBlocks(n *need, ranked []*file) {
	const (
		mostDefiners = 2    // a name that more files define is not exact
		longest      = 100  // lines of a named definition that come first
		testWorth    = 0.03 // which puts a test after the likely fix
	)
	definers := map[string][]*file{}
	for _, f := range ranked {
		for _, h := range f.text.heads {
			if n.names[h.name] > 0 && !slices.Contains(definers[h.name], f) {
				definers[h.name] = append(definers[h.name], f)
			}
		}
	}
	test := find(ranked, func(f *file) bool { return tiers[f.tier].kind == kindTest })
	for _, f := range ranked {
		var named []span
		for _, h := range f.text.heads {
			if all := definers[h.name]; all != nil && len(all) <= mostDefiners {
				named = append(named, span{h.line, min(h.last, h.line+longest)})
			}
		}
		for _, b := range f.text.blocks {
			b.worth *= f.probability
			if b.isPlace {
				b.worth += placeWorth
			} else if slices.ContainsFunc(named, b.overlaps) {
				b.worth += nameWorth
			}
		}
		if f == test && f.text.blocks != nil {
			best := slices.MinFunc(f.text.blocks, byWorth)
			best.worth = max(best.worth, testWorth)
		}
	}
	dropCopies(ranked)
}

// dropCopies gives the worth of equal blocks to that in the smallest file.
func dropCopies(files []*file) {
	kept := map[string]*block{}
	for _, f := range slices.SortedStableFunc(slices.Values(files), func(a, b *file) int {
		return cmp.Compare(a.length, b.length)
	}) {
		for _, b := range slices.SortedFunc(slices.Values(f.text.blocks), byWorth) {
			if same := kept[b.text]; same == nil {
				kept[b.text] = b
			} else if f.text.form == "" && !b.isPlace {
				same.worth, b.worth = max(same.worth, b.worth), 0
			}
		}
	}
}

// markNamed finds the files that a need names. A frame in a dependency or in build
// output is not one of the project's.
func markNamed(n *need, files []*file) {
	files = filter(files, func(f *file) bool { return f.kinds&(neverKept|kindBuilt|kindVendor) == 0 })
	var paths []string
	for _, f := range files {
		paths = append(paths, f.from.inRepo+f.below())
	}
	for i, named := range n.namings(paths) {
		files[i].naming = named
	}
}

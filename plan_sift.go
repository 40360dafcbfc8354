// Which files stay: what is private or waste goes, the rest is put in order, and a
// list takes the first fit of that order.

package main

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"
	"sync/atomic"
)

// A tier is one kind of file.
type tier struct {
	kind kind
	what string // in a report
	noun string // in a map
}

// waste is what nobody should read, in the order in which it goes.
var waste = []tier{
	{kind: kindIgnored, what: "git-ignored files"},
	{kind: kindCopy, what: "other worktrees"},
	{kind: kindOwnText, what: "texts of earlier plans"},
	{kind: kindGenerated, what: "generated files", noun: "generated"},
	{kind: kindBuilt, what: "build output", noun: "built"},
	{kind: kindVendor, what: "vendored code", noun: "vendored"},
	{kind: kindAsset, what: "text assets", noun: "asset"},
}

// tiers is all the rest, in the order in which it goes when there is no need.
var tiers = []tier{
	{kind: kindData, what: "fixtures and data", noun: "data"},
	{kind: kindUpkeep, what: "project files and history", noun: "other"},
	{kind: kindTest, what: "tests", noun: "test"},
	{kind: kindDocs, what: "docs", noun: "doc"},
	{kind: kindExample, what: "examples", noun: "example"},
	{kind: kindTooling, what: "tooling", noun: "tooling"},
	{kind: 0, what: "configuration and other files", noun: "other"},
	{kind: kindCode | kindManifest, what: "source", noun: "source"},
	{kind: kindGuide, what: "README and agent instructions", noun: "doc"},
}

var (
	dataTier   = tierWith(kindData)
	testTier   = tierWith(kindTest)
	sourceTier = tierWith(kindCode)
	guideTier  = tierWith(kindGuide)
)

// tierWith returns the first tier that has one of the kinds.
func tierWith(kinds kind) int {
	if i := slices.IndexFunc(tiers, func(t tier) bool { return t.kind&kinds != 0 }); i >= 0 {
		return i
	}
	return slices.IndexFunc(tiers, func(t tier) bool { return t.kind == 0 })
}

func tierOf(e *Entry) int {
	kinds := e.kinds
	mayBeData := slices.Contains([]string{".json", ".xml", ".yaml", ".yml", ".css", ".html"},
		path.Ext(e.Path))
	switch {
	case kinds&kindGuide != 0:
		kinds = kindGuide
	case kinds&kindManifest != 0:
		kinds = kindManifest
	case mayBeData && e.Bytes > 32<<10: // no one maintains so much configuration by hand
		kinds |= kindData
	}
	return tierWith(kinds)
}

// mainTier returns the tier that stands for source: in a tree with no code, the
// one that it mostly holds.
func mainTier(entries []*Entry) int {
	tokens := make([]int64, guideTier)
	for _, e := range entries {
		t := tierOf(e)
		switch {
		case !e.isCounted() || t == guideTier || e.kinds&wasteKinds != 0:
		case e.kinds&kindCode != 0 && (t == sourceTier || tiers[t].kind == kindTest):
			return sourceTier
		default:
			tokens[t] += e.Tokens
		}
	}
	return slices.Index(tokens, slices.Max(tokens))
}

// The other reasons to leave a file out.
const (
	likelySecret = "likely secrets"
	duplicate    = "exact duplicates"
	noMatch      = "files with no match"
	weakMatch    = "files that barely match"
	weakerMatch  = "weaker matches"
)

// leaveOut returns the files that stay, and gives the others a reason.
func leaveOut(files []*file, why string, goes func(*file) bool) []*file {
	return filter(files, func(f *file) bool {
		if !f.isPinned() && goes(f) {
			f.step = why
		}
		return f.isKept()
	})
}

// leaveOutSecrets first checks the texts of the files, if they may all be handed on.
func leaveOutSecrets(ctx context.Context, lib *library, files []*file) []*file {
	if sum(files)/2 <= lib.budget {
		lib.check(ctx, files...)
	}
	return leaveOut(files, likelySecret, lib.isPrivate)
}

// sift leaves out what is private, and then as much waste as it has to. It reports
// whether the rest can all be kept, at the given cost.
func sift(ctx context.Context, lib *library, files []*file, cost func([]*file) int64) (rest []*file, fits bool) {
	files = leaveOut(files, likelySecret, lib.isPrivate)
	room := lib.budget
	for _, w := range waste {
		if w.kind == kindGenerated { // the first that is not private
			files = leaveOutSecrets(ctx, lib, files)
		}
		if w.kind&neverKept == 0 {
			if lib.need == nil && cost(files) <= room {
				return files, true
			}
			room = lib.aim()
		}
		// If that is all there is, it is what the user came to read.
		if slices.ContainsFunc(files, func(f *file) bool { return f.Tokens > 0 && (f.isPinned() || f.kinds&w.kind == 0) }) {
			files = leaveOut(files, w.what, func(f *file) bool {
				isWanted := f.tier == guideTier && f.depth == 0 || f.share == 1
				return f.kinds&w.kind != 0 && (w.kind&neverKept != 0 || !isWanted)
			})
		}
	}
	if lib.need != nil || cost(files) > room {
		files = leaveOutDuplicates(files)
	}
	return files, lib.need == nil && cost(files) <= room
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

// byScore puts first the file that should go last.
func byScore(a, b *file) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.tier-a.tier, a.depth-b.depth)
}

func inTier(files []*file, tier int) []*file {
	return filter(files, func(f *file) bool { return f.tier == tier })
}

// rankByTier orders files when there is no need. Within the source, a short manifest
// leads, since it says what the project is built with, and then come the important.
func rankByTier(ctx context.Context, lib *library, files []*file, fits bool) []*file {
	source := inTier(files, sourceTier)
	if !fits && (lib.forText || sum(source)+sum(inTier(files, guideTier)) > lib.aim() ||
		slices.ContainsFunc(files, (*file).isPinned)) {
		scoreByImportance(ctx, lib, source, filter(files, func(f *file) bool {
			return f.tier == sourceTier || f.kinds&kindCode != 0
		}))
		for _, f := range source {
			if f.kinds&kindManifest != 0 && f.Tokens <= lib.budget/20 {
				f.score = math.MaxFloat32
			} else if f.kinds&kindManifest != 0 {
				f.score = 0
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *file) int {
		return cmp.Or(b.tier-a.tier, byScore(a, b))
	})
}

// firstFit returns the files that a list keeps: each in turn, if it still fits.
func firstFit(ctx context.Context, lib *library, ranked []*file) []*file {
	ranked = leaveOutSecrets(ctx, lib, ranked)
	pinned := sum(filter(ranked, (*file).isPinned))
	order := filter(ranked, func(f *file) bool { return !f.isPinned() })
	room := lib.aim() - pinned
	if lib.need == nil {
		fitByTier(ctx, lib, order, room)
	} else {
		fit(ctx, lib, order, room, weakerMatch)
	}
	if sum(filter(ranked, (*file).isKept)) == 0 {
		// Any file is better than none: the best that fits the budget, or else the best
		// of all, to be read in ranges.
		upTo := func(room int64) func(*file) bool {
			return func(f *file) bool { return f.Tokens > 0 && f.Tokens <= room && lib.mayHandOn(ctx, f) }
		}
		if best := cmp.Or(find(order, upTo(lib.budget)), find(order, upTo(math.MaxInt64))); best != nil {
			best.step = ""
		}
	}
	return filter(ranked, (*file).isKept)
}

// fit leaves out the files for which there is no room, and returns what the rest take.
func fit(ctx context.Context, lib *library, files []*file, room int64, why string) (spent int64) {
	for _, f := range files {
		switch {
		case f.Tokens > room-spent:
			f.step = why
		case !lib.mayHandOn(ctx, f):
			f.step = likelySecret
		default:
			spent += f.Tokens
		}
	}
	return spent
}

// fitByTier goes down the tiers. No lesser file takes the place of one that could
// have fitted, but if a few large files leave a wide gap, the tiers below share it.
func fitByTier(ctx context.Context, lib *library, ranked []*file, room int64) {
	for i, t := range slices.Backward(tiers) {
		files, allowed := inTier(ranked, i), room
		couldFit := func(f *file) bool { return f.Tokens > 0 && f.Tokens <= allowed }
		if source := inTier(ranked, i-1); i == guideTier && slices.ContainsFunc(source, couldFit) {
			allowed = guideShare(lib.budget, room, sum(source))
		}
		if i == sourceTier { // a file of over half the budget would leave no view of the rest
			isLarge := func(f *file) bool { return f.Tokens > lib.budget/2 }
			large := filter(files, isLarge)
			files = append(slices.DeleteFunc(files, isLarge), large...)
		}
		room -= fit(ctx, lib, files, allowed, t.what)
		gone := filter(files, func(f *file) bool { return f.step == t.what })
		if i != guideTier && gone != nil && (slices.ContainsFunc(gone, couldFit) || room <= lib.budget/10) {
			// An empty __init__.py says nothing of a package that is not there.
			leaveOut(files, t.what, func(f *file) bool { return f.Tokens == 0 })
			room = -1
		}
	}
}

// guideShare returns the room for the README and agent instructions: what the
// source leaves, and at least a fifth of the budget.
func guideShare(budget, room, sourceTokens int64) int64 {
	return min(room, max(budget/5, room-sourceTokens))
}

// standsForDirectory holds the names of files that are known by their directory's.
var standsForDirectory = []string{"__init__", "index", "mod"}

// scoreByImportance scores source by its size, its depth, and how many files of
// code mention its name. A name is shared among the files that have it.
func scoreByImportance(ctx context.Context, lib *library, source, code []*file) {
	type name struct {
		files    int
		mentions atomic.Int64
	}
	names := map[uint64]*name{}
	var mayBeName [1 << 16]bool // which spares most words the map
	for _, f := range source {
		key := moduleName(f)
		names[key] = cmp.Or(names[key], &name{})
		names[key].files++
		mayBeName[key>>48] = true
	}
	inParallel(ctx, 0, code, func(f *file) {
		if f.from.isStdin {
			return
		}
		mentioned := map[*name]bool{}
		lib.reread(ctx, f, func(_, text []byte, _ bool) {
			eachIdentifier(text, func(word uint64) {
				if !mayBeName[word>>48] {
					return
				}
				if n := names[word]; n != nil && !mentioned[n] {
					mentioned[n] = true
					n.mentions.Add(1)
				}
			})
		})
	})
	for _, f := range source {
		n := names[moduleName(f)]
		mentions := float64(n.mentions.Load()) / float64(n.files)
		f.score = math.Log(2+mentions) * math.Sqrt(float64(f.Tokens)/float64(1+f.depth))
	}
}

// moduleName returns the word by which other code would know a file.
func moduleName(f *file) (name uint64) {
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	if slices.Contains(standsForDirectory, stem) {
		stem = path.Base(path.Dir(f.Path))
	}
	eachIdentifier([]byte(stem), func(word uint64) { name = 31*name + word })
	return name
}

// eachIdentifier shows a hash of each one in lower case and without _ and -, so that
// user_store.rb, user-store.ts and UserStore are all one word.
func eachIdentifier(text []byte, use func(word uint64)) {
	var word uint64
	for _, b := range text {
		switch {
		case asciiClasses[b] != notInWord:
			word = (word + uint64(b|0x20)) * 0x9E3779B97F4A7C15
		case b != '_' && b != '-' && word != 0:
			use(word)
			word = 0
		}
	}
	if word != 0 {
		use(word)
	}
}

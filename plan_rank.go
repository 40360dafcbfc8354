// The order of the files. For a need there are two passes: the scan's hits choose a few
// dozen candidates, those are read, and a table of features gives each a probability,
// from which its blocks take their worth. With no need, files go by tier and importance.

package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
)

// features are all that a candidate's probability depends on. docs/plan.md says how
// the weights were fitted. A relative feature is divided by its largest value among
// the candidates.
var features = []struct {
	weight     float64
	isRelative bool
	of         func(*candidate) float64
}{
	{12, false, (*candidate).isAskedFor}, // not fitted: this one outweighs the rest
	{6, false, (*candidate).isOnlyPlace}, // nor this
	{4, false, (*candidate).isOfAskedKind},
	{4, false, (*candidate).isSource},
	{2.4, false, (*candidate).directoryMatch},
	{2.0, true, (*candidate).pathMatch},
	{2.0, true, (*candidate).bestBlocks},
	{1.7, true, (*candidate).exactWords},
	{1.4, false, (*candidate).isMentioned},
	{1.3, true, (*candidate).definedNames},
	{1.1, true, (*candidate).titleTerms},
	{1.0, false, (*candidate).bestSibling},
	{1.0, true, (*candidate).bestDefinition},
	{0.8, true, (*candidate).bestCode},
	{0.5, false, (*candidate).rareTerms},
	{0.5, false, (*candidate).branching},
	{0.5, true, (*candidate).pairs},
}

// The worth of blocks. One that only matches words has its share of its file's
// worth, which follows its probability, so all of those together are worth 1 or so.
const (
	placeWorth = 2     // more for a block at one of the need's places
	nameWorth  = 1     // and for the definition of a name that it gives
	laterWorth = 0.005 // for the best test and lesser names, which come after the likely fix

	mostDefiners = 2   // a name that more files define is not exact
	namedLines   = 100 // of a long definition, that come first
)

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
		if named.places != nil {
			n.placed++
		}
	}
}

// followPlaces adds to a log or a diff the names that it only points at: those of
// the definitions that a diff changes, and those that the code at a fault calls.
func followPlaces(ctx context.Context, lib *library, files []*file) {
	const mostFiles = 200
	n := lib.need
	if !n.isOutput() || slices.ContainsFunc(files, func(f *file) bool { return f.searched }) {
		return // a stream has been searched already, and cannot be again
	}
	n.changedNames = map[string]bool{}
	for _, f := range lib.read(ctx, first(filter(files, func(f *file) bool { return f.places != nil }), mostFiles)) {
		for _, h := range f.definitionsAtPlaces() {
			switch {
			case f.change == nil:
				n.passages = append(n.passages, callsIn(f.text.linesOf(span{h.line + 1, h.last}))...)
			case f.tier == sourceTier && !n.changedNames[h.name]:
				n.changedNames[h.name] = true
				n.passages = append(n.passages, passage{h.name, saidInTitle / 2})
			}
		}
		f.text = nil // its blocks were matched against too few terms
	}
	n.addTerms()
}

// definitionsAtPlaces returns the innermost around each place.
func (f *file) definitionsAtPlaces() (heads []head) {
	all, places := f.text.heads, f.places
	for i, h := range all {
		for len(places) > 0 && places[0].last < h.first {
			places = places[1:]
		}
		own := span{h.first, h.last}
		if i+1 < len(all) && all[i+1].depth > h.depth && h.lines() > namedLines/2 {
			own.last = all[i+1].first - 1
		}
		if len(places) > 0 && places[0].first <= own.last {
			heads = append(heads, h)
		}
	}
	return heads
}

var callSyntax = lazyRegexp(`[\pL_][\pL\pN_]*\(`)

func callsIn(code string) (names []passage) {
	for _, name := range callSyntax().FindAllString(code, 40) {
		names = append(names, passage{name, saidInProse})
	}
	return names
}

// rankByNeed returns the files that bear on the need, the best first, or nil.
func rankByNeed(ctx context.Context, lib *library, files []*file) []*file {
	const leastScore, leastProbability = 0.15, 0.01 // a file below both barely matches
	lib.search(ctx, filter(files, func(f *file) bool { return !f.searched }))
	scoreByHits(lib.need, files)
	files = leaveOut(files, noMatch, func(f *file) bool { return f.score == 0 })
	slices.SortStableFunc(files, byScore)
	if len(files) == 0 || files[0].score == 0 {
		return nil
	}
	best := files[0].score
	all := newCandidates(ctx, lib.need, lib.read(ctx, chooseCandidates(files, lib.budget)))
	// No other file can vie for a diff's words with those that it changes, or for a
	// log's with the tests that failed. Their places are shown anyway.
	const ownShare = 0.1
	isOwn := func(c *candidate) bool {
		return c.change != nil || lib.need.isOutput() && c.tier == testTier && c.places != nil
	}
	own := filter(all, isOwn)
	setProbabilities(own, ownShare)
	setProbabilities(slices.DeleteFunc(slices.Clone(all), isOwn), 1-ownShare*oneIf(own != nil))
	valueBlocks(all)
	slices.SortStableFunc(files, func(a, b *file) int {
		changedFirst := cmp.Compare(oneIf(b.change != nil), oneIf(a.change != nil))
		return cmp.Or(changedFirst, cmp.Compare(b.probability, a.probability))
	})
	files = leaveOut(files, likelySecret, lib.isPrivate)
	return leaveOut(files, weakMatch, func(f *file) bool {
		return f.score < leastScore*best && f.probability < leastProbability && f.places == nil && f.change == nil
	})
}

func isCandidate(f *file) bool { return f.probability > 0 }

// scoreByHits gives each term its IDF, and each file a rough score: BM25 over its
// text, and more for its path and for names that it defines.
func scoreByHits(n *need, files []*file) {
	var count, length float64
	for _, f := range files {
		if f.tier == dataTier { // its words are those of anything
			continue
		}
		count++
		length += float64(f.length)
		for _, h := range f.hits {
			n.terms[h.term].holders++
			if f.tier == sourceTier {
				n.terms[h.term].sourceHolders++
			}
		}
	}
	n.setRarity(count, max(length/max(count, 1), 1))
	s := n.newSearch()
	for _, f := range files {
		s.write([]byte(f.below()))
		f.score = n.bm25(f.hits, f.length, 1.2, 0.3) + f.share + oneIf(f.change != nil)
		for _, h := range f.hits {
			n.terms[h.term].isFound = true
			if h.isDefined {
				f.score += n.terms[h.term].weight / 2
			}
		}
		for _, h := range s.take() {
			n.terms[h.term].isFound = true
			f.score += n.terms[h.term].weight / 2
		}
	}
}

// chooseCandidates takes the best few of each group, as many more as would fill the
// budget, and the first that defines each name.
func chooseCandidates(ranked []*file, budget int64) []*file {
	room := map[string]int{"named": 40, "source": 30, "test": 4, "other": 4}
	definers := map[uint16]int{}
	var length int64
	return filter(ranked, func(f *file) bool {
		group := "other"
		switch {
		case f.share > 0.3 || f.change != nil:
			group = "named"
		case f.tier == sourceTier:
			group = "source"
		case f.tier == testTier:
			group = "test"
		}
		room[group]--
		isChosen := room[group] >= 0 || length/4 < budget || f.isPinned() || f.inTitle ||
			f.change != nil && room[group] > -200
		for _, h := range f.hits {
			if h.isDefined && (f.tier == sourceTier || definers[h.term] == 0) {
				definers[h.term]++
				isChosen = isChosen || definers[h.term] <= mostDefiners && len(definers) < 50
			}
		}
		if isChosen {
			length += f.length
		}
		return isChosen
	})
}

// A candidate is a file with what the scan did not find out about it.
type candidate struct {
	*file
	n        *need
	bm25     float64        // beside the best candidate's,
	bestBM25 float64        // which is this
	sibling  float64        // the best bm25 of other source in its directory
	words    map[string]int // uses of the need's exact words
	names    []string       // of the need, that it defines
	defined  []head         // and their definitions
	ifs      int
	isBundle bool
}

func newCandidates(ctx context.Context, n *need, files []*file) []*candidate {
	all := make([]*candidate, len(files))
	best := math.SmallestNonzeroFloat32
	for i, f := range files {
		all[i] = &candidate{file: f, n: n, bm25: n.bm25(f.hits, f.length, 2, 0.75), words: map[string]int{}}
		best = max(best, all[i].bm25)
	}
	inParallel(ctx, 0, all, func(c *candidate) {
		c.bm25, c.bestBM25 = c.bm25/best, best
		c.countWords()
		if c.from.isStdin { // it was split before the terms had their IDF
			n.match(c.text.blocks, nil)
			c.text.weigh(c.text.blocks)
		}
	})
	markBundles(all)
	markDefiners(n, all)
	markSiblings(all)
	return all
}

func (c *candidate) countWords() {
	for _, b := range c.text.blocks {
		for line := range strings.Lines(b.text) {
			for start, end := range wordsIn(line, isNameByte) {
				if word := line[start:end]; word == "if" && !isComment(strings.TrimSpace(line)) {
					c.ifs++
				} else if c.n.words[word] != nil {
					c.words[word]++
				}
			}
		}
	}
}

// markBundles finds the files that are others joined together: they hold nearly all
// the definitions of two or more that are much smaller.
func markBundles(all []*candidate) {
	type definition struct {
		signature string
		lines     int
	}
	holders := map[definition][]*candidate{}
	for _, c := range all {
		for _, h := range c.text.heads {
			d := definition{h.signature, h.lines()}
			if d.lines > 3 && len(holders[d]) < 8 && !slices.Contains(holders[d], c) {
				holders[d] = append(holders[d], c)
			}
		}
	}
	parts := map[*candidate]int{}
	for _, c := range all {
		shared := map[*candidate]int{}
		for _, h := range c.text.heads {
			for _, other := range holders[definition{h.signature, h.lines()}] {
				shared[other]++
			}
		}
		for other, count := range shared {
			if shared[c] >= 2 && 5*count >= 4*shared[c] && other.length > 2*c.length {
				parts[other]++
				other.isBundle = parts[other] >= 2
			}
		}
	}
}

// markDefiners notes which of the need's names each file defines. Where source
// defines one, a test's double does not count.
func markDefiners(n *need, all []*candidate) {
	inSource := map[string]bool{}
	for _, isSource := range []float64{1, 0} {
		for _, c := range all {
			if c.isSource() != isSource || c.isBundle || c.text.format == proseFormat {
				continue
			}
			for _, h := range c.text.heads {
				w := n.words[h.name]
				if w == nil || !w.isName || h.isPrototype() || isSource == 0 && inSource[h.name] {
					continue
				}
				c.defined = append(c.defined, h)
				if !slices.Contains(c.names, h.name) {
					c.names = append(c.names, h.name)
					inSource[h.name] = isSource == 1
					w.definers++
				}
			}
		}
	}
}

func markSiblings(all []*candidate) {
	source := filter(all, func(c *candidate) bool { return c.isSource() == 1 })
	slices.SortStableFunc(source, func(a, b *candidate) int { return cmp.Compare(b.bm25, a.bm25) })
	best := map[string]*candidate{}
	for _, c := range source {
		dir := path.Dir(c.Path)
		best[dir] = cmp.Or(best[dir], c)
		if best[dir] != c {
			c.sibling = best[dir].bm25
			best[dir].sibling = max(best[dir].sibling, c.bm25)
		}
	}
}

// isAskedFor holds if the title names the file, or is a name that only it defines.
func (c *candidate) isAskedFor() float64 {
	return oneIf(c.inTitle || slices.Contains(c.names, c.n.title) && c.n.words[c.n.title].definers == 1)
}

// kindWords are those by which a title says that it is not about source.
var kindWords = map[kind]func() *regexp.Regexp{
	kindTest:  lazyRegexp(`(?i)\b(?:tests?|specs?|benchmarks?)\b|\btest_|(?-i:\bTest[A-Z]|[a-z]Tests?\b)`),
	kindDocs:  lazyRegexp(`(?i)\b(?:docs?|documentation|guide|tutorial)\b`),
	kindGuide: lazyRegexp(`(?i)\b(?:docs?|documentation|readme)\b`),
	kindData:  lazyRegexp(`(?i)\b(?:translations?|locales?|language|fixtures?)\b`),
}

func (c *candidate) isOfAskedKind() float64 {
	words := kindWords[tiers[c.tier].kind]
	return oneIf(words != nil && !c.n.isOutput() && words().MatchString(c.n.title))
}

func (c *candidate) isSource() float64 {
	return oneIf(c.tier == sourceTier && c.kinds&kindManifest == 0 && !c.isBundle)
}

func (c *candidate) isMentioned() float64 { return math.Sqrt(c.share) }

func (c *candidate) isOnlyPlace() float64 {
	return oneIf(c.places != nil && c.n.placed == 1 && !c.n.isOutput())
}

func (c *candidate) bestSibling() float64 { return c.sibling }

func (c *candidate) directoryMatch() float64 {
	return min(c.n.weightIn(path.Dir(c.below()))/c.bestBM25, 1)
}

func (c *candidate) pathMatch() float64 {
	return c.n.weightIn(strings.TrimSuffix(c.below(), path.Ext(c.Path)))
}

// exactWords is BM25 over identifiers as the need spells them.
func (c *candidate) exactWords() (total float64) {
	for _, name := range slices.Sorted(maps.Keys(c.words)) { // in order, so that the sum is always the same
		w := c.n.words[name]
		total += math.Pow(w.said, 0.85) * w.whole.idf * c.n.saturation(float64(c.words[name]), c.length, 2, 0.75)
	}
	return total
}

func (c *candidate) definedNames() (total float64) {
	for _, name := range c.names {
		total += 1 / float64(c.n.words[name].definers)
	}
	return total
}

func (c *candidate) bestBlocks() (total float64) {
	best := slices.SortedFunc(slices.Values(c.text.blocks), func(a, b *block) int {
		return cmp.Compare(b.match, a.match)
	})
	for _, b := range first(best, 4) {
		total += b.match
	}
	return total
}

// bestCode discounts comments, since a page of them can hold all of a need's words.
func (c *candidate) bestCode() (best float64) {
	for _, b := range c.text.blocks {
		best = max(best, b.match*(1-b.comments))
	}
	return best
}

func (c *candidate) bestDefinition() (best float64) {
	for _, b := range c.text.blocks {
		best = max(best, b.defines)
	}
	return best
}

func (c *candidate) sumOverTerms(of func(*term) float64) (total float64) {
	for _, h := range c.hits {
		total += of(c.n.terms[h.term])
	}
	return total
}

func (c *candidate) rareTerms() float64 {
	return math.Log1p(c.sumOverTerms(func(t *term) float64 {
		return math.Log1p(t.said/2) / float64(max(t.sourceHolders, 1))
	}))
}

func (c *candidate) titleTerms() float64 {
	return c.sumOverTerms(func(t *term) float64 { return t.weight * oneIf(t.said >= saidInTitle) })
}

func (c *candidate) pairs() float64 {
	return c.sumOverTerms(func(t *term) float64 { return t.weight * oneIf(t.second != "") })
}

// branching is low for declarations and tables, where few fixes are.
func (c *candidate) branching() float64 {
	return math.Log(float64(1+c.ifs) / (float64(c.length)/4 + 200))
}

// featureValues returns a row for each feature, and in it a value for each candidate.
func featureValues(all []*candidate) (rows [][]float64) {
	for _, feature := range features {
		row, largest := make([]float64, len(all)), 0.0
		for i, c := range all {
			row[i] = feature.of(c)
			largest = max(largest, row[i])
		}
		for i := range row {
			if feature.isRelative && largest > 0 {
				row[i] /= largest
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// setProbabilities takes the softmax of the weighted features.
func setProbabilities(all []*candidate, sum float64) {
	rows, total := featureValues(all), 0.0
	for i, c := range all {
		score := 0.0
		for k, feature := range features {
			score += feature.weight * rows[k][i]
		}
		c.probability = math.Exp(score)
		total += c.probability
	}
	for _, c := range all {
		c.probability *= sum / total
	}
}

// valueBlocks turns each block's worth within its file into its worth among all.
func valueBlocks(all []*candidate) {
	var bestTest *block
	for _, c := range all {
		// However sure the first file is, others with the same words show how it is used.
		worth := math.Pow(c.probability, 1.5) + 0.005*c.bm25*c.bm25*(0.2+c.isSource())
		around, tests := c.definitionsAtPlaces(), c.text.ownTests()
		for _, b := range c.text.blocks {
			if tests.first <= b.first && b.last <= tests.last+1 && !kindWords[kindTest]().MatchString(c.n.title) {
				b.worth /= 10
			}
			b.worth = b.worth*worth + max(c.worthOfPlaces(b, around), c.worthOfNames(b), c.worthOfUses(b))
			if c.tier == testTier && b.match > 0 && (bestTest == nil || b.worth > bestTest.worth) {
				bestTest = b
			}
		}
	}
	if bestTest != nil {
		bestTest.worth = max(bestTest.worth, laterWorth)
	}
	dropCopies(all)
}

// worthOfPlaces is for a block at a place, and for the rest of a definition that a
// diff changes. What a diff holds whole, or changes outside the source, counts less.
func (c *candidate) worthOfPlaces(b *block, around []head) float64 {
	isAround := slices.ContainsFunc(around, func(h head) bool {
		return h.lines() <= namedLines && b.overlaps(span{h.line, h.last})
	})
	switch {
	case c.n.task.format == logFormat && c.tier == testTier && !b.overlaps(c.latest):
		return 4 * laterWorth * oneIf(b.isPlace) // one fault may fail many tests
	case c.change == nil:
		return placeWorth * oneIf(b.isPlace)
	case !b.isPlace && !isAround:
		return 0
	case c.change.isNew:
		return laterWorth
	case c.tier != sourceTier:
		return 4 * laterWorth * oneIf(c.kinds&kindCode != 0)
	}
	return placeWorth
}

// worthOfUses is for a block that uses a name which a diff changes. The fewer files
// use it, the likelier each is to need a change too.
func (c *candidate) worthOfUses(b *block) (worth float64) {
	if c.n.changedNames == nil || b.match == 0 || c.kinds&kindCode == 0 {
		return 0
	}
	for start, end := range wordsIn(b.text, isNameByte) {
		if name := b.text[start:end]; c.n.changedNames[name] && c.n.words[name] != nil {
			worth = max(worth, 0.5*(0.2+c.isSource())/math.Pow(float64(max(c.n.words[name].whole.holders, 1)), 1.5))
		}
	}
	return worth
}

// worthOfNames is for a block that defines a name of the need's. An issue gives many
// names only to show how the fault is met, so those outside its title count less.
func (c *candidate) worthOfNames(b *block) (worth float64) {
	for _, h := range c.defined {
		switch w := c.n.words[h.name]; {
		case w.definers > mostDefiners || !b.overlaps(span{h.line, min(h.last, h.line+namedLines)}):
		case h.name == c.n.title || w.said >= saidInTitle && h.lines() <= namedLines:
			return nameWorth
		case c.n.task.format == logFormat && c.tier == sourceTier && h.lines() <= namedLines:
			worth = 10 * laterWorth
		case h.lines() <= namedLines && len(partsOf(h.name)) > 1:
			worth = laterWorth
		}
	}
	return worth
}

// dropCopies gives the worth of equal blocks to the one in the smallest file. A
// bundle's blocks are all copies, wherever they were cut.
func dropCopies(all []*candidate) {
	kept := map[string]*block{}
	for _, c := range slices.SortedStableFunc(slices.Values(all), func(a, b *candidate) int {
		return cmp.Compare(a.length, b.length)
	}) {
		for _, b := range slices.SortedFunc(slices.Values(c.text.blocks), byWorth) {
			switch same := kept[b.text]; {
			case b.isPlace || c.text.form != "":
			case same != nil:
				same.worth, b.worth = max(same.worth, b.worth), 0
			case c.isBundle && !c.inTitle:
				b.worth = 0
			default:
				kept[b.text] = b
			}
		}
	}
}

// rankByTier orders files when there is no need. Within the source, a short manifest
// leads, since it says what the project is built with, and then come the important.
func rankByTier(ctx context.Context, lib *library, files []*file, fits bool) []*file {
	source := inTier(files, sourceTier)
	if !fits && (lib.forText || sumTokens(source)+sumTokens(inTier(files, guideTier)) > lib.aim() ||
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
		case isAlphanumeric(b):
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

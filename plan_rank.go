// The order of the files. For a need there are two passes: the scan's hits choose a few
// dozen candidates, those are read, and a table of features gives each a probability,
// from which its passages take their worth. With no need, files go by tier and importance.

package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"path/filepath"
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
	{1.8, true, (*candidate).pathMatch},
	{2.6, true, (*candidate).bestPassages},
	{1.9, true, (*candidate).exactWords},
	{1.2, false, (*candidate).isMentioned},
	{1.3, true, (*candidate).definedNames},
	{1.1, true, (*candidate).titleTerms},
	{1.0, true, (*candidate).bestDefinition},
	{0.9, false, (*candidate).rareTerms},
	{0.5, false, (*candidate).branching},
}

const (
	mostDefiners = 2   // a name that more files define is not exact
	namedLines   = 100 // of a long definition, that come first
)

// markNamed finds the files that a need names. A frame in a dependency or in build
// output is not one of the project's.
func (p *planner) markNamed(entries []*Entry, files []*file) {
	files = filter(files, func(f *file) bool { return f.kinds&(neverKept|kindBuilt|kindVendor) == 0 && !f.isSecret })
	var paths, elsewhere []string
	byPath := map[string]*file{}
	for _, f := range files {
		name := f.from.inRepo + f.below()
		byPath[name], byPath[f.below()], byPath[path.Clean(filepath.ToSlash(f.disk()))] = f, cmp.Or(byPath[f.below()], f), f
		if path.IsAbs(f.Path) {
			name = f.Path
		}
		paths = append(paths, name)
	}
	for _, e := range filter(entries, func(e *Entry) bool { return e.isDir && len(elsewhere) < 100 }) {
		elsewhere = append(elsewhere, e.below())
	}
	if p.need.task.format != diffFormat {
		for i, named := range p.need.namings(paths, first(elsewhere, 100)) {
			files[i].naming = named
			p.need.placed += min(len(named.places), 1)
		}
	}
	for _, c := range slices.Backward(p.need.task.changes) { // of a series of commits, the first is the latest
		if f := cmp.Or(byPath[c.path], byPath[c.names[1]]); f != nil && !c.isGone && !c.isWaste() {
			f.change = c
		}
	}
}

// followPlaces adds to a log or a diff the names that it only points at: those of
// the definitions that a diff changes, and those that the code at a fault calls.
func (p *planner) followPlaces(ctx context.Context, files []*file) {
	const mostFiles = 200
	files = filter(files, func(f *file) bool { return f.change != nil || f.places != nil && p.need.isOutput() })
	for _, f := range p.read(ctx, first(files, mostFiles)) {
		if f.change != nil {
			p.need.followChange(f)
		} else {
			p.need.followFaults(f)
		}
	}
}

func (n *need) followChange(f *file) {
	f.places, f.isApplied = n.task.placesIn(f.text, f.change)
	if f.tier != sourceTier {
		return
	}
	for _, d := range f.defsAtPlaces() {
		n.remarks = append(n.remarks, remark{d.name, saidInTitle / 2})
	}
}

// followFaults takes the calls in the lines that lead up to each.
func (n *need) followFaults(f *file) {
	const mostPlaces, leadUp = 40, 15
	for _, place := range first(f.places, mostPlaces) {
		at := spanOf(f.text.numbered(place))
		if d := f.text.around(at, hasBody); d.name != "" {
			n.addCalls(callsIn(joined(f.text.in(span{max(d.head+1, at.first-leadUp), at.last}))))
		}
	}
}

// defsAtPlaces returns the innermost around each, once.
func (f *file) defsAtPlaces() (defs []def) {
	for _, place := range f.places {
		for _, l := range f.text.numbered(place) {
			if n := len(defs); n > 0 && defs[n-1].isFunction() && defs[n-1].holds(span{l.index, l.index}) {
				continue
			}
			if d := f.text.around(span{l.index, l.index}, anyDef); d.name != "" && (defs == nil || defs[len(defs)-1] != d) {
				defs = append(defs, d)
			}
		}
	}
	return defs
}

// rankByNeed returns the files that bear on the need, the best first, and the candidates among them.
func (p *planner) rankByNeed(ctx context.Context, files []*file) ([]*file, []*candidate) {
	const leastScore, leastProbability = 0.15, 0.01 // a file below both barely matches
	p.search(ctx, files)
	var chosen []*file
	for isSettled := false; !isSettled; {
		scoreByHits(p.need, files)
		slices.SortStableFunc(files, byScore)
		chosen = chooseCandidates(filter(files, func(f *file) bool { return f.score > 0 }), p.budget)
		p.read(ctx, chosen)
		isSettled = !p.forgetSecrets(chosen)
	}
	files = leaveOut(files, noMatch, func(f *file) bool { return f.score == 0 })
	if len(files) == 0 || files[0].score == 0 {
		return nil, nil
	}
	best := files[0].score
	all := newCandidates(ctx, p.need, p.read(ctx, chosen))
	// No other file can vie for a diff's words with those that it changes, or for a
	// log's with the tests that failed. Their places are shown anyway.
	const ownShare = 0.1
	isOwn := func(c *candidate) bool {
		return p.need.isOutput() && (c.change != nil || c.tier == testTier && c.places != nil)
	}
	own := filter(all, isOwn)
	setProbabilities(own, ownShare)
	setProbabilities(slices.DeleteFunc(slices.Clone(all), isOwn), 1-ownShare*oneIf(own != nil))
	slices.SortStableFunc(files, func(a, b *file) int {
		changedFirst := cmp.Compare(oneIf(b.change != nil), oneIf(a.change != nil))
		return cmp.Or(changedFirst, cmp.Compare(b.probability, a.probability))
	})
	files = leaveOut(files, likelySecret, p.isPrivate)
	return leaveOut(files, weakMatch, func(f *file) bool {
		return f.score < leastScore*best && f.probability < leastProbability && f.places == nil && f.change == nil
	}), all
}

// forgetSecrets searches the texts that turn out to have masks again, since a hit in
// a secret would confirm a guess. It reports whether any of them loses a term.
func (p *planner) forgetSecrets(files []*file) (hasChanged bool) {
	for _, f := range filter(files, func(f *file) bool { return f.text != nil && f.text.isMasked }) {
		before := len(f.hits)
		f.hits = nil
		p.searchIn(f, []byte(strings.ReplaceAll(joined(f.text.lines), maskMark, " ")))
		hasChanged = hasChanged || len(f.hits) < before
	}
	return hasChanged
}

// scoreByHits gives each term its IDF, and each file a rough score: BM25 over its
// text, and more for its path and for names that it defines.
func scoreByHits(n *need, files []*file) {
	var count, length float64
	for _, t := range n.terms {
		t.holders, t.sourceHolders, t.isFound = 0, 0, false
	}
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
				isChosen = isChosen || definers[h.term] <= mostDefiners && len(definers) < 200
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
	words    map[string]int // uses of the need's exact words
	names    []string       // of the need, that it defines
	defined  []def          // and their definitions
	passages []passage
	tests    span // that it keeps beside its code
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
		c.passages, c.tests = passagesOf(c.text, n, c.places), c.text.ownTests()
	})
	markBundles(all)
	markDefiners(n, all)
	return all
}

func (c *candidate) countWords() {
	for _, l := range c.text.lines {
		for start, end := range wordsIn(l.text, isNameByte) {
			if word := l.text[start:end]; word == "if" && !isComment(l.trimmed()) {
				c.ifs++
			} else if c.n.words[word] != nil {
				c.words[word]++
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
		for _, h := range c.text.defs {
			d := definition{h.signature, h.body().size()}
			if d.lines > 3 && len(holders[d]) < 8 && !slices.Contains(holders[d], c) {
				holders[d] = append(holders[d], c)
			}
		}
	}
	parts := map[*candidate]int{}
	for _, c := range all {
		shared := map[*candidate]int{}
		for _, h := range c.text.defs {
			for _, other := range holders[definition{h.signature, h.body().size()}] {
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
			isListed := map[string]bool{}
			if c.isSource() != isSource || c.isBundle || c.text.format == proseFormat {
				continue
			}
			for _, h := range c.text.defs {
				w := n.words[h.name]
				if w == nil || !w.isName || h.isPrototype() || isSource == 0 && inSource[h.name] {
					continue
				}
				c.defined = append(c.defined, h)
				if !isListed[h.name] {
					isListed[h.name] = true
					c.names = append(c.names, h.name)
					inSource[h.name] = isSource == 1
					w.definers++
				}
			}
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
	return oneIf(c.places != nil && c.n.placed == 1 && c.change == nil)
}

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

func (c *candidate) bestPassages() (total float64) {
	best := slices.SortedFunc(slices.Values(c.passages), func(a, b passage) int { return cmp.Compare(b.match, a.match) })
	for _, b := range first(best, 4) {
		total += b.match
	}
	return total
}

func (c *candidate) bestDefinition() (best float64) {
	for _, b := range c.passages {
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

// rankByTier orders files when there is no need. Within the source, a short manifest
// leads, since it says what the project is built with, and then come the important.
func (p *planner) rankByTier(ctx context.Context, files []*file, fits bool) []*file {
	source := inTier(files, sourceTier)
	if !fits && (p.forText || sumTokens(source)+sumTokens(inTier(files, guideTier)) > p.aim() ||
		slices.ContainsFunc(files, (*file).isPinned)) {
		p.scoreByImportance(ctx, source, filter(files, func(f *file) bool {
			return f.tier == sourceTier || f.kinds&kindCode != 0
		}))
		for _, f := range filter(source, func(f *file) bool { return f.kinds&kindManifest != 0 }) {
			f.score = math.MaxFloat32 * oneIf(f.Tokens <= p.budget/20)
		}
	}
	// A file that would leave no view of the rest comes after the source.
	place := func(f *file) int {
		if !fits && !p.forText && (f.tier == guideTier && f.Tokens > p.budget/5 || f.tier == sourceTier && f.Tokens > p.budget/2) {
			return 2*sourceTier - 1
		}
		return 2 * f.tier
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *file) int {
		return cmp.Or(place(b)-place(a), byScore(a, b))
	})
}

// standsForDirectory holds the names of files that are known by their directory's.
var standsForDirectory = []string{"__init__", "index", "mod"}

// scoreByImportance scores source by its size, its depth, and how many files of
// code mention its name. A name is shared among the files that have it.
func (p *planner) scoreByImportance(ctx context.Context, source, code []*file) {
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
		f.reread(ctx, func(in *input) {
			eachIdentifier(in.text, func(word uint64) {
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

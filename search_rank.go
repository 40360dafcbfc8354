// The order of the files. For a need there are two passes: the scan's hits choose a few
// dozen candidates, those are read, and a table of features gives each a probability,
// from which its passages take their worth. With no need, files go by tier and importance.

package main

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// features are all that a candidate's probability depends on. docs/plan.md says how
// the weights were fitted. A relative feature is divided by its largest value among
// the candidates.
var features = []struct {
	weight     float64
	isRelative bool
	of         func(*candidate) float64
}{
	{12, false, (*candidate).isAskedFor}, // the first five are set by hand
	{6, false, (*candidate).isOnlyPlace},
	{5, false, (*candidate).isOfAskedKind},
	{5, false, (*candidate).isSource},
	{1.2, false, (*candidate).isMentioned},
	{2.6, true, (*candidate).bestChunks},
	{2.3, true, (*candidate).roughScore},
	{1.9, true, (*candidate).exactWords},
	{1.8, true, (*candidate).pathMatch},
	{1.8, false, (*candidate).directoryMatch},
	{1.3, true, (*candidate).bestDefinition},
	{1.2, true, (*candidate).definedNames},
	{0.5, false, (*candidate).branching},
}

const (
	maxDefiningFiles = 2   // a name that more files define is not exact
	namedLines       = 100 // of a long definition, that come first
)

// markNamed finds the files that a need names. A frame in a dependency or in build
// output is not one of the project's.
func (p *planner) markNamed(entries []*Entry, files []*file) {
	files = filter(files, func(f *file) bool { return !f.is(neverKept|kindBuilt|kindVendor) && !f.isSecret })
	var paths, elsewhere []string
	byPath := map[string]*file{}
	for _, f := range files {
		name := f.from.inRepo + f.below()
		if p.query.input.changes != nil {
			byPath[f.below()] = cmp.Or(byPath[f.below()], f)
			byPath[name] = f
			byPath[path.Clean(filepath.ToSlash(f.disk()))] = f
		}
		if path.IsAbs(f.Path) {
			name = f.Path
		}
		paths = append(paths, name)
	}
	for _, e := range entries {
		if e.isDir {
			elsewhere = append(elsewhere, "/"+pathSpelling(e.below())+"/")
		}
	}
	if p.query.input.format != diffFormat {
		for i, named := range p.query.references(paths, first(elsewhere, 100)) {
			files[i].fileReference = named
			p.query.placed += min(len(named.locations), 1)
		}
	}
	for _, c := range slices.Backward(p.query.input.changes) { // of a series of commits, the first is the latest
		if f := cmp.Or(byPath[c.path], byPath[c.names[1]]); f != nil && !c.isDeleted && !c.isNoise() {
			f.change = c
		}
	}
}

// followPlaces adds to a log or a diff the names that it only points at: those of
// the definitions that a diff changes, and those that the code at a fault calls.
func (p *planner) followPlaces(files []*file) {
	const mostFiles, mostPlaces, leadUp = 200, 40, 15
	n := p.query
	files = filter(files, func(f *file) bool { return f.change != nil || f.locations != nil && n.isOutput() })
	for _, f := range p.read(first(files, mostFiles)) {
		for _, location := range first(f.locations, mostPlaces) { // a diff's files have none yet
			at := spanOf(f.source.numbered(location))
			if d := f.source.around(at, hasBody); d.name != "" {
				n.addCalls(callsIn(f.source.cut(span{max(d.head+1, at.first-leadUp), at.last})))
			}
		}
		if f.change == nil {
			continue
		}
		f.locations, f.isApplied = n.input.locationsIn(f.source, f.change)
		for _, d := range f.defsAtPlaces() {
			if f.category == sourceCategory {
				n.addLine(d.name, titleWeight/2)
			}
		}
	}
}

// defsAtPlaces returns the innermost around each, once.
func (f *file) defsAtPlaces() (defs []symbol) {
	for _, location := range f.locations {
		for _, l := range f.source.numbered(location) {
			if final(defs).isFunction() && final(defs).holds(l.at()) {
				continue
			}
			if d := f.source.around(l.at(), anyDef); d.name != "" && d != final(defs) {
				defs = append(defs, d)
			}
		}
	}
	return defs
}

// rankByNeed returns the files that bear on the need, the best first, and the candidates among them.
func (p *planner) rankByNeed(files []*file) ([]*file, []*candidate) {
	const leastScore, leastProbability = 0.15, 0.01 // a file below both barely matches
	p.search(files)
	var chosen []*file
	for isSettled := false; !isSettled; {
		scoreByHits(p.query, files)
		slices.SortStableFunc(files, byScore)
		chosen = p.chooseCandidates(filter(files, func(f *file) bool { return f.score > 0 }))
		isSettled = !p.forgetSecrets(chosen...)
	}
	files = leaveOut(files, noMatch, func(f *file) bool { return f.score == 0 })
	if len(files) == 0 || files[0].score == 0 {
		return nil, nil
	}
	best := files[0].score
	all := p.newCandidates(p.read(chosen))
	setProbabilities(all)
	files = bestFirst(files, func(f *file) float64 { return oneIf(f.change != nil) + f.probability })
	files = leaveOut(files, likelySecret, p.isPrivate)
	return leaveOut(files, weakMatch, func(f *file) bool {
		return f.score < leastScore*best && f.probability < leastProbability && f.locations == nil && f.change == nil
	}), all
}

// forgetSecrets reads the files, and searches those with masks again, since a hit in
// a secret would confirm a guess. It reports whether any of them loses a term.
func (p *planner) forgetSecrets(files ...*file) (hasChanged bool) {
	p.read(files)
	for _, f := range files {
		if f.source != nil && f.source.isMasked {
			before := len(f.hits)
			f.hits = nil
			p.searchIn(f, []byte(strings.ReplaceAll(joined(f.source.lines), maskMark, " ")))
			hasChanged = hasChanged || len(f.hits) < before
		}
	}
	return hasChanged
}

// scoreByHits gives each term its IDF, and each file a rough score: BM25 over its
// text, and more for its path and for names that it defines.
func scoreByHits(n *query, files []*file) {
	var count, length float64
	for _, t := range n.terms {
		t.documentFrequency, t.isFound = 0, false
	}
	for _, f := range files {
		if f.category == dataCategory { // its words are those of anything
			continue
		}
		count++
		length += float64(f.textSize)
		for _, h := range f.hits {
			n.terms[h.term].documentFrequency++
		}
	}
	n.setWeights(count)
	meanLength := max(length/max(count, 1), 1)
	s := n.newSearch()
	for _, f := range files {
		s.write([]byte(f.below()))
		inPath := s.take()
		// A long text is discounted, though less than is usual.
		f.score = n.bm25(f.hits, 1.2*(0.7+0.3*float64(f.textSize)/meanLength)) + n.bm25(inPath, 0)/2 +
			f.share + oneIf(f.change != nil)
		for _, h := range append(inPath, f.hits...) {
			n.terms[h.term].isFound = true
			if h.isDefined {
				f.score += n.terms[h.term].weight / 2
			}
		}
	}
}

// chooseCandidates takes the best few of each group, as many more as would fill the
// budget, and the first that defines each name.
func (p *planner) chooseCandidates(ranked []*file) []*file {
	const named, changed = -1, -2 // groups beside the tiers
	room := map[int]int{named: 40, changed: 200, sourceCategory: 24, testCategory: 4, otherCategory: 4}
	seat := 1
	if p.forText && !p.query.isLong() { // its text stops after the first few files, so half as many will do
		seat = 2
	}
	definers := map[uint16]int{}
	var length int64
	return filter(ranked, func(f *file) bool {
		group := otherCategory
		switch {
		case f.change != nil:
			group = changed
		case f.share > 0.3:
			group = named
		case f.category == sourceCategory || f.category == testCategory:
			group = f.category
		}
		room[group] -= seat
		isChosen := room[group] >= 0 || length/4 < p.budget || f.isPinned() || f.inTitle
		for _, h := range f.hits {
			if h.isDefined && (f.category == sourceCategory || definers[h.term] == 0) {
				definers[h.term]++
				isChosen = isChosen || definers[h.term] <= maxDefiningFiles && len(definers) < 200
			}
		}
		if isChosen {
			length += f.textSize
		}
		return isChosen
	})
}

// A candidate is a file with what the scan did not find out about it.
type candidate struct {
	*file
	query     *query
	chunks    []chunk
	tests     span    // that it keeps beside its code
	defines   float64 // how many of the need's names, each shared among its definitions
	isBundle  bool
	values    []float64 // of the features
	bestScore float64   // of all candidates
}

func (p *planner) newCandidates(files []*file) (all []*candidate) {
	n, definitions := p.query, map[string][]definition{}
	p.definitions = definitions
	for _, f := range files {
		all = append(all, &candidate{file: f, query: n, bestScore: files[0].score, values: make([]float64, len(features))})
	}
	markBundles(all)
	for _, c := range all {
		for _, d := range c.source.symbols {
			if n.names[d.name] && !d.isPrototype() && !c.isBundle && c.source.format != proseFormat {
				definitions[d.name] = append(definitions[d.name], definition{c.file, d})
			}
		}
	}
	for _, name := range sortedKeys(definitions) {
		// Where source defines one, a test's double does not count.
		inSource := filter(definitions[name], func(d definition) bool { return d.category == sourceCategory })
		if inSource != nil {
			definitions[name] = inSource
		}
		for _, d := range definitions[name] {
			c := all[slices.Index(files, d.file)]
			c.defines += 1 / float64(len(definitions[name]))
		}
	}
	if defs := definitions[n.title]; defs != nil && defs[0].file == final(defs).file {
		defs[0].inTitle = true // the title is a name that only it defines
	}
	inParallel(p.ctx, 0, all, func(c *candidate) {
		c.chunks, c.tests = chunksOf(c.source, n), c.source.ownTests()
		for k, feature := range features {
			c.values[k] = feature.of(c)
		}
	})
	return all
}

// markBundles finds the files that are others joined together: each holds the longest
// definitions of two that are much smaller.
func markBundles(all []*candidate) {
	parts := map[*candidate]int{}
	for _, part := range filter(all, func(c *candidate) bool { return len(c.source.symbols) > 1 }) {
		longest := first(sorted(part.source.symbols, longerDefFirst), 4)
		for _, c := range all {
			lacks := func(d symbol) bool {
				return !slices.ContainsFunc(c.source.symbols, func(other symbol) bool {
					return other.signature == d.signature && other.height() == d.height() &&
						d.height() > 3
				})
			}
			if c.textSize > 2*part.textSize && !slices.ContainsFunc(longest, lacks) {
				parts[c]++
				c.isBundle = parts[c] >= 2
			}
		}
	}
}

func (c *candidate) isAskedFor() float64 { return oneIf(c.inTitle) }

// kindWords are those by which a title says that it is not about source.
var kindWords = map[kind]func() *regexp.Regexp{
	kindTest:  lazyRegexp(`(?i)\b(?:tests?|specs?|benchmarks?)\b|\btest_|(?-i:\bTest[A-Z]|[a-z]Tests?\b)`),
	kindDocs:  lazyRegexp(`(?i)\b(?:docs?|documentation|guide|tutorial)\b`),
	kindGuide: lazyRegexp(`(?i)\b(?:docs?|documentation|readme)\b`),
	kindData:  lazyRegexp(`(?i)\b(?:translations?|locales?|language|fixtures?)\b`),
}

func (c *candidate) isOfAskedKind() float64 {
	words := kindWords[categories[c.category].kind]
	return oneIf(words != nil && !c.query.isOutput() && words().MatchString(c.query.title))
}

func (c *candidate) isSource() float64 {
	return oneIf(c.category == sourceCategory && !c.is(kindManifest) && !c.isBundle)
}

func (c *candidate) roughScore() float64 { return c.score }

func (c *candidate) definedNames() float64 { return c.defines }

func (c *candidate) isMentioned() float64 { return math.Sqrt(c.share) }

func (c *candidate) isOnlyPlace() float64 {
	return oneIf(c.locations != nil && c.query.placed == 1 && c.change == nil)
}

func (c *candidate) directoryMatch() float64 {
	return min(c.query.weightIn(path.Dir(c.below()))/c.bestScore, 1)
}

func (c *candidate) pathMatch() float64 {
	return c.query.weightIn(strings.TrimSuffix(c.below(), path.Ext(c.Path)))
}

func (c *candidate) bestChunks() (total float64) {
	best := bestFirst(c.chunks, func(s chunk) float64 { return s.match })
	for _, b := range first(best, 4) {
		total += b.match
	}
	return total
}

func (c *candidate) bestDefinition() (best float64) {
	for _, d := range c.source.symbols {
		best = max(best, c.query.weightIn(d.name))
	}
	return best
}

// exactWords is BM25 over identifiers as the need spells them: each use adds less.
func (c *candidate) exactWords() (total float64) {
	k, uses, body := 0.5+float64(c.textSize)/10_000, map[string]float64{}, joined(c.source.lines)
	for start, end := range wordsIn(body, isNameByte) {
		word := body[start:end]
		if t := c.query.words[word]; t != nil {
			total += t.weight * k / (uses[word] + k) / (uses[word] + 1 + k)
			uses[word]++
		}
	}
	return total
}

// branching is low for declarations and tables, where few fixes are.
func (c *candidate) branching() float64 {
	ifs := 1
	for _, s := range c.chunks {
		ifs += s.ifs
	}
	return math.Log(float64(ifs) / (float64(c.textSize)/4 + 200))
}

// setProbabilities takes the softmax of the weighted features.
func setProbabilities(all []*candidate) {
	largest := make([]float64, len(features))
	for _, c := range all {
		for k, value := range c.values {
			largest[k] = max(largest[k], value)
		}
	}
	total := 0.0
	for _, c := range all {
		c.probability = 1
		for k, feature := range features {
			if feature.isRelative {
				c.values[k] /= cmp.Or(largest[k], 1)
			}
			c.probability *= math.Exp(feature.weight * c.values[k])
		}
		total += c.probability
	}
	for _, c := range all {
		c.probability /= total
	}
}

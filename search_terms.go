// The terms of a query, and BM25 scores from their hits.

package main

import (
	"math"
	"slices"
	"strings"
	"sync"
)

const (
	maxWords    = 2048 // distinct stems in a query, and as many pairs of stems
	maxWordSize = 100  // bytes; a longer word is data
)

// A weightedLine is a line of a query, and how much its words count.
type weightedLine struct {
	text   string
	weight float64
}

// A term is a stem, or two stems in a row.
type term struct {
	stem, second string
	queryWeight  float64 // the sum of the weights of the lines that have it
	share        float64 // less than 1 for a pair, or for what is only a part of an identifier
	isName       bool    // it looks like code, so its definitions are looked for
	inTitle      string  // its spelling in the query's title, if it is there
	index        int     // in its termSet; -1 if it is not searched for
}

// A termSet is what the files are searched for.
type termSet struct {
	terms     []*term          // numbered as hits number them
	words     map[string]*term // by the query's identifiers, exactly as they are spelled
	names     map[string]bool  // the identifiers that look like code, and are not in pasted code
	numUnused int              // stems past maxWords
	searches  sync.Pool        // of *trieSearch
}

const stopWords = " a an and are as at be by can do does for from has have how i if in into is it its " +
	"not of on or should so that the this to was we what when where which why with "

var (
	// identifier is a run of letters, with any marks beside it that make it code.
	identifier = lazyRegexp("(`|\\b\\.|::|->)?([\\pL\\pN\\pM_]+)(\\()?")
	// linkOrMask holds no words about the task.
	linkOrMask = lazyRegexp(`https?://\S+|\[masked\]`)
)

// newTermSet takes the stems, and the pairs of stems, that weigh most in a query's lines.
func newTermSet(lines []weightedLine, title string) *termSet {
	b := &termBuilder{set: &termSet{words: map[string]*term{}, names: map[string]bool{}}, byStems: map[[2]string]*term{}}
	for _, l := range lines {
		b.addLine(linkOrMask().ReplaceAllString(l.text, " "), l.weight, stopWords)
	}
	if b.all == nil { // a query may be nothing but stop words, or a link
		b.addLine(title, titleWeight, "")
	}
	all := bestFirst(b.all, func(t *term) float64 { return t.queryWeight })
	stems := filter(all, func(t *term) bool { return t.second == "" })
	set, stemTrie := b.set, newTrie()
	set.terms = first(stems, maxWords)
	set.numUnused = len(stems) - len(set.terms)
	for i, t := range set.terms {
		t.index = i
		stemTrie.addStem(t.stem, t.isName)
	}
	for _, pair := range all {
		head, tail := b.byStems[[2]string{pair.stem}], b.byStems[[2]string{pair.second}]
		if tail != nil && head.index >= 0 && tail.index >= 0 && len(set.terms) < 2*maxWords {
			stemTrie.addPair(int32(head.index), int32(tail.index))
			pair.index, set.terms = len(set.terms), append(set.terms, pair)
		}
	}
	set.searches.New = func() any { return stemTrie.newSearch() }
	return set
}

// addHits returns the earlier hits of a file together with the hits in its next piece.
func (set *termSet) addHits(earlier []hit, piece []byte) []hit {
	s := set.searches.Get().(*trieSearch)
	defer set.searches.Put(s)
	s.findsDefinitions = true
	for _, h := range earlier {
		*s.count(int32(h.term)) = h
	}
	s.write(piece)
	return slices.Clone(s.take())
}

// indexesIn returns this set's index of each term of a larger set, or -1 for a term that it lacks. It returns
// nil unless the larger set has all of this set's terms.
func (set *termSet) indexesIn(larger *termSet) (indexes []int) {
	if larger == nil {
		return nil
	}
	own, numFound := map[[2]string]int{}, 0
	for _, t := range set.terms {
		own[[2]string{t.stem, t.second}] = t.index + 1
	}
	for _, t := range larger.terms {
		indexes = append(indexes, own[[2]string{t.stem, t.second}]-1)
		numFound += int(oneIf(lastItem(indexes) >= 0))
	}
	if numFound < len(set.terms) {
		return nil
	}
	return indexes
}

// renumbered turns the hits of a larger set into the hits of a set, given that set's [termSet.indexesIn].
func renumbered(hits []hit, indexes []int) (own []hit) {
	for _, h := range hits {
		if indexes[h.term] >= 0 {
			h.term = uint16(indexes[h.term])
			own = append(own, h)
		}
	}
	return own
}

// scorer weighs each term by how few of the files have it, which is its inverse document
// frequency. With nil frequencies, only the query decides the weights.
func (set *termSet) scorer(documentFrequency []float64, numFiles float64) *scorer {
	s := &scorer{set, make([]float64, len(set.terms))}
	for i, t := range set.terms {
		frequency := 0.0
		if documentFrequency != nil {
			frequency = documentFrequency[i]
		}
		s.weights[i] = t.share * math.Pow(t.queryWeight, 0.85) * math.Log((numFiles+1)/(frequency+0.5))
	}
	return s
}

// A termBuilder collects terms in the order in which the query first has them.
type termBuilder struct {
	set     *termSet
	all     []*term
	byStems map[[2]string]*term
}

func (b *termBuilder) add(stem, second string, weight, share float64) *term {
	t := b.byStems[[2]string{stem, second}]
	if t == nil {
		t = &term{stem: stem, second: second, index: -1}
		b.byStems[[2]string{stem, second}] = t
		b.all = append(b.all, t)
	}
	t.queryWeight += weight
	t.share = max(t.share, share)
	return t
}

// addLine adds each identifier, its parts if it has several, and each two words in a row.
func (b *termBuilder) addLine(text string, weight float64, stopWords string) {
	isSearchable := func(word string) bool {
		return len(word) >= 2 && len(word) <= maxWordSize && !strings.Contains(stopWords, " "+word+" ")
	}
	previous, previousWord := "", ""
	for _, m := range identifier().FindAllStringSubmatch(text, -1) {
		name, share := m[2], 1.0
		if both := previousWord + strings.ToLower(name); weight == titleWeight && isSearchable(previousWord) && isSearchable(both) {
			b.add(stemOf(both), "", weight, compoundShare) // log out, for logout
		}
		previousWord = strings.ToLower(name)
		parts := splitIdentifier(name)
		if whole := strings.Join(parts, ""); isSearchable(whole) && !strings.ContainsFunc(name, isSpaceless) {
			t := b.add(stemOf(whole), "", 0, 1)
			b.set.words[name] = t
			if weight >= proseWeight && (len(parts) > 1 || m[0] != name || text == name) {
				b.set.names[name], t.isName = true, true
			}
			if weight == titleWeight {
				t.inTitle = name
			}
			if len(parts) > 1 {
				t.queryWeight += weight
				share = partShare
			}
		}
		for _, part := range filter(parts, isSearchable) {
			stem := stemOf(part)
			b.add(stem, "", weight, share)
			if previous != "" && previous != stem {
				b.add(previous, stem, weight, pairShare)
			}
			previous = stem
		}
	}
}

// A scorer is a termSet with a weight for each term.
type scorer struct {
	*termSet
	weights []float64
}

// bm25 sums the terms that have hits. The higher k is, the longer further hits go on counting.
func (s *scorer) bm25(hits []hit, k float64) (score float64) {
	for _, h := range hits {
		score += s.weights[h.term] * float64(h.count) / (float64(h.count) + k)
	}
	return score
}

// matchOf is BM25 for a text, with no regard to its length.
func (s *scorer) matchOf(text string, k float64) float64 {
	search := s.searches.Get().(*trieSearch)
	defer s.searches.Put(search)
	search.findsDefinitions = false
	search.write([]byte(text))
	return s.bm25(search.take(), k)
}

// weightIn sums the weights of the terms that a text holds, each once. A nil scorer matches nothing.
func (s *scorer) weightIn(text string) float64 {
	if s == nil || text == "" {
		return 0
	}
	return s.matchOf(text, 0)
}

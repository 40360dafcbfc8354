// Ranking files for a query, in two passes. BM25 over the scan's hits chooses a few dozen
// candidates. Those are loaded, and their features give each a probability.

package main

import (
	"cmp"
	"slices"
)

// A ranking is the files that match a query.
type ranking struct {
	shortlist                           // the best file first; pinned files stay even with no match
	candidates  []*candidate            // in the order of their scores from the scan
	definitions map[string][]definition // of the query's names, among the candidates
	words       *scorer
	isFound     []bool  // for each term, whether some file has it
	confidence  float64 // the probability that the first file is the file that the query is about
}

// A scoredFile is a file with the score that the scan's hits give it.
type scoredFile struct {
	*file
	hits  []hit
	ref   fileReference
	score float64
}

func rankFiles(c *corpus, q *query, refs references, s shortlist, quota candidateQuota) *ranking {
	files := make([]*scoredFile, len(s.files))
	for i, hits := range c.hitsIn(s.files, q.terms) {
		files[i] = &scoredFile{file: s.files[i], hits: hits, ref: refs[s.files[i]]}
	}
	r := &ranking{}
	var chosen []*scoredFile
	for isSettled := false; !isSettled; {
		r.words, r.isFound = scoreByHits(q.terms, files)
		matching := filter(files, func(f *scoredFile) bool { return f.score > 0 })
		slices.SortStableFunc(matching, higherFileScoreFirst)
		chosen = chooseCandidates(matching, quota, c.config.Budget)
		isSettled = !dropHitsInSecrets(c, q.terms, chosen)
	}
	r.candidates, r.definitions = newCandidates(c, q, refs, r.words, chosen)

	probabilities, byFile := map[*file]float64{}, make(map[*file]*scoredFile, len(files))
	for _, candidate := range r.candidates {
		probabilities[candidate.file] = candidate.probability
	}
	for _, f := range files {
		byFile[f.file] = f
	}
	r.shortlist = s.without(noMatch, func(f *file) bool { return byFile[f].score == 0 })
	r.shortlist = r.without(weakMatch, func(f *file) bool {
		scored := byFile[f]
		return scored.score < weakScoreShare*chosen[0].score && probabilities[f] < weakProbability &&
			scored.ref.locations == nil && scored.ref.change == nil
	})
	place := func(f *file) float64 { return oneIf(byFile[f].ref.change != nil) + probabilities[f] }
	slices.SortStableFunc(r.files, func(a, b *file) int {
		return cmp.Or(cmp.Compare(place(b), place(a)), higherFileScoreFirst(byFile[a], byFile[b]))
	})
	if r.candidates != nil {
		r.confidence = probabilities[r.files[0]]
	}
	return r
}

func higherFileScoreFirst(a, b *scoredFile) int {
	return cmp.Or(cmp.Compare(b.score, a.score), moreCentralFirst(a.file, b.file))
}

// scoreByHits gives each file BM25 over its text, and more for its path and for the names that
// it defines. It returns the weights of the terms among these files, and which terms they have.
func scoreByHits(terms *termSet, files []*scoredFile) (words *scorer, isFound []bool) {
	var numFiles, totalSize float64
	documentFrequency := make([]float64, len(terms.terms))
	for _, f := range files {
		if f.category == dataCategory { // data holds every word, and would make rare words seem common
			continue
		}
		numFiles++
		totalSize += float64(f.textSize)
		for _, h := range f.hits {
			documentFrequency[h.term]++
		}
	}
	words, isFound = terms.scorer(documentFrequency, numFiles), make([]bool, len(terms.terms))
	meanSize := max(totalSize/max(numFiles, 1), 1)
	for _, f := range files {
		inPath := terms.addHits(nil, []byte(f.relPath()))
		// A long text is discounted, though less than is usual for BM25.
		f.score = words.bm25(f.hits, 1.2*(0.7+0.3*float64(f.textSize)/meanSize)) + words.bm25(inPath, 0)/2 +
			f.ref.share + oneIf(f.ref.change != nil)
		for _, h := range inPath {
			isFound[h.term] = true
		}
		for _, h := range f.hits {
			isFound[h.term] = true
			if h.isDefined {
				f.score += words.weights[h.term] / 2
			}
		}
	}
	return words, isFound
}

// chooseCandidates takes the best few files of each group, as many more as would fill the
// budget, and the first files that define each name.
func chooseCandidates(ranked []*scoredFile, quota candidateQuota, budget int64) []*scoredFile {
	const mostDefinedNames = 200
	definingFiles := map[uint16]int{}
	var chosenBytes int64
	return filter(ranked, func(f *scoredFile) bool {
		left := &quota.other
		switch {
		case f.ref.change != nil:
			left = &quota.changed
		case f.ref.share > certainPathShare:
			left = &quota.mentioned
		case f.category == sourceCategory:
			left = &quota.source
		case f.category == testCategory:
			left = &quota.tests
		}
		*left--
		isChosen := *left >= 0 || chosenBytes/4 < budget || f.isPinned() || f.ref.inTitle
		for _, h := range f.hits {
			if h.isDefined && (f.category == sourceCategory || definingFiles[h.term] == 0) {
				definingFiles[h.term]++
				isChosen = isChosen || definingFiles[h.term] <= maxDefiningFiles && len(definingFiles) < mostDefinedNames
			}
		}
		if isChosen {
			chosenBytes += f.textSize
		}
		return isChosen
	})
}

// dropHitsInSecrets loads the files, and counts the hits of the masked ones again, because a hit
// in a secret would confirm a guess. It reports whether any file has lost a term.
func dropHitsInSecrets(c *corpus, terms *termSet, files []*scoredFile) (hasLostTerm bool) {
	c.load(mapped(files, func(f *scoredFile) *file { return f.file })...)
	for _, f := range files {
		if s := c.sourceOf(f.file); s != nil && s.isMasked && !f.isSecret {
			before := len(f.hits)
			f.hits = maskedHits(s, terms)
			hasLostTerm = hasLostTerm || len(f.hits) < before
		}
	}
	return hasLostTerm
}

// newCandidates works out the features of the chosen files, which are loaded, and their probabilities.
func newCandidates(c *corpus, q *query, refs references, words *scorer, chosen []*scoredFile) ([]*candidate, map[string][]definition) {
	numLocated := 0
	for _, ref := range refs {
		if ref.locations != nil && ref.change == nil {
			numLocated++
		}
	}
	var candidates []*candidate
	byFile := map[*file]*candidate{}
	for _, f := range chosen {
		if s := c.sourceOf(f.file); s != nil {
			byFile[f.file] = &candidate{loadedFile: loadedFile{f.file, s}, ref: f.ref, query: q, words: words,
				score: f.score, bestScore: chosen[0].score,
				isOnlyLocation: numLocated == 1 && f.ref.locations != nil && f.ref.change == nil}
			candidates = append(candidates, byFile[f.file])
		}
	}
	markBundles(candidates)
	var originals []loadedFile
	for _, candidate := range filter(candidates, func(c *candidate) bool { return !c.isBundle }) {
		originals = append(originals, candidate.loadedFile)
	}
	definitions := definitionsByName(originals, func(name string) bool { return q.terms.names[name] })
	for _, name := range sortedKeys(definitions) {
		likeliest := likeliestDefinitions(definitions[name], qualifiedName{word: name})
		definitions[name] = filter(likeliest, func(d definition) bool { return !d.isPrototype })
		for _, d := range definitions[name] {
			byFile[d.file].namesDefined += 1 / float64(len(definitions[name]))
		}
	}
	if ofTitle := definitions[q.title]; ofTitle != nil && ofTitle[0].file == lastItem(ofTitle).file {
		byFile[ofTitle[0].file].definesTitle = true
	}
	inParallel(c.ctx, 0, candidates, func(c *candidate) {
		c.chunks = matchChunks(c.source, words, q.isLong())
	})
	for i, probability := range softmax(c.ctx, fileFeatures, candidates) {
		candidates[i].probability = probability
	}
	return candidates, definitions
}

// markBundles finds the files that are other files joined together. A bundle holds the longest
// definitions of at least two much smaller files.
func markBundles(all []*candidate) {
	numParts := map[*candidate]int{}
	for _, part := range filter(all, func(c *candidate) bool { return len(c.source.symbols) > 1 }) {
		longest := first(sorted(part.source.symbols, tallerFirst), 4)
		for _, c := range all {
			lacks := func(s symbol) bool {
				return s.height() <= 3 || !slices.ContainsFunc(c.source.symbols, func(other symbol) bool {
					return other.height() == s.height() && other.signature == s.signature
				})
			}
			if c.textSize > 2*part.textSize && !slices.ContainsFunc(longest, lacks) {
				numParts[c]++
				c.isBundle = numParts[c] >= 2
			}
		}
	}
}

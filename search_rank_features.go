// The signs that a file is the file that a query is about, each with its weight.

package main

import (
	"math"
	"path"
	"strings"
)

// fileFeatures are all that a candidate's probability depends on. The first five weights are set
// by hand. docs/development.md says how the others were fitted.
var fileFeatures = []feature[*candidate]{
	{12, false, (*candidate).isAskedFor},
	{6, false, (*candidate).hasTheOnlyLocation},
	{5, false, (*candidate).isOfAskedKind},
	{5, false, (*candidate).isSource},
	{1.2, false, (*candidate).isMentioned},
	{2.6, true, (*candidate).bestChunks},
	{2.3, true, (*candidate).scanScore},
	{1.9, true, (*candidate).exactWords},
	{1.8, true, (*candidate).pathMatch},
	{1.8, false, (*candidate).directoryMatch},
	{1.3, true, (*candidate).bestDefinition},
	{1.2, true, (*candidate).definedNames},
	{0.5, false, (*candidate).branching},
}

// A candidate is a loaded file with all that its features need.
type candidate struct {
	loadedFile
	ref   fileReference
	query *query
	words *scorer

	score, bestScore float64 // from the scan's hits: its own, and the best candidate's
	chunks           []chunk
	isBundle         bool    // it is other files of the project joined together
	isOnlyLocation   bool    // the query gives lines in it, and in no other file
	definesTitle     bool    // the title is a name that no other candidate defines
	namesDefined     float64 // each of the query's names counts 1, shared among its definitions

	probability float64 // the result of the features
}

func (c *candidate) isAskedFor() float64 { return oneIf(c.ref.inTitle || c.definesTitle) }

func (c *candidate) hasTheOnlyLocation() float64 { return oneIf(c.isOnlyLocation) }

// kindWords are the words by which a title says that it is not about source.
var kindWords = map[kind]lazyPattern{
	kindTest:  lazyRegexp(`(?i)\b(?:tests?|specs?|benchmarks?)\b|\btest_|(?-i:\bTest[A-Z]|[a-z]Tests?\b)`),
	kindDocs:  lazyRegexp(`(?i)\b(?:docs?|documentation|guide|tutorial)\b`),
	kindGuide: lazyRegexp(`(?i)\b(?:docs?|documentation|readme)\b`),
	kindData:  lazyRegexp(`(?i)\b(?:translations?|locales?|language|fixtures?)\b`),
}

func (c *candidate) isOfAskedKind() float64 {
	words := kindWords[categories[c.category].kind]
	return oneIf(words != nil && !c.query.isLogOrDiff() && words().MatchString(c.query.title))
}

func (c *candidate) isSource() float64 {
	return oneIf(c.category == sourceCategory && !c.is(kindManifest) && !c.isBundle)
}

func (c *candidate) isMentioned() float64 { return math.Sqrt(c.ref.share) }

func (c *candidate) bestChunks() (total float64) {
	for _, best := range first(bestFirst(c.chunks, func(ch chunk) float64 { return ch.match }), 4) {
		total += best.match
	}
	return total
}

func (c *candidate) scanScore() float64 { return c.score }

// exactWords is BM25 over the identifiers exactly as the query spells them.
func (c *candidate) exactWords() (total float64) {
	k, uses := 0.5+float64(c.textSize)/10_000, map[string]float64{}
	body := joined(c.source.lines)
	for start, end := range wordsIn(body, isNameByte) {
		word := body[start:end]
		if t := c.words.words[word]; t != nil && t.index >= 0 {
			total += c.words.weights[t.index] * k / (uses[word] + k) / (uses[word] + 1 + k)
			uses[word]++
		}
	}
	return total
}

func (c *candidate) pathMatch() float64 {
	return c.words.weightIn(strings.TrimSuffix(c.relPath(), path.Ext(c.Path)))
}

func (c *candidate) directoryMatch() float64 {
	return min(c.words.weightIn(path.Dir(c.relPath()))/c.bestScore, 1)
}

func (c *candidate) bestDefinition() (best float64) {
	for _, s := range c.source.symbols {
		best = max(best, c.words.weightIn(s.name))
	}
	return best
}

func (c *candidate) definedNames() float64 { return c.namesDefined }

// branching is low for declarations and tables, where few fixes are.
func (c *candidate) branching() float64 {
	branches := 1
	for _, ch := range c.chunks {
		branches += ch.numBranches
	}
	return math.Log(float64(branches) / (float64(c.textSize)/4 + 200))
}

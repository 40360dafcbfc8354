// Ranking the chunks of all candidates against each other.

package main

import (
	"context"
	"math"
)

// A scoredChunk is a chunk among the chunks of all candidates.
type scoredChunk struct {
	chunk
	in        *candidate
	bestMatch float64 // of any chunk
}

// chunkFeatures are all that a chunk's probability depends on. They were fitted to the lines that
// real fixes changed.
var chunkFeatures = []feature[scoredChunk]{
	{1, false, func(c scoredChunk) float64 { return math.Log(c.in.probability) }},
	{6.2, false, func(c scoredChunk) float64 { return c.match / c.bestMatch }},
	{1.4, false, func(c scoredChunk) float64 { return c.in.words.weightIn(c.owner.within) / c.bestMatch }},
	{0.6, false, func(c scoredChunk) float64 { return c.in.words.weightIn(c.owner.name) / c.bestMatch }},
	// A file's own matches count in its probability and in its chunks' matches, and this takes one of the two back.
	{-2, false, func(c scoredChunk) float64 { return c.in.score / c.in.bestScore }},
	{1.3, false, func(c scoredChunk) float64 {
		return oneIf(c.owner.isFunction() && c.in.words.words[c.owner.name] != nil)
	}},
	{0.6, false, func(c scoredChunk) float64 { return oneIf(c.owner.isFunction()) }},
	{1.1, false, func(c scoredChunk) float64 { return oneIf(c.owner.name == "") }},
	{0.4, false, func(c scoredChunk) float64 { return math.Log1p(float64(c.numBranches)) }},
	{-0.1, false, func(c scoredChunk) float64 { return math.Log(float64(len(c.in.chunks))) }},
	{0.2, false, func(c scoredChunk) float64 { return math.Log(float64(100 + c.numBytes)) }},
	{-2.3, false, func(c scoredChunk) float64 { return oneIf(c.in.source.testModule.holds(c.span)) }},
	// An issue's fix often changes the imports too, and the code beside a match.
	{1, false, func(c scoredChunk) float64 { return oneIf(c.in.query.isLong() && c.first == c.in.chunks[0].first) }},
	{1.2, false, func(c scoredChunk) float64 { return oneIf(c.in.query.isLong()) * c.neighbourMatch / c.bestMatch }},
	{2.5, false, func(c scoredChunk) float64 { return oneIf(c.in.query.isLong()) * c.in.score / c.in.bestScore }},
	{-1.5, false, func(c scoredChunk) float64 { return oneIf(c.in.query.isLong()) * c.match / c.bestMatch }},
}

// relevantChunks returns the chunks that match or stand beside a match, each file's first chunk,
// and all the chunks of a likely file.
func relevantChunks(candidates []*candidate) (chunks []scoredChunk) {
	best := math.SmallestNonzeroFloat32
	for _, c := range candidates {
		for i, ch := range c.chunks {
			best = max(best, ch.match)
			if ch.match+ch.neighbourMatch > 0 || i == 0 || c.probability >= lowConfidence {
				chunks = append(chunks, scoredChunk{chunk: ch, in: c})
			}
		}
	}
	for i := range chunks {
		chunks[i].bestMatch = best
	}
	return chunks
}

// A passage is what a reply shows for one chunk or for several: a function of moderate length comes whole.
type passage struct {
	in *candidate
	span
	density float64 // the probability that it is what the query is about, for each of its tokens
}

// rankPassages returns the passages of the relevant chunks, the densest first. Each file's best chunk
// gets more, because a likely file is worth a look even if none of its chunks stands out.
func rankPassages(ctx context.Context, candidates []*candidate) (passages []passage) {
	chunks := relevantChunks(candidates)
	probabilities, bestOf := softmax(ctx, chunkFeatures, chunks), map[*candidate]int{}
	for i, c := range chunks {
		if best, ok := bestOf[c.in]; !ok || probabilities[i] > probabilities[best] {
			bestOf[c.in] = i
		}
	}
	for c, best := range bestOf {
		probabilities[best] += bestChunkBonus * math.Sqrt(c.probability)
	}
	for i, c := range chunks {
		p := passage{in: c.in, span: passageAround(c)}
		if p.size() == 0 {
			continue
		}
		p.density = probabilities[i] / (float64(c.in.source.bytesIn(p.span))/bytesPerToken + headingTokens)
		if last := len(passages) - 1; last >= 0 && passages[last].in == p.in && passages[last].span == p.span {
			passages[last].density += p.density
		} else {
			passages = append(passages, p)
		}
	}
	return bestFirst(passages, func(p passage) float64 { return p.density })
}

// passageAround returns an empty span for a chunk that is not worth showing. Imports are never shown alone: a
// long task gets them with the chunk after them, since its fix often changes them.
func passageAround(c scoredChunk) span {
	s := c.in.source
	switch {
	case c.owner.isFunction() && c.owner.height() <= maxChangedLines && !c.holds(c.owner.body()):
		return c.owner.span
	case c.owner.name != "" || !holdsOnlyImports(s.in(c.span)):
		return c.span
	}
	next := firstMatch(c.in.chunks, func(next chunk) bool { return next.first > c.last && !holdsOnlyImports(s.in(next.span)) })
	if next.first == 0 { // the file has nothing else
		return c.span
	} else if c.in.query.isLong() {
		return span{c.first, next.last}
	}
	return span{1, 0}
}

var (
	importStart = lazyRegexp(`^(?:(?:pub )?use|import|using|package|from \S+ import|require(?:_relative|_once)?|#\s*include|` +
		`(?:const|var|let) .*= require)\b`)
	// importRest is a line of a list of imports, or any line with no words.
	importRest = lazyRegexp(`^(?:(?:\w+ )?"[^" ]+"|[\w, ]+,|\} from .*|\W*|<\?php|#pragma once)$`)
)

// holdsOnlyImports reports whether some lines have imports, and nothing else but comments.
func holdsOnlyImports(lines []line) (hasImport bool) {
	for _, l := range lines {
		text := l.trimmed()
		switch {
		case importStart().MatchString(text):
			hasImport = true
		case !looksLikeComment(text) && !importRest().MatchString(text):
			return false
		}
	}
	return hasImport
}

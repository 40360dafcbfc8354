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
	score     float64
}

// chunkFeatures are all that a chunk's probability depends on. They were fitted to the lines that
// real fixes changed.
var chunkFeatures = []feature[scoredChunk]{
	{0.9, false, func(c scoredChunk) float64 { return math.Log(c.in.probability) }},
	{4.5, false, func(c scoredChunk) float64 { return c.match / c.bestMatch }},
	{1.3, false, func(c scoredChunk) float64 { return c.in.words.weightIn(c.owner.within) / c.bestMatch }},
	{1, false, func(c scoredChunk) float64 { return c.in.score / c.in.bestScore }},
	{0.9, false, func(c scoredChunk) float64 {
		return oneIf(c.owner.isFunction() && c.in.words.words[c.owner.name] != nil)
	}},
	{0.8, false, func(c scoredChunk) float64 { return c.neighbourMatch / c.bestMatch }},
	{0.7, false, scoredChunk.opensFile},
	{0.4, false, func(c scoredChunk) float64 { return math.Log1p(float64(c.numBranches)) }},
	{-0.3, false, func(c scoredChunk) float64 { return math.Log(float64(len(c.in.chunks))) }},
	{-1.1, false, func(c scoredChunk) float64 { return math.Log(float64(100 + c.numBytes)) }},
	{-2, false, func(c scoredChunk) float64 { return oneIf(c.in.source.testModule.holds(c.span)) }},
}

// opensFile is the feature for a file's imports. An issue's fix often changes them, but a short
// question is seldom about them.
func (c scoredChunk) opensFile() float64 {
	isFirst := oneIf(c.first == c.in.chunks[0].first)
	if c.in.query.isLong() || c.owner.isFunction() {
		return isFirst
	}
	return -isFirst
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

// rankChunks returns the relevant chunks, the best first. A chunk's score is its probability.
// Each file's best chunk gets more, because a likely file is worth a look even if none of its
// chunks stands out.
func rankChunks(ctx context.Context, candidates []*candidate) []scoredChunk {
	chunks := relevantChunks(candidates)
	bestOf := map[*candidate]*scoredChunk{}
	for i, probability := range softmax(ctx, chunkFeatures, chunks) {
		c := &chunks[i]
		c.score = probability
		if best := bestOf[c.in]; best == nil || c.score > best.score {
			bestOf[c.in] = c
		}
	}
	for c, best := range bestOf {
		if c.query.isLong() { // an issue says enough to tell where to look
			best.score += 0.1 * c.probability
		} else {
			best.score += 0.2 * math.Sqrt(c.probability)
		}
	}
	return bestFirst(chunks, func(c scoredChunk) float64 { return c.score })
}

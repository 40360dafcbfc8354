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

// chunkFeatures are all that a chunk's probability depends on. They were fitted to the lines that real
// fixes changed. Each has a weight for a short question, and a weight for a long task such as an issue.
func chunkFeatures(isLong bool) []feature[scoredChunk] {
	row := func(short, long float64, of func(c scoredChunk) float64) feature[scoredChunk] {
		if isLong {
			return feature[scoredChunk]{weight: long, of: of}
		}
		return feature[scoredChunk]{weight: short, of: of}
	}
	return []feature[scoredChunk]{
		row(1, 0.9, func(c scoredChunk) float64 { return math.Log(c.in.probability) }),
		row(-2, 1, func(c scoredChunk) float64 { return c.in.score / c.in.bestScore }),
		row(6.2, 4.5, func(c scoredChunk) float64 { return c.match / c.bestMatch }),
		row(0, 0.8, func(c scoredChunk) float64 { return c.neighbourMatch / c.bestMatch }),
		row(1.4, 1.3, func(c scoredChunk) float64 { return c.in.words.weightIn(c.owner.within) / c.bestMatch }),
		row(0.6, 0, func(c scoredChunk) float64 { return c.in.words.weightIn(c.owner.name) / c.bestMatch }),
		row(1.3, 0.9, func(c scoredChunk) float64 {
			return oneIf(c.owner.isFunction() && c.in.words.words[c.owner.name] != nil)
		}),
		row(0.6, 0, func(c scoredChunk) float64 { return oneIf(c.owner.isFunction()) }),
		row(1.1, 0, func(c scoredChunk) float64 { return oneIf(c.owner.name == "") }),
		row(0, 1.2, func(c scoredChunk) float64 { return oneIf(c.first == c.in.chunks[0].first) }), // which has the imports
		row(0.4, 0.4, func(c scoredChunk) float64 { return math.Log1p(float64(c.numBranches)) }),
		row(-0.1, -0.3, func(c scoredChunk) float64 { return math.Log(float64(len(c.in.chunks))) }),
		row(0.2, -0.1, func(c scoredChunk) float64 { return math.Log(float64(100 + c.numBytes)) }),
		row(-2.3, -2, func(c scoredChunk) float64 { return oneIf(c.in.source.testModule.holds(c.span)) }),
	}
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

// passageTokens guesses from their bytes what some lines cost, with their heading.
func passageTokens(s *source, indexes span) float64 {
	return float64(s.bytesIn(indexes))/bytesPerToken + headingTokens
}

// rankPassages returns the passages of the relevant chunks, the densest first.
func rankPassages(ctx context.Context, candidates []*candidate) (passages []passage) {
	chunks := relevantChunks(candidates)
	if chunks == nil {
		return nil
	}
	isLong := candidates[0].query.isLong()
	probabilities := softmax(ctx, chunkFeatures(isLong), chunks)
	for i, c := range chunks {
		p := passage{in: c.in, span: passageAround(c)}
		if p.size() == 0 {
			continue
		}
		p.density = probabilities[i] / passageTokens(c.in.source, p.span)
		if last := len(passages) - 1; last >= 0 && passages[last].in == p.in && passages[last].span == p.span {
			passages[last].density += p.density
		} else {
			passages = append(passages, p)
		}
	}
	byDensity := func(p passage) float64 { return p.density }
	return bestFirst(favourLikelyFiles(bestFirst(passages, byDensity)), byDensity)
}

// favourLikelyFiles raises the best passage of each file, because a likely file is worth a look even if none
// of its passages stands out. It takes the passages by falling density.
func favourLikelyFiles(passages []passage) []passage {
	isSeen := map[*candidate]bool{}
	return mapped(passages, func(p passage) passage {
		if !isSeen[p.in] {
			isSeen[p.in] = true
			p.density += bestPassageBonus * p.in.probability / typicalPassageTokens
		}
		return p
	})
}

// passageAround returns an empty span for a chunk that is not worth showing. Imports are never shown alone: a
// long task gets them with the chunk after them, since its fix often changes them.
func passageAround(c scoredChunk) span {
	s := c.in.source
	switch {
	case !c.in.query.isLong() && c.owner.isFunction() && c.owner.height() <= maxChangedLines && !c.holds(c.owner.body()):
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

// Matching the chunks of one source against a query.

package main

import "strings"

// A chunk is a function, a section or a run of statements, with how well it matches the query.
type chunk struct {
	span
	owner          symbol  // the definition that it is, or is a part of
	match          float64 // BM25 of its words, and of its owner's name
	neighbourMatch float64 // the better match of the chunks before and after it
	numBytes       int
	numBranches    int
}

func matchChunks(s *source, words *scorer, joinsFunctions bool) []chunk {
	spans := splitIntoChunks(s, joinsFunctions)
	chunks := make([]chunk, len(spans))
	for i, indexes := range spans {
		body := s.text(indexes)
		c := chunk{span: indexes, owner: s.ownerOf(indexes), numBytes: len(body),
			numBranches: strings.Count(body, "if ") + strings.Count(body, "if(")}
		c.match = words.matchOf(body+" "+c.owner.name+" "+c.owner.name, 1.2)
		if i > 0 {
			c.neighbourMatch = chunks[i-1].match
			chunks[i-1].neighbourMatch = max(chunks[i-1].neighbourMatch, c.match)
		}
		chunks[i] = c
	}
	return chunks
}

// Cutting a source into chunks, which are the units that a question ranks.

package main

// splitIntoChunks returns spans that each make sense alone: every function or section that is
// short enough to take in at once, and runs of statements for the rest. joinsFunctions lets short
// functions share a chunk with their neighbours.
func splitIntoChunks(s *source, joinsFunctions bool) (chunks []span) {
	const shortLines, shortBytes = 60, 3000
	next := s.licenceEnd + 1
	for i, d := range s.symbols {
		isLeaf := d.isFunction() || d.size() <= shortLines/3 || i+1 == len(s.symbols) || s.symbols[i+1].first > d.last
		if d.head < next || d.last == d.head || !isLeaf {
			continue
		}
		size := s.bytesIn(d.body())
		if size > 2*shortBytes || size > shortBytes && d.height() > shortLines {
			chunks = append(chunks, splitIntoRuns(s.in(span{next, d.first - 1}))...)
			next = max(d.first, next)
			continue
		}
		if s.bytesIn(span{d.first, d.head}) > shortBytes/2 { // a page of comments is a chunk of its own
			d.first = d.head
		}
		chunks = append(chunks, splitIntoRuns(s.in(span{next, d.first - 1}))...)
		chunks = append(chunks, span{max(d.first, next), d.last})
		next = d.last + 1
	}
	return joinSmallChunks(s, append(chunks, splitIntoRuns(s.in(span{next, s.numIndexes}))...), joinsFunctions)
}

// joinSmallChunks joins neighbours that are too small to be worth a heading each. It also
// gives each chunk the blank lines after it.
func joinSmallChunks(s *source, chunks []span, joinsFunctions bool) (result []span) {
	const mostJoined, tiny = 1200, 30 // bytes
	for _, chunk := range chunks {
		last := len(result) - 1
		switch {
		case last < 0 || len(s.in(span{result[last].last, chunk.first})) != chunk.first-result[last].last+1:
			result = append(result, chunk) // the source has dropped the lines between them
		case s.bytesIn(span{result[last].first, chunk.last}) <= mostJoined &&
			(joinsFunctions || !crossesFunction(s, result[last], chunk)),
			s.bytesIn(chunk) <= tiny:
			result[last].last = chunk.last
		default:
			result[last].last = chunk.first - 1
			result = append(result, chunk)
		}
	}
	return result
}

func crossesFunction(s *source, before, after span) bool {
	a, b := s.ownerOf(before), s.ownerOf(after)
	return a != b && (a.isFunction() || b.isFunction())
}

// splitIntoRuns cuts lines where a paragraph or a statement starts, or anywhere if a run
// would otherwise grow too long.
func splitIntoRuns(lines []line) (runs []span) {
	const shortest, longest = 600, 1200 // bytes
	for lines = withoutBlankEnds(lines); len(lines) > 0; {
		end, size := 1, len(lines[0].text)
		for ; end < len(lines) && lines[end].index == lines[end-1].index+1; end++ {
			isBreak := lines[end-1].trimmed() == "" ||
				indentOf(lines[end].text) <= indentOf(lines[0].text) && isNameByte(byteAt(lines[end].trimmed(), 0))
			if size >= longest || size >= shortest && isBreak {
				break
			}
			size += len(lines[end].text)
		}
		runs = append(runs, spanOf(withoutBlankEnds(lines[:end])))
		lines = withoutBlankEnds(lines[end:])
	}
	return runs
}

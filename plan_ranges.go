// The line ranges of a plan: what to read first, and how to read a file that does not fit.

package main

import (
	"slices"
	"strings"
)

// A lineRange is a run of lines in a file, counted from 1, with both ends included.
type lineRange struct {
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Tokens    int64  `json:"tokens"`
}

// A readingList is how much a plan says to read first in a tree of fewer than some number of files.
type readingList struct {
	maxTreeFiles int
	files        int
	charsPerFile int64
}

var readingLists = []readingList{{149, 4, 3800}, {499, 5, 3800}, {4999, 8, 6500}, {maxCorpusEntries, 8, 7000}}

// maxReadFirstTokens is as much of a huge file as any reading list needs.
const maxReadFirstTokens = 10_000

// rangesToReadFirst returns the ranges that a reply would show first of the best few files.
func rangesToReadFirst(c *corpus, ranked []*file, candidates []*candidate) (ranges []lineRange) {
	size := firstMatch(readingLists, func(l readingList) bool { return c.report.Counts.Files <= l.maxTreeFiles })
	var best []*candidate
	for _, f := range ranked {
		if len(best) == size.files {
			break
		}
		if i := slices.IndexFunc(candidates, func(c *candidate) bool { return c.file == f }); i >= 0 {
			best = append(best, candidates[i])
		}
	}
	var snippets []snippet
	for _, f := range best {
		own := sorted(matchSnippets(c.ctx, []*candidate{f}, c.config.Budget), higherScoreFirst)
		snippets = slices.Concat(snippets, first(own, 1), scaled(own, f.probability/2))
	}
	s := pack(plainEstimator, snippets, size.charsPerFile*int64(len(best))/4)
	for _, f := range best {
		runs := bestFirst(s.runsIn(f.source), func(run []line) int { return -s.rankOf(f.source, run) })
		if runs != nil && f.source.format == notebookFormat { // the lines of its cells are not the file's lines
			ranges = append(ranges, lineRange{escape(f.Path), 1, f.numLines, f.Tokens})
			continue
		}
		for _, run := range runs {
			ranges = append(ranges, lineRange{escape(f.Path), run[0].number, lastItem(run).number, c.est.tokens(joined(run))})
		}
	}
	return ranges
}

// An oversizedFile is a file that has to be kept, and does not fit.
type oversizedFile struct {
	*file
	split *rangeSplitter
}

// splitOversized cuts each kept file that exceeds the budget into line ranges that fit. If only
// the sum of the files is too big, it cuts the three largest. The scan has already split any stream.
func splitOversized(c *corpus, kept []*file, stream *rangeSplitter) []oversizedFile {
	aim := aimFor(c.config.Budget)
	kept = bestFirst(kept, func(f *file) int64 { return f.Tokens })
	files := filter(kept, func(f *file) bool { return f.Tokens > aim })
	if files == nil {
		files = first(kept, 3)
	}
	oversized := make([]oversizedFile, len(files))
	inParallel(c.ctx, 0, indexesOf(files), func(i int) {
		f, split := files[i], newRangeSplitter(files[i].Path, c.est, aim)
		if f.target.isStdin {
			oversized[i] = oversizedFile{f, stream}
		} else if c.reread(f, inPieces("", pieceSize, split.add)) {
			oversized[i] = oversizedFile{f, split}
		}
	})
	return filter(oversized, func(f oversizedFile) bool { return f.file != nil })
}

// A rangeSplitter covers a text with ranges that each fit. It also counts the lines that repeat an
// earlier line except for digits and times.
type rangeSplitter struct {
	name      string
	est       Estimator
	maxTokens int64 // in a range

	format      *format
	ranges      []lineRange
	numOverlong int   // lines that fit in no range
	numRepeats  int   // lines
	uniqueCost  int64 // of the lines that repeat nothing

	templates map[uint64]bool
	number    int   // of the last line
	rangeCost int64 // of the last range
	lineCost  int64 // of a line that a piece left unfinished
}

// These bound the memory for an endless stream.
const maxRanges, maxTemplates = 100_000, 1 << 16

func newRangeSplitter(name string, est Estimator, maxTokens int64) *rangeSplitter {
	return &rangeSplitter{name: name, est: est, maxTokens: maxTokens, templates: map[uint64]bool{}}
}

func (s *rangeSplitter) add(piece []byte, isLast bool) {
	body := string(piece)
	if s.format == nil {
		s.format = formatOf(s.name, body, fromUser)
	}
	m := s.est.newMeter()
	for line := range strings.Lines(body) {
		s.lineCost -= m.cost()
		m.write([]byte(line), len(line))
		s.lineCost += m.cost()
		if isLast || strings.HasSuffix(line, "\n") {
			template, _ := hashTemplate(line, nil)
			s.addLine(template, s.lineCost)
			s.lineCost = 0
		}
	}
}

func (s *rangeSplitter) addLine(template uint64, cost int64) {
	s.number++
	if s.templates[template] {
		s.numRepeats++
	} else {
		s.uniqueCost += cost
	}
	if len(s.templates) < maxTemplates {
		s.templates[template] = true
	}
	last := len(s.ranges) - 1
	switch longer := s.est.round(s.rangeCost + cost); {
	case last >= 0 && s.ranges[last].EndLine == s.number-1 && longer <= s.maxTokens:
		s.rangeCost += cost
		s.ranges[last].EndLine, s.ranges[last].Tokens = s.number, longer
	case s.est.round(cost) <= s.maxTokens && len(s.ranges) < maxRanges:
		s.rangeCost = cost
		s.ranges = append(s.ranges, lineRange{StartLine: s.number, EndLine: s.number, Tokens: s.est.round(cost)})
	default:
		s.numOverlong++
	}
}

// Showing a log: which of its lines are worth the tokens, and how they are folded together.

package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A log line's score counts from minLogScore up, and makes a snippet's score of 1 at maxLogScore.
// A line that only stands for the other lines of its template scores less than minLogScore.
const minLogScore, maxLogScore = 0.02, 5

// A failureList remembers the failures that a log has given, from its end up.
type failureList struct {
	isSeen   map[string]bool
	numTests int
}

// rescore puts each distinct reason before the context of any failure. The names of a few failed tests
// come as early, and the other names after the reasons.
func (f *failureList) rescore(l logLine, score, length float64) float64 {
	const mostReasons, mostTests = 100, 8
	const reasonScore, laterTestScore = 1.2, 0.6
	reason := l.text
	switch {
	case failedTest().MatchString(l.text):
		f.numTests++
		_, reason, _ = strings.Cut(l.text, " - ") // a summary may give the reason after the name
		if f.numTests <= mostTests {
			reason = l.text
		} else if f.isSeen[reason] || !givesReason(reason) {
			return min(score, laterTestScore)
		}
	case !givesReason(l.text):
		return score
	}
	if f.isSeen[reason] || len(f.isSeen) >= mostReasons {
		return score
	}
	f.isSeen[reason] = true
	return max(score, reasonScore/math.Sqrt(l.fromEnd*length))
}

// logSnippets returns a snippet for each line of a log that is worth showing.
func logSnippets(s *source, indexes span, matchOf matchFunc) (snippets []snippet) {
	const endLines, fading = 200, 0.97 // the last lines of a log score too, less and less further up
	const longLine = 200               // bytes; a longer line has to score more to be shown
	log := scoreLogLines(s.in(indexes), matchOf)
	hasFailed := slices.ContainsFunc(log, func(l logLine) bool { return l.fault == 1 })
	failures := failureList{isSeen: map[string]bool{}}
	for i, l := range slices.Backward(log) {
		score := l.score
		if l.isPass && hasFailed && l.match == 0 {
			continue
		}
		if after := len(log) - 1 - i; after < endLines && indexes.last-l.index < 2*endLines {
			score += math.Pow(fading, float64(after)) / math.Pow(l.fromEnd, 0.7)
		}
		length := max(float64(len(l.text))/longLine, 1)
		if score >= minLogScore && l.match == 0 {
			score /= math.Pow(l.fromEnd, 0.3) * math.Sqrt(length)
		}
		if l.fault == 1 {
			score = failures.rescore(l, score, length)
		}
		if score < minLogScore {
			if l.fromEnd > 1 || l.isPass || hasFailed {
				continue
			}
			score = minLogScore * float64(l.index+indexes.last) / float64(2*indexes.last+1) / math.Sqrt(float64(l.count))
		}
		snippets = append(snippets, newSnippet(s, span{l.index, l.end}, min(score/maxLogScore, 1)))
	}
	return snippets
}

// foldLog joins runs of a log's lines, and opens each run with its line number. A line that
// stands for many lines of its template says how many.
func foldLog(s *source, runs [][]line) string {
	const many = 5
	all, shown := map[uint64]int{}, map[uint64]int{}
	for _, l := range s.lines {
		all[l.template] += 1 + l.copies
	}
	for _, l := range slices.Concat(runs...) {
		shown[l.template]++
	}
	var out strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&out, "%d: ", run[0].number)
		if run[0].continuesLine {
			out.WriteString("…")
		}
		for i, l := range run {
			text, isEnded := strings.CutSuffix(l.text, "\n")
			if l.trimmed() == "" && i > 0 {
				continue
			}
			out.WriteString(text)
			switch {
			case !isEnded && i+1 < len(run):
				continue
			case !isEnded && l.index < s.numIndexes:
				out.WriteString("…")
			}
			if shown[l.template] > 0 && all[l.template] >= shown[l.template]+many {
				fmt.Fprintf(&out, " [%d like it]", all[l.template])
				shown[l.template] = 0
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

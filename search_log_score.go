// Scoring a log's lines. Failures and matches of the query score highest, and each line passes
// a share of its score to its neighbours, since a reason stands near its failure.

package main

import "cmp"

// A logLine is a line of a log that is not blank, with its score.
type logLine struct {
	*line
	end     int     // the index of the last blank line after it
	fromEnd float64 // 1 for the last line of its template, 2 for the line before, and so on
	count   int     // how many lines have its template
	match   float64 // how well it matches the query
	score   float64
}

// A matchFunc says how well a text matches the query.
type matchFunc func(text string) float64

func matchesNothing(string) float64 { return 0 }

// scoreLogLines scores later failures higher, because a build stops at the failure that matters.
func scoreLogLines(lines []line, matchOf matchFunc) []logLine {
	const downwards, upwards = 0.9, 0.75 // a reason more often follows its failure than precedes it
	log, best := make([]logLine, 0, len(lines)), 0.0
	for i := range lines {
		l := logLine{line: &lines[i], end: lines[i].index}
		switch last := len(log) - 1; {
		case l.trimmed() == "" && last >= 0 && log[last].end == l.index-1:
			log[last].end++
			continue
		case last >= 0 && log[last].text == l.text:
			l.match = log[last].match
		default:
			l.match = matchOf(l.text)
		}
		log, best = append(log, l), max(best, l.match)
	}
	counts := map[uint64]int{}
	for i := len(log) - 1; i >= 0; i-- {
		l := &log[i]
		l.fromEnd = float64(counts[l.template] + 1)
		counts[l.template] += 1 + l.copies
		lateness := 0.1 + float64(l.index)/float64(spanOf(lines).last)
		if l.fault == locationFault {
			lateness = 1
		}
		l.score = (float64(l.fault)*lateness + 3*l.match/cmp.Or(best, 1)) / l.fromEnd
	}
	spread := func(from, to *logLine, share float64) {
		if from.end+1 == to.index || to.end+1 == from.index {
			to.score = max(to.score, from.score*share)
		}
	}
	for i := range log {
		log[i].count = counts[log[i].template]
		spread(&log[max(i-1, 0)], &log[i], downwards)
	}
	for i := len(log) - 1; i > 0; i-- {
		spread(&log[i], &log[i-1], upwards)
	}
	return log
}

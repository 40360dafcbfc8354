// The lines of a log that give a location in the tree. They are failures, whatever their words.

package main

import (
	"slices"
	"strings"
)

// fileAndLine is roughly a file's name with a line number. It picks the lines that are worth a closer look.
var fileAndLine = lazyRegexp(`[\w-]+\.[a-zA-Z]\w*(?:\?\S*?)?(?:[:(]\[?\d+|", line \d+|:line \d+| \d+:\d)`)

// withReports returns a log's query with a fault on the lines that give a location in the tree.
func withReports(c *corpus, q *query) *query {
	const mostReports = 12 // the frames of a few stacks
	if q.kind != logQuery {
		return q
	}
	reports := reportsIn(c, q.input.lines)
	if reports == nil {
		return q
	}
	input := *q.input
	input.lines = slices.Clone(input.lines)
	for _, i := range first(reports, mostReports) {
		input.lines[i].fault, input.lines[i].isPass = max(input.lines[i].fault, locationFault), false
	}
	return parseQuery(&input)
}

// reportsIn returns the positions of the lines that give a location in the tree. It passes over
// what a test printed before it passed.
func reportsIn(c *corpus, log []line) (reports []int) {
	positions := linesWithNewLocations(log)
	lines := mapped(positions, func(i int) weightedLine { return weightedLine{text: log[i].trimmed()} })
	files := projectFiles(c)
	for k, m := range mentionsOf(c, lines, files) {
		for _, at := range m.locatedBy {
			if files[k].category != testCategory || !isBeforePass(log[positions[at]:]) {
				reports = append(reports, positions[at])
			}
		}
	}
	slices.Sort(reports)
	return slices.Compact(reports)
}

// linesWithNewLocations returns the position of the first line with each location. Warnings count
// only if nothing else has failed.
func linesWithNewLocations(log []line) (positions []int) {
	const most = 2000
	hasFailed, isSeen := slices.ContainsFunc(log, isCertainFailure), map[string]bool{}
	for i, l := range log {
		if len(positions) == most || !mayHaveLocation(l.text) {
			continue
		}
		location := fileAndLine().FindString(l.text)
		if location == "" || isSeen[location] || hasFailed && isWarning(log, i) {
			continue
		}
		if _, isPass := verdictOf(l.text); !isPass {
			isSeen[location], positions = true, append(positions, i)
		}
	}
	return positions
}

// mayHaveLocation is a quick test for a dot before a letter, and a digit after that.
func mayHaveLocation(text string) bool {
	for i := range len(text) - 1 {
		if text[i] == '.' && isNameByte(text[i+1]) && !isDigit(text[i+1]) {
			return strings.ContainsAny(text[i:], "123456789")
		}
	}
	return false
}

// isWarning also looks at the line above an arrow, which points at the location of that line.
func isWarning(log []line, i int) bool {
	if i > 0 && strings.HasPrefix(log[i].trimmed(), "-->") {
		i--
	}
	return warningWord().MatchString(log[i].text)
}

// isBeforePass reports whether the first verdict among some lines is a pass.
func isBeforePass(log []line) bool {
	const reach = 500
	for _, l := range first(log, reach) {
		if l.fault == 1 && isCertainFailure(l) {
			return false
		}
		if l.isPass || passedRun().MatchString(l.trimmed()) {
			return true
		}
	}
	return false
}

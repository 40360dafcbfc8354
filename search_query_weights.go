// Which lines of an issue, a log or a diff say what to search for, and how much each counts.

package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

var (
	htmlComment = lazyRegexp(`(?s)<!--.*?-->`)
	// commitType opens a commit's subject, and says nothing of where the change is.
	commitType = lazyRegexp(`^(?i:fix|feat|chore|refactor|perf|style|bug|bugfix)(\(.*?\))?!?:`)
	// codeName is a word that no sentence would have.
	codeName     = lazyRegexp(`[a-z](?:[A-Z]|_|::)[a-zA-Z]|\w\.\w+:\d`)
	compoundName = lazyRegexp(`\w*[a-z](?:[A-Z]|_[a-z])\w*`)

	stackFrame  = lazyRegexp(`^(?:Traceback \(|at \S+ ?\(|at \S+:\d|File "|#\d+ +0x)`)
	logEntry    = lazyRegexp(`^\[?(?:\d{4}-\d\d-\d\d|\d\d:\d\d|(?:DEBUG|INFO|WARN|TRACE)\b)`)
	versionLine = lazyRegexp(`^(?:[-*] )?[\w.-]+(?: version)?(?::|==| ) *v?\d+\.\d\S*$`)

	// formBox is a box to tick in an issue form, or a line with no words.
	formBox     = lazyRegexp(`(?i)^(?:[-*] \[[ x]\]|[\W_]*$)`)
	formHeading = lazyRegexp(`(?i)^[#*_\s]*(?:` + strings.Join([]string{
		`describe (?:the|your) \w+`, `(?:bug|issue|problem|feature)? ?(?:description|summary|report|request)`,
		`what happened`, `(?:current|actual|expected) behaviou?r`, `steps to reproduce`, `is there an existing issue.*`,
		`is your feature request.*`, `checklist`, `prerequisites`, `environment`, `versions?`, `context`,
	}, "|") + `)[\W_]*$`)
)

// proseAndPastedLogs returns what a person wrote, and the failures of any long logs pasted into it.
func proseAndPastedLogs(input *source) (prose string, failures []weightedLine) {
	next := 1
	for _, log := range input.logs {
		prose += input.text(span{next, log.first - 1})
		failures = append(failures, failureLines(input.in(log))...)
		next = log.last + 1
	}
	return strings.TrimSpace(prose + input.text(span{next, input.numIndexes})), failures
}

// weighProse weighs each line by where it stands. The title is the first line that says something.
func weighProse(text string) (title string, lines []weightedLine) {
	fence := ""
	for line := range strings.Lines(htmlComment().ReplaceAllString(text, " ")) {
		line = strings.TrimSpace(line)
		wasFenced := fence != ""
		fence = fenceAfter(fence, line)
		switch {
		case wasFenced || fence != "",
			stackFrame().MatchString(line) || logEntry().MatchString(line) || versionLine().MatchString(line):
			lines = append(lines, weightedLine{line, codeWeight})
		case formBox().MatchString(line) || formHeading().MatchString(line):
			lines = append(lines, weightedLine{line, formWeight})
		case title == "":
			title = strings.TrimLeft(line, "# ")
			lines = append(lines, weightedLine{commitType().ReplaceAllString(line, "$1"), titleWeight})
		default:
			lines = append(lines, weightedLine{line, proseWeight})
		}
	}
	return cmp.Or(title, firstLine(text)), lines
}

// failureLines returns the lines of a log that tell what failed, in their order. Each is weighted
// by its score beside the best line's. A log with no failure gives its last lines.
func failureLines(lines []line) (failures []weightedLine) {
	const mostLines = 80
	log := scoreLogLines(lines, matchesNothing)
	byScore := bestFirst(log, func(l logLine) float64 { return l.score })
	for i, l := range log {
		best, lowest := byScore[0].score, byScore[min(mostLines, len(log)-1)].score
		switch {
		case best == 0 && i >= len(log)-mostLines:
			failures = append(failures, weightedLine{l.trimmed(), codeWeight})
		case best == 0 || l.score < max(lowest, best/10) || l.isPass:
		case l.fault == 1:
			failures = append(failures, weightedLine{l.trimmed(), proseWeight})
		default:
			failures = append(failures, weightedLine{l.trimmed(), codeWeight * math.Pow(l.score/best, 2)})
		}
	}
	return failures
}

// logTitleAndCalls returns the last failure that names something, since the very last failure is
// mostly a count. It also returns the names in the failures: a test, or what was tested.
func logTitleAndCalls(failures []weightedLine) (title string, calls []string) {
	for _, l := range failures {
		if l.weight != proseWeight {
			continue
		}
		if title == "" || codeName().MatchString(l.text) {
			title = l.text
		}
		calls = append(calls, compoundName().FindAllString(l.text, 3)...)
	}
	return cmp.Or(title, "the end of a log"), calls
}

func hasFailedTest(failures []weightedLine) bool {
	return slices.ContainsFunc(failures, func(l weightedLine) bool { return namesFailedTest(l.text) })
}

func failedToCompile(failures []weightedLine) bool {
	hasError := slices.ContainsFunc(failures, func(l weightedLine) bool { return isCompileError(l.text) })
	return hasError && !hasFailedTest(failures)
}

// nameInError is a name that a message sets off as code: by quotes, by a word before it, by a qualifier or as a call.
var nameInError = lazyRegexp("(?:[`'\"‘]|\\b(?:call to|argument to|method|function|constructor) )" +
	`(\w+(?:(?:\.|::)\w+)*)|(\w+(?:(?:\.|::)\w+)+)|(\w+)\(`)

// namesInErrors returns the names in the lines that say why a build failed.
func namesInErrors(failures []weightedLine) (names []qualifiedName) {
	const most = 40
	for _, l := range failures {
		if !isCompileError(l.text) && !givesReason(l.text) {
			continue
		}
		for _, m := range nameInError().FindAllStringSubmatch(l.text, 6) {
			if name := m[1] + m[2] + m[3]; !hasFileExtension(name) || !strings.Contains(l.text, name+":") {
				names = append(names, parseNames(name)...)
			}
		}
	}
	return first(names, most)
}

// diffLinesAndCalls returns the names of a diff's files and its changed lines, and the functions
// that it starts to call.
func diffLinesAndCalls(diff *source) (lines []weightedLine, calls []string) {
	callsBySign := map[byte][]string{}
	for _, change := range diff.changes {
		lines = append(lines, weightedLine{stemOfPath(change.path) + " " + stemOfPath(change.oldPath), proseWeight})
		for _, l := range diff.changedLines(change) {
			lines = append(lines, weightedLine{l[1:], codeWeight})
			callsBySign[l[0]] = append(callsBySign[l[0]], callsIn(l)...)
		}
	}
	wasCalled := setOf(strings.Join(callsBySign['-'], " "))
	lines = append(lines, weightedLine{"diff", formWeight}) // so that there is always a word
	return lines, filter(callsBySign['+'], func(name string) bool { return !wasCalled[name] })
}

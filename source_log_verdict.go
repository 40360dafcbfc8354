// The lines in which a build gives its verdict: compile errors, failed tests, reasons and passes.

package main

import "strings"

var (
	// compilerMessage opens with a location, as in a.go:3:5: text, A.java:3: error: text and a.ts(3,5): text.
	compilerMessage = lazyRegexp(`^(?:\[\w+\] |\w+: )?\S+\.\w+(?::\d+:\d+(?::| -)|:\d+: (?:error|warning):|` +
		`\(\d+,\d+\):|:\[\d+,\d+\]) \S+ \S|^--> \S+:\d+:\d+$`)
	warningWord = lazyRegexp(`(?:[wW]arning|\bnote)\b|^\[WARN`)

	// errorLine has a location and the word "error", or an error's code.
	errorLine = lazyRegexp(`(?i)\d[):\]]+ +(?:- )?(?:fatal )?error\b|^\W*(?:error\[|\d+:\d+ +error\b)`)
	// thrownLine has the message of an exception, of a panic or of an assertion.
	thrownLine = lazyRegexp(`^\W*(?:E {3,7}\w|[\w.$]*(?:Error|Exception)(?: \[\w+\])?: \S|panic: )`)
	// failedTest names a test that failed.
	failedTest = lazyRegexp(`^\W*FAIL(?:ED)?\b.*\w|\S FAILED\b|^\s*(?:not ok \d|[✗✘✕✖×] )`)

	// failedRun says beyond doubt that something failed, where a word such as "invalid" may be a test's own output.
	failedRun = lazyRegexp(strings.Join([]string{
		`\b(?:FAIL|FAILED|FAILURES?|ERR!)(?:\W|$)`, `: \*\*\* `, `^\W*(?:Traceback \(|panic: |fatal\b|error: |\[ERROR\])`,
		`(?i)\b[1-9]\d* (?:\w+ )?(?:failed|failing|failures?|errors?|errored|crashed|aborted|timed out)\b`,
		`\b(?:fail|failed|failures|errors)[:= ] *[1-9]`,
		`\bexit(?:ed)?(?: with)?(?: code| status)?:? [1-9]`, `(?:^|\D )(?:build|command|job|step|tests?) failed`,
		`segmentation fault`,
	}, "|"))
	// passedRun is how a run that passed is summed up.
	passedRun = lazyRegexp(strings.Join([]string{
		`^ok\s+\S+\s+(?:[\d.]+s|\(cached\))`, `^(?:PASS|OK(?: \(.*\))?|[#ℹ] fail 0)$`,
		`^Finished .*target.* in [\dm .]+s$`,
		`(?i)^\W*(?:(?:tests?|test result|test files|summary)\b[^a-z]*(?:ok\. )?)?` +
			`(?:\d+%?|all)(?: \w+)? pass(?:ed|ing)(?:$|[,;.!]| in \d| \()`,
		`\d \w+, 0 failures`, `\bfailed: +0, passed`, `\bfailures: 0, errors: 0`, `^success: no issues`, `^\W*built in \d`,
		`^(?:\[\w+\])?\W*(?:build|compiled) (?:success(?:ful(?:ly)?)?|succeeded)(?:\W*$| in \d)`,
	}, "|"))
	// runFigures may follow the summary of a run: a rule, a time, a count or a coverage.
	runFigures = lazyRegexp(`(?i)^(?:\[\w+\])?\W*(?:` + strings.Join([]string{
		`$`, `(?:(?:total )?(?:test )?time(?: elapsed| \(real\))?|duration(?:_ms)?|start at|finished at|done in)\W+\d`,
		`(?:snapshots|cancelled|skipped|todo|randomized with seed)\W+\d`, `(?:\S+\s+)?coverage: `, `\S+\s+\[no test files\]`,
		`ran all test`, `\d+ (?:actionable|pending|skipped|warning)`, `0 error`, `make\S*: leaving`,
	}, "|") + `)`)
)

// isCompileError reports whether a line is a message of a compiler or a linter, and no mere warning.
func isCompileError(line string) bool {
	mayBeOne := containsAny(line, ": ", "] ", " - ", "-->") && strings.Contains(line, ".") // the expression is slow
	return mayBeOne && compilerMessage().MatchString(line) && !warningWord().MatchString(line)
}

// namesFailedTest passes over a package whose tests could not be built.
func namesFailedTest(line string) bool {
	return failedTest().MatchString(line) && !strings.HasSuffix(strings.TrimSpace(line), " failed]")
}

// givesReason reports whether a line says why something failed.
func givesReason(line string) bool {
	return errorLine().MatchString(line) || thrownLine().MatchString(line)
}

// isPrintedByBuild reports whether a line is one that no person would write.
func isPrintedByBuild(line string) bool {
	line = strings.TrimSpace(firstBytes(line, 300))
	return compilerMessage().MatchString(line) || passedRun().MatchString(line)
}

// Which format a text has: code, prose, a log, a diff or data.

package main

import (
	"path"
	"slices"
	"strings"
)

// A format says how a text is outlined, scored and shown.
type format struct {
	kind string // as a plan reports it for a file that is too big
	form string // as [Excerpt.Form] has it; "" if the text is shown as verbatim ranges
}

var (
	codeFormat     = &format{kind: "code"}
	configFormat   = &format{kind: "configuration"}
	proseFormat    = &format{kind: "prose"}
	dataFormat     = &format{kind: "data"}
	notebookFormat = &format{kind: "code", form: "cells"}
	logFormat      = &format{kind: "log", form: "folded"}
	diffFormat     = &format{kind: "text", form: "hunks"}
	openingFormat  = &format{form: "opening"} // a README's first paragraphs
	mapFormat      = &format{form: "map"}
)

// A provenance is where a text comes from. It limits what the text's contents may decide
// about its format.
type provenance int

const (
	fromProject provenance = iota // a file in a tree, which is a log only if its name says so
	fromUser                      // a stream, or a file that was given as a path
	asQuery
)

type formatByName struct {
	format *format
	name   lazyPattern
}

// formatsByName are tried in turn on a file's name in lower case.
var formatsByName = []formatByName{
	{logFormat, lazyRegexp(`\.(?:log|out|err)$|\.log\.|^(?:log|output)\.jsonl$`)},
	{diffFormat, lazyRegexp(`\.(?:diff|patch)$`)},
	{proseFormat, lazyRegexp(`\.(?:mdx?|markdown|rst|adoc|[rq]md|org|pod|tex|texi)$`)},
	{configFormat, lazyRegexp(`\.(?:json[c5]?|ya?ml|toml|xml|ini|cfg|conf|lock|properties)$`)},
}

var (
	// tableOpening is a row of column names, and the start of another row.
	tableOpening = lazyRegexp(`^(?:"?[\pL_#][\pL\d_ .()/%-]*"?)?(?:[,;\t]"?[\pL_][\pL\d_ .()/%-]*"?)+\r?\n.*[,;\t]`)
	// reportLine has a level, a verdict or a frame, as the lines of builds and test runs do.
	reportLine = lazyRegexp(`^(?:\W{0,4}(?:ERR|FAIL|FATAL|WARN|INFO|DEBUG|TRACE|PASS|RUN|OK|GET|POST|E  )|ok |at |\{"|[✓✔✗✘✕]|` +
		`(?:\S+ +){0,3}(?i:error|warning)\S*: )`)
	// proseSyntax is six plain words in a row.
	proseSyntax = lazyRegexp(`(?:[\pL']+[,.]? ){5}\pL|\p{Han}.*[，。]`)
	markup      = lazyRegexp("^(?:```|###? [A-Z]|<!--|\\*\\*\\w)")
)

// formatOfLine returns the format that one line suggests, or nil for a blank line.
func formatOfLine(text string) *format {
	text = firstBytes(text, 300)
	trimmed := strings.TrimSpace(text)
	switch {
	case trimmed == "":
		return nil
	case withoutStamp(trimmed) != trimmed || reportLine().MatchString(trimmed) || isPrintedByBuild(trimmed):
		return logFormat
	case markup().MatchString(text) || isNameByte(text[0]) && proseSyntax().MatchString(trimmed):
		return proseFormat
	case declarationOf(trimmed, trimmed, &language{}, scope{}).kind > valueSymbol || isByteIn(trimmed[len(trimmed)-1], "{;"),
		hasAnyPrefix(trimmed, "return ", "import ", "//", "}", "<", `"`) || strings.Contains(trimmed, " = "):
		return codeFormat
	}
	return dataFormat
}

// formatOf decides a text's format by its name, or else by a vote among its first lines.
// A text that fits no other format is a log, because folding suits lines of any sort.
func formatOf(name, body string, from provenance) *format {
	_, name = path.Split(strings.ToLower(name))
	for _, row := range formatsByName {
		if row.name().MatchString(name) {
			return row.format
		}
	}
	switch ext := path.Ext(name); {
	case kindsOfName(name)&kindData != 0 && (from == fromProject || ext != ".jsonl"):
		return dataFormat
	case ext != "" && ext != ".txt" && ext != ".jsonl", from != asQuery && strings.HasPrefix(body, "#!"):
		return codeFormat
	}
	opening := strings.TrimSpace(stripANSI(firstBytes(body, chunkSize)))
	lines := linesOf(opening, 0, 0)
	inDiff := 0
	for _, c := range changesIn(lines) {
		inDiff += c.header.size() + 4*len(c.hunks) + c.added + c.removed
	}
	if strings.Contains(opening, "\n```") { // an issue may suggest a change
		inDiff /= 3
	}
	lines = first(lines, 400)
	votes := map[*format]int{}
	for _, l := range lines {
		votes[formatOfLine(l.text)]++
	}
	all := len(lines) - votes[nil]
	switch {
	case inDiff > 0 && (4*inDiff > strings.Count(opening, "\n") || commitLine().MatchString(opening) ||
		strings.HasPrefix(opening, "diff ")):
		return diffFormat
	case from == asQuery && isWrittenByAPerson(lines, votes):
		return proseFormat
	case from == asQuery:
		return logFormat
	case tableOpening().MatchString(opening):
		return dataFormat
	case 3*votes[proseFormat] > all && votes[proseFormat] > votes[codeFormat] &&
		(from == fromProject || 10*votes[logFormat] < all):
		return proseFormat
	case from == fromProject ||
		4*votes[codeFormat] >= all && 40*votes[logFormat] <= all && !strings.Contains(body, "\x1b["):
		return codeFormat
	}
	return logFormat
}

// isWrittenByAPerson tells what a person wrote from what a program printed. An issue may be mostly
// pasted output, but it opens with a title, or has some sentences or markup. A build's
// own message before any sentence makes it a log.
func isWrittenByAPerson(lines []line, votes map[*format]int) bool {
	if len(lines) < 2 { // words such as OK and BUILD SUCCESS may be a text to find
		return !isPrintedByBuild(joined(lines)) || !strings.ContainsAny(joined(lines), "0123456789!")
	}
	mayBeTitle := strings.Contains(lines[0].text, " ") &&
		!hasAnyPrefix(lines[0].text, ">", "$", "=", "#  ", "Traceback") &&
		formatOfLine(lines[0].text) != logFormat
	hasMarkup := slices.ContainsFunc(lines, func(l line) bool { return markup().MatchString(l.text) })
	if hasMarkup || mayBeTitle && lines[1].trimmed() == "" {
		return true
	}
	isSentence := func(l line) bool { return formatOfLine(l.text) == proseFormat }
	if isPrintedByBuild(firstMatch(lines, func(l line) bool { return isSentence(l) || isPrintedByBuild(l.text) }).text) {
		return false
	}
	hasFault := slices.ContainsFunc(lines, func(l line) bool {
		fault, _ := verdictOf(l.text)
		return fault > 0
	})
	return mayBeTitle && slices.ContainsFunc(first(lines, 8), isSentence) ||
		8*votes[proseFormat] > len(lines) || !hasFault && len(lines) <= 50
}

// logsIn finds the long runs of output in what a person wrote.
func logsIn(lines []line) (logs []span) {
	const shortest = 150 // lines; a shorter run is part of what the person says
	for len(lines) >= shortest {
		end := slices.IndexFunc(lines, func(l line) bool { return hasAnyPrefix(l.text, "```", "## ") })
		if end < 0 {
			end = len(lines)
		}
		run := lines[:end]
		for len(run) > 0 && (run[0].index == 1 || run[0].trimmed() == "" || formatOfLine(run[0].text) == proseFormat) {
			run = run[1:]
		}
		if len(run) >= shortest && formatOf("", joined(first(run, 400)), fromUser) == logFormat {
			logs = append(logs, spanOf(run))
		}
		lines = lines[min(end+1, len(lines)):]
	}
	return logs
}

// hasFileExtension reports whether a name ends as the names of source, docs and configuration do.
func hasFileExtension(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext != "" && (kindsOfName("a"+ext)&(kindCode|kindDocs|kindData|kindAsset) != 0 ||
		isWordIn(ext, ".html .css .scss .sql .erb .env") ||
		slices.ContainsFunc(formatsByName, func(row formatByName) bool { return row.name().MatchString(ext) }))
}

func isNotebook(name string) bool {
	const extension = ".ipynb"
	return strings.EqualFold(lastBytes(name, len(extension)), extension)
}

// Logs. A line's worth is heat: faults, the need's matches and the end of the log give
// it off, and it spreads to the lines around them. No test runner or CI service is
// known by name, since there is always another.

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// cleanLog leaves of each line what a terminal would show in the end, less its time
// stamp. It returns the numbers of those that were red.
func cleanLog(body string) (clean string, red map[int]bool) {
	var out strings.Builder
	out.Grow(len(body))
	red = map[int]bool{}
	number, hasMessages := 0, false
	for line := range strings.Lines(body) {
		number++
		shown := strings.TrimRight(line, "\r\n")
		if strings.ContainsAny(shown, "\r\x1b") {
			red[number] = hasAny(shown, "31m", "[31;", "91m")
			shown = strings.TrimRight(withoutColours(shown), "\r")
			shown = afterLast(shown, '\r')
		}
		shown = withoutStamp(shown)
		if message, isEvent := messageOf(shown); isEvent && (message != "" || hasMessages) {
			shown, hasMessages = message, true
		}
		out.WriteString(shown)
		if strings.HasSuffix(line, "\n") {
			out.WriteByte('\n')
		}
	}
	return out.String(), red
}

// messageOf returns what a line of JSON has to say, on one line, or "" if it has no message.
func messageOf(line string) (message string, isEvent bool) {
	var event map[string]json.RawMessage
	if !strings.HasPrefix(line, `{"`) || json.Unmarshal([]byte(line), &event) != nil {
		return "", false
	}
	values := map[string]string{}
	for key, raw := range event {
		value := strings.TrimPrefix(string(raw), "null")
		json.Unmarshal(raw, &value) // what is no string stays as it is written
		values[strings.ToLower(key)] = prefixed(" ", strings.TrimRight(value, "\n"))
	}
	if values["msg"]+values["message"]+values["output"]+values["log"] == "" {
		return "", true
	}
	for key := range strings.FieldsSeq("level severity caller msg message output log error err exception stack exc_info") {
		message += values[key]
	}
	return strings.ReplaceAll(message[1:], "\n", " ⏎ "), true
}

var timeStamp = lazyRegexp(`^\x{FEFF}?\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?` +
	`\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?:[ \t]|$)`)

func withoutStamp(line string) string {
	const longest = 40
	start := upTo(line, longest)
	if at := strings.IndexByte(start, ':'); at < 2 || at+3 >= len(start) || start[at+3] != ':' {
		return line // as most are, and the expression is slow
	}
	return line[len(timeStamp().FindString(start)):]
}

// A usualNumber is the value that most lines of a shape have at one place.
type usualNumber struct {
	value       string
	same, other int32
}

// add counts a value, and reports whether it breaks a run of nearly equal ones.
func (u *usualNumber) add(value string) (isRare bool) {
	switch {
	case value == u.value:
		u.same++
	case u.other >= u.same:
		*u = usualNumber{value: value, same: 1}
	default:
		u.other++
	}
	return value != u.value && u.same > 10*u.other
}

// How much of a fault a line is that has no word for one.
const wasRed, rareValue = 0.5, 0.25

// markLog gives each line its shape and its verdict. A line with a rare number, such as a
// status of 503 among those of 200, has a shape of its own, and may be a fault.
func markLog(lines []line) {
	const longestPass = 4 // lines, with those that announce it
	usual := map[uint64]*[4]usualNumber{}
	var shape uint64
	var numbers []string
	var fault float32
	isPass, lastPass, room := false, -longestPass-1, make([]string, 0, 4)
	for i := range lines {
		l := &lines[i]
		if i == 0 || l.text != lines[i-1].text { // a program that loops prints millions
			shape, numbers = hashTemplate(0, l.text, room)
			fault, isPass = verdictOf(l.text)
		}
		l.template, l.fault, l.isPass = shape, max(l.fault, fault), isPass
		if usual[shape] == nil && len(numbers) > 0 {
			usual[shape] = new([4]usualNumber)
		}
		for k, value := range numbers {
			if usual[shape][k].add(value) {
				l.template, l.fault = shape+maphash.String(fingerprintSeed, value), max(l.fault, rareValue)
				break
			}
		}
		if isPass {
			for k := lastPass + 1; k < i && i-lastPass <= longestPass; k++ {
				lines[k].isPass = true
			}
			lastPass = i
		} else if l.fault > 0 {
			lastPass = -longestPass - 1
		}
	}
}

// A logLine is one that is not blank, among the others of its log.
type logLine struct {
	*line
	end     int     // the index of the last blank line after it
	fromEnd float64 // 1 for the last of its shape, 2 for the one before, and so on
	count   int     // of its shape
	match   float64 // of the need
	score   float64
}

// scoreLogLines gives each line what it has from faults and matches: its own heat, or a share of
// a neighbour's. Later faults give more, as a build stops at the one that matters.
func scoreLogLines(lines []line, matchOf func(string) float64) []logLine {
	const downwards, upwards = 0.9, 0.75 // a reason mostly follows its fault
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

// A line's heat counts from coldest up, and is worth 1 at hottest. One that only stands
// for its shape is worth less than coldest.
const coldest, hottest = 0.02, 5

// errorLine has a place and the word for an error, or opens with a verdict.
var errorLine = lazyRegexp(`(?i)\d[):\]]+ +(?:- )?(?:fatal )?error\b|^\W*(?:error\[|\d+:\d+ +error\b|(?-i:FAIL(?:ED)?\b.*\w))`)

// logSnippets has one for each line that is worth anything.
func (t *source) logSnippets(s span, matchOf func(string) float64) (snippets []snippet) {
	const endLines, fading = 200, 0.97 // the end gives heat too, which fades upwards
	const longLine = 200               // bytes; a longer line has to be hotter
	const mostErrors, errorHeat = 100, 1.2
	log := scoreLogLines(t.in(s), matchOf)
	hasFailed := slices.ContainsFunc(log, func(l logLine) bool { return l.fault == 1 })
	errors := map[string]bool{}
	for i, l := range slices.Backward(log) {
		heat := l.score
		if l.isPass && hasFailed && l.match == 0 {
			continue
		}
		if after := len(log) - 1 - i; after < endLines && s.last-l.index < 2*endLines {
			heat += math.Pow(fading, float64(after)) / math.Pow(l.fromEnd, 0.7)
		}
		length := max(float64(len(l.text))/longLine, 1)
		if heat >= coldest && l.match == 0 {
			heat /= math.Pow(l.fromEnd, 0.3) * math.Sqrt(length)
		}
		// Each distinct error comes before the context of any.
		if l.fault == 1 && len(errors) < mostErrors && !errors[l.text] && errorLine().MatchString(l.text) {
			errors[l.text] = true
			heat = max(heat, errorHeat/math.Sqrt(l.fromEnd*length))
		}
		if heat < coldest {
			if l.fromEnd > 1 || l.isPass || hasFailed {
				continue
			}
			heat = coldest * float64(l.index+s.last) / float64(2*s.last+1) / math.Sqrt(float64(l.count))
		}
		snippets = append(snippets, t.snippetOf(span{l.index, l.end}, min(heat/hottest, 1)))
	}
	return snippets
}

// folded opens each run with its line number. A line that stands for many says so.
func (t *source) folded(runs [][]line) string {
	const many = 5
	all, shown := map[uint64]int{}, map[uint64]int{}
	for _, l := range t.lines {
		all[l.template] += 1 + l.copies
	}
	for _, l := range slices.Concat(runs...) {
		shown[l.template]++
	}
	var out strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&out, "%d: ", run[0].number)
		if run[0].isRest {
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
			case !isEnded && l.index < t.numIndexes:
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

// faultWords are in lower case. Those of two words are written as one.
var faultWords = setOf(`error errors err fail fails failed failing failure failures fatal panic panicked exception
		traceback assert assertion expected unexpected cannot unable denied refused undefined invalid missing
		killed aborted fault crashed deadlock notfound notok nosuch timedout couldnot causedby`)

// verdictOf reports whether a line tells of a fault, or of a pass.
func verdictOf(line string) (fault float32, isPass bool) {
	line = strings.TrimSpace(line)
	opening := strings.TrimLeft(line, "-=[ ")
	if hasAnyPrefix(opening, "ok ", "OK ", "PASS", "✓", "✔", "√") || strings.HasSuffix(line, " ok") ||
		strings.Contains(line, " PASSED") {
		return 0, true
	}
	if hasAnyPrefix(opening, "✗", "✘", "✕", "✖", "×", "❌", "●") {
		return 1, false
	}
	var room [64]byte
	previous := ""
	for start, end := range wordsIn(line, isPathByte) {
		word := line[start:end]
		isFault := strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
		isFault = isFault && (end == len(line) || line[end] == ':')
		if len(word) < 12 && len(previous) < 32 && !isFault {
			both := appendLower(appendLower(room[:0], previous), word)
			isFault = (faultWords[string(both[len(previous):])] || faultWords[string(both)]) &&
				!isInPath(line, start, end)
		}
		if isFault && !isNegated(previous, line[end:]) {
			return 1, false
		}
		previous = word
	}
	return 0, false
}

func appendLower(to []byte, word string) []byte {
	for i := range len(word) {
		to = append(to, word[i]|0x20)
	}
	return to
}

// isInPath holds for a word that a dot or a slash joins to another.
func isInPath(line string, start, end int) bool {
	return start > 1 && isOneOf(line[start-1], `/\.`) && isNameByte(line[start-2]) ||
		end+1 < len(line) && isOneOf(line[end], `/\.`) && isNameByte(line[end+1])
}

var emptyValue = lazyRegexp(`^"?\s*[:=]\s*(?:0|null|<?nil>?|None|false|""|\[\])(?:[,;)}\s]|$)`)

// isNegated holds for "0 errors" and for "error": null.
func isNegated(previous, rest string) bool {
	return previous == "0" || strings.EqualFold(previous, "no") && !strings.HasPrefix(rest, " ") ||
		emptyValue().MatchString(upTo(rest, 16))
}

var timeWords = setOf("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM")

// hashTemplate hashes text without its blanks, and with one mark for each number, time
// or hexadecimal id, such as 12.5, Mar  3 09:15:00 and 9f-3e. It fills numbers, as
// far as it has room, with the short ones that stand alone, as a status does.
func hashTemplate(hash uint64, text string, numbers []string) (uint64, []string) {
	const prime = 1099511628211 // FNV's
	const joiners = ".,:/-"
	inNumber := false
	for i := 0; i < len(text); {
		end := max(skipWhile(text, i, isAlphanumeric), i+1)
		word := text[i:end]
		standsAlone := i > 0 && isOneOf(text[i-1], ` ="`) || i > 1 && text[i-2:i] == `":`
		if standsAlone && len(word) <= 3 && len(numbers) < cap(numbers) && skipWhile(word, 0, isDigit) == len(word) &&
			(end == len(text) || !isOneOf(text[end], ".:/-")) {
			numbers = append(numbers, word)
		}
		if isVarying(word) {
			word = "0"
		}
		for _, b := range []byte(word) {
			if b <= ' ' || inNumber && (isDigit(b) || isOneOf(b, joiners)) {
				continue
			}
			if isDigit(b) {
				b = '0'
			}
			hash = (hash ^ uint64(b)) * prime
			inNumber = b == '0'
		}
		i = end
	}
	return hash, numbers
}

func isVarying(word string) bool {
	if len(word) < 2 || len(word) <= 3 && asciiClasses[word[0]] == upper {
		return len(word) >= 2 && timeWords[word]
	}
	word = strings.TrimPrefix(word, "0x")
	isHex := func(b byte) bool { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }
	return skipWhile(word, 0, isHex) == len(word) && (len(word) >= 8 || strings.ContainsAny(word, "0123456789"))
}

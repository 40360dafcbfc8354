// Logs: cleaning them, and telling what each line reports. No test runner or CI service is known
// by name, because there is always another.

package main

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"
)

// cleanLog reduces each line to what a terminal would finally show, without its time stamp.
// It also returns the numbers of the lines that were red.
func cleanLog(body string) (clean string, red map[int]bool) {
	var out strings.Builder
	out.Grow(len(body))
	red = map[int]bool{}
	number, hasMessages := 0, false
	for line := range strings.Lines(body) {
		number++
		shown := strings.TrimRight(line, "\r\n")
		if strings.ContainsAny(shown, "\r\x1b") {
			red[number] = containsAny(shown, "31m", "[31;", "91m")
			shown = strings.TrimRight(stripANSI(shown), "\r")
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

// messageOf returns the level, message and error of a log event in JSON, on one line.
// The message is "" if the event has none.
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
	start := firstBytes(line, longest)
	if at := strings.IndexByte(start, ':'); at < 2 || at+3 >= len(start) || start[at+3] != ':' {
		return line // most lines have no stamp, and the expression is slow
	}
	return line[len(timeStamp().FindString(start)):]
}

// A usualNumber is the value that most lines of a template have at one position.
type usualNumber struct {
	value       string
	same, other int32
}

// add counts a value, and reports whether it differs from a value that is nearly constant.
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

// The fault of a line that has no word for a failure, but gives a location in the tree, was red or has a rare number.
const locationFault, redLineFault, rareNumberFault = 0.875, 0.5, 0.25

// markLog gives each line its template, and says whether it reports a failure or a pass. A line
// with a rare number, such as status 503 among many of 200, gets a template of its own.
func markLog(lines []line) {
	const longestPass = 4 // lines from one pass to the next, which announce the next test
	usual := map[uint64]*[4]usualNumber{}
	var template uint64
	var numbers []string
	var fault float32
	isPass, lastPass, buffer := false, -longestPass-1, make([]string, 0, 4)
	for i := range lines {
		l := &lines[i]
		if i == 0 || l.text != lines[i-1].text { // a program that loops prints millions
			template, numbers = hashTemplate(l.text, buffer)
			fault, isPass = verdictOf(l.text)
		}
		l.template, l.fault, l.isPass = template, max(l.fault, fault), isPass
		if usual[template] == nil && len(numbers) > 0 {
			usual[template] = new([4]usualNumber)
		}
		for k, value := range numbers {
			if usual[template][k].add(value) {
				l.template, l.fault = template+maphash.String(fingerprintSeed, value), max(l.fault, rareNumberFault)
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

// faultWords are in lower case. A phrase of two words is written without its blank.
var faultWords = setOf(`error errors err fail fails failed failing failure failures fatal panic panicked exception
		traceback assert assertion expected unexpected cannot unable denied refused undefined invalid missing
		killed aborted fault crashed deadlock notfound notok nosuch timedout couldnot causedby`)

// verdictOf returns a fault of 1 for a line that reports a failure, or tells that it reports a pass.
func verdictOf(line string) (fault float32, isPass bool) {
	line = strings.TrimSpace(line)
	opening := strings.TrimLeft(line, "-=[ ")
	if hasAnyPrefix(opening, "ok ", "OK ", "PASS", "✓", "✔", "√") || strings.HasSuffix(line, " ok") ||
		strings.Contains(line, " PASSED") {
		return 0, true
	}
	if hasAnyPrefix(opening, "✗", "✘", "✕", "✖", "×", "❌", "●") || isCompileError(line) && line[0] != '-' {
		return 1, false
	}
	var buffer [64]byte
	previous := ""
	for start, end := range wordsIn(line, isPathByte) {
		word := line[start:end]
		isFault := strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
		isFault = isFault && (end == len(line) || line[end] == ':')
		if len(word) < 12 && len(previous) < 32 && !isFault {
			both := appendLower(appendLower(buffer[:0], previous), word)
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

// closingPass returns the line that sums a log up as passed. It returns nil if the log goes on after
// that line, or if any line says beyond doubt that something failed.
func closingPass(log []line) *line {
	if slices.ContainsFunc(log, isCertainFailure) {
		return nil
	}
	for i, l := range slices.Backward(log) {
		if passedRun().MatchString(l.trimmed()) && !failedRun().MatchString(l.text) {
			return &log[i]
		}
		if !runFigures().MatchString(l.trimmed()) {
			break
		}
	}
	return nil
}

func isCertainFailure(l line) bool {
	if fault, isPass := verdictOf(l.text); isPass || fault == 0 && !containsAny(l.text, "xit", "***") {
		return false // the expressions are slow
	}
	return failedRun().MatchString(l.text) || errorLine().MatchString(l.text) || failedTest().MatchString(l.text) ||
		isCompileError(l.trimmed())
}

func appendLower(to []byte, word string) []byte {
	for i := range len(word) {
		to = append(to, word[i]|0x20)
	}
	return to
}

// isInPath reports whether a dot or a slash joins a word to another, as in src/error.go.
func isInPath(line string, start, end int) bool {
	return start > 1 && isByteIn(line[start-1], `/\.`) && isNameByte(line[start-2]) ||
		end+1 < len(line) && isByteIn(line[end], `/\.`) && isNameByte(line[end+1])
}

var emptyValue = lazyRegexp(`^"?\s*[:=]\s*(?:0|null|<?nil>?|None|false|""|\[\])(?:[,;)}\s]|$)`)

// isNegated reports whether a word for a failure says that there is none, as in "0 errors" and "error": null.
func isNegated(previous, rest string) bool {
	return previous == "0" || strings.EqualFold(previous, "no") && !strings.HasPrefix(rest, " ") ||
		emptyValue().MatchString(firstBytes(rest, 16))
}

var timeWords = setOf("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM")

// hashTemplate hashes a line without its blanks, and with one mark for each number, time or
// hexadecimal id, such as 12.5, Mar  3 09:15:00 and 9f-3e. It also collects the short numbers
// that stand alone, such as a status, up to the capacity of numbers.
func hashTemplate(text string, numbers []string) (uint64, []string) {
	var hash uint64
	const prime = 1099511628211 // FNV's
	const joiners = ".,:/-"
	inNumber := false
	for i := 0; i < len(text); {
		end := max(skipWhile(text, i, isAlphanumeric), i+1)
		word := text[i:end]
		standsAlone := i > 0 && isByteIn(text[i-1], ` ="`) || i > 1 && text[i-2:i] == `":`
		if standsAlone && len(word) <= 3 && len(numbers) < cap(numbers) && skipWhile(word, 0, isDigit) == len(word) &&
			(end == len(text) || !isByteIn(text[end], ".:/-")) {
			numbers = append(numbers, word)
		}
		if isVarying(word) {
			word = "0"
		}
		for _, b := range []byte(word) {
			if b <= ' ' || inNumber && (isDigit(b) || isByteIn(b, joiners)) {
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

// Helpers for searching and cutting strings.

package main

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A lazyPattern is a regular expression that is compiled when it is first used.
type lazyPattern = func() *regexp.Regexp

// upTo and lastOf return at most so many bytes of a text's start, and of its end.
func upTo(text string, size int) string { return text[:min(len(text), size)] }

func lastOf(text string, size int) string { return text[max(len(text)-size, 0):] }

func firstChars(text string, n int) string { return string(first([]rune(text), n)) }

func firstLine(text string) string { return text[:indexFrom(text, "\n", 0)] }

// endLine adds a last newline where there is none.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// withLineFeeds gives every line the same ending.
func withLineFeeds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// indexFrom returns the place of a word at or after another, or else the text's length.
func indexFrom(text, substring string, from int) int {
	if i := strings.Index(text[from:], substring); i >= 0 {
		return from + i
	}
	return len(text)
}

// byteAt returns 0 for an offset outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// isAnyOf takes a list that has blanks between its words.
func isAnyOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// skipWhile returns the first place from i on whose byte does not match.
func skipWhile[T string | []byte](text T, i int, matches func(byte) bool) int {
	for i < len(text) && matches(text[i]) {
		i++
	}
	return i
}

// numberIn takes the digits that an expression matched, and gives 0 for none.
func numberIn(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func indentOf(line string) int {
	blanks := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(blanks) + 7*strings.Count(blanks, "\t")
}

// terminalCode is a colour, a movement of the cursor, a title or a link.
var terminalCode = lazyRegexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?`)

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode().ReplaceAllLiteralString(text, "")
}

// fingerprintSeed is for hashes that are only compared within a run.
var fingerprintSeed = maphash.MakeSeed()

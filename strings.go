// Helpers for searching, cutting and cleaning strings.

package main

import (
	"encoding/hex"
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A lazyPattern is a regular expression that is compiled when it is first used.
type lazyPattern = func() *regexp.Regexp

// firstBytes returns the first size bytes of a text, or the whole text if it is shorter.
func firstBytes(text string, size int) string { return text[:min(len(text), size)] }

// lastBytes returns the last size bytes of a text, or the whole text if it is shorter.
func lastBytes(text string, size int) string { return text[max(len(text)-size, 0):] }

func firstChars(text string, n int) string { return string(first([]rune(text), n)) }

func firstLine(text string) string { return text[:indexFrom(text, "\n", 0)] }

// endLine adds a final newline to a text that lacks it. An empty text stays empty.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// withLineFeeds converts CRLF and CR line endings to LF.
func withLineFeeds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// indexFrom returns the offset of the first substring at or after from. If there is no match,
// it returns the length of the text.
func indexFrom(text, substring string, from int) int {
	if i := strings.Index(text[from:], substring); i >= 0 {
		return from + i
	}
	return len(text)
}

// byteAt returns the byte at an offset, or 0 if the offset is outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func isByteIn(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// isWordIn reports whether a word is in a space-separated list.
func isWordIn(word, list string) bool {
	for other := range strings.FieldsSeq(list) {
		if other == word {
			return true
		}
	}
	return false
}

// skipWhile returns the offset of the first byte at or after i that does not match. If all
// match, it returns the length of the text.
func skipWhile[T string | []byte](text T, i int, matches func(byte) bool) int {
	for i < len(text) && matches(text[i]) {
		i++
	}
	return i
}

// parseDigits parses the digits that a regular expression captured. It returns 0 for "".
func parseDigits(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// indentOf returns the width of a line's indentation. A tab counts as eight spaces.
func indentOf(line string) int {
	blanks := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(blanks) + 7*strings.Count(blanks, "\t")
}

// terminalCode matches an ANSI escape sequence: a colour, a cursor movement, a title or a
// link.
var terminalCode = lazyRegexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?`)

// stripANSI removes all ANSI escape sequences.
func stripANSI(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode().ReplaceAllLiteralString(text, "")
}

// fingerprintSeed differs from run to run, so hashes that use it must not be saved or printed.
var fingerprintSeed = maphash.MakeSeed()

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

var percentCode = lazyRegexp(`%[[:xdigit:]]{2}`)

// percentDecoded decodes the path of a URI. The program imports nothing from net, so net/url cannot do it.
func percentDecoded(text string) string {
	return percentCode().ReplaceAllStringFunc(text, func(code string) string {
		decoded, _ := hex.DecodeString(code[1:])
		return string(decoded)
	})
}

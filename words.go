// Helpers for lists, names and wording, which know of no command.

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func filter[T any](rows []T, match func(T) bool) (matching []T) {
	for _, row := range rows {
		if match(row) {
			matching = append(matching, row)
		}
	}
	return matching
}

// firstMatch returns the first row that matches, or the zero row.
func firstMatch[T any](rows []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(rows, match); i >= 0 {
		return rows[i]
	}
	return found
}

// final returns the last row, or the zero row.
func final[T any](rows []T) (last T) {
	if len(rows) > 0 {
		return rows[len(rows)-1]
	}
	return last
}

// readText reads a small text file, however an editor saved it.
func readText(name string) (string, error) {
	data, err := readSmallFile(name)
	if err != nil {
		return "", cause(err)
	}
	var d decoder
	text := d.decode(data, true)
	if notText(data, text, d.order != nil) != "" {
		return "", errNotText
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return string(text), nil
}

// visible escapes what a terminal would obey instead of showing.
func visible(s string) string {
	return escapeRunes(s, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	})
}

// shorten cuts the middle out of a name that is longer than width.
func shorten(s string, width int) string {
	if r := []rune(s); len(r) > width {
		return string(r[:width/3]) + "…" + string(r[len(r)-(width-width/3-1):])
	}
	return s
}

// joinFirst lists the first n names, and says how many more there are.
func joinFirst(names []string, n int) string {
	var shown []string
	for _, name := range first(names, n) {
		shown = append(shown, shorten(name, 60))
	}
	if len(names) > n {
		shown = append(shown, commas(len(names)-n)+" more")
	}
	if last := len(shown) - 1; last > 0 {
		return strings.Join(shown[:last], ", ") + " and " + shown[last]
	}
	return strings.Join(shown, "")
}

func plural(n int, noun string) string { return commas(n) + " " + nounFor(n, noun) }

func nounFor(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

var patternSign = lazyRegexp(`[\\*?\[\]]|^[#!]| $`)

// quotePattern returns the gitignore pattern that spells a name.
func quotePattern(name string) string {
	pattern := patternSign().ReplaceAllString(name, `\$0`)
	if rest, ok := strings.CutSuffix(pattern, "\r"); ok { // a pattern file would lose it, even after a backslash
		return rest + "[\r]"
	}
	return pattern
}

// A stringList is one that may also be written as one string.
type stringList []string

func (p *stringList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(p))
}

// openInput opens a file, a pipe or standard input.
func openInput(name string, stdin io.Reader) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(stdin), nil
	}
	in, err := os.Open(name)
	return in, cause(err)
}

// readInput reads a text of at most limit bytes, or of twice as many as UTF-16. A file
// is refused by its size, before it is read.
func readInput(ctx context.Context, name string, stdin io.Reader, limit int64) (string, error) {
	in, err := openInput(name, stdin)
	if err != nil {
		return "", err
	}
	defer in.Close()
	var text strings.Builder
	err = eachOfText(untilDone(ctx, in), func(chunk *input) error {
		size := max(chunk.size, sizeOf(name))
		if size > limit && chunk.decoder.order == nil || size > 2*limit+2 {
			return fmt.Errorf("it is over the limit of %d MiB", limit>>20)
		}
		text.Write(chunk.text)
		return nil
	})
	return text.String(), cause(err)
}

// withLineFeeds gives every line the same ending.
func withLineFeeds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// fenceFor lengthens some backticks until a text has no such run.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += fence[:1+len(fence)/8] // so that a huge run takes few turns
	}
	return fence
}

// upTo and lastOf return at most so many bytes of a text's start, and of its end.
func upTo(text string, size int) string { return text[:min(len(text), size)] }

func lastOf(text string, size int) string { return text[max(len(text)-size, 0):] }

func firstChars(text string, n int) string { return string(first([]rune(text), n)) }

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// The classes of ASCII in which the parts of an identifier differ.
const (
	notInWord = iota
	lower
	upper
	digit
	spaceless // of a script that is written without spaces, so not in ASCII
)

var asciiClasses = func() (classes [256]uint8) {
	for i := range 26 {
		classes['a'+i] = lower
		classes['A'+i] = upper
		classes['0'+i%10] = digit
	}
	return classes
}()

func isNameByte(b byte) bool {
	return isAlphanumeric(b) || b == '_' || b == '$' || b >= utf8.RuneSelf
}

// skipWhile returns the first place from i on whose byte does not match.
func skipWhile[T string | []byte](text T, i int, matches func(byte) bool) int {
	for i < len(text) && matches(text[i]) {
		i++
	}
	return i
}

// setOf returns the words of a list that has blanks between them.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// wordsIn yields the start and end of each run of the bytes of a word.
func wordsIn(text string, isInWord func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			end := skipWhile(text, start, isInWord)
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

func isAlphanumeric(b byte) bool { return asciiClasses[b] != notInWord }

func isPathByte(b byte) bool { return isNameByte(b) || b == '-' }

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// expandHome does for ~ and ~/ what a shell would have done.
func expandHome(name string) string {
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return home + name[1:]
	}
	return name
}

// compact returns JSON on one line, with no newline after it.
func compact(v any) string { return strings.TrimSpace(string(encode(v))) }

// terminalCode is a colour, a movement of the cursor, a title or a link.
var terminalCode = lazyRegexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?`)

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode().ReplaceAllLiteralString(text, "")
}

// endLine adds a last newline where there is none.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// onlyPath returns the one target that a directory as the baseline stands for.
func (o *Options) onlyPath() string { return cmp.Or(strings.Join(o.Paths, ""), ".") }

func firstLine(text string) string { return text[:indexFrom(text, "\n", 0)] }

// indexFrom returns the place of a word at or after another, or else the text's length.
func indexFrom(text, word string, from int) int {
	if i := strings.Index(text[from:], word); i >= 0 {
		return from + i
	}
	return len(text)
}

// fenceAfter returns the Markdown fence that is open after a line, or "".
func fenceAfter(open, line string) string {
	line = strings.TrimSpace(line)
	if !hasAnyPrefix(line, "```", "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	switch {
	case open != "" && info == "" && strings.HasPrefix(line, open):
		return ""
	case open != "" || strings.Contains(info, "`") || info == "" && strings.HasPrefix(line, "~~~~~"):
		return open // inline code, or a title's underline
	}
	return line[:len(line)-len(info)]
}

// inOrder returns a map's values by their keys.
func inOrder[K cmp.Ordered, V any](byKey map[K]V) (values []V) {
	for _, key := range sortedKeys(byKey) {
		values = append(values, byKey[key])
	}
	return values
}

// sorted returns a copy, in which equal rows keep their order.
func sorted[T any](rows []T, compare func(a, b T) int) []T {
	return slices.SortedStableFunc(slices.Values(rows), compare)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// numberIn takes the digits that an expression matched, and gives 0 for none.
func numberIn(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func isDigit(b byte) bool { return asciiClasses[b] == digit }

func isOneOf(b byte, some string) bool { return strings.IndexByte(some, b) >= 0 }

// isAnyOf takes a list that has blanks between its words.
func isAnyOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// fingerprintSeed is for hashes that are only compared within a run.
var fingerprintSeed = maphash.MakeSeed()

// bestFirst returns a copy by falling worth, in which equal rows keep their order.
func bestFirst[T any, W cmp.Ordered](rows []T, score func(T) W) []T {
	return sorted(rows, func(a, b T) int { return cmp.Compare(score(b), score(a)) })
}

// byteAt returns 0 for an offset outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

// A lazyPattern is a regular expression that is compiled when it is first used.
type lazyPattern = func() *regexp.Regexp

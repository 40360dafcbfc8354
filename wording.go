// Helpers that format names, lists and counts for output.

package main

import (
	"strings"
	"unicode"
)

// escapeControls escapes the control characters that a terminal would act on instead of showing.
func escapeControls(s string) string {
	return escapeRunes(s, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	})
}

// shorten replaces the middle of a name with an ellipsis if it is longer than width runes.
func shorten(s string, width int) string {
	if r := []rune(s); len(r) > width {
		return string(r[:width/3]) + "…" + string(r[len(r)-(width-width/3-1):])
	}
	return s
}

// clip cuts a text that is longer than width bytes, and adds an ellipsis.
func clip(text string, width int) string {
	if len(text) > width {
		return strings.ToValidUTF8(text[:width], "") + "…"
	}
	return text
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

// plural returns a count with its noun, such as "1 file" or "2 files".
func plural(n int, noun string) string { return commas(n) + " " + nounFor(n, noun) }

func nounFor(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// prefixed puts a prefix before a text, unless the text is empty.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

var patternMetacharacter = lazyRegexp(`[\\*?\[\]]|^[#!]| $`)

// quotePattern returns the gitignore pattern that matches a name literally.
func quotePattern(name string) string {
	pattern := patternMetacharacter().ReplaceAllString(name, `\$0`)
	if rest, ok := strings.CutSuffix(pattern, "\r"); ok { // git drops a final CR, even after a backslash
		return rest + "[\r]"
	}
	return pattern
}

var plainShellWord = lazyRegexp(`^[\w@%+=:,./-]+$`)

// shellQuote quotes a word so that a shell reads it back.
func shellQuote(word string) string {
	if plainShellWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

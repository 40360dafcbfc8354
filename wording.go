// Helpers that spell names and counts for people.

package main

import (
	"strings"
	"unicode"
)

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

// clip marks where it cuts a text that is over width bytes.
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

func plural(n int, noun string) string { return commas(n) + " " + nounFor(n, noun) }

func nounFor(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

var patternMetacharacter = lazyRegexp(`[\\*?\[\]]|^[#!]| $`)

// quotePattern returns the gitignore pattern that spells a name.
func quotePattern(name string) string {
	pattern := patternMetacharacter().ReplaceAllString(name, `\$0`)
	if rest, ok := strings.CutSuffix(pattern, "\r"); ok { // a pattern file would lose it, even after a backslash
		return rest + "[\r]"
	}
	return pattern
}

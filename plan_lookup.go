// Which needs may have an exact answer, and the search for their very bytes.

package main

import (
	"bytes"
	"slices"
	"strings"
)

// A lookup is a need that may be answered exactly.
type lookup struct {
	names    []name
	literal  string // all of it, unless it is one bare name
	isQuoted bool
	isPlaces bool
	needles  []needle // what the scan counts
}

// A name is an identifier, as in Cart.total.
type name struct {
	word, qualifier string
	isPlain         bool // a sentence could have it
}

// A needle is some bytes to look for as they are.
type needle struct {
	text   string
	isWord bool // and not as a part of a longer one
}

// An occurrence is what a file has of a needle.
type occurrence struct {
	lines     int
	isDefined bool // some line looks like its definition
}

var (
	// placeList is places alone, or a pointer with its name.
	placeList = lazyRegexp(`^(?:\S+:\d+(?:[-:]\d+)?,?\s*)+$|^\S+:\d+-\d+ .{1,60}$|^(?:\S+:\d+-\d+(?: \S+)?\s*)+$`)
	inQuotes  = lazyRegexp("^(?:\"(.+)\"|'(.+)'|`(.* .*)`)$")
	// grepSyntax is what people type for grep around a name, and a list of parameters.
	grepSyntax = lazyRegexp(`\\[bs<>][+*]?|\\?\(.*\) ?[:{]?$|^\^|\$$|\\?\||,`)
	nameSyntax = lazyRegexp("^(`)?(?:[\\w$\\\\.:]*?([\\w$]+)(?:\\\\?\\.|::|#|->))?([$@]?[\\pL_][\\pL\\pN\\pM_]*[?!]?)(\\\\?\\(|`)?$")
	// lookupFiller is how people ask for a name.
	lookupFiller = setOf(`who what where is are the of to and calls callers uses used usages references
		definition defined method const export async public static`)
)

// lookupOf returns nil for a need that can only be a question.
func lookupOf(typed string) *lookup {
	const mostNames, longest = 5, 300
	l := &lookup{literal: typed, isPlaces: placeList().MatchString(typed)}
	if !l.isPlaces && (len(typed) > longest || strings.Contains(typed, "\n")) {
		return nil
	}
	words := strings.Fields(grepSyntax().ReplaceAllString(typed, " "))
	if m := inQuotes().FindStringSubmatch(typed); m != nil {
		l.literal, l.isQuoted, words = m[1]+m[2]+m[3], true, nil
	}
	isFiller := func(word string) bool { return lookupFiller[strings.ToLower(word)] || keywords[word] != 0 }
	said := filter(words, func(word string) bool { return !isFiller(word) || len(words) == 1 })
	for _, word := range said {
		if len(said) < len(words) && lookupFiller[strings.ToLower(words[0])] {
			word = strings.TrimSuffix(word, "?")
		}
		m := nameSyntax().FindStringSubmatch(word)
		if m == nil || len(said) > mostNames {
			l.names = nil
			break
		}
		isPlain := m[0] == m[3] && len(partsOf(m[3])) == 1 && isAlphanumeric(m[3][0]) && len(said) > 1 && !strings.Contains(typed, "|")
		l.names = append(l.names, name{m[3], m[2], isPlain})
		l.needles = append(l.needles, needle{m[3], true}, needle{m[2], true}, needle{kebab(m[3]), true})
	}
	if len(l.names) == 1 && l.names[0].word == typed {
		l.literal = ""
	}
	l.needles = append(l.needles, needle{l.literal, false})
	return l
}

// kebab is how markup spells a component's name, or "" for any other name.
func kebab(word string) string {
	if parts := partsOf(word); len(parts) > 1 && asciiClasses[word[0]] == upper && word != strings.ToUpper(word) && !strings.Contains(word, "_") {
		return strings.Join(parts, "-")
	}
	return ""
}

// isSure reports whether it is no question, whatever the tree holds.
func (l *lookup) isSure() bool {
	return l != nil && (l.isPlaces || l.isQuoted || l.names != nil && !slices.ContainsFunc(l.names, func(n name) bool { return n.isPlain }))
}

// index returns where the needle stands in a text from some place on, or else -1.
func (n needle) index(text []byte, from int) int {
	// The search is quickest from a byte that is rare.
	rare := 0
	for _, some := range []string{"-bfgwy", "jkqvxz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
		if at := strings.IndexAny(n.text, some); at >= 0 {
			rare = at
		}
	}
	isInWord := func(i int) bool { return i >= 0 && i < len(text) && (isAlphanumeric(text[i]) || text[i] == '_') }
	for n.text != "" && from+rare <= len(text) {
		at := bytes.Index(text[from+rare:], []byte(n.text[rare:]))
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(n.text)
		isPart := isInWord(start) && isInWord(start-1) || isInWord(end-1) && isInWord(end)
		if string(text[start:start+rare]) == n.text[:rare] && !(n.isWord && isPart) {
			return start
		}
		from = start + 1
	}
	return -1
}

// occurrences adds those of a piece to what the pieces before it had.
func occurrences(found []occurrence, needles []needle, piece []byte) []occurrence {
	const mostTried = 50 // lines, which spares a common word the test of each
	for i, n := range needles {
		for at := n.index(piece, 0); at >= 0; {
			if found == nil {
				found = make([]occurrence, len(needles))
			}
			o, end := &found[i], at+len(n.text)
			o.lines++
			o.isDefined = o.isDefined || n.isWord && o.lines < mostTried && isDefinition(piece, at, end)
			rest, _, _ := bytes.Cut(piece[end:], []byte("\n"))
			at = n.index(piece, end+len(rest))
		}
	}
	return found
}

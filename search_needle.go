// Searching a text for an exact string, and judging whether a match is a definition.

package main

import (
	"bytes"
	"strings"
)

// A needle is a string to search for, byte for byte.
type needle struct {
	text   string
	isWord bool // it must not be part of a longer word
}

// asWord returns a needle that matches only a whole word.
func asWord(text string) needle { return needle{text, true} }

// index returns the offset of the needle's first match at or after from, or -1.
func (n needle) index(text []byte, from int) int {
	// bytes.Index is fastest when its first byte is rare, so search from the needle's rarest
	// byte. The sets below run from fairly rare to very rare.
	rare := 0
	for _, letters := range []string{"-bfgwy", "jkqvxz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
		if at := strings.IndexAny(n.text, letters); at >= 0 {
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

// An occurrence sums up the matches of a needle in one file.
type occurrence struct {
	lines     int  // the number of lines with a match
	isDefined bool // some line looks like the needle's definition
}

// occurrences adds the matches in a chunk of whole lines to found, and returns the map. The
// map may be nil, and is allocated at the first match.
func occurrences(found map[needle]occurrence, needles []needle, chunk []byte) map[needle]occurrence {
	const maxLinesChecked = 50 // for a definition, so that a common word stays cheap
	for _, n := range needles {
		for at := n.index(chunk, 0); at >= 0; {
			if found == nil { // most files have no match, and need no map
				found = map[needle]occurrence{}
			}
			o, end := found[n], at+len(n.text)
			o.lines++
			o.isDefined = o.isDefined || n.isWord && o.lines < maxLinesChecked && isDefinition(chunk, at, end)
			found[n] = o
			rest, _, _ := bytes.Cut(chunk[end:], []byte("\n"))
			at = n.index(chunk, end+len(rest))
		}
	}
	return found
}

// isDefinition reports whether text[start:end] is the name that its line defines.
func isDefinition(text []byte, start, end int) bool {
	const maxDistance = 200
	from := max(start-maxDistance, 0)
	from += bytes.LastIndexByte(text[from:start], '\n') + 1
	line, _, _ := bytes.Cut(first(text[from:], 2*maxDistance), []byte("\n"))
	line = bytes.TrimSpace(line)
	if end < len(text) && isNameByte(text[end]) || looksLikeComment(string(first(line, 4))) {
		return false
	}
	name := declarationOnLine(string(line)).name
	return strings.Trim(name, "_") == strings.Trim(string(text[start:end]), "_")
}

// Searching for exact bytes.

package main

import (
	"bytes"
	"strings"
)

// A needle is some bytes to look for as they are.
type needle struct {
	text   string
	isWord bool // and not as a part of a longer one
}

func asWord(text string) needle { return needle{text, true} }

// index returns where the needle stands in a text from some place on, or else -1.
func (n needle) index(text []byte, from int) int {
	// The search is quickest from a byte that is rare.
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

// An occurrence is what a file has of a needle.
type occurrence struct {
	lines     int
	isDefined bool // some line looks like its definition
}

// occurrences adds those of a piece to what the pieces before it had.
func occurrences(found map[needle]occurrence, needles []needle, chunk []byte) map[needle]occurrence {
	const maxLinesChecked = 50 // lines, which spares a common word the test of each
	for _, n := range needles {
		for at := n.index(chunk, 0); at >= 0; {
			if found == nil { // as it stays for most files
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

// isDefinition reports whether a word is the name that its line defines. One line
// cannot show a body, so one that ends in a brace is taken to have one.
func isDefinition(text []byte, start, end int) bool {
	const maxDistance = 200
	from := max(start-maxDistance, 0)
	from += bytes.LastIndexByte(text[from:start], '\n') + 1
	line, _, _ := bytes.Cut(first(text[from:], 2*maxDistance), []byte("\n"))
	line = bytes.TrimSpace(line)
	if end < len(text) && isNameByte(text[end]) || isComment(string(first(line, 4))) {
		return false
	}
	name, _ := definedName(string(line), bytes.HasSuffix(line, []byte("{")))
	return strings.Trim(name, "_") == strings.Trim(string(text[start:end]), "_")
}

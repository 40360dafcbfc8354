// A need as terms, and the search for them in text.

package main

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// A need is the words of a task, ready to be searched for.
type need struct {
	typed  string
	terms  []term
	starts [1 << 16]bool // the pairs of bytes with which a term can begin
}

// A term is a word, case folded and cut to its stem.
type term struct {
	stem   []rune
	rarity float64
}

const maxTerms = 64 // so that a set of terms fits a uint64

const stopWords = " a an and are as at be by can do does for from has have how i if in into is it its " +
	"not of on or should so that the this to was we what when where which why with "

// A need's word loses the first of the inflections that fits, and its stem then
// matches with any of the endings.
var (
	inflections = strings.Fields("ing ies ie ed es s e y")
	endings     = append([]string{"", "er", "ers", "ied", "ion", "ions"}, inflections...)
)

func newNeed(typed string) (*need, error) {
	n := &need{typed: typed}
	words := splitWords(typed)
	telling := slices.DeleteFunc(slices.Clone(words), func(w string) bool {
		return strings.Contains(stopWords, " "+w+" ")
	})
	if len(telling) > 0 {
		words = telling
	}
	pastASCII := false
	for _, word := range words {
		for _, ending := range inflections {
			if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 4 &&
				!strings.HasSuffix(word, "ss") {
				word = stem
				break
			}
		}
		stem := []rune(word)
		known := slices.ContainsFunc(n.terms, func(t term) bool { return slices.Equal(t.stem, stem) })
		if len(word) < 2 || known || len(n.terms) == maxTerms {
			continue
		}
		n.terms = append(n.terms, term{stem: stem})
		n.starts[pairAt([]byte(word), 0)] = true
		pastASCII = pastASCII || asciiPrefix([]byte(word)) < 2
	}
	if pastASCII { // where another case is other bytes, so try every character
		for pair := range n.starts {
			n.starts[pair] = n.starts[pair] || pair>>8 >= 0xC0 || byte(pair) >= 0xC0
		}
	}
	if n.terms == nil {
		return nil, errors.New("has no words to search for")
	}
	return n, nil
}

// pairAt returns two bytes of text, with ASCII letters in one case.
func pairAt(text []byte, i int) uint16 { return uint16(text[i])<<8 | uint16(text[i+1]) | 0x2020 }

// search adds the matches in text to counts, and returns the terms that it met.
// Looking for a few terms is much faster than splitting the text into words.
func (n *need) search(text []byte, counts []int32) (met uint64) {
	for i := 0; i+1 < len(text); i++ {
		if !n.starts[pairAt(text, i)] || !isBoundary(text, i) {
			continue
		}
		for t := range n.terms {
			if n.terms[t].isAt(text, i) {
				counts[t]++
				met |= 1 << t
			}
		}
	}
	return met
}

func (t *term) isAt(text []byte, i int) bool {
	for _, want := range t.stem {
		r, size := utf8.DecodeRune(text[i:])
		if r != want && fold(r) != want {
			return false
		}
		i += size
	}
	if t.stem[len(t.stem)-1] >= utf8.RuneSelf {
		return true // the endings of other languages are not known here
	}
	return slices.ContainsFunc(endings, func(ending string) bool {
		end := i + len(ending)
		return end <= len(text) && strings.EqualFold(string(text[i:end]), ending) && isBoundary(text, end)
	})
}

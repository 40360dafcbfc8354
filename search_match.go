// Searching a text for many words in one pass, in any script, and regardless of case, accents
// and endings.

package main

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// A trie finds the terms of a query in a text. A term is a stem, or a pair of stems that stand
// close together. Terms of both sorts share one numbering, from 0. The trie holds every form
// of each stem, and is walked from each offset at which a word could start.
type trie struct {
	nodes        []trieNode         // node 0 is the root
	nonASCII     map[trieEdge]int32 // the edges for letters outside ASCII
	followers    [][]follower       // for each term, the pairs that it begins
	isName       []bool             // for each stem, whether to look for its definition
	prefixFilter [1 << 15]uint8     // by trigram: 1 if a word in the trie may start with it
}

type trieNode struct {
	term            int32     // the term's number plus one, or 0 if no word ends here
	allowsAnySuffix bool      // the match need not end at a word boundary
	next            [37]int32 // the child nodes for ASCII, indexed by edgeSlots; 0 for none
}

type trieEdge struct {
	from   int32
	letter rune
}

// A follower is the second stem of a pair, with the pair's own term number.
type follower struct{ second, pair int32 }

// edgeSlots numbers the ASCII letters and digits from 1, ignoring case. Every other byte has
// slot 0, which never holds an edge.
var edgeSlots = func() (slots [256]uint8) {
	for i, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		slots[c] = uint8(i + 1)
		slots[unicode.ToUpper(c)] = uint8(i + 1)
	}
	return slots
}()

// wordStarts returns a bit for each of 64 bytes, set if a word might start there. A word may
// start at a capital, at the first letter or digit of a run, or at any character outside
// ASCII. The first byte counts as the start of a run. The function tests eight bytes at a
// time, and keeps each byte's result in its high bit.
func wordStarts(text *[64]byte) (starts uint64) {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	var letterBefore, digitBefore uint64
	for i := 0; i < 64; i += 8 {
		x := load64(text[i : i+8])
		low := x &^ high
		folded := low | ' '*ones
		letters := (folded + (0x80-'a')*ones) &^ (folded + (0x7F-'z')*ones) &^ x
		digits := (low + (0x80-'0')*ones) &^ (low + (0x7F-'9')*ones) &^ x
		lowerCase := x << 2 // moves the bit that tells a from A to the high bit
		found := letters&^((letters<<8|letterBefore)&lowerCase) | digits&^(digits<<8|digitBefore) | x&(x<<1)
		letterBefore, digitBefore = letters>>56, digits>>56
		starts = starts>>8 | (found&high)*0x0002040810204081&(0xFF<<56) // the product gathers the eight high bits
	}
	return starts
}

// trigram packs the low five bits of each of x's low three bytes, which ignores their case.
func trigram(x uint32) uint32 { return x&31 | x>>3&(31<<5) | x>>6&(31<<10) }

func newTrie() *trie { return &trie{nodes: make([]trieNode, 1), nonASCII: map[trieEdge]int32{}} }

// addStem adds a stem as the next term. The stem must be folded, and at least two bytes long.
func (t *trie) addStem(stem string, isName bool) {
	t.followers, t.isName = append(t.followers, nil), append(t.isName, isName)
	for _, second := range append(stemEndings[1], "") {
		for _, ending := range append(stemEndings[0], "") {
			if word := stem + second + ending; stemOf(word) == stem || word == stem && isBeyondLatin(stem) {
				t.addWord(word)
			}
		}
	}
	for third := range uint32(32) {
		if len(stem) == 2 || third == uint32(stem[2]&31) || third == '_'&31 { // as in to_unix
			t.prefixFilter[trigram(uint32(stem[0])|uint32(stem[1])<<8|third<<16)] = 1
		}
		t.prefixFilter[trigram(uint32(stem[0])|'_'<<8|third<<16)] = 1 // as in x_max and x__max
	}
}

// addWord adds one form of the stem that was added last.
func (t *trie) addWord(word string) {
	at := int32(0)
	for _, letter := range word {
		next := t.step(at, letter)
		if next == 0 {
			next = int32(len(t.nodes))
			t.nodes = append(t.nodes, trieNode{})
		}
		if letter < utf8.RuneSelf {
			t.nodes[at].next[edgeSlots[letter]] = next
		} else {
			t.nonASCII[trieEdge{at, letter}] = next
		}
		at = next
	}
	t.nodes[at].term = int32(len(t.followers))
	t.nodes[at].allowsAnySuffix = isBeyondLatin(word)
}

// addPair adds, as the next term, the pair of two stems that stand close together.
func (t *trie) addPair(first, second int32) {
	t.followers[first] = append(t.followers[first], follower{second, int32(len(t.followers))})
	t.followers = append(t.followers, nil)
}

// step returns the child of a node for a letter, or 0 if there is none.
func (t *trie) step(at int32, letter rune) int32 {
	if letter < utf8.RuneSelf {
		return t.nodes[at].next[edgeSlots[letter]]
	}
	return t.nonASCII[trieEdge{at, letter}]
}

// A hit counts the matches of one term in a text.
type hit struct {
	term      uint16
	isDefined bool // the term is a name, and some line looks like its definition
	count     int32
}

// A trieSearch collects the hits in a text that arrives in chunks of whole lines.
type trieSearch struct {
	*trie
	findsDefinitions bool // whether to set isDefined, which is slow
	hits             []hit
	hitIndex         []uint16 // for each term, its index in hits plus one, or 0

	previous    int32 // the term of the last matched word, which may begin a pair
	previousEnd int   // the offset at which that word ends
}

func (t *trie) newSearch() *trieSearch {
	return &trieSearch{trie: t, hitIndex: make([]uint16, len(t.followers))}
}

// take returns the hits so far and resets the search. The hits are valid until the next write.
func (s *trieSearch) take() []hit {
	hits := s.hits
	for _, h := range hits {
		s.hitIndex[h.term] = 0
	}
	s.hits = hits[:0]
	return hits
}

// write searches a chunk of text. Most of a search's time is spent here, so an offset must
// pass two cheap filters, wordStarts and prefixFilter, before the trie is walked from it.
func (s *trieSearch) write(text []byte) {
	s.previousEnd = -maxPairGap
	var padded [64 + 4]byte // prefixFilter reads a few bytes past a word's start
	for base := 0; base < len(text); base += 64 {
		block := &padded
		if base+len(padded) <= len(text) {
			block = (*[64 + 4]byte)(text[base:])
		} else {
			clear(padded[copy(padded[:], text[base:]):])
		}
		for starts := wordStarts((*[64]byte)(block[:])); starts != 0; starts &= starts - 1 {
			i := bits.TrailingZeros64(starts) % 64
			// Outside ASCII, case and accents change the bytes, so prefixFilter does not
			// apply.
			if x := binary.LittleEndian.Uint32(block[i : i+4]); s.prefixFilter[trigram(x)] != 0 || x&0x808080 != 0 {
				s.walk(text, base+i)
			}
		}
	}
}

// maxPairGap is the most bytes between the two words of a pair.
const maxPairGap = 8

// walk records each term that starts at text[start]. It skips underscores, so that foo_bar
// matches FooBar.
func (s *trieSearch) walk(text []byte, start int) {
	at, isFirst := int32(0), true
	for i := start; i < len(text); {
		switch b := text[i]; {
		case b == '_' && at != 0:
			i++
			continue
		case b < utf8.RuneSelf && (i+1 == len(text) || text[i+1] < utf8.RuneSelf):
			at = s.nodes[at].next[edgeSlots[b]]
			i++
		default:
			letter, size := nextLetter(text[i:])
			at = s.step(at, letter)
			i += size
		}
		if at == 0 {
			return
		}
		n := &s.nodes[at]
		if n.term == 0 || !n.allowsAnySuffix && !isBoundary(text, i) || !isBoundary(text, start) {
			continue
		}
		h := s.count(n.term - 1)
		if s.findsDefinitions && s.isName[h.term] && !h.isDefined && h.count < 10_000 {
			h.isDefined = isDefinition(text, start, i)
		}
		if isFirst {
			s.countPair(n.term-1, start, i)
		}
		isFirst = false
	}
}

// countPair counts the pair that a word forms with the previous word, if that pair is a term.
func (s *trieSearch) countPair(term int32, start, end int) {
	if start <= s.previousEnd+maxPairGap && s.previousEnd > 0 {
		for _, next := range s.followers[s.previous] {
			if next.second == term {
				s.count(next.pair)
			}
		}
	}
	s.previous, s.previousEnd = term, end
}

func (s *trieSearch) count(term int32) *hit {
	if s.hitIndex[term] == 0 {
		s.hits = append(s.hits, hit{term: uint16(term)})
		s.hitIndex[term] = uint16(len(s.hits))
	}
	h := &s.hits[s.hitIndex[term]-1]
	h.count++
	return h
}

// The search: for many words at once, in any script, case and form, or for the very bytes
// of a few.

package main

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// A finder finds many stems in one pass. A trie holds every word that has one of
// them, and is walked from each place where such a word could start. Terms are
// numbered from 0, stems and pairs of stems alike.
type trie struct {
	nodes        []trieNode
	nonASCII     map[trieEdge]int32 // the edges for letters past ASCII
	followers    [][]follower       // for each term, the pairs that it begins
	isName       []bool             // for each term, whether its definitions are wanted
	prefixFilter [1 << 15]uint8     // 1 where a word of the trie can start with these three bytes
}

type trieNode struct {
	term            int32     // plus one, or 0 if no word ends here
	allowsAnySuffix bool      // the stem matches whatever follows it
	next            [37]int32 // by slot
}

type trieEdge struct {
	from   int32
	letter rune
}

type follower struct{ second, pair int32 }

// edgeSlots numbers the ASCII that can be in a stem, in either case. No edge has slot 0.
var edgeSlots = func() (slots [256]uint8) {
	for i, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		slots[c] = uint8(i + 1)
		slots[unicode.ToUpper(c)] = uint8(i + 1)
	}
	return slots
}()

// wordStarts has a bit for each of 64 bytes at which a word might start: a capital, a
// letter after no letter, a digit after no digit, or any character past ASCII. It
// tests eight bytes at a time, each in its own high bit. The byte before them is unknown.
func wordStarts(text *[64]byte) (starts uint64) {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	var letterBefore, digitBefore uint64
	for i := 0; i < 64; i += 8 {
		x := load64(text[i : i+8])
		low := x &^ high
		folded := low | ' '*ones
		letters := (folded + (0x80-'a')*ones) &^ (folded + (0x7F-'z')*ones) &^ x
		digits := (low + (0x80-'0')*ones) &^ (low + (0x7F-'9')*ones) &^ x
		lowerCase := x << 2 // the bit that tells a from A
		found := letters&^((letters<<8|letterBefore)&lowerCase) | digits&^(digits<<8|digitBefore) | x&(x<<1)
		letterBefore, digitBefore = letters>>56, digits>>56
		starts = starts>>8 | (found&high)*0x0002040810204081&(0xFF<<56) // which gathers the high bits
	}
	return starts
}

// trigram keeps five bits of each of the low three bytes, which drops their case.
func trigram(x uint32) uint32 { return x&31 | x>>3&(31<<5) | x>>6&(31<<10) }

func newTrie() *trie { return &trie{nodes: make([]trieNode, 1), nonASCII: map[trieEdge]int32{}} }

// addStem takes a folded stem of at least two bytes, and makes it the next term.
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

// addPair makes the next term of two stems that stand close together.
func (t *trie) addPair(first, second int32) {
	t.followers[first] = append(t.followers[first], follower{second, int32(len(t.followers))})
	t.followers = append(t.followers, nil)
}

func (t *trie) step(at int32, letter rune) int32 {
	if letter < utf8.RuneSelf {
		return t.nodes[at].next[edgeSlots[letter]]
	}
	return t.nonASCII[trieEdge{at, letter}]
}

// A hit is how often a term matches in a text.
type hit struct {
	term      uint16
	isDefined bool // it is a name, and some line looks like its definition
	count     int32
}

// A search gathers the hits in a text that comes in whole lines.
type trieSearch struct {
	*trie
	findsDefinitions bool // which is slow, and only a whole file needs
	hits             []hit
	hitIndex         []uint16 // for each term, its place in hits plus one

	previous    int32 // the latest word's term, which may begin a pair
	previousEnd int
}

func (t *trie) newSearch() *trieSearch {
	return &trieSearch{trie: t, hitIndex: make([]uint16, len(t.followers))}
}

// take returns the hits so far, which are valid until the next write, and starts afresh.
func (s *trieSearch) take() []hit {
	hits := s.hits
	for _, h := range hits {
		s.hitIndex[h.term] = 0
	}
	s.hits = hits[:0]
	return hits
}

// write sieves the places of a text twice before it walks the trie from any, since most
// of a plan's time is spent here.
func (s *trieSearch) write(text []byte) {
	s.previousEnd = -maxPairGap
	var padded [64 + 4]byte // the second sieve looks past a start
	for base := 0; base < len(text); base += 64 {
		block := &padded
		if base+len(padded) <= len(text) {
			block = (*[64 + 4]byte)(text[base:])
		} else {
			clear(padded[copy(padded[:], text[base:]):])
		}
		for starts := wordStarts((*[64]byte)(block[:])); starts != 0; starts &= starts - 1 {
			i := bits.TrailingZeros64(starts) % 64
			// Past ASCII, another case or accent is other bytes, so anything is tried.
			if x := binary.LittleEndian.Uint32(block[i : i+4]); s.prefixFilter[trigram(x)] != 0 || x&0x808080 != 0 {
				s.walk(text, base+i)
			}
		}
	}
}

// maxPairGap is the most bytes between the two words of a pair.
const maxPairGap = 8

// walk records each word that starts at text[start]. It passes over underscores, so
// that foo_bar is FooBar.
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

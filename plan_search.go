// The search for many words at once, in any script, case and form.

package main

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// accents gives each letter, and then those that are the same with a mark.
const accents = `
	aàáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ bḃḅḇ cçćĉċčḉ dďḋḍḏḑḓ eèéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ fḟ
	gĝğġģǧǵḡ hĥȟḣḥḧḩḫẖ iìíîïĩīĭįǐȉȋḭḯỉị jĵǰ kķǩḱḳḵ lĺļľḷḹḻḽ mḿṁṃ nñńņňǹṅṇṉṋ
	oòóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợ pṕṗ rŕŗřȑȓṙṛṝṟ sśŝşšșṡṣṥṧṩ tţťțṫṭṯṱẗ
	uùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự vṽṿ wŵẁẃẅẇẉẘ xẋẍ yýÿŷȳẏẙỳỵỷỹ zźżžẑẓẕ æǣǽ øǿ ſẛ ʒǯ αά
	εέ ηή ιΐίϊ οό υΰϋύ ωώ ϒϓϔ аӑӓ гѓ еѐёӗ жӂӝ зӟ ийѝӣӥ кќ оӧ уўӯӱӳ чӵ ыӹ эӭ ії ѵѷ әӛ өӫ
	うゔ かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ ちぢ つづ てで とど
	はばぱ ひびぴ ふぶぷ へべぺ ほぼぽ ゝゞ ウヴ カガ キギ クグ ケゲ コゴ サザ シジ スズ
	セゼ ソゾ タダ チヂ ツヅ テデ トド ハバパ ヒビピ フブプ ヘベペ ホボポ ワヷ ヰヸ ヱヹ
	ヲヺ ヽヾ`

var unaccented = sync.OnceValue(func() map[rune]rune {
	bases := map[rune]rune{}
	for _, group := range strings.Fields(accents) {
		letters := []rune(group)
		for _, marked := range letters[1:] {
			bases[marked] = letters[0]
		}
	}
	return bases
})

// nextLetter returns the letter that text starts with, without case or accents,
// and its size. It is the same letter whether the text is composed or, as macOS
// stores names, decomposed.
func nextLetter(text []byte) (letter rune, size int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return unicode.ToLower(rune(text[0])), 1
	}
	letter, size = utf8.DecodeRune(text)
	letter = unicode.ToLower(unicode.ToUpper(letter))
	letter = cmp.Or(unaccented()[letter], letter)
	for {
		next, n := utf8.DecodeRune(text[size:])
		switch {
		case 0x300 <= next && next <= 0x36F, next == 0x3099, next == 0x309A:
		case 0x1100 <= letter && letter <= 0x1112 && 0x1161 <= next && next <= 0x1175:
			letter = 0xAC00 + ((letter-0x1100)*21+next-0x1161)*28 // a Hangul consonant and vowel
		case 0xAC00 <= letter && letter <= 0xD7A3 && 0x11A8 <= next && next <= 0x11C2:
			letter += next - 0x11A7 // and the consonant that ends the syllable
		default:
			return letter, size
		}
		size += n
	}
}

// fold returns a word as it is searched for.
func fold(word string) string {
	var letters []rune
	for rest := []byte(word); len(rest) > 0; {
		letter, size := nextLetter(rest)
		letters = append(letters, letter)
		rest = rest[size:]
	}
	return string(letters)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// isSpaceless includes Hangul, where particles cling to the words.
func isSpaceless(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) || r == 'ー'
}

// isBoundary reports whether a word can start or end at text[i], as within
// parse_http2, parseHTTP and HTTPServer.
func isBoundary(text []byte, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	if a, b := text[i-1], text[i]; a|b < utf8.RuneSelf { // the same rules, for speed
		before, here := asciiClasses[a], asciiClasses[b]
		if before == upper && here == upper && (i+1 == len(text) || text[i+1] < utf8.RuneSelf) {
			return i+1 < len(text) && asciiClasses[text[i+1]] == lower
		}
		if before != upper || here != upper {
			return here == notInWord || here != before && (before != upper || here != lower)
		}
	}
	before, _ := utf8.DecodeLastRune(text[:i])
	here, size := utf8.DecodeRune(text[i:])
	if unicode.IsUpper(before) && unicode.IsUpper(here) {
		after, _ := utf8.DecodeRune(text[i+size:])
		return unicode.IsLower(after)
	}
	return !isWordRune(before) || !isWordRune(here) || unicode.IsUpper(here) ||
		unicode.IsDigit(before) != unicode.IsDigit(here) || isSpaceless(before) || isSpaceless(here)
}

// A finder finds many stems in one pass, by walking a trie from each place where
// one could start. Terms are numbered from 0, stems and pairs of stems alike.
type finder struct {
	nodes     []node
	wide      map[edge]int32 // the edges for letters past ASCII
	followers [][]follower   // for each term, the pairs that it begins
	// Both are 1 or 0 for two bytes: whether a word can start between them, and
	// whether a stem can start with them.
	opens, begins [1 << 16]uint8
}

type node struct {
	next    [64]int32 // by slot
	term    int32     // plus one, or 0 if no stem ends here
	anyTail bool      // the stem matches whatever follows it
}

type edge struct {
	from   int32
	letter rune
}

type follower struct{ second, pair int32 }

// slots numbers the ASCII that can be in a stem, in either case. No edge has slot 0.
var slots = func() (slots [256]uint8) {
	for i, c := range "abcdefghijklmnopqrstuvwxyz0123456789_" {
		slots[c] = uint8(i + 1)
		slots[unicode.ToUpper(c)] = uint8(i + 1)
	}
	return slots
}()

func newFinder() *finder {
	f := &finder{nodes: make([]node, 1), wide: map[edge]int32{}}
	for pair := range f.opens {
		a, b := byte(pair>>8), byte(pair)
		inSequence := b >= 0x80 && b < 0xC0
		if !inSequence && (a|b >= utf8.RuneSelf || isBoundary([]byte{a, b, 'a'}, 1)) {
			f.opens[pair] = 1
		}
		// Past ASCII, another case or accent is other bytes, so anything is tried.
		if a >= 0xC0 || b >= 0xC0 && slots[a] != 0 {
			f.begins[pair] = 1
		}
	}
	return f
}

// addStem takes a folded stem of at least two bytes, and makes it the next term.
func (f *finder) addStem(stem string) {
	at := int32(0)
	for _, letter := range stem {
		next := f.step(at, letter)
		if next == 0 {
			next = int32(len(f.nodes))
			f.nodes = append(f.nodes, node{})
		}
		if letter < utf8.RuneSelf {
			f.nodes[at].next[slots[letter]] = next
		} else {
			f.wide[edge{at, letter}] = next
		}
		at = next
	}
	f.followers = append(f.followers, nil)
	f.nodes[at].term = int32(len(f.followers))
	f.nodes[at].anyTail = stem[len(stem)-1] >= utf8.RuneSelf // only English endings are known
	for _, capitals := range []uint16{0, 0x20, 0x2000, 0x2020} {
		f.begins[(uint16(stem[0])<<8|uint16(stem[1]))^capitals] = 1
	}
}

// addPair makes the next term of two stems that stand close together.
func (f *finder) addPair(first, second int32) {
	f.followers[first] = append(f.followers[first], follower{second, int32(len(f.followers))})
	f.followers = append(f.followers, nil)
}

func (f *finder) step(at int32, letter rune) int32 {
	if letter < utf8.RuneSelf {
		return f.nodes[at].next[slots[letter]]
	}
	return f.wide[edge{at, letter}]
}

// A hit is how often a term matches in a text, and how often that is in a name
// that the text defines.
type hit struct {
	term    uint16
	defined uint16
	count   uint32
}

// A search gathers the hits in a text that comes in whole lines.
type search struct {
	*finder
	hits   []hit
	places []uint16 // for each term, its place in hits plus one

	recent         [4]match // the latest matches, which may begin a pair
	lineEnd        int
	nameAt, nameTo int // of what the current line defines
}

type match struct {
	term int32
	end  int
}

func (f *finder) newSearch() *search {
	return &search{finder: f, places: make([]uint16, len(f.followers))}
}

// take returns the hits so far, which are valid until the next write, and starts afresh.
func (s *search) take() []hit {
	hits := s.hits
	for _, h := range hits {
		s.places[h.term] = 0
	}
	s.hits = hits[:0]
	return hits
}

func (s *search) write(text []byte) {
	s.recent = [4]match{}
	s.lineEnd = 0
	opens, begins := &s.opens, &s.begins
	window := uint32(' ')
	for i, b := range text {
		window = window<<8 | uint32(b)
		if opens[uint16(window>>8)]&begins[uint16(window)] != 0 {
			s.walk(text, i-1)
		}
	}
}

// walk records each stem that starts at text[start].
func (s *search) walk(text []byte, start int) {
	at := int32(0)
	for i := start; i < len(text); {
		if text[i] < utf8.RuneSelf && (i+1 == len(text) || text[i+1] < utf8.RuneSelf) {
			at = s.nodes[at].next[slots[text[i]]%64]
			i++
		} else {
			letter, size := nextLetter(text[i:])
			at = s.step(at, letter)
			i += size
		}
		if at == 0 {
			return
		}
		if n := &s.nodes[at]; n.term != 0 && (n.anyTail || endsWord(text, i)) && isBoundary(text, start) {
			s.record(text, n.term-1, start, i)
		}
	}
}

// A need's word loses the first of the inflections that fits, and its stem then
// matches with any of the endings.
var (
	inflections = strings.Fields("ing ies ie ed es s e y")
	endings     = append([]string{"er", "ers", "ied", "ion", "ions"}, inflections...)
)

// endsWord reports whether a word ends at text[i], but for an ending.
func endsWord(text []byte, i int) bool {
	ending := make([]byte, 0, 4)
	for !isBoundary(text, i) {
		letter, size := nextLetter(text[i:])
		if len(ending) == cap(ending) || letter >= utf8.RuneSelf {
			return false
		}
		ending = append(ending, byte(letter))
		i += size
	}
	return len(ending) == 0 || slices.Contains(endings, string(ending))
}

func (s *search) record(text []byte, term int32, start, end int) {
	const pairGap = 8
	if start >= s.lineEnd {
		lineStart := bytes.LastIndexByte(text[:start], '\n') + 1
		line, _, _ := bytes.Cut(text[lineStart:], []byte("\n"))
		s.lineEnd = lineStart + len(line)
		s.nameAt, s.nameTo = 0, 0
		if trimmed := bytes.TrimSpace(line); len(trimmed) <= maxSignature {
			name, _ := definedName(string(trimmed), bytes.HasSuffix(trimmed, []byte("{")))
			s.nameAt = lineStart + bytes.Index(line, []byte(name))
			s.nameTo = s.nameAt + len(name)
		}
	}
	defined := s.nameAt <= start && start < s.nameTo
	s.count(term, defined)
	for _, before := range s.recent {
		if before.end == 0 || start < before.end || start > before.end+pairGap {
			continue
		}
		for _, f := range s.followers[before.term] {
			if f.second == term {
				s.count(f.pair, defined)
			}
		}
	}
	s.recent = [4]match{{term, end}, s.recent[0], s.recent[1], s.recent[2]}
}

func (s *search) count(term int32, defined bool) {
	if s.places[term] == 0 {
		s.hits = append(s.hits, hit{term: uint16(term)})
		s.places[term] = uint16(len(s.hits))
	}
	h := &s.hits[s.places[term]-1]
	h.count++
	if defined && h.defined < math.MaxUint16 {
		h.defined++
	}
}

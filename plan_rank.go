package main

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"
	"unicode"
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
	words := splitNeed(typed)
	telling := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.Contains(stopWords, " "+w+" ") })
	if len(telling) > 0 {
		words = telling
	}
	pastASCII := false
	for _, word := range words {
		for _, ending := range inflections {
			if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 4 && !strings.HasSuffix(word, "ss") {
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

// splitNeed returns each identifier, and its words if it has several, folded.
// Scripts that are written without spaces give overlapping pairs instead.
func splitNeed(typed string) (words []string) {
	for _, name := range strings.FieldsFunc(typed, func(r rune) bool { return !isWordRune(r) && r != '_' }) {
		words = append(words, name)
		var parts []string
		start := 0
		for i := range name + " " {
			if i > start && isBoundary([]byte(name), i) {
				parts, start = append(parts, strings.Trim(name[start:i], "_")), i
			}
		}
		spaceless := func(i int) bool { return i >= 0 && i < len(parts) && strings.ContainsFunc(parts[i], isSpaceless) }
		for i, part := range parts {
			if spaceless(i) && spaceless(i+1) {
				words = append(words, part+parts[i+1])
			} else if !spaceless(i) || !spaceless(i-1) {
				words = append(words, part)
			}
		}
	}
	for i, word := range words {
		words[i] = strings.Map(fold, word)
	}
	return slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsFunc(word, isWordRune) })
}

func fold(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// isSpaceless includes Hangul, where particles cling to the words.
func isSpaceless(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) || r == 'ー'
}

// isBoundary reports whether a word can start or end at text[i], as within
// parse_http2, parseHTTP and HTTPServer.
func isBoundary(text []byte, i int) bool {
	before, _ := utf8.DecodeLastRune(text[:i])
	here, size := utf8.DecodeRune(text[i:])
	if unicode.IsUpper(before) && unicode.IsUpper(here) {
		after, _ := utf8.DecodeRune(text[i+size:])
		return unicode.IsLower(after)
	}
	return !isWordRune(before) || !isWordRune(here) || unicode.IsUpper(here) ||
		unicode.IsDigit(before) != unicode.IsDigit(here) || isSpaceless(before) || isSpaceless(here)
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

// score gives each file its relevance: BM25 over its text, plus a bonus for
// words in its path, weighted by its kind.
func (n *need) score(files []*file) {
	const saturation, lengthWeight, dirBonus, nameBonus = 1.6, 0.75, 1.0, 1.5
	mean := max(float64(sum(files))/float64(max(len(files), 1)), 1)
	for t := range n.terms {
		holders := float64(len(filter(files, func(f *file) bool { return f.matches[t] > 0 })))
		n.terms[t].rarity = math.Log(1 + (float64(len(files))-holders+0.5)/(holders+0.5))
	}
	unused := make([]int32, len(n.terms))
	for _, f := range files {
		dir, name := path.Split(f.below())
		inDir, inName := n.search([]byte(dir), unused), n.search([]byte(name), unused)
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(f.Tokens)/mean)
		for t, term := range n.terms {
			found := float64(f.matches[t])
			worth := found*(saturation+1)/(found+damping) + dirBonus*float64(inDir>>t&1) + nameBonus*float64(inName>>t&1)
			f.score += term.rarity * worth * tiers[f.tier].weight
		}
	}
}

// A lineRange is a run of lines in a file, counted from 1, both ends included.
type lineRange struct {
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Tokens    int64  `json:"tokens"`
}

func (r lineRange) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s:%d-%d", r.Path, r.StartLine, r.EndLine), ":")
}

// bestRange returns the lines, of at most maxChars, that hold the most and the
// rarest matches. It is false if no single line is that short.
func (n *need) bestRange(lines []line, maxChars int64, est Estimator) (lineRange, bool) {
	var counts [maxTerms]float64
	var chars int64
	slide := func(l line, by int64) {
		chars += by * l.chars
		for terms := l.terms; terms != 0; terms &= terms - 1 {
			counts[bits.TrailingZeros64(terms)] += float64(by)
		}
	}
	from, to, best, start := 0, -1, -1.0, 0
	for end, l := range lines {
		for slide(l, 1); chars > maxChars; start++ {
			slide(lines[start], -1)
		}
		worth := 0.0
		for t, term := range n.terms {
			worth += term.rarity * counts[t] / (counts[t] + 2)
		}
		if start <= end && worth > best {
			from, to, best = start, end, worth
		}
	}
	if to < 0 {
		return lineRange{}, false
	}
	// The window ends at a match. Shrink it to its matches, then grow it evenly.
	for from < to && lines[from].terms == 0 {
		from++
	}
	var total line
	take := func(i int) bool {
		if i < 0 || i >= len(lines) || total.chars+lines[i].chars > maxChars {
			return false
		}
		total.chars, total.cost = total.chars+lines[i].chars, total.cost+lines[i].cost
		from, to = min(from, i), max(to, i)
		return true
	}
	for i := from; i <= to; i++ {
		take(i)
	}
	for grew := true; grew; {
		grew = take(to + 1)
		grew = take(from-1) || grew
	}
	return lineRange{StartLine: from + 1, EndLine: to + 1, Tokens: est.round(total.cost)}, true
}

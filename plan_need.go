// A need, from a few words to a whole issue, as weighted terms and named paths.

package main

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
)

const (
	maxNeed     = 1 << 20 // bytes
	maxWords    = 2048    // distinct ones, and as many pairs of them
	maxWordSize = 100     // bytes; a longer one is data
)

// A need is a task, ready to be searched for.
type need struct {
	*finder
	typed    string
	weights  []float64 // of each term, before its rarity is known
	mentions []mention
	cut      int // how many words are not searched for
	searches sync.Pool
}

// A mention is something in a need that may be the path of a file or a module.
type mention struct {
	parts   []string
	inTitle bool
}

// title returns the need's first line.
func (n *need) title() string {
	line, _, _ := strings.Cut(strings.TrimSpace(n.typed), "\n")
	return strings.TrimSpace(line)
}

// How much a word counts, by where it stands and by what it is.
const (
	saidInTitle = 10
	saidInProse = 1
	saidInCode  = 0.5
	partShare   = 0.5 // for a word that is seen only as part of an identifier
	pairShare   = 0.4
)

const stopWords = " a an and are as at be by can do does for from has have how i if in into is it its " +
	"not of on or should so that the this to was we what when where which why with "

// A term is a stem, or two in a row.
type term struct {
	stem, second string
}

// A tally of terms keeps the order in which they were first said.
type termTally struct {
	terms        []term
	said, shares map[term]float64
}

func (t *termTally) add(said term, weight, share float64) {
	if t.said[said] == 0 {
		t.terms = append(t.terms, said)
	}
	t.said[said] += weight
	t.shares[said] = max(t.shares[said], share)
}

var (
	aside = lazyRegexp(`(?s)<!--.*?-->|https?://\S+`)
	// logLine is how a pasted log or trace starts, which is no title.
	logLine = lazyRegexp("^\\s*(?:```|Traceback \\(|at \\S+ ?\\(|File \"|\\[?\\d{4}-\\d\\d-\\d\\d)")
)

func newNeed(typed string) (*need, error) {
	if len(typed) > maxNeed {
		return nil, errors.New("is over the limit of 1 MiB for a need")
	}
	title, body, _ := strings.Cut(strings.TrimSpace(typed), "\n")
	if logLine().MatchString(title) {
		title = ""
		body = typed
	}
	n := &need{finder: newFinder(), typed: typed}
	n.mentions = append(mentionsIn(title, true), mentionsIn(body, false)...)
	n.searches.New = func() any { return n.newSearch() }
	for _, filler := range []string{stopWords, ""} { // a need may be nothing but filler
		t := &termTally{said: map[term]float64{}, shares: map[term]float64{}}
		t.addLine(title, saidInTitle, filler)
		inCode := false
		for line := range strings.Lines(aside().ReplaceAllString(body, " ")) {
			inCode = inCode != strings.HasPrefix(strings.TrimSpace(line), "```")
			if inCode {
				t.addLine(line, saidInCode, filler)
			} else {
				t.addLine(line, saidInProse, filler)
			}
		}
		if t.terms != nil {
			n.addTerms(t)
			return n, nil
		}
	}
	return nil, errors.New("has no words to search for")
}

// addLine adds each identifier, its parts if it has several, and each two words
// in a row.
func (t *termTally) addLine(line string, weight float64, filler string) {
	searchable := func(word string) bool {
		return len(word) >= 2 && len(word) <= maxWordSize && !strings.Contains(filler, " "+word+" ")
	}
	previous := ""
	for _, name := range strings.FieldsFunc(line, func(r rune) bool {
		return !isWordRune(r) && r != '_'
	}) {
		parts, share := partsOf(name), 1.0
		whole := fold(strings.Trim(name, "_"))
		if len(parts) > 1 && !strings.ContainsFunc(name, isSpaceless) && searchable(whole) {
			t.add(term{stem: stemOf(whole)}, weight, 1)
			share = partShare
		}
		for _, part := range filter(parts, searchable) {
			stem := stemOf(part)
			t.add(term{stem: stem}, weight, share)
			if previous != "" && previous != stem {
				t.add(term{previous, stem}, weight, pairShare)
			}
			previous = stem
		}
	}
}

// partsOf returns the words of an identifier, folded. Scripts that are written
// without spaces give overlapping pairs of letters instead.
func partsOf(name string) (words []string) {
	var parts []string
	for text, start, end := []byte(name), 0, 0; end < len(text); {
		_, size := nextLetter(text[end:])
		end += size
		if isBoundary(text, end) {
			parts = append(parts, fold(name[start:end]))
			start = end
		}
	}
	spaceless := func(i int) bool {
		return i >= 0 && i < len(parts) && strings.ContainsFunc(parts[i], isSpaceless)
	}
	for i, part := range parts {
		if spaceless(i) && spaceless(i+1) {
			words = append(words, part+parts[i+1])
		} else if part != "_" && (!spaceless(i) || !spaceless(i-1)) {
			words = append(words, part)
		}
	}
	return words
}

// stemOf cuts off a folded word's ending. Of other alphabets' endings it knows
// only that they are a letter or two.
func stemOf(word string) string {
	letters := []rune(word)
	if last := letters[len(letters)-1]; last >= 0x370 && !isSpaceless(last) {
		return string(letters[:max(len(letters)-2, min(len(letters), 4))])
	}
	for _, ending := range inflections {
		stem, ok := strings.CutSuffix(word, ending)
		long := len(stem) >= 4 || len(stem) == 3 && ending == "s"
		if ok && long && !strings.HasSuffix(word, "ss") {
			return stem
		}
	}
	return word
}

// addTerms takes the words and the pairs that weigh most.
func (n *need) addTerms(t *termTally) {
	weight := func(said term) float64 { return t.shares[said] * math.Pow(t.said[said], 0.85) }
	slices.SortStableFunc(t.terms, func(a, b term) int {
		return cmp.Compare(t.said[b], t.said[a])
	})
	words := filter(t.terms, func(said term) bool { return said.second == "" })
	n.cut = max(len(words)-maxWords, 0)
	numbers := map[string]int32{}
	for i, word := range first(words, maxWords) {
		numbers[word.stem] = int32(i)
		n.addStem(word.stem)
		n.weights = append(n.weights, weight(word))
	}
	for _, pair := range t.terms {
		a, hasA := numbers[pair.stem]
		b, hasB := numbers[pair.second]
		if hasA && hasB && len(n.weights) < 2*maxWords {
			n.addPair(a, b)
			n.weights = append(n.weights, weight(pair))
		}
	}
}

// lineWords are the ways to write a frame's line that a colon does not cover.
var lineWords = lazyRegexp(`(?:["']?,? (?:on |at )?line |:line |#L)(\d)`)

func mentionsIn(text string, inTitle bool) (mentions []mention) {
	seen := map[string]bool{}
	for _, field := range strings.Fields(lineWords().ReplaceAllString(text, ":$1")) {
		if !seen[field] && strings.ContainsAny(strings.Trim(field, ".:"), `./\:`) {
			seen[field] = true
			mentions = append(mentions, mention{pathParts(field), inTitle})
		}
	}
	return mentions
}

// pathParts cuts a path, a module's name or a frame at all of their punctuation,
// so that a/b.py, a.b and a::b can be compared.
func pathParts(name string) []string {
	if asciiPrefix([]byte(name)) < len(name) {
		name = fold(name)
	}
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !isWordRune(r) && r != '_' && r != '-'
	})
}

// A need, from a few words to a whole issue: its text, the terms to search for, and
// the places and names that it gives.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strconv"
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
	task     *splitText
	title    string
	passages []passage
	names    map[string]float64 // the identifiers that look like code, and how much they are said

	*finder
	terms      []term
	titleWords map[term]string // as they were spelled
	weights    []float64       // of the terms; ranking multiplies them by IDF
	holders    []int           // for each, how many files hold it
	unused     int             // how many words are not searched for
	searches   sync.Pool
}

// A passage is a line of a need, and how much its words count.
type passage struct {
	text   string
	weight float64
}

// How much a word counts, by where it stands and by what it is.
const (
	saidInTitle = 10
	saidInProse = 1
	saidInCode  = 0.5
	partShare   = 0.5 // for a word that is seen only as part of an identifier
	pairShare   = 0.4
)

// readNeed takes a text in any of the encodings that a file may have.
func readNeed(ctx context.Context, from io.Reader, est Estimator, budget int64) (*need, error) {
	data, err := io.ReadAll(io.LimitReader(from, 2*maxNeed+3)) // as UTF-16 with its mark
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", cause(err))
	}
	text, err := decodeText(data)
	switch {
	case len(text) > maxNeed || len(data) > 2*maxNeed+2:
		return nil, errors.New("is over the limit of 1 MiB for a need")
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", err)
	case strings.TrimSpace(text) == "":
		return nil, errors.New("is empty")
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	r := &textReader{est: est, budget: budget, match: func([]*block) {}}
	r.format = proseFormat
	r.write(data, []byte(text), true)
	n := &need{task: &r.splitText}
	n.addProse(text)
	return n, cmp.Or(context.Cause(ctx), n.addTerms())
}

var (
	aside = lazyRegexp(`(?s)<!--.*?-->`)
	link  = lazyRegexp(`https?://\S+`)
	// logLine is how a pasted log or trace starts, which is no title.
	logLine = lazyRegexp("^\\s*(?:```|Traceback \\(|at \\S+ ?\\(|File \"|\\[?\\d{4}-\\d\\d-\\d\\d)")
)

// addProse weighs each line by where it stands.
func (n *need) addProse(text string) {
	n.title, _, _ = strings.Cut(text, "\n")
	fence := ""
	for line := range strings.Lines(aside().ReplaceAllString(text, " ")) {
		line = strings.TrimSpace(line)
		fence = fenceAfter(fence, line)
		weight := float64(saidInProse)
		if fence != "" {
			weight = saidInCode
		} else if n.passages == nil && !logLine().MatchString(line) {
			weight = saidInTitle
		}
		n.passages = append(n.passages, passage{line, weight})
	}
}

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
	titleWords   map[term]string
}

func (t *termTally) add(said term, weight, share float64) {
	if t.said[said] == 0 {
		t.terms = append(t.terms, said)
	}
	t.said[said] += weight
	t.shares[said] = max(t.shares[said], share)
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
		if weight == saidInTitle && searchable(whole) {
			t.titleWords[term{stem: stemOf(whole)}] = name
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
func (n *need) addTerms() error {
	t := &termTally{said: map[term]float64{}, shares: map[term]float64{}, titleWords: map[term]string{}}
	for _, p := range n.passages {
		t.addLine(link().ReplaceAllString(p.text, " "), p.weight, stopWords)
	}
	if t.terms == nil { // a need may be nothing but filler, or a link
		for _, p := range n.passages {
			t.addLine(p.text, p.weight, "")
		}
	}
	if t.terms == nil {
		return errors.New("has no words to search for")
	}
	slices.SortStableFunc(t.terms, func(a, b term) int { return cmp.Compare(t.said[b], t.said[a]) })
	words := filter(t.terms, func(said term) bool { return said.second == "" })
	n.unused = max(len(words)-maxWords, 0)
	n.finder, n.terms = newFinder(), first(words, maxWords)
	n.searches.New = func() any { return n.newSearch() }
	numbers := map[string]int32{}
	for i, word := range n.terms {
		numbers[word.stem] = int32(i)
		n.addStem(word.stem)
	}
	for _, pair := range t.terms {
		a, hasA := numbers[pair.stem]
		b, hasB := numbers[pair.second]
		if hasA && hasB && len(n.terms) < 2*maxWords {
			n.addPair(a, b)
			n.terms = append(n.terms, pair)
		}
	}
	for _, said := range n.terms {
		n.weights = append(n.weights, t.shares[said]*math.Pow(t.said[said], 0.85))
	}
	n.names, n.titleWords = namesIn(n.passages), t.titleWords
	return nil
}

// codeName is an identifier that is in backticks, has several parts, is called, or
// follows a dot.
var codeName = lazyRegexp("`(\\w+)`|(\\w*(?:[a-z\\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\\W_]_+[^\\W_])\\w*)|(\\w+)\\(|(?:\\b\\.|::|->)([A-Za-z_]\\w+)")

// namesIn leaves out pasted code, which uses many names that are not the subject.
func namesIn(passages []passage) map[string]float64 {
	names := map[string]float64{}
	for _, p := range passages {
		if p.weight == saidInTitle && nameEnd(p.text, 0) == len(p.text) {
			names[p.text] += p.weight
		} else if p.weight >= saidInProse {
			for _, m := range codeName().FindAllStringSubmatch(link().ReplaceAllString(p.text, " "), -1) {
				names[strings.Join(m[1:], "")] += p.weight
			}
		}
	}
	return names
}

// match tells each block how well it fits the need, if there is one.
func (n *need) match(blocks []*block, places []span) {
	if n == nil || n.finder == nil {
		return
	}
	s := n.searches.Get().(*search)
	defer n.searches.Put(s)
	var text []byte
	for _, b := range blocks {
		const saturation = 1.2
		b.match, b.defines = 0, 0
		text = append(text[:0], b.text...)
		s.write(text)
		for _, h := range s.take() {
			b.match += n.weights[h.term] * float64(h.count) / (float64(h.count) + saturation)
		}
		for _, h := range b.heads {
			s.write([]byte(h.name))
		}
		for _, h := range s.take() {
			b.defines += n.weights[h.term]
		}
		for len(places) > 0 && places[0].last < b.first {
			places = places[1:]
		}
		b.isPlace = len(places) > 0 && b.overlaps(places[0])
	}
}

// A naming is how a need names a file.
type naming struct {
	places  []span  // in order
	share   float64 // 1 if it can mean no other file, and less the more it can
	inTitle bool    // and it can mean no other
}

var (
	// javaFrame has its file's directories only as a package.
	javaFrame = lazyRegexp(`((?:[a-z_]\w*\.)+)[A-Z][^\s(]*\((\w+\.\w+:\d+)\)`)
	lineFirst = lazyRegexp("(?i)\\blines? (\\d+(?:[-–]\\d+)?) (?:of|in) `?([\\w/.-]+\\.\\w+)")
	// lineAfter is the ways in which tools and people go on from a path to its lines.
	lineAfter = lazyRegexp("^[\"'`]?(?:,? \\(?(?:on |at )?lines? |:line |: ?[\\[(]|[:(]|#l)(\\d{1,9})(?:(?:[-–]| to )l?(\\d{1,9}))?")
)

// pathSpelling is a path or a line in the one form in which the two are compared.
func pathSpelling(text string) string {
	if asciiPrefix([]byte(text)) < len(text) {
		text = fold(text)
	}
	return strings.ReplaceAll(strings.ToLower(text), `\`, "/")
}

func isPathByte(b byte) bool { return isNameByte(b) || b == '-' }

// namings returns how the need names each of the paths.
func (n *need) namings(paths []string) []naming {
	var lines []string
	words := map[string]bool{}
	for _, p := range n.passages {
		line := javaFrame().ReplaceAllStringFunc(p.text, func(frame string) string {
			m := javaFrame().FindStringSubmatch(frame)
			return "/" + strings.ReplaceAll(m[1], ".", "/") + m[2]
		})
		line = pathSpelling(lineFirst().ReplaceAllString(line, "$2:$1"))
		lines = append(lines, line)
		for start, end := range pathWords(line) {
			words[line[start:end]] = true
		}
	}
	// Each path that might be meant is listed under each of its endings.
	endings := map[string][]int{}
	for i, name := range paths {
		name = pathSpelling(name)
		base, isSaid := path.Base(name), true
		for start, end := range pathWords(base) {
			isSaid = isSaid && words[base[start:end]]
		}
		for rest, more := name, isSaid; more; _, rest, more = strings.Cut(rest, "/") {
			endings[rest] = append(endings[rest], i)
		}
	}
	named := make([]naming, len(paths))
	vague := map[string]bool{}
	for i, line := range lines {
		for _, end := range pathWords(line) {
			start := longestEnding(line, end, endings)
			meant := endings[line[start:end]]
			lines, hasLines := linesAt(line[end:])
			if meant == nil || vague[line[start:end]] || !hasLines && !strings.ContainsAny(line[start:end], "./") {
				continue
			}
			vague[line[start:end]] = len(meant) > 3 // so that many such mentions take linear time
			for _, m := range meant {
				// /usr/lib/a.py is not our src/a.py, but site-packages/shop/a.py may be src/shop/a.py.
				isOurs := start == 0 || line[start-1] != '/' || strings.Contains(line[start:end], "/") ||
					!strings.Contains(paths[m], "/") || strings.HasSuffix(line[:start], "./")
				share := 1 / float64(len(meant))
				if !isOurs {
					share /= 4
				}
				named[m].share = max(named[m].share, share)
				named[m].inTitle = named[m].inTitle || share == 1 && n.passages[i].weight == saidInTitle
				if hasLines && share > 0.3 {
					named[m].places = append(named[m].places, lines)
				}
			}
		}
	}
	for _, one := range named {
		slices.SortFunc(one.places, func(a, b span) int { return a.first - b.first })
	}
	return named
}

// pathWords yields the start and end of each word that could be a part of a path.
func pathWords(text string) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			end := skipWhile(text, start, isPathByte)
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// longestEnding returns where the longest known ending starts that stops at end.
func longestEnding(line string, end int, endings map[string][]int) int {
	const longestPath = 300
	found := end
	if len(endings) == 0 || end+1 < len(line) && (line[end] == '.' || line[end] == '/') && isNameByte(line[end+1]) {
		return found
	}
	for start := end - 1; start >= max(end-longestPath, 0); start-- {
		if (start == 0 || !isPathByte(line[start-1]) && line[start-1] != '.') && endings[line[start:end]] != nil {
			found = start
		}
	}
	return found
}

// linesAt reads the lines that follow a path.
func linesAt(rest string) (lines span, ok bool) {
	m := lineAfter().FindStringSubmatch(rest[:min(len(rest), 40)])
	if m == nil {
		return lines, false
	}
	lines.first, _ = strconv.Atoi(m[1])
	lines.last, _ = strconv.Atoi(m[2])
	return span{lines.first, max(lines.first, lines.last)}, true
}

// doubts returns what a reader should know of how well the need was met.
func (n *need) doubts() (sentences []string) {
	var missing []string
	for i, said := range n.terms {
		if word := n.titleWords[said]; word != "" && n.holders[i] == 0 {
			missing = append(missing, word)
		}
	}
	if missing != nil {
		sentences = append(sentences, "Words of the need found nowhere: "+strings.Join(first(missing, 5), ", ")+".")
	}
	return sentences
}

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
	maxProseNeed = 1 << 20 // bytes
	maxDiffNeed  = 16 << 20
	maxWords     = 2048 // distinct ones, and as many pairs of them
	maxWordSize  = 100  // bytes; a longer one is data
)

// A need is a task, ready to be searched for.
type need struct {
	task         *splitText
	title        string
	passages     []passage
	changes      []*fileDiff     // of a diff
	changedNames map[string]bool // of the definitions that it changes

	*finder
	terms      []*term               // as the finder numbers them
	words      map[string]*exactWord // its identifiers, case and all
	meanLength float64
	placed     int // how many files it gives a place in
	unused     int // how many stems are not searched for
	searches   *sync.Pool
}

// A term is a stem, or two in a row.
type term struct {
	stem, second string
	said         float64 // the sum of its passages' weights
	share        float64 // less than 1 for a pair, or for what is only a part of an identifier
	isName       bool
	inTitle      string // as it is spelled there

	weight float64 // by the need alone, and once the files are searched times its IDF

	// Among the files:
	idf                    float64
	holders, sourceHolders int
	isFound                bool // in some file's text or path
}

// An exactWord is an identifier as the need spells it.
type exactWord struct {
	whole    *term
	said     float64
	definers int  // among the candidates
	isName   bool // it looks like code, and is not in pasted code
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
	saidInForm  = 0.1
	partShare   = 0.5 // for a word that is seen only as part of an identifier
	pairShare   = 0.4
)

// readNeed takes a text in any of the encodings that a file may have. A long log or
// diff is reduced as it is read.
func readNeed(ctx context.Context, from io.Reader, est Estimator, budget int64) (*need, error) {
	r := &textReader{est: est, budget: budget, match: func([]*block) {}}
	var prose []byte
	err := withInput(untilDone(ctx, from), func(in *input) error {
		if notText(in.stored, in.text, in.decoder.order != nil) != "" {
			return fmt.Errorf("cannot be read: %w", errNotText)
		}
		r.format = formatOfNeed(string(in.text), in.last)
		for size := len(in.text); ; size += len(in.text) {
			switch {
			case r.format == proseFormat && size > maxProseNeed:
				return errors.New("is over the limit of 1 MiB for a need that is not a log or a diff")
			case r.format == diffFormat && size > maxDiffNeed:
				return errors.New("is over the limit of 16 MiB for a diff as the need: give a part of it")
			case r.format == proseFormat:
				prose = append(prose, in.text...)
			default:
				r.write(in.stored, in.text, in.last)
			}
			if in.last {
				return nil
			}
			if err := in.next(); err != nil {
				return fmt.Errorf("cannot be read: %w", cause(err))
			}
		}
	})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if r.format == proseFormat {
		text := withLineFeeds(withoutColours(string(prose)))
		r.write(prose, []byte(strings.TrimSpace(text)), true)
	}
	if strings.TrimSpace(textOf(r.blocks)) == "" {
		return nil, errors.New("is empty")
	}
	n := &need{task: &r.splitText}
	switch s := r.splitter.(type) {
	case *logSplitter:
		n.addLog(s)
	case *diffSplitter:
		n.addDiff(s)
	default:
		n.addProse(textOf(r.blocks))
	}
	return n, n.addTerms()
}

// formatOfNeed tells what a person wrote from what a program printed. An issue may
// be mostly pasted output, but it opens with a title, or has some sentences or markup.
func formatOfNeed(opening string, isWhole bool) *format {
	if formatByOpening(opening) == diffFormat {
		return diffFormat
	}
	lines := first(strings.Split(strings.TrimSpace(opening), "\n"), 400)
	if len(lines) < 3 {
		return proseFormat
	}
	isSentence := func(line string) bool {
		return proseSyntax().MatchString(line) && indentOf(line) == 0 && !reportLine().MatchString(line)
	}
	mayBeTitle := strings.Contains(lines[0], " ") && !hasAnyPrefix(lines[0], ">", "$", "=") &&
		!reportLine().MatchString(lines[0])
	hasTitle := mayBeTitle && (strings.TrimSpace(lines[1]) == "" || slices.ContainsFunc(first(lines, 8), isSentence))
	hasMarkup := slices.ContainsFunc(lines, func(line string) bool { return markup().MatchString(line) })
	isWritten := hasTitle || hasMarkup || 8*len(filter(lines, isSentence)) > len(lines)
	hasFault := slices.ContainsFunc(strings.Split(opening, "\n"), func(line string) bool {
		fault, _ := verdictOf(line)
		return fault > 0
	})
	if !isWhole || strings.Contains(opening, "\x1b[") && !hasMarkup || !isWritten && (hasFault || len(lines) > 50) {
		return logFormat
	}
	return proseFormat
}

// isOutput reports whether the need is a log or a diff, which no person wrote.
func (n *need) isOutput() bool { return n.task.format != proseFormat }

func (n *need) isOneWord() bool { return len(n.passages) == 1 && !strings.Contains(n.title, " ") }

// addLog takes only the lines that tell what failed. The title is the last fault that
// names something, since the very last is mostly a count.
func (n *need) addLog(s *logSplitter) {
	n.passages = failureIn(s, n.task.blocks)
	for _, p := range n.passages {
		if p.weight == saidInProse && (n.title == "" || codeName().MatchString(p.text)) {
			n.title = p.text
		}
	}
	n.title = cmp.Or(n.title, "the end of a log")
}

// failureIn returns the lines that tell what failed, in their order, each with its heat
// beside the hottest. A log with no fault gives its end.
func failureIn(s *logSplitter, blocks []*block) (lines []passage) {
	const most = 80
	heat := s.heat(blocks)
	hottest := slices.SortedFunc(slices.Values(heat), func(a, b float64) int { return cmp.Compare(b, a) })
	least := max(hottest[min(most, len(heat)-1)], hottest[0]/10)
	for i, b := range blocks {
		switch text := strings.TrimSpace(b.text); {
		case hottest[0] == 0 && i >= len(blocks)-most:
			lines = append(lines, passage{text, saidInCode})
		case hottest[0] == 0 || heat[i] < least || lineOf(b).isPass:
		case lineOf(b).fault == 1:
			lines = append(lines, passage{text, saidInProse})
		default:
			lines = append(lines, passage{text, saidInCode * math.Pow(heat[i]/hottest[0], 2)})
		}
	}
	return lines
}

// addDiff takes the names of the files, and the lines that change in all but waste.
func (n *need) addDiff(s *diffSplitter) {
	n.changes = s.changes
	n.title = "a diff of " + plural(s.files, "file")
	for _, c := range s.changes {
		n.passages = append(n.passages, passage{strings.TrimSuffix(path.Base(c.path), path.Ext(c.path)), saidInProse})
	}
	for _, b := range n.task.blocks {
		if b.needs == nil || diffOf(b).isWaste() {
			continue
		}
		for line := range strings.Lines(b.text) {
			if line[0] == '+' || line[0] == '-' {
				n.passages = append(n.passages, passage{line[1:], saidInCode})
			}
		}
	}
	n.passages = append(n.passages, passage{"diff", saidInForm}) // so that there is always a word
}

var (
	aside = lazyRegexp(`(?s)<!--.*?-->`)
	// linkSyntax has no words of the task's, and nor has a mask.
	linkSyntax = lazyRegexp(`https?://\S+|\[masked\]`)
	markup     = lazyRegexp("^(?:```|###? [A-Z]|<!--|\\*\\*\\w)")
	// codeName is a word that no sentence would have.
	codeName = lazyRegexp(`[a-z](?:[A-Z]|_|::)[a-zA-Z]|\w\.\w+:\d`)
	// pasted is how a line of a log, a trace or a list of versions starts.
	pasted = lazyRegexp(`^(?:Traceback \(|at \S+ ?\(|at \S+:\d|File "|\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d|` +
		`\[?(?:DEBUG|INFO|WARN|TRACE)\b|#\d+ +0x|(?:[-*] )?[\w.-]+(?: version)?(?::|==| ) *v?\d+\.\d\S*$)`)
	// formLine is a heading, a label or a box to tick, as issue forms have them.
	formLine = lazyRegexp(`(?i)^(?:[-*] \[[ x]\]|[\W_]*$|[#*_\s]*(?:describe (?:the|your) \w+|` +
		`(?:bug|issue|problem|feature)? ?(?:description|summary|report|request)|what happened|` +
		`(?:current|actual|expected) behaviou?r|steps to reproduce|is there an existing issue.*|` +
		`is your feature request.*|checklist|prerequisites|environment|versions?|context)[\W_]*$)`)
)

// addProse weighs each line by where it stands. The title is the first that says something.
func (n *need) addProse(text string) {
	fence := ""
	for line := range strings.Lines(aside().ReplaceAllString(text, " ")) {
		line = strings.TrimSpace(line)
		wasFenced := fence != ""
		fence = fenceAfter(fence, line)
		switch {
		case wasFenced || fence != "" || pasted().MatchString(line):
			n.passages = append(n.passages, passage{line, saidInCode})
		case formLine().MatchString(line):
			n.passages = append(n.passages, passage{line, saidInForm})
		case n.title == "":
			n.title = strings.TrimLeft(line, "# ")
			n.passages = append(n.passages, passage{line, saidInTitle})
		default:
			n.passages = append(n.passages, passage{line, saidInProse})
		}
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	n.title = cmp.Or(n.title, firstLine)
}

const stopWords = " a an and are as at be by can do does for from has have how i if in into is it its " +
	"not of on or should so that the this to was we what when where which why with "

// A termTally keeps terms in the order in which they were first said.
type termTally struct {
	terms  []*term
	byStem map[[2]string]*term
	words  map[string]*exactWord
	filler string
}

func (t *termTally) add(stem, second string, weight, share float64) *term {
	said := t.byStem[[2]string{stem, second}]
	if said == nil {
		said = &term{stem: stem, second: second}
		t.byStem[[2]string{stem, second}] = said
		t.terms = append(t.terms, said)
	}
	said.said += weight
	said.share = max(said.share, share)
	return said
}

// identifier is a run of letters, with the marks beside it that would make it code.
var identifier = lazyRegexp("(`|\\b\\.|::|->)?([\\pL\\pN\\pM_]+)(\\()?")

// addPassage adds each identifier, its parts if it has several, and each two words
// in a row.
func (t *termTally) addPassage(p passage) {
	searchable := func(word string) bool {
		return len(word) >= 2 && len(word) <= maxWordSize && !strings.Contains(t.filler, " "+word+" ")
	}
	previous := ""
	for _, m := range identifier().FindAllStringSubmatch(p.text, -1) {
		name, share := m[2], 1.0
		parts := partsOf(name)
		if whole := strings.Join(parts, ""); searchable(whole) && !strings.ContainsFunc(name, isSpaceless) {
			w := cmp.Or(t.words[name], &exactWord{whole: t.add(stemOf(whole), "", 0, 1)})
			t.words[name] = w
			w.said += p.weight
			if p.weight >= saidInProse && (len(parts) > 1 || m[0] != name || p.text == name) {
				w.isName, w.whole.isName = true, true
			}
			if p.weight == saidInTitle {
				w.whole.inTitle = name
			}
			if len(parts) > 1 {
				w.whole.said += p.weight
				share = partShare
			}
		}
		for _, part := range filter(parts, searchable) {
			stem := stemOf(part)
			t.add(stem, "", p.weight, share)
			if previous != "" && previous != stem {
				t.add(previous, stem, p.weight, pairShare)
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

// addTerms takes the stems and the pairs that are said most.
func (n *need) addTerms() error {
	t := &termTally{byStem: map[[2]string]*term{}, words: map[string]*exactWord{}, filler: stopWords}
	for _, p := range n.passages {
		t.addPassage(passage{linkSyntax().ReplaceAllString(p.text, " "), p.weight})
	}
	if t.terms == nil { // a need may be nothing but filler, or a link
		t.filler = ""
		for _, p := range n.passages {
			t.addPassage(p)
		}
	}
	if t.terms == nil {
		return errors.New("has no words to search for")
	}
	slices.SortStableFunc(t.terms, func(a, b *term) int { return cmp.Compare(b.said, a.said) })
	stems := filter(t.terms, func(said *term) bool { return said.second == "" })
	n.finder, n.terms, n.words = newFinder(), first(stems, maxWords), t.words
	n.unused = len(stems) - len(n.terms)
	n.searches = &sync.Pool{New: func() any { return n.newSearch() }}
	numbers := map[string]int32{}
	for i, said := range n.terms {
		numbers[said.stem] = int32(i)
		n.addStem(said.stem, said.isName)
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
		said.weight = said.share * math.Pow(said.said, 0.85)
	}
	return nil
}

// setRarity takes the number of files and their mean length, once each term has its holders.
func (n *need) setRarity(files, meanLength float64) {
	n.meanLength = meanLength
	for _, t := range n.terms {
		t.idf = math.Log(1 + (files-float64(t.holders)+0.5)/(float64(t.holders)+0.5))
		t.weight *= t.idf
	}
}

// saturation is BM25's: k says how slowly more uses stop counting, and b how much a
// long text is discounted.
func (n *need) saturation(uses float64, length int64, k, b float64) float64 {
	return uses / (uses + k*(1-b+b*float64(length)/max(n.meanLength, 1)))
}

func (n *need) bm25(hits []hit, length int64, k, b float64) (score float64) {
	for _, h := range hits {
		score += n.terms[h.term].weight * n.saturation(float64(h.count), length, k, b)
	}
	return score
}

// hitsIn lends the hits in a text to a function.
func (n *need) hitsIn(text string, use func([]hit) float64) float64 {
	s := n.searches.Get().(*search)
	defer n.searches.Put(s)
	s.findsDefinitions = false
	s.write([]byte(text))
	return use(s.take())
}

// weightIn sums the terms that a name holds.
func (n *need) weightIn(name string) float64 {
	return n.hitsIn(name, func(hits []hit) float64 { return n.bm25(hits, 0, 0, 0) })
}

// match tells each block how well it fits the need, if there is one.
func (n *need) match(blocks []*block, places []span) {
	if n == nil || n.finder == nil {
		return
	}
	for _, b := range blocks {
		b.match = n.hitsIn(b.text, func(hits []hit) float64 { return n.bm25(hits, 0, 1.2, 0) })
		b.defines, b.comments = 0, 0
		if b.match > 0 {
			b.comments = commentShare(b.text)
			for _, h := range b.heads {
				b.defines = max(b.defines, n.weightIn(h.name))
			}
		}
		for len(places) > 0 && places[0].last < b.first {
			places = places[1:]
		}
		b.isPlace = len(places) > 0 && b.overlaps(places[0])
	}
}

// A naming is how a need names a file.
type naming struct {
	places  []span    // in order
	share   float64   // 1 if it can mean no other file, and less the more it can
	inTitle bool      // and it can mean no other
	latest  span      // the place that it gives last
	change  *fileDiff // what a diff does to it
}

var (
	// javaFrame has its file's directories only as a package.
	javaFrame = lazyRegexp(`((?:[a-z_]\w*\.)+)[A-Z][^\s(]*\((\w+\.\w+:\d+)\)`)
	lineFirst = lazyRegexp("(?i)\\blines? (\\d+(?:[-–]\\d+)?) (?:of|in) `?([\\w/.-]+\\.\\w+)")
	// lineAfter is the ways in which tools and people go on from a path to its lines.
	lineAfter = lazyRegexp("^[\"'`]?(?:,? \\(?(?:on |at )?lines? |:line |: ?[\\[(]|[:(]|#l)" +
		`(\d{1,9})(?:(?:[-–]| to )l?(\d{1,9}))?`)
)

// pathSpelling is a path or a line in the one form in which the two are compared.
func pathSpelling(text string) string {
	if asciiPrefix([]byte(text)) < len(text) {
		text = fold(text)
	}
	return strings.ReplaceAll(strings.ToLower(text), `\`, "/")
}

// namings returns how the need names each of the paths.
func (n *need) namings(paths []string) []naming {
	if n.task.format == diffFormat {
		return n.changesTo(paths)
	}
	var lines []string
	words := map[string]bool{}
	for _, p := range n.passages {
		line := javaFrame().ReplaceAllStringFunc(p.text, func(frame string) string {
			m := javaFrame().FindStringSubmatch(frame)
			return "/" + strings.ReplaceAll(m[1], ".", "/") + m[2]
		})
		line = pathSpelling(lineFirst().ReplaceAllString(line, "$2:$1"))
		lines = append(lines, line)
		for start, end := range wordsIn(line, isPathByte) {
			words[line[start:end]] = true
		}
	}
	// Each path that might be meant is listed under each of its endings, and under
	// those of its module, as in shop.cart.
	endings := map[string][]int{}
	for i, name := range paths {
		name = pathSpelling(name)
		base, isSaid := path.Base(name), true
		for start, end := range wordsIn(base, isPathByte) {
			isSaid = isSaid && words[base[start:end]]
		}
		for rest, more := name, isSaid; more; _, rest, more = strings.Cut(rest, "/") {
			endings[rest] = append(endings[rest], i)
		}
		module := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/__init__")
		for ; words[path.Base(module)] && strings.Contains(module, "/"); _, module, _ = strings.Cut(module, "/") {
			dotted := strings.ReplaceAll(module, "/", ".")
			endings[dotted] = append(endings[dotted], i)
		}
	}
	named := make([]naming, len(paths))
	vague := map[string]bool{}
	for i, line := range lines {
		for _, end := range wordsIn(line, isPathByte) {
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
					named[m].latest = lines
				}
			}
		}
	}
	for _, one := range named {
		slices.SortFunc(one.places, func(a, b span) int { return a.first - b.first })
	}
	return named
}

// changesTo finds the files of a diff, which may have been made from further up.
func (n *need) changesTo(paths []string) []naming {
	named, numbers := make([]naming, len(paths)), map[string]int{}
	for i, name := range paths {
		numbers[name] = i + 1
	}
	for _, c := range slices.Backward(n.changes) { // of a series of commits, the first is the latest
		name := c.path
		for name != "" && numbers[name] == 0 {
			_, name, _ = strings.Cut(name, "/")
		}
		if name != "" && !c.isGone && !c.isWaste() {
			named[numbers[name]-1] = naming{places: c.places, change: c}
		}
	}
	return named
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
	for _, t := range n.terms {
		if t.inTitle != "" && !t.isFound && asciiClasses[t.inTitle[0]] != digit {
			missing = append(missing, t.inTitle)
		}
	}
	if missing != nil {
		sentences = append(sentences, "Words of the need found nowhere: "+strings.Join(first(missing, 5), ", ")+".")
	}
	return sentences
}

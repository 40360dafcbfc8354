// A need, from a few words to a whole issue: its text, the terms to search for, whether it
// may have an exact answer, and the files and lines that it points at.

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
	"strings"
	"sync"
)

const (
	maxProseQuery = 1 << 20 // bytes
	maxDiffQuery  = 16 << 20
	maxWords      = 2048 // distinct ones, and as many pairs of them
	maxWordSize   = 100  // bytes; a longer one is data
)

// A need is a task, ready to be searched for.
type query struct {
	input         *source
	title         string
	weightedLines []weightedLine
	lookup        *lookup         // nil if it has no exact answer
	called        map[string]bool // the functions that a diff starts to call, or that the code at a fault calls

	*trie
	terms    []*term          // as the finder numbers them
	words    map[string]*term // its identifiers, case and all
	names    map[string]bool  // those of them that look like code, and are not in pasted code
	byStem   map[[2]string]*term
	placed   int // how many files it gives a place in
	unused   int // how many stems are not searched for
	searches *sync.Pool
}

// A term is a stem, or two in a row.
type term struct {
	stem, second string
	queryWeight  float64 // the sum of its remarks' weights
	share        float64 // less than 1 for a pair, or for what is only a part of an identifier
	isName       bool
	inTitle      string // as it is spelled there

	// Among the files, once they are searched:
	weight            float64 // with its IDF
	documentFrequency float64
	isFound           bool // in some file's text or path
}

// A remark is a line of a need, and how much its words count.
type weightedLine struct {
	text   string
	weight float64
}

// How much a word counts, by where it stands and by what it is.
const (
	titleWeight = 10
	proseWeight = 1
	codeWeight  = 0.5
	formWeight  = 0.1
	partShare   = 0.5 // for a word that is seen only as part of an identifier
	pairShare   = 0.4
)

// readQuery takes a text in any of the encodings that a file may have. A long log is
// reduced as it is read, to about so many tokens.
func readQuery(ctx context.Context, from io.Reader, est Estimator, budget int64) (*query, error) {
	n := &query{input: &source{name: taskHeading}, called: map[string]bool{}}
	r := &sourceReader{source: n.input, from: asQuery, masker: newMasker("", 0, false), fits: func(string) bool { return true }}
	r.keep = func(t *source) { keepBest(est, t, n.inputSnippets(), 2*budget+4000) }
	size := 0
	add := inPieces("", func(piece []byte, last bool) {
		size += len(piece)
		r.add(piece, last)
	})
	err := eachOfText(untilDone(ctx, from), func(in *input) error {
		add(in)
		switch {
		case r.format == proseFormat && r.logs == nil && size > maxProseQuery:
			return errors.New("it is over the limit of 1 MiB for a need that is not a log or a diff")
		case r.format == diffFormat && size > maxDiffQuery:
			return errors.New("it is over the limit of 16 MiB for a diff as the need: give a part of it")
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("cannot be read: %w", cause(err)))
	case size < maxProseQuery && strings.TrimSpace(joined(r.lines)) == "":
		return nil, errors.New("is empty")
	case r.format == logFormat:
		n.addLog()
	case r.format == diffFormat:
		n.addDiff()
	default:
		n.addProse()
	}
	if err := n.addTerms(); err != nil && !n.lookup.isSure() {
		return nil, err
	}
	return n, nil
}

func matchesNothing(string) float64 { return 0 }

// inputSnippets are for the need's own lines. An issue says what is wrong at its start, and a
// trace at its end.
func (n *query) inputSnippets() (snippets []snippet) {
	t := n.input
	switch t.format {
	case logFormat:
		return t.logSnippets(t.all(), matchesNothing)
	case diffFormat:
		return t.diffSnippets(matchesNothing)
	}
	var runs []span
	next := 1
	for _, log := range append(slices.Clip(t.logs), span{t.numIndexes + 1, t.numIndexes}) {
		runs = append(runs, runsOf(t.in(span{next, log.first - 1}))...)
		snippets = append(snippets, t.logSnippets(log, matchesNothing)...)
		next = log.last + 1
	}
	for i, run := range runs {
		snippets = append(snippets, t.snippetOf(run, 1/float64(1+min(i, 2*(len(runs)-i)-1))))
	}
	return snippets
}

func (n *query) addLine(text string, weight float64) {
	n.weightedLines = append(n.weightedLines, weightedLine{text, weight})
}

// isLong reports whether it is more than a question.
func (n *query) isLong() bool { return len(n.weightedLines) > 1 }

// isOutput reports whether the need is a log or a diff, which no person wrote.
func (n *query) isOutput() bool { return n.input.format != proseFormat }

// addLog takes only the lines that tell what failed. The title is the last fault that
// names something, since the very last is mostly a count.
func (n *query) addLog() {
	n.addFailure(n.input.lines)
	for _, p := range n.weightedLines {
		if p.weight != proseWeight {
			continue
		}
		if n.title == "" || codeName().MatchString(p.text) {
			n.title = p.text
		}
		n.addCalls(compoundName().FindAllString(p.text, 3)) // it may name the test, or what was tested
	}
	n.title = cmp.Or(n.title, "the end of a log")
}

// addFailure takes the lines that tell what failed, in their order, each with its heat
// beside the hottest. A log with no fault gives its end.
func (n *query) addFailure(lines []line) {
	const most = 80
	log := scoreLogLines(lines, matchesNothing)
	hot := bestFirst(log, func(l logLine) float64 { return l.score })
	for i, l := range log {
		switch best := hot[0].score; {
		case best == 0 && i >= len(log)-most:
			n.addLine(l.trimmed(), codeWeight)
		case best == 0 || l.score < max(hot[min(most, len(hot)-1)].score, best/10) || l.isPass:
		case l.fault == 1:
			n.addLine(l.trimmed(), proseWeight)
		default:
			n.addLine(l.trimmed(), codeWeight*math.Pow(l.score/best, 2))
		}
	}
}

// addDiff takes the names of the files, and the lines that change in all but waste.
func (n *query) addDiff() {
	n.title = "a diff of " + plural(len(n.input.changes), "file")
	sides := map[byte][]string{} // the names that are called, by the sign of their lines
	for _, c := range n.input.changes {
		n.addLine(stemOfPath(c.path)+" "+stemOfPath(c.oldPath), proseWeight)
		for _, l := range n.input.changedLines(c) {
			n.addLine(l[1:], codeWeight)
			sides[l[0]] = append(sides[l[0]], callsIn(l)...)
		}
	}
	wasCalled := setOf(strings.Join(sides['-'], " "))
	n.addCalls(filter(sides['+'], func(name string) bool { return !wasCalled[name] }))
	n.addLine("diff", formWeight) // so that there is always a word
}

// callsIn returns the names that stand before a bracket.
func callsIn(code string) (names []string) {
	for start, end := range wordsIn(code, isNameByte) {
		if strings.HasPrefix(code[end:], "(") && keywords[code[start:end]] == 0 {
			names = append(names, code[start:end])
		}
	}
	return names
}

// addCalls has the search look for their definitions.
func (n *query) addCalls(names []string) {
	for _, name := range names {
		if !n.called[name] {
			n.called[name] = true
			n.addLine(name+"(", proseWeight)
		}
	}
}

func stemOfPath(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

var (
	aside = lazyRegexp(`(?s)<!--.*?-->`)
	// linkSyntax has no words of the task's, and nor has a mask.
	linkSyntax = lazyRegexp(`https?://\S+|\[masked\]`)
	// commitType opens a subject, and says nothing of where the change is.
	commitType = lazyRegexp(`^(?i:fix|feat|chore|refactor|perf|style|bug|bugfix)(\(.*?\))?!?:`)
	// codeName is a word that no sentence would have.
	codeName     = lazyRegexp(`[a-z](?:[A-Z]|_|::)[a-zA-Z]|\w\.\w+:\d`)
	compoundName = lazyRegexp(`\w*[a-z](?:[A-Z]|_[a-z])\w*`)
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
func (n *query) addProse() {
	text, next, fence := "", 1, ""
	for _, log := range n.input.logs {
		text += n.input.cut(span{next, log.first - 1})
		n.addFailure(n.input.in(log))
		next = log.last + 1
	}
	text = strings.TrimSpace(text + n.input.cut(span{next, n.input.numIndexes}))
	n.lookup = lookupOf(text)
	for line := range strings.Lines(aside().ReplaceAllString(text, " ")) {
		line = strings.TrimSpace(line)
		wasFenced := fence != ""
		fence = fenceAfter(fence, line)
		switch {
		case wasFenced || fence != "" || pasted().MatchString(line):
			n.addLine(line, codeWeight)
		case formLine().MatchString(line):
			n.addLine(line, formWeight)
		case n.title == "":
			n.title = strings.TrimLeft(line, "# ")
			n.addLine(commitType().ReplaceAllString(line, "$1"), titleWeight)
		default:
			n.addLine(line, proseWeight)
		}
	}
	n.title = cmp.Or(n.title, firstLine(text))
}

const stopWords = " a an and are as at be by can do does for from has have how i if in into is it its " +
	"not of on or should so that the this to was we what when where which why with "

// identifier is a run of letters, with the marks beside it that would make it code.
var identifier = lazyRegexp("(`|\\b\\.|::|->)?([\\pL\\pN\\pM_]+)(\\()?")

// addTerm keeps terms in the order in which they were first said.
func (n *query) addTerm(stem, second string, weight, share float64) *term {
	t := n.byStem[[2]string{stem, second}]
	if t == nil {
		t = &term{stem: stem, second: second}
		n.byStem[[2]string{stem, second}] = t
		n.terms = append(n.terms, t)
	}
	t.queryWeight += weight
	t.share = max(t.share, share)
	return t
}

// addRemark adds each identifier, its parts if it has several, and each two words
// in a row.
func (n *query) addRemark(text string, weight float64, filler string) {
	searchable := func(word string) bool {
		return len(word) >= 2 && len(word) <= maxWordSize && !strings.Contains(filler, " "+word+" ")
	}
	previous := ""
	for _, m := range identifier().FindAllStringSubmatch(text, -1) {
		name, share := m[2], 1.0
		parts := partsOf(name)
		if whole := strings.Join(parts, ""); searchable(whole) && !strings.ContainsFunc(name, isSpaceless) {
			t := n.addTerm(stemOf(whole), "", 0, 1)
			n.words[name] = t
			if weight >= proseWeight && (len(parts) > 1 || m[0] != name || text == name) {
				n.names[name], t.isName = true, true
			}
			if weight == titleWeight {
				t.inTitle = name
			}
			if len(parts) > 1 {
				t.queryWeight += weight
				share = partShare
			}
		}
		for _, part := range filter(parts, searchable) {
			stem := stemOf(part)
			n.addTerm(stem, "", weight, share)
			if previous != "" && previous != stem {
				n.addTerm(previous, stem, weight, pairShare)
			}
			previous = stem
		}
	}
}

// addTerms takes the stems and the pairs that are said most.
func (n *query) addTerms() error {
	n.terms, n.byStem, n.words, n.names = nil, map[[2]string]*term{}, map[string]*term{}, map[string]bool{}
	for _, p := range n.weightedLines {
		n.addRemark(linkSyntax().ReplaceAllString(p.text, " "), p.weight, stopWords)
	}
	if n.terms == nil { // a need may be nothing but filler, or a link
		n.addRemark(n.title, titleWeight, "")
	}
	all := bestFirst(n.terms, func(t *term) float64 { return t.queryWeight })
	stems := filter(all, func(t *term) bool { return t.second == "" })
	n.trie, n.terms = newTrie(), first(stems, maxWords)
	n.unused = len(stems) - len(n.terms)
	n.searches = &sync.Pool{New: func() any { return n.newSearch() }}
	numbers := map[string]int32{}
	for i, t := range n.terms {
		numbers[t.stem] = int32(i)
		n.addStem(t.stem, t.isName)
	}
	for _, pair := range all {
		a, hasA := numbers[pair.stem]
		b, hasB := numbers[pair.second]
		if hasA && hasB && len(n.terms) < 2*maxWords {
			n.addPair(a, b)
			n.terms = append(n.terms, pair)
		}
	}
	n.setWeights(1)
	if all == nil {
		return errors.New(`has no words to search for; to find signs as they are, put them in "double quotes"`)
	}
	return nil
}

// setWeights gives each term its IDF among so many files.
func (n *query) setWeights(files float64) {
	for _, t := range n.terms {
		t.weight = t.share * math.Pow(t.queryWeight, 0.85) * math.Log((files+1)/(t.documentFrequency+0.5))
	}
}

// bm25 sums the terms that have hits. The higher k is, the more slowly more uses stop counting.
func (n *query) bm25(hits []hit, k float64) (score float64) {
	for _, h := range hits {
		score += n.terms[h.term].weight * float64(h.count) / (float64(h.count) + k)
	}
	return score
}

// matchOf is BM25 with no regard to length.
func (n *query) matchOf(text string, k float64) float64 {
	s := n.searches.Get().(*trieSearch)
	defer n.searches.Put(s)
	s.findsDefinitions = false
	s.write([]byte(text))
	return n.bm25(s.take(), k)
}

// weightIn sums the terms that a text holds.
func (n *query) weightIn(text string) float64 {
	if n == nil || text == "" {
		return 0
	}
	return n.matchOf(text, 0)
}

// A lookup is a need that may be answered exactly.
type lookup struct {
	names    []qualifiedName
	literal  string // all of it, unless it is one bare name
	isQuoted bool
	isPlaces bool
	needles  []needle // what the scan counts
}

// A name is an identifier, as in Cart.total.
type qualifiedName struct {
	word, qualifier string
	isPlain         bool // a sentence could have it
}

var (
	// placeList is places alone, a pointer with its name, or one place as a link or a compiler spells it.
	placeList = lazyRegexp(`^(?:\S+:\d+(?:[-:]\d+)?[,:]?\s*)+$|^\S+:\d+-\d+ .{1,60}$|^(?:\S+:\d+-\d+(?: \S+)?\s*)+$|` +
		`^(?:File )?\S+\.\w+"?(?:#L|\(|[,:]? ?lines? )\d[-\dL, ]*\)?$`)
	inQuotes = lazyRegexp("^(?:\"(.+)\"|'(.+)'|`(.* .*)`)$")
	// grepSyntax is what people type around a name: the mark that ends a question, whose words
	// stay, signs for grep, and a list of parameters.
	grepSyntax = lazyRegexp(`^([Ww]h\w+ .*)\?$|(?:^|\\b)\((?:\?:)?\b|\b\)(?:\\b)?$|\\[bs<>][+*]?|\b\\?\(.*\) ?[:{]?$|^\^|\$$|\\?\||,`)
	// nameSyntax has a name and its nearest qualifier, perhaps after the file of a test.
	nameSyntax = lazyRegexp(`^(\x60)?(?:\S+\.\w+::)?(?:(?:[\w$\\.:]*?|\S*\(\*)([\w$]+)\)?(?:\\?\.|::|#|->|\\))?` +
		`([$@]?[\pL_][\pL\pN\pM_]*[?!]?)(\\?\(|\x60)?$`)
	// lookupFiller is how people ask for a name.
	lookupFiller = setOf(`who what where is are the of to and calls callers uses used usages references
		definition defined def defp fn fun func function`)
)

// lookupOf returns nil for a need that can only be a question.
func lookupOf(typed string) *lookup {
	const mostNames, longest = 5, 300
	l := &lookup{literal: typed, isPlaces: placeList().MatchString(typed)}
	if !l.isPlaces && (len(typed) > longest || strings.Contains(typed, "\n")) {
		return nil
	}
	words := strings.Fields(grepSyntax().ReplaceAllString(typed, " $1 "))
	if m := inQuotes().FindStringSubmatch(typed); m != nil {
		l.literal, l.isQuoted, words = m[1]+m[2]+m[3], true, nil
	}
	// Among plain words a keyword is one of them, as in "lock file" and "public key".
	isProse := strings.Trim(typed, "abcdefghijklmnopqrstuvwxyz ") == ""
	isFiller := func(word string) bool { return lookupFiller[strings.ToLower(word)] || keywords[word] != 0 && !isProse }
	said := filter(words, func(word string) bool { return !isFiller(word) || len(words) == 1 })
	for _, word := range said {
		m := nameSyntax().FindStringSubmatch(word)
		if m == nil || len(said) > mostNames {
			l.names = nil
			break
		}
		isPlain := m[0] == m[3] && len(partsOf(m[3])) == 1 && isAlphanumeric(m[3][0]) &&
			len(said) > 1 && !strings.Contains(typed, "|")
		l.names = append(l.names, qualifiedName{m[3], m[2], isPlain})
		l.needles = append(l.needles, asWord(m[3]), spokenOf(m[2]), asWord(kebab(m[3])))
	}
	if len(l.names) == 1 && l.names[0].word == typed {
		l.literal = ""
	}
	l.needles = append(l.needles, needle{text: l.literal})
	return l
}

// spokenOf leaves out a class's first letter, since order and getOrder speak of Order too.
func spokenOf(class string) needle { return needle{text: lastOf(class, max(len(class)-1, 1))} }

// kebab is how markup spells a component's name, or "" for any other name.
func kebab(word string) string {
	parts := partsOf(word)
	if len(parts) > 1 && asciiClasses[word[0]] == upper && word != strings.ToUpper(word) && !hasAny(word, "_") {
		return strings.Join(parts, "-")
	}
	return ""
}

// isSure reports whether it is no question, whatever the tree holds.
func (l *lookup) isSure() bool {
	return l != nil && (l.isPlaces || l.isQuoted ||
		l.names != nil && !slices.ContainsFunc(l.names, func(n qualifiedName) bool { return n.isPlain }))
}

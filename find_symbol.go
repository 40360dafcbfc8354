// Needs that have an exact answer: names, a message, a file or places. Nothing is ranked,
// and what is not shown is counted.

package main

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// An exactAnswer is to a lookup, while it is put together.
type exactRetrieval struct {
	*planner
	retrieval
	files []*file // that may be shown, source first
	scale int     // how many times the default budget it has
}

// mostNamedFiles is how many are shown of those that have one name.
const mostNamedFiles = 12

// answer returns false if the need turns out to be a question, or if nothing is found.
func (p *planner) answer(files []*file) (o retrieval, ok bool) {
	l := p.query.lookup
	a := &exactRetrieval{planner: p, scale: int(min(max(p.budget/4000, 1), 1000)), retrieval: retrieval{minScore: fillerScore * 2}}
	a.files = bestFirst(files, func(f *file) int { return -priority(f) })
	named := filter(a.files, func(f *file) bool { return f.locations != nil && l.isPlaces })
	whole := filter(a.files, func(f *file) bool {
		return strings.HasSuffix("/"+f.Path, "/"+strings.TrimPrefix(l.literal, "./")) && !l.isQuoted
	})
	switch {
	case named != nil:
		for _, f := range p.read(named) {
			a.snippets = append(a.snippets, f.source.atLocations(f.locations, locationScore)...)
			if final(f.locations).first > f.source.numLines {
				a.notes = append(a.notes, fmt.Sprintf("%s has only %s.", f.source.name, plural(f.source.numLines, "line")))
			}
		}
	case whole != nil:
		for _, f := range p.read(first(whole, mostNamedFiles)) {
			a.snippets = slices.Concat(a.snippets, []snippet{f.source.snippetOf(f.source.all(), namedFileScore)},
				ownSnippets(f.source, nil, nil))
		}
	case !(l.names != nil && a.addNames() || a.addLiteral()):
		return o, false
	}
	return a.retrieval, true
}

// priority puts source before other files, and generated and vendored code last.
func priority(f *file) int {
	switch {
	case f.is(noiseKinds):
		return 3
	case f.category == sourceCategory:
		return 0
	case f.is(kindCode):
		return 1
	}
	return 2
}

// documentFrequency returns the files in which the scan met any of some needles.
func filesWith(files []*file, needles ...needle) []*file {
	return filter(files, func(f *file) bool { return f.linesWith(needles...) > 0 })
}

func (f *file) linesWith(needles ...needle) (lines int) {
	for _, n := range needles {
		lines += f.found[n].lines
	}
	return lines
}

// definitionsOf returns the best kind that there is of a name's: source before tests,
// and functions and types before values.
func (p *planner) definitionsOf(files []*file, n qualifiedName) (defs []definition) {
	const mostRead = 60
	files = bestFirst(filesWith(files, asWord(n.word)), func(f *file) float64 {
		return 2*oneIf(hasWord(f.Path, n.qualifier)) + oneIf(f.found[asWord(n.word)].isDefined)
	})
	best := math.MaxInt
	for _, f := range p.read(first(files, mostRead)) {
		for _, d := range f.source.symbols {
			isMacro := strings.HasPrefix(d.signature, "macro_rules!") && d.name+"!" == n.word
			if (d.name == n.word || isMacro) && f.source.format != proseFormat {
				grade := gradeOf(definition{f, d}, n)
				if grade < best {
					best, defs = grade, nil
				}
				if grade == best {
					defs = append(defs, definition{f, d})
				}
			}
		}
	}
	return defs
}

// hasWord reports whether some text has one, in any case.
func hasWord(text, word string) bool {
	return asWord(strings.ToLower(word)).index([]byte(strings.ToLower(text)), 0) >= 0
}

// gradeOf is lowest for the definition that is likeliest meant.
func gradeOf(d definition, n qualifiedName) (grade int) {
	const opening = 200 // lines, within which a file names its package
	owner := afterLast(d.within, '.')
	before, _, _ := strings.Cut(d.signature, n.word+"(") // a receiver, or Cart::
	switch {
	case n.qualifier == "" || owner == n.qualifier || owner == "" && hasWord(before, n.qualifier):
	case hasWord(d.within, n.qualifier):
		grade = 100
	case hasWord(d.Path, n.qualifier), hasWord(d.source.cut(span{1, opening}), "package "+n.qualifier):
		grade = 200
	default:
		grade = unqualified
	}
	grade += 10 * priority(d.file)
	switch {
	case d.source.ownTests().holds(d.span), d.role == variableKeyword && d.within != "":
		return grade + 15
	case owner == d.name || d.isPrototype() || hasAnyPrefix(d.signature, "impl", "extension "):
		return grade + 2
	case d.role == variableKeyword:
		return grade + 1
	}
	return grade
}

const unqualified = 300

// addNames has each definition whole, and then the uses.
func (a *exactRetrieval) addNames() bool {
	l := a.query.lookup
	var defs []definition
	var needles []needle
	var words, missing []string
	for _, n := range l.names {
		own, spellings := a.definitionsOf(a.files, n), []needle{asWord(n.word), asWord(kebab(n.word))}
		isInQualifier := own != nil && gradeOf(own[0], n) < unqualified
		isSetting := n.qualifier != "" && !isInQualifier && // or a file, as in "a.py b.py"
			(filesWith(a.files, needle{text: l.literal}) != nil || own == nil && len(l.names) > 1)
		if isSetting || l.isQuestion(n, own) {
			return false
		}
		if own != nil && !isInQualifier {
			a.notes = append(a.notes, fmt.Sprintf("No definition of %s is seen to be in %s.", n.word, n.qualifier))
		}
		if own == nil || priority(own[0].file) > 0 {
			if named := a.fileNamed(n); named != nil {
				own = named
			}
		}
		if own == nil && filesWith(a.files, spellings...) == nil {
			missing = append(missing, n.word)
			continue
		}
		a.addDefinitions(own)
		defs, needles, words = append(defs, own...), append(needles, spellings...), append(words, n.word)
	}
	files := filesWith(a.files, needles...)
	listed := files
	// If other classes have the method too, a file that never speaks of this one likely means theirs.
	n := l.names[0]
	if len(l.names) == 1 && n.qualifier != "" && defs != nil &&
		len(a.definitionsOf(files, qualifiedName{word: n.word})) > len(defs) {
		listed = filter(files, func(f *file) bool {
			return f.linesWith(spokenOf(n.qualifier)) > 0 || f == defs[0].file
		})
	}
	uses := a.addLines(files, listed, needles, "Uses of "+strings.Join(words, ", "))
	if missing != nil {
		a.notes = append(a.notes, foundNowhere(missing))
	}
	return defs != nil || uses != nil
}

// isQuestion reports whether a name's definitions show it to be a mere word of a question.
func (l *lookup) isQuestion(n qualifiedName, defs []definition) bool {
	const mostDefiners, largeClass = 3, 60
	if defs == nil {
		return n.isPlain
	}
	d := defs[0]
	definers := slices.CompactFunc(slices.Clone(defs), func(a, b definition) bool { return a.file == b.file })
	return n.isPlain && (priority(d.file) > 0 || d.role == variableKeyword || len(definers) > mostDefiners) ||
		!l.isSure() && d.size() > largeClass && !d.isFunction()
}

func foundNowhere(words []string) string {
	return "Found nowhere: " + strings.Join(first(words, 5), ", ") + "."
}

// fileNamed takes a file for its own definition if it never says its name, as a component
// does not, or if the need has its directory too, as a module's path does.
func (a *exactRetrieval) fileNamed(n qualifiedName) (defs []definition) {
	stems := []string{n.word, kebab(n.word)}
	files := filter(a.files, func(f *file) bool {
		return priority(f) == 0 && slices.Contains(stems, stemOfPath(f.Path)) &&
			(f.linesWith(asWord(n.word)) == 0 || path.Base(path.Dir(f.Path)) == n.qualifier)
	})
	for _, f := range a.read(first(files, mostNamedFiles)) {
		defs = append(defs, definition{f, symbol{span: f.source.all(), head: 1, name: n.word, role: typeKeyword}})
	}
	return defs
}

// addDefinitions shows the first few, and of a large class the start. The rest are pointed at.
func (a *exactRetrieval) addDefinitions(defs []definition) {
	const mostShown, longest, opening = 3, 150, 30
	for i, d := range defs {
		t := d.source
		switch {
		case i >= mostShown*a.scale:
			a.snippets = append(a.snippets, t.snippetOf(d.span, fillerScore))
		case d.height() > longest && !d.isFunction():
			a.snippets = append(a.snippets, t.snippetOf(span{d.first, d.head + opening}, definitionScore))
			for _, member := range sorted(t.symbols, longerDefFirst) {
				if d.holds(member.span) && member.isFunction() {
					a.snippets = append(a.snippets, t.snippetOf(member.span, fillerScore/2))
				}
			}
		default:
			a.snippets = append(a.snippets, t.snippetOf(d.span, definitionScore), t.snippetOf(d.body(), definitionScore))
			a.snippets = append(a.snippets, t.openings(d.body(), minRelatedScore)...)
		}
	}
	if len(defs) > mostShown*a.scale {
		a.notes = append(a.notes, fmt.Sprintf("%s has %d definitions.", defs[0].name, len(defs)))
	}
}

// addLiteral has the lines of some text, and the function if there are one or two. A phrase
// that is not in quotes has to stand in just a few lines of code, and two names are none
// unless they could be a signature, as "type config" could.
func (a *exactRetrieval) addLiteral() bool {
	const few = 8
	l := a.query.lookup
	literal := needle{text: l.literal}
	files, isPhrase := filesWith(a.files, literal), !l.isQuoted && strings.Contains(l.literal, " ")
	if isPhrase && (len(files) > few || len(l.names) == 2 && keywords[l.names[0].word] == 0) {
		return false
	}
	a.retrieval = retrieval{minScore: a.minScore}
	lines := a.addLines(files, files, []needle{literal}, "Lines with "+strconv.Quote(shorten(l.literal, 60)))
	inCode := filter(lines, func(u use) bool { return u.standing == 0 && !u.isComment })
	if isPhrase && (inCode == nil || len(lines) > few) {
		return false
	}
	if len(lines) <= 2 {
		inCode = lines
	}
	if len(inCode) <= 2 {
		for _, u := range inCode {
			a.snippets = append(a.snippets, u.aroundLine(u.number, 60, 3, definitionScore)...)
		}
	}
	return lines != nil
}

// A use is a line that has a needle.
type use struct {
	snippet
	number    int
	isComment bool
	nth       int // in its file, from 0
	standing  int // its file's, or a test's
}

// usesIn looks at the masked text, so that no secret is confirmed.
func usesIn(f *file, needles []needle) (uses []use) {
	const before = 100 // bytes of a long line
	lines, tests := f.source.lines, f.source.ownTests()
	for i, end := 0, 0; i < len(lines); i = end {
		end = i + 1
		for end < len(lines) && lines[end].isRest {
			end++
		}
		shown := lines[i]
		shown.text = joined(lines[i:end])
		for _, n := range needles {
			if !strings.Contains(shown.text, n.text) {
				continue
			}
			if at := n.index([]byte(shown.text), 0); at >= 0 {
				u := use{number: shown.number, isComment: isComment(shown.trimmed()),
					nth: len(uses), standing: priority(f)}
				if len(shown.trimmed()) > 240 && at > 2*before {
					shown.text = "…" + strings.ToValidUTF8(shown.text[at-before:], "")
				}
				if tests.holds(shown.at()) {
					u.standing = max(u.standing, 1)
				}
				u.snippet = f.source.singleLine(shown, bestMatchScore)
				uses = append(uses, u)
				break
			}
		}
	}
	return uses
}

// addLines lists the lines that have some needles: many from source and a few others, each
// file's first before any second. All the rest are counted.
func (a *exactRetrieval) addLines(files, toList []*file, needles []needle, title string) (uses []use) {
	const fromSource, fromOthers = 40, 4
	a.read(first(toList, (fromSource+fromOthers)*a.scale))
	byFile := map[*file][]use{}
	for _, f := range files {
		if f.source != nil {
			byFile[f] = usesIn(f, needles)
			if !a.isPrivate(f) && slices.Contains(toList, f) {
				uses = append(uses, byFile[f]...)
			}
		}
	}
	defined := pack(a.est, filter(a.snippets, func(p snippet) bool { return p.score >= definitionScore }), a.budget)
	listed := filter(uses, func(u use) bool { return !defined.isInRun(u.source, u.first) })
	slices.SortStableFunc(listed, func(a, b use) int { return cmp.Or(a.standing-b.standing, a.nth-b.nth) })
	inSource := len(filter(listed, func(u use) bool { return u.standing == 0 }))
	others := fromOthers
	if inSource == 0 && a.snippets == nil { // they are all that there is
		others = fromSource
	}
	listed = slices.Concat(first(listed[:inSource], fromSource*a.scale), first(listed[inSource:], others*a.scale))
	for _, u := range listed {
		a.snippets = append(a.snippets, u.snippet)
	}
	a.listTitle = func(lines, files int) string {
		return fmt.Sprintf("%s (%s in %s)", visible(title), plural(lines, "line"), plural(files, "file"))
	}
	a.count = func(d *selection) string {
		lines, counts := 0, []string{}
		for _, f := range files {
			count := len(byFile[f])
			if f.source == nil || !f.source.isComplete() { // then the scan's count stands
				count = f.linesWith(needles...)
			}
			count -= len(filter(byFile[f], func(u use) bool { return d.has(f.source, u.first) }))
			if count > 0 {
				lines, counts = lines+count, append(counts, fmt.Sprintf("%s (%d)", headingName(f.Path), count))
			}
		}
		if lines == 0 {
			return ""
		}
		return fmt.Sprintf("%s more in %s, first %s.", plural(lines, "line"),
			plural(len(counts), "file"), strings.Join(first(counts, 4), ", "))
	}
	return uses
}

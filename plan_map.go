// The overview, for a tree that does not fit when there is no need: what the project
// says it is, a map of where everything lies, and the important files.

package main

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// overview takes the files that sifting left, and all that were counted. The README, the
// map and each tier of files have a band of worths of their own, in that order.
func (p *planner) overview(ranked, all []*file, room int64) (snippets []snippet) {
	guides, source := inCategory(ranked, guideCategory), inCategory(ranked, sourceCategory)
	var openings []snippet
	for _, f := range p.read(guides) {
		if isReadme(f.Entry) {
			most := max(600, p.budget/16, room-sumTokens(ranked)+f.tokens)
			openings = append(openings, pack(p.est, readmeSnippets(f.source), most).snippets...)
		} else {
			openings = append(openings, scaled(p.fileSnippets([]*file{f}, room/5), 0.01)...)
		}
	}
	d := pack(p.est, openings, min(room, max(p.budget/5, room-sumTokens(source))))
	snippets, room = d.taken(guideScore), room-int64(d.spent)
	if m := p.mapOf(source, all, room); m != nil {
		for _, run := range runsOf(m.lines) { // its counts may have made it longer than was planned
			snippets = append(snippets, m.snippetOf(run, guideScore))
		}
		room -= p.est.tokens(joined(m.lines))
	}
	for tier := sourceCategory; tier >= 0 && room > p.budget/10*int64(min(sourceCategory-tier, 1)); tier-- {
		own := p.fileSnippets(inCategory(ranked, tier), room)
		for _, one := range own {
			one.score = guideScore * (float64(tier) + one.score) / float64(len(categories))
			snippets = append(snippets, one)
		}
		room -= int64(pack(p.est, own, room).spent)
	}
	if room > p.budget/2 { // the tree is a few files that are too large
		for _, f := range p.read(first(ranked, 20)) {
			snippets = append(snippets, scaled(ownSnippets(f.source, nil, nil), fillerScore)...)
		}
	}
	return snippets
}

func isReadme(e *Entry) bool {
	return e.is(kindGuide) && strings.HasPrefix(strings.ToLower(e.base()), "readme")
}

var (
	// decoration is pictures, markup and the targets of links, in Markdown, HTML and reStructuredText.
	decoration = lazyRegexp(`!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])|(?s:<!--.*?-->)|&nbsp;|` +
		`</?(?:a|b|br|center|details|div|em|h\d|hr|i|img|p|picture|source|` +
		`span|strong|su[bp]|summary|t[dhr]|table|tbody|video)\b[^>]*>|` +
		`(?m:^\[[^\]]+\]: \S+.*|^\s*(?:[-*+]|\d+\.) \[.*\]\(#.*|` +
		`^\.\. (?:\|.*\| )?(?:image::|figure::|_)(?s:.*)|^(?:\|[\w -]+\| *)+$)`)
	markdownLink = lazyRegexp(`\[([^\[\]]*)\](?:\([^)]*\)|\[[^\]]*\])`)
	// aboutPeople is the title of a section that does not say what the project does.
	aboutPeople = lazyRegexp(`(?i)sponsor|backer|donat|contribut|licen[cs]e|thank|acknowledg|conduct|contents|star history`)
)

// readmeSnippets are for its paragraphs without their decoration, from the top.
func readmeSnippets(readme *source) (snippets []snippet) {
	body, heading, isSkipped := "", "", false
	var ends []int
	for _, text := range paragraphsOf(joined(readme.lines)) {
		if !strings.Contains(text, "```") {
			text = markdownLink().ReplaceAllString(decoration().ReplaceAllString(text, ""), "$1")
		}
		if !strings.ContainsFunc(text, unicode.IsLetter) {
			continue
		}
		text = strings.TrimSpace(text) + "\n"
		lines := linesOf(text, 0, 0)
		if title, level := headingAt(lines, 0); level > 0 && body != "" {
			heading, isSkipped = "", aboutPeople().MatchString(title)
			if len(lines) == 1 || len(lines) == 2 && underline().MatchString(lines[1].text) {
				heading = text + "\n" // which is shown only with something below it
				continue
			}
		}
		if !isSkipped {
			body += heading + text + "\n"
			ends = append(ends, strings.Count(body, "\n")-1)
		}
		heading = ""
	}
	t := newSource(readme.name, openingFormat, strings.TrimSuffix(body, "\n"))
	t.numLines, t.sha256, t.isMasked, t.alterations = readme.numLines, readme.sha256, readme.isMasked, readme.alterations
	for i, end := range ends {
		snippets = append(snippets, t.snippetOf(spanOf(t.numbered(span{1, end})), 0.5/float64(1+i)))
	}
	return snippets
}

// paragraphsOf cuts a text at its blank lines, but not within a fence.
func paragraphsOf(text string) []string {
	paragraphs, fence := []string{""}, ""
	for line := range strings.Lines(clip(text, chunkSize)) {
		fence = fenceAfter(fence, line)
		if fence == "" && strings.TrimSpace(line) == "" {
			paragraphs = append(paragraphs, "")
		} else {
			paragraphs[len(paragraphs)-1] += strings.TrimRight(line, "\r\n") + "\n"
		}
	}
	return paragraphs
}

// A treeMap is drawn by spending its room: on lines for directories, on what packages say
// they are, on the names of files and on their details.
type treeMap struct {
	est     Estimator
	room    float64
	dirs    map[string]string // those that have a line, with what it says of them
	entries map[*file]string  // of the files that are named
}

// open gives a directory a line, and reports whether there was room for that and for more.
func (m *treeMap) open(dir, more string) bool {
	about, isOpen := m.dirs[dir]
	if !isOpen {
		more += mapName(dir+"/") + " +10 test +1 doc\n"
	}
	cost := m.est.price(more)
	if cost > m.room {
		return false
	}
	m.room -= cost
	m.dirs[dir] = about
	return true
}

// mapOf gives names up to three-quarters of the budget, the most important first. What
// finds no room is counted in the nearest directory that does.
func (p *planner) mapOf(source, all []*file, room int64) *source {
	const (
		detailCost = 20 // tokens, about
		shortFile  = 60 // lines, of which a name says enough
	)
	all = filter(all, func(f *file) bool { return !f.is(neverKept) && !f.isSecret && !f.from.isStdin })
	most := min(3*p.budget/4, 9*room/10)
	m := &treeMap{est: p.est, room: float64(most), dirs: map[string]string{}, entries: map[*file]string{}}
	if len(all) < 2 || !m.open(".", "") {
		return nil
	}
	layout := m.room * 4 / 5
	for depth := range 2 { // all at the top, and below that what has source
		for _, f := range all {
			if m.room > layout && (depth == 0 || isNamed(f)) {
				m.open(f.group(depth+1), "")
			}
		}
	}
	for _, f := range p.read(first(filter(all, isPackageManifest), int(most/detailCost/2))) {
		said := description().FindStringSubmatch(joined(f.source.lines))
		if said != nil && m.open(path.Dir(f.Path), said[1]) {
			m.dirs[path.Dir(f.Path)] = " — " + visible(said[1])
		}
	}
	for _, f := range sorted(filter(all, isNamed), byWeight) {
		if name := " " + mapName(f.base()); m.room > 1 && m.open(path.Dir(f.Path), name) {
			m.entries[f] = name
		}
	}
	if left := room - most + int64(m.room); sumTokens(source) > left { // or else they can be shown instead
		m.room = float64(left / 3)
		source = filter(source, func(f *file) bool {
			return m.entries[f] != "" && !f.is(kindManifest) && f.numLines > shortFile
		})
		for _, f := range p.read(firstBytes(first(source, int(max(left, 0)/3/detailCost)), 4<<20)) {
			if details := detailsOf(f); m.open(".", details) {
				m.entries[f] = details
			}
		}
	}
	const legend = " (names, with lines and largest definitions; + counts the other files)"
	return newSource(mapHeading+legend, openingFormat, maskSecrets(m.render(all)))
}

// byWeight puts first the files at the top, and then the important.
func byWeight(a, b *file) int { return cmp.Or(min(a.depth, 1)-min(b.depth, 1), byScore(a, b)) }

func (m *treeMap) render(all []*file) (text string) {
	details, names := map[string]string{}, map[string]string{}
	counts := map[string]map[string]int{} // by directory and noun, of files that have no name or nearer line
	for dir := range m.dirs {
		counts[dir] = map[string]int{}
	}
	for _, f := range all {
		dir := f.Path
		for counts[dir] == nil {
			dir = cmp.Or(dir[:max(strings.LastIndexByte(dir, '/'), 0)], ".")
		}
		switch entry := m.entries[f]; {
		case entry == "":
			counts[dir][cmp.Or(f.noiseCategory().noun, categories[f.category].noun)]++
		case strings.HasSuffix(entry, "\n"):
			details[dir] += entry
		default:
			names[dir] += entry
		}
	}
	for _, dir := range sortedKeys(counts) {
		own := ""
		for _, noun := range sortedKeys(counts[dir]) {
			own += fmt.Sprintf(" +%d %s", counts[dir][noun], noun)
		}
		own += m.dirs[dir] + "\n" + details[dir] + endLine(names[dir])
		if own != "\n" {
			text += mapName(dir+"/") + own
		}
	}
	return text
}

func isPackageManifest(f *file) bool {
	return f.depth > 0 && !f.is(noiseKinds|kindData|kindTest|kindExample) &&
		isAnyOf(f.base(), "Cargo.toml package.json pyproject.toml composer.json pubspec.yaml")
}

var description = lazyRegexp(`(?m)^\s{0,4}"?description"?\s*[:=]\s*["']?([^"\r\n]{3,119}[^"'\s,])`)

// isNamed reports whether the map names a file. Those at the top say how a project is built.
func isNamed(f *file) bool {
	return !f.is(noiseKinds) && (f.category == sourceCategory || f.depth == 0 && f.category > testCategory && f.below()[0] != '.')
}

// detailsOf returns a file's name, its length and its largest definitions.
func detailsOf(f *file) string {
	most := 2 + int(math.Sqrt(float64(f.numLines))/8)
	stem, _, _ := strings.Cut(f.base(), ".")
	var names []string
	tests := f.source.ownTests()
	for _, h := range sorted(f.source.symbols, longerDefFirst) {
		// One that holds the whole file, such as a namespace, says no more than the path.
		isAll := h.name == stem || h.name == "__init__" || 5*h.size() > 4*f.numLines
		if isAll && len(f.source.symbols) > 1 || tests.holds(h.span) {
			continue
		}
		if name := mapName(shorten(h.name, 40)); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf(" %s %d%s\n", mapName(f.base()), f.numLines, prefixed(": ", strings.Join(names, " ")))
}

// mapName quotes a name that would not read as one word.
func mapName(name string) string {
	if strings.Contains(name, " ") || visible(name) != name || name[0] == '+' {
		return strconv.Quote(name)
	}
	return name
}

// fileSnippets are for files whole and as outlines, the earlier worth more. An outline
// says much for little, so outlines reach further down the order than whole files.
func (p *planner) fileSnippets(ranked []*file, room int64) (snippets []snippet) {
	const (
		wholeWorth  = 1.0 / 40 // beside 1 for an outline's first lines, or for a file as small
		smallShare  = 8        // of the room; a larger file is worth less whole
		outlineCost = 150      // about
	)
	ranked = filter(ranked, func(f *file) bool { return f.textSize > 0 || f.isPinned() })
	reach := 0
	for spent := int64(0); reach < len(ranked) && spent < room; reach++ {
		spent += min(ranked[reach].tokens+headingTokens, outlineCost)
	}
	for i, f := range p.read(ranked[:reach]) {
		t, score, tokens := f.source, 1/float64(2+i), f.tokens
		if tokens > 2*outlineCost && t.symbols != nil {
			snippets = append(snippets, t.outline(score)...)
			score *= wholeWorth
		} else if tokens > 4*outlineCost {
			score *= wholeWorth
		}
		if t.isComplete() {
			score *= min(1, float64(room)/smallShare/float64(tokens+1))
			snippets = append(snippets, t.snippetOf(t.pastLicence(), score))
		}
	}
	return snippets
}

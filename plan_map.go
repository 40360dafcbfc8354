// The overview, for a tree that does not fit when there is no need: what the project
// says it is, a map of where everything lies, and the important files.

package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// overview takes the files that sifting left, and all that were counted. The README, the
// map and each tier of files have a band of worths of their own, in that order.
func (p *planner) overview(ctx context.Context, ranked, all []*file, room int64) (picks []pick) {
	guides, source := inTier(ranked, guideTier), inTier(ranked, sourceTier)
	var openings []pick
	for _, f := range p.read(ctx, guides) {
		if isReadme(f.Entry) {
			most := max(600, p.budget/16, room-sumTokens(ranked)+f.Tokens)
			openings = append(openings, trial(p.est, readmePicks(f.text), most).picks...)
		} else {
			openings = append(openings, scaled(p.filePicks(ctx, []*file{f}, room/5), 0.01)...)
		}
	}
	d := trial(p.est, openings, min(room, max(p.budget/5, room-sumTokens(source))))
	picks, room = d.taken(guideWorth), room-int64(d.spent)
	if m := p.mapOf(ctx, source, all, room); m != nil {
		picks = append(picks, pick{text: m, span: m.all(), worth: guideWorth})
		room -= p.est.tokens(joined(m.lines))
	}
	for tier := sourceTier; tier >= 0 && room > p.budget/10*int64(min(sourceTier-tier, 1)); tier-- {
		own := p.filePicks(ctx, inTier(ranked, tier), room)
		for _, one := range own {
			one.worth = guideWorth * (float64(tier) + one.worth) / float64(len(tiers))
			picks = append(picks, one)
		}
		room -= int64(trial(p.est, own, room).spent)
	}
	if room > p.budget/2 { // the tree is a few files that are too large
		for _, f := range p.read(ctx, first(ranked, 20)) {
			picks = append(picks, scaled(ownPicks(f.text, nil, nil), restWorth)...)
		}
	}
	return picks
}

func isReadme(e *Entry) bool {
	return e.kinds&kindGuide != 0 && strings.HasPrefix(strings.ToLower(path.Base(e.Path)), "readme")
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
	aboutPeople = lazyRegexp(`(?i)sponsor|backer|donat|contribut|licen[cs]e|thank|acknowledg|contents|star history`)
)

// readmePicks are for its paragraphs without their decoration, from the top.
func readmePicks(readme *text) (picks []pick) {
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
	t := madeText(readme.name, openingFormat, strings.TrimSuffix(body, "\n"))
	t.length, t.sha256, t.isMasked, t.alterations = readme.length, readme.sha256, readme.isMasked, readme.alterations
	for i, end := range ends {
		picks = append(picks, pick{text: t, span: spanOf(t.numbered(span{1, end})), worth: 0.5 / float64(1+i)})
	}
	return picks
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

// A folder is a directory of the map.
type folder struct {
	path        string
	below       []*folder
	files       []*file // its own
	weight      float64 // of all that lies in it, at any depth
	namesAny    bool    // at any depth
	line, about int     // among the map's parts, or 0
}

// A treeMap is a text of parts to choose from: a line for each folder, for each group of
// names, for what a package says it is, and for the details of an important file.
type treeMap struct {
	*draft
	parts          *text
	offered        []pick
	names, details map[*file]int
}

// mapOf gives names up to three-quarters of the budget. What finds no room is counted in
// the nearest folder that does.
func (p *planner) mapOf(ctx context.Context, source, all []*file, room int64) *text {
	const (
		detailCost = 20 // tokens, about
		shortFile  = 60 // lines, of which a name says enough
	)
	all = filter(all, func(f *file) bool { return f.kinds&neverKept == 0 && !f.isSecret && !f.from.isStdin })
	if len(all) < 2 {
		return nil
	}
	const legend = " (names, with lines and largest definitions; + counts the other files)"
	m := &treeMap{draft: newDraft(p.est), parts: madeText(mapHeading+legend, openingFormat, ""), names: map[*file]int{}, details: map[*file]int{}}
	top := foldersOf(all)
	p.read(ctx, first(filter(all, isPackageManifest), int(max(room, 0)/detailCost)))
	m.addFolder(top, 0)
	m.take(m.offered, min(3*p.budget/4, 9*room/10))
	if left := room - int64(m.spent); sumTokens(source) > left { // or else they can be shown instead
		m.offered = nil
		source = filter(source, func(f *file) bool { return m.has(m.names[f]) && f.kinds&kindManifest == 0 && f.lines > shortFile })
		for _, f := range p.read(ctx, first(source, int(min(max(left, 0)/3/detailCost, 300)))) {
			m.details[f] = m.add(detailsOf(f), 0, 1)
			m.offered[len(m.offered)-1].worth = f.score
		}
		m.take(m.offered, int64(m.spent)+left/3)
	}
	if body := m.render(top); body != "" {
		return madeText(m.parts.name, openingFormat, withMasks(body))
	}
	return nil
}

func isPackageManifest(f *file) bool {
	return f.depth > 0 && f.kinds&(wasteKinds|kindData|kindTest|kindExample) == 0 &&
		slices.Contains([]string{"Cargo.toml", "package.json", "pyproject.toml", "composer.json", "pubspec.yaml"}, path.Base(f.Path))
}

var description = lazyRegexp(`(?m)^\s{0,4}"?description"?\s*[:=]\s*["']?([^"\r\n]{4,}?)["']?,?\r?$`)

// isNamed reports whether the map names a file. Those at the top say how a project is built.
func isNamed(f *file) bool {
	return f.kinds&wasteKinds == 0 && (f.tier == sourceTier || f.depth == 0 && f.tier > testTier && f.below()[0] != '.')
}

func weightOf(f *file) float64 {
	if !isNamed(f) {
		return 2 / float64(1+f.depth)
	}
	return 10 + min(f.score, 1000)
}

func foldersOf(files []*file) *folder {
	folders := map[string]*folder{".": {path: "."}}
	var folderAt func(string) *folder
	folderAt = func(dir string) *folder {
		if folders[dir] == nil {
			parent := folders["."]
			if path.Dir(dir) != dir {
				parent = folderAt(path.Dir(dir))
			}
			folders[dir] = &folder{path: dir}
			parent.below = append(parent.below, folders[dir])
		}
		return folders[dir]
	}
	for _, f := range files {
		in := folderAt(path.Dir(f.Path))
		in.files = append(in.files, f)
	}
	folders["."].weigh()
	return folders["."]
}

// weigh also passes over each folder that only leads to another.
func (dir *folder) weigh() (namesAny bool) {
	for dir.files == nil && len(dir.below) == 1 {
		*dir = *dir.below[0]
	}
	for _, f := range dir.files {
		dir.weight += weightOf(f)
		namesAny = namesAny || isNamed(f)
	}
	for _, below := range dir.below {
		namesAny = below.weigh() || namesAny
		dir.weight += below.weight
	}
	dir.namesAny = namesAny
	return namesAny
}

// add returns the index of a new part, which is worth the weight that it shows for a token.
func (m *treeMap) add(text string, lead int, weight float64) int {
	m.parts.indexes++
	at := m.parts.indexes
	m.parts.lines = append(m.parts.lines, line{text: text, index: at})
	m.offered = append(m.offered, pick{text: m.parts, span: span{at, at}, lead: span{lead, lead}, worth: weight / m.price(text)})
	return at
}

func (m *treeMap) has(part int) bool { return m.isInRun(m.parts, part) }

func (m *treeMap) addFolder(dir *folder, level float64) {
	const atOnce = 24 // names, so that a huge directory shows its most important ones
	// The higher a line stands, the more it says of the layout.
	dir.line = m.add(mapName(dir.path+"/")+" +10 test\n", 0, 8*dir.weight/(1+3*level*level*level))
	for files := range slices.Chunk(slices.SortedStableFunc(slices.Values(filter(dir.files, isNamed)), byScore), atOnce) {
		names, weight := "", 0.0
		for _, f := range files {
			names += " " + mapName(path.Base(f.Path))
			weight += weightOf(f)
			m.names[f] = m.parts.indexes + 1
		}
		m.add(names, dir.line, weight)
	}
	if f := find(dir.files, isPackageManifest); f != nil && f.text != nil && !f.holdsSecret {
		if said := description().FindStringSubmatch(joined(f.text.lines)); said != nil {
			dir.about = m.add(" — "+visible(clip(said[1], 120)), dir.line, dir.weight)
		}
	}
	for _, below := range dir.below {
		if dir.namesAny { // of tests or docs, one line says enough
			m.addFolder(below, level+1)
		}
	}
}

// counts says how many files of each kind in a folder have no name or line of their own.
func (m *treeMap) counts(dir *folder) (text string) {
	counts := map[string]int{}
	var add func(*folder)
	add = func(dir *folder) {
		for _, f := range dir.files {
			if !m.has(m.names[f]) {
				counts[cmp.Or(find(waste, func(t tier) bool { return t.kind&f.kinds != 0 }).noun, tiers[f.tier].noun)]++
			}
		}
		for _, below := range dir.below {
			if !m.has(below.line) {
				add(below)
			}
		}
	}
	add(dir)
	nouns := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	rest := 0
	for i, noun := range nouns {
		if noun != "other" && (i < 2 || noun == "source") {
			text += fmt.Sprintf(" +%d %s", counts[noun], noun)
		} else {
			rest += counts[noun]
		}
	}
	if rest > 0 {
		text += fmt.Sprintf(" +%d other", rest)
	}
	return text
}

// detailsOf returns a file's name, its length and its largest definitions.
func detailsOf(f *file) string {
	most := 2 + int(math.Sqrt(float64(f.lines))/8)
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	var names []string
	tests := f.text.ownTests()
	for _, h := range slices.SortedStableFunc(slices.Values(f.text.defs), longerDefFirst) {
		// One that holds the whole file, such as a namespace, says no more than the path.
		isAll := h.name == stem || h.name == "__init__" || 5*h.size() > 4*f.lines
		if isAll && len(f.text.defs) > 1 || tests.holds(h.span) {
			continue
		}
		if name := mapName(shorten(h.name, 40)); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf(" %s %d%s\n", mapName(path.Base(f.Path)), f.lines, prefixed(": ", strings.Join(names, " ")))
}

// mapName quotes a name that would not read as one word.
func mapName(name string) string {
	if strings.Contains(name, " ") || visible(name) != name || name[0] == '+' {
		return strconv.Quote(name)
	}
	return name
}

func (m *treeMap) render(dir *folder) (text string) {
	part := func(index int) string {
		if m.has(index) {
			return m.parts.lines[index-1].text
		}
		return ""
	}
	details, names := "", ""
	for _, f := range dir.files {
		details += part(m.details[f])
		if m.has(m.names[f]) && !m.has(m.details[f]) {
			names += " " + mapName(path.Base(f.Path))
		}
	}
	if own := m.counts(dir) + part(dir.about) + "\n" + details + endLine(names); own != "\n" && m.has(dir.line) {
		text = mapName(dir.path+"/") + own
	}
	for _, below := range dir.below {
		text += m.render(below)
	}
	return text
}

// filePicks are for files whole and as outlines, the earlier worth more. An outline
// says much for little, so outlines reach further down the order than whole files.
func (p *planner) filePicks(ctx context.Context, ranked []*file, room int64) (picks []pick) {
	const (
		wholeWorth  = 1.0 / 40 // beside 1 for an outline's first lines, or for a file as small
		smallShare  = 8        // of the room; a larger file is worth less whole
		outlineCost = 150      // about
	)
	ranked = filter(ranked, func(f *file) bool { return f.length > 0 || f.isPinned() })
	reach := 0
	for spent := int64(0); reach < len(ranked) && spent < room; reach++ {
		spent += min(ranked[reach].Tokens+framing, outlineCost)
	}
	for i, f := range p.read(ctx, ranked[:reach]) {
		t, worth, tokens := f.text, 1/float64(2+i), p.shownTokens(f)
		if tokens > 2*outlineCost && t.defs != nil {
			picks = append(picks, t.outline(worth)...)
			worth *= wholeWorth
		} else if tokens > 4*outlineCost {
			worth *= wholeWorth
		}
		if t.isComplete() {
			worth *= min(1, float64(room)/smallShare/float64(tokens+1))
			picks = append(picks, pick{text: t, span: span{t.licenceEnd + 1, t.indexes}, worth: worth})
		}
	}
	return picks
}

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

// addOverview takes the files that sifting left, and all that were counted.
func (d *draft) addOverview(ctx context.Context, ranked, all []*file) {
	guides, source := inTier(ranked, guideTier), inTier(ranked, sourceTier)
	readmes := filter(guides, func(f *file) bool { return isReadme(f.Entry) })
	guides = filter(guides, func(f *file) bool { return !isReadme(f.Entry) })
	share, before := guideShare(d.lib.budget, d.room, sumTokens(source)), d.room
	for _, f := range d.lib.read(ctx, readmes) {
		d.take(d.openingOffers(f), min(share-before+d.room, max(600, d.lib.budget/16, d.room-sumTokens(ranked)+f.Tokens)))
	}
	share -= before - d.room
	d.take(d.fileOffers(ctx, guides, share), share)

	d.addMap(ctx, source, all)
	for i := sourceTier; i >= 0 && (i == sourceTier || d.room > d.lib.budget/10); i-- {
		d.take(d.fileOffers(ctx, inTier(ranked, i), d.room), d.room)
	}
	if d.room > d.lib.budget/2 { // the tree is a few files that are too large
		d.take(d.partOffers(filter(ranked, func(f *file) bool { return !isReadme(f.Entry) || len(ranked) == 1 })), d.room)
	}
}

// guideShare returns the room for the README and agent instructions: what the
// source leaves, and at least a fifth of the budget.
func guideShare(budget, room, sourceTokens int64) int64 {
	return min(room, max(budget/5, room-sourceTokens))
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

// openingOffers are for a README's paragraphs without their decoration, from the top.
func (d *draft) openingOffers(f *file) []offer {
	var blocks []*block
	heading, isSkipped, isPlain := "", false, true
	for _, text := range paragraphsOf(textOf(f.text.blocks)) {
		if shown := decoration().ReplaceAllString(text, ""); shown != text && !strings.Contains(text, "```") {
			text, isPlain = shown, false
		}
		if !strings.Contains(text, "```") {
			text = markdownLink().ReplaceAllString(text, "$1")
		}
		if !strings.ContainsFunc(text, unicode.IsLetter) {
			continue
		}
		text = strings.TrimSpace(text) + "\n\n"
		w := newWindow(text, 1, 0)
		if title, level := w.heading(0); level > 0 && blocks != nil {
			heading, isSkipped = "", aboutPeople().MatchString(title)
			if w.length() <= 3 && (w.length() == 2 || underline().MatchString(w.trimmed(1))) {
				heading = text // which is shown only with something below it
				continue
			}
		}
		if isSkipped {
			continue
		}
		for _, piece := range runs(heading+text, 600) {
			blocks = append(blocks, &block{text: piece, order: len(blocks)})
			if n := len(blocks); n > 1 {
				blocks[n-1].needs = blocks[n-2]
			}
		}
		heading = ""
	}
	name := headingName(f.Path)
	d.outlines[f] = d.add(blocks, func(taken []*block) string {
		text := strings.TrimSpace(textOf(taken))
		return fenced(name+f.text.note("opening of", text, true), name, text)
	})
	offers := d.outlines[f].offers(func(b *block) float64 { return 1 / float64(2+b.order) })
	if isPlain {
		offers = append(offers, d.wholeOffer(f, 1)...)
	}
	return offers
}

// paragraphsOf cuts a text at its blank lines, but not within a fence.
func paragraphsOf(text string) []string {
	paragraphs, fence := []string{""}, ""
	for line := range strings.Lines(clip(text, chunkSize)) {
		fence = fenceAfter(fence, strings.TrimSpace(line))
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
	path   string
	parent *folder
	below  []*folder
	files  []*file // its own, the most important first
	weight float64 // of all that lies in it, at any depth
	line   *block  // nil if it has none
}

// A treeMap has a block for each folder's line, for each group of names, and for the
// details of an important file.
type treeMap struct {
	top            *folder
	blocks         []*block
	names, details map[*file]*block
}

// addMap gives names up to three-quarters of the room. What finds none is counted in
// the nearest folder that does.
func (d *draft) addMap(ctx context.Context, source, all []*file) {
	const (
		detailCost = 20 // tokens, about
		shortFile  = 60 // lines, of which a name says enough
	)
	all = filter(all, func(f *file) bool { return f.kinds&neverKept == 0 && !f.isSecret && !f.from.isStdin })
	if len(all) < 2 {
		return
	}
	m := &treeMap{top: foldersOf(all), names: map[*file]*block{}, details: map[*file]*block{}}
	m.addFolder(m.top, nil, d.lib.est)
	x := d.add(m.blocks, m.render)
	d.take(x.offers(worthOf), min(3*d.lib.budget/4, 9*d.room/10))

	if sumTokens(source) <= d.room { // they can be shown instead
		return
	}
	source = filter(source, func(f *file) bool {
		return x.taken[m.names[f]] && f.kinds&kindManifest == 0 && f.lines > shortFile
	})
	names := len(m.blocks)
	for _, f := range d.lib.read(ctx, first(source, int(min(d.room/3/detailCost, 300)))) {
		m.details[f] = m.add(detailsOf(f), nil, f.score)
	}
	x.blocks = m.blocks
	d.take(x.offers(func(b *block) float64 { return b.worth * oneIf(b.order >= names) }), d.room/3)
}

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
			folders[dir] = &folder{path: dir, parent: parent}
			parent.below = append(parent.below, folders[dir])
		}
		return folders[dir]
	}
	for _, f := range files {
		in := folderAt(path.Dir(f.Path))
		in.files = append(in.files, f)
		for ; in != nil; in = in.parent {
			in.weight += weightOf(f)
		}
	}
	return folders["."]
}

func (m *treeMap) add(text string, needs *block, worth float64) *block {
	b := &block{text: text, order: len(m.blocks), needs: needs, worth: worth}
	m.blocks = append(m.blocks, b)
	return b
}

// addFolder makes the blocks of a folder and of those below it, each worth the weight
// that it shows for a token. It reports whether any of them names a file.
func (m *treeMap) addFolder(dir *folder, above *block, est Estimator) (namesAny bool) {
	const atOnce = 24                             // names, so that a huge directory shows its most important ones
	for dir.files == nil && len(dir.below) == 1 { // it only leads to another
		*dir = *dir.below[0]
	}
	dir.line = m.add(mapName(dir.path+"/")+m.counts(dir, nil)+"\n", above, 0)
	level := 0.0 // the higher a line stands, the more it says of the layout
	for b := above; b != nil; b = b.needs {
		level++
	}
	dir.line.worth = 8 * dir.weight / (1 + 3*level*level*level) / float64(dir.line.price(est))
	named := filter(dir.files, isNamed)
	slices.SortStableFunc(named, byScore)
	for files := range slices.Chunk(named, atOnce) {
		b := m.add("", dir.line, 0)
		for _, f := range files {
			m.names[f] = b
			b.text += " " + mapName(path.Base(f.Path))
			b.worth += weightOf(f)
		}
		b.worth /= float64(b.price(est))
	}
	own := len(m.blocks)
	for _, below := range dir.below {
		namesAny = m.addFolder(below, dir.line, est) || namesAny
	}
	namesAny = namesAny || named != nil
	if !namesAny { // of tests or docs, one line says enough
		m.blocks = m.blocks[:own]
	}
	return namesAny
}

// counts says how many files of each kind in a folder have no name or line of their own.
func (m *treeMap) counts(dir *folder, taken map[*block]bool) (text string) {
	counts := map[string]int{}
	var add func(*folder)
	add = func(dir *folder) {
		for _, f := range dir.files {
			if !taken[m.names[f]] && (taken != nil || !isNamed(f)) {
				counts[cmp.Or(find(waste, func(t tier) bool { return t.kind&f.kinds != 0 }).noun, tiers[f.tier].noun)]++
			}
		}
		for _, below := range dir.below {
			if !taken[below.line] {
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
	for _, h := range slices.SortedStableFunc(slices.Values(f.text.ownHeads()), longerHeadFirst) {
		// One that holds the whole file, such as a namespace, says no more than the path.
		isAll := h.name == stem || h.name == "__init__" || h.name == "tests" || 5*h.lines() > 4*f.lines
		if isAll && len(f.text.heads) > 1 {
			continue
		}
		if name := mapName(shorten(h.name, 40)); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf(" %s %d%s\n", mapName(path.Base(f.Path)), f.text.lines, prefixed(": ", strings.Join(names, " ")))
}

// mapName quotes a name that would not read as one word.
func mapName(name string) string {
	if strings.Contains(name, " ") || visible(name) != name || name[0] == '+' {
		return strconv.Quote(name)
	}
	return name
}

func (m *treeMap) render(blocks []*block) string {
	taken := map[*block]bool{}
	for _, b := range blocks {
		taken[b] = true
	}
	var out strings.Builder
	var write func(*folder)
	write = func(dir *folder) {
		if !taken[dir.line] {
			return
		}
		details, names := "", ""
		for _, f := range dir.files {
			if taken[m.details[f]] {
				details += m.details[f].text
			} else if taken[m.names[f]] {
				names += " " + mapName(path.Base(f.Path))
			}
		}
		if text := m.counts(dir, taken) + "\n" + details + endLine(names); text != "\n" {
			out.WriteString(mapName(dir.path+"/") + text)
		}
		for _, below := range dir.below {
			write(below)
		}
	}
	write(m.top)
	const legend = " (names, with lines and largest definitions; + counts the other files)"
	return fenced(mapHeading+legend, "", withMasks(out.String()))
}

// partOffers are for the blocks of files that have been read, each by its own worth
// and after any file that is whole or an outline.
func (d *draft) partOffers(files []*file) (offers []offer) {
	const afterAll = 1e-9
	for _, f := range filter(files, func(f *file) bool { return f.text != nil && !d.lib.isPrivate(f) }) {
		offers = append(offers, d.excerptOf(f).offers(func(b *block) float64 { return afterAll * b.worth })...)
	}
	return offers
}

// fileOffers are for files whole and as outlines, the earlier worth more. An outline
// says much for little, so outlines reach further down the order than whole files.
func (d *draft) fileOffers(ctx context.Context, ranked []*file, room int64) (offers []offer) {
	const (
		outlineWorth = 40  // of its first heads, or of a file as small, beside 1 for a file whole
		smallShare   = 8   // of the room; a larger file is worth less whole
		outlineCost  = 150 // about
	)
	ranked = filter(ranked, func(f *file) bool { return f.length > 0 || f.isPinned() })
	reach := 0
	for spent := int64(0); reach < len(ranked) && spent < room; reach++ {
		spent += min(ranked[reach].Tokens+framing, outlineCost)
	}
	for i, f := range d.lib.read(ctx, ranked[:reach]) {
		worth := 1 / float64(2+i)
		tokens := d.lib.shownTokens(f)
		if tokens > 2*outlineCost && f.text.heads != nil {
			offers = append(offers, d.outlineOffers(f, outlineWorth*worth)...)
		} else if tokens <= 4*outlineCost {
			worth *= outlineWorth
		}
		for _, o := range d.wholeOffer(f, worth*min(1, float64(room)/smallShare/float64(tokens+1))) {
			if len(o.blocks) > 1 && o.blocks[0].isLicence {
				o.blocks = filter(o.blocks, func(b *block) bool { return !b.isLicence })
			}
			offers = append(offers, o)
		}
	}
	return offers
}

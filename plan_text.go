// The text of --emit text: which blocks of a file are offered, and the Markdown
// around them. It is made beside the choosing, which has to pay for every word.

package main

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
)

// A draft is a text while its blocks are being taken.
type draft struct {
	lib      *library
	room     int64      // tokens not yet given out
	excerpts []*excerpt // in the order in which they are shown
	ranges   map[*file]*excerpt
	outlines map[*file]*excerpt
	issue    *excerpt // the task, unless it is a log or a diff, which is of use alone
}

func newDraft(lib *library, room int64) *draft {
	return &draft{lib: lib, room: room, ranges: map[*file]*excerpt{}, outlines: map[*file]*excerpt{}}
}

// take spends at most so many tokens on the offers.
func (d *draft) take(offers []offer, most int64) { d.room -= take(offers, min(most, d.room)) }

// add places an excerpt after the others, and prices its heading by trying it.
func (d *draft) add(blocks []*block, render func([]*block) string) *excerpt {
	x := &excerpt{blocks: blocks, est: d.lib.est, render: render}
	x.opening = x.est.tokens(render([]*block{{first: 100, last: 100, order: 1, text: "\n"}}))
	x.bare = x.opening
	d.excerpts = append(d.excerpts, x)
	return x
}

// excerptOf returns the one excerpt that holds a file's own blocks.
func (d *draft) excerptOf(f *file) *excerpt {
	if d.ranges[f] != nil {
		return d.ranges[f]
	}
	t, name := f.text, headingName(f.Path)
	x := d.add(t.blocks, func(taken []*block) string { return t.markdown(name, taken) })
	x.perRun = x.est.tokens("100: ")
	if t.form == "" {
		x.gap = d.lib.size.gap
		x.perRun = x.est.tokens(fenced(name+":100-200 (in Name.name, of 300 lines)", name, " "))
		x.opening -= min(x.perRun, x.opening) - 5
	}
	if t.isVerbatim() {
		x.bare = x.est.tokens(fenced(name, name, " "))
	}
	d.ranges[f] = x
	return x
}

// isVerbatim reports whether all of the blocks together are the text as it is stored.
func (t *splitText) isVerbatim() bool {
	return t.isComplete() && !t.isMasked && !t.isCleaned && t.format != notebookFormat
}

// markdown shows some blocks of a file: as ranges of lines, or in its format's form.
func (t *splitText) markdown(name string, taken []*block) string {
	isWhole := len(taken) == t.count
	switch {
	case isWhole && t.isVerbatim():
		return fenced(name, name, textOf(taken))
	case t.form != "" && isWhole:
		return t.inForm(name, t.form, textOf(taken), true)
	case t.form != "":
		return t.inForm(name, t.form, t.join(taken), false)
	}
	var out strings.Builder
	for i, run := range adjacent(taken) {
		start, end, text := run[0], run[len(run)-1], textOf(run)
		lines := fmt.Sprintf("%d-%d", start.first, end.last)
		form := "of"
		if within := enclosing(start.within, end.within); within != "" {
			form = "in " + visible(shorten(within, 60)) + ", of"
		}
		heading := name + ":" + lines + t.note(form, text, i == 0)
		if start.midLine || end.order+1 < t.count && !strings.HasSuffix(text, "\n") {
			heading = name + t.note("fragment, cut within lines "+lines+" of", text, i == 0)
		}
		out.WriteString(fenced(heading, name, text))
	}
	return out.String()
}

// enclosing returns the definition that holds two others, by their dotted names.
func enclosing(a, b string) string {
	for a != b && !strings.HasPrefix(b, a+".") && a != "" {
		a = a[:max(strings.LastIndexByte(a, '.'), 0)]
	}
	return a
}

// note returns the end of a heading. The digest stands once for each file.
func (t *splitText) note(form, text string, withDigest bool, more ...string) string {
	words := append([]string{fmt.Sprintf("%s %d %s", form, t.lines, nounFor(t.lines, "line"))}, more...)
	words = append(words, t.changes(text)...)
	if withDigest {
		words = append(words, "sha256 "+t.sha256[:12])
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// changes says how some of the text differs from what is stored.
func (t *splitText) changes(text string) (words []string) {
	switch {
	case t.isCleaned && t.format == logFormat:
		words = []string{"without colours, redrawn text and time stamps"}
	case t.isCleaned:
		words = []string{"without colours"}
	}
	if t.isMasked && strings.Contains(text, maskMark) {
		words = append(words, "masked")
	}
	return words
}

// inForm shows what is not a range of lines.
func (t *splitText) inForm(name, form, text string, isAll bool) string {
	if isAll {
		return fenced(name+t.note(form, text, true), "", text)
	}
	return fenced(name+t.note(form, text, true, "in part"), "", text)
}

// The headings that name no file.
const (
	taskHeading     = "Task"
	mapHeading      = "Map"
	notShownHeading = "Not shown"
)

// headingName spells a path so that it cannot be taken for markup.
func headingName(name string) string {
	name = visible(withMasks(escape(name)))
	isTaken := name == taskHeading || name == mapHeading || name == notShownHeading
	if isTaken || hasAnyPrefix(name, "#", "```", "~~~", " ") {
		return "./" + name
	}
	return name
}

// languages holds the extensions that plainly give one, each with the name that
// fences have for it, if that is another.
const languages = ` py=python js=javascript mjs=javascript cjs=javascript ts=typescript mts=typescript
	rs=rust rb=ruby kt=kotlin kts=kotlin cs=csharp cc=cpp cxx=cpp hpp=cpp md=markdown yml=yaml ex=elixir
	exs=elixir hs=haskell ps1=powershell go java c cpp php swift scala dart lua r sh sql jsx tsx vue svelte
	zig json yaml toml xml html css scss rst diff `

var languageOf = sync.OnceValue(func() map[string]string {
	byExtension := map[string]string{}
	for _, pair := range strings.Fields(languages) {
		ext, language, _ := strings.Cut(pair, "=")
		byExtension["."+ext] = cmp.Or(language, ext)
	}
	return byExtension
})

// fenced puts text under a heading, in more backticks than any run of them in it,
// and in the language of the named file.
func fenced(heading, name, text string) string {
	fence := strings.Repeat("`", max(longestBackticks(text)+1, 3))
	language := languageOf()[strings.ToLower(path.Ext(name))]
	return "## " + heading + "\n" + fence + language + "\n" + endLine(text) + fence + "\n\n"
}

// wholeOffer is for all of a file, in place of any outline.
func (d *draft) wholeOffer(f *file, worth float64) []offer {
	if !f.text.isComplete() {
		return nil
	}
	x := d.excerptOf(f)
	return []offer{{from: x, blocks: x.blocks, worth: worth, replaces: d.outlines[f]}}
}

func (d *draft) isWhole(f *file) bool {
	return d.ranges[f] != nil && d.ranges[f].isUsed && len(d.ranges[f].taken) == f.text.count
}

func (d *draft) isShown(f *file) bool {
	return d.ranges[f] != nil && d.ranges[f].isUsed || d.outlines[f] != nil && d.outlines[f].isUsed
}

// outlineOffers are for a file's heads, those of the largest definitions first.
func (d *draft) outlineOffers(f *file, worth float64) []offer {
	const atOnce = 8 // heads that are worth the same, so that no outline is a crumb
	t, name := f.text, headingName(f.Path)
	var blocks []*block
	for i, h := range t.ownHeads() {
		line := fmt.Sprintf("%d: %s%s\n", h.line, strings.Repeat(" ", h.depth), h.signature)
		blocks = append(blocks, &block{text: line, order: i, first: h.line, last: h.last})
	}
	x := d.add(blocks, func(taken []*block) string {
		return t.inForm(name, "outline of", textOf(taken), len(taken) == len(blocks) && t.isComplete())
	})
	d.outlines[f] = x
	var offers []offer
	bySize := slices.SortedStableFunc(slices.Values(blocks), func(a, b *block) int {
		return (b.last - b.first) - (a.last - a.first)
	})
	for some := range slices.Chunk(bySize, atOnce) {
		offers = append(offers, offer{from: x, blocks: some, worth: worth / math.Pow(float64(1+len(offers)), 3)})
	}
	return offers
}

// addTask gives the need its share of the room, unless its title says it all. It
// returns what may follow if room is left in the end.
func (d *draft) addTask(n *need) (rest []offer) {
	t := n.task
	if strings.TrimSpace(textOf(t.blocks)) == d.title() {
		return nil
	}
	name := map[*format]string{diffFormat: ".diff"}[t.format]
	x := d.add(t.blocks, func(taken []*block) string {
		var notes []string
		text := textOf(taken)
		if len(taken) < t.count {
			notes, text = append(notes, "in part"), t.join(taken)
		}
		notes = append(notes, t.changes(text)...)
		if notes != nil {
			return fenced(taskHeading+" ("+strings.Join(notes, ", ")+")", name, text)
		}
		return fenced(taskHeading, name, text)
	})
	x.bare = x.est.tokens(fenced(taskHeading+" ("+strings.Join(t.changes(maskMark), ", ")+")", name, " "))
	x.perRun = 2
	switch t.format {
	case diffFormat:
		rest = append([]offer{{from: x, blocks: x.blocks, worth: math.Inf(1)}}, x.offers(worthOf)...)
		d.take(filter(rest, func(o offer) bool { return o.worth > goneWorth }), 2*d.room/3)
	case logFormat:
		isShort := len(textOf(t.blocks)) < shortLog
		d.take(x.offers(func(b *block) float64 { return b.worth*oneIf(b.worth >= coldest) + oneIf(isShort) }), d.room/3)
	default: // an issue says what is wrong at its start, and a trace at its end
		d.issue = x
		rest = x.offers(func(b *block) float64 { return 1 / float64(1+min(b.order, 2*(t.count-b.order)-1)) })
		d.take(rest, d.room/3)
	}
	return rest
}

func worthOf(b *block) float64 { return b.worth }

// title returns as much of the need's title as a small budget can spare.
func (d *draft) title() string {
	return visible(shorten(d.lib.need.title, int(min(200, 40+d.lib.budget/20))))
}

// opening returns the lines above the first heading.
func (d *draft) opening(target, counts string) string {
	target = cmp.Or(map[string]string{".": "a project", "-": "standard input"}[target], target)
	if d.lib.need != nil {
		counts = "Chosen for: " + d.title()
	} else {
		counts += "."
	}
	return textTitle + visible(shorten(target, 100)) + "\n" + counts + "\n\n"
}

func (d *draft) body() string {
	var out strings.Builder
	for _, x := range d.excerpts {
		if x.isUsed {
			out.WriteString(x.render(x.shown()))
		}
	}
	return out.String()
}

// notShown names the worthiest blocks that found no room, as far as so many tokens
// allow, and says how to ask for them.
func (d *draft) notShown(ranked []*file, room int64) string {
	const mostFiles, mostBlocks = 12, 3
	type rest struct {
		name   string
		blocks []*block
	}
	var rests []rest
	for _, f := range ranked {
		if x := d.ranges[f]; x != nil && !f.from.isStdin {
			blocks := filter(x.blocks, func(b *block) bool { return !x.taken[b] && b.worth > 0 })
			slices.SortFunc(blocks, byWorth)
			if blocks != nil {
				rests = append(rests, rest{headingName(f.Path), first(blocks, mostBlocks)})
			}
		}
	}
	slices.SortStableFunc(rests, func(a, b rest) int { return cmp.Compare(b.blocks[0].worth, a.blocks[0].worth) })
	rests = first(rests, mostFiles)

	const lowConfidence = 0.3 // below it, the first file is wrong more often than right
	advice := d.lib.need.doubts()
	if len(ranked) > 1 && ranked[0].probability < lowConfidence {
		advice = append(advice, "This choice of files is a guess: no one of them stands out.")
	}
	if rests != nil {
		advice = append(advice, fmt.Sprintf(`For more, give %s a place, as in "%s:%d", or a name.`,
			d.lib.askWith, rests[0].name, rests[0].blocks[0].first))
	}
	if advice == nil {
		return ""
	}
	text := "## " + notShownHeading + "\n"
	end := visible(strings.Join(advice, " ")) + "\n"
	for _, r := range rests {
		var places []string
		for _, b := range r.blocks {
			places = append(places, d.lib.need.label(b))
		}
		line := r.name + ": " + visible(strings.Join(slices.Compact(places), ", ")) + "\n"
		if d.lib.est.tokens(text+line+end) <= room {
			text += line
		}
	}
	if d.lib.est.tokens(text+end) > room {
		return ""
	}
	return text + end
}

// label names a block by the definition that fits the need best, or else by its largest,
// or by the one that it is in.
func (n *need) label(b *block) string {
	name := b.within
	if b.heads != nil {
		best := slices.MaxFunc(b.heads, func(a, b head) int {
			return cmp.Or(cmp.Compare(n.weightIn(a.name), n.weightIn(b.name)), a.lines()-b.lines())
		})
		if best.lines() > 2 || n.weightIn(best.name) > 0 {
			name = best.name
		}
	}
	return strings.TrimSpace(fmt.Sprintf("%s %d-%d", shorten(name, 40), b.first, b.last))
}

// isEmpty reports whether the text holds nothing that the user did not write.
func (d *draft) isEmpty() bool {
	return !slices.ContainsFunc(d.excerpts, func(x *excerpt) bool { return x.isUsed && x != d.issue })
}

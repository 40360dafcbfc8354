// Which lines of one text are worth showing: how well each passage fits a need, and
// with none, an outline and the opening.

package main

import (
	"math"
	"slices"
	"strings"
)

// The worth of picks, from the top. One that matches words has a share of matchWorth.
const (
	namedWorth   = 1    // a file that was given as a path
	placeWorth   = 0.99 // the lines that the need points at
	nameWorth    = 0.98 // the definition of a name that its title gives
	calleeWorth  = 0.7  // what a failed test or a change calls
	matchWorth   = 0.5  // the passage that fits it best
	guideWorth   = 0.9  // with no need: the README and the map, which the tiers follow
	leastRelated = 0.01 // below which a review shows nothing
	restWorth    = 1e-6 // what only fills room that is left: the task's rest, a named file's
)

// A passage is one of a text's, with what it has of the need.
type passage struct {
	span
	owner     def     // that it is, or is a part of
	match     float64 // how well its words fit
	near      float64 // the better of its neighbours' matches
	size, ifs int     // its bytes, and its branches
}

func passagesOf(t *text, n *need) []passage {
	spans := t.passages()
	all := make([]passage, len(spans))
	for i, s := range spans {
		body := t.cut(s)
		p := passage{span: s, owner: t.ownerOf(s), size: len(body),
			ifs: strings.Count(body, "if ") + strings.Count(body, "if(")}
		p.match = n.matchOf(body+" "+p.owner.name+" "+p.owner.name, 1.2)
		if i > 0 {
			p.near, all[i-1].near = all[i-1].match, max(all[i-1].near, p.match)
		}
		all[i] = p
	}
	return all
}

// lone is for a line by itself, after the name of what it is in.
func (t *text) lone(l line, worth float64) pick {
	at := l.at()
	owner := t.around(at, func(d def) bool { return d.head != l.index && hasBody(d) })
	entry := prefixed(" ", visible(shorten(owner.name, 40))) + ": " + clip(l.trimmed(), 240)
	return pick{text: t, span: at, worth: worth, entry: entry}
}

// ownPicks are a text's best lines with no regard to other texts, each worth up to 1.
func ownPicks(t *text, n *need, places []span) (picks []pick) {
	switch {
	case t.format == logFormat:
		picks = t.logPicks(t.all(), n.weightIn)
	case t.format == diffFormat:
		picks = t.diffPicks(n.weightIn)
	case n == nil:
		picks = append(t.outline(1), t.openings(t.pastLicence(), 0.01)...)
	default:
		for _, p := range passagesOf(t, n) {
			picks = append(picks, t.pickOf(p.span, matchWorth*p.match/(1+p.match)))
		}
	}
	return append(picks, t.atPlaces(places, placeWorth)...)
}

// atPlaces has the function around each place, or else the lines around it. A range is
// just itself.
func (t *text) atPlaces(places []span, worth float64) (picks []pick) {
	const longest, margin = 150, 12 // lines
	for _, place := range slices.Compact(places) {
		if s := spanOf(t.numbered(place)); place.size() > 1 && s.size() > 0 {
			picks = append(append(picks, t.pickOf(s, worth)), t.openings(s, worth/2)...)
		} else {
			picks = append(picks, t.aroundLine(place.first, longest, margin, worth)...)
		}
	}
	return picks
}

// aroundLine has the definition that a line is in, if it is no longer than so many lines,
// and else a margin. If that does not fit, a few lines still may.
func (t *text) aroundLine(number, longest, margin int, worth float64) []pick {
	s := spanOf(t.numbered(span{number, number}))
	if s.size() == 0 {
		return nil
	}
	whole := spanOf(withoutBlankEnds(t.in(span{s.first - margin, s.last + margin})))
	if d := t.around(s, hasBody); d.name != "" && d.height() <= longest {
		whole = d.span
	}
	near := span{max(whole.first, s.first-2), min(whole.last, s.last+2)}
	return []pick{t.pickOf(whole, worth), t.pickOf(near, worth*0.99)}
}

// outline has a lone line for each definition, the largest first. A section's has the
// start of what it says, since a heading alone says little.
func (t *text) outline(worth float64) (picks []pick) {
	const atOnce = 8 // lines that are worth about the same, so that no outline is a crumb
	tests := t.ownTests()
	defs := filter(t.defs, func(d def) bool { return !tests.holds(d.span) || d.span == tests })
	slices.SortStableFunc(defs, longerDefFirst)
	for i, d := range defs {
		entry := ": " + strings.Repeat(" ", min(len(d.within), 1+strings.Count(d.within, "."))) + d.signature
		if t.format == proseFormat {
			opening := find(t.in(span{d.head + 1, min(d.last, d.head+4)}), func(l line) bool {
				return isNameByte(l.text[0])
			})
			entry += prefixed(" — ", clip(opening.trimmed(), 100))
		}
		picks = append(picks, pick{text: t, span: span{d.head, d.head}, entry: entry,
			worth: worth / math.Pow(float64(1+i/atOnce), 3)})
	}
	return picks
}

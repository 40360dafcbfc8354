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
	namedFileScore  = 1    // a file that was given as a path
	locationScore   = 0.99 // the lines that the need points at
	definitionScore = 0.98 // the definition of a name that its title gives
	calleeScore     = 0.7  // what a failed test or a change calls
	bestMatchScore  = 0.5  // the passage that fits it best
	guideScore      = 0.9  // with no need: the README and the map, which the tiers follow
	minRelatedScore = 0.01 // below which a review shows nothing
	fillerScore     = 1e-6 // what only fills room that is left: the task's rest, a named file's
)

// A passage is one of a text's, with what it has of the need.
type chunk struct {
	span
	owner     symbol  // that it is, or is a part of
	match     float64 // how well its words fit
	near      float64 // the better of its neighbours' matches
	size, ifs int     // its bytes, and its branches
}

func chunksOf(t *source, n *query) []chunk {
	spans := t.chunks()
	all := make([]chunk, len(spans))
	for i, s := range spans {
		body := t.cut(s)
		p := chunk{span: s, owner: t.ownerOf(s), size: len(body),
			ifs: strings.Count(body, "if ") + strings.Count(body, "if(")}
		p.match = n.matchOf(body+" "+p.owner.name+" "+p.owner.name, 1.2)
		if i > 0 {
			p.near, all[i-1].near = all[i-1].match, max(all[i-1].near, p.match)
		}
		all[i] = p
	}
	return all
}

// singleLines is for a line by itself, after the name of what it is in.
func (t *source) singleLine(l line, score float64) snippet {
	at := l.at()
	owner := t.around(at, func(d symbol) bool { return d.head != l.index && hasBody(d) })
	entry := prefixed(" ", visible(shorten(owner.name, 40))) + ": " + clip(l.trimmed(), 240)
	return snippet{source: t, span: at, score: score, entry: entry}
}

// ownSnippets are a text's best lines with no regard to other texts, each worth up to 1.
func ownSnippets(t *source, n *query, locations []span) (snippets []snippet) {
	switch {
	case t.format == logFormat:
		snippets = t.logSnippets(t.all(), n.weightIn)
	case t.format == diffFormat:
		snippets = t.diffSnippets(n.weightIn)
	case n == nil:
		snippets = append(t.outline(1), t.openings(t.pastLicence(), 0.01)...)
	default:
		for _, p := range chunksOf(t, n) {
			snippets = append(snippets, t.snippetOf(p.span, bestMatchScore*p.match/(1+p.match)))
		}
	}
	return append(snippets, t.atLocations(locations, locationScore)...)
}

// atLocations has the function around each place, or else the lines around it. A range is
// just itself.
func (t *source) atLocations(locations []span, score float64) (snippets []snippet) {
	const longest, margin = 150, 12 // lines
	for _, location := range slices.Compact(locations) {
		if s := spanOf(t.numbered(location)); location.size() > 1 && s.size() > 0 {
			snippets = append(append(snippets, t.snippetOf(s, score)), t.openings(s, score/2)...)
		} else {
			snippets = append(snippets, t.aroundLine(location.first, longest, margin, score)...)
		}
	}
	return snippets
}

// aroundLine has the definition that a line is in, if it is no longer than so many lines,
// and else a margin. If that does not fit, a few lines still may.
func (t *source) aroundLine(number, longest, margin int, score float64) []snippet {
	s := spanOf(t.numbered(span{number, number}))
	if s.size() == 0 {
		return nil
	}
	whole := spanOf(withoutBlankEnds(t.in(span{s.first - margin, s.last + margin})))
	if d := t.around(s, hasBody); d.name != "" && d.height() <= longest {
		whole = d.span
	}
	near := span{max(whole.first, s.first-2), min(whole.last, s.last+2)}
	return []snippet{t.snippetOf(whole, score), t.snippetOf(near, score*0.99)}
}

// outline has a lone line for each definition, the largest first. A section's has the
// start of what it says, since a heading alone says little.
func (t *source) outline(score float64) (snippets []snippet) {
	const atOnce = 8 // lines that are worth about the same, so that no outline is a crumb
	tests := t.ownTests()
	defs := filter(t.symbols, func(d symbol) bool { return !tests.holds(d.span) || d.span == tests })
	slices.SortStableFunc(defs, longerDefFirst)
	for i, d := range defs {
		entry := ": " + strings.Repeat(" ", min(len(d.within), 1+strings.Count(d.within, "."))) + d.signature
		if t.format == proseFormat {
			opening := firstMatch(t.in(span{d.head + 1, min(d.last, d.head+4)}), func(l line) bool {
				return isNameByte(l.text[0])
			})
			entry += prefixed(" — ", clip(opening.trimmed(), 100))
		}
		snippets = append(snippets, snippet{source: t, span: span{d.head, d.head}, entry: entry,
			score: score / math.Pow(float64(1+i/atOnce), 3)})
	}
	return snippets
}

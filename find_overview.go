// The overview, for a tree that does not fit when there is no need: what the project
// says it is, a map of where everything lies, and the important files.

package main

import (
	"strings"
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

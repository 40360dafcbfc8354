// The overview, for no query: what the project says it is, a map of where everything lies, and
// the important files.

package main

// replyCost returns about how many tokens some files take whole, with their headings. The scan only
// guessed their tokens, so it loads them if they might fit.
func replyCost(c *corpus, files []*file) int64 {
	tokens := sumTokens(files)
	if tokens/2 <= c.config.Budget {
		tokens = 0
		for _, f := range c.load(files...) {
			tokens += tokensOf(c, f)
		}
	}
	return tokens + int64(len(files))*headingTokens/2
}

// tokensOf counts a loaded file. Of a huge file that has been cut it returns the scan's guess.
func tokensOf(c *corpus, f loadedFile) int64 {
	if !f.source.isComplete() {
		return f.tokens
	}
	return c.tokensIn(f.source)
}

// findOverview takes the files that are no noise. Files that were given as paths go first, but leave
// half of the budget to the other files, unless they fit whole.
func findOverview(c *corpus, files []*file, b replyBudget) retrieval {
	scores := scoreImportance(c, files)
	ranked := scores.rank(files)
	named := filter(ranked, func(f *file) bool { return f.target.isFile && !f.mustStayWhole })
	others := filter(ranked, func(f *file) bool { return !f.isPinned() })

	ofNamed := fileSnippets(c, named, b.content)
	for _, f := range c.load(named...) {
		ofNamed = append(ofNamed, scaled(ownSnippets(f.source, nil, nil), fillerScore)...)
	}
	share := b.content
	if others != nil && replyCost(c, named) > b.content {
		share /= 2
	}
	first := pack(b.est, ofNamed, share)
	snippets := withScore(first.snippets, namedFileScore)
	if others != nil {
		snippets = append(snippets, treeSnippets(c, others, scores, b, b.content-int64(first.spent))...)
	}
	return retrieval{snippets: append(snippets, scaled(ofNamed, fillerScore)...)}
}

// treeSnippets spends some tokens on the README, then on the map, and then on each category of files
// from the source down. Each of them has a band of scores below the band before it.
func treeSnippets(c *corpus, ranked []*file, scores importance, b replyBudget, left int64) []snippet {
	source := inCategory(ranked, sourceCategory)
	var guides []snippet
	for _, f := range c.load(inCategory(ranked, guideCategory)...) {
		if isReadme(f.Entry) {
			most := max(minReadmeTokens, shareOf(b.total, readmeShare), left-sumTokens(ranked)+f.tokens)
			guides = append(guides, pack(b.est, readmeSnippets(f.source), most).snippets...)
		} else {
			guides = append(guides, scaled(fileSnippets(c, []*file{f.file}, shareOf(left, guidesShare)), 0.01)...)
		}
	}
	packed := pack(b.est, guides, min(left, max(shareOf(b.total, guidesShare), left-sumTokens(source))))
	snippets := withScore(packed.snippets, guideScore)
	left -= int64(packed.spent)
	if m := drawMap(c, source, scores, left); m != nil {
		for _, run := range splitIntoRuns(m.lines) { // its counts may have made it longer than was planned
			snippets = append(snippets, newSnippet(m, run, guideScore))
		}
		left -= b.est.tokens(joined(m.lines))
	}
	for category := sourceCategory; category >= 0 && left > 0; category-- {
		if category < sourceCategory && left <= shareOf(b.total, minCategoryShare) {
			break
		}
		own := fileSnippets(c, inCategory(ranked, category), left)
		for _, s := range own {
			s.score = guideScore * (float64(category) + s.score) / float64(len(categories))
			snippets = append(snippets, s)
		}
		left -= int64(pack(b.est, own, left).spent)
	}
	if left > b.total/2 { // the tree is a few files that are too large
		for _, f := range c.load(first(ranked, 20)...) {
			snippets = append(snippets, scaled(ownSnippets(f.source, nil, nil), fillerScore)...)
		}
	}
	return snippets
}

// fileSnippets returns files whole and as outlines, with higher scores for earlier files. An outline
// says much in few tokens, so outlines reach further down the ranking than whole files.
func fileSnippets(c *corpus, ranked []*file, budget int64) (snippets []snippet) {
	const (
		outlineTokens = 150      // about
		largeFactor   = 1.0 / 40 // for the whole of a file that is much larger than its outline
		smallShare    = 1.0 / 8  // of the budget; the whole of a larger file scores less still
	)
	ranked = filter(ranked, func(f *file) bool { return f.textSize > 0 || f.isPinned() })
	reach := 0
	for spent := int64(0); reach < len(ranked) && spent < budget; reach++ {
		spent += min(ranked[reach].tokens+headingTokens, outlineTokens)
	}
	for i, f := range c.load(ranked[:reach]...) {
		s, score, tokens := f.source, 1/float64(2+i), tokensOf(c, f)
		if tokens > 2*outlineTokens && s.symbols != nil {
			snippets = append(snippets, outlineSnippets(s, score)...)
			score *= largeFactor
		} else if tokens > 4*outlineTokens {
			score *= largeFactor
		}
		if s.isComplete() {
			score *= min(1, float64(budget)*smallShare/float64(tokens+1))
			snippets = append(snippets, newSnippet(s, s.afterLicence(), score))
		}
	}
	return snippets
}

// Choosing the files that a plan keeps.

package main

import (
	"cmp"
	"math"
	"path"
	"slices"
)

// chooseByCategory is the plan for no query. It drops whole categories, so that a few general patterns
// describe it, and files that are added later fall on the right side. Only source that is too big
// by itself is chosen file by file.
func chooseByCategory(c *corpus) shortlist {
	budget := c.config.Budget
	fits := func(s shortlist) bool { return sumTokens(s.files) <= s.limit(budget) }
	s := dropNoise(c.files, nil, fits)
	if unique := dropDuplicates(s, nil); !fits(s) && fits(unique) {
		s = unique
	}
	for category := 0; category < sourceCategory && !fits(s); category++ {
		s = dropCategory(s, category, budget)
	}
	if fits(s) && sumTokens(s.files) > 0 {
		s.files = importance{}.rank(s.files)
		return withoutSecrets(c, s, s.files)
	}
	return chooseByImportance(c)
}

// dropCategory drops all files of a category. If that would leave over half of the budget unused,
// it drops only the category's heaviest directories.
func dropCategory(s shortlist, category int, budget int64) shortlist {
	reason := categories[category].what
	whole := s.without(reason, func(f *file) bool { return f.category == category })
	if 2*sumTokens(whole.files) >= budget {
		return whole
	}
	droppable := filter(inCategory(s.files, category), func(f *file) bool { return !f.isPinned() })
	total := sumTokens(s.files)
	isDropped := map[*file]bool{}
	for _, f := range heaviestParts(droppable, 0, total-aimFor(budget), total-budget/2) {
		isDropped[f] = true
	}
	return s.without(reason, func(f *file) bool { return isDropped[f] })
}

// heaviestParts returns whole directories and files that sum to at least some tokens, the heaviest
// first. A directory that would bring the sum over the most is split in turn. The files' paths agree
// in their first start bytes.
func heaviestParts(files []*file, start int, least, most int64) (parts []*file) {
	children := map[string][]*file{}
	for _, f := range files {
		child := f.Path[:indexFrom(f.Path, "/", start)]
		children[child] = append(children[child], f)
	}
	tokens := map[string]int64{}
	for child, inside := range children {
		tokens[child] = sumTokens(inside)
	}
	for _, child := range bestFirst(sortedKeys(children), func(child string) int64 { return tokens[child] }) {
		if least <= 0 {
			break
		}
		part := children[child]
		if isDir := part[0].Path != child; isDir && tokens[child] > most {
			part = heaviestParts(part, len(child)+1, least, most)
		}
		parts = append(parts, part...)
		least, most = least-sumTokens(part), most-sumTokens(part)
	}
	return parts
}

// chooseByImportance keeps the README and the most important source. It keeps other files only if
// no source fits.
func chooseByImportance(c *corpus) shortlist {
	budget := c.config.Budget
	s := dropDuplicates(dropNoise(c.files, nil, neverFits), nil)
	scores := scoreImportance(c, s.files)
	// A file that would leave no view of the rest comes after the other source.
	position := func(f *file) int {
		isTooLarge := f.category == guideCategory && f.Tokens > shareOf(budget, guidesShare) ||
			f.category == sourceCategory && f.Tokens > budget/2
		if isTooLarge {
			return 2*sourceCategory - 1
		}
		return 2 * f.category
	}
	reasonOf := func(f *file) string { return categories[f.category].what }
	isSourceThatFits := func(f *file) bool { return f.category >= sourceCategory && f.Tokens > 0 && f.Tokens <= budget }
	if slices.ContainsFunc(s.files, isSourceThatFits) {
		for category := range sourceCategory {
			s = s.without(categories[category].what, func(f *file) bool { return f.category == category })
		}
	}
	s.files = sorted(s.files, func(a, b *file) int { return cmp.Or(position(b)-position(a), scores.moreImportantFirst(a, b)) })
	minLeft := shareOf(budget, minFillShare)
	s.files = withDirectoriesCompleted(s.files, keepWhatFits(c, s, minLeft, reasonOf).files)
	return keepWhatFits(c, s, minLeft, reasonOf)
}

// withDirectoriesCompleted reorders ranked files so that a directory which would be kept nearly whole is
// kept whole. Its last few files are of more use than as many lone files elsewhere, and one pattern then
// names it. They move up to the directory's first file.
func withDirectoriesCompleted(ranked, kept []*file) (reordered []*file) {
	dirOf := func(f *file) string { return path.Dir(f.Path) }
	isKept, keptIn, restIn := map[*file]bool{}, map[string][]*file{}, map[string][]*file{}
	for _, f := range inCategory(kept, sourceCategory) {
		isKept[f], keptIn[dirOf(f)] = true, append(keptIn[dirOf(f)], f)
	}
	for _, f := range filter(inCategory(ranked, sourceCategory), func(f *file) bool { return !isKept[f] }) {
		restIn[dirOf(f)] = append(restIn[dirOf(f)], f)
	}
	isPlaced := map[*file]bool{}
	for _, f := range ranked {
		next := []*file{f}
		if own, rest := keptIn[dirOf(f)], restIn[dirOf(f)]; len(own) >= 3 && f == own[0] &&
			sumTokens(rest) <= shareOf(sumTokens(own), maxCompletionShare) {
			next = slices.Concat(own, rest)
		}
		for _, f := range filter(next, func(f *file) bool { return !isPlaced[f] }) {
			isPlaced[f], reordered = true, append(reordered, f)
		}
	}
	return reordered
}

// withoutSecrets checks some of a shortlist's files, and drops the files that hold a secret. A list
// hands on whole files, so it cannot mask them. Only a file that the user named stays.
func withoutSecrets(c *corpus, s shortlist, toCheck []*file) shortlist {
	holds := make([]bool, len(toCheck))
	inParallel(c.ctx, 0, indexesOf(toCheck), func(i int) { holds[i] = !toCheck[i].isNamed && c.holdsSecret(toCheck[i]) })
	isDropped := map[*file]bool{}
	dropped := slices.Clip(s.dropped)
	for i, f := range toCheck {
		isDropped[f] = holds[i]
	}
	for _, f := range filter(s.files, func(f *file) bool { return isDropped[f] }) {
		dropped = append(dropped, exclusion{f, likelySecret})
	}
	return shortlist{filter(s.files, func(f *file) bool { return !isDropped[f] }), dropped}
}

// keepWhatFits goes through ranked files, and keeps each file that still fits, until fewer than
// minLeft tokens are left.
func keepWhatFits(c *corpus, ranked shortlist, minLeft int64, reasonToDrop func(*file) string) shortlist {
	ranked = withoutSecrets(c, ranked, filter(ranked.files, (*file).isPinned))
	budget := c.config.Budget
	left := aimFor(budget) - sumTokens(filter(ranked.files, (*file).isPinned))
	reasons := map[*file]string{}
	for _, f := range ranked.files {
		switch {
		case f.isPinned():
		case f.Tokens > left || left < minLeft:
			reasons[f] = reasonToDrop(f)
		case c.holdsSecret(f):
			reasons[f] = likelySecret
		default:
			left -= f.Tokens
		}
	}
	if left == aimFor(budget) {
		// Any file is better than none: the best that fits the whole budget, or else the best of
		// all, to be read in ranges.
		isWithin := func(tokens int64) func(*file) bool {
			return func(f *file) bool { return f.Tokens > 0 && f.Tokens <= tokens && !c.holdsSecret(f) }
		}
		delete(reasons, cmp.Or(firstMatch(ranked.files, isWithin(budget)), firstMatch(ranked.files, isWithin(math.MaxInt64))))
	}
	chosen := shortlist{dropped: slices.Clip(ranked.dropped)}
	for _, f := range ranked.files {
		if reasons[f] == "" {
			chosen.files = append(chosen.files, f)
		} else {
			chosen.dropped = append(chosen.dropped, exclusion{f, reasons[f]})
		}
	}
	return chosen
}

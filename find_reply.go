// From a retrieval to a Result whose Markdown fits the budget.

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A budgetError says that a budget is too small for a reply.
type budgetError string

func (e budgetError) Error() string { return string(e) }

// A replyFrame holds the parts of a reply that do not depend on its snippets.
type replyFrame struct {
	target   string
	title    string // of the query; "" for an overview
	numFiles int    // in the tree, including withheld and unmeasured files
	skipped  []SkippedPath
	budget   replyBudget
	note     string // that the reply ends with, whatever else is cut
	// isForLogOrDiff is set if the query is a log or a diff, whose own lines are worth a reply even with no code.
	isForLogOrDiff bool
}

// fitReply packs a retrieval. Packing prices each line by itself, so the finished Markdown is
// measured again. If it is over, the packing is repeated with fewer tokens.
func fitReply(ctx context.Context, frame replyFrame, found retrieval) (*Result, error) {
	b := frame.budget
	worthShowing := found.worthShowing()
	if slices.ContainsFunc(found.required, func(s snippet) bool { return !s.source.isComplete() }) {
		return nil, budgetError("the files to keep take far more than the budget: raise it")
	}
	for reduction := int64(0); ctx.Err() == nil; {
		s := pack(b.est, found.required, unlimited)
		limit := int64(s.spent) + b.content - reduction
		s.add(found.query, limit+b.notShown)
		numBeforeCode := len(s.snippets)
		s.add(worthShowing, limit)
		result := newResult(frame, found, s, limit+b.notShown-int64(s.spent))

		maxTokens := aimFor(b.total)
		if len(found.required) > 0 && len(s.snippets) == len(found.required) { // nothing is left to cut
			maxTokens = b.total
		}
		over := excess(result, maxTokens, b.maxBytes)
		if over <= 0 && !isEmptyReply(frame, found, s, numBeforeCode) {
			return result, nil
		}
		if over <= 0 || reduction > b.content {
			return nil, tooSmallError(found, result)
		}
		reduction += over + reduction/2 // which grows quickly, so that few tries are needed
	}
	return nil, context.Cause(ctx)
}

// isEmptyReply reports whether there was something to show, and none of it has fitted. A reply that
// only repeats an issue counts as empty, but a reply with some lines of a log or a diff does not.
func isEmptyReply(frame replyFrame, found retrieval, s *selection, numBeforeCode int) bool {
	hasCode := len(found.required) > 0 || len(s.snippets) > numBeforeCode
	hasLogOrDiff := frame.isForLogOrDiff && numBeforeCode > 0
	isOverview := frame.title == ""
	return !hasCode && !hasLogOrDiff && (len(found.snippets) > 0 || isOverview)
}

func tooSmallError(found retrieval, smallest *Result) error {
	if len(found.required) > 0 {
		return budgetError("the files to keep take " + commas(smallest.Tokens) + " tokens with their headings: raise the budget")
	}
	return budgetError("the budget is too small for any text: raise it")
}

// excess returns about how many tokens a result is over a limit on its tokens, or on its bytes.
func excess(r *Result, maxTokens int64, maxBytes int) int64 {
	if maxBytes > 0 {
		maxTokens = min(maxTokens, r.Tokens*int64(maxBytes)/int64(len(r.Markdown())))
	}
	return r.Tokens - maxTokens
}

// newResult describes a selection. The closing section may take notShownTokens.
func newResult(frame replyFrame, found retrieval, s *selection, notShownTokens int64) *Result {
	est := frame.budget.est
	r := &Result{
		Tool: toolName, Version: version, Schema: "contextbudget.find.v1",
		Query: frame.title, Found: !found.isMiss, Target: frame.target, Summary: summaryOf(s, frame.numFiles),
		Snippets: excerptsOf(s, found.groupsByFile), Matches: matchesOf(s), NotShown: []Pointer{}, Notes: []string{},
		MoreMatches: countMoreMatches(found.matches, s), NotSearched: frame.skipped,
	}
	notes := append([]string{moreMatchesNote(r.MoreMatches)}, found.notes...)
	if found.reportsSkipped {
		notes = append(notes, notSearchedNote(frame.skipped, found.isMiss || !found.isExact))
	}
	notes = mapped(filter(notes, func(note string) bool { return note != "" }), escapeControls)
	fits := func(pointers []Pointer) bool {
		return est.tokens(notShownMarkdown(pointers, notes))+2 <= notShownTokens
	}
	// An overview has no closing section. An exact answer has its notes even if it must cut code for them,
	// because they say what it lacks.
	if isOverview := frame.title == ""; !isOverview && (found.isExact || fits(nil)) {
		r.Notes = notes
		for _, p := range pointersOf(found, s) {
			spent := est.tokens(notShownMarkdown(r.NotShown, nil))
			if spent < shareOf(frame.budget.total, pointerShare) && fits(append(r.NotShown, p)) {
				r.NotShown = append(r.NotShown, p)
			}
		}
	}
	if frame.note != "" {
		r.Notes = append(r.Notes, escapeControls(frame.note))
	}
	r.Tokens = est.tokens(r.Markdown())
	return r
}

func summaryOf(s *selection, numFiles int) string {
	shown := filter(s.sources, (*source).isFile)
	whole := len(filter(shown, func(src *source) bool { return s.isWhole(src) && src.format != openingFormat }))
	return fmt.Sprintf("%s whole, %s in part, %s left out",
		plural(whole, "file"), commas(len(shown)-whole), commas(numFiles-len(shown)))
}

// excerptsOf returns the ranges and the outlines of a selection, the best first.
func excerptsOf(s *selection, groupsByFile bool) []Excerpt {
	byRank := map[int][]Excerpt{}
	for _, src := range s.sources {
		outline := filter(s.singleLines(src), func(l takenLine) bool { return l.heading == "" })
		if outline != nil && !s.shows(src, src.afterLicence()) {
			rank := slices.MinFunc(outline, func(a, b takenLine) int { return a.rank - b.rank }).rank
			byRank[rank] = append(byRank[rank], outlineExcerpt(src, outline))
		}
		runs, rank := s.runsIn(src), s.taken[src].rank
		switch {
		case src.isVerbatim() && src.isEmpty():
			byRank[rank] = append(byRank[rank], rangeExcerpt(src, nil, ""))
		case src.isVerbatim(): // each range is an excerpt
			for _, run := range runs {
				if !groupsByFile {
					rank = s.rankOf(src, run)
				}
				byRank[rank] = append(byRank[rank], rangeExcerpt(src, run, joined(run)))
			}
		case runs != nil || src.isEmpty(): // all of a log's or a diff's lines are one excerpt
			maxListBytes := int(s.spent) // so that a diff's list of omitted files is about a quarter of the reply
			byRank[rank] = append(byRank[rank], joinedExcerpt(src, runs, joinRuns(src, runs, maxListBytes)))
		}
	}
	return append([]Excerpt{}, slices.Concat(valuesByKey(byRank)...)...)
}

func outlineExcerpt(src *source, lines []takenLine) Excerpt {
	var text strings.Builder
	for _, l := range lines {
		fmt.Fprintf(&text, "%d%s\n", l.number, l.listedLine)
	}
	e := newExcerpt(src, formOutline, text.String())
	e.Partial = len(lines) < src.numSymbols
	return e
}

// matchesOf returns the listed lines that no range shows, list by list and file by file.
func matchesOf(s *selection) []Match {
	matches, listOrder := []Match{}, map[string]int{}
	for _, taken := range s.snippets {
		if taken.listed != nil && listOrder[taken.listed.heading] == 0 {
			listOrder[taken.listed.heading] = len(listOrder) + 1
		}
	}
	for _, src := range s.sources {
		for _, l := range s.singleLines(src) {
			if l.heading != "" && !s.isInRange(src, l.index) {
				matches = append(matches, Match{Path: src.path, Line: l.number, Name: l.owner, Text: l.text, Heading: l.heading})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return listOrder[a.Heading] - listOrder[b.Heading] })
	return matches
}

// pointersOf returns the best ranges that are not shown.
func pointersOf(found retrieval, s *selection) (pointers []Pointer) {
	var pointed []snippet
	for _, next := range sorted(found.snippets, higherScoreFirst) {
		if len(pointed) == maxPointers || next.score < found.minScore*pointerScoreShare {
			break
		}
		src := next.source
		lines := withoutBlankEnds(src.in(next.span))
		isPointed := slices.ContainsFunc(pointed, func(p snippet) bool { return p.source == src && p.overlaps(next.span) })
		hasLocation := src.isFile() && src.path != "-" && next.listed == nil && len(lines) > 0 && !lines[0].continuesLine
		if hasLocation && !isPointed && !s.shows(src, next.span) {
			pointed = append(pointed, next)
			numbers, name := numbersOf(lines), shorten(src.ownerOf(next.span).name, maxNameLength)
			pointers = append(pointers, Pointer{src.path, numbers.first, numbers.last, escapeControls(name)})
		}
	}
	return pointers
}

// countMoreMatches returns how many of each file's matching lines the selection lacks.
func countMoreMatches(matches []fileMatches, s *selection) (counts []MatchCount) {
	for _, m := range matches {
		numShown := len(filter(m.indexes, func(index int) bool { return s.has(m.source, index) }))
		if m.numLines > numShown {
			counts = append(counts, MatchCount{reportedPath(m.file.Entry), m.numLines - numShown})
		}
	}
	return counts
}

func moreMatchesNote(counts []MatchCount) string {
	if counts == nil {
		return ""
	}
	total := 0
	for _, c := range counts {
		total += c.Lines
	}
	files := mapped(first(counts, 4), func(c MatchCount) string { return fmt.Sprintf("%s (%d)", headingName(c.Path), c.Lines) })
	return fmt.Sprintf("%s more in %s, first %s. A larger budget lists more.", plural(total, "line"), plural(len(counts), "file"), strings.Join(files, ", "))
}

// notSearchedNote names what was not searched. Paths that any search tool skips, such as ignored
// files, are mentioned only if the search may have missed something.
func notSearchedNote(skipped []SkippedPath, mayHaveMissed bool) string {
	var names []string
	hasIgnored := false
	for _, p := range skipped {
		hasIgnored = hasIgnored || p.Reason == skipIgnored
		if p.isListed && (mayHaveMissed || !p.isRoutine) {
			names = append(names, p.Path)
		}
	}
	list := joinFirst(names, 5)
	if hasIgnored && mayHaveMissed {
		list = strings.TrimPrefix(list+"; what git ignores", "; ")
	}
	if list == "" {
		return ""
	}
	return "Not searched: " + list + "."
}

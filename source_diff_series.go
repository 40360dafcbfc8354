// Where a diff's changes stand in a file as it is now. The changes of a series are undone one by
// one, from the latest, because the line numbers of each hold only for its own commit.

package main

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// A series is all that a diff does to one file: one change, or one for each of several commits.
type series struct {
	changes []*fileDiff // in the diff's order
	isGuess bool        // the diff may mean another file, whose path ends alike
	shown   []span      // the file's line numbers that a hunk shows as they are now; set by locate
}

// showsAll reports whether the hunks show all of some line numbers of the file.
func (s *series) showsAll(numbers span) bool {
	i := sort.Search(len(s.shown), func(i int) bool { return s.shown[i].last >= numbers.last })
	return i < len(s.shown) && s.shown[i].holds(numbers)
}

// locate returns the line numbers that the series touches in a file. It reports whether the file
// is the new side of the latest change. If not, it takes the file for the old side of the earliest.
func (s *series) locate(diff, file *source) (locations []span, isApplied bool) {
	latestFirst := filter(s.changes, func(c *fileDiff) bool { return c.hunks != nil })
	earliestFirst := slices.Clone(latestFirst)
	slices.Reverse(earliestFirst)
	if strings.HasPrefix(diff.text(span{1, 1}), "From ") { // git format-patch
		latestFirst, earliestFirst = earliestFirst, latestFirst
	}
	r := replayChanges(diff, file, latestFirst, true)
	if !r.allAgree {
		if other := replayChanges(diff, file, earliestFirst, true); other.allAgree { // as from git log --reverse
			r = other
		}
	}
	if r.firstAgrees {
		s.shown = joinSpans(r.shown)
		return joinSpans(r.changed), true
	}
	r = replayChanges(diff, file, earliestFirst, false)
	if s.isGuess && (!r.firstAgrees || r.shown == nil) {
		return nil, true // it is another file, so there is nothing to warn of
	}
	return joinSpans(r.changed), false
}

// joinSpans sorts spans, and joins those that touch.
func joinSpans(spans []span) (all []span) {
	for _, next := range sorted(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) }) {
		if last := len(all) - 1; last >= 0 && all[last].last >= next.first-1 {
			all[last].last = max(all[last].last, next.last)
		} else {
			all = append(all, next)
		}
	}
	return all
}

// A pastLine is a line of a file at some commit.
type pastLine struct {
	text      string // trimmed
	number    int    // in the present file, where it is or where it would be
	isPresent bool
}

// A replay takes a file through some changes, backward or forward.
type replay struct {
	diff, file *source
	isBackward bool
	maxShift   int        // how far a hunk may be from the line that its header gives
	version    []pastLine // the file after the changes so far; empty if it was too large to keep

	changed, shown        []span // line numbers in the present file
	firstAgrees, allAgree bool   // the file had the lines that the changes start from
}

func replayChanges(diff, file *source, changes []*fileDiff, isBackward bool) *replay {
	const mostChanges, farthestShift = 200, 1000
	r := &replay{diff: diff, file: file, isBackward: isBackward, firstAgrees: true, allAgree: true}
	// A commit's line numbers do not count the lines that another branch has brought.
	if len(changes) > 1 || commitLine().MatchString(diff.text(span{1, 1})) {
		r.maxShift = farthestShift
	}
	for number := 1; number <= file.numLines && file.isComplete(); number++ {
		r.version = append(r.version, pastLine{strings.TrimSpace(joined(file.numbered(span{number, number}))), number, true})
	}
	for i, change := range first(changes, mostChanges) {
		r.apply(change)
		if i == 0 {
			r.firstAgrees = r.allAgree
		}
	}
	return r
}

// apply moves on to the version on the other side of a change.
func (r *replay) apply(change *fileDiff) {
	next, numCopied := make([]pastLine, 0, len(r.version)), 0
	for _, h := range change.hunks {
		from, to, numbers := 0, h.numParents, h.before
		if r.isBackward {
			from, to, numbers = to, from, h.after
		}
		lines := h.parseLines(r.diff.in(h.span))
		expected := filter(lines, func(l hunkLine) bool { return l.isOn(from) })
		start, agrees := r.search(expected, numbers)
		r.allAgree = r.allAgree && agrees
		replacement := r.readHunk(lines, start, from, to)
		if end := start + len(expected); agrees && numCopied <= start && end <= len(r.version) {
			r.noteShown(r.version[start:end])
			next, numCopied = append(append(next, r.version[numCopied:start]...), replacement...), end
		}
	}
	r.version = append(next, r.version[numCopied:]...)
}

// search returns the position of some lines that is nearest to their line numbers.
func (r *replay) search(lines []hunkLine, numbers span) (start int, isFound bool) {
	start = max(numbers.first-1, 0)
	if numbers.size() == 0 { // an empty side gives the line before it
		start = numbers.first
	}
	const fewestToShift = 3 // fewer lines could be found anywhere
	for shift := 0; shift == 0 || shift <= r.maxShift && len(lines) >= fewestToShift; shift++ {
		for _, at := range []int{start + shift, start - shift} {
			if at >= 0 && r.hasAt(at, lines) {
				return at, true
			}
		}
	}
	return start, !r.file.isComplete()
}

// hasAt allows for lines that are cut or masked.
func (r *replay) hasAt(start int, lines []hunkLine) bool {
	for i, l := range lines {
		inFile, inDiff := r.lineAt(start+i).text, strings.TrimSpace(l.code)
		if !strings.HasPrefix(inFile, inDiff) && !containsAny(inFile, maskMark) && !containsAny(inDiff, maskMark) {
			return false
		}
	}
	return true
}

// lineAt returns a line of the version. Past its end, the numbers go on.
func (r *replay) lineAt(position int) pastLine {
	if position < len(r.version) {
		return r.version[position]
	}
	return pastLine{number: lastItem(r.version).number + position - len(r.version) + 1}
}

// readHunk notes the lines that a hunk changes, given where its side from starts. It returns its side to.
func (r *replay) readHunk(lines []hunkLine, position, from, to int) (other []pastLine) {
	for _, l := range lines {
		at := r.lineAt(position)
		if l.sign() != ' ' {
			r.changed = append(r.changed, span{at.number, at.number})
		}
		if l.isOn(from) {
			position++
		} else {
			at = pastLine{text: strings.TrimSpace(l.code), number: at.number}
		}
		if l.isOn(to) {
			other = append(other, at)
		}
	}
	return other
}

// noteShown notes the runs of a hunk's lines that the present file still has.
func (r *replay) noteShown(lines []pastLine) {
	for i, l := range lines {
		switch {
		case !l.isPresent:
		case i > 0 && lines[i-1].isPresent && lines[i-1].number == l.number-1:
			r.shown[len(r.shown)-1].last = l.number
		default:
			r.shown = append(r.shown, span{l.number, l.number})
		}
	}
}

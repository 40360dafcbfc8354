// The one loop, which takes picks by falling worth while their new lines fit, and the
// Markdown that follows from the lines that were taken. The two stand together because
// a heading costs tokens too.

package main

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A draft is the lines that have been taken so far.
type selection struct {
	est      Estimator
	spent    float64 // in tokens
	snippets []snippet
	sources  []*source // in the order of their first picks

	// Each by the number of the pick that took it, from 1:
	ranks              map[*source]int
	inRun, singleLines map[lineOf]int

	// listTitle heads the lone lines of all files. With none, each file's are its outline.
	listTitle func(lines, files int) string
}

// An offer is all that a text could hold.
type retrieval struct {
	whole, task, snippets []snippet // what has to be there, the need itself, and the rest
	minScore              float64   // the worth below which a pick is not shown, but may be pointed at
	listTitle             func(lines, files int) string
	count                 func(*selection) string // says how many of a lookup's lines are not shown
	notes                 []string
}

type lineOf struct {
	*source
	index int
}

// pack returns a draft in which some picks alone have so many tokens.
func pack(est Estimator, snippets []snippet, room int64) *selection {
	d := &selection{est: est, ranks: map[*source]int{}, inRun: map[lineOf]int{}, singleLines: map[lineOf]int{}}
	d.take(snippets, room)
	return d
}

// taken returns the picks that found room, all at one worth.
func (d *selection) taken(score float64) []snippet {
	snippets := slices.Clone(d.snippets)
	for i := range snippets {
		snippets[i].score = score
	}
	return snippets
}

// keepBest gives up all of a text but the picks that so many tokens would take.
func keepBest(est Estimator, t *source, snippets []snippet, room int64) {
	d := pack(est, snippets, room)
	t.retain(func(l *line) bool { return d.has(t, l.index) })
}

// take spends up to so many tokens in all.
func (d *selection) take(snippets []snippet, room int64) {
	for _, p := range sorted(snippets, higherScoreFirst) {
		left := float64(room) - d.spent
		if left < 1 {
			return
		}
		lines, cost := d.costOf(p, left)
		if cost > left || lines == nil && (p.numIndexes > 0 || d.ranks[p.source] > 0) {
			continue
		}
		d.spent += cost
		d.snippets = append(d.snippets, p)
		taken := d.inRun
		if p.entry != "" {
			taken = d.singleLines
		}
		for _, index := range lines {
			taken[lineOf{p.source, index}] = len(d.snippets)
		}
		if d.ranks[p.source] == 0 {
			d.ranks[p.source] = len(d.snippets)
			d.sources = append(d.sources, p.source)
		}
	}
}

// costOf returns the new lines of a pick and what they add. It gives up past the most.
func (d *selection) costOf(p snippet, most float64) (added []int, cost float64) {
	const numbering = 3 // tokens, about
	isFirst := d.ranks[p.source] == 0
	if p.entry != "" {
		switch {
		case d.has(p.source, p.first):
			return nil, 0
		case isFirst && d.listTitle != nil:
			cost = d.est.price(p.source.name + "\n")
		case isFirst:
			cost = d.est.price(fenced(p.source.name+p.note("outline of", "", true), "", ""))
		}
		return []int{p.first}, cost + numbering + d.est.price(p.entry)
	}
	for _, s := range []span{d.widened(p.source, p.lead), d.widened(p.source, p.span)} {
		lines, count := p.in(s), len(added)
		isJoined := d.isInRun(p.source, s.first-1) || d.isInRun(p.source, s.last+1) ||
			count > 0 && added[count-1] >= s.first-1
		for i := 0; i < len(lines) && cost <= most; i++ {
			if d.isInRun(p.source, lines[i].index) {
				isJoined = true
			} else {
				added, cost = append(added, lines[i].index), cost+d.est.price(lines[i].text)
			}
		}
		switch {
		case isJoined || len(added) == count && p.numIndexes > 0:
		case p.isRanged() || isFirst && count == 0:
			cost += d.est.price(fenced(p.heading(lines, isFirst, ""), p.source.name, ""))
		default:
			cost += numbering
		}
	}
	return added, cost
}

// price is for a part of a text, so it is not rounded.
func (e Estimator) price(text string) float64 { return float64(e.costOf(text)) / unit * e.Scale }

// widened closes a gap to the next run if that takes less than a heading would, and one
// of blank lines to an end of the text.
func (d *selection) widened(t *source, s span) span {
	const gapLines = 7
	gapBytes := 0
	if t.isRanged() {
		gapBytes = 100
	}
	reach := func(end, step int) int {
		for at, size := end+step, 0; end > 0 && (at-end)*step <= gapLines+1 && size <= gapBytes; at += step {
			next := t.in(span{at, at})
			switch {
			case d.isInRun(t, at), (at < 1 || at > t.numIndexes) && size == 0:
				return at - step
			case len(next) == 0:
				return end
			}
			size += len(next[0].trimmed())
		}
		return end
	}
	return span{reach(s.first, -1), reach(s.last, 1)}
}

func (d *selection) isInRun(t *source, index int) bool { return d.inRun[lineOf{t, index}] > 0 }

// has holds for a lone line too.
func (d *selection) has(t *source, index int) bool {
	return d.isInRun(t, index) || d.singleLines[lineOf{t, index}] > 0
}

// shows reports whether a span starts and ends in a run.
func (d *selection) shows(t *source, s span) bool {
	return d.isInRun(t, s.first) && d.isInRun(t, s.last)
}

// runsIn returns the runs of lines that are taken of a text, in their order.
func (d *selection) runsIn(t *source) (runs [][]line) {
	start := 0
	for i, l := range t.lines {
		if !d.isInRun(t, l.index) {
			start = i + 1
		} else if !d.isInRun(t, l.index+1) {
			runs, start = append(runs, t.lines[start:i+1]), i+1
		}
	}
	return runs
}

func (d *selection) isWhole(t *source) bool {
	return len(slices.Concat(d.runsIn(t)...)) == t.numIndexes
}

// rankOf returns that of the best pick in a run.
func (d *selection) rankOf(t *source, run []line) int {
	rank := math.MaxInt
	for _, l := range run {
		rank = min(rank, d.inRun[lineOf{t, l.index}])
	}
	return rank
}

func (d *selection) bestRunsFirst(t *source) [][]line {
	return bestFirst(d.runsIn(t), func(run []line) int { return -d.rankOf(t, run) })
}

// listedLines numbers those of a text. A list leaves out what a run shows.
func (d *selection) listedLines(t *source) (entries []string, rank int) {
	rank = math.MaxInt
	for _, l := range t.lines {
		if by := d.singleLines[lineOf{t, l.index}]; by > 0 && !(d.listTitle != nil && d.isInRun(t, l.index)) {
			entries, rank = append(entries, strconv.Itoa(l.number)+d.snippets[by-1].entry+"\n"), min(rank, by)
		}
	}
	return entries, rank
}

// markdown shows all that was taken, the best first.
func (d *selection) markdown() string {
	sections := map[int]string{} // by rank
	list, listed, files, listRank := "", 0, 0, math.MaxInt
	for _, t := range d.sources {
		entries, rank := d.listedLines(t)
		isOutline := entries != nil && d.listTitle == nil && !d.shows(t, t.pastLicence())
		if isOutline {
			body := strings.Join(entries, "")
			note := t.note("outline of", body, true, inPart(len(entries) < t.numSymbols)...)
			sections[rank] = fenced(t.name+note, "", body)
		} else if entries != nil && d.listTitle != nil {
			list += t.name + "\n " + strings.Join(entries, " ")
			listed, files, listRank = listed+len(entries), files+1, min(listRank, rank)
		}
		if runs := d.runsIn(t); !t.isRanged() && runs != nil || t.numIndexes == 0 {
			body := t.join(runs, int(d.spent))
			sections[d.ranks[t]] += fenced(t.heading(slices.Concat(runs...), true, body), t.language(), body)
			continue
		}
		for i, run := range d.bestRunsFirst(t) {
			body := joined(run)
			sections[d.rankOf(t, run)] += fenced(t.heading(run, i == 0 && !isOutline, body), t.name, body)
		}
	}
	if listed > 0 {
		sections[listRank] = fenced(d.listTitle(listed, files), "", list)
	}
	return strings.Join(inOrder(sections), "")
}

// isRanged reports whether each run of a text has a fence of its own, with its lines' numbers.
func (t *source) isRanged() bool { return t.form == "" && t.sha256 != "" }

// join puts the runs of a text that is not shown as ranges into one fence.
func (t *source) join(runs [][]line, room int) (body string) {
	switch {
	case len(runs) == 1 && len(runs[0]) == t.numIndexes:
		return joined(t.lines)
	case t.format == logFormat:
		return t.folded(runs)
	case t.format == diffFormat:
		return t.hunks(runs, room)
	}
	for _, run := range runs {
		if run[0].index > 1 {
			body += "…\n"
		}
		body += endLine(joined(run))
	}
	return body
}

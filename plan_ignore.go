// A plan as an ignore file: patterns that leave exactly the files that the plan keeps.

package main

import (
	"fmt"
	"slices"
	"strings"
)

// An ignoreFile is groups of patterns, each under a comment.
type ignoreFile []ignoreGroup

type ignoreGroup struct {
	comment  string
	patterns []string
}

func (f ignoreFile) patterns() []string {
	patterns := []string{}
	for _, group := range f {
		patterns = append(patterns, group.patterns...)
	}
	return patterns
}

func (f ignoreFile) lines() (lines []string) {
	for i, group := range f {
		if i > 0 {
			lines = append(lines, "")
		}
		for line := range strings.SplitSeq(group.comment, "\n") {
			lines = append(lines, "# "+line)
		}
		lines = append(lines, group.patterns...)
	}
	return lines
}

// ignoreFileOf names what a plan leaves out. If the plan cuts the source itself, it names what stays
// instead, provided that this takes fewer patterns.
func ignoreFileOf(p *plan) ignoreFile {
	counts := p.after.Counts
	kept := filter(p.after.entries, (*Entry).isCounted)
	// No tool reads the directory .git, so it needs no pattern.
	rest := filter(p.after.entries, func(e *Entry) bool { return !e.isCounted() && !(e.isDir && e.base() == ".git") })
	heading := ignoreGroup{comment: fmt.Sprintf("Leaves %s of %s tokens in %s, %s.", commas(counts.TotalTokens),
		commas(p.corpus.report.Counts.TotalTokens), plural(counts.Files, "file"), p.corpus.est.method().phrase)}
	excluded := coverEntries(rest, kept, false)
	cutsSource := slices.ContainsFunc(p.dropped, func(x exclusion) bool {
		return x.file.category == sourceCategory && !x.file.is(noiseKinds) && x.reason != likelySecret
	})
	if cutsSource {
		if patterns := patternsForWhatStays(kept, rest); len(patterns) < excluded.size() {
			heading.comment += "\nThis file names what stays. It is for a tool that builds prompts, and not for .gitignore."
			heading.patterns = patterns
			return ignoreFile{heading}
		}
	}
	return append(ignoreFile{heading}, groupByReason(excluded)...)
}

// patternsForWhatStays excludes every file, and then brings back the kept files. Tests often lie beside
// the source, so the patterns that bring it back may match tests, which are then excluded again.
func patternsForWhatStays(kept, rest []*Entry) []string {
	isTest := func(e *Entry) bool { return e.is(kindTest) && !e.isDir }
	staying := coverEntries(kept, filter(rest, func(e *Entry) bool { return !isTest(e) }), true)
	patterns := mapped(staying.globs, func(g glob) string { return "!" + g.pattern(true) })
	patterns = append([]string{"*", "!*/"}, slices.Sorted(slices.Values(patterns))...)
	soFar := compilePatterns(mapped(patterns, foldPattern))
	broughtBack := filter(rest, func(e *Entry) bool { return isTest(e) && !soFar.matches(lowerASCII(e.Path), 0, false) })
	return append(patterns, ignoreFile(groupByReason(coverEntries(broughtBack, kept, false))).patterns()...)
}

// groupByReason puts each pattern under the reason for which most of its tokens were dropped.
func groupByReason(c cover) (groups []ignoreGroup) {
	const notCounted = "not counted: binary files, links, and whatever the scan skipped"
	patterns, tokens := map[string][]string{}, map[string]int64{}
	for i, g := range c.globs {
		byReason, sum := map[string]int64{}, int64(0)
		for _, e := range filter(c.matched[i], func(e *Entry) bool { return e.dropped != nil }) {
			byReason[e.dropped.Step] += e.Tokens
			sum += e.Tokens
		}
		reason := append(bestFirst(sortedKeys(byReason), func(reason string) int64 { return byReason[reason] }), notCounted)[0]
		patterns[reason], tokens[reason] = append(patterns[reason], g.pattern(false)), tokens[reason]+sum
	}
	for _, reason := range append(slices.Clip(dropReasons), notCounted) {
		comment := reason + ": saves " + commas(tokens[reason]) + " tokens"
		group := ignoreGroup{comment, slices.Sorted(slices.Values(patterns[reason]))}
		if reason == notCounted {
			group.comment = reason
		}
		if len(group.patterns) > 0 {
			groups = append(groups, group)
		}
	}
	if c.exceptions != nil {
		groups = append(groups, ignoreGroup{"but keep", mapped(c.exceptions, func(e *Entry) string {
			return "!" + glob{form: onePath, suffix: e.Path}.pattern(false)
		})})
	}
	return groups
}

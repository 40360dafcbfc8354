// What --emit hands to another program: a plan's text, paths or patterns.

package main

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// An emission is what goes to standard output, with notes for whoever runs it.
type emission struct {
	text  []byte
	notes []string
	fits  bool
	err   error
}

var emitForms = []string{"text", "files", "ignore"}

func emit(form string, section *planSection) emission {
	p := section.facts
	var out emission
	if form == "text" {
		out = emitText(p)
	} else {
		out = emitLines(form, p.after)
	}
	if !out.fits {
		return out
	}
	for _, r := range filter(section.risks, func(r risk) bool { return r.told == onStderrToo }) {
		out.notes = append(out.notes, r.sentence)
	}
	for _, f := range filter(p.after.Findings, isChangedFile) {
		out.notes = append(out.notes, f.File+" "+f.Message)
	}
	return out
}

func emitText(p *plan) emission {
	if p.noText != nil {
		return emission{notes: []string{fmt.Sprintf("nothing emitted: %v; raise --budget", p.noText)}}
	}
	note := fmt.Sprintf("%s of %s tokens by %s: %s",
		commas(p.lib.est.tokens(p.text)), commas(p.lib.budget), estimatorName(p.lib.est), p.counts)
	if len(p.ranked) == 0 {
		note += prefixed("; not counted: ", notCounted(p.before.Counts.Skipped))
	}
	if !p.hasModel {
		note += "; Claude or Gemini needs --model"
	}
	return emission{text: []byte(p.text), notes: []string{note}, fits: true}
}

func emitLines(form string, kept *Report) (out emission) {
	if kept.Verdict == OverBudget {
		note := fmt.Sprintf("nothing emitted: no plan fits, as %s tokens would have to stay; --emit text takes parts of files",
			commas(kept.Counts.TotalTokens))
		return emission{notes: []string{note}}
	}
	var lines []string
	if form == "ignore" {
		lines = ignorePatterns(kept.entries)
	} else {
		lines, out.err = keptPaths(kept.entries)
	}
	for _, line := range lines {
		if strings.Contains(line, "\n") {
			out.err = fmt.Errorf("nothing emitted: a line cannot hold the newline in %s; use --json", line)
		}
		out.text = append(out.text, line+"\n"...)
	}
	out.fits = true
	return out
}

func keptPaths(entries []*Entry) (paths []string, err error) {
	for _, e := range filter(entries, (*Entry).isCounted) {
		if e.from.isStdin {
			return nil, errors.New("nothing emitted: standard input has no path")
		}
		name := filepath.ToSlash(e.disk())
		if !strings.Contains(name, "/../") { // cleaning would misread link/..
			name = path.Clean(name)
		}
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		paths = append(paths, name)
	}
	return paths, nil
}

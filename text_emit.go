// What --emit hands to another program: a plan's text, paths or patterns.

package main

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// An output is what goes to standard output, with notes for whoever runs it.
type output struct {
	text  []byte
	notes []string
	fits  bool
}

var emitForms = []string{"text", "files", "ignore"}

func emit(form string, section *planSection) (out output, err error) {
	p := section.facts
	if form == "text" {
		out = emitText(p)
	} else {
		out, err = emitLines(form, p.after)
	}
	if !out.fits {
		return out, err
	}
	out.notes = append(out.notes, section.risks.warnings...)
	for _, f := range filter(p.after.Findings, isChangedFile) {
		out.notes = append(out.notes, f.File+" "+f.Message)
	}
	return out, nil
}

func emitText(p *plan) output {
	if p.noText != nil {
		return output{notes: []string{fmt.Sprintf("nothing emitted: %v; raise --budget", p.noText)}}
	}
	note := fmt.Sprintf("%s of %s tokens by %s: %s",
		commas(p.lib.est.tokens(p.text)), commas(p.lib.budget), estimatorName(p.lib.est), p.counts)
	if len(p.ranked) == 0 {
		note += prefixed("; not counted: ", notCounted(p.before.Counts.Skipped))
	}
	if !p.hasModel {
		note += "; Claude or Gemini needs --model"
	}
	return output{text: []byte(p.text), notes: []string{note}, fits: true}
}

func emitLines(form string, kept *Report) (out output, err error) {
	if kept.Verdict == OverBudget {
		note := fmt.Sprintf("nothing emitted: no plan fits, as %s tokens would have to stay; --emit text takes parts of files",
			commas(kept.Counts.TotalTokens))
		return output{notes: []string{note}}, nil
	}
	var lines []string
	if form == "ignore" {
		lines = ignorePatterns(kept.entries)
	} else if lines, err = keptPaths(kept.entries); err != nil {
		return output{}, err
	}
	for _, line := range lines {
		if strings.Contains(line, "\n") {
			return output{}, fmt.Errorf("nothing emitted: a line cannot hold the newline in %s; use --json", line)
		}
		out.text = append(out.text, line+"\n"...)
	}
	out.fits = true
	return out, nil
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

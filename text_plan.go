// A plan as people read it, and as --emit hands it to another program.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// plan gives the answer first, and then a line or so under each of seven headings.
func (p *page) plan(doc *document, v view) {
	pl, facts, c := doc.Plan, doc.Plan.facts, doc.Counts
	p.verdict(doc.Report, "kept in "+plural(c.Files, "file"), v)
	p.readFirst(facts)
	p.kept(facts, v)
	p.oversized(pl.Oversized)

	p.heading("CONTEXT PLAN")
	if facts.need == nil {
		p.section("Need", "none given, so files go by kind and importance.")
	} else {
		p.section("Need", "%q, by its words alone.", shorten(facts.need.title, 120))
	}
	before := facts.before.Counts
	p.section("Sources", "%s tokens in %s%s.", commas(before.TotalTokens),
		plural(before.Files, "file"),
		prefixed("; not counted: ", notCounted(before.Skipped)))
	p.section("Reduction", "%s.", reduction(pl, v))
	p.section("Exact evidence retained", "%s.", plural(c.Files, "file")+", whole and unchanged")
	p.section("Retrieval trigger", "%s.", retrieval(pl))
	p.section("Expected benefit", "%s tokens saved.", commas(pl.SavedTokens))
	p.section("Integrity risk", "%s", strings.Join(pl.Risks, " "))
	p.findings(filter(doc.Findings, isChangedFile))
	if doc.List != nil {
		p.list(doc.List)
	}
}

// readFirst gives each file a line, with its name in full, to be opened.
func (p *page) readFirst(facts *plan) {
	var paths []string
	lines := map[string][]string{}
	for _, r := range facts.readFirst {
		if lines[r.Path] == nil {
			paths = append(paths, r.Path)
		}
		lines[r.Path] = append(lines[r.Path], rangeOf(r))
	}
	tooBig := namesOf(facts.after.entries, func(e *Entry) bool { return facts.isLeftOut(e) && facts.records[e].text != nil })
	label := "Read first: "
	for _, path := range paths {
		note := ""
		if slices.Contains(tooBig, path) {
			note = " (not kept whole)"
		}
		p.line("%s%s:%s%s", label, path, strings.Join(lines[path], ","), note)
		label = "  "
	}
}

// kept names each kept file that the reading list does not, while they are few,
// and otherwise their directories.
func (p *page) kept(facts *plan, v view) {
	title, room := "Kept", 600 // characters for names
	if facts.readFirst != nil {
		title = "Also kept"
		room = 1600
	}
	var names []string
	for _, f := range filter(facts.ranked, (*file).isKept) {
		name := escape(f.Path)
		if room >= 0 && !slices.ContainsFunc(facts.readFirst, func(r lineRange) bool {
			return r.Path == name
		}) {
			names = append(names, name)
			room -= len(name) + 2
		}
	}
	if room >= 0 && names != nil {
		p.section(title, "%s", strings.Join(names, ", "))
	} else if room < 0 {
		groups := facts.after.groups
		p.ranking("Kept, by directory", first(groups, v.rows()), len(groups),
			facts.after.Counts.TotalTokens)
	}
}

func (p *page) oversized(files []oversizedRow) {
	for _, f := range first(files, 3) {
		var ranges []string
		for _, r := range f.Ranges {
			ranges = append(ranges, rangeOf(r))
		}
		p.section("Too big, and has to stay", "%s (%s, %s tokens). %.0f%% of its %s repeat a shape; "+
			"without them it is %s tokens. Ranges that fit: %s. %s",
			shorten(f.Path, 60), f.Kind, commas(f.Tokens), math.Floor(100*f.RepeatedShare),
			plural(f.Lines, "line"),
			commas(f.TokensWithoutRepeats), cmp.Or(joinFirst(ranges, 6), "none"), f.Advice)
	}
	p.more(2, len(files)-3)
}

func rangeOf(r lineRange) string { return fmt.Sprintf("%d-%d", r.StartLine, r.EndLine) }

// reduction names the steps from the last to the first, as the last ones hurt most.
func reduction(s *planSection, v view) string {
	if len(s.Steps) == 0 && s.facts.after.Verdict == WithinBudget {
		return "it fits as it is, no reduction needed"
	}
	var cuts []string
	for _, step := range slices.Backward(s.Steps) {
		if step.Tokens > 0 {
			cuts = append(cuts, fmt.Sprintf("%s (%s)", step.What, commas(step.Tokens)))
		}
	}
	if s.facts.need != nil && v.top == 0 {
		return "left out " + joinFirst(cuts, 2)
	}
	return cmp.Or(prefixed("left out ", joinFirst(cuts, v.rows())), "none")
}

// retrieval names the groups that lose most.
func retrieval(s *planSection) string {
	var places []string
	for _, g := range s.LeftOut {
		places = append(places, cmp.Or(strings.TrimSuffix(g.Path, "."), "the top directory"))
	}
	return cmp.Or(prefixed("plan again if the work reaches what is left out of ", joinFirst(places, 3)), "none")
}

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
	out.notes = slices.Concat(out.notes, section.warnings, changeNotes(p))
	return out, nil
}

// reply is find's output. As for grep, no match is no failure, and has a status of its own.
func reply(p *plan) (out output, err error) {
	if p.noText != nil {
		return out, fmt.Errorf("%w: raise --budget", p.noText)
	}
	return output{text: []byte(p.text), notes: changeNotes(p), fits: !p.isMiss}, nil
}

func changeNotes(p *plan) (notes []string) {
	for _, f := range changedFiles(p.files) {
		notes = append(notes, f.File+" "+f.Message)
	}
	return notes
}

func emitText(p *plan) output {
	if p.noText != nil {
		return output{notes: []string{fmt.Sprintf("nothing emitted: %v; raise --budget", p.noText)}}
	}
	note := fmt.Sprintf("%s of %s tokens by %s: %s",
		commas(p.est.tokens(p.text)), commas(p.budget), estimatorName(p.est), p.counts)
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

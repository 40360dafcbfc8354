// A plan as people read it, and as --emit hands it to another program.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// plan gives the answer first, and then a line or so under each of seven headings.
func (p *page) plan(doc *document) {
	s, facts, c := doc.Plan, doc.Plan.facts, doc.Counts
	p.verdict(doc, "kept in "+plural(c.Files, "file"))
	p.readFirst(s.ReadFirst)
	p.kept(doc)
	for _, f := range first(s.Oversized, 3) {
		p.say("Too big, and has to stay: ", fmt.Sprintf(
			"%s (%s, %s tokens, or %s without the lines that repeat a shape). Ranges that fit: %s. %s",
			p.name(f.Path), f.Kind, commas(f.Tokens), commas(f.TokensWithoutRepeats),
			cmp.Or(joinFirst(rangeNames(f.Ranges), 6), "none"), f.Advice))
	}

	need := "none given, so files go by kind and importance."
	if facts.need != nil {
		need = fmt.Sprintf("%q, by its words alone.", shorten(facts.need.title, 120))
	}
	var cuts, places []string
	for _, step := range slices.Backward(s.Steps) { // the last ones hurt most
		cuts = append(cuts, fmt.Sprintf("%s (%s)", step.What, commas(step.Tokens)))
	}
	for _, g := range s.LeftOut {
		places = append(places, cmp.Or(strings.TrimSuffix(g.Path, "."), "the top directory"))
	}
	reduction := prefixed("left out ", joinFirst(cuts, p.rows()))
	if cuts == nil && doc.Verdict == WithinBudget {
		reduction = "it fits as it is, no reduction needed"
	}
	retrieval := prefixed("plan again if the work reaches what is left out of ", joinFirst(places, 3))
	p.gap()
	p.line("CONTEXT PLAN")
	p.say("Need: ", need)
	p.say("Sources: ", fmt.Sprintf("%s tokens in %s%s.", commas(s.BeforeTokens), plural(s.BeforeFiles, "file"),
		prefixed("; not counted: ", notCounted(facts.before.Counts.Skipped))))
	p.say("Reduction: ", cmp.Or(reduction, "none")+".")
	p.say("Exact evidence retained: ", plural(c.Files, "file")+", whole and unchanged.")
	p.say("Retrieval trigger: ", cmp.Or(retrieval, "none")+".")
	p.say("Expected benefit: ", commas(s.SavedTokens)+" tokens saved.")
	p.say("Integrity risk: ", strings.Join(s.Risks, " "))
	p.findings(changedFiles(facts.files))
	p.list(doc.List)
}

// readFirst gives each file a line, with its name in full, to be opened.
func (p *page) readFirst(ranges []lineRange) {
	for label := "Read first: "; len(ranges) > 0; label = "  " {
		own := filter(ranges, func(r lineRange) bool { return r.Path == ranges[0].Path })
		p.line(label + own[0].Path + ":" + strings.Join(rangeNames(own), ","))
		ranges = ranges[len(own):]
	}
}

func rangeNames(ranges []lineRange) (all []string) {
	for _, r := range ranges {
		all = append(all, fmt.Sprintf("%d-%d", r.StartLine, r.EndLine))
	}
	return all
}

// kept names the files while they are few, and otherwise their directories.
func (p *page) kept(doc *document) {
	const few = 30
	if doc.Counts.Files > few {
		p.ranking("Kept, by directory", doc.groups, len(doc.groups), doc.Counts.TotalTokens)
		return
	}
	var names []string
	for _, f := range filter(doc.Plan.facts.ranked, (*file).isKept) {
		names = append(names, escape(f.Path))
	}
	p.say("Kept: ", strings.Join(names, ", "))
}

// An output is what goes to standard output, with notes for whoever runs it.
type output struct {
	text  []byte
	notes []string
	fits  bool
}

func emit(form string, section *planSection) (out output, err error) {
	p := section.facts
	switch {
	case p.noText != nil:
		return output{notes: []string{"nothing emitted: " + p.noText.Error()}}, nil
	case form == "text":
		note := fmt.Sprintf("%s of %s tokens by %s: %s", commas(p.est.tokens(p.text)), commas(p.budget), estimatorName(p.est), p.counts)
		if !p.hasModel {
			note += "; Claude or Gemini needs --model"
		}
		out = output{text: []byte(p.text), notes: []string{note}}
	case p.after.Verdict == OverBudget:
		return output{notes: []string{"nothing emitted: no plan fits, as " + commas(p.after.Counts.TotalTokens) +
			" tokens would have to stay; --emit text takes parts of files"}}, nil
	default:
		out.text, err = emitLines(form, p.after.entries)
	}
	return output{out.text, slices.Concat(out.notes, section.warnings, changeNotes(p)), true}, err
}

// reply is find's output. As for grep, no match is no failure, and has a status of its own.
func reply(p *plan) (output, error) {
	return output{[]byte(p.text), changeNotes(p), !p.isMiss}, p.noText
}

func changeNotes(p *plan) (notes []string) {
	for _, f := range changedFiles(p.files) {
		notes = append(notes, f.File+" "+f.Message)
	}
	return notes
}

func emitLines(form string, entries []*Entry) (text []byte, err error) {
	lines := ignorePatterns(entries)
	if form == "files" {
		lines, err = keptPaths(entries)
	}
	for _, line := range lines {
		if strings.Contains(line, "\n") {
			return nil, fmt.Errorf("nothing emitted: a line cannot hold the newline in %s; use --json", line)
		}
		text = append(text, line+"\n"...)
	}
	return text, err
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

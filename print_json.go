// A result as JSON has it: the report, and the sections that commands add, and its
// abridgement to a size that hosts show whole.

package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// A document is a report with the sections that a command adds to it.
type document struct {
	*Report
	Baseline *baseline    `json:"baseline,omitempty"`
	OwnList  *List        `json:"list,omitempty"` // the report's own, but after the baseline
	Plan     *planSection `json:"plan,omitempty"`
	Session  *session     `json:"session,omitempty"`
	Omitted  *omitted     `json:"omitted,omitempty"`

	unchecked error // why a gate can neither pass nor fail
}

// A planSection is a plan as JSON has it. The report around it is on what is kept.
type planSection struct {
	Schema        string         `json:"schema"`
	Need          string         `json:"need"`
	BeforeVerdict string         `json:"beforeVerdict"`
	BeforeFiles   int            `json:"beforeFiles"`
	BeforeTokens  int64          `json:"beforeTokens"`
	SavedTokens   int64          `json:"savedTokens"`
	Steps         []planStep     `json:"steps"`
	ReadFirst     []lineRange    `json:"readFirst"`
	LeftOut       []leftOutRow   `json:"leftOut"`
	Oversized     []oversizedRow `json:"oversized"`
	Risks         []string       `json:"risks"`
	Exclude       []string       `json:"exclude,omitzero"`
	Confidence    *float64       `json:"confidence,omitempty"`

	facts *plan // what the other forms of output are made from
}

type planStep struct {
	Rung   string `json:"rung"`
	What   string `json:"what"`
	Files  int    `json:"files"`
	Tokens int64  `json:"tokens"`
}

type leftOutRow struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Tokens int64  `json:"tokens"`
}

// An oversizedRow is a file that has to be kept, and does not fit.
type oversizedRow struct {
	Path                 string      `json:"path"`
	Kind                 string      `json:"kind"`
	Tokens               int64       `json:"tokens"`
	Lines                int         `json:"lines"`
	RepeatedShare        float64     `json:"repeatedShare"`
	TokensWithoutRepeats int64       `json:"tokensWithoutRepeats"`
	Ranges               []lineRange `json:"ranges"`
	Advice               string      `json:"advice"`
}

// planDocument groups what is left out by directories of the given depth.
func planDocument(p *plan, depth int) *document {
	s := &planSection{
		Schema:        "contextbudget.plan.v1",
		BeforeVerdict: p.before.Verdict,
		BeforeFiles:   p.before.Counts.Files,
		BeforeTokens:  p.before.Counts.TotalTokens,
		SavedTokens:   p.before.Counts.TotalTokens - p.after.Counts.TotalTokens,
		Steps:         stepsOf(p),
		ReadFirst:     append([]lineRange{}, p.readFirst...),
		LeftOut:       []leftOutRow{},
		Oversized:     []oversizedRow{},
		Exclude:       []string{},
		facts:         p,
		Risks:         append(warningsOf(p), estimateRisk(p)),
	}
	if n := p.query; n != nil {
		s.Need = strings.TrimSpace(joined(n.input.lines))
		confidence := math.Round(100*p.confidence()) / 100
		s.Confidence = &confidence
	}
	gone := filter(p.after.entries, func(e *Entry) bool { return e.origin != nil })
	for _, g := range groupBy(gone, func(e *Entry) string { return e.group(depth) }) {
		s.LeftOut = append(s.LeftOut, leftOutRow{g.Path, g.Files, g.Tokens})
	}
	for _, f := range p.oversized {
		s.Oversized = append(s.Oversized, oversizedRowOf(f))
	}
	for _, pattern := range ignorePatterns(p.after.entries) {
		s.Exclude = append(s.Exclude, escapeInvalid(pattern))
	}

	return &document{Report: p.after, Plan: s}
}

// stepsOf gathers the files that went by their reasons, in the order of the stages.
func stepsOf(p *plan) []planStep {
	steps, byReason := []planStep{}, map[string][]*file{}
	for _, f := range p.files {
		byReason[f.dropReason] = append(byReason[f.dropReason], f)
	}
	add := func(rung string, reasons ...string) {
		for _, reason := range reasons {
			if files := byReason[reason]; files != nil {
				steps = append(steps, planStep{rung, reason, len(files), sumTokens(files)})
			}
		}
	}
	add("prevent", likelySecret)
	for _, w := range noiseCategories {
		add("prevent", w.what)
	}
	add("filter", duplicate, noMatch, weakMatch, weakerMatch)
	for _, t := range categories {
		add("filter", t.what)
	}
	return steps
}

func oversizedRowOf(f *file) oversizedRow {
	c := f.splitter
	row := oversizedRow{
		Path:                 escape(f.Path),
		Kind:                 c.format.kind,
		Tokens:               f.Tokens,
		Lines:                f.numLines,
		RepeatedShare:        float64(1000*c.repeats/max(f.numLines, 1)) / 1000,
		TokensWithoutRepeats: c.est.round(c.uniqueCost),
		Ranges:               append([]lineRange{}, c.ranges...),
		Advice:               "Read it a range at a time.",
	}
	if c.format == proseFormat || c.format == logFormat {
		row.Advice = "Read it a range at a time, or have a model summarize each range; no saving is claimed for that."
	}
	if c.overlong > 0 {
		row.Advice += fmt.Sprintf(" The ranges lack %s too long to fit alone.", plural(c.overlong, "line"))
	}
	return row
}

// warningsOf says what could go wrong for whoever follows a plan, the gravest first.
func warningsOf(p *plan) (warnings []string) {
	warn := func(what string, names []string) {
		if names != nil {
			warnings = append(warnings, what+" "+joinFirst(names, 12)+".")
		}
	}
	where := func(applies func(*file) bool) []string {
		return namesOf(p.before.entries, func(e *Entry) bool { return e.isCounted() && applies(p.records[e]) })
	}
	warn("Likely secrets are KEPT, as you named them:", where(func(f *file) bool {
		return !p.forText && f.isPinned() && p.exposesSecret(f)
	}))
	warn("Likely secrets are masked in", p.masked)
	warn("Likely secrets are left out:", where(p.isPrivate))
	source := inCategory(p.ranked, sourceCategory)
	if kept, all := sumTokens(filter(source, (*file).isKept)), sumTokens(source); p.query == nil && kept < all {
		warnings = append(warnings,
			"Only "+percent(min(100*kept, 99*all), 100*all)+` of the source is kept: add --need "words", or plan a subdirectory.`)
	}
	warn("Unreadable, so left out unmeasured:", namesOf(p.before.entries, func(e *Entry) bool { return e.err != nil }))
	warn("Over the size limit, so left out unmeasured:",
		namesOf(p.before.entries, func(e *Entry) bool { return e.largeText }))
	warn("On the skip list, but may be source (name one as a path to plan it):", namesOf(p.before.entries, mayBeSource))
	if p.query != nil && p.query.unused > 0 {
		warnings = append(warnings,
			"The need is long: its "+commas(p.query.unused)+" least used words were not searched for.")
	}
	if c := p.after.Counts; !p.forText && c.RemainingTokens >= 0 && c.RemainingTokens < headingTokens*int64(c.Files) {
		warnings = append(warnings,
			fmt.Sprintf("Only %s tokens are spare, and a packer adds about %d for each of %s: lower --budget to make room.",
				commas(c.RemainingTokens), headingTokens, plural(c.Files, "file")))
	}
	return warnings
}

func estimateRisk(p *plan) string {
	if !p.hasModel {
		return "Figures are estimates for GPT. Claude or Gemini needs --model."
	}
	return "Figures are estimates for " +
		cmp.Or(p.est.method().models, "no model in particular: --model gives a close count") + "."
}

func worstFirst(findings []Finding) []Finding {
	findings = bestFirst(findings, func(f Finding) int64 { return f.tokens })
	return bestFirst(findings, func(f Finding) int { return strings.Index("info low medium high", f.Severity) })
}

// A report as JSON has it, with the sections that commands add.

package main

import (
	"fmt"
	"math"
	"strings"
)

// A document is a report with the sections that a command adds to it.
type document struct {
	*Report
	Baseline *baseline    `json:"baseline,omitempty"`
	OwnList  *List        `json:"list,omitempty"` // the report's list again, so that JSON has it after the baseline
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

	plan *plan // for the text of the report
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

// newPlanSection describes a plan. hasModel says whether the user chose how tokens are counted.
func newPlanSection(p *plan, hasModel bool) *planSection {
	before := p.corpus.report
	s := &planSection{
		Schema:        "contextbudget.plan.v1",
		BeforeVerdict: before.Verdict,
		BeforeFiles:   before.Counts.Files,
		BeforeTokens:  before.Counts.TotalTokens,
		SavedTokens:   before.Counts.TotalTokens - p.after.Counts.TotalTokens,
		Steps:         stepsOf(p),
		ReadFirst:     append([]lineRange{}, p.readFirst...),
		Oversized:     mapped(p.oversized, oversizedRowOf),
		Exclude:       mapped(ignoreFileOf(p).patterns(), escapeInvalid),
		Risks:         append(planWarnings(p), estimateRisk(p.corpus.est, hasModel)),
		plan:          p,
	}
	if p.query.kind != noQuery {
		s.Need = strings.TrimSpace(joined(p.query.input.lines))
		confidence := math.Round(100*p.confidence) / 100
		s.Confidence = &confidence
	}
	dropped := filter(p.after.entries, func(e *Entry) bool { return e.dropped != nil })
	groups := groupBy(dropped, func(e *Entry) string { return e.group(p.corpus.config.Depth) })
	s.LeftOut = mapped(groups, func(g Group) leftOutRow { return leftOutRow{g.Path, g.Files, g.Tokens} })
	return s
}

// stepsOf groups the dropped files by their reasons, in the order in which a plan drops them.
func stepsOf(p *plan) []planStep {
	steps, byReason := []planStep{}, map[string][]*file{}
	for _, x := range p.dropped {
		byReason[x.reason] = append(byReason[x.reason], x.file)
	}
	for i, reason := range dropReasons {
		rung := "filter"
		if i <= len(noiseCategories) { // secrets and noise
			rung = "prevent"
		}
		if files := byReason[reason]; files != nil {
			steps = append(steps, planStep{rung, reason, len(files), sumTokens(files)})
		}
	}
	return steps
}

func oversizedRowOf(f oversizedFile) oversizedRow {
	split := f.split
	row := oversizedRow{
		Path:                 escape(f.Path),
		Kind:                 split.format.kind,
		Tokens:               f.Tokens,
		Lines:                f.numLines,
		RepeatedShare:        float64(1000*split.numRepeats/max(f.numLines, 1)) / 1000,
		TokensWithoutRepeats: split.est.round(split.uniqueCost),
		Ranges:               append([]lineRange{}, split.ranges...),
		Advice:               "Read it a range at a time.",
	}
	if split.format == proseFormat || split.format == logFormat {
		row.Advice = "Read it a range at a time, or have a model summarize each range; no saving is claimed for that."
	}
	if split.numOverlong > 0 {
		row.Advice += fmt.Sprintf(" The ranges lack %s too long to fit alone.", plural(split.numOverlong, "line"))
	}
	return row
}

func worstFirst(findings []Finding) []Finding {
	findings = bestFirst(findings, func(f Finding) int64 { return f.tokens })
	return bestFirst(findings, func(f Finding) int { return strings.Index("info low medium high", f.Severity) })
}

// omitted counts the rows that were cut from a reply.
type omitted struct {
	Ext       int    `json:"ext,omitempty"`
	Top       int    `json:"top,omitempty"`
	Dir       int    `json:"dir,omitempty"`
	Findings  int    `json:"findings,omitempty"`
	Steps     int    `json:"steps,omitempty"`
	ReadFirst int    `json:"readFirst,omitempty"`
	LeftOut   int    `json:"leftOut,omitempty"`
	Oversized int    `json:"oversized,omitempty"`
	Ranges    int    `json:"ranges,omitempty"`
	Risks     int    `json:"risks,omitempty"`
	Exclude   int    `json:"exclude,omitempty"`
	How       string `json:"how"`
}

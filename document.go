// A result as JSON has it: the report, and the sections that commands add.

package main

import (
	"fmt"
	"strings"
)

// A document is a report with the sections that a command adds to it.
type document struct {
	*Report
	Baseline *baseline    `json:"baseline,omitempty"`
	List     *listSection `json:"list,omitempty"` // in place of the report's own
	Plan     *planSection `json:"plan,omitempty"`
	Session  *session     `json:"session,omitempty"`
	Omitted  *omitted     `json:"omitted,omitempty"`
}

type listSection struct {
	Schema  string      `json:"schema"`
	Groups  []Group     `json:"groups"`
	Entries []listedRow `json:"entries"`
}

type listedRow struct {
	entryRow
	*origin
}

// An origin lets a file that a plan left out be found again and checked.
type origin struct {
	Step   string `json:"step"`
	Lines  int    `json:"lines"`
	SHA256 string `json:"sha256"`
}

func newDocument(r *Report) *document {
	doc := &document{Report: r}
	if r.List != nil {
		doc.List = &listSection{Schema: r.List.Schema, Groups: r.List.Groups}
		doc.List.Entries = make([]listedRow, len(r.entries))
		for i, e := range r.entries {
			doc.List.Entries[i].entryRow = e.row()
		}
	}
	return doc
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
	LeftOut       []place        `json:"leftOut"`
	Oversized     []oversizedRow `json:"oversized"`
	Risks         []string       `json:"risks"`
	Exclude       []string       `json:"exclude,omitzero"`

	facts *plan // what the other forms of output are made from
}

type planStep struct {
	Rung   string `json:"rung"`
	What   string `json:"what"`
	Files  int    `json:"files"`
	Tokens int64  `json:"tokens"`
}

type place struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Tokens int64  `json:"tokens"`
}

type oversizedRow struct {
	oversized
	Advice string `json:"advice"`
}

// planDocument groups what is left out by directories of the given depth.
func planDocument(p *plan, depth int) *document {
	s := &planSection{
		Schema:        "contextbudget.plan.v1",
		BeforeVerdict: p.before.Verdict,
		BeforeFiles:   p.before.Counts.Files,
		BeforeTokens:  p.before.Counts.TotalTokens,
		SavedTokens:   p.savedTokens(),
		Steps:         []planStep{},
		ReadFirst:     append([]lineRange{}, p.readFirst...),
		LeftOut:       []place{},
		Oversized:     []oversizedRow{},
		Exclude:       []string{},
		facts:         p,
	}
	if p.need != nil {
		s.Need = p.need.typed
	}
	for _, st := range p.steps {
		row := planStep{Rung: st.rung, What: st.what, Files: len(st.files), Tokens: sum(st.files)}
		s.Steps = append(s.Steps, row)
	}
	gone := filter(p.after.entries, isLeftOut)
	for _, g := range groupBy(gone, func(e *Entry) string { return e.group(depth) }) {
		s.LeftOut = append(s.LeftOut, place{Path: g.Path, Files: g.Files, Tokens: g.Tokens})
	}
	for _, f := range p.oversized {
		s.Oversized = append(s.Oversized, oversizedRow{f, oversizedAdvice(f)})
	}
	for _, r := range p.risks {
		s.Risks = append(s.Risks, riskSentence(p, r))
	}
	for _, pattern := range ignorePatterns(p.after.entries) {
		s.Exclude = append(s.Exclude, escapeInvalid(pattern))
	}

	doc := newDocument(p.after)
	doc.Plan = s
	for i, e := range p.after.entries {
		if f := recordOf(e); isLeftOut(e) && doc.List != nil {
			doc.List.Entries[i].origin = &origin{
				Step:   p.steps[f.step-1].what,
				Lines:  f.lines,
				SHA256: f.sha256,
			}
		}
	}
	return doc
}

func oversizedAdvice(f oversized) string {
	advice := "Read it a range at a time."
	if f.Kind == "prose" || f.Kind == "log" {
		advice = "Read it a range at a time, or have a model summarize each range; no saving is claimed for that."
	}
	if f.overlong > 0 {
		advice += fmt.Sprintf(" The ranges lack %s too long to fit alone.", plural(f.overlong, "line"))
	}
	return advice
}

func riskSentence(p *plan, r risk) string {
	names, c, est := joinFirst(r.names, 6), p.after.Counts, p.after.estimator()
	switch r.kind {
	case riskSourceCut:
		return "Only " + shareWords(r.share) + ` is kept: add --need "words", or plan a subdirectory.`
	case riskCentralCut:
		return "Ranked high, but over half the budget, so not kept: " + names + "."
	case riskTooBig:
		return "To read first, but not kept whole: " + names + "."
	case riskNeedCut:
		return fmt.Sprintf("The need is long: its %s least used words were not searched for.",
			commas(p.need.cut))
	case riskSkippedSource:
		return "On the skip list, but may be source (name one as a path to plan it): " +
			joinFirst(r.names, 20) + "."
	case riskOtherWords:
		return "A file that matters but uses other words than the need is missed."
	case riskSecretsLeftOut:
		return "Likely secrets are left out: " + names + "."
	case riskSecretsKept:
		return "Likely secrets are KEPT, as you named them: " + names + "."
	case riskUnreadable:
		return "Unreadable, so left out unmeasured: " + names + "."
	case riskLarge:
		return "Over the size limit, so left out unmeasured: " + names + "."
	case riskNoModel:
		return "Figures are estimates for GPT. Claude or Gemini needs --model."
	case riskFraming:
		return fmt.Sprintf("Only %s tokens are spare, and a packer adds about %d for each of %s: lower --budget to make room.",
			commas(c.RemainingTokens), framing, plural(c.Files, "file"))
	}
	if !est.method().isFitted() {
		return "Figures are by " + est.method().label +
			", which follows no tokenizer: --model gives a close count."
	}
	return "Figures are estimates for " + est.method().models + "."
}

// shareWords never rounds a part up to the whole.
func shareWords(s share) string {
	if s.kept == s.all {
		return "all of the " + s.what
	}
	return percent(min(100*s.kept, 99*s.all), 100*s.all) + " of the " + s.what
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

// ignorePatterns names what is not counted, in walk order and as few patterns as
// can be: a directory of which nothing is counted stands for its entries.
func ignorePatterns(entries []*Entry) (patterns []string) {
	mixed := map[string]bool{}
	for _, e := range filter(entries, (*Entry).isCounted) {
		for i := range len(e.Path) {
			if e.Path[i] == '/' {
				mixed[e.Path[:i+1]] = true
			}
		}
	}
	previous := ""
	for _, e := range filter(entries, func(e *Entry) bool { return !e.isCounted() }) {
		name := e.Path
		if e.isDir {
			name = e.inside()
		}
		// Nothing is known of what lies above a target, so nothing folds there.
		end := len(e.from.shown)
		for end < len(name) && (end == len(e.from.shown) || name[end-1] != '/' || mixed[name[:end]]) {
			end++
		}
		if patterns == nil || name[:end] != previous {
			previous = name[:end]
			patterns = append(patterns, quotePattern("/"+strings.TrimPrefix(previous, "/")))
		}
	}
	return patterns
}

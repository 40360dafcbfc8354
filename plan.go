package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
)

// A plan says what to leave out. The report around it describes what is kept.
type plan struct {
	Schema        string      `json:"schema"`
	Need          string      `json:"need"`
	BeforeVerdict string      `json:"beforeVerdict"`
	BeforeFiles   int         `json:"beforeFiles"`
	BeforeTokens  int64       `json:"beforeTokens"`
	SavedTokens   int64       `json:"savedTokens"`
	Steps         []step      `json:"steps"`
	ReadFirst     []lineRange `json:"readFirst"`
	LeftOut       []place     `json:"leftOut"`
	Oversized     []oversized `json:"oversized"`
	Risks         []string    `json:"risks"`
	Exclude       []string    `json:"exclude,omitzero"`

	before         *Report
	aim            int64  // the most tokens to keep
	lead           string // what the reader must know first, if anything
	framingWarning string // the risk that a packer's framing will not fit, if there is one
	shares         string // how much of each tier is kept
}

type step struct {
	Rung   string `json:"rung"`
	What   string `json:"what"`
	Files  int    `json:"files"`
	Tokens int64  `json:"tokens"`

	order int
}

type place struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Tokens int64  `json:"tokens"`
}

// An oversized file has to be kept, and does not fit.
type oversized struct {
	Path                 string      `json:"path"`
	Kind                 string      `json:"kind"`
	Tokens               int64       `json:"tokens"`
	Lines                int         `json:"lines"`
	RepeatedShare        float64     `json:"repeatedShare"`
	TokensWithoutRepeats int64       `json:"tokensWithoutRepeats"`
	Ranges               []lineRange `json:"ranges"`
	Advice               string      `json:"advice"`
}

// A tier is one kind of file, and how much a match in it counts toward a need.
type tier struct {
	kind   kind
	what   string
	weight float64
}

// waste is what nobody should read, in the order in which it goes.
var waste = []tier{
	{kind: kindIgnored, what: "git-ignored files"},
	{kind: kindGenerated, what: "generated files"},
	{kind: kindVendor, what: "vendored code"},
	{kind: kindAsset, what: "text assets"},
}

// tiers is all the rest, in the order in which it goes when there is no need.
var tiers = []tier{
	{kindData, "fixtures and data", 0.1},
	{kindTest, "tests", 0.3},
	{kindDocs, "docs", 0.3},
	{kindExample, "examples", 0.3},
	{kindTooling, "tooling", 0.6},
	{0, "source", 1},
	{kindGuide, "README and agent instructions", 0.3},
}

func tierOf(e *Entry) int {
	kinds := e.kinds
	if ext := path.Ext(e.Path); e.Bytes > 32<<10 && (ext == ".json" || ext == ".xml") {
		kinds |= kindData // no one maintains so much configuration by hand
	}
	if kinds&kindGuide != 0 {
		kinds = kindGuide
	}
	if i := slices.IndexFunc(tiers, func(t tier) bool { return t.kind&kinds != 0 }); i >= 0 {
		return i
	}
	return slices.IndexFunc(tiers, func(t tier) bool { return t.kind == 0 })
}

// A file is a counted entry as a plan sees it.
type file struct {
	*Entry
	*profile
	tier   int
	score  float64
	pinned bool // it has to be kept
}

type planner struct {
	*plan
	o    Options
	need *need
	kept []*file
}

func answerPlan(ctx context.Context, req *request) (*document, error) {
	o := req.Options
	o.Estimator = cmp.Or(o.Estimator, EstimatorApprox)
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	// A twentieth is left for the error of the estimate and a packer's framing.
	aim := o.Budget - (o.Budget-1)/20 - 1
	o.survey = surveyFor(req.need, o.estimator(), aim)
	entries, unmatched, err := scan(ctx, o)
	if err != nil {
		return nil, err
	}
	before := newReport(o, entries)
	p := &planner{o: o, need: req.need, plan: &plan{
		Schema: "contextbudget.plan.v1", before: before, aim: aim,
		BeforeVerdict: before.Verdict, BeforeFiles: before.Counts.Files, BeforeTokens: before.Counts.TotalTokens,
		Steps: []step{}, ReadFirst: []lineRange{}, LeftOut: []place{}, Oversized: []oversized{},
	}}
	if before.Verdict == WithinBudget {
		p.aim = o.Budget
	}
	if err := p.pin(entries, req.keep); err != nil {
		return nil, err
	}
	worthReading, err := p.climb()
	if err != nil {
		return nil, err
	}
	r := newReport(o, entries)
	r.unmatched = unmatched
	if err := p.describe(ctx, r, worthReading); err != nil {
		return nil, err
	}
	return &document{Report: r, Plan: p.plan}, nil
}

// pin makes files of the counted entries, and marks those that must be kept.
func (p *planner) pin(entries []*Entry, keep []string) error {
	set := userPatterns(keep...)
	for _, e := range entries {
		if e.Skipped == "" {
			f := &file{Entry: e, profile: e.tap.(*profile), tier: tierOf(e)}
			own := set.last(e.Path, false)
			named := e.from.isFile || own != nil && own.literal && !own.negated // which alone keeps a secret
			f.pinned = named || set.covers(e.Path, false) && e.kinds&kindSecret == 0
			p.kept = append(p.kept, f)
		}
	}
	for _, pattern := range keep {
		one := userPatterns(strings.TrimPrefix(pattern, "!"))
		matches := filter(entries, func(e *Entry) bool { return one.covers(e.Path, e.isDir) })
		if matches == nil {
			return fmt.Errorf("the keep pattern %q matches nothing in %s", pattern, p.before.Target)
		} else if !slices.ContainsFunc(matches, func(e *Entry) bool { return e.Skipped == "" }) {
			return fmt.Errorf("the keep pattern %q matches no counted file: %s is skipped as %s",
				pattern, escape(matches[0].Path), matches[0].Skipped)
		}
	}
	return nil
}

// climb takes as many rungs of the ladder as it needs to. It returns the files
// that were worth reading, which are those that filtering had to choose from.
func (p *planner) climb() ([]*file, error) {
	mustCut := func() bool { return p.need != nil || sum(p.kept) > p.aim }
	p.drop("prevent", "likely secrets", p.unpinned(func(f *file) bool { return f.kinds&kindSecret != 0 }))
	for _, w := range waste {
		// If that is all there is, it is what the user came to read.
		remains := func(f *file) bool { return f.Tokens > 0 && (f.pinned || f.kinds&w.kind == 0) }
		if mustCut() && slices.ContainsFunc(p.kept, remains) {
			p.drop("prevent", w.what, p.unpinned(func(f *file) bool {
				isRootGuide := f.kinds&kindGuide != 0 && !strings.Contains(f.below(), "/")
				return f.kinds&w.kind != 0 && !isRootGuide
			}))
		}
	}
	if p.need != nil {
		p.Need = p.need.typed
		if p.need.score(p.kept); !slices.ContainsFunc(p.kept, func(f *file) bool { return f.score > 0 }) {
			return nil, fmt.Errorf("the need %q matches no file in %s, ignored, generated and vendored ones aside: use words from the code",
				shorten(p.Need, 200), p.before.Target)
		}
	}
	slices.SortStableFunc(p.kept, byValue)
	if mustCut() {
		p.dropDuplicates()
	}
	worthReading := slices.Clone(p.kept)
	if p.need != nil {
		p.drop("filter", "files with no match", p.unpinned(func(f *file) bool { return f.score == 0 }))
	}
	if sum(p.kept) > p.aim {
		p.cut()
	}
	return worthReading, nil
}

// byValue puts first the file that should go last.
func byValue(a, b *file) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.tier-a.tier, strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
}

// unpinned returns the kept files that match and may be dropped.
func (p *planner) unpinned(match func(*file) bool) []*file {
	return filter(p.kept, func(f *file) bool { return !f.pinned && match(f) })
}

func (p *planner) drop(rung, what string, gone []*file) {
	if len(gone) == 0 {
		return
	}
	for _, f := range gone {
		f.Skipped, f.origin = skipExcluded, &origin{len(p.Steps), what, f.lines, hex.EncodeToString(f.sha256[:])}
	}
	p.kept = filter(p.kept, func(f *file) bool { return f.Skipped == "" })
	p.Steps = append(p.Steps, step{rung, what, len(gone), sum(gone), len(p.Steps)})
	p.SavedTokens += sum(gone)
}

// dropDuplicates keeps the most valuable of each set of equal files. Empty
// files cost nothing, and their names often mean something.
func (p *planner) dropDuplicates() {
	seen := map[[32]byte]bool{}
	for _, f := range p.kept {
		seen[f.sha256] = seen[f.sha256] || f.pinned
	}
	p.drop("filter", "exact duplicates", p.unpinned(func(f *file) bool {
		duplicate := seen[f.sha256] && f.Tokens > 0
		seen[f.sha256] = true
		return duplicate
	}))
}

// cut cuts the kept files down to the aim.
func (p *planner) cut() {
	// An empty plan helps nobody. If nothing fits the aim, keep the best file that
	// fits the budget, or else the best of all, to be read in ranges.
	fitsIn := func(room int64) func(*file) bool {
		return func(f *file) bool { return f.Tokens > 0 && (f.pinned || f.Tokens <= room) }
	}
	if !slices.ContainsFunc(p.kept, fitsIn(p.aim)) {
		cmp.Or(find(p.kept, fitsIn(p.o.Budget)), find(p.kept, fitsIn(math.MaxInt64))).pinned = true
	}
	room := p.aim - sum(filter(p.kept, func(f *file) bool { return f.pinned }))
	if p.need != nil {
		p.drop("filter", "weaker matches", p.unpinned(func(f *file) bool {
			if f.Tokens > room {
				return true
			}
			room -= f.Tokens
			return false
		}))
		return
	}
	// Room is given out from the top tier down, and ends with the first tier that
	// is cut. The exception is a cut of files that could never have fitted: it
	// gains nothing from the tiers below, so they share a gap worth filling.
	gone, open := make([][]*file, len(tiers)), room >= 0
	for i := len(tiers) - 1; i >= 0; i-- {
		files := p.unpinned(func(f *file) bool { return f.tier == i })
		if gone[i] = files; !open {
			continue
		}
		gone[i] = trim(files, sum(files)-room, p.o.Budget/20)
		couldFit := slices.ContainsFunc(gone[i], func(f *file) bool { return f.Tokens <= room })
		room -= sum(files) - sum(gone[i])
		open = gone[i] == nil || !couldFit && room > p.o.Budget/10
	}
	for i, t := range tiers {
		if len(gone[i]) < len(filter(p.kept, func(f *file) bool { return f.tier == i })) {
			t.what += ", in part"
		}
		p.drop("filter", t.what, gone[i])
	}
}

// trim picks files that make up at least excess tokens, as a few large
// directories where it can, and going over by no more than slack where it can.
func trim(files []*file, excess, slack int64) []*file {
	gone := trimAt(files, 0, excess, slack)
	if sum(gone) >= excess {
		return gone
	}
	// Only files too big for the slack remain. One must go, which spares others.
	picked := map[*file]bool{}
	for _, f := range gone {
		picked[f] = true
	}
	rest := filter(files, func(f *file) bool { return !picked[f] })
	least := slices.MinFunc(rest, func(a, b *file) int { return cmp.Compare(a.Tokens, b.Tokens) })
	return append(trim(filter(files, func(f *file) bool { return f != least }), excess-least.Tokens, slack), least)
}

// trimAt works on files whose paths agree up to offset.
func trimAt(files []*file, offset int, excess, slack int64) (gone []*file) {
	children, entries := map[string][]*file{}, []*Entry{}
	for _, f := range files {
		name, _, isDir := strings.Cut(f.Path[offset:], "/")
		if isDir {
			name += "/"
		}
		children[name] = append(children[name], f)
	}
	for name, inside := range children {
		entries = append(entries, &Entry{Path: name, Tokens: sum(inside)})
	}
	for _, child := range largest(entries, len(entries)) {
		picked := children[child.Path]
		switch {
		case excess <= 0:
			return gone
		case child.Tokens <= excess+slack:
		case strings.HasSuffix(child.Path, "/"):
			picked = trimAt(picked, offset+len(child.Path), excess, slack)
		default:
			continue
		}
		gone, excess = append(gone, picked...), excess-sum(picked)
	}
	return gone
}

func sum(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.Tokens
	}
	return tokens
}

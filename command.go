// The table of commands, which hands a request to an engine, and gives the document in
// the form that was asked for.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A request is what a command line or a tool call asks for.
type request struct {
	scanConfig
	plan    planOptions
	session sessionOptions
	command command
	view    view

	reply          string // help or the version, which need no work
	modelEstimator string // the model's, which an estimator that is named beats
	format         string // "" for the front end's default
	strict         bool
	emit           string
	needFrom       string
	typedExcludes  []string // which are warned of if they match nothing, as those from a file are not
	baseline       string
	maxGrowth      *growth
	maxChars       int
}

// A command is a first argument. All but mcp answer with one document.
type command struct {
	name   string
	about  string // its help, from its arguments on
	answer func(context.Context, *request) (*document, error)
	text   func(*page, *document)
}

// findBudget is enough for most answers, and costs little when it is all spent.
const findBudget = 4000

const aboutPaths = "\nA path is a directory, a file, or - for standard input. The default is \".\".\n"

var commands = []command{
	{name: "find", answer: answerPlan, about: `[NEED] [path...]
Prints the code for a name, a place or a question.` + aboutPaths + `
Examples:
  contextbudget find Cart.total
  contextbudget find '"session already closed"' src
  contextbudget find shop/tax.py:88
  contextbudget find "why is vat rounded twice"
  go test ./... 2>&1 | contextbudget find -`},

	{name: "budget", answer: answerBudget, text: (*page).budget, about: `[path...]
Says whether it fits, and where the tokens go.` + aboutPaths + `
Examples:
  contextbudget budget . --model opus --gitignore --budget 128k
  contextbudget budget . --limit /CLAUDE.md=2k --limit docs/=50k --strict
  git diff main | contextbudget budget -`},

	{name: "plan", answer: answerPlan, text: (*page).plan, about: `[path...]
Says what to keep so that it fits, or prints the text.` + aboutPaths + `
Examples:
  contextbudget plan . --budget 100k --keep src/
  contextbudget plan . --budget 50k --need "retry on timeout"
  contextbudget plan --model opus --budget 30k --need-from issue.txt --emit text
  make 2>&1 | contextbudget plan - --budget 2k --emit text
  git diff main | contextbudget plan --need-from - --budget 30k --emit text`},

	{name: "session", answer: answerSession, text: (*page).session, about: `[path]
Says what an agent loads before the first prompt.

Examples:
  contextbudget session --budget 10k
  contextbudget session --agent cursor --model opus
  contextbudget session --command sprint-plan
  contextbudget session --user --connect all
  contextbudget session --baseline ../base --max-growth 10% --format markdown`},

	{name: "mcp", about: `[path...]
Serves budget_path on stdio. A path is a directory that find_context may show.

Examples:
  claude mcp add contextbudget -- contextbudget mcp .
  contextbudget mcp --max-chars 8000`},
}

func commandNamed(name string) command {
	return firstMatch(commands, func(c command) bool { return c.name == name })
}

// answer runs the request's command, and compares the result with any baseline.
func (r request) answer(ctx context.Context) (*document, error) {
	r.Estimator = cmp.Or(r.Estimator, r.modelEstimator)
	if r.baseline == "" {
		return r.command.answer(ctx, &r)
	}
	before, err := r.saved(ctx)
	if err != nil {
		return nil, fmt.Errorf("--baseline %s %w", escape(r.baseline), err)
	}
	isSession := r.command.name == "session"
	if before != nil && isSession && r.Estimator == "" {
		r.Estimator, r.Scale = before.estimator().Name, cmp.Or(r.Scale, before.estimator().Scale)
	}
	measured := r
	measured.leaveOutOf(r.baseline) // CI often keeps it in the workspace
	doc, err := r.command.answer(ctx, &measured)
	if err != nil {
		return nil, err
	}
	before, err = r.earlier(ctx, before, doc.Report)
	if err != nil {
		return nil, fmt.Errorf("--baseline %s %w", escape(r.baseline), err)
	}
	doc.Baseline = compare(before, doc.Report, cmp.Or(r.Top, defaultTop))
	if r.maxGrowth != nil {
		doc.Report = r.maxGrowth.judge(doc.Report, doc.Baseline)
	}
	// Growth beyond the allowance is certain in spite of a doubt, unless the total itself has a gap.
	isCertain := slices.ContainsFunc(doc.Findings, func(f Finding) bool { return f.Rule == ruleOverGrowth }) &&
		!slices.ContainsFunc(doc.Findings, isGap)
	if (r.maxGrowth != nil || isSession) && !isCertain {
		doc.unchecked = doc.Baseline.doubt
	}
	return doc, nil
}

// saved returns the baseline's report, or nil if it is a directory.
func (r request) saved(ctx context.Context) (*Report, error) {
	if isDir(r.baseline) {
		return nil, nil
	}
	text, err := readInput(ctx, r.baseline, r.Stdin, maxSavedReport)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	if r.command.name == "session" {
		return parseSaved(text, "session for "+agents[r.session.agent].name)
	}
	return parseSaved(text, "budget")
}

// earlier returns the report to compare with now: the saved one if it is like it, or else
// that on the baseline's directory.
func (r request) earlier(ctx context.Context, saved, now *Report) (before *Report, err error) {
	switch isSession := r.command.name == "session"; {
	case saved != nil && saved.estimator() != now.estimator():
		return nil, fmt.Errorf("was counted by %s at scale %v, and this run by %s at scale %v",
			saved.estimator().Name, saved.estimator().Scale, now.estimator().Name, now.estimator().Scale)
	case saved != nil && !isSession && !sharesScope(saved, now):
		return nil, errors.New("is of another scope, as its paths are not this tree's: " +
			"save one with the same paths, from the same directory")
	case saved != nil:
		return saved, nil
	case isSession:
		target := r.onlyPath()
		r.session.top, r.session.todaysTop = baselineTop(r.baseline, target), repositoryTop(realPath(target))
		r.Paths = []string{r.baseline}
		before, _, err = measureSession(ctx, r.Options, r.session, r.modelEstimator)
	default:
		before, err = measureBaseline(ctx, r.scanConfig, r.baseline)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be measured: %w", err)
	}
	return before, nil
}

// render returns a document in the form that was asked for.
func (r *request) render(doc *document) (output, error) {
	fits := doc.Verdict == WithinBudget
	switch {
	case r.plan.isReply:
		return reply(doc.Plan.facts)
	case r.emit != "":
		return emit(r.emit, doc.Plan.facts)
	case r.format == "json":
		doc.OwnList = doc.List
		return output{text: indentJSON(doc), fits: fits}, nil
	}
	p := &page{view: r.view}
	r.command.text(p, doc)
	return output{text: []byte(p.String()), fits: fits}, nil
}

func answerBudget(ctx context.Context, req *request) (*document, error) {
	r, err := measure(ctx, req.scanConfig)
	return &document{Report: r}, err
}

func answerPlan(ctx context.Context, req *request) (*document, error) {
	if req.needFrom != "" {
		req.plan.needName = cmp.Or(req.plan.needName, fmt.Sprintf("--need-from %q", req.needFrom))
		in, err := openInput(req.needFrom, req.Stdin)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", req.plan.needName, err)
		}
		defer in.Close()
		req.plan.needInput = in
	}
	p, err := makePlan(ctx, req.scanConfig, req.plan)
	if err != nil {
		return nil, err
	}
	if req.plan.forText { // which has no figures
		return &document{Report: p.after, Plan: &planSection{facts: p}}, nil
	}
	return planDocument(p, cmp.Or(req.Depth, 1)), nil
}

func answerSession(ctx context.Context, req *request) (*document, error) {
	r, s, err := measureSession(ctx, req.Options, req.session, req.modelEstimator)
	if err != nil {
		return nil, err
	}
	doc := &document{Report: r, Session: s}
	if f := firstMatch(r.Findings, func(f Finding) bool { return f.isFailure }); f.isFailure {
		doc.unchecked = fmt.Errorf("%s is not measured: %s. %s", f.File, f.Message, f.advice)
	}
	return doc, nil
}

// An output is what goes to standard output, with notes for whoever runs it.
type output struct {
	text  []byte
	notes []string
	fits  bool
}

func emit(form string, p *plan) (out output, err error) {
	switch {
	case p.noText != nil:
		return output{notes: []string{"nothing emitted: " + p.noText.Error()}}, nil
	case form == "text":
		note := fmt.Sprintf("%s of %s tokens by %s: %s", commas(p.est.tokens(p.text)),
			commas(p.budget), estimatorName(p.est), p.counts)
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
	return output{out.text, slices.Concat(out.notes, warningsOf(p), changeNotes(p)), true}, err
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

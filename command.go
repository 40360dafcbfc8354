// Running a request's command, and rendering its result in the form that was asked for.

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

// An output is what a command gives to the front end.
type output struct {
	text   []byte   // for standard output
	notes  []string // for whoever runs the command
	passes bool     // found, or within the budget

	report    *Report // of the files behind the text
	unchecked error   // why a gate can neither pass nor fail
}

// runCommand runs any command but mcp.
func runCommand(ctx context.Context, req request) (output, error) {
	if req.queryFile != "" {
		req.query.name = cmp.Or(req.query.name, fmt.Sprintf("--need-from %q", req.queryFile))
		in, err := openInput(req.queryFile, req.Stdin)
		if err != nil {
			return output{}, fmt.Errorf("%s cannot be read: %w", req.query.name, err)
		}
		defer in.Close()
		req.query.reader = in
	}
	switch {
	case req.command == "find":
		return runFind(ctx, req)
	case req.emit == "text":
		return emitText(ctx, req)
	case req.emit != "":
		return emitList(ctx, req)
	}
	doc, err := makeDocument(ctx, req)
	if err != nil {
		return output{}, err
	}
	out := output{passes: doc.Verdict == WithinBudget, report: doc.Report, unchecked: doc.unchecked}
	if req.format == "json" {
		doc.OwnList = doc.List
		out.text = indentJSON(doc)
	} else {
		if req.Model == "" && req.Estimator == "" { // plan has another default than budget
			req.view.planFlags += " --estimator " + EstimatorChars
		}
		out.text = []byte(printDocument(doc, req.view))
	}
	return out, nil
}

// printDocument returns a report as people read it.
func printDocument(doc *document, v view) string {
	p := &page{view: v}
	switch {
	case doc.Plan != nil:
		printPlan(p, doc)
	case doc.Session != nil:
		printSession(p, doc)
	default:
		printBudget(p, doc)
	}
	return p.String()
}

// runFind keeps paths as they were typed, so that a reply's paths can be opened from the working
// directory. As with grep, no match is no error, but has an exit status of its own.
func runFind(ctx context.Context, req request) (output, error) {
	req.keepsPaths, req.query.echoInReply = true, req.queryFile != ""
	result, c, err := find(ctx, findRequest{scanConfig: req.scanConfig, query: req.query})
	if err != nil {
		return output{}, err
	}
	out := output{text: []byte(result.Markdown()), notes: changeNotes(c), passes: result.Found, report: c.report}
	if req.format == "json" {
		out.text = result.JSON()
	} else if req.terminal != nil {
		out.text = []byte(req.terminal.render(result))
	}
	return out, nil
}

// emitText is find for a prompt: it repeats the query, and tells the text's size on the side.
func emitText(ctx context.Context, req request) (output, error) {
	req.query.echoInReply = true
	result, c, err := find(ctx, findRequest{scanConfig: req.scanConfig, query: req.query, keep: req.keep})
	switch {
	case errors.As(err, new(budgetError)):
		return output{notes: []string{"nothing emitted: " + err.Error()}, report: c.report}, nil
	case err != nil:
		return output{}, err
	case !result.Found:
		return output{}, noMatchError(c, result.Query)
	}
	size := fmt.Sprintf("%s of %s tokens by %s: %s",
		commas(result.Tokens), commas(c.config.Budget), estimatorName(c.est), result.Summary)
	if req.Model == "" && req.Estimator == "" {
		size += "; Claude or Gemini needs --model"
	}
	notes := slices.Concat([]string{size}, textWarnings(result, c), changeNotes(c))
	return output{text: []byte(result.Markdown()), notes: notes, passes: true, report: reportOnKept(c, nil)}, nil
}

// emitList prints a plan's kept paths, or patterns for all other paths.
func emitList(ctx context.Context, req request) (output, error) {
	p, err := makePlan(ctx, req.scanConfig, req.query, req.keep)
	if err != nil {
		return output{}, err
	}
	if p.after.Verdict == OverBudget {
		return output{report: p.after, notes: []string{"nothing emitted: no plan fits, as " + commas(p.after.Counts.TotalTokens) +
			" tokens would have to stay; --emit text takes parts of files"}}, nil
	}
	lines := ignoreFileOf(p).lines()
	if req.emit == "files" {
		if lines, err = keptPaths(p.after.entries); err != nil {
			return output{}, err
		}
	}
	out := output{notes: slices.Concat(planWarnings(p), changeNotes(p.corpus)), passes: true, report: p.after}
	for _, line := range lines {
		if strings.Contains(line, "\n") {
			return output{}, fmt.Errorf("nothing emitted: a line cannot hold the newline in %s; use --json", line)
		}
		out.text = append(out.text, line+"\n"...)
	}
	return out, nil
}

func changeNotes(c *corpus) []string {
	return mapped(c.changedFiles(), func(f Finding) string { return f.File + " " + f.Message })
}

// keptPaths returns paths that can be opened from the working directory.
func keptPaths(entries []*Entry) (paths []string, err error) {
	for _, e := range filter(entries, (*Entry).isCounted) {
		if e.target.isStdin {
			return nil, errors.New("nothing emitted: standard input has no path")
		}
		name := filepath.ToSlash(e.diskPath())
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

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
)

const toolInstructions = "Call budget_path before reading a large file or directory, to learn what it costs in tokens and what to leave out."

// toolArguments are the properties of budget_path. Each but path and plan is the
// flag of the same name. Hosts load the definition whole, so words are few.
var toolArguments = []struct{ name, schema, about string }{
	{"path", `"string"`, "File or directory, best absolute"},
	{"budget", `["number","string"]`, "Tokens, e.g. 50000 or 128k; default 200k"},
	{"exclude", `"array","items":{"type":"string"}`, "gitignore patterns to leave out"},
	{"gitignore", `"boolean"`, "Leave out what git ignores"},
	{"estimator", `"string","enum":["chars","bytes","approx-o200k"]`, "approx-o200k is closest"},
	{"scale", `"number"`, "Multiplier, 0.1 to 10; about 1.2 for Claude"},
	{"depth", `"integer"`, "Directory levels to group by; default 1"},
	{"plan", `"boolean"`, "Say what to leave out so that it fits"},
	{"need", `"string"`, "Task keywords: plan by relevance, with line ranges to read first"},
	{"keep", `"array","items":{"type":"string"}`, "Patterns that a plan must keep"},
}

func toolDefinition() json.RawMessage {
	var properties []string
	for _, a := range toolArguments {
		properties = append(properties, fmt.Sprintf(`%q:{"type":%s,"description":%q}`, a.name, a.schema, a.about))
	}
	return json.RawMessage(`{"name":"budget_path",` +
		`"description":"Estimate what a file or directory costs in context tokens before reading it: whether it fits a budget, where the tokens go, what to leave out. Returns JSON, never file contents.",` +
		`"inputSchema":{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":["path"],"additionalProperties":false},` +
		`"annotations":{"readOnlyHint":true,"idempotentHint":true,"openWorldHint":false}}`)
}

// budgetPath answers a call with what the command would print, if that fits.
func budgetPath(ctx context.Context, req request, arguments json.RawMessage) (string, error) {
	var given map[string]json.RawMessage
	if arguments != nil && json.Unmarshal(arguments, &given) != nil {
		return "", errors.New(`the arguments must be an object, such as {"path":"."}`)
	}
	if err := req.setArguments(given); err != nil {
		return "", err
	}
	doc, err := req.command.answer(ctx, &req)
	if err != nil && ctx.Err() == nil {
		tried, _ := filepath.Abs(req.Paths[0])
		err = fmt.Errorf("%w. The path tried was %s; if that is wrong, pass an absolute one", err, escape(tried))
	}
	if err != nil {
		return "", err
	}
	return fit(doc, ceiling(doc, req.maxChars), func() string { return furtherCall(doc, given, req.Paths[0]) }), nil
}

func (r *request) setArguments(given map[string]json.RawMessage) error {
	var names []string
	r.command = commandNamed("budget")
	for _, a := range toolArguments {
		names = append(names, a.name)
		values, ok := argumentValues(given[a.name], a.schema)
		switch {
		case !ok:
			return fmt.Errorf("%s has the wrong type: its schema is {\"type\":%s}", a.name, a.schema)
		case a.name == "path" && (values == nil || values[0] == ""):
			r.Paths = nil
		case a.name == "path":
			r.Paths, values = []string{expandHome(values[0])}, nil
		case values != nil && (a.name == "plan" || a.name == "need"):
			r.command = commandNamed("plan")
		}
		for _, value := range values {
			if set := optionNamed(a.name).set; set != nil {
				if err := set(r, value); err != nil {
					return fmt.Errorf("%s %q %w", a.name, value, err)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("unknown argument %q: use %s", name, strings.Join(names, ", "))
		}
	}
	switch {
	case r.Paths == nil:
		return errors.New("path is required: give a file or directory, best as an absolute path")
	case r.keep != nil && r.command.name != "plan":
		return errors.New("keep is for a plan: add plan: true, or a need")
	}
	return nil
}

// argumentValues spells an argument as the values of its flag: none for false,
// and for the null that some hosts send in place of nothing.
func argumentValues(raw json.RawMessage, schema string) (values []string, ok bool) {
	var value any
	if raw != nil && json.Unmarshal(raw, &value) != nil {
		return nil, false
	}
	types, _, _ := strings.Cut(schema, `,"items"`)
	switch value := value.(type) {
	case nil:
		return nil, true
	case bool:
		return only([]string{""}, func(string) bool { return value }), types == `"boolean"`
	case float64:
		return []string{strconv.FormatFloat(value, 'f', -1, 64)}, strings.Contains(types, "number") || types == `"integer"`
	case string:
		return []string{value}, strings.Contains(types, "string")
	}
	ok = types == `"array"` && json.Unmarshal(raw, &values) == nil
	return values, ok
}

// expandHome does for ~ and ~/ what a shell would have done.
func expandHome(name string) string {
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return home + name[1:]
	}
	return name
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

// ceiling returns the most characters for a reply. Hosts move a longer one to
// a file, which costs the agent another read.
func ceiling(doc *document, lowered int) int {
	files, most := doc.Counts.Files, 24_000
	if doc.Plan != nil {
		files = doc.Plan.BeforeFiles
	}
	if files < 150 {
		most = 13_000
	} else if files < 500 {
		most = 18_000
	}
	return min(most, cmp.Or(lowered, most))
}

// A cut says how much of a document to keep.
type cut struct {
	rows    int  // of each list
	exclude bool // a plan's patterns, which are of use only whole
	names   bool // the target and the need in full, and a plan's steps and risks
}

// fit returns the document within the ceiling, with as many rows as can be.
func fit(doc *document, ceiling int, how func() string) string {
	render := func(d *document) (string, bool) {
		out := encode(d, "  ")
		var m meter
		m.write(out, 0)
		return string(out[:len(out)-1]), m.chars-1 <= int64(ceiling)
	}
	text, fits := render(doc)
	if fits {
		return text
	}
	further := how()
	for _, c := range []cut{{3, true, true}, {0, false, true}, {0, false, false}} {
		least := c.rows
		try := func(extra int) (string, bool) {
			c.rows = least + extra
			return render(c.apply(*doc, further))
		}
		// A row takes over 10 characters, which bounds the search.
		if n := sort.Search(ceiling/10, func(extra int) bool { _, fits := try(extra); return !fits }); n > 0 {
			text, _ = try(n - 1)
			break
		}
	}
	return text
}

func (c cut) apply(doc document, how string) *document {
	r, gone := *doc.Report, &omitted{How: how}
	doc.Report, doc.Omitted = &r, gone
	r.Counts.Extensions = cutTo(r.Counts.Extensions, c.rows, &gone.Ext)
	r.Counts.Top = cutTo(r.Counts.Top, c.rows, &gone.Top)
	r.Counts.Dirs = cutTo(r.Counts.Dirs, c.rows, &gone.Dir)
	worst := map[Finding]bool{}
	for _, f := range cutTo(worstFirst(r.Findings), c.rows, &gone.Findings) {
		worst[f] = true
	}
	r.Findings = append([]Finding{}, only(r.Findings, func(f Finding) bool { return worst[f] })...)
	if !c.names {
		r.Target = shorten(r.Target, 100)
	}
	if doc.Plan == nil {
		return &doc
	}
	p := *doc.Plan
	doc.Plan = &p
	p.ReadFirst = cutTo(p.ReadFirst, c.rows, &gone.ReadFirst)
	p.LeftOut = cutTo(p.LeftOut, c.rows, &gone.LeftOut)
	p.Oversized = slices.Clone(cutTo(p.Oversized, c.rows, &gone.Oversized))
	for i := range p.Oversized {
		p.Oversized[i].Ranges = cutTo(p.Oversized[i].Ranges, c.rows, &gone.Ranges)
	}
	if !c.exclude {
		p.Exclude, gone.Exclude = nil, len(p.Exclude)
	}
	if !c.names {
		p.Need, p.Steps, p.Risks = shorten(p.Need, 100), cutTo(p.Steps, c.rows, &gone.Steps), cutTo(p.Risks, c.rows, &gone.Risks)
	}
	return &doc
}

func cutTo[T any](rows []T, n int, gone *int) []T {
	*gone += max(len(rows)-n, 0)
	return first(rows, n)
}

// furtherCall names a call that shows more: on the largest directory that is
// not the whole tree, or else without the largest files.
func furtherCall(doc *document, given map[string]json.RawMessage, target string) string {
	next := maps.Clone(given)
	delete(next, "keep") // it might match nothing there
	if dir := largestPart(doc.entries); dir != "" {
		next["path"] = encode(path.Join(filepath.ToSlash(target), dir), "")
	} else {
		patterns, _ := argumentValues(given["exclude"], `"array"`)
		for _, g := range first(doc.Counts.Top, 3) {
			patterns = append(patterns, "/"+g.Path)
		}
		next["exclude"] = encode(patterns, "")
	}
	if call := encode(next, ""); len(call) < 1000 {
		return "call budget_path with " + strings.TrimSpace(string(call))
	}
	return "call budget_path with a subdirectory as path, or with the rows shown in exclude"
}

func largestPart(entries []*Entry) string {
	for depth := 1; ; depth++ {
		groups := groupBy(entries, func(e *Entry) string { return e.group(depth) })
		deepest := find(groups, func(g Group) bool { return g.Path != "." && strings.Count(g.Path, "/") == depth-1 })
		if deepest.Path == "" || len(groups) > 1 {
			return deepest.Path
		}
	}
}

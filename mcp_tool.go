// The tool budget_path: its definition, and a call turned into a request.

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const toolInstructions = "Call budget_path before reading a large file or directory, " +
	"to learn what it costs in tokens and what to leave out."

// toolArguments are the properties of budget_path. Each but path and plan is the
// flag of the same name. Hosts load the definition whole, so words are few.
var toolArguments = []struct{ name, schema, about string }{
	{"path", `"string"`, "File or directory, best absolute"},
	{"budget", `["number","string"]`, "Tokens, e.g. 50000 or 128k; default 200k"},
	{"model", `"string"`, "Your own model name, for a true count"},
	{"exclude", `"array","items":{"type":"string"}`, "gitignore patterns to leave out"},
	{"gitignore", `"boolean"`, "Leave out what git ignores"},
	{"estimator", `"string","enum":["` + strings.Join(estimatorNames(), `","`) + `"]`,
		"Overrides model"},
	{"scale", `"number"`, "Multiplier, 0.1 to 10"},
	{"depth", `"integer"`, "Directory levels to group by; default 1"},
	{"plan", `"boolean"`, "Say what to leave out so that it fits"},
	{"need", `"string"`, "Task keywords: plan by relevance, with line ranges to read first"},
	{"keep", `"array","items":{"type":"string"}`, "Patterns that a plan must keep"},
}

func toolDefinition() json.RawMessage {
	var properties []string
	for _, a := range toolArguments {
		properties = append(properties, fmt.Sprintf(`%q:{"type":%s,"description":%q}`, a.name, a.schema,
			a.about))
	}
	return json.RawMessage(`{"name":"budget_path",` +
		`"description":"Estimate what a file or directory costs in context tokens before reading it: ` +
		`whether it fits a budget, where the tokens go, what to leave out. Returns JSON, never file contents.",` +
		`"inputSchema":{"type":"object","properties":{` + strings.Join(properties, ",") +
		`},"required":["path"],"additionalProperties":false},` +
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
	doc, err := req.answer(ctx)
	if err != nil && ctx.Err() == nil {
		tried, _ := filepath.Abs(req.Paths[0])
		err = fmt.Errorf("%w. The path tried was %s; if that is wrong, pass an absolute one", err,
			escape(tried))
	}
	if err != nil {
		return "", err
	}
	return fit(doc, ceiling(doc, req.maxChars), func() string {
		return furtherCall(doc, given, req.Paths[0])
	}), nil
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
		case values == nil:
		case a.name == "path" && values[0] != "":
			r.Paths = []string{expandHome(values[0])}
		case a.name == "plan" || a.name == "need":
			r.command = commandNamed("plan")
		}
		set := optionNamed(a.name).set
		if set == nil {
			continue
		}
		for _, value := range values {
			if err := set(r, value); err != nil {
				return fmt.Errorf("%s %q %w", a.name, value, err)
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
	case r.plan.keep != nil && r.command.name != "plan":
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
		if value {
			values = []string{""}
		}
		return values, types == `"boolean"`
	case float64:
		return []string{strconv.FormatFloat(value, 'f', -1, 64)},
			strings.Contains(types, "number") || types == `"integer"`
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

// furtherCall names a call that shows more: on the largest directory that is
// not the whole tree, or else without the largest files.
func furtherCall(doc *document, given map[string]json.RawMessage, target string) string {
	next := maps.Clone(given)
	delete(next, "keep") // it might match nothing there
	if dir := largestPart(doc.entries); dir != "" {
		next["path"] = encode(path.Join(filepath.ToSlash(target), dir))
	} else {
		patterns, _ := argumentValues(given["exclude"], `"array"`)
		for _, g := range first(doc.Counts.Top, 3) {
			patterns = append(patterns, "/"+g.Path)
		}
		next["exclude"] = encode(patterns)
	}
	if call := encode(next); len(call) < 1000 {
		return "call budget_path with " + strings.TrimSpace(string(call))
	}
	return "call budget_path with a subdirectory as path, or with the rows shown in exclude"
}

func largestPart(entries []*Entry) string {
	for depth := 1; ; depth++ {
		groups := groupBy(entries, func(e *Entry) string { return e.group(depth) })
		deepest := find(groups, func(g Group) bool {
			return g.Path != "." && strings.Count(g.Path, "/") == depth-1
		})
		if deepest.Path == "" || len(groups) > 1 {
			return deepest.Path
		}
	}
}

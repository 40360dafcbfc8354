// The tool budget_path: its definition, and a call turned into a request.

package main

import (
	"bytes"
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

// A property is an argument of budget_path. Each but path and plan is the flag of
// the same name.
type property struct {
	name        string
	Type        string    `json:"type"` // one word: some hosts refuse a list of types
	Items       *property `json:"items,omitempty"`
	Enum        []string  `json:"enum,omitempty"`
	Description string    `json:"description,omitempty"`
}

var aString = &property{Type: "string"}

// Hosts load the definition whole, so its words are few.
var toolArguments = []property{
	{name: "path", Type: "string", Description: "File or directory, best absolute"},
	{name: "budget", Type: "string", Description: "Tokens, e.g. 50k; default 200k"},
	{name: "model", Type: "string", Description: "Your own model name, for a true count"},
	{name: "format", Type: "string", Enum: []string{"json", "text"},
		Description: "text is recommended: far shorter"},
	{name: "exclude", Type: "array", Items: aString, Description: "gitignore patterns to leave out"},
	{name: "gitignore", Type: "boolean", Description: "Leave out what git ignores"},
	{name: "estimator", Type: "string", Enum: estimatorNames(), Description: "Overrides model"},
	{name: "scale", Type: "number", Description: "Multiplier, 0.1 to 10"},
	{name: "depth", Type: "integer", Description: "Directory levels to group by"},
	{name: "plan", Type: "boolean", Description: "Say what to leave out so that it fits"},
	{name: "need", Type: "string", Description: "Task or issue text: plan by relevance, with lines to read first"},
	{name: "keep", Type: "array", Items: aString, Description: "Patterns that a plan must keep"},
}

// hostArguments are what hosts add to every call. Gemini CLI adds this one.
var hostArguments = []string{"wait_for_previous"}

func toolDefinition() json.RawMessage {
	var properties []string
	for _, a := range toolArguments {
		properties = append(properties, fmt.Sprintf(`%q:%s`, a.name, bytes.TrimSpace(encode(a))))
	}
	return json.RawMessage(`{"name":"budget_path",` +
		`"description":"Estimate what a file or directory costs in context tokens before reading it: ` +
		`whether it fits, and what to read or leave out. Never returns file contents. ` +
		`Pass your model's name, and format text.",` +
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
	for _, name := range hostArguments {
		delete(given, name)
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
	if req.format == "text" {
		req.view = view{depth: req.Depth, forTool: true}
		return fitText(string(req.render(doc)), ceiling(doc, req.maxChars)), nil
	}
	how := func() string { return furtherCall(doc, given, req.Paths[0]) }
	return fitJSON(doc, ceiling(doc, req.maxChars), how), nil
}

func (r *request) setArguments(given map[string]json.RawMessage) error {
	var names []string
	r.command = commandNamed("budget")
	for _, a := range toolArguments {
		names = append(names, a.name)
		values, ok := a.values(given[a.name])
		switch {
		case !ok:
			return fmt.Errorf("%s has the wrong type: its schema is %s", a.name, bytes.TrimSpace(encode(a)))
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
			if a.Enum != nil && !slices.Contains(a.Enum, value) {
				return fmt.Errorf("%s %q is unknown: use one of %s", a.name, value, strings.Join(a.Enum, ", "))
			}
			if err := set(r, value); err != nil {
				return fmt.Errorf("%s %q %w", a.name, shorten(value, 200), err)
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

// values spells an argument as the values of its flag: none for false, and for
// the null that some hosts send in place of nothing.
func (a property) values(raw json.RawMessage) (values []string, ok bool) {
	var value any
	if raw != nil && json.Unmarshal(raw, &value) != nil {
		return nil, false
	}
	switch value := value.(type) {
	case nil:
		return nil, true
	case bool:
		if value {
			values = []string{""}
		}
		return values, a.Type == "boolean"
	case float64:
		ok = a.Type == "number" || a.Type == "integer" || a.name == "budget"
		return []string{strconv.FormatFloat(value, 'f', -1, 64)}, ok
	case string:
		return []string{value}, a.Type == "string"
	}
	ok = a.Type == "array" && json.Unmarshal(raw, &values) == nil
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
		patterns, _ := property{Type: "array"}.values(given["exclude"])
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

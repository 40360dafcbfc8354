// The table of tools: their definitions, and a call turned into a request.

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// A tool is an MCP tool. Hosts send its whole definition with every prompt, so the definition is short.
type tool struct {
	definition   string // as JSON; each argument has a single type, because some hosts refuse a list of types
	instruction  string // when to call it, for hosts that load the definition only on demand
	followsRoots bool   // it searches the worktree that the client's roots name
	call         func(context.Context, toolRequest, arguments) (string, error)
}

const readOnly = `"annotations": {"readOnlyHint": true, "idempotentHint": true, "openWorldHint": false}`

// tools holds find_context last, as it is offered only if a directory is served. Each
// argument but path and plan is the flag of the same name.
var tools = []tool{
	{
		definition: `{
			"name": "budget_path",
			"description": "Estimate what a file or directory costs in context tokens before reading it: ` +
			`whether it fits, and what to read or leave out. Never returns file contents. ` +
			`Pass your model's name, and format text.",
			"inputSchema": {
				"type": "object",
				"properties": {
					"path": {"type": "string", "description": "File or directory, best absolute"},
					"budget": {"type": "string", "description": "Tokens, e.g. 50k; default 200k"},
					"model": {"type": "string", "description": "Your own model name, for a true count"},
					"format": {"type": "string", "enum": ["json", "text"], "description": "text is recommended: far shorter"},
					"exclude": {"type": "array", "items": {"type": "string"}, "description": "gitignore patterns to leave out"},
					"gitignore": {"type": "boolean", "description": "Leave out what git ignores"},
					"estimator": {"type": "string", "enum": ` + compactJSON(estimatorNames()) + `, "description": "Overrides model"},
					"scale": {"type": "number", "description": "Multiplier, 0.1 to 10"},
					"depth": {"type": "integer", "description": "Directory levels to group by"},
					"plan": {"type": "boolean", "description": "Say what to leave out so that it fits"},
					"need": {"type": "string", "description": "Task or issue text: plan by relevance, with lines to read first"},
					"keep": {"type": "array", "items": {"type": "string"}, "description": "Patterns that a plan must keep"}
				},
				"required": ["path"],
				"additionalProperties": false
			},` + readOnly + `
		}`,
		instruction: "Call budget_path before reading a large file or directory, " +
			"to learn what it costs in tokens and what to leave out.",
		call: budgetPath,
	},
	{
		// It asks to be loaded, since a tool that its host defers is seldom called.
		definition: `{
			"name": "find_context",
			"description": "Search the project and get the code itself, in one call in place of grep and reads. ` +
			`A name or Class.method gives its definition and uses; \"quoted text\" its lines; ` +
			`path:line or path:first-last that code; a question in the code's words the best functions; ` +
			`a log or diff its code; no need an overview. Ask all you need at once, split by semicolons: ` +
			`Cart.total; \"not found\" src/; a.py:10-40,90-120; how is tax rounded",
			"inputSchema": {
				"type": "object",
				"properties": {
					"need": {"type": "string", "description": "Queries, or an issue, log or diff"},
					"path": {"type": "string", "description": "Directory or file to search; default the whole project"},
					"budget": {"type": "string", "description": "Most tokens to return; default 4k"}
				},
				"additionalProperties": false
			},` + readOnly + `,
			"_meta": {"anthropic/alwaysLoad": true}
		}`,
		instruction: "To find where something is in the project, or why it fails, call find_context " +
			"before grep or reading files: it returns the code.",
		followsRoots: true,
		call:         findContext,
	},
}

// A schema is what the server itself needs of a tool's definition.
type schema struct {
	Name        string
	InputSchema struct{ Properties map[string]property }
}

type property struct {
	Type string
	Enum []string
}

func (t tool) schema() (s schema) {
	json.Unmarshal([]byte(t.definition), &s)
	return s
}

// A toolRequest starts as the request of the server's command line. Each call changes its own copy.
type toolRequest struct {
	request
	served      served
	clientRoots []string // the directories in which the client works, if it was asked
}

// arguments are a call's arguments, by name.
type arguments map[string]json.RawMessage

// text returns an argument that is a string, or "".
func (given arguments) text(name string) (value string) {
	json.Unmarshal(given[name], &value)
	return value
}

// answer checks a call's arguments against the tool's schema, and makes the call.
func (t tool) answer(ctx context.Context, req toolRequest, raw json.RawMessage) (string, error) {
	var given arguments
	if raw != nil && json.Unmarshal(raw, &given) != nil {
		return "", errors.New(`the arguments must be an object, such as {"path":"."}`)
	}
	delete(given, "wait_for_previous") // Gemini CLI adds it to every call
	req.Paths = []string{expandHome(given.text("path"))}
	known := t.schema().InputSchema.Properties
	for _, name := range sortedKeys(given) {
		if known[name].Type == "" {
			return "", fmt.Errorf("unknown argument %q: use %s", name, strings.Join(sortedKeys(known), ", "))
		}
		if err := known[name].apply(&req.request, name, given[name]); err != nil {
			return "", fmt.Errorf("%s %w", name, err)
		}
	}
	return t.call(ctx, req, given)
}

// apply sets the flag that an argument stands for.
func (a property) apply(r *request, name string, raw json.RawMessage) error {
	values, kind := valuesOf(raw)
	isNumeric := a.Type == "integer" || name == "budget"
	if kind != "" && kind != a.Type && !(kind == "number" && isNumeric) {
		return errors.New("has the wrong type: use " + strings.Replace(a.Type, "array", "an array of strings", 1))
	}
	set := optionNamed(r, name).set
	if name == "model" {
		set = r.setAgentsModel
	}
	for _, value := range values {
		var err error
		if a.Enum != nil {
			err = checkChoice(value, a.Enum...)
		}
		if err == nil && set != nil {
			err = set(value)
		}
		if err != nil {
			return fmt.Errorf("%q %w", shorten(value, 200), err)
		}
	}
	return nil
}

// findContext answers as find does. A budget from the environment is for a whole context window,
// so it does not apply.
func findContext(ctx context.Context, req toolRequest, given arguments) (string, error) {
	if values, _ := valuesOf(given["budget"]); values == nil {
		req.Budget = defaultFindBudget
	}
	maxBytes := min(maxReplyBytes, cmp.Or(req.maxChars, maxReplyBytes))
	req.Budget = min(req.Budget, int64(maxBytes))
	search := findRequest{scanConfig: req.scanConfig, query: req.query, maxBytes: maxBytes}
	where := req.Paths
	if !filepath.IsAbs(req.Paths[0]) { // only an absolute path says which worktree it means
		where = req.clientRoots
	}
	dirs, opened := inWorktreeOf(req.served, where)
	defer opened.close()
	search.noteIfNotFound = partOfRepositoryNote(dirs)
	root, relative := dirs.locate(req.Paths[0])
	if choseWorktree := filepath.IsAbs(req.Paths[0]) || root == nil || innermostWorktree(root, relative) != "."; !choseWorktree {
		search.note = worktreeNote(dirs)
	}
	result, err := dirs.find(ctx, search, req.Paths[0])
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w. Served: %s", err, req.served)
	}
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(result.Markdown(), "\n"), nil
}

// budgetPath answers with what the command would print, if that fits.
func budgetPath(ctx context.Context, req toolRequest, given arguments) (string, error) {
	req.command = "budget"
	switch {
	case req.Paths[0] == "":
		return "", errors.New("path is required: give a file or directory, best as an absolute path")
	case req.query.reader != nil && req.served != nil:
		req.command = "plan"
		git := &gitConfig{ctx: ctx, warn: req.warn}
		req.gitSettings = git.settings // the check and the plan share git's answers
		if !req.served.admits(req.Paths[0], req.gitSettings) {
			return "", fmt.Errorf("with a need, %w. Served: %s", errNotServed, req.served)
		}
	case req.query.reader != nil || string(given["plan"]) == "true":
		req.command = "plan"
	case req.keep != nil:
		return "", errors.New("keep is for a plan: add plan: true, or a need")
	}
	doc, err := makeDocument(ctx, req.request)
	if err != nil && ctx.Err() == nil {
		tried, _ := filepath.Abs(req.Paths[0])
		err = fmt.Errorf("%w. The path tried was %s; if that is wrong, pass an absolute one", err, escape(tried))
	}
	if err != nil {
		return "", err
	}
	if req.Estimator != "" {
		req.view.note = ""
	}
	doc.Summary += prefixed(". ", req.view.note)
	if req.format == "text" {
		req.view.forTool = true
		return fitText(printDocument(doc, req.view), replyLimit(doc, req.maxChars)), nil
	}
	return fitJSON(doc, replyLimit(doc, req.maxChars)), nil
}

// valuesOf returns an argument as the values of its flag, and its JSON type. Some hosts send null
// or "" for an argument that is absent. Such an argument has no values and no type.
func valuesOf(raw json.RawMessage) (values []string, kind string) {
	var text string
	var number float64
	switch {
	case string(raw) == "true":
		return []string{""}, "boolean"
	case string(raw) == "false":
		return nil, "boolean"
	case raw == nil || json.Unmarshal(raw, &text) == nil && strings.TrimSpace(text) == "":
		return nil, ""
	case text != "":
		return []string{text}, "string"
	case json.Unmarshal(raw, &number) == nil:
		return []string{strconv.FormatFloat(number, 'f', -1, 64)}, "number"
	case json.Unmarshal(raw, &values) == nil:
		return values, "array"
	}
	return nil, "object"
}

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	maxLine     = 4 << 20
	maxScans    = 4
	callTimeout = 50 * time.Second // hosts give up at 60
)

// A server holds nothing of a call but the means to cancel it while it runs.
type server struct {
	defaults request
	timeout  time.Duration
	scans    chan struct{}
	pending  sync.WaitGroup

	mu      sync.Mutex
	out     io.Writer
	err     error // the first failed write
	running map[string]*context.CancelFunc
}

func newServer(defaults *request, out io.Writer) *server {
	return &server{
		defaults: *defaults, timeout: callTimeout, out: out,
		scans: make(chan struct{}, maxScans), running: map[string]*context.CancelFunc{},
	}
}

// serve answers lines until the input ends, and then the calls already read.
func (s *server) serve(in io.Reader) (err error) {
	for r := bufio.NewReader(in); err == nil; {
		var line []byte
		line, err = readLine(r, maxLine)
		if len(line) > maxLine {
			err = errors.Join(err, s.send(failure(nil, codeRequest, "the line is over the limit of 4 MiB")))
		} else if len(bytes.TrimSpace(line)) > 0 {
			err = errors.Join(err, s.handle(line))
		}
	}
	if s.pending.Wait(); s.err != nil {
		return fmt.Errorf("cannot write a reply: %w", cause(s.err))
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("cannot read a request: %w", cause(err))
}

// handle starts a line's messages in order, so that a cancellation always finds
// the call before it, and replies once all of them are done.
func (s *server) handle(line []byte) error {
	if !json.Valid(line) {
		return s.send(failure(nil, codeParse, "the line is not JSON"))
	}
	messages, isBatch := unbatch(line)
	replies := make([]*message, len(messages))
	var calls sync.WaitGroup
	slow := false
	for i, raw := range messages {
		var call func() *message
		if replies[i], call = s.start(raw); call != nil {
			slow = true
			calls.Go(func() { replies[i] = call() })
		}
	}
	finish := func() error {
		calls.Wait()
		switch replies := only(replies, func(m *message) bool { return m != nil }); {
		case replies == nil:
			return nil
		case isBatch:
			return s.send(replies)
		default:
			return s.send(replies[0])
		}
	}
	if !slow {
		return finish()
	}
	s.pending.Go(func() { finish() }) // send keeps the error for serve
	return nil
}

func (s *server) send(reply any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		_, s.err = s.out.Write(encode(reply))
	}
	return s.err
}

var idSyntax = lazyRegexp(`^(".*"|-?\d+)$`)

// start returns the reply to a message, or a call that will give it, or neither.
func (s *server) start(raw []byte) (reply *message, call func() *message) {
	var m message
	var p params
	malformed := json.Unmarshal(raw, &m) != nil || m.JSONRPC != "2.0" || m.Method == ""
	badParams := m.Params != nil && json.Unmarshal(m.Params, &p) != nil
	switch {
	case m.Method == "" && (m.Result != nil || m.Error != nil):
		return nil, nil
	case m.Method != "" && m.ID == nil:
		if m.Method == "notifications/cancelled" {
			s.cancel(p.RequestID)
		}
		return nil, nil
	case !idSyntax().Match(m.ID) || !utf8.Valid(m.ID):
		return failure(nil, codeRequest, "not a request with a string or integer id"), nil
	case malformed:
		return failure(m.ID, codeRequest, `not a request: it needs "jsonrpc":"2.0" and a method`), nil
	case badParams:
		return failure(m.ID, codeParams, "params is not an object of the right shape"), nil
	}
	return s.answer(m, p)
}

// answer chooses the era from the request alone.
func (s *server) answer(m message, p params) (reply *message, call func() *message) {
	asked := p.Meta.ProtocolVersion
	if m.Method == "initialize" {
		asked = nil
	}
	stateless := asked != nil && *asked == statelessRevision
	respond := func(r result) *message {
		if stateless || m.Method == "server/discover" {
			r.ResultType, r.Meta.ServerInfo = "complete", &program{toolName, version}
			if r.Tools != nil || r.SupportedVersions != nil {
				r.TTL, r.CacheScope = float64(time.Hour.Milliseconds()), "public"
			}
		}
		return &message{JSONRPC: "2.0", ID: m.ID, Result: encode(r)}
	}
	about := result{Capabilities: &capabilities{&struct{}{}}, Instructions: toolInstructions}
	switch {
	case asked != nil && !slices.Contains(revisions, *asked):
		reply = failure(m.ID, codeRevision, "unsupported protocol version")
		reply.Error.Data.Supported, reply.Error.Data.Requested = revisions, *asked
		return reply, nil
	case stateless && p.Meta.ClientCapabilities == nil:
		return failure(m.ID, codeParams, "_meta lacks io.modelcontextprotocol/clientCapabilities"), nil
	case m.Method == "initialize":
		about.ServerInfo, about.ProtocolVersion = &program{toolName, version}, legacyRevisions[0]
		if slices.Contains(legacyRevisions, p.ProtocolVersion) {
			about.ProtocolVersion = p.ProtocolVersion
		}
		return respond(about), nil
	case m.Method == "server/discover":
		about.SupportedVersions = revisions
		return respond(about), nil
	case m.Method == "ping":
		return respond(result{}), nil
	case m.Method == "tools/list" && p.Cursor != nil:
		return failure(m.ID, codeParams, "unknown cursor: there is only one page"), nil
	case m.Method == "tools/list":
		return respond(result{Tools: []json.RawMessage{toolDefinition()}}), nil
	case m.Method == "tools/call" && p.Name != "budget_path":
		return failure(m.ID, codeParams, "unknown tool %q: the only one is budget_path", p.Name), nil
	case m.Method == "tools/call":
		return nil, s.register(m.ID, p.Arguments, respond)
	}
	return failure(m.ID, codeMethod, "unknown method %q", m.Method), nil
}

// register makes a call cancellable, and returns the function that runs it.
// The deadline counts from now, as the host's does, and not from its turn.
func (s *server) register(id, arguments json.RawMessage, respond func(result) *message) func() *message {
	late := fmt.Errorf("no result within %v: call it with a narrower path", s.timeout)
	ctx, cancel := context.WithTimeoutCause(context.Background(), s.timeout, late)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[string(id)] = &cancel
	return func() *message {
		defer cancel()
		text, err := s.callInTurn(ctx, arguments)
		if err != nil {
			text = "budget_path failed: " + shorten(err.Error(), 2000) // some hosts do not show isError
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.running[string(id)] == &cancel {
			delete(s.running, string(id))
		}
		if ctx.Err() == context.Canceled {
			return nil
		}
		return respond(result{Content: []content{{"text", text}}, IsError: err != nil})
	}
}

func (s *server) callInTurn(ctx context.Context, arguments json.RawMessage) (string, error) {
	select {
	case s.scans <- struct{}{}:
		defer func() { <-s.scans }()
		return budgetPath(ctx, s.defaults, arguments)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (s *server) cancel(id json.RawMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[string(id)]; cancel != nil {
		(*cancel)()
	}
}

const toolInstructions = "Call budget_path before reading a large file or directory, " +
	"to learn what it costs in tokens and what to leave out."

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
		if value {
			values = []string{""}
		}
		return values, types == `"boolean"`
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
		text := strings.TrimSuffix(string(indent(encode(d))), "\n")
		return text, charCount(text) <= int64(ceiling)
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
		deepest := find(groups, func(g Group) bool { return g.Path != "." && strings.Count(g.Path, "/") == depth-1 })
		if deepest.Path == "" || len(groups) > 1 {
			return deepest.Path
		}
	}
}

// The MCP server: a JSON-RPC loop on standard input and output.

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
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	maxMessageLine = 4 << 20
	maxScans       = 4 // tool calls that run at the same time
	// These two limits cover the calls that are running or waiting. A call that would exceed
	// either limit is refused at once.
	maxCalls     = 4000
	maxCallBytes = 64 << 20
	callTimeout  = 50 * time.Second // hosts give up after 60 seconds
)

// A server answers MCP requests. All that it remembers of a handshake is whether the client offers roots.
type server struct {
	ctx      context.Context // when it ends, every call is cancelled
	defaults toolRequest
	timeout  time.Duration
	scans    chan struct{}  // a semaphore with maxScans slots
	pending  sync.WaitGroup // replies that are not yet sent
	roots    *rootsAsker

	// These fields describe the offered tools, which are a prefix of the tools table.
	names        []string
	definitions  []json.RawMessage
	instructions string

	mu               sync.Mutex
	out              io.Writer
	err              error                          // the first failed write
	running          map[string]*context.CancelFunc // by request id
	calls, callBytes int                            // the number and size of the running and waiting calls
}

func newServer(defaults toolRequest, out io.Writer) *server {
	offered := tools
	if defaults.served == nil { // with no directory to serve, no tool may return file contents
		offered = tools[:1]
	}
	s := &server{
		defaults: defaults, timeout: callTimeout, out: out,
		scans: make(chan struct{}, maxScans), running: map[string]*context.CancelFunc{},
	}
	s.roots = newRootsAsker(func(request *message) { s.send(request) })
	for _, t := range offered {
		s.names, s.definitions = append(s.names, t.schema().Name), append(s.definitions, []byte(t.definition))
		s.instructions = strings.TrimSpace(s.instructions + " " + t.instruction)
	}
	return s
}

// serve answers requests until the input ends, and then waits for the calls in progress.
func (s *server) serve(ctx context.Context, in io.Reader) (err error) {
	s.ctx = ctx
	for r := bufio.NewReader(in); err == nil; {
		var line []byte
		line, err = readLine(r, maxMessageLine)
		if len(line) > maxMessageLine {
			err = errors.Join(err, s.send(errorResponse(nil, codeRequest, "the line is over the limit of 4 MiB")))
		} else if len(bytes.TrimSpace(line)) > 0 {
			err = errors.Join(err, s.handle(line))
		}
	}
	s.roots.giveUp()
	s.pending.Wait()
	if s.err != nil {
		return fmt.Errorf("cannot write a reply: %w", cause(s.err))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("cannot read a request: %w", cause(err))
}

// handle processes one line, which holds a message or a batch. It starts the messages in
// order, so that a cancellation always finds the call that came before it. It sends the reply
// when all of the messages are done, and does not wait for tool calls.
func (s *server) handle(line []byte) error {
	if !json.Valid(line) {
		return s.send(errorResponse(nil, codeParse, "the line is not JSON"))
	}
	messages, isBatch := unbatch(line)
	if len(messages) > maxCalls {
		return s.send(errorResponse(nil, codeRequest, "the batch is over the limit of %s messages",
			commas(maxCalls)))
	}
	replies := make([]*message, len(messages))
	var calls sync.WaitGroup
	hasToolCall := false
	for i, raw := range messages {
		var call func() *message
		replies[i], call = s.start(raw)
		if call != nil {
			hasToolCall = true
			calls.Go(func() { replies[i] = call() })
		}
	}
	finish := func() error {
		calls.Wait()
		switch replies := filter(replies, func(m *message) bool { return m != nil }); {
		case replies == nil:
			return nil
		case isBatch:
			return s.send(replies)
		default:
			return s.send(replies[0])
		}
	}
	if !hasToolCall {
		return finish()
	}
	s.pending.Go(func() { finish() }) // send records a write error, and serve returns it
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

// start validates a message. It returns an immediate reply, or a function that runs a tool
// call and returns its reply. For a notification or a response, it returns neither.
func (s *server) start(raw []byte) (reply *message, call func() *message) {
	var m message
	var p params
	malformed := json.Unmarshal(raw, &m) != nil || m.JSONRPC != "2.0" || m.Method == ""
	badParams := m.Params != nil && json.Unmarshal(m.Params, &p) != nil
	switch {
	case m.Method == "" && (m.Result != nil || m.Error != nil):
		s.roots.receive(m)
		return nil, nil
	case m.Method != "" && m.ID == nil:
		if m.Method == "notifications/cancelled" {
			s.cancel(p.RequestID)
		}
		return nil, nil
	case !idSyntax().Match(m.ID) || !utf8.Valid(m.ID):
		return errorResponse(nil, codeRequest, "not a request with a string or integer id"), nil
	case malformed:
		return errorResponse(m.ID, codeRequest, `not a request: it needs "jsonrpc":"2.0" and a method`), nil
	case badParams:
		return errorResponse(m.ID, codeParams, "params is not an object of the right shape"), nil
	}
	return s.answer(m, p)
}

// answer dispatches a valid request by its method, with the same results as [server.start]. It
// reads the protocol revision from each request.
func (s *server) answer(m message, p params) (reply *message, call func() *message) {
	revision := p.Meta.ProtocolVersion
	if m.Method == "initialize" {
		revision = nil
	}
	stateless := revision != nil && *revision == statelessRevision
	respond := func(r result) *message {
		if stateless || m.Method == "server/discover" {
			r.ResultType = cmp.Or(r.ResultType, "complete")
			r.Meta.ServerInfo = &program{toolName, version}
			if r.Tools != nil || r.SupportedVersions != nil {
				r.TTL = float64(time.Hour.Milliseconds())
				r.CacheScope = "public"
			}
		}
		return &message{JSONRPC: "2.0", ID: m.ID, Result: encode(r)}
	}
	serverInfo := result{Capabilities: &capabilities{&struct{}{}}, Instructions: s.instructions}
	switch {
	case revision != nil && !slices.Contains(revisions, *revision):
		reply = errorResponse(m.ID, codeRevision, "unsupported protocol version")
		reply.Error.Data.Supported = revisions
		reply.Error.Data.Requested = *revision
		return reply, nil
	case stateless && p.Meta.ClientCapabilities == nil:
		return errorResponse(m.ID, codeParams, "_meta lacks io.modelcontextprotocol/clientCapabilities"), nil
	case m.Method == "initialize":
		var offered clientCapabilities
		json.Unmarshal(p.Capabilities, &offered)
		s.roots.isOffered.Store(offered.Roots != nil)
		serverInfo.ServerInfo = &program{toolName, version}
		serverInfo.ProtocolVersion = legacyRevisions[0]
		if slices.Contains(legacyRevisions, p.ProtocolVersion) {
			serverInfo.ProtocolVersion = p.ProtocolVersion
		}
		return respond(serverInfo), nil
	case m.Method == "server/discover":
		serverInfo.SupportedVersions = revisions
		return respond(serverInfo), nil
	case m.Method == "ping":
		return respond(result{}), nil
	case m.Method == "tools/list" && p.Cursor != nil:
		return errorResponse(m.ID, codeParams, "unknown cursor: there is only one page"), nil
	case m.Method == "tools/list":
		return respond(result{Tools: s.definitions}), nil
	case m.Method == "tools/call" && !slices.Contains(s.names, p.Name):
		return errorResponse(m.ID, codeParams, "unknown tool %q: use %s", p.Name, strings.Join(s.names, " or ")), nil
	case m.Method == "tools/call":
		return s.startCall(m.ID, p, stateless, respond)
	}
	return errorResponse(m.ID, codeMethod, "unknown method %q", m.Method), nil
}

// startCall first gets the client's roots, if they could matter. In the stateless revision it asks for them in
// its result, and the client repeats the call. In any other revision it sends a request of its own.
func (s *server) startCall(id json.RawMessage, p params, stateless bool, respond func(result) *message) (*message, func() *message) {
	t := tools[slices.Index(s.names, p.Name)]
	wantsRoots := t.followsRoots && hasOtherWorktrees(s.defaults.served)
	isRepeated := p.InputResponses != nil || p.RequestState != ""
	if wantsRoots && stateless && p.Meta.ClientCapabilities.Roots != nil && !isRepeated {
		return respond(result{ResultType: "input_required", RequestState: "roots",
			InputRequests: map[string]inputRequest{"roots": {"roots/list"}}}), nil
	}
	return s.register(t, id, p.Arguments, respond, func(ctx context.Context) (list rootList) {
		if stateless || !wantsRoots {
			json.Unmarshal(p.InputResponses["roots"], &list)
			return list
		}
		return s.roots.ask(ctx)
	})
}

// register records a tool call so that it can be cancelled, and returns the function that runs
// it. If too many calls are waiting, it returns a refusal instead. The timeout includes the
// time spent waiting, as the host's timeout does.
func (s *server) register(t tool, id, arguments json.RawMessage,
	respond func(result) *message, getRoots func(context.Context) rootList) (*message, func() *message) {
	reply := func(text string, err error) *message {
		if err != nil {
			text = t.schema().Name + " failed: " + shorten(err.Error(), 2000) // some hosts do not show isError
		}
		return respond(result{Content: []content{{"text", text}}, IsError: err != nil})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	size := len(id) + len(arguments)
	if s.calls == maxCalls || s.callBytes+size > maxCallBytes {
		return reply("", errors.New("over the limit of 4,000 waiting calls, or 64 MiB of them: call again later")), nil
	}
	errTimeout := fmt.Errorf("no result within %v: call it with a narrower path", s.timeout)
	ctx, cancel := context.WithTimeoutCause(s.ctx, s.timeout, errTimeout)
	s.running[string(id)] = &cancel
	s.calls++
	s.callBytes += size
	return nil, func() *message {
		defer cancel()
		text, err := s.waitAndCall(ctx, t, arguments, getRoots(ctx))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls--
		s.callBytes -= size
		if s.running[string(id)] == &cancel {
			delete(s.running, string(id))
		}
		if ctx.Err() == context.Canceled {
			return nil
		}
		return reply(text, err)
	}
}

// waitAndCall runs a tool as soon as fewer than maxScans calls are running.
func (s *server) waitAndCall(ctx context.Context, t tool, arguments json.RawMessage, roots rootList) (string, error) {
	select {
	case s.scans <- struct{}{}:
		defer func() { <-s.scans }()
		req := s.defaults
		req.clientRoots = rootPaths(roots)
		return t.answer(ctx, req, arguments)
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

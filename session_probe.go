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
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	maxProbes = 4 // at a time
	maxOutput = 16 << 20
	maxPages  = 200
	patience  = 20 * time.Second
	grace     = 300 * time.Millisecond // for a server to end, before the next signal
)

// An mcpServer is one configured server, and what it costs.
type mcpServer struct {
	Name           string `json:"name"`
	Status         string `json:"status"`
	Tools          int    `json:"tools"`
	Chars          int64  `json:"chars"`
	Tokens         int64  `json:"tokens"`
	DeferredTokens int64  `json:"deferredTokens"`

	entry     json.RawMessage
	pluginDir string
	launch    launch
	listing   result
	err       error // why it was not measured
}

// A launch says how to reach a server.
type launch struct {
	Type, URL, Command, Cwd string
	Args                    []string
	Env                     map[string]json.RawMessage
}

// loadServers measures the servers that the user named, and starts no other.
func (l *loader) loadServers(ctx context.Context, req sessionOptions, plugins []*plugin) error {
	servers, err := l.findServers(req.mcpConfig, plugins)
	if err != nil {
		return err
	}
	var names []string
	for _, s := range servers {
		names, s.err = append(names, s.Name), s.parse()
	}
	var chosen []*mcpServer
	for _, name := range req.connect {
		// A short name may stand for a plugin's server only if it names no other.
		named := filter(servers, func(s *mcpServer) bool { return name == "all" || s.Name == name })
		if named == nil {
			named = filter(servers, func(s *mcpServer) bool { return strings.HasSuffix(s.Name, ":"+name) })
		}
		if name != "all" && len(named) != 1 {
			return fmt.Errorf("--connect %q does not name one server: the candidates are %s", name, cmp.Or(joinFirst(names, 20), "none"))
		}
		chosen = append(chosen, named...)
	}
	if chosen != nil {
		// A server has a process group of its own, so Ctrl-C reaches only us.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer stop()
	}
	var probes sync.WaitGroup
	turns := make(chan struct{}, maxProbes)
	for _, s := range filter(servers, func(s *mcpServer) bool { return s.err == nil }) {
		if s.err = fmt.Errorf("not started; --connect would run: %s", s.launch); slices.Contains(chosen, s) {
			turns <- struct{}{}
			probes.Go(func() {
				s.listing, s.err = probe(ctx, cmp.Or(req.timeout, patience), func() *exec.Cmd { return s.command(l.dir, l.root) })
				<-turns
			})
		}
	}
	if probes.Wait(); ctx.Err() != nil {
		return errors.New("interrupted; the servers were stopped")
	}
	for _, s := range servers {
		l.addServer(s)
	}
	return nil
}

func (s *mcpServer) parse() error {
	switch {
	case json.Unmarshal(s.entry, &s.launch) != nil:
		return errors.New("its entry is malformed: command must be a string, args a list of strings, and env an object")
	case s.launch.URL != "" && s.launch.Command == "" || cmp.Or(s.launch.Type, "stdio") != "stdio":
		return errors.New("it is remote; measure it through a stdio bridge with --mcp-config")
	case s.launch.Command == "":
		return errors.New("its entry has no command")
	}
	return nil
}

// credential finds where people put a secret in a command line. It stops at any
// shell syntax, so that masking hides no command.
var credential = lazyRegexp(`(?i)(` + strings.Join([]string{
	`(?:token|secret|passw(?:or)?d|key|auth)[\w-]*(?:=|: ?)(?:bearer |basic |token )?`,
	`-(?:token|secret|passw(?:or)?d|(?:api)?key|auth) `,
	`\s(?:-e|--env) \w+=`,
	`\s(?:-H|--header) '?[\w-]+: ?(?:bearer |basic |token )?`,
	`\bbearer `,
	`[\s='](?:sk|gh[opsu]|github_pat|glpat|xox[abp])[-_]`,
}, "|") + `)[\w.~+/=@%!#^*-]+|(://[^/:@ ]*:)[^/@ $]+(@)`)

// String shows the command unexpanded, and of its environment only the names.
func (c launch) String() string {
	words := append([]string{c.Command}, c.Args...)
	shown := credential().ReplaceAllString(shellWords(words...), "$1$2***$3")
	if len(c.Env) > 0 {
		shown += " (sets " + strings.Join(slices.Sorted(maps.Keys(c.Env)), ", ") + ")"
	}
	return shown
}

var variable = lazyRegexp(`\$\{(?:env:)?(\w+)(:-([^}]*))?\}`)

// command expands variables as Claude Code does, leaving unset ones as they are.
func (s *mcpServer) command(dir, root string) *exec.Cmd {
	own := map[string]string{"CLAUDE_PLUGIN_ROOT": s.pluginDir, "CLAUDE_PROJECT_DIR": root, "workspaceFolder": root}
	expand := func(text string) string {
		return variable().ReplaceAllStringFunc(text, func(ref string) string {
			m := variable().FindStringSubmatch(ref)
			if value, isSet := os.LookupEnv(m[1]); isSet || own[m[1]] != "" || m[2] != "" {
				return cmp.Or(own[m[1]], value, m[3])
			}
			return ref
		})
	}
	cmd := exec.Command(expand(s.launch.Command))
	for _, arg := range s.launch.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	if cmd.Dir = expand(s.launch.Cwd); !filepath.IsAbs(cmd.Dir) {
		cmd.Dir = filepath.Join(dir, cmd.Dir)
	}
	cmd.Env = append(cmd.Environ(), "CLAUDE_PROJECT_DIR="+root)
	for name, raw := range s.launch.Env {
		value := string(raw) // a number or a boolean stays as written
		json.Unmarshal(raw, &value)
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	return cmd
}

var notInToolName = lazyRegexp(`[^\w-]`)

func (l *loader) addServer(s *mcpServer) {
	l.Servers = append(l.Servers, s)
	prefix := "mcp__" + notInToolName().ReplaceAllString(s.Name, "_") + "__"
	if s.pluginDir != "" {
		prefix = "mcp__plugin_" + prefix[len("mcp__"):]
	}
	var full, names strings.Builder
	for _, raw := range s.listing.Tools {
		// Decoding the schema undoes whatever escapes the server's encoder chose.
		var tool struct {
			Name        string  `json:"name"`
			Description *string `json:"description,omitempty"`
			InputSchema any     `json:"inputSchema,omitempty"`
		}
		dec := json.NewDecoder(bytes.NewReader(raw))
		if dec.UseNumber(); dec.Decode(&tool) != nil {
			s.err = errors.New("it listed a malformed tool")
		}
		full.Write(bytes.TrimSpace(encode(tool)))
		names.WriteString(prefix + tool.Name + "\n")
	}
	if s.err != nil {
		l.notMeasured("mcp:"+s.Name, "%v", s.err)
		return
	}
	s.Status, s.Tools, s.Chars = "measured", len(s.listing.Tools), charCount(full.String())
	s.Tokens = l.count("mcp:"+s.Name, full.String()+s.listing.Instructions, &l.StartTokens).Tokens
	s.DeferredTokens = l.measure(names.String() + s.listing.Instructions).Tokens
}

// probe returns a server's instructions and tools. Its errors hold none of the
// server's own words, which could repeat a secret.
func probe(ctx context.Context, timeout time.Duration, command func() *exec.Cmd) (result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it timed out after %v", timeout))
	defer cancel()
	// Older servers may exit or hang at a request before the handshake, so a
	// discovery that fails in any way is followed by a fresh process.
	discovered := false
	about, err := converse(ctx, command(), func(c *client) (about result, err error) {
		silence := time.AfterFunc(min(timeout/4, 3*time.Second), c.hangUp)
		about, err = c.discover()
		if !silence.Stop() {
			return about, io.EOF
		} else if errors.As(err, new(refusal)) {
			about, err = c.handshake()
		}
		discovered = err == nil
		return c.listTools(about, err)
	})
	if err == nil || discovered {
		return about, err
	}
	return converse(ctx, command(), func(c *client) (result, error) {
		about, err := c.handshake()
		if errors.As(err, new(refusal)) { // a stateless server that was slow to start
			if about, again := c.discover(); again == nil {
				return c.listTools(about, nil)
			}
		}
		return c.listTools(about, err)
	})
}

// A client talks to one server process.
type client struct {
	in     io.WriteCloser
	out    *bufio.Reader
	hangUp func()
	lastID int
	meta   meta // for every request, in the stateless revision
}

// A refusal is an answer that came, but was no.
type refusal string

func (r refusal) Error() string { return string(r) }

// converse starts a server, talks to it, and ends it and all that it started.
func converse(ctx context.Context, cmd *exec.Cmd, talk func(*client) (result, error)) (result, error) {
	if ctx.Err() != nil {
		return result{}, context.Cause(ctx)
	}
	ownGroup(cmd)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return result{}, fmt.Errorf("its command cannot be started: %w", cmp.Or(errors.Unwrap(err), err))
	}
	limited := &io.LimitedReader{R: out, N: maxOutput}
	c := &client{in: in, out: bufio.NewReader(limited), hangUp: func() { in.Close(); out.Close() }}
	defer context.AfterFunc(ctx, c.hangUp)()
	about, err := talk(c)
	late := context.Cause(ctx)
	in.Close()
	exited := make(chan struct{})
	go func() {
		cmd.Wait()
		close(exited)
	}()
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-exited:
		case <-time.After(grace):
		}
		signalGroup(cmd.Process, sig)
	}
	<-exited
	switch {
	case err == nil || errors.As(err, new(refusal)):
		return about, err
	case late != nil:
		return result{}, late
	case limited.N == 0:
		return result{}, refusal("it wrote over 16 MiB without finishing")
	}
	return result{}, fmt.Errorf("it ended before listing its tools (%v); run its command to see why", cmd.ProcessState)
}

func (c *client) discover() (result, error) {
	revision := statelessRevision
	c.meta = meta{ProtocolVersion: &revision, ClientCapabilities: &struct{}{}}
	about, err := c.call("server/discover", params{})
	if err == nil && !slices.Contains(about.SupportedVersions, revision) {
		err = refusal("it is not stateless")
	}
	return about, err
}

func (c *client) handshake() (result, error) {
	c.meta = meta{}
	about, err := c.call("initialize", params{
		ProtocolVersion: legacyRevisions[0], Capabilities: json.RawMessage("{}"), ClientInfo: &program{toolName, version},
	})
	if err != nil {
		return about, err
	} else if !slices.Contains(legacyRevisions, about.ProtocolVersion) {
		return about, refusal("it speaks no known revision of MCP")
	}
	return about, c.send(message{Method: "notifications/initialized"})
}

// listTools adds all pages of tools to what the opening, if it worked, told.
func (c *client) listTools(about result, err error) (result, error) {
	var p params
	seen := map[string]bool{}
	for more := about.Capabilities != nil && about.Capabilities.Tools != nil; more && err == nil; {
		var page result
		page, err = c.call("tools/list", p)
		about.Tools, p.Cursor = append(about.Tools, page.Tools...), page.NextCursor
		if more = p.Cursor != nil; more {
			if seen[*p.Cursor] || len(seen) == maxPages {
				err = refusal("its list of tools does not end")
			}
			seen[*p.Cursor] = true
		}
	}
	return about, err
}

func (c *client) send(m message) error {
	m.JSONRPC = "2.0"
	_, err := c.in.Write(encode(m))
	return err
}

// call sends a request and waits for its reply, skipping noise and answering
// what the server asks in the meantime.
func (c *client) call(method string, p params) (r result, err error) {
	c.lastID, p.Meta = c.lastID+1, c.meta
	id := fmt.Append(nil, c.lastID)
	for err = c.send(message{ID: id, Method: method, Params: encode(p)}); err == nil; {
		var line []byte
		line, err = readLine(c.out, maxOutput)
		messages, _ := unbatch(line)
		for _, raw := range messages {
			var m message
			json.Unmarshal(raw, &m) // what is not a message matches no case
			switch {
			case m.Method == "ping" && m.ID != nil:
				err = c.send(message{ID: m.ID, Result: json.RawMessage("{}")})
			case m.Method != "" && m.ID != nil:
				err = c.send(*failure(m.ID, codeMethod, "unknown method"))
			case !bytes.Equal(m.ID, id) || m.Error == nil && m.Result == nil:
			case m.Error != nil:
				return r, refusal(fmt.Sprintf("it answered %s with error %d", method, m.Error.Code))
			case json.Unmarshal(m.Result, &r) != nil || cmp.Or(r.ResultType, "complete") != "complete":
				return r, refusal("its answer to " + method + " is malformed or not complete")
			default:
				return r, nil
			}
		}
	}
	return r, err
}

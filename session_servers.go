// Configured MCP servers: which to start, and a small client that asks each for its tools
// and ends it.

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
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// An mcpServer is one configured server, and what came of asking it for its tools.
type mcpServer struct {
	Name      string
	file      string // that defines it
	entry     json.RawMessage
	pluginDir string
	among     serverSet

	launch       launch
	tools        []listedTool
	instructions string
	err          error // why there are none
	isAsked      bool  // it was named, or could be started as one of all
}

// A loadout is all that an agent's files have it load.
type loadout struct {
	items   []item
	servers serverSet
	// atStart returns what the agent holds of a server before the first prompt.
	atStart func(*mcpServer) string
	// bareVariables says that $NAME is expanded in a server's command too.
	bareVariables bool
}

// parse returns how to start the server, or why it cannot be.
func (s *mcpServer) parse() (l launch, err error) {
	switch {
	case json.Unmarshal(s.entry, &l) != nil:
		return l, errors.New("its entry is malformed: command must be a string, args a list of strings, and env an object")
	case l.URL+l.HTTPURL != "" && l.Command == "" ||
		!slices.Contains([]string{"", "stdio", "local"}, l.Type):
		return l, errors.New("it is remote; measure it through a stdio bridge with --mcp-config")
	case l.Command == "":
		return l, errors.New("its entry has no command")
	}
	return l, nil
}

// entrySize returns the bytes of the server's entry as compact JSON, so that its layout
// makes no difference. No more is known of a server that has not answered.
func (s *mcpServer) entrySize() int64 { return int64(len(compact(s.entry))) }

// variables returns those that hosts give a server's command.
func (s *mcpServer) variables(r *sessionReader) map[string]string {
	home, _ := os.UserHomeDir()
	own := map[string]string{
		"CLAUDE_PROJECT_DIR":      r.root,
		"workspaceFolder":         r.root,
		"workspaceFolderBasename": filepath.Base(r.root),
		"userHome":                home,
		"pathSeparator":           string(filepath.Separator),
		"/":                       string(filepath.Separator),
	}
	if s.pluginDir != "" {
		plugin, _, _ := strings.Cut(s.Name, ":")
		config := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
		own["CLAUDE_PLUGIN_ROOT"] = s.pluginDir
		own["CLAUDE_PLUGIN_DATA"] = filepath.Join(config, "plugins", "data", plugin)
	}
	return own
}

type listedTool struct {
	toolSchema
	Meta struct {
		AlwaysLoad bool `json:"anthropic/alwaysLoad"`
	} `json:"_meta"`
}

// schemasOf returns the compact JSON of some tools.
func schemasOf(tools ...listedTool) string {
	var all strings.Builder
	for _, tool := range tools {
		all.WriteString(compact(tool.toolSchema))
	}
	return all.String()
}

// A toolSchema is what a model is told of a tool.
type toolSchema struct {
	Name        string  `json:"name"`
	Description *string `json:"description,omitempty"`
	InputSchema any     `json:"inputSchema,omitempty"`
}

// chosenServers returns the names of those that the user asked for.
func chosenServers(servers serverSet, asked sessionOptions) (picked []string, err error) {
	names := sortedKeys(servers)
	for _, name := range asked.connect {
		// A short name may stand for a plugin's server only if it names no other.
		named := filter(names, func(full string) bool {
			return name == "all" || full == name || servers[name] == nil && strings.HasSuffix(full, ":"+name)
		})
		if name != "all" && len(named) != 1 && (named != nil || !asked.isBaseline()) {
			return nil, fmt.Errorf("--connect %q does not name one server: the candidates are %s",
				name, cmp.Or(joinFirst(names, 20), "none"))
		}
		picked = append(picked, named...)
	}
	return picked, nil
}

// askServers lists the tools of the servers that the user named, and starts no other.
func askServers(ctx context.Context, r *sessionReader, loaded loadout) error {
	picked, err := chosenServers(loaded.servers, r.sessionOptions)
	if err != nil {
		return err
	}
	inParallel(ctx, maxProbes, inOrder(loaded.servers), func(s *mcpServer) {
		s.launch, s.err = s.parse()
		s.isAsked = slices.Contains(picked, s.Name) && (s.err == nil || !slices.Contains(r.connect, "all"))
		switch {
		case s.err != nil:
		case s.isAsked:
			start := func() *exec.Cmd { return s.launch.command(r.dir, s.variables(r), loaded.bareVariables) }
			s.fill(probe(ctx, cmp.Or(r.timeout, patience), start))
		default:
			s.err = fmt.Errorf("not started; --connect would run %s, as %s defines it",
				s.launch.program(), r.show(s.file))
		}
	})
	if ctx.Err() != nil {
		return errors.New("interrupted; the servers were stopped")
	}
	return nil
}

func (s *mcpServer) fill(listed result, err error) {
	s.err = err
	s.instructions = listed.Instructions
	for _, raw := range listed.Tools {
		// Decoding the schema undoes whatever escapes the server's encoder chose.
		var tool listedTool
		dec := json.NewDecoder(bytes.NewReader(raw))
		dec.UseNumber()
		if dec.Decode(&tool) != nil {
			s.err = errors.New("it listed a malformed tool")
		}
		s.tools = append(s.tools, tool)
	}
}

// A serverList is a file that names MCP servers. Its entries are parsed one by
// one, so that a bad entry costs only itself.
type serverList struct {
	MCPServers, Servers map[string]json.RawMessage
	DisabledMcpServers  []string
	Projects            map[string]serverList

	file, pluginDir, prefix string // where it is from, and what stands before its names
}

// readServerList reads a file that holds nothing but servers. An agent finds none
// that stand outside their wrapper, which is a mistake worth hearing of.
func readServerList(r *sessionReader, name string) (list serverList) {
	var top map[string]json.RawMessage
	list.file = name
	r.readConfig(name, &list)
	r.readConfig(name, &top)
	for _, entry := range top {
		var l launch
		if json.Unmarshal(entry, &l) == nil && l.Command+l.URL != "" {
			r.fileNotMeasured(name, `has servers outside "mcpServers" or "servers", where no agent looks`)
		}
	}
	return list
}

// readServersUnwrapped reads a file in which the wrapper around the servers is optional.
func (r *sessionReader) readServersUnwrapped(name string) (entries map[string]json.RawMessage) {
	r.readConfig(name, &entries)
	for _, wrapper := range []string{"mcpServers", "servers"} {
		var inner map[string]json.RawMessage
		if json.Unmarshal(entries[wrapper], &inner) == nil {
			return inner
		}
	}
	maps.DeleteFunc(entries, func(_ string, entry json.RawMessage) bool { return entry[0] != '{' })
	return entries
}

// A serverSet holds servers by name. A later entry replaces an earlier one.
type serverSet map[string]*mcpServer

func (s serverSet) add(list serverList, disabled []string) {
	for _, entries := range []map[string]json.RawMessage{list.Servers, list.MCPServers} {
		for name, entry := range entries {
			if !slices.Contains(disabled, name) {
				s[list.prefix+name] = &mcpServer{Name: list.prefix + name, file: list.file,
					entry: entry, pluginDir: list.pluginDir, among: s}
			}
		}
	}
}

func (s serverSet) addFile(name string) error {
	text, err := readText(name)
	if err != nil {
		return err
	}
	list := serverList{file: realPath(name)}
	if err := parseConfig(text, &list); err != nil {
		return err
	}
	if list.MCPServers == nil && list.Servers == nil {
		return errors.New(`has neither "mcpServers" nor "servers"`)
	}
	s.add(list, nil)
	return nil
}

// A launch says how to reach a server.
type launch struct {
	Type, URL, HTTPURL, Command, Cwd string
	Args                             []string
	Env                              map[string]json.RawMessage

	AlwaysLoad                 *bool    // Claude Code's, which overrides a tool's own
	DeferTools                 string   // Copilot's
	IncludeTools, ExcludeTools []string // Gemini CLI's
}

var variableSyntax = lazyRegexp(`\$\{(?:env:)?(\w+|/)(:-([^}]*))?\}|\$([A-Za-z_]\w*)`)

// command expands ${NAME}, and if bare is set $NAME too. A variable is the host's
// own or the environment's, and one that is not set stays as it is.
func (c launch) command(dir string, own map[string]string, bare bool) *exec.Cmd {
	expand := func(text string) string {
		return variableSyntax().ReplaceAllStringFunc(text, func(ref string) string {
			m := variableSyntax().FindStringSubmatch(ref)
			name := m[1] + m[4]
			value, isSet := os.LookupEnv(name)
			if m[4] != "" && !bare || !isSet && own[name] == "" && m[2] == "" {
				return ref
			}
			return cmp.Or(own[name], value, m[3])
		})
	}
	cmd := exec.Command(expand(c.Command))
	for _, arg := range c.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	cmd.Dir = pathFrom(dir, expand(c.Cwd))
	cmd.Env = cmd.Environ()
	for name, value := range own {
		if strings.HasPrefix(name, "CLAUDE_") && value != "" { // Claude Code exports its own
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, raw := range c.Env {
		value := string(raw) // a number or a boolean stays as written
		json.Unmarshal(raw, &value)
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	return cmd
}

// programWord is the first of a command line that is no assignment.
var programWord = lazyRegexp(`^\s*(?:\w+=(?:'[^']*'|"[^"]*"|\S)*\s*)*(\S*)`)

// program returns all of a command that a report may show. Any argument may be a
// password, and some people write the whole command line as the command.
func (c launch) program() string { return programWord().FindStringSubmatch(c.Command)[1] }

const (
	maxProbes = 4 // at a time
	maxOutput = 16 << 20
	maxPages  = 200
	patience  = 20 * time.Second
	grace     = 300 * time.Millisecond // for a server to end, before the next signal
)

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
	return result{}, fmt.Errorf("it ended before listing its tools (%v); run its command to see why",
		cmd.ProcessState)
}

func (c *client) discover() (result, error) {
	revision := statelessRevision
	c.meta = meta{ProtocolVersion: &revision, ClientCapabilities: &struct{}{}, ClientInfo: &program{toolName, version}}
	about, err := c.call("server/discover", params{})
	if err == nil && !slices.Contains(about.SupportedVersions, revision) {
		err = refusal("it is not stateless")
	}
	return about, err
}

func (c *client) handshake() (result, error) {
	c.meta = meta{}
	about, err := c.call("initialize", params{
		ProtocolVersion: legacyRevisions[0], Capabilities: json.RawMessage("{}"),
		ClientInfo: &program{toolName, version},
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
		about.Tools = append(about.Tools, page.Tools...)
		p.Cursor = page.NextCursor
		more = p.Cursor != nil
		if more {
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
	c.lastID++
	p.Meta = c.meta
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

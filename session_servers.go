// Configured MCP servers: which to start, how, and what they list.

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// An mcpServer is one configured server.
type mcpServer struct {
	Name      string
	entry     json.RawMessage
	pluginDir string
}

// A loadout is all that an agent's files have it load.
type loadout struct {
	parts   []part
	servers serverSet
}

// A launch says how to reach a server.
type launch struct {
	Type, URL, Command, Cwd string
	Args                    []string
	Env                     map[string]json.RawMessage
}

// parse returns how to start the server, or why it cannot be.
func (s *mcpServer) parse() (l launch, err error) {
	switch {
	case json.Unmarshal(s.entry, &l) != nil:
		return l, errors.New("its entry is malformed: command must be a string, args a list of strings, and env an object")
	case l.URL != "" && l.Command == "" || cmp.Or(l.Type, "stdio") != "stdio":
		return l, errors.New("it is remote; measure it through a stdio bridge with --mcp-config")
	case l.Command == "":
		return l, errors.New("its entry has no command")
	}
	return l, nil
}

// A toolList is what came of asking a server for its tools.
type toolList struct {
	server       *mcpServer
	tools        []toolSchema
	instructions string
	err          error // why there is none
}

// A toolSchema is what a model is told of a tool.
type toolSchema struct {
	Name        string  `json:"name"`
	Description *string `json:"description,omitempty"`
	InputSchema any     `json:"inputSchema,omitempty"`
}

// chosen returns the servers that the user named.
func chosen(servers []*mcpServer, asked sessionOptions) (picked []*mcpServer, err error) {
	var names []string
	for _, s := range servers {
		names = append(names, s.Name)
	}
	for _, name := range asked.connect {
		// A short name may stand for a plugin's server only if it names no other.
		named := filter(servers, func(s *mcpServer) bool { return name == "all" || s.Name == name })
		if named == nil {
			named = filter(servers, func(s *mcpServer) bool { return strings.HasSuffix(s.Name, ":"+name) })
		}
		if name != "all" && len(named) != 1 && (named != nil || !asked.isBaseline) {
			return nil, fmt.Errorf("--connect %q does not name one server: the candidates are %s",
				name, cmp.Or(joinFirst(names, 20), "none"))
		}
		picked = append(picked, named...)
	}
	return picked, nil
}

// askServers lists the tools of the servers that the user named, and starts no
// other. It returns a list for each server, by name.
func askServers(ctx context.Context, r *reader, set serverSet) ([]*toolList, error) {
	servers := slices.SortedFunc(maps.Values(set), func(a, b *mcpServer) int {
		return strings.Compare(a.Name, b.Name)
	})
	picked, err := chosen(servers, r.sessionOptions)
	if err != nil {
		return nil, err
	}
	if picked != nil {
		// A server has a process group of its own, so Ctrl-C reaches only us.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP,
			syscall.SIGQUIT)
		defer stop()
	}
	var lists []*toolList
	var probes sync.WaitGroup
	turns := make(chan struct{}, maxProbes)
	for _, s := range servers {
		how, err := s.parse()
		list := &toolList{server: s, err: err}
		lists = append(lists, list)
		switch {
		case err != nil:
		case !slices.Contains(picked, s):
			list.err = fmt.Errorf("not started; --connect would run: %s", how)
		default:
			turns <- struct{}{}
			probes.Go(func() {
				start := func() *exec.Cmd { return how.command(r, s.pluginDir) }
				list.fill(probe(ctx, cmp.Or(r.timeout, patience), start))
				<-turns
			})
		}
	}
	probes.Wait()
	if ctx.Err() != nil {
		return nil, errors.New("interrupted; the servers were stopped")
	}
	return lists, nil
}

func (l *toolList) fill(listed result, err error) {
	l.err = err
	l.instructions = listed.Instructions
	for _, raw := range listed.Tools {
		// Decoding the schema undoes whatever escapes the server's encoder chose.
		var tool toolSchema
		dec := json.NewDecoder(bytes.NewReader(raw))
		dec.UseNumber()
		if dec.Decode(&tool) != nil {
			l.err = errors.New("it listed a malformed tool")
		}
		l.tools = append(l.tools, tool)
	}
}

// schemas returns the compact JSON of every tool.
func (l *toolList) schemas() string {
	var all strings.Builder
	for _, tool := range l.tools {
		all.Write(bytes.TrimSpace(encode(tool)))
	}
	return all.String()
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
func (c launch) command(r *reader, pluginDir string) *exec.Cmd {
	own := map[string]string{"CLAUDE_PLUGIN_ROOT": pluginDir, "CLAUDE_PROJECT_DIR": r.root,
		"workspaceFolder": r.root}
	expand := func(text string) string {
		return variable().ReplaceAllStringFunc(text, func(ref string) string {
			m := variable().FindStringSubmatch(ref)
			if value, isSet := os.LookupEnv(m[1]); isSet || own[m[1]] != "" || m[2] != "" {
				return cmp.Or(own[m[1]], value, m[3])
			}
			return ref
		})
	}
	cmd := exec.Command(expand(c.Command))
	for _, arg := range c.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	cmd.Dir = expand(c.Cwd)
	if !filepath.IsAbs(cmd.Dir) {
		cmd.Dir = filepath.Join(r.dir, cmd.Dir)
	}
	cmd.Env = append(cmd.Environ(), "CLAUDE_PROJECT_DIR="+r.root)
	for name, raw := range c.Env {
		value := string(raw) // a number or a boolean stays as written
		json.Unmarshal(raw, &value)
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	return cmd
}

// A serverList is a file that names MCP servers. Its entries are parsed one by
// one, so that a bad entry costs only itself.
type serverList struct {
	MCPServers, Servers map[string]json.RawMessage
	DisabledMcpServers  []string
	Projects            map[string]serverList
}

// A serverSet holds servers by name. A later entry replaces an earlier one.
type serverSet map[string]*mcpServer

func (s serverSet) add(list serverList, prefix, pluginDir string, disabled []string) {
	for _, entries := range []map[string]json.RawMessage{list.Servers, list.MCPServers} {
		for name, entry := range entries {
			if !slices.Contains(disabled, name) {
				s[prefix+name] = &mcpServer{Name: prefix + name, entry: entry, pluginDir: pluginDir}
			}
		}
	}
}

func (s serverSet) addFile(name string) error {
	text, err := readText(name)
	if err != nil {
		return err
	}
	var list serverList
	if err := parseConfig(text, &list); err != nil {
		return err
	}
	if list.MCPServers == nil && list.Servers == nil {
		return errors.New(`has neither "mcpServers" nor "servers"`)
	}
	s.add(list, "", "", nil)
	return nil
}

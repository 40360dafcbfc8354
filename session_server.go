// A configured MCP server and its tools.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An mcpServer is one configured server, and what came of asking it for its tools.
type mcpServer struct {
	Name      string
	file      string // that defines it
	entry     json.RawMessage
	pluginDir string
	among     serverSet

	config       serverConfig
	tools        []listedTool
	instructions string
	err          error // why there are none
	isRequested  bool  // it was named, or could be started as one of all
}

// parse returns how to start the server, or why it cannot be.
func (s *mcpServer) parse() (l serverConfig, err error) {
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

func toolNames(server *mcpServer) string {
	var names strings.Builder
	for _, tool := range server.tools {
		names.WriteString(tool.Name + "\n")
	}
	return names.String()
}

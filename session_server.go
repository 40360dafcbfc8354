// A configured MCP server, and the tools that it lists.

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

// An mcpServer is a server that an agent is configured to use.
type mcpServer struct {
	Name      string
	file      string          // the file that defines the server
	entry     json.RawMessage // its definition in that file
	pluginDir string          // set if a Claude Code plugin defines it
	workspace string          // set if an editor's file defines it: the folder that the editor has open

	// connectServers sets the remaining fields.
	config       serverConfig
	isRequested  bool // --connect names the server, so it is a failure if it cannot be measured
	tools        []listedTool
	instructions string
	err          error // why the server was not measured
}

// entrySize returns the size in bytes of the server's definition, ignoring white space. It is the
// only size that is known for a server that has not answered.
func (s *mcpServer) entrySize() int64 { return int64(len(compactJSON(s.entry))) }

// hostVariables returns the variables that agents and editors define for a server's command.
func (s *mcpServer) hostVariables(root string) map[string]string {
	home, _ := os.UserHomeDir()
	workspace := cmp.Or(s.workspace, root)
	variables := map[string]string{
		"CLAUDE_PROJECT_DIR":      root,
		"workspaceFolder":         workspace,
		"workspaceFolderBasename": filepath.Base(workspace),
		"userHome":                home,
		"pathSeparator":           string(filepath.Separator),
		"/":                       string(filepath.Separator),
	}
	if s.pluginDir != "" {
		pluginName, _, _ := strings.Cut(s.Name, ":")
		configDir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
		variables["CLAUDE_PLUGIN_ROOT"] = s.pluginDir
		variables["CLAUDE_PLUGIN_DATA"] = filepath.Join(configDir, "plugins", "data", pluginName)
	}
	return variables
}

// fileVariables returns the variables in the file that an editor's server names as its envFile, each
// as NAME=value. Such a file is seldom committed, so a server is started even if it cannot be read.
func (s *mcpServer) fileVariables(r *sessionReader) (variables []string, isUnread bool) {
	if s.workspace == "" || s.config.EnvFile == "" {
		return nil, false
	}
	path := pathFrom(s.workspace, expandVariables(s.config.EnvFile, s.hostVariables(r.root), false))
	text, resolved := r.fork().read(path)
	return parseEnvFile(text), resolved == ""
}

// setResult records the outcome of querying the server.
func (s *mcpServer) setResult(info result, err error) {
	s.err = err
	s.instructions = info.Instructions
	for _, raw := range info.Tools {
		var tool listedTool
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		if err := decoder.Decode(&tool); err != nil {
			s.err = errors.New("it listed a malformed tool")
		}
		s.tools = append(s.tools, tool)
	}
}

// enabledTools returns a copy of the tools that the entry's "tools" list names, or of all if it has none.
func (s *mcpServer) enabledTools() []listedTool {
	names, isList := s.config.Tools.([]any)
	return filter(s.tools, func(tool listedTool) bool {
		return !isList || slices.Contains(names, "*") || slices.Contains(names, any(tool.Name))
	})
}

// A listedTool is a tool as a server's tools/list response describes it.
type listedTool struct {
	toolSchema
	Meta struct {
		AlwaysLoad bool `json:"anthropic/alwaysLoad"`
	} `json:"_meta"`
}

// A toolSchema is the part of a tool's definition that an agent sends to its model.
type toolSchema struct {
	Name        string  `json:"name"`
	Description *string `json:"description,omitempty"`
	// InputSchema is arbitrary JSON. It is decoded and encoded again, so that its size does not
	// depend on how the server escapes characters.
	InputSchema any `json:"inputSchema,omitempty"`
}

// schemasOf returns the tools' schemas as compact JSON, one after another.
func schemasOf(tools ...listedTool) string {
	var schemas strings.Builder
	for _, tool := range tools {
		schemas.WriteString(compactJSON(tool.toolSchema))
	}
	return schemas.String()
}

// toolNames returns the tools' names, each on a line.
func toolNames(tools []listedTool) string {
	var names strings.Builder
	for _, tool := range tools {
		names.WriteString(tool.Name + "\n")
	}
	return names.String()
}

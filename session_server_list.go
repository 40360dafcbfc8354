// Reads the lists of MCP servers in configuration files, for every agent.

package main

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// A serverList is the part of a JSON file that defines MCP servers, under "mcpServers" or "servers".
// The type of a settings file embeds it. Each entry is parsed later, so that a malformed entry does
// not affect the others.
type serverList struct {
	MCPServers, Servers map[string]json.RawMessage

	// Only Claude Code's .claude.json has these keys.
	DisabledMcpServers []string
	Projects           map[string]serverList // by the project's directory
}

// A serverSource says where a list of servers comes from, and how to read it.
type serverSource struct {
	file           string
	allowsTopLevel bool     // servers may stand at the top level, without "mcpServers" around them
	disabled       []string // the names of servers to leave out
	// workspace is set for an editor's file, and is the folder that the editor has open.
	workspace string

	// These are set for a Claude Code plugin.
	namePrefix, pluginDir string
}

// A serverSet holds servers by name. A server that is added later replaces a server of the same name.
type serverSet map[string]*mcpServer

// add adds the servers of a list that is already parsed.
func (s serverSet) add(list serverList, source serverSource) {
	for _, entries := range []map[string]json.RawMessage{list.Servers, list.MCPServers} {
		for name, entry := range entries {
			if slices.Contains(source.disabled, name) {
				continue
			}
			fullName := source.namePrefix + name
			s[fullName] = &mcpServer{
				Name: fullName, file: source.file, entry: entry, pluginDir: source.pluginDir, workspace: source.workspace,
			}
		}
	}
}

// read adds the servers of a file that holds only servers, such as .mcp.json.
func (s serverSet) read(r *sessionReader, source serverSource) {
	var list serverList
	if !source.allowsTopLevel {
		readConfig(r, source.file, &list)
	}
	var topLevel map[string]json.RawMessage
	readConfig(r, source.file, &topLevel)
	if source.allowsTopLevel {
		list.MCPServers = serverEntries(topLevel)
	} else if slices.ContainsFunc(valuesByKey(topLevel), looksLikeServer) {
		r.fileNotMeasured(source.file, `has servers outside "mcpServers" or "servers", where no agent looks`)
	}
	s.add(list, source)
}

// toolCount returns the number of tools that are enabled in all the servers.
func (s serverSet) toolCount() int {
	count := 0
	for _, server := range s {
		count += len(server.enabledTools())
	}
	return count
}

// serverEntries returns the entries under "mcpServers" or "servers". If a file has neither key,
// every object at its top level is an entry.
func serverEntries(topLevel map[string]json.RawMessage) map[string]json.RawMessage {
	for _, key := range []string{"mcpServers", "servers"} {
		var entries map[string]json.RawMessage
		if err := json.Unmarshal(topLevel[key], &entries); err == nil {
			return entries
		}
	}
	entries := maps.Clone(topLevel)
	maps.DeleteFunc(entries, func(_ string, entry json.RawMessage) bool { return entry[0] != '{' })
	return entries
}

func looksLikeServer(entry json.RawMessage) bool {
	var config serverConfig
	err := json.Unmarshal(entry, &config)
	return err == nil && (config.Command != "" || config.URL != "")
}

// readMCPConfig returns the servers of the file that --mcp-config names. The user chose the file,
// so it may lie outside the repository, and a problem with it is an error and not a finding.
func readMCPConfig(file string) (serverSet, error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	var list serverList
	if err := parseConfig(text, &list); err != nil {
		return nil, err
	}
	if list.MCPServers == nil && list.Servers == nil {
		return nil, errors.New(`has neither "mcpServers" nor "servers"`)
	}
	servers := serverSet{}
	servers.add(list, serverSource{file: realPath(file)})
	return servers, nil
}

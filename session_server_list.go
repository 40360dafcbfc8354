// Reads the files that list MCP servers.

package main

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
)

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
		var l serverConfig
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

// addPlugin reads a plugin's servers: in its manifest, or in files, where the
// "mcpServers" around them is optional.
func (s serverSet) addPlugin(r *sessionReader, p *claudePlugin, disabled []string) {
	var files stringList
	list := serverList{file: filepath.Join(p.dir, ".claude-plugin"), pluginDir: p.dir, prefix: p.Name + ":"}
	if p.MCPServers != nil && json.Unmarshal(p.MCPServers, &files) != nil &&
		json.Unmarshal(p.MCPServers, &list.MCPServers) != nil {
		r.notMeasured(p.Name, int64(len(compact(p.MCPServers))),
			"has an mcpServers that is neither paths nor servers")
	}
	s.add(list, disabled)
	for _, list.file = range p.paths(append(files, ".mcp.json")) {
		list.MCPServers = r.readServersUnwrapped(list.file)
		s.add(list, disabled)
	}
}

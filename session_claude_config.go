// Claude Code's settings, plugins and lists of servers.

package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
)

// settings are those of Claude Code's that change what it loads.
type settings struct {
	EnabledPlugins         map[string]any // true, or a list of versions
	SkillOverrides         map[string]string
	ClaudeMdExcludes       []string
	DisabledMcpjsonServers []string

	excludes *patternSet
}

// A plugin is a manifest, or an entry of a marketplace. One without a name
// stands for a .claude directory, which is laid out alike.
type plugin struct {
	Name                     string
	Source                   any // a path, or an object for a remote one
	Skills, Commands, Agents stringList
	MCPServers               json.RawMessage

	dir string // "" if it is not in the repository
}

type marketplace struct {
	Name     string
	Metadata struct{ PluginRoot string }
	Plugins  []*plugin
}

// readMarketplace returns the one that the repository itself holds, if any.
func readMarketplace(r *reader) (m marketplace) {
	for _, dir := range r.chain(r.root) {
		if name := filepath.Join(dir, ".claude-plugin", "marketplace.json"); exists(name) {
			m = marketplace{}
			r.readConfig(name, &m)
			m.Plugins = filter(m.Plugins, func(p *plugin) bool { return p != nil })
			for _, p := range m.Plugins {
				if source, ok := p.Source.(string); ok {
					p.dir = find([]string{filepath.Join(dir, m.Metadata.PluginRoot, source),
						filepath.Join(dir, source)}, isDir)
				}
			}
		}
	}
	return m
}

func withManifest(r *reader, p *plugin) *plugin {
	r.readConfig(filepath.Join(p.dir, ".claude-plugin", "plugin.json"), p)
	p.Name = cmp.Or(p.Name, filepath.Base(p.dir))
	return p
}

// activePlugins returns the target, if it is a plugin, and those enabled.
func activePlugins(r *reader, set *settings) (active []*plugin) {
	if exists(filepath.Join(r.dir, ".claude-plugin", "plugin.json")) {
		active = append(active, withManifest(r, &plugin{dir: r.dir}))
	}
	market := readMarketplace(r)
	for _, p := range market.Plugins {
		if active == nil && p.dir == r.dir && r.dir != r.root { // a plugin needs no manifest
			active = append(active, withManifest(r, p))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(set.EnabledPlugins)) {
		p := find(market.Plugins, func(p *plugin) bool {
			return p.dir != "" && p.Name+"@"+market.Name == id
		})
		switch {
		case set.EnabledPlugins[id] == false:
		case p == nil:
			r.notMeasured(id, "is an enabled plugin that is not in the repository")
		case !slices.ContainsFunc(active, func(other *plugin) bool {
			return other.dir == p.dir && other.Name == p.Name
		}):
			active = append(active, withManifest(r, p))
		}
	}
	return active
}

// claudeServers goes from the weakest configuration to the strongest.
func claudeServers(r *reader, set *settings, plugins []*plugin) serverSet {
	found := serverSet{}
	var personal serverList
	if r.user {
		r.readConfig(filepath.Join(r.home, ".claude.json"), &personal)
	}
	found.add(personal, "", "", nil)
	for _, dir := range r.chain(r.root) {
		if !slices.ContainsFunc(plugins, func(p *plugin) bool { return p.dir == dir }) {
			var project serverList
			r.readConfig(filepath.Join(dir, ".mcp.json"), &project)
			found.add(project, "", "", set.DisabledMcpjsonServers)
		}
	}
	for _, p := range plugins {
		found.add(serversOf(r, p), p.Name+":", p.dir, set.DisabledMcpjsonServers)
	}
	for _, dir := range []string{r.root, r.dir} {
		local := personal.Projects[filepath.ToSlash(dir)]
		found.add(local, "", "", nil)
		maps.DeleteFunc(found, func(name string, _ *mcpServer) bool {
			return slices.Contains(local.DisabledMcpServers, name)
		})
	}
	return found
}

// serversOf reads a plugin's servers: in its manifest, or in files, where the
// "mcpServers" around them is optional.
func serversOf(r *reader, p *plugin) serverList {
	var files stringList
	servers := map[string]json.RawMessage{}
	if p.MCPServers != nil && json.Unmarshal(p.MCPServers, &files) != nil &&
		json.Unmarshal(p.MCPServers, &servers) != nil {
		r.notMeasured(p.Name, "has an mcpServers that is neither paths nor servers")
	}
	for _, file := range append(files, ".mcp.json") {
		var entries map[string]json.RawMessage
		r.readConfig(filepath.Join(p.dir, file), &entries)
		if inner := entries["mcpServers"]; inner == nil || json.Unmarshal(inner, &servers) != nil {
			maps.Copy(servers, entries)
		}
	}
	return serverList{MCPServers: servers}
}

// readSettings merges the layers: a later one wins a key, and lists add up.
func readSettings(r *reader, configDirs []string) *settings {
	set := &settings{}
	var excludes, disabled []string
	for _, dir := range configDirs {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			r.readConfig(filepath.Join(dir, name), set)
			excludes = append(excludes, set.ClaudeMdExcludes...)
			disabled = append(disabled, set.DisabledMcpjsonServers...)
		}
	}
	set.excludes = compilePatterns(excludes)
	set.DisabledMcpjsonServers = disabled
	return set
}

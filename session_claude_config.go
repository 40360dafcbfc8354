package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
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
	Skills, Commands, Agents paths
	MCPServers               json.RawMessage

	dir string // "" if it is not in the repository
}

type marketplace struct {
	Name     string
	Metadata struct{ PluginRoot string }
	Plugins  []*plugin
}

// paths is a list that may also be written as one string.
type paths []string

func (p *paths) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(p))
}

var (
	jsonComment = lazyRegexp(`"(?:[^"\\\n]|\\.)*"|//.*|(?s:/\*.*?\*/)`)
	jsonComma   = lazyRegexp(`"(?:[^"\\\n]|\\.)*"|,\s*[\]}]`)
)

// parseConfig reads JSON that may have comments and trailing commas. Its error
// gives the line but quotes nothing, as the text may be a secret.
func parseConfig(text string, into any) error {
	for _, extra := range []func() *regexp.Regexp{jsonComment, jsonComma} {
		if json.Valid([]byte(text)) {
			break
		}
		text = extra().ReplaceAllStringFunc(text, func(s string) string {
			if s[0] == '/' {
				return strings.Repeat("\n", strings.Count(s, "\n"))
			}
			return strings.TrimPrefix(s, ",")
		})
	}
	err := json.Unmarshal([]byte(text), into)
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:max(min(int(offset), len(text))-1, 0)], "\n") }
	if bad := (*json.SyntaxError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("cannot be parsed: line %d is not valid JSON", lineAt(bad.Offset))
	} else if bad := (*json.UnmarshalTypeError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("cannot be parsed: line %d has the wrong type for %s", lineAt(bad.Offset), cmp.Or(bad.Field, "the whole"))
	}
	return err
}

func (l *loader) readConfig(name string, into any) {
	if text, real := l.read(name); real != "" {
		if err := parseConfig(text, into); err != nil {
			l.notMeasured(l.show(name), "%v", err)
		}
	}
}

// readSettings merges the layers: a later one wins a key, and lists add up.
func (l *loader) readSettings(configDirs []string) {
	var excludes, disabled []string
	for _, dir := range configDirs {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			l.readConfig(filepath.Join(dir, name), &l.settings)
			excludes = append(excludes, l.settings.ClaudeMdExcludes...)
			disabled = append(disabled, l.settings.DisabledMcpjsonServers...)
		}
	}
	l.settings.excludes, l.settings.DisabledMcpjsonServers = compilePatterns(excludes), disabled
}

// marketplace returns the one that the repository itself holds, if any.
func (l *loader) marketplace() (m marketplace) {
	for _, dir := range l.chain(l.root) {
		if name := filepath.Join(dir, ".claude-plugin", "marketplace.json"); exists(name) {
			m = marketplace{}
			l.readConfig(name, &m)
			m.Plugins = filter(m.Plugins, func(p *plugin) bool { return p != nil })
			for _, p := range m.Plugins {
				if source, ok := p.Source.(string); ok {
					p.dir = find([]string{filepath.Join(dir, m.Metadata.PluginRoot, source), filepath.Join(dir, source)}, isDir)
				}
			}
		}
	}
	return m
}

func (l *loader) withManifest(p *plugin) *plugin {
	l.readConfig(filepath.Join(p.dir, ".claude-plugin", "plugin.json"), p)
	p.Name = cmp.Or(p.Name, filepath.Base(p.dir))
	return p
}

// activePlugins returns the target, if it is a plugin, and those enabled.
func (l *loader) activePlugins() (active []*plugin) {
	if exists(filepath.Join(l.dir, ".claude-plugin", "plugin.json")) {
		active = append(active, l.withManifest(&plugin{dir: l.dir}))
	}
	market := l.marketplace()
	for _, p := range market.Plugins {
		if active == nil && p.dir == l.dir && l.dir != l.root { // a plugin needs no manifest
			active = append(active, l.withManifest(p))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(l.settings.EnabledPlugins)) {
		p := find(market.Plugins, func(p *plugin) bool { return p.dir != "" && p.Name+"@"+market.Name == id })
		switch {
		case l.settings.EnabledPlugins[id] == false:
		case p == nil:
			l.notMeasured(id, "is an enabled plugin that is not in the repository")
		case !slices.ContainsFunc(active, func(other *plugin) bool { return other.dir == p.dir && other.Name == p.Name }):
			active = append(active, l.withManifest(p))
		}
	}
	return active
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
				s[prefix+name] = &mcpServer{Name: prefix + name, Status: "not-measured", entry: entry, pluginDir: pluginDir}
			}
		}
	}
}

// findServers returns the configured servers by name, or those of one file.
func (l *loader) findServers(instead string, plugins []*plugin) ([]*mcpServer, error) {
	found := serverSet{}
	if instead == "" {
		l.addConfigured(found, plugins)
	} else if err := found.addFile(instead); err != nil {
		return nil, fmt.Errorf("--mcp-config %s: %w", escape(instead), err)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *mcpServer) int { return strings.Compare(a.Name, b.Name) }), l.err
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

// addConfigured goes from the weakest configuration to the strongest.
func (l *loader) addConfigured(found serverSet, plugins []*plugin) {
	var personal serverList
	if l.user {
		l.readConfig(filepath.Join(l.home, ".claude.json"), &personal)
	}
	found.add(personal, "", "", nil)
	for _, dir := range l.chain(l.root) {
		if !slices.ContainsFunc(plugins, func(p *plugin) bool { return p.dir == dir }) {
			var project serverList
			l.readConfig(filepath.Join(dir, ".mcp.json"), &project)
			found.add(project, "", "", l.settings.DisabledMcpjsonServers)
		}
	}
	for _, p := range plugins {
		found.add(l.serversOf(p), p.Name+":", p.dir, l.settings.DisabledMcpjsonServers)
	}
	for _, dir := range []string{l.root, l.dir} {
		local := personal.Projects[filepath.ToSlash(dir)]
		found.add(local, "", "", nil)
		maps.DeleteFunc(found, func(name string, _ *mcpServer) bool { return slices.Contains(local.DisabledMcpServers, name) })
	}
}

// serversOf reads a plugin's servers: in its manifest, or in files, where the
// "mcpServers" around them is optional.
func (l *loader) serversOf(p *plugin) serverList {
	var files paths
	servers := map[string]json.RawMessage{}
	if p.MCPServers != nil && json.Unmarshal(p.MCPServers, &files) != nil && json.Unmarshal(p.MCPServers, &servers) != nil {
		l.notMeasured(p.Name, "has an mcpServers that is neither paths nor servers")
	}
	for _, file := range append(files, ".mcp.json") {
		var entries map[string]json.RawMessage
		l.readConfig(filepath.Join(p.dir, file), &entries)
		if inner := entries["mcpServers"]; inner == nil || json.Unmarshal(inner, &servers) != nil {
			maps.Copy(servers, entries)
		}
	}
	return serverList{MCPServers: servers}
}

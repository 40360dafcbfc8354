// Claude Code's settings, plugins and lists of servers.

package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// settings are those of Claude Code's that change what it loads.
type settings struct {
	EnabledPlugins             map[string]any // true, or a list of versions
	SkillOverrides             map[string]string
	SkillListingBudgetFraction float64
	SkillListingMaxDescChars   int
	OutputStyle                string
	AutoMemoryEnabled          any // nil unless it is set
	Env                        map[string]json.RawMessage

	// These add up over the layers.
	ClaudeMdExcludes       []string
	DisabledMcpjsonServers []string
	Permissions            struct{ Deny []string }
}

// A plugin is a manifest, or an entry of a marketplace. One without a name
// stands for a .claude directory, which is laid out alike.
type plugin struct {
	Name                     string
	Source                   any // a path, or an object for a remote one
	Skills, Commands, Agents stringList
	OutputStyles             stringList
	MCPServers               json.RawMessage

	dir       string // "" if it is not in the repository
	sharesDir bool   // with its whole marketplace, so its entry's skills are all that it has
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
					p.sharesDir = p.dir == dir && p.Skills != nil
				}
			}
		}
	}
	return m
}

func withManifest(r *reader, p *plugin) *plugin {
	listed := slices.Clone(p.Skills)
	r.readConfig(filepath.Join(p.dir, ".claude-plugin", "plugin.json"), p)
	p.Skills = append(listed, p.Skills...)
	if p.sharesDir {
		p.Skills = listed
	}
	p.Name = cmp.Or(p.Name, filepath.Base(p.dir))
	return p
}

func isPlugin(dir string) bool {
	return exists(filepath.Join(dir, ".claude-plugin", "plugin.json"))
}

// activePlugins returns the target, if it is a plugin, those enabled, and those
// that lie among the skills.
func activePlugins(r *reader, set *settings, configDirs []string) (active []*plugin) {
	if isPlugin(r.dir) {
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
	for _, dir := range configDirs {
		for _, inside := range filter(r.list(filepath.Join(dir, "skills")), isPlugin) {
			active = append(active, withManifest(r, &plugin{dir: inside}))
		}
	}
	return active
}

// claudeServers goes from the weakest configuration to the strongest.
func claudeServers(r *reader, set *settings, plugins []*plugin) serverSet {
	found := serverSet{}
	var personal serverList
	if r.user {
		r.readConfig(filepath.Join(r.userDir("CLAUDE_CONFIG_DIR", ""), ".claude.json"), &personal)
	}
	found.add(personal, "", "", nil)
	for _, dir := range r.chain(r.root) {
		if !slices.ContainsFunc(plugins, func(p *plugin) bool { return p.dir == dir }) {
			project := readServerList(r, filepath.Join(dir, ".mcp.json"))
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

// readSettings merges the user's with those of the starting directory. Of a parent
// directory's, only the local ones at the repository's top apply.
func readSettings(r *reader) *settings {
	files := r.places("", r.userDir("CLAUDE_CONFIG_DIR", ".claude"), "settings.json settings.local.json")
	files = append(files, filepath.Join(r.dir, ".claude", "settings.json"),
		filepath.Join(r.root, ".claude", "settings.local.json"), filepath.Join(r.dir, ".claude", "settings.local.json"))
	set := &settings{}
	lists := []*[]string{&set.ClaudeMdExcludes, &set.DisabledMcpjsonServers, &set.Permissions.Deny}
	sums := make([][]string, len(lists))
	for _, file := range slices.Compact(files) {
		r.readConfig(file, set)
		for i, list := range lists {
			sums[i] = append(sums[i], *list...)
			*list = nil
		}
	}
	for i, list := range lists {
		*list = sums[i]
	}
	return set
}

// variable returns one of the settings' own, or else of the environment.
func (s *settings) variable(name string) string {
	return cmp.Or(strings.Trim(string(s.Env[name]), `"`), os.Getenv(name))
}

var braces = lazyRegexp(`\{([^{}]*,[^{}]*)\}`)

// excluded returns claudeMdExcludes as patterns. They are globs with braces, on
// absolute paths, so a bare name matches nothing.
func (s *settings) excluded() *patternSet {
	const mostExpansions = 10_000
	var patterns []string
	globs := slices.Clone(s.ClaudeMdExcludes)
	for i := 0; i < len(globs); i++ {
		glob := globs[i]
		if at := braces().FindStringSubmatchIndex(glob); at != nil && len(globs) < mostExpansions {
			for choice := range strings.SplitSeq(glob[at[2]:at[3]], ",") {
				globs = append(globs, glob[:at[0]]+choice+glob[at[1]:])
			}
		} else if strings.HasPrefix(glob, "**") || filepath.IsAbs(glob) {
			patterns = append(patterns, "/"+strings.TrimPrefix(glob, "/"))
		}
	}
	return compilePatterns(patterns)
}

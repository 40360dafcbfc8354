// Claude Code's plugins.

package main

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
)

// activePlugins returns the target, if it is a plugin, those enabled, and those
// that lie among the skills.
func activePlugins(r *sessionReader, set *claudeSettings, configDirs []string) (active []*claudePlugin) {
	if isPlugin(r.dir) {
		active = append(active, withManifest(r, &claudePlugin{dir: r.dir}))
	}
	market := readMarketplace(r)
	for _, p := range market.Plugins {
		if active == nil && p.dir == r.dir && r.dir != r.root { // a plugin needs no manifest
			active = append(active, withManifest(r, p))
		}
	}
	for _, id := range sortedKeys(set.EnabledPlugins) {
		p := firstMatch(market.Plugins, func(p *claudePlugin) bool {
			return p.dir != "" && p.Name+"@"+market.Name == id
		})
		switch {
		case set.EnabledPlugins[id] == false:
		case p == nil:
			r.notMeasured(id, 0, "is an enabled plugin that is not in the repository")
		case !slices.ContainsFunc(active, func(other *claudePlugin) bool {
			return other.dir == p.dir && other.Name == p.Name
		}):
			active = append(active, withManifest(r, p))
		}
	}
	for _, dir := range pathsUnder("skills", configDirs...) {
		for _, inside := range filter(r.listDir(dir), isPlugin) {
			active = append(active, withManifest(r, &claudePlugin{dir: inside}))
		}
	}
	return active
}

// A plugin is a manifest, or an entry of a marketplace. One without a name
// stands for a .claude directory, which is laid out alike.
type claudePlugin struct {
	Name                     string
	Source                   any // a path, or an object for a remote one
	Skills, Commands, Agents stringList
	OutputStyles             stringList
	MCPServers               json.RawMessage

	dir       string // "" if it is not in the repository
	sharesDir bool   // with its whole marketplace, so its entry's skills are all that it has
}

func asPlugins(configDirs []string) (all []*claudePlugin) {
	for _, dir := range configDirs {
		all = append(all, &claudePlugin{dir: dir})
	}
	return all
}

// locations returns what some paths of its manifest mean.
func (p *claudePlugin) paths(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(p.dir, name))
	}
	return paths
}

type marketplace struct {
	Name     string
	Metadata struct{ PluginRoot string }
	Plugins  []*claudePlugin
}

// readMarketplace returns the one that the repository itself holds, if any.
func readMarketplace(r *sessionReader) (m marketplace) {
	for _, dir := range r.dirsFrom(r.root) {
		if name := filepath.Join(dir, ".claude-plugin", "marketplace.json"); exists(name) {
			m = marketplace{}
			r.readConfig(name, &m)
			m.Plugins = filter(m.Plugins, func(p *claudePlugin) bool { return p != nil })
			for _, p := range m.Plugins {
				if source, ok := p.Source.(string); ok {
					p.dir = firstMatch([]string{filepath.Join(dir, m.Metadata.PluginRoot, source),
						filepath.Join(dir, source)}, isDir)
					p.sharesDir = p.dir == dir && p.Skills != nil
				}
			}
		}
	}
	return m
}

func withManifest(r *sessionReader, p *claudePlugin) *claudePlugin {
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

// Finds Claude Code's active plugins, and reads their manifests and the repository's marketplace.

package main

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
)

// A claudePlugin is read from a plugin's manifest, from its entry in a marketplace, or from both.
// A .claude directory has the same layout as a plugin, and is represented as a plugin with no name.
type claudePlugin struct {
	Name       string
	Source     json.RawMessage // a path, or an object that describes a remote plugin
	MCPServers json.RawMessage // the paths of files that list servers, or the servers themselves

	// These paths are relative to dir.
	Skills, Commands, Agents, OutputStyles stringList

	dir string // "" if the plugin is not in the repository
	// sharesDir says that dir is the marketplace's own directory, which other plugins may use too.
	// The plugin then has only the skills that its entry in the marketplace lists.
	sharesDir bool
}

// isConfigDir reports whether p represents a .claude directory, and not a real plugin.
func (p *claudePlugin) isConfigDir() bool { return p.Name == "" }

// paths joins the plugin's directory with each relative path.
func (p *claudePlugin) paths(relativePaths []string) (paths []string) {
	for _, relative := range relativePaths {
		paths = append(paths, filepath.Join(p.dir, relative))
	}
	return paths
}

// asPlugins represents .claude directories as plugins.
func asPlugins(configDirs []string) (plugins []*claudePlugin) {
	for _, dir := range configDirs {
		plugins = append(plugins, &claudePlugin{dir: dir})
	}
	return plugins
}

func manifestPath(pluginDir string) string {
	return filepath.Join(pluginDir, ".claude-plugin", "plugin.json")
}

func isPlugin(dir string) bool { return exists(manifestPath(dir)) }

// withManifest reads a plugin's manifest into p, and returns p. The manifest overrides the entry in
// the marketplace, except that it adds to the entry's skills.
func withManifest(r *sessionReader, p *claudePlugin) *claudePlugin {
	entrySkills := slices.Clone(p.Skills)
	readConfig(r, manifestPath(p.dir), p)
	if p.sharesDir {
		p.Skills = entrySkills
	} else {
		p.Skills = append(entrySkills, p.Skills...)
	}
	p.Name = cmp.Or(p.Name, filepath.Base(p.dir))
	return p
}

// activePlugins returns the plugins that Claude Code loads: the starting directory if it is a plugin,
// the plugins that the settings enable, and the plugins inside a skills directory.
func activePlugins(r *sessionReader, settings *claudeSettings, configDirs []string) (active []*claudePlugin) {
	if isPlugin(r.dir) {
		active = append(active, withManifest(r, &claudePlugin{dir: r.dir}))
	}
	market := readMarketplace(r)
	if active == nil && r.dir != r.root {
		// A directory without a manifest is still a plugin if the marketplace lists it.
		listed := firstMatch(market.Plugins, func(p *claudePlugin) bool { return p.dir == r.dir })
		if listed != nil {
			active = append(active, withManifest(r, listed))
		}
	}
	for _, enabled := range enabledPlugins(r, market, settings.EnabledPlugins) {
		isSame := func(p *claudePlugin) bool { return p.dir == enabled.dir && p.Name == enabled.Name }
		if !slices.ContainsFunc(active, isSame) {
			active = append(active, enabled)
		}
	}
	for _, skillsDir := range pathsUnder("skills", configDirs...) {
		for _, dir := range filter(r.listDir(skillsDir), isPlugin) {
			active = append(active, withManifest(r, &claudePlugin{dir: dir}))
		}
	}
	return active
}

// enabledPlugins returns the plugins of a marketplace that the enabledPlugins setting turns on.
// Any other plugin that it turns on is reported as not measured.
func enabledPlugins(r *sessionReader, market marketplace, setting map[string]toggle) (plugins []*claudePlugin) {
	for _, id := range sortedKeys(setting) {
		if setting[id].isOff {
			continue
		}
		listed := firstMatch(market.Plugins, func(p *claudePlugin) bool {
			return p.dir != "" && p.Name+"@"+market.Name == id
		})
		if listed == nil {
			r.notMeasured(id, 0, "is an enabled plugin that is not in the repository")
			continue
		}
		plugins = append(plugins, withManifest(r, listed))
	}
	return plugins
}

// A marketplace is a catalogue of plugins, as marketplace.json holds it.
type marketplace struct {
	Name     string
	Metadata struct{ PluginRoot string }
	Plugins  []*claudePlugin
}

// readMarketplace returns the repository's marketplace that is nearest to the starting directory.
// If there is none, the result has no plugins.
func readMarketplace(r *sessionReader) marketplace {
	var market marketplace
	for _, dir := range r.projectDirs() {
		file := filepath.Join(dir, ".claude-plugin", "marketplace.json")
		if !exists(file) {
			continue
		}
		market = marketplace{}
		readConfig(r, file, &market)
		market.Plugins = filter(market.Plugins, func(p *claudePlugin) bool { return p != nil })
		for _, p := range market.Plugins {
			var source *string
			err := json.Unmarshal(p.Source, &source)
			if err != nil || source == nil {
				continue // the plugin is remote, or has no source
			}
			candidates := []string{filepath.Join(dir, market.Metadata.PluginRoot, *source), filepath.Join(dir, *source)}
			p.dir = firstMatch(candidates, isDir)
			p.sharesDir = p.dir == dir && p.Skills != nil
		}
	}
	return market
}

// What Claude Code loads at startup.

package main

import (
	"slices"
	"strings"
)

// claudeHome returns the user's own .claude directory, or "" without --user.
func claudeHome(r *sessionReader) string { return r.userDir("CLAUDE_CONFIG_DIR", ".claude") }

// claudeDirs returns the .claude directories, the user's first.
func claudeDirs(r *sessionReader) []string {
	dirs := r.inProjectDirs(".claude")
	if own := claudeHome(r); own != "" && !slices.Contains(dirs, own) {
		dirs = slices.Insert(dirs, 0, own)
	}
	return filter(dirs, func(dir string) bool { return r.resolve(dir) != "" })
}

var builtInStyles = []string{"", "default", "explanatory", "learning", "concise", "proactive"}

// outputStyle returns the one that the settings select, by its name or its file's.
func outputStyle(r *sessionReader, set *claudeSettings, configDirs []string, plugins []*claudePlugin) []sessionItem {
	wanted := strings.ToLower(set.OutputStyle)
	if wanted == "" {
		return nil
	}
	owners := asPlugins(configDirs)
	slices.Reverse(owners)
	for _, p := range append(owners, plugins...) {
		for _, f := range r.markdownIn(".md", p.paths(append(stringList{"output-styles"}, p.OutputStyles...))...) {
			name := strings.TrimPrefix(wanted, p.Name+":")
			if strings.EqualFold(name, f.name()) || strings.EqualFold(name, f.baseName()) {
				return []sessionItem{{Kind: "style", Name: set.OutputStyle, Path: f.path, text: f.body}}
			}
		}
	}
	if !slices.Contains(builtInStyles, wanted) {
		r.notMeasured(set.OutputStyle, 0, "is the selected output style, and has no file that can be read")
	}
	return nil
}

func loadClaude(r *sessionReader) (startupContext, error) {
	configDirs := claudeDirs(r)
	set := readSettings(r)
	m := &memory{sessionReader: r, excludes: set.excluded(), hops: map[string]int{}}
	m.loadAll(configDirs)
	plugins := activePlugins(r, set, configDirs)
	components := activeComponents(r, configDirs, plugins)
	l := startupContext{
		items: slices.Concat(m.parts, autoMemory(r, set), outputStyle(r, set, configDirs, plugins),
			claudeListing(set, components, r.windowChars)),
		serverText: set.heldAtStart,
	}
	if r.phase != "" {
		used, err := commandComponents(r, components)
		if err != nil && !r.isBaseline() {
			return l, err
		}
		for _, c := range used {
			if _, loaded := m.hops[c.realPath]; !loaded {
				m.hops[c.realPath] = 0
				l.items = append(l.items, sessionItem{Kind: c.kind, Name: c.name, Path: c.path, When: "phase", text: c.text})
			}
		}
	}
	if r.mcpConfig == "" {
		l.servers = claudeServers(r, set, plugins)
	}
	return l, nil
}

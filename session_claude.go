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
	dirs := r.onChain(".claude")
	if own := claudeHome(r); own != "" && !slices.Contains(dirs, own) {
		dirs = slices.Insert(dirs, 0, own)
	}
	return filter(dirs, func(dir string) bool { return r.locate(dir) != "" })
}

var builtInStyles = []string{"", "default", "explanatory", "learning", "concise", "proactive"}

// outputStyle returns the one that the settings select, by its name or its file's.
func outputStyle(r *sessionReader, set *settings, configDirs []string, plugins []*plugin) []item {
	wanted := strings.ToLower(set.OutputStyle)
	if wanted == "" {
		return nil
	}
	owners := asPlugins(configDirs)
	slices.Reverse(owners)
	for _, p := range append(owners, plugins...) {
		for _, f := range r.markdownIn(".md", p.places(append(stringList{"output-styles"}, p.OutputStyles...))...) {
			name := strings.TrimPrefix(wanted, p.Name+":")
			if strings.EqualFold(name, f.name()) || strings.EqualFold(name, f.stem()) {
				return []item{{Kind: "style", Name: set.OutputStyle, Path: f.file, text: f.body}}
			}
		}
	}
	if !slices.Contains(builtInStyles, wanted) {
		r.notMeasured(set.OutputStyle, 0, "is the selected output style, and has no file that can be read")
	}
	return nil
}

func loadClaude(r *sessionReader) (loadout, error) {
	configDirs := claudeDirs(r)
	set := readSettings(r)
	m := &memory{sessionReader: r, excludes: set.excluded(), hops: map[string]int{}}
	m.loadAll(configDirs)
	plugins := activePlugins(r, set, configDirs)
	components := activeComponents(r, configDirs, plugins)
	l := loadout{
		items: slices.Concat(m.parts, autoMemory(r, set), outputStyle(r, set, configDirs, plugins),
			claudeListing(set, components, r.windowChars)),
		atStart: set.heldAtStart,
	}
	if r.phase != "" {
		used, err := phaseComponents(r, components)
		if err != nil && !r.isBaseline() {
			return l, err
		}
		for _, c := range used {
			if _, loaded := m.hops[c.real]; !loaded {
				m.hops[c.real] = 0
				l.items = append(l.items, item{Kind: c.kind, Name: c.name, Path: c.file, When: "phase", text: c.text})
			}
		}
	}
	if r.mcpConfig == "" {
		l.servers = claudeServers(r, set, plugins)
	}
	return l, nil
}

// What Claude Code loads. This file puts together the parts that the session_claude_*.go files read.

package main

import (
	"slices"
	"strings"
)

var claudeAgent = agent{
	name:         "claude-code",
	title:        "Claude Code",
	estimator:    EstimatorClaude47,
	projectFiles: "CLAUDE.md CLAUDE.local.md .claude .mcp.json",
	load:         loadClaude,
	templates:    claudeTemplates,
	frames:       claudeFrames,
	notIncluded:  "the system prompt and built-in tools cannot be seen from files",
	ruleScoping:  "a paths: list",
}

var claudeFrames = []frame{
	{kinds: fileKinds, once: 230, each: "Contents of {root}/{path} (project instructions, checked into the codebase):\n\n"},
	{kinds: []itemKind{itemSkill, itemCommand, itemSubagent}, each: "\n"},
	{kinds: []itemKind{serverInstructions}, once: 124, each: "## {name}\n\n"},
}

func loadClaude(r *sessionReader) (startupContext, error) {
	configDirs := claudeConfigDirs(r)
	settings := readClaudeSettings(r)
	instructions := loadClaudeInstructions(r, settings, configDirs)
	plugins := activePlugins(r, settings, configDirs)
	components := activeComponents(r, configDirs, plugins)
	items := slices.Concat(
		instructions.items,
		claudeAutoMemory(r, settings),
		claudeOutputStyle(r, settings, configDirs, plugins),
		claudeListing(settings, components, r.window),
	)
	if r.command != "" {
		used, err := commandComponents(r, r.command, components)
		if err != nil && !r.isBaseline() {
			return startupContext{}, err
		}
		items = append(items, commandItems(used, instructions)...)
	}
	loaded := startupContext{
		items:      items,
		serverText: func(server *mcpServer, _ int) string { return claudeServerText(server, settings) },
	}
	if r.mcpConfig == "" {
		loaded.servers = claudeServers(r, settings, plugins)
	}
	return loaded, nil
}

// claudeOutputStyle returns the output style that the settings select. A style matches by the name in
// its frontmatter or by its file name. The nearest .claude directory is searched first, and plugins last.
func claudeOutputStyle(r *sessionReader, settings *claudeSettings, configDirs []string,
	plugins []*claudePlugin) []sessionItem {
	selected := strings.ToLower(settings.OutputStyle)
	if selected == "" {
		return nil
	}
	nearestFirst := asPlugins(configDirs)
	slices.Reverse(nearestFirst)
	for _, p := range append(nearestFirst, plugins...) {
		name := strings.TrimPrefix(selected, p.Name+":")
		styleDirs := p.paths(append([]string{"output-styles"}, p.OutputStyles...))
		for _, f := range readMarkdownIn(r, ".md", styleDirs...) {
			if strings.EqualFold(name, f.name()) || strings.EqualFold(name, f.baseName()) {
				return []sessionItem{{Kind: itemStyle, Name: settings.OutputStyle, Path: f.path, text: f.body}}
			}
		}
	}
	if !slices.Contains(builtInOutputStyles, selected) {
		r.notMeasured(settings.OutputStyle, 0, "is the selected output style, and has no file that can be read")
	}
	return nil
}

var builtInOutputStyles = []string{"default", "explanatory", "learning", "concise", "proactive"}

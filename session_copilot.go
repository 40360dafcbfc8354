// What GitHub Copilot loads at startup. These rules were seen in the requests of Copilot CLI 1.0.102.
// This file puts together the parts that the session_copilot_*.go files read.

package main

import "slices"

var copilotAgent = agent{
	name:         "copilot",
	title:        "Copilot",
	projectFiles: ".github/copilot-instructions.md .github/instructions .github/skills .github/agents .vscode/mcp.json",
	load:         loadCopilot,
	templates:    copilotTemplates,
	notIncluded:  "the system prompt, built-in tools and directory listing cannot be seen from files",
	ruleScoping:  "a narrower pattern",
}

var copilotTemplates = itemTemplates{
	itemInstructions: "<custom_instruction>\n{text}\n</custom_instruction>\n\n",
	itemImport:       "\n\n<imported_custom_instruction source=\"{path}\">\n{text}</imported_custom_instruction>",
	itemRule:         "{text}\n\n",
	// A subagent is named in the description of a tool, and again in that tool's schema.
	itemSubagent: "- **{name}**: {text}\n\n,\"{name}\"",
}

func loadCopilot(r *sessionReader) (startupContext, error) {
	userDir := r.userDir("COPILOT_HOME", ".copilot")
	settings := readCopilotSettings(r, userDir)
	plugins := enabledPlugins(r, readMarketplace(r), settings.EnabledPlugins)
	var inPlugins []*component
	for _, p := range plugins {
		inPlugins = append(inPlugins, componentsOf(r, p)...)
	}
	items := slices.Concat(
		copilotInstructions(r, userDir),
		copilotRules(r, userDir),
		copilotSkillListing(copilotSkills(r, userDir, inPlugins), settings.DisabledSkills),
		copilotSubagents(r, userDir, inPlugins),
	)
	return startupContext{
		items:      items,
		servers:    copilotServers(r, userDir, plugins, settings.DisabledMcpServers),
		serverText: new(copilotToolList).serverText,
	}, nil
}

// copilotSettings holds the keys of settings.json that change what Copilot loads.
type copilotSettings struct {
	EnabledPlugins                     map[string]toggle // by "plugin@marketplace"
	DisabledSkills, DisabledMcpServers []string
}

// readCopilotSettings returns the user's settings. Of the repository's, only enabledPlugins applies.
// Later files override earlier files.
func readCopilotSettings(r *sessionReader, userDir string) copilotSettings {
	settings := copilotSettings{EnabledPlugins: map[string]toggle{}}
	for _, file := range pathsUnder("settings.json", userDir) {
		readConfig(r, file, &settings)
	}
	project := copilotSettings{EnabledPlugins: settings.EnabledPlugins}
	files := slices.Concat(
		pathsUnder(".claude/settings.json .claude/settings.local.json", r.dir),
		pathsUnder(".github/copilot/settings.json .github/copilot/settings.local.json", r.root, r.dir),
	)
	for _, file := range files {
		readConfig(r, file, &project)
	}
	settings.EnabledPlugins = project.EnabledPlugins
	return settings
}

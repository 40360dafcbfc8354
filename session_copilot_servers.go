// Which MCP servers Copilot uses, and what it sends for each of them at startup.

package main

import (
	"path/filepath"
	"strings"
)

const (
	// Copilot has 17 tools of its own, and loads the servers' schemas on demand if there are more than
	// 30 in all.
	copilotMaxServerTools = 30 - 17
	// Of a deferred server's instructions, the first paragraph is sent, up to this length.
	copilotSummaryChars = 160
)

// copilotServers returns the configured servers. Each source overrides the sources before it.
func copilotServers(r *sessionReader, userDir string, plugins []*claudePlugin, disabled []string) serverSet {
	servers := serverSet{}
	read := func(file, workspace string) {
		servers.read(r, serverSource{file: file, allowsTopLevel: true, disabled: disabled, workspace: workspace})
	}
	for _, file := range pathsUnder("mcp-config.json", userDir) {
		read(file, "")
	}
	read(filepath.Join(r.dir, ".vscode/mcp.json"), r.dir) // the CLI does not read it, but VS Code passes it on
	for _, dir := range r.projectDirs() {
		if file := firstMatch(pathsUnder(".mcp.json .github/mcp.json", dir), exists); file != "" {
			read(file, "")
		}
	}
	for _, p := range plugins {
		addPluginServers(r, servers, p, disabled)
	}
	return servers
}

// A copilotToolList builds the text of one server after another. The search tool that deferred
// servers need is sent once, so it is counted with the first of them.
type copilotToolList struct{ hasSearchTool bool }

// serverText returns the schemas of a server's tools, or only their names if there are many tools.
func (l *copilotToolList) serverText(server *mcpServer, totalTools int) string {
	name := server.Name
	if server.pluginDir != "" {
		_, name, _ = strings.Cut(name, ":")
	}
	tools := server.enabledTools()
	if totalTools <= copilotMaxServerTools || server.config.DeferTools == "never" || tools == nil {
		for i := range tools {
			tools[i].Name = name + "-" + tools[i].Name
		}
		return schemasOf(tools...)
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(server.instructions), "\n\n")
	summary := firstChars(paragraph, copilotSummaryChars)
	text := name + " MCP server - " + summary + ". Tools prefixed with `" + name + "-`:\n"
	text += strings.Join(mapped(tools, func(tool listedTool) string { return "- " + tool.Name + "\n" }), "")
	if !l.hasSearchTool {
		l.hasSearchTool = true
		text += proseOfSize(copilotToolSearch)
	}
	return text
}

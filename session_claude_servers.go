// Which MCP servers Claude Code uses, and what it sends for each of them at startup.

package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// claudeServers returns the configured servers. Each source overrides the sources before it:
// the user's servers, the project's .mcp.json files, plugins, and the user's servers for this project.
func claudeServers(r *sessionReader, settings *claudeSettings, plugins []*claudePlugin) serverSet {
	servers := serverSet{}
	userSource := serverSource{file: filepath.Join(r.userDir("CLAUDE_CONFIG_DIR", ""), ".claude.json")}
	var userList serverList
	if r.user {
		readConfig(r, userSource.file, &userList)
	}
	servers.add(userList, userSource)

	for _, dir := range r.projectDirs() {
		// The .mcp.json of a plugin is read below, with the plugin's prefix on its names.
		isPluginDir := slices.ContainsFunc(plugins, func(p *claudePlugin) bool { return p.dir == dir })
		if !isPluginDir {
			servers.read(r, serverSource{file: filepath.Join(dir, ".mcp.json"), disabled: settings.DisabledMcpjsonServers})
		}
	}
	for _, p := range plugins {
		addPluginServers(r, servers, p, settings.DisabledMcpjsonServers)
	}
	for _, dir := range []string{r.mainCheckout(), r.root, r.dir} {
		projectList := userList.Projects[filepath.ToSlash(dir)]
		servers.add(projectList, userSource)
		for _, name := range projectList.DisabledMcpServers {
			delete(servers, name)
		}
	}
	return servers
}

// addPluginServers adds the servers that a plugin's manifest defines or points to, and then the
// servers in the plugin's .mcp.json.
func addPluginServers(r *sessionReader, servers serverSet, p *claudePlugin, disabled []string) {
	var files stringList
	var inManifest serverList
	if p.MCPServers != nil {
		err := json.Unmarshal(p.MCPServers, &files)
		if err != nil {
			err = json.Unmarshal(p.MCPServers, &inManifest.MCPServers)
		}
		if err != nil {
			r.notMeasured(p.Name, int64(len(compactJSON(p.MCPServers))), "has an mcpServers that is neither paths nor servers")
		}
	}
	source := serverSource{
		file:           filepath.Join(p.dir, ".claude-plugin"),
		allowsTopLevel: true,
		disabled:       disabled,
		namePrefix:     p.Name + ":",
		pluginDir:      p.dir,
	}
	servers.add(inManifest, source)
	for _, file := range p.paths(append(files, ".mcp.json")) {
		source.file = file
		servers.read(r, source)
	}
}

// claudeServerChars is where Claude Code cuts a server's instructions, and each tool's description.
const claudeServerChars = 4096

var notInToolName = lazyRegexp(`[^\w-]`)

// claudeServerText returns the names of a server's tools, and the server's instructions. A tool's
// whole schema is sent only if the tool or its server sets alwaysLoad, or if tool search is off.
func claudeServerText(server *mcpServer, settings *claudeSettings) string {
	prefix := "mcp__"
	if server.pluginDir != "" {
		prefix = "mcp__plugin_"
	}
	serverName := prefix + notInToolName().ReplaceAllString(server.Name, "_")
	isServerDenied := slices.Contains(settings.Permissions.Deny, serverName)
	deniedTools := compilePatterns(settings.Permissions.Deny)
	isToolSearchOff := isWordIn(settings.env("ENABLE_TOOL_SEARCH"), "false 0")

	var text strings.Builder
	for _, tool := range server.tools {
		fullName := serverName + "__" + tool.Name
		if isServerDenied || deniedTools.matches(fullName, 0, false) {
			continue
		}
		alwaysLoad := tool.Meta.AlwaysLoad
		if server.config.AlwaysLoad != nil {
			alwaysLoad = *server.config.AlwaysLoad
		}
		if !alwaysLoad && !isToolSearchOff {
			text.WriteString(fullName + "\n")
			continue
		}
		if tool.Description != nil {
			shortened := firstChars(*tool.Description, claudeServerChars)
			tool.Description = &shortened
		}
		text.WriteString(schemasOf(tool))
	}
	return text.String() + firstChars(server.instructions, claudeServerChars)
}

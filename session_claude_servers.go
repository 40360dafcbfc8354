// Claude Code's MCP servers.

package main

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// claudeServers goes from the weakest configuration to the strongest.
func claudeServers(r *sessionReader, set *claudeSettings, plugins []*claudePlugin) serverSet {
	found := serverSet{}
	personal := serverList{file: filepath.Join(r.userDir("CLAUDE_CONFIG_DIR", ""), ".claude.json")}
	if r.user {
		r.readConfig(personal.file, &personal)
	}
	found.add(personal, nil)
	for _, dir := range r.dirsFrom(r.root) {
		if !slices.ContainsFunc(plugins, func(p *claudePlugin) bool { return p.dir == dir }) {
			project := readServerList(r, filepath.Join(dir, ".mcp.json"))
			found.add(project, set.DisabledMcpjsonServers)
		}
	}
	for _, p := range plugins {
		found.addPlugin(r, p, set.DisabledMcpjsonServers)
	}
	for _, dir := range []string{r.mainCheckout(), r.root, r.dir} {
		local := personal.Projects[filepath.ToSlash(dir)]
		local.file = personal.file
		found.add(local, nil)
		maps.DeleteFunc(found, func(name string, _ *mcpServer) bool {
			return slices.Contains(local.DisabledMcpServers, name)
		})
	}
	return found
}

var notInToolName = lazyRegexp(`[^\w-]`)

// heldAtStart returns a server's instructions and the names of its tools. Schemas
// are deferred, but for those that ask not to be.
func (s *claudeSettings) heldAtStart(server *mcpServer) string {
	const most = 4096 // characters of instructions, or of a description
	prefix := "mcp__"
	if server.pluginDir != "" {
		prefix = "mcp__plugin_"
	}
	family := prefix + notInToolName().ReplaceAllString(server.Name, "_")
	denied := compilePatterns(s.Permissions.Deny)
	isSearchOff := isAnyOf(s.env("ENABLE_TOOL_SEARCH"), "false 0")
	var held strings.Builder
	for _, tool := range server.tools {
		name := family + "__" + tool.Name
		switch {
		case denied.matches(name, 0, false) || slices.Contains(s.Permissions.Deny, family):
		case *cmp.Or(server.config.AlwaysLoad, &tool.Meta.AlwaysLoad) || isSearchOff:
			if tool.Description != nil {
				cut := firstChars(*tool.Description, most)
				tool.Description = &cut
			}
			held.WriteString(schemasOf(tool))
		default:
			held.WriteString(name + "\n")
		}
	}
	return held.String() + firstChars(server.instructions, most)
}

// What Gemini CLI loads at startup. These rules were observed in its own output.

package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

var geminiAgent = agent{
	name:         "gemini",
	title:        "Gemini CLI",
	estimator:    EstimatorGemma3,
	projectFiles: "GEMINI.md .gemini",
	load:         loadGemini,
	templates: itemTemplates{
		itemSkill:    "<skill>\n<name>{name}</name>\n<description>{text}</description>\n<location>{path}</location>\n</skill>",
		itemSubagent: "<subagent>\n<name>{name}</name>\n<description>{text}</description>\n</subagent>",
	},
	frames:               geminiFrames,
	expandsBareVariables: true,
	notIncluded:          "the system prompt, built-in tools and directory listing cannot be seen from files",
}

var geminiFrames = []frame{
	{kinds: []itemKind{itemInstructions, serverInstructions}, once: 72},
	{
		kinds: []itemKind{itemInstructions},
		each:  "--- Context from: {root}/{path} ---\n--- End of Context from: {root}/{path} ---\n\n",
	},
	{kinds: []itemKind{itemImport}, each: "<!-- Imported from: {name} -->\n<!-- End of import from: {name} -->\n"},
	// A skill's location is absolute, and the tool that activates skills names each of them twice.
	{kinds: []itemKind{itemSkill}, each: `{root}/, '{name}',"{name}"`},
	{kinds: []itemKind{itemSkill, itemSubagent}, each: "\n  \n    \n    \n  "}, // an entry's indentation
	{kinds: []itemKind{serverInstructions}, each: proseOfSize(140) + "{name}"},
}

const geminiImportDepth = 5

// geminiSettings holds the keys of settings.json that change what Gemini CLI loads.
type geminiSettings struct {
	serverList
	Context struct {
		FileName     stringList
		ImportFormat string
	}
	Skills struct {
		Enabled  toggle
		Disabled []string
	}
	MCP struct{ Allowed, Excluded []string }
}

func loadGemini(r *sessionReader) (startupContext, error) {
	home := r.userDir("GEMINI_CLI_HOME", "")
	settings, servers := readGeminiSettings(r, home)
	instructions, err := geminiInstructions(r, settings, home)
	if err != nil {
		return startupContext{}, err
	}
	return startupContext{
		items:      slices.Concat(instructions, geminiSkills(r, settings, home), geminiSubagents(r, home)),
		servers:    servers,
		serverText: geminiServerText,
		toolFrames: geminiToolFrames,
	}, nil
}

// readGeminiSettings returns the merged settings, and the servers that they allow. The project's
// settings override the user's, except that servers, excluded servers and file names add up.
func readGeminiSettings(r *sessionReader, home string) (geminiSettings, serverSet) {
	var settings geminiSettings
	var fileNames, excluded []string
	servers := serverSet{}
	for _, file := range pathsUnder(".gemini/settings.json", home, r.dir) {
		settings.serverList = serverList{}
		readConfig(r, file, &settings)
		servers.add(settings.serverList, serverSource{file: file})
		fileNames = append(fileNames, settings.Context.FileName...)
		excluded = append(excluded, settings.MCP.Excluded...)
	}
	settings.Context.FileName = fileNames
	for name := range servers {
		isAllowed := len(settings.MCP.Allowed) == 0 || slices.Contains(settings.MCP.Allowed, name)
		if !isAllowed || slices.Contains(excluded, name) {
			delete(servers, name)
		}
	}
	return settings, servers
}

// geminiInstructions returns the instruction files of extensions, the user and the project, with
// their imports.
func geminiInstructions(r *sessionReader, settings geminiSettings, home string) ([]sessionItem, error) {
	paths := geminiExtensionFiles(r, home)
	fileNames := append([]string{"GEMINI.md"}, settings.Context.FileName...)
	for _, dir := range append(pathsUnder(".gemini", home), r.projectDirs()...) {
		for _, name := range fileNames {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	loader := newInstructionLoader(r, geminiImportRules(r.root, settings.Context.ImportFormat == "flat"))
	for _, f := range readMarkdownFiles(r, paths) {
		loader.load(itemInstructions, f.path)
	}
	if loader.isOverLimit() {
		return nil, errors.New("the imports of GEMINI.md are over the limit of 10,000 files or 64 MiB")
	}
	return loader.items, nil
}

// geminiImportRules returns the rules for imports. A project's file may import from anywhere in the
// repository, and any other file only from below its own directory. In the flat import format, each
// path is imported once.
func geminiImportRules(root string, isFlat bool) importRules {
	imported := map[string]bool{}
	resolve := func(name string, importers []*markdownFile) string {
		allowedDir := filepath.Dir(importers[0].path)
		if within(root, allowedDir) {
			allowedDir = root
		}
		path := pathFrom(filepath.Dir(lastItem(importers).path), name)
		if !within(allowedDir, path) || isFlat && imported[path] {
			return ""
		}
		imported[path] = true
		return path
	}
	return importRules{maxDepth: geminiImportDepth, repeats: everyTime, parse: parseGeminiInstructions, resolve: resolve}
}

var (
	geminiImport = lazyRegexp(`(?:^|\s)@([A-Za-z./]\S*)`)
	// geminiCode matches text between backticks, which may span lines.
	geminiCode = lazyRegexp("(?s)````.*?````|```.*?```|``.*?``|`.*?`")
)

func parseGeminiInstructions(_ itemKind, f *markdownFile) instructionText {
	parsed := instructionText{text: strings.TrimSpace(f.text)}
	withoutCode := geminiCode().ReplaceAllString(f.text, "`")
	for _, match := range geminiImport().FindAllStringSubmatch(withoutCode, -1) {
		parsed.imports = append(parsed.imports, match[1])
	}
	return parsed
}

// A geminiExtension is the manifest of an extension.
type geminiExtension struct {
	serverList
	ContextFileName stringList
}

// geminiExtensionFiles returns the instruction files of the user's extensions. An extension with
// servers or skills is reported as not measured.
func geminiExtensionFiles(r *sessionReader, home string) (paths []string) {
	if home == "" {
		return nil
	}
	for _, dir := range filter(r.listDir(filepath.Join(home, ".gemini", "extensions")), isDir) {
		manifestFile := filepath.Join(dir, "gemini-extension.json")
		manifest := geminiExtension{ContextFileName: stringList{"GEMINI.md"}}
		readConfig(r, manifestFile, &manifest)
		skillsDir := filepath.Join(dir, "skills")
		if len(manifest.MCPServers) > 0 || exists(skillsDir) {
			r.notMeasured(r.displayPath(dir), sizeOnDisk(manifestFile, skillsDir),
				"is an extension with servers or skills, which are not counted")
		}
		for _, name := range manifest.ContextFileName {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// geminiSkills returns an entry for each enabled skill that lies at most one directory below a root.
// A later skill replaces an earlier skill of the same name.
func geminiSkills(r *sessionReader, settings geminiSettings, home string) []sessionItem {
	skills := map[string]sessionItem{}
	for _, root := range pathsUnder(".gemini/skills .agents/skills", home, r.dir) {
		for _, f := range readMarkdownIn(r, skillSuffix, root) {
			name, dir := f.meta.text("name"), filepath.Dir(f.path)
			isFound := dir == root || filepath.Dir(dir) == root
			isValid := name != "" && f.description() != ""
			isDisabled := settings.Skills.Enabled.isOff || slices.Contains(settings.Skills.Disabled, name)
			if isFound && isValid && !isDisabled {
				skills[name] = f.item(itemSkill, f.description())
			}
		}
	}
	return valuesByKey(skills)
}

// geminiSubagents returns an entry for each subagent. The project's subagent replaces the user's
// subagent of the same name, and is listed only once the user has approved it.
func geminiSubagents(r *sessionReader, home string) []sessionItem {
	subagents := map[string]sessionItem{}
	for _, root := range pathsUnder(".gemini/agents", home, r.dir) {
		for _, f := range readMarkdownIn(r, ".md", root) {
			if filepath.Dir(f.path) == root && !strings.HasPrefix(f.baseName(), "_") && f.description() != "" {
				subagent := f.item(itemSubagent, f.description())
				subagent.NeedsApproval = within(r.dir, root) && r.dir != home
				subagents[f.name()] = subagent
			}
		}
	}
	return valuesByKey(subagents)
}

// geminiTools returns the tools that a server's entry allows.
func geminiTools(server *mcpServer) []listedTool {
	return filter(server.tools, func(tool listedTool) bool {
		isIncluded := server.config.IncludeTools == nil || slices.Contains(server.config.IncludeTools, tool.Name)
		return isIncluded && !slices.Contains(server.config.ExcludeTools, tool.Name)
	})
}

// geminiServerText returns the schema of each allowed tool, and the server's instructions.
func geminiServerText(server *mcpServer, _ int) string {
	return schemasOf(geminiTools(server)...) + server.instructions
}

// geminiToolFrames returns what Gemini CLI adds to the tools: a prefix on each name, and a parameter.
// The size of the parameter's description is fitted to the measured tokens, so it covers a longer key too.
func geminiToolFrames(server *mcpServer) string {
	parameter := `,"wait_for_previous":{"type":"boolean","description":"` + proseOfSize(250) + `"}`
	return strings.Repeat("mcp_"+server.Name+"_"+parameter, len(geminiTools(server)))
}

// What Gemini CLI loads at startup.

package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const (
	geminiImportLevels = 5
	// Imports count each time, so a few files can multiply past any window.
	maxImports     = 10_000
	maxImportBytes = 64 << 20

	geminiSkill    = "<skill>\n<name>%s</name>\n<description>%s</description>\n<location>%s</location>\n</skill>"
	geminiSubagent = "<subagent>\n<name>%s</name>\n<description>%s</description>\n</subagent>"
)

type geminiSettings struct {
	serverList
	Context struct {
		FileName     stringList
		ImportFormat string
	}
	Skills struct {
		Enabled  any // nil unless it is set
		Disabled []string
	}
	MCP struct{ Allowed, Excluded []string }
}

func loadGemini(r *sessionReader) (startupContext, error) {
	l := startupContext{servers: serverSet{}, serverText: geminiTools, bareVariables: true}
	names := []string{"GEMINI.md"}
	home := r.userDir("GEMINI_CLI_HOME", "")
	var set geminiSettings
	var off []string
	for _, dir := range pathsUnder(".gemini", home, r.dir) {
		set.serverList = serverList{file: filepath.Join(dir, "settings.json")}
		r.readConfig(set.file, &set)
		l.servers.add(set.serverList, nil)
		names, off = append(names, set.Context.FileName...), append(off, set.MCP.Excluded...)
	}
	maps.DeleteFunc(l.servers, func(name string, _ *mcpServer) bool {
		return slices.Contains(off, name) || len(set.MCP.Allowed) > 0 && !slices.Contains(set.MCP.Allowed, name)
	})

	m := &geminiMemory{
		sessionReader: r,
		once:          set.Context.ImportFormat == "flat",
		seen:          map[string]bool{},
	}
	files := geminiExtensions(r, home)
	for _, dir := range append(pathsUnder(".gemini", home), r.dirsFrom(r.root)...) {
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	for _, f := range r.distinct(files) {
		top := filepath.Dir(f.path)
		if within(r.root, top) {
			top = r.root
		}
		m.add("instructions", f, top, nil)
	}
	if len(m.parts) > maxImports || m.size > maxImportBytes {
		return l, errors.New("the imports of GEMINI.md are over the limit of 10,000 files or 64 MiB")
	}

	// Among skills and among subagents, a later one replaces one of its name.
	skills, subagents := map[string]sessionItem{}, map[string]sessionItem{}
	for _, root := range pathsUnder(".gemini/skills .agents/skills", home, r.dir) {
		for _, f := range r.markdownIn(skillSuffix, root) {
			name := f.meta.text("name")
			isNear := filepath.Dir(f.path) == root || filepath.Dir(filepath.Dir(f.path)) == root
			isOff := set.Skills.Enabled == false || slices.Contains(set.Skills.Disabled, name)
			if isNear && name != "" && f.description() != "" && !isOff {
				skills[name] = f.item("skill", fmt.Sprintf(geminiSkill, name, f.description(), r.displayPath(f.path)))
			}
		}
	}
	for _, root := range pathsUnder(".gemini/agents", home, r.dir) {
		for _, f := range r.markdownIn(".md", root) {
			if filepath.Dir(f.path) == root && !strings.HasPrefix(f.baseName(), "_") && f.description() != "" {
				subagents[f.name()] = f.item("agent", fmt.Sprintf(geminiSubagent, f.name(), f.description()))
			}
		}
	}
	l.items = slices.Concat(m.parts, inOrder(skills), inOrder(subagents))
	return l, nil
}

// geminiExtensions returns the instruction files of the user's extensions.
func geminiExtensions(r *sessionReader, home string) (files []string) {
	for _, top := range pathsUnder(".gemini/extensions", home) {
		for _, dir := range filter(r.listDir(top), isDir) {
			manifest := struct {
				serverList
				ContextFileName stringList
			}{ContextFileName: stringList{"GEMINI.md"}}
			manifestFile, skills := filepath.Join(dir, "gemini-extension.json"), filepath.Join(dir, "skills")
			r.readConfig(manifestFile, &manifest)
			if len(manifest.MCPServers) > 0 || exists(skills) {
				r.notMeasured(r.displayPath(dir), sizeOnDisk(manifestFile, skills),
					"is an extension with servers or skills, which are not counted")
			}
			for _, name := range manifest.ContextFileName {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return files
}

// A geminiMemory is Gemini's instruction files, as it inlines them.
type geminiMemory struct {
	*sessionReader
	once  bool // a file that is imported twice is listed once
	seen  map[string]bool
	parts []sessionItem
	size  int
}

var (
	geminiImport = lazyRegexp(`(?:^|\s)@([A-Za-z./]\S*)`)
	inBackticks  = lazyRegexp("(?s)````.*?````|```.*?```|``.*?``|`.*?`") // in any lines
)

// add takes a file with its imports, which must lie under top. Only a cycle stops
// one from counting again.
func (m *geminiMemory) add(kind string, f *markdownFile, top string, way []string) {
	m.parts = append(m.parts, f.item(kind, strings.TrimSpace(f.text)))
	m.size += len(f.text)
	way = append(way, f.realPath)
	if len(way) > geminiImportLevels {
		return
	}
	for _, match := range geminiImport().FindAllStringSubmatch(inBackticks().ReplaceAllString(f.text, "`"), -1) {
		name := pathFrom(filepath.Dir(f.path), match[1])
		hasRoom := len(m.parts) <= maxImports && m.size <= maxImportBytes
		if !hasRoom || !within(top, name) || isDir(name) || m.once && m.seen[name] {
			continue
		}
		m.seen[name] = true
		if imported := m.markdown(name); imported != nil && !slices.Contains(way, imported.realPath) {
			m.add("import", imported, top, way)
		}
	}
}

// geminiTools returns every schema that the server's entry lets through.
func geminiTools(server *mcpServer) string {
	tools := filter(server.tools, func(t listedTool) bool {
		included := server.config.IncludeTools == nil || slices.Contains(server.config.IncludeTools, t.Name)
		return included && !slices.Contains(server.config.ExcludeTools, t.Name)
	})
	return schemasOf(tools...) + server.instructions
}

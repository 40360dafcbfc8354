// What Gemini CLI loads at start, as seen in its own output.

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

func loadGemini(r *reader) (loadout, error) {
	l := loadout{servers: serverSet{}, atStart: geminiTools, bareVariables: true}
	names := []string{"GEMINI.md"}
	home := r.userDir("GEMINI_CLI_HOME", "")
	var set geminiSettings
	var off []string
	for _, dir := range r.places(".gemini", home, ".gemini") {
		r.readConfig(filepath.Join(dir, "settings.json"), &set)
		names, off = append(names, set.Context.FileName...), append(off, set.MCP.Excluded...)
	}
	l.servers.add(set.serverList, "", "", off)
	maps.DeleteFunc(l.servers, func(name string, _ *mcpServer) bool {
		return len(set.MCP.Allowed) > 0 && !slices.Contains(set.MCP.Allowed, name)
	})

	m := &geminiMemory{
		reader: r,
		once:   set.Context.ImportFormat == "flat",
		files:  map[string]*markdownFile{},
	}
	files := geminiExtensions(r, home)
	for _, dir := range slices.Concat(r.places("", home, ".gemini"), r.chain(r.root)) {
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	for _, f := range r.distinct(files) {
		top := filepath.Dir(f.file)
		if within(r.root, top) {
			top = r.root
		}
		m.add("instructions", f, top, nil)
	}
	if len(m.parts) > maxImports || m.size > maxImportBytes {
		return l, errors.New("the imports of GEMINI.md are over the limit of 10,000 files or 64 MiB")
	}

	// Among skills and among subagents, a later one replaces one of its name.
	skills, subagents := map[string]part{}, map[string]part{}
	for _, root := range r.places(".gemini/skills .agents/skills", home, ".gemini/skills .agents/skills") {
		for _, f := range r.skillsIn(root) {
			name := f.meta.text("name")
			isNear := filepath.Dir(f.file) == root || filepath.Dir(filepath.Dir(f.file)) == root
			isOff := set.Skills.Enabled == false || slices.Contains(set.Skills.Disabled, name)
			if isNear && name != "" && f.description() != "" && !isOff {
				skills[name] = f.as("skill", xmlEntry("skill",
					"name", name, "description", f.description(), "location", r.show(f.file)))
			}
		}
	}
	for _, root := range r.places(".gemini/agents", home, ".gemini/agents") {
		for _, f := range r.markdownIn(root, ".md") {
			if filepath.Dir(f.file) == root && !strings.HasPrefix(f.stem(), "_") && f.description() != "" {
				subagents[f.name()] = f.as("agent",
					xmlEntry("subagent", "name", f.name(), "description", f.description()))
			}
		}
	}
	l.parts = slices.Concat(m.parts, byName(skills), byName(subagents))
	return l, nil
}

// geminiExtensions returns the instruction files of the user's extensions.
func geminiExtensions(r *reader, home string) (files []string) {
	for _, top := range r.places("", home, ".gemini/extensions") {
		for _, dir := range filter(r.list(top), isDir) {
			manifest := struct {
				serverList
				ContextFileName stringList
			}{ContextFileName: stringList{"GEMINI.md"}}
			r.readConfig(filepath.Join(dir, "gemini-extension.json"), &manifest)
			if len(manifest.MCPServers) > 0 || exists(filepath.Join(dir, "skills")) {
				r.notMeasured(r.show(dir), "is an extension with servers or skills, which are not counted")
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
	*reader
	once  bool // a file that is imported twice is listed once
	files map[string]*markdownFile
	parts []part
	size  int
}

var geminiImport = lazyRegexp(`(?:^|\s)@([A-Za-z./]\S*)`)

// add takes a file with its imports, which must lie under top. Only a cycle stops
// one from counting again.
func (m *geminiMemory) add(kind string, f *markdownFile, top string, way []string) {
	m.parts = append(m.parts, f.as(kind, strings.TrimSpace(f.text)))
	m.size += len(f.text)
	way = append(way, f.real)
	if len(way) > geminiImportLevels {
		return
	}
	for _, match := range geminiImport().FindAllStringSubmatch(outsideBackticks(f.text), -1) {
		name := filepath.Clean(match[1])
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(f.file), name)
		}
		imported, known := m.files[name]
		if !known && within(top, name) && !isDir(name) {
			imported = m.markdown(name)
			m.files[name] = imported
		}
		hasRoom := len(m.parts) <= maxImports && m.size <= maxImportBytes
		if imported != nil && hasRoom && !(known && m.once) && !slices.Contains(way, imported.real) {
			m.add("import", imported, top, way)
		}
	}
}

// outsideBackticks drops what stands between two equal runs of them, in any lines.
func outsideBackticks(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "`")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = strings.TrimLeft(rest, "`")
		run := strings.Repeat("`", 1+len(rest)-len(text))
		if _, after, closed := strings.Cut(text, run); closed {
			text = after
		}
		out.WriteByte('`')
	}
}

// geminiTools returns every schema that the server's entry lets through.
func geminiTools(l *toolList) string {
	tools := filter(l.tools, func(t listedTool) bool {
		included := l.launch.IncludeTools == nil || slices.Contains(l.launch.IncludeTools, t.Name)
		return included && !slices.Contains(l.launch.ExcludeTools, t.Name)
	})
	return schemasOf(tools...) + l.instructions
}

// xmlEntry returns an entry of a listing, from tags and values in turn. A tag with
// no value is left out.
func xmlEntry(tag string, fields ...string) string {
	entry := "<" + tag + ">\n"
	for field := range slices.Chunk(fields, 2) {
		if field[1] != "" {
			entry += fmt.Sprintf("<%s>%s</%[1]s>\n", field[0], field[1])
		}
	}
	return entry + "</" + tag + ">"
}

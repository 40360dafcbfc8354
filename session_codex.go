// What Codex loads at start, as seen in its own output.

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	codexInstructionBytes = 32 << 10 // for all of a project's files
	codexListingBytes     = 21_760   // 2% of its default window
	codexSkillDepth       = 6
	codexNameChars        = 64
	codexServerChars      = 250
)

var codexNames = []string{"AGENTS.override.md", "AGENTS.md"}

func loadCodex(r *reader) (loadout, error) {
	home := r.userDir("CODEX_HOME", ".codex")
	l := loadout{parts: codexInstructions(r, home), atStart: codexServerLine}
	var skillRoots, configDirs []string
	for _, dir := range r.chain(r.root) {
		skillRoots = append(skillRoots, filepath.Join(dir, ".agents/skills"),
			filepath.Join(dir, ".codex/skills"))
		configDirs = append(configDirs, filepath.Join(dir, ".codex"))
	}
	if r.user {
		skillRoots = append(skillRoots, filepath.Join(r.home, ".agents/skills"),
			filepath.Join(home, "skills"))
		configDirs = append(configDirs, home)
	}
	l.parts = append(l.parts, codexSkills(r, skillRoots)...)
	for _, dir := range configDirs {
		for _, f := range r.markdownIn(filepath.Join(dir, "agents"), ".toml") {
			name := cmp.Or(tomlString(f.text, "name"), f.stem())
			text := "- " + name + ": " + tomlString(f.text, "description")
			l.parts = append(l.parts, part{kind: "agent", name: name, file: f.file, text: text})
		}
		noteCodexKeys(r, filepath.Join(dir, "config.toml"))
	}
	return l, nil
}

// codexInstructions takes one file from each directory, verbatim, until they reach
// the cap. The user's own is outside it.
func codexInstructions(r *reader, home string) (parts []part) {
	for _, name := range codexNames {
		if !r.user || parts != nil {
			break
		}
		if f := r.markdown(filepath.Join(home, name)); f != nil && strings.TrimSpace(f.text) != "" {
			parts = append(parts, f.as("instructions", strings.TrimSpace(f.text)))
		}
	}
	room := codexInstructionBytes
	for _, dir := range r.chain(r.root) {
		// The first that exists wins, so an empty override hides AGENTS.md.
		name := find(codexNames, func(name string) bool { return exists(filepath.Join(dir, name)) })
		if name == "" || room == 0 {
			continue
		}
		f := r.markdown(filepath.Join(dir, name))
		if f == nil || strings.TrimSpace(f.text) == "" {
			continue
		}
		text := byteOrderMark(f.real) + f.text
		p := f.as("instructions", strings.ToValidUTF8(text[:min(len(text), room)], "\uFFFD"))
		p.isCut = len(text) > room
		room -= min(len(text), room)
		parts = append(parts, p)
	}
	return parts
}

// byteOrderMark returns a file's own, which Codex does not drop.
func byteOrderMark(real string) string {
	if data, _ := readSmallFile(real); bytes.HasPrefix(data, []byte("\uFEFF")) {
		return "\uFEFF"
	}
	return ""
}

var explicitOnly = lazyRegexp(`(?m)^[^#\n]*\ballow_implicit_invocation: *false\b`)

// codexSkills returns a line for each, which by default has no description.
func codexSkills(r *reader, roots []string) (parts []part) {
	seen := map[string]bool{}
	room := codexListingBytes
	for i, root := range roots {
		skills := r.skillsIn(root)
		slices.SortStableFunc(skills, func(a, b *markdownFile) int {
			return strings.Compare(a.name(), b.name())
		})
		for _, f := range skills {
			below := filepath.ToSlash(f.file[len(root):])
			info, err := os.Lstat(f.file)
			policy, _ := r.read(filepath.Join(f.file, "../agents/openai.yaml"))
			isFound := err == nil && isRegular(info.Mode()) && !strings.Contains(below, "/.") &&
				strings.Count(below, "/") <= codexSkillDepth+1
			isValid := f.description() != "" && charCount(f.name()) <= codexNameChars &&
				byteOrderMark(f.real) == ""
			if !isFound || !isValid || seen[f.real] || explicitOnly().MatchString(policy) {
				continue
			}
			seen[f.real] = true
			line := fmt.Sprintf("- %s: (file: r%d%s)", f.name(), i, below)
			room -= len(line) + 1
			if room >= 0 {
				parts = append(parts, f.as("skill", line))
			}
		}
	}
	return parts
}

var (
	codexKey = lazyRegexp(`(?m)^[ \t]*\[*[ \t]*"?(?:profiles\.\S+?\.)?(mcp_servers|project_doc_max_bytes|` +
		`project_doc_fallback_filenames|project_root_markers|developer_instructions|` +
		`model_instructions_file|model_context_window|skills\.config|features)"?[ \t]*[=.\]]`)
	tomlPair = lazyRegexp(`(?m)^(\w+) *= *(?:"""((?s:.*?))"""|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`)
)

// noteCodexKeys names the keys in a config.toml that change what loads. It is not parsed.
func noteCodexKeys(r *reader, file string) {
	text, _ := r.read(file)
	var keys []string
	for _, m := range codexKey().FindAllStringSubmatch(text, -1) {
		if !slices.Contains(keys, m[1]) {
			keys = append(keys, m[1])
		}
	}
	if keys != nil {
		r.notMeasured(r.show(file), "sets %s, which changes what loads and is not read",
			joinFirst(keys, len(keys)))
	}
}

// tomlString returns the first string that a line gives a key.
func tomlString(text, key string) string {
	for _, m := range tomlPair().FindAllStringSubmatch(text, -1) {
		if m[1] == key {
			return strings.TrimSpace(m[2] + m[3] + m[4])
		}
	}
	return ""
}

// codexServerLine is all that Codex holds of a server: no tool is named at start.
func codexServerLine(l *toolList) string {
	if l.tools == nil {
		return ""
	}
	return "- mcp__" + strings.ReplaceAll(l.server.Name, "-", "_") + ": " +
		firstChars(l.instructions, codexServerChars)
}

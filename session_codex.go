// What Codex loads at startup.

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Codex's and Gemini CLI's rules are as seen in their own output. Cursor's and Copilot's
// are by their documentation.

const (
	codexInstructionBytes = 32 << 10 // for all of a project's files
	codexListingBytes     = 21_760   // 2% of its default window
	codexSkillDepth       = 6
	codexNameChars        = 64
	codexServerChars      = 250
)

const codexNames = "AGENTS.override.md AGENTS.md"

func loadCodex(r *sessionReader) (startupContext, error) {
	home := r.userDir("CODEX_HOME", ".codex")
	l := startupContext{items: codexInstructions(r, home), serverText: codexServerLine}
	skillRoots := slices.Concat(r.inProjectDirs(".agents/skills .codex/skills"),
		pathsUnder(".agents/skills", r.home), pathsUnder("skills", home))
	l.items = append(l.items, codexSkills(r, skillRoots)...)
	for _, dir := range append(r.inProjectDirs(".codex"), pathsUnder(".", home)...) {
		for _, f := range r.markdownIn(".toml", filepath.Join(dir, "agents")) {
			name := cmp.Or(tomlString(f.text, "name"), f.baseName())
			text := "- " + name + ": " + tomlString(f.text, "description")
			l.items = append(l.items, sessionItem{Kind: "agent", Name: name, Path: f.path, text: text})
		}
		noteCodexKeys(r, filepath.Join(dir, "config.toml"))
	}
	return l, nil
}

// codexInstructions takes one file from each directory, verbatim, until they reach
// the cap. The user's own is outside it.
func codexInstructions(r *sessionReader, home string) (items []sessionItem) {
	isWritten := func(f *markdownFile) bool { return strings.TrimSpace(f.text) != "" }
	if f := firstMatch(r.distinct(pathsUnder(codexNames, home)), isWritten); f != nil {
		items = append(items, f.item("instructions", strings.TrimSpace(f.text)))
	}
	room := codexInstructionBytes
	for _, dir := range r.dirsFrom(r.root) {
		// The first that exists wins, so an empty override hides AGENTS.md.
		for _, f := range r.distinct(first(filter(pathsUnder(codexNames, dir), exists), 1)) {
			if isWritten(f) && room > 0 {
				text := f.byteOrderMark() + f.text
				items = append(items, f.truncatedItem(room, text))
				room -= len(text)
			}
		}
	}
	return items
}

var explicitOnly = lazyRegexp(`(?m)^[^#\n]*\ballow_implicit_invocation: *false\b`)

// codexSkills returns a line for each, which by default has no description.
func codexSkills(r *sessionReader, roots []string) (parts []sessionItem) {
	seen := map[string]bool{}
	room := codexListingBytes
	for i, root := range roots {
		skills := r.markdownIn(skillSuffix, root)
		slices.SortStableFunc(skills, func(a, b *markdownFile) int {
			return strings.Compare(a.name(), b.name())
		})
		for _, f := range skills {
			below := filepath.ToSlash(f.path[len(root):])
			policy, _ := r.read(filepath.Join(f.path, "../agents/openai.yaml"))
			// A link has no size, and Codex follows none to a file.
			isFound := sizeOf(f.path) > 0 && !strings.Contains(below, "/.") &&
				strings.Count(below, "/") <= codexSkillDepth+1
			isValid := f.description() != "" && charCount(f.name()) <= codexNameChars && f.byteOrderMark() == ""
			if !isFound || !isValid || seen[f.realPath] || explicitOnly().MatchString(policy) {
				continue
			}
			seen[f.realPath] = true
			line := fmt.Sprintf("- %s: (file: r%d%s)", f.name(), i, below)
			room -= len(line) + 1
			if room >= 0 {
				parts = append(parts, f.item("skill", line))
			}
		}
	}
	return parts
}

// codexServerLine is all that Codex holds of a server: no tool is named at start.
func codexServerLine(server *mcpServer) string {
	if server.tools == nil {
		return ""
	}
	return "- mcp__" + strings.ReplaceAll(server.Name, "-", "_") + ": " +
		firstChars(firstLine(strings.TrimSpace(server.instructions)), codexServerChars)
}

// What Codex loads at startup. These rules were observed in Codex's own output.

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var codexAgent = agent{
	name:         "codex",
	title:        "Codex",
	projectFiles: "AGENTS.md AGENTS.override.md .codex .agents/skills",
	load:         loadCodex,
	templates:    codexTemplates,
	frames:       codexFrames,
	notIncluded:  "the base prompt, built-in tools and skills cannot be seen from files",
}

var codexTemplates = itemTemplates{
	itemSkill:    "- {name}: (file: {text})", // Codex lists a skill's location, and not its description
	itemSubagent: nameAndDescription,
}

var codexFrames = []frame{
	{kinds: fileKinds, once: 110, each: "\n"},
	{kinds: []itemKind{itemSkill}, once: 60}, // the line that gives the skills' directory
	// With the first subagent, Codex describes its own roles too.
	{kinds: []itemKind{itemSubagent}, once: 2_368, each: "{\n}\n"},
}

const (
	codexInstructionBytes = 32 << 10 // for all of a project's instruction files together
	codexListingBytes     = 21_760   // for all skills together: 2% of the default context window
	codexSkillDepth       = 6        // how many directories deep a skill may lie
	codexNameChars        = 64       // the longest valid name of a skill
	codexServerChars      = 250      // of a server's instructions
)

// codexInstructionFiles are in order of preference. Codex reads only one of them in each directory.
const codexInstructionFiles = "AGENTS.override.md AGENTS.md"

func loadCodex(r *sessionReader) (startupContext, error) {
	userDir := r.userDir("CODEX_HOME", ".codex")
	items := slices.Concat(codexInstructions(r, userDir), codexSkills(r, userDir))
	for _, configDir := range append(r.inProjectDirs(".codex"), pathsUnder(".", userDir)...) {
		for _, f := range readMarkdownIn(r, ".toml", filepath.Join(configDir, "agents")) {
			subagent := f.item(itemSubagent, tomlString(f.text, "description"))
			subagent.Name = cmp.Or(tomlString(f.text, "name"), f.baseName())
			items = append(items, subagent)
		}
		checkCodexConfig(r, filepath.Join(configDir, "config.toml"))
	}
	return startupContext{items: items, serverText: codexServerText}, nil
}

// codexInstructions returns the user's instruction file, and then one file from each project directory.
// The project's files are loaded verbatim, until together they reach codexInstructionBytes.
func codexInstructions(r *sessionReader, userDir string) (items []sessionItem) {
	for _, f := range readMarkdownFiles(r, pathsUnder(codexInstructionFiles, userDir)) {
		if !f.isBlank() {
			items = append(items, f.item(itemInstructions, strings.TrimSpace(f.text)))
			break
		}
	}
	remainingBytes := codexInstructionBytes
	for _, dir := range r.projectDirs() {
		// Here the first file that exists wins, so an empty override hides AGENTS.md.
		path := firstMatch(pathsUnder(codexInstructionFiles, dir), exists)
		if path == "" {
			continue
		}
		f := readMarkdownFile(r, path)
		if f == nil || f.isBlank() || remainingBytes <= 0 {
			continue
		}
		text := f.byteOrderMark() + f.text
		items = append(items, f.truncatedItem(remainingBytes, text))
		remainingBytes -= len(text)
	}
	return items
}

// codexSkills returns an entry for each skill, until the listing reaches codexListingBytes.
func codexSkills(r *sessionReader, userDir string) (items []sessionItem) {
	roots := slices.Concat(
		r.inProjectDirs(".agents/skills .codex/skills"),
		pathsUnder(".agents/skills", r.home),
		pathsUnder("skills", userDir),
	)
	seen := map[string]bool{}
	remainingBytes := codexListingBytes
	for rootNumber, root := range roots {
		skills := readMarkdownIn(r, skillSuffix, root)
		slices.SortStableFunc(skills, func(a, b *markdownFile) int { return strings.Compare(a.name(), b.name()) })
		for _, f := range skills {
			pathInRoot := filepath.ToSlash(f.path[len(root):])
			if !codexListsSkill(r, f, pathInRoot) || seen[f.realPath] {
				continue
			}
			seen[f.realPath] = true
			// Codex abbreviates the roots as r0, r1 and so on.
			item := f.item(itemSkill, fmt.Sprintf("r%d%s", rootNumber, pathInRoot))
			remainingBytes -= len(codexTemplates.render(item) + "\n")
			if remainingBytes >= 0 {
				items = append(items, item)
			}
		}
	}
	return items
}

// implicitInvocationOff matches the line in a skill's openai.yaml that hides the skill from the model.
var implicitInvocationOff = lazyRegexp(`(?m)^[^#\n]*\ballow_implicit_invocation: *false\b`)

// codexListsSkill reports whether Codex finds a skill, accepts it, and tells the model about it.
func codexListsSkill(r *sessionReader, f *markdownFile, pathInRoot string) bool {
	policy, _ := r.read(filepath.Join(filepath.Dir(f.path), "agents", "openai.yaml"))
	isLinkOrEmpty := sizeOf(f.path) == 0
	isHidden := strings.Contains(pathInRoot, "/.")
	isTooDeep := strings.Count(pathInRoot, "/") > codexSkillDepth+1
	isValid := f.description() != "" && charCount(f.name()) <= codexNameChars && f.byteOrderMark() == ""
	return isValid && !isLinkOrEmpty && !isHidden && !isTooDeep && !implicitInvocationOff().MatchString(policy)
}

// codexServerText returns one line with a server's name and the start of its instructions. Codex names
// no tool at startup.
func codexServerText(server *mcpServer, _ int) string {
	if server.tools == nil {
		return ""
	}
	summary := firstChars(firstLine(strings.TrimSpace(server.instructions)), codexServerChars)
	return "- mcp__" + strings.ReplaceAll(server.Name, "-", "_") + ": " + summary
}

// The skills, commands and subagents that Copilot lists at startup.

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// The entries of skills may take this many characters in all. Later skills keep only their names.
	copilotListingChars = 15_000
	// A skill with a longer description is dropped.
	copilotDescriptionChars = 1024
)

// A copilotSkill is a skill or a command. Copilot lists both as skills.
type copilotSkill struct {
	*markdownFile
	kind     itemKind
	location string // "project", "user" or "plugin"
}

// copilotSkills returns all skills and commands. Of two that share a name, the earlier one wins.
func copilotSkills(r *sessionReader, userDir string, inPlugins []*component) (skills []copilotSkill) {
	add := func(kind itemKind, location string, files ...*markdownFile) {
		for _, f := range files {
			skills = append(skills, copilotSkill{f, kind, location})
		}
	}
	projectDirs := nearestOfEach(r, ".github/skills .agents/skills .claude/skills")
	add(itemSkill, "project", readMarkdownIn(r, skillSuffix, projectDirs...)...)
	userDirs := append(pathsUnder("skills", userDir), pathsUnder(".agents/skills", r.home)...)
	add(itemSkill, "user", readMarkdownIn(r, skillSuffix, userDirs...)...)
	for _, dir := range nearestOfEach(r, ".claude/commands") {
		paths := filter(r.listDir(dir), func(path string) bool { return filepath.Ext(path) == ".md" && !isDir(path) })
		add(itemCommand, "project", readMarkdownFiles(r, paths)...)
	}
	for _, c := range filter(inPlugins, (*component).isInvocable) {
		add(c.kind, "plugin", c.markdownFile)
	}
	return bestFirst(skills, func(s copilotSkill) float64 { return oneIf(s.kind == itemSkill) })
}

// nearestOfEach returns the first of the names in each of the project's directories, from the starting
// directory up, then the second name likewise, and so on. The names are separated by spaces.
func nearestOfEach(r *sessionReader, names string) (paths []string) {
	dirs := r.projectDirs()
	slices.Reverse(dirs)
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, pathsUnder(name, dirs...)...)
	}
	return paths
}

var copilotSkillName = lazyRegexp(`^[A-Za-z0-9][\w.: -]{0,63}$`)

// isValid reports whether Copilot accepts a skill. Only a command may lack frontmatter.
func (s copilotSkill) isValid() bool {
	return (s.meta != nil || s.kind == itemCommand) && copilotSkillName().MatchString(s.name()) &&
		charCount(s.description()) <= copilotDescriptionChars
}

// summary returns the skill's description, or else its first three lines that are not headings.
func (s copilotSkill) summary() string {
	lines := mapped(strings.Split(s.body, "\n"), strings.TrimSpace)
	lines = filter(lines, func(line string) bool { return line != "" && line[0] != '#' })
	return cmp.Or(s.description(), firstChars(strings.Join(first(lines, 3), " "), copilotDescriptionChars))
}

func (s copilotSkill) entry() string {
	const format = "<skill>\n  <name>%s</name>\n  <description>%s</description>\n  <location>%s</location>\n</skill>\n"
	escaper := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")
	return fmt.Sprintf(format, s.name(), escaper.Replace(s.summary()), s.location)
}

// copilotSkillListing returns the entries of the skills, by name, and then those of the commands.
// Copilot's own skills come between the two, and take their part of copilotListingChars.
func copilotSkillListing(skills []copilotSkill, disabled []string) (items []sessionItem) {
	byName := map[string]copilotSkill{}
	for _, s := range slices.Backward(filter(skills, copilotSkill.isValid)) {
		byName[s.name()] = s
	}
	charsLeft := int64(copilotListingChars)
	for _, kind := range []itemKind{itemSkill, itemCommand} {
		for _, s := range valuesByKey(byName) {
			if s.kind != kind || s.isManualOnly() || slices.Contains(disabled, s.name()) {
				continue
			}
			text := s.entry()
			charsLeft -= charCount(text)
			if charsLeft < 0 {
				text = " " + s.name() + ","
			}
			items = append(items, sessionItem{Kind: kind, Name: s.name(), Path: s.path, text: text})
		}
		charsLeft -= copilotOwnSkills
	}
	return items
}

// copilotSubagents returns an entry for each subagent that the model is told about. Of two that share
// a name, the user's wins, and then the one in .github.
func copilotSubagents(r *sessionReader, userDir string, inPlugins []*component) (items []sessionItem) {
	seen := map[string]bool{}
	add := func(name string, f *markdownFile) {
		if seen[name] || f.description() == "" {
			return
		}
		seen[name] = true
		if !f.isManualOnly() && f.meta.text("infer") != "false" {
			items = append(items, sessionItem{Kind: itemSubagent, Name: name, Path: f.path, text: f.description()})
		}
	}
	dirs := append(pathsUnder("agents", userDir), nearestOfEach(r, ".github/agents .claude/agents")...)
	for _, f := range readMarkdownIn(r, ".md", dirs...) {
		add(f.name(), f)
	}
	for _, c := range filter(inPlugins, (*component).isSubagent) {
		add(c.name, c.markdownFile)
	}
	return items
}

// Claude Code's skills, commands and subagents, and their listing.

package main

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A component is a skill, a command or a subagent.
type component struct {
	*markdownFile
	kind, name string
	owner      *plugin
}

// componentsOf reads a plugin's components, or those of a .claude directory.
func componentsOf(r *reader, p *plugin) (found []*component) {
	add := func(kind, name, file string) {
		c := readComponent(r, kind, name, file, p)
		// Outside a plugin, a file among the subagents is one only if it says so.
		if c != nil && (!c.isAgent() || p.Name != "" ||
			c.meta.text("name") != "" && c.meta.text("description") != "") {
			found = append(found, c)
		}
	}
	skillDirs := slices.Concat(stringList{"skills"}, p.Skills)
	if p.sharesDir {
		skillDirs = slices.Clone(p.Skills)
	} else if p.Name != "" && exists(filepath.Join(p.dir, "SKILL.md")) {
		skillDirs = append(skillDirs, ".")
	}
	for _, dir := range skillDirs {
		dirs := []string{filepath.Join(p.dir, dir)}
		if r.locate(filepath.Join(dirs[0], "SKILL.md")) == "" {
			dirs = r.list(dirs[0])
		}
		for _, dir := range dirs {
			if r.locate(dir) != "" && (p.Name != "" || !isPlugin(dir)) {
				add("skill", filepath.Base(dir), filepath.Join(dir, "SKILL.md"))
			}
		}
	}
	addFiles := func(kind string, places stringList) {
		if places == nil {
			places = stringList{kind + "s"}
		}
		for _, place := range places {
			top := filepath.Join(p.dir, place)
			for _, file := range r.filesIn(top, ".md") {
				name := cmp.Or(strings.TrimPrefix(filepath.ToSlash(file[len(top):]), "/"), filepath.Base(file))
				add(kind, strings.ReplaceAll(strings.TrimSuffix(name, ".md"), "/", ":"), file)
			}
		}
	}
	addFiles("command", p.Commands)
	addFiles("agent", p.Agents)
	return found
}

func readComponent(r *reader, kind, name, file string, owner *plugin) *component {
	c := &component{markdownFile: r.markdown(file), kind: kind, name: name, owner: owner}
	if c.markdownFile == nil {
		return nil
	}
	if kind == "agent" || kind == "skill" && owner.Name != "" { // others go by their file or folder
		c.name = cmp.Or(c.meta.text("name"), name)
	}
	if owner.Name != "" {
		c.name = owner.Name + ":" + c.name
	}
	return c
}

// description returns what a listing says of the component.
func (c *component) description(set *settings) string {
	const usualMost, mostOfLine = 1536, 100 // characters
	line, _, _ := strings.Cut(strings.TrimSpace(c.body), "\n")
	text := cmp.Or(c.meta.text("description"), firstChars(line, mostOfLine))
	if tools := c.meta.list("tools"); c.isAgent() && tools != nil {
		return text + " (Tools: " + strings.Join(tools, ", ") + ")"
	} else if c.isAgent() {
		return text
	}
	most := cmp.Or(max(set.SkillListingMaxDescChars, 0), usualMost)
	return firstChars(strings.TrimSpace(text+" "+c.meta.text("when_to_use")), most)
}

// listingCap returns the characters that all skills and commands may take: a
// hundredth of the window, unless the settings say otherwise.
func listingCap(set *settings, windowChars float64) int64 {
	if chars, err := strconv.ParseInt(set.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"), 10,
		64); err == nil && chars > 0 {
		return chars
	}
	share := cmp.Or(min(max(set.SkillListingBudgetFraction, 0), 1), 0.01)
	return int64(min(math.Round(share*windowChars), math.MaxInt32))
}

// distinct keeps the first component of each name and of each real file.
func distinct(all []*component) []*component {
	seen := map[string]bool{}
	return filter(all, func(c *component) bool {
		isNew := !seen[c.name] && !seen[c.real]
		seen[c.name] = true
		seen[c.real] = true
		return isNew
	})
}

func (c *component) isAgent() bool { return c.kind == "agent" }

// activeComponents returns the skills and commands, and then the subagents.
// When names clash, a skill beats a command, and the user's beats the
// project's; among subagents the nearest wins.
func activeComponents(r *reader, configDirs []string, plugins []*plugin) []*component {
	var all []*component
	for _, dir := range configDirs {
		all = append(all, componentsOf(r, &plugin{dir: dir})...)
	}
	for _, p := range plugins {
		all = append(all, componentsOf(r, p)...)
	}
	agents := filter(all, (*component).isAgent)
	slices.SortStableFunc(agents, func(a, b *component) int {
		return slices.Index(configDirs, b.owner.dir) - slices.Index(configDirs, a.owner.dir)
	})
	skills := filter(all, func(c *component) bool { return !c.isAgent() })
	slices.SortStableFunc(skills, func(a, b *component) int { return strings.Compare(b.kind, a.kind) })
	return slices.Concat(distinct(skills), distinct(agents))
}

// claudeListing returns the line by which the model knows of each component.
func claudeListing(set *settings, components []*component, windowChars float64) (parts []part) {
	override := func(c *component) string {
		if c.owner.Name != "" { // a plugin's skills are exempt
			return ""
		}
		return set.SkillOverrides[c.name]
	}
	skills := filter(components, func(c *component) bool {
		hidden := slices.Contains([]string{"off", "user-invocable-only"}, override(c))
		scoped := c.kind == "skill" && c.meta.list("paths") != nil
		undescribed := c.kind == "command" && c.owner.Name != "" && c.meta.text("description")+c.meta.text("when_to_use") == ""
		return !c.isAgent() && !hidden && !scoped && !undescribed && !c.meta.isTrue("disable-model-invocation")
	})
	room := listingCap(set, windowChars)
	for _, c := range skills {
		room -= charCount("- " + c.name)
	}
	for _, c := range append(skills, filter(components, (*component).isAgent)...) {
		about := strings.TrimSuffix(": "+c.description(set), ": ")
		if !c.isAgent() {
			if override(c) == "name-only" {
				about = ""
			}
			room -= charCount(about)
			if room < 0 {
				about = ""
			}
		}
		parts = append(parts, part{kind: c.kind, name: c.name, file: c.file, text: "- " + c.name + about})
	}
	return parts
}

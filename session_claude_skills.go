// Claude Code's skills, commands and subagents, and their listing.

package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A component is a skill, a command or a subagent.
type component struct {
	kind, name, file string
	real             string
	owner            *plugin
	text, body       string
	meta             frontmatter
}

// componentsOf reads a plugin's components, or those of a .claude directory.
func componentsOf(r *reader, p *plugin) (found []*component) {
	add := func(kind, name, file string) {
		if c := readComponent(r, kind, name, file, p); c != nil {
			found = append(found, c)
		}
	}
	skillDirs := slices.Concat(stringList{"skills"}, p.Skills)
	if p.Name != "" && exists(filepath.Join(p.dir, "SKILL.md")) {
		skillDirs = append(skillDirs, ".")
	}
	for _, dir := range skillDirs {
		dirs := []string{filepath.Join(p.dir, dir)}
		if r.locate(filepath.Join(dirs[0], "SKILL.md")) == "" {
			dirs = r.list(dirs[0])
		}
		for _, dir := range dirs {
			if r.locate(dir) != "" {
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
			for _, file := range r.markdownIn(top, map[string]bool{}) {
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
	c := &component{kind: kind, name: name, file: file, owner: owner}
	c.text, c.real = r.read(file)
	if c.real == "" {
		return nil
	}
	c.meta, c.body = splitFrontmatter(c.text)
	if kind != "command" {
		c.name = cmp.Or(c.meta.text("name"), name)
	}
	if owner.Name != "" {
		c.name = owner.Name + ":" + c.name
	}
	return c
}

// description returns what a listing says of the component.
func (c *component) description() string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(c.body), "\n\n")
	text := cmp.Or(c.meta.text("description"), paragraph)
	if c.kind == "agent" {
		return text
	}
	return string(first([]rune(strings.TrimSpace(text+" "+c.meta.text("when_to_use"))),
		maxDescription))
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

// Claude Code's limits on the listing, as documented for version 2.1.
const (
	maxDescription  = 1536 // characters of one skill's description
	maxSkillListing = 8000 // characters for all skills and commands
)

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
func claudeListing(set *settings, components []*component) (parts []part) {
	skills := filter(components, func(c *component) bool {
		hidden := slices.Contains([]string{"off", "user-invocable-only"}, set.SkillOverrides[c.name])
		scoped := c.kind == "skill" && c.meta.list("paths") != nil
		return !c.isAgent() && !hidden && !scoped && !c.meta.isTrue("disable-model-invocation")
	})
	room := int64(maxSkillListing)
	for _, c := range skills {
		room -= charCount("- " + c.name)
	}
	for _, c := range append(skills, filter(components, (*component).isAgent)...) {
		about := strings.TrimSuffix(": "+c.description(), ": ")
		if !c.isAgent() {
			if set.SkillOverrides[c.name] == "name-only" {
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

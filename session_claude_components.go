// Claude Code's skills, commands and subagents.

package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A component is a skill, a command or a subagent.
type component struct {
	*markdownFile
	kind, name string
	owner      *claudePlugin
}

// componentsOf reads a plugin's components, or those of a .claude directory.
func componentsOf(r *sessionReader, p *claudePlugin) (found []*component) {
	add := func(kind, name, file string) {
		c := readComponent(r, kind, name, file, p)
		// Outside a plugin, a file among the subagents is one only if it says so.
		if c != nil && (!c.isSubagent() || p.Name != "" ||
			c.meta.text("name") != "" && c.description() != "") {
			found = append(found, c)
		}
	}
	skillDirs := slices.Concat(stringList{"skills"}, p.Skills)
	if p.sharesDir {
		skillDirs = slices.Clone(p.Skills)
	} else if p.Name != "" && exists(filepath.Join(p.dir, "SKILL.md")) {
		skillDirs = append(skillDirs, ".")
	}
	for _, dir := range p.paths(skillDirs) {
		dirs := []string{dir}
		if r.resolve(filepath.Join(dir, "SKILL.md")) == "" {
			dirs = r.listDir(dir)
		}
		for _, dir := range dirs {
			if r.resolve(dir) != "" && (p.Name != "" || !isPlugin(dir)) {
				add("skill", filepath.Base(dir), filepath.Join(dir, "SKILL.md"))
			}
		}
	}
	addFiles := func(kind string, locations stringList) {
		if locations == nil {
			locations = stringList{kind + "s"}
		}
		for _, top := range p.paths(locations) {
			for _, file := range r.filesIn(".md", top) {
				name := cmp.Or(strings.TrimPrefix(filepath.ToSlash(file[len(top):]), "/"), filepath.Base(file))
				add(kind, strings.ReplaceAll(strings.TrimSuffix(name, ".md"), "/", ":"), file)
			}
		}
	}
	addFiles("command", p.Commands)
	addFiles("agent", p.Agents)
	return found
}

// readComponent takes a name from the file if there is none.
func readComponent(r *sessionReader, kind, name, file string, owner *claudePlugin) *component {
	f := r.markdown(file)
	if f == nil {
		return nil
	}
	c := &component{f, kind, cmp.Or(name, f.baseName()), owner}
	if kind == "agent" || kind == "skill" && owner.Name != "" { // others go by their file or folder
		c.name = cmp.Or(c.meta.text("name"), c.name)
	}
	if owner.Name != "" {
		c.name = owner.Name + ":" + c.name
	}
	return c
}

// distinctComponents keeps the first component of each name and of each real file.
func distinctComponents(all []*component) []*component {
	seen := map[string]bool{}
	return filter(all, func(c *component) bool {
		isNew := !seen[c.name] && !seen[c.realPath]
		seen[c.name] = true
		seen[c.realPath] = true
		return isNew
	})
}

func (c *component) isSubagent() bool { return c.kind == "agent" }

// isInvocable reports whether it can be used as a command.
func (c *component) isInvocable() bool { return !c.isSubagent() }

// activeComponents returns the skills and commands, and then the subagents.
// When names clash, a skill beats a command, and the user's beats the
// project's; among subagents the nearest wins.
func activeComponents(r *sessionReader, configDirs []string, plugins []*claudePlugin) []*component {
	var all []*component
	for _, p := range append(asPlugins(configDirs), plugins...) {
		all = append(all, componentsOf(r, p)...)
	}
	agents := bestFirst(filter(all, (*component).isSubagent), func(c *component) int {
		return slices.Index(configDirs, c.owner.dir)
	})
	skills := bestFirst(filter(all, (*component).isInvocable), func(c *component) string { return c.kind })
	return slices.Concat(distinctComponents(skills), distinctComponents(agents))
}

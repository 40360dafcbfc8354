// Finds Claude Code's skills, commands and subagents, in .claude directories and in plugins.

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
	kind  itemKind
	name  string // as the user would type it; in a plugin, "plugin:name"
	owner *claudePlugin
}

func (c *component) isSubagent() bool { return c.kind == itemSubagent }

// isInvocable reports whether a user can run the component as /name. Skills and commands both can be.
func (c *component) isInvocable() bool { return !c.isSubagent() }

// activeComponents returns the skills, then the commands, and then the subagents.
//
// Only one component of each name is kept. A skill wins over a command, and otherwise the user's
// component wins over the project's. Among subagents, the nearest .claude directory wins.
func activeComponents(r *sessionReader, configDirs []string, plugins []*claudePlugin) []*component {
	byKind := map[itemKind][]*component{}
	for _, p := range append(asPlugins(configDirs), plugins...) {
		for _, c := range componentsOf(r, p) {
			byKind[c.kind] = append(byKind[c.kind], c)
		}
	}
	invocable := slices.Concat(byKind[itemSkill], byKind[itemCommand])
	subagents := bestFirst(byKind[itemSubagent], func(c *component) int {
		return slices.Index(configDirs, c.owner.dir)
	})
	return slices.Concat(distinctComponents(invocable), distinctComponents(subagents))
}

// distinctComponents drops each component that has the name or the real file of an earlier component.
func distinctComponents(components []*component) []*component {
	seen := map[string]bool{}
	return filter(components, func(c *component) bool {
		isNew := !seen[c.name] && !seen[c.realPath]
		seen[c.name] = true
		seen[c.realPath] = true
		return isNew
	})
}

// componentsOf reads the components of a plugin or a .claude directory.
func componentsOf(r *sessionReader, p *claudePlugin) []*component {
	skills := readSkills(r, p)
	commands := readComponentFiles(r, p, itemCommand, p.Commands)
	subagents := readComponentFiles(r, p, itemSubagent, p.Agents)
	if p.isConfigDir() {
		// Outside a plugin, a subagent needs a name and a description.
		subagents = filter(subagents, func(c *component) bool {
			return c.meta.text("name") != "" && c.description() != ""
		})
	}
	return slices.Concat(skills, commands, subagents)
}

// readSkills reads the skills of a plugin or a .claude directory. Each location is either a skill,
// which is a directory with a SKILL.md, or a directory of skills.
func readSkills(r *sessionReader, p *claudePlugin) (skills []*component) {
	locations := append([]string{"skills"}, p.Skills...)
	if p.sharesDir {
		locations = p.Skills
	} else if !p.isConfigDir() && exists(filepath.Join(p.dir, "SKILL.md")) {
		locations = append(locations, ".")
	}
	for _, location := range p.paths(locations) {
		skillDirs := []string{location}
		if r.resolve(filepath.Join(location, "SKILL.md")) == "" {
			skillDirs = r.listDir(location)
		}
		for _, dir := range skillDirs {
			// A plugin in .claude/skills is read as a plugin, and not as a skill.
			if r.resolve(dir) == "" || p.isConfigDir() && isPlugin(dir) {
				continue
			}
			skill := readComponent(r, itemSkill, filepath.Base(dir), filepath.Join(dir, "SKILL.md"), p)
			if skill != nil {
				skills = append(skills, skill)
			}
		}
	}
	return skills
}

// componentDir returns the default directory for a kind of component: skills, commands or agents.
func componentDir(kind itemKind) string { return string(kind) + "s" }

// readComponentFiles reads the commands or the subagents at the locations that a manifest gives, or
// in the default directory if it gives none. The file git/push.md gets the name "git:push".
func readComponentFiles(r *sessionReader, p *claudePlugin, kind itemKind, locations []string) (components []*component) {
	if locations == nil {
		locations = []string{componentDir(kind)}
	}
	for _, location := range p.paths(locations) {
		for _, path := range r.filesIn(".md", location) {
			relative := strings.TrimPrefix(filepath.ToSlash(path[len(location):]), "/")
			relative = cmp.Or(relative, filepath.Base(path)) // the location may be the file itself
			name := strings.ReplaceAll(strings.TrimSuffix(relative, ".md"), "/", ":")
			c := readComponent(r, kind, name, path, p)
			if c != nil {
				components = append(components, c)
			}
		}
	}
	return components
}

// readComponent returns nil if the file cannot be read. If name is "", the file's base name is used.
// For a subagent or a plugin's skill, a name in the frontmatter overrides both.
func readComponent(r *sessionReader, kind itemKind, name, path string, owner *claudePlugin) *component {
	f := readMarkdownFile(r, path)
	if f == nil {
		return nil
	}
	name = cmp.Or(name, f.baseName())
	if kind == itemSubagent || kind == itemSkill && !owner.isConfigDir() {
		name = cmp.Or(f.meta.text("name"), name)
	}
	if !owner.isConfigDir() {
		name = owner.Name + ":" + name
	}
	return &component{markdownFile: f, kind: kind, name: name, owner: owner}
}

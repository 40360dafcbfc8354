// Claude Code's plugins, skills, commands and subagents: where they are found,
// and what one command loads when it is used.

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A plugin is a manifest, or an entry of a marketplace. One without a name
// stands for a .claude directory, which is laid out alike.
type plugin struct {
	Name                     string
	Source                   any // a path, or an object for a remote one
	Skills, Commands, Agents stringList
	OutputStyles             stringList
	MCPServers               json.RawMessage

	dir       string // "" if it is not in the repository
	sharesDir bool   // with its whole marketplace, so its entry's skills are all that it has
}

func asPlugins(configDirs []string) (all []*plugin) {
	for _, dir := range configDirs {
		all = append(all, &plugin{dir: dir})
	}
	return all
}

// places returns what some paths of its manifest mean.
func (p *plugin) places(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(p.dir, name))
	}
	return paths
}

type marketplace struct {
	Name     string
	Metadata struct{ PluginRoot string }
	Plugins  []*plugin
}

// readMarketplace returns the one that the repository itself holds, if any.
func readMarketplace(r *sessionReader) (m marketplace) {
	for _, dir := range r.chain(r.root) {
		if name := filepath.Join(dir, ".claude-plugin", "marketplace.json"); exists(name) {
			m = marketplace{}
			r.readConfig(name, &m)
			m.Plugins = filter(m.Plugins, func(p *plugin) bool { return p != nil })
			for _, p := range m.Plugins {
				if source, ok := p.Source.(string); ok {
					p.dir = find([]string{filepath.Join(dir, m.Metadata.PluginRoot, source),
						filepath.Join(dir, source)}, isDir)
					p.sharesDir = p.dir == dir && p.Skills != nil
				}
			}
		}
	}
	return m
}

func withManifest(r *sessionReader, p *plugin) *plugin {
	listed := slices.Clone(p.Skills)
	r.readConfig(filepath.Join(p.dir, ".claude-plugin", "plugin.json"), p)
	p.Skills = append(listed, p.Skills...)
	if p.sharesDir {
		p.Skills = listed
	}
	p.Name = cmp.Or(p.Name, filepath.Base(p.dir))
	return p
}

func isPlugin(dir string) bool {
	return exists(filepath.Join(dir, ".claude-plugin", "plugin.json"))
}

// A component is a skill, a command or a subagent.
type component struct {
	*markdownFile
	kind, name string
	owner      *plugin
}

// componentsOf reads a plugin's components, or those of a .claude directory.
func componentsOf(r *sessionReader, p *plugin) (found []*component) {
	add := func(kind, name, file string) {
		c := readComponent(r, kind, name, file, p)
		// Outside a plugin, a file among the subagents is one only if it says so.
		if c != nil && (!c.isAgent() || p.Name != "" ||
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
	for _, dir := range p.places(skillDirs) {
		dirs := []string{dir}
		if r.locate(filepath.Join(dir, "SKILL.md")) == "" {
			dirs = r.list(dir)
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
		for _, top := range p.places(places) {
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
func readComponent(r *sessionReader, kind, name, file string, owner *plugin) *component {
	f := r.markdown(file)
	if f == nil {
		return nil
	}
	c := &component{f, kind, cmp.Or(name, f.stem()), owner}
	if kind == "agent" || kind == "skill" && owner.Name != "" { // others go by their file or folder
		c.name = cmp.Or(c.meta.text("name"), c.name)
	}
	if owner.Name != "" {
		c.name = owner.Name + ":" + c.name
	}
	return c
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

// isUsable reports whether it can be used as a command.
func (c *component) isUsable() bool { return !c.isAgent() }

// activeComponents returns the skills and commands, and then the subagents.
// When names clash, a skill beats a command, and the user's beats the
// project's; among subagents the nearest wins.
func activeComponents(r *sessionReader, configDirs []string, plugins []*plugin) []*component {
	var all []*component
	for _, p := range append(asPlugins(configDirs), plugins...) {
		all = append(all, componentsOf(r, p)...)
	}
	agents := bestFirst(filter(all, (*component).isAgent), func(c *component) int { return slices.Index(configDirs, c.owner.dir) })
	skills := bestFirst(filter(all, (*component).isUsable), func(c *component) string { return c.kind })
	return slices.Concat(distinct(skills), distinct(agents))
}

var builtInAgents = []string{"Explore", "Plan", "general-purpose"}

// phaseComponents returns a command, its agent and their skills.
func phaseComponents(r *sessionReader, active []*component) ([]*component, error) {
	// What is wrong with a plugin that is not in use is no gap in the total.
	known, market := slices.Clone(active), r.aside()
	for _, p := range readMarketplace(market).Plugins {
		if p.dir != "" {
			known = append(known, componentsOf(market, withManifest(market, p))...)
		}
	}
	command, err := findCommand(r, r.phase, known)
	if err := cmp.Or(market.err, err); err != nil {
		return nil, err
	}
	follow := func(from *component, kind string, refs ...string) (found []*component) {
		for _, ref := range refs {
			if ref == "" {
				continue
			}
			if c := resolveComponent(r, from, kind, ref, known); c != nil {
				found = append(found, c)
			} else if kind != "agent" || !slices.Contains(builtInAgents, ref) {
				r.notMeasured(ref, r.show(from.file)+" names this "+kind+", which has no file that can be read")
			}
		}
		return found
	}
	agents := follow(command, "agent", command.meta.text("agent"))
	used := slices.Concat([]*component{command}, agents,
		follow(command, "skill", listedSkills(command.body)...))
	for _, agent := range agents {
		used = append(used, follow(agent, "skill", agent.meta.list("skills")...)...)
	}
	return used, nil
}

// findCommand takes a full name, a name without its plugin, or a path.
func findCommand(r *sessionReader, typed string, known []*component) (*component, error) {
	usable := distinct(filter(known, (*component).isUsable))
	name := strings.TrimPrefix(typed, "/")
	file := find([]string{pathFrom(r.dir, typed), pathFrom(r.dir, typed+skillEnding), realPath(typed)}, isFile)
	found := filter(usable, func(c *component) bool { return c.name == name || c.real == realPath(file) })
	if found == nil {
		found = filter(usable, func(c *component) bool { return strings.HasSuffix(c.name, ":"+name) || c.stem() == name })
	}
	problem := "is ambiguous"
	switch {
	case len(found) == 1:
		return found[0], nil
	case found == nil && file != "":
		if c := readComponent(r, "command", "", file, &plugin{dir: filepath.Join(file, "../..")}); c != nil {
			return c, nil
		}
		return nil, fmt.Errorf("--command %s %s", typed, r.gaps[r.show(file)].Message)
	case found == nil:
		problem, found = "is unknown", usable
	}
	var names []string
	for _, c := range found {
		names = append(names, escape(c.name))
	}
	return nil, fmt.Errorf("--command %s %s: the candidates are %s", typed, problem, cmp.Or(joinFirst(names, 40), "none"))
}

// resolveComponent finds the agent or skill that a component names, looking first among
// the files of its own plugin or .claude directory.
func resolveComponent(r *sessionReader, from *component, kind, ref string, known []*component) *component {
	home := from.owner.dir
	for _, place := range under(ref, filepath.Join(home, kind+"s"), home, filepath.Dir(from.file), r.root) {
		for _, file := range []string{place + skillEnding, strings.TrimSuffix(place, ".md") + ".md"} {
			if r.mayRead(file) && exists(file) && file != from.file {
				return readComponent(r, kind, "", file, from.owner)
			}
		}
	}
	return find(known, func(c *component) bool {
		return (c.name == ref || c.name == from.owner.Name+":"+ref) && c.isAgent() == (kind == "agent")
	})
}

var skillHeadings = []string{"skills required", "skills to load", "skills used", "skills"}

var (
	headingLine = lazyRegexp(`^(#+)\s+(.*?)[\s:#]*$`)
	bulletLine  = lazyRegexp(`^\s*(?:[-*+]|\d+[.)])\s+(.*)`)
	skillFile   = lazyRegexp(`[\w./~-]*\w\.md\b`)
	skillName   = lazyRegexp("^[`*]*([a-z\\d](?:[\\w/:-]*\\w)?)[`*]*(?:\\s*$|\\s*[(:—–]|\\s+-)")
)

// listedSkills returns the files or names in the bullets under a skills heading.
func listedSkills(body string) (refs []string) {
	_, prose := readMarkdown(body)
	level := 0 // of the heading that we are under
	for _, line := range prose {
		if h := headingLine().FindStringSubmatch(line); h != nil && (level == 0 || len(h[1]) <= level) {
			level = 0
			if slices.Contains(skillHeadings, strings.ToLower(h[2])) {
				level = len(h[1])
			}
		} else if b := bulletLine().FindStringSubmatch(line); b != nil && level > 0 {
			if m := skillName().FindStringSubmatch(b[1]); m != nil {
				refs = append(refs, m[1])
			} else if file := skillFile().FindString(strings.ReplaceAll(b[1], "${CLAUDE_PLUGIN_ROOT}/",
				"")); file != "" {
				refs = append(refs, file)
			}
		}
	}
	return refs
}

package main

import (
	"cmp"
	"fmt"
	"maps"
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
func (l *loader) componentsOf(p *plugin) (found []*component) {
	add := func(kind, name, file string) {
		if c := l.readComponent(kind, name, file, p); c != nil {
			found = append(found, c)
		}
	}
	skillDirs := slices.Concat(paths{"skills"}, p.Skills)
	if p.Name != "" && exists(filepath.Join(p.dir, "SKILL.md")) {
		skillDirs = append(skillDirs, ".")
	}
	for _, dir := range skillDirs {
		dirs := []string{filepath.Join(p.dir, dir)}
		if l.locate(filepath.Join(dirs[0], "SKILL.md")) == "" {
			dirs = l.list(dirs[0])
		}
		for _, dir := range dirs {
			if l.locate(dir) != "" {
				add("skill", filepath.Base(dir), filepath.Join(dir, "SKILL.md"))
			}
		}
	}
	addFiles := func(kind string, places paths) {
		if places == nil {
			places = paths{kind + "s"}
		}
		for _, place := range places {
			top := filepath.Join(p.dir, place)
			for _, file := range l.markdownIn(top, map[string]bool{}) {
				name := cmp.Or(strings.TrimPrefix(filepath.ToSlash(file[len(top):]), "/"), filepath.Base(file))
				add(kind, strings.ReplaceAll(strings.TrimSuffix(name, ".md"), "/", ":"), file)
			}
		}
	}
	addFiles("command", p.Commands)
	addFiles("agent", p.Agents)
	return found
}

func (l *loader) readComponent(kind, name, file string, owner *plugin) *component {
	c := &component{kind: kind, name: name, file: file, owner: owner}
	if c.text, c.real = l.read(file); c.real == "" {
		return nil
	}
	if c.meta, c.body = splitFrontmatter(c.text); kind != "command" {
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
	return string(first([]rune(strings.TrimSpace(text+" "+c.meta.text("when_to_use"))), maxDescription))
}

// loadListings counts the line by which the model knows of each component.
func (l *loader) loadListings(configDirs []string, plugins []*plugin) {
	var all []*component
	for _, dir := range configDirs {
		all = append(all, l.componentsOf(&plugin{dir: dir})...)
	}
	for _, p := range plugins {
		all = append(all, l.componentsOf(p)...)
	}
	// When names clash, a skill beats a command, and the user's beats the
	// project's; among subagents the nearest wins.
	agents := filter(all, func(c *component) bool { return c.kind == "agent" })
	slices.SortStableFunc(agents, func(a, b *component) int {
		return slices.Index(configDirs, b.owner.dir) - slices.Index(configDirs, a.owner.dir)
	})
	skills := filter(all, func(c *component) bool { return c.kind != "agent" })
	slices.SortStableFunc(skills, func(a, b *component) int { return strings.Compare(b.kind, a.kind) })
	skills, agents = distinct(skills), distinct(agents)
	l.components = slices.Concat(skills, agents)

	listed := filter(skills, func(c *component) bool {
		hidden := slices.Contains([]string{"off", "user-invocable-only"}, l.settings.SkillOverrides[c.name])
		return !hidden && !c.meta.isTrue("disable-model-invocation") && (c.kind == "command" || c.meta.list("paths") == nil)
	})
	room := int64(maxSkillListing)
	for _, c := range listed {
		room -= charCount("- " + c.name)
	}
	for _, c := range append(listed, agents...) {
		about := strings.TrimSuffix(": "+c.description(), ": ")
		if c.kind != "agent" {
			if l.settings.SkillOverrides[c.name] == "name-only" {
				about = ""
			} else if room -= charCount(about); room < 0 {
				about = ""
			}
		}
		l.addItem(c.kind, c.name, c.file, "start", "- "+c.name+about)
	}
}

// distinct keeps the first component of each name and of each real file.
func distinct(all []*component) []*component {
	seen := map[string]bool{}
	return filter(all, func(c *component) bool {
		isNew := !seen[c.name] && !seen[c.real]
		seen[c.name], seen[c.real] = true, true
		return isNew
	})
}

// A catalog finds components by name among those loaded at start and those of
// the local marketplace. It reads with a loader of its own, since what is wrong
// with a plugin that is not in use is no gap in the total.
type catalog struct {
	loader
	plugins  []*plugin
	byPlugin map[*plugin][]*component
}

func (l *loader) newCatalog() *catalog {
	c := &catalog{loader: *l, byPlugin: map[*plugin][]*component{}}
	c.gaps = map[string]string{}
	for _, p := range filter(c.marketplace().Plugins, func(p *plugin) bool { return p.dir != "" }) {
		c.plugins = append(c.plugins, c.withManifest(p))
	}
	return c
}

// candidates reads only the plugins that have a file of that name, if any has.
func (c *catalog) candidates(name string) []*component {
	stem := name[strings.LastIndex(name, ":")+1:]
	plugins := filter(c.plugins, func(p *plugin) bool {
		places := slices.Concat(paths{"commands", "skills", "agents"}, p.Commands, p.Skills, p.Agents)
		return slices.ContainsFunc(places, func(place string) bool {
			at := filepath.Join(p.dir, place, stem)
			return strings.TrimSuffix(filepath.Base(place), ".md") == stem || exists(at+".md") || exists(at)
		})
	})
	if plugins == nil && !slices.ContainsFunc(c.components, func(have *component) bool { return have.name == name }) {
		plugins = c.plugins
	}
	known := slices.Clone(c.components)
	for _, p := range plugins {
		if c.byPlugin[p] == nil {
			c.byPlugin[p] = c.componentsOf(p)
		}
		known = append(known, c.byPlugin[p]...)
	}
	return known
}

// loadPhase counts a command, its agent and their skills, each once and whole.
func (l *loader) loadPhase(name string) error {
	search := l.newCatalog()
	c, err := l.findCommand(name, search.candidates(strings.TrimPrefix(name, "/")))
	if err != nil && len(search.gaps) > 0 {
		gap := slices.Sorted(maps.Keys(search.gaps))[0]
		err = fmt.Errorf("%w; note that %s %s", err, escape(gap), search.gaps[gap])
	}
	if err = cmp.Or(search.err, err); err != nil {
		return err
	}
	loaded := map[string]bool{}
	use := func(c *component) {
		if _, atStart := l.hops[c.real]; !loaded[c.real] && !atStart {
			l.addItem(c.kind, c.name, c.file, "phase", c.text)
		}
		loaded[c.real] = true
	}
	use(c)
	follow := func(from *component, kind string, refs ...string) (last *component) {
		for _, ref := range filter(refs, func(ref string) bool { return ref != "" }) {
			if last = l.resolve(from, kind, ref, search); last != nil {
				use(last)
			} else {
				l.notMeasured(ref, "%s names this %s, which has no file that can be read", l.show(from.file), kind)
			}
		}
		return last
	}
	agent := follow(c, "agent", c.meta.text("agent"))
	if follow(c, "skill", listedSkills(c.body)...); agent != nil {
		follow(agent, "skill", agent.meta.list("skills")...)
	}
	return nil
}

// findCommand takes a path, a full name, or a name without its plugin.
func (l *loader) findCommand(typed string, known []*component) (*component, error) {
	usable := filter(known, func(c *component) bool { return c.kind != "agent" })
	name := strings.TrimPrefix(typed, "/")
	found := filter(usable, func(c *component) bool { return c.name == name })
	if found == nil {
		found = filter(usable, func(c *component) bool {
			return strings.HasSuffix(c.name, ":"+name) || c.kind == "skill" && filepath.Base(filepath.Dir(c.file)) == name
		})
	}
	for _, file := range []string{filepath.Join(l.dir, typed), realPath(typed)} {
		if isDir(file) {
			file = filepath.Join(file, "SKILL.md")
		}
		if found != nil || !exists(file) {
			continue
		} else if found = filter(usable, func(c *component) bool { return c.real == realPath(file) }); found != nil {
			break
		}
		owner := &plugin{dir: filepath.Dir(filepath.Dir(file))}
		if c := l.readComponent("command", strings.TrimSuffix(filepath.Base(file), ".md"), file, owner); c != nil {
			return c, nil
		}
		return nil, fmt.Errorf("--command %s %s", typed, l.gaps[l.show(file)])
	}
	problem, candidates := "is unknown", distinct(usable)
	switch found = distinct(found); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		problem, candidates = "is ambiguous", found
	case candidates == nil:
		return nil, fmt.Errorf("--command %s is unknown: the project has no commands or skills", typed)
	}
	var names []string
	for _, c := range candidates {
		names = append(names, escape(c.name))
	}
	// Of many, show first those that share a word with what was typed.
	words := splitWords(name)
	unlike := func(s string) int {
		return len(filter(words, func(word string) bool { return !strings.Contains(s, word) }))
	}
	slices.SortStableFunc(names, func(a, b string) int { return unlike(a) - unlike(b) })
	return nil, fmt.Errorf("--command %s %s: the candidates are %s", typed, problem, joinFirst(names, 12))
}

// resolve finds the agent or skill that a component names, looking first among
// the files of its own plugin or .claude directory.
func (l *loader) resolve(from *component, kind, ref string, search *catalog) *component {
	home, usual := from.owner.dir, filepath.Join(from.owner.dir, kind+"s", ref)
	files := []string{filepath.Join(usual, "SKILL.md"), usual + ".md", filepath.Join(home, ref, "SKILL.md")}
	if strings.HasSuffix(ref, ".md") {
		files = []string{filepath.Join(home, ref), filepath.Join(from.file, "..", ref), usual, filepath.Join(l.root, ref)}
	}
	if file := find(files, func(file string) bool { return l.mayRead(file) && exists(file) }); file != "" {
		name := filepath.Base(strings.TrimSuffix(strings.TrimSuffix(file, ".md"), string(filepath.Separator)+"SKILL"))
		return l.readComponent(kind, name, file, from.owner)
	}
	known := search.candidates(ref)
	named := func(name string) *component {
		return find(known, func(c *component) bool { return c.name == name && (c.kind == "agent") == (kind == "agent") })
	}
	return cmp.Or(named(from.owner.Name+":"+ref), named(ref))
}

// What one of Claude Code's commands loads when it is used.

package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A catalog finds components by name among those loaded at start and those of
// the local marketplace. It has a reader of its own, since what is wrong with a
// plugin that is not in use is no gap in the total.
type catalog struct {
	*reader
	components []*component
	plugins    []*plugin
	byPlugin   map[*plugin][]*component
}

func newCatalog(r *reader, active []*component) *catalog {
	c := &catalog{reader: r.aside(), components: active, byPlugin: map[*plugin][]*component{}}
	for _, p := range readMarketplace(c.reader).Plugins {
		if p.dir != "" {
			c.plugins = append(c.plugins, withManifest(c.reader, p))
		}
	}
	return c
}

var builtInAgents = []string{"Explore", "Plan", "general-purpose"}

// phaseComponents returns a command, its agent and their skills.
func phaseComponents(r *reader, active []*component) ([]*component, error) {
	search := newCatalog(r, active)
	command, err := findCommand(r, r.phase, search.candidates(strings.TrimPrefix(r.phase, "/")))
	if err != nil && len(search.gaps) > 0 {
		gap := slices.Sorted(maps.Keys(search.gaps))[0]
		err = fmt.Errorf("%w; note that %s %s", err, escape(gap), search.gaps[gap])
	}
	if err := cmp.Or(search.err, err); err != nil {
		return nil, err
	}
	follow := func(from *component, kind string, refs ...string) (found []*component) {
		for _, ref := range refs {
			if ref == "" {
				continue
			}
			if c := resolveComponent(r, from, kind, ref, search); c != nil {
				found = append(found, c)
			} else if kind != "agent" || !slices.Contains(builtInAgents, ref) {
				r.notMeasured(ref, "%s names this %s, which has no file that can be read",
					r.show(from.file), kind)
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

// candidates reads only the plugins that have a file of that name, if any has.
func (c *catalog) candidates(name string) []*component {
	stem := name[strings.LastIndex(name, ":")+1:]
	plugins := filter(c.plugins, func(p *plugin) bool {
		places := slices.Concat(stringList{"commands", "skills", "agents"}, p.Commands, p.Skills,
			p.Agents)
		return slices.ContainsFunc(places, func(place string) bool {
			at := filepath.Join(p.dir, place, stem)
			return strings.TrimSuffix(filepath.Base(place), ".md") == stem || exists(at+".md") || exists(at)
		})
	})
	if plugins == nil && !slices.ContainsFunc(c.components, func(have *component) bool {
		return have.name == name
	}) {
		plugins = c.plugins
	}
	known := slices.Clone(c.components)
	for _, p := range plugins {
		if c.byPlugin[p] == nil {
			c.byPlugin[p] = componentsOf(c.reader, p)
		}
		known = append(known, c.byPlugin[p]...)
	}
	return known
}

// findCommand takes a path, a full name, or a name without its plugin.
func findCommand(r *reader, typed string, known []*component) (*component, error) {
	usable := filter(known, func(c *component) bool { return c.kind != "agent" })
	name := strings.TrimPrefix(typed, "/")
	found := filter(usable, func(c *component) bool { return c.name == name })
	if found == nil {
		found = filter(usable, func(c *component) bool {
			return strings.HasSuffix(c.name, ":"+name) ||
				c.kind == "skill" && filepath.Base(filepath.Dir(c.file)) == name
		})
	}
	for _, file := range []string{filepath.Join(r.dir, typed), realPath(typed)} {
		if isDir(file) {
			file = filepath.Join(file, "SKILL.md")
		}
		if found != nil || !exists(file) {
			continue
		}
		found = filter(usable, func(c *component) bool { return c.real == realPath(file) })
		if found != nil {
			break
		}
		owner := &plugin{dir: filepath.Dir(filepath.Dir(file))}
		if c := readComponent(r, "command", strings.TrimSuffix(filepath.Base(file), ".md"), file,
			owner); c != nil {
			return c, nil
		}
		return nil, fmt.Errorf("--command %s %s", typed, r.gaps[r.show(file)])
	}
	problem, candidates := "is unknown", distinct(usable)
	found = distinct(found)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		problem = "is ambiguous"
		candidates = found
	case candidates == nil:
		return nil, fmt.Errorf("--command %s is unknown: the project has no commands or skills", typed)
	}
	var names []string
	for _, c := range candidates {
		names = append(names, escape(c.name))
	}
	// Of many, show first those that share a word with what was typed.
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r)
	})
	unlike := func(s string) int {
		return len(filter(words, func(word string) bool { return !strings.Contains(s, word) }))
	}
	slices.SortStableFunc(names, func(a, b string) int { return unlike(a) - unlike(b) })
	return nil, fmt.Errorf("--command %s %s: the candidates are %s", typed, problem,
		joinFirst(names, 12))
}

// resolveComponent finds the agent or skill that a component names, looking first among
// the files of its own plugin or .claude directory.
func resolveComponent(r *reader, from *component, kind, ref string, search *catalog) *component {
	home, usual := from.owner.dir, filepath.Join(from.owner.dir, kind+"s", ref)
	files := []string{filepath.Join(usual, "SKILL.md"), usual + ".md",
		filepath.Join(home, ref, "SKILL.md")}
	if strings.HasSuffix(ref, ".md") {
		files = []string{filepath.Join(home, ref), filepath.Join(from.file, "..", ref), usual,
			filepath.Join(r.root, ref)}
	}
	if file := find(files, func(file string) bool {
		return r.mayRead(file) && exists(file)
	}); file != "" {
		name := filepath.Base(strings.TrimSuffix(strings.TrimSuffix(file, ".md"),
			string(filepath.Separator)+"SKILL"))
		return readComponent(r, kind, name, file, from.owner)
	}
	known := search.candidates(ref)
	named := func(name string) *component {
		return find(known, func(c *component) bool {
			return c.name == name && (c.kind == "agent") == (kind == "agent")
		})
	}
	return cmp.Or(named(from.owner.Name+":"+ref), named(ref))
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

// What one Claude Code command loads when it is used.

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var builtInAgents = []string{"Explore", "Plan", "general-purpose"}

// commandComponents returns a command, its agent and their skills.
func commandComponents(r *sessionReader, active []*component) ([]*component, error) {
	// What is wrong with a plugin that is not in use is no gap in the total.
	known, market := slices.Clone(active), r.fork()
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
				r.notMeasured(ref, 0, r.displayPath(from.path)+" names this "+kind+", which has no file that can be read")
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
	usable := distinctComponents(filter(known, (*component).isInvocable))
	name := strings.TrimPrefix(typed, "/")
	file := firstMatch([]string{pathFrom(r.dir, typed), pathFrom(r.dir, typed+skillSuffix), realPath(typed)}, isFile)
	found := filter(usable, func(c *component) bool { return c.name == name || c.realPath == realPath(file) })
	if found == nil {
		found = filter(usable, func(c *component) bool {
			return strings.HasSuffix(c.name, ":"+name) || c.baseName() == name
		})
	}
	problem := "is ambiguous"
	switch {
	case len(found) == 1:
		return found[0], nil
	case found == nil && file != "":
		if c := readComponent(r, "command", "", file, &claudePlugin{dir: filepath.Join(file, "../..")}); c != nil {
			return c, nil
		}
		return nil, fmt.Errorf("--command %s %s", typed, r.unmeasured[r.displayPath(file)].Message)
	case found == nil:
		problem, found = "is unknown", usable
	}
	var names []string
	for _, c := range found {
		names = append(names, escape(c.name))
	}
	return nil, fmt.Errorf("--command %s %s: the candidates are %s", typed, problem,
		cmp.Or(joinFirst(names, 40), "none"))
}

// resolveComponent finds the agent or skill that a component names, looking first among
// the files of its own plugin or .claude directory.
func resolveComponent(r *sessionReader, from *component, kind, ref string, known []*component) *component {
	home := from.owner.dir
	for _, location := range pathsUnder(ref, filepath.Join(home, kind+"s"), home, filepath.Dir(from.path), r.root) {
		for _, file := range []string{location + skillSuffix, strings.TrimSuffix(location, ".md") + ".md"} {
			if r.mayRead(file) && exists(file) && file != from.path {
				return readComponent(r, kind, "", file, from.owner)
			}
		}
	}
	return firstMatch(known, func(c *component) bool {
		return (c.name == ref || c.name == from.owner.Name+":"+ref) && c.isSubagent() == (kind == "agent")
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
	_, prose := scanMarkdown(body)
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

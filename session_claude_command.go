// What --command adds to a Claude Code session: the command's file, its subagent, and their skills.

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// builtInSubagents are part of Claude Code, and have no file to measure.
var builtInSubagents = []string{"Explore", "Plan", "general-purpose"}

// commandItems returns an item for the whole file of each component that is not already loaded.
func commandItems(used []*component, instructions *instructionLoader) (items []sessionItem) {
	seen := map[string]bool{}
	for _, c := range used {
		if seen[c.realPath] || instructions.hasLoaded(c.realPath) {
			continue
		}
		seen[c.realPath] = true
		items = append(items, sessionItem{Kind: c.kind, Name: c.name, Path: c.path, When: whenCommandRuns, text: c.text})
	}
	return items
}

// commandComponents returns the named command, its subagent, and the skills that either of them lists.
func commandComponents(r *sessionReader, commandName string, active []*component) ([]*component, error) {
	// The command may belong to a plugin that is not enabled. Problems with such plugins do not make
	// the total incomplete, so a forked reader reads them.
	known := slices.Clone(active)
	marketReader := r.fork()
	for _, p := range readMarketplace(marketReader).Plugins {
		if p.dir != "" {
			known = append(known, componentsOf(marketReader, withManifest(marketReader, p))...)
		}
	}
	command, findErr := findCommand(r, commandName, known)
	if err := cmp.Or(marketReader.err, findErr); err != nil {
		return nil, err
	}

	subagents := resolveReferences(r, command, itemSubagent, []string{command.meta.text("agent")}, known)
	skills := resolveReferences(r, command, itemSkill, listedSkills(command.body), known)
	for _, subagent := range subagents {
		skills = append(skills, resolveReferences(r, subagent, itemSkill, subagent.meta.list("skills"), known)...)
	}
	return slices.Concat([]*component{command}, subagents, skills), nil
}

// findCommand returns the command or skill that the user typed: a full name, a path, or a name
// without its plugin.
func findCommand(r *sessionReader, typed string, known []*component) (*component, error) {
	invocable := distinctComponents(filter(known, (*component).isInvocable))
	name := strings.TrimPrefix(typed, "/")
	path := firstMatch([]string{pathFrom(r.dir, typed), pathFrom(r.dir, typed+skillSuffix), realPath(typed)}, isFile)
	matches := filter(invocable, func(c *component) bool { return c.name == name || c.realPath == realPath(path) })
	if matches == nil {
		matches = filter(invocable, func(c *component) bool {
			return strings.HasSuffix(c.name, ":"+name) || c.baseName() == name
		})
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return nil, fmt.Errorf("--command %s is ambiguous: the candidates are %s", typed, componentNames(matches))
	case path == "":
		return nil, fmt.Errorf("--command %s is unknown: the candidates are %s", typed, componentNames(invocable))
	}
	// The file is not a known command. Take it to lie in the commands directory of some owner.
	owner := &claudePlugin{dir: filepath.Join(path, "../..")}
	command := readComponent(r, itemCommand, "", path, owner)
	if command == nil {
		return nil, fmt.Errorf("--command %s %s", typed, r.unmeasured[r.displayPath(path)].Message)
	}
	return command, nil
}

// componentNames lists names for an error message.
func componentNames(components []*component) string {
	var names []string
	for _, c := range components {
		names = append(names, escape(c.name))
	}
	return cmp.Or(joinFirst(names, 40), "none")
}

// resolveReferences returns the subagents or the skills that a component refers to. A reference that
// has no file is reported as not measured.
func resolveReferences(r *sessionReader, from *component, kind itemKind, references []string,
	known []*component) (found []*component) {
	for _, reference := range references {
		if reference == "" {
			continue
		}
		c := resolveReference(r, from, kind, reference, known)
		isBuiltIn := kind == itemSubagent && slices.Contains(builtInSubagents, reference)
		if c != nil {
			found = append(found, c)
		} else if !isBuiltIn {
			r.notMeasured(reference, 0,
				fmt.Sprintf("%s names this %s, which has no file that can be read", r.displayPath(from.path), kind))
		}
	}
	return found
}

// resolveReference finds a subagent or a skill. It tries the reference as a path, starting in the
// referring component's own plugin or .claude directory, and then as the name of a known component.
func resolveReference(r *sessionReader, from *component, kind itemKind, reference string, known []*component) *component {
	dirs := []string{filepath.Join(from.owner.dir, componentDir(kind)), from.owner.dir, filepath.Dir(from.path), r.root}
	for _, location := range pathsUnder(reference, dirs...) {
		for _, path := range []string{location + skillSuffix, strings.TrimSuffix(location, ".md") + ".md"} {
			if r.mayRead(path) && exists(path) && path != from.path {
				return readComponent(r, kind, "", path, from.owner)
			}
		}
	}
	return firstMatch(known, func(c *component) bool {
		hasName := c.name == reference || c.name == from.owner.Name+":"+reference
		return hasName && c.isSubagent() == (kind == itemSubagent)
	})
}

// skillHeadings are the headings under which a command lists the skills that it uses.
var skillHeadings = []string{"skills required", "skills to load", "skills used", "skills"}

var (
	headingLine = lazyRegexp(`^(#+)\s+(.*?)[\s:#]*$`)
	bulletLine  = lazyRegexp(`^\s*(?:[-*+]|\d+[.)])\s+(.*)`)
	skillFile   = lazyRegexp(`[\w./~-]*\w\.md\b`)
	// skillName captures a lower-case name at the start of a bullet, which may be code or bold.
	// The name must end the bullet, or be followed by a parenthesis, a colon or a dash.
	skillName = lazyRegexp("^[`*]*([a-z\\d](?:[\\w/:-]*\\w)?)[`*]*(?:\\s*$|\\s*[(:—–]|\\s+-)")
)

// listedSkills returns the skills, as names or paths, in the bullets under any of the skillHeadings.
func listedSkills(body string) (references []string) {
	_, prose := scanMarkdown(body)
	sectionLevel := 0 // the level of the skills heading above this line, or 0 outside such a section
	for _, line := range prose {
		heading := headingLine().FindStringSubmatch(line)
		if heading != nil && (sectionLevel == 0 || len(heading[1]) <= sectionLevel) {
			sectionLevel = 0
			if slices.Contains(skillHeadings, strings.ToLower(heading[2])) {
				sectionLevel = len(heading[1])
			}
			continue
		}
		bullet := bulletLine().FindStringSubmatch(line)
		if bullet == nil || sectionLevel == 0 {
			continue
		}
		reference := skillInBullet(bullet[1])
		if reference != "" {
			references = append(references, reference)
		}
	}
	return references
}

// skillInBullet returns the name that starts a bullet, or else the first Markdown path in it, or "".
func skillInBullet(text string) string {
	name := skillName().FindStringSubmatch(text)
	if name != nil {
		return name[1]
	}
	return skillFile().FindString(strings.ReplaceAll(text, "${CLAUDE_PLUGIN_ROOT}/", ""))
}

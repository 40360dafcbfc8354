// What Claude Code loads: instruction files, listings and servers, as its settings and
// plugins have them, and what one command adds when it is used.

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// claudeHome returns the user's own .claude directory, or "" without --user.
func claudeHome(r *sessionReader) string { return r.userDir("CLAUDE_CONFIG_DIR", ".claude") }

// claudeDirs returns the .claude directories, the user's first.
func claudeDirs(r *sessionReader) []string {
	dirs := r.onChain(".claude")
	if own := claudeHome(r); own != "" && !slices.Contains(dirs, own) {
		dirs = slices.Insert(dirs, 0, own)
	}
	return filter(dirs, func(dir string) bool { return r.locate(dir) != "" })
}

var builtInStyles = []string{"", "default", "explanatory", "learning", "concise", "proactive"}

// outputStyle returns the one that the settings select, by its name or its file's.
func outputStyle(r *sessionReader, set *settings, configDirs []string, plugins []*plugin) []item {
	wanted := strings.ToLower(set.OutputStyle)
	if wanted == "" {
		return nil
	}
	owners := asPlugins(configDirs)
	slices.Reverse(owners)
	for _, p := range append(owners, plugins...) {
		for _, f := range r.markdownIn(".md", p.places(append(stringList{"output-styles"}, p.OutputStyles...))...) {
			name := strings.TrimPrefix(wanted, p.Name+":")
			if strings.EqualFold(name, f.name()) || strings.EqualFold(name, f.stem()) {
				return []item{{Kind: "style", Name: set.OutputStyle, Path: f.file, text: f.body}}
			}
		}
	}
	if !slices.Contains(builtInStyles, wanted) {
		r.notMeasured(set.OutputStyle, 0, "is the selected output style, and has no file that can be read")
	}
	return nil
}

const maxImportHops = 4

func loadClaude(r *sessionReader) (loadout, error) {
	configDirs := claudeDirs(r)
	set := readSettings(r)
	m := &memory{sessionReader: r, excludes: set.excluded(), hops: map[string]int{}}
	m.loadAll(configDirs)
	plugins := activePlugins(r, set, configDirs)
	components := activeComponents(r, configDirs, plugins)
	l := loadout{
		items: slices.Concat(m.parts, autoMemory(r, set), outputStyle(r, set, configDirs, plugins),
			claudeListing(set, components, r.windowChars)),
		atStart: set.heldAtStart,
	}
	if r.phase != "" {
		used, err := phaseComponents(r, components)
		if err != nil && !r.isBaseline() {
			return l, err
		}
		for _, c := range used {
			if _, loaded := m.hops[c.real]; !loaded {
				m.hops[c.real] = 0
				l.items = append(l.items, item{Kind: c.kind, Name: c.name, Path: c.file, When: "phase", text: c.text})
			}
		}
	}
	if r.mcpConfig == "" {
		l.servers = claudeServers(r, set, plugins)
	}
	return l, nil
}

var notInToolName = lazyRegexp(`[^\w-]`)

// heldAtStart returns a server's instructions and the names of its tools. Schemas
// are deferred, but for those that ask not to be.
func (s *settings) heldAtStart(server *mcpServer) string {
	const most = 4096 // characters of instructions, or of a description
	prefix := "mcp__"
	if server.pluginDir != "" {
		prefix = "mcp__plugin_"
	}
	family := prefix + notInToolName().ReplaceAllString(server.Name, "_")
	denied := compilePatterns(s.Permissions.Deny)
	isSearchOff := isAnyOf(s.variable("ENABLE_TOOL_SEARCH"), "false 0")
	var held strings.Builder
	for _, tool := range server.tools {
		name := family + "__" + tool.Name
		switch {
		case denied.matches(name, 0, false) || slices.Contains(s.Permissions.Deny, family):
		case *cmp.Or(server.launch.AlwaysLoad, &tool.Meta.AlwaysLoad) || isSearchOff:
			if tool.Description != nil {
				cut := firstChars(*tool.Description, most)
				tool.Description = &cut
			}
			held.WriteString(schemasOf(tool))
		default:
			held.WriteString(name + "\n")
		}
	}
	return held.String() + firstChars(server.instructions, most)
}

var notAlphanumeric = lazyRegexp(`[^A-Za-z0-9]`)

// autoMemory returns the start of the notes that Claude Code keeps on a repository.
func autoMemory(r *sessionReader, set *settings) []item {
	const mostLines, mostBytes = 200, 25_000
	if !r.user || set.AutoMemoryEnabled == false || set.variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1" {
		return nil
	}
	project := notAlphanumeric().ReplaceAllString(r.mainCheckout(), "-")
	dir := cmp.Or(expandHome(set.AutoMemoryDirectory), filepath.Join(claudeHome(r), "projects", project, "memory"))
	f := r.markdown(filepath.Join(dir, "MEMORY.md"))
	if f == nil {
		return nil
	}
	text, _ := readMarkdown(f.body)
	start := strings.Join(first(strings.SplitAfter(text, "\n"), mostLines), "")
	return []item{f.cutTo(min(len(start), mostBytes), text)}
}

// A memory is Claude Code's instruction files, as it gathers them.
type memory struct {
	*sessionReader
	excludes *patternSet
	hops     map[string]int // by real path: the shortest way to each loaded file
	parts    []item
}

func (m *memory) loadAll(configDirs []string) {
	top, personal := m.root, filepath.Join(claudeHome(m.sessionReader), "CLAUDE.md")
	if m.user {
		top = ""
		m.load("instructions", personal, 0)
	}
	// The home directory's own is the user's, or unused if that is elsewhere.
	applies := func(file string) bool {
		return file != personal && file != filepath.Join(m.home, ".claude", "CLAUDE.md") && exists(file)
	}
	files := filter(under("CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md", m.chain(top)...), applies)
	if files == nil {
		files = filter(under("AGENTS.md .claude/AGENTS.md", m.chain(top)...), applies)
	}
	for _, file := range files {
		m.load("instructions", file, 0)
	}
	for _, file := range m.filesIn(".md", under("rules", configDirs...)...) {
		m.load("rule", file, 0)
	}
}

// load counts a file once, and follows its imports. It follows them again if it
// meets the file sooner, as they then have hops to spare.
func (m *memory) load(kind, file string, hops int) {
	isExcluded := func(name string) bool { return m.excludes.matches(filepath.ToSlash(name), 0, false) }
	if isExcluded(file) || isExcluded(realPath(file)) {
		return
	}
	before, seen := m.hops[m.locate(file)]
	if seen && before <= hops {
		return
	}
	f := m.markdown(file)
	if f == nil {
		return
	}
	isScoped := false // such a rule waits for a match, but its imports do not
	if paths := f.meta.list("paths"); kind == "rule" && f.meta != nil {
		f.text, isScoped = f.body, paths != nil && !slices.Contains(paths, "**")
	}
	loaded, prose := readMarkdown(f.text)
	if !isScoped {
		m.hops[f.real] = hops
	}
	if !seen && !isScoped {
		m.parts = append(m.parts, f.as(kind, loaded))
	}
	for _, name := range imports(prose) {
		imported := pathFrom(filepath.Dir(f.real), expandHome(name))
		switch {
		case hops == maxImportHops, isDir(imported):
		case filepath.IsAbs(name) && !exists(imported): // an alias such as @/lib/utils
		case !m.mayRead(imported):
			m.notMeasured(name, sizeOnDisk(imported),
				"is imported by "+m.show(file)+" from outside the repository; --user reads it")
		default:
			m.load("import", imported, hops+1)
		}
	}
}

// settings are those of Claude Code's that change what it loads.
type settings struct {
	EnabledPlugins                   map[string]any // true, or a list of versions
	SkillOverrides                   map[string]string
	SkillListingBudgetFraction       float64
	SkillListingMaxDescChars         int
	OutputStyle, AutoMemoryDirectory string
	AutoMemoryEnabled                any // nil unless it is set
	Env                              map[string]json.RawMessage

	ClaudeMdExcludes, DisabledMcpjsonServers layeredList
	Permissions                              struct{ Deny layeredList }
}

// A layeredList adds up over the files of settings.
type layeredList []string

func (l *layeredList) UnmarshalJSON(data []byte) error {
	var layer []string
	err := json.Unmarshal(data, &layer)
	*l = append(*l, layer...)
	return err
}

// activePlugins returns the target, if it is a plugin, those enabled, and those
// that lie among the skills.
func activePlugins(r *sessionReader, set *settings, configDirs []string) (active []*plugin) {
	if isPlugin(r.dir) {
		active = append(active, withManifest(r, &plugin{dir: r.dir}))
	}
	market := readMarketplace(r)
	for _, p := range market.Plugins {
		if active == nil && p.dir == r.dir && r.dir != r.root { // a plugin needs no manifest
			active = append(active, withManifest(r, p))
		}
	}
	for _, id := range sortedKeys(set.EnabledPlugins) {
		p := firstMatch(market.Plugins, func(p *plugin) bool {
			return p.dir != "" && p.Name+"@"+market.Name == id
		})
		switch {
		case set.EnabledPlugins[id] == false:
		case p == nil:
			r.notMeasured(id, 0, "is an enabled plugin that is not in the repository")
		case !slices.ContainsFunc(active, func(other *plugin) bool {
			return other.dir == p.dir && other.Name == p.Name
		}):
			active = append(active, withManifest(r, p))
		}
	}
	for _, dir := range under("skills", configDirs...) {
		for _, inside := range filter(r.list(dir), isPlugin) {
			active = append(active, withManifest(r, &plugin{dir: inside}))
		}
	}
	return active
}

// claudeServers goes from the weakest configuration to the strongest.
func claudeServers(r *sessionReader, set *settings, plugins []*plugin) serverSet {
	found := serverSet{}
	personal := serverList{file: filepath.Join(r.userDir("CLAUDE_CONFIG_DIR", ""), ".claude.json")}
	if r.user {
		r.readConfig(personal.file, &personal)
	}
	found.add(personal, nil)
	for _, dir := range r.chain(r.root) {
		if !slices.ContainsFunc(plugins, func(p *plugin) bool { return p.dir == dir }) {
			project := readServerList(r, filepath.Join(dir, ".mcp.json"))
			found.add(project, set.DisabledMcpjsonServers)
		}
	}
	for _, p := range plugins {
		found.addPlugin(r, p, set.DisabledMcpjsonServers)
	}
	for _, dir := range []string{r.mainCheckout(), r.root, r.dir} {
		local := personal.Projects[filepath.ToSlash(dir)]
		local.file = personal.file
		found.add(local, nil)
		maps.DeleteFunc(found, func(name string, _ *mcpServer) bool {
			return slices.Contains(local.DisabledMcpServers, name)
		})
	}
	return found
}

// addPlugin reads a plugin's servers: in its manifest, or in files, where the
// "mcpServers" around them is optional.
func (s serverSet) addPlugin(r *sessionReader, p *plugin, disabled []string) {
	var files stringList
	list := serverList{file: filepath.Join(p.dir, ".claude-plugin"), pluginDir: p.dir, prefix: p.Name + ":"}
	if p.MCPServers != nil && json.Unmarshal(p.MCPServers, &files) != nil &&
		json.Unmarshal(p.MCPServers, &list.MCPServers) != nil {
		r.notMeasured(p.Name, int64(len(compact(p.MCPServers))),
			"has an mcpServers that is neither paths nor servers")
	}
	s.add(list, disabled)
	for _, list.file = range p.places(append(files, ".mcp.json")) {
		list.MCPServers = r.readServersUnwrapped(list.file)
		s.add(list, disabled)
	}
}

// readSettings merges the user's with those of the starting directory. Of a parent
// directory's, only the local ones at the repository's top apply.
func readSettings(r *sessionReader) *settings {
	set := &settings{}
	for _, file := range slices.Concat(under("settings.json settings.local.json", claudeHome(r)),
		under(".claude/settings.json", r.dir), under(".claude/settings.local.json", r.root, r.dir)) {
		r.readConfig(file, set)
	}
	return set
}

// variable returns one of the settings' own, or else of the environment.
func (s *settings) variable(name string) string {
	return cmp.Or(strings.Trim(string(s.Env[name]), `"`), os.Getenv(name))
}

var braces = lazyRegexp(`\{([^{}]*,[^{}]*)\}`)

// excluded returns claudeMdExcludes as patterns. They are globs with braces, on
// absolute paths, so a bare name matches nothing.
func (s *settings) excluded() *patternSet {
	const mostExpansions = 10_000
	var patterns []string
	globs := slices.Clone(s.ClaudeMdExcludes)
	for i := 0; i < len(globs); i++ {
		glob := globs[i]
		if at := braces().FindStringSubmatchIndex(glob); at != nil && len(globs) < mostExpansions {
			for choice := range strings.SplitSeq(glob[at[2]:at[3]], ",") {
				globs = append(globs, glob[:at[0]]+choice+glob[at[1]:])
			}
		} else if strings.HasPrefix(glob, "**") || filepath.IsAbs(glob) {
			patterns = append(patterns, "/"+strings.TrimPrefix(glob, "/"))
		}
	}
	return compilePatterns(patterns)
}

// about returns what a listing says of the component.
func (c *component) about(set *settings) string {
	const usualMost, mostOfLine = 1536, 100 // characters
	text := cmp.Or(c.description(), firstChars(firstLine(strings.TrimSpace(c.body)), mostOfLine))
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
	if chars, _ := strconv.ParseInt(set.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"), 10, 64); chars > 0 {
		return chars
	}
	share := cmp.Or(min(max(set.SkillListingBudgetFraction, 0), 1), 0.01)
	return int64(min(math.Round(share*windowChars), math.MaxInt32))
}

// claudeListing returns the line by which the model knows of each component.
func claudeListing(set *settings, components []*component, windowChars float64) (parts []item) {
	override := func(c *component) string {
		if c.owner.Name != "" { // a plugin's skills are exempt
			return ""
		}
		return set.SkillOverrides[c.name]
	}
	skills := filter(components, func(c *component) bool {
		hidden := isAnyOf(override(c), "off user-invocable-only")
		scoped := c.kind == "skill" && c.meta.list("paths") != nil
		undescribed := c.kind == "command" && c.owner.Name != "" &&
			c.description()+c.meta.text("when_to_use") == ""
		return !c.isAgent() && !hidden && !scoped && !undescribed && !c.meta.isTrue("disable-model-invocation")
	})
	room := listingCap(set, windowChars)
	for _, c := range skills {
		room -= charCount("- " + c.name)
	}
	for _, c := range append(skills, filter(components, (*component).isAgent)...) {
		about := strings.TrimSuffix(": "+c.about(set), ": ")
		if !c.isAgent() {
			if override(c) == "name-only" {
				about = ""
			}
			room -= charCount(about)
			if room < 0 {
				about = ""
			}
		}
		parts = append(parts, item{Kind: c.kind, Name: c.name, Path: c.file, text: "- " + c.name + about})
	}
	return parts
}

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

// locations returns what some paths of its manifest mean.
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
					p.dir = firstMatch([]string{filepath.Join(dir, m.Metadata.PluginRoot, source),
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
	addFiles := func(kind string, locations stringList) {
		if locations == nil {
			locations = stringList{kind + "s"}
		}
		for _, top := range p.places(locations) {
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
	agents := bestFirst(filter(all, (*component).isAgent), func(c *component) int {
		return slices.Index(configDirs, c.owner.dir)
	})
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
				r.notMeasured(ref, 0, r.show(from.file)+" names this "+kind+", which has no file that can be read")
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
	file := firstMatch([]string{pathFrom(r.dir, typed), pathFrom(r.dir, typed+skillEnding), realPath(typed)}, isFile)
	found := filter(usable, func(c *component) bool { return c.name == name || c.real == realPath(file) })
	if found == nil {
		found = filter(usable, func(c *component) bool {
			return strings.HasSuffix(c.name, ":"+name) || c.stem() == name
		})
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
	return nil, fmt.Errorf("--command %s %s: the candidates are %s", typed, problem,
		cmp.Or(joinFirst(names, 40), "none"))
}

// resolveComponent finds the agent or skill that a component names, looking first among
// the files of its own plugin or .claude directory.
func resolveComponent(r *sessionReader, from *component, kind, ref string, known []*component) *component {
	home := from.owner.dir
	for _, location := range under(ref, filepath.Join(home, kind+"s"), home, filepath.Dir(from.file), r.root) {
		for _, file := range []string{location + skillEnding, strings.TrimSuffix(location, ".md") + ".md"} {
			if r.mayRead(file) && exists(file) && file != from.file {
				return readComponent(r, kind, "", file, from.owner)
			}
		}
	}
	return firstMatch(known, func(c *component) bool {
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

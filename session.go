// The session engine: the table of agents, the pricing of what one loads, and the rules
// of all but Claude Code.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// An agent is a program whose start can be measured.
type agent struct {
	name, title string
	load        func(*sessionReader) (loadout, error)
	own         string // the files that show a project to be set up for it
	unseen      string // what it loads that no file of the user's shows
	scoping     string // what makes a rule load only when it is needed
	estimator   string // that of its models, or GPT's where it has many
}

// agents is the one table of them. The first is the default.
var agents = []agent{
	{
		name:      "claude-code",
		title:     "Claude Code",
		load:      loadClaude,
		own:       "CLAUDE.md CLAUDE.local.md .claude .mcp.json",
		unseen:    "the system prompt and built-in tools cannot be seen from files",
		scoping:   "a paths: list",
		estimator: EstimatorClaude47,
	},
	{
		name:   "codex",
		title:  "Codex",
		load:   loadCodex,
		own:    "AGENTS.md AGENTS.override.md .codex .agents/skills",
		unseen: "the base prompt, built-in tools and skills cannot be seen from files",
	},
	{
		name:      "gemini",
		title:     "Gemini CLI",
		load:      loadGemini,
		estimator: EstimatorGemma3,
		own:       "GEMINI.md .gemini",
		unseen:    "the system prompt, built-in tools and directory listing cannot be seen from files",
	},
	{
		name:    "cursor",
		title:   "Cursor",
		load:    loadCursor,
		own:     ".cursor .cursorrules",
		unseen:  "the system prompt, built-in tools and the app's own rules cannot be seen from files",
		scoping: "globs in place of alwaysApply",
	},
	{
		name:    "copilot",
		title:   "Copilot",
		load:    loadCopilot,
		own:     ".github/copilot-instructions.md .github/instructions .github/skills .github/agents .vscode/mcp.json",
		unseen:  "the system prompt, built-in tools and directory listing cannot be seen from files",
		scoping: "a narrower pattern",
	},
}

func agentChoices() (names string) {
	for _, a := range agents {
		names += ", " + a.name
	}
	return names[len(", "):]
}

// A session is what an agent holds before the first prompt.
type session struct {
	Schema      string       `json:"schema"`
	Agent       string       `json:"agent"`
	StartTokens int64        `json:"startTokens"`
	PhaseTokens int64        `json:"phaseTokens"`
	Items       []item       `json:"items"`
	Servers     []serverCost `json:"servers"`
	OtherAgents []otherAgent `json:"otherAgents"`

	agent agent
}

type otherAgent struct {
	Agent       string `json:"agent"`
	StartTokens int64  `json:"startTokens"`
}

type serverCost struct {
	Name           string `json:"name"`
	Status         string `json:"status"`
	Tools          int    `json:"tools"`
	Chars          int64  `json:"chars"`
	Tokens         int64  `json:"tokens"`
	DeferredTokens int64  `json:"deferredTokens"`
	SchemaTokens   int64  `json:"schemaTokens"`
}

const statusMeasured = "measured"

// measureSession takes the estimator of any model that was named, which may say more of
// the window than the options' own.
func measureSession(ctx context.Context, o Options, asked sessionOptions, model string) (*Report, *session, error) {
	r, err := newReader(o.onlyPath(), asked)
	if err != nil {
		return nil, nil, err
	}
	r.windowChars = 3 * 1_000_000
	// A budget that is a gate, and no window, must not shrink what is counted.
	if cmp.Or(model, o.Estimator) == EstimatorClaude3 {
		r.windowChars = 4 * float64(max(o.Budget, defaultBudget))
	}
	chosen := agents[asked.agent]
	if asked.phase != "" && asked.agent > 0 {
		return nil, nil, fmt.Errorf("--command is for %s, and not for %s", agents[0].title, chosen.title)
	}
	b, err := chosen.bill(ctx, o, r)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range agents {
		if a.name == chosen.name || asked.isBaseline() || !slices.ContainsFunc(r.onChain(a.own), exists) {
			continue
		}
		// It starts no server, and what is wrong with its files is no gap in the total.
		other := r.aside()
		other.sessionOptions = sessionOptions{user: asked.user}
		if theirs, err := a.bill(ctx, o, other); err == nil {
			b.OtherAgents = append(b.OtherAgents, otherAgent{a.name, theirs.StartTokens})
		}
	}
	return b.report(r.gaps), &b.session, nil
}

// bill loads what the agent would, and prices it.
func (a agent) bill(ctx context.Context, o Options, r *sessionReader) (*bill, error) {
	o.Estimator = cmp.Or(o.Estimator, a.estimator, EstimatorApprox)
	o, invalid := o.complete()
	loaded, err := a.load(r)
	if err := cmp.Or(invalid, r.err, err); err != nil {
		return nil, err
	}
	if r.mcpConfig != "" {
		loaded.servers = serverSet{}
		if err := loaded.servers.addFile(r.mcpConfig); err != nil {
			return nil, fmt.Errorf("--mcp-config %s: %w", escape(r.mcpConfig), err)
		}
	}
	if err := askServers(ctx, r, loaded); err != nil {
		return nil, err
	}
	b := &bill{options: o, entries: map[string]*Entry{}, opinions: o.estimator().secondOpinions()}
	b.session = session{
		Schema:      "contextbudget.session.v1",
		Agent:       a.name,
		Items:       []item{},
		Servers:     []serverCost{},
		OtherAgents: []otherAgent{},
		agent:       a,
	}
	for _, i := range loaded.items {
		b.addItem(i, r.show(i.Path))
	}
	for _, server := range inOrder(loaded.servers) {
		b.addServer(server, loaded.atStart)
		if server.err != nil {
			f := r.notMeasured("mcp:"+server.Name, server.entrySize(), server.err.Error())
			f.advice = "Measure it with --connect if you trust its command, or take a baseline that has it"
			if server.isAsked {
				f.isFailure, f.advice = true, "Mend the server, or leave it out of --connect"
			}
		}
	}
	return b, nil
}

// A bill is the one pass that prices what any agent loads.
type bill struct {
	session
	options  Options
	entries  map[string]*Entry
	opinions []opinion
}

// charge adds a text to the entry of that path, and returns its tokens. A file
// that is both listed and used is one entry.
func (b *bill) charge(path, text string) int64 {
	e := cmp.Or(b.entries[path], &Entry{Path: path, from: noTarget})
	b.entries[path] = e
	tokens := b.options.estimator().tokens(text)
	e.Bytes += int64(len(text))
	e.Chars += charCount(text)
	e.Tokens += tokens
	for i, o := range b.opinions {
		b.opinions[i].tokens += Estimator{o.method.name, b.options.Scale}.tokens(text)
	}
	return tokens
}

func (b *bill) addItem(i item, path string) {
	i.Name, i.Path, i.When = escape(i.Name), escape(path), cmp.Or(i.When, "start")
	i.Chars, i.Tokens = charCount(i.text), b.charge(path, i.text)
	if i.When == "phase" {
		b.PhaseTokens += i.Tokens
	} else {
		b.StartTokens += i.Tokens
	}
	b.Items = append(b.Items, i)
}

func (b *bill) addServer(server *mcpServer, atStart func(*mcpServer) string) {
	cost := serverCost{Name: server.Name, Status: "not-measured"}
	if server.err == nil {
		cost.Status = statusMeasured
		cost.Tools = len(server.tools)
		cost.Chars = charCount(schemasOf(server.tools...))
		cost.Tokens = b.charge("mcp:"+cost.Name, atStart(server))
		cost.DeferredTokens = cost.Tokens
		cost.SchemaTokens = b.options.estimator().tokens(schemasOf(server.tools...))
	}
	b.StartTokens += cost.Tokens
	b.Servers = append(b.Servers, cost)
}

func (b *bill) report(gaps map[string]*Finding) *Report {
	entries := inOrder(b.entries)
	r := tally(b.options, inventory{entries: entries, opinions: b.opinions})
	findings := inspect(b.options, entries)
	for _, gap := range inOrder(gaps) {
		findings = append(findings, *gap)
	}
	if len(gaps) > 0 {
		r.tail = fmt.Sprintf("; the total is incomplete (%d not measured)", len(gaps))
	}
	r.tail += "; " + b.agent.unseen
	return r.judged(r.checkPass(findings))
}

// Codex's and Gemini CLI's rules are as seen in their own output. Cursor's and Copilot's
// are by their documentation.

const (
	codexInstructionBytes = 32 << 10 // for all of a project's files
	codexListingBytes     = 21_760   // 2% of its default window
	codexSkillDepth       = 6
	codexNameChars        = 64
	codexServerChars      = 250
)

const codexNames = "AGENTS.override.md AGENTS.md"

func loadCodex(r *sessionReader) (loadout, error) {
	home := r.userDir("CODEX_HOME", ".codex")
	l := loadout{items: codexInstructions(r, home), atStart: codexServerLine}
	skillRoots := slices.Concat(r.onChain(".agents/skills .codex/skills"),
		under(".agents/skills", r.home), under("skills", home))
	l.items = append(l.items, codexSkills(r, skillRoots)...)
	for _, dir := range append(r.onChain(".codex"), under(".", home)...) {
		for _, f := range r.markdownIn(".toml", filepath.Join(dir, "agents")) {
			name := cmp.Or(tomlString(f.text, "name"), f.stem())
			text := "- " + name + ": " + tomlString(f.text, "description")
			l.items = append(l.items, item{Kind: "agent", Name: name, Path: f.file, text: text})
		}
		noteCodexKeys(r, filepath.Join(dir, "config.toml"))
	}
	return l, nil
}

// codexInstructions takes one file from each directory, verbatim, until they reach
// the cap. The user's own is outside it.
func codexInstructions(r *sessionReader, home string) (items []item) {
	isWritten := func(f *markdownFile) bool { return strings.TrimSpace(f.text) != "" }
	if f := firstMatch(r.distinct(under(codexNames, home)), isWritten); f != nil {
		items = append(items, f.as("instructions", strings.TrimSpace(f.text)))
	}
	room := codexInstructionBytes
	for _, dir := range r.chain(r.root) {
		// The first that exists wins, so an empty override hides AGENTS.md.
		for _, f := range r.distinct(first(filter(under(codexNames, dir), exists), 1)) {
			if isWritten(f) && room > 0 {
				text := f.byteOrderMark() + f.text
				items = append(items, f.cutTo(room, text))
				room -= len(text)
			}
		}
	}
	return items
}

// byteOrderMark returns the file's own, which Codex does not drop.
func (f *markdownFile) byteOrderMark() string {
	if data, _ := readSmallFile(f.real); strings.HasPrefix(string(data), "\uFEFF") {
		return "\uFEFF"
	}
	return ""
}

var explicitOnly = lazyRegexp(`(?m)^[^#\n]*\ballow_implicit_invocation: *false\b`)

// codexSkills returns a line for each, which by default has no description.
func codexSkills(r *sessionReader, roots []string) (parts []item) {
	seen := map[string]bool{}
	room := codexListingBytes
	for i, root := range roots {
		skills := r.markdownIn(skillEnding, root)
		slices.SortStableFunc(skills, func(a, b *markdownFile) int {
			return strings.Compare(a.name(), b.name())
		})
		for _, f := range skills {
			below := filepath.ToSlash(f.file[len(root):])
			policy, _ := r.read(filepath.Join(f.file, "../agents/openai.yaml"))
			// A link has no size, and Codex follows none to a file.
			isFound := sizeOf(f.file) > 0 && !strings.Contains(below, "/.") &&
				strings.Count(below, "/") <= codexSkillDepth+1
			isValid := f.description() != "" && charCount(f.name()) <= codexNameChars && f.byteOrderMark() == ""
			if !isFound || !isValid || seen[f.real] || explicitOnly().MatchString(policy) {
				continue
			}
			seen[f.real] = true
			line := fmt.Sprintf("- %s: (file: r%d%s)", f.name(), i, below)
			room -= len(line) + 1
			if room >= 0 {
				parts = append(parts, f.as("skill", line))
			}
		}
	}
	return parts
}

var (
	codexKey = lazyRegexp(`(?m)^[ \t]*\[*[ \t]*"?(?:profiles\.\S+?\.)?(mcp_servers|project_doc_max_bytes|` +
		`project_doc_fallback_filenames|project_root_markers|developer_instructions|` +
		`model_instructions_file|model_context_window|skills\.config|features)"?[ \t]*[=.\]]`)
	tomlPair = lazyRegexp(`(?m)^(\w+) *= *(?:"""((?s:.*?))"""|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`)
)

// noteCodexKeys names the keys in a config.toml that change what loads. It is not parsed.
func noteCodexKeys(r *sessionReader, file string) {
	text, _ := r.read(file)
	keys := map[string]string{}
	for _, m := range codexKey().FindAllStringSubmatch(text, -1) {
		keys[m[1]] = m[1]
	}
	if len(keys) > 0 {
		r.notMeasured(r.show(file), sizeOnDisk(append(codexNamedFiles(r, file, text), file)...),
			"sets "+joinFirst(inOrder(keys), len(keys))+", which changes what loads and is not read")
	}
}

var (
	codexFileKey = lazyRegexp(`(?m)^[^#\n]*\b(model_instructions_file|project_doc_fallback_filenames)"?` +
		`[ \t]*=[ \t]*(\[[^\]]*\]|.*)`)
	tomlQuoted = lazyRegexp(`"([^"\n]+)"|'([^'\n]+)'`)
)

// codexNamedFiles returns the instruction files that a config.toml names, which can grow
// while the config.toml stays as it is.
func codexNamedFiles(r *sessionReader, config, text string) (files []string) {
	for _, pair := range codexFileKey().FindAllStringSubmatch(text, -1) {
		dirs := []string{filepath.Dir(config)}
		if pair[1] == "project_doc_fallback_filenames" {
			dirs = r.chain(r.root)
		}
		for _, quoted := range tomlQuoted().FindAllStringSubmatch(pair[2], -1) {
			for _, dir := range dirs {
				files = append(files, pathFrom(dir, expandHome(quoted[1]+quoted[2])))
			}
		}
	}
	return filter(files, isFile)
}

// tomlString returns the first string that a line gives a key.
func tomlString(text, key string) string {
	for _, m := range tomlPair().FindAllStringSubmatch(text, -1) {
		if m[1] == key {
			return strings.TrimSpace(m[2] + m[3] + m[4])
		}
	}
	return ""
}

// codexServerLine is all that Codex holds of a server: no tool is named at start.
func codexServerLine(server *mcpServer) string {
	if server.tools == nil {
		return ""
	}
	return "- mcp__" + strings.ReplaceAll(server.Name, "-", "_") + ": " +
		firstChars(firstLine(strings.TrimSpace(server.instructions)), codexServerChars)
}

const (
	geminiImportLevels = 5
	// Imports count each time, so a few files can multiply past any window.
	maxImports     = 10_000
	maxImportBytes = 64 << 20

	geminiSkill    = "<skill>\n<name>%s</name>\n<description>%s</description>\n<location>%s</location>\n</skill>"
	geminiSubagent = "<subagent>\n<name>%s</name>\n<description>%s</description>\n</subagent>"
)

type geminiSettings struct {
	serverList
	Context struct {
		FileName     stringList
		ImportFormat string
	}
	Skills struct {
		Enabled  any // nil unless it is set
		Disabled []string
	}
	MCP struct{ Allowed, Excluded []string }
}

func loadGemini(r *sessionReader) (loadout, error) {
	l := loadout{servers: serverSet{}, atStart: geminiTools, bareVariables: true}
	names := []string{"GEMINI.md"}
	home := r.userDir("GEMINI_CLI_HOME", "")
	var set geminiSettings
	var off []string
	for _, dir := range under(".gemini", home, r.dir) {
		set.serverList = serverList{file: filepath.Join(dir, "settings.json")}
		r.readConfig(set.file, &set)
		l.servers.add(set.serverList, nil)
		names, off = append(names, set.Context.FileName...), append(off, set.MCP.Excluded...)
	}
	maps.DeleteFunc(l.servers, func(name string, _ *mcpServer) bool {
		return slices.Contains(off, name) || len(set.MCP.Allowed) > 0 && !slices.Contains(set.MCP.Allowed, name)
	})

	m := &geminiMemory{
		sessionReader: r,
		once:          set.Context.ImportFormat == "flat",
		seen:          map[string]bool{},
	}
	files := geminiExtensions(r, home)
	for _, dir := range append(under(".gemini", home), r.chain(r.root)...) {
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	for _, f := range r.distinct(files) {
		top := filepath.Dir(f.file)
		if within(r.root, top) {
			top = r.root
		}
		m.add("instructions", f, top, nil)
	}
	if len(m.parts) > maxImports || m.size > maxImportBytes {
		return l, errors.New("the imports of GEMINI.md are over the limit of 10,000 files or 64 MiB")
	}

	// Among skills and among subagents, a later one replaces one of its name.
	skills, subagents := map[string]item{}, map[string]item{}
	for _, root := range under(".gemini/skills .agents/skills", home, r.dir) {
		for _, f := range r.markdownIn(skillEnding, root) {
			name := f.meta.text("name")
			isNear := filepath.Dir(f.file) == root || filepath.Dir(filepath.Dir(f.file)) == root
			isOff := set.Skills.Enabled == false || slices.Contains(set.Skills.Disabled, name)
			if isNear && name != "" && f.description() != "" && !isOff {
				skills[name] = f.as("skill", fmt.Sprintf(geminiSkill, name, f.description(), r.show(f.file)))
			}
		}
	}
	for _, root := range under(".gemini/agents", home, r.dir) {
		for _, f := range r.markdownIn(".md", root) {
			if filepath.Dir(f.file) == root && !strings.HasPrefix(f.stem(), "_") && f.description() != "" {
				subagents[f.name()] = f.as("agent", fmt.Sprintf(geminiSubagent, f.name(), f.description()))
			}
		}
	}
	l.items = slices.Concat(m.parts, inOrder(skills), inOrder(subagents))
	return l, nil
}

// geminiExtensions returns the instruction files of the user's extensions.
func geminiExtensions(r *sessionReader, home string) (files []string) {
	for _, top := range under(".gemini/extensions", home) {
		for _, dir := range filter(r.list(top), isDir) {
			manifest := struct {
				serverList
				ContextFileName stringList
			}{ContextFileName: stringList{"GEMINI.md"}}
			manifestFile, skills := filepath.Join(dir, "gemini-extension.json"), filepath.Join(dir, "skills")
			r.readConfig(manifestFile, &manifest)
			if len(manifest.MCPServers) > 0 || exists(skills) {
				r.notMeasured(r.show(dir), sizeOnDisk(manifestFile, skills),
					"is an extension with servers or skills, which are not counted")
			}
			for _, name := range manifest.ContextFileName {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return files
}

// A geminiMemory is Gemini's instruction files, as it inlines them.
type geminiMemory struct {
	*sessionReader
	once  bool // a file that is imported twice is listed once
	seen  map[string]bool
	parts []item
	size  int
}

var (
	geminiImport = lazyRegexp(`(?:^|\s)@([A-Za-z./]\S*)`)
	inBackticks  = lazyRegexp("(?s)````.*?````|```.*?```|``.*?``|`.*?`") // in any lines
)

// add takes a file with its imports, which must lie under top. Only a cycle stops
// one from counting again.
func (m *geminiMemory) add(kind string, f *markdownFile, top string, way []string) {
	m.parts = append(m.parts, f.as(kind, strings.TrimSpace(f.text)))
	m.size += len(f.text)
	way = append(way, f.real)
	if len(way) > geminiImportLevels {
		return
	}
	for _, match := range geminiImport().FindAllStringSubmatch(inBackticks().ReplaceAllString(f.text, "`"), -1) {
		name := pathFrom(filepath.Dir(f.file), match[1])
		hasRoom := len(m.parts) <= maxImports && m.size <= maxImportBytes
		if !hasRoom || !within(top, name) || isDir(name) || m.once && m.seen[name] {
			continue
		}
		m.seen[name] = true
		if imported := m.markdown(name); imported != nil && !slices.Contains(way, imported.real) {
			m.add("import", imported, top, way)
		}
	}
}

// geminiTools returns every schema that the server's entry lets through.
func geminiTools(server *mcpServer) string {
	tools := filter(server.tools, func(t listedTool) bool {
		included := server.launch.IncludeTools == nil || slices.Contains(server.launch.IncludeTools, t.Name)
		return included && !slices.Contains(server.launch.ExcludeTools, t.Name)
	})
	return schemasOf(tools...) + server.instructions
}

const (
	cursorSkillRoots = ".agents/skills .cursor/skills .claude/skills .codex/skills"
	cursorAgentRoots = ".codex/agents .claude/agents .cursor/agents" // the weakest first
)

func loadCursor(r *sessionReader) (loadout, error) {
	l := loadout{servers: serverSet{}, atStart: toolNames}
	for _, file := range under(".cursor/mcp.json", r.home, r.dir) {
		l.servers.add(readServerList(r, file), nil)
	}
	for _, f := range r.distinct(under("AGENTS.md CLAUDE.md", r.dir)) {
		l.items = append(l.items, f.as("instructions", f.text))
	}
	if legacy := filepath.Join(r.dir, ".cursorrules"); exists(legacy) {
		r.fileNotMeasured(legacy, "is a legacy file, which Cursor may or may not still load")
	}
	for _, f := range r.markdownIn(".mdc", filepath.Join(r.dir, ".cursor/rules")) {
		if f.meta.isTrue("alwaysApply") {
			l.items = append(l.items, f.as("rule", f.text))
		} else if f.meta.list("globs") == nil && f.description() != "" {
			l.items = append(l.items, f.as("listing", f.description()))
		}
	}
	for _, f := range r.markdownIn(skillEnding, under(cursorSkillRoots, r.home, r.dir)...) {
		isScoped := f.meta.list("paths") != nil || f.meta.list("globs") != nil
		if !isScoped && !f.meta.isTrue("disable-model-invocation") {
			l.items = append(l.items, f.listed("skill"))
		}
	}
	subagents := map[string]item{}
	for _, f := range r.markdownIn(".md", under(cursorAgentRoots, r.home, r.dir)...) {
		subagents[f.name()] = f.listed("agent")
	}
	l.items = append(l.items, inOrder(subagents)...)
	return l, nil
}

func toolNames(server *mcpServer) string {
	var names strings.Builder
	for _, tool := range server.tools {
		names.WriteString(tool.Name + "\n")
	}
	return names.String()
}

// copilotFiles are read in each directory from the repository's top down.
const copilotFiles = ".github/copilot-instructions.md AGENTS.md CLAUDE.md .claude/CLAUDE.md GEMINI.md"

// loadCopilot follows the rules of the Copilot CLI, which are the default in VS Code too.
func loadCopilot(r *sessionReader) (loadout, error) {
	home := r.userDir("COPILOT_HOME", ".copilot")
	l := loadout{servers: serverSet{}, atStart: copilotTools}
	for _, file := range slices.Concat(under("mcp-config.json", home), under(".vscode/mcp.json", r.dir),
		r.onChain(".github/mcp.json .mcp.json")) {
		l.servers.add(serverList{file: file, Servers: r.readServersUnwrapped(file)}, nil)
	}
	texts := map[string]bool{} // equal ones count once, which also ends a cycle
	var add func(kind string, f *markdownFile)
	add = func(kind string, f *markdownFile) {
		if f == nil || texts[strings.TrimSpace(f.text)] {
			return
		}
		texts[strings.TrimSpace(f.text)] = true
		l.items = append(l.items, f.as(kind, f.text))
		if kind == "rule" || kind == "instructions" && filepath.Base(f.file) == "GEMINI.md" {
			return
		}
		_, prose := readMarkdown(f.text)
		for _, name := range imports(prose) {
			file := filepath.Join(filepath.Dir(f.file), name)
			if !filepath.IsAbs(name) && !isDir(file) && (within(r.root, file) || r.user && within(home, file)) {
				add("import", r.markdown(file))
			}
		}
	}
	for _, f := range r.distinct(append(under("copilot-instructions.md", home), r.onChain(copilotFiles)...)) {
		add("instructions", f)
	}
	rules := append(under("instructions", home), under(".github/instructions", r.dir, r.root)...)
	for _, f := range r.markdownIn(".instructions.md", rules...) {
		isForAll := func(pattern string) bool { return pattern == "**" || pattern == "**/*" || pattern == "*" }
		if slices.ContainsFunc(f.meta.list("applyTo"), isForAll) {
			add("rule", f)
		}
	}
	for _, f := range r.markdownIn(".md", under(".claude/rules", r.root, r.dir)...) {
		add("rule", f) // whether it heeds their paths is not known
	}
	for _, row := range []struct{ kind, ending, shared string }{
		{"skill", skillEnding, ".agents/skills .claude/skills"},
		{"agent", ".md", ".claude/agents"},
	} {
		folder := row.kind + "s"
		roots := slices.Concat(under(folder, home), under(row.shared, r.home),
			r.onChain(".github/"+folder+" "+row.shared))
		for _, f := range r.markdownIn(row.ending, roots...) {
			if f.description() != "" && !f.meta.isTrue("disable-model-invocation") {
				l.items = append(l.items, f.listed(row.kind))
			}
		}
	}
	return l, nil
}

// copilotTools returns the schemas, or of many tools the names. A server's instructions
// load only if it is on a list of GitHub's.
func copilotTools(server *mcpServer) string {
	const many = 30
	all := 0
	for _, other := range server.among {
		all += len(other.tools)
	}
	if all >= many && server.launch.DeferTools != "never" {
		return toolNames(server)
	}
	return schemasOf(server.tools...)
}

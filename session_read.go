// How an agent's files are read: through one confined reader, as JSON with comments or
// as Markdown with frontmatter and imports.

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// sessionOptions say which session to measure.
type sessionOptions struct {
	agent     int    // its place in the table
	user      bool   // read the home directory too
	phase     string // the name of a command to add
	mcpConfig string // a file to take the servers from
	connect   []string
	timeout   time.Duration

	// Only for a baseline: the top of its own checkout, and of the one it is compared with.
	top, todaysTop string
}

// isBaseline holds where a command or a server that is asked for may not exist yet.
func (o sessionOptions) isBaseline() bool { return o.top != "" }

// A sessionReader reads what an agent would, and never more than it is allowed to.
type sessionReader struct {
	sessionOptions
	dir, root   string             // the working directory and the repository, as real paths
	home        string             // with --user
	windowChars float64            // what Claude Code takes its model to hold
	realDirs    map[string]string  // a cache
	gaps        map[string]Finding // on what was not measured, by its name
	err         error              // a limit that was passed
}

func newReader(target string, asked sessionOptions) (*sessionReader, error) {
	if _, err := os.ReadDir(target); err != nil {
		return nil, fmt.Errorf("cannot read %s as a project directory: %w",
			cmp.Or(escape(target), `""`), cause(err))
	}
	r := &sessionReader{
		sessionOptions: asked,
		dir:            realPath(target),
		realDirs:       map[string]string{},
		gaps:           map[string]Finding{},
	}
	r.root = cmp.Or(asked.top, repositoryTop(r.dir))
	if asked.user {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("--user: %w", err)
		}
		r.home = realPath(home)
	}
	return r, nil
}

// aside returns a reader with the same bounds, for files whose faults are no
// gap in this one's total.
func (r *sessionReader) aside() *sessionReader {
	other := *r
	other.gaps = map[string]Finding{}
	other.err = nil
	return &other
}

// A loadedText is one text that an agent loads.
type loadedText struct {
	kind, name string
	file       string // where it comes from
	text       string
	isCut      bool // the agent loads only this much of the file
	inPhase    bool // it loads with a command, and not at start
}

// userDir returns an agent's own directory: that in its variable, or else the
// usual one in the home directory. Without --user it is "".
func (r *sessionReader) userDir(variable, usual string) string {
	if !r.user {
		return ""
	}
	return realPath(cmp.Or(os.Getenv(variable), filepath.Join(r.home, usual)))
}

// places returns paths below a home directory, with --user, and then below the
// target. Each list is of names with spaces between them.
func (r *sessionReader) places(inProject, home, inHome string) (paths []string) {
	for _, name := range strings.Fields(inHome) {
		if r.user {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	for _, name := range strings.Fields(inProject) {
		paths = append(paths, filepath.Join(r.dir, name))
	}
	return paths
}

// onChain returns paths below each directory from the repository's top down.
func (r *sessionReader) onChain(names string) (paths []string) {
	for _, dir := range r.chain(r.root) {
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// mainCheckout returns the one under which Claude Code keeps what all worktrees share.
func (r *sessionReader) mainCheckout() string {
	top := cmp.Or(r.todaysTop, r.root)
	if isWorktree(top) {
		return filepath.Dir(realPath(commonDir(top)))
	}
	return top
}

const ruleNotMeasured = "not-measured"

func (r *sessionReader) notMeasured(name, format string, args ...any) {
	r.gaps[name] = cmp.Or(r.gaps[name], Finding{
		Rule:     ruleNotMeasured,
		Severity: "medium",
		File:     escape(name),
		Message:  escapeInvalid(fmt.Sprintf(format, args...)),
		gap:      true,
		advice:   "Mend that, or take a baseline that has it as it is now",
	})
}

// unreadable is a failure if it hides instructions.
func (r *sessionReader) unreadable(name, why string) {
	r.notMeasured(r.show(name), "%s", why)
	f := r.gaps[r.show(name)]
	f.isFailure = strings.HasPrefix(filepath.Ext(name), ".md") || filepath.Base(name) == "rules"
	f.advice = "Make it a text of at most 4 MiB within the repository, or move it away"
	if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
		f.Evidence = fmt.Sprintf("%d bytes", info.Size())
	}
	r.gaps[r.show(name)] = f
}

func (r *sessionReader) mayRead(name string) bool { return r.user || within(r.root, name) }

// show names a file from the target, or from the home directory if it is there.
func (r *sessionReader) show(name string) string {
	from, prefix := r.dir, ""
	if !within(r.root, name) && within(r.home, name) {
		from = r.home
		prefix = "~/"
	}
	if rel, err := filepath.Rel(from, name); err == nil {
		name = prefix + rel
	}
	return filepath.ToSlash(name)
}

// locate returns the real path of something that may be read, or "". Every read
// goes through it. Absence is normal; any other obstacle is a finding.
func (r *sessionReader) locate(name string) string {
	if !r.mayRead(name) {
		r.notMeasured(r.show(name), "is outside the repository; --user reads it")
		return ""
	}
	info, err := os.Lstat(name)
	if err != nil {
		if errors.Is(err, fs.ErrPermission) {
			r.unreadable(name, "cannot be read: "+cause(err).Error())
		}
		return ""
	}
	dir := filepath.Dir(name)
	if r.realDirs[dir] == "" {
		r.realDirs[dir], _ = filepath.EvalSymlinks(dir) // a failure comes again below
	}
	real := filepath.Join(r.realDirs[dir], filepath.Base(name))
	if r.realDirs[dir] == "" || !info.Mode().IsRegular() && !info.IsDir() {
		real, err = filepath.EvalSymlinks(name)
	}
	if err != nil || !r.mayRead(real) {
		r.unreadable(name, "is a link that is broken, or leaves the repository without --user")
		return ""
	}
	return real
}

// read returns a text file and its real path, which is "" if it was not read.
func (r *sessionReader) read(name string) (text, real string) {
	real = r.locate(name)
	if real == "" {
		return "", ""
	}
	text, err := readText(real)
	if err == errTooBig && strings.HasSuffix(name, ".json") || isExhausted(err) {
		r.err = fmt.Errorf("%s: %w", escape(r.show(name)), err)
	}
	if err != nil {
		r.unreadable(name, "cannot be read: "+err.Error())
		return "", ""
	}
	return text, real
}

// list returns the paths in a directory, or none if name is not one.
func (r *sessionReader) list(name string) (paths []string) {
	if r.locate(name) == "" || !isDir(name) {
		return nil
	}
	listing, err := os.ReadDir(name)
	if isExhausted(err) {
		r.err = err
	}
	if err != nil {
		r.unreadable(name, "cannot be read: "+cause(err).Error())
	}
	for _, d := range listing {
		paths = append(paths, filepath.Join(name, d.Name()))
	}
	return paths
}

// filesIn returns the files at or below top whose paths have an ending. It follows
// links, but enters no directory twice.
func (r *sessionReader) filesIn(top, ending string) (files []string) {
	entered := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if strings.HasSuffix(filepath.ToSlash(name), ending) && !isDir(name) {
			files = append(files, name)
		}
		// A skill's other files, and what a package manager put there, are no concern.
		if name != top && (!isDir(name) || filepath.Base(name) == "node_modules") {
			return
		}
		if real := r.locate(name); real != "" && !entered[real] {
			entered[real] = true
			for _, inside := range r.list(name) {
				visit(inside)
			}
		}
	}
	visit(top)
	return files
}

// chain returns the directories from top down to the working directory, but none
// of the tree that a baseline is compared with.
func (r *sessionReader) chain(top string) []string {
	dirs := []string{r.dir}
	for dirs[0] != top && dirs[0] != filepath.Dir(dirs[0]) {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return filter(dirs, func(dir string) bool { return within(r.root, dir) || !within(r.todaysTop, dir) })
}

var (
	jsonComment = lazyRegexp(`"(?:[^"\\\n]|\\.)*"|//.*|(?s:/\*.*?\*/)`)
	jsonComma   = lazyRegexp(`"(?:[^"\\\n]|\\.)*"|,\s*[\]}]`)
)

// parseConfig reads JSON that may have comments and trailing commas. Its error
// gives the line but quotes nothing, as the text may be a secret.
func parseConfig(text string, into any) error {
	for _, extra := range []func() *regexp.Regexp{jsonComment, jsonComma} {
		if json.Valid([]byte(text)) {
			break
		}
		text = extra().ReplaceAllStringFunc(text, func(s string) string {
			if s[0] == '/' {
				return strings.Repeat("\n", strings.Count(s, "\n"))
			}
			return strings.TrimPrefix(s, ",")
		})
	}
	err := json.Unmarshal([]byte(text), into)
	lineAt := func(offset int64) int {
		return 1 + strings.Count(text[:max(min(int(offset), len(text))-1, 0)], "\n")
	}
	if bad := (*json.SyntaxError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("cannot be parsed: line %d is not valid JSON", lineAt(bad.Offset))
	} else if bad := (*json.UnmarshalTypeError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("cannot be parsed: line %d has the wrong type for %s", lineAt(bad.Offset),
			cmp.Or(bad.Field, "the whole"))
	}
	return err
}

func (r *sessionReader) readConfig(name string, into any) {
	if text, real := r.read(name); real != "" {
		if err := parseConfig(text, into); err != nil {
			r.notMeasured(r.show(name), "%v", err)
		}
	}
}

// frontmatter holds each top-level key's value as written. Real files are often
// not valid YAML, so it is read key by key, and a bad value harms no other.
type frontmatter map[string]string

var (
	keyLine     = lazyRegexp(`^["']?([A-Za-z_][\w-]*)["']?[ \t]*:(.*)$`)
	blockScalar = lazyRegexp(`^([|>])[-+\d]*[ \t]*(?:#.*)?(?:\n|$)`)
	yamlQuoted  = lazyRegexp(`(?s)^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')\s*(?:#.*)?$`)
	lineBreak   = lazyRegexp(`[ \t]*\n\s*`)
	yamlComment = lazyRegexp(`(?m)(^|[ \t])#.*$`)
)

// splitFrontmatter returns no keys and all of the text if it has no closed block.
func splitFrontmatter(text string) (frontmatter, string) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	end := slices.IndexFunc(lines[1:], isFence) + 1
	if !isFence(lines[0]) || end == 0 {
		return nil, strings.Join(lines, "\n")
	}
	values, key := map[string][]string{}, ""
	for _, line := range lines[1:end] {
		if m := keyLine().FindStringSubmatch(line); m != nil {
			key = m[1]
			values[m[1]] = []string{m[2]}
		} else if key != "" && !strings.HasPrefix(line, "#") {
			values[key] = append(values[key], line)
		}
	}
	meta := frontmatter{}
	for key, value := range values {
		meta[key] = strings.TrimSpace(strings.Join(value, "\n"))
	}
	return meta, strings.Join(lines[end+1:], "\n")
}

// text returns a value as a string, in whichever of YAML's styles it is.
func (f frontmatter) text(key string) string {
	raw := f[key]
	if m := blockScalar().FindStringSubmatch(raw); m != nil && m[1] == ">" {
		return unfold(raw[len(m[0]):])
	} else if m != nil {
		block := strings.TrimLeft(raw[len(m[0]):], "\n")
		indent := block[:len(block)-len(strings.TrimLeft(block, " "))]
		return strings.TrimSpace(strings.ReplaceAll(block, "\n"+indent, "\n"))
	}
	m := yamlQuoted().FindStringSubmatch(raw)
	if m == nil {
		return unfold(yamlComment().ReplaceAllString(raw, ""))
	}
	if unquoted, err := strconv.Unquote(`"` + strings.ReplaceAll(unfold(m[1]), "\n", `\n`) +
		`"`); err == nil && m[1] != "" {
		return unquoted
	}
	return unfold(m[1] + strings.ReplaceAll(m[2], "''", "'"))
}

// unfold joins lines with a space, and paragraphs with a newline.
func unfold(s string) string {
	return lineBreak().ReplaceAllStringFunc(strings.TrimSpace(s), func(gap string) string {
		return cmp.Or(strings.Repeat("\n", strings.Count(gap, "\n")-1), " ")
	})
}

// list returns a value that may be a block list, a flow list or "a, b".
func (f frontmatter) list(key string) (items []string) {
	separates := func(r rune) bool { return strings.ContainsRune(",[]\n", r) }
	for _, item := range strings.FieldsFunc(yamlComment().ReplaceAllString(f[key], ""), separates) {
		item = strings.Trim(strings.TrimPrefix(strings.TrimSpace(item), "- "), " \t\"'")
		if item != "" && item != "null" {
			items = append(items, item)
		}
	}
	return items
}

func (f frontmatter) isTrue(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(f.text(key)))
}

var fenceLine = lazyRegexp("^[ \t>]*(?:[-*+] +|\\d+[.)] +)?(```+[^`]*$|~~~+)")

// readMarkdown returns a text as the agent loads it, without block comments, and
// those of its lines that are not fenced code.
func readMarkdown(text string) (loaded string, prose []string) {
	var out strings.Builder
	tail := len(text) - strings.LastIndex(text, "-->") // a comment that opens within it never closes
	for fence := ""; text != ""; {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, " "), "<!--"); ok && fence == "" &&
			len(rest) >= tail {
			_, after, _ := strings.Cut(rest, "-->")
			text = strings.TrimPrefix(strings.TrimLeft(after, " \t\r"), "\n")
			continue
		}
		line, rest, _ := strings.Cut(text, "\n")
		out.WriteString(text[:len(text)-len(rest)])
		text = rest
		switch m := fenceLine().FindStringSubmatch(line); {
		case fence != "" && m != nil && strings.HasPrefix(m[1], fence) &&
			strings.Trim(line, " \t\r>"+fence) == "":
			fence = ""
		case fence == "" && m != nil:
			fence = m[1][:len(m[1])-len(strings.TrimLeft(m[1], m[1][:1]))]
		case fence == "":
			prose = append(prose, line)
		}
	}
	return out.String(), prose
}

var (
	inlineCode = lazyRegexp("``.*?``|`[^`]*`")
	importMark = lazyRegexp(`(?:^|[\s(\[*_"'])@((?:\\ |\S)+)`)
)

// imports returns what follows each @ that is neither in code nor in an address.
func imports(prose []string) (names []string) {
	for _, line := range filter(prose, func(line string) bool { return strings.Contains(line, "@") }) {
		for _, m := range importMark().FindAllStringSubmatch(inlineCode().ReplaceAllString(line,
			" "), -1) {
			name, _, _ := strings.Cut(strings.ReplaceAll(m[1], `\ `, " "), "#")
			names = append(names, strings.TrimRight(name, `.,;:!?)]*_"'`))
		}
	}
	return names
}

// A markdownFile is one that an agent reads: a rule, a skill or a subagent.
type markdownFile struct {
	file, real string
	text, body string // with its frontmatter, and without
	meta       frontmatter
}

// markdown returns nil for a file that is not there, or cannot be read.
func (r *sessionReader) markdown(file string) *markdownFile {
	f := &markdownFile{file: file}
	f.text, f.real = r.read(file)
	if f.real == "" {
		return nil
	}
	f.meta, f.body = splitFrontmatter(f.text)
	return f
}

// markdownIn reads the files at or below top whose paths have an ending.
func (r *sessionReader) markdownIn(top, ending string) []*markdownFile {
	return r.distinctIn([]string{top}, ending)
}

func (r *sessionReader) skillsIn(root string) []*markdownFile { return r.markdownIn(root, "/SKILL.md") }

// distinctIn is markdownIn for several places, which are often links to each other.
func (r *sessionReader) distinctIn(tops []string, ending string) []*markdownFile {
	var names []string
	for _, top := range tops {
		names = append(names, r.filesIn(top, ending)...)
	}
	return r.distinct(names)
}

// distinct reads each real file once.
func (r *sessionReader) distinct(names []string) (files []*markdownFile) {
	seen := map[string]bool{}
	for _, name := range names {
		if f := r.markdown(name); f != nil && !seen[f.real] {
			seen[f.real] = true
			files = append(files, f)
		}
	}
	return files
}

func byName(parts map[string]loadedText) []loadedText {
	return slices.SortedFunc(maps.Values(parts), func(a, b loadedText) int {
		return strings.Compare(a.name, b.name)
	})
}

// stem returns the name that a file has by its place: a skill's is its folder's.
func (f *markdownFile) stem() string {
	stem, _, _ := strings.Cut(filepath.Base(f.file), ".")
	if stem == "SKILL" {
		return filepath.Base(filepath.Dir(f.file))
	}
	return stem
}

func (f *markdownFile) name() string { return cmp.Or(f.meta.text("name"), f.stem()) }

func (f *markdownFile) description() string { return f.meta.text("description") }

// as returns a part that comes from the file.
func (f *markdownFile) as(kind, text string) loadedText {
	name := filepath.Base(f.file)
	if kind == "skill" || kind == "agent" {
		name = f.name()
	}
	return loadedText{kind: kind, name: name, file: f.file, text: text}
}

// listed returns the file's line in a listing whose wording is not known.
func (f *markdownFile) listed(kind string) loadedText {
	return f.as(kind, "- "+f.name()+": "+f.description())
}

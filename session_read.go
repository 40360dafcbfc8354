// How an agent's files are read: through one confined reader, as JSON with comments or
// as Markdown with frontmatter and imports.

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	dir, root   string              // the working directory and the repository, as real paths
	home        string              // with --user
	windowChars float64             // what Claude Code takes its model to hold
	gaps        map[string]*Finding // on what was not measured, by its name
	err         error               // a limit that was passed
}

func newReader(target string, asked sessionOptions) (*sessionReader, error) {
	if _, err := os.ReadDir(target); err != nil {
		return nil, fmt.Errorf("cannot read %s as a project directory: %w",
			cmp.Or(escape(target), `""`), cause(err))
	}
	r := &sessionReader{
		sessionOptions: asked,
		dir:            realPath(target),
		gaps:           map[string]*Finding{},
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
	other.gaps = map[string]*Finding{}
	other.err = nil
	return &other
}

// An item is one text that an agent loads.
type item struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	When   string `json:"when"` // "phase" if it loads with a command, and not at the start
	Chars  int64  `json:"chars"`
	Tokens int64  `json:"tokens"`

	text  string
	isCut bool // the agent loads only this much of the file
}

// userDir returns an agent's own directory: that in its variable, or else the
// usual one in the home directory. Without --user it is "".
func (r *sessionReader) userDir(variable, usual string) string {
	if !r.user {
		return ""
	}
	return realPath(cmp.Or(os.Getenv(variable), filepath.Join(r.home, usual)))
}

// under returns some names, with spaces between them, below each directory in turn. The
// user's directories are "" without --user, and have none.
func under(names string, dirs ...string) (paths []string) {
	for _, dir := range dirs {
		for name := range strings.FieldsSeq(names) {
			if dir != "" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// onChain returns paths below each directory from the repository's top down.
func (r *sessionReader) onChain(names string) []string { return under(names, r.chain(r.root)...) }

// mainCheckout returns the one under which Claude Code keeps what all worktrees share.
func (r *sessionReader) mainCheckout() string {
	top := cmp.Or(r.todaysTop, r.root)
	if isWorktree(top) {
		return filepath.Dir(realPath(commonDir(top)))
	}
	return top
}

const ruleNotMeasured = "not-measured"

// notMeasured returns the finding on a name, which keeps its first cause. The size, in bytes,
// lets a baseline see growth. It is 0 for a name that has no file.
func (r *sessionReader) notMeasured(name string, size int64, why string) *Finding {
	r.gaps[name] = cmp.Or(r.gaps[name], &Finding{
		Rule:     ruleNotMeasured,
		Severity: "medium",
		File:     escape(name),
		Message:  escapeInvalid(why),
		Evidence: sizeEvidence(size),
		gap:      true,
		advice:   "Mend that, or take a baseline that has it as it is now",
	})
	return r.gaps[name]
}

// fileNotMeasured returns the finding on a file or a directory.
func (r *sessionReader) fileNotMeasured(file, why string) *Finding {
	if f := r.gaps[r.show(file)]; f != nil { // which spares a second walk of a directory
		return f
	}
	return r.notMeasured(r.show(file), sizeOnDisk(file), why)
}

// sizeOnDisk returns the bytes of the files at or below some paths, or unknownSize. It opens
// no file. It follows links, but enters no directory twice.
func sizeOnDisk(paths ...string) (size int64) {
	const mostEntries = 100_000 // a link may lead to a whole disk
	entered := map[string]bool{}
	queue := slices.Clone(paths)
	for i := 0; i < len(queue); i++ {
		name := queue[i]
		info, err := os.Stat(name)
		switch {
		case errors.Is(err, fs.ErrPermission), len(queue) > mostEntries:
			return unknownSize
		case err != nil: // a missing file or a broken link holds nothing
		case !info.IsDir():
			size += info.Size()
		case !isAnyOf(filepath.Base(name), ".git node_modules") && !entered[realPath(name)]:
			entered[realPath(name)] = true
			listing, err := os.ReadDir(name)
			if err != nil {
				return unknownSize
			}
			for _, d := range listing {
				queue = append(queue, filepath.Join(name, d.Name()))
			}
		}
	}
	return size
}

// unreadable is a failure if it hides instructions, and an error if it is about the process or a limit.
func (r *sessionReader) unreadable(name string, err error) {
	if err == errTooBig && strings.HasSuffix(name, ".json") || isExhausted(err) {
		r.err = fmt.Errorf("%s: %w", escape(r.show(name)), err)
	}
	f := r.fileNotMeasured(name, "cannot be read: "+cause(err).Error())
	f.isFailure = strings.HasPrefix(filepath.Ext(name), ".md") || filepath.Base(name) == "rules"
	f.advice = "Make it a text of at most 4 MiB within the repository, or move it away"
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
		r.fileNotMeasured(name, "is outside the repository; --user reads it")
		return ""
	}
	_, missing := os.Lstat(name)
	real, err := filepath.EvalSymlinks(name)
	switch {
	case errors.Is(missing, fs.ErrPermission):
		r.unreadable(name, missing)
	case missing != nil:
	case err != nil || !r.mayRead(real):
		r.unreadable(name, errors.New("it is a link that is broken, or leaves the repository without --user"))
	default:
		return real
	}
	return ""
}

// read returns a text file and its real path, which is "" if it was not read.
func (r *sessionReader) read(name string) (text, real string) {
	real = r.locate(name)
	if real == "" {
		return "", ""
	}
	text, err := readText(real)
	if err != nil {
		r.unreadable(name, err)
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
	if err != nil {
		r.unreadable(name, err)
	}
	for _, d := range listing {
		paths = append(paths, filepath.Join(name, d.Name()))
	}
	return paths
}

// filesIn returns the files at or below some places whose paths have an ending. It follows
// links, but enters no directory twice.
func (r *sessionReader) filesIn(ending string, tops ...string) (files []string) {
	entered := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		switch {
		case !isDir(name) && strings.HasSuffix(filepath.ToSlash(name), ending):
			files = append(files, name)
		case !isDir(name) && !slices.Contains(tops, name), filepath.Base(name) == "node_modules":
			// A skill's other files, and what a package manager put there, are no concern.
		case !entered[r.locate(name)]:
			entered[r.locate(name)] = true
			for _, inside := range r.list(name) {
				visit(inside)
			}
		}
	}
	for _, top := range tops {
		visit(top)
	}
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

const jsonComment = `//.*(?:\n|$)|/\*(?:[^*]|\*+[^*/])*\*+/`

// jsonExtra is a string, a comment, or a trailing comma and its bracket. Its groups stay. A
// comment that never ends takes the rest, so that the end is looked for only once.
var jsonExtra = lazyRegexp(`("(?:[^"\\\n]|\\.)*")|` + jsonComment + `|,(?:\s|` + jsonComment + `)*([\]}])|(?s:/\*.*)`)

// parseConfig reads JSON that may have comments and trailing commas. Its error
// gives the line but quotes nothing, as the text may be a secret.
func parseConfig(text string, into any) error {
	if !json.Valid([]byte(text)) {
		text = jsonExtra().ReplaceAllStringFunc(text, func(extra string) string {
			return strings.Repeat("\n", strings.Count(extra, "\n")) + jsonExtra().ReplaceAllString(extra, "$1$2")
		})
	}
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:max(min(int(offset), len(text))-1, 0)], "\n") }
	switch err := json.Unmarshal([]byte(text), into).(type) {
	case *json.SyntaxError:
		return fmt.Errorf("cannot be parsed: line %d is not valid JSON", lineAt(err.Offset))
	case *json.UnmarshalTypeError:
		return fmt.Errorf("cannot be parsed: line %d has the wrong type for %s",
			lineAt(err.Offset), cmp.Or(err.Field, "the whole"))
	}
	return nil
}

func (r *sessionReader) readConfig(name string, into any) {
	if text, real := r.read(name); real != "" {
		if err := parseConfig(text, into); err != nil {
			r.fileNotMeasured(name, err.Error())
		}
	}
}

// frontmatter holds each top-level key's value as written. Real files are often
// not valid YAML, so it is read key by key, and a bad value harms no other.
type frontmatter map[string]string

var (
	frontBlock  = lazyRegexp(`(?s)^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)`)
	keyStart    = lazyRegexp(`(?m)^["']?([A-Za-z_][\w-]*)["']?[ \t]*:`)
	commentLine = lazyRegexp(`\n#.*`)
	blockScalar = lazyRegexp(`^([|>])[-+\d]*[ \t]*(?:#.*)?(?:\n+|$)( *)((?s:.*))`)
	yamlQuoted  = lazyRegexp(`(?s)^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')\s*(?:#.*)?$`)
	lineBreak   = lazyRegexp(`[ \t]*\n\s*`)
	yamlComment = lazyRegexp(`(?m)(^|[ \t])#.*$`)
)

// splitFrontmatter returns no keys and all of the text if it has no closed block.
func splitFrontmatter(text string) (frontmatter, string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	m := frontBlock().FindStringSubmatch(text)
	if m == nil {
		return nil, text
	}
	meta, block := frontmatter{}, commentLine().ReplaceAllString(m[1], "")
	values := keyStart().Split(block, -1)
	for i, key := range keyStart().FindAllStringSubmatch(block, -1) {
		meta[key[1]] = strings.TrimSpace(values[i+1])
	}
	return meta, text[len(m[0]):]
}

// text returns a value as a string, in whichever of YAML's styles it is.
func (f frontmatter) text(key string) string {
	raw := f[key]
	block, quoted := blockScalar().FindStringSubmatch(raw), yamlQuoted().FindStringSubmatch(raw)
	switch {
	case block != nil && block[1] == "|":
		return strings.TrimSpace(strings.ReplaceAll(block[3], "\n"+block[2], "\n"))
	case block != nil:
		return unfold(block[3])
	case quoted == nil:
		return unfold(yamlComment().ReplaceAllString(raw, ""))
	}
	unquoted, _ := strconv.Unquote(`"` + strings.ReplaceAll(unfold(quoted[1]), "\n", `\n`) + `"`)
	return cmp.Or(unquoted, unfold(quoted[1]+strings.ReplaceAll(quoted[2], "''", "'")))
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
	return isAnyOf(strings.ToLower(f.text(key)), "true yes on 1")
}

// readMarkdown returns a text as the agent loads it, without block comments, and
// those of its lines that are not fenced code.
func readMarkdown(text string) (loaded string, prose []string) {
	var out strings.Builder
	tail := len(text) - strings.LastIndex(text, "-->") // a comment that opens within it never closes
	for fence := ""; text != ""; {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, " "), "<!--"); ok && fence == "" && len(rest) >= tail {
			_, after, _ := strings.Cut(rest, "-->")
			text = strings.TrimPrefix(strings.TrimLeft(after, " \t\r"), "\n")
			continue
		}
		line, rest, _ := strings.Cut(text, "\n")
		out.WriteString(text[:len(text)-len(rest)])
		const bullet = " \t>-*+.)0123456789"
		text, fence = rest, fenceAfter(fence, strings.TrimLeft(line, bullet))
		if fence == "" {
			prose = append(prose, line)
		}
	}
	return out.String(), prose
}

var (
	inlineCode = lazyRegexp("``.*?``|`[^`\\n]*`")
	importMark = lazyRegexp(`(?:^|[\s(\[*_"'])@((?:\\ |\S)+)`)
)

// imports returns what follows each @ that is neither in code nor in an address.
func imports(prose []string) (names []string) {
	text := inlineCode().ReplaceAllString(strings.Join(prose, "\n"), " ")
	for _, m := range importMark().FindAllStringSubmatch(text, -1) {
		name, _, _ := strings.Cut(strings.ReplaceAll(m[1], `\ `, " "), "#")
		names = append(names, strings.TrimRight(name, `.,;:!?)]*_"'`))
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

// markdownIn reads the files at or below some places whose paths have an ending.
func (r *sessionReader) markdownIn(ending string, tops ...string) []*markdownFile {
	return r.distinct(r.filesIn(ending, tops...))
}

const skillEnding = "/SKILL.md"

// distinct reads each real file once, since the agents' places are often links to each other.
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
func (f *markdownFile) as(kind, text string) item {
	name := filepath.Base(f.file)
	if kind == "skill" || kind == "agent" {
		name = f.name()
	}
	return item{Kind: kind, Name: name, Path: f.file, text: text}
}

// listed returns the file's line in a listing whose wording is not known.
func (f *markdownFile) listed(kind string) item {
	return f.as(kind, "- "+f.name()+": "+f.description())
}

// cutTo returns instructions of which the agent loads only so many bytes.
func (f *markdownFile) cutTo(size int, text string) item {
	i := f.as("instructions", strings.ToValidUTF8(upTo(text, size), "\uFFFD"))
	i.isCut = len(text) > size
	return i
}

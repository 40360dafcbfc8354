// Frontmatter, fences and imports in the Markdown that agents read.

package main

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// frontmatter holds each top-level key's value as written. Real files are often
// not valid YAML, so it is read key by key, and a bad value harms no other.
type frontmatter map[string]string

var (
	keyLine     = lazyRegexp(`^["']?([A-Za-z_][\w-]*)["']?[ \t]*:(.*)$`)
	blockScalar = lazyRegexp(`^([|>])[-+\d]*[ \t]*(?:#.*)?(?:\n|$)`)
	quoted      = lazyRegexp(`(?s)^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')\s*(?:#.*)?$`)
	lineBreak   = lazyRegexp(`[ \t]*\n\s*`)
	comment     = lazyRegexp(`(?m)(^|[ \t])#.*$`)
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
	m := quoted().FindStringSubmatch(raw)
	if m == nil {
		return unfold(comment().ReplaceAllString(raw, ""))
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
	for _, item := range strings.FieldsFunc(comment().ReplaceAllString(f[key], ""), separates) {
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
func (r *reader) markdown(file string) *markdownFile {
	f := &markdownFile{file: file}
	f.text, f.real = r.read(file)
	if f.real == "" {
		return nil
	}
	f.meta, f.body = splitFrontmatter(f.text)
	return f
}

// markdownIn reads the files at or below top whose paths have an ending.
func (r *reader) markdownIn(top, ending string) []*markdownFile {
	return r.distinctIn([]string{top}, ending)
}

func (r *reader) skillsIn(root string) []*markdownFile { return r.markdownIn(root, "/SKILL.md") }

// distinctIn is markdownIn for several places, which are often links to each other.
func (r *reader) distinctIn(tops []string, ending string) []*markdownFile {
	var names []string
	for _, top := range tops {
		names = append(names, r.filesIn(top, ending)...)
	}
	return r.distinct(names)
}

// distinct reads each real file once.
func (r *reader) distinct(names []string) (files []*markdownFile) {
	seen := map[string]bool{}
	for _, name := range names {
		if f := r.markdown(name); f != nil && !seen[f.real] {
			seen[f.real] = true
			files = append(files, f)
		}
	}
	return files
}

func byName(parts map[string]part) []part {
	return slices.SortedFunc(maps.Values(parts), func(a, b part) int {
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
func (f *markdownFile) as(kind, text string) part {
	name := filepath.Base(f.file)
	if kind == "skill" || kind == "agent" {
		name = f.name()
	}
	return part{kind: kind, name: name, file: f.file, text: text}
}

// listed returns the file's line in a listing whose wording is not known.
func (f *markdownFile) listed(kind string) part {
	return f.as(kind, "- "+f.name()+": "+f.description())
}

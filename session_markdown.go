// Reads an agent's Markdown files: instructions, rules, skills and subagents.

package main

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"
)

// skillSuffix is how the path of a skill's main file ends.
const skillSuffix = "/SKILL.md"

// A markdownFile is a file that has been read and split into frontmatter and body.
type markdownFile struct {
	path     string // where the agent finds the file
	realPath string // the same path with links resolved
	text     string // the whole file
	meta     frontmatter
	body     string // the text after the frontmatter
}

// readMarkdownFile returns nil if the file is missing or cannot be read.
func readMarkdownFile(r *sessionReader, path string) *markdownFile {
	text, resolved := r.read(path)
	if resolved == "" {
		return nil
	}
	meta, body := splitFrontmatter(text)
	return &markdownFile{path: path, realPath: resolved, text: text, meta: meta, body: body}
}

// readMarkdownFiles reads the files that exist. A file that several paths lead to is returned once,
// since one agent's files are often links to another's.
func readMarkdownFiles(r *sessionReader, paths []string) (files []*markdownFile) {
	seen := map[string]bool{}
	for _, path := range paths {
		f := readMarkdownFile(r, path)
		if f != nil && !seen[f.realPath] {
			seen[f.realPath] = true
			files = append(files, f)
		}
	}
	return files
}

// readMarkdownIn reads the files at or below the roots whose paths end in suffix.
func readMarkdownIn(r *sessionReader, suffix string, roots ...string) []*markdownFile {
	return readMarkdownFiles(r, r.filesIn(suffix, roots...))
}

// baseName returns the file's name without extensions. For SKILL.md it returns the directory's name.
func (f *markdownFile) baseName() string {
	name, _, _ := strings.Cut(filepath.Base(f.path), ".")
	if name == "SKILL" {
		return filepath.Base(filepath.Dir(f.path))
	}
	return name
}

func (f *markdownFile) name() string { return cmp.Or(f.meta.text("name"), f.baseName()) }

func (f *markdownFile) description() string { return f.meta.text("description") }

func (f *markdownFile) isBlank() bool { return strings.TrimSpace(f.text) == "" }

// isManualOnly reports whether only the user may invoke a skill, so that the model is not told of it.
func (f *markdownFile) isManualOnly() bool { return f.meta.isTrue("disable-model-invocation") }

// byteOrderMark returns the UTF-8 byte order mark if the file starts with it, and otherwise "".
// The text field never includes the mark.
func (f *markdownFile) byteOrderMark() string {
	const mark = "\uFEFF"
	data, _ := readSmallFile(f.realPath)
	if bytes.HasPrefix(data, []byte(mark)) {
		return mark
	}
	return ""
}

// item returns an item for text that an agent takes from the file.
func (f *markdownFile) item(kind itemKind, text string) sessionItem {
	name := filepath.Base(f.path)
	if kind == itemSkill || kind == itemSubagent {
		name = f.name()
	}
	return sessionItem{Kind: kind, Name: name, Path: f.path, text: text, meta: f.meta}
}

// truncatedItem returns an item for instructions of which an agent loads at most maxBytes.
func (f *markdownFile) truncatedItem(maxBytes int, text string) sessionItem {
	item := f.item(itemInstructions, strings.ToValidUTF8(firstBytes(text, maxBytes), "\uFFFD"))
	item.isTruncated = len(text) > maxBytes
	return item
}

// scanMarkdown removes the HTML comments that start a line outside fenced code. It returns the
// remaining text, and the lines of that text which are not fenced code.
func scanMarkdown(text string) (withoutComments string, prose []string) {
	const listOrQuoteMarks = " \t>-*+.)0123456789" // a fence may follow these
	// A comment is closed only if at least this many bytes follow its opening.
	fromLastClose := len(text) - strings.LastIndex(text, "-->")
	var kept strings.Builder
	fence := ""
	for text != "" {
		comment, opensComment := strings.CutPrefix(strings.TrimLeft(text, " "), "<!--")
		if opensComment && fence == "" && len(comment) >= fromLastClose {
			_, after, _ := strings.Cut(comment, "-->")
			text = strings.TrimPrefix(strings.TrimLeft(after, " \t\r"), "\n")
			continue
		}
		line, rest, _ := strings.Cut(text, "\n")
		kept.WriteString(text[:len(text)-len(rest)])
		text = rest
		fence = fenceAfter(fence, strings.TrimLeft(line, listOrQuoteMarks))
		if fence == "" {
			prose = append(prose, line)
		}
	}
	return kept.String(), prose
}

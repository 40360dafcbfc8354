// Reads an agent's Markdown files.

package main

import (
	"cmp"
	"path/filepath"
	"strings"
)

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

// byteOrderMark returns the file's own, which Codex does not drop.
func (f *markdownFile) byteOrderMark() string {
	if data, _ := readSmallFile(f.real); strings.HasPrefix(string(data), "\uFEFF") {
		return "\uFEFF"
	}
	return ""
}

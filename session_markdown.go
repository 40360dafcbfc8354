// Reads an agent's Markdown files.

package main

import (
	"cmp"
	"path/filepath"
	"strings"
)

// scanMarkdown returns a text as the agent loads it, without block comments, and
// those of its lines that are not fenced code.
func scanMarkdown(text string) (loaded string, prose []string) {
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
	path, realPath string
	text, body     string // with its frontmatter, and without
	meta           frontmatter
}

// markdown returns nil for a file that is not there, or cannot be read.
func (r *sessionReader) markdown(file string) *markdownFile {
	f := &markdownFile{path: file}
	f.text, f.realPath = r.read(file)
	if f.realPath == "" {
		return nil
	}
	f.meta, f.body = splitFrontmatter(f.text)
	return f
}

// markdownIn reads the files at or below some places whose paths have an ending.
func (r *sessionReader) markdownIn(ending string, tops ...string) []*markdownFile {
	return r.distinct(r.filesIn(ending, tops...))
}

const skillSuffix = "/SKILL.md"

// distinctComponents reads each real file once, since the agents' places are often links to each other.
func (r *sessionReader) distinct(names []string) (files []*markdownFile) {
	seen := map[string]bool{}
	for _, name := range names {
		if f := r.markdown(name); f != nil && !seen[f.realPath] {
			seen[f.realPath] = true
			files = append(files, f)
		}
	}
	return files
}

// baseName returns the name that a file has by its place: a skill's is its folder's.
func (f *markdownFile) baseName() string {
	stem, _, _ := strings.Cut(filepath.Base(f.path), ".")
	if stem == "SKILL" {
		return filepath.Base(filepath.Dir(f.path))
	}
	return stem
}

func (f *markdownFile) name() string { return cmp.Or(f.meta.text("name"), f.baseName()) }

func (f *markdownFile) description() string { return f.meta.text("description") }

// item returns a part that comes from the file.
func (f *markdownFile) item(kind, text string) sessionItem {
	name := filepath.Base(f.path)
	if kind == "skill" || kind == "agent" {
		name = f.name()
	}
	return sessionItem{Kind: kind, Name: name, Path: f.path, text: text}
}

// listed returns the file's line in a listing whose wording is not known.
func (f *markdownFile) listed(kind string) sessionItem {
	return f.item(kind, "- "+f.name()+": "+f.description())
}

// truncatedItem returns instructions of which the agent loads only so many bytes.
func (f *markdownFile) truncatedItem(size int, text string) sessionItem {
	i := f.item("instructions", strings.ToValidUTF8(upTo(text, size), "\uFFFD"))
	i.isTruncated = len(text) > size
	return i
}

// byteOrderMark returns the file's own, which Codex does not drop.
func (f *markdownFile) byteOrderMark() string {
	if data, _ := readSmallFile(f.realPath); strings.HasPrefix(string(data), "\uFEFF") {
		return "\uFEFF"
	}
	return ""
}

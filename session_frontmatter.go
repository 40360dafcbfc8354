// Parses the YAML frontmatter of a Markdown file.

package main

import (
	"cmp"
	"strconv"
	"strings"
)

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

// Parses the YAML frontmatter at the top of a Markdown file.

package main

import (
	"cmp"
	"strconv"
	"strings"
)

// frontmatter maps each top-level key to its value as written. Real frontmatter is often not valid
// YAML, so each value is parsed separately, and a malformed value does not affect the others.
type frontmatter map[string]string

var (
	frontmatterBlock = lazyRegexp(`(?s)^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)`)
	yamlKey          = lazyRegexp(`(?m)^["']?([A-Za-z_][\w-]*)["']?[ \t]*:`)
	yamlCommentLine  = lazyRegexp(`\n#.*`)
	yamlComment      = lazyRegexp(`(?m)(^|[ \t])#.*$`)
	yamlLineBreaks   = lazyRegexp(`[ \t]*\n\s*`)
	// yamlBlockScalar captures the style (| or >), the indentation and the text.
	yamlBlockScalar = lazyRegexp(`^([|>])[-+\d]*[ \t]*(?:#.*)?(?:\n+|$)( *)((?s:.*))`)
	// yamlQuoted captures the text in double quotes, or the text in single quotes.
	yamlQuoted = lazyRegexp(`(?s)^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')\s*(?:#.*)?$`)
)

// splitFrontmatter returns a text's frontmatter and the body that follows it. If the text does not
// start with a block between two --- lines, the frontmatter is nil and the body is the whole text.
func splitFrontmatter(text string) (meta frontmatter, body string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	match := frontmatterBlock().FindStringSubmatch(text)
	if match == nil {
		return nil, text
	}
	block := yamlCommentLine().ReplaceAllString(match[1], "")
	values := yamlKey().Split(block, -1)
	meta = frontmatter{}
	for i, key := range yamlKey().FindAllStringSubmatch(block, -1) {
		meta[key[1]] = strings.TrimSpace(values[i+1])
	}
	return meta, text[len(match[0]):]
}

// text returns a key's value as a string. The value may be a block, quoted or plain.
func (f frontmatter) text(key string) string {
	raw := f[key]
	block := yamlBlockScalar().FindStringSubmatch(raw)
	if block != nil {
		style, indentation, lines := block[1], block[2], block[3]
		if style == ">" {
			return foldYAMLLines(lines)
		}
		return strings.TrimSpace(strings.ReplaceAll(lines, "\n"+indentation, "\n"))
	}
	quoted := yamlQuoted().FindStringSubmatch(raw)
	if quoted == nil {
		return foldYAMLLines(yamlComment().ReplaceAllString(raw, ""))
	}
	if quoted[2] != "" {
		return foldYAMLLines(strings.ReplaceAll(quoted[2], "''", "'"))
	}
	folded := foldYAMLLines(quoted[1])
	unescaped, err := strconv.Unquote(`"` + strings.ReplaceAll(folded, "\n", `\n`) + `"`)
	if err != nil {
		return folded
	}
	return unescaped
}

// foldYAMLLines joins lines with a space, and paragraphs with a newline.
func foldYAMLLines(text string) string {
	return yamlLineBreaks().ReplaceAllStringFunc(strings.TrimSpace(text), func(breaks string) string {
		blankLines := strings.Count(breaks, "\n") - 1
		return cmp.Or(strings.Repeat("\n", blankLines), " ")
	})
}

// list returns a key's value as a list. The value may be "- a" lines, "[a, b]" or "a, b".
func (f frontmatter) list(key string) (items []string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",[]\n", r) }
	for _, item := range strings.FieldsFunc(yamlComment().ReplaceAllString(f[key], ""), isSeparator) {
		item = strings.Trim(strings.TrimPrefix(strings.TrimSpace(item), "- "), " \t\"'")
		if item != "" && item != "null" {
			items = append(items, item)
		}
	}
	return items
}

func (f frontmatter) isTrue(key string) bool {
	return isWordIn(strings.ToLower(f.text(key)), "true yes on 1")
}

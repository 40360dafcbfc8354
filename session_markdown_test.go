package main

import (
	"slices"
	"strings"
	"testing"
)

var descriptions = map[string]string{
	"description: plain # a comment":              "plain",
	"description: Use when: it breaks":            "Use when: it breaks",
	"description: goes\n  on: here\nname: x":      "goes on: here",
	"description:\n  starts below":                "starts below",
	`description: "a \"b\"\nc # d"`:               "a \"b\"\nc # d",
	`description: "a bad \escape"`:                `a bad \escape`,
	"description: 'it''s\n  folded'":              "it's folded",
	`description: "half" quoted`:                  `"half" quoted`,
	"description: >-\n  one\n  two\n\n  three":    "one two\nthree",
	"description: |\n  one\n    two # kept\nb: 1": "one\n  two # kept",
	"globs: **/*\r\ndescription: after\r":         "after",
	"description:\nname: 7":                       "",
}

func TestFrontmatter(t *testing.T) {
	for block, want := range descriptions {
		if meta, body := splitFrontmatter("---\n" + block +
			"\n---\nbody"); meta.text("description") != want || body != "body" {
			t.Errorf("%q: description %q and body %q, want %q", block, meta.text("description"), body, want)
		}
	}
	for _, value := range []string{" a, b", ` ["a", 'b']`, "\n  - a # note\n  - b", "\n- a\n- b"} {
		if meta, _ := splitFrontmatter("---\nskills:" + value +
			"\n---"); !slices.Equal(meta.list("skills"), []string{"a", "b"}) {
			t.Errorf("%q: %q", value, meta.list("skills"))
		}
	}
	if meta, body := splitFrontmatter("---\nnever: closed"); meta != nil || body != "---\nnever: closed" {
		t.Errorf("an open block gave %q and %q", meta, body)
	}
}

func TestImports(t *testing.T) {
	for text, want := range map[string]string{
		`@a.md, (@b.md) **@c.md** @d\ e.md @f.md#top`: "a.md|b.md|c.md|d e.md|f.md",
		"me@a.md `@b.md` ``x ` @c.md``":               "",
		"````\n```\n@a.md\n````\n@b.md":               "b.md",
		"- ~~~sh\n  @a.md\n  ~~~\r\n@b.md":            "b.md",
		"```a``` is a span\n@a.md":                    "a.md",
		"<!-- @a.md --> @b.md\n<!-- open\n@c.md":      "b.md|c.md",
	} {
		if _, prose := readMarkdown(text); strings.Join(imports(prose), "|") != want {
			t.Errorf("%q imports %q, want %q", text, imports(prose), want)
		}
	}
}

func FuzzFrontmatter(f *testing.F) {
	for block := range descriptions {
		f.Add("---\n" + block + "\n---\n## Skills\n- a\n<!-->")
	}
	f.Fuzz(func(t *testing.T, text string) {
		meta, body := splitFrontmatter(text)
		plain := strings.ReplaceAll(text, "\r\n", "\n")
		if !strings.HasSuffix(plain, body) || meta == nil && body != plain {
			t.Errorf("%q: the body %q is not how it ends", text, body)
		}
		for key := range meta {
			if !strings.Contains(text, key) || slices.Contains(meta.list(key), "") || len(meta.text(key)) > 3*len(text) {
				t.Errorf("%q: key %q has text %q and list %q", text, key, meta.text(key), meta.list(key))
			}
		}
		if loaded, _ := readMarkdown(text); loaded != text && !strings.Contains(text, "-->") {
			t.Errorf("%q has no comment, but loads as %q", text, loaded)
		}
		for _, ref := range listedSkills(body) {
			if ref == "" {
				t.Errorf("%q lists a skill with no name", text)
			}
		}
	})
}

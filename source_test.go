package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDefinedNames(t *testing.T) {
	for line, want := range map[string]string{
		"def parse(text):": "parse", "async def run(self):": "run", "def self.find(id)": "find",
		"class Cart(Base):": "Cart", "func (c *Cart) Add(n int) {": "Add", "type ID int": "ID",
		"pub(crate) fn load<T>(x: T) {": "load", "impl<T> Display for Stack<T> {": "Stack", "#define MAX 3": "MAX",
		"export const limit = 3": "limit", "export default function Page() {": "Page", "TIMEOUT = 30": "TIMEOUT",
		"mutate <- function(x) {": "mutate", "public Task<int> Send<A, B>(Request r, int n = 1)": "Send",
		"static struct jv *jv_len(jv j) {": "jv_len", "Status DB::Open(const Options& o) {": "Open",
		"render(): Node {": "render", "total: function (a) {": "total", "defp walk(x) do": "walk",
		"private step = (id: number) => {": "step", "@MainActor public func load() {": "load",
		"@JvmStatic fun <T> Flow<T>.first() {": "first", "void IStore.Save(Row row)": "Save",
		`public String show(@PathVariable("id") int id) {`: "show", "message Order {": "Order",
		"case class Job(":             "Job",
		"func Sort[T any](all []T) {": "Sort", "class A extends B(1) {": "A",
		"describe('a cart', () => {": "a cart", `"scripts": {`: "scripts",
		"def publish!(now)": "publish!", "# define PAGES 4": "PAGES", "typedef unsigned long page_t;": "page_t",
		"- (void)load:(int)n {": "load", "public @Nullable T first() {": "first", "CREATE PROCEDURE [dbo].[sweep]": "sweep",
		"": "", "if (ready) {": "", "} else if (x) {": "", "while(left < right) {": "",
		"return build(x)": "", "go func() {": "", "import (": "", "class Later;": "", "x == 1": "",
		"Run func(args []string)": "",
	} {
		if got, _ := definedName(line, true); got != want {
			t.Errorf("%q defines %q, want %q", line, got, want)
		}
	}
}

func TestDefinitionsEndWhereTheyDo(t *testing.T) {
	for code, want := range map[string]string{
		"# Adds.\n@cached(\n    size=2,\n)\ndef a(\n    x,\n):\n    s = '''\nflush left\n'''\n    # last words\n\ndef b():\n    pass\n":                       "a 1-11, b 13-14",
		"/* A comment\nwithout stars */\nstatic int\na(void)\n{\n#if X\n\tgo();\n#endif\nfail:\n\treturn 1;\n}\n\n#define TWICE(x) \\\ndo { x; } while (0)\n": "a 3-11, TWICE 13-14",
		"func a() string {\n\treturn `\nflush left\n`\n}\n\nfunc b() byte {\n\treturn '`' // one quote\n}\n":                                                  "a 1-5, b 7-9",
		"def a\n  x = <<SQL\nSELECT a\nSQL\nrescue Error\n  nil\nend\n\ndef b\nend\n":                                                                         "a 1-7, b 9-10",
		"fn a() {\n    let x = r#\"\nflush left\n\"#;\n}\nfn b() {\n}\n":                                                                                      "a 1-5, b 6-7",
		"class A {\n  void b() {\n  }\n}\n":                                                 "A 1-4, A.b 2-3",
		"typedef struct {\n    int depth;\n} page_t;\n":                                     "page_t 1-3",
		"const (\n\tA = 1\n)\n":                                                             "A 2-2",
		"// Copyright 2026 The Authors.\n\n// a is first.\nfunc a() {\n}\n":                 "a 3-5",
		"s = \"\"\"\n" + strings.Repeat("words\n", 400) + "\"\"\"\ndef late():\n    pass\n": "s 1-402, late 403-404",
	} {
		if defs, _ := definitionsIn(linesOf(code, 0, 0)); spelled(defs) != want {
			t.Errorf("%.80q defines %s, want %s", code, spelled(defs), want)
		}
	}
}

func spelled(defs []symbol) string {
	var all []string
	for _, d := range defs {
		all = append(all, fmt.Sprintf("%s %d-%d", d.fullName(), d.first, d.last))
	}
	return strings.Join(all, ", ")
}

func TestSectionsNest(t *testing.T) {
	prose := "# Title\n\n~~~sh\n# no\n```\n# nor this\n~~~\n\nUse\n---\nWords.\n\n\\section{More}\n"
	if got := spelled(sectionsIn(linesOf(prose, 0, 0))); got != "Title 1-11, Title.Use 9-11, More 13-13" {
		t.Error(got)
	}
}

func TestFormats(t *testing.T) {
	const diff = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a = 1\n+a = 2\n"
	routine := strings.Repeat("INFO worker sent its heartbeat to the queue\n", 200)
	for _, c := range []struct {
		name, body string
		from       provenance
		want       *format
	}{
		{"-", " a.py | 2 +-\n 1 file changed\n\n" + diff, fromUser, diffFormat},
		{"", "Please review the rate\n\n" + diff, asQuery, diffFormat},
		{"-", routine + diff, fromUser, logFormat},
		{"-", "a.c:3:3: error: too many arguments\n    3 |   stop(a, b);\n", fromUser, logFormat},
		{"-", "def f(x):\n    return x\n", fromUser, codeFormat},
		{"-", "id,price\n1,2\n", fromUser, dataFormat},
		{"", "The total is wrong\n\n```\n" + routine + "```\n", asQuery, proseFormat},
		{"", routine, asQuery, logFormat},
		{"notes", routine, fromProject, codeFormat},
		{"procs.sql", routine, fromUser, codeFormat},
		{"a.log", "def f(x):\n", fromProject, logFormat},
	} {
		if got := formatOf(c.name, c.body, c.from); got != c.want {
			t.Errorf("%s with %.40q is %s, want %s", c.name, c.body, got.kind, c.want.kind)
		}
	}
}

// FuzzSource reads any text in each format.
func FuzzSource(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a\n", "b"]}, {"source": null}]}`, uint8(0))
	f.Add("class A:\n  def (x) b(\n#define\npub(\n@a(\n\t/* `\n", uint8(1))
	f.Add("Title\n===\n```\n# a\n\\section*{}\n"+strings.Repeat("é", 900), uint8(2))
	f.Add("Mar 3 ERROR 0x1f\n\xff\xfe\r\n{\"msg\": 1}\n", uint8(3))
	f.Add("diff --git a/.env b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1 @@\n-a\n\\ No\n", uint8(5))
	f.Add("password=\"<<EOF\n-u a:b ://a:b@c PRIVATE KEY-\n", uint8(6))
	f.Fuzz(func(t *testing.T, body string, kind uint8) {
		name := []string{"a.ipynb", "a.py", "a.md", "a.log", "a.csv", "a.diff", "-", ""}[kind%8]
		r := &sourceReader{masker: newMasker("", 0, false), source: &source{path: name}, name: name, from: provenance(kind / 8 % 3), fits: func(string) bool { return kind < 128 }}
		r.add([]byte(body), true)
		if got := joined(r.lines); got != body && r.alterations == nil && !r.isMasked && r.format != notebookFormat && r.from != asQuery {
			t.Fatalf("the lines of %q make %q, with no note", body, got)
		}
		next := 1
		for _, s := range splitIntoChunks(r.source) {
			if s.first < next || s.size() < 1 || s.last > r.numIndexes {
				t.Errorf("the chunks of %q are %v", body, splitIntoChunks(r.source))
			}
			next = s.last + 1
		}
		for _, d := range r.symbols {
			if !r.all().holds(d.span) || !d.holds(span{d.head, d.head}) || d.name == "" {
				t.Errorf("%q defines %+v", body, d)
			}
		}
		shown := Result{Snippets: excerptsOf(pack(plainEstimator, ownSnippets(r.source, nil, []span{{2, 2}}), 200))}
		if out := shown.Markdown(); !utf8.ValidString(out) {
			t.Errorf("%q is shown as %q", body, out)
		}
	})
}

func TestFaultsThatALineDenies(t *testing.T) {
	for line, want := range map[string]float32{"2 errors": 1, "0 errors": 0, `"error": null`: 0, "ran src/error.go": 0} {
		if fault, _ := verdictOf(line); fault != want {
			t.Errorf("%q is %v of a fault, want %v", line, fault, want)
		}
	}
}

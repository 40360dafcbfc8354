package main

import (
	"fmt"
	"strings"
	"testing"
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
		"func Sort[T any](all []T) {": "Sort", "class A extends B(1) {": "A",
		"describe('a cart', () => {": "a cart", `"scripts": {`: "scripts",
		"": "", "if (ready) {": "", "} else if (x) {": "", "while(left < right) {": "",
		"return build(x)": "", "go func() {": "", "import (": "", "class Later;": "", "x == 1": "",
	} {
		if got, _ := definedName(line, true); got != want {
			t.Errorf("%q defines %q, want %q", line, got, want)
		}
	}
}

// TestDefinitionsStayWhole splits with a size at which each definition is a block
// of its own. A | stands where a block has to start.
func TestDefinitionsStayWhole(t *testing.T) {
	for language, marked := range map[string]string{
		"Python": "# Adds one thing.\n@cached(\n    size=2,\n)\ndef a(\n    x,\n):\n    s = '''\nflush left\n'''\n    # last words\n\n" +
			"|def b():\n    return 'enough words for a block'\n",
		"C": "/* A comment\nwithout stars */\nstatic int\na(void)\n{\n#if X\n\tgo();\n#endif\nfail:\n\treturn 1;\n}\n\n" +
			"|#define TWICE(x) \\\ndo { x; x; } while (0)\n",
		"Go": "// a is first.\nfunc a() string {\n\treturn `\nflush left\n`\n}\n\n" +
			"|func b() byte {\n\treturn '`' // one quote\n}\n\n|func c() {\n\tenough(words, here)\n}\n",
		"Ruby":    "def a\n  try_something\nrescue Error\n  nil\nend\n\n|def b\n  enough_words_for_a_block\nend\n",
		"licence": "// Copyright 2026 The Authors.\n\n|// Package a does this.\npackage a\n",
	} {
		var got []string
		for _, b := range splitCode(newWindow(strings.ReplaceAll(marked, "|", ""), 1, 60)) {
			got = append(got, b.text)
		}
		if got := strings.Join(got, "|"); got != marked {
			t.Errorf("%s is split as:\n%s", language, got)
		}
	}
}

func TestPartsSayWhatTheyAreIn(t *testing.T) {
	text := "class Tax:\n    def vat(self):\n" + strings.Repeat("        total += rate\n", 70) +
		"    def short(self):\n" + strings.Repeat("        enough(words)\n", 9)
	var got []string
	for _, b := range splitCode(newWindow(text, 1, 600)) {
		if len(got) == 0 || got[len(got)-1] != b.within {
			got = append(got, b.within)
		}
	}
	if fmt.Sprint(got) != "[Tax Tax.vat Tax]" {
		t.Errorf("the blocks are in %q", got)
	}
}

func TestProseHeads(t *testing.T) {
	text := "Title\n=====\n\n~~~sh\n# no\n```\n# nor this\n~~~\n\n## Use\n\nWords.\n\n\\subsection{More}\n"
	var got []string
	for _, b := range splitProse(newWindow(text, 1, 3000)) {
		for _, h := range b.heads {
			got = append(got, fmt.Sprint(h.name, " ", h.line, "-", h.last))
		}
	}
	if fmt.Sprint(got) != "[Title 1-8 Use 10-12 More 14-14]" {
		t.Errorf("the heads are %q", got)
	}
}

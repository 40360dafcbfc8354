package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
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
		`"scripts": {`:      "scripts",
		"def publish!(now)": "publish!", "# define PAGES 4": "PAGES", "typedef unsigned long page_t;": "page_t",
		"- (void)load:(int)n {": "load", "public @Nullable T first() {": "first", "CREATE PROCEDURE [dbo].[sweep]": "sweep",
		"": "", "if (ready) {": "", "} else if (x) {": "", "while(left < right) {": "",
		"return build(x)": "", "go func() {": "", "import (": "", "class Later;": "", "x == 1": "",
		"Run func(args []string)": "",
	} {
		if got := declarationOnLine(line).name; got != want {
			t.Errorf("%q defines %q, want %q", line, got, want)
		}
	}
}

// TestOutlines reads the files of testdata/outlines.txtar. The last line of each file lists its
// definitions, as worked out by hand.
func TestOutlines(t *testing.T) {
	for _, file := range txtar.Parse([]byte(readAll(t, "testdata/outlines.txtar"))).Files {
		code, want, _ := strings.Cut(string(file.Data), "=> defines ")
		for _, lineBreak := range []string{"\n", "\r\n"} {
			lines := linesOf(strings.ReplaceAll(code, "\n", lineBreak), 0, 0)
			symbols, _ := definitionsIn(lines, languageOf(file.Name, lines[0].text))
			if got := spelled(symbols); got != strings.TrimSpace(want) {
				t.Errorf("%s with the line break %q defines\n%s, want\n%s", file.Name, lineBreak, got, want)
			}
		}
	}
}

func spelled(symbols []symbol) string {
	return strings.Join(mapped(symbols, func(s symbol) string {
		return strings.Join(strings.Fields(fmt.Sprintf("%s %s %d-%d", s.fullName(), s.aliases, s.first, s.last)), " ")
	}), ", ")
}

// FuzzOutline checks that in every language, ranges come in order, and are nested or apart.
func FuzzOutline(f *testing.F) {
	for _, file := range txtar.Parse([]byte(readAll(f, "testdata/outlines.txtar"))).Files {
		f.Add(string(file.Data))
	}
	f.Add("class A:\n  def (x) b(\n#define\npub(\n@a(\n\t/* `\n\"${\"${ <<A\noperator")
	f.Fuzz(func(t *testing.T, code string) {
		lines := linesOf(code, 0, 0)
		for _, lang := range append([]language{*anyLanguage}, languages...) {
			if blanked := withoutLiterals(code, &lang); len(blanked) != len(code) {
				t.Fatalf("%q without its literals is %q", code, blanked)
			}
			symbols, _ := definitionsIn(lines, &lang)
			around := []span{{1, len(lines)}}
			for _, s := range symbols {
				for len(around) > 1 && lastItem(around).last < s.first {
					around = around[:len(around)-1]
				}
				if !lastItem(around).holds(s.span) || !s.holds(span{s.head, s.head}) || s.name == "" {
					t.Fatalf("as %q, %q defines %s", lang.names, code, spelled(symbols))
				}
				around = append(around, s.span)
			}
		}
	})
}

// BenchmarkOutlineGrowth reports how many times as long ten times the text takes, for ordinary
// texts and for texts whose brackets or quotes are never closed.
func BenchmarkOutlineGrowth(b *testing.B) {
	for name, part := range map[string]string{
		"methods.go": "func (r *Row) Reset() {\n\tr.n = 0\n}\n", "members.java": "  void reset() {\n  }\n",
		"headings.md": "## Title\n\nWords.\n", "braces.c": "int f() {\n", "templates.js": "f(`${\n",
		"documents.sh": "cat <<A\n", "attributes.cs": "[A(\n", "comments.c": "a /* b\n", "types.c": "static int\n",
	} {
		timeOf := func(numParts int) time.Duration {
			start := time.Now()
			r := &sourceReader{masker: newMasker("", 0, false), source: &source{path: name}, name: name}
			r.add([]byte("# Top\nclass A {\n"+strings.Repeat(part, numParts)), true)
			for _, l := range r.lines {
				r.symbolAround(l.at(), func(symbol) bool { return false })
			}
			return time.Since(start)
		}
		b.Run(name, func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				small, large = small+timeOf(20_000), large+timeOf(200_000)
			}
			b.ReportMetric(float64(large)/float64(small), "ratio")
		})
	}
}

package main

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

// awkwardTree holds every kind of file, under names that are pattern syntax.
func awkwardTree(t *testing.T, rng *rand.Rand) string {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	files := map[string]string{".gitignore": "*.o\n", "README.md": "needle"}
	for range 10 + rng.IntN(60) {
		name := ""
		for range rng.IntN(4) {
			name += pick("src", "src", "tests", "docs", "testdata", "dist", "third_party", "[id]", "i",
				"*", "#d", "!d", "d ", `d\`) + "/"
		}
		name += pick("a", "[a]", "?", "**", "#", "!", " ", `\`, "é", "\xff") +
			pick(".go", ".go", "_test.go", ".md", ".o", ".svg", ".pem", ".x ", ".x\r")
		files[name] = pick("", "\x00", "same",
			strings.Repeat(pick("needle ", "hay ", "火\n"), rng.IntN(300)), fmt.Sprint(rng.Perm(rng.IntN(200))))
	}
	return tree(t, files)
}

func TestPlanLaws(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs a file system that takes any name")
	}
	_, noGit := exec.LookPath("git")
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 2))
		dir, budget := awkwardTree(t, rng), int64(50+rng.IntN(1<<(8+rng.IntN(6))))
		shared := []string{dir, "--max-bytes", "1500", "--estimator",
			[]string{"chars", "approx-o200k"}[seed%2], "--budget", fmt.Sprint(budget)}
		extra := [][]string{nil, nil, {"--need", "needle"}, {"--keep", "README.md", "--exclude", "i"}}[rng.IntN(4)]
		doc := answer(t, slices.Concat([]string{"plan"}, shared, extra)...)
		p, kept := doc.Plan, doc.Counts.TotalTokens
		check := func(law string, holds bool) {
			if !holds {
				t.Errorf("seed %d: broken: %s", seed, law)
			}
		}
		var inSteps, inPlaces int64
		for _, s := range p.Steps {
			inSteps += s.Tokens
		}
		for _, g := range p.LeftOut {
			inPlaces += g.Tokens
		}
		isCut := slices.ContainsFunc(p.Steps, func(s planStep) bool { return s.Rung == "filter" })
		check("kept + saved = before", kept+p.SavedTokens == p.BeforeTokens)
		check("the steps and the places sum to saved", inSteps == p.SavedTokens && inPlaces == p.SavedTokens)
		check("something is kept, within 95% if it had to cut",
			kept > 0 && kept <= budget && (!isCut || kept*100 <= budget*95))

		patterns := emitted(t, "ignore", p)
		file := filepath.Join(tree(t, map[string]string{"patterns": string(patterns)}), "patterns")
		again := answer(t, slices.Concat([]string{"budget", "--exclude-from", file}, shared)...)
		check("budget with the emitted patterns gives the plan's total", again.Counts.TotalTokens == kept)
		for _, pattern := range p.Exclude {
			shared = append(shared, "--exclude", pattern)
		}
		check("so does budget with those in the JSON",
			slices.Equal(counted(answer(t, append([]string{"budget"}, shared...)...).Report), counted(doc.Report)))

		paths := emitted(t, "files", p)
		emitted := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(paths), dir+"/", ""), "\n"), "\n")
		check("the emitted files are the kept ones", slices.Equal(emitted, counted(doc.Report)))
		if noGit == nil {
			slices.Sort(emitted)
			check("git with those patterns leaves the emitted files",
				slices.Equal(gitKeeps(t, dir, "--exclude-from="+file), emitted))
		}

		var text page
		text.plan(doc, view{})
		for line := range strings.Lines(text.String()) {
			check("the text fits 80 columns: "+line,
				len([]rune(line)) <= pageWidth+1 || strings.Contains(line, ":1-") || strings.Contains(line, dir[:10]))
		}
	}
}

func TestWordsAndLinesSpanChunks(t *testing.T) {
	dir := tree(t, map[string]string{"a.go": "x\n" + strings.Repeat(" ", 2*chunkSize-5) + "needle\nlast"})
	f := recordOf(answer(t, "plan", dir, "--need", "needle").entries[0])
	if f.lines != 3 || !slices.Equal(f.hits, []hit{{count: 1}}) {
		t.Errorf("%d lines and hits %v, want 3 and one", f.lines, f.hits)
	}
}

func TestReadingListGrowsWithTheTree(t *testing.T) {
	dir, size := t.TempDir(), 0
	for _, c := range []struct {
		files, named int
		chars        int64
	}{{149, 4, 3800}, {150, 5, 3800}, {499, 5, 3800}, {500, 8, 6500}, {4999, 8, 6500}, {5000, 8, 7000}} {
		for ; size < c.files; size++ {
			text := ""
			if size < 9 {
				for line := range 1000 {
					text += fmt.Sprintf("needle %d %03d;\n", size, line)
				}
			}
			must(t, writeFile(filepath.Join(dir, fmt.Sprint(size)), text))
		}
		paths, spare := map[string]bool{}, int64(c.named)*c.chars
		for _, r := range answer(t, "plan", dir, "--need", "needle", "--estimator", "chars").Plan.ReadFirst {
			paths[r.Path] = true
			spare -= 14 * int64(r.EndLine-r.StartLine+1)
		}
		if len(paths) != c.named || spare < 0 || spare >= 2000 {
			t.Errorf("%d files: %d named, and %d characters of the allowance spare", c.files, len(paths), spare)
		}
	}
}

func TestCancelledPlanStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir := tree(t, map[string]string{"a.go": "package a", "b.go": "package b"})
	p := answer(t, "plan", dir).Plan.facts
	cancel()
	if got := p.lib.read(ctx, p.files); got != nil {
		t.Errorf("%d files were read again after the call was cancelled", len(got))
	}
	if _, err := makePlan(ctx, scanConfig{Options: Options{Paths: []string{dir}}},
		planOptions{}); err != context.Canceled {
		t.Errorf("a cancelled plan gave %v", err)
	}
}

func emitted(t *testing.T, form string, p *planSection) []byte {
	out, err := emit(form, p)
	must(t, err)
	return out.text
}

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

func needOf(t *testing.T, text string) (*need, error) {
	return readNeed(t.Context(), strings.NewReader(text), plainEstimator, defaultBudget)
}

func TestNeedMatchesWords(t *testing.T) {
	for _, c := range []struct{ need, match, miss string }{
		{"server", "HTTPServer", "observer"},
		{"http", "newHTTP2Server", "httpd"},
		{"parseConfig", "load_config()", "sparse"},
		{"PARSECONFIG", "parseConfig", "parse"},
		{"__init__", "def init", "initial"},
		{"cookies", "a Cookie", "cookbook"},
		{"jobs", "class Job", "jobless"},
		{"caching", "cached", "cachet"},
		{"the class", "classes", "the clasp"},
		{"the", "The", "then"},
		{"größe", "GRÖßE", "grosse"},
		{"istanbul", "ISTANBUL", "stan"},
		{"İzmir", "izmir", "mir"},
		{"éa", "Éa", "béa"},
		{"résumé", "re\u0301sume\u0301.md", "presume"},
		{"re\u0301sume\u0301", "Résumé", "sum"},
		{"миграция", "запуск миграции", "эмиграция"},
		{"설정", "설정을", "정설"},
		{"결제", "\u1100\u1167\u11af\u110c\u1166", "\u1100\u1167\u110c\u1166"},
		{"ガイド", "カ\u3099イト\u3099", "コード"},
		{"火", "点火器", "水"},
		{"API設定", "use the api", "定設"},
		{"Rechnung", "alle Rechnungen", "Abrechnung"},
		{"Rechnungen", "die Rechnung", "Rechner"},
		{"درس", "دَرَسَ", "مدرسة"},
		{"שָׁלוֹם", "שלום", "שלם"},
		{"मान", "एक मान", "समान"},
	} {
		n, err := needOf(t, c.need)
		must(t, err)
		matches := func(text string) bool {
			s := n.newSearch()
			s.write([]byte(text))
			return len(s.hits) > 0
		}
		if !matches(c.match) || matches(c.miss) {
			t.Errorf("%q should match %q and not %q", c.need, c.match, c.miss)
		}
	}
}

func TestALongNeedSaysWhatIsCut(t *testing.T) {
	text := "needle\n"
	for i := range maxWords + 9 {
		text += fmt.Sprintf("%d ", 10_000+i)
	}
	doc := answer(t, "plan", tree(t, map[string]string{"a.go": "needle"}), "--need", text)
	if risks := strings.Join(doc.Plan.Risks, "\n"); !strings.Contains(risks, "its 10 least used words") {
		t.Error(risks)
	}
}

func FuzzNeed(f *testing.F) {
	f.Add("Crash in parseHTTP\n```\nFile \"a/b.py\", line 3\n```", "def parse_http():\n")
	f.Add("결제 \u0301é ͅ миграции", "\xff\u1100\u1167 É")
	f.Fuzz(func(t *testing.T, typed, text string) {
		n, err := needOf(t, typed)
		if err != nil {
			return
		}
		s := n.newSearch()
		s.write([]byte(text + "\n" + typed))
		if len(s.hits) == 0 && asciiPrefix([]byte(typed)) == len(typed) && !aside().MatchString(typed) && !linkSyntax().MatchString(typed) {
			t.Errorf("%q does not match itself", typed)
		}
		for _, h := range s.hits {
			if weight := n.terms[h.term].weight; !(weight > 0) {
				t.Errorf("%q in %q: %+v, of weight %v", typed, text, h, weight)
			}
		}
	})
}

func TestPlaces(t *testing.T) {
	paths := []string{"src/shop/tax.py", "a/Cart.java", "b/Cart.java", "my app/[id]/page.tsx", "Makefile"}
	for typed, want := range map[string]string{
		`File "/srv/src/shop/tax.py", line 40, in vat`:  "0:[{40 40}]",
		`at run (C:\work\src\shop\tax.py:40:7)`:         "0:[{40 40}]",
		"see tax.py:40-71 and ./tax.py lines 3 to 5":    "0:[{3 5} {40 71}]",
		"https://example.com/src/shop/tax.py#L40-L42":   "0:[{40 42}]",
		"line 40 of `tax.py`, or tax.py(41,2)":          "0:[{40 40} {41 41}]",
		"site-packages/shop/tax.py:40":                  "0:[{40 40}]",
		"/usr/lib/tax.py:40 syntax.py:40 tax.py.bak:40": "",
		"at org.b.Cart.add(Cart.java:7)":                "2:[{7 7}]",
		"[ERROR] /w/a/Cart.java:[7,12] no such symbol":  "1:[{7 7}]",
		"in my app/[id]/page.tsx:line 9":                "3:[{9 9}]",
		"make: *** [Makefile:12: all] Error 1":          "4:[{12 12}]",
	} {
		n, err := needOf(t, typed)
		must(t, err)
		got := ""
		for i, named := range n.namings(paths) {
			if named.places != nil {
				got += fmt.Sprint(i, ":", named.places)
			}
		}
		if got != want {
			t.Errorf("%s: the places are %s, want %s", typed, got, want)
		}
	}
}

// A textBlock is a block of --emit text, as a reader would find it.
type textBlock struct{ heading, body string }

// blockHeading has a path, any lines, and any note with its digest.
var blockHeading = regexp.MustCompile(`^(.+?)(?::(\d+)-(\d+))?(?: \((.*?)(?:, sha256 (\w+))?\))?$`)

func blocksOf(t *testing.T, text string) (blocks []textBlock) {
	_, rest, _ := strings.Cut(text, "\n\n")
	for rest != "" && !strings.HasPrefix(rest, "## Not shown\n") {
		parts := strings.SplitN(rest, "\n", 3)
		fence := strings.TrimRight(parts[1], "abcdefghijklmnopqrstuvwxyz")
		body, after, closed := strings.Cut("\n"+parts[2], "\n"+fence+"\n")
		if !closed || !strings.HasPrefix(parts[0], "## ") || strings.Contains(body, fence) {
			t.Fatalf("not a block: %.200q", rest)
		}
		blocks = append(blocks, textBlock{parts[0][3:], strings.TrimPrefix(body, "\n")})
		rest = strings.TrimPrefix(after, "\n")
	}
	return blocks
}

// awkwardTexts returns files as they are stored, and as they read.
func awkwardTexts(rng *rand.Rand) (stored, texts map[string]string) {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	stored = map[string]string{}
	texts = map[string]string{}
	for i := range 1 + rng.IntN(12) {
		name := pick("", "src/", "docs/", "a b/") + pick("a", "`", "#", "é", "[x]") + fmt.Sprint(i) +
			pick(".go", ".go", ".py", ".md", ".log", ".csv", ".ipynb", "")
		end, text := pick("\n", "\n", "\r\n"), "needle "+name
		for range rng.IntN(1 << rng.IntN(10)) {
			text += end + pick("", "```", "````` x", "## a.go", "def needle():", "func f() {", "火 🌲", "\t",
				fmt.Sprint(rng.Perm(rng.IntN(20))), strings.Repeat("long ", rng.IntN(1<<rng.IntN(11))))
		}
		text += pick(end, "")
		texts[name] = text
		stored[name] = pick("", "", "\uFEFF") + text
		if rng.IntN(6) == 0 {
			wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
			stored[name] = string(wide)
		}
	}
	return stored, texts
}

func TestTextLaws(t *testing.T) {
	forms := map[string]int{}
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 4))
		stored, texts := awkwardTexts(rng)
		budget := int64(200 + rng.IntN(1<<(7+rng.IntN(9))))
		est := Estimator{methods[rng.IntN(len(methods))].name, []float64{1, 1, 0.5, 1.3}[rng.IntN(4)]}
		args := []string{"plan", tree(t, stored), "--emit", "text", "--budget", fmt.Sprint(budget),
			"--estimator", est.Name, "--scale", fmt.Sprint(est.Scale)}
		if seed%2 == 0 {
			args = append(args, "--need", "needle")
		}
		out := answer(t, args...).Plan.facts
		if out.noText != nil || est.tokens(out.text) > budget {
			t.Fatalf("seed %d: %v, %d tokens of %d", seed, out.noText, est.tokens(out.text), budget)
		}
		if !utf8.ValidString(out.text) {
			t.Errorf("seed %d: the text is not UTF-8", seed)
		}
		if answer(t, args...).Plan.facts.text != out.text {
			t.Errorf("seed %d: a second run gave other bytes", seed)
		}
		lastEnd := map[string]int{}
		for _, b := range blocksOf(t, out.text) {
			m := blockHeading.FindStringSubmatch(b.heading)
			name, form, sum := strings.TrimPrefix(m[1], "./"), strings.Split(m[4], " ")[0], m[5]
			if m[2] != "" {
				form = "of"
			}
			forms[form]++
			lines := slices.Collect(strings.Lines(texts[name]))
			if form == "of" {
				start, _ := strconv.Atoi(m[2])
				end, _ := strconv.Atoi(m[3])
				gap := lines[lastEnd[name] : start-1]
				lines = lines[start-1 : end]
				if lastEnd[name] > 0 && len(gap) <= 7 && len(strings.Join(gap, "")) < 100 {
					t.Errorf("seed %d: %s is not joined to the range that ends at %d", seed, b.heading, lastEnd[name])
				}
				lastEnd[name] = end
			}
			if (form == "" || form == "of") && b.body != strings.TrimSuffix(strings.Join(lines, ""), "\n") {
				t.Errorf("seed %d: %s is not verbatim", seed, b.heading)
			}
			if !strings.HasPrefix(fmt.Sprintf("%x", sha256.Sum256([]byte(stored[name]))), sum) {
				t.Errorf("seed %d: %s has the wrong digest", seed, b.heading)
			}
		}
	}
	for _, form := range []string{"", "of", "outline", "folded"} {
		if forms[form] < 5 {
			t.Errorf("the form %q came up only %d times", form, forms[form])
		}
	}
}

// TestChangedFilesMakeNoWrongBlock changes files after the scan has read them.
func TestChangedFilesMakeNoWrongBlock(t *testing.T) {
	dir := tree(t, map[string]string{"gone.go": "1", "new.go": "old", "key.go": "3", "same.go": "4"})
	change := readerFunc(func([]byte) (int, error) {
		os.Remove(filepath.Join(dir, "gone.go"))
		writeFile(filepath.Join(dir, "new.go"), "changed")
		writeFile(filepath.Join(dir, "key.go"), withNoise("ghp_<noise 36>"))
		return 0, io.EOF
	})
	t.Chdir(dir)
	c := scanConfig{Options: Options{Paths: []string{".", "-"}, Stdin: change}, workers: 1}
	p, err := makePlan(t.Context(), c, planOptions{text: true})
	must(t, err)
	want := []textBlock{{"new.go", "changed"}, {"same.go", "4"}, {"-", ""}}
	if got := blocksOf(t, p.text); got[0].body != maskMark || !slices.Equal(got[1:], want) || len(p.after.Findings) != 3 {
		t.Errorf("blocks %q, and findings %v", got, p.after.Findings)
	}
}

// FuzzBlocks takes any text through each format, by the file's extension.
func FuzzBlocks(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a\n", "b"]}, {"source": null}, 7]}`, uint8(0), uint16(300))
	f.Add("class A:\n  def (x) b(\n#define\npub(\n@a(\n\t/* `\n", uint8(1), uint16(1))
	f.Add("Title\n===\n```\n# a\n"+strings.Repeat("é", 900), uint8(2), uint16(90))
	f.Add("Mar 3 ERROR 0x1f\n\xff\xfe\r\n", uint8(3), uint16(9000))
	f.Fuzz(func(t *testing.T, text string, kind uint8, budget uint16) {
		name := "a" + []string{".ipynb", ".py", ".md", ".log", ".csv", ".diff", ""}[kind%7]
		r := &textReader{name: name, est: plainEstimator, budget: 1 + int64(budget), match: func([]*block) {}}
		r.write(nil, []byte(text), true)
		if !utf8.ValidString(r.join(r.blocks)) {
			t.Errorf("%q is not joined into UTF-8", text)
		}
		if !r.isVerbatim() {
			return
		}
		if got := textOf(r.blocks); got != strings.ToValidUTF8(text, "\uFFFD") {
			t.Fatalf("the blocks of %q make %q", text, got)
		}
		line := 1
		for i, b := range r.blocks {
			if b.order != i || b.first != line || b.last < b.first || !(b.worth >= 0) || !utf8.ValidString(b.text) {
				t.Errorf("block %d of %q is %+v", i, text, b)
			}
			line += strings.Count(b.text, "\n")
		}
	})
}

func TestSecretsSpanWindows(t *testing.T) {
	secret := withNoise(keyBegin + "\n<noise 64>\n<noise 64>\n<noise 12>\n" + keyEnd + "\n")
	for before := 1; before < 5; before++ {
		dir := tree(t, map[string]string{"a.go": "code", "b.go": strings.Repeat("\n", windowLines-before) + secret})
		if got := counted(answer(t, "plan", dir).Report); !slices.Equal(got, []string{"a.go"}) {
			t.Errorf("%d lines before a window's end: kept %q", before, got)
		}
		if text := answer(t, "plan", dir, "--emit", "text").Plan.facts.text; strings.Count(text, maskMark) != 3 {
			t.Errorf("%d lines before a window's end: %s", before, strings.ReplaceAll(text, "\n\n", ""))
		}
	}
}

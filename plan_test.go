package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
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
		text.plan(doc)
		for line := range strings.Lines(text.String()) {
			check("the text fits 80 columns: "+line,
				len([]rune(line)) <= pageWidth+1 || strings.Contains(line, ":1-") || strings.Contains(line, dir[:10]))
		}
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
	p.ctx = ctx
	if got := p.read(p.files); got != nil {
		t.Errorf("%d files were read again after the call was cancelled", len(got))
	}
	if _, err := makePlan(ctx, scanConfig{Options: Options{Paths: []string{dir}}},
		planOptions{}); err != context.Canceled {
		t.Errorf("a cancelled plan gave %v", err)
	}
}

func emitted(t *testing.T, form string, p *planSection) []byte {
	out, err := emit(form, p.facts)
	must(t, err)
	return out.text
}

func needOf(t *testing.T, text string) (*query, error) {
	return readQuery(t.Context(), strings.NewReader(text), plainEstimator, defaultBudget)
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
	f.Add("A", "")
	f.Add("x__max", "")
	f.Fuzz(func(t *testing.T, typed, text string) {
		n, err := needOf(t, typed)
		if err != nil || n.terms == nil && n.lookup.isSure() { // a letter or some signs are looked up as they are
			return
		}
		s := n.newSearch()
		s.write([]byte(text + "\n" + withoutColours(typed)))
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
		`File "/srv/src/shop/tax.py", line 40, in vat`:                         "0:[40-40]",
		`at run (C:\work\src\shop\tax.py:40:7)`:                                "0:[40-40]",
		"see tax.py:40-71 and ./tax.py lines 3 to 5":                           "0:[3-5 40-71]",
		"https://example.com/src/shop/tax.py#L40-L42":                          "0:[40-42]",
		"line 40 of `tax.py`, or tax.py(41,2)":                                 "0:[40-40 41-41]",
		"site-packages/shop/tax.py:40":                                         "0:[40-40]",
		"/usr/lib/tax.py:40 syntax.py:40 tax.py.bak:40":                        "",
		"at org.b.Cart.add(Cart.java:7)":                                       "2:[7-7]",
		"[ERROR] /w/a/Cart.java:[7,12] no such symbol":                         "1:[7-7]",
		"in my app/[id]/page.tsx:line 9":                                       "3:[9-9]",
		"ERROR in ./src/shop/tax.py 40:5":                                      "0:[40-40]",
		"src/shop/tax.py (40:5), tax.py: line 41: no":                          "0:[40-40 41-41]",
		"It fails\n\n/p/src/shop/tax.py\n  40:5  error  no\n  50:1  error  no": "0:[40-40 50-50]",
		"tax.py 3 times":                       "",
		"make: *** [Makefile:12: all] Error 1": "4:[12-12]",
	} {
		n, err := needOf(t, typed)
		must(t, err)
		got := ""
		for i, named := range n.references(paths, nil) {
			if named.locations != nil {
				got += fmt.Sprint(i, ":", named.locations)
			}
		}
		if got != want {
			t.Errorf("%s: the places are %s, want %s", typed, got, want)
		}
	}
}

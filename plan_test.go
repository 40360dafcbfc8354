package main

import (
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
		check("kept + saved = before", kept+p.SavedTokens == p.BeforeTokens)
		check("the steps and the places sum to saved", inSteps == p.SavedTokens && inPlaces == p.SavedTokens)
		check("something is kept, within 95% if it had to cut",
			kept > 0 && kept <= budget && (p.BeforeTokens <= budget || kept*100 <= budget*95))

		patterns, err := emit("ignore", doc.entries)
		must(t, err)
		file := filepath.Join(tree(t, map[string]string{"patterns": string(patterns)}), "patterns")
		again := answer(t, slices.Concat([]string{"budget", "--exclude-from", file}, shared)...)
		check("budget with the emitted patterns gives the plan's total", again.Counts.TotalTokens == kept)
		for _, pattern := range p.Exclude {
			shared = append(shared, "--exclude", pattern)
		}
		check("so does budget with those in the JSON",
			slices.Equal(counted(answer(t, append([]string{"budget"}, shared...)...).Report), counted(doc.Report)))

		paths, err := emit("files", doc.entries)
		must(t, err)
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
				len([]rune(line)) <= pageWidth+1 || strings.HasPrefix(line, "    ") || strings.Contains(line, dir[:10]))
		}
	}
}

func TestNeedMatchesWords(t *testing.T) {
	for _, c := range []struct{ need, match, miss string }{
		{"server", "HTTPServer", "observer"},
		{"http", "newHTTP2Server", "httpd"},
		{"parseConfig", "load_config()", "sparse"},
		{"PARSECONFIG", "parseConfig", "parse"},
		{"cookies", "a Cookie", "cookbook"},
		{"caching", "cached", "cachet"},
		{"the class", "classes", "the clasp"},
		{"the", "The", "then"},
		{"größe", "GRÖßE", "grosse"},
		{"istanbul", "ISTANBUL", "stan"},
		{"İzmir", "izmir", "mir"},
		{"éa", "Éa", "ea"},
		{"설정", "설정을", "정설"},
		{"火", "点火器", "水"},
		{"API設定", "use the api", "定設"},
		{"मान", "एक मान", "समान"},
	} {
		n, err := newNeed(c.need)
		must(t, err)
		counts := make([]int32, maxTerms)
		if n.search([]byte(c.match), counts) == 0 || n.search([]byte(c.miss), counts) != 0 {
			t.Errorf("%q should match %q and not %q", c.need, c.match, c.miss)
		}
	}
}

func TestWordsAndLinesSpanChunks(t *testing.T) {
	dir := tree(t, map[string]string{"a.go": "x\n" + strings.Repeat(" ", 2*chunkSize-5) + "needle\nlast"})
	doc := answer(t, "plan", dir, "--need", "needle")
	if p := doc.entries[0].tap.(*profile); p.lines != 3 || p.matches[0] != 1 {
		t.Errorf("%d lines and %d matches, want 3 and 1", p.lines, p.matches[0])
	}
}

func TestReadFirstTiers(t *testing.T) {
	dir, size := t.TempDir(), 0
	for _, c := range []struct {
		files, named int
		tokens       int64
	}{{149, 4, 950}, {150, 5, 950}, {499, 5, 950}, {500, 8, 1625}, {4999, 8, 1625}, {5000, 8, 1750}} {
		for ; size < c.files; size++ {
			text := ""
			if size < 9 {
				text = strings.Repeat(fmt.Sprintf("needle %2d\n", size), 1000)
			}
			must(t, writeFile(filepath.Join(dir, fmt.Sprint(size)), text))
		}
		if got := answer(t, "plan", dir, "--need", "needle", "--estimator",
			"chars").Plan.ReadFirst; len(got) != c.named || got[0].Tokens != c.tokens {
			t.Errorf("%d files: %v, want %d ranges of %d tokens", c.files, got, c.named, c.tokens)
		}
	}
}

func TestScatteredTestsAreNamedByDirectory(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf("pkg/p%d/a.go", i)] = fmt.Sprintf("%4d", i)
		files[fmt.Sprintf("pkg/p%d/a_test.go", i)] = fmt.Sprintf("%400d", i)
	}
	doc := answer(t, "plan", tree(t, files), "--estimator", "chars", "--budget", "70")
	if got, scattered := doc.Plan.facts.places(0); !scattered || !slices.Equal(got, []string{"pkg/"}) {
		t.Errorf("%q", got)
	}
}

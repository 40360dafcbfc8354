package main

import (
	"bytes"
	"context"
	"errors"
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
				"Tests", "x.go", ".d", "*", "#d", "!d", "d ", `d\`) + "/"
		}
		name += pick("a", "[a]", "?", "**", "#", "!", " ", `\`, "é", "\xff", "test_", ".", "A") +
			pick(".go", ".go", "_test.go", ".md", ".o", ".svg", ".pem", ".x ", ".x\r")
		files[name] = pick("", "\x00", "same",
			strings.Repeat(pick("needle ", "hay ", "火\n"), rng.IntN(300)), fmt.Sprint(rng.Perm(rng.IntN(200))))
	}
	return tree(t, files)
}

func TestPlanLaws(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("needs a file system that takes any name")
	}
	_, noGit := exec.LookPath("git")
	forms := map[string]int{}
	defer func() {
		for form, count := range forms {
			if count == 0 {
				t.Errorf("no ignore file had %q", form)
			}
		}
	}()
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 2))
		dir, budget := awkwardTree(t, rng), int64(50+rng.IntN(1<<(8+rng.IntN(6))))
		shared := []string{dir, "--max-bytes", "1500", "--estimator",
			[]string{"chars", "approx-o200k"}[seed%2], "--budget", fmt.Sprint(budget)}
		extra := [][]string{nil, nil, {"--need", "needle"}, {"--keep", "README.md", "--exclude", "i"}}[rng.IntN(4)]
		args := slices.Concat([]string{"plan"}, shared, extra)
		doc := answer(t, args...)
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

		patterns := runInProcess(t, append(args, "--emit=ignore")...).text
		file := filepath.Join(tree(t, map[string]string{"patterns": string(patterns)}), "patterns")
		again := answer(t, slices.Concat([]string{"budget", "--exclude-from", file}, shared)...)
		check("budget with the emitted patterns gives the plan's total", again.Counts.TotalTokens == kept)
		for _, pattern := range p.Exclude {
			shared = append(shared, "--exclude", pattern)
		}
		// A flag's pattern has no wildcards if a file has that very name, as some in these trees do.
		isName := func(pattern string) bool {
			return strings.Contains(pattern, "*") && isEntry(strings.TrimPrefix(pattern, "!"), []string{dir})
		}
		check("so does budget with the patterns in the JSON", slices.ContainsFunc(p.Exclude, isName) ||
			slices.Equal(counted(answer(t, append([]string{"budget"}, shared...)...).Report), counted(doc.Report)))

		for _, form := range []string{"\n*\n!*/\n", "\n*.", "\n*_test.go", "\ntests/", "/*.", "/**/*.", "/**\n", "# but keep"} {
			forms[form] += bytes.Count(patterns, []byte(form))
		}
		paths := runInProcess(t, append(args, "--emit=files")...).text
		emitted := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(paths), dir+"/", ""), "\n"), "\n")
		check("the emitted files are the kept ones", slices.Equal(emitted, counted(doc.Report)))
		if noGit == nil {
			slices.Sort(emitted)
			check("git with those patterns leaves the emitted files",
				slices.Equal(gitKeeps(t, dir, "--exclude-from="+file), emitted))
		}

		for line := range strings.Lines(printDocument(doc, view{})) {
			check("the text fits 80 columns: "+line,
				len([]rune(line)) <= pageWidth+1 || strings.Contains(line, "/") || strings.Contains(line, ":1-") || strings.Contains(line, dir[:10]))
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
	c := answer(t, "plan", dir).Plan.plan.corpus
	cancel()
	c.ctx = ctx
	if got := c.load(c.files...); got != nil {
		t.Errorf("%d files were read again after the call was cancelled", len(got))
	}
	o := Options{Paths: []string{dir}}
	if _, err := makePlan(ctx, scanConfig{Options: o}, queryInput{}, nil); err != context.Canceled {
		t.Errorf("a cancelled plan gave %v", err)
	}
	if _, err := Find(ctx, FindOptions{Options: o, Query: "a"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
}

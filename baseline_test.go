package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestReportReadsBack(t *testing.T) {
	saved := []string{readAll(t, "testdata/released/budget-0.1.0.json"),
		readAll(t, "testdata/released/budget-list-0.1.0.json")}
	for seed := range uint64(20) {
		if runtime.GOOS == "linux" { // where a name may be any bytes
			o := Options{
				Paths:  []string{awkwardTree(t, rand.New(rand.NewPCG(seed, 5)))},
				List:   true,
				Budget: 900,
				Scale:  1.5,
			}
			r, err := Measure(t.Context(), o)
			must(t, err)
			saved = append(saved, string(r.JSON()))
		}
	}
	for _, text := range saved {
		var r Report
		must(t, json.Unmarshal([]byte(text), &r))
		if got := string(r.JSON()); got != text {
			t.Errorf("this report:\n%s\nreads back as:\n%s", text, got)
		}
	}
}

// TestReleasedReportsAreBaselines compares with what each release saved, for a tree of
// 350 tokens and a session of 100, as it is and as PowerShell would save it.
func TestReleasedReportsAreBaselines(t *testing.T) {
	dir := tree(t, map[string]string{"CLAUDE.md": strings.Repeat("word", 107),
		"src/a.go": strings.Repeat("word", 200)})
	for _, c := range []struct{ command, saved, want string }{
		{"budget", "budget-list-0.1.0", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"budget", "budget-0.1.0", "350 -43 [] true"},
		{"session", "session-0.1.0", "100 7 [] true"},
		{"budget", "budget-baseline-0.2.0", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"session", "session-baseline-0.2.0", "100 7 [{CLAUDE.md 100 107}] false"},
	} {
		text := readAll(t, "testdata/released/"+c.saved+".json")
		wide, _ := binary.Append(nil, binary.LittleEndian,
			utf16.Encode([]rune("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))))
		for _, stored := range []string{text, string(wide)} {
			file := filepath.Join(tree(t, map[string]string{"saved": stored}), "saved")
			b := answer(t, c.command, dir, "--baseline", file).Baseline
			if got := fmt.Sprint(b.TotalTokens, b.ChangeTokens, b.Changes, b.TotalsOnly); got != c.want {
				t.Errorf("%s: %s, want %s", c.saved, got, c.want)
			}
		}
	}
}

func TestReleasedLimitsLoad(t *testing.T) {
	dir := tree(t, map[string]string{"CLAUDE.md": strings.Repeat("word", 100), "docs/b.md": strings.Repeat("word", 50)})
	doc := answer(t, "budget", dir, "--limits-from", "testdata/released/limits-0.2.0.txt",
		"--baseline", "testdata/released/budget-baseline-0.2.0.json")
	if got, want := fmt.Sprint(doc.Limits, *doc.Baseline.Limits[1].Before), "[{/CLAUDE.md 1 100 2000} {docs/ 1 50 1500}] 50"; got != want {
		t.Errorf("the limits are %s, want %s", got, want)
	}
}

// TestGrowthCannotHide changes a tree at random, and reckons its growth by itself: only
// a file that is gone or shorter saves anything.
func TestGrowthCannotHide(t *testing.T) {
	statuses := map[int]int{}
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 6))
		before, after := map[string]string{"kept": "word"}, map[string]string{"kept": "word"}
		args, growth := []string{"--gitignore", "--exclude-generated", "--max-bytes", "2k"}, 0
		var excludes, locked []string
		for i := range 1 + rng.IntN(5) {
			name, then, now := fmt.Sprintf("d%d/f.txt", i), 20+rng.IntN(100), 20+rng.IntN(100)
			before[name] = strings.Repeat("word", then)
			text := strings.Repeat("word", now)
			switch rng.IntN(12) {
			case 0:
				text, now = "\x00"+text[1:], max(then, now)
			case 1:
				text, now = "// @generated \n\n"+text[16:], max(then, now)
			case 2:
				after[fmt.Sprintf("d%d/.gitignore", i)], now = "*", max(then, now)
			case 3:
				excludes, now = append(excludes, "--exclude", path.Dir(name)), then
			case 4:
				text, now = strings.Repeat("word", 600), 600
			case 5:
				locked = append(locked, name)
			case 6:
				name += ".renamed"
			case 7:
				text, now = "", 0
			}
			if text != "" {
				after[name] = text
			}
			growth += now - then
		}
		base, head := tree(t, before), tree(t, after)
		for _, name := range locked {
			must(t, os.Chmod(filepath.Join(head, name), 0))
		}
		var saved bytes.Buffer
		Run(t.Context(), append([]string{"budget", base, "--json", "--list"}, args...), nil, &saved, io.Discard)
		allowed := 1 + rng.IntN(60)
		for _, baseline := range []string{base, "-"} {
			gate := slices.Concat([]string{"budget", head, "--baseline", baseline, "--max-growth", fmt.Sprint(allowed)}, args, excludes)
			status := Run(t.Context(), gate, bytes.NewReader(saved.Bytes()), io.Discard, io.Discard)
			statuses[status]++
			if status == exitWithin && growth > allowed || status == exitOver && growth <= allowed {
				t.Errorf("seed %d, baseline %s: exit status %d for a growth of %d, with %d allowed", seed, baseline, status, growth, allowed)
			}
		}
	}
	if min(statuses[exitWithin], statuses[exitOver], statuses[exitError]) < 20 {
		t.Errorf("the exit statuses came up %v times", statuses)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	files := map[string]string{}
	for i := range 600 {
		files[fmt.Sprint(i, strings.Repeat("`", 200), "/a")] = "word"
	}
	req, err := parseArgs([]string{"budget", tree(t, files), "--baseline", t.TempDir(),
		"--format=markdown", "--top=1k", "--budget=1"})
	must(t, err)
	doc, err := req.answer(t.Context())
	must(t, err)
	out, err := req.render(doc)
	must(t, err)
	if text := out.text; len(text) >= 60_000 || !bytes.Contains(text, []byte("| and 600 more |")) {
		t.Errorf("%d bytes, ending in %s", len(text), text[len(text)-200:])
	}
}

func FuzzSavedReport(f *testing.F) {
	f.Add(`{"tool": "contextbudget", "counts": {"totalTokens": 2, "budgetTokens": 5, "remainingTokens": 3, "top:a": 2},
		"limits": [{"pattern": "a", "files": 1}], "list": {"entries": [{"path": "a\\xff", "tokens": 2}]}}`)
	f.Add(`{"tool": "contextbudget", "counts": {"budgetTokens": 1, "remainingTokens": 1}, "list": {"entries": [null]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		before, err := parseSaved(text, plainEstimator, "")
		if err != nil {
			return
		}
		b := compare(before, &Report{Limits: []Limit{{Pattern: "a*"}}}, 10)
		if b.TotalTokens < 0 || b.TotalTokens > before.Counts.TotalTokens || b.ChangeTokens != -b.TotalTokens {
			t.Errorf("%q gives %+v", text, b)
		}
		if _, err := parseSaved(string(before.JSON()), plainEstimator, ""); err != nil {
			t.Errorf("%q, written again, %v", text, err)
		}
	})
}

func FuzzLimits(f *testing.F) {
	f.Add("# a\r\ndocs/ = 5k # b\n=1\n")
	f.Add("a=b=1,000\rc\\ =2")
	f.Fuzz(func(t *testing.T, text string) {
		r := &request{}
		err := r.addLimitLines(text)
		if err == nil && (len(r.Limits) == 0 || len(r.Limits) > strings.Count(text, "=")) {
			t.Errorf("%q gives %v", text, r.Limits)
		}
		for _, l := range r.Limits {
			if l.Pattern == "" || l.BudgetTokens <= 0 {
				t.Errorf("%q gives %+v", text, l)
			}
		}
	})
}

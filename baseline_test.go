package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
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

// TestReleasedReportsAreBaselines compares with what 0.1.0 saved, for a tree of
// 350 tokens and a session of 100, as it is and as PowerShell would save it.
func TestReleasedReportsAreBaselines(t *testing.T) {
	dir := tree(t, map[string]string{"CLAUDE.md": strings.Repeat("word", 107),
		"src/a.go": strings.Repeat("word", 200)})
	for _, c := range []struct{ command, saved, want string }{
		{"budget", "budget-list", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"budget", "budget", "350 -43 [] true"},
		{"session", "session", "100 7 [] true"},
	} {
		text := readAll(t, "testdata/released/"+c.saved+"-0.1.0.json")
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

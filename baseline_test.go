// Tests that saved reports read back, and that no growth can hide from a gate.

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

// TestReleasedReportsAreBaselines uses the reports that earlier releases saved as baselines.
// They describe a tree of 350 tokens and a session of 100. Each report is read as it is, and in
// UTF-16 with CRLF, as PowerShell would save it.
func TestReleasedReportsAreBaselines(t *testing.T) {
	dir := tree(t, map[string]string{"CLAUDE.md": strings.Repeat("word", 107),
		"src/a.go": strings.Repeat("word", 200)})
	for _, c := range []struct{ command, saved, want string }{
		{"budget", "budget-list-0.1.0", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"budget", "budget-0.1.0", "350 -43 [] true"},
		// Released sessions lack the 83 tokens that Claude Code adds to the file, so the baseline gains them.
		{"session", "session-0.1.0", "183 7 [] true"},
		{"budget", "budget-baseline-0.2.0", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"session", "session-baseline-0.2.0", "183 7 [{CLAUDE.md 183 190}] false"},
		{"budget", "budget-list-0.3.0", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"budget", "budget-list-0.4.0", "350 -43 [{docs/b.md 50 0} {CLAUDE.md 100 107}] false"},
		{"session", "session-list-0.4.0", "183 7 [{CLAUDE.md 183 190}] false"},
		// This report counts 33 tokens of tool schemas, of which the agent loads 5 at startup.
		{"session", "session-server-0.3.0", "188 2 [{CLAUDE.md 183 190} {mcp:s 5 0}] false"},
	} {
		text := readAll(t, "testdata/released/"+c.saved+".json")
		asUTF16, _ := binary.Append(nil, binary.LittleEndian,
			utf16.Encode([]rune("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))))
		for _, stored := range []string{text, string(asUTF16)} {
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

func statusOf(t *testing.T, args ...string) int {
	return Run(t.Context(), args, nil, io.Discard, io.Discard)
}

// baselinesOf returns three baselines for a command line: its directory, a report saved
// without --list, and a report saved with it.
func baselinesOf(t *testing.T, command []string) []string {
	baselines := []string{command[1]}
	for _, more := range [][]string{{"--json"}, {"--json", "--list"}} {
		var saved bytes.Buffer
		Run(t.Context(), slices.Concat(command, more), nil, &saved, io.Discard)
		baselines = append(baselines, filepath.Join(tree(t, map[string]string{"saved": saved.String()}), "saved"))
	}
	return baselines
}

// TestServersCannotHide checks that a server which is not started fails the gate, unless the
// baseline has that server too. Each bit of a number stands for a server.
func TestServersCannotHide(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 7))
		project := func(servers int) string {
			var entries []string
			for i := range 3 {
				if servers>>i&1 == 1 {
					entries = append(entries, fmt.Sprintf(`"s%d": {"command": "absent-server"}`, i))
				}
			}
			return tree(t, map[string]string{".git/HEAD": "", "CLAUDE.md": "word", ".mcp.json": `{"mcpServers": {` + strings.Join(entries, ",") + "}}"})
		}
		then, now := rng.IntN(8), rng.IntN(8)
		want := exitWithin
		if now&^then != 0 {
			want = exitError
		}
		for _, baseline := range baselinesOf(t, []string{"session", project(then)}) {
			if status := statusOf(t, "session", project(now), "--baseline", baseline, "--max-growth", "1k"); status != want {
				t.Errorf("seed %d, baseline %s: exit status %d, want %d", seed, baseline, status, want)
			}
		}
	}
}

// TestGrowthCannotHide changes a tree at random, and checks the gate against the test's own
// sum of the growth. In that sum, a file saves tokens only if it is deleted or shortened.
func TestGrowthCannotHide(t *testing.T) {
	statuses := map[int]int{}
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 6))
		before, after := map[string]string{"kept": "word"}, map[string]string{"kept": "word"}
		args, growth := []string{"--gitignore", "--exclude-generated", "--max-bytes", "2k"}, 0
		for i := range 15 * rng.IntN(2) { // these fill the list of largest files, so that only --list names the others
			name := fmt.Sprint("large", i)
			before[name], after[name] = strings.Repeat("word", 200), strings.Repeat("word", 200)
		}
		var excludes, unreadable []string
		for i := range 1 + rng.IntN(5) {
			name, then, now := fmt.Sprintf("d%d/f.txt", i), 20+rng.IntN(100), 20+rng.IntN(100)
			before[name] = strings.Repeat("word", then)
			text := strings.Repeat("word", now)
			switch rng.IntN(12) {
			case 0: // becomes binary
				text, now = "\x00"+text[1:], max(then, now)
			case 1: // becomes generated
				text, now = "// @generated \n\n"+text[16:], max(then, now)
			case 2: // becomes ignored
				after[fmt.Sprintf("d%d/.gitignore", i)], now = "*", max(then, now)
			case 3: // is excluded
				excludes, now = append(excludes, "--exclude", path.Dir(name)), then
			case 4: // exceeds --max-bytes
				text, now = strings.Repeat("word", 600), 600
			case 5: // becomes unreadable
				unreadable = append(unreadable, name)
			case 6: // is renamed
				name += ".renamed"
			case 7: // is deleted
				text, now = "", 0
			}
			if text != "" {
				after[name] = text
			}
			growth += now - then
		}
		base, head := tree(t, before), tree(t, after)
		for _, name := range unreadable {
			must(t, os.Chmod(filepath.Join(head, name), 0))
		}
		allowed := 1 + rng.IntN(60)
		for _, baseline := range baselinesOf(t, slices.Concat([]string{"budget", base}, args)) {
			gate := slices.Concat([]string{"budget", head, "--baseline", baseline, "--max-growth", fmt.Sprint(allowed)}, args, excludes)
			status := statusOf(t, gate...)
			statuses[status]++
			if status == exitWithin && growth > allowed || status == exitOver && growth <= allowed {
				t.Errorf("seed %d, baseline %s: exit status %d for a growth of %d, with %d allowed", seed, baseline, status, growth, allowed)
			}
		}
		must(t, writeFile(filepath.Join(base, "new.png"), "\x89PNG\x00"))
		for _, c := range [][2]string{{head, head}, {tree(t, before), base}} { // an unchanged tree, and a tree that gained only a picture
			for _, baseline := range baselinesOf(t, slices.Concat([]string{"budget", c[0]}, args)) {
				if status := statusOf(t, slices.Concat([]string{"budget", c[1], "--baseline", baseline, "--max-growth", "0"}, args)...); status != exitWithin {
					t.Errorf("seed %d, baseline %s: exit status %d with no growth", seed, baseline, status)
				}
			}
		}
	}
	if min(statuses[exitWithin], statuses[exitOver], statuses[exitError]) < 20 {
		t.Errorf("the exit statuses came up %v times", statuses)
	}
}

// TestUnmeasuredGrowthCannotHide resizes text that is reported as not measured, or that lies
// behind a link or in a skipped directory. Against every kind of baseline, the gate has to fail
// if the text grew beyond the allowance, and to pass if it did not grow.
func TestUnmeasuredGrowthCannotHide(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	const allowed = 20 // tokens; each "word" counts as one token
	claude, cursor := []string{"session"}, []string{"session", "--agent", "cursor"}
	codex := []string{"session", "--agent", "codex"}
	limited := []string{"budget", "--limit"}
	for i, c := range []struct {
		command      []string
		file, format string // the text that is resized replaces %s in format
		link, target string
	}{
		{cursor, ".cursorrules", "%s", "", ""},
		{cursor, ".cursorrules/style.md", "%s", "", ""},
		{cursor, "docs/rules.txt", "%s", ".cursorrules", "docs/rules.txt"},
		{codex, ".codex/config.toml", "developer_instructions = '%s'", "", ""},
		{claude, ".claude/settings.json", "{%s", "", ""},
		{claude, ".mcp.json", `{"db": {"command": "%s"}}`, "", ""},
		{claude, ".mcp.json", `{"mcpServers": {"db": {"command": "absent-server", "args": ["%s"]}}}`, "", ""},
		{claude, ".claude-plugin/plugin.json", `{"name": "p", "mcpServers": [["%s"]]}`, "", ""},
		{claude, "../imported.md", "%s", "", ""},
		{claude, "../shared/skills/a/SKILL.md", "%s", ".claude", "../shared"},
		{claude, "shared/rules/a.md", "%s", ".claude", "shared"},
		{[]string{"budget"}, "wide.txt", "\xff\xfe\x00\x00%s", "", ""},
		{limited, "shared/a.md", "%s", "docs/link", "../shared"},
		{limited, "../shared/deep/a.md", "%s", "docs/link", "../../shared"},
		{limited, "../shared/dist/a.md", "%s", "docs/link", "../.."},
		{limited, "docs/node_modules/a/vendor/a.md", "%s", "docs/loop", "."},
	} {
		project := func(words int) string {
			text := strings.Repeat("word", words)
			dir := filepath.Join(tree(t, map[string]string{"repo/.git/HEAD": "", "repo/docs/empty": "",
				"repo/CLAUDE.md": "@../imported.md\n", path.Join("repo", c.file): fmt.Sprintf(c.format, text)}), "repo")
			if c.link != "" {
				must(t, os.Symlink(c.target, filepath.Join(dir, c.link)))
			}
			return dir
		}
		rng := rand.New(rand.NewPCG(uint64(i), 8))
		then := 50 + rng.IntN(100)
		flags := append(slices.Clone(c.command[1:]), "--estimator=chars")
		if slices.Equal(c.command, limited) {
			flags = []string{"--exclude=CLAUDE.md", "--limit", fmt.Sprint("/docs/=", then+allowed)}
		}
		baselines := baselinesOf(t, slices.Concat([]string{c.command[0], project(then)}, flags))
		for _, growth := range []int{-1 - rng.IntN(40), 0, allowed + 1 + rng.IntN(100)} {
			head := project(then + growth)
			for _, baseline := range baselines {
				status := statusOf(t, slices.Concat([]string{c.command[0], head, "--baseline", baseline,
					"--max-growth", fmt.Sprint(allowed)}, flags)...)
				if (status == exitWithin) != (growth <= 0) {
					t.Errorf("%s, baseline %s: exit status %d for a growth of %d", c.file, baseline, status, growth)
				}
			}
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	files := map[string]string{}
	for i := range 600 {
		files[fmt.Sprint(i, strings.Repeat("`", 200), "/a")] = "word"
	}
	out := runInProcess(t, "budget", tree(t, files), "--baseline", t.TempDir(), "--format=markdown", "--top=1k", "--budget=1")
	if text := out.text; len(text) >= 60_000 || !bytes.Contains(text, []byte(" more |")) {
		t.Errorf("%d bytes, ending in %s", len(text), text[len(text)-200:])
	}
}

func FuzzSavedReport(f *testing.F) {
	f.Add(`{"tool": "contextbudget", "counts": {"totalTokens": 2, "budgetTokens": 5, "remainingTokens": 3, "top:a": 2},
		"limits": [{"pattern": "a", "files": 1}], "list": {"entries": [{"path": "a\\xff", "tokens": 2}]}}`)
	f.Add(`{"tool": "contextbudget", "counts": {"budgetTokens": 1, "remainingTokens": 1}, "list": {"entries": [null]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		before, err := parseSavedReport(text, "budget")
		if err != nil {
			return
		}
		b := compareReports(&before.Report, &Report{Limits: []Limit{{Pattern: "a*"}}}, 10)
		if b.TotalTokens < 0 || b.TotalTokens > before.Counts.TotalTokens || b.ChangeTokens != -b.TotalTokens {
			t.Errorf("%q gives %+v", text, b)
		}
		if _, err := parseSavedReport(string(before.JSON()), "budget"); err != nil {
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

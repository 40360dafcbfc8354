package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shell runs a script, which may end in a verdict's status, and returns its output.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	var stderr strings.Builder
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "CONTEXTBUDGET_BUDGET=", "CONTEXTBUDGET_MODEL=", "GOWORK=off")
	out, err := cmd.Output()
	if err != nil && (stderr.Len() > 0 || cmd.ProcessState.ExitCode() != exitOver) {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return string(out)
}

func readAll(t *testing.T, pattern string) (text string) {
	names, err := filepath.Glob(pattern)
	must(t, err)
	for _, name := range filter(names, func(name string) bool { return !strings.HasSuffix(name, "_test.go") }) {
		data, err := os.ReadFile(name)
		must(t, err)
		text += string(data)
	}
	return text
}

// readmeBlock returns the README's fenced block that holds the given words.
func readmeBlock(t *testing.T, words string) string {
	for _, m := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(readAll(t, "README.md"), -1) {
		if strings.Contains(m[1], words) {
			return m[1]
		}
	}
	t.Fatalf("the README has no block with %q", words)
	return ""
}

func TestOnlyTheStandardLibraryAndNoNetwork(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		packages := shell(t, ".", "GOOS="+system+" go list -deps -f '{{.Standard}} {{.ImportPath}}' ./...")
		for line := range strings.Lines(packages) {
			if strings.HasPrefix(line, "true net") ||
				strings.HasPrefix(line, "false") != (line == "false contextbudget\n") {
				t.Errorf("%s: the build holds %s", system, line)
			}
		}
		if !strings.Contains(packages, "true os\n") {
			t.Errorf("%s: go list gave %q", system, packages)
		}
	}
}

func TestEveryRuleHasItsScenarioAndGolden(t *testing.T) {
	source, goldens, docs := readAll(t, "*.go"), readAll(t, "testdata/golden/*.json"), readAll(t, "docs/*.md")
	for _, c := range []struct {
		key, pattern string
		count        int
	}{{"rule", `(?:Rule:|rule[A-Z]\w+ =) +"([a-z-]+)"`, 10}, {"skipped", `\bskip[A-Z]\w+ += "([a-z-]+)"`, 11}} {
		found := regexp.MustCompile(c.pattern).FindAllStringSubmatch(source, -1)
		if len(found) < c.count {
			t.Errorf("found only %d of %s", len(found), c.pattern)
		}
		for _, m := range found {
			if !strings.Contains(goldens, fmt.Sprintf("%q: %q", c.key, m[1])) || !strings.Contains(docs, "`"+m[1]+"`") ||
				c.key == "rule" && !exists("testdata/script/rule-"+m[1]+".txtar") {
				t.Errorf("%s %s lacks a golden report, a scenario or its documentation", c.key, m[1])
			}
		}
	}
	for _, o := range options {
		if !strings.Contains(docs, "`--"+o.name) {
			t.Errorf("--%s is not documented", o.name)
		}
	}
}

// TestReadmeSession runs on a dependency: a real tree that go.sum keeps the same.
func TestReadmeSession(t *testing.T) {
	dir := strings.TrimSpace(shell(t, ".", "go list -m -f '{{.Dir}}' github.com/rogpeppe/go-internal"))
	shown, got := readmeBlock(t, "$ contextbudget"), ""
	for line := range strings.Lines(shown) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			got += line + shell(t, dir, command)
		}
	}
	if flag.Lookup("update").Value.String() == "true" {
		must(t, writeFile("README.md", strings.Replace(readAll(t, "README.md"), shown, got, 1)))
	} else if got != shown {
		t.Errorf("the README's session now prints:\n%s", got)
	}
	gate := "mkdir gate && cd gate && echo words >README.md && { " +
		strings.ReplaceAll(readmeBlock(t, "--strict"), "\n", " && ") + "echo passed; }"
	if out := shell(t, t.TempDir(), gate); !strings.HasSuffix(out, "passed\n") {
		t.Errorf("the README's gate printed:\n%s", out)
	}
}

// TestCoreAsSource follows the README in another module.
func TestCoreAsSource(t *testing.T) {
	here, err := os.Getwd()
	must(t, err)
	dir := tree(t, map[string]string{
		"data/a.txt": "text", "data/dist/b.js": "",
		"go.mod": "module example.com/user\ngo 1.25\n",
		"main.go": `package main
			import ("context"; "log"; "os"; "sync"; "example.com/user/budget")
			func main() {
				os.Chdir("data")
				var calls sync.WaitGroup
				for range 8 { calls.Go(func() {` + readmeBlock(t, "budget.Measure") + `}) }
				calls.Wait()
			}`,
	})
	copyCore := strings.ReplaceAll(readmeBlock(t, "package budget"), "../contextbudget",
		shellWords(filepath.ToSlash(here)))
	got, want := shell(t, dir, copyCore+"go vet ./... && go run ."),
		shell(t, dir, "cd data && contextbudget budget --json")
	if got != strings.Repeat(want, 8) || want == "" {
		t.Errorf("the copy printed\n%s\nand the command\n%s", got, want)
	}
}

// TestWholeAsSource follows the README in another module, with the race detector if
// this machine has one.
func TestWholeAsSource(t *testing.T) {
	here, err := os.Getwd()
	must(t, err)
	dir := tree(t, map[string]string{
		"data/a.py": "def retry():\n    return timeout\n", "data/b.py": "timeout = 3\n",
		"go.mod": "module example.com/user\ngo 1.25\n",
		"main.go": `package main
			import ("bytes"; "context"; "os"; "sync"; "example.com/user/contextbudget")
			func main() {
				os.Chdir("data")
				ctx := context.Background()
				var calls sync.WaitGroup
				for range 8 { calls.Go(func() {
					var text bytes.Buffer
					` + readmeBlock(t, "contextbudget.Run") + `
					if status == 0 { os.Stdout.Write(text.Bytes()) }
				}) }
				calls.Wait()
			}`,
	})
	copyAll := strings.ReplaceAll(readmeBlock(t, "package contextbudget"), "../contextbudget", shellWords(filepath.ToSlash(here)))
	got := shell(t, dir, copyAll+`go vet ./... && go run -race="$(go env CGO_ENABLED)" .`)
	want := shell(t, dir, "cd data && contextbudget plan --need 'retry on timeout' --budget 20k --emit text")
	if got != strings.Repeat(want, 8) || !strings.Contains(want, "def retry") {
		t.Errorf("the copy printed\n%s\nand the command\n%s", got, want)
	}
}

// TestWorkflow runs the steps of the workflow in docs/ci.md on a pull request that
// grows AGENTS.md by a twentieth, and on one that grows it by a half. Claude Code has
// a file of its own, so it takes another agent to see that.
func TestWorkflow(t *testing.T) {
	needGit(t)
	here, err := os.Getwd()
	must(t, err)
	var steps string
	for _, m := range regexp.MustCompile(`(?m)^ +- run: \|?(.*(?:\n {10}.*)*)`).FindAllStringSubmatch(readAll(t, "docs/ci.md"), -1) {
		steps += "sh -ec " + shellWords(m[1]) + " && "
	}
	for lines, want := range map[int]string{105: "passed\n", 150: "failed\n"} {
		const line = "Keep functions short.\n"
		dir := tree(t, map[string]string{"origin/CLAUDE.md": line, "origin/AGENTS.md": strings.Repeat(line, 100),
			"new": strings.Repeat(line, lines)})
		out := shell(t, dir, `
			export GIT_CONFIG_GLOBAL=/dev/null GOBIN="$PWD/bin" GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY="$PWD/summary" PATH="$PWD/bin:$PATH"
			(cd origin && git init -b main && git add . && git -c user.name=Test -c user.email=test@example.invalid commit -m Start) &&
			git clone origin work && cd work && mkdir tools && ln -s `+shellWords(here)+` tools/contextbudget && cp ../new AGENTS.md &&
			`+steps+`echo passed || echo failed
			test -x "$GOBIN/contextbudget" && cat "$GITHUB_STEP_SUMMARY"`)
		log, summary, isWanted := strings.Cut(out, want)
		const row = "| `AGENTS.md` | "
		if !isWanted || !strings.Contains(log, row) || !strings.Contains(summary, row) || strings.Contains(log, "It grew by") != (lines == 150) {
			t.Errorf("with %d lines:\n%s", lines, out)
		}
	}
}

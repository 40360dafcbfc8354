//go:build integration

// Tests that run the Go toolchain on the source. They are slow, so plain "go test" leaves
// them out. .ci/run runs them, as does "go test -tags integration".

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyTheStandardLibraryAndNoNetwork(t *testing.T) {
	t.Parallel()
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

// TestCoreAsSource copies the counting core into another module with the README's
// command, and runs the README's example there from eight goroutines.
func TestCoreAsSource(t *testing.T) {
	t.Parallel()
	here, err := os.Getwd()
	must(t, err)
	dir := tree(t, map[string]string{
		"data/a.txt": "text", "data/dist/b.js": "",
		"go.mod": "module example.com/user\ngo 1.25\n",
		"main.go": `package main
			import ("context"; "fmt"; "log"; "os"; "sync"; "example.com/user/budget")
			func main() {
				os.Chdir("data")
				var calls sync.WaitGroup
				for range 8 { calls.Go(func() {` + readmeBlock(t, "budget.Measure") + `}) }
				calls.Wait()
			}`,
	})
	copyCore := strings.ReplaceAll(readmeBlock(t, "package budget"), "../contextbudget",
		shellWords(filepath.ToSlash(here)))
	inQuestion, _ := Count("How long is this?", "opus")
	inTree, _ := Count("text", "opus")
	got, want := shell(t, dir, copyCore+"go vet ./... && go run ."), fmt.Sprintln(inQuestion, inTree)
	if got != strings.Repeat(want, 8) || inTree == 0 {
		t.Errorf("the copy printed\n%s\nand the original\n%s", got, want)
	}
}

// TestWholeAsSource copies the whole package into another module with the README's
// command, and runs the README's example there, under the race detector if cgo is enabled.
func TestWholeAsSource(t *testing.T) {
	t.Parallel()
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

// TestWorkflow runs the steps of the workflow in docs/ci.md on two pull requests, which
// grow AGENTS.md by 5% and by 50%. Claude Code reads CLAUDE.md instead, so the workflow
// sees the growth only if it checks another agent too.
func TestWorkflow(t *testing.T) {
	t.Parallel()
	requireGit(t)
	here, err := os.Getwd()
	must(t, err)
	var steps string
	for _, m := range regexp.MustCompile(`(?m)^ +- run: \|?(.*(?:\n {10}.*)*)`).FindAllStringSubmatch(readAll(t, "docs/ci.md"), -1) {
		steps += "sh -ec " + shellWords(m[1]) + " && "
	}
	depth := regexp.MustCompile(`fetch-depth: (\d+)`).FindStringSubmatch(readAll(t, "docs/ci.md"))[1]
	for lines, want := range map[int]string{105: "passed\n", 150: "failed\n"} {
		const line = "Keep functions short.\n"
		dir := tree(t, map[string]string{"origin/CLAUDE.md": line, "origin/AGENTS.md": strings.Repeat(line, 100),
			"new": strings.Repeat(line, lines)})
		// This imitates a job that is run again after main has grown as much as the pull request.
		// Such a job checks out its original merge commit.
		out := shell(t, dir, `
			export GIT_CONFIG_GLOBAL=/dev/null GOBIN="$PWD/bin" GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY="$PWD/summary" PATH="$PWD/bin:$PATH"
			(cd origin && git init -b main && git config user.name Test && git config user.email test@example.invalid &&
				git add . && git commit -m Start && git checkout -b change && cp ../new AGENTS.md && git commit -am Change &&
				git checkout -b merged main && git merge --no-ff -m Merge change &&
				git checkout main && cp ../new AGENTS.md && git commit -am Later) &&
			git clone --depth `+depth+` --no-single-branch --branch merged "file://$PWD/origin" work &&
			cd work && mkdir tools && ln -s `+shellWords(here)+` tools/contextbudget &&
			`+steps+`echo passed || echo failed
			test -x "$GOBIN/contextbudget" && cat "$GITHUB_STEP_SUMMARY"`)
		log, summary, isWanted := strings.Cut(out, want)
		const row = "| `AGENTS.md` | "
		if !isWanted || !strings.Contains(log, row) || !strings.Contains(summary, row) || strings.Contains(log, "The total grew by") != (lines == 150) {
			t.Errorf("with %d lines:\n%s", lines, out)
		}
		if strings.Contains(out, "Gemini CLI") {
			t.Errorf("an agent with no files has a report:\n%s", out)
		}
	}
}

// Tests of what the compiler does not check: the README, the coverage of scenarios and
// docs, compatibility with releases, and the dependencies between files.

package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// shell runs a script and returns its output. Status 1 with nothing on stderr means
// over budget, and is not a failure.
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

// readAll concatenates the files that match a glob, except Go test files.
func readAll(t testing.TB, pattern string) (text string) {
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
	for _, m := range regexp.MustCompile("(?s)````\\w+\n(.*?)````|```\\w+\n(.*?)```").FindAllStringSubmatch(readAll(t, "README.md"), -1) {
		if strings.Contains(m[1]+m[2], words) {
			return m[1] + m[2]
		}
	}
	t.Fatalf("the README has no block with %q", words)
	return ""
}

func TestEveryRuleHasItsScenarioAndGolden(t *testing.T) {
	source, goldens, docs := readAll(t, "*.go"), readAll(t, "testdata/golden/*.json"), readAll(t, "docs/*.md")
	for _, c := range []struct {
		key, pattern string
		count        int
	}{{"rule", `(?:Rule:|rule[A-Z]\w+ +=) +"([a-z-]+)"`, 10}, {"skipped", `\bskip[A-Z]\w+ += "([a-z-]+)"`, 11}} {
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
	for _, o := range optionsOf(&request{}) {
		if !strings.Contains(docs, "`--"+o.name) {
			t.Errorf("--%s is not documented", o.name)
		}
	}
}

func TestEveryExitStatusHasItsScenario(t *testing.T) {
	scenarios := readAll(t, "testdata/script/*.txtar")
	for _, c := range sortedKeys(aboutCommands) {
		for _, status := range []int{exitWithin, exitOver, exitError} {
			isPossible := c != "mcp" || status != exitOver // a server has no verdict
			if isPossible && !strings.Contains(scenarios, fmt.Sprintf("\nstatus %d contextbudget %s", status, c)) {
				t.Errorf("no scenario has %s end with status %d", c, status)
			}
		}
	}
}

// TestEveryExitStatusHasItsGoldenReport looks in the scenarios for each way that a command
// with --json can end. The check must be on the line after the command.
func TestEveryExitStatusHasItsGoldenReport(t *testing.T) {
	scenarios := readAll(t, "testdata/script/*.txtar")
	const golden, onlyMessage = `golden \S+\.json$`, `! stdout \.\nstderr '.+'$`
	accepts := func(c, flag string) bool {
		return slices.Contains(strings.Fields(optionNamed(&request{}, flag).commands), c)
	}
	jsonCommands := filter(sortedKeys(aboutCommands), func(c string) bool { return accepts(c, "json") })
	if len(jsonCommands) == 0 {
		t.Fatal("no command accepts --json")
	}
	for _, c := range jsonCommands {
		for _, ending := range []struct {
			status      int
			check, want string
			isPossible  bool
		}{
			{exitWithin, golden, "golden NAME.json", true},
			{exitOver, golden, "golden NAME.json", true},
			{exitError, golden, "golden NAME.json", accepts(c, "strict")}, // --strict fails after the report
			{exitError, onlyMessage, "! stdout . and then stderr 'MESSAGE'", true},
		} {
			run := fmt.Sprintf("status %d contextbudget %s", ending.status, c)
			pattern := regexp.MustCompile(`(?m)^` + run + `( .*)? --json( .*)?\n` + ending.check)
			if ending.isPossible && !pattern.MatchString(scenarios) {
				t.Errorf("no scenario has \"%s --json\" followed by: %s", run, ending.want)
			}
		}
	}
}

// consoleBlock matches a terminal session in the manual, and captures its lines.
var consoleBlock = regexp.MustCompile("(?ms)^````console\n(.*?)^````$|^```console\n(.*?)^```$")

// TestManualExamples checks the terminal sessions in the README and in docs. Their commands run in the
// source of a dependency, which is a real tree that go.sum keeps from changing.
func TestManualExamples(t *testing.T) {
	t.Parallel()
	dir := strings.TrimSpace(shell(t, ".", "go list -m -f '{{.Dir}}' github.com/rogpeppe/go-internal"))
	pages, err := filepath.Glob("docs/*.md")
	must(t, err)
	for _, name := range append(pages, "README.md") {
		shown := readAll(t, name)
		got := consoleBlock.ReplaceAllStringFunc(shown, func(block string) string {
			lines := strings.SplitAfter(block, "\n")
			rerun := lines[0]
			for _, line := range lines {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					command = strings.Replace(command, "testdata/example", shellWords(realPath("testdata/example")), 1)
					rerun += line + shell(t, dir, command)
				}
			}
			return rerun + lastItem(lines)
		})
		switch {
		case !consoleBlock.MatchString(firstBytes(shown, 3000)) && name != "docs/development.md":
			t.Errorf("%s does not open with a command and its output", name)
		case flag.Lookup("update").Value.String() == "true":
			must(t, writeFile(name, got))
		case got != shown:
			t.Errorf("an example in %s is out of date: run go test -update, and read the diff", name)
		}
	}
}

func TestReadmeGate(t *testing.T) {
	t.Parallel()
	gate := "mkdir gate && cd gate && echo words >README.md && { " +
		strings.ReplaceAll(readmeBlock(t, "--strict"), "\n", " && ") + "echo passed; }"
	if out := shell(t, t.TempDir(), gate); !strings.HasSuffix(out, "passed\n") {
		t.Errorf("the README's gate printed:\n%s", out)
	}
}

// A checkedPackage is this package without its tests, type-checked.
type checkedPackage struct {
	*types.Package
	positions *token.FileSet
	files     map[string]*ast.File
	uses      map[*ast.Ident]types.Object
}

var checkPackage = sync.OnceValues(func() (*checkedPackage, error) {
	dir, err := build.ImportDir(".", 0)
	if err != nil {
		return nil, err
	}
	p := &checkedPackage{
		positions: token.NewFileSet(),
		files:     map[string]*ast.File{},
		uses:      map[*ast.Ident]types.Object{},
	}
	for _, name := range dir.GoFiles {
		p.files[name], err = parser.ParseFile(p.positions, name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
	}
	config := types.Config{Importer: importer.Default()}
	files := slices.Collect(maps.Values(p.files))
	p.Package, err = config.Check("main", p.positions, files, &types.Info{Uses: p.uses})
	return p, err
})

func (p *checkedPackage) fileOf(pos token.Pos) string { return p.positions.Position(pos).Filename }

// exported returns a line for each exported name, field and method.
func (p *checkedPackage) exported() (lines []string) {
	describe := func(format string, args ...any) {
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf(format, args...), "main.", ""))
	}
	for _, name := range p.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := p.Scope().Lookup(name).(type) {
		case *types.Const:
			describe("%v = %v", object, object.Val())
		case *types.TypeName:
			fields := object.Type().Underlying().(*types.Struct)
			open := 0
			for i := range fields.NumFields() {
				if field := fields.Field(i); field.Exported() {
					describe("field %s.%s %v `%s`", name, field.Name(), field.Type(), fields.Tag(i))
					open++
				}
			}
			// Callers may compare structs or use unkeyed literals, so a new field can break them.
			if types.Comparable(fields) {
				describe("type %s is comparable", name)
			}
			if open == fields.NumFields() {
				describe("type %s is %v", name, fields)
			}
			for method := range object.Type().(*types.Named).Methods() {
				if method.Exported() {
					describe("%v", method)
				}
			}
		default:
			describe("%v", object)
		}
	}
	return lines
}

func TestReleasedNamesStay(t *testing.T) {
	t.Parallel()
	p, err := checkPackage()
	must(t, err)
	now := p.exported()
	released := strings.Split(strings.TrimSpace(readAll(t, "testdata/released/api-*.txt")), "\n")
	for _, line := range released {
		if !slices.Contains(now, line) && !strings.HasPrefix(line, "type Counts is struct") { // it has gained Kinds
			t.Errorf("released, and now gone: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(released, line) && !strings.HasSuffix(line, "is comparable") {
			t.Errorf("names are permanent, so list this in testdata/released: %s", line)
		}
	}
}

// TestReleasedKeysStay repeats the commands that made the reports in testdata/released,
// on the same tree. Every saved key must still be printed, in the same order.
func TestReleasedKeysStay(t *testing.T) {
	t.Parallel()
	dir := tree(t, map[string]string{
		"CLAUDE.md": strings.Repeat("word", 100), "src/a.go": strings.Repeat("word", 200),
		"docs/b.md": strings.Repeat("word", 50), "logo.png": "\x00", ".git/HEAD": "",
	})
	key := regexp.MustCompile(`(?m)^ *"[^"]*":`)
	for saved, command := range map[string]string{
		"budget-0.1.0":           "budget --json",
		"budget-list-0.1.0":      "budget --json --list --limit docs/=1k",
		"session-0.1.0":          "session --json",
		"plan-0.1.0":             "plan --json --list --estimator chars --budget 330",
		"budget-baseline-0.2.0":  "budget --json --list --limit /CLAUDE.md=2k --limit docs/=1500 --baseline .",
		"session-baseline-0.2.0": "session --json --list --baseline .",
		"budget-list-0.4.0":      "budget --json --list",
		"session-list-0.4.0":     "session --estimator chars --json --list",
		"plan-0.4.0":             "plan --json --list --estimator chars --budget 330",
	} {
		rest := key.FindAllString(shell(t, dir, "contextbudget "+command), -1)
		for _, want := range key.FindAllString(readAll(t, "testdata/released/"+saved+".json"), -1) {
			i := slices.Index(rest, want)
			if i < 0 {
				t.Fatalf("%s lacks the key %s, or has moved it", command, want)
			}
			rest = rest[i+1:]
		}
	}
}

// layers lists the beginnings of file names from the lowest layer up. The first
// layer is the core that the README has people copy.
var layers = [][]string{
	{"scan.go", "report.go", "kind.go", "ignore.go", "estimate.go", "estimate_table.go"},
	{"lists", "strings", "words", "wording", "markdown", "input", "rpc", "git", "tuning"},
	{"source", "secret"},
	{"search"},
	{"find", "plan", "session", "baseline"},
	{"print", "main", "flags", "request", "help", "command", "mcp", "doc.go"},
}

func layerOf(file string) int {
	return slices.IndexFunc(layers, func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(file, name) })
	})
}

func TestFilesUseOnlyWhatIsBelowThem(t *testing.T) {
	p, err := checkPackage()
	must(t, err)
	uses := map[string]map[string]string{} // one name for each pair of files
	for name, file := range p.files {
		uses[name] = map[string]string{}
		if layerOf(name) < 0 || len(file.Comments) == 0 || file.Comments[0].Pos() > file.Package {
			t.Errorf("%s is on no layer, or does not open by saying its job", name)
		}
	}
	for use, object := range p.uses {
		from, to := p.fileOf(use.Pos()), p.fileOf(object.Pos())
		if object.Pkg() == p.Package && from != to {
			uses[from][to] = object.Name()
		}
	}
	for from, used := range uses {
		for to, name := range used {
			if layerOf(to) > layerOf(from) {
				t.Errorf("%s uses %s from %s, a layer above it", from, name, to)
			}
		}
	}
	// Take away the files that use none of the rest. Only a circle stops that.
	for before := 0; before != len(uses); {
		before = len(uses)
		maps.DeleteFunc(uses, func(_ string, used map[string]string) bool {
			maps.DeleteFunc(used, func(to, _ string) bool { return uses[to] == nil })
			return len(used) == 0
		})
	}
	if len(uses) > 0 {
		t.Errorf("these files are in a circle, or above one: %v", uses)
	}
}

package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/sebdah/goldie/v2"
)

// programs are the test programs that a scenario can run, besides the programs in $PATH.
var programs = map[string]func(){"contextbudget": main, "call": callTool, "ask": callTool, "fake-server": fakeServer}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

// TestScripts runs the scenarios. docs/development.md describes their commands.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		ContinueOnError:     true,
		UpdateScripts:       flag.Lookup("update").Value.String() == "true", // goldie's flag
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			env.Setenv("VERSION", version)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCmd,
			"golden": goldenCmd, "put": putCmd, "json": jsonCmd},
	})
}

// status CODE PROGRAM ARG... runs a program, and fails unless it exits with that status.
func statusCmd(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err, exit := ts.Exec(args[1], args[2:]...), (*exec.ExitError)(nil); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// versionField matches the current version as the value of a "version" key, also in
// JSON that is quoted inside JSON. The same digits anywhere else belong to a test's data.
var versionField = regexp.MustCompile(`("version\\?": ?\\?")` + regexp.QuoteMeta(version) + `(\\?")`)

// golden NAME compares the last stdout with testdata/golden/NAME. The version is
// replaced by <version>, so that a release changes no golden.
func goldenCmd(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value("t").(testing.TB)
	stdout := versionField.ReplaceAllString(ts.ReadFile("stdout"), "${1}<version>${2}")
	goldie.New(t, goldie.WithFixtureDir(filepath.Join("testdata", "golden")),
		goldie.WithNameSuffix("")).Assert(t, args[0], []byte(stdout))
}

// json PATH VALUE... checks the value at each path in the last stdout, as in
// "json plan.readFirst.0.path a.go". A * stands for every element of a list, and a
// missing key has the value "absent".
func jsonCmd(ts *testscript.TestScript, _ bool, args []string) {
	dec := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout")))
	dec.UseNumber()
	var top any
	ts.Check(dec.Decode(&top))
	for pair := range slices.Chunk(args, 2) {
		if got := jsonAt(top, pair[0]); got != pair[1] {
			ts.Fatalf("%s is %s, want %s", pair[0], got, pair[1])
		}
	}
}

// jsonAt returns the value at a dotted path. The values of several elements are joined by spaces.
func jsonAt(value any, path string) string {
	key, rest, _ := strings.Cut(path, ".")
	switch value := value.(type) {
	case nil:
		return "absent"
	case map[string]any:
		if whole, ok := value[path]; ok { // a key with dots in it
			return jsonAt(whole, "")
		}
		return jsonAt(value[key], rest)
	case []any:
		var values []string
		for i, element := range value {
			if key == "" || key == "*" || key == strconv.Itoa(i) {
				values = append(values, jsonAt(element, rest))
			}
		}
		return strings.Join(values, " ")
	}
	return fmt.Sprint(value)
}

// put NAME [TEXT COUNT]... writes a file in which each TEXT is repeated COUNT times. The
// last COUNT defaults to 1. NAME and TEXT take Go's escapes. If NAME holds %d, the next
// argument is a number of files to write, and %d in NAME and TEXT becomes each file's index.
func putCmd(ts *testscript.TestScript, _ bool, args []string) {
	unquote := func(s string) string {
		s, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
		ts.Check(err)
		return s
	}
	number := func(s string) int {
		n, err := strconv.Atoi(s)
		ts.Check(err)
		return n
	}
	name, files, args := unquote(args[0]), 1, args[1:]
	if strings.Contains(name, "%d") {
		files = number(args[0])
		args = args[1:]
	}
	var content string
	for args = append(args, "1"); len(args) >= 2; args = args[2:] {
		content += strings.Repeat(unquote(args[0]), number(args[1]))
	}
	content = withNoise(content)
	for i := range files {
		fill := strings.NewReplacer("%d", strconv.Itoa(i)).Replace
		ts.Check(writeFile(ts.MkAbs(fill(name)), fill(content)))
	}
}

var noiseMark = regexp.MustCompile(`<noise (\d+)>`)

// withNoise replaces each <noise N> with N seeded random letters and digits, so that
// tests can make strings that look like API keys without the repository holding any.
func withNoise(text string) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789"
	rng := rand.New(rand.NewPCG(1, 1))
	return noiseMark.ReplaceAllStringFunc(text, func(mark string) string {
		n, _ := strconv.Atoi(noiseMark.FindStringSubmatch(mark)[1])
		noise := make([]byte, n)
		for i := range noise {
			noise[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(noise)
	})
}

func writeFile(name, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666))
}

// tree writes files into a new directory.
func tree(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		must(t, writeFile(filepath.Join(dir, name), content))
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// answer runs a command line in this process, and returns its result before rendering.
func answer(t testing.TB, args ...string) *document {
	t.Helper()
	req, err := parseArgs(args)
	must(t, err)
	doc, err := makeDocument(t.Context(), *req)
	must(t, err)
	return doc
}

// runInProcess runs a command in this process, and returns what it would print.
func runInProcess(t testing.TB, args ...string) output {
	t.Helper()
	req, err := parseArgs(args)
	must(t, err)
	out, err := runCommand(t.Context(), *req)
	must(t, err)
	return out
}

// counted returns the paths of the files in a report's total.
func counted(r *Report) (paths []string) {
	for _, e := range filter(r.entries, func(e *Entry) bool { return e.Skipped == "" }) {
		paths = append(paths, e.Path)
	}
	return paths
}

func shellWords(words ...string) string { return strings.Join(mapped(words, shellQuote), " ") }

// Tests of scanning, of ignore patterns, and of the classification of files.

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

func TestVanishedEntriesAreUnreadable(t *testing.T) {
	dir := tree(t, map[string]string{"a.txt": "text", "b.tmp": "", "churn/c.tmp": "", "z.txt": "text"})
	// The only worker opens a.txt after everything is listed, and before it opens any other
	// file.
	vanish := func(*Entry) func(*input) {
		os.Remove(filepath.Join(dir, "b.tmp"))
		os.RemoveAll(filepath.Join(dir, "churn"))
		return func(*input) {}
	}
	r, err := measure(t.Context(), scanConfig{Options: Options{Paths: []string{dir}}, workers: 1, watch: vanish})
	must(t, err)
	if got := fmt.Sprint(counted(r), r.Counts.Skipped); got != "[a.txt z.txt] map[unreadable:2]" {
		t.Error(got)
	}
}

func TestEntryLimitIsMetBeforeAnyFileIsRead(t *testing.T) {
	o := Options{Paths: []string{tree(t, map[string]string{"a": "", "d/b": ""})}}
	for limit, wantRead := range map[int64]int64{3: 2, 2: 0} {
		var read atomic.Int64
		count := func(*Entry) func(*input) {
			read.Add(1)
			return func(*input) {}
		}
		_, err := measure(t.Context(), scanConfig{Options: o, entryLimit: limit, watch: count})
		if strings.Contains(fmt.Sprint(err), "limit of 2 entries") != (limit == 2) || read.Load() != wantRead {
			t.Errorf("3 entries, and a limit of %d: %v, after reading %d", limit, err, read.Load())
		}
	}
}

func TestTooDeepIsUnreadable(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the limit differs elsewhere")
	}
	dir := tree(t, map[string]string{"a.txt": "text"})
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	must(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 200)+"/", 25), 0o777))
	if c := answer(t, "budget", dir).Counts; c.Files != 1 || c.Skipped[skipUnreadable] != 1 {
		t.Errorf("%+v", c)
	}
}

func TestStreams(t *testing.T) {
	// The emoji is cut by the end of the first chunk, and reads come short.
	text := strings.Repeat("a", chunkSize-2) + "🌲b"
	r, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: iotest.HalfReader(strings.NewReader(text))})
	must(t, err)
	if r.Counts.TotalChars != chunkSize+1 || r.Counts.TotalBytes != chunkSize+3 {
		t.Errorf("%+v", r.Counts)
	}
	broken := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: broken}); !errors.Is(err,
		io.ErrClosedPipe) {
		t.Errorf("a broken stream gave %v", err)
	}
}

func TestMeasureRefuses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := Measure(ctx, Options{}); r != nil || err != context.Canceled {
		t.Errorf("a cancelled scan gave %v", err)
	}
	for _, o := range []Options{{Budget: -1}, {Top: -1}, {Estimator: "exact"}, {Scale: 11}, {Limits: []Limit{{}}}} {
		if _, err := Measure(t.Context(), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestReportIsTheSameWithAnyNumberOfWorkers(t *testing.T) {
	files := map[string]string{}
	for i := range 2000 {
		files[fmt.Sprintf("d%d/f%d.e%d", i%600, i, i%7)] = strings.Repeat("火", i%50)
	}
	o := Options{Paths: []string{tree(t, files)}, List: true, Budget: 20000}
	want, err := Measure(t.Context(), o)
	must(t, err)
	if want.Counts.Files != 2000 || want.Findings[0].Rule != "likely-over" {
		t.Fatalf("the report lacks files or its finding: %s", want.Summary)
	}
	for _, workers := range []int{1, 2, 16} {
		// Each worker waits until all workers hold a file, so they overlap even on one core.
		var arrived atomic.Int64
		all := make(chan struct{})
		barrier := func(*Entry) func(*input) {
			if arrived.Add(1) == int64(workers) {
				close(all)
			}
			<-all
			return func(*input) {}
		}
		got, err := measure(t.Context(), scanConfig{Options: o, workers: workers, watch: barrier})
		must(t, err)
		if !bytes.Equal(got.JSON(), want.JSON()) {
			t.Errorf("with %d workers the report differs", workers)
		}
	}
}

func TestCancelEndsABlockedStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	blocked := readerFunc(func([]byte) (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, io.EOF
	})
	if _, err := Measure(ctx, Options{Paths: []string{"-"}, Stdin: blocked}); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestWhatWindowsCallsIrregularIsAFile(t *testing.T) {
	if !isRegular(fs.ModeIrregular|0o666) || isRegular(fs.ModeIrregular|fs.ModeDir) || isRegular(fs.ModeNamedPipe) {
		t.Error("a cloud drive's file must be one, and its folder or a pipe must not")
	}
}

var patternCases = []struct{ pattern, match, miss string }{
	{"a", "x/a/b", "ab"},
	{"/a", "a", "x/a"},
	{"a/b", "a/b", "x/a/b"},
	{"a/", "x/a/b", "x/a"},
	{" a", " a", "a"},
	{"a  ", "a", "a "},
	{`a\  `, "a ", "a"},
	{`a\\ `, `a\`, `a\ `},
	{"a\t", "a\t", "a"},
	{`\#a`, "#a", "a"},
	{`\!a`, "!a", "a"},
	{"#a", "", "#a"},
	{`a\`, "", `a\`},
	{"a*c", "abbc", "ab/c"},
	{"a?", "ab", "aé"},
	{"a??", "aé", "ab"},
	{"[!0-9]", "a", "5"},
	{"[^a]", "b", "a"},
	{"[]a]", "]", "b"},
	{"[a-]", "-", "b"},
	{"[a-c-e]", "-", "d"},
	{`[\]-\_]`, "^", `\`},
	{"[z-a]", "z", "m"},
	{"[[:upper:][:digit:]]", "7", "a"},
	{"[[:digit]", "[", "7"},
	{"[[:nope:]]", "", "n"},
	{"a[", "", "a["},
	{"x/a[/]b", "", "x/a/b"},
	{"x/**", "x/y/z", "x"},
	{"x/**/", "x/y/z", "x/y"},
	{"**/a/b", "a/a/a/b", "a/x/b"},
	{"a/**/b/c", "a/b/b/c", "a/b/x/c"},
	{"a/***/b", "a/b", "ab"},
	{"a**/b", "axb/b", "ax/y/b"},
	{"?a**/b", "xay/b", "xa/y/b"},
	{"x/a**b", "x/acb", "x/a/b"},
	{strings.Repeat("*a", 40) + "[b]", strings.Repeat("a", 200) + "b", strings.Repeat("a", 200)},
	{strings.Repeat("**/a/", 40) + "[b]", strings.Repeat("a/", 90) + "b", strings.Repeat("a/", 90) + "c"},
}

func TestPatterns(t *testing.T) {
	for _, c := range patternCases {
		set := compilePatterns([]string{c.pattern})
		if c.match != "" && !set.covers(c.match, 0, false) || set.covers(c.miss, 0, false) {
			t.Errorf("%q should match %q and not %q", c.pattern, c.match, c.miss)
		}
	}
}

func FuzzPattern(f *testing.F) {
	for _, c := range patternCases {
		f.Add(c.pattern, c.match)
	}
	f.Fuzz(func(t *testing.T, line, name string) {
		// The map lookup and the shortcuts must agree with matchPath.
		p := parsePattern(line, 0)
		if p != nil && name != "" && !strings.HasPrefix(name, "/") {
			subject := name
			if !p.anchored {
				subject = name[strings.LastIndex(name, "/")+1:]
			}
			want := p.isLiteral() && p.text == subject || !p.isLiteral() && matchPath(p.parts, subject)
			if got := compilePatterns([]string{line}).lastMatch(name, 0, true) != nil; got != want {
				t.Errorf("%q on %q: %v, but the plain matcher says %v", line, name, got, want)
			}
		}
		if name != "" && !strings.ContainsAny(name, "/\n\x00") {
			lines, err := patternLines("\n" + quotePattern(name))
			must(t, err)
			quoted := compilePatterns(lines)
			if !quoted.matches(name, 0, false) || quoted.matches(name+"x", 0, false) {
				t.Errorf("%q does not spell %q", quotePattern(name), name)
			}
		}
	})
}

// gitKeeps returns the files in a new repository at dir that git does not ignore.
func gitKeeps(t *testing.T, dir string, flags ...string) []string {
	var out []byte
	for _, args := range [][]string{{"init", "--quiet", "--template="},
		append([]string{"ls-files", "-coz"}, flags...)} {
		cmd := exec.Command("git", args...)
		cmd.Dir = dir
		cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + filepath.Join(dir, "none")}
		var err error
		out, err = cmd.Output()
		must(t, err)
	}
	return slices.Sorted(strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }))
}

func requireGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs git, and a file system that takes any name")
	}
}

func TestIgnoreAgreesWithGit(t *testing.T) {
	requireGit(t)
	t.Run("exact case", func(t *testing.T) { compareIgnoreWithGit(t, false) })
	t.Run("any case", func(t *testing.T) { compareIgnoreWithGit(t, true) })
}

func compareIgnoreWithGit(t *testing.T, ignoreCase bool) {
	names := []string{"a", "b", "ab", "a.o", "B", "7", "é", " a", "a ", "[a]", "*", "#a", "!a", `\`, "-", "]"}
	pieces := append(strings.Fields(`a a b * * * ? ?? *.o [ab] [!a] [^0-9] [a-c] []-] [c-a] [-a] [!]a] [a/b] [é] [!é] [\]] [[:x:]] [!] [a-\\] [[:upper:]] [[:punct:]] [[:space:]] [ \* \[a] \# \! \\ \ é`), `\ `, " ")
	if ignoreCase {
		names = append(names, "A", "aB", "A.O", "É", "_", "Z")
		pieces = append(pieces, strings.Fields(`A B É *.O \A \a [A] [!A] [A-B] [!A-B] [B-A] [A-B-] [Z-a] [0-A] [A-é] [\A-\B] [!-A] [[:lower:]] [![:upper:]]`)...)
	}
	settings := func(string) gitSettings { return gitSettings{ignoreCase: ignoreCase} }
	ignored := 0
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 1))
		choose := func(from ...string) string { return from[rng.IntN(len(from))] }
		rules := func() string {
			text := choose("", "", "\uFEFF")
			for range 1 + rng.IntN(5) {
				var parts []string
				for range 1 + rng.IntN(3)*rng.IntN(2) {
					part := choose(pieces...) + choose("", "", choose(pieces...), "**")
					part = regexp.MustCompile(`\*+`).ReplaceAllString(part, "*") // git's versions differ on "a**/b"
					parts = append(parts, choose(part, part, part, choose(names...), "**"))
				}
				text += choose("", "", "!") + choose("", "", "/") + strings.Join(parts, "/") +
					choose("", "", "", "/", "  ") + choose("\n", "\r\n")
			}
			return text
		}
		dir := tree(t, map[string]string{".gitignore": rules(), ".git/info/exclude": rules()})
		for range 40 {
			name := dir
			for range rng.IntN(4) {
				name += "/" + choose(choose(names[:3]...), choose(names...))
			}
			if rng.IntN(10) == 0 {
				writeFile(name+"/.gitignore", rules())
			}
			writeFile(name+"/"+choose(names...), "") // may fail if a directory has that name, which is harmless
		}
		must(t, writeFile(dir+"/.git/config", fmt.Sprintf("[core]\nignoreCase = %v\n", ignoreCase)))
		want := gitKeeps(t, dir, "--exclude-standard")
		r, err := measure(t.Context(), scanConfig{Options: Options{Paths: []string{dir}, Gitignore: true}, gitSettings: settings})
		must(t, err)
		ignored += r.Counts.Skipped[skipIgnored]
		if got := slices.Sorted(slices.Values(counted(r))); !slices.Equal(got, want) {
			top, _ := os.ReadFile(dir + "/.gitignore")
			t.Errorf("seed %d, top rules %q:\n got %q\nwant %q", seed, top, got, want)
		}
	}
	if ignored < 500 {
		t.Errorf("only %d entries were ignored, which proves little", ignored)
	}
}

func TestGeneratedHeaders(t *testing.T) {
	for text, want := range map[string]bool{
		"// Code generated by mockgen. DO NOT EDIT.\npackage a":                         true,
		"/*\n * Copyright\n *\n * This file is automatically generated.\n */\n":         true,
		"#!/bin/sh\n# Generated by the protocol buffer compiler.  DO NOT EDIT!\n":       true,
		"/* Generated by re2c 3.0 */\n":                                                 true,
		"/* A Bison parser, made by GNU Bison 3.8.2.  */\n":                             true,
		"// Generated by Wrangler by running `wrangler types`\n":                        true,
		"// Generated from Expr.g4 by ANTLR 4.13\n":                                     true,
		"// GENERATED CODE DO NOT EDIT\n":                                               true,
		"\"\"\"Auto-generated file names for uploads.\"\"\"\n":                          false,
		"#!/bin/sh\n# Generated files live in gen/: do not edit them.\n":                false,
		"<?php\n// @generated\n":                                                        true,
		"//------\r\n// <auto-generated>\r\n":                                           true,
		"\"\"\"Auto-generated by a tool.\"\"\"\n":                                       true,
		"package gen\n\nconst header = `\n// Code generated by gen. DO NOT EDIT.\n`":    false,
		"// This program writes \"Code generated by gen. DO NOT EDIT.\"\npackage main":  false,
		"# Generated by Django 5.0 on 2026-01-02\n":                                     false,
		"# Not all values are present in this\n# autogenerated file.\n":                 false,
		"/*\n * This file is generated by jOOQ.\n */\n":                                 true,
		"// This file was generated by the Gradle 'init' task.\n":                       false,
		"\"\"\"Orders.\n\nThis ID is auto-generated.\n\"\"\"\n":                         false,
		"/**\n * Numbers.\n *\n * Auto-generated by the database on insert.\n */\n":     false,
		"// Auto-generated by the frobnicator. Do not edit.\n":                          true,
		"// Auto-generated keys are returned by the driver.\n":                          false,
		"// Package ids checks that a value was generated here. Do not change it.\nx=1": false,
	} {
		if got := looksGenerated("file", []byte(text)); got != want {
			t.Errorf("looksGenerated(%q) = %v", text, got)
		}
	}
	if looksGenerated("a.md", []byte("# Generated files\n\n# Do not edit them\n")) {
		t.Error("a Markdown heading was read as a comment")
	}
	if looksGenerated("a.js", []byte("const logo = '"+strings.Repeat("QUJD", 2000)+"';\nfunction f() {}\n")) {
		t.Error("one long string made source minified")
	}
}

func TestKindsByName(t *testing.T) {
	for name, want := range map[string]kind{
		"UserTest.java": kindTest, "Latest.java": 0, "Tests/": kindTest, "a/testing/": 0, "test": 0,
		"com/example/": 0, "example/": kindExample, "go/doc/": 0, "CMakeLists.txt": 0, "notes.txt": kindDocs,
		"README.md": kindDocs | kindGuide, "a/README.md": kindDocs, "buf.gen.yaml": 0, "generated": 0,
		"prod.env": kindSecret, ".env.local": kindSecret | kindTooling,
		".env.local.example": kindTooling, ".env/": kindTooling,
		"credentials": kindSecret, "credentials/": 0, "keys.go": 0,
	} {
		path, isDir := strings.CutSuffix(name, "/")
		if got := kindsByName(path, isDir, 0) &^ (kindCode | kindManifest); got != want {
			t.Errorf("%s has kinds %b, want %b", name, got, want)
		}
	}
}

// A readerFunc adapts a function to [io.Reader].
type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

package main

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSectionsNest(t *testing.T) {
	prose := "# Title\n\n~~~sh\n# no\n```\n# nor this\n~~~\n\nUse\n---\nWords.\n\n\\section{More}\n"
	if got := spelled(sectionsIn(linesOf(prose, 0, 0))); got != "Title 1-11, Title.Use 9-11, More 13-13" {
		t.Error(got)
	}
}

func TestFormats(t *testing.T) {
	const diff = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a = 1\n+a = 2\n"
	routine := strings.Repeat("INFO worker sent its heartbeat to the queue\n", 200)
	for _, c := range []struct {
		name, body string
		from       provenance
		want       *format
	}{
		{"-", " a.py | 2 +-\n 1 file changed\n\n" + diff, fromUser, diffFormat},
		{"", "Please review the rate\n\n" + diff, asQuery, diffFormat},
		{"-", routine + diff, fromUser, logFormat},
		{"-", "a.c:3:3: error: too many arguments\n    3 |   stop(a, b);\n", fromUser, logFormat},
		{"-", "def f(x):\n    return x\n", fromUser, codeFormat},
		{"-", "id,price\n1,2\n", fromUser, dataFormat},
		{"", "The total is wrong\n\n```\n" + routine + "```\n", asQuery, proseFormat},
		{"", routine, asQuery, logFormat},
		{"notes", routine, fromProject, codeFormat},
		{"procs.sql", routine, fromUser, codeFormat},
		{"a.log", "def f(x):\n", fromProject, logFormat},
	} {
		if got := formatOf(c.name, c.body, c.from); got != c.want {
			t.Errorf("%s with %.40q is %s, want %s", c.name, c.body, got.kind, c.want.kind)
		}
	}
}

// FuzzSource reads any text in each format.
func FuzzSource(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a\n", "b"]}, {"source": null}]}`, uint8(0))
	f.Add("class A:\n  def (x) b(\n#define\npub(\n@a(\n\t/* `\n", uint8(1))
	f.Add("Title\n===\n```\n# a\n\\section*{}\n"+strings.Repeat("é", 900), uint8(2))
	f.Add("Mar 3 ERROR 0x1f\n\xff\xfe\r\n{\"msg\": 1}\n", uint8(3))
	f.Add("diff --git a/.env b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1 @@\n-a\n\\ No\n", uint8(5))
	f.Add("password=\"<<EOF\n-u a:b ://a:b@c PRIVATE KEY-\n", uint8(6))
	f.Fuzz(func(t *testing.T, body string, kind uint8) {
		name := []string{"a.ipynb", "a.py", "a.md", "a.log", "a.csv", "a.diff", "-", ""}[kind%8]
		r := &sourceReader{masker: newMasker("", 0, false), source: &source{path: name}, name: name, from: provenance(kind / 8 % 3), fits: func(string) bool { return kind < 128 }}
		r.add([]byte(body), true)
		if got := joined(r.lines); got != body && r.alterations == nil && !r.isMasked && r.format != notebookFormat && r.from != asQuery {
			t.Fatalf("the lines of %q make %q, with no note", body, got)
		}
		next := 1
		for _, s := range splitIntoChunks(r.source, false) {
			if s.first < next || s.size() < 1 || s.last > r.numIndexes {
				t.Errorf("the chunks of %q are %v", body, splitIntoChunks(r.source, false))
			}
			next = s.last + 1
		}
		for _, d := range r.symbols {
			if !r.all().holds(d.span) || !d.holds(span{d.head, d.head}) || d.name == "" {
				t.Errorf("%q defines %+v", body, d)
			}
		}
		shown := Result{Snippets: excerptsOf(pack(plainEstimator, ownSnippets(r.source, nil, []span{{2, 2}}), 200), false)}
		if out := shown.Markdown(); !utf8.ValidString(out) {
			t.Errorf("%q is shown as %q", body, out)
		}
	})
}

func TestFaultsThatALineDenies(t *testing.T) {
	for line, want := range map[string]float32{"2 errors": 1, "0 errors": 0, `"error": null`: 0, "ran src/error.go": 0} {
		if fault, _ := verdictOf(line); fault != want {
			t.Errorf("%q is %v of a fault, want %v", line, fault, want)
		}
	}
}

package main

import (
	"os"
	"strings"
	"testing"
)

func TestTerminalNumbersCode(t *testing.T) {
	r := &Result{
		Target: "shop", Query: "vat", Notes: []string{"A note."},
		Snippets: []Excerpt{{Path: "a.go", StartLine: 9, EndLine: 10, FileLines: 20, SHA256: "abc", Text: "vat(\r\n\t1)\n"}},
		Matches:  []Match{{Path: "b.go", Line: 3, Text: "vat(2)", Heading: "Uses of vat"}},
	}
	want := replyTitle + "shop\nChosen for: vat\n\n" +
		"## a.go:9-10 (of 20 lines, sha256 abc)\n     9  vat(\n    10  \t1)\n\n" +
		"## Uses of vat (1 line in 1 file)\nb.go\n 3: vat(2)\n\n## Not shown\nA note.\n"
	if got := (&terminal{}).render(r); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	coloured := (&terminal{hasColour: true}).render(r)
	if stripANSI(coloured) != want || !strings.Contains(coloured, "\x1b[1;36m## Not shown\x1b[0m\n") {
		t.Errorf("with colour, got %q", coloured)
	}
}

func TestTerminalEscapesControls(t *testing.T) {
	const text = "a\x1b[2J\u009b\x9b\r\a\u202eb"
	got := (&terminal{}).render(&Result{
		Target: text, Query: text, Notes: []string{text},
		Snippets: []Excerpt{{Path: text, StartLine: 1, EndLine: 1, Within: text, Text: text}, {Form: formQuery, Text: text}},
		Matches:  []Match{{Path: text, Name: text, Text: text, Heading: text}},
		NotShown: []Pointer{{Path: text, Name: text}},
	})
	if containsAny(got, "\x1b", "\x9b", "\r", "\a", "\u202e") {
		t.Errorf("got %q", got)
	}
}

func TestTerminalColourFollowsTheEnvironment(t *testing.T) {
	device, err := os.Open(os.DevNull) // a character device, as a terminal is
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	for _, c := range []struct {
		noColour, term string
		hasColour      bool
	}{{"", "xterm", true}, {"1", "xterm", false}, {"", "dumb", false}} {
		t.Setenv("NO_COLOR", c.noColour)
		t.Setenv("TERM", c.term)
		if got := terminalAt(device); got == nil || got.hasColour != c.hasColour {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

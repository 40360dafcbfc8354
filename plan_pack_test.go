package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
)

// A textBlock is a block of --emit text, as a reader would find it.
type textBlock struct{ heading, body string }

// blockHeading has a path, any lines, and any form with its digest.
var blockHeading = regexp.MustCompile(`^(.+?)(?::(\d+)-(\d+))?(?: \((.*), sha256 (\w+)\))?$`)

func blocksOf(t *testing.T, text string) (blocks []textBlock) {
	_, rest, _ := strings.Cut(text, "\n\n")
	for rest != "" {
		parts := strings.SplitN(rest, "\n", 3)
		body, after, closed := strings.Cut("\n"+parts[2], "\n"+parts[1]+"\n")
		if !closed || !strings.HasPrefix(parts[0], "## ") || strings.Contains(body, parts[1]) {
			t.Fatalf("not a block: %.200q", rest)
		}
		blocks = append(blocks, textBlock{parts[0][3:], strings.TrimPrefix(body, "\n")})
		rest = strings.TrimPrefix(after, "\n")
	}
	return blocks
}

// awkwardTexts returns files as they are stored, and as they read.
func awkwardTexts(rng *rand.Rand) (stored, texts map[string]string) {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	stored = map[string]string{}
	texts = map[string]string{}
	for i := range 1 + rng.IntN(12) {
		name := pick("", "src/", "docs/", "a b/") + pick("a", "`", "#", "é", "[x]") + fmt.Sprint(i) +
			pick(".go", ".go", ".py", ".md", ".log", ".csv", ".ipynb", "")
		end, text := pick("\n", "\n", "\r\n"), "needle "+name
		for range rng.IntN(1 << rng.IntN(10)) {
			text += end + pick("", "```", "````` x", "## a.go", "def needle():", "func f() {", "火 🌲", "\t",
				fmt.Sprint(rng.Perm(rng.IntN(20))), strings.Repeat("long ", rng.IntN(1<<rng.IntN(11))))
		}
		text += pick(end, "")
		texts[name] = text
		stored[name] = pick("", "", "\uFEFF") + text
		if rng.IntN(6) == 0 {
			wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
			stored[name] = string(wide)
		}
	}
	return stored, texts
}

func TestTextLaws(t *testing.T) {
	forms := map[string]int{}
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 4))
		stored, texts := awkwardTexts(rng)
		budget := int64(200 + rng.IntN(1<<(7+rng.IntN(9))))
		est := Estimator{methods[rng.IntN(len(methods))].name, []float64{1, 1, 0.5, 1.3}[rng.IntN(4)]}
		args := []string{"plan", tree(t, stored), "--emit", "text", "--budget", fmt.Sprint(budget),
			"--estimator", est.Name, "--scale", fmt.Sprint(est.Scale)}
		if seed%2 == 0 {
			args = append(args, "--need", "needle")
		}
		out := answer(t, args...).Plan.facts.packed
		if out.err != nil || est.tokens(out.text) > budget {
			t.Fatalf("seed %d: %v, %d tokens of %d", seed, out.err, est.tokens(out.text), budget)
		}
		if answer(t, args...).Plan.facts.packed.text != out.text {
			t.Errorf("seed %d: a second run gave other bytes", seed)
		}
		lastEnd := map[string]int{}
		for _, b := range blocksOf(t, out.text) {
			m := blockHeading.FindStringSubmatch(b.heading)
			name, form, sum := m[1], strings.Split(m[4], " ")[0], m[5]
			forms[form]++
			lines := slices.Collect(strings.Lines(texts[name]))
			if form == "of" {
				start, _ := strconv.Atoi(m[2])
				end, _ := strconv.Atoi(m[3])
				lines = lines[start-1 : end]
				if lastEnd[name] > 0 && start-lastEnd[name]-1 <= 7 {
					t.Errorf("seed %d: %s is not joined to the range that ends at %d", seed, b.heading, lastEnd[name])
				}
				lastEnd[name] = end
			}
			if (form == "" || form == "of") && b.body != strings.TrimSuffix(strings.Join(lines, ""), "\n") {
				t.Errorf("seed %d: %s is not verbatim", seed, b.heading)
			}
			if !strings.HasPrefix(fmt.Sprintf("%x", sha256.Sum256([]byte(stored[name]))), sum) {
				t.Errorf("seed %d: %s has the wrong digest", seed, b.heading)
			}
		}
	}
	for _, form := range []string{"", "of", "outline", "folded"} {
		if forms[form] < 5 {
			t.Errorf("the form %q came up only %d times", form, forms[form])
		}
	}
}

// TestChangedFilesMakeNoWrongBlock changes files after the scan has read them.
func TestChangedFilesMakeNoWrongBlock(t *testing.T) {
	dir := tree(t, map[string]string{"gone.go": "1", "new.go": "old", "key.go": "3", "same.go": "4"})
	change := readerFunc(func([]byte) (int, error) {
		os.Remove(filepath.Join(dir, "gone.go"))
		writeFile(filepath.Join(dir, "new.go"), "changed")
		writeFile(filepath.Join(dir, "key.go"), withNoise("ghp_<noise 36>"))
		return 0, io.EOF
	})
	t.Chdir(dir)
	c := scanConfig{Options: Options{Paths: []string{".", "-"}, Stdin: change}, workers: 1}
	p, err := makePlan(t.Context(), c, planOptions{text: true})
	must(t, err)
	want := []textBlock{{"-", ""}, {"new.go", "changed"}, {"same.go", "4"}}
	if got := blocksOf(t, p.packed.text); !slices.Equal(got, want) || len(p.after.Findings) != 3 {
		t.Errorf("blocks %q, and findings %v", got, p.after.Findings)
	}
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

// FuzzForms takes any text through each form, by the file's extension.
func FuzzForms(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a\n", "b"]}, {"source": null}, 7]}`, uint8(0))
	f.Add("class A:\n  def (x) b(\n#define\npub(\nTitle\n===\n", uint8(1))
	f.Add("Mar 3 ERROR 0x1f\n\xff\xfe\r\n", uint8(3))
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		name := "a" + []string{".ipynb", ".py", ".md", ".log", ".csv"}[kind%5]
		dir := tree(t, map[string]string{name: "\n" + text + strings.Repeat("\n", 2000)})
		doc := answer(t, "plan", filepath.Join(dir, name), "--emit", "text", "--estimator", "chars", "--budget", "300")
		out := doc.Plan.facts.packed
		if out.err != nil || out.tokens > 300 || (len(blocksOf(t, out.text)) > 0) != (doc.Counts.Files > 0) {
			t.Errorf("%q gives %v, %q", text, out.err, out.text)
		}
	})
}

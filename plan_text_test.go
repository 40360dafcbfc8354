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
	"unicode/utf8"
)

// A textBlock is a block of --emit text, as a reader would find it.
type textBlock struct{ heading, body string }

// blockHeading has a path, any lines, and any note with its digest.
var blockHeading = regexp.MustCompile(`^(.+?)(?::(\d+)-(\d+))?(?: \((.*?)(?:, sha256 (\w+))?\))?$`)

func blocksOf(t *testing.T, text string) (blocks []textBlock) {
	_, rest, _ := strings.Cut(text, "\n\n")
	for rest != "" && !strings.HasPrefix(rest, "## Not shown\n") {
		parts := strings.SplitN(rest, "\n", 3)
		fence := strings.TrimRight(parts[1], "abcdefghijklmnopqrstuvwxyz")
		body, after, closed := strings.Cut("\n"+parts[2], "\n"+fence+"\n")
		if !closed || !strings.HasPrefix(parts[0], "## ") || strings.Contains(body, fence) {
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
		out := answer(t, args...).Plan.facts
		if out.noText != nil || est.tokens(out.text) > budget {
			t.Fatalf("seed %d: %v, %d tokens of %d", seed, out.noText, est.tokens(out.text), budget)
		}
		if !utf8.ValidString(out.text) {
			t.Errorf("seed %d: the text is not UTF-8", seed)
		}
		if answer(t, args...).Plan.facts.text != out.text {
			t.Errorf("seed %d: a second run gave other bytes", seed)
		}
		lastEnd := map[string]int{}
		for _, b := range blocksOf(t, out.text) {
			m := blockHeading.FindStringSubmatch(b.heading)
			name, form, sum := strings.TrimPrefix(m[1], "./"), strings.Split(m[4], " ")[0], m[5]
			if m[2] != "" {
				form = "of"
			}
			forms[form]++
			lines := slices.Collect(strings.Lines(texts[name]))
			if form == "of" {
				start, _ := strconv.Atoi(m[2])
				end, _ := strconv.Atoi(m[3])
				gap := lines[lastEnd[name] : start-1]
				lines = lines[start-1 : end]
				if lastEnd[name] > 0 && len(gap) <= 7 && len(strings.Join(gap, "")) < 100 {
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
	want := []textBlock{{"new.go", "changed"}, {"same.go", "4"}, {"-", ""}}
	if got := blocksOf(t, p.text); got[0].body != maskMark || !slices.Equal(got[1:], want) || len(p.after.Findings) != 3 {
		t.Errorf("blocks %q, and findings %v", got, p.after.Findings)
	}
}

// FuzzBlocks takes any text through each format, by the file's extension.
func FuzzBlocks(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a\n", "b"]}, {"source": null}, 7]}`, uint8(0), uint16(300))
	f.Add("class A:\n  def (x) b(\n#define\npub(\n@a(\n\t/* `\n", uint8(1), uint16(1))
	f.Add("Title\n===\n```\n# a\n"+strings.Repeat("é", 900), uint8(2), uint16(90))
	f.Add("Mar 3 ERROR 0x1f\n\xff\xfe\r\n", uint8(3), uint16(9000))
	f.Fuzz(func(t *testing.T, text string, kind uint8, budget uint16) {
		name := "a" + []string{".ipynb", ".py", ".md", ".log", ".csv", ".diff", ""}[kind%7]
		r := &textReader{name: name, est: plainEstimator, budget: 1 + int64(budget), match: func([]*block) {}}
		r.write(nil, []byte(text), true)
		if !utf8.ValidString(r.join(r.blocks)) {
			t.Errorf("%q is not joined into UTF-8", text)
		}
		if !r.isVerbatim() {
			return
		}
		if got := textOf(r.blocks); got != strings.ToValidUTF8(text, "\uFFFD") {
			t.Fatalf("the blocks of %q make %q", text, got)
		}
		line := 1
		for i, b := range r.blocks {
			if b.order != i || b.first != line || b.last < b.first || !(b.worth >= 0) || !utf8.ValidString(b.text) {
				t.Errorf("block %d of %q is %+v", i, text, b)
			}
			line += strings.Count(b.text, "\n")
		}
	})
}

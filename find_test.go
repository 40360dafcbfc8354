package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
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
	result, corpus, err := find(t.Context(), findRequest{scanConfig: c})
	must(t, err)
	want := []textBlock{{"new.go", "changed"}, {"same.go", "4"}, {"-", ""}}
	if got := blocksOf(t, result.Markdown()); got[0].body != maskMark || !slices.Equal(got[1:], want) || len(corpus.changedFiles()) != 3 {
		t.Errorf("blocks %q, and findings %v", got, corpus.changedFiles())
	}
}

// brokenLaws returns the laws that a reply breaks, and counts the forms of its blocks.
func brokenLaws(t *testing.T, text string, stored, texts map[string]string, forms map[string]int) (broken []string) {
	if !utf8.ValidString(text) {
		broken = append(broken, "UTF-8")
	}
	digests := map[string]int{} // for each file that is not whole
	for _, b := range blocksOf(t, text) {
		m := blockHeading.FindStringSubmatch(b.heading)
		name, form, sum := strings.TrimPrefix(m[1], "./"), strings.Split(m[4], " ")[0], m[5]
		if _, isFile := texts[name]; !isFile {
			continue
		}
		lines := slices.Collect(strings.Lines(texts[name]))
		if m[2] != "" {
			start, _ := strconv.Atoi(m[2])
			end, _ := strconv.Atoi(m[3])
			form, lines = "of", lines[start-1:end]
		}
		forms[form]++
		if (form == "" || form == "of") && b.body != strings.TrimSuffix(strings.Join(lines, ""), "\n") {
			broken = append(broken, "verbatim")
		}
		if form != "" {
			digests[name] += len(sum) / 12
		}
		if !strings.HasPrefix(fmt.Sprintf("%x", sha256.Sum256([]byte(stored[name]))), sum) {
			broken = append(broken, "right digest")
		}
	}
	for _, count := range digests {
		if count != 1 {
			broken = append(broken, "one digest")
		}
	}
	return broken
}

func TestEachLawCanFail(t *testing.T) {
	files := map[string]string{"a.go": "a\nb\n"}
	good := fmt.Sprintf("# Context\n\n## a.go:1-1 (of 2 lines, sha256 %.6x)\n```go\na\n```\n", sha256.Sum256([]byte("a\nb\n")))
	sum := good[strings.Index(good, ", sha256"):strings.Index(good, ")")]
	for text, want := range map[string]string{
		good: "", "\xff" + good: "UTF-8", strings.Replace(good, "\na\n", "\nb\n", 1): "verbatim",
		strings.Replace(good, sum, "", 1): "one digest", strings.Replace(good, sum, ", sha256 000000000000", 1): "right digest",
	} {
		if got := strings.Join(brokenLaws(t, text, files, files, map[string]int{}), ", "); got != want {
			t.Errorf("%q breaks %q, want %q", text, got, want)
		}
	}
}

// TestTextLaws takes one budget for most trees, and for a few every budget from 1 up.
func TestTextLaws(t *testing.T) {
	t.Parallel()
	forms := map[string]int{}
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 4))
		stored, texts := awkwardTexts(rng)
		est := Estimator{methods[rng.IntN(len(methods))].name, []float64{1, 1, 0.5, 1.3}[rng.IntN(4)]}
		args := []string{"plan", tree(t, stored), "--emit", "text", "--estimator", est.Name, "--scale", fmt.Sprint(est.Scale)}
		args = append(args, [][]string{nil, {"--need", "needle"}, {"--need", "why is the needle so long"}}[seed%3]...)
		isKept := seed%4 == 0
		if isKept {
			args = append(args, "--keep", slices.Sorted(maps.Keys(stored))[0])
		}
		budgets := []int64{int64(200 + rng.IntN(1<<(7+rng.IntN(9))))}
		for budget := int64(1); seed < 6 && budget < 300; budget++ {
			budgets = append(budgets, budget)
		}
		for i, budget := range budgets {
			args := append(slices.Clip(args), "--budget", fmt.Sprint(budget))
			out := runInProcess(t, args...)
			text := string(out.text)
			switch {
			case !out.passes && i == 0 && !isKept:
				t.Errorf("seed %d, budget %d: %v", seed, budget, out.notes)
			case !out.passes:
			case est.tokens(text) > budget:
				t.Errorf("seed %d: %d tokens of %d", seed, est.tokens(text), budget)
			case i == 0 && string(runInProcess(t, args...).text) != text:
				t.Errorf("seed %d: a second run gave other bytes", seed)
			default:
				if broken := brokenLaws(t, text, stored, texts, forms); broken != nil {
					t.Errorf("seed %d, budget %d breaks %v:\n%.2000s", seed, budget, broken, text)
				}
			}
		}
	}
	for _, form := range []string{"", "of", "outline", "folded"} {
		if forms[form] < 3 {
			t.Errorf("the form %q came up only %d times", form, forms[form])
		}
	}
}

func TestWordsLinesAndSecretsSpanPieces(t *testing.T) {
	secret := withNoise(keyBegin + "\n<noise 64>\n<noise 64>\n<noise 64>\n" + keyEnd + "\nneedle")
	for _, before := range []int{20, 70, 140, 200} { // bytes of it that the first piece has
		blank := pieceLines + chunkSize - before
		dir := tree(t, map[string]string{"a.go": "code", "b.go": strings.Repeat("\n", blank) + secret})
		if got := counted(answer(t, "plan", dir).Report); !slices.Equal(got, []string{"a.go"}) {
			t.Errorf("%d bytes before a piece's end: kept %q", before, got)
		}
		text := string(runInProcess(t, "plan", dir, "--emit", "text", "--need", fmt.Sprintf("b.go:%d-%d", blank+1, blank+6)).text)
		if strings.Count(text, maskMark) != 3 || !strings.Contains(text, fmt.Sprintf("of %d lines", blank+6)) {
			t.Errorf("%d bytes before a piece's end: %s", before, text)
		}
	}
}

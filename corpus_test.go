//go:build fit

// This file reads the public repositories that the estimator and the ranking
// are measured on, and has a real tokenizer label them. $CORPUS is a directory
// of clones named owner/name; one that is missing is cloned from GitHub.

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

type repository struct{ name, commit string }

type sample struct {
	path   string
	text   []byte
	tokens []int // the length of each, in bytes
}

// rows returns the fields of a table under testdata/fit.
func rows(t *testing.T, name string) (rows [][]string) {
	data, err := os.ReadFile(filepath.Join("testdata", "fit", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Fields(line))
		}
	}
	return rows
}

func corpus(t *testing.T, role string) (repos []repository) {
	for _, row := range rows(t, "corpus.tsv") {
		if row[0] == role {
			repos = append(repos, repository{row[1], row[2]})
		}
	}
	return repos
}

func output(t *testing.T, stdin io.Reader, args ...string) []byte {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = stdin
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return out
}

func (r repository) git(t *testing.T, stdin io.Reader, args ...string) []byte {
	if os.Getenv("CORPUS") == "" {
		t.Fatal("set CORPUS to a directory for the clones")
	}
	dir := filepath.Join(os.Getenv("CORPUS"), r.name)
	if !exists(dir) {
		output(t, nil, "git", "clone", "--quiet", "--bare", "https://github.com/"+r.name, dir)
	}
	return output(t, stdin, append([]string{"git", "-C", dir}, args...)...)
}

// files returns the commit's UTF-8 files that a scan would count.
func (r repository) files(t *testing.T) (files []*sample) {
	var ids bytes.Buffer
	var names []string
	for row := range strings.SplitSeq(string(r.git(t, nil, "ls-tree", "-rz", r.commit)), "\x00") {
		if meta, name, _ := strings.Cut(row, "\t"); strings.HasPrefix(meta, "100") {
			fmt.Fprintln(&ids, strings.Fields(meta)[2])
			names = append(names, name)
		}
	}
	blobs := bufio.NewReader(bytes.NewReader(r.git(t, &ids, "cat-file", "--batch")))
	for _, name := range names {
		var id string
		var size int
		line, _ := blobs.ReadString('\n')
		if _, err := fmt.Sscanf(line, "%s blob %d", &id, &size); err != nil {
			continue // a clone may be filtered of large blobs
		}
		text := make([]byte, size+1)
		if _, err := io.ReadFull(blobs, text); err != nil {
			t.Fatal(err)
		}
		text = bytes.TrimPrefix(text[:size], []byte("\uFEFF"))
		if len(text) > 0 && size <= 1<<20 && utf8.Valid(text) && notText(text, text, false) == "" {
			files = append(files, &sample{path: name, text: text})
		}
	}
	return files
}

// label fills in the samples' tokens, and returns the time spent encoding.
func label(t *testing.T, samples []*sample) (spent time.Duration) {
	var texts bytes.Buffer
	for _, s := range samples {
		texts.Write(encode(string(s.text)))
	}
	labels := json.NewDecoder(bytes.NewReader(output(t, &texts, "node", "testdata/fit/label.js")))
	for _, s := range samples {
		var l struct {
			Lengths     []int
			Nanoseconds time.Duration
		}
		if err := labels.Decode(&l); err != nil {
			t.Fatal(err)
		}
		s.tokens = l.Lengths
		spent = spent + l.Nanoseconds
	}
	return spent
}

func (s *sample) category() string {
	var all, cjk, other int
	for _, r := range string(s.text) {
		if all++; r < utf8.RuneSelf {
			continue
		} else if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			cjk++
		} else if unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
			other++
		}
	}
	name, ext := strings.ToLower(path.Base(s.path)), path.Ext(s.path)
	switch {
	case strings.HasSuffix(name, ".lock") || strings.Contains(name, "-lock.") || name == "go.sum":
		return "lock files"
	case cjk*10 > all:
		return "CJK"
	case other*10 > all:
		return "other scripts"
	case strings.Contains(name, ".min.") ||
		(ext == ".js" || ext == ".css") && bytes.Count(s.text, []byte("\n")) < len(s.text)/300:
		return "minified"
	case slices.Contains([]string{".md", ".markdown", ".rst", ".txt", ".asc", ".adoc"}, ext):
		return "prose"
	case slices.Contains([]string{".csv", ".tsv", ".json", ".xml", ".svg", ".yml", ".yaml", ".toml"}, ext):
		return "data"
	}
	return "code"
}

// TestAccuracy prints the tables of docs/accuracy.md and holds the targets.
func TestAccuracy(t *testing.T) {
	names := []string{EstimatorApprox, EstimatorChars, EstimatorBytes}
	errs := map[string][][3]float64{} // signed, in percent, for each estimator
	var exact, modelled time.Duration
	size := 0
	for _, repo := range corpus(t, "test") {
		files := repo.files(t)
		exact += label(t, files)
		var real float64
		var totals [3]float64
		for _, s := range files {
			m, start := Estimator{Name: EstimatorApprox}.newMeter(), time.Now()
			m.write(s.text, len(s.text))
			modelled = modelled + time.Since(start)
			size = size + len(s.text)
			real = real + float64(len(s.tokens))
			var off [3]float64
			for i, name := range names {
				est := Estimator{name, 1}
				tokens := float64(est.round(est.method().cost(&m)))
				totals[i] = totals[i] + tokens
				off[i] = 100 * (tokens/float64(len(s.tokens)) - 1)
			}
			if category := s.category(); len(s.tokens) >= 50 {
				errs["all files"] = append(errs["all files"], off)
				errs[category] = append(errs[category], off)
			}
		}
		for i := range totals {
			totals[i] = 100 * (totals[i]/real - 1)
		}
		errs["repositories"] = append(errs["repositories"], totals)
		fmt.Printf("| %s | %s | %+.1f | %+.1f | %+.1f |\n", repo.name, commas(int(real)), totals[0],
			totals[1], totals[2])
	}
	fmt.Println("\nmean / p95 / worst:", names)
	targets := map[string][3]float64{"all files": {3, 8.5, math.Inf(1)}, "repositories": {2, 8, 8}}
	for _, set := range []string{"repositories", "all files", "code", "prose", "CJK",
		"other scripts", "data", "lock files", "minified"} {
		fmt.Printf("| %s | %s |", set, commas(len(errs[set])))
		for i := range names {
			var sizes []float64
			var mean float64
			for _, off := range errs[set] {
				sizes = append(sizes, math.Abs(off[i]))
				mean = mean + math.Abs(off[i])/float64(len(errs[set]))
			}
			slices.Sort(sizes)
			p95, worst := sizes[len(sizes)*95/100], sizes[len(sizes)-1]
			fmt.Printf(" %.1f / %.1f / %.1f |", mean, p95, worst)
			if most, ok := targets[set]; ok && i == 0 && (mean > most[0] || p95 > most[1] || worst > most[2]) {
				t.Errorf("%s: over the targets %v", set, most)
			}
		}
		fmt.Println()
	}
	speed := func(d time.Duration) float64 { return float64(size) / 1e6 / d.Seconds() }
	fmt.Printf("\n%d bytes: model %.0f MB/s, tiktoken %.1f MB/s, ratio %.0f\n", size,
		speed(modelled), speed(exact), speed(modelled)/speed(exact))
}

// TestRecall prints the share of each real change's files that a plan keeps,
// and that it names to read first, when the change's subject is the need.
func TestRecall(t *testing.T) {
	type tally struct{ tasks, kept, first float64 }
	trees, tallies := map[string]string{}, map[string]*tally{}
	for _, row := range rows(t, "tasks.tsv") {
		repo, key, changed := repository{row[1], row[2]}, row[0]+" | "+row[1]+" | "+row[3], strings.Split(row[5], ",")
		if trees[key] == "" {
			trees[key] = t.TempDir()
			tallies[key] = &tally{}
			output(t, bytes.NewReader(repo.git(t, nil, "archive", repo.commit)), "tar", "-x", "-C", trees[key])
		}
		subject := strings.TrimSpace(string(repo.git(t, nil, "show", "-s", "--format=%s", row[4])))
		doc := answer(t, "plan", trees[key], "--budget", row[3], "--need", subject)
		tallies[key].tasks++
		for _, name := range changed {
			if slices.ContainsFunc(doc.entries, func(e *Entry) bool { return e.Path == name && e.Skipped == "" }) {
				tallies[key].kept += 1 / float64(len(changed))
			} else {
				t.Logf("%s: %q misses %s", repo.name, subject, name)
			}
			if slices.ContainsFunc(doc.Plan.ReadFirst, func(r lineRange) bool { return r.Path == name }) {
				tallies[key].first += 1 / float64(len(changed))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(tallies)) {
		n := tallies[key]
		fmt.Printf("| %s | %.0f | %.3f | %.2f |\n", key, n.tasks, n.kept/n.tasks, n.first/n.tasks)
	}
}

//go:build fit

// This file reads the public repositories that the estimator and the ranking
// are measured on, and has a real tokenizer label them. $CORPUS is a directory
// of clones named owner/name; one that is missing is cloned from GitHub.

package main

import (
	"bufio"
	"bytes"
	"cmp"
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
	"unicode"
	"unicode/utf8"
)

type repository struct{ name, commit string }

type sample struct {
	path string
	text []byte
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

func outputOf(t *testing.T, stdin io.Reader, args ...string) []byte {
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
		outputOf(t, nil, "git", "clone", "--quiet", "--bare", "https://github.com/"+r.name, dir)
	}
	return outputOf(t, stdin, append([]string{"git", "-C", dir}, args...)...)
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

// label returns the byte lengths of each sample's real tokens. The command in
// $LABELLER is given the estimator's name, and one JSON string on each line of
// its input. It answers each with a line that holds an array of lengths.
func label(t *testing.T, m *method, samples []*sample) [][]int {
	var texts bytes.Buffer
	for _, s := range samples {
		texts.Write(encode(string(s.text)))
	}
	command := strings.Fields(cmp.Or(os.Getenv("LABELLER"), "node testdata/fit/label.js"))
	lines := json.NewDecoder(bytes.NewReader(outputOf(t, &texts, append(command, m.name)...)))
	labels := make([][]int, len(samples))
	for i, s := range samples {
		must(t, lines.Decode(&labels[i]))
		size := 0
		for _, n := range labels[i] {
			size += n
		}
		if size != len(s.text) && len(labels[i]) > 0 {
			t.Fatalf("%s: the tokens of %s take %d bytes of %d", m.name, s.path, size, len(s.text))
		}
	}
	return labels
}

// misses are signed errors in percent.
type misses []float64

func (m *misses) add(estimate, real int64) { *m = append(*m, 100*(float64(estimate)/float64(real)-1)) }

// sizes returns the mean, 95th percentile and worst of the absolute errors.
func (m misses) sizes() (mean, p95, worst float64) {
	var all []float64
	for _, off := range m {
		all = append(all, math.Abs(off))
		mean += math.Abs(off) / float64(len(m))
	}
	slices.Sort(all)
	return mean, all[len(all)*95/100], all[len(all)-1]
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

// TestAccuracy prints the table of docs/accuracy.md, and holds the targets.
func TestAccuracy(t *testing.T) {
	const repos, files, plain = "repositories", "all files", "repositories, by chars/4"
	cells := map[string]string{}
	for _, m := range filter(methods, (*method).isFitted) {
		sets := map[string]*misses{}
		record := func(set string, estimate, real int64) {
			sets[set] = cmp.Or(sets[set], new(misses))
			sets[set].add(estimate, real)
		}
		for _, repo := range corpus(t, "test") {
			samples := repo.files(t)
			var estimated, byChars, real int64
			for i, tokens := range label(t, m, samples) {
				s, n := samples[i], int64(len(tokens))
				estimate := Estimator{m.name, 1}.tokens(string(s.text))
				estimated += estimate
				byChars += plainEstimator.tokens(string(s.text))
				real += n
				if n >= 50 {
					record(files, estimate, n)
					record(s.category(), estimate, n)
				}
			}
			record(repos, estimated, real)
			record(plain, byChars, real)
		}
		for set, errs := range sets {
			mean, p95, worst := errs.sizes()
			cells[set] += fmt.Sprintf(" %.1f / %.1f / %.1f (%d) |", mean, p95, worst, len(*errs))
			if set == files && mean > 3 || set == repos && (mean > 1.5 || worst > 6) {
				t.Errorf("%s misses its target for %s", m.name, set)
			}
		}
	}
	for _, set := range slices.Sorted(maps.Keys(cells)) {
		fmt.Printf("| %s |%s\n", set, cells[set])
	}
}

// TestRecordedCounts compares totals with counts that a vendor's API gave. Each
// line of the file $RECORDED is {"text": …, "tokens": {ESTIMATOR: count}}.
func TestRecordedCounts(t *testing.T) {
	data, err := os.ReadFile(os.Getenv("RECORDED"))
	must(t, err)
	estimated, real := map[string]int64{}, map[string]int64{}
	for line := range bytes.Lines(data) {
		var record struct {
			Text   string
			Tokens map[string]int64
		}
		must(t, json.Unmarshal(line, &record))
		for name, n := range record.Tokens {
			estimated[name] += Estimator{name, 1}.tokens(record.Text)
			real[name] += n
		}
	}
	for _, name := range slices.Sorted(maps.Keys(real)) {
		off := 100 * (float64(estimated[name])/float64(real[name]) - 1)
		fmt.Printf("%s: %+.1f%% of %s tokens\n", name, off, commas(real[name]))
		if math.Abs(off) > 3 {
			t.Errorf("%s is over 3%% off", name)
		}
	}
}

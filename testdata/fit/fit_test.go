// Fits the tables of estimate_table.go, and measures them, on public repositories that a real
// tokenizer labels. $CORPUS is a directory of clones named owner/name; one that is missing is
// cloned from GitHub. overlay.json puts this file into the package, so that it needs no copy of
// the estimator. docs/development.md has the commands.

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	gofmt "go/format"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"
)

// The byte classes. Past ASCII, a lead byte stands for a group of scripts.
const (
	classLower = iota
	classUpper
	classDigit
	classSpace
	classTab
	classNewline
	classPunct
	classContinuation
	classLatin
	classCyrillic
	classTwoByte
	classIndic
	classKana
	classHan
	classHangul
	classOther
	classes
)

// classRanges is searched in order.
var classRanges = []struct{ low, high, class byte }{
	{'a', 'z', classLower}, {'A', 'Z', classUpper}, {'0', '9', classDigit}, {' ', ' ', classSpace},
	{'\t', '\t', classTab}, {'\n', '\n', classNewline}, {'\r', '\r', classNewline}, {0, 0x7F, classPunct},
	{0x80, 0xBF, classContinuation}, {0xC3, 0xCD, classLatin}, {0xD0, 0xD3, classCyrillic},
	{0xCE, 0xDF, classTwoByte}, {0xE0, 0xE1, classIndic}, {0xE3, 0xE3, classKana},
	{0xE4, 0xE9, classHan}, {0xEA, 0xED, classHangul},
}

func byteClassOf(b byte) int {
	for _, r := range classRanges {
		if r.low <= b && b <= r.high {
			return int(r.class)
		}
	}
	return classOther
}

// A runState is the class of the current run of bytes, what came before it, and
// its length up to a cap. The tokenizer joins one space or mark to a word, and
// newlines to punctuation, and cuts numbers into threes.
type runState struct {
	class  int
	before string
	length int
}

var runCaps = [classes]int{
	classLower: 10, classUpper: 4, classSpace: 2, classTab: 2, classNewline: 2, classPunct: 5, classLatin: 1,
	classCyrillic: 4, classTwoByte: 4, classIndic: 4, classKana: 2, classHan: 2, classHangul: 2, classOther: 2,
}

func (s runState) after(class int) runState {
	isLetter := class == classLower || class == classUpper
	switch {
	case class == classContinuation:
		return s
	case class == s.class && class == classDigit:
		return runState{class, "", s.length%3 + 1}
	case class == s.class:
		return runState{class, s.before, min(s.length+1, runCaps[class])}
	case class == classLower && s.class == classUpper && s.length == 1:
		return runState{class, s.before, 2}
	case class == classLower && s.class == classLatin:
		return runState{class, "accent", 1}
	case s.class == classSpace && (isLetter || class == classPunct):
		return runState{class, "space", 1}
	case isLetter && s == runState{classPunct, "", 1}, class == classNewline && s.class == classPunct:
		return runState{class, "mark", 1}
	case isLetter && s.class <= classDigit:
		return runState{class, "word", 1}
	}
	return runState{class, "", 1}
}

// transitions numbers the states that can be reached from the start of a line.
func transitions() (next [][classes]uint8) {
	states := []runState{{classNewline, "", 1}}
	for i := 0; i < len(states); i++ {
		var row [classes]uint8
		for class := range row {
			to := states[i].after(class)
			if !slices.Contains(states, to) {
				states = append(states, to)
			}
			row[class] = uint8(slices.Index(states, to))
		}
		next = append(next, row)
	}
	return next
}

// trainingSamples takes about 1.5 MB from a repository, in the order of a hash
// of the paths, and then one file more of every type that is still missing.
// No file gives more than 16 KB, and one in twenty is given CRLF line ends.
func trainingSamples(files []*sample) (picked []*sample) {
	const perRepository, perFile = 1_500_000, 16_000
	hash := func(s *sample) []byte { sum := sha256.Sum256([]byte(s.path)); return sum[:] }
	slices.SortFunc(files, func(a, b *sample) int { return bytes.Compare(hash(a), hash(b)) })
	size, seen := 0, map[string]bool{}
	for _, s := range files {
		fileType := s.category() + path.Ext(s.path)
		if size > perRepository && seen[fileType] {
			continue
		}
		if spare := len(s.text) - perFile; spare > 0 {
			start := spare * int(hash(s)[5]) / 255
			s.text = bytes.ToValidUTF8(s.text[start:start+perFile], nil)
		}
		if hash(s)[6]%20 == 0 && !bytes.Contains(s.text, []byte("\r")) {
			s.text = bytes.ReplaceAll(s.text, []byte("\n"), []byte("\r\n"))
		}
		picked = append(picked, s)
		size = size + len(s.text)
		seen[fileType] = true
	}
	return picked
}

// syntheticSamples are texts that repositories hold too little of. Without
// them the fit prices long blanks, emoji and box drawing at nothing, or less.
func syntheticSamples() (samples []*sample) {
	rng := rand.New(rand.NewPCG(1, 2))
	between := func(low, high rune) string { return string(low + rng.Int32N(high-low+1)) }
	oneOf := func(s string) string { return string([]rune(s)[rng.IntN(len([]rune(s)))]) }
	noise := func(n int) []byte { sum := sha256.Sum256([]byte(fmt.Sprint(rng.Int()))); return sum[:n] }
	pieces := []func() string{
		func() string { return strings.Repeat(oneOf(" \t\n"), rng.IntN(200)) + "x" },
		func() string { return strings.Repeat(between('!', '~'), rng.IntN(120)) + "\n" },
		func() string {
			return strings.Repeat(oneOf("─━═█░"), rng.IntN(40)) + oneOf("│┌┐└┘├┤┬┴┼║╔╗\n")
		},
		func() string { return between(0x1F300, 0x1F64F) + strings.Repeat(" ", rng.IntN(2)) },
		func() string { return between(0x2190, 0x27BF) + " " },
		func() string { return between(0xA1, 0xD7FF) + oneOf(" \n") },
		func() string { return between(1, 0x7F) },
		func() string { return oneOf("ACGT") },
		func() string { return hex.EncodeToString(noise(20)) + "\n" },
		func() string { return base64.StdEncoding.EncodeToString(noise(30)) },
		func() string { return strconv.Itoa(rng.IntN(1<<rng.IntN(30))) + oneOf(",, \n.") },
	}
	for i := range 30 * len(pieces) {
		var text []byte
		for len(text) < 3000 {
			text = append(text, pieces[i%len(pieces)]()...)
		}
		samples = append(samples, &sample{text: text})
	}
	return samples
}

// An example is a sample as rows of a linear system. A row is a stretch of
// about 32 bytes, and its label is the number of real tokens that start there.
// One more row holds the whole file, so that errors do not all lean one way.
type example struct {
	features []uint16 // two for each byte: its triple's slot, and its step
	ends     []int
	labels   []float64
	total    float64
	weight   float64 // of the row for the whole file
}

func newExample(text []byte, tokens []int, next [][classes]uint8) example {
	x := example{total: float64(len(tokens))}
	x.weight = 600 / math.Pow(max(x.total, 100), 1.5)
	var recent uint32
	var state, rowStart, tokenStart int
	var label float64
	for i, b := range text {
		class := byteClassOf(b)
		startsRun := i > 0 && (class == classSpace || class == classPunct) && class != byteClassOf(text[i-1])
		if size := i - rowStart; size >= 32 && startsRun || size >= 128 && class != classContinuation {
			x.ends = append(x.ends, len(x.features))
			x.labels = append(x.labels, label)
			rowStart = i
			label = 0
		}
		for i == tokenStart { // markers and byte fallback are tokens of no length
			label = label + 1
			tokenStart = tokenStart + tokens[0]
			tokens = tokens[1:]
		}
		recent = recent<<8 | uint32(b)
		x.features = append(x.features, uint16(tripleSlot(recent)), uint16(tripleSlots+state*classes+class))
		state = int(next[state][class])
	}
	x.ends = append(x.ends, len(x.features))
	x.labels = append(x.labels, label)
	return x
}

// penalty is the ridge term: firm on hashed slots, which collide, light on steps.
func penalty(feature int) float64 {
	if feature < tripleSlots {
		return 30
	}
	return 0.3
}

// gradient returns that of the penalised squared error at w. With labels off it
// is the product of the normal matrix and w.
func gradient(examples []example, w []float64, labels float64) []float64 {
	g := make([]float64, len(w))
	for i := range g {
		g[i] = penalty(i) * w[i]
	}
	var errs []float64
	for _, x := range examples {
		start, whole := 0, 0.0
		errs = errs[:0]
		for row, end := range x.ends {
			sum := -labels * x.labels[row]
			for _, f := range x.features[start:end] {
				sum += w[f]
			}
			errs = append(errs, sum)
			whole = whole + sum
			start = end
		}
		start = 0
		for row, end := range x.ends {
			for _, f := range x.features[start:end] {
				g[f] += errs[row] + whole*x.weight
			}
			start = end
		}
	}
	return g
}

// solve improves w[from:] by conjugate gradients, scaled by the diagonal.
func solve(examples []example, w []float64, from, rounds int) {
	diagonal, count := make([]float64, len(w)), make([]float64, len(w))
	for _, x := range examples {
		for _, f := range x.features {
			count[f]++
		}
		for _, f := range x.features {
			diagonal[f] += count[f] + x.weight*count[f]*count[f]
			count[f] = 0
		}
	}
	g, direction, previous := gradient(examples, w, 1), make([]float64, len(w)), 1.0
	for range rounds {
		var norm, curvature float64
		for i := from; i < len(w); i++ {
			norm += g[i] * g[i] / (diagonal[i] + penalty(i))
		}
		for i := from; i < len(w); i++ {
			direction[i] = direction[i]*norm/previous - g[i]/(diagonal[i]+penalty(i))
		}
		change := gradient(examples, direction, 0)
		for i := range w {
			curvature += direction[i] * change[i]
		}
		for i := range w {
			w[i] += direction[i] * norm / curvature
			g[i] += change[i] * norm / curvature
		}
		previous = norm
	}
}

// TestFit fits a table to each tokenizer, on the same texts.
func TestFit(t *testing.T) {
	samples := syntheticSamples()
	for _, repo := range corpusFiles(t, "fit") {
		samples = append(samples, trainingSamples(repo.files(t))...)
	}
	next, size := transitions(), 0
	for _, s := range samples {
		size += len(s.text)
	}
	t.Logf("fitting to %d texts, %d bytes", len(samples), size)
	fittedMethods := filter(methods, (*method).isFitted)
	tables := make([][]byte, len(fittedMethods))
	var fits sync.WaitGroup
	for i, m := range fittedMethods {
		var examples []example
		for j, tokens := range label(t, m, samples) {
			examples = append(examples, newExample(samples[j].text, tokens, next))
		}
		fits.Go(func() { tables[i] = fitTable(m.name, examples, len(next)) })
	}
	fits.Wait()
	source, err := gofmt.Source(tableSource(next, tables))
	must(t, err)
	must(t, os.WriteFile("estimate_table.go", source, 0o666))
}

// fitTable returns one entry of costTables, as source.
func fitTable(name string, examples []example, states int) []byte {
	w := make([]float64, tripleSlots+states*classes)
	solve(examples, w, 0, 300)
	// The steps are fitted again, to make up for the rounding of the triples.
	triples := make([]byte, tripleSlots)
	for i := range triples {
		triples[i] = byte(min(max(math.Round(w[i]*costPerToken/tripleUnit)+tripleZero, 0), 255))
		w[i] = (float64(triples[i]) - tripleZero) * tripleUnit / costPerToken
	}
	solve(examples, w, tripleSlots, 60)

	steps := gridSource(states, func(class, state int) int {
		return int(math.Round(w[tripleSlots+state*classes+class] * costPerToken))
	})
	out := fmt.Appendf(nil, "%q: {\nsteps: [classCount][stateCount]int16%s,\ntriples: \"\"", name, steps)
	for line := range slices.Chunk(triples, 2048) {
		out = fmt.Appendf(out, " +\n%+q", line)
	}
	return append(out, ",\n},\n"...)
}

func gridSource(states int, cell func(class, state int) int) string {
	out := "{\n"
	for class := range classes {
		out += listSource(states, func(state int) int { return cell(class, state) }) + ",\n"
	}
	return out + "}"
}

func listSource(n int, cell func(int) int) string {
	var cells []string
	for i := range n {
		cells = append(cells, strconv.Itoa(cell(i)))
	}
	return "{" + strings.Join(cells, ",") + "}"
}

func tableSource(next [][classes]uint8, tables [][]byte) []byte {
	return fmt.Appendf(nil, `// Code generated by "go test -overlay testdata/fit/overlay.json -run TestFit"; DO NOT EDIT.

// The numbers behind the fitted estimators.

package main

const (
	classCount = %d
	stateCount = %d
)

// A costTable holds the numbers that were fitted to one tokenizer.
type costTable struct {
	steps   [classCount][stateCount]int16
	triples string
}

var byteClasses = [256]uint8%s

var nextStates = [classCount][stateCount]uint8%s

var costTables = map[string]*costTable{
%s}
`, classes, len(next),
		listSource(256, func(b int) int { return byteClassOf(byte(b)) }),
		gridSource(len(next), func(class, state int) int { return int(next[state][class]) }),
		slices.Concat(tables...))
}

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

func corpusFiles(t *testing.T, role string) (repos []repository) {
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
		for _, repo := range corpusFiles(t, "test") {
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

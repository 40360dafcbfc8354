//go:build fit

// This file fits the approx-o200k table. docs/development.md has the command.

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"go/format"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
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

func classOf(b byte) int {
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

func newExample(s *sample, next [][classes]uint8) example {
	x := example{total: float64(len(s.tokens))}
	x.weight = 600 / math.Pow(max(x.total, 100), 1.5)
	var recent uint32
	state, rowStart, tokenStart, label, tokens := 0, 0, 0, 0.0, s.tokens
	for i, b := range s.text {
		class := classOf(b)
		startsRun := i > 0 && (class == classSpace || class == classPunct) && class != classOf(s.text[i-1])
		if size := i - rowStart; size >= 32 && startsRun || size >= 128 && class != classContinuation {
			x.ends = append(x.ends, len(x.features))
			x.labels = append(x.labels, label)
			rowStart = i
			label = 0
		}
		if i == tokenStart {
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

func TestFit(t *testing.T) {
	samples := syntheticSamples()
	for _, repo := range corpus(t, "fit") {
		samples = append(samples, trainingSamples(repo.files(t))...)
	}
	label(t, samples)
	next, size := transitions(), 0
	var examples []example
	for _, s := range samples {
		examples = append(examples, newExample(s, next))
		size = size + len(s.text)
	}
	t.Logf("fitting to %d texts, %d bytes", len(samples), size)

	w := make([]float64, tripleSlots+len(next)*classes)
	solve(examples, w, 0, 300)
	// The steps are fitted again, to make up for the rounding of the triples.
	triples := make([]byte, tripleSlots)
	for i := range triples {
		triples[i] = byte(min(max(math.Round(w[i]*unit/tripleUnit)+tripleZero, 0), 255))
		w[i] = (float64(triples[i]) - tripleZero) * tripleUnit / unit
	}
	solve(examples, w, tripleSlots, 60)

	source, err := format.Source(tableSource(next, w[tripleSlots:], triples))
	if err == nil {
		err = os.WriteFile("estimate_table.go", source, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func tableSource(next [][classes]uint8, steps []float64, triples []byte) []byte {
	out := fmt.Appendf(nil, `// Code generated by "go test -tags fit -run TestFit"; DO NOT EDIT.

package main

// A stepRow gives, for one class of byte, each state's successor and cost.
type stepRow struct {
	next [%d]uint8
	cost [%[1]d]int16
}

var steps = [...]stepRow{
`, len(next))
	for class := range classes {
		var to, cost []string
		for state := range next {
			to = append(to, fmt.Sprint(next[state][class]))
			cost = append(cost, fmt.Sprint(int(math.Round(steps[state*classes+class]*unit))))
		}
		out = fmt.Appendf(out, "{[...]uint8{%s}, [...]int16{%s}},\n", strings.Join(to, ","), strings.Join(cost, ","))
	}
	out = append(out, "}\n\nvar stepsByByte = [256]*stepRow{"...)
	for b := range 256 {
		if b%64 == 0 {
			out = append(out, '\n')
		}
		out = fmt.Appendf(out, "&steps[%d],", classOf(byte(b)))
	}
	out = append(out, "\n}\n\nconst tripleCosts = \"\""...)
	for line := range slices.Chunk(triples, 2048) {
		out = fmt.Appendf(out, " +\n%+q", line)
	}
	return append(out, '\n')
}

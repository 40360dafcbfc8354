// Tests of token estimates, and of the decoding of text.

package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/rogpeppe/go-internal/txtar"
)

// referenceChars is a slow and simple count of UTF-16 code units, to check the meter against.
// An invalid sequence counts as one unit, and extends for as long as its bytes could still
// begin a character, which is when utf8.FullRune is false.
func referenceChars(text []byte) (chars int64) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		for r == utf8.RuneError && size < len(text) && !utf8.FullRune(text[:size+1]) {
			size++
		}
		chars = chars + int64(utf16.RuneLen(r))
		text = text[size:]
	}
	return chars
}

func FuzzMeter(f *testing.F) {
	for i, seed := range []string{
		"", "ok\xF0\x9F\x8C\n", "🌲é火\uFFFD", "\xE0\x80\xED\xA0\x80\xF4\x90\xC0\xAF\xF5\xF0\x8F\xC2",
		"\xE0\xA0\x80\xED\x9F\xBF\xF4\x8F\xBF\xBF\xF1\x80\x80\x80",
		strings.Repeat("a", 63) + "é" + strings.Repeat("b", 140) + "\xE2\x82c",
	} {
		f.Add([]byte(seed), uint64(i))
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		whole := meter{method: methods[seed%uint64(len(methods))]}
		pieces, rng := whole, rand.New(rand.NewPCG(seed, 0))
		whole.write(text, len(text))
		for rest := text; len(rest) > 0; {
			n := min(rng.IntN(1<<rng.IntN(8)+1), len(rest))
			pieces.write(rest[:n], n)
			rest = rest[n:]
		}
		if want := referenceChars(text); whole.chars != want || pieces.chars != want || whole.cost() != pieces.cost() {
			t.Errorf("%q: want %d characters; whole %+v, in pieces %+v", text, want, whole, pieces)
		}
		if tokens := (Estimator{Scale: 0.1}).round(whole.cost()); (tokens > 0) != (len(text) > 0) {
			t.Errorf("%q costs %d tokens", text, tokens)
		}
	})
}

func FuzzUTF16(f *testing.F) {
	f.Add("a🌲é🌲\r\n🌲", uint8(0))
	f.Add("\uFEFF\uFEFFa\U0001D800", uint8(1))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		stored, _ := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune("\uFEFF"+text)))
		var d decoder
		var got []byte
		for len(stored) > 0 {
			n := min(2+2*int(size), len(stored))
			got = append(got, d.decode(stored[:n], n == len(stored))...)
			stored = stored[n:]
		}
		if want := string([]rune(text)); string(got) != want {
			t.Errorf("decoded %q, want %q", got, want)
		}
	})
}

func TestBrokenUTF16IsStillText(t *testing.T) {
	if got := new(decoder).decode([]byte("\xFF\xFE\x3C\xD8a\x00b"), true); string(got) != "\uFFFDa\uFFFD" {
		t.Errorf("a lone surrogate and an odd byte gave %q", got)
	}
}

func TestTablesAreSmall(t *testing.T) {
	size := int(unsafe.Sizeof(byteClasses) + unsafe.Sizeof(nextStates))
	for _, table := range costTables {
		size += int(unsafe.Sizeof(*table)) + len(table.triples)
	}
	if size > 128_000 {
		t.Errorf("the tables take %d bytes", size)
	}
	t.Log(size, "bytes")
}

func TestScaleIsExact(t *testing.T) {
	for hundredths := int64(10); hundredths <= 1000; hundredths++ {
		for _, chars := range []int64{1, 200, 400, 1200, 4e12} {
			want := (chars*hundredths + 399) / 400
			if got := (Estimator{EstimatorChars, float64(hundredths) / 100}).round(chars * costPerToken / 4); got != want {
				t.Fatalf("%d characters at %d%%: %d tokens, want %d", chars, hundredths, got, want)
			}
		}
	}
}

// sampleTexts returns texts that were written for these tests. Each file's name includes the
// real token counts, in the order of the fitted methods.
func sampleTexts(t *testing.T) []txtar.File {
	samples, err := txtar.ParseFile("testdata/samples.txtar")
	must(t, err)
	if len(samples.Files) < 10 {
		t.Fatalf("only %d samples", len(samples.Files))
	}
	return samples.Files
}

func TestModelsOnSamples(t *testing.T) {
	samples := sampleTexts(t)
	for i, m := range filter(methods, (*method).isFitted) {
		var mean float64
		maxError := 0.15
		if m.name == EstimatorGemma3 {
			maxError = 0.2 // Gemma has tokens for whole Chinese phrases, which triples of bytes cannot model
		}
		for _, f := range samples {
			real, err := strconv.ParseFloat(strings.Fields(f.Name)[1+i], 64)
			must(t, err)
			tokens := Estimator{m.name, 1}.tokens(string(f.Data))
			relativeError := math.Abs(float64(tokens)/real - 1)
			mean += relativeError / float64(len(samples))
			if relativeError > maxError {
				t.Errorf("%s by %s: %d tokens, and really %v", f.Name, m.name, tokens, real)
			}
		}
		if mean > 0.06 {
			t.Errorf("%s: mean error %.3f", m.name, mean)
		}
	}
}

// TestCountsAreTheSameEverywhere checks that every command, at any budget, gives the same
// count for a text of several chunks.
func TestCountsAreTheSameEverywhere(t *testing.T) {
	var text string
	for _, f := range sampleTexts(t) {
		text += strings.Repeat(string(f.Data), 80)
	}
	dir := tree(t, map[string]string{"CLAUDE.md": text})
	opinions := answer(t, "budget", dir).otherTotals
	for _, m := range methods {
		want := Estimator{m.name, 1}.tokens(text)
		for _, budget := range []string{"1", "40k", "10m"} {
			for _, command := range []string{"budget", "plan", "session"} {
				doc := answer(t, command, dir, "--estimator", m.name, "--budget", budget)
				got := doc.Counts.TotalTokens
				if doc.Session != nil {
					got -= doc.Session.AddedTokens
				}
				if got != want {
					t.Errorf("%s by %s at %s: %d tokens, want %d", command, m.name, budget, got, want)
				}
			}
		}
		if m.isFitted() && !slices.Contains(opinions, estimatorTotal{m, want}) {
			t.Errorf("a pass is not checked against the %d tokens of %s", want, m.name)
		}
	}
}

// TestCountAndModelAgreeWithTheCommand takes its figures from "contextbudget budget - --model NAME".
func TestCountAndModelAgreeWithTheCommand(t *testing.T) {
	models := []string{"", "opus", "sonnet-4.6", "gpt-5.5", "gemini-2.5-pro"}
	for text, counts := range map[string][]int64{
		"func main() { fmt.Println(\"héllo, 世界 🌲\", 12345) }\n": {13, 31, 26, 22, 25},
		"\uFEFFword": {1, 2, 2, 2, 2},
		"":           {0, 0, 0, 0, 0},
	} {
		for i, model := range models {
			if got, err := Count(text, model); got != counts[i] || err != nil {
				t.Errorf("Count(%q, %q) = %d, %v; want %d", text, model, got, err, counts[i])
			}
			report, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: strings.NewReader(text), Model: model})
			must(t, err)
			if got := report.Counts.TotalTokens; got != counts[i] {
				t.Errorf("Measure counts %q for %q as %d, want %d", text, model, got, counts[i])
			}
		}
	}
}

func TestEstimatorOverridesModel(t *testing.T) {
	dir := tree(t, map[string]string{"a.txt": "twelve bytes"})
	report, err := Measure(t.Context(), Options{Paths: []string{dir}, Model: "opus", Estimator: EstimatorBytes})
	must(t, err)
	if report.estimator().Name != EstimatorBytes || report.Counts.TotalTokens != 3 {
		t.Errorf("%d tokens by %s, want 3 by bytes", report.Counts.TotalTokens, report.estimator().Name)
	}
}

func TestUnknownModelIsNamedInTheError(t *testing.T) {
	paths := []string{t.TempDir()}
	for _, model := range []string{"nonesuch", "gpt-4"} {
		_, countErr := Count("text", model)
		_, measureErr := Measure(t.Context(), Options{Paths: paths, Model: model})
		_, overriddenErr := Measure(t.Context(), Options{Paths: paths, Model: model, Estimator: EstimatorChars})
		for _, err := range []error{countErr, measureErr, overriddenErr} {
			if err == nil || !strings.Contains(err.Error(), strconv.Quote(model)) {
				t.Errorf("the model %s gave the error %v", model, err)
			}
		}
	}
}

func BenchmarkCountShortText(b *testing.B) {
	for b.Loop() {
		Count("Estimate the tokens in this sentence.", "gemini-2.5-pro")
	}
}

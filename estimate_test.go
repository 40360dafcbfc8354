package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/rogpeppe/go-internal/txtar"
)

// referenceChars counts by the definition. FullRune is false exactly for what
// could still become a character, which gives the maximal invalid subparts.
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
		if want := referenceChars(text); whole.chars != want || whole != pieces {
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

// TestModelOnSamples holds the model to counts that tiktoken gave for texts
// that were written for this test, and had no part in fitting.
func TestModelOnSamples(t *testing.T) {
	samples, err := txtar.ParseFile("testdata/samples.txtar")
	must(t, err)
	var mean float64
	for _, f := range samples.Files {
		var name string
		var real float64
		_, err := fmt.Sscan(f.Name, &name, &real)
		must(t, err)
		r, err := Measure(t.Context(), Options{
			Paths:     []string{"-"},
			Stdin:     bytes.NewReader(f.Data),
			Estimator: EstimatorApprox,
		})
		must(t, err)
		off := math.Abs(float64(r.Counts.TotalTokens)/real - 1)
		mean += off / float64(len(samples.Files))
		if off > 0.15 {
			t.Errorf("%s: %d tokens, and really %v", name, r.Counts.TotalTokens, real)
		}
	}
	if mean > 0.06 || len(samples.Files) < 10 {
		t.Errorf("mean error %.3f on %d samples", mean, len(samples.Files))
	}
}

func TestTablesAreSmall(t *testing.T) {
	if size := len(tripleCosts) + int(unsafe.Sizeof(steps)+unsafe.Sizeof(stepsByByte)); size > 32_000 {
		t.Errorf("the tables take %d bytes", size)
	}
}

func TestScaleIsExact(t *testing.T) {
	for hundredths := int64(10); hundredths <= 1000; hundredths++ {
		for _, chars := range []int64{1, 200, 400, 1200, 4e12} {
			want := (chars*hundredths + 399) / 400
			if got := (Estimator{EstimatorChars, float64(hundredths) / 100}).round(chars * unit / 4); got != want {
				t.Fatalf("%d characters at %d%%: %d tokens, want %d", chars, hundredths, got, want)
			}
		}
	}
}

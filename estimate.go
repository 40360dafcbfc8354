// Text to tokens: the table of estimators, and the meter that applies one.

package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The values of [Options.Estimator].
const (
	EstimatorChars    = "chars"             // a token for every 4 UTF-16 code units
	EstimatorBytes    = "bytes"             // a token for every 4 bytes as stored
	EstimatorApprox   = "approx-o200k"      // fitted to o200k_base: GPT-4o and later, and Codex
	EstimatorClaude3  = "approx-claude-3"   // fitted for Claude 3 to 4.6
	EstimatorClaude47 = "approx-claude-4.7" // fitted for Claude 4.7 and later
	EstimatorGemma3   = "approx-gemma-3"    // fitted to Gemma 3: Gemini 2 and later
)

// An Estimator says how text was turned into tokens.
type Estimator struct {
	Name  string  `json:"name"`
	Scale float64 `json:"scale"`
}

// A method is one way to estimate.
type method struct {
	name  string
	label string // as text reports call it
	cost  func(*meter) int64

	// Only for a method that was fitted to a tokenizer:
	table  *costTable
	model  string // a short name of a model that uses it
	models string // all of those, in words
}

// methods is the one table of estimators. Validation, help, the tool's schema
// and the check of a pass all read it.
var methods = []*method{
	{name: EstimatorChars, label: "chars/4", cost: func(m *meter) int64 { return m.chars * unit / 4 }},
	{name: EstimatorBytes, label: "bytes/4", cost: func(m *meter) int64 { return m.bytes * unit / 4 }},
	fitted(EstimatorApprox, "gpt", "GPT-4o and later"),
	fitted(EstimatorClaude3, "claude-3", "Claude 3 to 4.6"),
	fitted(EstimatorClaude47, "claude-4.7", "Claude 4.7 and later"),
	fitted(EstimatorGemma3, "gemini", "Gemini 2 and later"),
}

func fitted(name, model, models string) *method {
	return &method{
		name:   name,
		label:  name,
		cost:   func(m *meter) int64 { return m.model.cost() },
		table:  costTables[name],
		model:  model,
		models: models,
	}
}

func (m *method) isFitted() bool { return m.models != "" }

// method returns the estimator's row, or nil if its name is unknown.
func (e Estimator) method() *method {
	for _, m := range methods {
		if m.name == e.Name {
			return m
		}
	}
	return nil
}

func estimatorNames() (names []string) {
	for _, m := range methods {
		names = append(names, m.name)
	}
	return names
}

// estimatorChoices lists the names for a sentence.
func estimatorChoices() string {
	names := estimatorNames()
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// An opinion is a total by another method than the report's own.
type opinion struct {
	method *method
	tokens int64
}

// secondOpinions returns one, still at zero, for each method by which a pass is
// checked: all that are fitted, unless the estimator is one itself.
func (e Estimator) secondOpinions() (others []opinion) {
	if e.method().isFitted() {
		return nil
	}
	for _, m := range methods {
		if m.isFitted() {
			others = append(others, opinion{method: m})
		}
	}
	return others
}

// unit is the number of parts in which a token is counted until it is rounded.
// Integer sums give the same answer on every processor.
const unit = 1024

// round scales a cost and rounds it up to whole tokens. It takes the scale as
// a decimal fraction, because in floating point 50 × 1.1 is just over 55.
func (e Estimator) round(cost int64) int64 {
	const decimals = 1e12
	hi, lo := bits.Mul64(uint64(max(cost, 0)), uint64(math.Round(e.Scale*decimals)))
	tokens, rest := bits.Div64(hi, lo, unit*decimals)
	return int64(tokens + min(rest, 1))
}

// A meter measures one text that arrives in chunks, cut anywhere. The zero
// meter counts only bytes and characters.
type meter struct {
	bytes, chars int64
	method       *method
	model        costModel
	open         sequence
}

func (e Estimator) newMeter() meter { return meter{method: e.method()} }

// cost returns the unscaled cost of the text so far, in parts.
func (m *meter) cost() int64 { return m.method.cost(m) }

// A sequence is a UTF-8 sequence that is still waiting for bytes.
type sequence struct {
	missing   byte
	low, high byte // the range of the next byte
	astral    bool // complete, it makes two UTF-16 code units
}

// write adds UTF-8 text that took up the given number of bytes as stored.
// Counting a sequence at its first byte makes each maximal invalid subpart one
// character, as the WHATWG decoder does, and leaves nothing to flush.
func (m *meter) write(text []byte, stored int) {
	m.bytes += int64(stored)
	if m.method != nil && m.method.isFitted() {
		m.model.write(m.method.table, text)
	}
	chars, open := 0, m.open
	for len(text) > 0 {
		b, n := text[0], 1
		switch {
		case b < utf8.RuneSelf:
			n = asciiPrefix(text)
			open = sequence{}
			chars += n
		case open.missing > 0 && open.low <= b && b <= open.high:
			open = sequence{missing: open.missing - 1, low: 0x80, high: 0xBF, astral: open.astral}
			if open.missing == 0 && open.astral {
				chars++
			}
		default:
			open = sequenceAfter(b)
			chars++
		}
		text = text[n:]
	}
	m.chars += int64(chars)
	m.open = open
}

// tokens returns the estimate for a whole text.
func (e Estimator) tokens(text string) int64 {
	m := e.newMeter()
	m.write([]byte(text), len(text))
	return e.round(m.cost())
}

// charCount returns the length of a whole text in UTF-16 code units.
func charCount(text string) int64 {
	var m meter
	m.write([]byte(text), len(text))
	return m.chars
}

// sequenceAfter returns what must follow a lead byte. The narrow ranges rule
// out overlong forms, surrogates and values past U+10FFFF.
func sequenceAfter(lead byte) sequence {
	s := sequence{low: 0x80, high: 0xBF}
	switch {
	case lead < 0xC2 || lead > 0xF4:
		return sequence{}
	case lead < 0xE0:
		s.missing = 1
	case lead < 0xF0:
		s.missing = 2
	default:
		s.missing = 3
		s.astral = true
	}
	switch lead {
	case 0xE0:
		s.low = 0xA0
	case 0xED:
		s.high = 0x9F
	case 0xF0:
		s.low = 0x90
	case 0xF4:
		s.high = 0x8F
	}
	return s
}

// asciiPrefix returns how many ASCII bytes text starts with. Most of a scan's
// bytes pass through here, so it tests 64 at once, and then 8.
func asciiPrefix(text []byte) int {
	const highBits = 0x8080808080808080
	n := 0
	for ; n+64 <= len(text); n += 64 {
		b := (*[64]byte)(text[n:])
		front := load64(b[:]) | load64(b[8:]) | load64(b[16:]) | load64(b[24:])
		back := load64(b[32:]) | load64(b[40:]) | load64(b[48:]) | load64(b[56:])
		if (front|back)&highBits != 0 {
			break
		}
	}
	for n+8 <= len(text) && load64(text[n:])&highBits == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func load64(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// A costModel estimates a tokenizer's count. Each byte costs a step of a state
// machine that follows words, numbers and blanks as tokenizers split them, plus
// a hashed cost of the last three bytes, which stands in for a vocabulary. The
// machine is the same for all, and each tokenizer has its own table of costs.
type costModel struct {
	bytes, sum int64
	recent     uint32
	state      uint8
}

const (
	tripleSlots = 24 << 10
	tripleUnit  = unit / 32 // a slot counts in 1/32 token,
	tripleZero  = 'O'       // from a zero that keeps most of the table printable
)

func (m *costModel) write(table *costTable, text []byte) {
	var stepSum, tripleSum int64
	state, recent := m.state, m.recent
	steps, triples := &table.steps, table.triples[:tripleSlots]
	for _, b := range text {
		class := byteClasses[b] % classCount // the remainder spares a bounds check
		stepSum += int64(steps[class][state])
		state = nextStates[class][state]
		recent = recent<<8 | uint32(b)
		tripleSum += int64(triples[tripleSlot(recent)])
	}
	m.state = state
	m.recent = recent
	m.bytes += int64(len(text))
	m.sum += stepSum + (tripleSum-tripleZero*int64(len(text)))*tripleUnit
}

// tripleSlot hashes the low three bytes of recent; the multiplier's zero byte
// shifts the fourth out. It scales the hash by tripleSlots / 2³², with the
// powers of two cancelled, which the compiler does not do.
func tripleSlot(recent uint32) uint64 {
	return uint64(recent*0x3779B100) * (tripleSlots >> 13) >> (32 - 13)
}

// cost holds the sum to what text can cost: a token is 1 to 128 bytes.
func (m *costModel) cost() int64 {
	return min(max(m.sum, m.bytes*(unit/128)), m.bytes*unit)
}

// A decoder turns a file's chunks into UTF-8, going by its byte order mark.
// Every chunk but the last must be of even length, and the first must hold
// the whole mark.
type decoder struct {
	started bool
	order   binary.ByteOrder // nil unless the file is UTF-16
	high    rune             // a surrogate that waits for its other half
	text    []byte           // reused, so that a stream makes no garbage
}

func (d *decoder) decode(chunk []byte, last bool) []byte {
	if !d.started {
		d.started = true
		switch {
		case bytes.HasPrefix(chunk, []byte("\xFF\xFE")):
			d.order = binary.LittleEndian
		case bytes.HasPrefix(chunk, []byte("\xFE\xFF")):
			d.order = binary.BigEndian
		default:
			return bytes.TrimPrefix(chunk, []byte("\uFEFF"))
		}
		chunk = chunk[2:]
	}
	if d.order == nil {
		return chunk
	}
	d.text = d.text[:0]
	for ; len(chunk) >= 2; chunk = chunk[2:] {
		r := rune(d.order.Uint16(chunk))
		if d.high != 0 && r&0xFC00 == 0xDC00 {
			r = utf16.DecodeRune(d.high, r)
		} else if d.high != 0 {
			d.text = utf8.AppendRune(d.text, utf8.RuneError)
		}
		d.high = 0
		if r <= 0xFFFF && r&0xFC00 == 0xD800 {
			d.high = r
		} else {
			d.text = utf8.AppendRune(d.text, r)
		}
	}
	if last && (len(chunk) == 1 || d.high != 0) {
		d.text = utf8.AppendRune(d.text, utf8.RuneError)
	}
	return d.text
}

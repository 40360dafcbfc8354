package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// The values of [Options.Estimator].
const (
	EstimatorChars  = "chars"        // a token for every 4 UTF-16 code units
	EstimatorBytes  = "bytes"        // a token for every 4 bytes as stored
	EstimatorApprox = "approx-o200k" // a fitted model of the o200k_base tokenizer
)

// An Estimator says how text was turned into tokens.
type Estimator struct {
	Name  string  `json:"name"`
	Scale float64 `json:"scale"`
}

// unit is the number of parts in which a token is counted until it is rounded.
// Integer sums give the same answer on every processor.
const unit = 1024

// cost returns the unscaled cost of the text that m has seen, in parts.
func (e Estimator) cost(m *meter) int64 {
	switch e.Name {
	case EstimatorBytes:
		return m.bytes * (unit / 4)
	case EstimatorApprox:
		return m.model.cost()
	}
	return m.chars * (unit / 4)
}

// round scales a cost and rounds it up to whole tokens. It takes the scale as
// a decimal fraction, because in floating point 50 × 1.1 is just over 55.
func (e Estimator) round(cost int64) int64 {
	const decimals = 1e12
	hi, lo := bits.Mul64(uint64(max(cost, 0)), uint64(math.Round(e.Scale*decimals)))
	tokens, rest := bits.Div64(hi, lo, unit*decimals)
	return int64(tokens + min(rest, 1))
}

// A meter measures one text that arrives in chunks, cut anywhere.
type meter struct {
	bytes, chars int64
	modelled     bool // whether to run the model, which is the slow part
	model        model
	open         sequence
}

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
	if m.modelled {
		m.model.write(text)
	}
	chars, open := 0, m.open
	for len(text) > 0 {
		b, n := text[0], 1
		switch {
		case b < utf8.RuneSelf:
			n, open = asciiPrefix(text), sequence{}
			chars += n
		case open.missing > 0 && open.low <= b && b <= open.high:
			open = sequence{open.missing - 1, 0x80, 0xBF, open.astral}
			if open.missing == 0 && open.astral {
				chars++
			}
		default:
			open = sequenceAfter(b)
			chars++
		}
		text = text[n:]
	}
	m.chars, m.open = m.chars+int64(chars), open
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
	switch {
	case lead < 0xC2 || lead > 0xF4:
		return sequence{}
	case lead < 0xE0:
		return sequence{1, 0x80, 0xBF, false}
	case lead == 0xE0:
		return sequence{2, 0xA0, 0xBF, false}
	case lead == 0xED:
		return sequence{2, 0x80, 0x9F, false}
	case lead < 0xF0:
		return sequence{2, 0x80, 0xBF, false}
	case lead == 0xF0:
		return sequence{3, 0x90, 0xBF, true}
	case lead == 0xF4:
		return sequence{3, 0x80, 0x8F, true}
	}
	return sequence{3, 0x80, 0xBF, true}
}

// asciiPrefix returns how many ASCII bytes text starts with. Most of a scan's
// bytes pass through here, so it tests 64 at once, and then 8.
func asciiPrefix(text []byte) int {
	const highBits = 0x8080808080808080
	n := 0
	for ; n+64 <= len(text); n += 64 {
		b := (*[64]byte)(text[n:])
		if (word(b[:])|word(b[8:])|word(b[16:])|word(b[24:])|word(b[32:])|word(b[40:])|word(b[48:])|word(b[56:]))&highBits != 0 {
			break
		}
	}
	for n+8 <= len(text) && word(text[n:])&highBits == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// A model estimates o200k_base tokens. Each byte costs a step of a state
// machine that follows words, numbers and blanks as the tokenizer splits them,
// plus a hashed cost of the last three bytes, which stands in for a vocabulary.
// The numbers are in estimate_table.go.
type model struct {
	bytes, sum int64
	recent     uint32
	state      uint8
}

const (
	tripleSlots = 24 << 10
	tripleUnit  = unit / 32 // a slot counts in 1/32 token,
	tripleZero  = 'O'       // from a zero that keeps most of the table printable
)

func (m *model) write(text []byte) {
	var stepSum, tripleSum int64
	state, recent := m.state, m.recent
	for _, b := range text {
		row := stepsByByte[b]
		stepSum += int64(row.cost[state])
		state = row.next[state]
		recent = recent<<8 | uint32(b)
		tripleSum += int64(tripleCosts[tripleSlot(recent)])
	}
	m.state, m.recent = state, recent
	m.bytes += int64(len(text))
	m.sum += stepSum + (tripleSum-tripleZero*int64(len(text)))*tripleUnit
}

// tripleSlot hashes the low three bytes of recent; the multiplier's zero byte
// shifts the fourth out. It scales the hash by tripleSlots / 2³², with the
// powers of two cancelled, which the compiler does not do.
func tripleSlot(recent uint32) uint64 {
	return uint64(recent*0x3779B100) * (tripleSlots >> 13) >> (32 - 13)
}

// cost holds the sum to what any text must cost: a token is 1 to 128 bytes.
func (m *model) cost() int64 {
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
		if rest, ok := bytes.CutPrefix(chunk, []byte("\xFF\xFE")); ok {
			chunk, d.order = rest, binary.LittleEndian
		} else if rest, ok := bytes.CutPrefix(chunk, []byte("\xFE\xFF")); ok {
			chunk, d.order = rest, binary.BigEndian
		} else {
			return bytes.TrimPrefix(chunk, []byte("\uFEFF"))
		}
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
		if d.high = 0; r <= 0xFFFF && r&0xFC00 == 0xD800 {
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

// Text to tokens: the table of estimators, and the meter that applies one.

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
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

	// Only for a method that was fitted to a tokenizer:
	table  *costTable
	model  string // a short name of a model that uses it
	models string // all of those, in words
}

// methods is the one table of estimators. Validation, help, the tool's schema
// and the check of a pass all read it.
var methods = []*method{
	{name: EstimatorChars, label: "chars/4"},
	{name: EstimatorBytes, label: "bytes/4"},
	fittedMethod(EstimatorApprox, "gpt", "GPT-4o and later"),
	fittedMethod(EstimatorClaude3, "claude-3", "Claude 3 to 4.6"),
	fittedMethod(EstimatorClaude47, "claude-4.7", "Claude 4.7 and later"),
	fittedMethod(EstimatorGemma3, "gemini", "Gemini 2 and later"),
}

func fittedMethod(name, model, models string) *method {
	return &method{name, name, costTables[name], model, models}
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

func estimatorChoices() string { return strings.Join(estimatorNames(), ", ") }

func estimatorNames() (names []string) {
	for _, m := range methods {
		names = append(names, m.name)
	}
	return names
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

func (e Estimator) newMeter() meter { return meter{method: e.method()} }

// tokens returns the estimate for a whole text.
func (e Estimator) tokens(text string) int64 { return e.round(e.costOf(text)) }

func (e Estimator) costOf(text string) int64 {
	m := e.newMeter()
	m.write([]byte(text), len(text))
	return m.cost()
}

// A meter measures one text that arrives in chunks, cut anywhere.
type meter struct {
	bytes, chars int64
	method       *method
	model        costModel
	lastChar     []byte // what there is so far of the last character, unless that is ASCII
}

// cost returns the unscaled cost of the text so far, in parts.
func (m *meter) cost() int64 {
	switch m.method.name {
	case EstimatorChars:
		return m.chars * unit / 4
	case EstimatorBytes:
		return m.bytes * unit / 4
	}
	return m.model.cost()
}

// write adds UTF-8 text that took up the given number of bytes as stored. Counting a
// character at its first byte makes each maximal invalid subpart one, as the WHATWG
// decoder does, and leaves nothing to flush. A fourth byte makes a second code unit.
func (m *meter) write(text []byte, stored int) {
	m.bytes += int64(stored)
	if m.method.isFitted() {
		m.model.write(m.method.table, text)
	}
	for len(text) > 0 {
		if text[0] < utf8.RuneSelf {
			n := asciiPrefix(text)
			m.chars += int64(n)
			m.lastChar, text = m.lastChar[:0], text[n:]
			continue
		}
		m.lastChar = append(m.lastChar, text[0])
		if utf8.FullRune(m.lastChar) && !utf8.Valid(m.lastChar) {
			m.lastChar = append(m.lastChar[:0], text[0])
		}
		if len(m.lastChar) == 1 || len(m.lastChar) == utf8.UTFMax {
			m.chars++
		}
		text = text[1:]
	}
}

// charCount returns the length of a whole text in UTF-16 code units.
func charCount(text string) int64 { return int64(len(utf16.Encode([]rune(text)))) }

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

// A generation is the models of one maker that share a tokenizer. Going by family and
// version serves names that do not exist yet, which a list would not.
type generation struct {
	family    string // a regular expression for any word that names it
	since     int    // 100 × major + minor
	estimator string
}

const claudeFamily = `claude|opus(?:plan)?|sonnet|haiku|fable|mythos`

// generations has the newest of a family first.
var generations = []generation{
	{claudeFamily, 407, EstimatorClaude47},
	{claudeFamily, 300, EstimatorClaude3},
	{`(?:chat)?gpt|codex|o[1-9]\b`, 401, EstimatorApprox},
	{`gemini(?:-pro|-flash)?`, 200, EstimatorGemma3},
	{`gemma`, 300, EstimatorGemma3},
	// None is fitted to these: it is the nearest for those that were measured.
	{`qwen|qwq|deepseek|(?:code)?llama|(?:mi|dev|code|magi|mini)stral|[mp]ixtral|kimi|moonshot|(?:chat)?glm|grok`,
		0, EstimatorApprox},
}

// modelSyntax has a family's word, with a version after it, before it or nowhere. Parts of at
// most two digits, with no letter after them, rule out dates (20250514) and sizes (1m, 27b).
const (
	versionSyntax = `v?([1-9]\d?)(?:[-.](\d\d?))?`
	modelSyntax   = `^(?:(?:.*?[^a-z\d])??(?:%s)(?:-instant)?-?` + versionSyntax + `(?:[^a-z\d]|$)|` +
		`(?:.*/)?-?` + versionSyntax + `-(?:%[1]s)(?:[^a-z]|$)|(?:.*[^a-z\d])?(?:%[1]s)(?:[^a-z]|$))`
)

// estimatorFor reads a name as people and hosts spell it.
func estimatorFor(model string) (string, error) {
	// GPT-4o is the first with its tokenizer, and came between 4 and 4.1.
	name := strings.NewReplacer("_", "-", " ", "-", "4o", "4.1").Replace(strings.ToLower(model))
	err := errors.New("is in no known family: they are Claude (opus, sonnet-4.6), GPT (gpt-5.5, o3, codex), " +
		"Gemini (gemini-2.5-pro), Gemma (gemma-3), Qwen, DeepSeek, Llama, Mistral, Kimi, GLM, Grok. " +
		"For another, choose an --estimator")
	for _, g := range generations {
		m := regexp.MustCompile(fmt.Sprintf(modelSyntax, g.family)).FindStringSubmatch(name)
		if m == nil {
			continue
		}
		major, _ := strconv.Atoi(m[1] + m[3])
		minor, _ := strconv.Atoi(m[2] + m[4])
		if major >= 20 { // some hosts leave out the dot, as in gpt-35-turbo
			major, minor = major/10, major%10
		}
		if major == 0 || 100*major+minor >= g.since { // no version is the newest
			return g.estimator, nil
		}
		err = fmt.Errorf("is older than %s, for which its family's estimator is made: choose one with --estimator",
			Estimator{Name: g.estimator}.method().models)
	}
	return "", err
}

// Estimating tokens: Count, the table of estimators, the meter that applies an estimator to a
// text, and the choice of an estimator from a model's name.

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

// The estimators, which are the values of [Options.Estimator]. The first two are rules of
// thumb. Each of the others is a small statistical model that was fitted to one tokenizer,
// and is about 2% off for the average file. No estimator gives exact counts.
const (
	EstimatorChars    = "chars"             // a token for every 4 UTF-16 code units
	EstimatorBytes    = "bytes"             // a token for every 4 bytes as stored
	EstimatorApprox   = "approx-o200k"      // fitted to o200k_base: GPT-4o and later, and Codex
	EstimatorClaude3  = "approx-claude-3"   // fitted for Claude 3 to 4.6
	EstimatorClaude47 = "approx-claude-4.7" // fitted for Claude 4.7 and later
	EstimatorGemma3   = "approx-gemma-3"    // fitted to Gemma 3: Gemini 2 and later
)

// An Estimator records, in a [Report], how tokens were estimated.
type Estimator struct {
	Name  string  `json:"name"`  // one of the Estimator constants
	Scale float64 `json:"scale"` // the factor by which every estimate was multiplied
}

// Count estimates the tokens in a text for a model. The model is named as for
// [Options.Model], and an unknown name is an error. With the model "", a token is four
// characters.
//
// The result equals what [Measure] counts for a UTF-8 file with this text, so a leading byte
// order mark is not counted. Unlike Measure, Count does not skip a text that looks binary.
// It is safe for concurrent use, and cheap enough to call in a loop.
func Count(text, model string) (int64, error) {
	name, err := chooseEstimator(model)
	if err != nil {
		return 0, err
	}
	return Estimator{Name: name, Scale: 1}.tokens(strings.TrimPrefix(text, "\uFEFF")), nil
}

// A method is one way to estimate tokens.
type method struct {
	name   string
	label  string // its name in text reports
	phrase string // follows a total, as in "3,000 tokens as Claude counts"

	// These fields are set only for a method that was fitted to a tokenizer.
	table  *costTable
	model  string // the short name of one model with that tokenizer
	models string // a description of all such models
}

// methods lists every estimator. Validation, the help, the MCP tool's schema and the check of a
// passing report all use this table.
var methods = []*method{
	{name: EstimatorChars, label: "chars/4", phrase: "at chars/4"},
	{name: EstimatorBytes, label: "bytes/4", phrase: "at bytes/4"},
	fittedMethod(EstimatorApprox, "gpt", "GPT", "GPT-4o and later"),
	fittedMethod(EstimatorClaude3, "claude-3", "Claude 4.6", "Claude 3 to 4.6"),
	fittedMethod(EstimatorClaude47, "claude-4.7", "Claude", "Claude 4.7 and later"),
	fittedMethod(EstimatorGemma3, "gemini", "Gemini", "Gemini 2 and later"),
}

func fittedMethod(name, model, family, models string) *method {
	return &method{name, name, "as " + family + " counts", costTables[name], model, models}
}

func (m *method) isFitted() bool { return m.models != "" }

// method returns the estimator's row of methods, or nil if its name is unknown.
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

// An estimatorTotal is a report's total as another method would estimate it.
type estimatorTotal struct {
	method *method
	tokens int64
}

// secondOpinions returns an empty total for each fitted method, with which to check a report
// that passes. A fitted estimator needs no such check, and gets no such totals.
func (e Estimator) secondOpinions() (others []estimatorTotal) {
	if e.method().isFitted() {
		return nil
	}
	for _, m := range methods {
		if m.isFitted() {
			others = append(others, estimatorTotal{method: m})
		}
	}
	return others
}

// costPerToken is the cost of one token. Costs are fixed-point integers, because sums of integers are
// the same on every processor.
const costPerToken = 1024

// round scales a cost and rounds it up to whole tokens. It treats the scale as a decimal
// fraction, because in floating point 50 × 1.1 is just over 55, and would round up to 56.
func (e Estimator) round(cost int64) int64 {
	const decimals = 1e12
	hi, lo := bits.Mul64(uint64(max(cost, 0)), uint64(math.Round(e.Scale*decimals)))
	tokens, rest := bits.Div64(hi, lo, costPerToken*decimals)
	return int64(tokens + min(rest, 1))
}

func (e Estimator) newMeter() meter { return meter{method: e.method()} }

// tokens returns the estimate for a whole text.
func (e Estimator) tokens(text string) int64 { return e.round(e.costOf(text)) }

// costOf returns the cost of a whole text, before scaling and rounding.
func (e Estimator) costOf(text string) int64 {
	m := e.newMeter()
	m.write([]byte(text), len(text))
	return m.cost()
}

// A meter measures a text that arrives in chunks. A chunk may end in the middle of a
// character.
type meter struct {
	bytes, chars int64
	method       *method
	model        costModel
	lastChar     []byte // the bytes so far of the last character, unless it is ASCII
}

// cost returns the cost of the text so far, before scaling and rounding.
func (m *meter) cost() int64 {
	switch m.method.name {
	case EstimatorChars:
		return m.chars * costPerToken / 4
	case EstimatorBytes:
		return m.bytes * costPerToken / 4
	}
	return m.model.cost()
}

// write adds a chunk of UTF-8 text, which took up stored bytes before it was decoded.
//
// Characters are counted in UTF-16 code units: one at a character's first byte, and one more
// at its fourth byte. Nothing is left to count when the text ends. A truncated or invalid
// sequence counts as one character, as it does in the WHATWG decoder.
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

// asciiPrefix returns how many ASCII bytes text starts with. Most of a scan's bytes pass
// through this function, so it tests 64 bytes at a time, and then 8.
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

// A costModel estimates a tokenizer's count by adding two costs for each byte. The first is
// the cost of a step in a state machine that follows words, numbers and whitespace as
// tokenizers split them. The second is looked up by a hash of the last three bytes, and stands
// in for a vocabulary. All tokenizers share the state machine, and each has its own table of
// costs.
type costModel struct {
	bytes, sum int64
	recent     uint32 // the last four bytes
	state      uint8
}

const (
	tripleSlots = 24 << 10          // the size of the hash table for triples of bytes
	tripleUnit  = costPerToken / 32 // the table counts in steps of 1/32 token
	tripleZero  = 'O'               // the byte that means zero, chosen to keep most of the table printable
)

func (m *costModel) write(table *costTable, text []byte) {
	var stepSum, tripleSum int64
	state, recent := m.state, m.recent
	steps, triples := &table.steps, table.triples[:tripleSlots]
	for _, b := range text {
		class := byteClasses[b] % classCount // the remainder lets the compiler drop a bounds check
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

// tripleSlot hashes the low three bytes of recent. The multiplier ends in a zero byte, which
// shifts the fourth byte out. The hash is then scaled by tripleSlots / 2³², with the common
// powers of two cancelled by hand, because the compiler does not cancel them.
func tripleSlot(recent uint32) uint64 {
	return uint64(recent*0x3779B100) * (tripleSlots >> 13) >> (32 - 13)
}

// cost returns the sum, clamped to the possible range: a token has 1 to 128 bytes.
func (m *costModel) cost() int64 {
	return min(max(m.sum, m.bytes*(costPerToken/128)), m.bytes*costPerToken)
}

// A generation is the models of one family that share a tokenizer. Matching by family and
// version, instead of by a list of names, also covers models that are released later.
type generation struct {
	family    func() *regexp.Regexp // matches the family's models, and captures the version
	since     int                   // the first version, as 100 × major + minor
	estimator string
}

var claudeFamily = modelFamily(`claude|opus(?:plan)?|sonnet|haiku|fable|mythos`)

// generations lists the newest generation of each family first.
var generations = []generation{
	{claudeFamily, 407, EstimatorClaude47},
	{claudeFamily, 300, EstimatorClaude3},
	{modelFamily(`(?:chat)?gpt|codex|o[1-9]\b`), 401, EstimatorApprox},
	{modelFamily(`gemini(?:-pro|-flash)?`), 200, EstimatorGemma3},
	{modelFamily(`gemma`), 300, EstimatorGemma3},
	// No estimator is fitted to these families. EstimatorApprox was the closest for the
	// families that were measured.
	{modelFamily(`qwen|qwq|deepseek|(?:code)?llama|(?:mi|dev|code|magi|mini)stral|[mp]ixtral|` +
		`kimi|moonshot|(?:chat)?glm|grok|minimax|nemotron|muse|mimo|phi|granite|command-[ra]|ernie|hunyuan|` +
		`nova|olmo|doubao|seed|step|longcat|falcon|jamba|sonar|mercury`), 0, EstimatorApprox},
}

// modelFamily returns an expression for the names of a family's models, given the words that
// name the family. The major and minor version are groups 1 and 2 if they follow the family's
// word, and groups 3 and 4 if they precede it.
func modelFamily(words string) func() *regexp.Regexp {
	// Each part of a version has at most two digits and no letter after it, which rules out
	// dates (20250514) and sizes (1m, 27b).
	const number = `v?([1-9]\d?)(?:[-.](\d\d?))?`
	family := `(?:` + words + `)`
	versionAfter := `(?:.*?[^a-z\d])??` + family + `(?:-instant)?-?` + number + `(?:[^a-z\d]|$)`
	versionBefore := `(?:.*/)?-?` + number + `-` + family + `(?:[^a-z]|$)`
	noVersion := `(?:.*[^a-z\d])?` + family + `(?:[^a-z]|$)`
	return lazyRegexp(`^(?:` + versionAfter + `|` + versionBefore + `|` + noVersion + `)`)
}

// modelSpelling normalizes a model's name. GPT-4o counts as GPT-4.1, whose tokenizer it has.
var modelSpelling = strings.NewReplacer("_", "-", " ", "-", "4o", "4.1")

// chooseEstimator returns the estimator for a model, or the default estimator for "".
// Its error is a whole sentence that names the model.
func chooseEstimator(model string) (string, error) {
	if model == "" {
		return EstimatorChars, nil
	}
	name, err := estimatorFor(model)
	if err != nil {
		return "", fmt.Errorf("the model %q %w", model, err)
	}
	return name, nil
}

// estimatorFor returns the estimator for a model's name, as people or API providers spell it.
// The error is worded to follow the name in a sentence.
func estimatorFor(model string) (string, error) {
	name := modelSpelling.Replace(strings.ToLower(model))
	err := errors.New("is in no known family: they are Claude (opus, sonnet-4.6), GPT (gpt-5.5, o3, codex), " +
		"Gemini (gemini-2.5-pro), Gemma (gemma-3), Qwen, DeepSeek, Llama, Mistral, Kimi, GLM, Grok, MiniMax and more. " +
		"For another, choose an --estimator")
	for _, g := range generations {
		m := g.family().FindStringSubmatch(name)
		if m == nil {
			continue
		}
		major, _ := strconv.Atoi(m[1] + m[3])
		minor, _ := strconv.Atoi(m[2] + m[4])
		if major >= 20 { // some providers leave out the dot, as in gpt-35-turbo
			major, minor = major/10, major%10
		}
		if major == 0 || 100*major+minor >= g.since { // a name without a version means the newest
			return g.estimator, nil
		}
		err = fmt.Errorf("is older than %s, for which its family's estimator is made: choose one with --estimator",
			Estimator{Name: g.estimator}.method().models)
	}
	return "", err
}

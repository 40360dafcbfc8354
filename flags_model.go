// Which estimator a model's name stands for.

package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A family is the models of one maker. Going by family and version serves names
// that do not exist yet, which a list would not.
type family struct {
	about       string
	words       string       // a regular expression for any word that names it
	generations []generation // newest first
}

// A generation is the versions from since on, which is 100 × major + minor.
type generation struct {
	since     int
	estimator string
}

var families = []family{
	{
		about:       "Claude (opus, sonnet-4.6)",
		words:       `claude|opus(?:plan)?|sonnet|haiku|fable|mythos`,
		generations: []generation{{407, EstimatorClaude47}, {300, EstimatorClaude3}},
	},
	{
		about:       "GPT (gpt-5.5, o3, codex)",
		words:       `(?:chat)?gpt|codex|o[1-9]\b`,
		generations: []generation{{401, EstimatorApprox}},
	},
	{
		about:       "Gemini (gemini-2.5-pro)",
		words:       `gemini(?:-pro|-flash)?`,
		generations: []generation{{200, EstimatorGemma3}},
	},
	{
		about:       "Gemma (gemma-3)",
		words:       `gemma`,
		generations: []generation{{300, EstimatorGemma3}},
	},
	{ // none is fitted: this is the nearest for those that were measured
		about:       "Qwen, DeepSeek, Llama, Mistral, Kimi, GLM, Grok",
		words:       `qwen|qwq|deepseek|(?:code)?llama|(?:mi|dev|code|magi|mini)stral|[mp]ixtral|kimi|moonshot|(?:chat)?glm|grok`,
		generations: []generation{{0, EstimatorApprox}},
	},
}

// versionSyntax follows a family's word, or else stands just before it. Parts of at most
// two digits, with no letter after them, rule out dates (20250514) and sizes (1m, 27b).
const versionSyntax = `v?([1-9]\d?)(?:[-.](\d\d?))?`

// estimatorFor reads a name as people and hosts spell it.
func estimatorFor(model string) (string, error) {
	// GPT-4o is the first with its tokenizer, and came between 4 and 4.1.
	name := strings.NewReplacer("_", "-", " ", "-", "4o", "4.1").Replace(strings.ToLower(model))
	var known []string
	for _, f := range families {
		known = append(known, f.about)
		word := `(?:^|[^a-z\d])(?:` + f.words + `)`
		if !regexp.MustCompile(word + `(?:[^a-z]|$)`).MatchString(name) {
			continue
		}
		match := regexp.MustCompile(word + `(?:-instant)?-?` + versionSyntax + `(?:[^a-z\d]|$)`).FindStringSubmatch(name)
		if match == nil {
			match = regexp.MustCompile(`(?:^|/)-?` + versionSyntax + `-?(?:` + f.words + `)`).FindStringSubmatch(name)
		}
		version := versionIn(match)
		for _, g := range f.generations {
			if version >= g.since {
				return g.estimator, nil
			}
		}
		oldest := Estimator{Name: f.generations[len(f.generations)-1].estimator}
		return "", fmt.Errorf("is older than %s, for which its family's estimator is made: choose one with --estimator",
			oldest.method().models)
	}
	return "", fmt.Errorf("is in no known family: they are %s. For another, choose an --estimator", strings.Join(known, ", "))
}

// versionIn returns the version in a match of versionSyntax. None is the newest.
func versionIn(match []string) int {
	if match == nil {
		return math.MaxInt
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	if major >= 20 { // some hosts leave out the dot, as in gpt-35-turbo
		return major/10*100 + major%10
	}
	return major*100 + minor
}

func setModel(r *request, v string) (err error) {
	r.modelEstimator, err = estimatorFor(v)
	return err
}

// Fits the weights of fileFeatures and chunkFeatures by softmax regression, and says what
// each feature is worth.

package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

// A choice is one task's: a row of feature values for each option, and which are right.
type choice struct {
	repo    string
	options [][]float64
	isRight []bool
}

// odds returns the probability of each option, and the sum of those that are right.
func (c choice) odds(weights []float64) (each []float64, right float64) {
	total := 0.0
	for _, values := range c.options {
		score := 0.0
		for k, value := range values {
			score += weights[k] * value
		}
		each = append(each, math.Exp(score))
		total += math.Exp(score)
	}
	for i := range each {
		each[i] /= total
		right += each[i] * oneIf(c.isRight[i])
	}
	return each, right
}

// descend lowers the mean surprise at the right options, by Adam's method. It moves
// only the weights that are free.
func descend(choices []choice, from []float64, isFree func(k int) bool) []float64 {
	const steps, stride, shrink = 150, 0.05, 0.002
	weights := slices.Clone(from)
	speed, spread := make([]float64, len(from)), make([]float64, len(from))
	for step := 1.0; step <= steps; step++ {
		slope := make([]float64, len(from))
		for _, c := range choices {
			each, right := c.odds(weights)
			for i, values := range c.options {
				excess := each[i] * (1 - oneIf(c.isRight[i])/right) / float64(len(choices))
				for k, value := range values {
					slope[k] += excess * value
				}
			}
		}
		for k := range weights {
			slope[k] += shrink * weights[k]
			speed[k] = 0.9*speed[k] + 0.1*slope[k]
			spread[k] = 0.99*spread[k] + 0.01*slope[k]*slope[k]
			if isFree(k) {
				weights[k] -= stride * speed[k] / (1 - math.Pow(0.9, step)) / (1e-9 + math.Sqrt(spread[k]/(1-math.Pow(0.99, step))))
			}
		}
	}
	return weights
}

// judged returns the sum of the surprises, and how often a right option is the likeliest.
func judged(choices []choice, weights []float64) (surprise, first float64) {
	for _, c := range choices {
		each, right := c.odds(weights)
		surprise -= math.Log(right)
		first += oneIf(c.isRight[slices.Index(each, slices.Max(each))])
	}
	return surprise, first
}

// refit prints new weights, and how the fit does on repositories that it has not seen
// and without each feature. The first few weights are set by hand, and stay.
func refit(t *testing.T, choices []choice, names []string, weights []float64, byHand int) {
	const folds = 4
	choices = filter(choices, func(c choice) bool { return slices.Contains(c.isRight, true) })
	figures := func(surprise, first float64) string {
		return fmt.Sprintf("surprise %.3f, first %.1f%%", surprise/float64(len(choices)), 100*first/float64(len(choices)))
	}
	isFree := func(k int) bool { return k >= byHand }
	fitted := descend(choices, weights, isFree)
	t.Logf("%d tasks as they are: %s", len(choices), figures(judged(choices, weights)))
	t.Logf("fitted: %s", figures(judged(choices, fitted)))
	var surprise, first float64
	for fold := range uint32(folds) {
		isUnseen := func(c choice) bool { return crc32.ChecksumIEEE([]byte(c.repo))%folds == fold }
		seen := slices.DeleteFunc(slices.Clone(choices), isUnseen)
		s, f := judged(filter(choices, isUnseen), descend(seen, make([]float64, len(weights)), func(int) bool { return true }))
		surprise, first = surprise+s, first+f
	}
	t.Logf("on unseen repositories: %s", figures(surprise, first))
	for k := byHand; k < len(weights); k++ {
		without := slices.Clone(fitted)
		without[k] = 0
		without = descend(choices, without, func(other int) bool { return isFree(other) && other != k })
		t.Logf("%5.1f -> %5.1f %s; without it: %s", weights[k], fitted[k], names[k], figures(judged(choices, without)))
	}
}

func nameOf(function any) string {
	return runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()
}

func fileChoice(ctx context.Context, task task, all []*candidate) choice {
	return choice{task.Repo, featureValues(ctx, fileFeatures, all), mapped(all, func(c *candidate) bool {
		_, isRight := task.Lines[c.Path]
		return isRight
	})}
}

func chunkChoice(ctx context.Context, task task, all []*candidate) choice {
	chunks := relevantChunks(all)
	return choice{task.Repo, featureValues(ctx, chunkFeatures(false), chunks), mapped(chunks, func(c scoredChunk) bool {
		numbers := numbersOf(c.in.source.in(c.span))
		return numbers.size() > 0 && task.isMetBy(c.in.Path, numbers.first, numbers.last)
	})}
}

// TestWeights fits to all of $TASKS. Chunks depend on their files' probabilities, so
// run it again after a change to the first table.
func TestWeights(t *testing.T) {
	var files, chunks []choice
	for task, dir := range tasksOf(t, "issues", "asks", "searches") {
		if doc, err := tryAnswer(t, "plan", dir, "--budget", "50k", "--need", task.Need); err == nil {
			_, r := rankForQuery(doc.Plan.plan.corpus, doc.Plan.plan.query, fullQuota)
			files = append(files, fileChoice(t.Context(), task, r.candidates))
			chunks = append(chunks, chunkChoice(t.Context(), task, r.candidates))
		}
	}
	t.Run("files", func(t *testing.T) {
		t.Parallel()
		var names []string
		var weights []float64
		for _, feature := range fileFeatures {
			names, weights = append(names, nameOf(feature.of)), append(weights, feature.weight)
		}
		refit(t, files, names, weights, 5)
	})
	t.Run("chunks", func(t *testing.T) {
		t.Parallel()
		var names []string
		var weights []float64
		for _, feature := range chunkFeatures(false) {
			names, weights = append(names, nameOf(feature.of)), append(weights, feature.weight)
		}
		refit(t, chunks, names, weights, 1)
	})
}

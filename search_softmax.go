// Turning a table of weighted features into probabilities. Files and chunks are both ranked so.

package main

import (
	"cmp"
	"context"
	"math"
)

// A feature is one sign that an item is what a query is about.
type feature[T any] struct {
	weight     float64
	isRelative bool // it is divided by its largest value among the items
	of         func(T) float64
}

// featureValues returns a row for each item, with a value for each feature.
func featureValues[T any](ctx context.Context, features []feature[T], items []T) [][]float64 {
	rows, values := make([][]float64, len(items)), make([]float64, len(items)*len(features))
	for i := range rows {
		rows[i] = values[i*len(features):][:len(features)]
	}
	inParallel(ctx, 0, indexesOf(items), func(i int) {
		for k, f := range features {
			rows[i][k] = f.of(items[i])
		}
	})
	for k, f := range features {
		if !f.isRelative {
			continue
		}
		largest := 0.0
		for _, row := range rows {
			largest = max(largest, row[k])
		}
		for _, row := range rows {
			row[k] /= cmp.Or(largest, 1)
		}
	}
	return rows
}

// softmax returns each item's probability. The probabilities sum to 1.
func softmax[T any](ctx context.Context, features []feature[T], items []T) []float64 {
	probabilities, total := make([]float64, len(items)), 0.0
	for i, row := range featureValues(ctx, features, items) {
		sum := 0.0
		for k, f := range features {
			sum += f.weight * row[k]
		}
		probabilities[i] = math.Exp(sum)
		total += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= total
	}
	return probabilities
}

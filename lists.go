// Generic helpers for slices and maps, and a few for sets and scores.

package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func filter[T any](items []T, match func(T) bool) (matching []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		}
	}
	return matching
}

// firstMatch returns the first item that matches, or the zero value.
func firstMatch[T any](items []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return found
}

// lastItem returns the last item, or the zero value.
func lastItem[T any](items []T) (last T) {
	if len(items) > 0 {
		return items[len(items)-1]
	}
	return last
}

// valuesByKey returns a map's values, sorted by their keys.
func valuesByKey[K cmp.Ordered, V any](byKey map[K]V) (values []V) {
	for _, key := range sortedKeys(byKey) {
		values = append(values, byKey[key])
	}
	return values
}

// sorted returns a sorted copy. Equal items keep their order.
func sorted[T any](items []T, compare func(a, b T) int) []T {
	return slices.SortedStableFunc(slices.Values(items), compare)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// bestFirst returns a copy with the highest score first. Equal items keep their order.
func bestFirst[T any, S cmp.Ordered](items []T, score func(T) S) []T {
	return sorted(items, func(a, b T) int { return cmp.Compare(score(b), score(a)) })
}

// setOf returns the set of words in a space-separated list.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// oneIf returns 1 for true and 0 for false.
func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// mapped returns the result of a function for each row.
func mapped[T, U any](rows []T, to func(T) U) []U {
	result := make([]U, len(rows))
	for i, row := range rows {
		result[i] = to(row)
	}
	return result
}

// indexesOf returns 0, 1, 2 and so on, one for each row.
func indexesOf[T any](rows []T) []int {
	indexes := make([]int, len(rows))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

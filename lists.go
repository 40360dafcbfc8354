// Helpers for slices and maps.

package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func filter[T any](rows []T, match func(T) bool) (matching []T) {
	for _, row := range rows {
		if match(row) {
			matching = append(matching, row)
		}
	}
	return matching
}

// firstMatch returns the first row that matches, or the zero row.
func firstMatch[T any](rows []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(rows, match); i >= 0 {
		return rows[i]
	}
	return found
}

// final returns the last row, or the zero row.
func final[T any](rows []T) (last T) {
	if len(rows) > 0 {
		return rows[len(rows)-1]
	}
	return last
}

// inOrder returns a map's values by their keys.
func inOrder[K cmp.Ordered, V any](byKey map[K]V) (values []V) {
	for _, key := range sortedKeys(byKey) {
		values = append(values, byKey[key])
	}
	return values
}

// sorted returns a copy, in which equal rows keep their order.
func sorted[T any](rows []T, compare func(a, b T) int) []T {
	return slices.SortedStableFunc(slices.Values(rows), compare)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// bestFirst returns a copy by falling worth, in which equal rows keep their order.
func bestFirst[T any, W cmp.Ordered](rows []T, score func(T) W) []T {
	return sorted(rows, func(a, b T) int { return cmp.Compare(score(b), score(a)) })
}

// setOf returns the words of a list that has blanks between them.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Helpers for slices and maps.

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

// firstMatch returns the first item that matches, or the zero item.
func firstMatch[T any](items []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return found
}

// final returns the last item, or the zero item.
func final[T any](items []T) (last T) {
	if len(items) > 0 {
		return items[len(items)-1]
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

// sorted returns a copy, in which equal items keep their order.
func sorted[T any](items []T, compare func(a, b T) int) []T {
	return slices.SortedStableFunc(slices.Values(items), compare)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// bestFirst returns a copy by falling worth, in which equal items keep their order.
func bestFirst[T any, S cmp.Ordered](items []T, score func(T) S) []T {
	return sorted(items, func(a, b T) int { return cmp.Compare(score(b), score(a)) })
}

// setOf returns the words of a list that has blanks between them.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Symbols: the entries of a source's outline.

package main

import "strings"

// A symbol is a definition in code, with the comments above it, or a section of prose.
type symbol struct {
	span
	declaration
	head      int // the index of its signature or heading
	signature string
	isLocal   bool   // it is defined inside a function
	within    string // the dotted name of what encloses it, as in Shop.Cart
}

func (s symbol) fullName() string { return strings.TrimPrefix(s.within+"."+s.name, ".") }

// body returns the symbol's lines without the comments above it.
func (s symbol) body() span { return span{s.head, s.last} }

// height returns how many lines the symbol has without the comments above it.
func (s symbol) height() int { return s.body().size() }

func (s symbol) isFunction() bool { return s.kind == functionSymbol }

// hasBody reports whether the symbol is more than a field or a constant.
func (s symbol) hasBody() bool { return s.last > s.head || s.isFunction() }

func anySymbol(symbol) bool { return true }

func tallerFirst(a, b symbol) int { return b.height() - a.height() }

// parentsOf returns, for each symbol, the position of the symbol around it, or -1.
func parentsOf(symbols []symbol) []int {
	parents := make([]int, len(symbols))
	for i, s := range symbols {
		parent := i - 1
		for parent >= 0 && !symbols[parent].holds(s.span) {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

// Symbols: the entries of a source's outline.

package main

import "strings"

// A symbol is a definition in code, with the comments above it, or a section of prose.
type symbol struct {
	span
	head            int // the index of its signature or heading
	name, signature string
	within          string // the dotted name of what encloses it, as in Shop.Cart
	role            role
}

func (s symbol) fullName() string { return strings.TrimPrefix(s.within+"."+s.name, ".") }

// body returns the symbol's lines without the comments above it.
func (s symbol) body() span { return span{s.head, s.last} }

// height returns how many lines the symbol has without the comments above it.
func (s symbol) height() int { return s.body().size() }

func (s symbol) isFunction() bool { return s.role == functionKeyword || s.role == bareFunction }

// hasBody reports whether the symbol is more than a field or a constant.
func (s symbol) hasBody() bool { return s.last > s.head || s.isFunction() }

// isPrototype reports whether the symbol declares a function whose body is elsewhere.
func (s symbol) isPrototype() bool {
	return s.isFunction() && strings.HasSuffix(s.signature, ";") && !strings.ContainsAny(s.signature, "={")
}

func anySymbol(symbol) bool { return true }

func tallerFirst(a, b symbol) int { return b.height() - a.height() }

// A role is what a keyword does at the start of a statement, and so what the statement defines.
type role int

const (
	typeKeyword         role = iota + 1 // a class, a module or anything else that holds definitions
	functionKeyword                     // def, fn, func
	variableKeyword                     // let, var
	bareFunction                        // a function that has no keyword, as in C
	controlKeyword                      // if, return, import
	modifierKeyword                     // static, pub, or a built-in type
	continuationKeyword                 // else, catch, end: the statement above goes on
)

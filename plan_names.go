// Which lines define a name or head a section. It goes by the shapes that many
// languages share, and parses none of them.

package main

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// What a word means at the start of a line.
const (
	modifier = iota + 1
	definerWord
	declarerWord // defines a name only in an unindented line
	controlWord
)

var leadWords = sync.OnceValue(func() map[string]int {
	roles := map[string]int{}
	for role, words := range map[int]string{
		modifier: `pub export default static public private protected internal fileprivate open final
			abstract sealed partial override virtual async unsafe extern inline suspend data local
			declare mutating convenience typedef`,
		definerWord: `def defp defmacro defmodule class func function fn fun sub proc type struct enum union
			interface protocol extension trait impl module namespace object record typealias #define`,
		declarerWord: `const let var val`,
		controlWord: `if else elif for foreach while do switch match when case catch try return throw raise
			new await yield with using lock go defer assert import from`,
	} {
		for _, word := range strings.Fields(words) {
			roles[word] = role
		}
	}
	return roles
})

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// skipBrackets passes over a receiver, a visibility or type parameters at i.
func skipBrackets(line []byte, i int) int {
	if i < len(line) && (line[i] == '(' || line[i] == '<') {
		i += bytes.IndexAny(line[i:], ")>") + 1
	}
	return skipWhile(line, i, isBlank)
}

// nameIn returns where in a line the name stands that it defines. The two
// places are equal if it defines none.
func nameIn(line []byte) (start, end int) {
	const longest = 400 // a longer line is data, or minified
	start = skipWhile(line, 0, isBlank)
	if start == len(line) || len(line) > longest || !isNameByte(line[start]) && line[start] != '#' {
		return 0, 0
	}
	unindented, modified := start == 0, false
	for start < len(line) {
		end = skipWhile(line, start+1, isNameByte)
		role := 0
		if end < len(line) && (isBlank(line[end]) || line[end] == '<' ||
			line[end] == '(' && line[start] == 'p') {
			role = leadWords()[string(line[start:end])]
		}
		next := skipBrackets(line, skipWhile(line, end, isBlank))
		named := next < len(line) && isNameByte(line[next])
		switch {
		case role == controlWord:
			return 0, 0
		case role == modifier && named:
			start = next
			modified = true
		case role == definerWord && named, role == declarerWord && named && (unindented || modified):
			return nameAfterKeyword(line, next, unindented || modified)
		case unindented && isAssignment(line[end:]):
			return start, end
		default:
			return nameBeforeParameters(line, start, unindented || modified)
		}
	}
	return 0, 0
}

func isAssignment(rest []byte) bool {
	return bytes.HasPrefix(rest, []byte(" = ")) || bytes.HasPrefix(rest, []byte(" <- ")) ||
		bytes.HasPrefix(rest, []byte(" :: "))
}

// nameAfterKeyword takes a name such as self.parse. Unless the line stands out,
// more words after the name make it a sentence: "type of the result".
func nameAfterKeyword(line []byte, start int, standsOut bool) (int, int) {
	end := skipWhile(line, start, func(b byte) bool { return isNameByte(b) || b == '.' })
	rest := bytes.TrimSpace(line[end:])
	isSentence := len(rest) > 0 && isNameByte(rest[0]) &&
		!bytes.HasSuffix(rest, []byte("{")) && !bytes.HasSuffix(rest, []byte("do"))
	if isSentence && !standsOut {
		return 0, 0
	}
	return start, end
}

// nameBeforeParameters knows "… name(…) {" and "name: function (…) {". A line
// that stands out may have its brace on the next line, if it has a type too.
func nameBeforeParameters(line []byte, from int, standsOut bool) (start, end int) {
	if bytes.IndexByte(line[from:], '(') < 0 {
		return 0, 0
	}
	line = bytes.TrimRight(line, " \t\r\n")
	opensBlock := line[len(line)-1] == '{'
	if !opensBlock && !standsOut || line[from] == '#' {
		return 0, 0
	}
	front, parameters, _ := bytes.Cut(line[from:], []byte("("))
	front = bytes.TrimRight(front, " ")
	if name, ok := bytes.CutSuffix(front, []byte(": function")); ok {
		return from, from + len(name)
	}
	isCall := bytes.ContainsAny(front, `=."'`) || bytes.ContainsAny(parameters, `"'`) ||
		bytes.Contains(parameters, []byte("function")) || bytes.HasSuffix(line, []byte("=> {")) ||
		bytes.HasSuffix(line, []byte("({"))
	words := 1 + bytes.Count(front, []byte(" "))
	if isCall || words > 5 || !opensBlock && (words == 1 || line[len(line)-1] == '.') {
		return 0, 0
	}
	end = from + len(front)
	start = end
	for start > from && isNameByte(line[start-1]) {
		start--
	}
	return start, end
}

// definitionDepth returns how minor a line's definition is, or -1 if it has none.
// Depth is its indentation, and more for a value or a name that is kept private.
func definitionDepth(line []byte) int {
	const minor = 5
	start, end := nameIn(line)
	if start == end {
		return -1
	}
	depth := skipWhile(line, 0, isBlank)
	front := line[:start]
	isPrivate := line[start] == '_' && !bytes.HasPrefix(line[start:], []byte("__")) ||
		bytes.Contains(front, []byte("private "))
	isFunction := bytes.Contains(line, []byte("=>")) || bytes.Contains(line, []byte("function"))
	isValue := isAssignment(line[end:]) && !isFunction || bytes.Contains(front, []byte("#define"))
	if isPrivate || isValue {
		depth += minor
	}
	return depth
}

// headingDepth returns the level of a heading in Markdown, AsciiDoc or LaTeX, or -1.
func headingDepth(line []byte) int {
	marks := skipWhile(line, 0, func(b byte) bool { return b == '#' || b == '=' })
	if marks > 0 && marks+1 < len(line) && line[marks] == ' ' {
		return marks
	}
	return slices.IndexFunc([]string{`\chapter`, `\section`, `\subsection`},
		func(command string) bool {
			return bytes.HasPrefix(line, []byte(command))
		})
}

// isUnderline reports whether a line makes a heading of the one before it.
func isUnderline(line, previous []byte) bool {
	return len(line) >= 3 && strings.IndexByte("=-~^", line[0]) >= 0 &&
		len(bytes.Trim(line, string(line[:1]))) == 0 &&
		len(previous) > 0 && isNameByte(previous[0]) && 2*len(line) > len(previous)
}

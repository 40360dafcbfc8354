// The outline of code: its definitions, and where each starts and ends. There is no parser. A statement
// runs through the brackets that it opens, and then through the lines that are indented more deeply.

package main

import (
	"strings"
)

type outliner struct {
	lang       *language
	lines      []line
	layout     []codeLine // for each line
	text, code string     // all lines, with and without their literals
	symbols    []symbol
}

// definitionsIn also returns how many of the lines give a licence.
func definitionsIn(lines []line, lang *language) (symbols []symbol, licenceEnd int) {
	o := &outliner{lang: lang, lines: lines, text: joined(lines)}
	o.code = withoutLiterals(o.text, lang)
	o.layout = layoutOf(lines, o.code, lang)
	licenceEnd = o.licenceEnd()
	o.addStatements(licenceEnd, len(lines), scope{})
	return o.symbols, licenceEnd
}

var licenceWords = lazyRegexp(`(?i)copyright|spdx-|licen[cs]ed (?:under|to)|permission is hereby|warrant`)

// licenceEnd returns the position after the opening comments that give a licence, or 0.
func (o *outliner) licenceEnd() (end int) {
	for i := 1; i < min(len(o.lines), 60) && o.layout[i-1].kind <= markerLine; i++ {
		kind := o.layout[i].kind
		endsComment := kind != commentLine || strings.HasSuffix(o.lines[i-1].trimmed(), "*/")
		if kind != blankLine && (o.layout[i-1].kind == blankLine || endsComment) &&
			licenceWords().MatchString(joined(o.lines[end:i])) {
			end = i
		}
	}
	return end
}

// A statement is a range of lines, by their positions.
type statement struct {
	first int // the first line of the comments and attributes above it
	head  int // its own first line
	last  int
}

// addStatements adds the definitions in the lines from start up to end.
func (o *outliner) addStatements(start, end int, in scope) {
	first := start
	for i := start; i < end; i++ {
		switch kind := o.layout[i].kind; {
		case kind == statementLine:
			s := statement{first, i, o.lastLineOf(i, end)}
			if i > start && s.last+1 < end && o.isConditionalMacro(s) {
				s.first, s.last = s.head-1, s.last+1
			}
			i = s.last
			if !o.isPrefix(s, end) {
				o.addStatement(s, in)
				first = i + 1
			}
		case kind > commentLine:
			first = i + 1
		}
	}
}

// lastLineOf returns the last line of the statement that starts at head. The line at end is not looked at.
func (o *outliner) lastLineOf(head, end int) int {
	h := o.layout[head]
	last := head
	for i, closedOn := head+1, h.closedOn; i < end; i++ {
		l := &o.layout[i]
		switch {
		case i <= closedOn, l.kind == wrappedLine && (last == i-1 || o.lang.has(sqlStatements)):
		case l.kind == commentLine && l.indent > h.indent && o.layout[last].indent > h.indent && !o.lang.has(braces):
		case l.kind <= wrappedLine:
			continue
		case l.openedOn < head, h.code[0] == '#' && o.lang.has(directives):
			return last
		case l.kind == statementLine && o.lang.has(braces) && isClosed(h.code, o.layout[last].code),
			l.kind == statementLine && l.indent <= h.indent && !hasAnySuffix(o.layout[last].code, " =", "=>"):
			return last
		case l.kind == continuationLine && l.indent < h.indent && l.code[0] != '{':
			return last
		}
		last, closedOn = i, max(closedOn, l.closedOn)
	}
	return last
}

// isClosed reports whether a statement in a language with braces is complete, by its first and last lines. In old C,
// the types of a function's parameters come after its first line, and end in semicolons. So do the statements after a case.
func isClosed(firstLine, lastLine string) bool {
	return strings.HasSuffix(lastLine, "}") || strings.HasSuffix(lastLine, ";") && !hasAnySuffix(firstLine, ")", ":")
}

// isConditionalMacro reports whether a statement is a macro between #if and #endif, which are then a part of its meaning.
func (o *outliner) isConditionalMacro(s statement) bool {
	return o.layout[s.head].code[0] == '#' && o.layout[s.head-1].kind == markerLine &&
		strings.HasPrefix(o.layout[s.head-1].code, "#if") && strings.HasPrefix(o.layout[s.last+1].code, "#endif")
}

// between returns a statement's part of the text, or of the text without literals.
func (o *outliner) between(s statement, all string) string {
	last := o.layout[s.last]
	return all[o.layout[s.head].offset : last.offset+len(last.code)]
}

// isPrefix reports whether a statement is the start of the definition below it: an attribute, a template's
// parameters, or a return type on a line of its own.
func (o *outliner) isPrefix(s statement, end int) bool {
	code := o.between(s, o.code)
	word := code[:nameEnd(code, 1)]
	isUnfinished := !o.lang.has(semicolons) || !isByteIn(code[len(code)-1], ";{},")
	switch {
	case withoutAttributes(code) == "", isUnfinished && o.lang.attributes != "" && isWordIn(word, o.lang.attributes):
		return true
	case !o.lang.has(semicolons) || !isUnfinished || !isNameByte(code[0]) || s.last+1 == end:
		return false
	}
	next := o.layout[s.last+1]
	return next.kind == statementLine && isNameByte(next.code[0]) && !strings.HasPrefix(next.code, word+"(") && isReturnType(code)
}

// addStatement adds what a statement defines, and then the definitions inside it.
func (o *outliner) addStatement(s statement, in scope) {
	const maxDepth = 16 // which keeps the time linear
	inside, bodyStart := in, s.head+1
	inside.depth++
	d := declarationOf(o.between(s, o.code), o.between(s, o.text), o.lang, in)
	// The line that opens the body is known if a brace closes the statement.
	hasLongHeader := d.name != "" && d.kind != valueSymbol && o.lang.has(braces) && !strings.HasSuffix(o.layout[s.head].code, "{")
	if last := o.layout[s.last]; hasLongHeader && strings.HasPrefix(last.code, "}") {
		bodyStart = max(last.openedOn+1, bodyStart)
	}
	if d.name != "" && !o.isFlatNamespace(s, bodyStart) {
		for s.first < s.head && (o.layout[s.first].kind == blankLine || o.layout[s.first].indent > o.layout[s.head].indent+3) {
			s.first++
		}
		added := symbol{span: spanOf(o.lines[s.first : s.last+1]), head: o.lines[s.head].index, declaration: d,
			signature: o.signatureOf(s), within: in.name, isLocal: in.inFunction}
		o.symbols = append(o.symbols, added)
		inside.name, inside.inFunction = added.fullName(), added.isFunction()
	}
	if inside.depth < maxDepth {
		o.addStatements(bodyStart, s.last+1, inside)
	}
}

// isFlatNamespace reports whether a statement is a namespace whose contents are not indented. Its authors
// think of those contents as the top level of the file.
func (o *outliner) isFlatNamespace(s statement, bodyStart int) bool {
	if !hasAnyPrefix(o.layout[s.head].code, "namespace ", "inline namespace ") {
		return false
	}
	inner := firstMatch(o.layout[bodyStart:s.last+1], func(l codeLine) bool { return l.kind == statementLine })
	return inner.code != "" && inner.indent <= o.layout[s.head].indent
}

// signatureOf returns a statement's first line, joined with the lines over which its parameters run.
func (o *outliner) signatureOf(s statement) (signature string) {
	const maxBytes = 240
	for i := s.head; i <= min(o.layout[s.head].closedOn, s.last) && len(signature) <= maxBytes; i++ {
		l := o.layout[i]
		if i > s.head && l.code != "" && !strings.HasSuffix(signature, "(") && l.code[0] != ')' {
			signature += " "
		}
		signature += o.text[l.offset : l.offset+len(l.code)]
		if hasAnySuffix(l.code, "{", "[") && !strings.HasSuffix(l.code, "({") {
			break
		}
	}
	return clip(signature, maxBytes)
}

// The definitions of code and the sections of prose. There is no parser and no table of
// languages: indentation shows where a definition ends in nearly all of them, and a few
// shared keywords say what it is called.

package main

import (
	"slices"
	"strings"
)

// What a line of code does to the statements around it.
const (
	blankLine    = iota
	noteLine     // a comment, attribute or directive, which belongs to what is below it
	continuation // it never starts a statement
	statement
)

// A splitter holds some code, with the part and the indentation of each line.
type splitter struct {
	lines          []line
	parts, indents []int
	hasBraces      bool
	neverClosed    map[string]bool // which keeps the search for a stray quote's end linear
	defs           []symbol
}

// definitionsIn also returns how many of the lines give a licence.
func definitionsIn(lines []line) (defs []symbol, licence int) {
	s := &splitter{lines: lines, neverClosed: map[string]bool{}}
	s.hasBraces = slices.ContainsFunc(lines, func(l line) bool { return l.text[0] == '}' })
	for len(s.parts) < len(lines) {
		s.classify(len(s.parts))
	}
	licence = s.licenceEnd()
	s.split(licence, len(lines), scope{})
	return s.defs, licence
}

var licenceWords = lazyRegexp(`(?i)copyright|spdx-|licen[cs]ed (?:under|to)|permission is hereby|warrant`)

// licenceEnd returns the line after the opening comments that give a licence, or 0.
func (s *splitter) licenceEnd() (end int) {
	for i := 1; i < min(len(s.lines), 60) && s.parts[i-1] <= noteLine; i++ {
		endsComment := s.parts[i] != noteLine || strings.HasSuffix(s.lines[i-1].trimmed(), "*/")
		if s.parts[i] != blankLine && (s.parts[i-1] == blankLine || endsComment) &&
			licenceWords().MatchString(joined(s.lines[end:i])) {
			end = i
		}
	}
	return end
}

// classify gives line i its part, and one to the lines that it runs on into, whose own
// indentation means nothing.
func (s *splitter) classify(i int) {
	text := s.lines[i].trimmed()
	part := partOf(text)
	if word := text[:nameEnd(text, 0)]; s.hasBraces && text == word+":" && keywords[word] != controlKeyword {
		part = continuation // a label, or "public:"
	}
	s.add(part)
	// The indentation of a directive only shows its condition.
	if i > 0 && strings.HasPrefix(text, "#") && strings.HasPrefix(s.lines[i-1].text, "#if") {
		s.indents[i] = 0
	}
	end := i + 1
	switch closer := closerOf(text); {
	case strings.HasPrefix(text, "/*"):
		end = s.after("*/", i)
	case part == noteLine && isByteIn(text[0], "@#[") && bracketDepth(text) > 0:
		for end < len(s.lines) &&
			(indentOf(s.lines[end].text) > s.indents[i] || partOf(s.lines[end].trimmed()) == continuation) {
			end++
		}
	case part != noteLine && closer != "":
		part, end = continuation, s.after(closer, i+1)
	default:
		part = continuation
		for end < len(s.lines) && (s.lines[end].continuesLine || strings.HasSuffix(s.lines[end-1].trimmed(), `\`)) {
			end++
		}
	}
	for len(s.parts) < end {
		s.add(part)
	}
}

// after returns the line after the first from here on that holds a closer, or else 0.
func (s *splitter) after(closer string, from int) int {
	if s.neverClosed[closer] || len(s.neverClosed) > 20 {
		return 0
	}
	at := slices.IndexFunc(s.lines[from:], func(l line) bool {
		return strings.Contains(l.text, closer) && (!isNameByte(closer[0]) || strings.HasPrefix(l.trimmed(), closer))
	})
	if at < 0 {
		s.neverClosed[closer] = true
		return 0
	}
	return from + at + 1
}

func (s *splitter) add(part int) {
	s.indents = append(s.indents, indentOf(s.lines[len(s.parts)].text))
	s.parts = append(s.parts, part)
}

// longString opens a here document or a raw string.
var longString = lazyRegexp(`<<[-~<]? ?['"]?([A-Z][A-Z_\d]+)\b|\br(#+)"[^"]*$|[=(,@] ?(")\\?$|R"\w*(\()$`)

// closerOf returns what ends a string that goes on past the line, or "".
func closerOf(line string) string {
	if !strings.ContainsAny(line, "\"'`<") {
		return ""
	}
	for _, quote := range []string{`"""`, `'''`} {
		if strings.Count(line, quote)%2 == 1 {
			return quote
		}
	}
	// A backtick in quotes or in a comment opens nothing.
	before, _, _ := strings.Cut(line, "`")
	if strings.Count(line, "`")%2 == 1 && !strings.Contains(before, "//") &&
		(strings.Count(before, `"`)+strings.Count(before, `'`))%2 == 0 {
		return "`"
	}
	if !strings.Contains(line, "<<") && strings.Count(line, `"`)%2 == 0 {
		return ""
	}
	switch m := longString().FindStringSubmatch(line); {
	case m == nil:
		return ""
	case m[1] != "":
		return m[1]
	default:
		return strings.Repeat(")", len(m[4])) + `"` + m[2]
	}
}

func bracketDepth(line string) int {
	return strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") -
		strings.Count(line, "]")
}

func isComment(line string) bool {
	return hasAnyPrefix(line, "//", "/*", "* ", "*/", "# ", "--", ";", "%", "<!--") || line == "*" || line == "#"
}

func partOf(line string) int {
	word := line[:nameEnd(line, 0)]
	switch {
	case line == "":
		return blankLine
	case line[0] == '#' && oddSignature().MatchString(line):
		return statement
	case strings.HasPrefix(line, "#endif"):
		return continuation
	case isComment(line) || line == "<?php":
		return noteLine
	case strings.HasSuffix(line, "{") && isByteIn(line[0], "#*.:"): // a selector, say
		return statement
	case line[0] == '#' || withoutAttributes(line) == "" || word == "template" && strings.HasSuffix(line, ">"):
		return noteLine
	case isByteIn(line[0], ")]}{.:,?|&+>=") && !strings.HasPrefix(line, "+ ("), strings.HasPrefix(line, "</"),
		keywords[word] == continuationKeyword && !strings.HasPrefix(line[len(word):], " = "):
		return continuation
	}
	return statement
}

// withoutAttributes drops those that open a line: @Name, @Name(…) and [Name…].
func withoutAttributes(line string) string {
	for len(line) > 1 && (line[0] == '@' || line[0] == '[') && isNameByte(line[1]) {
		end := 0
		if line[0] == '@' {
			end = skipWhile(line, 1, func(b byte) bool { return isNameByte(b) || b == '.' || b == ':' })
		}
		line = strings.TrimLeft(line[bracketsEnd(line, end):], " ")
	}
	return line
}

// bracketsEnd returns the place after the brackets that open at i, if any do.
func bracketsEnd(line string, i int) int {
	if i == len(line) || !isByteIn(line[i], "([<") {
		return i
	}
	opener, closer := line[i], ")]>"[strings.IndexByte("([<", line[i])]
	for depth := 0; i < len(line); i++ {
		if line[i] == opener {
			depth++
		} else if line[i] == closer {
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return i
}

// A scope is what encloses some lines of code.
type scope struct {
	name       string // dotted, as in Tax.vat
	levels     int    // of indentation
	inFunction bool
}

// split finds the definitions among the lines from lo up to hi. A statement runs until
// the next one that is indented no deeper.
func (s *splitter) split(lo, hi int, in scope) {
	first, head, notes := lo, -1, lo
	for i := lo; i < hi; i++ {
		if s.parts[i] == statement && (head < 0 || s.indents[i] <= s.indents[head]) {
			for notes < i && (s.parts[notes] == blankLine || s.indents[notes] > s.indents[i]+1) {
				notes++
			}
			if head >= 0 {
				s.statement(first, head, notes, in)
			}
			first, head = notes, i
		}
		if s.parts[i] > noteLine {
			notes = i + 1
		}
	}
	if head >= 0 {
		s.statement(first, head, hi, in)
	}
}

// statement takes the one that starts at head, has its notes from first on, and stops
// before end.
func (s *splitter) statement(first, head, end int, in scope) {
	const maxLevels = 8 // which keeps deep nesting linear
	// What closes the enclosing statement is not its own.
	for end > head+1 && (s.parts[end-1] == blankLine ||
		s.indents[end-1] < s.indents[head] && closing().MatchString(s.lines[end-1].text)) {
		end--
	}
	signature, body := s.signature(head, end)
	inside := in
	inside.levels++
	if body < end || !in.inFunction {
		name, role := definedName(signature, body < end)
		m := closing().FindStringSubmatch(s.lines[end-1].text)
		if m != nil && m[1] != "" && strings.HasPrefix(signature, "typedef ") {
			name, role = m[1], typeKeyword
		}
		if name != "" && (!in.inFunction || role == functionKeyword || role == typeKeyword) {
			// A return type or a modifier may stand on a line of its own.
			if first == head && head > 0 && role == bareFunction && s.parts[head-1] == statement &&
				s.indents[head-1] == s.indents[head] && !strings.ContainsAny(s.lines[head-1].text, ";=:(){}") {
				first--
			}
			d := symbol{span: spanOf(s.lines[first:end]), head: s.lines[head].index, name: name,
				signature: clip(signature, 240), within: in.name, role: role}
			s.defs = append(s.defs, d)
			inside.name, inside.inFunction = d.fullName(), d.isFunction()
		}
	}
	if inside.levels < maxLevels {
		s.split(body, end, inside)
	}
}

// closing is a line that only ends a statement, but for the name that C gives a type there.
var closing = lazyRegexp(`^\s*(?:\} ?(\w+);|[})\]]|end\b|#|//|/\*)`)

// signature returns a statement's first line, joined with those over which its
// parameters run, and the line after them.
func (s *splitter) signature(head, end int) (signature string, body int) {
	const longest = 16
	signature = s.lines[head].trimmed()
	for body = head + 1; body < min(end, head+longest) && bracketDepth(signature) > 0; body++ {
		opensBody := strings.HasSuffix(signature, "{") && !strings.HasSuffix(signature, "({")
		if opensBody || len(signature) > maxSignature || hasAnyPrefix(signature, "const (", "var (", "type (") {
			break
		}
		next := s.lines[body].trimmed()
		if !strings.HasSuffix(signature, "(") && !strings.HasPrefix(next, ")") {
			signature += " "
		}
		if !isComment(next) {
			signature += next
		}
	}
	return signature, body
}

// maxSignature is the most bytes in one. A longer line is data, or minified.
const maxSignature = 600

var keywords = func() map[string]role {
	roles := map[string]role{}
	for role, words := range map[role]string{
		typeKeyword: `class struct enum union interface protocol extension trait impl module mod namespace
			object record defmodule type typealias`,
		functionKeyword: `def defp defmacro func function fn fun sub proc macro_rules`,
		variableKeyword: `let var val`,
		controlKeyword: `if for foreach while until unless do switch match when case try return throw raise new
			await yield with using use lock go defer assert import from package require guard`,
		modifierKeyword: `const export async pub public private protected static method void int bool char long unsigned`,
		continuationKeyword: `end else elif elsif elseif catch except finally rescue ensure where throws extends
			implements fi done esac AS BEGIN END RETURNS`,
	} {
		for _, word := range strings.Fields(words) {
			roles[word] = role
		}
	}
	return roles
}()

// oddSignature has its name where no other has: in a macro, Objective-C, C's types and SQL.
var oddSignature = lazyRegexp(`^(?:#define\s+(\w+)|#\s+define\s+([A-Z_][A-Z\d_]+)\b|[-+] ?\([^)]*\) ?(\w+)|` +
	`typedef (?:[^(]*\(\*(\w+)\)|[^(]*\b(\w+)(?:\[\w*\])?;)|` +
	`(?i:create [\w ]*?(?:proc|procedure|function|table|view|trigger) (?:if not exists )?(?:\S+\.)?\W?(\w+)))`)

// definedName returns the name that a trimmed signature defines, or "", and its role.
func definedName(signature string, hasBody bool) (name string, _ role) {
	if len(signature) > maxSignature {
		return "", 0
	}
	if hasAnyPrefix(signature, "#", "-", "+", "typedef ", "CREATE ", "create ") {
		if m := oddSignature().FindStringSubmatch(signature); m != nil {
			return strings.Join(m[1:], ""), functionKeyword
		}
	}
	names, rest := leadingNames(make([]string, 0, 8), strings.Replace(withoutAttributes(signature), "case class ", "class ", 1))
	if len(names) > 0 {
		name = lastItem(names)
		// A func that has no name after it is a type or a value.
		if first := keywords[names[0]]; first == controlKeyword || first == continuationKeyword || name == "func" {
			return "", 0
		}
	}
	for k := len(names) - 2; k >= 0 && rest != ";"; k-- {
		role := keywords[names[k]]
		// In "struct list *sort(" and "struct list x = y", the keyword only gives a type.
		isType := k+2 < len(names) && keywords[names[k+2]] != continuationKeyword && hasAnyPrefix(rest, "(", "=")
		switch {
		case role == typeKeyword && names[k] == "impl":
			return name, role // the type, which comes after any trait
		case role == typeKeyword && !isType, role == functionKeyword, role == variableKeyword:
			return names[k+1], role
		}
	}
	isValue := hasAnyPrefix(rest, "=", ":", "<-") && !strings.HasPrefix(rest, "==") && name != ""
	isFunction := containsAny(rest, "=>", "function")
	title := quotedTitle(rest)
	switch {
	case isValue && hasBody && isFunction:
		return name, functionKeyword
	case isValue && (hasBody || strings.Contains(rest, "=")), len(names) > 1 && rest == "{":
		return name, variableKeyword
	case name != "" && hasAnyPrefix(rest, "(") &&
		(len(names) > 1 || hasBody && bracketDepth(rest) <= 0 && title == ""):
		return name, bareFunction
	case hasBody: // a test, a route or a key goes by its string
		return title, variableKeyword
	}
	return "", 0
}

// leadingNames appends the names that open a line, each without its qualifiers and
// type parameters, and returns the rest of the line too.
func leadingNames(names []string, line string) ([]string, string) {
	for i := 0; i < len(line); {
		end := nameEnd(line, i)
		previous := lastItem(names)
		if end > i && end < len(line) && isByteIn(line[end], "?!") && hasAnyPrefix(line, "def") {
			end++ // publish! is another name than publish
		}
		switch {
		case line[i] == '@' && i > 0:
			end = max(len(line)-len(withoutAttributes(line[i:])), i+1)
		case end > i && previous != "" && (line[i-1] == '.' || line[i-1] == ':'):
			names[len(names)-1] = line[i:end]
		case end > i:
			names = append(names, line[i:end])
		case line[i] == '<' && !hasAnyPrefix(line[i:], "<-", "< ", "<<", "<="), line[i] == '[' && i > 0,
			line[i] == '(' && (previous == "pub" || previous == "func" && len(names) == 1):
			end = bracketsEnd(line, i)
		case isByteIn(line[i], " \t*&.?!~#"),
			line[i] == ':' && i > 0 && line[i-1] != ' ' && nameEnd(line, i+1) > i+1:
			end++
		case strings.HasPrefix(line[i:], "::") && !strings.HasPrefix(line[i:], ":: "):
			end += 2
		default:
			return names, line[i:]
		}
		i = end
	}
	return names, ""
}

// quotedTitle returns the string that a rest of a line starts with, or "".
func quotedTitle(rest string) string {
	rest = strings.TrimPrefix(rest, "(")
	if !hasAnyPrefix(rest, `"`, `'`) {
		return ""
	}
	title, _, _ := strings.Cut(rest[1:], rest[:1])
	return clip(title, 60)
}

func nameEnd(line string, i int) int { return skipWhile(line, i, isNameByte) }

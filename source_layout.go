// The layout of code: which lines can start a statement, and which lines are held together by brackets.

package main

import (
	"strings"
)

// A codeLine is a line of code with its place among the statements.
type codeLine struct {
	code   string // trimmed, and as [withoutLiterals] gives it
	offset int    // of that code in the whole text
	indent int
	kind   lineKind
	// closedOn is the last line that closes a bracket which this line opens, and openedOn is the first line
	// that opens a bracket which this line closes. Both are positions in the list of lines, and are this
	// line's own position if there is no such bracket.
	closedOn, openedOn int
}

type lineKind uint8

const (
	blankLine        lineKind = iota
	commentLine               // it belongs to the statement below it
	markerLine                // a directive or a label, which belongs to no statement, and whose indentation means nothing
	wrappedLine               // the rest of the line above, as in a string. Its indentation means nothing
	continuationLine          // else, end or a closing bracket: the statement at its indentation goes on
	statementLine
)

// layoutOf takes the lines of a text, and the same text without its literals.
func layoutOf(lines []line, code string, lang *language) []codeLine {
	layout := make([]codeLine, len(lines))
	offset, previous := 0, codeLine{} // the last line with code
	for i := range lines {
		text := lines[i].text
		own := code[offset : offset+len(text)]
		l := codeLine{code: strings.TrimSpace(own), indent: indentOf(text), closedOn: i, openedOn: i}
		l.offset = offset + strings.Index(own, l.code)
		followsGap := i == 0 || layout[i-1].kind <= commentLine
		switch {
		case i > 0 && (code[offset-1] != '\n' || strings.HasSuffix(layout[i-1].code, `\`)):
			l.kind = wrappedLine
		case l.code == "" && lines[i].trimmed() == "":
			l.kind = blankLine
		case l.code == "":
			l.kind = commentLine
		default:
			l.kind = kindOfLine(l.code, previous.code, followsGap, lang)
		}
		if l.kind > markerLine && l.code != "" {
			previous = l
		}
		layout[i], offset = l, offset+len(text)
	}
	matchBrackets(layout, lang)
	if lang.has(sqlStatements) {
		joinSQLStatements(layout)
	}
	return layout
}

// labelLine matches "fail:" and "public slots:".
var labelLine = lazyRegexp(`^\w+(?: \w+)? ?:$`)

// kindOfLine takes a line's code, and the code before it. followsGap says that a blank line or a comment lies between.
func kindOfLine(code, previous string, followsGap bool, lang *language) lineKind {
	word := code[:nameEnd(code, 0)]
	rest := code[len(word):]
	mayHaveBody := strings.HasSuffix(previous, ")") || !followsGap && !hasAnySuffix(previous, "}", "},", "[")
	// A word such as end or catch may also be the name of a variable, of a key that holds a function, or of a method.
	isName := hasAnyPrefix(rest, " = ", ": function", ": (") || followsGap && strings.HasPrefix(rest, "(")
	switch {
	case code[0] == '#' && lang.has(directives):
		if macroDefinition().MatchString(code) {
			return statementLine
		}
		return markerLine
	case isWordIn(code, "private protected public <?php"),
		lang.has(semicolons) && strings.HasSuffix(code, ":") && labelLine().MatchString(code):
		return markerLine
	case code[0] == '{' && !mayHaveBody, // a block or an object of its own
		isByteIn(code[0], ".:&") && strings.HasSuffix(code, "{") && hasAnySuffix(previous, "}", ";"), // a selector
		isByteIn(code[0], ".:") && lang.has(hyphens),                                                 // a command of the shell
		strings.HasPrefix(code, "+ ("):                                                               // a method in Objective-C
		return statementLine
	case isByteIn(code[0], ")]}{.:,?|&+>=") || strings.HasPrefix(code, "</"):
		return continuationLine
	case keywords[word] == continuationKeyword && !isName:
		return continuationLine
	}
	return statementLine
}

// matchBrackets fills in closedOn and openedOn. A bracket that has no partner is passed over.
func matchBrackets(layout []codeLine, lang *language) {
	// Each open bracket points to the bracket around it, so that the whole stack can be saved at an #if.
	type bracket struct {
		closer byte
		line   int
		outer  *bracket
	}
	var open *bracket
	var openAtIf []*bracket
	inDirective := false
	for i, l := range layout {
		if l.kind != wrappedLine {
			inDirective = lang.has(directives) && strings.HasPrefix(l.code, "#")
		}
		switch directive := strings.TrimLeft(l.code, "# \t"); {
		case !inDirective:
		case strings.HasPrefix(directive, "if"):
			openAtIf = append(openAtIf, open)
		case strings.HasPrefix(directive, "el") && len(openAtIf) > 0: // each branch may open or close the same block
			open = lastItem(openAtIf)
		case strings.HasPrefix(directive, "endif"):
			openAtIf = openAtIf[:max(len(openAtIf)-1, 0)]
		}
		// Where indentation makes the blocks, a bracket that is still open at the next definition is a misreading.
		for !lang.has(braces) && open != nil && l.kind == statementLine && l.indent <= layout[open.line].indent &&
			hasAnyPrefix(l.code, "def ", "class ", "function ") {
			open = open.outer
		}
		for at := 0; at < len(l.code) && !inDirective; at++ {
			switch b := l.code[at]; b {
			case '(', '[', '{':
				open = &bracket{closingBracket(b), i, open}
			case ')', ']', '}':
				for b == '}' && open != nil && open.closer != b {
					open = open.outer
				}
				if open != nil && open.closer == b {
					layout[open.line].closedOn = i
					layout[i].openedOn = min(layout[i].openedOn, open.line)
					open = open.outer
				}
			}
		}
	}
}

var (
	// sqlBlockStart matches a line after which a routine has semicolons of its own, until sqlBlockEnd.
	sqlBlockStart = lazyRegexp(`(?i)^(?:begin|declare)\b|\b(?:begin|begin atomic|as|is)$`)
	sqlBlockEnd   = lazyRegexp(`(?i)^end(?:\s+\w+)?\s*[;$/|]+$`)
	sqlInnerEnd   = lazyRegexp(`(?i)^end\s+(?:if|loop|case|while|repeat)\b`)
	sqlRoutine    = lazyRegexp(`(?i)^(?:create|alter)\b.*\b(?:function|proc|procedure|trigger|package|event)\b`)
	// sqlSeparator is a line for the client, and not for the server.
	sqlSeparator = lazyRegexp(`(?i)^(?:go|/+|\$\$|delimiter .*|\\.*)$`)
	sqlCreate    = lazyRegexp(`(?i)^create\s+(?:or|function|proc)`)
)

// joinSQLStatements marks all lines of a statement but the first as wrapped. SQL is seldom indented.
func joinSQLStatements(layout []codeLine) {
	var head *codeLine // of the statement that has not ended yet
	inBlock := false
	for i := range layout {
		l := &layout[i]
		switch {
		case l.code == "":
			continue
		case sqlSeparator().MatchString(l.code):
			l.kind, head = markerLine, nil
			continue
		case head == nil || sqlCreate().MatchString(l.code):
			l.kind, head, inBlock = statementLine, l, false
		default:
			l.kind = wrappedLine
		}
		if sqlBlockEnd().MatchString(l.code) && !sqlInnerEnd().MatchString(l.code) && l.indent <= head.indent {
			head = nil
			continue
		}
		if i > 0 && hasAnySuffix(strings.ToLower(layout[i-1].code), "as") && strings.HasPrefix(l.code, `"`) {
			inBlock = false // the body is a string
		}
		inBlock = inBlock || sqlBlockStart().MatchString(l.code) && sqlRoutine().MatchString(head.code)
		if !inBlock && strings.HasSuffix(l.code, ";") {
			head = nil
		}
	}
}

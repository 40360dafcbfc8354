// Reading what a statement defines from the words that it starts with.

package main

import (
	"slices"
	"strings"
)

// A declaration is what a statement defines. Its name is "" if the statement defines nothing.
type declaration struct {
	name        string
	aliases     string // other names for the same thing, with blanks between them
	kind        symbolKind
	isPrototype bool // it declares a function or a type whose body is elsewhere
}

type symbolKind uint8

const (
	valueSymbol    symbolKind = iota + 1 // a variable, a field, a key, or a block that goes by its title
	typeSymbol                           // a class, a module, or anything else that holds definitions
	functionSymbol                       // or a macro
)

// A scope is what encloses some lines of code.
type scope struct {
	name       string // dotted, as in Tax.vat
	depth      int    // how many statements enclose the lines
	inFunction bool
}

// A keywordRole is what a keyword does at the start of a statement. The first roles define a symbol of the same kind.
type keywordRole uint8

const (
	valueKeyword = keywordRole(iota + 1)
	typeKeyword
	functionKeyword
	controlKeyword      // the statement defines nothing
	commandKeyword      // the same, unless a bracket follows at once, as in a method called match
	modifierKeyword     // or a built-in type
	continuationKeyword // the statement above goes on
)

// keywords are shared by all languages.
var keywords = func() map[string]keywordRole {
	roles := map[string]keywordRole{}
	for role, words := range map[keywordRole]string{
		valueKeyword: `let var val`,
		typeKeyword: `class struct enum union interface protocol extension trait impl module mod namespace
			object record defmodule defprotocol type typealias mixin`,
		functionKeyword: `def defp defmacro defmacrop defguard defguardp defdelegate func function fn fun sub proc macro_rules`,
		controlKeyword:  `if for foreach while switch`,
		commandKeyword: `until unless do match when case try return throw raise new delete await yield with using use
			lock synchronized go defer assert import from package require guard`,
		modifierKeyword: `const export async pub public private protected internal static override virtual abstract
			method void int bool char long unsigned`,
		continuationKeyword: `end else elif elsif elseif catch except finally rescue ensure where throws extends
			implements fi done esac then`,
	} {
		for _, word := range strings.Fields(words) {
			roles[word] = role
		}
	}
	return roles
}()

// declarationOf takes a whole statement twice: as [withoutLiterals] gives it, and as it is written.
func declarationOf(code, text string, lang *language, in scope) declaration {
	if d := specialDeclaration(code); d.name != "" {
		return d
	}
	isMultiline := strings.Contains(text, "\n")
	names, rest := leadingNames(make([]string, 0, 8), withoutAttributes(code), lang)
	name := lastItem(names)
	if len(names) > 2 && keywords[names[1]] == typeKeyword { // as in "case class"
		names = names[1:]
	}
	if definesNothing(names, rest, code) {
		return declaration{}
	}
	d, restAsWritten := keywordDeclaration(names, rest, lang), lastBytes(text, len(rest))
	opensBlock := strings.HasPrefix(rest, "{")
	isAssigned := hasAnyPrefix(rest, "=", ":", "<-") && !strings.HasPrefix(rest, "==")
	switch {
	case d.name != "":
	case name == "func": // a value or a type, since it has no name after it
	case name != "" && isFunctionHeader(names, rest, lang, in):
		d = declaration{name: name, kind: functionSymbol}
	case len(names) == 2 && keywords[names[0]] == 0 && keywords[name] == typeKeyword && opensBlock: // Go's "Row struct {"
		d = declaration{name: names[0], kind: typeSymbol}
	case name != "" && isAssigned && (isMultiline || strings.Contains(rest, "=")), len(names) > 1 && opensBlock:
		d = declaration{name: name, kind: valueSymbol}
	case isMultiline: // a test, a route, a resource or a key goes by its string
		d = declaration{name: titleIn(rest, restAsWritten), kind: valueSymbol}
		rest = strings.TrimLeft(rest, `"_`) // what follows the string
		if !strings.HasPrefix(rest, ":") {
			rest = ""
		}
	}
	if d.kind == valueSymbol && holdsFunction(rest, isMultiline) {
		d.kind = functionSymbol
	}
	if d.kind == valueSymbol && in.inFunction {
		return declaration{}
	}
	d.isPrototype = d.kind == functionSymbol && strings.HasSuffix(rest, ";") && !containsAny(rest, "{", "=>")
	return d
}

// definesNothing reports whether a statement starts with a keyword such as if or return. Most such words can also
// be the name of a method or a key.
func definesNothing(names []string, rest, code string) bool {
	switch keywords[lastItem(first(names, 1))] {
	case controlKeyword:
		return true
	case commandKeyword, continuationKeyword:
		isName := strings.HasPrefix(code, names[0]+"(") || hasAnyPrefix(rest, "()", ": ", "= ")
		return len(names) > 1 || !isName
	}
	return false
}

var (
	// valueStart matches a variable's type and the sign before its value.
	valueStart    = lazyRegexp(`^(?:(?::[^=\n]*)?=|:|<-)\s*(?:async\s*)?(?:<[^(\n]*>)?`)
	functionStart = lazyRegexp(`^(?:function\b|func\(|\w+ =>)`)
	arrow         = lazyRegexp(`^\s*(?::[^=]*)?=>`)
)

// holdsFunction takes what follows a variable's name. A function that is passed to a call, as to
// useCallback, counts too if it has several lines.
func holdsFunction(rest string, isMultiline bool) bool {
	const maxBytes = 300
	if !containsAny(firstBytes(rest, 10*maxBytes), "=>", "func") {
		return false
	}
	if line, _, _ := strings.Cut(firstBytes(rest, maxBytes), "\n"); isMultiline && containsAny(line, "=>", "function") {
		return true
	}
	value := rest[len(valueStart().FindString(firstBytes(rest, maxBytes))):]
	isFunction := functionStart().MatchString(firstBytes(value, maxBytes)) ||
		strings.HasPrefix(value, "(") && arrow().MatchString(firstBytes(value[bracketsEnd(value, 0):], maxBytes))
	// A key on one line is more often a type or a small callback.
	return isFunction && (isMultiline || strings.Contains(rest[:len(rest)-len(value)], "="))
}

// keywordDeclaration returns the name after the last keyword that defines something.
func keywordDeclaration(names []string, rest string, lang *language) declaration {
	for k := len(names) - 2; k >= 0; k-- {
		role, after := keywords[names[k]], names[k+1:]
		switch {
		case role == 0 || role > functionKeyword:
			continue
		case role == typeKeyword && lang.has(typedFunctions) && len(after) > 1 && hasAnyPrefix(rest, "(", "=", ";", ","):
			continue // in "struct list *sort(" and "struct list x = y", the keyword only gives a type
		case role == typeKeyword && lang.has(typedFunctions) && rest == ";":
			return declaration{} // "class Later;" only says that there is such a class
		case names[k] == "impl": // the type comes after any trait
			after = after[len(after)-1:]
		}
		for len(after) > 1 && after[1] != "final" && lang.has(directives) && isMacro(after[0]) { // class SHOP_EXPORT Widget
			after = after[1:]
		}
		d := declaration{name: after[0], kind: symbolKind(role)}
		if names[k] == "macro_rules" {
			d.aliases = d.name + "!"
		}
		return d
	}
	return declaration{}
}

// isFunctionHeader tells a function without a keyword from a call. rest is the statement after its leading names.
func isFunctionHeader(names []string, rest string, lang *language, in scope) bool {
	name := lastItem(names)
	if !lang.has(typedFunctions | namedFunctions) {
		return !in.inFunction && isWordIn(name, "init deinit constructor subscript") && hasAnyPrefix(rest, "(", "{")
	}
	if !strings.HasPrefix(rest, "(") {
		return false
	}
	after := strings.TrimSpace(rest[bracketsEnd(rest, 0):])
	hasBody := after != "" && (isByteIn(after[0], "{:") || isNameByte(after[0]) || hasAnyPrefix(after, "=>", "->")) ||
		lang.has(hyphens) && strings.HasPrefix(rest, "()")
	switch {
	case in.inFunction:
		return hasBody && (len(names) > 1 || lang.has(namedFunctions)) && hasAnySuffix(strings.TrimRight(after, ",;"), "}", ")")
	case len(names) > 1:
		return true
	}
	return hasBody && !strings.HasPrefix(rest, `("`) || name == afterLast(in.name, '.') // or a constructor
}

// titleIn returns the string with which some code starts, or "". Of several strings in a row, it returns the last.
func titleIn(code, text string) (title string) {
	for at := len(code) - len(strings.TrimPrefix(code, "(")); byteAt(code, at) == '"' && isByteIn(text[at], "\"'`"); {
		end := indexFrom(code, `"`, at+1)
		title, _, _ = strings.Cut(text[at+1:end], "\n")
		at = end + len(`" `)
	}
	return clip(strings.Trim(title, `"'`+"\r"), 60)
}

// leadingNames returns the names that open a statement, each without its qualifiers and type parameters,
// and the rest of the statement.
// It appends to names, so that the caller's stack can hold them.
func leadingNames(names []string, code string, lang *language) (_ []string, rest string) {
	const maxNames = 16
	for i := 0; i < len(code) && len(names) < maxNames; {
		end, previous := nameEnd(code, i), lastItem(names)
		if end > i && lang.has(hyphens) {
			end = skipWhile(code, i, isPathByte)
		}
		if end > i && isByteIn(byteAt(code, end), "?!") && strings.HasPrefix(code, "def") {
			end++ // publish! is another name than publish
		}
		switch b := code[i]; {
		case end > i && previous != "" && isByteIn(code[i-1], ".:") && !strings.HasSuffix(code[:i], " ::"):
			names[len(names)-1] = code[i:end]
		case len(names) > 1 && keywords[previous] == 0 && keywords[code[i:end]] == continuationKeyword &&
			byteAt(code, end) != '(': // as in "class A extends B"
			return names, code[i:]
		case code[i:end] == "operator" && lang.has(typedFunctions):
			end = indexFrom(code, "(", min(end+1, len(code)))
			names = append(names, strings.TrimSpace(firstBytes(code[i:end], 40)))
		case end > i:
			names = append(names, code[i:end])
		case b == '"' && previous == "extern":
			end = indexFrom(code, " ", i)
		case b == '@' && i > 0:
			end = max(len(code)-len(withoutAttributes(code[i:])), i+1)
		case b == '<' && !hasAnyPrefix(code[i:], "<-", "< ", "<<", "<="), b == '[' && i > 0:
			end = bracketsEnd(code, i)
		case b == '(' && i > 0 && nameInBrackets().MatchString(firstBytes(code[i:], 100)) && lang.has(directives):
			end = bracketsEnd(code, i)
			names = append(names, strings.Trim(code[i:end], "() "))
		case b == '(' && comesBeforeTheName(names, code[bracketsEnd(code, i):]):
			end = bracketsEnd(code, i)
		case b == '\n' && !lang.has(semicolons|sqlStatements) && !strings.HasPrefix(strings.TrimSpace(code[i:]), "{"):
			return names, code[i:]
		case isByteIn(b, " \t\r\n*&.?!~#"), b == ':' && i > 0 && code[i-1] != ' ' && nameEnd(code, i+1) > i+1:
			end++
		case strings.HasPrefix(code[i:], "::") && !strings.HasPrefix(code[i:], ":: "):
			end += 2
		default:
			return names, code[i:]
		}
		i = end
	}
	return names, ""
}

// nameInBrackets matches a function's name that brackets keep from being expanded as a macro.
var nameInBrackets = lazyRegexp(`^\(\w+\) ?\(`)

// comesBeforeTheName reports whether a pair of round brackets is not yet the parameters: it is a receiver, a
// tuple as the return type, or the arguments of a macro. after is the code after the brackets.
func comesBeforeTheName(names []string, after string) bool {
	after = strings.TrimLeft(after, " \t\r\n*&?[]")
	next, previous := after[:nameEnd(after, 0)], lastItem(names)
	header, _, _ := strings.Cut(firstBytes(after, 400), "{")
	switch {
	case next == "", keywords[next] == continuationKeyword, isWordIn(next, "noexcept throw"),
		strings.HasPrefix(after, "const {"):
		return false // these words follow the parameters
	case isMacro(previous):
		definesType := slices.ContainsFunc(names, func(name string) bool { return keywords[name] == typeKeyword })
		return definesType || strings.Contains(header, "(")
	case keywords[previous] == modifierKeyword: // pub(crate), private(set), or a tuple
		return isWordIn(previous, "pub private") || strings.Contains(header, "(")
	case previous == "func":
		return len(names) == 1
	}
	return previous == "" && strings.HasPrefix(after[len(next):], "(")
}

// isMacro reports whether a word is written as macros and a compiler's own attributes are.
func isMacro(word string) bool {
	return len(word) > 2 && word == strings.ToUpper(word) || strings.HasPrefix(word, "__") ||
		isWordIn(word, "alignas decltype")
}

// isReturnType reports whether a line could stand before a function's name: it has only names, and calls of macros.
func isReturnType(code string) bool {
	before, _, hasBrackets := strings.Cut(code, "(")
	isCall := hasBrackets && !isMacro(lastItem(strings.Fields(before)))
	return !isCall && !strings.Contains(before, "=") && keywords[code[:nameEnd(code, 0)]] != controlKeyword
}

var (
	macroDefinition = lazyRegexp(`^#\s*define\s+(\w+)`)
	methodSelector  = lazyRegexp(`^[-+] ?\([^)]*\) ?(\w+)`) // Objective-C
	sqlDefinition   = lazyRegexp(`(?i)^create\s+[^(]*?\b(` + sqlObjects + `)\s+(?:if\s+not\s+exists\s+)?(?:[^\s(]+\.)?\W?(\w+)`)
	// A typedef's names come last, except for a function's type.
	typedefOfFunction = lazyRegexp(`^[^({<]*\((?:\w+ |[ *^])*(\w+)\)\s*\(|^[^({<[]*?(\w+)\s*\([^*]`)
	typedefNames      = lazyRegexp(`(\w+(?:,[\s*]*\w+)*)(?:\[.*\])?\s*;$`)
	typedefTag        = lazyRegexp(`^typedef\s+(?:struct|enum|union)\s+(\w+)\s*\{`)
)

const sqlObjects = `proc|procedure|function|trigger|aggregate|table|view|type|domain|sequence|index|policy`

// specialDeclaration reads the statements that have their name in a place of their own.
func specialDeclaration(code string) declaration {
	const maxBytes = 400
	start := firstBytes(code, maxBytes)
	switch {
	case strings.HasPrefix(code, "#"):
		return declaration{name: lastItem(macroDefinition().FindStringSubmatch(start)), kind: functionSymbol}
	case hasAnyPrefix(code, "-", "+"):
		name := lastItem(methodSelector().FindStringSubmatch(start))
		return declaration{name: name, kind: functionSymbol, isPrototype: hasAnySuffix(code, ";")}
	case strings.EqualFold(firstBytes(code, len("create ")), "create "):
		return declaration{name: lastItem(sqlDefinition().FindStringSubmatch(start)), kind: functionSymbol}
	case code[:nameEnd(code, 0)] == "typedef":
		return typedefDeclaration(code, start)
	}
	return declaration{}
}

// typedefDeclaration takes a typedef, and as much of its start as could hold a name.
func typedefDeclaration(code, start string) declaration {
	if m := typedefOfFunction().FindStringSubmatch(start); m != nil && !isMacro(m[2]) {
		return declaration{name: m[1] + m[2], kind: typeSymbol}
	}
	if before, _, ok := strings.Cut(start, " = "); ok && !strings.Contains(before, "{") { // Dart
		names, _ := leadingNames(nil, before, anyLanguage)
		return declaration{name: lastItem(names), kind: typeSymbol}
	}
	list := lastItem(typedefNames().FindStringSubmatch(lastBytes(code, len(start)))) + " " +
		lastItem(typedefTag().FindStringSubmatch(start))
	name, aliases, _ := strings.Cut(strings.Join(namesIn(list), " "), " ")
	isForward := hasAnyPrefix(code, "typedef struct", "typedef union") && !strings.Contains(code, "{")
	return declaration{name: name, aliases: aliases, kind: typeSymbol, isPrototype: isForward}
}

// withoutAttributes drops the attributes that open a statement: @Name, @Name(…), [Name…] and #[Name…].
func withoutAttributes(code string) string {
	for {
		end := 0
		switch {
		case hasAnyPrefix(code, "#[", "#!["):
			end = strings.IndexByte(code, '[')
		case byteAt(code, 0) == '@' && isNameByte(byteAt(code, 1)) && !hasAnyPrefix(code, "@interface ", "@protocol ", "@end"):
			end = skipWhile(code, 1, func(b byte) bool { return isNameByte(b) || b == '.' || b == ':' })
		case byteAt(code, 0) != '[' || !isNameByte(byteAt(code, 1)) && byteAt(code, 1) != '[':
			return strings.TrimPrefix(code, "@")
		}
		code = strings.TrimLeft(code[bracketsEnd(code, end):], " \t\r\n")
	}
}

// bracketsEnd returns the offset after the brackets that open at an offset, if any do. If they are never
// closed, it returns the length of the code.
func bracketsEnd(code string, at int) int {
	if !isByteIn(byteAt(code, at), "([<") {
		return at
	}
	opener, closer := code[at], closingBracket(code[at])
	for depth := 0; at < len(code); at++ {
		if code[at] == opener {
			depth++
		} else if code[at] == closer && !(closer == '>' && isByteIn(code[at-1], "-=")) { // an arrow closes nothing
			depth--
		}
		if depth == 0 {
			return at + 1
		}
	}
	return at
}

func nameEnd(code string, at int) int { return skipWhile(code, at, isNameByte) }

// declarationOnLine guesses what a single trimmed line defines, in any language.
func declarationOnLine(text string) declaration {
	if !strings.ContainsAny(text, "({=:<#;") && keywords[text[:nameEnd(text, 0)]] == 0 && !hasAnyPrefix(text, "CREATE ", "create ") {
		return declaration{} // a quick way out for prose
	}
	if strings.HasSuffix(text, "{") {
		text += "\n}"
	}
	return declarationOf(text, text, anyLanguage, scope{})
}

// Where a key's values stand: after it, below it, in a sibling element, in the list that it
// opens, or in the column that it heads. Each function reads a bounded stretch of text, or
// reports how far it read, so that masking takes linear time.

package main

import (
	"strings"
)

// valueReach is how far past its key a value is read. No person chooses a longer password, and a
// longer random value is masked whole by the rule for random values.
const valueReach = 400

// A keyedValue is a value together with how it was tied to its key.
type keyedValue struct {
	byteRange
	isBare  bool // it has no quotes, so in code it would be an expression
	isLoose bool // only a comma, a bracket or a blank ties it to the key
}

// valueOfKey returns the single value that belongs to a key, if there is one.
func valueOfKey(text string, key byteRange) (keyedValue, bool) {
	text = firstBytes(text, key.end+valueReach)
	for _, read := range []func(string, byteRange) (keyedValue, bool){
		elementText, siblingValue, foldedValue, assignedLiteral, assignedBareValue,
	} {
		if value, ok := read(text, key); ok {
			return value, true
		}
	}
	return keyedValue{}, false
}

var (
	tagOpening = lazyRegexp(`<(?:\w+:)?$`)
	tagRest    = lazyRegexp(`^(?:\s[^<>]*[^/<>])?>\s*(?:<!\[CDATA\[)?([^<\s][^<\r\n]*?)(?:\]\]>)?\s*</`)
)

// elementText reads <password type="text">value</password>.
func elementText(text string, key byteRange) (keyedValue, bool) {
	if !isByteIn(byteAt(text, key.start-1), "<:") || !tagOpening().MatchString(lastBytes(text[:key.start], 20)) {
		return keyedValue{}, false
	}
	m := tagRest().FindStringSubmatchIndex(text[key.end:])
	if m == nil {
		return keyedValue{}, false
	}
	return keyedValue{byteRange: byteRange{key.end + m[2], key.end + m[3]}}, true
}

var (
	siblingElement = lazyRegexp(`^\s*</\w+>\s*<(?i:value|string)>\s*([^<\r\n]*[^<\s])`)
	siblingField   = lazyRegexp(`^["']?\s*(?:,|\{(?:\s+\w+ *=.*){0,3}?)?\s*"?\b(?i:value|default)"?\s*[:=][ \t]*`)
)

// siblingValue reads a pair whose name is the key, as in <name>password</name><value>x</value>
// and in name: password, value: x.
func siblingValue(text string, key byteRange) (keyedValue, bool) {
	rest := text[key.end:]
	if !isByteIn(byteAt(rest, 0), "<\"', \r\n") {
		return keyedValue{}, false
	}
	if m := siblingElement().FindStringSubmatchIndex(rest); m != nil {
		return keyedValue{byteRange: byteRange{key.end + m[2], key.end + m[3]}}, true
	}
	if label := siblingField().FindString(rest); label != "" {
		return valueAt(text, key.end+len(label))
	}
	return keyedValue{}, false
}

var foldedStart = lazyRegexp(`^["']?:[ \t]*(?:[>|][-+]?[ \t]*)?\r?\n([ \t]+)([^\s"'#-](?:[^\r\n:]|:\S)*)\r?(?:\n|$)`)

// foldedValue reads a YAML value that stands on the line below its key, indented further.
func foldedValue(text string, key byteRange) (keyedValue, bool) {
	m := foldedStart().FindStringSubmatchIndex(text[key.end:])
	if m == nil || m[3]-m[2] <= len(lineBefore(text, key.start)) {
		return keyedValue{}, false
	}
	return keyedValue{byteRange: byteRange{key.end + m[4], key.end + m[5]}, isBare: true}, true
}

var (
	// plainAssignment is an operator that assigns, after any type.
	plainAssignment = lazyRegexp(`^(?:(?:: ?[\w&?\[\]]+| \{[ a-z;]+\})? *(?:=>|[:?]?=)|\s*:)$`)
	// looseSeparator matches what stands between the key and the quote in set("password", "x"),
	// PASSWORD 'x', password is "x", password == "x" and env.PASSWORD ?? "x".
	looseSeparator = lazyRegexp(`^(?:[,(]?| to| is|\.equals\(|(?:[^\w;,.-][^;,\n]{0,30}?)?(?:[=|{]|\?[?:]|<-|->| or))$`)
	// otherAttribute follows a key that is itself a value, as in type="password" name="a1".
	otherAttribute = lazyRegexp(`^ +[\w:-]+=$`)
	// literalPrefix converts or marks a literal, as []byte( and the b of b"…" do.
	literalPrefix = lazyRegexp(`(?:\[\]byte\(|[\w:]*(?:from|[sS]tring|Str|Some)\(|\b[a-z]|@|<<)$`)
)

// assignedLiteral reads the first quoted text after a key, if an operator ties the two together.
func assignedLiteral(text string, key byteRange) (keyedValue, bool) {
	const longestTie = 80
	from := skipKeyClosers(text, key.end)
	separator := strings.ReplaceAll(firstBytes(text[from:], longestTie), "'static", "_static") // a Rust lifetime is no quote
	quote := strings.IndexAny(separator, "\"'`")
	if quote < 0 {
		return keyedValue{}, false
	}
	separator = strings.TrimSuffix(separator[:quote], `\`)
	isAdjacent := separator == ""
	separator = strings.TrimRight(literalPrefix().ReplaceAllString(separator, ""), " \t\r\n*")
	isPlain := plainAssignment().MatchString(separator)
	if isAdjacent || !isPlain && (!looseSeparator().MatchString(separator) || strings.Contains(text[from:from+quote], "\n")) {
		return keyedValue{}, false
	}
	isVerb := separator == "" && key.of(text) == "pass" // as in: then pass `batch=1`
	if isVerb || otherAttribute().MatchString(separator) {
		return keyedValue{}, false
	}
	// In print("password: " + x), the quote closes the string that holds the key.
	if from == key.end && isInsideQuotes(lineBefore(text, key.start), text[from+quote]) && text[from+quote-1] != '\\' {
		return keyedValue{}, false
	}
	value, ok := valueAt(text, from+quote)
	value.isLoose = !isPlain
	return value, ok
}

var (
	bareAssignment = lazyRegexp(`^[ \t]*(?:=>|[:?]?=|:)(?:\*\*)?[ \t]*`)
	// directive stands before a key whose value follows a mere blank, as in a Dockerfile or a command.
	directive = lazyRegexp(`^\s*(?:ENV |ARG )?$`)
)

// assignedBareValue reads key=value, key: value, and "key value" where the key is a directive or a flag.
func assignedBareValue(text string, key byteRange) (keyedValue, bool) {
	from := skipKeyClosers(text, key.end)
	separator := bareAssignment().FindString(text[from:])
	isLoose := separator == "" || separator == ":" // a colon with no blank is also CSS, as in .password:hover
	if separator == "" && (text[key.start] == '-' || directive().MatchString(lineBefore(text, key.start))) {
		separator = text[from:skipWhile(text, from, func(b byte) bool { return b == ' ' || b == '\t' })]
	}
	if separator == "" {
		return keyedValue{}, false
	}
	value, ok := valueAt(text, from+len(separator))
	value.isLoose = isLoose
	return value, ok && value.isBare
}

// skipKeyClosers moves past the quotes and brackets that close a key, as in env["KEY"], **Key** and key[32].
func skipKeyClosers(text string, at int) int {
	if byteAt(text, at) == '[' {
		at = skipWhile(text, at+1, isKeyByte)
	}
	return skipWhile(firstBytes(text, at+3), at, func(b byte) bool { return isByteIn(b, "\\\"'`]*") })
}

// bareValueEnd matches what follows a bare value with no blank between: a closing tag, or the
// next field of a connection string or of a URL's query.
var bareValueEnd = lazyRegexp(`(?:</|;(?:[A-Z]|$)|[,;]$|&[a-z_]+=).*`)

// valueAt reads the quoted or bare value that starts at text[at].
func valueAt(text string, at int) (keyedValue, bool) {
	isEscaped := strings.HasPrefix(text[at:], `\"`) // the value is in a string inside a string
	if isEscaped {
		at++
	}
	if quote := byteAt(text, at); isByteIn(quote, "\"'`") {
		if strings.HasPrefix(text[at:], strings.Repeat(string(quote), 3)) {
			at += 2
		}
		end := at + 1
		for end < len(text) && text[end] != quote && text[end] != '\n' && !(isEscaped && text[end] == '\\') {
			if text[end] == '\\' && byteAt(text, end+1) == quote {
				end++
			}
			end++
		}
		return keyedValue{byteRange: byteRange{at + 1, end}}, end > at+1
	}
	end := skipWhile(text, at, func(b byte) bool { return b > ' ' && !isByteIn(b, "\"'`") })
	end -= len(bareValueEnd().FindString(text[at:end]))
	return keyedValue{byteRange: byteRange{at, end}, isBare: true}, end > at && text[at] != '='
}

var (
	bracketListStart = lazyRegexp(`^["']?(?:: ?[\w\[\]<>]+)?\s*[:=]+\s*(?:(?:\[\]string)?\{|\[|\()\s*["']`)
	dashListItem     = lazyRegexp(`^(?:[ \t]*(?:#.*)?\r?\n)+[ \t]*- +`) // after any blank lines and comments
)

// listItems returns the values of the list that a key opens: quoted texts in brackets, or the
// items of a YAML sequence. An item that has a key of its own ends the list.
func listItems(text string, key byteRange) (items []keyedValue) {
	if opening := bracketListStart().FindString(firstBytes(text[key.end:], 80)); opening != "" {
		for at := key.end + len(opening) - 1; isByteIn(byteAt(text, at), `"'`); {
			item, _ := valueAt(text, at)
			at = skipWhile(text, min(item.end+1, len(text)), func(b byte) bool { return b <= ' ' || b == ',' })
			if byteAt(text, at) == ':' {
				break
			}
			items = append(items, item)
		}
		return items
	}
	for at := key.end + 1; byteAt(text, key.end) == ':'; {
		dash := dashListItem().FindString(firstBytes(text[at:], 200))
		item, ok := valueAt(text, at+len(dash))
		if dash == "" || !ok || text[item.end-1] == ':' {
			break
		}
		items = append(items, item)
		at = skipWhile(text, item.end, func(b byte) bool { return b != '\r' && b != '\n' })
	}
	return items
}

// A table is CSV, a Markdown table, or the rows of an SQL INSERT. The first row names the columns.
type table [][]byteRange

var insertColumns = lazyRegexp(`(?i)\binto\s+\S+\s*\([^()]*$`)

// tableHeadedBy returns the table in whose first row a key stands, or nil.
func tableHeadedBy(text string, key byteRange) table {
	const longestHeader = 2000
	before := text[max(key.start-longestHeader, 0):key.start]
	if !isByteIn(byteAt(text, skipBlanks(text, skipKeyClosers(text, key.end))), ",;|\t\r\n)") {
		return nil
	}
	if open := strings.LastIndexAny(before, "()"); open >= 0 && before[open] == '(' &&
		insertColumns().MatchString(lastBytes(before[:open+1], 100)) {
		return insertedRows(text, key.start-len(before)+open)
	}
	start := key.start - len(afterLast(before, '\n'))
	header := firstLine(firstBytes(text[start:], longestHeader))
	separator := strings.IndexAny(strings.TrimLeft(header, " "), ",;|\t")
	if separator < 0 || strings.ContainsAny(header, "=(){}:") {
		return nil
	}
	mark := strings.TrimLeft(header, " ")[separator:][:1]
	isFirstRow := strings.Count(afterLast(lastBytes(text[:max(start-1, 0)], longestHeader), '\n'), mark) < strings.Count(header, mark)
	if !isFirstRow || strings.HasSuffix(strings.TrimSpace(header), ",") { // which is a list in code
		return nil
	}
	return delimitedRows(text, start, mark[0])
}

// delimitedRows reads lines for as long as they have as many cells as the first.
func delimitedRows(text string, start int, separator byte) (rows table) {
	for start < len(text) {
		cells, end := cellsFrom(text, start, separator, '\n')
		if len(cells) < 2 || rows != nil && len(cells) != len(rows[0]) {
			break
		}
		rows, start = append(rows, cells), end
	}
	return rows
}

// insertedRows reads the bracketed lists of an INSERT, from the list of columns at text[open].
func insertedRows(text string, open int) (rows table) {
	for byteAt(text, open) == '(' {
		cells, end := cellsFrom(text, open+1, ',', ')')
		rows = append(rows, cells)
		// The word VALUES or a comma leads to the next row.
		open = skipWhile(text, end, func(b byte) bool { return b <= ' ' || isByteIn(b, ",VALUESvalues") })
	}
	return rows
}

// cellsFrom splits one row, up to its terminator, and returns where the next row may start.
// The cells are without their blanks and quotes.
func cellsFrom(text string, start int, separator, terminator byte) (cells []byteRange, end int) {
	quote, depth := byte(0), 0
	for end = start; ; end++ {
		b := byteAt(text, end)
		isRowEnd := end == len(text) || b == terminator && (b == '\n' || quote == 0 && depth == 0)
		switch {
		case isRowEnd || b == separator && quote == 0 && depth == 0:
			cell := strings.TrimLeft(text[start:end], " \t\r\n\"'`")
			start = end - len(cell)
			cells = append(cells, byteRange{start, start + len(strings.TrimRight(cell, " \t\r\n\"'`"))})
			start = end + 1
		case b == '\\' && quote != 0 && byteAt(text, end+1) == quote:
			end++
		case b == quote:
			quote = 0
		case quote == 0 && (b == '"' || b == '\'' && terminator == ')'):
			quote = b
		case quote == 0 && terminator == ')' && b == '(': // a call such as NOW()
			depth++
		case quote == 0 && terminator == ')' && b == ')':
			depth--
		}
		if isRowEnd {
			return cells, min(end+1, len(text))
		}
	}
}

// cellsUnder returns the cells of the columns whose names satisfy isWanted.
func (rows table) cellsUnder(text string, isWanted func(name string) bool) (cells []byteRange) {
	for column, name := range rows[0] {
		if len(strings.Fields(name.of(text))) > 3 || !isWanted(strings.ReplaceAll(strings.Trim(name.of(text), "*"), " ", "_")) {
			continue
		}
		for _, row := range rows[1:] {
			if column < len(row) {
				cells = append(cells, row[column])
			}
		}
	}
	return cells
}

// lineBefore returns the start of the line up to an offset, or the last 200 bytes of that.
func lineBefore(text string, at int) string { return afterLast(text[max(at-200, 0):at], '\n') }

func isInsideQuotes(lineStart string, quote byte) bool {
	return strings.Count(lineStart, string(quote))%2 == 1
}

func skipBlanks(text string, at int) int {
	return skipWhile(text, at, func(b byte) bool { return b == ' ' })
}

// Reads JSON configuration files, which may have comments and trailing commas.

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// readConfig decodes a JSON file into a value. If the file is missing, the value stays as it is.
// A file that cannot be parsed is reported as not measured.
func readConfig[T any](r *sessionReader, file string, into *T) {
	text, resolved := r.read(file)
	if resolved == "" {
		return
	}
	if err := parseConfig(text, into); err != nil {
		r.fileNotMeasured(file, err.Error())
	}
}

// parseConfig decodes JSON into a value. An error gives the line but never quotes it, since the
// line may hold a secret.
func parseConfig[T any](text string, into *T) error {
	if !json.Valid([]byte(text)) {
		text = toStandardJSON(text)
	}
	lineAt := func(offset int64) int {
		lastByteRead := max(min(int(offset), len(text))-1, 0)
		return 1 + strings.Count(text[:lastByteRead], "\n")
	}
	switch err := json.Unmarshal([]byte(text), into).(type) {
	case *json.SyntaxError:
		return fmt.Errorf("cannot be parsed: line %d is not valid JSON", lineAt(err.Offset))
	case *json.UnmarshalTypeError:
		return fmt.Errorf("cannot be parsed: line %d has the wrong type for %s",
			lineAt(err.Offset), cmp.Or(err.Field, "the whole"))
	}
	return nil
}

const (
	jsonString        = `("(?:[^"\\\n]|\\.)*")`
	jsonComment       = `//.*(?:\n|$)|/\*(?:[^*]|\*+[^*/])*\*+/`
	jsonTrailingComma = `,(?:\s|` + jsonComment + `)*([\]}])`
	// An unclosed comment matches the rest of the text, so that its end is searched for only once.
	jsonUnclosedComment = `(?s:/\*.*)`
)

// jsonExtension matches what toStandardJSON removes. It also matches strings, so that "//" in a
// string is not taken for a comment. Its two groups, a string and a closing bracket, are kept.
var jsonExtension = lazyRegexp(jsonString + `|` + jsonComment + `|` + jsonTrailingComma + `|` + jsonUnclosedComment)

// toStandardJSON removes comments and trailing commas. Every line keeps its number.
func toStandardJSON(text string) string {
	return jsonExtension().ReplaceAllStringFunc(text, func(match string) string {
		newlines := strings.Repeat("\n", strings.Count(match, "\n"))
		return newlines + jsonExtension().ReplaceAllString(match, "$1$2")
	})
}

// A toggle is a setting that only the JSON value false turns off. Any other value, or no value,
// leaves it on.
type toggle struct{ isOff bool }

func (t *toggle) UnmarshalJSON(data []byte) error {
	t.isOff = string(data) == "false"
	return nil
}

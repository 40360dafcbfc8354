// Reads JSON configuration files.

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

const jsonComment = `//.*(?:\n|$)|/\*(?:[^*]|\*+[^*/])*\*+/`

// jsonExtra is a string, a comment, or a trailing comma and its bracket. Its groups stay. A
// comment that never ends takes the rest, so that the end is looked for only once.
var jsonExtra = lazyRegexp(`("(?:[^"\\\n]|\\.)*")|` + jsonComment + `|,(?:\s|` + jsonComment + `)*([\]}])|(?s:/\*.*)`)

// parseConfig reads JSON that may have comments and trailing commas. Its error
// gives the line but quotes nothing, as the text may be a secret.
func parseConfig(text string, into any) error {
	if !json.Valid([]byte(text)) {
		text = jsonExtra().ReplaceAllStringFunc(text, func(extra string) string {
			return strings.Repeat("\n", strings.Count(extra, "\n")) + jsonExtra().ReplaceAllString(extra, "$1$2")
		})
	}
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:max(min(int(offset), len(text))-1, 0)], "\n") }
	switch err := json.Unmarshal([]byte(text), into).(type) {
	case *json.SyntaxError:
		return fmt.Errorf("cannot be parsed: line %d is not valid JSON", lineAt(err.Offset))
	case *json.UnmarshalTypeError:
		return fmt.Errorf("cannot be parsed: line %d has the wrong type for %s",
			lineAt(err.Offset), cmp.Or(err.Field, "the whole"))
	}
	return nil
}

func (r *sessionReader) readConfig(name string, into any) {
	if text, real := r.read(name); real != "" {
		if err := parseConfig(text, into); err != nil {
			r.fileNotMeasured(name, err.Error())
		}
	}
}

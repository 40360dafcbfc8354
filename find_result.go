// The result of a search, and its two forms: Markdown and JSON.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Result is the answer to a query: what was found, what was cut, and what was not searched.
type Result struct {
	Tool    string `json:"tool"`
	Version string `json:"version"`
	Schema  string `json:"schema"`
	Query   string `json:"query"`  // its title, masked; "" if there was no query
	Found   bool   `json:"found"`  // false if nothing matches the query
	Tokens  int64  `json:"tokens"` // of the Markdown
	// Passed is set if the query is a log that ends in a pass. The only note is then the whole answer.
	Passed bool `json:"passed,omitempty"`

	Snippets []Excerpt `json:"snippets"` // the best first
	Matches  []Match   `json:"matches"`  // single lines, such as the uses of a name
	NotShown []Pointer `json:"notShown"` // the next best ranges
	Notes    []string  `json:"notes"`    // sentences for the reader

	MoreMatches []MatchCount  `json:"moreMatches,omitempty"` // matching lines that are not shown
	NotSearched []SkippedPath `json:"notSearched,omitempty"`
	Target      string        `json:"target"`  // the paths that were searched
	Summary     string        `json:"summary"` // how many files are shown whole, in part, and not at all

	_ struct{} // so that a later release can add fields
}

// An Excerpt is a part of one file, or of the query or the map.
type Excerpt struct {
	Path      string `json:"path"`                // "" for the query and the map
	StartLine int    `json:"startLine,omitempty"` // from 1; set for verbatim lines and for a fragment
	EndLine   int    `json:"endLine,omitempty"`   // included
	Name      string `json:"name,omitempty"`      // of the definition that it is, or is a part of
	Text      string `json:"text"`

	// Form is "" for verbatim lines. Otherwise it is "fragment" (of a very long line), "outline",
	// "opening" (of a README), "folded" (a log), "hunks" (of a diff), "cells" (of a notebook),
	// "query" or "map".
	Form        string   `json:"form,omitempty"`
	Within      string   `json:"within,omitempty"`  // the full name of a definition that it is only a part of
	Partial     bool     `json:"partial,omitempty"` // an outline or any other form lacks something
	Masked      bool     `json:"masked,omitempty"`  // "[masked]" stands for a secret in it
	Alterations []string `json:"alterations,omitempty"`
	Language    string   `json:"language,omitempty"`
	FileLines   int      `json:"fileLines,omitempty"`
	SHA256      string   `json:"sha256,omitempty"` // of the whole file as it is stored

	_ struct{} // so that a later release can add fields
}

const (
	formFragment = "fragment"
	formOutline  = "outline"
	formQuery    = "query"
)

// A Match is one line in a list.
type Match struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Name    string `json:"name,omitempty"` // of the definition that it is in
	Text    string `json:"text"`           // without its indentation, and cut if it is very long
	Heading string `json:"heading"`        // of its list, such as "Uses of vat"

	_ struct{} // so that a later release can add fields
}

// A Pointer is a range that is not shown. As a query, path:startLine-endLine gives its code.
type Pointer struct {
	Path      string `json:"path"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Name      string `json:"name,omitempty"`
}

// A MatchCount is how many matching lines of a file are not shown.
type MatchCount struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
}

// JSON returns the result as the command prints it with --json.
func (r *Result) JSON() []byte { return indentJSON(r) }

// The headings that name no file.
const (
	queryHeading    = "Task"
	mapHeading      = "Map (names, with lines and largest definitions; + counts the other files)"
	relatedHeading  = "Lines that may have to change too"
	notShownHeading = "Not shown"
)

// Markdown returns the result as the command prints it. That text fits the budget.
func (r *Result) Markdown() string {
	if r.Passed {
		return strings.Join(r.Notes, " ") + "\n"
	}
	var out strings.Builder
	out.WriteString(replyOpening(r.Target, r.Query, r.Summary))
	hasDigest := map[string]bool{} // it stands once for each file
	for _, e := range r.Snippets {
		out.WriteString(fenced(e.heading(!hasDigest[e.Path]), e.Language, e.Text))
		hasDigest[e.Path] = true
	}
	for rest := r.Matches; len(rest) > 0; {
		list := filter(rest, func(m Match) bool { return m.Heading == rest[0].Heading })
		out.WriteString(listMarkdown(list))
		rest = rest[len(list):]
	}
	out.WriteString(notShownMarkdown(r.NotShown, r.Notes))
	return strings.TrimRight(out.String(), "\n") + "\n"
}

// replyOpening returns the lines above the first heading.
func replyOpening(target, query, summary string) string {
	about := summary + "."
	if query != "" {
		about = "Chosen for: " + query
	}
	target = cmp.Or(map[string]string{".": "a project", "-": "standard input"}[target], target)
	return replyTitle + escapeControls(shorten(target, 100)) + "\n" + about + "\n\n"
}

// listMarkdown gives each file's name, and below it the file's lines with their numbers.
func listMarkdown(list []Match) string {
	var body strings.Builder
	numFiles := 0
	for i, m := range list {
		if i == 0 || m.Path != list[i-1].Path {
			body.WriteString(headingName(m.Path) + "\n")
			numFiles++
		}
		fmt.Fprintf(&body, " %d%s: %s\n", m.Line, prefixed(" ", m.Name), m.Text)
	}
	heading := list[0].Heading
	if heading != relatedHeading {
		heading += fmt.Sprintf(" (%s in %s)", plural(len(list), "line"), plural(numFiles, "file"))
	}
	return fenced(heading, "", body.String())
}

func notShownMarkdown(pointers []Pointer, notes []string) string {
	body := ""
	for _, p := range pointers {
		body += fmt.Sprintf("%s:%d-%d%s\n", headingName(p.Path), p.StartLine, p.EndLine, prefixed(" ", p.Name))
	}
	return prefixed("## "+notShownHeading+"\n", body+strings.Join(notes, " "))
}

// isWholeFile reports whether the excerpt is all of a file, exactly as it is stored.
func (e Excerpt) isWholeFile() bool {
	return e.Form == "" && e.StartLine <= 1 && e.EndLine == e.FileLines && !e.Masked && e.Alterations == nil
}

// formPhrases say in a heading what an excerpt is, before the number of the file's lines.
var formPhrases = map[string]string{
	"": "of", formOutline: "outline of", openingFormat.form: "opening of", logFormat.form: "folded from",
	diffFormat.form: "hunks of", notebookFormat.form: "cells without outputs, from",
}

func (e Excerpt) heading(withDigest bool) string {
	var notes []string
	if e.Partial {
		notes = append(notes, "in part")
	}
	notes = append(notes, e.Alterations...)
	if e.Masked {
		notes = append(notes, "masked")
	}
	name, phrase := headingName(e.Path), formPhrases[e.Form]
	switch {
	case e.Form == formQuery:
		return queryHeading + strings.TrimSuffix(" ("+strings.Join(notes, ", ")+")", " ()")
	case e.Form == mapFormat.form:
		return mapHeading + strings.TrimSuffix(" ("+strings.Join(notes, ", ")+")", " ()")
	case e.isWholeFile():
		return name
	case e.Form == formFragment:
		phrase = fmt.Sprintf("fragment, cut within lines %d-%d of", e.StartLine, e.EndLine)
	case e.Form == "" && e.EndLine > 0:
		name += fmt.Sprintf(":%d-%d", e.StartLine, e.EndLine)
		phrase = strings.TrimPrefix("in "+e.Within+", of", "in , ")
	}
	notes = slices.Insert(notes, 0, fmt.Sprintf("%s %d %s", phrase, e.FileLines, nounFor(e.FileLines, "line")))
	if withDigest {
		notes = append(notes, "sha256 "+firstBytes(e.SHA256, 12))
	}
	return name + " (" + strings.Join(notes, ", ") + ")"
}

var (
	// forgedHeading matches a path that would read as markup, or as one of the other headings.
	forgedHeading = lazyRegexp("^(?:#|```|~~~| |(?:Task|Map|Not shown)(?: \\(|$)|Uses of |Lines )")
	rangeAtEnd    = lazyRegexp(`:\d+-\d+$`)
)

// headingName spells a path so that it can be taken for nothing else.
func headingName(name string) string {
	name = escapeControls(name)
	switch {
	case strings.HasSuffix(name, ")") || strings.Contains(name, ":") && rangeAtEnd().MatchString(name):
		return strconv.Quote(name)
	case forgedHeading().MatchString(name):
		return "./" + name
	}
	return name
}

// fenced puts a text under a heading, between more backticks than any run of backticks in it.
func fenced(heading, language, text string) string {
	fence := fenceFor(text, "```")
	return "## " + heading + "\n" + fence + language + "\n" + endLine(text) + fence + "\n\n"
}

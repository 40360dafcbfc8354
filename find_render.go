// The Markdown of a reply.

package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The headings that name no file.
const (
	taskHeading     = "Task"
	mapHeading      = "Map"
	notShownHeading = "Not shown"
)

// heading names some lines of a text, which come out as the body.
func (t *source) heading(lines []line, withDigest bool, body string) string {
	isAll := len(lines) == t.numIndexes
	switch {
	case t.sha256 == "": // it is no file
		notes := slices.Concat(inPart(!isAll), t.changesTo(body))
		return t.name + strings.TrimSuffix(" ("+strings.Join(notes, ", ")+")", " ()")
	case isAll && t.changesTo(maskMark) == nil && t.format != notebookFormat && t.format != openingFormat:
		return t.name
	case t.form != "" || len(lines) == 0:
		return t.name + t.note(cmp.Or(t.form, "of"), body, withDigest, inPart(!isAll && t.format != openingFormat)...)
	}
	end := final(lines)
	numbers, form := numbersOf(lines).String(), "of"
	if lines[0].isRest || end.index < t.numIndexes && !strings.HasSuffix(end.text, "\n") {
		return t.name + t.note("fragment, cut within lines "+numbers+" of", body, withDigest)
	}
	s := spanOf(withoutBlankEnds(lines))
	if within := t.around(s, func(d symbol) bool { return !s.holds(d.body()) }); within.name != "" {
		form = "in " + visible(shorten(within.fullName(), 60)) + ", of"
	}
	return t.name + ":" + numbers + t.note(form, body, withDigest)
}

func inPart(isSo bool) []string {
	if isSo {
		return []string{"in part"}
	}
	return nil
}

// note returns the end of a heading. The digest stands once for each file.
func (t *source) note(form, body string, withDigest bool, more ...string) string {
	words := slices.Concat([]string{fmt.Sprintf("%s %d %s", form, t.numLines, nounFor(t.numLines, "line"))},
		more, t.changesTo(body))
	if withDigest {
		words = append(words, "sha256 "+t.sha256[:min(len(t.sha256), 12)])
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// changesTo says how some of the text differs from what is stored.
func (t *source) changesTo(body string) []string {
	if t.isMasked && strings.Contains(body, maskMark) {
		return append(slices.Clip(t.alterations), "masked")
	}
	return t.alterations
}

// language returns a name that gives a fence its language.
func (t *source) language() string {
	switch {
	case t.format == diffFormat:
		return ".diff"
	case t.form == "" || t.format == openingFormat:
		return t.name
	}
	return ""
}

// forgedHeading is a name that would read as markup, or as some other heading.
var forgedHeading = lazyRegexp("^(?:#|```|~~~| |(?:Task|Map|Not shown)(?: \\(|$)|Uses of |Lines )")

// headingName spells a path so that it can be taken for nothing else.
func headingName(name string) string {
	name = visible(maskSecrets(escape(name)))
	switch {
	case strings.HasSuffix(name, ")") || rangeEnd().MatchString(name):
		return strconv.Quote(name)
	case forgedHeading().MatchString(name):
		return "./" + name
	}
	return name
}

var rangeEnd = lazyRegexp(`:\d+-\d+$`)

// languages holds the extensions that plainly give one, each with the name that fences have for it.
const languages = ` .py python .js javascript .mjs javascript .cjs javascript .ts typescript .mts typescript
	.rs rust .rb ruby .kt kotlin .kts kotlin .cs csharp .cc cpp .cxx cpp .hpp cpp .md markdown .yml yaml
	.ex elixir .exs elixir .hs haskell .ps1 powershell .go go .java java .c c .cpp cpp .php php .swift swift
	.scala scala .dart dart .lua lua .r r .sh sh .sql sql .jsx jsx .tsx tsx .vue vue .svelte svelte .zig zig
	.json json .yaml yaml .toml toml .xml xml .html html .css css .scss scss .rst rst .diff diff `

// fenced puts text under a heading, in more backticks than any run of them in it,
// and in the language of the named file.
func fenced(heading, name, text string) string {
	fence := fenceFor(text, "```")
	_, after, _ := strings.Cut(languages, cmp.Or(strings.ToLower(path.Ext(name)), "none")+" ")
	language := after[:skipWhile(after, 0, isAlphanumeric)]
	return "## " + heading + "\n" + fence + language + "\n" + endLine(text) + fence + "\n\n"
}

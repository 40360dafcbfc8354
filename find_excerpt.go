// Turning lines of a source into an excerpt of a result.

package main

import (
	"cmp"
	"path"
	"strings"
)

// newExcerpt returns an excerpt with what is true of its whole source.
func newExcerpt(s *source, form, text string) Excerpt {
	return Excerpt{Path: s.path, Text: text, Form: form, FileLines: s.numLines, SHA256: s.sha256,
		Masked: s.isMasked && strings.Contains(text, maskMark), Alterations: s.alterations}
}

// rangeExcerpt returns consecutive lines of a file. Its text is the caller's to fill in, because
// packing asks for many excerpts only to price their headings.
func rangeExcerpt(s *source, lines []line, text string) Excerpt {
	e, numbers := newExcerpt(s, "", text), numbersOf(lines)
	e.Language = fenceLanguageOf(s)
	if len(lines) == 0 {
		return e
	}
	e.StartLine, e.EndLine = numbers.first, numbers.last
	if end := lastItem(lines); lines[0].continuesLine || end.index < s.numIndexes && !strings.HasSuffix(end.text, "\n") {
		e.Form = formFragment
		return e
	}
	indexes := spanOf(withoutBlankEnds(lines))
	e.Name = escapeControls(s.symbolAround(indexes, anySymbol).name)
	if len(lines) < s.numIndexes {
		outer := s.symbolAround(indexes, func(d symbol) bool { return !indexes.holds(d.body()) })
		e.Within = escapeControls(shorten(outer.fullName(), 60))
	}
	return e
}

// joinedExcerpt returns all the runs of a source that is not shown as verbatim ranges, such as a
// log, a diff or the query.
func joinedExcerpt(s *source, runs [][]line, text string) Excerpt {
	isAll := len(runs) == 0 && s.numIndexes == 0 || len(runs) == 1 && len(runs[0]) == s.numIndexes
	e := newExcerpt(s, s.format.form, text)
	e.Language, e.Partial = fenceLanguageOf(s), !isAll && s.format != openingFormat
	switch isOutput := s.format == logFormat || s.format == diffFormat; {
	case !s.isFile() && s.format != mapFormat:
		e.Form = formQuery
	case isOutput && isAll && !s.isMasked && s.alterations == nil:
		e.Form, e.StartLine, e.EndLine = "", 1, s.numLines
	}
	return e
}

// joinRuns returns the text of a joinedExcerpt.
func joinRuns(s *source, runs [][]line, maxListBytes int) (text string) {
	switch {
	case len(runs) == 1 && len(runs[0]) == s.numIndexes:
		return joined(s.lines)
	case s.format == logFormat:
		return foldLog(s, runs)
	case s.format == diffFormat:
		return joinHunks(s, runs, maxListBytes)
	}
	for _, run := range runs {
		if run[0].index > 1 {
			text += "…\n"
		}
		text += endLine(joined(run))
	}
	return text
}

// fenceLanguages pairs each extension that plainly gives a language with that language's name in a fence.
const fenceLanguages = ` .py python .js javascript .mjs javascript .cjs javascript .ts typescript .mts typescript
	.rs rust .rb ruby .kt kotlin .kts kotlin .cs csharp .cc cpp .cxx cpp .hpp cpp .md markdown .yml yaml
	.ex elixir .exs elixir .hs haskell .ps1 powershell .go go .java java .c c .cpp cpp .php php .swift swift
	.scala scala .dart dart .lua lua .r r .sh sh .sql sql .jsx jsx .tsx tsx .vue vue .svelte svelte .zig zig
	.json json .yaml yaml .toml toml .xml xml .html html .css css .scss scss .rst rst .diff diff `

func fenceLanguageOf(s *source) string {
	switch s.format {
	case diffFormat:
		return "diff"
	case logFormat, notebookFormat:
		return ""
	}
	_, after, _ := strings.Cut(fenceLanguages, cmp.Or(strings.ToLower(path.Ext(s.path)), "none")+" ")
	return after[:skipWhile(after, 0, isAlphanumeric)]
}

// A README's opening prose, for an overview.

package main

import (
	"strings"
	"unicode"
)

var (
	// decoration matches what says nothing to a reader of plain text, in Markdown, HTML and reStructuredText.
	decoration = lazyRegexp(strings.Join([]string{
		`!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])`, // pictures and badges
		`(?s:<!--.*?-->)|&nbsp;`,
		`</?(?:a|b|br|center|details|div|em|h\d|hr|i|img|p|picture|source|span|strong|su[bp]|summary|t[dhr]|table|tbody|video)\b[^>]*>`,
		`(?m:^\[[^\]]+\]: \S+.*)`,                                                   // the targets of links
		`(?m:^\s*(?:[-*+]|\d+\.) \[.*\]\(#.*)`,                                      // a table of contents
		`(?m:^\.\. (?:\|.*\| )?(?:image::|figure::|_)(?s:.*)|^(?:\|[\w -]+\| *)+$)`, // pictures and targets in reStructuredText
	}, "|"))
	markdownLink = lazyRegexp(`\[([^\[\]]*)\](?:\([^)]*\)|\[[^\]]*\])`)
	// aboutPeople matches the title of a section that does not say what the project does.
	aboutPeople = lazyRegexp(`(?i)sponsor|backer|donat|contribut|licen[cs]e|thank|acknowledg|conduct|contents|star history`)
)

// readmeSnippets returns ever longer openings of a README, without its decoration.
func readmeSnippets(readme *source) (snippets []snippet) {
	body, heading, isSkipped := "", "", false
	var ends []int
	for _, text := range paragraphsOf(joined(readme.lines)) {
		if !strings.Contains(text, "```") {
			text = markdownLink().ReplaceAllString(decoration().ReplaceAllString(text, ""), "$1")
		}
		if !strings.ContainsFunc(text, unicode.IsLetter) {
			continue
		}
		text = strings.TrimSpace(text) + "\n"
		lines := linesOf(text, 0, 0)
		if title, level := headingAt(lines, 0); level > 0 && body != "" {
			heading, isSkipped = "", aboutPeople().MatchString(title)
			if len(lines) == 1 || len(lines) == 2 && underline().MatchString(lines[1].text) {
				heading = text + "\n" // a heading is shown only with something below it
				continue
			}
		}
		if !isSkipped {
			body += heading + text + "\n"
			ends = append(ends, strings.Count(body, "\n")-1)
		}
		heading = ""
	}
	opening := newSource(readme.path, openingFormat, strings.TrimSuffix(body, "\n"))
	opening.numLines, opening.sha256 = readme.numLines, readme.sha256
	opening.isMasked, opening.alterations = readme.isMasked, readme.alterations
	for i, end := range ends {
		snippets = append(snippets, newSnippet(opening, spanOf(opening.numbered(span{1, end})), 0.5/float64(1+i)))
	}
	return snippets
}

// paragraphsOf cuts a text at its blank lines, but not within a fence.
func paragraphsOf(text string) []string {
	paragraphs, fence := []string{""}, ""
	for line := range strings.Lines(clip(text, chunkSize)) {
		fence = fenceAfter(fence, line)
		if fence == "" && strings.TrimSpace(line) == "" {
			paragraphs = append(paragraphs, "")
		} else {
			paragraphs[len(paragraphs)-1] += strings.TrimRight(line, "\r\n") + "\n"
		}
	}
	return paragraphs
}

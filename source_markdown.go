// The sections of Markdown and other prose.

package main

import (
	"cmp"
	"slices"
	"strings"
)

// sectionsIn returns the sections of prose, nested by the levels of their headings.
func sectionsIn(lines []line) (sections []symbol) {
	var open, levels []int // the sections around a line, and their levels
	fence := ""
	for i, l := range lines {
		if title, level := headingAt(lines, i); level > 0 && fence == "" {
			above, _ := slices.BinarySearch(levels, level)
			s := symbol{span: l.at(), head: l.index, signature: clip(l.trimmed(), 240),
				declaration: declaration{name: cmp.Or(clip(title, 60), "…"), kind: typeSymbol}}
			if above > 0 {
				s.within = sections[open[above-1]].name
			}
			open, levels = append(open[:above], len(sections)), append(levels[:above], level)
			sections = append(sections, s)
		}
		for _, at := range open {
			if l.trimmed() != "" {
				sections[at].last = l.index
			}
		}
		fence = fenceAfter(fence, l.text)
	}
	return sections
}

var (
	markedHeading = lazyRegexp(`^(?:(#{1,6}|={1,6}) +(\S.*)|\\(?:chapter|((?:sub)*)section)\*?\{(.*)\})`)
	underline     = lazyRegexp(`^(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,})\s*$`)
)

// headingAt returns the title and level of a line that heads a section in Markdown,
// AsciiDoc, reStructuredText or LaTeX. The level of any other line is 0.
func headingAt(lines []line, i int) (title string, level int) {
	text := strings.TrimRight(lines[i].text, " \r\n")
	if m := markedHeading().FindStringSubmatch(text); m != nil {
		return m[2] + m[4], max(len(m[1]), 1+len(m[3])/len("sub"))
	}
	if text == "" || !isNameByte(text[0]) || i+1 == len(lines) {
		return "", 0
	}
	if below := lines[i+1].text; 2*len(below) > len(text) && underline().MatchString(below) {
		return text, 2
	}
	return "", 0
}

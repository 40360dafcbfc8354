// Finds the sections of an instruction file that cost the most tokens.

package main

import "slices"

// A weighedSection is a heading with everything below it, up to the next heading of its level.
type weighedSection struct {
	span
	title  string
	tokens int64
}

func (s weighedSection) holds(other weighedSection) bool {
	return s.span != other.span && s.first <= other.first && other.last <= s.last
}

// heaviestSections returns up to three sections of a Markdown text, the heaviest first. None lies inside
// another. A section that is mostly one subsection gives way to that subsection.
func heaviestSections(text string, e Estimator) (heaviest []weighedSection) {
	const (
		maxSections = 3
		maxShare    = 20 // a section is not worth naming if the text is this many times as large
	)
	textTokens := e.tokens(text)
	sections := filter(weighSections(text, e), func(s weighedSection) bool { return s.tokens*maxShare >= textTokens })
	for _, s := range bestFirst(slices.Clone(sections), func(s weighedSection) int64 { return s.tokens }) {
		isMostlyOnePart := slices.ContainsFunc(sections, func(part weighedSection) bool {
			return s.holds(part) && 4*part.tokens > 3*s.tokens
		})
		isInsideChosen := slices.ContainsFunc(heaviest, func(chosen weighedSection) bool { return chosen.holds(s) })
		if !isMostlyOnePart && !isInsideChosen {
			heaviest = append(heaviest, s)
		}
	}
	return first(heaviest, maxSections)
}

// weighSections counts each section of a Markdown text. It leaves out a title that heads all other sections.
func weighSections(text string, e Estimator) (sections []weighedSection) {
	_, body := splitFrontmatter(text)
	s := newSource("", nil, body)
	for _, section := range sectionsIn(s.lines) {
		sections = append(sections, weighedSection{section.span, section.name, e.tokens(s.text(section.span))})
	}
	if len(sections) > 0 && sections[0].last == lastItem(sections).last {
		return sections[1:]
	}
	return sections
}

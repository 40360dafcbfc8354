// The Markdown of --emit text: a preamble, and a heading and a fence for each
// block. It is made beside the packing, which has to pay for every word of it.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An excerpt is what is shown of one file.
type excerpt struct {
	profile     // of the reading that the pieces come from
	file        *file
	form        *form // nil if it is whole
	pieces      []*piece
	lacksPieces bool  // the form had more than there was room for
	tokens      int64 // of its Markdown
}

func (x *excerpt) markdown() string {
	name := visible(escape(x.file.Path))
	if x.form == nil {
		return fenced(name, x.pieces[0].text)
	}
	origin := func(form, part string) string {
		return fmt.Sprintf(" (%s %d %s, %ssha256 %.12s)", form, x.lines, nounFor(x.lines, "line"), part,
			x.sha256)
	}
	if x.form.name != "" {
		var text []byte
		for _, p := range slices.SortedFunc(slices.Values(x.pieces), byOrder) {
			text = append(text, p.text...)
		}
		if x.lacksPieces {
			return fenced(name+origin(x.form.name, "in part, "), text)
		}
		return fenced(name+origin(x.form.name, ""), text)
	}
	var blocks strings.Builder
	for _, run := range joined(x.pieces) {
		heading := fmt.Sprintf("%s:%d-%d%s", name, run.start, run.end, origin("of", ""))
		switch {
		case run.cutStart || run.cutEnd:
			heading = name + origin(fmt.Sprintf("fragment, cut within lines %d-%d of", run.start,
				run.end), "")
		case run.start == 1 && run.end == x.lines:
			heading = name
		}
		blocks.WriteString(fenced(heading, run.text))
	}
	return blocks.String()
}

func (x *excerpt) isWhole() bool {
	if x.form == nil || x.form.name != "" {
		return x.form == nil
	}
	run := joined(x.pieces)[0]
	return run.start == 1 && run.end == x.lines && !run.cutStart && !run.cutEnd
}

// fenced fences text with more backticks than any run of them in it.
func fenced(heading string, text []byte) string {
	fence := strings.Repeat("`", max(longestBackticks(text)+1, 3)) + "\n"
	end := ""
	if len(text) > 0 && text[len(text)-1] != '\n' {
		end = "\n"
	}
	return "## " + heading + "\n" + fence + string(text) + end + fence + "\n"
}

// A contents is what the preamble says of the text.
type contents struct {
	target        string
	need          *need
	whole, inPart int
	forms         []*form // that are used
	leftOut       []*Entry
}

// markdown names at most so many directories, which must not eat a small budget.
func (c contents) markdown(budget int64) string {
	target := map[string]string{".": "a project", "-": "standard input"}[c.target]
	lines := []string{"# Context from " + cmp.Or(target, shorten(c.target, 100))}
	if c.need != nil {
		lines = append(lines, "Chosen for this need: "+
			shorten(c.need.title(), int(min(200, 40+budget/20))))
	}
	lines = append(lines, c.counts()+".")
	if c.forms != nil && budget >= 500 { // below that, the headings must speak for themselves
		lines = append(lines, "A block is verbatim unless its heading names another form.")
		for _, f := range c.forms {
			lines = append(lines, f.legend)
		}
	}
	var places []string
	for _, g := range directoriesOf(c.leftOut) {
		places = append(places, fmt.Sprintf("%s/ (%s)", g.Path, commas(g.Files)))
	}
	if places != nil {
		lines = append(lines, "Files left out, by directory: "+
			joinFirst(places, int(min(12, 1+budget/500)))+".")
	}
	var text strings.Builder
	for _, line := range filter(lines, func(line string) bool { return line != "" }) {
		text.WriteString(visible(line) + "\n")
	}
	return text.String() + "\n"
}

// directoriesOf groups entries by their top directories, but looks inside one
// that holds most of them, as packages/ or src/ often does.
func directoriesOf(entries []*Entry) []Group {
	files := map[string]int{}
	for _, e := range entries {
		files[e.group(1)]++
	}
	return groupBy(entries, func(e *Entry) string {
		if 2*files[e.group(1)] > len(entries) {
			return e.group(2)
		}
		return e.group(1)
	})
}

func (c contents) counts() string {
	return fmt.Sprintf("%s whole, %s in part, %s left out", plural(c.whole, "file"),
		commas(c.inPart), commas(len(c.leftOut)))
}

func (c *contents) count(x *excerpt) {
	if x.isWhole() {
		c.whole++
		return
	}
	c.inPart++
	if !slices.Contains(c.forms, x.form) {
		c.forms = append(c.forms, x.form)
	}
}

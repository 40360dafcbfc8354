// The result of a search at a terminal: code with line numbers, under headings in colour.

package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// A terminal is where a person reads a reply.
type terminal struct{ hasColour bool }

// The parameters of the escape codes.
const (
	headingStyle = "1;36" // bold cyan
	numberStyle  = "2"    // faint
)

// terminalAt returns nil if the writer is no terminal.
func terminalAt(w io.Writer) *terminal {
	file, isFile := w.(*os.File)
	if !isFile {
		return nil
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return nil
	}
	return &terminal{hasColour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// render returns the same parts as [Result.Markdown], without fences.
func (t *terminal) render(r *Result) string {
	var out strings.Builder
	out.WriteString(t.section(strings.TrimSpace(replyOpening(r.Target, r.Query, r.Summary))))
	hasDigest := map[string]bool{}
	for _, e := range r.Snippets {
		out.WriteString(t.styled(headingStyle, "## "+e.heading(!hasDigest[e.Path])) + "\n" + t.code(e) + "\n")
		hasDigest[e.Path] = true
	}
	for rest := r.Matches; len(rest) > 0; {
		list := filter(rest, func(m Match) bool { return m.Heading == rest[0].Heading })
		out.WriteString(t.section(withoutFences(listMarkdown(list))))
		rest = rest[len(list):]
	}
	if closing := notShownMarkdown(r.NotShown, r.Notes); closing != "" {
		out.WriteString(t.section(closing))
	}
	return strings.TrimRight(out.String(), "\n") + "\n"
}

// section takes a text whose first line is its heading.
func (t *terminal) section(text string) string {
	heading, body, _ := strings.Cut(text, "\n")
	return t.styled(headingStyle, heading) + "\n" + printableLines(body) + "\n"
}

// code numbers an excerpt's lines if they are a range of a file. Outlines and logs have their own numbers.
func (t *terminal) code(e Excerpt) string {
	if e.StartLine == 0 {
		return printableLines(e.Text)
	}
	const gutter = 6 // with two blanks, a tab stop, so that tabs in the code keep their width
	var out strings.Builder
	number, width := e.StartLine, max(gutter, len(strconv.Itoa(e.EndLine)))
	for line := range strings.Lines(printableLines(e.Text)) {
		out.WriteString(t.styled(numberStyle, fmt.Sprintf("%*d", width, number)) + "  " + line)
		number++
	}
	return out.String()
}

func (t *terminal) styled(style, text string) string {
	if !t.hasColour {
		return escapeControls(text)
	}
	return "\x1b[" + style + "m" + escapeControls(text) + "\x1b[0m"
}

// printableLines escapes every control character but tabs and the ends of lines, so that no
// file can send a command to the terminal.
func printableLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		out.WriteString(strings.Join(mapped(strings.Split(line, "\t"), escapeControls), "\t") + "\n")
	}
	return out.String()
}

// withoutFences returns the heading and the text of what [fenced] made.
func withoutFences(markdown string) string {
	lines := strings.Split(strings.TrimSpace(markdown), "\n")
	return lines[0] + "\n" + strings.Join(lines[2:len(lines)-1], "\n")
}

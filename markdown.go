// Choosing and recognizing Markdown code fences.

package main

import "strings"

// fenceFor lengthens a fence of backticks until the text does not contain it.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += fence[:1+len(fence)/8] // grows geometrically, in case the text has a huge run of backticks
	}
	return fence
}

// fenceAfter returns the fence that is open after a line, or "". The argument open is the
// fence that was open before the line.
func fenceAfter(open, line string) string {
	line = strings.TrimSpace(line)
	if !hasAnyPrefix(line, "```", "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	switch {
	case open != "" && info == "" && strings.HasPrefix(line, open):
		return ""
	case open != "" || strings.Contains(info, "`") || info == "" && strings.HasPrefix(line, "~~~~~"):
		return open // code inside a fence, inline code, or the underline of a title
	}
	return line[:len(line)-len(info)]
}

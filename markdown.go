// Markdown fences.

package main

import "strings"

// fenceFor lengthens some backticks until a text has no such run.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += fence[:1+len(fence)/8] // so that a huge run takes few turns
	}
	return fence
}

// fenceAfter returns the Markdown fence that is open after a line, or "".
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
		return open // inline code, or a title's underline
	}
	return line[:len(line)-len(info)]
}

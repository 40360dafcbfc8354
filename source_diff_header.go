// The header that a diff gives each file. Masking and reviews both read it here.

package main

import (
	"cmp"
	"strconv"
	"strings"
)

// A diffHeader is the lines that name a file in a diff, up to its first hunk.
type diffHeader struct {
	size, numLines int // both 0 if there is no header
	column         int // how much stands before each line, as in a quoted mail, a log or git log --graph

	names         [2]string // of the old and the new side, as written, with any prefix such as a/
	oldPath, path string    // the same without their prefixes
	renamedFrom   string    // the old path of a file that git says was renamed
	isDeleted     bool
	hasHunks      bool

	hasOldLine      bool // the --- line has been read
	isContextFormat bool // diff -c marks the old name with *** and the new name with ---
}

// diffHeaderMarks are the words that can open a header.
var diffHeaderMarks = []string{"diff ", "Index: ", "--- ", "*** ", "Binary files "}

var (
	// diffCommand, the first line of most headers, has options or paths, unlike a sentence.
	diffCommand = lazyRegexp(`^diff (?:--git (".*"|\S+|.*?) ("?[biw]/.*|\S+)|--(?:cc|combined) ()(.*)|(?:-.* )?(\S+) (\S+))$`)
	binaryFiles = lazyRegexp(`^Binary files (.*) and (.*) differ$`)
	// hunkOpening matches the first line of a hunk in the unified, context and normal formats.
	hunkOpening = lazyRegexp(`^(?:@@+ -\d|\*{15}(?: |$)|\d+(?:,\d+)?[acd]\d+(?:,\d+)?$|GIT binary patch$)`)
	// headerDetail matches the lines of a header that name no file.
	headerDetail = lazyRegexp(`^(?:index |(?:old |new |new file |deleted file )?mode |(?:dis)?similarity |={20})`)
)

// parseDiffHeader reads the header that a text opens with. Its lines may have colours, blanks
// at their ends, and any prefix of a constant width. Lines that only resemble a header are
// none: it has to be git's own, be a --- line and a +++ line, or be followed by a hunk.
func parseDiffHeader(text string) diffHeader {
	const longestLine, mostLines = 2000, 12
	opening := stripANSI(firstLine(firstBytes(text, longestLine)))
	h := diffHeader{column: len(opening)}
	for _, mark := range diffHeaderMarks {
		if at := indexFrom(opening, mark, 0); !isPathByte(byteAt(opening, at-1)) {
			h.column = min(h.column, at)
		}
	}
	if h.column == len(opening) {
		return diffHeader{}
	}
	for stored := range strings.Lines(firstBytes(text, mostLines*longestLine)) {
		line := stripANSI(stored)
		line = strings.TrimRight(line[min(h.column, len(line)):], " \r\n")
		h.hasHunks = h.numLines > 0 && hunkOpening().MatchString(line)
		if h.hasHunks || h.numLines == mostLines || !h.addLine(line) {
			break
		}
		h.size += len(stored)
		h.numLines++
	}
	isPair := strings.HasPrefix(opening[h.column:], "--- ") && h.numLines >= 2
	isCommand := hasAnyPrefix(opening[h.column:], "diff ", "Index: ")
	// The rest of a header may be in the next piece of a long text.
	h.hasHunks = h.hasHunks && (isCommand || h.numLines > 1) || isPair || isCommand && h.size == len(text)
	if h.path == "" || !h.hasHunks && !hasAnyPrefix(opening[h.column:], "diff --", "Binary files ") {
		return diffHeader{}
	}
	return h
}

// addLine takes the names from a line, and reports whether the line belongs to the header.
// The names on later lines replace those on earlier lines, which can be ambiguous.
func (h *diffHeader) addLine(line string) bool {
	mark, rest, _ := strings.Cut(line, " ")
	switch {
	case mark == "diff":
		m := diffCommand().FindStringSubmatch(line)
		if m == nil || h.numLines > 0 && h.names[0] != "" {
			return false
		}
		h.setNames(m[1]+m[3]+m[5], m[2]+m[4]+m[6], true)
	case mark == "Binary":
		m := binaryFiles().FindStringSubmatch(line)
		if m == nil {
			return false
		}
		h.setNames(m[1], m[2], true)
	case mark == "Index:" && h.numLines == 0:
		h.setNames("", rest, false)
	case mark == "***", mark == "---" && !h.isContextFormat:
		if h.hasOldLine {
			return false
		}
		h.hasOldLine = true
		h.isContextFormat = mark == "***"
		h.setNames(rest, "", true)
	case mark == "+++", mark == "---":
		h.isDeleted = h.isDeleted || strings.HasPrefix(rest, "/dev/null")
		h.setNames("", rest, true)
	case hasAnyPrefix(line, "rename from ", "copy from "):
		h.setNames(strings.TrimPrefix(rest, "from "), "", false)
		if mark == "rename" {
			h.renamedFrom = h.oldPath
		}
	case hasAnyPrefix(line, "rename to ", "copy to "):
		h.setNames("", strings.TrimPrefix(rest, "to "), false)
	default:
		h.isDeleted = h.isDeleted || strings.HasPrefix(line, "deleted file mode")
		return headerDetail().MatchString(line)
	}
	return true
}

// setNames records the names that are not empty, and works out the paths from them.
func (h *diffHeader) setNames(oldName, newName string, mayHavePrefixes bool) {
	for side, name := range [2]string{oldName, newName} {
		name, _, _ = strings.Cut(name, "\t") // a time may follow
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		if name != "" && name != "/dev/null" {
			h.names[side] = strings.Clone(strings.TrimSpace(name))
		}
	}
	h.oldPath, h.path = h.names[0], cmp.Or(h.names[1], h.names[0])
	// The first directories of the two sides differ only if they are prefixes.
	oldTop, oldRest, _ := strings.Cut(h.names[0], "/")
	newTop, newRest, _ := strings.Cut(h.names[1], "/")
	if oldTop != newTop && mayHavePrefixes {
		h.oldPath, h.path = cmp.Or(oldRest, h.oldPath), cmp.Or(newRest, h.names[1], oldRest, h.path)
	}
}

// gitPrefixes matches two names that begin with a/ and b/, or with the letters of diff.mnemonicPrefix.
var gitPrefixes = lazyRegexp(`^[abciow12]/.*\n[abciow12]/`)

// hasGitPrefixes reports whether the prefixes are git's own. Any others could end anywhere in a name.
func (h *diffHeader) hasGitPrefixes() bool {
	return gitPrefixes().MatchString(h.names[0]+"\n"+h.names[1]) && h.names[0][0] != h.names[1][0]
}

// possiblePaths returns all that the header may call its file. A prefix with no slash at its end
// leaves no sign of where the path starts, so each ending that the two names share may be the path.
func (h *diffHeader) possiblePaths() []string {
	const longestPrefix = 100
	paths, name := []string{h.names[0], h.names[1], h.oldPath, h.path}, h.names[1]
	if h.hasGitPrefixes() || h.names[0] == name {
		return paths
	}
	for start := range min(len(name), longestPrefix) {
		if strings.HasSuffix(h.names[0], name[start:]) {
			paths = append(paths, name[start:])
		}
	}
	return paths
}

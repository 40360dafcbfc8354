// Private keys, in any wrapping: PEM, PuTTY's format, or PEM that is itself in base64.

package main

import "strings"

// privateKeyMarkers stand in the first or last line of a private key. The last three are
// "PRIVATE KEY" in base64, at each of its three alignments.
var privateKeyMarkers = []string{"PRIVATE KEY-", "PRIVATE KEY BLOCK-", "PRIVATE KEY -", "Private-Lines:",
	"UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"}

func hasPrivateKeyMarker(text string) bool { return containsAny(text, privateKeyMarkers...) }

// keyLineGap is the most bytes between two lines of a key: enough for a PEM header, or for
// what a log puts before each line.
const keyLineGap = 250

// findPrivateKeys finds blocks of long base64 lines that follow a BEGIN line or precede an
// END line. One marker is enough, because a diff may show only one end of a key.
func findPrivateKeys(text string) (found []byteRange) {
	const shortestLine = 32
	if !hasPrivateKeyMarker(text) {
		return nil
	}
	var block []byteRange
	for start, end := range wordsIn(text, isBase64Byte) {
		start = skipDiffSign(text, start)
		if end-start < shortestLine || !looksRandom(text[start:end]) && !hasPrivateKeyMarker(text[start:end]) {
			continue
		}
		if block != nil && (start > lastItem(block).end+keyLineGap || strings.Contains(text[lastItem(block).end:start], "END ")) {
			found, block = append(found, privateKeyLines(text, block)...), nil
		}
		block = append(block, byteRange{start, end})
	}
	return append(found, privateKeyLines(text, block)...)
}

// privateKeyLines returns a block of base64 lines if it is a private key, and otherwise nil.
func privateKeyLines(text string, block []byteRange) []byteRange {
	const longestEndLine = 36
	if block == nil {
		return nil
	}
	end := lastItem(block).end
	before, after := text[max(block[0].start-keyLineGap, 0):block[0].end], text[end:min(end+keyLineGap, len(text))]
	if at := strings.LastIndex(before, "END "); at >= 0 { // that marker belongs to the previous key
		before = before[min(len(before), at+longestEndLine):]
	}
	_, endLine, _ := strings.Cut(after, "END ")
	if !hasPrivateKeyMarker(before) && !hasPrivateKeyMarker(firstLine(endLine)) {
		return nil
	}
	return append(block, shortLastLine(after, end)...)
}

// shortLastLine finds a key's last line, which may be too short to look random. The text
// after the other lines starts at offset. The last line is the first word in that text
// that is followed by the same byte as the line before it.
func shortLastLine(after string, offset int) []byteRange {
	nextLine := min(len(firstLine(after))+1, len(after))
	after = after[:min(indexFrom(after, "END ", 0), indexFrom(after, "\n", nextLine)+1)]
	for start, end := range wordsIn(after, isBase64Byte) {
		if end < len(after) && after[end] == after[0] && end-start > 1 {
			return []byteRange{{offset + start, offset + end}}
		}
	}
	return nil
}

func isBase64Byte(b byte) bool { return isAlphanumeric(b) || isByteIn(b, "+/=") }

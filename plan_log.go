// Logs: a block is a line, and the lines that tell most are worth most.

package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A logSplitter counts the shapes of a log's lines: what they are but for digits
// and times.
type logSplitter struct {
	counts map[uint64]int
}

// maxShapes bounds the memory for a huge log. Later shapes count as new each time.
const maxShapes = 1 << 16

func newLogSplitter() splitter { return &logSplitter{counts: map[uint64]int{}} }

func (s *logSplitter) split(w *window) (blocks []*block) {
	for line := range strings.Lines(w.text) {
		blocks = append(blocks, &block{text: line})
		if shape := addShape(0, []byte(line)); len(s.counts) < maxShapes || s.counts[shape] > 0 {
			s.counts[shape]++
		}
	}
	return blocks
}

// weigh values the first line of each shape: the need's matches, then rare shapes,
// and among those the lines that report a fault.
func (s *logSplitter) weigh(blocks []*block) {
	seen := map[[2]float64]bool{}
	for _, b := range blocks {
		shape := addShape(0, []byte(b.text))
		key := [2]float64{float64(shape), b.match}
		b.worth = 0
		if !seen[key] {
			b.worth = b.match + 0.001/float64(max(s.counts[shape], 1))
		}
		if !seen[key] && isAlarming([]byte(b.text)) {
			b.worth += 0.0005
		}
		seen[key] = true
	}
}

func (s *logSplitter) join(taken []*block) string {
	var out strings.Builder
	for _, b := range taken {
		fmt.Fprintf(&out, "%d ×%d: %s\n", b.first, s.counts[addShape(0, []byte(b.text))],
			strings.TrimSuffix(b.text, "\n"))
	}
	return out.String()
}

var alarms = bytes.Fields([]byte("rror ERROR failed Failed FAIL atal FATAL panic xception"))

func isAlarming(line []byte) bool {
	return slices.ContainsFunc(alarms, func(word []byte) bool { return bytes.Contains(line, word) })
}

const timeWords = " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM "

// addShape hashes text without its blanks, and with one mark for each number,
// time or hexadecimal id, such as 12.5, Mar  3 09:15:00 and 9f-3e.
func addShape(shape uint64, text []byte) uint64 {
	const prime = 1099511628211 // FNV's
	inNumber := false
	for i := 0; i < len(text); {
		end := max(skipWhile(text, i, func(b byte) bool { return asciiClasses[b] != notInWord }), i+1)
		word := text[i:end]
		if isVarying(word) {
			word = []byte("0")
		}
		for _, b := range word {
			isDigit := asciiClasses[b] == digit
			if b <= ' ' || inNumber && (isDigit || strings.IndexByte(".,:/-", b) >= 0) {
				continue
			}
			if isDigit {
				b = '0'
			}
			shape = (shape ^ uint64(b)) * prime
			inNumber = isDigit
		}
		i = end
	}
	return shape
}

func isVarying(word []byte) bool {
	if len(word) < 2 {
		return false
	}
	if len(word) <= 3 && asciiClasses[word[0]] == upper {
		at := strings.Index(timeWords, string(word))
		return at > 0 && timeWords[at-1] == ' ' && timeWords[at+len(word)] == ' '
	}
	word = bytes.TrimPrefix(word, []byte("0x"))
	isHex := func(b byte) bool { return asciiClasses[b] == digit || 'a' <= b|0x20 && b|0x20 <= 'f' }
	return skipWhile(word, 0, isHex) == len(word) &&
		(len(word) >= 8 || bytes.ContainsAny(word, "0123456789"))
}

// The shapes of a log's lines: what they are but for digits and times.

package main

import (
	"bytes"
	"slices"
	"strings"
)

// A shapeList tells which lines repeat an earlier one but for digits and times.
type shapeList struct {
	weigh         func([]byte) float64 // against the need
	needHasDigits bool                 // if not, all lines of one shape match it alike
	shapes        []*shape             // in the order of their first lines
	byKey         map[shapeKey]*shape
	missed        int // lines of shapes for which there was no room
	repeats       int
	uniqueCost    int64 // of the first line of each shape

	// The current line so far.
	key      shapeKey
	start    []byte
	lineCost int64
}

// A shapeKey keeps a line that matches the need apart from its like, as "GET 500"
// from "GET 200".
type shapeKey struct {
	hash  uint64
	worth float64
}

// A shape is its first line, and how many there are like it.
type shape struct {
	piece
	count    int
	alarming bool
}

// maxShapes bounds the memory for a huge log. After so many, only lines that
// match the need or report a fault get a shape, up to half as many again. Others
// count as new each time, so a saving is never overstated.
const maxShapes = 1 << 16

const shownWidth = 400 // bytes of a line in a reduced form

func (s *shapeList) add(line piece, cost int64) {
	if !line.cutStart {
		s.key = shapeKey{}
		s.start = append(s.start[:0], first(line.text, shownWidth+1)...)
		s.lineCost = 0
	}
	s.key.hash = addShape(s.key.hash, line.text)
	if s.needHasDigits {
		s.key.worth = max(s.key.worth, s.weigh(line.text))
	}
	s.lineCost += cost
	if line.cutEnd {
		return
	}
	if known := s.byKey[s.key]; known != nil {
		known.count++
		s.repeats++
		return
	}
	s.uniqueCost += s.lineCost
	worth, alarming := max(s.key.worth, s.weigh(line.text)), isAlarming(s.start)
	if len(s.shapes) >= maxShapes*3/2 || len(s.shapes) >= maxShapes && worth == 0 && !alarming {
		s.missed++
		return
	}
	found := &shape{count: 1, alarming: alarming}
	found.piece = piece{
		order: line.end,
		start: line.end,
		text:  []byte(clipLine(s.start, shownWidth)),
		worth: worth,
	}
	s.shapes = append(s.shapes, found)
	s.byKey[s.key] = found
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

// Line ranges that fit, for a file that has to be kept and does not.

package main

import "strings"

// A lineRange is a run of lines in a file, counted from 1, both ends included.
type lineRange struct {
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Tokens    int64  `json:"tokens"`
}

// A census covers a text that is too big with ranges that each fit, and counts the
// numLines that repeat an earlier one but for digits and times.
type rangeSplitter struct {
	est  Estimator
	most int64 // tokens in a range

	format                *format
	ranges                []lineRange
	overlong              int // lines that no range holds
	repeats               int
	uniqueCost, rangeCost int64

	shapes   map[uint64]bool
	line     int
	lineCost int64 // of one that a piece left unfinished
}

// maxRanges and maxShapes bound the memory for an endless stream.
const maxRanges, maxShapes = 100_000, 1 << 16

func (c *rangeSplitter) add(name string, piece []byte, last bool) {
	body := string(piece)
	if c.shapes == nil {
		c.format, c.shapes = formatOf(name, body, fromUser), map[uint64]bool{}
	}
	m := c.est.newMeter()
	for line := range strings.Lines(body) {
		c.lineCost -= m.cost()
		m.write([]byte(line), len(line))
		c.lineCost += m.cost()
		if last || strings.HasSuffix(line, "\n") {
			shape, _ := hashTemplate(0, line, nil)
			c.addLine(shape, c.lineCost)
			c.lineCost = 0
		}
	}
}

func (c *rangeSplitter) addLine(shape uint64, cost int64) {
	c.line++
	if c.shapes[shape] {
		c.repeats++
	} else {
		c.uniqueCost += cost
	}
	if len(c.shapes) < maxShapes {
		c.shapes[shape] = true
	}
	last := len(c.ranges) - 1
	switch longer := c.est.round(c.rangeCost + cost); {
	case last >= 0 && c.ranges[last].EndLine == c.line-1 && longer <= c.most:
		c.rangeCost += cost
		c.ranges[last].EndLine = c.line
		c.ranges[last].Tokens = longer
	case c.est.round(cost) <= c.most && len(c.ranges) < maxRanges:
		c.rangeCost = cost
		c.ranges = append(c.ranges, lineRange{StartLine: c.line, EndLine: c.line, Tokens: c.est.round(cost)})
	default:
		c.overlong++
	}
}

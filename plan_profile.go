package main

import (
	"bytes"
	"crypto/sha256"
	"hash"
	"hash/fnv"
)

// A profile is what a plan remembers of a file: figures, and none of its text.
type profile struct {
	sha256  [sha256.Size]byte
	lines   int
	matches []int32 // for each term of the need
	detail  *detail // only for a file that is scanned as a target

	need    *need
	hash    hash.Hash
	partial []byte // the line that the last chunk ended in
	midLine bool
}

// A detail is a file's figures line by line.
type detail struct {
	est      Estimator
	most     int64       // tokens in a range
	ranges   []lineRange // all lines, less those that alone are over the most
	part     meter       // the last range
	overlong int
	seen     map[uint64]bool
	repeats  int
	unique   meter // the first of each line
	whole    meter
	count    int
	index    []line // only with a need
}

type line struct {
	chars, cost int64
	terms       uint64
}

// maxSeen bounds the memory for a huge log. A line that first appears after so
// many others counts as new each time, so a saving is never overstated.
const maxSeen = 1 << 20

// surveyFor returns the function that gives each scanned file its profile.
func surveyFor(n *need, est Estimator, rangeTokens int64) func(*Entry) tap {
	return func(e *Entry) tap {
		p := &profile{need: n, hash: sha256.New()}
		if n != nil {
			p.matches = make([]int32, len(n.terms))
		}
		if m := est.newMeter(); e.from.isFile {
			p.detail = &detail{est: est, most: rangeTokens, seen: map[uint64]bool{}, unique: m, whole: m}
		}
		return p
	}
}

func (p *profile) write(stored, text []byte, last bool) {
	p.hash.Write(stored)
	if p.lines += bytes.Count(text, []byte("\n")); len(text) > 0 {
		p.midLine = text[len(text)-1] != '\n'
	}
	if p.need != nil || p.detail != nil {
		end := len(text)
		if !last {
			end = bytes.LastIndexByte(text, '\n') + 1
		}
		if whole := text[:end]; end > 0 || last {
			if len(p.partial) > 0 {
				whole = append(p.partial, whole...)
			}
			p.writeLines(whole)
			p.partial = nil
		}
		p.partial = append(p.partial, text[end:]...)
	}
	if last {
		if p.midLine {
			p.lines++
		}
		p.sha256, p.hash = [sha256.Size]byte(p.hash.Sum(nil)), nil
	}
}

func (p *profile) writeLines(text []byte) {
	d := p.detail
	if d == nil {
		p.need.search(text, p.matches)
		return
	}
	for l := range bytes.Lines(text) {
		d.count++
		d.addToRanges(l)
		d.addIfNew(l)
		if p.need != nil {
			before := d.whole
			d.whole.write(l, len(l))
			cost := d.whole.cost() - before.cost()
			d.index = append(d.index, line{d.whole.chars - before.chars, cost, p.need.search(l, p.matches)})
		}
	}
}

// addToRanges lengthens the last range by a line if that fits, or starts one.
func (d *detail) addToRanges(l []byte) {
	fits := func() (int64, bool) {
		d.part.write(l, len(l))
		tokens := d.est.round(d.part.cost())
		return tokens, tokens <= d.most
	}
	if last := len(d.ranges) - 1; last >= 0 && d.ranges[last].EndLine == d.count-1 {
		if tokens, ok := fits(); ok {
			d.ranges[last].EndLine, d.ranges[last].Tokens = d.count, tokens
			return
		}
	}
	d.part = d.est.newMeter()
	if tokens, ok := fits(); ok {
		d.ranges = append(d.ranges, lineRange{StartLine: d.count, EndLine: d.count, Tokens: tokens})
	} else {
		d.overlong++
	}
}

func (d *detail) addIfNew(l []byte) {
	h := fnv.New64a()
	h.Write(bytes.TrimSuffix(l, []byte("\n")))
	if d.seen[h.Sum64()] {
		d.repeats++
		return
	}
	if d.unique.write(l, len(l)); len(d.seen) < maxSeen {
		d.seen[h.Sum64()] = true
	}
}

// What a plan knows of each file, and how it reads one again.

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"hash/fnv"
	"strings"
)

// A file is a plan's own record of a counted entry.
type file struct {
	*Entry
	*profile
	tier   int
	score  float64
	pinned bool // it has to be kept
	step   int  // the one that left it out, counted from 1; 0 while it is kept
}

func (f *file) isKept() bool { return f.step == 0 }

// reread shows the file's text to a tap once more.
func (f *file) reread(ctx context.Context, to tap) error {
	return withFile(f.disk(), func(in *input) error {
		for ctx.Err() == nil {
			to.write(in.stored, in.text, in.last)
			if in.last {
				return nil
			}
			if err := in.next(); err != nil {
				return err
			}
		}
		return context.Cause(ctx)
	})
}

// A survey is what a plan wants to know of each text.
type survey struct {
	need        *need
	est         Estimator
	rangeTokens int64
}

func (s survey) watch(e *Entry) tap { return s.newProfile(e.from.isFile) }

func (s survey) newProfile(detailed bool) *profile {
	p := &profile{need: s.need, hash: sha256.New()}
	if s.need != nil {
		p.matches = make([]int32, len(s.need.terms))
	}
	if detailed {
		m := s.est.newMeter()
		p.detail = &detail{est: s.est, most: s.rangeTokens, seen: map[uint64]bool{}, unique: m, whole: m}
	}
	return p
}

// detailOf returns a file's figures line by line, which the scan gathers only
// for targets.
func (s survey) detailOf(ctx context.Context, f *file) (*detail, error) {
	if f.detail != nil {
		return f.detail, nil
	}
	again := s.newProfile(true)
	if err := f.reread(ctx, again); err != nil {
		return nil, fmt.Errorf("cannot read %s again: %w", escape(f.Path), err)
	}
	return again.detail, nil
}

func sum(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.Tokens
	}
	return tokens
}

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

func (p *profile) write(stored, text []byte, last bool) {
	p.hash.Write(stored)
	p.lines += bytes.Count(text, []byte("\n"))
	if len(text) > 0 {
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
		p.sha256 = [sha256.Size]byte(p.hash.Sum(nil))
		p.hash = nil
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
			d.ranges[last].EndLine = d.count
			d.ranges[last].Tokens = tokens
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
	d.unique.write(l, len(l))
	if len(d.seen) < maxSeen {
		d.seen[h.Sum64()] = true
	}
}

// A lineRange is a run of lines in a file, counted from 1, both ends included.
type lineRange struct {
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Tokens    int64  `json:"tokens"`
}

func (r lineRange) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s:%d-%d", r.Path, r.StartLine, r.EndLine), ":")
}

// What a plan knows of each file, and how it reads one again.

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"hash/maphash"
	"strings"
	"sync"
	"unicode/utf8"
)

// A file is a plan's own record of a counted entry.
type file struct {
	*Entry
	profile
	hits     []hit // of the need's terms
	tier     int
	score    float64
	coverage float64 // the weight of the need's terms that it holds at all
	named    float64 // how strongly the need names it, from 0 to 1
	exact    bool    // the need can mean no other file
	frames   []int   // the lines in it that the need names
	secret   bool
	pinned   bool  // it has to be kept
	whole    bool  // and no part of it will do
	framing  int64 // tokens for its heading and fence, if its text is to be shown
	step     int   // the one that left it out, counted from 1; 0 while it is kept

	reading *reading // while the scan reads it
}

// A profile is what one reading of a text shows: figures, and none of the text.
type profile struct {
	lines           int
	fingerprint     uint64 // the same for equal files, and much quicker than SHA-256
	sha256          string // only if it was asked for
	holdsCredential bool
}

// recordOf returns the file of an entry that the scan counted, or else nil.
func recordOf(e *Entry) *file {
	f, _ := e.tap.(*file)
	return f
}

// isUnmeasured reports whether an entry may hold text that the scan could not count.
func isUnmeasured(e *Entry) bool { return e.largeText || e.err != nil }

func (f *file) isKept() bool { return f.step == 0 }

func (f *file) isPinned() bool { return f.pinned }

func (f *file) depth() int { return strings.Count(f.below(), "/") }

// weight is how much a match in the file counts toward a need.
func (f *file) weight() float64 {
	if f.tier == sourceTier && f.kinds&kindManifest != 0 {
		return tiers[tierWith(0)].weight
	}
	return tiers[f.tier].weight
}

func (f *file) write(stored, text []byte, last bool) {
	f.reading.write(stored, text, last)
	if last {
		f.profile = f.reading.profile
		f.reading = nil
	}
}

func sum(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.Tokens
	}
	return tokens
}

func inTier(files []*file, tier int) []*file {
	return filter(files, func(f *file) bool { return f.tier == tier })
}

func (f *file) framed() int64 { return f.Tokens + f.framing }

func framedSum(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.framed()
	}
	return tokens
}

// A reading takes a text in chunks, makes its profile, and hands it on in whole
// lines. Only a line that is longer than a chunk comes in several parts.
type reading struct {
	profile
	use     func(lines []byte, last bool)
	quick   maphash.Hash
	secure  hash.Hash // nil if no SHA-256 is wanted
	rest    []byte    // the line that the last chunk ended in
	tail    []byte    // the end of the lines before it, where a key may have begun
	midLine bool
}

var fingerprintSeed = maphash.MakeSeed()

func newReading(wantSHA bool, use func(lines []byte, last bool)) *reading {
	r := &reading{use: use}
	r.quick.SetSeed(fingerprintSeed)
	if wantSHA {
		r.secure = sha256.New()
	}
	return r
}

func (r *reading) write(stored, text []byte, last bool) {
	r.quick.Write(stored)
	if r.secure != nil {
		r.secure.Write(stored)
	}
	r.lines += bytes.Count(text, []byte("\n"))
	if len(text) > 0 {
		r.midLine = text[len(text)-1] != '\n'
	}
	if len(r.rest) > 0 {
		r.rest = append(r.rest, text...)
		text = r.rest
	}
	if !last {
		end := bytes.LastIndexByte(text, '\n') + 1
		if len(text)-end > chunkSize {
			end = chunkCut(text)
		}
		r.handOn(text[:end], false)
		r.rest = append(r.rest[:0], text[end:]...)
		return
	}
	r.handOn(text, true)
	r.fingerprint = r.quick.Sum64()
	if r.secure != nil {
		r.sha256 = hex.EncodeToString(r.secure.Sum(nil))
	}
	if r.midLine {
		r.lines++
	}
}

func (r *reading) handOn(lines []byte, last bool) {
	if len(lines) > 0 && !r.holdsCredential {
		seam := r.tail != nil && holdsCredential(append(r.tail, first(lines, keyReach)...))
		r.holdsCredential = seam || holdsCredential(lines)
		if !last {
			r.tail = append(r.tail[:0], lines[max(len(lines)-keyReach, 0):]...)
		}
	}
	r.use(lines, last)
}

// chunkCut returns a place near the end of a long text, and before it: between
// words if there is one, and else between characters.
func chunkCut(text []byte) int {
	near := max(len(text)-200, 1)
	for _, starts := range []func(byte) bool{isBlank, func(b byte) bool {
		return b == ','
	}, utf8.RuneStart} {
		for i := len(text) - 1; i >= near; i-- {
			if starts(text[i]) {
				return i
			}
		}
	}
	return near
}

// A rereader reads files a second time, and notes those that are not as they were.
type rereader struct {
	mu      sync.Mutex
	changed map[*file]bool
}

// reread reports whether the file could be read, and may be handed on. What the
// reading then holds is true of the file as it is now, though it may have changed.
func (r *rereader) reread(ctx context.Context, f *file, again *reading) bool {
	err := again.readFile(ctx, f)
	if err != nil || again.fingerprint != f.fingerprint {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.changed[f] = true
	}
	return err == nil && (f.secret || !again.holdsCredential)
}

func (r *reading) readFile(ctx context.Context, f *file) error {
	return withFile(f.disk(), func(in *input) error {
		if notText(in.stored, in.text, in.decoder.order != nil) != "" {
			return errChanged
		}
		// The bound keeps a file that has become endless from holding the plan up.
		for in.size <= 2*f.Bytes+chunkSize && ctx.Err() == nil {
			r.write(in.stored, in.text, in.last)
			if in.last {
				return nil
			}
			if err := in.next(); err != nil {
				return err
			}
		}
		return errChanged
	})
}

var errChanged = errors.New("changed")

const ruleChanged = "changed-file"

func isChangedFile(f Finding) bool { return f.Rule == ruleChanged }

// findings returns one for each file that changed, in the order given.
func (r *rereader) findings(files []*file) (findings []Finding) {
	for _, f := range filter(files, func(f *file) bool { return r.changed[f] }) {
		findings = append(findings, Finding{
			Rule:     ruleChanged,
			Severity: "medium",
			File:     escape(f.Path),
			Message:  "changed or vanished between two reads, so its figures may be out of date",
			gap:      true,
		})
	}
	return findings
}

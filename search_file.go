// What a search knows of each file without loading it, and the categories of files.

package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"hash/maphash"
	"slices"
	"strings"
)

// A file is an entry that the scan counted. It does not change once the corpus is made.
type file struct {
	*Entry
	digest
	tokens   int64 // what it would take in a list; only a rough guess in a corpus that does not count tokens
	category int   // an index into categories
	depth    int   // how many directories lie between its target and it

	isSecret        bool // by its name, or as a copy of a file with such a name
	isNamed         bool // the user gave its own name, as a path or as a --keep without wildcards
	mustStayWhole   bool // it matches --keep
	hits            []hit
	termsAreCounted bool // the scan searched it for the query's terms
	needleMatches   map[needle]occurrence
}

// isPinned reports whether the user asked for the file, so that a plan may not drop it.
func (f *file) isPinned() bool { return f.target.isFile || f.mustStayWhole }

// linesWith returns on how many lines the scan saw any of some needles.
func (f *file) linesWith(needles ...needle) (lines int) {
	for _, n := range needles {
		lines += f.needleMatches[n].lines
	}
	return lines
}

// A priority orders the files that have an exact match.
type priority int

const (
	sourcePriority priority = iota
	otherCodePriority
	notCodePriority
	noisePriority
)

func (f *file) priority() priority {
	switch {
	case f.is(noiseKinds):
		return noisePriority
	case f.category == sourceCategory:
		return sourcePriority
	case f.is(kindCode):
		return otherCodePriority
	}
	return notCodePriority
}

// moreCentralFirst breaks ties between files: by category, and then the file nearer the top.
func moreCentralFirst(a, b *file) int { return cmp.Or(b.category-a.category, a.depth-b.depth) }

func sumTokens(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.tokens
	}
	return tokens
}

// firstFilesWithin returns the first files, until they hold some number of bytes.
func firstFilesWithin(files []*file, bytes int64) []*file {
	return filter(files, func(f *file) bool {
		bytes -= f.textSize
		return bytes+f.textSize > 0
	})
}

func inCategory(files []*file, category int) []*file {
	return filter(files, func(f *file) bool { return f.category == category })
}

// A loadedFile is a file together with its contents.
type loadedFile struct {
	*file
	source *source
}

// A digest identifies a file's contents.
type digest struct {
	numLines    int
	textSize    int64  // in bytes of UTF-8; for a notebook, the size of its cells
	fingerprint uint64 // the same for equal texts, and much quicker than SHA-256
	sha256      string // "" unless it was asked for
}

// chunkHandler returns a callback for each chunk of an input. It fills in the digest, and passes
// the text on in pieces of about some size.
func (d *digest) chunkHandler(name string, wantsSHA bool, size int, use func(piece []byte, isLast bool)) func(*input) {
	var secure hash.Hash
	if wantsSHA {
		secure = sha256.New()
	}
	add := inPieces(name, size, func(piece []byte, isLast bool) {
		d.numLines += bytes.Count(piece, []byte("\n"))
		if isLast && len(piece) > 0 && lastItem(piece) != '\n' {
			d.numLines++
		}
		use(piece, isLast)
	})
	return func(in *input) {
		d.fingerprint = 31*d.fingerprint + maphash.Bytes(fingerprintSeed, in.text)
		if wantsSHA {
			secure.Write(in.stored)
			d.sha256 = hex.EncodeToString(secure.Sum(nil))
		}
		add(in)
	}
}

func isReadme(e *Entry) bool {
	return e.is(kindGuide) && strings.HasPrefix(strings.ToLower(e.base()), "readme")
}

// isUnmeasured reports whether an entry may hold text that the scan could not count.
func isUnmeasured(e *Entry) bool { return e.isLargeText || e.err != nil }

// An exclusion is a file that was left out, with the reason.
type exclusion struct {
	file   *file
	reason string
}

// The reasons to leave a file out, besides its category.
const (
	likelySecret = "likely secrets"
	duplicate    = "exact duplicates"
	noMatch      = "files with no match"
	weakMatch    = "files that barely match"
	weakerMatch  = "weaker matches"
)

// dropReasons has every reason to leave a file out, in the order in which a plan applies them.
var dropReasons = slices.Concat([]string{likelySecret}, mapped(noiseCategories, categoryReason),
	[]string{duplicate, noMatch, weakMatch, weakerMatch}, mapped(categories, categoryReason))

func categoryReason(c category) string { return c.what }

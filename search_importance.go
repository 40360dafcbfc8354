// The order of the files when there is no query.

package main

import (
	"cmp"
	"math"
	"path"
	"strings"
)

// rankByTier orders files when there is no need. Within the source, a short manifest
// leads, since it says what the project is built with, and then come the important.
func (p *planner) rankByTier(files []*file, fits bool) []*file {
	source := inCategory(files, sourceCategory)
	if !fits {
		p.scoreByImportance(source, filter(files, func(f *file) bool {
			return (f.category == sourceCategory || f.is(kindCode)) && !f.from.isStdin
		}))
		for _, f := range source {
			if f.is(kindManifest) {
				f.score = math.MaxFloat32 * oneIf(f.Tokens <= p.budget/20)
			}
		}
	}
	// A file that would leave no view of the rest comes after the source.
	location := func(f *file) int {
		if !fits && !p.forText &&
			(f.category == guideCategory && f.Tokens > p.budget/5 || f.category == sourceCategory && f.Tokens > p.budget/2) {
			return 2*sourceCategory - 1
		}
		return 2 * f.category
	}
	return sorted(files, func(a, b *file) int {
		return cmp.Or(location(b)-location(a), byScore(a, b))
	})
}

// scoreByImportance scores source by its size, its depth, and how many files of
// code mention its name. A name is shared among the files that have it.
func (p *planner) scoreByImportance(source, code []*file) {
	bearers, mentions := map[uint64]float64{}, map[uint64]float64{}
	var mayBeName [1 << 16]bool // which spares most words the map
	for _, f := range source {
		bearers[moduleName(f)]++
		mayBeName[moduleName(f)>>48] = true
	}
	const enough = 5_000_000 // tokens; of more, a sample tells as much
	stride := 1 + sumTokens(code)/enough
	p.each(filter(code, func(f *file) bool { return f.textSize%stride == 0 }), func(f *file) {
		mentioned := map[uint64]bool{}
		p.reread(f, func(in *input) {
			eachIdentifier(in.text, func(word uint64) {
				if mayBeName[word>>48] {
					mentioned[word] = true
				}
			})
		})
		p.mu.Lock()
		defer p.mu.Unlock()
		for word := range mentioned {
			mentions[word] += float64(stride)
		}
	})
	for _, f := range source {
		share := mentions[moduleName(f)] / bearers[moduleName(f)]
		f.score = math.Log(2+share) * math.Sqrt(float64(f.Tokens)/float64(1+f.depth))
	}
}

// moduleName returns the word by which other code would know a file.
func moduleName(f *file) (name uint64) {
	stem, _, _ := strings.Cut(f.base(), ".")
	if isAnyOf(stem, "__init__ index mod") { // which are known by their directory's
		stem = path.Base(path.Dir(f.Path))
	}
	eachIdentifier([]byte(stem), func(word uint64) { name = 31*name + word })
	return name
}

// eachIdentifier shows a hash of each one in lower case and without _ and -, so that
// user_store.rb, user-store.ts and UserStore are all one word.
func eachIdentifier(text []byte, use func(word uint64)) {
	var word uint64
	for _, b := range text {
		switch {
		case isAlphanumeric(b):
			word = (word + uint64(b|0x20)) * 0x9E3779B97F4A7C15
		case b != '_' && b != '-' && word != 0:
			use(word)
			word = 0
		}
	}
	if word != 0 {
		use(word)
	}
}

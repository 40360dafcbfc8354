// Ranking files when there is no query: by category, and within the source by importance.

package main

import (
	"cmp"
	"math"
	"path"
	"strings"
	"sync"
)

// An importance is a score for each source file. Any other file scores 0.
type importance map[*file]float64

// moreImportantFirst compares two files by their scores alone.
func (scores importance) moreImportantFirst(a, b *file) int {
	return cmp.Or(cmp.Compare(scores[b], scores[a]), moreCentralFirst(a, b))
}

// rank returns the files by category, and then by score.
func (scores importance) rank(files []*file) []*file {
	return sorted(files, func(a, b *file) int { return cmp.Or(b.category-a.category, scores.moreImportantFirst(a, b)) })
}

// scoreImportance scores source by its size, its depth, and how many files of code mention its
// name. Files with the same name share its mentions. A short manifest comes before all of them.
func scoreImportance(c *corpus, files []*file) importance {
	source := inCategory(files, sourceCategory)
	filesByName := map[uint64]float64{}
	for _, f := range source {
		filesByName[moduleName(f)]++
	}
	code := filter(files, func(f *file) bool { return (f.category == sourceCategory || f.is(kindCode)) && !f.target.isStdin })
	mentions := countMentions(c, code, filesByName)
	scores := importance{}
	for _, f := range source {
		share := mentions[moduleName(f)] / filesByName[moduleName(f)]
		scores[f] = math.Log(2+share) * math.Sqrt(float64(f.Tokens)/float64(1+f.depth))
		if f.is(kindManifest) {
			scores[f] = math.MaxFloat32 * oneIf(f.Tokens <= shareOf(c.config.Budget, maxManifestShare))
		}
	}
	return scores
}

// countMentions returns how many of the files have each of the names. In a large tree it counts
// a sample of the files.
func countMentions(c *corpus, files []*file, names map[uint64]float64) map[uint64]float64 {
	var mayBeName [1 << 16]bool // by a hash's top bits, which spares most words a lookup in a map
	for name := range names {
		mayBeName[name>>48] = true
	}
	var mu sync.Mutex
	mentions := map[uint64]float64{}
	stride := 1 + sumTokens(files)/importanceSampleMax
	inParallel(c.ctx, 0, filter(files, func(f *file) bool { return f.textSize%stride == 0 }), func(f *file) {
		mentioned := map[uint64]bool{}
		c.reread(f, func(in *input) {
			eachIdentifier(in.text, func(word uint64) {
				if mayBeName[word>>48] {
					mentioned[word] = true
				}
			})
		})
		mu.Lock()
		defer mu.Unlock()
		for word := range mentioned {
			mentions[word] += float64(stride)
		}
	})
	return mentions
}

// moduleName returns a hash of the word by which other code would refer to a file.
func moduleName(f *file) (name uint64) {
	stem, _, _ := strings.Cut(f.base(), ".")
	if stem == "__init__" || stem == "index" || stem == "mod" { // these are known by their directory's name
		stem = path.Base(path.Dir(f.Path))
	}
	eachIdentifier([]byte(stem), func(word uint64) { name = 31*name + word })
	return name
}

// eachIdentifier passes a hash of each identifier to use. The hash ignores case, _ and -, so that
// user_store.rb, user-store.ts and UserStore are all the same word.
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

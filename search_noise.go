// Dropping noise: generated, built and vendored files, text assets, and duplicates.

package main

import (
	"cmp"
	"slices"
)

// A shortlist is the files that are still in the running, and the files that were dropped.
type shortlist struct {
	files   []*file
	dropped []exclusion
}

// without returns the shortlist less some files. It never drops a pinned file.
func (s shortlist) without(reason string, isDropped func(*file) bool) shortlist {
	next := shortlist{make([]*file, 0, len(s.files)), slices.Clip(s.dropped)}
	for _, f := range s.files {
		if !f.isPinned() && isDropped(f) {
			next.dropped = append(next.dropped, exclusion{f, reason})
		} else {
			next.files = append(next.files, f)
		}
	}
	return next
}

// limit returns the most tokens that the files may take. Files that need no cut may fill the budget.
func (s shortlist) limit(budget int64) int64 {
	if s.dropped == nil {
		return budget
	}
	return aimFor(budget)
}

func neverFits(shortlist) bool { return false }

// dropNoise drops one category of noise after another, until the rest fits.
// A README at the top stays, and so does a file that the query names.
func dropNoise(files []*file, refs references, fits func(shortlist) bool) shortlist {
	s := shortlist{files: files}
	for _, noise := range noiseCategories {
		if fits(s) {
			return s
		}
		// If the tree holds nothing else, the noise is what the user came to read.
		if slices.ContainsFunc(s.files, func(f *file) bool { return f.Tokens > 0 && (f.isPinned() || !f.is(noise.kind)) }) {
			s = s.without(noise.what, func(f *file) bool {
				return f.is(noise.kind) && !(f.category == guideCategory && f.depth == 0) && refs[f].share < 1
			})
		}
	}
	return s
}

// dropDuplicates keeps the most valuable of each set of equal files. It keeps all empty files,
// which cost nothing, and whose names often mean something.
func dropDuplicates(s shortlist, refs references) shortlist {
	best := make(map[uint64]*file, len(s.files))
	for _, f := range s.files {
		other := best[f.fingerprint]
		if other == nil || cmp.Or(cmp.Compare(oneIf(f.isPinned()), oneIf(other.isPinned())),
			cmp.Compare(refs[f].share, refs[other].share), -moreCentralFirst(f, other)) > 0 {
			best[f.fingerprint] = f
		}
	}
	return s.without(duplicate, func(f *file) bool { return f.Tokens > 0 && best[f.fingerprint] != f })
}

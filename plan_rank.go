// What each file is worth: to a need, or with none, to the project.

package main

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// rankByNeed scores the files, and returns the weight of each term among them.
// A score is BM25 over the text, plus bonuses for terms in the names that the
// file defines and in its path, weighted by the file's kind.
func rankByNeed(n *need, files []*file) []float64 {
	const (
		saturation   = 2
		lengthWeight = 0.75
		definedBonus = 1.25
		dirBonus     = 2
		nameBonus    = 1.5
	)
	holders := make([]float64, len(n.weights))
	for _, f := range files {
		for _, h := range f.hits {
			holders[h.term]++
		}
	}
	weights := slices.Clone(n.weights)
	for t, held := range holders {
		weights[t] *= math.Log(1 + (float64(len(files))-held+0.5)/(held+0.5))
	}
	s := n.newSearch()
	weightIn := func(name string) (total float64) {
		s.write([]byte(name))
		for _, h := range s.take() {
			total += weights[h.term]
		}
		return total
	}
	meanTokens := max(float64(sum(files))/float64(len(files)), 1)
	best := 0.0
	for _, f := range files {
		dir, name := path.Split(f.below())
		score := dirBonus*weightIn(dir) + nameBonus*weightIn(name)
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(f.Tokens)/meanTokens)
		for _, h := range f.hits {
			found, defined := float64(h.count), float64(h.defined)
			inText := found * (saturation + 1) / (found + damping)
			score += weights[h.term] * (inText + definedBonus*defined/(defined+1))
			f.coverage += weights[h.term]
		}
		f.score = score * f.weight()
		best = max(best, f.score)
	}
	for _, f := range files {
		f.score += f.named * cmp.Or(best, 1)
	}
	return weights
}

// A spelling is one way to name a file: a/b.py is also a.b, and a/index.js is a.
type spelling struct {
	file  *file
	parts []string
	whole int // how many parts the file's own name takes, or 0 if it is not spelled out
}

// standsForDirectory holds the names of files that are known by their directory's.
var standsForDirectory = []string{"__init__", "index", "mod"}

func spellingsOf(f *file) []spelling {
	parts := pathParts(f.from.inRepo + f.below())
	all := []spelling{{file: f, parts: parts, whole: len(pathParts(path.Base(f.Path)))}}
	if last := len(parts) - 1; last > 0 && f.kinds&kindCode != 0 {
		all = append(all, spelling{file: f, parts: parts[:last]})
		if slices.Contains(standsForDirectory, parts[last-1]) {
			all = append(all, spelling{file: f, parts: parts[:last-1]})
		}
	}
	return all
}

// A naming is a mention's best agreement with a file.
type naming struct {
	file   *file
	agreed int  // parts, from the end
	exact  bool // nothing in the path or frame speaks for another file
	line   int
}

// What naming adds to a file's score, as a share of the best score.
const (
	pointedShare = 1    // in the title, or as the one source file with a path or line
	exactShare   = 0.5  // among all that are named exactly: most frames are not the fault's
	looseShare   = 0.25 // among all that fit a name equally well
)

// markNamed finds the files that a need names by path, module or frame.
func markNamed(ctx context.Context, n *need, files []*file) {
	if n.mentions == nil {
		return
	}
	ends := spellingsByEnd(n.mentions, files)
	exact := map[*file]bool{} // whether it came with a directory or a line
	for _, m := range n.mentions {
		found := m.namings(ctx, ends)
		for _, one := range found {
			f := one.file
			f.named = max(f.named, looseShare*f.weight()/float64(len(found)))
			if one.line > 0 && len(found) <= 3 {
				f.frames = append(f.frames, one.line)
			}
			if !one.exact || len(found) > 1 {
				continue
			}
			exact[f] = exact[f] || one.line > 0 || one.agreed > len(pathParts(path.Base(f.Path)))
			if m.inTitle {
				f.named = pointedShare
			}
		}
	}
	for f, pointed := range exact {
		f.exact = true
		f.named = max(f.named, exactShare/float64(len(exact)))
		if pointed && len(exact) == 1 && f.tier == sourceTier {
			f.named = pointedShare
		}
	}
}

// spellingsByEnd holds the spellings whose last two parts are in some mention.
func spellingsByEnd(mentions []mention, files []*file) map[[2]string][]spelling {
	ends := map[[2]string][]spelling{}
	for _, m := range mentions {
		for i := range len(m.parts) - 1 {
			ends[[2]string(m.parts[i:])] = nil
		}
	}
	for _, f := range files {
		for _, s := range spellingsOf(f) {
			if len(s.parts) < 2 {
				continue
			}
			end := [2]string(s.parts[len(s.parts)-2:])
			if others, mentioned := ends[end]; mentioned {
				ends[end] = append(others, s)
			}
		}
	}
	return ends
}

// namings returns the files whose paths end most like some part of the mention.
func (m mention) namings(ctx context.Context, ends map[[2]string][]spelling) (best []naming) {
	for end := 2; end <= len(m.parts) && ctx.Err() == nil; end++ {
		for _, s := range ends[[2]string(m.parts[end-2:])] {
			found := naming{file: s.file}
			most := min(end, len(s.parts))
			for found.agreed < most && m.parts[end-1-found.agreed] == s.parts[len(s.parts)-1-found.agreed] {
				found.agreed++
			}
			spelledOut := s.whole > 0 && found.agreed >= s.whole
			if spelledOut && end < len(m.parts) {
				found.line, _ = strconv.Atoi(m.parts[end])
			}
			found.exact = spelledOut && (found.agreed == most || found.agreed > s.whole)
			same := slices.IndexFunc(first(best, 8), func(other naming) bool { return other.file == s.file })
			switch {
			case same >= 0: // as in a.B.run(B.java:7), which names its file twice
				found.agreed = max(found.agreed, best[same].agreed)
				found.exact = found.exact || best[same].exact
				best[same] = found
			case best == nil || found.agreed > best[0].agreed:
				best = []naming{found}
			case found.agreed == best[0].agreed:
				best = append(best, found)
			}
		}
	}
	return best
}

// rankByImportance scores source by its size, its depth, and how many files of
// code mention its name. A name is shared among the files that have it.
func rankByImportance(ctx context.Context, r *rereader, source, code []*file) {
	type name struct {
		files    int
		mentions atomic.Int64
	}
	names := map[string]*name{}
	for _, f := range source {
		key := moduleName(f)
		names[key] = cmp.Or(names[key], &name{})
		names[key].files++
	}
	inParallel(ctx, 0, code, func(f *file) {
		if f.from.isStdin {
			return
		}
		mentioned := map[*name]bool{}
		r.reread(ctx, f, newReading(false, func(lines []byte, _ bool) {
			eachIdentifier(lines, func(word []byte) {
				if n := names[string(word)]; n != nil && !mentioned[n] {
					mentioned[n] = true
					n.mentions.Add(1)
				}
			})
		}))
	})
	for _, f := range source {
		n := names[moduleName(f)]
		mentions := float64(n.mentions.Load()) / float64(n.files)
		f.score = math.Log(2+mentions) * math.Sqrt(float64(f.Tokens)/float64(1+f.depth()))
	}
}

// moduleName returns the word by which other code would know a file.
func moduleName(f *file) (name string) {
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	if slices.Contains(standsForDirectory, stem) {
		stem = path.Base(path.Dir(f.Path))
	}
	eachIdentifier([]byte(stem), func(word []byte) { name += string(word) })
	return name
}

// eachIdentifier shows each one in lower case and without _ and -, so that
// user_store.rb, user-store.ts and UserStore are all one word.
func eachIdentifier(text []byte, use func(word []byte)) {
	word := make([]byte, 0, 64)
	for _, b := range text {
		switch {
		case asciiClasses[b] != notInWord:
			word = append(word, b|0x20)
		case b != '_' && b != '-' && len(word) > 0:
			use(word)
			word = word[:0]
		}
	}
	if len(word) > 0 {
		use(word)
	}
}

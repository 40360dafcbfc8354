// How a plan looks at texts: once in the scan, and again at the few that matter.

package main

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"
)

// A survey holds what all readings of one plan share.
type survey struct {
	rereader
	need    *need     // nil if there is none
	weights []float64 // of its terms: at first as said, and then among the files
	est     Estimator
	budget  int64
	room    int64 // the most tokens in a range
	wantSHA bool  // of every file
	forText bool  // the files' text is to be shown

	// Standard input cannot be read again, so the scan keeps what may be needed.
	stream     *digest
	streamText []byte // for as long as it could be shown whole
}

func newSurvey(o Options, n *need) *survey {
	s := &survey{need: n, est: o.estimator(), budget: o.Budget, wantSHA: o.List}
	// A twentieth is left for the error of the estimate and a packer's framing.
	s.room = o.Budget - (o.Budget-1)/20 - 1
	s.changed = map[*file]bool{}
	if n != nil {
		s.weights = n.weights
	}
	return s
}

// watch gives a text that the scan has opened its record. Waste is seldom kept
// for a need, so it is searched only once that is known.
func (s *survey) watch(e *Entry) tap {
	f := &file{Entry: e}
	switch {
	case e.from.isStdin:
		s.stream = s.newDigest(f, s.budget)
		search := s.searchIn(f)
		f.reading = newReading(true, func(lines []byte, last bool) {
			search(lines, last)
			s.stream.write(lines, last)
			if s.forText && e.Tokens <= s.budget {
				s.streamText = append(s.streamText, lines...)
			}
		})
	case isWaste(e):
		f.reading = newReading(s.wantSHA, ignoreLines)
	default:
		f.reading = newReading(s.wantSHA, s.searchIn(f))
	}
	return f
}

func ignoreLines([]byte, bool) {}

// searchIn returns the function that gives a file its hits from its lines.
func (s *survey) searchIn(f *file) func(lines []byte, last bool) {
	if s.need == nil {
		return ignoreLines
	}
	found := s.need.searches.Get().(*search)
	return func(lines []byte, last bool) {
		found.write(lines)
		if last {
			f.hits = slices.Clone(found.take())
			s.need.searches.Put(found)
		}
	}
}

// searchWaste searches those of the files that the scan did not.
func (s *survey) searchWaste(ctx context.Context, files []*file) {
	waste := filter(files, func(f *file) bool { return isWaste(f.Entry) && !f.from.isStdin })
	inParallel(ctx, 0, waste, func(f *file) { s.reread(ctx, f, newReading(false, s.searchIn(f))) })
}

// newDigest makes pieces that are small enough, and many enough, to fill an
// allowance of tokens well.
func (s *survey) newDigest(f *file, allowance int64) *digest {
	const (
		runSize = 2000
		minRuns = 1024 // enough for all of a file of the usual size limit
	)
	d := &digest{file: f, meter: s.est.newMeter()}
	d.runs = runList{size: runSize, longest: 2 * runSize, frames: f.frames}
	d.runs.most = minRuns
	if s.forText {
		d.runs.size = int(min(allowance/2, runSize))
		d.runs.longest = int(min(max(allowance, 100), 2*runSize))
		d.runs.most += int(min(allowance/250, math.MaxInt32))
		d.outline.most = d.runs.most * 16
	}
	if s.need != nil {
		d.runs.search = s.need.newSearch()
		d.runs.weights = s.weights
	}
	d.outline.isProse = f.kinds&kindCode == 0 || path.Ext(f.Path) == ".tex"
	d.spans = spanList{est: s.est, most: s.room}
	d.shapes = shapeList{weigh: d.runs.weigh, byKey: map[shapeKey]*shape{}}
	d.shapes.needHasDigits = s.need != nil && strings.ContainsAny(s.need.typed, "0123456789")
	return d
}

// digests returns one for each of the files that can still be read.
func (s *survey) digests(ctx context.Context, files []*file, allowance int64) []*digest {
	var all []*digest
	for _, f := range files {
		if f.from.isStdin {
			s.stream.profile = f.profile
			all = append(all, s.stream)
		} else {
			all = append(all, s.newDigest(f, allowance))
		}
	}
	inParallel(ctx, 0, all, func(d *digest) {
		again := newReading(true, d.write)
		if d != s.stream && s.reread(ctx, d.file, again) {
			d.profile = again.profile
		}
	})
	return filter(all, func(d *digest) bool { return d.sha256 != "" })
}

// How a plan looks at texts: once in the scan, and again at the few that matter.

package main

import (
	"context"
	"slices"
)

// A survey holds what all readings of one plan share.
type survey struct {
	rereader
	need    *need     // nil if there is none
	weights []float64 // of its terms: at first as said, and then among the files
	est     Estimator
	room    int64 // the most tokens in a range
	wantSHA bool  // of every file

	stream *digest // of standard input, which cannot be read again
}

// watch gives a text that the scan has opened its record.
func (s *survey) watch(e *Entry) tap {
	f := &file{Entry: e}
	var found *search
	if s.need != nil {
		found = s.need.searches.Get().(*search)
	}
	if e.from.isStdin {
		s.stream = s.newDigest(f)
	}
	f.reading = newReading(s.wantSHA || e.from.isStdin, func(lines []byte, last bool) {
		if e.from.isStdin {
			s.stream.write(lines, last)
		}
		if found == nil {
			return
		}
		found.write(lines)
		if last {
			f.reading.hits = slices.Clone(found.take())
			s.need.searches.Put(found)
		}
	})
	return f
}

func (s *survey) newDigest(f *file) *digest {
	const (
		runSize = 2000
		minRuns = 1024 // enough for all of a file of the usual size limit
	)
	d := &digest{file: f, meter: s.est.newMeter()}
	d.runs.size = runSize
	d.runs.longest = 2 * d.runs.size
	d.runs.most = minRuns
	d.runs.frames = f.frames
	if s.need != nil {
		d.runs.search = s.need.newSearch()
		d.runs.weights = s.weights
	}
	d.spans = spanList{est: s.est, most: s.room}
	d.shapes.counts = map[uint64]int{}
	return d
}

// digests returns one for each of the files that can still be read.
func (s *survey) digests(ctx context.Context, files []*file) []*digest {
	var all []*digest
	for _, f := range files {
		if f.from.isStdin {
			s.stream.profile = f.profile
			all = append(all, s.stream)
		} else {
			all = append(all, s.newDigest(f))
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

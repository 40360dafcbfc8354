// What a plan adds to its choice: lines to read, oversized files, and risks.

package main

import (
	"cmp"
	"context"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
)

// framing is about how many tokens a packer spends on naming a file.
const framing = 20

// A risk is something that could go wrong for whoever follows a plan.
type risk struct {
	kind  riskKind
	names []string // what it is about, escaped
	share share    // for riskSourceCut
}

type riskKind int

const (
	riskSourceCut riskKind = iota
	riskCentralCut
	riskSecretsKept // the first that is urgent
	riskSecretsLeftOut
	riskUnreadable
	riskLarge
	riskSkippedSource
	riskNeedCut
	riskFraming // and the last
	riskTooBig
	riskOtherWords
	riskNoModel
	riskEstimate
)

// isUrgent reports whether someone who sees only what is emitted must hear of it.
func (r risk) isUrgent() bool { return riskSecretsKept <= r.kind && r.kind <= riskFraming }

// mayBeSource reports whether a directory on the skip list looks like a package
// that only happens to be called dist, coverage or vendor.
func mayBeSource(e *Entry) bool {
	name := path.Base(e.Path)
	if e.Skipped != skipDefaultDir || e.kinds&(kindIgnored|kindCopy|kindBuilt) != 0 ||
		name == "node_modules" || name[0] == '.' {
		return false
	}
	inRoot := e.kinds&kindInRoot != 0
	levels := 3
	if name == "vendor" && !inRoot {
		levels = 1 // a package manager keeps its code further down
	}
	isCode := func(file string) bool {
		// Bundlers and coverage tools write these.
		mayBeMade := slices.Contains([]string{".js", ".mjs", ".cjs"}, path.Ext(file)) && !inRoot ||
			file == "autoload.php"
		return kindsByName(file, false, 0, kindCode) != 0 && !mayBeMade
	}
	return holds(e.disk(), levels, isCode)
}

// holds reports whether a matching file lies within so many levels of dir.
func holds(dir string, levels int, matches func(name string) bool) bool {
	listing, _ := os.ReadDir(dir)
	return slices.ContainsFunc(first(listing, 100), func(d fs.DirEntry) bool {
		if d.IsDir() {
			return levels > 1 && holds(dir+"/"+d.Name(), levels-1, matches)
		}
		return matches(d.Name())
	})
}

// A pick is a run of some file, and how soon it should be taken.
type pick struct {
	from     *digest
	run      *piece
	priority float64
}

// rankRuns orders the runs that bear on the need. Those of better files go
// sooner, and those that hold a frame's line soonest.
func rankRuns(digests []*digest) (picks []pick) {
	for _, d := range digests {
		best := 0.0
		for _, run := range d.runs.pieces {
			best = max(best, math.Mod(run.worth, frameWorth))
		}
		for i, run := range d.runs.pieces {
			if run.worth == 0 && (i > 0 || best > 0 || d.file.frames != nil) {
				continue
			}
			share := 1.0 // for the start of a file that matches by its name alone
			if run.worth > 0 {
				share = min(run.worth/best, 2)
			}
			priority := math.Pow(d.file.score, 4) * share
			picks = append(picks, pick{from: d, run: run, priority: priority})
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(b.priority, a.priority) })
	return picks
}

// A share is how many of a tier's tokens are kept.
type share struct {
	tier
	kept, all int64
}

// A readingSize is how much to read first in trees below some size.
type readingSize struct {
	below int // files in the tree
	files int
	chars int64 // for each of them
	gap   int   // the most lines between two ranges that a text joins
}

var readingSizes = []readingSize{
	{below: 150, files: 4, chars: 3800, gap: 7},
	{below: 500, files: 5, chars: 3800, gap: 8},
	{below: 5000, files: 8, chars: 6500, gap: 12},
	{below: math.MaxInt, files: 8, chars: 7000, gap: 15},
}

// listReading names the best lines of the best files, kept or not. Each file gets
// its best run and those that hold a frame, and the others compete for the rest.
func listReading(ctx context.Context, s *survey, ranked []*file, size readingSize) (ranges []lineRange) {
	digests := s.digests(ctx, first(ranked, size.files), s.room)
	picks := filter(rankRuns(digests), func(p pick) bool { return !p.run.cutStart && !p.run.cutEnd })
	room := size.chars * int64(len(digests))
	chosen := map[*digest][]*piece{}
	take := func(isDue func(pick) bool) {
		for _, p := range picks {
			chars := charCount(string(p.run.text))
			if isDue(p) && chars <= room && !slices.Contains(chosen[p.from], p.run) {
				chosen[p.from] = append(chosen[p.from], p.run)
				room -= chars
			}
		}
	}
	take(func(p pick) bool { return chosen[p.from] == nil })
	take(func(p pick) bool { return p.run.worth >= frameWorth })
	take(func(pick) bool { return true })
	for _, d := range digests {
		runs := joined(chosen[d])
		slices.SortFunc(runs, byWorth)
		for _, run := range runs {
			ranges = append(ranges, lineRange{
				Path:      escape(d.file.Path),
				StartLine: run.start,
				EndLine:   run.end,
				Tokens:    s.est.tokens(string(run.text)),
			})
		}
	}
	return ranges
}

// An oversized file has to be kept, and does not fit.
type oversized struct {
	Path                 string      `json:"path"`
	Kind                 string      `json:"kind"`
	Tokens               int64       `json:"tokens"`
	Lines                int         `json:"lines"`
	RepeatedShare        float64     `json:"repeatedShare"`
	TokensWithoutRepeats int64       `json:"tokensWithoutRepeats"`
	Ranges               []lineRange `json:"ranges"`

	overlong int // lines that no range can hold
}

// listOversized gives the shape of each kept file that alone is over the aim,
// or of the largest few if it is only their sum that does not fit.
func listOversized(ctx context.Context, s *survey, kept []*file) (shapes []oversized) {
	bySize := func(a, b *file) int { return largerEntryFirst(a.Entry, b.Entry) }
	kept = slices.SortedFunc(slices.Values(kept), bySize)
	files := filter(kept, func(f *file) bool { return f.Tokens > s.room })
	if files == nil {
		files = first(kept, 3)
	}
	for batch := range slices.Chunk(files, 8) { // so that few digests are held at once
		for _, d := range s.digests(ctx, batch, s.room) {
			shapes = append(shapes, oversized{
				Path:                 escape(d.file.Path),
				Kind:                 contentOf(d.file),
				Tokens:               d.file.Tokens,
				Lines:                d.lines,
				RepeatedShare:        float64(1000*d.shapes.repeats/max(d.lines, 1)) / 1000,
				TokensWithoutRepeats: s.est.round(d.shapes.uniqueCost),
				Ranges:               append([]lineRange{}, d.spans.ranges...),
				overlong:             d.spans.left,
			})
		}
	}
	return shapes
}

// contentOf names what a file holds. Only prose and logs survive a summary, so
// it goes by the extension: a directory of docs holds code too.
func contentOf(f *file) string {
	ext := strings.ToLower(path.Ext(f.Path))
	switch byName := kindsByName(path.Base(f.Path), false, 0, kindDocs|kindData); {
	case ext == ".log" || ext == ".out" || strings.Contains(path.Base(f.Path), ".log."):
		return "log"
	case byName&kindDocs != 0:
		return "prose"
	case byName&kindData != 0:
		return "data"
	case slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".xml", ".ini", ".cfg", ".conf",
		".lock"}, ext):
		return "configuration"
	case f.from.isStdin:
		return "text"
	}
	return "code"
}

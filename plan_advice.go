// What a plan adds to its choice: lines to read, oversized files, and risks.

package main

import (
	"context"
	"math"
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
	riskTooBig
	riskOtherWords
	riskSecretsLeftOut
	riskSecretsKept
	riskUnreadable
	riskLarge
	riskFraming
	riskNoModel
	riskEstimate
)

// A share is how many of a tier's tokens are kept.
type share struct {
	tier
	kept, all int64
}

// A readingSize is the length of the reading list in trees below some size.
type readingSize struct {
	below int // files in the tree
	files int
	chars int64 // for each of them
}

var readingSizes = []readingSize{
	{below: 150, files: 4, chars: 3800},
	{below: 500, files: 5, chars: 3800},
	{below: 5000, files: 8, chars: 6500},
	{below: math.MaxInt, files: 8, chars: 7000},
}

// listReading names the best lines of the best kept files, and those of the very
// best files that did not fit.
func listReading(ctx context.Context, s survey, ranked []*file, treeFiles int) (ranges []lineRange, tooBig []string, err error) {
	size := find(readingSizes, func(s readingSize) bool { return treeFiles < s.below })
	for i, f := range ranked {
		if len(ranges) == size.files || f.score == 0 || !f.isKept() && i >= 3 {
			continue
		}
		d, err := s.detailOf(ctx, f)
		if err != nil {
			return nil, nil, err
		}
		lines, ok := s.need.bestRange(d.index, size.chars, s.est)
		lines.Path = escape(f.Path)
		if ok && f.isKept() {
			ranges = append(ranges, lines)
		} else if ok {
			tooBig = append(tooBig, lines.String())
		}
	}
	return ranges, tooBig, nil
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
func listOversized(ctx context.Context, s survey, kept []*file) (shapes []oversized, err error) {
	kept = slices.SortedFunc(slices.Values(kept), func(a, b *file) int {
		return largerEntryFirst(a.Entry, b.Entry)
	})
	files := filter(kept, func(f *file) bool { return f.Tokens > s.rangeTokens })
	if files == nil {
		files = first(kept, 3)
	}
	for _, f := range files {
		d, err := s.detailOf(ctx, f)
		if err != nil {
			return nil, err
		}
		shapes = append(shapes, oversized{
			Path:                 escape(f.Path),
			Kind:                 contentOf(f),
			Tokens:               f.Tokens,
			Lines:                d.count,
			RepeatedShare:        float64(1000*d.repeats/max(d.count, 1)) / 1000,
			TokensWithoutRepeats: d.est.round(d.unique.cost()),
			Ranges:               append([]lineRange{}, d.ranges...),
			overlong:             d.overlong,
		})
	}
	return shapes, nil
}

// contentOf names what a file holds. Only prose and logs survive a summary, so
// it goes by the extension: a directory of docs holds code too.
func contentOf(f *file) string {
	ext := strings.ToLower(path.Ext(f.Path))
	switch byName := kindsByName(path.Base(f.Path), false, 0, kindDocs|kindData); {
	case ext == ".log" || ext == ".out":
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

// Finds growth that a comparison of totals would miss.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
)

// countedFiles returns those that a report counted: without its list, only the largest.
func countedFiles(r *Report) []*Entry {
	files := filter(r.entries, (*Entry).isCounted)
	if r.entries == nil {
		for _, g := range r.Counts.Top {
			files = append(files, &Entry{Path: unescape(g.Path), Tokens: g.Tokens, Bytes: 4 * g.Tokens})
		}
	}
	return files
}

// skippedEntries are those of a report, by path.
type skippedEntries map[string]*Entry

func skippedIn(r *Report) skippedEntries {
	skipped := skippedEntries{}
	for _, e := range r.entries {
		if !e.isCounted() && e.base() != ".git" {
			skipped[strings.TrimSuffix(e.Path, "/")] = e
		}
	}
	return skipped
}

// covering returns the entry under which a file of the baseline is still on disk, and its
// size now. A link within the tree holds no text of its own.
func (s skippedEntries) covering(file *Entry) (cover *Entry, size int64) {
	name := file.Path
	for s[name] == nil && name != "" {
		name = name[:max(strings.LastIndexByte(name, '/'), 0)]
	}
	if s[name] == nil {
		return nil, 0
	}
	disk := s[name].disk() + file.Path[len(name):]
	info, err := os.Stat(disk)
	switch {
	case errors.Is(err, fs.ErrNotExist), s[name].Skipped == skipSymlink && within(s[name].from.real, realPath(disk)):
		return nil, 0
	case err != nil:
		return s[name], math.MaxInt64
	}
	return s[name], info.Size()
}

const unmeasuredAdvice = "Let it be counted, exclude it, or take a baseline that has it as it is now"

// newlyUnmeasured is the one rule of a gate: text may be unmeasured only if it was so in
// the baseline, and its size shows that it has not grown.
func newlyUnmeasured(before, after *Report) error {
	sizes := unmeasuredSizes(before)
	for _, f := range after.Findings {
		if !f.gap && f.Rule != "skipped-encoding" {
			continue
		}
		then, isOld := sizes[findingKey{f.Rule, f.File}]
		switch now := f.size(); {
		case now == unknownSize:
			return fmt.Errorf("%s is not measured, and its size is unknown: %s. Make it readable, or leave it out",
				f.File, f.Message)
		case isOld && then == unknownSize && now > 0:
			return fmt.Errorf("%s is not measured, and the baseline does not have its size. "+
				"Save the baseline again with this release", f.File)
		case !isOld || now > max(then, 0):
			return fmt.Errorf("%s is new or has grown, and is not measured: %s. %s",
				f.File, f.Message, cmp.Or(f.advice, unmeasuredAdvice))
		}
	}
	// With no list, only the counts can show that text has become something else.
	if before.entries != nil || before.Counts.Files <= len(before.Counts.Top) {
		return nil
	}
	for _, e := range after.entries {
		count := after.Counts.Skipped[e.Skipped]
		if e.Skipped == skipBinary {
			count += after.Counts.Skipped[skipEncoding] // as JSON sums them
		}
		isNew := isAnyOf(e.Skipped, "binary ignored generated vendor excluded") && count > before.Counts.Skipped[e.Skipped]
		isLikeText := func(g Group) bool { return e.isDir || g.Path == e.extension() }
		if isNew && slices.ContainsFunc(before.Counts.Extensions, isLikeText) {
			return fmt.Errorf("%s is skipped as %s, and the baseline may have counted it. Save the baseline with --list",
				escape(e.Path), e.Skipped)
		}
	}
	return nil
}

// A findingKey identifies a finding from one report to the next.
type findingKey struct{ rule, file string }

// unmeasuredSizes returns the size that a report gives for each finding. Up to 0.4.0, a
// skipped file's size may stand only in the list.
func unmeasuredSizes(r *Report) map[findingKey]int64 {
	sizes, skipped := map[findingKey]int64{}, skippedIn(r)
	for _, f := range r.Findings {
		size := f.size()
		if e := skipped[unescape(f.File)]; size == unknownSize && e != nil && e.Bytes > 0 {
			size = e.Bytes
		}
		sizes[findingKey{f.Rule, f.File}] = size
	}
	return sizes
}

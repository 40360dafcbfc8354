// Finds growth that a comparison of totals would miss, because the text is skipped or not measured.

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

// countedFiles returns the files that a report counted. A report that was saved without --list
// names only its largest files, and their sizes in bytes have to be estimated.
func countedFiles(r *Report) []*Entry {
	if r.entries != nil {
		return filter(r.entries, (*Entry).isCounted)
	}
	var files []*Entry
	for _, g := range r.Counts.Top {
		files = append(files, &Entry{Path: unescape(g.Path), Tokens: g.Tokens, Bytes: 4 * g.Tokens})
	}
	return files
}

// skippedEntries holds the files and directories that a report skipped, by path.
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

// covering returns the skipped entry that hides a file of the baseline: the file itself, or a
// directory above it. It also returns the file's present size. The entry is nil if the file is
// not skipped, or is gone.
func (s skippedEntries) covering(file *Entry) (skipped *Entry, size int64) {
	name := file.Path
	for s[name] == nil && name != "" {
		name = name[:max(strings.LastIndexByte(name, '/'), 0)]
	}
	skipped = s[name]
	if skipped == nil {
		return nil, 0
	}
	diskPath := skipped.diskPath() + file.Path[len(name):]
	if skipped.Skipped == skipSymlink && within(skipped.target.real, realPath(diskPath)) {
		return nil, 0 // a link within the tree hides nothing, since the scan sees its target
	}
	info, err := os.Stat(diskPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0
	case err != nil:
		return skipped, math.MaxInt64
	}
	return skipped, info.Size()
}

const unmeasuredAdvice = "Let it be counted, exclude it, or take a baseline that has it as it is now"

// checkNewlySkipped returns an error for a file that the baseline counted and that is now skipped.
// There are two exceptions: the user excluded the file, or it is skipped for its kind and has not grown.
func checkNewlySkipped(file *Entry, reason string, sizeNow int64) error {
	isSkippedForKind := slices.Contains([]string{skipIgnored, skipGenerated, skipVendor, skipDefaultDir}, reason)
	if reason == skipExcluded || isSkippedForKind && sizeNow <= file.Bytes {
		return nil
	}
	return fmt.Errorf("%s was counted, and is now skipped as %s. %s", escape(file.Path), reason, unmeasuredAdvice)
}

// checkUnmeasured returns an error if text that is not measured may have grown. Such text passes
// only if the baseline did not measure it either, and its size in bytes is no larger now.
func checkUnmeasured(before, after *Report) error {
	earlierSizes := unmeasuredSizes(before)
	for _, f := range after.Findings {
		if !f.isIncomplete && f.Rule != "skipped-encoding" {
			continue
		}
		size := f.size()
		earlierSize, isInBaseline := earlierSizes[findingKey{f.Rule, f.File}]
		switch {
		case size == unknownSize:
			return fmt.Errorf("%s is not measured, and its size is unknown: %s. Make it readable, or leave it out",
				f.File, f.Message)
		case isInBaseline && earlierSize == unknownSize && size > 0:
			return fmt.Errorf("%s is not measured, and the baseline does not have its size. "+
				"Save the baseline again with this release", f.File)
		case !isInBaseline || size > max(earlierSize, 0):
			return fmt.Errorf("%s is new or has grown, and is not measured: %s. %s",
				f.File, f.Message, cmp.Or(f.advice, unmeasuredAdvice))
		}
	}
	namesEveryFile := before.entries != nil || before.Counts.Files <= len(before.Counts.Top)
	if namesEveryFile {
		return nil
	}
	return checkSkipCounts(before, after)
}

// checkSkipCounts is for a baseline that does not name all of its files. It returns an error if
// more entries are skipped now, and the baseline may have counted one of them.
func checkSkipCounts(before, after *Report) error {
	reasons := []string{skipBinary, skipIgnored, skipGenerated, skipVendor, skipExcluded}
	for _, e := range after.entries {
		count := after.Counts.Skipped[e.Skipped]
		if e.Skipped == skipBinary {
			count += after.Counts.Skipped[skipEncoding] // a saved report counts both as binary
		}
		if !slices.Contains(reasons, e.Skipped) || count <= before.Counts.Skipped[e.Skipped] {
			continue
		}
		mayHaveCounted := func(extension Group) bool { return e.isDir || extension.Path == e.extension() }
		if slices.ContainsFunc(before.Counts.Extensions, mayHaveCounted) {
			return fmt.Errorf("%s is skipped as %s, and the baseline may have counted it. Save the baseline with --list",
				escape(e.Path), e.Skipped)
		}
	}
	return nil
}

// A findingKey identifies the same finding in two reports.
type findingKey struct{ rule, file string }

// unmeasuredSizes returns the size in bytes that a report gives for each finding. Reports of 0.4.0
// and earlier may give a skipped file's size only in their list of entries.
func unmeasuredSizes(r *Report) map[findingKey]int64 {
	sizes := map[findingKey]int64{}
	skipped := skippedIn(r)
	for _, f := range r.Findings {
		size := f.size()
		entry := skipped[unescape(f.File)]
		if size == unknownSize && entry != nil && entry.Bytes > 0 {
			size = entry.Bytes
		}
		sizes[findingKey{f.Rule, f.File}] = size
	}
	return sizes
}

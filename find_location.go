// Finding files and lines by their paths.

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// findLocations answers paths, with or without lines. For a path that leads to no file it says why.
// It returns false if no path names anything in the tree.
func findLocations(c *corpus, locations []location) (found retrieval, ok bool) {
	found = retrieval{isExact: true, isMiss: true}
	for _, l := range locations {
		entries := entriesAt(c.report.entries, l.path)
		if entries == nil {
			found.notes = append(found.notes, missingFileNote(c, l.path))
			continue
		}
		ok = true
		files, notes := filesOf(c, entries)
		files = bestFirst(files, func(f *file) priority { return -f.priority() })
		if len(files) > maxFilesOfOneName {
			notes = append(notes, fmt.Sprintf("%s files have the name %s: give more of the path.", commas(len(files)), l.path))
		}
		for _, f := range c.load(first(files, maxFilesOfOneName)...) {
			found.isMiss = false
			if l.lines == nil {
				ifTooLarge := scaled(ownSnippets(f.source, nil, nil), definitionScore)
				found.snippets = slices.Concat(found.snippets, wholeFiles([]loadedFile{f}), ifTooLarge)
				continue
			}
			found.snippets = append(found.snippets, atLocations(f.source, l.lines, locationScore)...)
			if lastItem(l.lines).first > f.source.numLines {
				notes = append(notes, fmt.Sprintf("%s has only %s.", f.source.path, plural(f.source.numLines, "line")))
			}
		}
		found.notes = append(found.notes, notes...)
	}
	return found, ok
}

// filesOf returns the files that some entries are or link to, and a note on each link and on each
// entry that cannot be shown.
func filesOf(c *corpus, entries []*Entry) (files []*file, notes []string) {
	fileOf := func(e *Entry) *file { return firstMatch(c.files, func(f *file) bool { return f.Entry == e }) }
	for _, e := range first(entries, maxEntriesOfOneName) {
		name := reportedPath(e)
		if linked := followLink(c.report.entries, e); linked != e {
			e = linked
			notes = append(notes, fmt.Sprintf("%s is a link to %s.", name, reportedPath(e)))
		}
		if f := fileOf(e); f != nil {
			files = append(files, f)
		} else {
			notes = append(notes, fmt.Sprintf("%s is not shown: %s.", reportedPath(e), whyNotShown(c, e)))
		}
	}
	return files, first(notes, 5)
}

// followLink returns the entry that a link leads to. If there is none, it returns the entry itself.
func followLink(entries []*Entry, e *Entry) *Entry {
	if e.Skipped == skipSymlink {
		real := realPath(e.diskPath())
		if targets := entriesAt(entries, real); targets != nil && realPath(targets[0].diskPath()) == real {
			return targets[0]
		}
	}
	return e
}

// entriesToRead returns the only entries that an answer to some locations can show.
func entriesToRead(entries []*Entry, locations []location) (toRead []*Entry) {
	for _, l := range locations {
		for _, e := range first(entriesAt(entries, l.path), maxEntriesOfOneName) {
			linked := followLink(entries, e)
			if !slices.Contains(toRead, linked) {
				toRead = append(toRead, linked)
			}
		}
	}
	return toRead
}

// skipPhrases explain the reasons of a SkippedPath.
var skipPhrases = map[string]string{
	reasonSecret: "it is a secret file", reasonWorktree: "it is in another worktree", reasonOwnOutput: "it is an earlier reply",
	skipIgnored: "git ignores it", skipDefaultDir: "it is on the skip list", skipExcluded: "it is excluded",
	skipSymlink: "it is a link to no file of the tree", skipBinary: "it is not text", skipLarge: "it is over the size limit",
}

func whyNotShown(c *corpus, e *Entry) string {
	reason := e.Skipped
	if withheld := firstMatch(c.withheld, func(x exclusion) bool { return x.file.Entry == e }); withheld.file != nil {
		reason = withheldAs(withheld.file)
	}
	return cmp.Or(skipPhrases[reason], "it is skipped as "+reason)
}

// missingFileNote says that a path does not exist, or else which directory on it was not entered.
func missingFileNote(c *corpus, typed string) string {
	around := firstMatch(c.report.entries, func(e *Entry) bool {
		return !e.isCounted() && (e.isDir || e.Skipped == skipSymlink) && strings.Contains("/"+typed, "/"+e.relPath()+"/")
	})
	if around != nil {
		return fmt.Sprintf("%s is not shown: %s was not searched, as %s.", typed, reportedPath(around), whyNotShown(c, around))
	}
	return "Found nowhere: " + typed + ". No file has that path."
}

// The files that a query points at, by a path in its text or by a diff, and what the code at
// those places adds to the query.

package main

import (
	"path"
	"strings"
)

// A fileReference is how a query points at one file.
type fileReference struct {
	mention
	change    *series // what a diff in the query does to the file
	isApplied bool    // the file is the new side of that change
}

// isInDiff reports whether the query's diff already shows all of some lines of the file.
func (r fileReference) isInDiff(s *source, indexes span) bool {
	return r.isApplied && r.change.showsAll(numbersOf(s.in(indexes)))
}

// references has an entry for each file that a query points at.
type references map[*file]fileReference

// projectFiles passes over dependencies and build output: a stack frame in there is not the project's.
func projectFiles(c *corpus) []*file {
	return filter(c.files, func(f *file) bool { return !f.is(alwaysDropped|kindBuilt|kindVendor) && !f.isSecret })
}

// mentionsOf returns how some lines name each of the files.
func mentionsOf(c *corpus, lines []weightedLine, files []*file) []mention {
	foreign := append(foreignDirs(c.report.entries), otherDartPackages(c, lines)...)
	return findMentions(lines, pathsInRepository(files), foreign)
}

// findReferences returns the files that a query points at.
func findReferences(c *corpus, q *query) references {
	refs := references{}
	if q.kind == noQuery || !strings.ContainsAny(joined(q.input.lines), `./\0123456789`) { // so it has no path
		return refs
	}
	files := projectFiles(c)
	if q.kind != diffQuery {
		lines, _ := cutOtherWorktrees(c, q.lines)
		for i, m := range mentionsOf(c, lines, files) {
			if m.share > 0 {
				refs[files[i]] = fileReference{mention: m}
			}
		}
	}
	changes := seriesByFile(files, q.input.changes)
	changed := filter(files, func(f *file) bool { return changes[f] != nil })
	for _, f := range changed {
		refs[f] = fileReference{mention: refs[f].mention, change: changes[f]}
	}
	for _, f := range c.load(first(changed, fullQuota.changed)...) {
		ref := refs[f.file]
		ref.locations, ref.isApplied = ref.change.locate(q.input, f.source)
		refs[f.file] = ref
	}
	return refs
}

func pathsInRepository(files []*file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.target.repoPrefix + f.relPath()
		if path.IsAbs(f.Path) {
			paths[i] = f.Path
		}
	}
	return paths
}

// foreignDirs returns the directories that the scan did not enter, as they would stand in a path.
func foreignDirs(entries []*Entry) (dirs []string) {
	for _, e := range entries {
		if e.isDir && len(dirs) < 100 {
			dirs = append(dirs, "/"+pathSpelling(e.relPath())+"/")
		}
	}
	return dirs
}

// expandQuery adds to a log or a diff the names that it only points at: the definitions that
// a diff changes, and the functions that the code just before a failure calls. If nothing has
// run, only the calls on the line of an error count.
func expandQuery(c *corpus, q *query, refs references) *query {
	const mostLocations, linesBefore = 40, 15
	if !q.isLogOrDiff() {
		return q
	}
	hasRun := !failedToCompile(q.lines)
	var lines []weightedLine
	var calls []string
	files := filter(c.files, func(f *file) bool { return refs[f].locations != nil })
	for _, f := range c.load(first(files, fullQuota.changed)...) {
		ref := refs[f.file]
		if ref.change == nil {
			for _, numbers := range first(ref.locations, mostLocations) {
				at := spanOf(f.source.numbered(numbers))
				if !hasRun {
					calls = append(calls, callsIn(f.source.text(at))...)
				} else if around := f.source.symbolAround(at, symbol.hasBody); around.name != "" {
					calls = append(calls, callsIn(f.source.text(span{max(around.head+1, at.first-linesBefore), at.last}))...)
				}
			}
		} else if f.category == sourceCategory {
			for _, changed := range symbolsAt(f.source, ref.locations) {
				lines = append(lines, weightedLine{changed.name, titleWeight / 2})
			}
		}
	}
	return q.expanded(lines, calls)
}

// symbolsAt returns the innermost symbol around each of some line numbers, once.
func symbolsAt(s *source, locations []span) (symbols []symbol) {
	for _, numbers := range locations {
		for _, l := range s.numbered(numbers) {
			if lastItem(symbols).isFunction() && lastItem(symbols).holds(l.at()) {
				continue
			}
			if around := s.symbolAround(l.at(), anySymbol); around.name != "" && around != lastItem(symbols) {
				symbols = append(symbols, around)
			}
		}
	}
	return symbols
}

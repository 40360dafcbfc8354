// A path in another worktree is never answered from this worktree's file of the same name.

package main

import "slices"

// withoutNamesakes drops the code of the files that a query names only by a path in another worktree, and says so.
func withoutNamesakes(c *corpus, q *query, found retrieval) retrieval {
	if q.kind != logQuery && !q.isOrHas(questionQuery) && !q.isOrHas(locationsQuery) {
		return found
	}
	rest, paths := cutOtherWorktrees(c, q.lines)
	if paths == nil {
		return found
	}
	files := projectFiles(c)
	here := mentionsOf(c, rest, files)
	isNamesake := map[*source]bool{}
	elsewhere := mapped(paths, func(name string) weightedLine { return weightedLine{text: name + ":1"} })
	for i, m := range findMentions(elsewhere, pathsInRepository(files), nil) {
		if m.share > 0 && here[i].locations == nil {
			isNamesake[c.sourceOf(files[i])] = true
		}
	}
	found.snippets = filter(found.snippets, func(s snippet) bool { return !isNamesake[s.source] })
	if len(found.worthShowing()) == 0 {
		found.snippets, found.isMiss = nil, q.onlyLocations() != nil
	}
	slices.Sort(paths)
	for _, name := range first(slices.Compact(paths), 2) {
		found.notes = append(found.notes, name+" is not shown: it is in another worktree.")
	}
	found.notes = append(found.notes, "Search that worktree for its code.")
	return found
}

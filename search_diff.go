// Which files of the tree a diff changes, whatever its prefixes, and through any renames.

package main

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
)

// seriesByFile returns all that a diff does to each file of the tree.
func seriesByFile(files []*file, changes []*fileDiff) map[*file]*series {
	if changes == nil {
		return nil
	}
	byPath := filesByPath(files)
	prefix := likeliestPrefix(changes, byPath)
	addRenamed(byPath, changes, prefix)
	byFile := map[*file]*series{}
	for _, change := range changes {
		f := changedFile(change, prefix, byPath)
		if f == nil || change.isDeleted || kindsOfPath(f.target.repoPrefix+f.relPath())&unreviewedKinds != 0 {
			continue
		}
		if byFile[f] == nil {
			byFile[f] = &series{isGuess: f != byPath[change.path] && f != byPath[change.names[1]]}
		}
		byFile[f].changes = append(byFile[f].changes, change)
	}
	return byFile
}

// filesByPath has each file's path from the target, from the repository's top, and from the working directory.
func filesByPath(files []*file) map[string]*file {
	byPath := map[string]*file{}
	for _, f := range files {
		byPath[f.relPath()] = cmp.Or(byPath[f.relPath()], f)
		byPath[f.target.repoPrefix+f.relPath()] = f
		byPath[path.Clean(filepath.ToSlash(f.diskPath()))] = f
	}
	return byPath
}

// likeliestPrefix returns the prefix whose removal makes the most of a diff's new names paths of the
// tree. Of equally good prefixes it returns the shortest.
func likeliestPrefix(changes []*fileDiff, byPath map[string]*file) (best string) {
	numFound := map[string]int{}
	for _, change := range filter(changes, func(c *fileDiff) bool { return !c.hasGitPrefixes() }) {
		name := change.names[1]
		for end := range len(name) {
			if prefix := name[:end]; byPath[name[end:]] != nil {
				numFound[prefix]++
				if cmp.Or(numFound[prefix]-numFound[best], len(best)-len(prefix)) > 0 {
					best = prefix
				}
			}
		}
	}
	return best
}

// changedFile returns the file that a change's new name means, or nil.
func changedFile(change *fileDiff, prefix string, byPath map[string]*file) *file {
	name := change.names[1]
	if change.hasGitPrefixes() {
		return cmp.Or(byPath[change.path], byPath[name])
	}
	return cmp.Or(byPath[strings.TrimPrefix(name, prefix)], byPath[change.path], byPath[name])
}

// addRenamed adds the paths that files had earlier in a series, unless other files have them now.
func addRenamed(byPath map[string]*file, changes []*fileDiff, prefix string) {
	const mostRenames = 4 // of one file
	renames := filter(changes, func(c *fileDiff) bool { return c.renamedFrom != "" })
	for range mostRenames {
		for _, change := range renames {
			byPath[change.renamedFrom] = cmp.Or(byPath[change.renamedFrom], changedFile(change, prefix, byPath))
		}
	}
}

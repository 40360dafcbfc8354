// The tasks that other people published, which are not in this repository.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// A task is a line of the file $TASKS. docs/development.md says how to make that.
type task struct {
	Set          string
	Repo, Commit string
	Dir          string // a tree of its own, in place of the commit's
	Root         string // the part of the tree to search
	Lang, Need   string
	Lines        map[string][][2]int // by file, those that answer it
	Log          string              // the path of a failed build's
	Reason       []string            // its lines that say why
}

// tasksOf yields those of some sets, each with its tree.
func tasksOf(t *testing.T, sets ...string) iter.Seq2[task, string] {
	data, err := os.ReadFile(os.Getenv("TASKS"))
	must(t, err)
	top := t.TempDir()
	return func(yield func(task, string) bool) {
		var checkedOut repository
		var tree string
		for line := range bytes.Lines(data) {
			var one task
			must(t, json.Unmarshal(line, &one))
			if !slices.Contains(sets, one.Set) {
				continue
			}
			if repo := (repository{one.Repo, one.Commit}); one.Dir == "" && one.Repo != "" && repo != checkedOut {
				checkedOut, tree = repo, repo.checkOut(t, top)
			}
			if !yield(one, filepath.Join(cmp.Or(one.Dir, tree), one.Root)) {
				return
			}
		}
	}
}

// isMetBy reports whether some lines of a file hold any that answer the task.
func (t task) isMetBy(path string, first, last int) bool {
	return slices.ContainsFunc(t.Lines[path], func(right [2]int) bool { return first <= right[1] && right[0] <= last })
}

// tryAnswer is for a need that may match nothing.
func tryAnswer(t *testing.T, args ...string) (*document, error) {
	req, err := parseArgs(args)
	must(t, err)
	return makeDocument(t.Context(), *req)
}

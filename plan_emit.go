// A plan as paths or patterns, for other programs.

package main

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// emit returns a plan as other programs take it: the kept files, or the
// patterns that leave out everything else.
func emit(form string, entries []*Entry) (out []byte, err error) {
	var lines []string
	if form == "ignore" {
		lines = ignorePatterns(entries)
	} else if lines, err = keptPaths(entries); err != nil {
		return nil, err
	}
	for _, line := range lines {
		if strings.Contains(line, "\n") {
			return nil, fmt.Errorf("nothing emitted: a line cannot hold the newline in %s; use --json", line)
		}
		out = append(out, line+"\n"...)
	}
	return out, nil
}

func keptPaths(entries []*Entry) (paths []string, err error) {
	for _, e := range filter(entries, func(e *Entry) bool { return e.Skipped == "" }) {
		if e.from.isStdin {
			return nil, errors.New("nothing emitted: standard input has no path")
		}
		name := filepath.ToSlash(e.disk())
		if !strings.Contains(name, "/../") { // cleaning would misread link/..
			name = path.Clean(name)
		}
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		paths = append(paths, name)
	}
	return paths, nil
}

func ignorePatterns(entries []*Entry) (patterns []string) {
	for _, g := range folded(entries, func(e *Entry) bool { return e.Skipped != "" }) {
		patterns = append(patterns, quotePattern("/"+strings.TrimPrefix(g.Path, "/")))
	}
	return patterns
}

// folded names the chosen entries in walk order, as few paths as can be: a
// directory of which all is chosen stands for its entries, and ends in a slash.
func folded(entries []*Entry, chosen func(*Entry) bool) (places []Group) {
	mixed := map[string]bool{}
	for _, e := range entries {
		if chosen(e) {
			continue
		}
		for i := range len(e.Path) {
			if e.Path[i] == '/' {
				mixed[e.Path[:i+1]] = true
			}
		}
	}
	for _, e := range filter(entries, chosen) {
		name := e.Path
		if e.isDir {
			name = e.inside()
		}
		// Nothing is known of what lies above a target, so nothing folds there.
		end := len(e.from.shown)
		for end < len(name) && (end == len(e.from.shown) || name[end-1] != '/' || mixed[name[:end]]) {
			end++
		}
		if last := len(places) - 1; last < 0 || places[last].Path != name[:end] {
			places = append(places, Group{Path: name[:end]})
		}
		places[len(places)-1].Tokens += e.Tokens
	}
	return places
}

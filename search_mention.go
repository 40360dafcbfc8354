// Finding the paths of a tree, and their line numbers, anywhere in a query's text.

package main

import (
	"path"
	"slices"
	"strings"
)

// A mention is how a query's text names a file.
type mention struct {
	locations []span  // line numbers, in order
	locatedBy []int   // the positions of the query's lines that give them
	share     float64 // 1 if it can mean no other file, and less the more files it can mean
	inTitle   bool    // the title names it, and can mean no other file
}

var (
	// javaFrame gives its file's directories only as a package.
	javaFrame = lazyRegexp(`((?:[a-z_]\w*\.)+)[A-Z][^\s(]*\((\w+\.\w+:\d+)\)`)
	// lineBeforePath matches "line 40 of tax.py".
	lineBeforePath = lazyRegexp("(?i)\\blines? (\\d+(?:[-–]\\d+)?) (?:of|in) `?([\\w/.-]+\\.\\w+)")
	// includedFrom only says how a compiler came to a header.
	includedFrom = lazyRegexp(`^In file included from .*`)
	// lineBelowPath is how linters list locations under the name of their file.
	lineBelowPath = lazyRegexp(`^(\d{1,9}):\d+ `)
)

// findMentions returns how a query's lines name each of the paths. A path that leads through one of
// the foreign directories, such as a dependency or another worktree, names none of them.
func findMentions(query []weightedLine, paths, foreignDirs []string) []mention {
	lines := withPathsBeforeLines(query)
	endings := pathEndings(lines, paths)
	mentions := make([]mention, len(paths))
	isAmbiguous := map[string]bool{} // tried once only, so that many such mentions take linear time
	for i, line := range lines {
		for _, end := range wordsIn(line, isPathByte) {
			start := longestEnding(line, end, endings)
			typed := line[start:end]
			meant := endings[typed]
			if meant == nil || isAmbiguous[typed] {
				continue
			}
			numbers, size := linesAfterPath(line[end:])
			above := "/" + line[strings.LastIndexAny(line[:start], ` ("'`)+1:start]
			if size == 0 && !strings.ContainsAny(typed, "./") || containsAny(above, foreignDirs...) ||
				above != "/" && hasAnyPrefix(above+typed, foreignDirs...) {
				continue
			}
			isAmbiguous[typed] = len(meant) > 3
			for _, m := range meant {
				// /usr/lib/a.py is not our src/a.py, but site-packages/shop/a.py may be src/shop/a.py.
				isOurs := start == 0 || line[start-1] != '/' || strings.Contains(typed, "/") ||
					!strings.Contains(paths[m], "/") || strings.HasSuffix(line[:start], "./") ||
					javaFrame().MatchString(query[i].text)
				share := 1 / float64(len(meant))
				if !isOurs {
					share /= 4
				}
				mentions[m].share = max(mentions[m].share, share)
				mentions[m].inTitle = mentions[m].inTitle || share == 1 && query[i].weight == titleWeight
				if size > 0 && share > certainPathShare {
					mentions[m].locations = append(mentions[m].locations, numbers)
					mentions[m].locatedBy = append(mentions[m].locatedBy, i)
				}
			}
		}
	}
	for _, m := range mentions {
		slices.SortFunc(m.locations, func(a, b span) int { return a.first - b.first })
	}
	return mentions
}

// withPathsBeforeLines rewrites a query's lines so that every location reads as path:line,
// in the spelling in which paths are compared.
func withPathsBeforeLines(query []weightedLine) (lines []string) {
	heading := ""
	for _, l := range query {
		text := includedFrom().ReplaceAllString(withoutSchemes(l.text), "")
		if lineBelowPath().MatchString(text) {
			text = heading + ":" + text
		} else if text != "" {
			heading = afterLast(text, ' ')
		}
		text = javaFrame().ReplaceAllStringFunc(text, func(frame string) string {
			m := javaFrame().FindStringSubmatch(frame)
			return strings.ReplaceAll(m[1], ".", "/") + m[2]
		})
		lines = append(lines, pathSpelling(lineBeforePath().ReplaceAllString(text, "$2:$1")))
	}
	return lines
}

// pathEndings lists each path whose name is in the lines under each of its endings, such as
// shop/cart.py and cart.py, and under the endings of its module, such as shop.cart.
func pathEndings(lines, paths []string) map[string][]int {
	words := map[string]bool{}
	for _, line := range lines {
		for start, end := range wordsIn(line, isPathByte) {
			words[line[start:end]] = true
		}
	}
	endings := map[string][]int{}
	for i, name := range paths {
		name = pathSpelling(name)
		base, isInQuery := path.Base(name), true
		for start, end := range wordsIn(base, isPathByte) {
			isInQuery = isInQuery && words[base[start:end]]
		}
		for rest, more := name, isInQuery; more; _, rest, more = strings.Cut(rest, "/") {
			endings[rest] = append(endings[rest], i)
		}
		module := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/__init__")
		for ; words[path.Base(module)] && strings.Contains(module, "/"); _, module, _ = strings.Cut(module, "/") {
			dotted := strings.ReplaceAll(module, "/", ".")
			endings[dotted] = append(endings[dotted], i)
		}
	}
	return endings
}

// longestEnding returns the start of the longest known ending that stops at line[end].
// If there is none, it returns end.
func longestEnding(line string, end int, endings map[string][]int) int {
	const longestPath = 300
	found := end
	if len(endings) == 0 || end+1 < len(line) && (line[end] == '.' || line[end] == '/') && isNameByte(line[end+1]) {
		return found
	}
	for start := end - 1; start >= max(end-longestPath, 0); start-- {
		if (start == 0 || !isPathByte(line[start-1]) && line[start-1] != '.') && endings[line[start:end]] != nil {
			found = start
		}
	}
	return found
}

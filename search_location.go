// The files and lines that a query points at.

package main

import (
	"path"
	"slices"
	"strings"
)

// A naming is how a need names a file.
type fileReference struct {
	locations []span    // in order
	share     float64   // 1 if it can mean no other file, and less the more it can
	inTitle   bool      // and it can mean no other
	change    *fileDiff // what a diff does to it
	isApplied bool      // it is the new side of that
}

var (
	// javaFrame has its file's directories only as a package.
	javaFrame = lazyRegexp(`((?:[a-z_]\w*\.)+)[A-Z][^\s(]*\((\w+\.\w+:\d+)\)`)
	lineFirst = lazyRegexp("(?i)\\blines? (\\d+(?:[-–]\\d+)?) (?:of|in) `?([\\w/.-]+\\.\\w+)")
	// lineAfter is the number that follows a path, whatever signs stand between.
	lineAfter = lazyRegexp(`^(?:(?:[^\w\s]{1,3} ?[\[(]?| [\[(]|\W{0,5}(?:(?:on|at) )?(?:lines?|l)\W{0,3})` +
		`(\d{1,9})(?:(?:[-–]| to )l?(\d{1,9}))?| (\d{1,9}):\d)`)
	// lineBelow is how linters list places under the name of their file.
	lineBelow = lazyRegexp(`^(\d{1,9}):\d+ `)
)

// pathSpelling is a path or a line in the one form in which the two are compared.
func pathSpelling(text string) string {
	if asciiPrefix([]byte(text)) < len(text) {
		text = fold(text)
	}
	return strings.ReplaceAll(strings.ToLower(text), `\`, "/")
}

// references returns how the need names each of the paths. A file in one of the directories
// elsewhere, such as a dependency or another worktree, is none of them.
func (n *query) references(paths, elsewhere []string) []fileReference {
	var lines []string
	words := map[string]bool{}
	heading := ""
	for _, p := range n.weightedLines {
		if lineBelow().MatchString(p.text) {
			p.text = heading + ":" + p.text
		} else if p.text != "" {
			heading = afterLast(p.text, ' ')
		}
		line := javaFrame().ReplaceAllStringFunc(p.text, func(frame string) string {
			m := javaFrame().FindStringSubmatch(frame)
			return strings.ReplaceAll(m[1], ".", "/") + m[2]
		})
		line = pathSpelling(lineFirst().ReplaceAllString(line, "$2:$1"))
		lines = append(lines, line)
		for start, end := range wordsIn(line, isPathByte) {
			words[line[start:end]] = true
		}
	}
	// Each path that might be meant is listed under each of its endings, and under
	// those of its module, as in shop.cart.
	endings := map[string][]int{}
	for i, name := range paths {
		name = pathSpelling(name)
		base, isSaid := path.Base(name), true
		for start, end := range wordsIn(base, isPathByte) {
			isSaid = isSaid && words[base[start:end]]
		}
		for rest, more := name, isSaid; more; _, rest, more = strings.Cut(rest, "/") {
			endings[rest] = append(endings[rest], i)
		}
		module := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/__init__")
		for ; words[path.Base(module)] && strings.Contains(module, "/"); _, module, _ = strings.Cut(module, "/") {
			dotted := strings.ReplaceAll(module, "/", ".")
			endings[dotted] = append(endings[dotted], i)
		}
	}
	named := make([]fileReference, len(paths))
	vague := map[string]bool{}
	for i, line := range lines {
		for _, end := range wordsIn(line, isPathByte) {
			start := longestEnding(line, end, endings)
			meant := endings[line[start:end]]
			lines, hasLines := linesAt(line[end:])
			if meant == nil || vague[line[start:end]] || !hasLines && !strings.ContainsAny(line[start:end], "./") {
				continue
			}
			above := "/" + line[strings.LastIndexAny(line[:start], ` ("'`)+1:start]
			if hasAny(above, elsewhere...) {
				continue
			}
			vague[line[start:end]] = len(meant) > 3 // so that many such mentions take linear time
			for _, m := range meant {
				// /usr/lib/a.py is not our src/a.py, but site-packages/shop/a.py may be src/shop/a.py.
				isOurs := start == 0 || line[start-1] != '/' || strings.Contains(line[start:end], "/") ||
					!strings.Contains(paths[m], "/") || strings.HasSuffix(line[:start], "./") ||
					javaFrame().MatchString(n.weightedLines[i].text)
				share := 1 / float64(len(meant))
				if !isOurs {
					share /= 4
				}
				named[m].share = max(named[m].share, share)
				named[m].inTitle = named[m].inTitle || share == 1 && n.weightedLines[i].weight == titleWeight
				if hasLines && share > 0.3 {
					named[m].locations = append(named[m].locations, lines)
				}
			}
		}
	}
	for _, one := range named {
		slices.SortFunc(one.locations, func(a, b span) int { return a.first - b.first })
	}
	return named
}

// longestEnding returns where the longest known ending starts that stops at end.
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

// linesAt reads the lines that follow a path.
func linesAt(rest string) (lines span, ok bool) {
	m := lineAfter().FindStringSubmatch(upTo(rest, 40))
	if m == nil {
		return lines, false
	}
	first := max(numberIn(m[1]+m[3]), 1)
	return span{first, max(first, numberIn(m[2]))}, true
}

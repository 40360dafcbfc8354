// Locations: a path with its lines, in the spellings of compilers, stack traces and links.

package main

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A location is a path as it was typed, with any line numbers.
type location struct {
	path  string
	lines []span // nil for the whole file
}

// isCertain reports whether it can be nothing but a location. Cart.total and localhost:80 could be.
func (l location) isCertain() bool {
	return hasFileExtension(l.path) && (l.lines != nil || strings.ContainsAny(l.path, `/\`) && !strings.Contains(l.path, `\.`)) ||
		l.lines != nil && strings.Contains(l.path, "/") && !strings.Contains(l.path, "://")
}

// lineAfter matches the line or the range that follows a path: a.py:88, a.py(88), a.py#L88 or
// a.py, line 88. It also matches "a.py 88:4", where the column tells the number from a word.
var lineAfter = lazyRegexp(`(?i)^(?:(?:[^\w\s]{1,3} ?[\[(]?| [\[(]|\W{0,5}(?:(?:on|at) )?(?:lines?|l)\W{0,3})` +
	`(\d{1,9})(?:(?:[-–]| to )l?(\d{1,9}))?| (\d{1,9}):\d)`)

// linesAfterPath reads the line numbers that a text opens with, and returns how many bytes they take.
func linesAfterPath(rest string) (numbers span, size int) {
	m := lineAfter().FindStringSubmatch(firstBytes(rest, 40))
	if m == nil {
		return numbers, 0
	}
	first := max(parseDigits(m[1]+m[3]), 1)
	return span{first, max(first, parseDigits(m[2]))}, len(m[0])
}

// locationEnd matches what may follow a line number: a column, and closing signs.
var locationEnd = lazyRegexp(`^(?:[:,] ?\d+)?[)\]]?[,:]?(?:\s+|$)`)

// moreRanges matches the further lines and ranges in a.py:10-40,90-120.
var moreRanges = lazyRegexp(`^(?:,\d{1,9}(?:-\d{1,9})?)+`)

func parseRanges(list string) (ranges []span) {
	for _, text := range strings.Split(list, ",")[1:] {
		numbers, _ := linesAfterPath(":" + text)
		ranges = append(ranges, numbers)
	}
	return ranges
}

// cutLocation reads the location that a text opens with. The path may run on to pathEnd. With
// no line numbers after any part of it, the location is the whole path.
func cutLocation(text string, pathEnd int) (l location, rest string) {
	for end := 1; end <= pathEnd; end++ {
		if end < pathEnd && !isByteIn(text[end], `:#(",`) {
			continue
		}
		if numbers, size := linesAfterPath(text[end:]); size > 0 {
			more := moreRanges().FindString(text[end+size:])
			if text[end] != ':' { // a.py(88,4) has a column
				more = ""
			}
			after := text[end+size+len(more):]
			if tail := locationEnd().FindStringIndex(after); tail != nil {
				return location{strings.Trim(text[:end], "\"'`"), append([]span{numbers}, parseRanges(more)...)}, after[tail[1]:]
			}
		}
	}
	return location{path: strings.Trim(text[:pathEnd], "'`,")}, strings.TrimSpace(text[pathEnd:])
}

var rangeSuffix = lazyRegexp(`:\d+-\d+\s*$`)

// parseLocations returns the locations of a text that holds nothing else, or nil. A range may be
// followed by a name, as a reply's pointers are.
func parseLocations(text string) (locations []location) {
	const longestName = 60
	isAfterRange := false
	for text = strings.TrimPrefix(text, "File "); text != ""; {
		l, rest := cutLocation(text, skipWhile(text, 0, func(b byte) bool { return b > ' ' }))
		switch {
		case l.isCertain():
			locations, isAfterRange = append(locations, l), rangeSuffix().MatchString(text[:len(text)-len(rest)])
		case !isAfterRange || hasFileExtension(l.path) || strings.ContainsAny(l.path, `;"`),
			len(firstLine(text)) > longestName && !strings.Contains(text, ":"):
			return nil
		}
		text = rest
	}
	return locations
}

// pathSpelling returns a path, or a line of a query, in the form in which the two are compared.
func pathSpelling(text string) string {
	if asciiPrefix([]byte(text)) < len(text) {
		text = fold(text)
	}
	return strings.ReplaceAll(strings.ToLower(text), `\`, "/")
}

// entriesAt returns the entries that a typed path most plainly means. The path may be absolute, or
// only the end of an entry's path. It may also be from another machine, as in a build's log, if it
// ends with an entry's directory and name.
func entriesAt(entries []*Entry, typed string) (found []*Entry) {
	typed = path.Clean(filepath.ToSlash(withoutSchemes(typed)))
	name, best := pathSpelling(typed), 0
	base := path.Base(name)
	for _, e := range entries {
		if !strings.EqualFold(e.base(), base) && (asciiPrefix([]byte(e.Path)) == len(e.Path) || pathSpelling(e.base()) != base) {
			continue
		}
		closeness := pathCloseness(e, typed, name)
		if closeness > best {
			best, found = closeness, nil
		}
		if closeness == best && closeness > 0 {
			found = append(found, e)
		}
	}
	return found
}

// pathCloseness is highest for an entry that is exactly the typed path, and 0 for another file.
func pathCloseness(e *Entry, typed, spelling string) int {
	const exact, ending = 1 << 20, 1 << 19
	own := pathSpelling(e.target.repoPrefix + e.relPath())
	switch {
	case filepath.IsAbs(typed) && realPath(filepath.Dir(typed)) == realPath(filepath.Dir(e.diskPath())):
		return exact
	case strings.HasPrefix(typed, "../") && e.Path == typed:
		return exact
	case strings.Contains(typed, "/") && (e.Path == typed || e.target.repoPrefix+e.relPath() == typed):
		return exact
	case strings.HasSuffix("/"+e.Path, "/"+typed):
		return ending + 1
	case strings.HasSuffix("/"+own, "/"+spelling), strings.HasSuffix("/"+pathSpelling(e.Path), "/"+spelling):
		return ending
	case strings.Contains(own, "/") && strings.HasSuffix(spelling, "/"+own):
		return len(own)
	}
	return 0
}

// isWithinAny reports whether an entry is one of some typed paths, or lies in one. A path may lack its start.
func isWithinAny(e *Entry, typed []string) bool {
	return slices.ContainsFunc(typed, func(name string) bool {
		name = path.Clean(filepath.ToSlash(name))
		own := "/" + e.target.repoPrefix + e.relPath() + "/"
		return name == "." || strings.Contains(own, "/"+name+"/") || userPatterns(name).matches(e.Path, 0, false) ||
			filepath.IsAbs(name) && within(realPath(name), realPath(e.diskPath()))
	})
}

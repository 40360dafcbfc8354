// Finding a few gitignore patterns that match some paths and no others.

package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A patternForm is a shape of gitignore pattern. Of two patterns that match as many paths, the
// earlier form is chosen, since it is likelier to be right for files that are added later.
type patternForm int

const (
	anyDirNamed    patternForm = iota // tests/
	anyTestName                       // *_test.go
	oneDir                            // /docs/
	onePath                           // /notes.txt
	anyFileNamed                      // yarn.lock
	anyWithAffix                      // *.svg
	inDirWithAffix                    // /src/*.css
	belowWithAffix                    // /src/**/*.css
)

// A glob is a pattern in parts. With an affix form, it matches the names that start with prefix and
// end with suffix. With any other form, suffix is a whole name.
type glob struct {
	form                patternForm
	dir, prefix, suffix string
}

// pattern spells a glob. A pattern that follows "!*/" needs "**" to match the contents of a directory.
func (g glob) pattern(isAfterAllDirs bool) string {
	dir, affix := quotePattern("/"+strings.TrimPrefix(g.dir, "/")), quotePattern(g.prefix)+"*"+quoteEnding(g.suffix)
	switch g.form {
	case anyDirNamed:
		return quotePattern(g.suffix) + "/"
	case oneDir:
		if isAfterAllDirs {
			return dir + "**"
		}
		return dir
	case onePath:
		return quotePattern("/" + strings.TrimPrefix(g.dir+g.suffix, "/"))
	case anyFileNamed:
		return quotePattern(g.suffix)
	case inDirWithAffix:
		return dir + affix
	case belowWithAffix:
		return dir + "**/" + affix
	}
	return affix
}

// quoteEnding quotes text that does not start a pattern, where # and ! need no escape.
func quoteEnding(text string) string { return quotePattern("/" + text)[1:] }

// folded returns the glob as git compares it under core.ignoreCase.
func (g glob) folded() glob {
	return glob{g.form, lowerCase(g.dir), lowerCase(g.prefix), lowerCase(g.suffix)}
}

func lowerCase(text string) string {
	if !strings.ContainsFunc(text, unicode.IsUpper) {
		return text
	}
	return lowerASCII(text)
}

// nameEndings mark tests and other files that lie beside source with the same extension.
var nameEndings = strings.Fields("_test .test .spec _spec _unittest Test Tests .stories .min .pb .gen .generated .d .g")

// eachGlob calls visit for each glob that matches an entry, or a directory around it. Directories above
// the entry's target give no anchored globs, because nothing is known of what else they hold.
func eachGlob(e *Entry, visit func(g glob, matchesDir bool)) {
	for start := 0; start < len(e.Path); {
		end := indexFrom(e.Path, "/", start)
		dir, name, isDir := e.Path[:start], e.Path[start:end], end < len(e.Path) || e.isDir
		if isDir {
			visit(glob{form: anyDirNamed, suffix: name}, true)
		}
		if isDir && end+1 >= len(e.target.shownPrefix) {
			visit(glob{form: oneDir, dir: strings.TrimSuffix(e.Path[:end], "/") + "/"}, true)
		}
		if end == len(e.Path) && !isDir {
			visit(glob{form: onePath, dir: dir, suffix: name}, false)
		}
		visit(glob{form: anyFileNamed, suffix: name}, isDir)
		eachAffix(name, func(g glob) {
			visit(g, isDir)
			for above := len(e.target.shownPrefix); above <= start; above = indexFrom(e.Path, "/", above) + 1 {
				if above == start {
					visit(glob{inDirWithAffix, dir, g.prefix, g.suffix}, isDir)
				}
				if above > 0 {
					visit(glob{belowWithAffix, e.Path[:above], g.prefix, g.suffix}, isDir)
				}
			}
		})
		start = end + 1
	}
}

// eachAffix calls visit for the starts and ends by which a person would match a name.
func eachAffix(name string, visit func(glob)) {
	if strings.HasPrefix(name, ".") {
		visit(glob{form: anyWithAffix, prefix: "."})
	}
	ext := path.Ext(name)
	if ext == "" {
		return
	}
	visit(glob{form: anyWithAffix, suffix: ext})
	stem := name[:len(name)-len(ext)]
	for _, ending := range nameEndings {
		if strings.EqualFold(lastBytes(stem, len(ending)), ending) {
			visit(glob{form: anyTestName, suffix: name[len(stem)-len(ending):]})
		}
	}
	if strings.EqualFold(firstBytes(stem, len("test_")), "test_") {
		visit(glob{form: anyTestName, prefix: name[:len("test_")], suffix: ext})
	}
}

// A cover is globs that together match some entries.
type cover struct {
	globs      []glob
	matched    [][]*Entry // for each glob, the entries that no earlier glob matches
	exceptions []*Entry   // that must not be matched, but are, and so need a "!" pattern
}

func (c cover) size() int { return len(c.globs) + len(c.exceptions) }

// maxExceptions is how many files a cover may match wrongly. They are READMEs and manifests, so that
// *.md and *.json stay usable.
const maxExceptions = 3

// A globChoice is a glob with what it matches.
type globChoice struct {
	glob
	matches    []int32 // indexes into the wanted entries
	exceptions []*Entry
}

// coverEntries returns a few globs that match all of the wanted entries and none of the others. It takes the
// glob that matches the most entries that are still unmatched, again and again. With filesOnly, it uses only
// globs that say which files of a known directory are meant.
func coverEntries(wanted, others []*Entry, filesOnly bool) cover {
	choices := globChoices(wanted, others, filesOnly)
	timesMatched := make([]int32, len(wanted))
	var chosen []*globChoice
	var exceptions []*Entry
	isNew := func(e *Entry) bool { return !slices.Contains(exceptions, e) }
	// A glob's gain only falls, so the globs are kept in one list for each gain, and only looked at again
	// when theirs is the highest list.
	byGain := make([][]*globChoice, len(wanted)+1)
	for _, c := range choices {
		byGain[len(c.matches)] = append(byGain[len(c.matches)], c)
	}
	for gain := len(wanted); gain > 0; gain-- {
		slices.SortStableFunc(byGain[gain], func(a, b *globChoice) int {
			return cmp.Or(int(a.form-b.form), len(a.dir)-len(b.dir))
		})
		for _, c := range byGain[gain] {
			newExceptions := filter(c.exceptions, isNew)
			now := len(filter(c.matches, func(i int32) bool { return timesMatched[i] == 0 })) - len(newExceptions)
			switch {
			case now <= 0 || len(exceptions)+len(newExceptions) > maxExceptions:
			case now < gain:
				byGain[now] = append(byGain[now], c)
			default:
				chosen, exceptions = append(chosen, c), append(exceptions, newExceptions...)
				for _, i := range c.matches {
					timesMatched[i]++
				}
			}
		}
	}
	return withoutRedundantGlobs(chosen, wanted, timesMatched)
}

// globChoices returns the globs that match a wanted entry, and no other entry but possible exceptions.
func globChoices(wanted, others []*Entry, filesOnly bool) (choices []*globChoice) {
	isBlocked, exceptions := map[glob]bool{}, map[glob][]*Entry{}
	holdsUnknown := map[string]bool{} // directories around a directory that was not entered
	for _, e := range others {
		mayBeException := !filesOnly && e.is(kindGuide|kindManifest)
		eachGlob(e, func(g glob, matchesDir bool) {
			g = g.folded()
			if mayBeException && !matchesDir && len(exceptions[g]) < maxExceptions {
				exceptions[g] = append(exceptions[g], e)
			} else {
				isBlocked[g] = true
			}
			if e.isDir && g.form == oneDir {
				holdsUnknown[g.dir] = true
			}
		})
	}
	byGlob := map[glob]*globChoice{}
	for i, e := range wanted {
		eachGlob(e, func(g glob, matchesDir bool) {
			isUsable := g.form == onePath || g.form == oneDir && e.isDir && g.dir == e.Path+"/" ||
				!isBlocked[g.folded()] && isNatural(g, matchesDir)
			if filesOnly && g.form != onePath {
				isUsable = isUsable && g.dir != "" && (g.form == oneDir || !matchesDir) &&
					(g.form == inDirWithAffix || !holdsUnknown[lowerCase(g.dir)])
			}
			if !isUsable {
				return
			}
			c := byGlob[g]
			if c == nil {
				c = &globChoice{glob: g}
				if g.form != onePath {
					c.exceptions = exceptions[g.folded()]
				}
				byGlob[g], choices = c, append(choices, c)
			}
			if len(c.matches) == 0 || lastItem(c.matches) != int32(i) {
				c.matches = append(c.matches, int32(i))
			}
		})
	}
	return choices
}

// isNatural reports whether a person would write a glob for what it matches. A directory is matched
// anywhere only by a name that says what it holds, such as tests or node_modules, or by its leading dot.
func isNatural(g glob, matchesDir bool) bool {
	switch {
	case g.form == anyDirNamed:
		return kindsByName("a/"+g.suffix, true, 0)&^kindInSourceRoot != 0 || slices.Contains(defaultSkips, g.suffix)
	case matchesDir:
		return g.form == oneDir || g.prefix == "." || g.form == anyWithAffix && isWordIn(g.suffix, ".xcodeproj .xcworkspace")
	}
	return g.form != anyFileNamed || kindsOfName("a/"+g.suffix)&^kindCode != 0
}

// withoutRedundantGlobs drops each glob whose entries are all matched by other globs too.
func withoutRedundantGlobs(chosen []*globChoice, wanted []*Entry, timesMatched []int32) (result cover) {
	isListed := make([]bool, len(wanted))
	for _, c := range chosen {
		if !slices.ContainsFunc(c.matches, func(i int32) bool { return timesMatched[i] == 1 }) {
			for _, i := range c.matches {
				timesMatched[i]--
			}
			continue
		}
		var matched []*Entry
		for _, i := range c.matches {
			if !isListed[i] {
				isListed[i], matched = true, append(matched, wanted[i])
			}
		}
		result.globs, result.matched = append(result.globs, c.glob), append(result.matched, matched)
		isNew := func(e *Entry) bool { return !slices.Contains(result.exceptions, e) }
		result.exceptions = append(result.exceptions, filter(c.exceptions, isNew)...)
	}
	return result
}

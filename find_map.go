// The map of a tree, for an overview.

package main

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A treeMap is drawn by spending its room: on lines for directories, on what packages say
// they are, on the names of files and on their details.
type treeMap struct {
	est     Estimator
	room    float64
	dirs    map[string]string // those that have a line, with what it says of them
	entries map[*file]string  // of the files that are named
}

// open gives a directory a line, and reports whether there was room for that and for more.
func (m *treeMap) open(dir, more string) bool {
	about, isOpen := m.dirs[dir]
	if !isOpen {
		more += mapName(dir+"/") + " +10 test +1 doc\n"
	}
	cost := m.est.price(more)
	if cost > m.room {
		return false
	}
	m.room -= cost
	m.dirs[dir] = about
	return true
}

func (m *treeMap) render(all []*file) (text string) {
	details, names := map[string]string{}, map[string]string{}
	counts := map[string]map[string]int{} // by directory and noun, of files that have no name or nearer line
	for dir := range m.dirs {
		counts[dir] = map[string]int{}
	}
	for _, f := range all {
		dir := f.Path
		for counts[dir] == nil {
			dir = cmp.Or(dir[:max(strings.LastIndexByte(dir, '/'), 0)], ".")
		}
		switch entry := m.entries[f]; {
		case entry == "":
			counts[dir][cmp.Or(f.noiseCategory().noun, categories[f.category].noun)]++
		case strings.HasSuffix(entry, "\n"):
			details[dir] += entry
		default:
			names[dir] += entry
		}
	}
	for _, dir := range sortedKeys(counts) {
		own := ""
		for _, noun := range sortedKeys(counts[dir]) {
			own += fmt.Sprintf(" +%d %s", counts[dir][noun], noun)
		}
		own += m.dirs[dir] + "\n" + details[dir] + endLine(names[dir])
		if own != "\n" {
			text += mapName(dir+"/") + own
		}
	}
	return text
}

// mapOf gives names up to three-quarters of the budget, the most important first. What
// finds no room is counted in the nearest directory that does.
func (p *planner) mapOf(source, all []*file, room int64) *source {
	const (
		detailCost = 20 // tokens, about
		shortFile  = 60 // lines, of which a name says enough
	)
	all = filter(all, func(f *file) bool { return !f.is(neverKept) && !f.isSecret && !f.from.isStdin })
	most := min(3*p.budget/4, 9*room/10)
	m := &treeMap{est: p.est, room: float64(most), dirs: map[string]string{}, entries: map[*file]string{}}
	if len(all) < 2 || !m.open(".", "") {
		return nil
	}
	layout := m.room * 4 / 5
	for depth := range 2 { // all at the top, and below that what has source
		for _, f := range all {
			if m.room > layout && (depth == 0 || isNamed(f)) {
				m.open(f.group(depth+1), "")
			}
		}
	}
	for _, f := range p.read(first(filter(all, isPackageManifest), int(most/detailCost/2))) {
		said := description().FindStringSubmatch(joined(f.source.lines))
		if said != nil && m.open(path.Dir(f.Path), said[1]) {
			m.dirs[path.Dir(f.Path)] = " — " + visible(said[1])
		}
	}
	for _, f := range sorted(filter(all, isNamed), byWeight) {
		if name := " " + mapName(f.base()); m.room > 1 && m.open(path.Dir(f.Path), name) {
			m.entries[f] = name
		}
	}
	if left := room - most + int64(m.room); sumTokens(source) > left { // or else they can be shown instead
		m.room = float64(left / 3)
		source = filter(source, func(f *file) bool {
			return m.entries[f] != "" && !f.is(kindManifest) && f.numLines > shortFile
		})
		for _, f := range p.read(firstBytes(first(source, int(max(left, 0)/3/detailCost)), 4<<20)) {
			if details := detailsOf(f); m.open(".", details) {
				m.entries[f] = details
			}
		}
	}
	const legend = " (names, with lines and largest definitions; + counts the other files)"
	return newSource(mapHeading+legend, openingFormat, maskSecrets(m.render(all)))
}

// byWeight puts first the files at the top, and then the important.
func byWeight(a, b *file) int { return cmp.Or(min(a.depth, 1)-min(b.depth, 1), byScore(a, b)) }

func isPackageManifest(f *file) bool {
	return f.depth > 0 && !f.is(noiseKinds|kindData|kindTest|kindExample) &&
		isAnyOf(f.base(), "Cargo.toml package.json pyproject.toml composer.json pubspec.yaml")
}

var description = lazyRegexp(`(?m)^\s{0,4}"?description"?\s*[:=]\s*["']?([^"\r\n]{3,119}[^"'\s,])`)

// isNamed reports whether the map names a file. Those at the top say how a project is built.
func isNamed(f *file) bool {
	return !f.is(noiseKinds) && (f.category == sourceCategory || f.depth == 0 && f.category > testCategory && f.below()[0] != '.')
}

// detailsOf returns a file's name, its length and its largest definitions.
func detailsOf(f *file) string {
	most := 2 + int(math.Sqrt(float64(f.numLines))/8)
	stem, _, _ := strings.Cut(f.base(), ".")
	var names []string
	tests := f.source.ownTests()
	for _, h := range sorted(f.source.symbols, longerDefFirst) {
		// One that holds the whole file, such as a namespace, says no more than the path.
		isAll := h.name == stem || h.name == "__init__" || 5*h.size() > 4*f.numLines
		if isAll && len(f.source.symbols) > 1 || tests.holds(h.span) {
			continue
		}
		if name := mapName(shorten(h.name, 40)); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf(" %s %d%s\n", mapName(f.base()), f.numLines, prefixed(": ", strings.Join(names, " ")))
}

// mapName quotes a name that would not read as one word.
func mapName(name string) string {
	if strings.Contains(name, " ") || visible(name) != name || name[0] == '+' {
		return strconv.Quote(name)
	}
	return name
}

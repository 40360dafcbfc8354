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

// A treeMap is drawn by spending its tokens: on lines for directories, on what packages say they
// are, on the names of files, and on the details of important files.
type treeMap struct {
	est     Estimator
	left    float64           // tokens
	dirs    map[string]string // the directories that have a line, each with its description
	entries map[*file]string  // what the map says of each file that it names
}

// spend gives a directory a line, and pays for some text on it. It reports whether both fit.
func (m *treeMap) spend(dir, text string) bool {
	description, hasLine := m.dirs[dir]
	if !hasLine {
		text += mapName(dir+"/") + " +10 test +1 doc\n" // a typical line
	}
	cost := price(m.est, text)
	if cost > m.left {
		return false
	}
	m.left -= cost
	m.dirs[dir] = description
	return true
}

// drawMap names the most important files first. A file that does not fit is counted in the nearest
// directory that has a line. It returns nil if there is nothing to map.
func drawMap(c *corpus, source []*file, scores importance, left int64) *source {
	const (
		detailTokens   = 20 // about, for one file or one package
		shortFile      = 60 // lines; the name of a shorter file says enough
		maxDetailBytes = 4 << 20
	)
	all := filter(c.files, func(f *file) bool { return !f.is(alwaysDropped) && !f.isSecret && !f.target.isStdin })
	budget := min(shareOf(c.config.Budget, mapShare), 9*left/10)
	m := &treeMap{est: c.est, left: float64(budget), dirs: map[string]string{}, entries: map[*file]string{}}
	if len(all) < 2 || !m.spend(".", "") {
		return nil
	}
	forNames := m.left * 4 / 5
	for depth := range 2 { // every directory at the top, and below them the directories with source
		for _, f := range all {
			if m.left > forNames && (depth == 0 || isNamedInMap(f)) {
				m.spend(f.group(depth+1), "")
			}
		}
	}
	for _, f := range c.load(first(filter(all, isPackageManifest), int(budget/detailTokens/2))...) {
		description := packageDescription().FindStringSubmatch(joined(f.source.lines))
		if description != nil && m.spend(path.Dir(f.Path), description[1]) {
			m.dirs[path.Dir(f.Path)] = " — " + escapeControls(description[1])
		}
	}
	topFirst := func(a, b *file) int { return cmp.Or(min(a.depth, 1)-min(b.depth, 1), scores.moreImportantFirst(a, b)) }
	for _, f := range sorted(filter(all, isNamedInMap), topFirst) {
		if name := " " + mapName(f.base()); m.left > 1 && m.spend(path.Dir(f.Path), name) {
			m.entries[f] = name
		}
	}
	// Source that fits is better shown than described.
	if forCode := left - budget + int64(m.left); sumTokens(source) > forCode {
		m.left = float64(forCode / 3)
		long := filter(source, func(f *file) bool { return m.entries[f] != "" && !f.is(kindManifest) && f.numLines > shortFile })
		for _, f := range c.load(firstFilesWithin(first(long, int(max(m.left, 0))/detailTokens), maxDetailBytes)...) {
			if details := detailsOf(f); m.spend(".", details) {
				m.entries[f.file] = details
			}
		}
	}
	return newSource("", mapFormat, maskSecrets(m.render(all)))
}

func (m *treeMap) render(all []*file) string {
	details, names := map[string]string{}, map[string]string{}
	counts := map[string]map[string]int{} // of the files with no name, by directory and by noun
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
			counts[dir][cmp.Or(noiseCategoryOf(f.kinds).noun, categories[f.category].noun)]++
		case strings.HasSuffix(entry, "\n"):
			details[dir] += entry
		default:
			names[dir] += entry
		}
	}
	var out strings.Builder
	for _, dir := range sortedKeys(counts) {
		own := ""
		for _, noun := range sortedKeys(counts[dir]) {
			own += fmt.Sprintf(" +%d %s", counts[dir][noun], noun)
		}
		own += m.dirs[dir] + "\n" + details[dir] + endLine(names[dir])
		if own != "\n" {
			out.WriteString(mapName(dir+"/") + own)
		}
	}
	return out.String()
}

func isPackageManifest(f *file) bool {
	return f.depth > 0 && !f.is(noiseKinds|kindData|kindTest|kindExample) &&
		isWordIn(f.base(), "Cargo.toml package.json pyproject.toml composer.json pubspec.yaml")
}

var packageDescription = lazyRegexp(`(?m)^\s{0,4}"?description"?\s*[:=]\s*["']?([^"\r\n]{3,119}[^"'\s,])`)

// isNamedInMap reports whether the map names a file, and does not just count it. It names the
// source, and the files at the top, which say how a project is built.
func isNamedInMap(f *file) bool {
	return !f.is(noiseKinds) && (f.category == sourceCategory || f.depth == 0 && f.category > testCategory && f.relPath()[0] != '.')
}

// detailsOf returns a line with a file's name, its length and its largest definitions.
func detailsOf(f loadedFile) string {
	most := 2 + int(math.Sqrt(float64(f.numLines))/8)
	stem, _, _ := strings.Cut(f.base(), ".")
	var names []string
	tests := f.source.testModule
	for _, s := range sorted(f.source.symbols, tallerFirst) {
		// A definition that holds the whole file, such as a namespace, says no more than the path.
		isWholeFile := s.name == stem || s.name == "__init__" || 5*s.size() > 4*f.numLines
		if isWholeFile && len(f.source.symbols) > 1 || tests.holds(s.span) {
			continue
		}
		if name := mapName(shorten(s.name, 40)); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf(" %s %d%s\n", mapName(f.base()), f.numLines, prefixed(": ", strings.Join(names, " ")))
}

// mapName quotes a name that would not read as one word.
func mapName(name string) string {
	if strings.Contains(name, " ") || escapeControls(name) != name || name[0] == '+' {
		return strconv.Quote(name)
	}
	return name
}

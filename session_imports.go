// Loads instruction files and follows their @path imports. Each agent supplies its own importRules.

package main

import (
	"slices"
	"strings"
)

// importRules describe how an agent loads instruction files and their imports.
type importRules struct {
	maxDepth int // the longest chain of imports that the agent follows
	repeats  repeatRule
	// parse returns what the agent takes from a file.
	parse func(kind itemKind, f *markdownFile) instructionText
	// resolve returns the path that "@name" imports, or "" if the agent does not follow it.
	// importers is the chain of files that leads to the import, and ends with the file that has it.
	resolve func(name string, importers []*markdownFile) string
}

// A repeatRule says what an agent does with a file that it reaches more than once.
type repeatRule int

const (
	// oncePerFile counts a file once. If a shorter chain of imports reaches the file later, its
	// imports are followed again, since more of them may now be within maxDepth.
	oncePerFile repeatRule = iota
	// everyTime counts a file each time, unless the import would form a cycle.
	everyTime
)

// With everyTime, a few files that import each other repeatedly can multiply into an enormous
// total. These limits stop that.
const (
	maxImports     = 10_000
	maxImportBytes = 64 << 20
)

// An instructionText is what an agent takes from an instruction file.
type instructionText struct {
	text       string
	imports    []string // each import as written, without the @
	isOnDemand bool     // the text does not load at startup, though its imports do
}

// An instructionLoader collects an agent's instruction files, with everything that they import.
type instructionLoader struct {
	reader *sessionReader
	rules  importRules

	items      []sessionItem
	totalBytes int
	depths     map[string]int // for each counted file, by real path, the depth at which it was reached
}

func newInstructionLoader(r *sessionReader, rules importRules) *instructionLoader {
	return &instructionLoader{reader: r, rules: rules, depths: map[string]int{}}
}

// load adds a file and everything that it imports. A missing file adds nothing.
func (l *instructionLoader) load(kind itemKind, path string) { l.follow(kind, path, nil) }

func (l *instructionLoader) follow(kind itemKind, path string, importers []*markdownFile) {
	f := l.readUnlessRepeated(path, importers)
	if f == nil {
		return
	}
	depth := len(importers)
	parsed := l.rules.parse(kind, f)
	if !parsed.isOnDemand {
		if l.rules.repeats != oncePerFile || !l.hasLoaded(f.realPath) {
			l.items = append(l.items, f.item(kind, parsed.text))
			l.totalBytes += len(f.text)
		}
		l.depths[f.realPath] = depth
	}
	if depth == l.rules.maxDepth {
		return
	}
	importers = append(importers, f)
	for _, name := range parsed.imports {
		if l.isOverLimit() {
			return
		}
		imported := l.rules.resolve(name, importers)
		if imported != "" && !isDir(imported) {
			l.follow(itemImport, imported, importers)
		}
	}
}

// readUnlessRepeated reads a file. It returns nil if the file cannot be read, or if the agent's
// repeatRule skips it.
func (l *instructionLoader) readUnlessRepeated(path string, importers []*markdownFile) *markdownFile {
	if l.rules.repeats == oncePerFile {
		earlierDepth, isLoaded := l.depths[l.reader.resolve(path)]
		if isLoaded && earlierDepth <= len(importers) {
			return nil
		}
	}
	f := readMarkdownFile(l.reader, path)
	if f == nil {
		return nil
	}
	isSameFile := func(importer *markdownFile) bool { return importer.realPath == f.realPath }
	if l.rules.repeats == everyTime && slices.ContainsFunc(importers, isSameFile) {
		return nil
	}
	return f
}

// hasLoaded reports whether the file with a real path has been counted.
func (l *instructionLoader) hasLoaded(realPath string) bool {
	_, isLoaded := l.depths[realPath]
	return isLoaded
}

// isOverLimit reports whether repeated imports have exceeded a limit, so that the items are incomplete.
func (l *instructionLoader) isOverLimit() bool {
	return l.rules.repeats == everyTime && (len(l.items) > maxImports || l.totalBytes > maxImportBytes)
}

var (
	inlineCode = lazyRegexp("``.*?``|`[^`\\n]*`")
	// importMark captures the path after an @ that starts a word. The path may have escaped spaces.
	importMark = lazyRegexp(`(?:^|[\s(\[*_"'])@((?:\\ |\S)+)`)
)

// withoutInlineCode joins lines of prose, and blanks out the code between backticks.
func withoutInlineCode(prose []string) string {
	return inlineCode().ReplaceAllString(strings.Join(prose, "\n"), " ")
}

// importNames returns the paths that lines of prose import, in the syntax of Claude Code.
// An @ in inline code or in an email address is not an import. A #fragment and closing punctuation
// are not part of the path.
func importNames(prose []string) (names []string) {
	text := withoutInlineCode(prose)
	for _, match := range importMark().FindAllStringSubmatch(text, -1) {
		name, _, _ := strings.Cut(strings.ReplaceAll(match[1], `\ `, " "), "#")
		names = append(names, strings.TrimRight(name, `.,;:!?)]*_"'`))
	}
	return names
}

// Finding names: each definition whole, and then the uses. Nothing is ranked.

package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// findNames returns false if the tree shows the names to be words of a question, or a setting such
// as db.host, or if it has none of them.
func findNames(c *corpus, q *query, b replyBudget) (found retrieval, ok bool) {
	found = retrieval{minScore: 2 * fillerScore, isExact: true, reportsSkipped: true}
	var needles []needle
	var words, missing []string
	var definitions []definition
	for _, name := range q.names {
		definitions = findDefinitions(c, name)
		if isWordOfQuestion(q, name, definitions) || isSettingOrFile(c, q, name, definitions) {
			return found, false
		}
		note := otherNameNote(name, definitions)
		if definitions == nil || definitions[0].file.priority() != sourcePriority {
			if files := filesNamed(c, name); files != nil {
				definitions, note = files, ""
			}
		}
		if definitions == nil && c.filesWith(name.spellings()...) == nil {
			missing = append(missing, name.word)
			continue
		}
		found.snippets = append(found.snippets, definitionSnippets(definitions, b)...)
		found.notes = append(found.notes, note)
		if len(definitions) > maxDefinitionsShown*b.scale() {
			found.notes = append(found.notes, fmt.Sprintf("%s has %d definitions.", name.word, len(definitions)))
		}
		needles, words = append(needles, name.spellings()...), append(words, name.word)
	}
	toList := c.filesWith(needles...)
	if len(q.names) == 1 {
		toList = filesThatMayMean(c, q.names[0], definitions, toList)
	}
	uses, matches := findUses(c, toList, needles, "Uses of "+strings.Join(words, ", "), b)
	ok = found.snippets != nil || uses != nil
	found.snippets, found.matches = append(found.snippets, listUses(uses, found.snippets, b)...), matches
	if missing != nil {
		found.notes = append(found.notes, foundNowhere(missing...))
	}
	return found, ok
}

// isWordOfQuestion reports whether a name's definitions show it to be just a word of a question.
func isWordOfQuestion(q *query, name qualifiedName, definitions []definition) bool {
	if definitions == nil {
		return name.isPlain
	}
	d := definitions[0]
	if strings.Contains(name.word, "-") {
		return !d.isFunction()
	}
	numFiles := len(slices.CompactFunc(slices.Clone(definitions), func(a, b definition) bool { return a.file == b.file }))
	isCommon := d.file.priority() != sourcePriority || d.kind == valueSymbol || numFiles > maxFilesDefiningAWord
	return name.isPlain && isCommon || q.kind == questionQuery && d.size() > largeClassLines && !d.isFunction()
}

// isSettingOrFile reports whether a qualified name with no fitting definition is better taken as a
// whole: as a setting that stands in the tree as it is typed, or as the name of a file.
func isSettingOrFile(c *corpus, q *query, name qualifiedName, definitions []definition) bool {
	if name.qualifier == "" || definitions != nil && qualifierFit(definitions[0], name) != isUnrelatedToQualifier {
		return false
	}
	return c.filesWith(needle{text: q.literal}) != nil ||
		definitions == nil && (len(q.names) > 1 || hasFileExtension(q.literal))
}

// otherNameNote says so if the reply answers another name than the name that was asked for.
func otherNameNote(name qualifiedName, definitions []definition) string {
	switch {
	case name.qualifier == "":
		return ""
	case definitions != nil:
		d := definitions[0]
		fit := qualifierFit(d, name)
		// A class in the qualifier's file is another class, but a namespace there is no other name.
		isInOtherClass := d.isFunction() && d.within != "" && asciiClasses[name.qualifier[0]] == upper
		if fit < isInQualifiersFile || fit == isInQualifiersFile && !isInOtherClass {
			return ""
		}
	}
	return fmt.Sprintf("No definition of %s is seen to be in %s.", name.word, name.qualifier)
}

// filesThatMayMean narrows the files in which to list a method's uses. If other classes have the
// method too, a file that never mentions this class likely means one of theirs.
func filesThatMayMean(c *corpus, name qualifiedName, definitions []definition, files []*file) []*file {
	if name.qualifier == "" || definitions == nil || len(findDefinitions(c, qualifiedName{word: name.word})) <= len(definitions) {
		return files
	}
	return filter(files, func(f *file) bool { return f.linesWith(name.qualifierNeedle()) > 0 || f == definitions[0].file })
}

// filesNamed returns the source files that are themselves the definition of a name. Such a file
// never says its own name, as a component does not, or the qualifier is its directory, as in a
// module's path.
func filesNamed(c *corpus, name qualifiedName) (definitions []definition) {
	stems := []string{name.word, kebabCase(name.word)}
	files := filter(c.files, func(f *file) bool {
		return f.priority() == sourcePriority && slices.Contains(stems, stemOfPath(f.Path)) &&
			(f.linesWith(asWord(name.word)) == 0 || path.Base(path.Dir(f.Path)) == name.qualifier)
	})
	for _, f := range c.load(first(files, maxFilesOfOneName)...) {
		whole := symbol{span: f.source.all(), head: 1, declaration: declaration{name: name.word, kind: typeSymbol}}
		definitions = append(definitions, definition{f.file, f.source, whole})
	}
	return definitions
}

// definitionSnippets shows the first few definitions, and points at the rest. Of a large class it
// shows the start, and points at the methods.
func definitionSnippets(definitions []definition, b replyBudget) (snippets []snippet) {
	for i, d := range definitions {
		s := d.source
		switch {
		case i >= maxDefinitionsShown*b.scale():
			snippets = append(snippets, newSnippet(s, d.span, fillerScore))
		case d.height() > maxWholeLines && !d.isFunction():
			snippets = append(snippets, newSnippet(s, span{d.first, d.head + classOpeningLines}, definitionScore))
			for _, member := range sorted(s.symbols, tallerFirst) {
				if d.holds(member.span) && member.isFunction() {
					snippets = append(snippets, newSnippet(s, member.span, fillerScore/2))
				}
			}
		default: // with its comments if they fit, then without them, then as much as fits
			snippets = append(snippets, newSnippet(s, d.span, definitionScore), newSnippet(s, d.body(), definitionScore))
			snippets = append(snippets, openings(s, d.body(), minRelatedScore)...)
		}
	}
	return snippets
}

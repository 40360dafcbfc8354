// Finding names: each definition whole, and then the uses. Nothing is ranked.

package main

import (
	"fmt"
	"path"
	"regexp"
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
	if slices.ContainsFunc(q.names, func(name qualifiedName) bool { return name.isPlain && !isDefinedRarely(c, name) }) {
		return found, false
	}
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
		found.lacksDefinition = found.lacksDefinition || definitions == nil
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
	files := c.filesWith(needles...)
	toList, isNarrowed := files, len(q.names) == 1 && isCommonMethod(c, q.names[0], definitions)
	if isNarrowed {
		qualifier := q.names[0].qualifierNeedle()
		toList = filter(files, func(f *file) bool { return f.linesWith(qualifier) > 0 || f == definitions[0].file })
	}
	uses, matches := findUses(c, files, toList, needles, "Uses of "+strings.Join(words, ", "), b)
	if isNarrowed {
		uses = usesThatFit(uses, q.names[0], definitions[0].source)
	}
	ok = found.snippets != nil || uses != nil
	found.snippets, found.matches = append(found.snippets, listUses(uses, found.snippets, b)...), matches
	if missing != nil {
		found.notes = append(found.notes, foundNowhere(missing...))
	}
	return found, ok
}

// isDefinedRarely judges by the scan alone whether a word has a few definitions, which saves loading its files.
func isDefinedRarely(c *corpus, name qualifiedName) bool {
	word := asWord(name.word)
	defining := filter(c.filesWith(word), func(f *file) bool { return f.needleMatches[word].isDefined })
	inSource := filter(defining, func(f *file) bool { return f.priority() == sourcePriority })
	return strings.Contains(name.word, "-") || defining != nil && len(inSource) <= 4*maxFilesDefiningAWord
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
	if definitions != nil && definitions[0].isFunction() && definitions[0].file.priority() == sourcePriority &&
		len(definitions) <= maxDefinitionsShown {
		return false // the qualifier is a variable, as in api.fetchOrder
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

// isCommonMethod reports whether most lines with a method's name may be about other methods: other
// classes have the name too, or very many lines do.
func isCommonMethod(c *corpus, name qualifiedName, definitions []definition) bool {
	if name.qualifier == "" || definitions == nil || qualifierFit(definitions[0], name) == isUnrelatedToQualifier {
		return false
	}
	numLines, numDefining := 0, 0
	for _, f := range c.filesWith(asWord(name.word)) {
		numLines += f.linesWith(asWord(name.word))
		numDefining += int(oneIf(f.needleMatches[asWord(name.word)].isDefined))
	}
	d := definitions[0]
	isInOtherClass := func(s symbol) bool { return s.name == name.word && s.within != d.within }
	return numLines > maxUsesInSource || numDefining > len(definitions) || slices.ContainsFunc(d.source.symbols, isInOtherClass)
}

// usesThatFit returns the uses that name the qualifier, as pageRepo.update does for PageRepo.update, and the
// calls within the method's own file. A few calls through other variables follow, since nothing tells their types.
func usesThatFit(uses []use, name qualifiedName, own *source) []use {
	call := regexp.MustCompile(`(?:([\w)]+)(?:<[^()]*>)?\??(\.|::|->))?\b` + regexp.QuoteMeta(name.word) + `(\()?`)
	var fitting, possible []use
	for _, u := range uses {
		text := u.source.text(u.span)
		m := call.FindStringSubmatch(text)
		isDefinition := u.source.symbolAround(u.span, func(s symbol) bool { return s.head == u.first }).name == name.word
		switch {
		case m == nil || isDefinition:
		case strings.Contains(strings.ToLower(text), strings.ToLower(name.qualifier)):
			fitting = append(fitting, u)
		case u.isComment:
		case u.source == own && (m[1] == "" && m[3] != "" || isWordIn(m[1], "self this Self")):
			fitting = append(fitting, u)
		case m[1] != "" && m[2] != "::":
			possible = append(possible, u)
		}
	}
	return append(fitting, first(possible, maxPossibleUses)...)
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
		case d.height() > maxWholeLines && !d.isFunction() && int64(s.bytesIn(d.span)/4) > min(b.content, defaultFindBudget)/2:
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

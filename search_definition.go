// Choosing which of a name's definitions is meant.

package main

import (
	"math"
	"path"
	"slices"
	"strings"
)

// A definition is a symbol of code in its file.
type definition struct {
	file   *file
	source *source
	symbol
}

// definitionsByName collects the definitions of the wanted names.
func definitionsByName(files []loadedFile, isWanted func(name string) bool) map[string][]definition {
	byName := map[string][]definition{}
	for _, f := range files {
		if f.source.format == proseFormat {
			continue
		}
		for _, s := range f.source.symbols {
			for _, name := range append(strings.Fields(s.aliases), s.name) {
				if isWanted(name) {
					byName[name] = append(byName[name], definition{f.file, f.source, s})
				}
			}
		}
	}
	return byName
}

// findDefinitions loads the files that are likeliest to define a name, and returns its likeliest definitions.
func findDefinitions(c *corpus, name qualifiedName) []definition {
	word := asWord(name.word)
	files := bestFirst(c.filesWith(word), func(f *file) float64 {
		inPath := filter(append([]string{name.qualifier}, name.outer...), func(part string) bool { return hasWord(f.Path, part) })
		mentionsQualifier := f.linesWith(name.qualifierNeedle()) > 0
		return 2*float64(len(inPath)) + oneIf(f.needleMatches[word].isDefined) + oneIf(mentionsQualifier)/2
	})
	loaded := c.load(first(files, maxFilesToOutline)...)
	return likeliestDefinitions(definitionsByName(loaded, func(other string) bool { return other == name.word })[name.word], name)
}

// findCallees returns the functions that some lines call, in the order of the calls. It looks in the
// caller's own file, and then in the source beside it, as far as that is quick. Nothing tells a
// receiver's type, so it passes over a name with several definitions. In other files it also passes
// over a name of one word, such as get.
func findCallees(c *corpus, caller loadedFile, indexes span) (callees []definition) {
	const mostNames, mostBytes = 12, 512 << 10
	var names []string
	for _, name := range callsIn(caller.source.text(indexes)) {
		if len(names) < 4*mostNames && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	isCalled := func(name string) bool { return slices.Contains(names, name) }
	inFile := definitionsByName([]loadedFile{caller}, isCalled)
	isForeign := func(name string) bool { return inFile[name] == nil && len(splitIdentifier(name)) > 1 }
	foreign := first(filter(names, isForeign), mostNames)
	dir, _ := path.Split(caller.Path)
	neighbours := filter(c.files, func(f *file) bool {
		return foreign != nil && strings.HasPrefix(f.Path, dir) && f != caller.file && f.priority() == sourcePriority
	})
	neighbours = firstFilesWithin(bestFirst(neighbours, func(f *file) int { return -f.depth }), mostBytes)
	nearby := definitionsByName(c.load(first(c.filesDefining(neighbours, foreign), mostNames)...), isCalled)
	for _, name := range names {
		definitions := inFile[name]
		if slices.Contains(foreign, name) {
			definitions = nearby[name]
		}
		definitions = likeliestDefinitions(definitions, qualifiedName{word: name})
		d := lastItem(definitions)
		isCaller := d.file == caller.file && d.overlaps(indexes)
		if len(definitions) == 1 && d.isFunction() && !isCaller {
			callees = append(callees, d)
		}
	}
	return callees
}

// likeliestDefinitions keeps the definitions that fit the qualifier best. Among those, it prefers
// source to tests, and functions and types to values.
func likeliestDefinitions(all []definition, name qualifiedName) (likeliest []definition) {
	best := math.MaxInt
	for _, d := range all {
		unmatched := filter(name.outer, func(part string) bool { return !hasWord(d.within, part) && !isInPackage(d, part) })
		distance := 1000*int(qualifierFit(d, name)) + 100*min(len(unmatched), 9) + 10*int(d.file.priority())
		switch {
		case d.source.testModule.holds(d.span), d.kind == valueSymbol && d.within != "":
			distance += 15
		case d.isLocal:
			distance += 3
		case afterLast(d.within, '.') == d.name || d.isPrototype || hasAnyPrefix(d.signature, "impl", "extension "):
			distance += 2 // a constructor, a declaration, or more of a type that is defined elsewhere
		case d.kind == valueSymbol:
			distance++
		}
		if distance < best {
			best, likeliest = distance, nil
		}
		if distance == best {
			likeliest = append(likeliest, d)
		}
	}
	return likeliest
}

// A fit says how a definition relates to the qualifier of a name, from the closest down.
type fit int

const (
	isMemberOfQualifier fit = iota // or the name has no qualifier
	isNestedInQualifier
	isInQualifiersFile // the qualifier is its package, or is in its path
	isUnrelatedToQualifier
)

func qualifierFit(d definition, name qualifiedName) fit {
	owner := afterLast(d.within, '.')
	receiver, _, _ := strings.Cut(d.signature, name.word+"(") // as in func (c *Cart) and Cart::
	switch {
	case name.qualifier == "" || owner == name.qualifier || owner == "" && hasWord(receiver, name.qualifier):
		return isMemberOfQualifier
	case hasWord(d.within, name.qualifier):
		return isNestedInQualifier
	case isInPackage(d, name.qualifier):
		return isInQualifiersFile
	}
	return isUnrelatedToQualifier
}

// isInPackage reports whether a word is in the path of a definition's file, or is the package that the file declares.
func isInPackage(d definition, word string) bool {
	const packageLines = 200 // within which a file names its package
	return hasWord(d.file.Path, word) || slices.ContainsFunc(d.source.in(span{1, packageLines}), func(l line) bool {
		return hasAnyPrefix(l.text, "package ", "namespace ") && hasWord(l.text, word)
	})
}

// hasWord reports whether a text has a whole word, in any case.
func hasWord(text, word string) bool {
	return word != "" && asWord(strings.ToLower(word)).index([]byte(strings.ToLower(text)), 0) >= 0
}

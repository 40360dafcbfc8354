// Reading names out of a query, as people type them for grep or copy them from code.

package main

import (
	"path"
	"slices"
	"strings"
)

// A qualifiedName is an identifier with its nearest qualifier, as in Cart.total.
type qualifiedName struct {
	word, qualifier string
	outer           []string // the qualifiers before the nearest, as in shop.Cart.total
	isPlain         bool     // it could be an ordinary word of a question
}

// spellings returns the needles that find the name's uses.
func (n qualifiedName) spellings() []needle {
	return []needle{asWord(n.word), asWord(kebabCase(n.word))}
}

// qualifierNeedle finds mentions of the qualifier. It lacks the first letter, so that it finds
// order and getOrder as well as Order.
func (n qualifiedName) qualifierNeedle() needle {
	return needle{text: lastBytes(n.qualifier, max(len(n.qualifier)-1, 1))}
}

var (
	// grepSyntax is what people type around a name: a question mark after a question, whose words
	// stay; the signs of a regular expression; and a list of parameters.
	grepSyntax = lazyRegexp(`^([Ww]h\w+ .*)\?$|(?:^|\\b)\((?:\?:)?\b|\b\)(?:\\b)?$|\\[bs<>][+*]?|\b\\?\(.*\) ?[:{]?$|^\^|\$$|\\?\||,`)
	// nameSyntax has a name and its nearest qualifier, perhaps after the file of a test.
	nameSyntax = lazyRegexp(`^(\x60)?(?:\S+\.\w+::)?(?:(?:[\w$\\.:]*?|\S*\(\*)([\w$]+)\)?(?:\\?\.|::|#|->|\\))?` +
		`([$@]?[\pL_][\pL\pN\pM_]*[?!]?)(\\?\(|\x60)?$`)
	// hyphenatedName may be a function in a shell script, but is more often a word or a flag.
	hyphenatedName = lazyRegexp(`^\w+(?:-+\w+)+$`)
	// askingWords are how people ask for a name, as in "who calls vat".
	askingWords = setOf(`who what where is are the of to and calls callers uses used usages references
		definition defined def defp fn fun func function`)
)

// parseNames returns the names in a line, or nil unless every word that matters could be a name.
func parseNames(typed string) (names []qualifiedName) {
	const mostNames = 5
	words := strings.Fields(grepSyntax().ReplaceAllString(typed, " $1 "))
	// Among plain words a keyword is just a word, as in "lock file" and "public key".
	isProse := strings.Trim(typed, "abcdefghijklmnopqrstuvwxyz ") == ""
	if len(words) > 1 {
		words = filter(words, func(word string) bool {
			return !askingWords[strings.ToLower(word)] && (keywords[word] == 0 || isProse)
		})
	}
	if hyphenatedName().MatchString(typed) {
		return []qualifiedName{{word: typed, isPlain: true}}
	}
	for _, word := range words {
		m := nameSyntax().FindStringSubmatch(word)
		if m == nil || len(words) > mostNames || isProse && len(words) > 1 && isWordIn(word, stopWords) {
			return nil
		}
		isPlain := m[0] == m[3] && len(splitIdentifier(m[3])) == 1 && isAlphanumeric(m[3][0]) &&
			len(words) > 1 && !strings.Contains(typed, "|")
		qualifiers := namesIn(word[:strings.LastIndex(word, m[3])])
		outer := qualifiers[:max(len(qualifiers)-1, 0)]
		names = append(names, qualifiedName{word: m[3], qualifier: m[2], outer: outer, isPlain: isPlain})
	}
	return names
}

func hasPlainWord(names []qualifiedName) bool {
	return slices.ContainsFunc(names, func(n qualifiedName) bool { return n.isPlain })
}

// kebabCase returns a component's name as markup spells it, or "" for any other name.
func kebabCase(word string) string {
	parts := splitIdentifier(word)
	if len(parts) > 1 && asciiClasses[word[0]] == upper && word != strings.ToUpper(word) && !containsAny(word, "_") {
		return strings.Join(parts, "-")
	}
	return ""
}

// callsIn returns the names that stand before an opening bracket.
func callsIn(code string) (names []string) {
	for start, end := range wordsIn(code, isNameByte) {
		if strings.HasPrefix(code[end:], "(") && keywords[code[start:end]] == 0 {
			names = append(names, code[start:end])
		}
	}
	return names
}

// stemOfPath returns a file's name without its directory and its extension.
func stemOfPath(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

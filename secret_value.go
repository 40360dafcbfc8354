// What a value looks like: random, a password that a person chose, or something harmless
// such as a variable, an address or a colour. Nothing here looks at the text around it.

package main

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A byteRange is the bytes of a text from start up to, but not including, end.
type byteRange struct{ start, end int }

func (r byteRange) of(text string) string { return text[r.start:r.end] }

// isKeyByte reports whether a byte can be in any vendor's API key.
func isKeyByte(b byte) bool { return isAlphanumeric(b) || b == '_' || b == '-' }

// skipDiffSign moves start past the + or - that a diff puts before a line.
func skipDiffSign(text string, start int) int {
	if isByteIn(text[start], "+-") && (start == 0 || text[start-1] == '\n') {
		return start + 1
	}
	return start
}

// randomness tells a random value from a name or a path. A tokenizer finds no words in a
// random value, and its small letters, capitals and digits keep alternating. The result is
// about 0 for an identifier, and grows with the length of a random value.
func randomness(value string) float64 {
	const identifierRate = 0.42 // tokens and alternations for each byte of an awkward identifier
	value = firstBytes(value, 64)
	var counts [digit + 1]int
	alternations, previous := 0, uint8(notInWord)
	for i, b := range []byte(value) {
		if b >= utf8.RuneSelf {
			return 0
		}
		class := asciiClasses[b]
		isInWord := previous == upper && class == lower ||
			class == upper && i+2 < len(value) && asciiClasses[value[i+1]] == lower && asciiClasses[value[i+2]] == lower
		if class != previous && class != notInWord && previous != notInWord && !isInWord {
			alternations++
		}
		counts[class]++
		previous = class
	}
	isDateOrNumber, isExpression := 8*(counts[lower]+counts[upper]) < len(value), 2*counts[notInWord] > len(value)
	if alternations < 2 || isDateOrNumber || isExpression {
		return 0
	}
	var model costModel
	model.write(costTables[EstimatorApprox], []byte(value))
	return float64(model.cost())/costPerToken + float64(alternations) - identifierRate*float64(len(value))
}

func looksRandom(value string) bool { return randomness(value) >= 4.5 && !isPlaceholder(value) }

var placeholderWords = strings.Fields("example your xxxx bcdefg 1234567 dummy placeholder redacted changeme change-me change_me *** ...")

func hasPlaceholderWord(value string) bool {
	return containsAny(strings.ToLower(value), placeholderWords...)
}

var joinedWords = lazyRegexp(`^[a-z]*(?:[_.-]+[a-z]+\d{0,3}){2,}[_.-]*$|^[A-Z]*(?:[_.-]+[A-Z]+\d{0,3}){2,}$`)

// isPlaceholder reports whether a value only stands where a random key would: it says so,
// it is made of words, or it repeats a few characters.
func isPlaceholder(value string) bool {
	value = firstBytes(value, 64) // a longer random value holds some word by chance
	return hasPlaceholderWord(value) || strings.ContainsAny(value, "_.-") && joinedWords().MatchString(value) ||
		strings.Trim(value, firstBytes(value, 4)) == ""
}

// notPasswords are the forms of harmless values that are often given to a key such as "password".
var notPasswords = []struct {
	what    string
	pattern lazyPattern
}{
	{"a variable", lazyRegexp(`^(?:[$%@:&*!][A-Za-z_]+(?:[._]\w+)*\d?%?|\$\d)\W*$`)},
	{"variables in a row", lazyRegexp(`^(?:\$[A-Za-z_]+(?:\[\w+\]|->\w+|:):?)+(?:\$[A-Za-z_]+)?$`)},
	{"a template", lazyRegexp(`[$#]\{|\$\(|\{\{|<%|\{[\w.]*\}|^<[\w -]+>|^\[\w+\]`)},
	{"a format string", lazyRegexp(`^(?:%\(\w+\)s|(?:\W*%\d*[sdvx])+)\W*$`)},
	{"a call or an index", lazyRegexp(`^[A-Za-z_][\w.:>-]*[(\[](?:[\w.,]*[)\]]+)?[;,]?$|^[A-Za-z_.]+\(\(`)},
	{"a regular expression", lazyRegexp(`^\[\^|^\^.*\$$`)},
	{"a flag or a comment", lazyRegexp(`^--|^//`)},
	{"a validation rule", lazyRegexp(`^(?:[a-z_:\d,]+|[A-Z][a-z]+)(?:\|[\w:,]+)+$`)},
	{"a path or a URL", lazyRegexp(`^(?:\w+:)?[.~]*/[\w./:-]*$|://`)},
	{"a route or a message key", lazyRegexp(`^[A-Za-z][A-Za-z_-]+(?:[./]:?[A-Za-z_-]{2,})+/?$`)},
	{"a host and its port", lazyRegexp(`^(?:[a-z\d.-]+|\[[\da-f:]+\]):\d{2,5}$`)},
	{"a mail address", lazyRegexp(`^[\w.+-]+@[a-z\d.-]+\.[a-z]{2,}$`)},
	{"a version or an IP address", lazyRegexp(`^[\^~v]?\d+(?:\.\d+)+\W*$`)},
	{"a colour", lazyRegexp(`^#(?:[[:xdigit:]]{3,4}){1,2}$`)},
	{"a CSS selector", lazyRegexp(`^[#.][a-z]+(?:[_-]+(?:[a-z]+|\d))+$|^\w*\[[\w-]+=`)},
	{"an algorithm or an encoding", lazyRegexp(`(?i)^(?:utf|sha|md|aes|base|x|ipv|http|oauth|argon|pbkdf|[a-z]*int|float)-?\d{1,3}[a-z]*\d?$`)},
	{"a plain word or a short number", lazyRegexp(`^\W*(?:[A-Z]?[a-z]{0,14}|[A-Z]{0,14}|\d{0,5})\W*$`)},
	{"words about a password", lazyRegexp(`(?i)^(?:\D*(?:pass|pw|secret|token|key|test)\D*|hunter2)$`)},
}

// couldBePassword reports whether a value that is plainly given as a password could be a real one.
func couldBePassword(value string) bool {
	const shortest, longest = 5, 200
	isASCIIAlphanumeric := func(r rune) bool { return r < utf8.RuneSelf && isAlphanumeric(byte(r)) }
	if len(value) < shortest || !strings.ContainsFunc(value, isASCIIAlphanumeric) || hasPlaceholderWord(value) ||
		containsAny(value, " ", "%20") && !isPassphrase(value) {
		return false
	}
	for _, form := range notPasswords {
		if form.pattern().MatchString(firstBytes(value, longest)) {
			return false
		}
	}
	return true
}

// sentenceWords are in nearly every message about a password, and in few passphrases.
var sentenceWords = setOf(`a an and are at be been can cannot did do does empty enter field for from has have
	here if in invalid is it long match may must no not of on or please required short should the this to too
	use user was will with wrong you`)

// isPassphrase tells three or more words in lower case from a sentence. Google's app
// passwords, four groups of four letters, have this form too.
func isPassphrase(value string) bool {
	words := strings.Split(value, " ")
	return len(words) >= 3 && !slices.ContainsFunc(words, func(word string) bool {
		return word == "" || sentenceWords[word] || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != ""
	})
}

var codeWord = lazyRegexp(`^[A-Za-z][a-z]*(?:[_.A-Z][a-z]{2,})*$|^[A-Z_]+$|^[a-z]+[_-][a-z]+$`)

// looksLikeName reports whether a value reads as the name of a field, an icon or an error code.
func looksLikeName(value string) bool { return codeWord().MatchString(value) }

// looksLikeNumberedName also takes a name that ends in one digit, such as saml2 or password1.
func looksLikeNumberedName(value string) bool {
	return looksLikeName(value) || isDigit(value[len(value)-1]) && looksLikeName(value[:len(value)-1])
}

// wordAndNumber is the commonest way to meet a rule for passwords, as in Summer2024.
var wordAndNumber = lazyRegexp(`^[A-Z][a-z]{3,}(?:[A-Z][a-z]+)?\d{2,4}$`)

// looksLikePassword reports whether a value has the form of a password even with no key to say
// so: a word and a number, or letters and digits with a symbol that names do not have.
func looksLikePassword(value string) bool {
	hasSymbol := strings.ContainsAny(value, "!@#$%^&*") && !strings.ContainsAny(value, ` /\:=<>()[]{}|,;`)
	return len(value) >= 8 && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLower) &&
		(hasSymbol && isAlphanumeric(value[0]) && !versioned().MatchString(value) || wordAndNumber().MatchString(value)) &&
		couldBePassword(value)
}

// versioned matches a package with its version, as in react@18 and checkout@v4.
var versioned = lazyRegexp(`^[a-z][a-z.-]*@[v^~]?\d{1,2}(?:\.[\w.-]+)?$`)

// isValueByte reports whether a byte can be in a value that has no quotes of its own.
func isValueByte(b byte) bool { return b > ' ' && b != '"' && b != '\'' && b != '`' && b != '\\' }

// longWordsIn yields each run of value bytes that has at least a given length. It looks at few
// of the bytes of shorter runs, which are most of any text.
func longWordsIn(text string, shortest int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start+shortest <= len(text); {
			gap := start + shortest - 1
			for gap >= start && isValueByte(text[gap]) {
				gap--
			}
			if gap < start {
				gap = skipWhile(text, start+shortest, isValueByte)
				if !yield(start, gap) {
					return
				}
			}
			start = gap + 1
		}
	}
}

// submatches returns what the first group of a pattern matches, wherever that is not empty.
func submatches(text string, pattern lazyPattern) (found []byteRange) {
	for _, m := range pattern().FindAllStringSubmatchIndex(text, -1) {
		if m[3] > m[2] {
			found = append(found, byteRange{m[2], m[3]})
		}
	}
	return found
}

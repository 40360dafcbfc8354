// Random values, such as keys and tokens with no vendor's prefix. A random value is a secret
// if its key has a word for a secret. Otherwise it is taken for an id or a hash.

package main

import (
	"strings"
)

var (
	// checksum is random, and no secret.
	checksum = lazyRegexp(`^(?:sha\d+[-:=]|h1:|md5:|v\d+\.\d+\.)|@(?:sha256:)?[0-9a-f]{40}|^[0-9a-f]+\.\.[0-9a-f]+$`)
	// expression is a call, or has a character class or a template.
	expression = lazyRegexp(`\[\^?\w-\w|\\[dwsxu]|\{[\w.,]*\}|[$#]\{|\{\{|^[A-Za-z_][\w.:]*\([\w.,]*\)[;,]?$`)
	leadingKey = lazyRegexp(`^[\w.-]+[=:]\b`)
	// secretURLStart matches a URL that goes on with a secret. No other part of a URL is a secret.
	secretURLStart = lazyRegexp(`(?i)(?:key|token|secret|sig|auth|pass|code)\w*=$|hook|/bot\d+:$`)
)

// A randomValue is a value that looks random.
type randomValue struct {
	byteRange
	isSecretInURL bool
}

// findRandomValues tries each word between blanks and quotes: first as a whole, since a
// value may hold symbols, and then each run of letters and digits in it. With needsQuotes,
// a word without quotes has to be far more random than any identifier.
func findRandomValues(text string, needsQuotes bool) (values []randomValue) {
	const shortest = 12
	const neverAnIdentifier = 12 // randomness
	for start, end := range longWordsIn(text, shortest) {
		start = skipDiffSign(text, start)
		if byteAt(text, start-1) == '\\' && isByteIn(byteAt(text, start), "nrt") {
			start++
		} else if end-start > 1 && text[end-1] == '.' && byteAt(text, end) <= ' ' {
			end-- // the end of a sentence
		}
		word, wordStart := text[start:end], start
		if len(word) < shortest || !mixesCharacterClasses(word) ||
			strings.ContainsAny(word, "-:=.@") && checksum().MatchString(firstBytes(word, 200)) {
			continue
		}
		isQuoted := byteAt(text, start-1) > ' ' && (byteAt(text, end) == text[start-1] || byteAt(text, end) == '\\')
		isValue, isURL := isQuoted || !needsQuotes, containsAny(word, "://", "#/", ".html") || word[0] == '?'
		if !isQuoted && strings.ContainsAny(word, "=:") {
			start += len(leadingKey().FindString(firstBytes(word, 80)))
		}
		if whole := text[start:end]; isValue && !isURL && len(whole) >= shortest && isRandomAsAWhole(whole) {
			values = append(values, randomValue{byteRange: byteRange{start, end}})
			continue
		}
		for from, to := range wordsIn(word, func(b byte) bool { return isKeyByte(b) || !isURL && isByteIn(b, "+/") }) {
			run := word[from:to]
			switch {
			case len(run) < shortest || !looksRandom(run) || isJoinedWords(run):
			case isURL && !secretURLStart().MatchString(word[max(from-80, 0):from]):
			case isURL || isValue || randomness(run) >= neverAnIdentifier && !strings.HasPrefix(run, "0x"):
				values = append(values, randomValue{byteRange{wordStart + from, wordStart + to}, isURL})
			}
		}
	}
	return values
}

func isRandomAsAWhole(word string) bool {
	return !strings.ContainsAny(word, "<>;,") && word[0] != '/' && looksRandom(word) && !isJoinedWords(word) &&
		!(strings.ContainsAny(word, `[\{(`) && expression().MatchString(firstBytes(word, 200)))
}

// shortParts matches a name or a path in lower case whose parts are short, such as h264_v4l2m2m.
var shortParts = lazyRegexp(`^[a-z\d]{0,7}(?:[._/-]+(?:[a-z\d]{1,7}|[a-z]+))+$`)

func isJoinedWords(word string) bool { return len(word) < 200 && shortParts().MatchString(word) }

// mixesCharacterClasses is a quick test that spares most long words the slower ones.
func mixesCharacterClasses(word string) bool {
	changes := 0
	for i := 1; i < len(word) && changes < 3; i++ {
		a, b := asciiClasses[word[i-1]], asciiClasses[word[i]]
		if a != notInWord && b != notInWord && (a == digit) != (b == digit) || a == lower && b == upper {
			changes++
		}
	}
	return changes >= 3
}

// randomValuesWithSecretKeys returns the values whose key, on their own line or on the line
// above, has a word for a secret.
func randomValuesWithSecretKeys(text string, values []randomValue) (found []byteRange) {
	for i, value := range values {
		above, before, after := surroundings(text, value, values[max(i-4, 0):min(i+5, len(values))])
		// A hunk's header repeats a line from further up, without the key that stood above it.
		isUnknown := strings.Contains(before, "@@ ")
		if value.isSecretInURL || isUnknown || followsLoginFlag(before) || mentionsSecret(before) ||
			mentionsSecret(trailingKey().FindString(after)) ||
			mentionsSecret(above) && leadsIntoNextLine(above, before) {
			found = append(found, value.byteRange)
		}
	}
	return found
}

// innerComment matches a comment in the middle of a line, such as a file's name in an Xcode project.
var innerComment = lazyRegexp(`(\S| {12}) +/\*.*?\*/`)

// trailingKey matches the ways in which a key follows its value: in a comment, or in an attribute.
var trailingKey = lazyRegexp(`^\W{0,3}\s+(?:#|//|--|(?i:key|name)=).*`)

// surroundings returns the line above a value, and its own line before and after it. The
// random values nearby are left out, because a random value may hold any word by chance.
func surroundings(text string, value randomValue, nearby []randomValue) (above, before, after string) {
	const reach = 160 // bytes; on a longer line, words further away are about other values
	from, to := max(value.start-reach, 0), min(value.end+reach, len(text))
	window := []byte(text[from:to])
	for _, other := range nearby {
		for at := max(other.start, from); at < min(other.end, to); at++ {
			window[at-from] = ' '
		}
	}
	earlier := innerComment().ReplaceAllString(string(window[:value.start-from]), "$1")
	before = afterLast(earlier, '\n')
	above = afterLast(strings.TrimSuffix(earlier[:len(earlier)-len(before)], "\n"), '\n')
	return above, before, firstLine(string(window[value.end-from:]))
}

func followsLoginFlag(before string) bool { return containsAny(" "+before, " -u", " -p") }

// leadsIntoNextLine reports whether a value belongs to a key on the line above. It does if its
// own line gives it no name, or if the line above is a comment or opens a block.
func leadsIntoNextLine(above, before string) bool {
	above = strings.TrimSpace(above)
	ownName := strings.ToLower(strings.TrimFunc(before, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) }))
	opensBlock := strings.ContainsAny(lastBytes(above, 1), ":={[(]>") && !strings.Contains(above, ")")
	return len(ownName) <= 1 || isWordIn(ownName, "value default string") || opensBlock || hasAnyPrefix(above, "#", "//", "/*", "<!--")
}

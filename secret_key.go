// Keys: the names that values are given to. A key says whether its value is a password,
// another secret, or neither.

package main

import (
	"slices"
	"strings"
)

var (
	// passwordEndings end the key of a password. Any value of such a key may be a secret.
	passwordEndings = strings.Fields("password passwd passphrase pass pwd pw psk secret secretkey")
	// passwordStems are parts of which every such key has at least one.
	passwordStems = strings.Fields("pass pw psk secret")
	// deploymentStages may follow the ending, as in DB_PASSWORD_PROD.
	deploymentStages = setOf("prod production live staging stage dev admin root")
	// falseEndings end as a password's key does, and mean something else.
	falseEndings = strings.Fields("bypass compass surpass oldpwd proxypass cgipass grpcpass renderpass firstpass secondpass")
	// aboutPassword open a key whose value is about a password, such as the name of an icon,
	// of a page or of a stored secret.
	aboutPassword = setOf("show hide toggle forgot forget reset change existing has is use invalid image")
)

// namesPassword reports whether a key's value is a password, as with DB_PW, jwt_secret and
// spring.datasource.password.
func namesPassword(key string) bool {
	words := splitIdentifier(strings.ReplaceAll(afterLast(key, '.'), "-", "_"))
	for len(words) > 1 && (deploymentStages[lastItem(words)] || isDigit(lastItem(words)[0])) {
		words = words[:len(words)-1]
	}
	name := strings.Join(words, "")
	hasEnding := func(ending string) bool { return strings.HasSuffix(name, ending) }
	return slices.ContainsFunc(passwordEndings, hasEnding) && !slices.ContainsFunc(falseEndings, hasEnding) &&
		!aboutPassword[words[0]] && key != "Dir.pwd"
}

var (
	// secretWords say that a random value is a secret, and no mere id.
	secretWords = setOf(`pass pw authorization authorisation cred creds
		credential credentials bearer salt cookie identified secure`)
	// secretEndings say so too, also at the end of a longer word such as apikey.
	secretEndings = strings.Fields("key token secret password passwd passphrase pwd auth login")
	// secretStems are parts of which every such word has at least one.
	secretStems = strings.Fields("key token secret pass pw auth cred")
	// publicWords take the secret out of the rest of their name, as in PublicKeyToken.
	publicWords = setOf("public pub publishable primary foreign cache idempotency websocket")
)

// mentionsSecret reports whether any name in a text has a word for a secret.
func mentionsSecret(text string) bool {
	for start, end := range wordsIn(text, isKeyByte) {
		for _, word := range splitIdentifier(text[start:end]) {
			if publicWords[word] {
				break
			}
			hasEnding := func(ending string) bool { return strings.HasSuffix(strings.TrimSuffix(word, "s"), ending) }
			if secretWords[word] || slices.ContainsFunc(secretEndings, hasEnding) {
				return true
			}
		}
	}
	return false
}

// A stemMatch is a place where one of a stemFinder's stems occurs, in any case.
type stemMatch struct {
	at   int
	stem string
}

// A stemFinder finds a few short stems in one pass over a text. It lists each stem under its
// first three letters.
type stemFinder struct {
	byTrigram [1 << 15]uint8 // an index into lists, or 0
	lists     [][]string
}

func newStemFinder(stems []string) *stemFinder {
	f := &stemFinder{lists: make([][]string, 1)}
	for _, stem := range slices.Compact(slices.Sorted(slices.Values(stems))) {
		for third := range byte(32) {
			if len(stem) > 2 && third != stem[2]&31 {
				continue
			}
			list := &f.byTrigram[int(stem[0]&31)<<10|int(stem[1]&31)<<5|int(third)]
			if *list == 0 {
				*list, f.lists = uint8(len(f.lists)), append(f.lists, nil)
			}
			f.lists[*list] = append(f.lists[*list], stem)
		}
	}
	return f
}

func (f *stemFinder) find(text string) (matches []stemMatch) {
	trigram := 0 // five bits of each of the last three bytes, which drops their case
	for i := range len(text) {
		trigram = (trigram<<5 | int(text[i]&31)) & (1<<15 - 1)
		if list := f.byTrigram[trigram]; list != 0 && i >= 2 {
			for _, stem := range f.lists[list] {
				if strings.EqualFold(firstBytes(text[i-2:], len(stem)), stem) {
					matches = append(matches, stemMatch{i - 2, stem})
				}
			}
		}
	}
	return matches
}

// keysWith returns the keys around the matches of some stems. A key is a name with any dots
// and dashes in it. A name after the next dot is no part of it, as in password.equals.
func keysWith(text string, matches []stemMatch, stems []string) (keys []byteRange) {
	const longestKey = 100
	done := 0
	for _, m := range matches {
		if m.at < done || !slices.Contains(stems, m.stem) {
			continue
		}
		start, end := m.at, skipWhile(text, m.at, isKeyByte)
		for start > done && (isKeyByte(text[start-1]) || text[start-1] == '.') {
			start--
		}
		if end-start <= longestKey {
			keys = append(keys, byteRange{start, end})
		}
		done = end
	}
	return keys
}

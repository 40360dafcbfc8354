// Keys: the names that values are given to. A key says whether its value is a password,
// another secret, or neither.

package main

import (
	"iter"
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
	words := partsOf(strings.ReplaceAll(afterLast(key, '.'), "-", "_"))
	for len(words) > 1 && (deploymentStages[final(words)] || isDigit(final(words)[0])) {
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
		for _, word := range partsOf(text[start:end]) {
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

// keysWith yields the keys that hold any of some stems, in the order of the text. The text
// must be in lower case. A key is a name with any dots and dashes in it.
func keysWith(lowerText string, stems []string) iter.Seq[byteRange] {
	const longestKey = 100
	isInKey := func(b byte) bool { return isKeyByte(b) || b == '.' }
	return func(yield func(byteRange) bool) {
		next := make([]int, len(stems)) // where each stem occurs next
		for from := 0; ; {
			for i, stem := range stems {
				if next[i] <= from {
					next[i] = indexFrom(lowerText, stem, from)
				}
			}
			start := slices.Min(next)
			if start == len(lowerText) {
				return
			}
			// What follows a dot is a member of the key, as in password.equals.
			end := skipWhile(lowerText, start, isKeyByte)
			for start > from && isInKey(lowerText[start-1]) {
				start--
			}
			if end-start <= longestKey && !yield(byteRange{start, end}) {
				return
			}
			from = end
		}
	}
}

// asciiLower returns a text in lower case with every byte still at its offset.
func asciiLower(text string) string {
	lowered := []byte(text)
	for i, b := range lowered {
		if b-'A' < 26 {
			lowered[i] = b + 'a' - 'A'
		}
	}
	return string(lowered)
}

// What makes a file a secret: its name, or a private key or well-known token in
// it. A false alarm costs the user a source file, so a marker alone, or a
// placeholder, is none.

package main

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A tokenShape is a vendor's prefixes, and how many characters follow one.
type tokenShape struct {
	prefixes    string
	least, most int
}

var tokenShapes = []tokenShape{
	{"ghp_ gho_ ghu_ ghs_ ghr_ npm_", 36, 76},
	{"github_pat_", 70, 100},
	{"glpat- glrt-", 20, 80},
	{"xoxa- xoxb- xoxp- xoxr- xoxs- xapp-", 30, 140},
	{"AKIA ASIA", 16, 16},
	{"AIza", 35, 35},
	{"GOCSPX-", 28, 28},
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1-", 40, 240},
	{"sk-", 48, 48},
	{"sk_live_ rk_live_ whsec_", 24, 120},
	{"pypi-AgE", 50, 400},
	{"hf_", 34, 34},
	{"gsk_", 52, 52},
	{"xai-", 80, 80},
	{"dop_v1_", 64, 64},
	{"shpat_ shpss_", 32, 32},
	{"AGE-SECRET-KEY-1", 58, 58},
}

// shapesByStart has one shape for each prefix, under its first three bytes.
var shapesByStart = sync.OnceValue(func() map[[3]byte][]tokenShape {
	shapes := map[[3]byte][]tokenShape{}
	for _, shape := range tokenShapes {
		for _, prefix := range strings.Fields(shape.prefixes) {
			start := [3]byte([]byte(prefix))
			shapes[start] = append(shapes[start], tokenShape{prefix, shape.least, shape.most})
		}
	}
	return shapes
})

var (
	// keyBody follows the words PRIVATE KEY: the rest of the marker, any headers,
	// and a line of base64, perhaps inside the string literals of some language.
	keyBody = lazyRegexp(`^(?: BLOCK)?-{4,5}(?:\\+[rn]|\W|[\w-]+: [^\n\\]*)+([A-Za-z\d+/]{40})`)
	// puttyBody follows the words Private-Lines.
	puttyBody   = lazyRegexp(`^: \d+\s+([A-Za-z\d+/]{40})`)
	placeholder = lazyRegexp(`(?i)example|your|xxxx|abcdefg|abc123|def456|1234567|dummy|placeholder|redacted`)
)

// keyReach is how far a key's body may be from the start of its marker.
const keyReach = 512

func holdsCredential(text []byte) bool {
	return holdsKey(text, "PRIVATE KEY", keyBody) || holdsKey(text, "Private-Lines", puttyBody) ||
		holdsToken(text)
}

func holdsKey(text []byte, marker string, body func() *regexp.Regexp) bool {
	for {
		at := bytes.Index(text, []byte(marker))
		if at < 0 {
			return false
		}
		isEnd := bytes.Contains(text[max(at-20, 0):at], []byte("-END "))
		text = text[at+len(marker):]
		if m := body().FindSubmatch(first(text, keyReach)); m != nil && !isEnd && looksRandom(m[1]) {
			return true
		}
	}
}

var inToken = func() (in [256]bool) {
	for b := range in {
		in[b] = asciiClasses[b] != notInWord || b == '_' || b == '-'
	}
	return in
}()

// holdsToken looks only at long runs of the characters of tokens. It finds them
// from their ends, so that it passes over most bytes unseen.
func holdsToken(text []byte) bool {
	const shortest = 20
	for start := 0; start+shortest <= len(text); {
		i := start + shortest - 1
		for i >= start && inToken[text[i]] {
			i--
		}
		if i >= start {
			start = i + 1
			continue
		}
		end := skipWhile(text, start+shortest, func(b byte) bool { return inToken[b] })
		for at := start; at+shortest <= end; at++ {
			afterEscape := at == start+1 && start > 0 && text[start-1] == '\\'
			if (at == start || afterEscape || asciiClasses[text[at-1]] == notInWord) &&
				isToken(text[at:end]) {
				return true
			}
		}
		start = end
	}
	return false
}

func isToken(run []byte) bool {
	return slices.ContainsFunc(shapesByStart()[[3]byte(run)], func(shape tokenShape) bool {
		body, ok := bytes.CutPrefix(run, []byte(shape.prefixes))
		return ok && shape.least <= len(body) && len(body) <= shape.most && looksRandom(body)
	})
}

// looksRandom tells a credential from a placeholder or a name made of words.
func looksRandom(body []byte) bool {
	distinct := map[byte]bool{}
	separators := 0
	for _, b := range body {
		distinct[b] = true
		if b == '_' || b == '-' {
			separators++
		}
	}
	isName := separators > 2 && !bytes.ContainsAny(body, "0123456789")
	return len(distinct) >= 8 && !isName && !placeholder().Match(body)
}

// copyMark is what people and file managers add to the name of a copy, at its
// end or before its extension.
var copyMark = lazyRegexp(`(?i)^copy of |(?:~|(?: -)? copy(?: \d+)?| ?\(\d+\)| \d+|[._-]\d[\d_-]*|` +
	`[._-](?:bak|backup|old|orig|save|copy|tmp|txt))+(\.\w+)?$`)

// hasSecretName takes "tls.key.bak" and "credentials (1).json" for what they were.
func hasSecretName(e *Entry) bool {
	if e.kinds&kindSecret != 0 {
		return true
	}
	if e.kinds&kindCode != 0 { // most files, and the expression is slow
		return false
	}
	dir, name := path.Split(e.below())
	original := copyMark().ReplaceAllString(name, "$1")
	return original != name && kindsByName(dir+original, false, 0, kindSecret) != 0
}

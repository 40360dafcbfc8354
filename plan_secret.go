// Which files are secrets: by a name, a copy's name, or what they hold.

package main

import (
	"path"
	"strings"
)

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

// markSecrets marks the files that have a secret's name, a credential in them,
// or the same bytes as one with such a name.
func markSecrets(files []*file) {
	const tooShort = 16 // for equal contents to mean a copy
	copies := map[uint64]bool{}
	for _, f := range files {
		f.secret = f.holdsCredential
		if hasSecretName(f.Entry) {
			f.secret = true
			copies[f.fingerprint] = f.Bytes >= tooShort
		}
	}
	for _, f := range files {
		isTemplate := strings.Contains(f.Path, "example") || strings.Contains(f.Path, "sample")
		f.secret = f.secret || copies[f.fingerprint] && !isTemplate
	}
}

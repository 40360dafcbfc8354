// Files that are secret by name, such as .env and id_rsa. The names are in kindTable.

package main

import (
	"path"
	"path/filepath"
	"strings"
)

// copyMark matches what people, editors and file managers add to the name of a copy: before
// the name, at its end, or before its extension.
var copyMark = lazyRegexp(`(?i)^copy of |^#|(?:[~#]|(?: -)? copy(?: \d+)?| ?\(\d+\)| \d+|[._-]\d[\d_-]*|` +
	`[._-](?:bak|backup|old|orig|save|copy|tmp|txt))+(\.\w+)?$`)

// hasSecretName reports whether a file is secret by its name, or is named as a copy of such a
// file, as "tls.key.bak" and "credentials (1).json" are.
func hasSecretName(name string, kinds kind) bool {
	if kinds&(kindSecret|kindCode) != 0 { // most files are code, and the expression is slow
		return kinds&kindSecret != 0
	}
	dir, name := path.Split(name)
	original := copyMark().ReplaceAllString(name, "$1")
	return original != name && kindsOfName(dir+original)&kindSecret != 0
}

// isSecretFile judges an entry by its reported path and by its real path, because
// .kube/config is just as secret from inside .kube or through a link. Only an entry at the top
// of its target needs the real path: no pattern looks further up than a file's own directory.
func isSecretFile(e *Entry) bool {
	if hasSecretName(e.relPath(), e.kinds) {
		return true
	}
	if e.target.isStdin || strings.Contains(e.relPath(), "/") {
		return false
	}
	real := filepath.ToSlash(e.target.real)
	if !e.target.isFile {
		real = path.Join(real, e.relPath())
	}
	return hasSecretName(real, kindsOfName(real))
}

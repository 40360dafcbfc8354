// Turning what people type for --exclude, --keep and --limit into gitignore patterns.

package main

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// asPattern turns an argument into a gitignore pattern. A path copied from a
// report means that entry, whatever brackets, stars or escapes are in it.
func asPattern(arg string, paths []string) string {
	if os.IsPathSeparator('\\') {
		arg = withSlashes(arg, paths)
	}
	for _, sign := range []string{"", "!"} {
		if name, ok := strings.CutPrefix(unescape(arg), sign); ok && isEntry(name, paths) {
			return sign + quotePattern(name)
		}
	}
	// In a pattern a doubled backslash stays as it is.
	return unescape(strings.ReplaceAll(arg, `\\`, `\\\\`))
}

// windowsSeparator matches a backslash that is no escape: what follows it needs none in a Windows name.
var windowsSeparator = lazyRegexp(`\\([^[\]#! ]|$)`)

// withSlashes reads src\a.ts and src\*.ts as Windows users mean them.
func withSlashes(arg string, paths []string) string {
	if slashed := strings.ReplaceAll(arg, `\`, "/"); isEntry(strings.TrimPrefix(slashed, "!"), paths) {
		return slashed
	}
	return windowsSeparator().ReplaceAllString(arg, "/$1")
}

// isEntry reports whether something exists under the name that a report gives it.
func isEntry(name string, paths []string) bool {
	switch {
	case name == "":
		return false
	case len(paths) == 1:
		return exists(paths[0]+"/"+name) || path.Clean("/"+name) == "/"+filepath.Base(paths[0])
	}
	return exists("./"+name) || len(paths) > 1 && exists(name)
}

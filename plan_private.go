// Which files are private: by their names, and by the user's own git configuration.

package main

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// copyMark is what people, editors and file managers add to the name of a copy: before
// it, at its end or before its extension.
var copyMark = lazyRegexp(`(?i)^copy of |^#|(?:[~#]|(?: -)? copy(?: \d+)?| ?\(\d+\)| \d+|[._-]\d[\d_-]*|` +
	`[._-](?:bak|backup|old|orig|save|copy|tmp|txt))+(\.\w+)?$`)

// hasSecretName takes "tls.key.bak" and "credentials (1).json" for what they were.
func hasSecretName(name string, kinds kind) bool {
	if kinds&(kindSecret|kindCode) != 0 { // most files are code, and the expression is slow
		return kinds&kindSecret != 0
	}
	dir, name := path.Split(name)
	original := copyMark().ReplaceAllString(name, "$1")
	return original != name && kindsOfName(dir+original)&kindSecret != 0
}

// isSecretFile also judges the real path, since .kube/config is no less secret from
// inside .kube, or through a link. No pattern looks further up than a file's directory.
func isSecretFile(e *Entry) bool {
	if hasSecretName(e.below(), e.kinds) {
		return true
	}
	if e.from.isStdin || strings.Contains(e.below(), "/") {
		return false
	}
	real := filepath.ToSlash(e.from.real)
	if !e.from.isFile {
		real = path.Join(real, e.below())
	}
	return hasSecretName(real, kindsOfName(real))
}

// kindsOfPath returns the kinds that its names give a file which is not on disk.
func kindsOfPath(name string) (kinds kind) {
	const longest = 1000
	name = strings.TrimLeft(lastOf(name, longest), "/")
	for i := range len(name) {
		if name[i] == '/' {
			kinds = kindsByName(name[:i], true, kinds, allKinds)
		}
	}
	return kindsByName(name, false, kinds, allKinds)
}

// otherStores hold what .git does, for other version control.
var otherStores = []string{".hg", ".svn", ".bzr", ".jj"}

// userExcludes adds the user's own ignore file to a repository's. Git takes its name
// from the last configuration that gives one.
func userExcludes(checkout string) []string {
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config"))
	configs := []string{xdg + "/git/config", expandHome("~/.gitconfig")}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		configs = []string{global}
	}
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		configs = slices.Insert(configs, 0, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	files := []string{xdg + "/git/ignore"}
	for _, config := range append(configs, commonDir(checkout)+"/config") {
		files = excludesAfter(config, checkout, files, 3)
	}
	return append(files, repositoryExcludes(checkout)...)
}

// configLine has a section's name, a key and its value, or both.
var configLine = lazyRegexp(`(?m)^[ \t]*(?:\[([\w.]+)[^\]\n]*\])?[ \t]*(?:(\w+)[ \t]*=[ \t]*(?:"(.*)"|([^#;\r\n]*)))?`)

// excludesAfter returns the ignore files in force after a configuration, with so many
// levels of what it includes. A condition is not judged: its file applies as well.
func excludesAfter(config, checkout string, files []string, levels int) []string {
	text, _ := readText(config)
	section := ""
	for _, m := range configLine().FindAllStringSubmatch(text, -1) {
		section = cmp.Or(m[1], section)
		name := expandHome(strings.TrimSpace(m[3] + m[4]))
		switch key := strings.ToLower(section + "." + m[2]); {
		case key == "core.excludesfile":
			files = []string{pathFrom(checkout, name)}
		case key == "include.path" && levels > 0:
			files = excludesAfter(pathFrom(filepath.Dir(config), name), checkout, files, levels-1)
		case key == "includeif.path" && levels > 0:
			files = append(files, excludesAfter(pathFrom(filepath.Dir(config), name), checkout, nil, levels-1)...)
		}
	}
	return files
}

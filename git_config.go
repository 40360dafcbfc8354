// The settings of git that decide what a search or a plan leaves out.

package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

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

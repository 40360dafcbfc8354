// Searches Codex's TOML files for a few keys. There is no TOML parser here, so a config.toml that
// changes what Codex loads is reported as not measured.

package main

import (
	"cmp"
	"path/filepath"
	"strings"
)

// codexContextKeys are the keys and tables of config.toml that change what Codex loads.
var codexContextKeys = []string{
	"developer_instructions",
	"features",
	"mcp_servers",
	"model_context_window",
	"model_instructions_file",
	"project_doc_fallback_filenames",
	"project_doc_max_bytes",
	"project_root_markers",
	`skills\.config`, // each key is a regular expression
}

const (
	tomlKeyStart       = `(?m)^[ \t]*\[*[ \t]*"?` // the start of a line, with any table brackets and quote
	tomlKeyEnd         = `"?[ \t]*[=.\]]`         // a value, a subkey or the end of a table's name follows
	codexProfilePrefix = `(?:profiles\.\S+?\.)?`
)

var (
	// codexContextKey captures any of the codexContextKeys, at the top level or in a profile.
	codexContextKey = lazyRegexp(tomlKeyStart + codexProfilePrefix +
		`(` + strings.Join(codexContextKeys, "|") + `)` + tomlKeyEnd)
	// codexFileKey captures a key that names instruction files, and its value: a list or the rest of the line.
	codexFileKey = lazyRegexp(`(?m)^[^#\n]*\b(model_instructions_file|project_doc_fallback_filenames)"?` +
		`[ \t]*=[ \t]*(\[[^\]]*\]|.*)`)
	// tomlQuoted captures the text in double quotes, or the text in single quotes.
	tomlQuoted = lazyRegexp(`"([^"\n]+)"|'([^'\n]+)'`)
	// tomlStringPair captures a key, and then its string in triple, double or single quotes.
	tomlStringPair = lazyRegexp(`(?m)^(\w+) *= *(?:"""((?s:.*?))"""|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`)
)

// checkCodexConfig reports a config.toml as not measured if it sets any of the codexContextKeys.
func checkCodexConfig(r *sessionReader, configFile string) {
	text, _ := r.read(configFile)
	keys := map[string]bool{}
	for _, match := range codexContextKey().FindAllStringSubmatch(text, -1) {
		keys[match[1]] = true
	}
	if len(keys) == 0 {
		return
	}
	// The size includes the files that the configuration names, since they can grow while it does not.
	size := sizeOnDisk(append(codexNamedFiles(r, configFile, text), configFile)...)
	r.notMeasured(r.displayPath(configFile), size,
		"sets "+joinFirst(sortedKeys(keys), len(keys))+", which changes what loads and is not read")
}

// codexNamedFiles returns the existing instruction files that the text of a config.toml names.
func codexNamedFiles(r *sessionReader, configFile, text string) (files []string) {
	for _, match := range codexFileKey().FindAllStringSubmatch(text, -1) {
		key, value := match[1], match[2]
		dirs := []string{filepath.Dir(configFile)}
		if key == "project_doc_fallback_filenames" {
			dirs = r.projectDirs()
		}
		for _, quoted := range tomlQuoted().FindAllStringSubmatch(value, -1) {
			name := expandHome(cmp.Or(quoted[1], quoted[2]))
			for _, dir := range dirs {
				files = append(files, pathFrom(dir, name))
			}
		}
	}
	return filter(files, isFile)
}

// tomlString returns the first string that is assigned to a key, or "".
func tomlString(text, key string) string {
	for _, match := range tomlStringPair().FindAllStringSubmatch(text, -1) {
		if match[1] == key {
			return strings.TrimSpace(cmp.Or(match[2], match[3], match[4]))
		}
	}
	return ""
}

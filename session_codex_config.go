// Codex's TOML files.

package main

import (
	"path/filepath"
	"strings"
)

var (
	codexKey = lazyRegexp(`(?m)^[ \t]*\[*[ \t]*"?(?:profiles\.\S+?\.)?(mcp_servers|project_doc_max_bytes|` +
		`project_doc_fallback_filenames|project_root_markers|developer_instructions|` +
		`model_instructions_file|model_context_window|skills\.config|features)"?[ \t]*[=.\]]`)
	tomlPair = lazyRegexp(`(?m)^(\w+) *= *(?:"""((?s:.*?))"""|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`)
)

// noteCodexKeys names the keys in a config.toml that change what loads. It is not parsed.
func noteCodexKeys(r *sessionReader, file string) {
	text, _ := r.read(file)
	keys := map[string]string{}
	for _, m := range codexKey().FindAllStringSubmatch(text, -1) {
		keys[m[1]] = m[1]
	}
	if len(keys) > 0 {
		r.notMeasured(r.displayPath(file), sizeOnDisk(append(codexNamedFiles(r, file, text), file)...),
			"sets "+joinFirst(inOrder(keys), len(keys))+", which changes what loads and is not read")
	}
}

var (
	codexFileKey = lazyRegexp(`(?m)^[^#\n]*\b(model_instructions_file|project_doc_fallback_filenames)"?` +
		`[ \t]*=[ \t]*(\[[^\]]*\]|.*)`)
	tomlQuoted = lazyRegexp(`"([^"\n]+)"|'([^'\n]+)'`)
)

// codexNamedFiles returns the instruction files that a config.toml names, which can grow
// while the config.toml stays as it is.
func codexNamedFiles(r *sessionReader, config, text string) (files []string) {
	for _, pair := range codexFileKey().FindAllStringSubmatch(text, -1) {
		dirs := []string{filepath.Dir(config)}
		if pair[1] == "project_doc_fallback_filenames" {
			dirs = r.dirsFrom(r.root)
		}
		for _, quoted := range tomlQuoted().FindAllStringSubmatch(pair[2], -1) {
			for _, dir := range dirs {
				files = append(files, pathFrom(dir, expandHome(quoted[1]+quoted[2])))
			}
		}
	}
	return filter(files, isFile)
}

// tomlString returns the first string that a line gives a key.
func tomlString(text, key string) string {
	for _, m := range tomlPair().FindAllStringSubmatch(text, -1) {
		if m[1] == key {
			return strings.TrimSpace(m[2] + m[3] + m[4])
		}
	}
	return ""
}

// Claude Code's settings.

package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// claudeSettings are those of Claude Code's that change what it loads.
type claudeSettings struct {
	EnabledPlugins                   map[string]any // true, or a list of versions
	SkillOverrides                   map[string]string
	SkillListingBudgetFraction       float64
	SkillListingMaxDescChars         int
	OutputStyle, AutoMemoryDirectory string
	AutoMemoryEnabled                any // nil unless it is set
	Env                              map[string]json.RawMessage

	ClaudeMdExcludes, DisabledMcpjsonServers layeredList
	Permissions                              struct{ Deny layeredList }
}

// A layeredList adds up over the files of settings.
type layeredList []string

func (l *layeredList) UnmarshalJSON(data []byte) error {
	var layer []string
	err := json.Unmarshal(data, &layer)
	*l = append(*l, layer...)
	return err
}

// readSettings merges the user's with those of the starting directory. Of a parent
// directory's, only the local ones at the repository's top apply.
func readSettings(r *sessionReader) *claudeSettings {
	set := &claudeSettings{}
	for _, file := range slices.Concat(pathsUnder("settings.json settings.local.json", claudeHome(r)),
		pathsUnder(".claude/settings.json", r.dir), pathsUnder(".claude/settings.local.json", r.root, r.dir)) {
		r.readConfig(file, set)
	}
	return set
}

// env returns one of the settings' own, or else of the environment.
func (s *claudeSettings) env(name string) string {
	return cmp.Or(strings.Trim(string(s.Env[name]), `"`), os.Getenv(name))
}

var braces = lazyRegexp(`\{([^{}]*,[^{}]*)\}`)

// excluded returns claudeMdExcludes as patterns. They are globs with braces, on
// absolute paths, so a bare name matches nothing.
func (s *claudeSettings) excluded() *patternSet {
	const mostExpansions = 10_000
	var patterns []string
	globs := slices.Clone(s.ClaudeMdExcludes)
	for i := 0; i < len(globs); i++ {
		glob := globs[i]
		if at := braces().FindStringSubmatchIndex(glob); at != nil && len(globs) < mostExpansions {
			for choice := range strings.SplitSeq(glob[at[2]:at[3]], ",") {
				globs = append(globs, glob[:at[0]]+choice+glob[at[1]:])
			}
		} else if strings.HasPrefix(glob, "**") || filepath.IsAbs(glob) {
			patterns = append(patterns, "/"+strings.TrimPrefix(glob, "/"))
		}
	}
	return compilePatterns(patterns)
}

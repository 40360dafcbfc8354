// Finds Claude Code's configuration directories, and reads its settings.

package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// claudeUserDir returns the user's own .claude directory, or "" without --user.
func claudeUserDir(r *sessionReader) string { return r.userDir("CLAUDE_CONFIG_DIR", ".claude") }

// claudeConfigDirs returns the .claude directories that exist: first the user's, and then the
// project's from the repository's root down.
func claudeConfigDirs(r *sessionReader) []string {
	dirs := r.inProjectDirs(".claude")
	userDir := claudeUserDir(r)
	if userDir != "" && !slices.Contains(dirs, userDir) {
		dirs = slices.Insert(dirs, 0, userDir)
	}
	return filter(dirs, func(dir string) bool { return r.resolve(dir) != "" })
}

// claudeSettings holds the keys of settings.json that change what Claude Code loads.
type claudeSettings struct {
	EnabledPlugins             map[string]toggle // by "plugin@marketplace"
	SkillOverrides             map[string]string
	SkillListingBudgetFraction float64
	SkillListingMaxDescChars   int
	OutputStyle                string
	AutoMemoryDirectory        string
	AutoMemoryEnabled          toggle
	Env                        map[string]json.RawMessage
	ClaudeMdExcludes           mergedList
	DisabledMcpjsonServers     mergedList
	Permissions                struct{ Deny mergedList }
}

// A mergedList is a list that each settings file adds to, instead of replacing it.
type mergedList []string

func (l *mergedList) UnmarshalJSON(data []byte) error {
	var values []string
	err := json.Unmarshal(data, &values)
	*l = append(*l, values...)
	return err
}

// readClaudeSettings merges the user's settings with the starting directory's. Later files override
// earlier files. Parent directories add nothing, except for settings.local.json at the repository's root.
func readClaudeSettings(r *sessionReader) *claudeSettings {
	files := slices.Concat(
		pathsUnder("settings.json settings.local.json", claudeUserDir(r)),
		pathsUnder(".claude/settings.json", r.dir),
		pathsUnder(".claude/settings.local.json", r.root, r.dir),
	)
	settings := &claudeSettings{}
	for _, file := range files {
		readConfig(r, file, settings)
	}
	return settings
}

// env returns an environment variable. A value in the settings overrides the real environment.
func (s *claudeSettings) env(name string) string {
	return cmp.Or(strings.Trim(string(s.Env[name]), `"`), os.Getenv(name))
}

// braceChoices matches an innermost {a,b} in a glob, and captures the choices.
var braceChoices = lazyRegexp(`\{([^{}]*,[^{}]*)\}`)

// excludedFiles compiles claudeMdExcludes. Its globs may have braces. They are matched against
// absolute paths, so a glob that is only a file name matches nothing.
func (s *claudeSettings) excludedFiles() *patternSet {
	const maxExpansions = 10_000
	var patterns []string
	queue := slices.Clone(s.ClaudeMdExcludes)
	for i := 0; i < len(queue); i++ {
		glob := queue[i]
		braces := braceChoices().FindStringSubmatchIndex(glob)
		if braces != nil && len(queue) < maxExpansions {
			before, choices, after := glob[:braces[0]], glob[braces[2]:braces[3]], glob[braces[1]:]
			for choice := range strings.SplitSeq(choices, ",") {
				queue = append(queue, before+choice+after)
			}
		} else if strings.HasPrefix(glob, "**") || filepath.IsAbs(glob) {
			patterns = append(patterns, "/"+strings.TrimPrefix(glob, "/"))
		}
	}
	return compilePatterns(patterns)
}

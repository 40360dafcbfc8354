// The table of flags. Parsing, help and the MCP tools all read it.

package main

// An option is a flag. Its set function runs once the paths are known.
type option struct {
	name     string
	value    string // what help calls its value; "" if it takes none
	commands string // that take it, separated by blanks
	help     string
	set      func(value string) error
}

// The groups of commands that share flags.
const (
	scans   = "find budget plan"
	counts  = "find budget plan session"
	gates   = "budget session"
	reports = "budget plan session"
)

// optionsOf returns every flag, each set up to fill in the request.
func optionsOf(r *request) []option {
	return []option{
		{"budget", "N", counts,
			"tokens to fit in, such as 128000, 128k or 1.5m",
			countFlag(&r.Budget)},
		{"format", "FORM", reports, "text (the default) or json. budget and session also take markdown",
			r.setFormat},
		{"json", "", counts, "print JSON",
			func(string) error { return r.setFormat("json") }},
		{"model", "NAME", counts,
			"count as this model does: opus, sonnet-4.6, gpt-5.5, gemini",
			r.setModel},
		{"estimator", "NAME", reports,
			"count this way, whatever the model: " + estimatorChoices(),
			r.setEstimator},
		{"scale", "F", reports, "multiply each estimate by 0.1 to 10", r.setScale},
		{"strict", "", reports, "exit 2 if the total is incomplete or nothing was counted",
			boolFlag(&r.strict)},

		{"need", "WORDS", "plan", "the task to keep files for: words, a name, or a location such as cart.py:88",
			r.setQuery},
		{"need-from", "FILE", "plan",
			"read the task from a file, or - for standard input: an issue, a failed build's log, or a diff",
			stringFlag(&r.queryFile)},
		{"keep", "PATTERN", "plan", "always keep the files that match (repeatable)", r.addKeep},
		{"emit", "FORM", "plan",
			"in place of the report, print gitignore patterns (ignore), the kept paths (files), or the best parts of the code (text)",
			r.setEmit},
		{"limit", "PATTERN=N", "budget", "a separate budget for the files that match (repeatable)", r.addLimit},
		{"limits-from", "FILE", "budget", "read such limits from a file, one on each line (repeatable)",
			fromFile(r.addLimitLines)},
		{"baseline", "PATH", gates, "compare with a directory, or with a report saved by --json --list",
			stringFlag(&r.baseline)},
		{"max-growth", "N", gates, "fail if the total grew by more than this, such as 0, 2k or 10%", r.setMaxGrowth},

		{"gitignore", "", scans, "leave out what git ignores",
			boolFlag(&r.Gitignore)},
		{"exclude", "PATTERN", scans, "leave out what matches, in gitignore syntax (repeatable)",
			r.addExclude},
		{"exclude-from", "FILE", scans, "read such patterns from a file (repeatable)", fromFile(r.addExcludeLines)},
		{"exclude-generated", "", scans, "leave out lock files, bundles and generated code",
			boolFlag(&r.ExcludeGenerated)},
		{"exclude-vendor", "", scans, "leave out third-party code and virtual environments",
			boolFlag(&r.ExcludeVendor)},
		{"no-default-skips", "", scans, "enter node_modules, dist, coverage, .next and vendor",
			boolFlag(&r.NoDefaultSkips)},
		{"max-bytes", "N", scans, "skip larger files",
			countFlag(&r.MaxBytes)},
		{"depth", "N", "budget plan", "directory levels to show (default: any in the tree, 1 in JSON)",
			countFlag(&r.Depth)},
		{"top", "N", reports, "rows in each ranking",
			countFlag(&r.Top)},
		{"list", "", reports, "list every entry that was met, with the reason if it was skipped",
			boolFlag(&r.List)},

		{"agent", "NAME", "session", agentChoices() + " (default: claude-code)", r.setAgent},
		{"user", "", "session", "also count your own files: in the home directory, and above the repository",
			boolFlag(&r.session.user)},
		{"command", "NAME", "session", "add what a slash command loads: its agent and skills",
			stringFlag(&r.session.command)},
		{"connect", "NAMES", "session", "RUN the commands of these MCP servers (a,b or all), to count their tools",
			r.addConnect},
		{"timeout", "TIME", "session", "how long each server may take (default: 20s)", r.setTimeout},
		{"mcp-config", "FILE", "session", "take the MCP servers from this file instead",
			stringFlag(&r.session.mcpConfig)},

		{"max-chars", "N", "mcp", "the most characters in a reply (at least 4000)", r.setMaxChars},
	}
}

func optionNamed(r *request, name string) option {
	return firstMatch(optionsOf(r), func(o option) bool { return o.name == name })
}

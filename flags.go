// The table of flags: their parsing and their help.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An option is a flag. Its set function runs once the paths are known, and
// returns an error that reads on from the flag and its value.
type option struct {
	name, value, commands, help string
	set                         func(r *request, value string) error
}

const (
	scans   = "budget plan"
	gates   = "budget session"
	reports = "budget plan session"
)

var options = []option{
	{"budget", "N", reports,
		"tokens to fit in, as 128000, 128k or 1.5m (default: $CONTEXTBUDGET_BUDGET, else 200k)",
		count(func(r *request) *int64 { return &r.Budget })},
	{"format", "FORM", reports, "text (the default), json, or for budget and session markdown",
		setFormat},
	{"json", "", reports, "the same as --format json",
		func(r *request, _ string) error { return setFormat(r, "json") }},
	{"model", "NAME", reports,
		"count as this model does: opus, sonnet-4.6, gpt-5.5, gemini (default: $CONTEXTBUDGET_MODEL)",
		setModel},
	{"estimator", "NAME", reports,
		estimatorChoices() + " (default: the model's, else chars; for plan, approx-o200k)",
		setEstimator},
	{"scale", "F", reports, "multiply each estimate by 0.1 to 10", setScale},
	{"strict", "", reports, "exit 2 if the total is incomplete or nothing was counted",
		on(func(r *request) *bool { return &r.strict })},

	{"need", "WORDS", "plan", "keep the files that bear on a task, and say which to read first",
		setNeed},
	{"need-from", "FILE", "plan", "read the need, such as a whole issue, from a file or -",
		setNeedFrom},
	{"keep", "PATTERN", "plan", "keep these whole, whatever else goes (repeatable)", addKeep},
	{"emit", "FORM", "plan",
		"print the context itself (text), the kept paths (files), or patterns for the rest (ignore)",
		setEmit},
	{"limit", "PATTERN=N", "budget", "a budget of its own for what matches (repeatable)", addLimit},
	{"limits-from", "FILE", "budget", "read such limits from a file, one on each line (repeatable)",
		addLimitsFrom},
	{"baseline", "PATH", gates, "compare with a directory, or with a report saved by --json --list",
		text(func(r *request) *string { return &r.baseline })},
	{"max-growth", "N", gates, "fail if the total grew by more, as 0, 2k or 10%", setMaxGrowth},

	{"gitignore", "", scans, "leave out what git ignores",
		on(func(r *request) *bool { return &r.Gitignore })},
	{"exclude", "PATTERN", scans, "leave out what matches, in gitignore syntax (repeatable)",
		addExclude},
	{"exclude-from", "FILE", scans, "read such patterns from a file (repeatable)", addExcludesFrom},
	{"exclude-generated", "", scans, "leave out lock files, bundles and generated code",
		on(func(r *request) *bool { return &r.ExcludeGenerated })},
	{"exclude-vendor", "", scans, "leave out third-party code and virtual environments",
		on(func(r *request) *bool { return &r.ExcludeVendor })},
	{"no-default-skips", "", scans, "enter node_modules, dist, coverage, .next and vendor",
		on(func(r *request) *bool { return &r.NoDefaultSkips })},
	{"max-bytes", "N", scans, "skip larger files (default: 1048576, but for a file named as a path)",
		count(func(r *request) *int64 { return &r.MaxBytes })},
	{"depth", "N", scans, "group directories N levels down (default: 1)",
		count(func(r *request) *int { return &r.Depth })},
	{"top", "N", reports, "rows in each ranking (default: 5, or 10 in JSON)",
		count(func(r *request) *int { return &r.Top })},
	{"list", "", reports, "list every entry, with the reason if it was left out",
		on(func(r *request) *bool { return &r.List })},

	{"agent", "NAME", "session", strings.Join(agentNames(), ", ") + " (default: the first)", setAgent},
	{"user", "", "session", "also read the home directory, and above the repository",
		on(func(r *request) *bool { return &r.session.user })},
	{"command", "NAME", "session", "add what a slash command loads: its agent and skills",
		text(func(r *request) *string { return &r.session.phase })},
	{"connect", "NAMES", "session", "RUN these MCP servers (a,b or all) to list their tools",
		addConnect},
	{"timeout", "TIME", "session", "how long each server may take (default: 20s)", setTimeout},
	{"mcp-config", "FILE", "session", "take the MCP servers from this file instead",
		text(func(r *request) *string { return &r.session.mcpConfig })},

	{"max-chars", "N", "mcp", "lower the ceiling on a reply (4000 or more)", setMaxChars},
}

func optionNamed(name string) option {
	return find(options, func(o option) bool { return o.name == name })
}

// parseArgs returns a request even with an error, so that the hint can name
// the command.
func parseArgs(args []string) (*request, error) {
	r := &request{}
	if len(args) == 0 {
		return r, errors.New("no command given: use budget, plan, session or mcp")
	}
	r.command = commandNamed(args[0])
	switch {
	case slices.Contains([]string{"version", "--version", "-v"}, args[0]):
		r.reply = version + "\n"
	case slices.Contains([]string{"help", "--help", "-h"}, args[0]):
		r.reply = overview()
		if len(args) > 1 && args[1] != "help" && !strings.HasPrefix(args[1], "-") {
			return parseArgs([]string{args[1], "--help"})
		}
	case r.command.name == "" && (exists(args[0]) || strings.HasPrefix(args[0], "-")):
		return r, fmt.Errorf("no command given: try 'contextbudget budget %s'", shellWords(args...))
	case r.command.name == "":
		return r, fmt.Errorf("unknown command %q: use budget, plan, session or mcp", args[0])
	default:
		return r, r.parseFlags(args[1:])
	}
	return r, nil
}

func (r *request) parseFlags(args []string) error {
	type setting struct {
		option
		typed string
	}
	var settings []setting
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(arg, "=")
		switch o := optionNamed(strings.TrimPrefix(name, "--")); {
		case arg == "--":
			r.Paths = append(r.Paths, args...)
			args = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			r.Paths = append(r.Paths, arg)
		case arg == "-h" || arg == "--help":
			r.reply = r.command.help()
			return nil
		case o.name == "":
			return fmt.Errorf("unknown flag %s", name)
		case !strings.Contains(o.commands, r.command.name):
			return fmt.Errorf("unknown flag %s for %s: it goes with %s", name, r.command.name,
				joinFirst(strings.Fields(o.commands), 3))
		case o.value == "" && hasValue:
			return fmt.Errorf("%s takes no value", name)
		case o.value == "" || hasValue:
			settings = append(settings, setting{o, value})
		case len(args) == 0:
			return fmt.Errorf("%s needs a value: %s", name, o.value)
		default:
			settings = append(settings, setting{o, args[0]})
			args = args[1:]
		}
	}
	var forPlan []string
	for _, s := range settings {
		if err := s.set(r, s.typed); err != nil {
			return fmt.Errorf("--%s %q %w", s.name, s.typed, err)
		}
		if strings.Contains(s.commands, "plan") && s.name != "list" && s.name != "format" {
			forPlan = append(forPlan, "--"+s.name)
			if s.value != "" {
				forPlan = append(forPlan, s.typed)
			}
		}
	}
	r.view.rerunArgs = rerunArgs(r.Paths, forPlan)
	r.view.top = r.Top
	r.view.depth = r.Depth
	switch {
	case len(r.Paths) > r.command.paths:
		return fmt.Errorf("%s takes one path", r.command.name)
	case r.emit != "" && (r.format == "json" || r.List):
		return errors.New("--emit prints no report, so it cannot go with --json or --list")
	case r.format == "markdown" && r.command.markdown == nil:
		return errors.New("--format markdown is for budget and session; for a plan's Markdown, use --emit text")
	}
	return r.checkBaseline()
}

// rerunArgs returns the arguments for the same scan, or "" if they could not be
// pasted from a report.
func rerunArgs(paths, flags []string) string {
	var args []string
	for _, path := range paths {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		args = append(args, path)
	}
	line := strings.TrimSpace(cmp.Or(shellWords(args...), ".") + " " + shellWords(flags...))
	if len(line) > 3*pageWidth || visible(line) != line || slices.Contains(paths, "-") {
		return ""
	}
	return line
}

const exitHelp = "Exit status: 0 within budget, 1 over budget, 2 error, 141 closed pipe."

func overview() string {
	var p page
	p.line("contextbudget tells what a tree costs in context-window tokens.")
	p.heading("Usage:")
	for _, c := range commands {
		p.line("  contextbudget %-7s %-9s  %s", c.name, c.args(), c.question)
	}
	p.line("  contextbudget help COMMAND       its flags, and more examples")
	p.line("  contextbudget --version")
	p.heading("Examples:")
	for _, c := range commands {
		p.line("%s", "  "+c.examples[0])
	}
	p.heading(exitHelp)
	return p.String()
}

func (c command) args() string {
	return map[int]string{1: "[path]", anyNumber: "[path...]"}[c.paths]
}

func (c command) help() string {
	var p page
	p.line("contextbudget %s: %s", c.name, c.question)
	p.heading(strings.TrimSpace(fmt.Sprintf("Usage: contextbudget %s [flags] %s", c.name, c.args())))
	if c.answer == nil {
		p.line("It serves budget_path, and find_context for the directories that are given.")
	} else if c.paths == anyNumber {
		p.line("A path is a directory, a file, or - for standard input. The default is \".\".")
	}
	p.heading("Flags:")
	for _, o := range options {
		if strings.Contains(o.commands, c.name) {
			p.wrap(fmt.Sprintf("  --%-19s", o.name+" "+o.value), "%s", o.help)
		}
	}
	p.heading("Examples:")
	for _, example := range c.examples {
		p.line("  %s", example)
	}
	if c.answer != nil {
		p.heading(exitHelp)
	}
	return p.String()
}

func (r *request) helpCommand() string {
	return strings.TrimSpace("contextbudget help " + r.command.name)
}

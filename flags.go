// From the arguments of a command line to a request.

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// parseArgs returns a request even with an error, so that the hint can name
// the command.
func parseArgs(args []string) (*request, error) {
	r := &request{}
	if len(args) == 0 {
		return r, errors.New("no command given: " + commandChoices)
	}
	switch args[0] {
	case "version", "--version", "-v":
		r.help = version + "\n"
	case "help", "--help", "-h":
		r.help = usage
		if len(args) > 1 && args[1] != "help" && !strings.HasPrefix(args[1], "-") {
			return parseArgs([]string{args[1], "--help"})
		}
	default:
		if aboutCommands[args[0]] == "" {
			return r, unknownCommandError(args[0])
		}
		r.command = args[0]
		return r, parseFlags(r, args[1:])
	}
	return r, nil
}

func unknownCommandError(word string) error {
	if exists(word) {
		return fmt.Errorf("unknown command %q: to count it, run %s budget %s", word, toolName, pathArgument(word))
	}
	return fmt.Errorf("unknown command %q: %s", word, commandChoices)
}

const commandChoices = "use find to search, budget to count, plan, session or mcp"

// A setting is a flag with the value that was typed for it.
type setting struct {
	option
	typed string
}

// planFlagsFor returns the paths, and the flags that choose and count files, as a shell would take them.
func planFlagsFor(paths []string, settings []setting) (flags string) {
	if !slices.Equal(paths, []string{"."}) {
		flags = prefixed(" ", strings.Join(mapped(paths, pathArgument), " "))
	}
	for _, s := range settings {
		if s.commands == scans || isWordIn(s.name, "budget model estimator scale") {
			flags += " --" + s.name
			if s.value != "" {
				flags += " " + shellQuote(s.typed)
			}
		}
	}
	return flags
}

// pathArgument spells a path so that neither a shell nor this program takes it for anything else.
func pathArgument(name string) string {
	if strings.HasPrefix(name, "-") && name != "-" {
		name = "./" + name
	}
	return shellQuote(name)
}

func parseFlags(r *request, args []string) error {
	var settings []setting
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(arg, "=")
		switch o := optionNamed(r, strings.TrimPrefix(name, "--")); {
		case arg == "--":
			r.Paths = append(r.Paths, args...)
			args = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			r.Paths = append(r.Paths, arg)
		case arg == "-h" || arg == "--help":
			r.help = helpFor(r.command)
			return nil
		case o.name == "":
			return fmt.Errorf("unknown flag %s; if it is a query or a path, put -- before it", name)
		case !strings.Contains(o.commands, r.command):
			return fmt.Errorf("unknown flag %s for %s: it goes with %s", name, r.command,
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
	if r.command == "find" {
		if err := takeQuery(r); err != nil {
			return err
		}
	}
	for _, s := range settings {
		if err := s.set(s.typed); err != nil {
			return fmt.Errorf("--%s %q %w", s.name, s.typed, err)
		}
	}
	r.view = view{top: r.Top, depth: r.Depth, isMarkdown: r.format == "markdown", planFlags: planFlagsFor(r.Paths, settings)}
	return checkCombination(r)
}

// checkCombination refuses flags and paths that cannot go together.
func checkCombination(r *request) error {
	switch {
	case len(r.Paths) > 1 && r.command == "session":
		return errors.New("session takes one path")
	case (r.baseline == "-" || r.queryFile == "-") && slices.Contains(r.Paths, "-"):
		return errors.New("a query or a baseline from - cannot go with the path -: there is only one standard input")
	case r.query.reader != nil && r.queryFile != "":
		return errors.New("--need cannot go with --need-from: give the whole query in one of them")
	case r.emit != "" && (r.format == "json" || r.List):
		return errors.New("--emit prints no report, so it cannot go with --json or --list")
	case r.format == "markdown" && r.command == "plan":
		return errors.New("--format markdown is for budget and session; for a plan's Markdown, use --emit text")
	}
	return checkBaseline(r)
}

// takeQuery takes find's first argument for its query, unless that is a directory to give an overview of.
func takeQuery(r *request) error {
	r.Budget = defaultFindBudget
	if len(r.Paths) == 0 || len(r.Paths) == 1 && isDir(r.Paths[0]) && strings.ContainsAny(r.Paths[0], "./") {
		return nil
	}
	query := r.Paths[0]
	r.Paths = r.Paths[1:]
	for _, name := range r.Paths {
		if name != "-" && !exists(name) {
			return fmt.Errorf("%s is no file or directory; if it is part of the query, put the whole query in quotes", escape(name))
		}
	}
	switch query {
	case "":
		return nil
	case "-":
		r.query.name, r.queryFile = "the query on standard input", "-"
		return nil
	}
	return r.setQuery(query)
}

// checkBaseline refuses a comparison of unlike things, which could pass by accident.
func checkBaseline(r *request) error {
	target := r.onlyPath()
	switch {
	case r.baseline == "" && r.maxGrowth != nil:
		return errors.New("--max-growth needs a --baseline to compare with")
	case r.baseline == "" || !isDir(r.baseline):
		return nil
	case len(r.Paths) > 1 || target == "-" || exists(target) && !isDir(target):
		return errors.New("a directory as --baseline stands for one directory as the path; " +
			"for others, save a report with --json --list")
	}
	here, there := realPath(target), realPath(r.baseline)
	if inner, err := filepath.Rel(repositoryTop(here), here); err == nil && inner != "." &&
		exists(filepath.Join(there, ".git")) && isDir(filepath.Join(there, inner)) {
		return fmt.Errorf("--baseline is a whole checkout, and the path is only %s of one: use --baseline %s",
			escape(inner), escape(filepath.Join(r.baseline, inner)))
	}
	return nil
}

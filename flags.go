// The table of flags: their parsing and their help.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// An option is a flag. Its set function runs once the paths are known, and
// returns an error that reads on from the flag and its value.
type option struct {
	name, value, commands, help string
	set                         func(r *request, value string) error
}

const (
	scans   = "budget plan"
	reports = "budget plan session"
)

var options = []option{
	{"budget", "N", reports, "tokens to fit in, as 128000, 128k or 1.5m (default: $CONTEXTBUDGET_BUDGET, else 200k)",
		count(func(r *request) *int64 { return &r.Budget })},
	{"format", "FORM", reports, "text (the default) or json", setFormat},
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
	{"keep", "PATTERN", "plan", "never leave these out (repeatable)",
		func(r *request, v string) error {
			r.plan.keep = append(r.plan.keep, r.asPattern(v))
			return nil
		}},
	{"emit", "FORM", "plan", "print the context itself (text), the kept paths (files), or patterns for the rest (ignore)",
		setEmit},
	{"limit", "PATTERN=N", "budget", "a budget of its own for what matches (repeatable)", addLimit},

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
	{"top", "N", scans, "rows in each ranking (default: 5, or 10 in JSON)",
		count(func(r *request) *int { return &r.Top })},
	{"list", "", scans, "list every entry, with the reason if it was left out",
		on(func(r *request) *bool { return &r.List })},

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
		return fmt.Errorf("%s takes %s path", r.command.name, []string{"no", "one"}[r.command.paths])
	case r.emit != "" && (r.format == "json" || r.List):
		return errors.New("--emit prints no report, so it cannot go with --json or --list")
	}
	return nil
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

func on(field func(*request) *bool) func(*request, string) error {
	return func(r *request, _ string) error {
		*field(r) = true
		return nil
	}
}

func text(field func(*request) *string) func(*request, string) error {
	return func(r *request, v string) error {
		*field(r) = v
		if v == "" {
			return errors.New("is empty")
		}
		return nil
	}
}

func count[N int | int64](field func(*request) *N) func(*request, string) error {
	return func(r *request, v string) error {
		n, err := parseCount(v)
		*field(r) = N(n)
		return err
	}
}

var countSyntax = lazyRegexp(`^(\d+|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:_\d{3})+))(?:\.(\d+))?([kKmM]?)$`)

// parseCount reads a positive whole number as people write it. It refuses what
// could mean two things: 200.000 and 1,500k differ a thousandfold by country.
func parseCount(s string) (int64, error) {
	m := countSyntax().FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return 0, errors.New("is not a positive number such as 5, 200,000, 128k or 1.5m")
	}
	whole, fraction, zeros := m[1], m[2], map[string]int{"k": 3, "m": 6}[strings.ToLower(m[3])]
	if len(fraction) > zeros || zeros > 0 && strings.Contains(whole, ",") {
		return 0, errors.New("is ambiguous or not whole: write it like 200000 or 1.5m")
	}
	digits := strings.NewReplacer(",", "", "_", "").Replace(whole) + fraction +
		strings.Repeat("0", zeros-len(fraction))
	switch n, err := strconv.ParseInt(digits, 10, 64); {
	case err != nil:
		return 0, errors.New("is too large")
	case n == 0:
		return 0, errors.New("is not a positive number")
	default:
		return n, nil
	}
}

func setEstimator(r *request, v string) error {
	r.Estimator = v
	if !slices.Contains(estimatorNames(), v) {
		return errors.New("is unknown: use " + estimatorChoices())
	}
	return nil
}

func setScale(r *request, v string) error {
	r.Scale, _ = strconv.ParseFloat(strings.TrimSpace(v), 64)
	if _, err := (Options{Scale: r.Scale}).complete(); err != nil || r.Scale == 0 {
		return errors.New("is not a number from 0.1 to 10")
	}
	return nil
}

func setNeed(r *request, v string) (err error) {
	r.plan.need, err = newNeed(v)
	return err
}

func setEmit(r *request, v string) error {
	r.emit = v
	r.plan.text = v == "text"
	if !slices.Contains(emitForms, v) {
		return errors.New("is unknown: use text, files or ignore")
	}
	return nil
}

func setFormat(r *request, v string) error {
	switch {
	case v != "text" && v != "json":
		return errors.New("is unknown: use text or json")
	case r.format != "" && r.format != v:
		return errors.New("cannot go with the format " + r.format)
	}
	r.format = v
	return nil
}

func setNeedFrom(r *request, name string) error {
	if name == "-" && slices.Contains(r.Paths, "-") {
		return errors.New("cannot go with the path -: there is only one standard input")
	}
	text, err := readInput(name, maxNeed)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if text == "" {
		return errors.New("is empty")
	}
	return setNeed(r, text)
}

// readInput reads a text of at most limit bytes as UTF-8, from a file, a pipe or
// standard input. With O_NONBLOCK, a pipe that nobody writes to is empty.
func readInput(name string, limit int) (string, error) {
	in := os.Stdin
	if name != "-" {
		var err error
		if in, err = os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
			return "", cause(err)
		}
		defer in.Close()
	}
	most := 2*limit + 2 // as UTF-16 with its mark
	data, err := io.ReadAll(io.LimitReader(in, int64(most)+1))
	if err != nil {
		return "", cause(err)
	}
	text, err := decodeText(data)
	if len(data) > most || len(text) > limit {
		return "", fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	}
	return text, err
}

func setTimeout(r *request, v string) (err error) {
	if _, err := strconv.ParseFloat(v, 64); err == nil {
		v += "s"
	}
	if r.session.timeout, err = time.ParseDuration(v); err != nil || r.session.timeout <= 0 {
		return errors.New("is not a time such as 20s or 2m")
	}
	return nil
}

func setMaxChars(r *request, v string) error {
	n, err := parseCount(v)
	r.maxChars = int(min(n, 1<<30))
	if err == nil && n < 4000 {
		return errors.New("is too low: a report needs 4000")
	}
	return err
}

func addConnect(r *request, v string) error {
	for name := range strings.SplitSeq(v, ",") {
		r.session.connect = append(r.session.connect, strings.TrimSpace(name))
	}
	return nil
}

func addLimit(r *request, v string) error {
	i := strings.LastIndexByte(v, '=')
	if i <= 0 {
		return errors.New("is not PATTERN=N, such as docs/=50k")
	}
	n, err := parseCount(v[i+1:])
	if err != nil {
		return fmt.Errorf("has a limit that %w", err)
	}
	r.Limits = append(r.Limits, Limit{Pattern: r.asPattern(v[:i]), BudgetTokens: n})
	return nil
}

func addExclude(r *request, v string) error {
	if r.typedExcludes == nil {
		r.typedExcludes = map[string]string{}
	}
	pattern := r.asPattern(v)
	r.Exclude = append(r.Exclude, pattern)
	r.typedExcludes[pattern] = shellWords(v)
	return nil
}

func addExcludesFrom(r *request, name string) error {
	content, err := readText(name)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	r.Exclude = append(r.Exclude, patternLines([]byte(content))...)
	return nil
}

// asPattern turns an argument into a gitignore pattern. A path copied from a
// report means that entry, whatever brackets, stars or escapes are in it.
func (r *request) asPattern(arg string) string {
	for _, sign := range []string{"", "!"} {
		if name, ok := strings.CutPrefix(unescape(arg), sign); ok && r.isEntry(name) {
			return sign + quotePattern(name)
		}
	}
	// In a pattern a doubled backslash stays as it is.
	return unescape(strings.ReplaceAll(arg, `\\`, `\\\\`))
}

// isEntry reports whether something exists under the name that a report gives it.
func (r *request) isEntry(name string) bool {
	switch {
	case name == "":
		return false
	case len(r.Paths) == 1:
		return exists(r.Paths[0]+"/"+name) || path.Clean("/"+name) == "/"+filepath.Base(r.Paths[0])
	}
	return exists("./"+name) || len(r.Paths) > 1 && exists(name)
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
	if c.paths == anyNumber {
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

func setModel(r *request, v string) (err error) {
	r.modelEstimator, err = estimatorFor(v)
	return err
}

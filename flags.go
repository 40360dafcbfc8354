// The table of flags: their parsing, their help, and how each value is read into a request.

package main

import (
	"errors"
	"fmt"
	"math/big"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An option is a flag. Its set function runs once the paths are known, and
// returns an error that reads on from the flag and its value.
type option struct {
	name, value, commands, help string
	set                         func(value string) error
}

const (
	scans   = "find budget plan"
	counts  = "find budget plan session"
	gates   = "budget session"
	reports = "budget plan session"
)

func (r *request) options() []option {
	return []option{
		{"budget", "N", counts,
			"tokens to fit in, as 128000, 128k or 1.5m (default: $CONTEXTBUDGET_BUDGET, else 200k; for find, 4k)",
			countFlag(&r.Budget)},
		{"format", "FORM", reports, "text (the default), json, or for budget and session markdown",
			r.setFormat},
		{"json", "", reports, "the same as --format json",
			func(string) error { return r.setFormat("json") }},
		{"model", "NAME", counts,
			"count as this model does: opus, sonnet-4.6, gpt-5.5, gemini (default: $CONTEXTBUDGET_MODEL)",
			r.setModel},
		{"estimator", "NAME", reports,
			estimatorChoices() + " (default: the model's, else chars; for plan, approx-o200k; for session, the agent's)",
			r.setEstimator},
		{"scale", "F", reports, "multiply each estimate by 0.1 to 10", r.setScale},
		{"strict", "", reports, "exit 2 if the total is incomplete or nothing was counted",
			boolFlag(&r.strict)},

		{"need", "WORDS", "plan", "the task: words, a name, or a place such as cart.py:88",
			r.setNeed},
		{"need-from", "FILE", "plan", "read the need from a file or -: an issue, a failed build's log, or a diff",
			stringFlag(&r.needFrom)},
		{"keep", "PATTERN", "plan", "keep these whole, whatever else goes (repeatable)", r.addKeep},
		{"emit", "FORM", "plan",
			"print the context itself (text), the kept paths (files), or patterns for the rest (ignore)",
			r.setEmit},
		{"limit", "PATTERN=N", "budget", "a budget of its own for what matches (repeatable)", r.addLimit},
		{"limits-from", "FILE", "budget", "read such limits from a file, one on each line (repeatable)",
			fromFile(r.addLimitLines)},
		{"baseline", "PATH", gates, "compare with a directory, or with a report saved by --json --list",
			stringFlag(&r.baseline)},
		{"max-growth", "N", gates, "fail if the total grew by more, as 0, 2k or 10%", r.setMaxGrowth},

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
		{"max-bytes", "N", scans, "skip larger files (default: 1048576, but for a file named as a path)",
			countFlag(&r.MaxBytes)},
		{"depth", "N", "budget plan", "group directories N levels down (default: 1)",
			countFlag(&r.Depth)},
		{"top", "N", reports, "rows in each ranking (default: 5, or 10 in JSON)",
			countFlag(&r.Top)},
		{"list", "", reports, "list every entry, with the reason if it was left out",
			boolFlag(&r.List)},

		{"agent", "NAME", "session", agentChoices() + " (default: the first)", r.setAgent},
		{"user", "", "session", "also read the home directory, and above the repository",
			boolFlag(&r.session.user)},
		{"command", "NAME", "session", "add what a slash command loads: its agent and skills",
			stringFlag(&r.session.phase)},
		{"connect", "NAMES", "session", "RUN these MCP servers (a,b or all) to list their tools",
			r.addConnect},
		{"timeout", "TIME", "session", "how long each server may take (default: 20s)", r.setTimeout},
		{"mcp-config", "FILE", "session", "take the MCP servers from this file instead",
			stringFlag(&r.session.mcpConfig)},

		{"max-chars", "N", "mcp", "lower the ceiling on a reply (4000 or more)", r.setMaxChars},
	}
}

func (r *request) option(name string) option {
	return firstMatch(r.options(), func(o option) bool { return o.name == name })
}

// parseArgs returns a request even with an error, so that the hint can name
// the command.
func parseArgs(args []string) (*request, error) {
	r := &request{}
	if len(args) == 0 {
		return r, errors.New("no command given: " + commandChoices)
	}
	r.command = commandNamed(args[0])
	switch args[0] {
	case "version", "--version", "-v":
		r.reply = version + "\n"
	case "help", "--help", "-h":
		r.reply = usage
		if len(args) > 1 && args[1] != "help" && !strings.HasPrefix(args[1], "-") {
			return parseArgs([]string{args[1], "--help"})
		}
	default:
		if r.command.name == "" {
			return r, fmt.Errorf("unknown command %q: %s", args[0], commandChoices)
		}
		return r, r.parseFlags(args[1:])
	}
	return r, nil
}

const commandChoices = "use find to search, budget to count, plan, session or mcp"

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
		switch o := r.option(strings.TrimPrefix(name, "--")); {
		case arg == "--":
			r.Paths = append(r.Paths, args...)
			args = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			r.Paths = append(r.Paths, arg)
		case arg == "-h" || arg == "--help":
			r.reply = r.help()
			return nil
		case o.name == "":
			return fmt.Errorf("unknown flag %s; if it is a need or a path, put -- before it", name)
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
	if r.command.name == "find" {
		if err := r.takeNeed(); err != nil {
			return err
		}
	}
	for _, s := range settings {
		if err := s.set(s.typed); err != nil {
			return fmt.Errorf("--%s %q %w", s.name, s.typed, err)
		}
	}
	r.view.top, r.view.isMarkdown = r.Top, r.format == "markdown"
	switch {
	case len(r.Paths) > 1 && r.command.name == "session":
		return errors.New("session takes one path")
	case (r.baseline == "-" || r.needFrom == "-") && slices.Contains(r.Paths, "-"):
		return errors.New("a need or a baseline from - cannot go with the path -: there is only one standard input")
	case r.plan.needInput != nil && r.needFrom != "":
		return errors.New("--need cannot go with --need-from: give the whole need in one of them")
	case r.emit != "" && (r.format == "json" || r.List):
		return errors.New("--emit prints no report, so it cannot go with --json or --list")
	case r.format == "markdown" && r.command.name == "plan":
		return errors.New("--format markdown is for budget and session; for a plan's Markdown, use --emit text")
	}
	return r.checkBaseline()
}

// takeNeed reads find's first argument as its need. Paths stay as they were typed, so
// that those of a reply can be opened from here.
func (r *request) takeNeed() error {
	r.plan.forText, r.plan.isReply, r.keepsPaths, r.Budget = true, true, true, findBudget
	if len(r.Paths) == 0 || len(r.Paths) == 1 && isDir(r.Paths[0]) && strings.ContainsAny(r.Paths[0], "./") {
		return nil // the overview of a directory
	}
	need := r.Paths[0]
	r.Paths = r.Paths[1:]
	for _, name := range r.Paths {
		if name != "-" && !exists(name) {
			return fmt.Errorf("%s is no file or directory; if it is part of the need, put the whole need in quotes",
				escape(name))
		}
	}
	switch need {
	case "":
		return nil
	case "-":
		r.plan.needName, r.needFrom = "the need on standard input", "-"
		return nil
	}
	r.plan.hasNeed = true
	return r.setNeed(need)
}

const usage = `contextbudget tells what a tree costs in context-window tokens, and hands you
the text that fits.

Examples:
  A definition and its uses, a message, a place, or a question:
    contextbudget find Cart.total
  What failed in a build, and the code:
    make 2>&1 | contextbudget find -
  A review:
    git diff main | contextbudget find - --budget 30k
  An overview of a project:
    contextbudget find
  An issue and its code, for a prompt:
    contextbudget plan --need-from issue.txt --budget 30k --emit text
  Does it fit, and where do the tokens go?
    contextbudget budget --model opus --gitignore
  A gate on what an agent loads:
    contextbudget session --baseline ../base --max-growth 10%
  Tools for an agent:
    claude mcp add contextbudget -- contextbudget mcp .

Usage:
  contextbudget find [NEED] [path...] the code for a name, a place or a question
  contextbudget budget [path...]      does it fit, and where do the tokens go
  contextbudget plan [path...]        what to keep so that it fits, or the text
  contextbudget session [path]        what an agent loads before the first prompt
  contextbudget mcp [path...]         tools for agents, on stdio
  contextbudget help COMMAND          its flags, and more examples
  contextbudget --version

` + exitHelp

const exitHelp = "Exit status: 0 found or within budget, 1 not, 2 error, 141 closed pipe.\n"

func (r *request) help() string {
	c := r.command
	var p page
	p.WriteString("Usage: contextbudget " + c.name + " [flags] " + c.about + "\n\nFlags:\n")
	for _, o := range r.options() {
		if strings.Contains(o.commands, c.name) {
			p.wrap(fmt.Sprintf("  --%-19s", o.name+" "+o.value), o.help)
		}
	}
	return p.String() + "\n" + exitHelp
}

// countSyntax leaves out what could mean two things: 200.000 and 1,500k differ a
// thousandfold by country.
var countSyntax = lazyRegexp(`^(?:[1-9]\d{0,2}(?:,\d{3})+|(?:\d+|[1-9]\d{0,2}(?:_\d{3})+)(?:(?:\.\d{1,3})?k|(?:\.\d{1,6})?m)?)$`)

// parseCount reads a positive whole number as people write it.
func parseCount(s string) (int64, error) {
	s = strings.ToLower(strings.TrimSpace(s))
	var n big.Rat
	if countSyntax().MatchString(s) {
		n.SetString(strings.NewReplacer(",", "", "_", "", "k", "e3", "m", "e6").Replace(s))
	}
	switch {
	case n.Sign() == 0:
		return 0, errors.New("is not a positive number, whole and unambiguous, such as 5, 200,000, 128k or 1.5m")
	case !n.Num().IsInt64():
		return 0, errors.New("is too large")
	}
	return n.Num().Int64(), nil
}

func boolFlag(field *bool) func(string) error {
	return func(string) error {
		*field = true
		return nil
	}
}

func stringFlag(field *string) func(string) error {
	return func(v string) error {
		*field = v
		if v == "" {
			return errors.New("is empty")
		}
		return nil
	}
}

func countFlag[N int | int64](field *N) func(string) error {
	return func(v string) error {
		n, err := parseCount(v)
		*field = N(n)
		return err
	}
}

func (r *request) setEstimator(v string) error {
	r.Estimator = v
	return checkChoice(v, estimatorNames()...)
}

func (r *request) setScale(v string) error {
	r.Scale, _ = strconv.ParseFloat(strings.TrimSpace(v), 64)
	if !isScale(r.Scale) {
		return errors.New("is not a number from 0.1 to 10")
	}
	return nil
}

func (r *request) setNeed(v string) error {
	r.plan.needInput, r.plan.needName = strings.NewReader(v), "the need"
	return nil
}

func (r *request) setEmit(v string) error {
	r.emit, r.plan.forText = v, v == "text"
	return checkChoice(v, "text", "files", "ignore")
}

func (r *request) setFormat(v string) error {
	if r.format != "" && r.format != v {
		return errors.New("cannot go with the format " + r.format)
	}
	r.format = v
	return checkChoice(v, "text", "json", "markdown")
}

func checkChoice(v string, choices ...string) error {
	if !slices.Contains(choices, v) {
		return errors.New("is unknown: use " + strings.Join(choices, ", "))
	}
	return nil
}

func (r *request) setTimeout(v string) (err error) {
	if _, err := strconv.ParseFloat(v, 64); err == nil {
		v += "s"
	}
	r.session.timeout, err = time.ParseDuration(v)
	if err != nil || r.session.timeout <= 0 {
		return errors.New("is not a time such as 20s or 2m")
	}
	return nil
}

func (r *request) setMaxChars(v string) error {
	n, err := parseCount(v)
	r.maxChars = int(min(n, 1<<30))
	if err == nil && n < 4000 {
		return errors.New("is too low: a report needs 4000")
	}
	return err
}

func (r *request) addConnect(v string) error {
	for name := range strings.SplitSeq(v, ",") {
		r.session.connect = append(r.session.connect, strings.TrimSpace(name))
	}
	return nil
}

func (r *request) addKeep(v string) error {
	r.plan.keep = append(r.plan.keep, r.asPattern(v))
	return nil
}

func (r *request) addExclude(v string) error {
	r.Exclude, r.typedExcludes = append(r.Exclude, r.asPattern(v)), append(r.typedExcludes, r.asPattern(v))
	return nil
}

// fromFile is for a flag that names the file with its value.
func fromFile(set func(string) error) func(string) error {
	return func(name string) error {
		text, err := readText(name)
		if err != nil {
			return fmt.Errorf("cannot be read: %w", err)
		}
		return set(text)
	}
}

func (r *request) addExcludeLines(text string) error {
	lines, err := patternLines(text)
	r.Exclude = append(r.Exclude, lines...)
	return err
}

// asPattern turns an argument into a gitignore pattern. A path copied from a
// report means that entry, whatever brackets, stars or escapes are in it.
func (r *request) asPattern(arg string) string {
	if os.IsPathSeparator('\\') {
		arg = r.withSlashes(arg)
	}
	for _, sign := range []string{"", "!"} {
		if name, ok := strings.CutPrefix(unescape(arg), sign); ok && r.isEntry(name) {
			return sign + quotePattern(name)
		}
	}
	// In a pattern a doubled backslash stays as it is.
	return unescape(strings.ReplaceAll(arg, `\\`, `\\\\`))
}

// windowsSeparator is a backslash that escapes nothing which a name there can hold.
var windowsSeparator = lazyRegexp(`\\([^[\]#! ]|$)`)

// withSlashes reads src\a.ts and src\*.ts as Windows users mean them.
func (r *request) withSlashes(arg string) string {
	if slashed := strings.ReplaceAll(arg, `\`, "/"); r.isEntry(strings.TrimPrefix(slashed, "!")) {
		return slashed
	}
	return windowsSeparator().ReplaceAllString(arg, "/$1")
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

// setAgent takes a name as people type it, such as "claude" or "Gemini CLI". The first word
// that names one decides, as in "Copilot (Claude Sonnet)".
func (r *request) setAgent(v string) error {
	for start := range wordsIn(v, isAlphanumeric) {
		for i, a := range agents {
			if strings.HasPrefix(strings.ToLower(v[start:]), strings.TrimSuffix(a.name, "-code")) {
				r.session.agent = i
				return nil
			}
		}
	}
	return errors.New("is unknown: the agents are " + agentChoices())
}

const maxLimits = 10_000

func (r *request) addLimit(v string) error {
	i := strings.LastIndexByte(v, '=')
	if i <= 0 {
		return errors.New("is not PATTERN=N, such as docs/=50k")
	}
	n, err := parseCount(v[i+1:])
	if err != nil {
		return fmt.Errorf("has a limit that %w", err)
	}
	if len(r.Limits) == maxLimits {
		return fmt.Errorf("is over the limit of %s limits", commas(maxLimits))
	}
	r.Limits = append(r.Limits, Limit{Pattern: r.asPattern(v[:i]), BudgetTokens: n})
	return nil
}

// limitLine drops the spaces around the sign, and a comment after the number.
var limitLine = lazyRegexp(`^(.*?\S)[\s\pZ]*=[\s\pZ]*([\d.,_]+[kKmM]?)(?:[\s\pZ]+#.*)?$`)

func (r *request) addLimitLines(text string) error {
	before := len(r.Limits)
	for i, line := range strings.Split(withLineFeeds(text), "\n") {
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if line == "" || line[0] == '#' {
			continue
		}
		if err := r.addLimit(limitLine().ReplaceAllString(line, "$1=$2")); err != nil {
			return fmt.Errorf("has a bad line %d: %q %w", i+1, shorten(line, 60), err)
		}
	}
	if len(r.Limits) == before {
		return errors.New("holds no limit")
	}
	return nil
}

var percentSyntax = lazyRegexp(`^(\d{1,9}(?:\.\d{1,2})?) ?%$`)

func (r *request) setMaxGrowth(v string) error {
	r.maxGrowth = &growth{}
	v = strings.TrimSpace(v)
	var err error
	if m := percentSyntax().FindStringSubmatch(v); m != nil {
		r.maxGrowth.basisPoints, _ = strconv.ParseFloat(m[1]+"e2", 64)
	} else if v != "0" {
		r.maxGrowth.tokens, err = parseCount(v)
	}
	if err != nil {
		return errors.New("is not a number of tokens or a percentage, such as 0, 2k or 2.5%")
	}
	return nil
}

// checkBaseline refuses a comparison of unlike things, which could pass by accident.
func (r *request) checkBaseline() error {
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

func (r *request) setModel(v string) (err error) {
	r.modelEstimator, err = estimatorFor(v)
	return err
}

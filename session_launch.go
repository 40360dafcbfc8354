// How a server is started, and how its command is shown without its secrets.

package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A launch says how to reach a server.
type launch struct {
	Type, URL, HTTPURL, Command, Cwd string
	Args                             []string
	Env                              map[string]json.RawMessage

	AlwaysLoad                 bool     // Claude Code's
	IncludeTools, ExcludeTools []string // Gemini CLI's
}

var variable = lazyRegexp(`\$\{(?:env:)?(\w+|/)(:-([^}]*))?\}|\$([A-Za-z_]\w*)`)

// command expands ${NAME}, and if bare is set $NAME too. A variable is the host's
// own or the environment's, and one that is not set stays as it is.
func (c launch) command(dir string, own map[string]string, bare bool) *exec.Cmd {
	expand := func(text string) string {
		return variable().ReplaceAllStringFunc(text, func(ref string) string {
			m := variable().FindStringSubmatch(ref)
			name := m[1] + m[4]
			value, isSet := os.LookupEnv(name)
			if m[4] != "" && !bare || !isSet && own[name] == "" && m[2] == "" {
				return ref
			}
			return cmp.Or(own[name], value, m[3])
		})
	}
	cmd := exec.Command(expand(c.Command))
	for _, arg := range c.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	cmd.Dir = expand(c.Cwd)
	if !filepath.IsAbs(cmd.Dir) {
		cmd.Dir = filepath.Join(dir, cmd.Dir)
	}
	cmd.Env = cmd.Environ()
	for name, value := range own {
		if strings.HasPrefix(name, "CLAUDE_") && value != "" { // Claude Code exports its own
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, raw := range c.Env {
		value := string(raw) // a number or a boolean stays as written
		json.Unmarshal(raw, &value)
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	return cmd
}

const mask = "***"

// String shows the command unexpanded, and of its environment only the names.
// No list of secrets' shapes is ever whole, so it shows what is plainly harmless
// and masks the rest.
func (c launch) String() string {
	words := []string{harmlessScript(c.Command)}
	previous := ""
	for _, arg := range c.Args {
		words = append(words, harmless(previous, arg))
		previous = arg
	}
	shown := strings.ReplaceAll(shellWords(words...), "'"+mask+"'", mask)
	if len(c.Env) > 0 {
		shown += " (sets " + strings.Join(slices.Sorted(maps.Keys(c.Env)), ", ") + ")"
	}
	return shown
}

var (
	shellWord     = lazyRegexp(`(?:'[^']*'|"[^"]*"|\\.|[^\s'"])+|['"].*`)
	shellOperator = lazyRegexp(`^(?:&&?|\|\|?|;|\d?>>?(?:&\d)?|<)$`)
	scriptFlag    = lazyRegexp(`^(?:-[a-z]?c|/[cC]|-Command)$`)
	flagName      = lazyRegexp(`^(?:--[A-Za-z][A-Za-z\d._-]{0,40}|-[A-Za-z]|-[a-oq-z][a-z-]{1,15}|/[cC]|--?)$`)
	// What follows one of these is masked whatever it looks like.
	secretFlag = lazyRegexp(`(?i)^-.*(?:pass|pw|token|secret|key|auth|cred|cookie|session|header|bearer|pat$)|` +
		`^(?-i:-H)$|^(?:bearer|basic|token|password)$`)
	// What follows one of these is a package, a place, or no value at all.
	plainFlag = lazyRegexp(`^--?(?:|y|yes|i|it|m|q|quiet|rm|init|from|with|package|project|directory|` +
		`transport|stdio|read-only|headless|python|network|host|port)$`)
	reference  = lazyRegexp(`^\$(?:\{[\w:]+\}|[A-Z_]+)$`)
	assignment = lazyRegexp(`(?s)^(--?[\w.-]{1,40}|[A-Za-z_][A-Za-z_.]{0,40}\d?)=([^=].*)$`)
	urlHost    = lazyRegexp(`(?s)^([a-z][a-z\d+:-]{0,20}://)([^/?#]*@)?([\w.-]*(?::\d{1,5})?)([/?#][^@]*)?$`)
	pathLike   = lazyRegexp(`^(?:[A-Za-z]:|\.{1,2}|~|\$\{[\w:]+\})?(?:[/\\][\pL\d_.@+ /\\-]*(?::[/\\][\w./-]*(?::r[ow])?)?)?$`)
	// A name is words with at most a small number each, then perhaps a version.
	packageLike = lazyRegexp(`^(?:npm:|jsr:)?@?[A-Za-z][A-Za-z\d]*(?:[._/\\-]+[A-Za-z\d]+)*/?` +
		`(?:(?:@|==|:)(?:latest|next|v?\d{1,4}(?:\.\d{1,4})*))?$`)
	tokenPrefix = lazyRegexp(`^(?:[sprg]k|gh.|xox.|glpat|github_pat|hf|key|token|secret)[_-]`)
	// randomPart has capitals among digits, case that keeps changing, or many digits.
	randomPart = lazyRegexp(`[A-Z][A-Za-z]*\d|\d[a-z]*[A-Z]|(?:[a-z][A-Z]{1,2}){3}|(?:\d[a-z]*){6}|[A-Za-z\d]{25}`)
	plainName  = lazyRegexp(`^(?:[A-Za-z_]+|python3|\d{1,5}|[\d.]{7,15})$`)
)

// harmless returns as much of an argument as may be shown after the previous one.
func harmless(previous, arg string) string {
	isValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") &&
		!plainFlag().MatchString(previous)
	switch {
	case reference().MatchString(arg):
		return arg
	case secretFlag().MatchString(previous) && !strings.Contains(previous, "="):
		return mask
	case scriptFlag().MatchString(previous) && strings.Contains(arg, " "):
		return harmlessScript(arg)
	case flagName().MatchString(arg) && !randomPart().MatchString(arg):
		return arg
	}
	if m := assignment().FindStringSubmatch(arg); m != nil {
		if m[1][0] != '-' {
			return m[1] + "=" + harmless("--secret", m[2])
		}
		return m[1] + "=" + harmless(m[1], m[2])
	}
	if m := urlHost().FindStringSubmatch(arg); m != nil {
		return m[1] + maskedIfAny(m[2], mask+"@") + m[3] + maskedIfAny(strings.Trim(m[4], "/"), "/"+mask)
	}
	if isPlain(previous, arg, isValue) {
		return arg
	}
	return mask
}

func maskedIfAny(part, masked string) string {
	if part == "" {
		return ""
	}
	return masked
}

// isPlain reports whether an argument is a path, a package or a subcommand. As the
// value of an unknown flag, a mere word could be a password, and is not.
func isPlain(previous, arg string, isValue bool) bool {
	switch {
	case randomPart().MatchString(arg) || tokenPrefix().MatchString(arg):
		return false
	case pathLike().MatchString(arg):
		return true
	case previous == "-e" || previous == "--env":
		return arg == strings.ToUpper(arg) && plainName().MatchString(arg)
	case isValue:
		return packageLike().MatchString(arg) &&
			(strings.ContainsAny(arg, "/.") || strings.Contains(arg, "mcp"))
	}
	return plainName().MatchString(arg) ||
		packageLike().MatchString(arg) && strings.ContainsAny(arg, "/.@-")
}

// harmlessScript goes through a shell's command line word by word, so that masking
// hides no command in it.
func harmlessScript(script string) string {
	previous := ""
	return shellWord().ReplaceAllStringFunc(script, func(word string) string {
		bare, ends := strings.CutSuffix(word, ";")
		shown := harmless(previous, strings.Trim(bare, `"'`))
		isProgram := previous == "" && (pathLike().MatchString(bare) || packageLike().MatchString(bare))
		previous = bare
		switch {
		case shellOperator().MatchString(word) || isProgram:
			return word
		case ends:
			return shown + ";"
		}
		return shown
	})
}

// A server's entry in a configuration file, and the command that starts it.

package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
)

// A launch says how to reach a server.
type serverConfig struct {
	Type, URL, HTTPURL, Command, Cwd string
	Args                             []string
	Env                              map[string]json.RawMessage

	AlwaysLoad                 *bool    // Claude Code's, which overrides a tool's own
	DeferTools                 string   // Copilot's
	IncludeTools, ExcludeTools []string // Gemini CLI's
}

var variableSyntax = lazyRegexp(`\$\{(?:env:)?(\w+|/)(:-([^}]*))?\}|\$([A-Za-z_]\w*)`)

// command expands ${NAME}, and if bare is set $NAME too. A variable is the host's
// projectFiles or the environment's, and one that is not set stays as it is.
func (c serverConfig) command(dir string, own map[string]string, bare bool) *exec.Cmd {
	expand := func(text string) string {
		return variableSyntax().ReplaceAllStringFunc(text, func(ref string) string {
			m := variableSyntax().FindStringSubmatch(ref)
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
	cmd.Dir = pathFrom(dir, expand(c.Cwd))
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

// programWord is the first of a command line that is no assignment.
var programWord = lazyRegexp(`^\s*(?:\w+=(?:'[^']*'|"[^"]*"|\S)*\s*)*(\S*)`)

// program returns all of a command that a report may show. Any argument may be a
// password, and some people write the whole command line as the command.
func (c serverConfig) program() string { return programWord().FindStringSubmatch(c.Command)[1] }

// Parses a server's entry in a configuration file, and builds the command that starts the server.

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
)

// A serverConfig is the entry of one MCP server in a configuration file.
type serverConfig struct {
	Type, URL, HTTPURL, Command, Cwd string
	Args                             []string
	Env                              map[string]json.RawMessage

	EnvFile                    string   // read by Cursor and VS Code
	AlwaysLoad                 *bool    // read by Claude Code; overrides the setting of each tool
	Tools                      any      // read by Copilot: the names of the tools to use, or "*"
	DeferTools                 string   // read by Copilot
	IncludeTools, ExcludeTools []string // read by Gemini CLI
}

// parseServerConfig parses a server's entry. An error says why the server cannot be started.
func parseServerConfig(entry json.RawMessage) (serverConfig, error) {
	var c serverConfig
	if err := json.Unmarshal(entry, &c); err != nil {
		return c, errors.New("its entry is malformed: command must be a string, args a list of strings, and env an object")
	}
	hasOnlyURL := (c.URL != "" || c.HTTPURL != "") && c.Command == ""
	hasLocalType := c.Type == "" || c.Type == "stdio" || c.Type == "local"
	switch {
	case hasOnlyURL || !hasLocalType:
		return c, errors.New("it is remote; measure it through a stdio bridge with --mcp-config")
	case c.Command == "":
		return c, errors.New("its entry has no command")
	}
	return c, nil
}

// command returns the command that starts the server, with variables expanded as by expandVariables.
// The entry's env overrides fileVariables, which override the environment.
func (c serverConfig) command(dir string, hostVariables map[string]string, fileVariables []string,
	expandsBare bool) *exec.Cmd {
	expand := func(text string) string { return expandVariables(text, hostVariables, expandsBare) }
	cmd := exec.Command(expand(c.Command))
	for _, arg := range c.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	cmd.Dir = pathFrom(dir, expand(c.Cwd))
	cmd.Env = append(cmd.Environ(), fileVariables...)
	for name, value := range hostVariables {
		if strings.HasPrefix(name, "CLAUDE_") && value != "" { // Claude Code also exports its variables
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, raw := range c.Env {
		value := string(raw)
		json.Unmarshal(raw, &value) // unquotes a string, and leaves a number or a boolean as written
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	return cmd
}

// envFileLine captures a name, and then its value: in double quotes, in single quotes, or bare.
var envFileLine = lazyRegexp(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*` +
	`(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*?)[ \t\r]*(?:[ \t]#.*)?$)`)

// parseEnvFile returns the variables of a .env file, each as NAME=value.
func parseEnvFile(text string) (variables []string) {
	unescape := strings.NewReplacer(`\n`, "\n", `\"`, `"`).Replace
	for _, match := range envFileLine().FindAllStringSubmatch(text, -1) {
		variables = append(variables, match[1]+"="+unescape(match[2])+match[3]+match[4])
	}
	return variables
}

// variableReference matches ${NAME}, ${env:NAME}, ${NAME:-default} and the bare form $NAME.
var variableReference = lazyRegexp(`\$\{(?:env:)?(\w+|/)(:-[^}]*)?\}|\$([A-Za-z_]\w*)`)

// expandVariables replaces each reference with the host's variable, the environment's variable or
// the reference's default, in that order. A reference with none of the three stays as written.
// So does a bare $NAME, unless expandsBare is set.
func expandVariables(text string, hostVariables map[string]string, expandsBare bool) string {
	return variableReference().ReplaceAllStringFunc(text, func(reference string) string {
		match := variableReference().FindStringSubmatch(reference)
		bracedName, bareName := match[1], match[3]
		if bareName != "" && !expandsBare {
			return reference
		}
		name := cmp.Or(bracedName, bareName)
		defaultValue, hasDefault := strings.CutPrefix(match[2], ":-")
		value, isSet := os.LookupEnv(name)
		if hostVariables[name] == "" && !isSet && !hasDefault {
			return reference
		}
		return cmp.Or(hostVariables[name], value, defaultValue)
	})
}

// programWord captures the first word of a command line, after any NAME=value assignments.
var programWord = lazyRegexp(`^\s*(?:\w+=(?:'[^']*'|"[^"]*"|\S)*\s*)*(\S*)`)

// program returns the program's name, the only part of a command that a report may show. Any
// argument may be a password, and some people put the whole command line in Command.
func (c serverConfig) program() string { return programWord().FindStringSubmatch(c.Command)[1] }

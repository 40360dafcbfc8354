package main

import (
	"fmt"
	"strings"
)

const exitHelp = "Exit status: 0 within budget, 1 over budget, 2 error, 141 closed pipe."

func overview() string {
	var p page
	p.line("contextbudget tells what a tree costs in context-window tokens.")
	p.heading("Usage:")
	for _, c := range commands {
		p.line("  contextbudget %-7s %-9s  %s", c.name, c.args, c.question)
	}
	p.line("  contextbudget help COMMAND       its flags, and more examples")
	p.line("  contextbudget --version")
	p.heading("Examples:")
	for _, c := range commands {
		p.line("%s", strings.Split(c.examples, "\n")[1])
	}
	p.heading(exitHelp)
	return p.String()
}

func (c command) help() string {
	var p page
	p.line("contextbudget %s: %s", c.name, c.question)
	p.heading(strings.TrimSpace(fmt.Sprintf("Usage: contextbudget %s [flags] %s", c.name, c.args)))
	if c.args == "[path...]" {
		p.line("A path is a directory, a file, or - for standard input. The default is \".\".")
	}
	p.heading("Flags:")
	for _, o := range options {
		if strings.Contains(o.commands, c.name) {
			p.wrap(fmt.Sprintf("  --%-19s", o.name+" "+o.value), "%s", o.help)
		}
	}
	p.heading("Examples:")
	p.WriteString(c.examples[1:] + "\n")
	if c.answer != nil {
		p.heading(exitHelp)
	}
	return p.String()
}

func (r *request) helpCommand() string {
	return strings.TrimSpace("contextbudget help " + r.command.name)
}

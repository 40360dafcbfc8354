// The help texts.

package main

import (
	"cmp"
	"fmt"
	"strings"
)

const usage = `contextbudget is the du of context windows. It shows what a directory costs in a
language model's tokens, and what to exclude so that it fits.

Examples:
  Does it fit, and where do the tokens go?
    contextbudget budget --model opus --gitignore --budget 200k
  What do I exclude?
    contextbudget plan --model opus --budget 200k --emit ignore
  Which code do I read? Ask for a name, a "text", a path:line or a question:
    contextbudget find Cart.total
  What does my agent load before the first prompt?
    contextbudget session --agent claude-code

Usage:
  contextbudget budget [path...]        count tokens, and show where they go
  contextbudget plan [path...]          choose what to keep so that it fits
  contextbudget find [QUERY] [path...]  print the code that answers a query
  contextbudget session [path]          count what an agent loads at its start
  contextbudget mcp [path...]           serve budget and find to an agent
  contextbudget help COMMAND            a command's flags, and more examples
  contextbudget --version

` + exitHelp

const exitHelp = "Exit status: 0 within the budget, 1 over it, 2 on an error.\n"

// exitHelpOf has the commands whose exit status is not about a budget.
var exitHelpOf = map[string]string{
	"find": "Exit status: 0 for an answer, 1 for no match, 2 on an error.\n",
	"mcp":  "Exit status: 0 when the input ends, 2 on an error.\n",
}

const aboutPaths = "\nA path is a directory, a file, or - for standard input. The default is \".\".\n"

// aboutCommands has the help of each command, from its arguments on.
var aboutCommands = map[string]string{
	"find": `[QUERY] [path...]
Prints the code that answers a query. With - as the query, it reads a build's
log, a diff or an issue from standard input. With no query, it prints an
overview. Paths narrow the search. The default path is ".".

Examples:
  contextbudget find Cart.total
  contextbudget find '"session already closed"' src
  contextbudget find shop/tax.py:88
  contextbudget find "why is vat rounded twice"
  contextbudget find 'Cart.total; "not found" src/; tax.py:10-40,90-120'
  go test ./... 2>&1 | contextbudget find -
  git diff main | contextbudget find - --budget 30k`,

	"budget": `[path...]
Counts tokens, says whether they fit the budget, and shows where they go.` + aboutPaths + `
Examples:
  contextbudget budget . --model opus --gitignore --budget 128k
  contextbudget budget . --limit /CLAUDE.md=2k --limit docs/=50k --strict
  git diff main | contextbudget budget -`,

	"plan": `[path...]
Chooses the files to keep so that they fit the budget. It drops what git ignores,
and the files in which it recognises a secret.` + aboutPaths + `
Examples:
  contextbudget plan . --model opus --budget 100k --emit ignore > .cursorignore
  contextbudget plan . --budget 100k --keep src/ --emit files
  contextbudget plan . --budget 50k --need "retry on timeout"
  contextbudget plan --model opus --budget 30k --need-from issue.txt --emit text`,

	"session": `[path]
Counts what a coding agent loads before the first prompt: instruction files,
skills, subagents and the tools of MCP servers. The path is the directory in
which the agent starts.

Examples:
  contextbudget session --budget 10k
  contextbudget session --agent cursor --model opus
  contextbudget session --command sprint-plan
  contextbudget session --user --connect all
  contextbudget session --baseline ../base --max-growth 10% --format markdown`,

	"mcp": `[path...]
Runs an MCP server on standard input and output. It offers the tool budget_path.
Given directories, it also offers find_context, which searches only those.

Examples:
  claude mcp add contextbudget -- contextbudget mcp .
  contextbudget mcp --max-chars 8000`,
}

func helpFor(command string) string {
	var p page
	p.WriteString("Usage: contextbudget " + command + " [flags] " + aboutCommands[command] + "\n\nFlags:\n")
	for _, o := range optionsOf(&request{}) {
		if strings.Contains(o.commands, command) {
			p.wrap(fmt.Sprintf("  --%-19s", o.name+" "+o.value), o.help+defaultHelp(command, o.name))
		}
	}
	return p.String() + "\n" + cmp.Or(exitHelpOf[command], exitHelp)
}

// commandDefaults has the defaults that differ between commands, by flag and command. "" is any other command.
var commandDefaults = map[string]map[string]string{
	"budget": {"find": "4k", "": "$CONTEXTBUDGET_BUDGET, or else 200k"},
	"model": {
		"budget":  "$CONTEXTBUDGET_MODEL, or else four characters to a token",
		"session": "$CONTEXTBUDGET_MODEL, or else the agent's usual model",
		"":        "$CONTEXTBUDGET_MODEL, or else gpt",
	},
	"max-bytes": {"find": "1048576, but source of any size is searched", "": "1048576, and no limit for a file that you name"},
	"gitignore": {"budget": "off", "": "such files are never kept or shown anyway; the flag also skips reading them"},
	"top":       {"budget": "one screen, or 10 in JSON", "session": "3, or 10 in JSON", "": "5, or 10 in JSON"},
}

func defaultHelp(command, flag string) string {
	if defaults := commandDefaults[flag]; defaults != nil {
		return " (default: " + cmp.Or(defaults[command], defaults[""]) + ")"
	}
	return ""
}

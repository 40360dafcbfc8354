// The help texts.

package main

import (
	"fmt"
	"strings"
)

const usage = `contextbudget tells what a tree costs in context-window tokens, and hands you
the text that fits.

Examples:
  A definition and its uses, a message, a location, or a question:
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
  contextbudget find [QUERY] [path...] the code for a name, a location or a question
  contextbudget budget [path...]      does it fit, and where do the tokens go
  contextbudget plan [path...]        what to keep so that it fits, or the text
  contextbudget session [path]        what an agent loads before the first prompt
  contextbudget mcp [path...]         tools for agents, on stdio
  contextbudget help COMMAND          its flags, and more examples
  contextbudget --version

` + exitHelp

const exitHelp = "Exit status: 0 found or within budget, 1 not, 2 error, 141 closed pipe.\n"

const aboutPaths = "\nA path is a directory, a file, or - for standard input. The default is \".\".\n"

// aboutCommands has the help of each command, from its arguments on.
var aboutCommands = map[string]string{
	"find": `[QUERY] [path...]
Prints the code for a name, a location or a question.` + aboutPaths + `
Examples:
  contextbudget find Cart.total
  contextbudget find '"session already closed"' src
  contextbudget find shop/tax.py:88
  contextbudget find "why is vat rounded twice"
  go test ./... 2>&1 | contextbudget find -`,

	"budget": `[path...]
Says whether it fits, and where the tokens go.` + aboutPaths + `
Examples:
  contextbudget budget . --model opus --gitignore --budget 128k
  contextbudget budget . --limit /CLAUDE.md=2k --limit docs/=50k --strict
  git diff main | contextbudget budget -`,

	"plan": `[path...]
Says what to keep so that it fits, or prints the text.` + aboutPaths + `
Examples:
  contextbudget plan . --budget 100k --keep src/
  contextbudget plan . --budget 50k --need "retry on timeout"
  contextbudget plan --model opus --budget 30k --need-from issue.txt --emit text
  make 2>&1 | contextbudget plan - --budget 2k --emit text
  git diff main | contextbudget plan --need-from - --budget 30k --emit text`,

	"session": `[path]
Says what an agent loads before the first prompt.

Examples:
  contextbudget session --budget 10k
  contextbudget session --agent cursor --model opus
  contextbudget session --command sprint-plan
  contextbudget session --user --connect all
  contextbudget session --baseline ../base --max-growth 10% --format markdown`,

	"mcp": `[path...]
Serves budget_path on stdio. A path is a directory that find_context may show.

Examples:
  claude mcp add contextbudget -- contextbudget mcp .
  contextbudget mcp --max-chars 8000`,
}

func helpFor(command string) string {
	var p page
	p.WriteString("Usage: contextbudget " + command + " [flags] " + aboutCommands[command] + "\n\nFlags:\n")
	for _, o := range optionsOf(&request{}) {
		if strings.Contains(o.commands, command) {
			p.wrap(fmt.Sprintf("  --%-19s", o.name+" "+o.value), o.help)
		}
	}
	return p.String() + "\n" + exitHelp
}

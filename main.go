// Contextbudget tells what a tree costs in context-window tokens, whether it
// fits a budget, and what to leave out.
//
//	contextbudget budget  [path...]   does it fit, and where do the tokens go
//	contextbudget plan    [path...]   what to leave out so that it fits
//	contextbudget session [path]      what an agent loads before the first prompt
//	contextbudget mcp                 the tool budget_path, on stdio
//
// Data flows one way: arguments or a tool call become a request, a scan gives
// entries, and those give a report, which is written once as text or JSON.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	exitWithin     = 0
	exitOver       = 1
	exitError      = 2
	exitClosedPipe = 141
)

// A command is a first argument. All but mcp answer with one document.
type command struct {
	name, args, question, examples string
	answer                         func(context.Context, *request) (*document, error)
	text                           func(*page, *request, *document)
}

var commands = []command{
	{"budget", "[path...]", "does it fit, and where do the tokens go", `
  contextbudget budget . --gitignore --budget 128k
  contextbudget budget . --limit /CLAUDE.md=2k --limit docs/=50k --strict
  git diff main | contextbudget budget -`, answerBudget, (*page).budget},
	{"plan", "[path...]", "what to leave out so that it fits", `
  contextbudget plan . --budget 100k --keep src/
  contextbudget plan . --budget 50k --need "retry on timeout"
  contextbudget plan . --emit files | repomix --stdin`, answerPlan, (*page).plan},
	{"session", "[path]", "what an agent loads before the first prompt", `
  contextbudget session --budget 10k
  contextbudget session --command sprint-plan
  contextbudget session --user --connect all`, answerSession, (*page).session},
	{"mcp", "", "the tool budget_path, on stdio", `
  claude mcp add contextbudget -- contextbudget mcp
  contextbudget mcp --max-chars 8000`, nil, nil},
}

// A document is a report with the sections that a command adds to it.
type document struct {
	*Report
	Plan    *plan    `json:"plan,omitempty"`
	Session *session `json:"session,omitempty"`
	Omitted *omitted `json:"omitted,omitempty"`
}

func main() {
	// Unless SIGPIPE is caught, a closed pipe kills the process, and "go tool"
	// reports that as success. Ignoring it would pass on to child processes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// A scan is mostly short system calls. Unless a processor is idle, the
	// scheduler keeps moving workers between threads, which costs a fifth more.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	req, err := parseArgs(args)
	if err != nil {
		warn("%v", err)
		fmt.Fprintf(os.Stderr, "Run '%s' for usage.\n", req.helpCommand())
		return exitError
	}
	if req.reply != "" {
		return write([]byte(req.reply))
	}
	if value := os.Getenv("CONTEXTBUDGET_BUDGET"); req.Budget == 0 && value != "" {
		if req.Budget, err = parseCount(value); err != nil {
			warn("using 200000, as CONTEXTBUDGET_BUDGET=%q %v", value, err)
		}
	}
	if req.command.answer == nil {
		return status(newServer(req, os.Stdout).serve(os.Stdin))
	}
	req.Stdin, req.met = os.Stdin, new(atomic.Int64)
	stop := func() {}
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		stop = showProgress(os.Stderr, req.met)
	}
	// These pages are never touched. They only put off the first collections,
	// which would slow a scan and find little to free.
	ballast := make([]byte, 24<<20)
	doc, err := req.command.answer(context.Background(), req)
	runtime.KeepAlive(ballast)
	if stop(); err != nil {
		return status(err)
	}
	return deliver(req, doc)
}

func answerBudget(ctx context.Context, req *request) (*document, error) {
	r, err := Measure(ctx, req.Options)
	return &document{Report: r}, err
}

// deliver prints the document in the form that was asked for, and judges it.
func deliver(req *request, doc *document) int {
	for _, pattern := range doc.unmatched {
		if typed, ok := req.typedExcludes[pattern]; ok {
			warn("--exclude %s matches nothing", typed)
		}
	}
	var out []byte
	var err error
	switch {
	case req.emit != "" && doc.Verdict == OverBudget:
		warn("nothing emitted: no plan fits, as %s tokens would have to stay; run without --emit to see why",
			commas(doc.Counts.TotalTokens))
	case req.emit != "":
		if out, err = emit(req.emit, doc.entries); err == nil && doc.Plan.framingWarning != "" {
			warn("%s", doc.Plan.framingWarning)
		}
	case req.json:
		out = indent(encode(doc))
	default:
		var p page
		req.command.text(&p, req, doc)
		out = p.Bytes()
	}
	if err != nil {
		return status(err)
	}
	if code := write(out); code != exitWithin {
		return code
	}
	gap := slices.IndexFunc(doc.Findings, func(f Finding) bool { return f.gap })
	switch {
	case req.strict && gap >= 0:
		return status(fmt.Errorf("--strict: the total is incomplete: %s: %s", doc.Findings[gap].File, doc.Findings[gap].Message))
	case req.strict && doc.Counts.Files == 0:
		return status(errors.New("--strict: no file was counted"))
	case doc.Verdict == OverBudget:
		return exitOver
	}
	return exitWithin
}

func write(out []byte) int {
	if _, err := os.Stdout.Write(out); err != nil {
		return status(fmt.Errorf("cannot write the report: %w", cause(err)))
	}
	return exitWithin
}

// status reports an error, if there is one, and returns the exit status for it.
func status(err error) int {
	const windowsPipeClosing = syscall.Errno(232)
	switch {
	case err == nil:
		return exitWithin
	case errors.Is(err, syscall.EPIPE), runtime.GOOS == "windows" && errors.Is(err, windowsPipeClosing):
		return exitClosedPipe
	}
	warn("%v", err)
	return exitError
}

func warn(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", toolName, visible(fmt.Sprintf(format, args...)))
}

// showProgress keeps one line up to date once a second has passed. The function
// that it returns erases the line.
func showProgress(terminal io.Writer, met *atomic.Int64) (stop func()) {
	done := make(chan struct{})
	var shown sync.WaitGroup
	shown.Go(func() {
		width := 0
		for wait := time.Second; ; wait = time.Second / 5 {
			select {
			case <-time.After(wait):
				width, _ = fmt.Fprintf(terminal, "\r%s: measuring, %s entries so far", toolName, commas(met.Load()))
			case <-done:
				if width > 0 {
					fmt.Fprintf(terminal, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	return func() {
		close(done)
		shown.Wait()
	}
}

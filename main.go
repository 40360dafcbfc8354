// Contextbudget tells what a tree costs in context-window tokens, whether it
// fits a budget, and what to leave out.
//
//	contextbudget budget  [path...]   does it fit, and where do the tokens go
//	contextbudget plan    [path...]   what to leave out so that it fits
//	contextbudget session [path]      what an agent loads before the first prompt
//	contextbudget mcp                 the tool budget_path, on stdio
//
// Data flows one way: arguments or a tool call become a request, a scan gives
// entries, and those give a document, which is written once in one form. This
// file does that writing, and turns the verdict into an exit status.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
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

func main() {
	// Unless SIGPIPE is caught, a closed pipe kills the process, and "go tool"
	// reports that as success. Ignoring it would pass on to child processes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ballast := tuneRuntime()
	code := run(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// tuneRuntime makes a scan about 6% quicker on a quiet machine, and changes
// nothing else. A scan is mostly short system calls, and with a processor to
// spare the scheduler stops moving workers between threads. The ballast's pages
// are never touched: they put off the first collections, which find little to free,
// while the lower percentage keeps a large heap from doubling.
func tuneRuntime() (ballast []byte) {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	debug.SetGCPercent(60)
	return make([]byte, 32<<20)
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
	readEnvironment(req)
	if req.command.answer == nil {
		return status(newServer(req, os.Stdout).serve(os.Stdin))
	}
	req.Stdin = os.Stdin
	req.progress = new(atomic.Int64)
	stop := func() {}
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		stop = showProgress(os.Stderr, req.progress)
	}
	doc, err := req.answer(context.Background())
	stop()
	if err != nil {
		return status(err)
	}
	return deliver(req, doc)
}

// readEnvironment fills in what no flag gave. A bad value is only warned of,
// since it may have been set long ago and far away.
func readEnvironment(req *request) {
	if value := os.Getenv("CONTEXTBUDGET_BUDGET"); req.Budget == 0 && value != "" {
		var err error
		if req.Budget, err = parseCount(value); err != nil {
			warn("using 200000, as CONTEXTBUDGET_BUDGET=%q %v", value, err)
		}
	}
	if value := os.Getenv("CONTEXTBUDGET_MODEL"); req.modelEstimator == "" && value != "" {
		if err := setModel(req, value); err != nil {
			warn("ignoring CONTEXTBUDGET_MODEL=%q, which %v", value, err)
		}
	}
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
	case errors.Is(err, syscall.EPIPE),
		runtime.GOOS == "windows" && errors.Is(err, windowsPipeClosing):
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
func showProgress(terminal io.Writer, entriesSeen *atomic.Int64) (stop func()) {
	done := make(chan struct{})
	var shown sync.WaitGroup
	shown.Go(func() {
		width := 0
		for wait := time.Second; ; wait = time.Second / 5 {
			select {
			case <-time.After(wait):
				width, _ = fmt.Fprintf(terminal, "\r%s: measuring, %s entries so far", toolName,
					commas(entriesSeen.Load()))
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

// deliver prints the document in the form that was asked for, and judges it.
func deliver(req *request, doc *document) int {
	for _, pattern := range doc.unmatched {
		if typed, ok := req.typedExcludes[pattern]; ok {
			warn("--exclude %s matches nothing", typed)
		}
	}
	var out emission
	if req.emit == "" {
		out = emission{text: req.render(doc), fits: doc.Verdict == WithinBudget}
	} else {
		out = emit(req.emit, doc.Plan)
	}
	if out.err != nil {
		return status(out.err)
	}
	if code := write(out.text); code != exitWithin {
		return code
	}
	for _, note := range out.notes {
		warn("%s", note)
	}
	gap := find(doc.Findings, func(f Finding) bool { return f.gap })
	switch {
	case req.strict && gap.gap:
		return status(fmt.Errorf("--strict: the total is incomplete: %s: %s", gap.File, gap.Message))
	case req.strict && doc.Counts.Files == 0:
		return status(errors.New("--strict: no file was counted"))
	case !out.fits:
		return exitOver
	}
	return exitWithin
}

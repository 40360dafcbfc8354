// The program from its arguments to its exit status.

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
	"slices"
	"strings"
	"sync"
	"syscall"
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
	ctx := context.Background()
	if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "--connect") }) {
		// A server has a process group of its own, so Ctrl-C reaches only us.
		ctx, _ = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	}
	ballast := tuneRuntime()
	code := Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// tuneRuntime makes a scan quicker, and changes nothing else. docs/development.md has the figures.
//
// A scan is mostly short system calls. With a spare processor, the scheduler stops moving workers
// between threads. The ballast's pages are never touched: they only delay the first garbage
// collections, which would find little to free. The lower percentage keeps a large heap from doubling.
func tuneRuntime() (ballast []byte) {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	debug.SetGCPercent(60)
	return make([]byte, 48<<20)
}

// Run is the whole program. It takes the arguments that follow the program's name, and returns the
// exit status: 0 for found or within budget, 1 for not, 2 for an error, and 141 for a closed pipe.
// It writes any error to stderr. A nil stdin is empty. Run stops when ctx ends. It changes no global
// and handles no signal, so calls may run at the same time.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, cancel := context.WithCancel(ctx) // to stop reading any input that the command no longer needs
	defer cancel()
	c := console{stdout, stderr}
	req, err := parseArgs(args)
	if err != nil {
		c.warn("%v", err)
		fmt.Fprintf(stderr, "Run 'contextbudget help%s' for usage.\n", prefixed(" ", req.command))
		return exitError
	}
	if req.help != "" {
		return c.status(c.write([]byte(req.help)))
	}
	c.readEnvironment(req)
	var warned sync.Once // a git that fails would fail for every repository and tool call
	req.warn = func(message string) { warned.Do(func() { c.warn("%s", message) }) }
	if stdin == nil {
		stdin = strings.NewReader("")
	}
	if req.command == "mcp" {
		return c.status(c.serve(ctx, req, stdin))
	}
	req.Stdin, req.terminal = stdin, terminalAt(stdout)
	out, err := runCommand(ctx, *req)
	if err != nil {
		return c.status(err)
	}
	return c.deliver(req, out)
}

// A console is where one run writes.
type console struct{ stdout, stderr io.Writer }

// readEnvironment fills in what no flag gave. A bad value is only warned of,
// since it may come from a shell profile.
func (c console) readEnvironment(req *request) {
	if value := os.Getenv("CONTEXTBUDGET_BUDGET"); req.Budget == 0 && value != "" {
		var err error
		if req.Budget, err = parseCount(value); err != nil {
			c.warn("using 200000, as CONTEXTBUDGET_BUDGET=%q %v", value, err)
		}
	}
	if value := os.Getenv("CONTEXTBUDGET_MODEL"); req.Model == "" && value != "" {
		if err := req.setModel(value); err != nil {
			c.warn("ignoring CONTEXTBUDGET_MODEL=%q, which %v", value, err)
		}
	}
}

func (c console) serve(ctx context.Context, req *request, stdin io.Reader) error {
	dirs, err := openServed(req.Paths, c.warn)
	defer dirs.close()
	if err != nil {
		return err
	}
	return newServer(toolRequest{request: *req, served: dirs}, c.stdout).serve(ctx, untilDone(ctx, stdin))
}

func (c console) write(out []byte) error {
	if _, err := c.stdout.Write(out); err != nil {
		return fmt.Errorf("cannot write the report: %w", cause(err))
	}
	return nil
}

// status reports an error, if there is one, and returns the exit status for it.
func (c console) status(err error) int {
	const windowsPipeClosing = syscall.Errno(232)
	switch {
	case err == nil:
		return exitWithin
	case errors.Is(err, syscall.EPIPE), errors.Is(err, io.ErrClosedPipe),
		runtime.GOOS == "windows" && errors.Is(err, windowsPipeClosing):
		return exitClosedPipe
	}
	c.warn("%v", err)
	return exitError
}

func (c console) warn(format string, args ...any) {
	fmt.Fprintf(c.stderr, "%s: %s\n", toolName, escapeControls(fmt.Sprintf(format, args...)))
}

// deliver prints a command's output, and returns the exit status for it.
func (c console) deliver(req *request, out output) int {
	for _, pattern := range req.typedExcludes {
		if coveredBy(strings.TrimPrefix(pattern, "!"), out.report.entries) == nil {
			c.warn("--exclude %s matches nothing", pattern)
		}
	}
	if err := c.write(out.text); err != nil {
		return c.status(err)
	}
	for _, note := range out.notes {
		c.warn("%s", note)
	}
	gap := firstMatch(out.report.Findings, makesTotalIncomplete)
	switch {
	case out.unchecked != nil:
		return c.status(fmt.Errorf("the total cannot be checked: %w", out.unchecked))
	case req.strict && gap.isIncomplete:
		return c.status(fmt.Errorf("--strict: the total is incomplete: %s: %s", gap.File, gap.Message))
	case req.strict && out.report.Counts.Files == 0:
		return c.status(errors.New("--strict: no file was counted"))
	case !out.passes:
		return exitOver
	}
	return exitWithin
}

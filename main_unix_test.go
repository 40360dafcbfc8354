//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func init() {
	// into closed|FILE ARG... runs contextbudget with a closed pipe, or FILE, as its standard output.
	programs["into"] = func() {
		r, w, _ := os.Pipe()
		r.Close()
		if os.Args[1] != "closed" {
			w, _ = os.OpenFile(os.Args[1], os.O_WRONLY, 0)
		}
		cmd := exec.Command("contextbudget", os.Args[2:]...)
		cmd.Stdin = os.Stdin
		cmd.Stdout = w
		cmd.Stderr = os.Stderr
		cmd.Run()
		os.Exit(cmd.ProcessState.ExitCode())
	}
	// unprivileged ARG... runs contextbudget as a user other than root, so that file permissions apply.
	programs["unprivileged"] = func() {
		self := os.Geteuid()
		if self == 0 {
			syscall.Seteuid(65534)
		}
		code := Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
		syscall.Seteuid(self) // coverage data is written on exit
		os.Exit(code)
	}
	// starved ARG... runs contextbudget with one worker, and lowers the limit on open
	// files to zero when it starts to read standard input.
	programs["starved"] = func() {
		req, _ := parseArgs(os.Args[1:])
		var limit syscall.Rlimit
		syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
		req.workers = 1
		req.Stdin = readerFunc(func([]byte) (int, error) {
			syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})
			return 0, io.EOF
		})
		_, err := runCommand(context.Background(), *req)
		syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // coverage data is written on exit
		os.Exit(console{stderr: os.Stderr}.status(err))
	}
	// await FILE waits until a fake server has written its process ids to FILE.
	programs["await"] = func() {
		eventually(func() bool { ids, _ := os.ReadFile(os.Args[1]); return len(ids) > 0 })
	}
	// ended FILE succeeds once none of the processes listed in FILE is running.
	programs["ended"] = func() {
		ids, _ := os.ReadFile(os.Args[1])
		for _, id := range strings.Fields(string(ids)) {
			pid, _ := strconv.Atoi(id)
			eventually(func() bool {
				stat, _ := os.ReadFile("/proc/" + id + "/stat") // a container may leave zombies
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
			})
			fmt.Println("ended")
		}
	}
}

// eventually waits until done returns true, and exits with status 1 after about 20 seconds.
func eventually(done func() bool) {
	for tries := 0; !done(); tries++ {
		time.Sleep(10 * time.Millisecond)
		if tries == 2000 {
			os.Exit(1)
		}
	}
}

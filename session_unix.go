//go:build unix

// Stops an MCP server and its child processes on Unix.

package main

import (
	"os"
	"os/exec"
	"syscall"
)

// startInOwnGroup makes a command start in a new process group, so that signalGroup also reaches
// the processes that a launcher such as npx starts.
func startInOwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// signalGroup sends a signal to every process in the group that leader started.
func signalGroup(leader *os.Process, sig syscall.Signal) {
	syscall.Kill(-leader.Pid, sig)
	leader.Signal(sig) // in case the leader has left its group
}

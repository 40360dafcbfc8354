//go:build unix

// Ending a server and its children on Unix.

package main

import (
	"os"
	"os/exec"
	"syscall"
)

// startInOwnGroup lets signalGroup reach the processes that a launcher such as npx starts.
func startInOwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func signalGroup(leader *os.Process, sig syscall.Signal) {
	syscall.Kill(-leader.Pid, sig)
	leader.Signal(sig) // in case it has left its group
}

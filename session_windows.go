// Stops an MCP server and its child processes on Windows.

package main

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// startInOwnGroup does nothing, since taskkill finds child processes without a group.
func startInOwnGroup(*exec.Cmd) {}

// signalGroup ends the process tree. Windows has no gentler signal to send.
func signalGroup(leader *os.Process, _ syscall.Signal) {
	// For a running process, Signal fails as unsupported. For a finished process, it fails differently.
	if leader.Signal(syscall.Signal(0)) == syscall.EWINDOWS {
		exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
		leader.Kill()
	}
}

// Ending a server and its children on Windows.

package main

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func startInOwnGroup(*exec.Cmd) {}

// signalGroup ends the process tree. Windows has no gentler signal to send.
func signalGroup(leader *os.Process, _ syscall.Signal) {
	if leader.Signal(syscall.Signal(0)) == syscall.EWINDOWS { // unsupported, so it is still there
		exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
		leader.Kill()
	}
}

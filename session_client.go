// A small MCP client: it starts a server, asks for its instructions and tools, and stops it.

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	maxServerOutput = 16 << 20 // bytes
	maxToolPages    = 200
	maxDiscoverWait = 3 * time.Second
	shutdownGrace   = 300 * time.Millisecond // how long a server may take to exit before each signal
)

// A protocolError means that the server answered, but with an error or an unusable reply.
// Any other error means that no answer came.
type protocolError string

func (e protocolError) Error() string { return string(e) }

func isProtocolError(err error) bool { return errors.As(err, new(protocolError)) }

// queryServer returns a server's instructions and tools. Its errors never quote the server,
// whose output could contain a secret.
//
// It first tries server/discover, which opens the stateless revision of MCP. An older server may
// exit or hang on any request before initialize, so a second attempt starts a new process.
func queryServer(ctx context.Context, timeout time.Duration, newCommand func() *exec.Cmd) (result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it timed out after %v", timeout))
	defer cancel()

	isConnected := false
	info, err := withServer(ctx, newCommand(), func(c *mcpClient) (result, error) {
		timer := time.AfterFunc(min(timeout/4, maxDiscoverWait), c.closePipes)
		info, err := c.discover()
		if !timer.Stop() {
			return info, io.EOF
		}
		if isProtocolError(err) {
			info, err = c.initialize()
		}
		if err != nil {
			return info, err
		}
		isConnected = true
		return c.listTools(info)
	})
	if isConnected {
		return info, err
	}
	return withServer(ctx, newCommand(), initializeAndListTools)
}

// initializeAndListTools is the second attempt of queryServer.
func initializeAndListTools(c *mcpClient) (result, error) {
	info, err := c.initialize()
	if err == nil {
		return c.listTools(info)
	}
	if isProtocolError(err) {
		// This may be a stateless server that started too slowly for the first attempt.
		discovered, discoverErr := c.discover()
		if discoverErr == nil {
			return c.listTools(discovered)
		}
	}
	return info, err
}

// withServer starts a server, calls talk, and then stops the server and all of its children.
func withServer(ctx context.Context, cmd *exec.Cmd, talk func(*mcpClient) (result, error)) (result, error) {
	if ctx.Err() != nil {
		return result{}, context.Cause(ctx)
	}
	startInOwnGroup(cmd)
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := cmp.Or(stdinErr, stdoutErr, cmd.Start()); err != nil {
		return result{}, fmt.Errorf("its command cannot be started: %w", cmp.Or(errors.Unwrap(err), err))
	}
	limited := &io.LimitedReader{R: stdout, N: maxServerOutput}
	c := &mcpClient{stdin: stdin, stdout: bufio.NewReader(limited)}
	c.closePipes = func() {
		stdin.Close()
		stdout.Close()
	}
	stopWatching := context.AfterFunc(ctx, c.closePipes)
	defer stopWatching()

	info, err := talk(c)
	cancelled := context.Cause(ctx) // taken now, since the timeout may pass while the server stops
	stdin.Close()
	stopServer(cmd)
	switch {
	case err == nil || isProtocolError(err):
		return info, err
	case cancelled != nil:
		return result{}, cancelled
	case limited.N == 0:
		return result{}, protocolError("it wrote over 16 MiB without finishing")
	}
	return result{}, fmt.Errorf("it ended before listing its tools (%v); run its command to see why",
		cmd.ProcessState)
}

// stopServer ends a server's process group, and waits for the server. It sends both signals even
// if the server has exited, because its children may still be running.
func stopServer(cmd *exec.Cmd) {
	exited := make(chan struct{})
	go func() {
		cmd.Wait()
		close(exited)
	}()
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-exited:
		case <-time.After(shutdownGrace):
		}
		signalGroup(cmd.Process, sig)
	}
	<-exited
}

// An mcpClient talks to one server process.
type mcpClient struct {
	stdin      io.WriteCloser
	stdout     *bufio.Reader
	closePipes func() // makes a blocked read or write fail
	lastID     int
	meta       meta // sent with every request in the stateless revision
}

// discover opens a connection in the stateless revision of MCP.
func (c *mcpClient) discover() (result, error) {
	revision := statelessRevision
	c.meta = meta{ProtocolVersion: &revision, ClientCapabilities: &clientCapabilities{}, ClientInfo: &program{toolName, version}}
	info, err := c.call("server/discover", params{})
	if err == nil && !slices.Contains(info.SupportedVersions, revision) {
		err = protocolError("it is not stateless")
	}
	return info, err
}

// initialize opens a connection with the handshake of the earlier revisions.
func (c *mcpClient) initialize() (result, error) {
	c.meta = meta{}
	info, err := c.call("initialize", params{
		ProtocolVersion: legacyRevisions[0],
		Capabilities:    json.RawMessage("{}"),
		ClientInfo:      &program{toolName, version},
	})
	if err != nil {
		return info, err
	}
	if !slices.Contains(legacyRevisions, info.ProtocolVersion) {
		return info, protocolError("it speaks no known revision of MCP")
	}
	return info, c.send(message{Method: "notifications/initialized"})
}

// listTools takes the result of discover or initialize, and adds every page of the server's tools.
func (c *mcpClient) listTools(info result) (result, error) {
	if info.Capabilities == nil || info.Capabilities.Tools == nil {
		return info, nil
	}
	var cursor *string
	seenCursors := map[string]bool{}
	for {
		toolPage, err := c.call("tools/list", params{Cursor: cursor})
		info.Tools = append(info.Tools, toolPage.Tools...)
		cursor = toolPage.NextCursor
		switch {
		case cursor != nil && (seenCursors[*cursor] || len(seenCursors) == maxToolPages):
			return info, protocolError("its list of tools does not end")
		case cursor == nil || err != nil:
			return info, err
		}
		seenCursors[*cursor] = true
	}
}

func (c *mcpClient) send(m message) error {
	m.JSONRPC = "2.0"
	_, err := c.stdin.Write(encode(m))
	return err
}

// call sends a request and waits for the response. Meanwhile it answers the server's own requests,
// and skips all other output.
func (c *mcpClient) call(method string, p params) (result, error) {
	c.lastID++
	p.Meta = c.meta
	id := fmt.Append(nil, c.lastID)
	err := c.send(message{ID: id, Method: method, Params: encode(p)})
	for err == nil {
		var line []byte
		line, err = readLine(c.stdout, maxServerOutput)
		messages, _ := unbatch(line)
		for _, raw := range messages {
			var m message
			json.Unmarshal(raw, &m) // text that is not a message matches no case below
			switch {
			case m.Method == "ping" && m.ID != nil:
				err = c.send(message{ID: m.ID, Result: json.RawMessage("{}")})
			case m.Method != "" && m.ID != nil:
				err = c.send(*errorResponse(m.ID, codeMethod, "unknown method"))
			case bytes.Equal(m.ID, id) && (m.Error != nil || m.Result != nil):
				return decodeResponse(method, m)
			}
		}
	}
	return result{}, err
}

// decodeResponse returns the result in a server's response, or a protocolError.
func decodeResponse(method string, response message) (result, error) {
	var r result
	if response.Error != nil {
		return r, protocolError(fmt.Sprintf("it answered %s with error %d", method, response.Error.Code))
	}
	err := json.Unmarshal(response.Result, &r)
	if err != nil || cmp.Or(r.ResultType, "complete") != "complete" {
		return r, protocolError("its answer to " + method + " is malformed or not complete")
	}
	return r, nil
}

// An MCP client that asks a server for its tools.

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
	maxRunningServers    = 4 // at a time
	maxServerOutput      = 16 << 20
	maxToolPages         = 200
	defaultServerTimeout = 20 * time.Second
	shutdownGrace        = 300 * time.Millisecond // for a server to end, before the next signal
)

// queryServer returns a server's instructions and tools. Its errors hold none of the
// server's own words, which could repeat a secret.
func queryServer(ctx context.Context, timeout time.Duration, command func() *exec.Cmd) (result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it timed out after %v", timeout))
	defer cancel()
	// Older servers may exit or hang at a request before the handshake, so a
	// discovery that fails in any way is followed by a fresh process.
	discovered := false
	about, err := withServer(ctx, command(), func(c *mcpClient) (about result, err error) {
		silence := time.AfterFunc(min(timeout/4, 3*time.Second), c.hangUp)
		about, err = c.discover()
		if !silence.Stop() {
			return about, io.EOF
		} else if errors.As(err, new(protocolError)) {
			about, err = c.handshake()
		}
		discovered = err == nil
		return c.listTools(about, err)
	})
	if err == nil || discovered {
		return about, err
	}
	return withServer(ctx, command(), func(c *mcpClient) (result, error) {
		about, err := c.handshake()
		if errors.As(err, new(protocolError)) { // a stateless server that was slow to start
			if about, again := c.discover(); again == nil {
				return c.listTools(about, nil)
			}
		}
		return c.listTools(about, err)
	})
}

// A client talks to one server process.
type mcpClient struct {
	in     io.WriteCloser
	out    *bufio.Reader
	hangUp func()
	lastID int
	meta   meta // for every request, in the stateless revision
}

// A refusal is an answer that came, but was no.
type protocolError string

func (r protocolError) Error() string { return string(r) }

// withServer starts a server, talks to it, and ends it and all that it started.
func withServer(ctx context.Context, cmd *exec.Cmd, talk func(*mcpClient) (result, error)) (result, error) {
	if ctx.Err() != nil {
		return result{}, context.Cause(ctx)
	}
	startInOwnGroup(cmd)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return result{}, fmt.Errorf("its command cannot be started: %w", cmp.Or(errors.Unwrap(err), err))
	}
	limited := &io.LimitedReader{R: out, N: maxServerOutput}
	c := &mcpClient{in: in, out: bufio.NewReader(limited), hangUp: func() { in.Close(); out.Close() }}
	defer context.AfterFunc(ctx, c.hangUp)()
	about, err := talk(c)
	late := context.Cause(ctx)
	in.Close()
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
	switch {
	case err == nil || errors.As(err, new(protocolError)):
		return about, err
	case late != nil:
		return result{}, late
	case limited.N == 0:
		return result{}, protocolError("it wrote over 16 MiB without finishing")
	}
	return result{}, fmt.Errorf("it ended before listing its tools (%v); run its command to see why",
		cmd.ProcessState)
}

func (c *mcpClient) discover() (result, error) {
	revision := statelessRevision
	c.meta = meta{ProtocolVersion: &revision, ClientCapabilities: &struct{}{}, ClientInfo: &program{toolName, version}}
	about, err := c.call("server/discover", params{})
	if err == nil && !slices.Contains(about.SupportedVersions, revision) {
		err = protocolError("it is not stateless")
	}
	return about, err
}

func (c *mcpClient) handshake() (result, error) {
	c.meta = meta{}
	about, err := c.call("initialize", params{
		ProtocolVersion: legacyRevisions[0], Capabilities: json.RawMessage("{}"),
		ClientInfo: &program{toolName, version},
	})
	if err != nil {
		return about, err
	} else if !slices.Contains(legacyRevisions, about.ProtocolVersion) {
		return about, protocolError("it speaks no known revision of MCP")
	}
	return about, c.send(message{Method: "notifications/initialized"})
}

// listTools adds all pages of tools to what the opening, if it worked, told.
func (c *mcpClient) listTools(about result, err error) (result, error) {
	var p params
	seen := map[string]bool{}
	for more := about.Capabilities != nil && about.Capabilities.Tools != nil; more && err == nil; {
		var page result
		page, err = c.call("tools/list", p)
		about.Tools = append(about.Tools, page.Tools...)
		p.Cursor = page.NextCursor
		more = p.Cursor != nil
		if more {
			if seen[*p.Cursor] || len(seen) == maxToolPages {
				err = protocolError("its list of tools does not end")
			}
			seen[*p.Cursor] = true
		}
	}
	return about, err
}

func (c *mcpClient) send(m message) error {
	m.JSONRPC = "2.0"
	_, err := c.in.Write(encode(m))
	return err
}

// call sends a request and waits for its reply, skipping noise and answering
// what the server asks in the meantime.
func (c *mcpClient) call(method string, p params) (r result, err error) {
	c.lastID++
	p.Meta = c.meta
	id := fmt.Append(nil, c.lastID)
	for err = c.send(message{ID: id, Method: method, Params: encode(p)}); err == nil; {
		var line []byte
		line, err = readLine(c.out, maxServerOutput)
		messages, _ := unbatch(line)
		for _, raw := range messages {
			var m message
			json.Unmarshal(raw, &m) // what is not a message matches no case
			switch {
			case m.Method == "ping" && m.ID != nil:
				err = c.send(message{ID: m.ID, Result: json.RawMessage("{}")})
			case m.Method != "" && m.ID != nil:
				err = c.send(*failure(m.ID, codeMethod, "unknown method"))
			case !bytes.Equal(m.ID, id) || m.Error == nil && m.Result == nil:
			case m.Error != nil:
				return r, protocolError(fmt.Sprintf("it answered %s with error %d", method, m.Error.Code))
			case json.Unmarshal(m.Result, &r) != nil || cmp.Or(r.ResultType, "complete") != "complete":
				return r, protocolError("its answer to " + method + " is malformed or not complete")
			default:
				return r, nil
			}
		}
	}
	return r, err
}

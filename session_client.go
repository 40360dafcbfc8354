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
	maxProbes = 4 // at a time
	maxOutput = 16 << 20
	maxPages  = 200
	patience  = 20 * time.Second
	grace     = 300 * time.Millisecond // for a server to end, before the next signal
)

// probe returns a server's instructions and tools. Its errors hold none of the
// server's own words, which could repeat a secret.
func probe(ctx context.Context, timeout time.Duration, command func() *exec.Cmd) (result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it timed out after %v", timeout))
	defer cancel()
	// Older servers may exit or hang at a request before the handshake, so a
	// discovery that fails in any way is followed by a fresh process.
	discovered := false
	about, err := converse(ctx, command(), func(c *client) (about result, err error) {
		silence := time.AfterFunc(min(timeout/4, 3*time.Second), c.hangUp)
		about, err = c.discover()
		if !silence.Stop() {
			return about, io.EOF
		} else if errors.As(err, new(refusal)) {
			about, err = c.handshake()
		}
		discovered = err == nil
		return c.listTools(about, err)
	})
	if err == nil || discovered {
		return about, err
	}
	return converse(ctx, command(), func(c *client) (result, error) {
		about, err := c.handshake()
		if errors.As(err, new(refusal)) { // a stateless server that was slow to start
			if about, again := c.discover(); again == nil {
				return c.listTools(about, nil)
			}
		}
		return c.listTools(about, err)
	})
}

// A client talks to one server process.
type client struct {
	in     io.WriteCloser
	out    *bufio.Reader
	hangUp func()
	lastID int
	meta   meta // for every request, in the stateless revision
}

// A refusal is an answer that came, but was no.
type refusal string

func (r refusal) Error() string { return string(r) }

// converse starts a server, talks to it, and ends it and all that it started.
func converse(ctx context.Context, cmd *exec.Cmd, talk func(*client) (result, error)) (result, error) {
	if ctx.Err() != nil {
		return result{}, context.Cause(ctx)
	}
	ownGroup(cmd)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return result{}, fmt.Errorf("its command cannot be started: %w", cmp.Or(errors.Unwrap(err), err))
	}
	limited := &io.LimitedReader{R: out, N: maxOutput}
	c := &client{in: in, out: bufio.NewReader(limited), hangUp: func() { in.Close(); out.Close() }}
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
		case <-time.After(grace):
		}
		signalGroup(cmd.Process, sig)
	}
	<-exited
	switch {
	case err == nil || errors.As(err, new(refusal)):
		return about, err
	case late != nil:
		return result{}, late
	case limited.N == 0:
		return result{}, refusal("it wrote over 16 MiB without finishing")
	}
	return result{}, fmt.Errorf("it ended before listing its tools (%v); run its command to see why",
		cmd.ProcessState)
}

func (c *client) discover() (result, error) {
	revision := statelessRevision
	c.meta = meta{ProtocolVersion: &revision, ClientCapabilities: &struct{}{}, ClientInfo: &program{toolName, version}}
	about, err := c.call("server/discover", params{})
	if err == nil && !slices.Contains(about.SupportedVersions, revision) {
		err = refusal("it is not stateless")
	}
	return about, err
}

func (c *client) handshake() (result, error) {
	c.meta = meta{}
	about, err := c.call("initialize", params{
		ProtocolVersion: legacyRevisions[0], Capabilities: json.RawMessage("{}"),
		ClientInfo: &program{toolName, version},
	})
	if err != nil {
		return about, err
	} else if !slices.Contains(legacyRevisions, about.ProtocolVersion) {
		return about, refusal("it speaks no known revision of MCP")
	}
	return about, c.send(message{Method: "notifications/initialized"})
}

// listTools adds all pages of tools to what the opening, if it worked, told.
func (c *client) listTools(about result, err error) (result, error) {
	var p params
	seen := map[string]bool{}
	for more := about.Capabilities != nil && about.Capabilities.Tools != nil; more && err == nil; {
		var page result
		page, err = c.call("tools/list", p)
		about.Tools = append(about.Tools, page.Tools...)
		p.Cursor = page.NextCursor
		more = p.Cursor != nil
		if more {
			if seen[*p.Cursor] || len(seen) == maxPages {
				err = refusal("its list of tools does not end")
			}
			seen[*p.Cursor] = true
		}
	}
	return about, err
}

func (c *client) send(m message) error {
	m.JSONRPC = "2.0"
	_, err := c.in.Write(encode(m))
	return err
}

// call sends a request and waits for its reply, skipping noise and answering
// what the server asks in the meantime.
func (c *client) call(method string, p params) (r result, err error) {
	c.lastID++
	p.Meta = c.meta
	id := fmt.Append(nil, c.lastID)
	for err = c.send(message{ID: id, Method: method, Params: encode(p)}); err == nil; {
		var line []byte
		line, err = readLine(c.out, maxOutput)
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
				return r, refusal(fmt.Sprintf("it answered %s with error %d", method, m.Error.Code))
			case json.Unmarshal(m.Result, &r) != nil || cmp.Or(r.ResultType, "complete") != "complete":
				return r, refusal("its answer to " + method + " is malformed or not complete")
			default:
				return r, nil
			}
		}
	}
	return r, err
}

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// fakeServer is an MCP server with the habit that its first argument names. It
// shares no types with the client, so that the two cannot agree on a mistake.
// A tool with a one-letter name counts as 66 characters.
func fakeServer() {
	habit, greeted := os.Args[1], false
	switch habit {
	case "exit":
		fmt.Fprintln(os.Stderr, "cannot log in with", os.Getenv("API_TOKEN"))
		os.Exit(3)
	case "flood":
		for line := strings.Repeat("x", 1<<16); ; {
			fmt.Println(line)
		}
	case "silent", "child":
		signal.Ignore(syscall.SIGTERM)
		fallthrough
	case "launcher":
		if habit != "child" {
			child := exec.Command("fake-server", "child")
			child.Stdout = os.Stdout
			child.Start()
			ids, _ := os.OpenFile(habit+".pids", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
			fmt.Fprintln(ids, os.Getpid(), child.Process.Pid)
		}
		if habit != "launcher" {
			time.Sleep(time.Minute)
		}
	}
	tool := func(name string) string {
		return `{"name": "` + name + `", "title": "not counted", "description": "a \u003c b", "inputSchema": {"type": "object"}}`
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		var req struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Cursor *string
				Meta   map[string]any `json:"_meta"`
			}
		}
		json.Unmarshal(in.Bytes(), &req)
		if req.ID == nil || req.Method == "" {
			continue
		}
		if habit == "noisy" {
			fmt.Printf("starting up\n{}\n[{\"jsonrpc\":\"2.0\",\"id\":%s,\"method\":\"ping\"}]\n{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"roots/list\"}\n", req.ID)
		}
		reply, cursor := `"error":{"code":-32601,"message":"no"}`, req.Params.Cursor
		switch {
		case habit == "refusing":
		case habit == "stateless" && req.Params.Meta == nil:
		case habit == "stateless" && req.Method == "server/discover":
			reply = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
			greeted = true
		case req.Method == "initialize" && habit == "toolless":
			reply = `"result":{"protocolVersion":"2024-11-05","capabilities":{},"instructions":"12345678"}`
		case req.Method == "initialize" && habit == "wordy":
			reply = `"result":{"protocolVersion":"2024-11-05","instructions":"` + strings.Repeat("x", 5000) + `"}`
		case req.Method == "initialize" && habit == "future":
			reply = `"result":{"protocolVersion":"2030-01-01","capabilities":{"tools":{}}}`
		case req.Method == "initialize":
			reply = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}`
			greeted = true
		case !greeted && habit == "strict":
			os.Exit(1)
		case !greeted && habit == "wedged":
			time.Sleep(time.Minute)
		case !greeted:
		case habit == "endless":
			reply = fmt.Sprintf(`"result":{"tools":[%s],"nextCursor":"%s"}`, tool("e"), req.ID)
		case habit == "malformed":
			reply = `"result":{"tools":[{"name":7}]}`
		case habit == "paged" && cursor == nil:
			reply = `"result":{"tools":[` + tool("a") + `],"nextCursor":""}`
		case habit == "modules":
			var tools []string
			for name := range strings.SplitSeq(os.Getenv("MODULES"), ",") {
				tools = append(tools, tool(name))
			}
			reply = `"result":{"tools":[` + strings.Join(tools, ",") + `]}`
		default:
			reply = `"result":{"tools":[` + tool("b") + `],"nextCursor":null}`
		}
		fmt.Printf("{\"jsonrpc\":\"2.0\",\"id\":%s,%s}\n", req.ID, reply)
	}
}

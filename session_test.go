// Tests of the parsers that session uses, and the fake MCP server that its scenarios start.

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// fakeServer is an MCP server for the scenarios. Its first argument selects its behaviour.
// It shares no types with the client, so that the two cannot make the same mistake.
// The schema of a tool with a one-letter name has 66 characters.
func fakeServer() {
	behaviour, isInitialized := os.Args[1], false
	switch behaviour {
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
		if behaviour != "child" {
			child := exec.Command("fake-server", "child")
			child.Stdout = os.Stdout
			child.Start()
			ids, _ := os.OpenFile(behaviour+".pids", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
			fmt.Fprintln(ids, os.Getpid(), child.Process.Pid)
		}
		if behaviour != "launcher" {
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
		if behaviour == "noisy" {
			fmt.Printf("starting up\n{}\n[{\"jsonrpc\":\"2.0\",\"id\":%s,\"method\":\"ping\"}]\n{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"roots/list\"}\n", req.ID)
		}
		reply, cursor := `"error":{"code":-32601,"message":"no"}`, req.Params.Cursor
		switch {
		case behaviour == "refusing":
		case behaviour == "stateless" && req.Params.Meta == nil:
		case behaviour == "stateless" && req.Method == "server/discover":
			reply = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
			isInitialized = true
		case req.Method == "initialize" && behaviour == "toolless":
			reply = `"result":{"protocolVersion":"2024-11-05","capabilities":{},"instructions":"12345678"}`
		case req.Method == "initialize" && behaviour == "wordy":
			reply = `"result":{"protocolVersion":"2024-11-05","instructions":"` + strings.Repeat("x", 5000) + `"}`
		case req.Method == "initialize" && behaviour == "records":
			reply = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},` +
				`"instructions":"Use these tools to read the records of the tracker."}`
		case behaviour == "records":
			reply = `"result":{"tools":[` + recordTools() + `]}`
		case req.Method == "initialize" && behaviour == "future":
			reply = `"result":{"protocolVersion":"2030-01-01","capabilities":{"tools":{}}}`
		case req.Method == "initialize":
			reply = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}`
			isInitialized = true
		case !isInitialized && behaviour == "strict":
			os.Exit(1)
		case !isInitialized && behaviour == "wedged":
			time.Sleep(time.Minute)
		case !isInitialized:
		case behaviour == "endless":
			reply = fmt.Sprintf(`"result":{"tools":[%s],"nextCursor":"%s"}`, tool("e"), req.ID)
		case behaviour == "malformed":
			reply = `"result":{"tools":[{"name":7}]}`
		case behaviour == "paged" && cursor == nil:
			reply = `"result":{"tools":[` + tool("a") + `],"nextCursor":""}`
		case behaviour == "modules":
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

// recordTools returns the ten tools of the servers with which the real agents were measured.
func recordTools() string {
	const tool = `{"name":"get_record_%d",` +
		`"description":"Looks up one record in the tracker by its key, and returns its fields and its latest comments.",` +
		`"inputSchema":{"type":"object","properties":{"key":{"type":"string","description":"The key of the record."},` +
		`"limit":{"type":"integer","description":"How many comments to return."}},"required":["key"]}}`
	var tools []string
	for i := range 10 {
		tools = append(tools, fmt.Sprintf(tool, i))
	}
	return strings.Join(tools, ",")
}

func TestOnlyAServersProgramIsShown(t *testing.T) {
	for command, want := range map[string]string{
		"npx": "npx", "${CLAUDE_PLUGIN_ROOT}/run.sh": "${CLAUDE_PLUGIN_ROOT}/run.sh",
		"db-mcp shop swordfish": "db-mcp", "KEY='a b c' node x.js": "node",
	} {
		got := serverConfig{Command: command, Args: []string{"swordfish"}}.program()
		if got != want {
			t.Errorf("%s shows as %s, want %s", command, got, want)
		}
	}
}

// descriptionCases maps frontmatter to the description that it holds.
var descriptionCases = map[string]string{
	"description: plain # a comment":              "plain",
	"description: Use when: it breaks":            "Use when: it breaks",
	"description: goes\n  on: here\nname: x":      "goes on: here",
	"description:\n  starts below":                "starts below",
	`description: "a \"b\"\nc # d"`:               "a \"b\"\nc # d",
	`description: "a bad \escape"`:                `a bad \escape`,
	"description: 'it''s\n  folded'":              "it's folded",
	`description: "half" quoted`:                  `"half" quoted`,
	"description: >-\n  one\n  two\n\n  three":    "one two\nthree",
	"description: |\n  one\n    two # kept\nb: 1": "one\n  two # kept",
	"globs: **/*\r\ndescription: after\r":         "after",
	"description:\nname: 7":                       "",
}

func TestFrontmatter(t *testing.T) {
	for block, want := range descriptionCases {
		meta, body := splitFrontmatter("---\n" + block + "\n---\nbody")
		if meta.text("description") != want || body != "body" {
			t.Errorf("%q: description %q and body %q, want %q", block, meta.text("description"), body, want)
		}
	}
	for _, value := range []string{" a, b", ` ["a", 'b']`, "\n  - a # note\n  - b", "\n- a\n- b"} {
		meta, _ := splitFrontmatter("---\nskills:" + value + "\n---")
		if !slices.Equal(meta.list("skills"), []string{"a", "b"}) {
			t.Errorf("%q: %q", value, meta.list("skills"))
		}
	}
	meta, body := splitFrontmatter("---\nnever: closed")
	if meta != nil || body != "---\nnever: closed" {
		t.Errorf("an open block gave %q and %q", meta, body)
	}
}

func TestImports(t *testing.T) {
	for text, want := range map[string]string{
		`@a.md, (@b.md) **@c.md** @d\ e.md @f.md#top`: "a.md|b.md|c.md|d e.md|f.md",
		"me@a.md `@b.md` ``x ` @c.md``":               "",
		"````\n```\n@a.md\n````\n@b.md":               "b.md",
		"- ~~~sh\n  @a.md\n  ~~~\r\n@b.md":            "b.md",
		"```a``` is a span\n@a.md":                    "a.md",
		"<!-- @a.md --> @b.md\n<!-- open\n@c.md":      "b.md|c.md",
	} {
		_, prose := scanMarkdown(text)
		if strings.Join(importNames(prose), "|") != want {
			t.Errorf("%q imports %q, want %q", text, importNames(prose), want)
		}
	}
}

func FuzzFrontmatter(f *testing.F) {
	for block := range descriptionCases {
		f.Add("---\n" + block + "\n---\n## Skills\n- a\n<!-->")
	}
	f.Fuzz(func(t *testing.T, text string) {
		meta, body := splitFrontmatter(text)
		plain := strings.ReplaceAll(text, "\r\n", "\n")
		if !strings.HasSuffix(plain, body) || meta == nil && body != plain {
			t.Errorf("%q: the body %q is not how it ends", text, body)
		}
		for key := range meta {
			if !strings.Contains(text, key) || slices.Contains(meta.list(key), "") || len(meta.text(key)) > 3*len(text) {
				t.Errorf("%q: key %q has text %q and list %q", text, key, meta.text(key), meta.list(key))
			}
		}
		loaded, _ := scanMarkdown(text)
		if loaded != text && !strings.Contains(text, "-->") {
			t.Errorf("%q has no comment, but loads as %q", text, loaded)
		}
		for _, ref := range listedSkills(body) {
			if ref == "" {
				t.Errorf("%q lists a skill with no name", text)
			}
		}
	})
}

// Goclient holds the contextbudget on the PATH to the official Go client of MCP. It
// runs after check.mjs, on the tree that that makes.
package main

import (
	"context"
	"log"
	"os/exec"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments struct {
	Path string `json:"path,omitempty"`
	Need string `json:"need,omitempty"`
}

func main() {
	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "check", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: exec.Command("contextbudget", "mcp", "tree")}, nil)
	check(err)
	listed, err := session.ListTools(ctx, nil)
	check(err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, []string{"budget_path", "find_context"}) {
		log.Fatalf("the tools are %v", names)
	}
	for _, c := range []struct {
		tool    string
		given   arguments
		want    string
		isError bool
	}{
		{"budget_path", arguments{Path: "tree"}, "WITHIN-BUDGET", false},
		{"find_context", arguments{Need: "words"}, "some words", false},
		{"find_context", arguments{Path: ".."}, "Served: ", true},
	} {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: c.tool, Arguments: c.given})
		check(err)
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, c.want) || result.IsError != c.isError {
			log.Fatalf("%s %+v gave %s", c.tool, c.given, text)
		}
	}
	check(session.Close())
	log.Print("ok Go client")
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Runnable examples of the exported functions.

package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

func ExampleRun() {
	build := strings.NewReader("compiling cart.c\nKilled\n")
	args := []string{"plan", "-", "--budget", "2k", "--emit", "text"}
	status := Run(context.Background(), args, build, os.Stdout, io.Discard)
	fmt.Println("exit status", status)
	// Output:
	// # Context from standard input
	// 1 file whole, 0 in part, 0 left out.
	//
	// ## -
	// ```
	// compiling cart.c
	// Killed
	// ```
	// exit status 0
}

func ExampleMeasure() {
	prompt := strings.NewReader(strings.Repeat("word", 300))
	report, err := Measure(context.Background(), Options{Paths: []string{"-"}, Stdin: prompt, Budget: 250})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Counts.TotalTokens)
	// Output: OVER-BUDGET 300
}

func ExampleCount() {
	for _, model := range []string{"opus", "gpt-5.5", ""} {
		tokens, err := Count("Estimate the tokens in this sentence.", model)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d tokens for %q\n", tokens, model)
	}
	// Output:
	// 12 tokens for "opus"
	// 8 tokens for "gpt-5.5"
	// 10 tokens for ""
}

func ExampleFind() {
	code := strings.NewReader("import math\n\n\ndef vat(net):\n    return net * 19 // 100\n\n\ndef total(net):\n    return net + vat(net)\n")
	result, err := Find(context.Background(), FindOptions{Options: Options{Paths: []string{"-"}, Stdin: code}, Query: "vat"})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range result.Snippets {
		fmt.Printf("%s is defined on lines %d-%d\n", s.Name, s.StartLine, s.EndLine)
	}
	for _, m := range result.Matches {
		fmt.Printf("line %d, in %s: %s\n", m.Line, m.Name, m.Text)
	}
	// Output:
	// vat is defined on lines 4-5
	// line 9, in total: return net + vat(net)
}

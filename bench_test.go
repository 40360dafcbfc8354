package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkRatios runs the real binary turn about with a yardstick, and reports
// the ratio of their median times. docs/development.md has the method and the figures.
func BenchmarkRatios(b *testing.B) {
	bin := filepath.Join(b.TempDir(), "contextbudget")
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	must(b, cmp.Or(err, exec.Command("go", "build", "-o", bin).Run()))
	dir := cmp.Or(os.Getenv("TREE"), filepath.Join(strings.TrimSpace(string(goRoot)), "src"))
	command := func(words string, more ...string) []string {
		return slices.Concat(strings.Fields(strings.Replace(words, "contextbudget", bin, 1)), more)
	}
	const need = "retry a request when the connection times out"
	var patterns strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&patterns, "/absent/\\[d%d\\]/file%d.go\n", i%100, i)
	}
	patternFile := filepath.Join(tree(b, map[string]string{"p": patterns.String()}), "p")

	// The same program without tuneRuntime shows what that is worth.
	plain := tree(b, map[string]string{"main.go": strings.Replace(readAll(b, "main.go"), ":= tuneRuntime()", ":= 0", 1)})
	must(b, writeFile(plain+"/overlay", fmt.Sprintf(`{"Replace": {"main.go": %q}}`, plain+"/main.go")))
	must(b, exec.Command("go", "build", "-overlay", plain+"/overlay", "-o", plain+"/untuned").Run())

	const ripgrep = "rg --no-config --max-filesize 1M -c zqxjabsent -g !.git"
	rg, scan := command(ripgrep+" -uu", dir), command("contextbudget budget --json", dir)
	const issue = "contextbudget plan --need-from testdata/issue.txt"
	for _, c := range []struct {
		name               string
		subject, yardstick []string
	}{
		{"scan÷rg", command("contextbudget budget --json --no-default-skips", dir), rg},
		{"gitignore÷rg", command("contextbudget budget --json --no-default-skips --gitignore", dir),
			command(ripgrep+" --hidden --no-ignore-global --no-ignore-dot", dir)},
		{"untuned÷scan", command(plain+"/untuned budget --json", dir), scan},
		{"model÷scan", command("contextbudget budget --json --model opus", dir), scan},
		{"patterns÷scan", command("contextbudget budget --json --exclude-from", patternFile, dir), scan},
		{"baseline÷scan", command("contextbudget budget --json --baseline", dir, dir), scan},
		{"session÷scan", command("contextbudget session --json", dir), scan},
		{"overview÷rg", command("contextbudget plan", dir), rg},
		{"map÷rg", command("contextbudget plan --budget 30k --emit text", dir), rg},
		{"need÷rg", command("contextbudget plan --need", need, dir), rg},
		{"issue÷rg", command(issue, dir), rg},
		{"text÷rg", command(issue+" --budget 30k --emit text", dir), rg},
	} {
		b.Run(c.name, func(b *testing.B) { ratio(b, c.subject, c.yardstick) })
	}

	for name, query := range map[string]string{
		"location": "net/http/client.go:100", "name": "ParseInLocation", "text": `"too many open files"`,
		"words": "retry on timeout", "question": need, "several": "ParseInLocation; net/http/client.go:100; " + need,
	} {
		call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"find_context","arguments":{"need":` +
			strconv.Quote(query) + `}}}`
		b.Run("find_"+name+"÷rg", func(b *testing.B) { ratio(b, command("contextbudget find", query, dir), rg) })
		b.Run("mcp_"+name+"÷rg", func(b *testing.B) {
			ratio(b, command("sh -c", shellWords("echo", call)+" | "+shellWords(bin, "mcp", dir)), rg)
		})
	}

	// The rest compare an input with a tenth of it. The files are all of one size.
	b.Run("100k÷10k_files", func(b *testing.B) {
		files := map[string]string{}
		for i := range 100_000 {
			name := fmt.Sprintf("part%d/package%d/source_file_%d.go", i%10, i/200, i)
			files[name] = fmt.Sprintln(100_000+i) + strings.Repeat("some words\n", 100)
		}
		all := tree(b, files)
		for name, words := range map[string]string{"budget": "budget --json", "plan": "plan",
			"patterns": "plan --emit ignore",
			"need":     "plan --need words"} {
			b.Run(name, func(b *testing.B) {
				ratio(b, command("contextbudget "+words, all), command("contextbudget "+words, all+"/part0"))
			})
		}
	})
	for _, c := range []struct{ name, source, words string }{
		{"budget", "yes some words", "budget -"},
		{"log", "yes GET /health 200", "plan - --need health --emit text"},
		{"passes", "yes -- --- PASS: TestTax/rounds", "plan - --emit text"},
		{"line", `tr '\0' a </dev/zero`, "plan - --emit text"},
		{"noise", "base64 /dev/urandom", "plan - --emit text"},
	} {
		stream := func(size string) []string {
			return command("sh -c", c.source+" | head -c "+size+" | "+bin+" "+c.words+" 2>/dev/null")
		}
		b.Run("300÷30MB_stream/"+c.name, func(b *testing.B) { ratio(b, stream("300000000"), stream("30000000")) })
	}
}

func ratio(b *testing.B, subject, yardstick []string) {
	run := func(args ...string) (time.Duration, string) {
		var stderr strings.Builder
		cmd, start := exec.Command(args[0], args[1:]...), time.Now()
		cmd.Stderr = &stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != 1 {
			b.Fatalf("%s: %v: %s", cmd, err, &stderr)
		}
		return time.Since(start), stderr.String()
	}
	// GNU time gives the peak of the command alone, and these runs warm the cache.
	run(yardstick...)
	_, peak := run(append([]string{"time", "-q", "-f", "%M"}, subject...)...)
	words := strings.Fields(peak) // after whatever the command itself said
	kilobytes, err := strconv.ParseFloat(words[len(words)-1], 64)
	must(b, err)
	var times [2][]time.Duration
	for b.Loop() {
		for i, args := range [][]string{subject, yardstick} {
			spent, _ := run(args...)
			times[i] = append(times[i], spent)
		}
	}
	median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0])/median(times[1]), "ratio")
	b.ReportMetric(median(times[0])*1000, "ms")
	b.ReportMetric(kilobytes*1024/1e6, "peak-MB")
}

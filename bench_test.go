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
// the ratio of their median times. docs/speed.md has the method and the figures.
func BenchmarkRatios(b *testing.B) {
	bin := filepath.Join(b.TempDir(), "contextbudget")
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	must(b, cmp.Or(err, exec.Command("go", "build", "-o", bin).Run()))
	dir := cmp.Or(os.Getenv("TREE"), filepath.Join(strings.TrimSpace(string(goRoot)), "src"))
	command := func(words string, more ...string) []string {
		return slices.Concat(strings.Fields(strings.Replace(words, "contextbudget", bin, 1)), more)
	}
	scan := command("contextbudget budget --json", dir)
	const rg = "rg --no-config --max-filesize 1M -c zqxjabsent"

	b.Run("scan÷rg", func(b *testing.B) {
		ratio(b, command("contextbudget budget --json --no-default-skips", dir), command(rg+" -uu -g !.git", dir))
	})
	b.Run("gitignore÷rg", func(b *testing.B) {
		ratio(b, command("contextbudget budget --json --no-default-skips --gitignore", dir),
			command(rg+" --hidden --no-ignore-global --no-ignore-dot -g !.git", dir))
	})
	b.Run("model÷scan", func(b *testing.B) { ratio(b, append(scan, "--model", "opus"), scan) })
	b.Run("need÷scan", func(b *testing.B) {
		ratio(b, command("contextbudget plan --need", "retry a request when the connection times out", dir), scan)
	})
	b.Run("session÷scan", func(b *testing.B) { ratio(b, command("contextbudget session --json", dir), scan) })
	b.Run("patterns÷scan", func(b *testing.B) {
		var patterns strings.Builder
		for i := range 10_000 {
			fmt.Fprintf(&patterns, "/absent/\\[d%d\\]/file%d.go\n", i%100, i)
		}
		ratio(b, append(scan, "--exclude-from",
			filepath.Join(tree(b, map[string]string{"p": patterns.String()}), "p")), scan)
	})
	b.Run("100k÷10k_files", func(b *testing.B) {
		files := map[string]string{}
		for i := range 100_000 {
			files[fmt.Sprintf("part%d/package%d/source_file_%d.go", i%10, i/200, i)] = strings.Repeat("some words\n", 100)
		}
		all := tree(b, files)
		ratio(b, command("contextbudget budget --json", all), command("contextbudget budget --json", all+"/part0"))
	})
	b.Run("1GB÷100MB_stdin", func(b *testing.B) {
		stream := func(size string) []string {
			return command("sh -c", "yes some words | head -c "+size+" | "+bin+" budget -")
		}
		ratio(b, stream("1000000000"), stream("100000000"))
	})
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
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(peak), 64)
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

package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	listedLine = regexp.MustCompile(`(?m)^ \d+[^:\n]*: .*`)
	moreLines  = regexp.MustCompile(`(?m)^(\d+) lines? more in`)
)

// TestFindMissesNothing holds a plain search as the oracle: each line that has a name or
// some text is shown or counted.
func TestFindMissesNothing(t *testing.T) {
	misses, counted := 0, 0
	for seed := range uint64(120) {
		rng := rand.New(rand.NewPCG(seed, 8))
		pick := func(from ...string) string { return from[rng.IntN(len(from))] }
		files := map[string]string{"README.md": "A project.\n"}
		for i := range 1 + rng.IntN(1<<rng.IntN(7)) {
			name := pick("", "src/", "tests/", "docs/", "third_party/") + fmt.Sprint("f", i, pick(".py", ".go", ".md", ".yml", ".pb.go"))
			for k := range 1 + rng.IntN(8) {
				word := pick("to_unix", "toUnixTime", "max_fee", "maxFee2", "other", "other", "other")
				files[name] += fmt.Sprintf(pick("def %s(x%d):\n", "    y = %s(%d)\n", "# see %s, %d\n", "say('no %s here', %d)\n"), word, k)
			}
		}
		need := pick("to_unix", "max_fee", "maxFee2", "absent_name", `"no max_fee here"`, `"o_uni"`)
		oracle := regexp.MustCompile(`(?m)^.*\b` + need + `\b.*$`)
		if text, err := strconv.Unquote(need); err == nil {
			oracle = regexp.MustCompile(`(?m)^.*` + text + `.*$`)
		}
		want := 0
		for _, text := range files {
			want += len(oracle.FindAllString(text, -1))
		}
		reply := answer(t, "find", need, tree(t, files), "--budget", pick("600", "4k")).Plan.facts.text
		got := 0
		for _, b := range blocksOf(t, reply) {
			if strings.HasPrefix(b.heading, "Uses of") || strings.HasPrefix(b.heading, "Lines with") {
				got += len(listedLine.FindAllString(b.body, -1))
			} else {
				got += len(oracle.FindAllString(b.body, -1))
			}
		}
		if m := moreLines.FindStringSubmatch(reply); m != nil {
			more, _ := strconv.Atoi(m[1])
			got += more
			counted++
		}
		isMiss := strings.Contains(reply, "Found nowhere")
		if got != want || isMiss && want > 0 {
			t.Errorf("seed %d: %d of %d lines with %s:\n%s", seed, got, want, need, reply)
		}
		if isMiss {
			misses++
		}
	}
	if misses < 5 || counted < 5 {
		t.Errorf("only %d replies found nothing, and %d counted lines", misses, counted)
	}
}

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// plantedTree writes a random tree in which some lines have names. Some of its files have secrets or a
// NUL, or lie behind a link or on the skip list. It returns each file's text by the path that
// grep -R would give it.
func plantedTree(t *testing.T, rng *rand.Rand) (dir string, texts map[string]string) {
	oneOf := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	texts = map[string]string{"README.md": "A project.\n"}
	for i := range 1 + rng.IntN(1<<rng.IntN(7)) {
		name := oneOf("", "src/", "src/", "tests/", "docs/", "third_party/", "linked/", "node_modules/") +
			fmt.Sprint("f", i, oneOf(".py", ".py", ".go", ".md", ".yml", ".pb.go", ".env"))
		texts[name] = oneOf("", "", "", "", fmt.Sprintf("password = \"Shelfwood%d!\"\n", 2000+i), "sep = '\x00'\n")
		for k := range 1 + rng.IntN(8) {
			word := oneOf("to_unix", "toUnixTime", "max_fee", "maxFee2", "other", "other", "other")
			texts[name] += fmt.Sprintf(oneOf("def %s(x%d):\n", "    y = %s(%d)\n", "# see %s, %d\n", "say('no %s here', %d)\n"), word, 100*i+k)
		}
	}
	top := t.TempDir()
	for name, text := range texts {
		if !strings.HasPrefix(name, "linked/") {
			name = "project/" + name
		}
		must(t, writeFile(filepath.Join(top, name), text))
	}
	if os.Symlink("../linked", filepath.Join(top, "project/linked")) != nil {
		t.Skip("needs links")
	}
	return filepath.Join(top, "project"), texts
}

// TestFindMissesNothing has a plain scan as its oracle. Every line that has a name or a text is shown,
// is counted, or is in a file that the result names as not searched.
func TestFindMissesNothing(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 8))
		dir, texts := plantedTree(t, rng)
		query := []string{"to_unix", "max_fee", "maxFee2", "absent_name", `"no max_fee here"`, `"o_uni"`}[rng.IntN(6)]
		oracle := regexp.MustCompile(`(?m)^.*\b` + query + `\b.*$`)
		if text, err := strconv.Unquote(query); err == nil {
			oracle = regexp.MustCompile(`(?m)^.*` + text + `.*$`)
		}
		paths := []string{dir}
		if seed%3 == 0 { // some files, given as paths
			paths = mapped(filter(first(sortedKeys(texts), 6), func(name string) bool { return !strings.HasSuffix(name, ".env") }),
				func(name string) string { return dir + "/" + name })
		}
		result, err := Find(t.Context(), FindOptions{Options: Options{Paths: paths, Budget: []int64{700, 4000}[rng.IntN(2)]}, Query: query})
		must(t, err)
		reply, accounted := result.Markdown(), map[string]int{}
		for _, e := range result.Snippets {
			accounted[e.Path] += len(oracle.FindAllString(e.Text, -1))
		}
		for _, m := range result.Matches {
			accounted[m.Path]++
		}
		for _, more := range result.MoreMatches {
			accounted[more.Path] += more.Lines
			seen["counted"]++
		}
		for name, text := range texts {
			name = filepath.ToSlash(dir) + "/" + name
			if seed%3 == 0 && !slices.Contains(paths, name) {
				continue
			}
			want := len(oracle.FindAllString(text, -1))
			skipped := firstMatch(result.NotSearched, func(p SkippedPath) bool { return strings.HasPrefix(name+"/", p.Path+"/") })
			seen[skipped.Reason]++
			if skipped.Path == "" && accounted[name] != want || skipped.Path != "" && !strings.Contains(reply, "Not searched: ") {
				t.Errorf("seed %d: %d of the %d lines with %s in %s:\n%s", seed, accounted[name], want, query, name, reply)
			}
		}
		if result.MoreMatches != nil != strings.Contains(reply, " more in ") || strings.Contains(reply, "Shelfwood") {
			t.Errorf("seed %d: the reply lacks its count, or has a password:\n%s", seed, reply)
		}
		if !result.Found {
			seen["nothing found"]++
		}
	}
	for _, what := range []string{"counted", "nothing found", reasonSecret, skipSymlink, skipBinary, skipDefaultDir} {
		if seen[what] < 5 {
			t.Errorf("%q came up only %d times", what, seen[what])
		}
	}
}

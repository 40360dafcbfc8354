package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var patternCases = []struct{ pattern, match, miss string }{
	{"a", "x/a/b", "ab"},
	{"/a", "a", "x/a"},
	{"a/b", "a/b", "x/a/b"},
	{"a/", "x/a/b", "x/a"},
	{" a", " a", "a"},
	{"a  ", "a", "a "},
	{`a\  `, "a ", "a"},
	{`a\\ `, `a\`, `a\ `},
	{"a\t", "a\t", "a"},
	{`\#a`, "#a", "a"},
	{`\!a`, "!a", "a"},
	{"#a", "", "#a"},
	{`a\`, "", `a\`},
	{"a*c", "abbc", "ab/c"},
	{"a?", "ab", "aé"},
	{"a??", "aé", "ab"},
	{"[!0-9]", "a", "5"},
	{"[^a]", "b", "a"},
	{"[]a]", "]", "b"},
	{"[a-]", "-", "b"},
	{"[a-c-e]", "-", "d"},
	{`[\]-\_]`, "^", `\`},
	{"[z-a]", "z", "m"},
	{"[[:upper:][:digit:]]", "7", "a"},
	{"[[:digit]", "[", "7"},
	{"[[:nope:]]", "", "n"},
	{"a[", "", "a["},
	{"x/a[/]b", "", "x/a/b"},
	{"x/**", "x/y/z", "x"},
	{"x/**/", "x/y/z", "x/y"},
	{"**/a/b", "a/a/a/b", "a/x/b"},
	{"a/**/b/c", "a/b/b/c", "a/b/x/c"},
	{"a/***/b", "a/b", "ab"},
	{`**\/*`, "x/y/a", "a"},
	{`a/**\/b`, "a/x/b", "a/b"},
	{"a**/**", "ab", "ba"},
	{"a**/b", "ab", "axb"},
	{"a**/b", "ax/y/b", "x/a/b"},
	{"?a**/b", "xay/b", "xa/y/b"},
	{"x/a**b", "x/acb", "x/a/b"},
	{strings.Repeat("*a", 40) + "[b]", strings.Repeat("a", 200) + "b", strings.Repeat("a", 200)},
	{strings.Repeat("**/a/", 40) + "[b]", strings.Repeat("a/", 90) + "b", strings.Repeat("a/", 90) + "c"},
}

func TestPatterns(t *testing.T) {
	for _, c := range patternCases {
		set := compilePatterns([]string{c.pattern})
		if c.match != "" && !set.covers(c.match, 0, false) || set.covers(c.miss, 0, false) {
			t.Errorf("%q should match %q and not %q", c.pattern, c.match, c.miss)
		}
	}
}

func FuzzPattern(f *testing.F) {
	for _, c := range patternCases {
		f.Add(c.pattern, c.match)
	}
	f.Fuzz(func(t *testing.T, line, name string) {
		// The look-up and the quick rejections must agree with the plain matcher.
		p := parsePattern(line, 0)
		if p != nil && name != "" && !strings.HasPrefix(name, "/") &&
			slices.Equal(plainSpellings(line), []string{line}) {
			subject := name
			if !p.anchored {
				subject = name[strings.LastIndex(name, "/")+1:]
			}
			want := p.literal && p.text == subject || !p.literal && matchPath(p.parts, subject)
			if got := compilePatterns([]string{line}).last(name, true) != nil; got != want {
				t.Errorf("%q on %q: %v, but the plain matcher says %v", line, name, got, want)
			}
		}
		if name != "" && !strings.ContainsAny(name, "/\n\x00") {
			lines, err := patternLines([]byte("\n" + quotePattern(name)))
			must(t, err)
			quoted := compilePatterns(lines)
			if !quoted.matches(name, 0, false) || quoted.matches(name+"x", 0, false) {
				t.Errorf("%q does not spell %q", quotePattern(name), name)
			}
		}
	})
}

// gitKeeps returns the files in a new repository at dir that git does not ignore.
func gitKeeps(t *testing.T, dir string, flags ...string) []string {
	var out []byte
	for _, args := range [][]string{{"init", "--quiet", "--template="},
		append([]string{"ls-files", "-coz"}, flags...)} {
		cmd := exec.Command("git", args...)
		cmd.Dir = dir
		cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + filepath.Join(dir, "none")}
		var err error
		out, err = cmd.Output()
		must(t, err)
	}
	return slices.Sorted(strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }))
}

func needGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs git, and a file system that takes any name")
	}
}

func TestIgnoreAgreesWithGit(t *testing.T) {
	needGit(t)
	names := []string{"a", "b", "ab", "a.o", "B", "7", "é", " a", "a ", "[a]", "*", "#a", "!a", `\`, "-", "]"}
	pieces := append(strings.Fields(`a a b * * * ? ?? *.o [ab] [!a] [^0-9] [a-c] []-] [[:upper:]] [[:punct:]] [[:space:]] [ \* \[a] \# \! \\ \ é`), `\ `, " ")
	// Later versions of git may read "a**/b" in another way than 2.39 does.
	hasQuirk := len(gitKeeps(t, tree(t, map[string]string{"ab": ""}), "--exclude=/a**/b")) == 0
	ignored := 0
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 1))
		pick := func(from ...string) string { return from[rng.IntN(len(from))] }
		rules := func() string {
			text := pick("", "", "\uFEFF")
			for range 1 + rng.IntN(5) {
				var parts []string
				for range 1 + rng.IntN(3)*rng.IntN(2) {
					part := pick(pieces...) + pick("", "", pick(pieces...), "**")
					if !hasQuirk {
						part = regexp.MustCompile(`\*+`).ReplaceAllString(part, "*")
					}
					parts = append(parts, pick(part, part, part, pick(names...), "**"))
				}
				text += pick("", "", "!") + pick("", "", "/") + strings.Join(parts, "/") +
					pick("", "", "", "/", "  ") + pick("\n", "\r\n")
			}
			return strings.ReplaceAll(text, "**/", pick("**/", "**/", `**\/`))
		}
		dir := tree(t, map[string]string{".gitignore": rules(), ".git/info/exclude": rules()})
		for range 40 {
			name := dir
			for range rng.IntN(4) {
				name += "/" + pick(pick(names[:3]...), pick(names...))
			}
			if rng.IntN(10) == 0 {
				writeFile(name+"/.gitignore", rules())
			}
			writeFile(name+"/"+pick(names...), "") // a clash with a directory only makes the tree smaller
		}
		want := gitKeeps(t, dir, "--exclude-standard")
		doc := answer(t, "budget", dir, "--gitignore")
		ignored += doc.Counts.Skipped[skipIgnored]
		if got := slices.Sorted(slices.Values(counted(doc.Report))); !slices.Equal(got, want) {
			top, _ := os.ReadFile(dir + "/.gitignore")
			t.Errorf("seed %d, top rules %q:\n got %q\nwant %q", seed, top, got, want)
		}
	}
	if ignored < 500 {
		t.Errorf("only %d entries were ignored, which proves little", ignored)
	}
}

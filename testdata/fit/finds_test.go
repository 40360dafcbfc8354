// Measures texts on real repositories, for the figures in docs/find.md.

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// textFor returns "" if nothing matches.
func textFor(t *testing.T, dir, budget string, more ...string) string {
	var text strings.Builder
	Run(t.Context(), append([]string{"plan", dir, "--emit", "text", "--budget", budget}, more...), nil, &text, io.Discard)
	return text.String()
}

// An excerpt is some lines of a file that a text shows or points at.
type excerpt struct {
	path string
	span
}

// excerptsIn returns the verbatim ones, in their order.
func excerptsIn(t *testing.T, text string) (shown []excerpt) {
	for _, b := range blocksOf(t, text) {
		m := blockHeading.FindStringSubmatch(b.heading)
		start, _ := strconv.Atoi(m[2])
		end, _ := strconv.Atoi(m[3])
		if m[2] == "" && m[4] == "" {
			end = math.MaxInt
		}
		if end > 0 {
			shown = append(shown, excerpt{m[1], span{start, end}})
		}
	}
	return shown
}

var pointerLine = regexp.MustCompile(`(?m)^(.+):(\d+)-(\d+)`)

func pointersIn(text string) (pointed []excerpt) {
	_, rest, _ := strings.Cut(text, "\n## "+notShownHeading+"\n")
	for _, m := range pointerLine.FindAllStringSubmatch(rest, -1) {
		start, _ := strconv.Atoi(m[2])
		end, _ := strconv.Atoi(m[3])
		pointed = append(pointed, excerpt{m[1], span{start, end}})
	}
	return pointed
}

func holdsLines(shown []excerpt, path string, lines span) bool {
	return slices.ContainsFunc(shown, func(e excerpt) bool { return e.path == path && e.holds(lines) })
}

// A tag is a definition, as universal-ctags sees it.
type tag struct {
	Name, Path, Kind string
	Line, End        int
}

// functionsIn returns those whose names nothing else in the files has.
func functionsIn(t *testing.T, dir string, files []string) []tag {
	cmd := exec.Command("ctags", "--output-format=json", "--fields=+ne", "-f", "-", "-L", "-")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(strings.Join(files, "\n"))
	out, err := cmd.Output()
	must(t, err)
	var tags []tag
	uses := map[string]int{}
	for line := range bytes.Lines(out) {
		var one tag
		must(t, json.Unmarshal(line, &one))
		tags = append(tags, one)
		uses[one.Name]++
	}
	isIdentifier := regexp.MustCompile(`^\w{4,}$`).MatchString
	return filter(tags, func(one tag) bool {
		isFunction := isWordIn(one.Kind, "func function method") || one.Kind == "member" && path.Ext(one.Path) == ".py"
		return isFunction && uses[one.Name] == 1 && isIdentifier(one.Name)
	})
}

// TestNames draws functions by chance, and sets each reply beside what git grep prints.
func TestNames(t *testing.T) {
	s, top, rng := scores{}, t.TempDir(), rand.New(rand.NewPCG(1, 1))
	for _, p := range projects(t) {
		dir := p.checkOut(t, top)
		functions := functionsIn(t, dir, p.ownCode(t, dir))
		for _, i := range first(rng.Perm(len(functions)), 20) {
			f := functions[i]
			text := textFor(t, dir, "4k", "--need", f.Name)
			shown := excerptsIn(t, text)
			s.check("definition first", holdsLines(first(shown, 1), f.Path, span{f.Line, f.Line}))
			if f.End > 0 {
				s.check("definition whole", holdsLines(shown, f.Path, span{f.Line, f.End}))
			}
			grepped := strings.ReplaceAll(string(p.git(t, nil, "grep", "-Inw", f.Name, p.commit)), p.commit+":", "")
			own := filter(strings.Split(grepped, "\n"), func(use string) bool { return p.isOwnCode(use[:indexFrom(use, ":", 0)]) })
			listed := filter(own, func(use string) bool {
				return strings.Contains(text, firstBytes(strings.TrimSpace(strings.SplitN(use, ":", 3)[2]), 100))
			})
			s.add("lines of own code shown", len(listed), len(own))
			s.count("tokens", text)
			s.count("tokens of grep, which has no definition", grepped)
		}
	}
	s.report(t, map[string]float64{"definition first": 95})
}

// TestQuestions asks with each issue's title, and then with all of it.
func TestQuestions(t *testing.T) {
	s := scores{}
	for task, dir := range tasksOf(t, "issues") {
		meets := func(some []excerpt) bool {
			return slices.ContainsFunc(some, func(e excerpt) bool { return task.isMetBy(e.path, e.first, e.last) })
		}
		text := textFor(t, dir, "4k", "--need", firstLine(task.Need))
		shown := excerptsIn(t, text)
		s.check("title: the fix first", meets(first(shown, 1)))
		s.check("title: the fix shown", meets(shown))
		s.check("title: the fix shown or pointed at", meets(shown) || meets(pointersIn(text)))
		s.count("title: tokens", text)
		for _, budget := range []string{"4k", "13k"} {
			shown, hasAll := excerptsIn(t, textFor(t, dir, budget, "--need", task.Need)), true
			for name, fixes := range task.Lines {
				for _, fix := range fixes {
					hasAll = hasAll && holdsLines(shown, name, span{fix[0], fix[1]})
				}
			}
			s.check("issue: every changed line at "+budget, hasAll)
		}
	}
	s.report(t, map[string]float64{"issue: every changed line at 13k": 65})
}

func TestSearches(t *testing.T) {
	s := scores{}
	for task, dir := range tasksOf(t, "searches") {
		s.check("an answering file shown", slices.ContainsFunc(excerptsIn(t, textFor(t, dir, "3k", "--need", task.Need)),
			func(e excerpt) bool { return slices.Contains(sortedKeys(task.Lines), e.path) }))
	}
	s.report(t, map[string]float64{"an answering file shown": 87})
}

// TestLogs compares letters and digits only, as labels do not keep a log's blanks and colours.
func TestLogs(t *testing.T) {
	s, gpt := scores{}, Estimator{EstimatorApprox, 1}
	others := regexp.MustCompile(`\x1b?\[[\d;?]*[mK]|[^A-Za-z0-9]`)
	letters := func(text string) string { return others.ReplaceAllString(text, "") }
	for task := range tasksOf(t, "logs") {
		log, err := os.ReadFile(task.Log)
		must(t, err)
		reasonsIn := func(text string) int {
			text = letters(text)
			return len(filter(task.Reason, func(line string) bool { return strings.Contains(text, letters(line)) }))
		}
		var out strings.Builder
		Run(t.Context(), strings.Fields("plan - --emit text --budget 2k"), bytes.NewReader(log), &out, new(strings.Builder))
		s.check("all of the reason", reasonsIn(out.String()) == len(task.Reason))
		s.check("none of it", reasonsIn(out.String()) == 0)
		tail := ""
		for _, line := range slices.Backward(strings.SplitAfter(stripANSI(string(log)), "\n")) {
			line = line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:]
			if gpt.tokens(line+tail) > 2000 {
				break
			}
			tail = line + tail
		}
		s.check("all of it in the log's last 2k", reasonsIn(tail) == len(task.Reason))
	}
	s.report(t, map[string]float64{"all of the reason": 77})
}

// reviewable returns the latest few commits that change two to four files of a project's own
// code, each with the last of those.
func (p project) reviewable(t *testing.T) (commits, files []string) {
	log := string(p.git(t, nil, "log", "-300", "--no-merges", "--diff-filter=M", "--name-only", "--format=%x00%H", p.commit))
	for entry := range strings.SplitSeq(log, "\x00") {
		lines := strings.Split(entry, "\n")
		if own := filter(lines, p.isOwnCode); len(own) >= 2 && len(own) <= 4 && len(commits) < 7 {
			commits, files = append(commits, lines[0]), append(files, own[len(own)-1])
		}
	}
	return commits, files
}

var firstHunk = regexp.MustCompile(`(?m)^@@ -(\d+)`)

// TestReviews takes a real commit as the need, but for one file that its author forgot.
func TestReviews(t *testing.T) {
	s, top := scores{}, t.TempDir()
	for _, p := range projects(t) {
		commits, files := p.reviewable(t)
		for i, commit := range commits {
			diff := func(args ...string) string {
				return string(p.git(t, nil, append([]string{"diff", commit + "^", commit}, args...)...))
			}
			dir, forgotten := repository{p.name, commit}.checkOut(t, top), files[i]
			must(t, os.WriteFile(filepath.Join(dir, forgotten), p.git(t, nil, "show", commit+"^:"+forgotten), 0o666))
			text := textFor(t, dir, "16k", "--need", diff("--", ":!"+forgotten))
			shown, isSeen := excerptsIn(t, text), false
			for _, m := range firstHunk.FindAllStringSubmatch(diff("-U0", "--", forgotten), -1) {
				line, _ := strconv.Atoi(m[1])
				listed := regexp.MustCompile(fmt.Sprintf(`(?m)^%s\n(?: .*\n)* %d\b`, regexp.QuoteMeta(forgotten), line))
				isSeen = isSeen || holdsLines(shown, forgotten, span{line, line}) || listed.MatchString(text)
			}
			s.check("a place to change in it is shown", isSeen)
			s.check("the forgotten file is named", strings.Contains(text, forgotten))
			s.count("tokens", text)
		}
	}
	s.report(t, map[string]float64{"the forgotten file is named": 78})
}

func TestMaps(t *testing.T) {
	s, top := scores{}, t.TempDir()
	for _, p := range projects(t) {
		dir := p.checkOut(t, top)
		text, own := textFor(t, dir, "8k"), p.ownCode(t, dir)
		named := filter(own, func(name string) bool { return strings.Contains(text, path.Base(name)) })
		s.add("own code named at 8k", len(named), len(own))
	}
	s.report(t, map[string]float64{"own code named at 8k": 95})
}

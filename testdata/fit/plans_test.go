// Measures plans on real repositories, for the figures in docs/plan.md.

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// scores are the means of some figures, each from 0 to 1, by name.
type scores map[string][]float64

func (s scores) add(name string, part, whole int) {
	s[name] = append(s[name], min(float64(part)/float64(whole), 1))
}

func (s scores) check(name string, holds bool) {
	if holds {
		s.add(name, 1, 1)
	} else {
		s.add(name, 0, 1)
	}
}

// report prints the figures, and fails if one is below its floor.
func (s scores) report(t *testing.T, floors map[string]float64) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		var total float64
		for _, score := range s[name] {
			total += score
		}
		mean := 100 * total / float64(len(s[name]))
		t.Logf("%s: %.0f%% of %d", name, mean, len(s[name]))
		if mean < floors[name] {
			t.Errorf("%s has fallen below %v%%", name, floors[name])
		}
	}
}

// checkOut moves the repository's one work tree under top to the commit.
func (r repository) checkOut(t *testing.T, top string) string {
	dir := filepath.Join(top, r.name)
	must(t, os.MkdirAll(dir, 0o777))
	t.Setenv("GIT_INDEX_FILE", dir+".index")
	r.git(t, nil, "read-tree", r.commit)
	r.git(t, nil, "--work-tree", dir, "clean", "-fdxq")
	// This fails for large files that a clone may be filtered of, and writes the rest.
	exec.Command("git", "-C", filepath.Join(os.Getenv("CORPUS"), r.name), "--work-tree", dir,
		"checkout-index", "-af").Run()
	return dir
}

func countIn(names, among []string) int {
	return len(filter(names, func(name string) bool { return slices.Contains(among, name) }))
}

func filesToRead(doc *document) (paths []string) {
	for _, r := range doc.Plan.ReadFirst {
		paths = append(paths, r.Path)
	}
	return slices.Compact(paths)
}

// TestSubjects takes a real commit's subject as the need.
func TestSubjects(t *testing.T) {
	s, top, trees := scores{}, t.TempDir(), map[repository]string{}
	for _, row := range rows(t, "tasks.tsv") {
		repo, changed := repository{row[1], row[2]}, strings.Split(row[5], ",")
		if trees[repo] == "" {
			trees[repo] = repo.checkOut(t, top)
		}
		subject := strings.TrimSpace(string(repo.git(t, nil, "show", "-s", "--format=%s", row[4])))
		doc := answer(t, "plan", trees[repo], "--budget", row[3], "--need", subject)
		s.add(row[0]+": kept", countIn(changed, counted(doc.Report)), len(changed))
		s.add(row[0]+": to read first", countIn(changed, filesToRead(doc)), len(changed))
	}
	s.report(t, map[string]float64{"test: kept": 78, "test: to read first": 68})
}

// TestIssues takes whole issues from the file $ISSUES. Each line has a "repo", a
// "commit", a "lang", the "need", and as "lines" the ranges that the fix changed, by path.
func TestIssues(t *testing.T) {
	data, err := os.ReadFile(os.Getenv("ISSUES"))
	must(t, err)
	s, top := scores{}, t.TempDir()
	for line := range bytes.Lines(data) {
		var task struct {
			Repo, Commit, Need, Lang string
			Lines                    map[string][][2]int
		}
		must(t, json.Unmarshal(line, &task))
		dir := repository{task.Repo, task.Commit}.checkOut(t, top)
		changed := slices.Collect(maps.Keys(task.Lines))
		doc := answer(t, "plan", dir, "--budget", "50k", "--need", task.Need)
		sureness := []string{"under 0.3", "0.3 to 0.7", "0.7 or more"}[int(oneIf(*doc.Plan.Confidence >= 0.3)+oneIf(*doc.Plan.Confidence >= 0.7))]
		for _, group := range []string{"", task.Lang + ": ", "confidence " + sureness + ": "} {
			s.check(group+"first", countIn(changed, first(filesToRead(doc), 1)) > 0)
			s.check(group+"among five", countIn(changed, first(filesToRead(doc), 5)) > 0)
		}
		s.check("kept at 50k", countIn(changed, counted(doc.Report)) == len(changed))
		s.check("a range on the fix", slices.ContainsFunc(doc.Plan.ReadFirst, func(r lineRange) bool {
			return slices.ContainsFunc(task.Lines[r.Path], func(fix [2]int) bool {
				return r.StartLine <= fix[1] && fix[0] <= r.EndLine
			})
		}))
		for _, budget := range []string{"4k", "13k"} {
			shown, missed := shownLines(t, "plan", dir, "--budget", budget, "--emit", "text", "--need", task.Need), false
			for name, fixes := range task.Lines {
				for _, fix := range fixes {
					missed = missed || !slices.ContainsFunc(shown[name], func(r [2]int) bool {
						return r[0] <= fix[0] && fix[1] <= r[1]
					})
				}
			}
			s.check("every line in the text at "+budget, !missed)
		}
	}
	s.report(t, map[string]float64{"first": 61, "among five": 87, "every line in the text at 13k": 65})
}

// shownLines returns the verbatim ranges of each file that a text has in any form.
func shownLines(t *testing.T, args ...string) map[string][][2]int {
	shown := map[string][][2]int{}
	for _, b := range blocksOf(t, answer(t, args...).Plan.facts.text) {
		m := blockHeading.FindStringSubmatch(b.heading)
		start, _ := strconv.Atoi(m[2])
		end, _ := strconv.Atoi(m[3])
		if m[2] == "" && m[4] == "" {
			end = math.MaxInt
		}
		shown[m[1]] = append(shown[m[1]], [2]int{start, end})
	}
	return shown
}

// TestOverviews plans with no need.
func TestOverviews(t *testing.T) {
	s, top := scores{}, t.TempDir()
	isTest := regexp.MustCompile(`[._](test|spec)\.|(^|/)(tests?|__tests__|spec|e2e|testdata|fixtures)/|Tests?/|\.Tests?\.`)
	for _, row := range rows(t, "overviews.tsv") {
		dir := repository{row[0], row[1]}.checkOut(t, top)
		core, hot := regexp.MustCompile("^(?:"+row[2]+")$"), strings.Split(row[3], ",")
		tokens := map[string]int{}
		for _, e := range answer(t, "budget", dir, "--model", "gpt", "--exclude-generated").entries {
			tokens[e.Path] = int(e.Tokens)
		}
		coreTokens := func(names []string) (total int) {
			for _, name := range filter(names, func(name string) bool {
				return core.MatchString(name) && !isTest.MatchString(name)
			}) {
				total += tokens[name]
			}
			return total
		}
		for _, budget := range []int{30_000, 100_000} {
			kept := counted(answer(t, "plan", dir, "--budget", fmt.Sprint(budget)).Report)
			room := min(budget*95/100, coreTokens(slices.Collect(maps.Keys(tokens))))
			s.add(fmt.Sprint("own code at ", budget), coreTokens(kept), room)
			fitting := first(filter(hot, func(name string) bool { return tokens[name] <= budget/2 }), 5)
			s.add(fmt.Sprint("most changed kept at ", budget), countIn(fitting, kept), len(fitting))
		}
		shown := shownLines(t, "plan", dir, "--budget", "30k", "--emit", "text")
		s.add("most changed in the text at 30000", countIn(hot[:5], slices.Collect(maps.Keys(shown))), 5)
	}
	s.report(t, map[string]float64{"own code at 30000": 90, "most changed in the text at 30000": 90})
}

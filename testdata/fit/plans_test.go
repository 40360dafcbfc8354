// Measures lists of files on real repositories, for the figures in docs/plan.md.

package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// scores are the means of some figures by name, most of them as percentages.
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

// count adds the tokens of a text, whose mean is no share.
func (s scores) count(name, text string) {
	s[name] = append(s[name], float64(Estimator{EstimatorApprox, 1}.tokens(text))/100)
}

// report prints the figures, and fails if one is below its floor.
func (s scores) report(t *testing.T, floors map[string]float64) {
	for name := range floors {
		if s[name] == nil {
			t.Errorf("no task measured %q", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		var total float64
		for _, score := range s[name] {
			total += score
		}
		mean := 100 * total / float64(len(s[name]))
		t.Logf("%s: %.1f, of %d", name, mean, len(s[name]))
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

func TestIssues(t *testing.T) {
	s := scores{}
	for task, dir := range tasksOf(t, "issues") {
		changed := sortedKeys(task.Lines)
		doc := answer(t, "plan", dir, "--budget", "50k", "--need", task.Need)
		sureness := "0.3 to 0.7"
		if *doc.Plan.Confidence < 0.3 {
			sureness = "under 0.3"
		} else if *doc.Plan.Confidence >= 0.7 {
			sureness = "0.7 or more"
		}
		for _, group := range []string{"", task.Lang + ": ", "confidence " + sureness + ": "} {
			s.check(group+"first", countIn(changed, first(filesToRead(doc), 1)) > 0)
			s.check(group+"among five", countIn(changed, first(filesToRead(doc), 5)) > 0)
		}
		s.check("kept at 50k", countIn(changed, counted(doc.Report)) == len(changed))
		s.check("a range on the fix", slices.ContainsFunc(doc.Plan.ReadFirst, func(r lineRange) bool {
			return task.isMetBy(r.Path, r.StartLine, r.EndLine)
		}))
	}
	s.report(t, map[string]float64{"first": 61, "among five": 87})
}

// A project is a row of overviews.tsv.
type project struct {
	repository
	core *regexp.Regexp
	hot  []string
}

func projects(t *testing.T) (all []project) {
	for _, row := range rows(t, "overviews.tsv") {
		core := regexp.MustCompile("^(?:" + row[2] + ")$")
		all = append(all, project{repository{row[0], row[1]}, core, strings.Split(row[3], ",")})
	}
	return all
}

var testPath = regexp.MustCompile(`[._](test|spec)\.|(^|/)(tests?|__tests__|spec|e2e|testdata|fixtures)/|Tests?/|\.Tests?\.`)

func (p project) isOwnCode(name string) bool {
	return p.core.MatchString(name) && !testPath.MatchString(name)
}

// ownCode returns the files of it that nobody generated.
func (p project) ownCode(t *testing.T, dir string) []string {
	return filter(counted(answer(t, "budget", dir, "--exclude-generated").Report), p.isOwnCode)
}

// TestOverviews plans with no need.
func TestOverviews(t *testing.T) {
	s, top := scores{}, t.TempDir()
	for _, p := range projects(t) {
		dir := p.checkOut(t, top)
		tokens := map[string]int{}
		for _, e := range answer(t, "budget", dir, "--model", "gpt", "--exclude-generated").entries {
			tokens[e.Path] = int(e.Tokens)
		}
		ownTokens := func(names []string) (total int) {
			for _, name := range filter(names, p.isOwnCode) {
				total += tokens[name]
			}
			return total
		}
		for _, budget := range []int{30_000, 100_000} {
			kept := counted(answer(t, "plan", dir, "--budget", fmt.Sprint(budget)).Report)
			room := min(budget*95/100, ownTokens(sortedKeys(tokens)))
			s.add(fmt.Sprint("own code at ", budget), ownTokens(kept), room)
			fitting := first(filter(p.hot, func(name string) bool { return tokens[name] <= budget/2 }), 5)
			s.add(fmt.Sprint("most changed kept at ", budget), countIn(fitting, kept), len(fitting))
		}
	}
	s.report(t, map[string]float64{"own code at 30000": 90})
}

// TestExcludes counts the patterns that bring each project within 200,000 of Claude's tokens.
func TestExcludes(t *testing.T) {
	top, numPatterns := t.TempDir(), 0
	for _, p := range projects(t) {
		numPatterns += len(answer(t, "plan", p.checkOut(t, top), "--model", "opus").Plan.Exclude)
	}
	mean := float64(numPatterns) / float64(len(projects(t)))
	t.Logf("patterns on average: %.0f", mean)
	if mean > 20 {
		t.Errorf("an ignore file has %.0f patterns on average, want at most 20", mean)
	}
}

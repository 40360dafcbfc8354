// What grew: a comparison of two reports, and the reading of a saved one.

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A baseline is an earlier report, and what has changed since.
type baseline struct {
	Schema       string        `json:"schema"`
	Target       string        `json:"target"`
	TotalTokens  int64         `json:"totalTokens"`
	ChangeTokens int64         `json:"changeTokens"`
	Changes      []change      `json:"changes"`
	Limits       []limitChange `json:"limits,omitempty"`
	TotalsOnly   bool          `json:"totalsOnly,omitempty"` // the report was saved without a list

	changed    int   // how many files did
	unmeasured int64 // tokens of what is no longer measured, which are not in the total
	doubt      error // why some growth may be unseen
}

type change struct {
	Path   string `json:"path"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

func (c change) size() int64 { return max(c.After-c.Before, c.Before-c.After) }

type limitChange struct {
	Pattern string `json:"pattern"`
	Before  *int64 `json:"before,omitempty"` // nil if the baseline does not tell
	After   int64  `json:"after"`
	New     bool   `json:"new,omitempty"` // it matches nothing there
}

// compare returns at most top changes. The baseline's entries are nil if it has
// only totals.
func compare(before, after *Report, top int) *baseline {
	b := &baseline{
		Schema:     "contextbudget.baseline.v1",
		Target:     before.Target,
		TotalsOnly: before.entries == nil && before.Counts.Files > 0,
	}
	files := make(map[string]change, len(after.entries))
	for _, e := range filter(after.entries, (*Entry).isCounted) {
		files[e.Path] = change{After: e.Tokens}
	}
	skipped := skippedIn(after)
	b.doubt = newlyUnmeasured(before, after)
	for _, e := range knownFiles(before) {
		cover, size := skipped.covering(e)
		if cover == nil {
			files[e.Path] = change{Before: e.Tokens, After: files[e.Path].After}
			continue
		}
		b.unmeasured += e.Tokens // it is still there, so it is no saving
		isExclusion := isAnyOf(cover.Skipped, "ignored generated vendor default-dir") && size <= e.Bytes
		if cover.Skipped != skipExcluded && !isExclusion {
			b.doubt = cmp.Or(b.doubt,
				fmt.Errorf("%s was counted, and is now skipped as %s. %s", escape(e.Path), cover.Skipped, wayOn))
		}
	}
	b.TotalTokens = max(before.Counts.TotalTokens-b.unmeasured, 0)
	for _, name := range sortedKeys(files) {
		c := files[name]
		c.Path = escape(name)
		switch {
		case b.TotalsOnly || c.size() == 0:
		case path.Base(name) == ".git":
			// A worktree has a file where a clone has a directory. It is no part of the
			// project, and would hide as much growth.
			b.TotalTokens += c.After - c.Before
		default:
			b.Changes = append(b.Changes, c)
		}
	}
	b.changed = len(b.Changes)
	b.Changes = append([]change{}, first(bestFirst(b.Changes, change.size), top)...)
	b.ChangeTokens = after.Counts.TotalTokens - b.TotalTokens
	for _, l := range after.Limits {
		b.Limits = append(b.Limits, compareLimit(before, l, b.TotalsOnly))
	}
	return b
}

// knownFiles returns those that a report counted: without its list, only the largest.
func knownFiles(r *Report) []*Entry {
	files := filter(r.entries, (*Entry).isCounted)
	if r.entries == nil {
		for _, g := range r.Counts.Top {
			files = append(files, &Entry{Path: unescape(g.Path), Tokens: g.Tokens, Bytes: 4 * g.Tokens})
		}
	}
	return files
}

// skippedEntries are those of a report, by path.
type skippedEntries map[string]*Entry

func skippedIn(r *Report) skippedEntries {
	skipped := skippedEntries{}
	for _, e := range r.entries {
		if !e.isCounted() && e.base() != ".git" {
			skipped[strings.TrimSuffix(e.Path, "/")] = e
		}
	}
	return skipped
}

// covering returns the entry under which a file of the baseline is still on disk, and its
// size now. A link within the tree holds no text of its own.
func (s skippedEntries) covering(file *Entry) (cover *Entry, size int64) {
	name := file.Path
	for s[name] == nil && name != "" {
		name = name[:max(strings.LastIndexByte(name, '/'), 0)]
	}
	if s[name] == nil {
		return nil, 0
	}
	disk := s[name].disk() + file.Path[len(name):]
	info, err := os.Stat(disk)
	switch {
	case errors.Is(err, fs.ErrNotExist), s[name].Skipped == skipSymlink && within(s[name].from.real, realPath(disk)):
		return nil, 0
	case err != nil:
		return s[name], math.MaxInt64
	}
	return s[name], info.Size()
}

const wayOn = "Let it be counted, exclude it, or take a baseline that has it as it is now"

// newlyUnmeasured is the one rule of a gate: text may be unmeasured only if it was so in
// the baseline, and its size shows that it has not grown.
func newlyUnmeasured(before, after *Report) error {
	sizes := unmeasuredSizes(before)
	for _, f := range after.Findings {
		if !f.gap && f.Rule != "skipped-encoding" {
			continue
		}
		then, isOld := sizes[findingKey{f.Rule, f.File}]
		switch now := f.size(); {
		case now == unknownSize:
			return fmt.Errorf("%s is not measured, and its size is unknown: %s. Make it readable, or leave it out",
				f.File, f.Message)
		case isOld && then == unknownSize && now > 0:
			return fmt.Errorf("%s is not measured, and the baseline does not have its size. "+
				"Save the baseline again with this release", f.File)
		case !isOld || now > max(then, 0):
			return fmt.Errorf("%s is new or has grown, and is not measured: %s. %s",
				f.File, f.Message, cmp.Or(f.advice, wayOn))
		}
	}
	// With no list, only the counts can show that text has become something else.
	if before.entries != nil || before.Counts.Files <= len(before.Counts.Top) {
		return nil
	}
	for _, e := range after.entries {
		count := after.Counts.Skipped[e.Skipped]
		if e.Skipped == skipBinary {
			count += after.Counts.Skipped[skipEncoding] // as JSON sums them
		}
		isNew := isAnyOf(e.Skipped, "binary ignored generated vendor excluded") && count > before.Counts.Skipped[e.Skipped]
		isLikeText := func(g Group) bool { return e.isDir || g.Path == e.extension() }
		if isNew && slices.ContainsFunc(before.Counts.Extensions, isLikeText) {
			return fmt.Errorf("%s is skipped as %s, and the baseline may have counted it. Save the baseline with --list",
				escape(e.Path), e.Skipped)
		}
	}
	return nil
}

// A findingKey identifies a finding from one report to the next.
type findingKey struct{ rule, file string }

// unmeasuredSizes returns the size that a report gives for each finding. Up to 0.4.0, a
// skipped file's size may stand only in the list.
func unmeasuredSizes(r *Report) map[findingKey]int64 {
	sizes, skipped := map[findingKey]int64{}, skippedIn(r)
	for _, f := range r.Findings {
		size := f.size()
		if e := skipped[unescape(f.File)]; size == unknownSize && e != nil && e.Bytes > 0 {
			size = e.Bytes
		}
		sizes[findingKey{f.Rule, f.File}] = size
	}
	return sizes
}

// sharesScope reports whether a saved report is of the same tree. It is not if no path
// is the same, or if more of them are the same below some directory of the saved one.
func sharesScope(before, after *Report) bool {
	now := map[string]bool{}
	for _, e := range after.entries {
		now[e.Path] = true
	}
	known, skipped := knownFiles(before), skippedIn(after)
	matches := map[string]int{} // by the directory that is taken off
	for _, e := range known {
		if cover, _ := skipped.covering(e); cover != nil || now[e.Path] {
			matches[""]++
			continue
		}
		for i := range len(e.Path) {
			if e.Path[i] == '/' && now[e.Path[i+1:]] {
				matches[e.Path[:i+1]]++
			}
		}
	}
	for _, count := range matches {
		if count > matches[""] {
			return false
		}
	}
	return matches[""] > 0 || known == nil
}

// leaveOutOf excludes a file or a directory from the scan of any path that holds it.
func (o *Options) leaveOutOf(name string) {
	all, _ := o.complete()
	for _, dir := range all.Paths {
		way, err := filepath.Rel(realPath(dir), realPath(name))
		if err != nil || way == "." || !filepath.IsLocal(way) {
			continue
		}
		if len(o.Paths) > 1 {
			way = dirPrefix(dir) + way
		}
		o.Exclude = append(slices.Clip(o.Exclude), quotePattern(path.Join("/", filepath.ToSlash(way))))
	}
}

// baselineTop returns the top of a baseline's checkout. An export that lies in the
// target's repository has no .git to show it, and must not take today's for its own.
func baselineTop(dir, target string) string {
	dir, target = realPath(dir), realPath(target)
	top, today := repositoryTop(dir), repositoryTop(target)
	if top != today {
		return top
	}
	return strings.TrimSuffix(dir, target[len(today):])
}

// compareLimit takes the baseline's own figure if it has one, and else its entries'.
func compareLimit(before *Report, now Limit, totalsOnly bool) limitChange {
	c := limitChange{Pattern: now.Pattern, After: now.Tokens}
	then := firstMatch(before.Limits, func(l Limit) bool { return l.Pattern == now.Pattern })
	if then.Files == 0 && totalsOnly {
		return c
	}
	if then.Files == 0 {
		for _, e := range filter(coveredBy(now.Pattern, before.entries), (*Entry).isCounted) {
			then.Files++
			then.Tokens += e.Tokens
		}
	}
	c.Before = &then.Tokens
	c.New = then.Files == 0
	return c
}

// measureBaseline scans a directory as the target was. A limit that cannot be
// checked there is no error, since it is the target that is being judged.
func measureBaseline(ctx context.Context, c scanConfig, dir string) (*Report, error) {
	limits, target := c.Limits, c.onlyPath()
	c.Paths, c.top = []string{dir}, baselineTop(dir, target)
	c.leaveOutOf(target)
	c.Limits = nil
	c.List = false
	r, err := measure(ctx, c)
	if err != nil {
		return nil, err
	}
	o, _ := c.complete()
	counter := newLimitCounter(o, r)
	for _, asked := range limits {
		if l, err := counter.tally(ctx, asked); err == nil {
			r.Limits = append(r.Limits, l)
		}
	}
	return r, nil
}

// A growth is how much a total may grow: tokens, or a share of the baseline.
type growth struct {
	tokens      int64
	basisPoints float64 // hundredths of a percent, which are whole, so the product is exact
}

func (g growth) allowed(before int64) int64 {
	return g.tokens + int64(min(float64(before)*g.basisPoints/10_000, 1<<62))
}

const ruleOverGrowth = "over-growth"

// judge returns the report, with a finding if it grew too much.
func (g growth) judge(after *Report, b *baseline) *Report {
	allowed, advice := g.allowed(b.TotalTokens), ""
	switch {
	case b.ChangeTokens <= allowed:
		return after
	case b.TotalTokens == 0 && g.basisPoints > 0:
		advice = "; a share of nothing is nothing, so for a first file allow tokens, as in --max-growth 2k"
	}
	return after.judged(append(slices.Clone(after.Findings), Finding{
		Rule:     ruleOverGrowth,
		Severity: "high",
		File:     after.Target,
		Message: fmt.Sprintf("grew by %s tokens, and may grow by %s%s", commas(b.ChangeTokens),
			commas(allowed), advice),
		Evidence: fmt.Sprintf("%d tokens, baseline %d", after.Counts.TotalTokens, b.TotalTokens),
		tokens:   b.ChangeTokens,
		breach:   fmt.Sprintf("it grew by %d tokens, over the %d allowed", b.ChangeTokens, allowed),
	}))
}

// maxSavedReport holds a list of about a million entries.
const maxSavedReport = 128 << 20

// A savedReport is the JSON that any release printed.
type savedReport struct {
	Report
	Plan    *struct{}
	Session *session
}

// parseSaved returns a saved report, if it is of the same command.
func parseSaved(text, command string) (*Report, error) {
	var saved savedReport
	err := json.Unmarshal([]byte(text), &saved)
	var broken *json.SyntaxError
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("is empty")
	case errors.As(err, &broken) && int(broken.Offset) >= len(text):
		return nil, errors.New("is cut short: its JSON does not end")
	case broken != nil:
		line := 1 + strings.Count(text[:broken.Offset], "\n")
		return nil, fmt.Errorf("is not JSON at line %d: save a report with --json", line)
	case err != nil || saved.Tool != toolName || !saved.isWhole():
		return nil, errors.New("is not a whole report of " + toolName)
	case saved.command() != command:
		return nil, fmt.Errorf("is a report of %s, not of %s", saved.command(), command)
	}
	if saved.List != nil {
		saved.entries = saved.List.Entries
	}
	// Up to 0.3.0, Claude Code's total held the schemas that it defers.
	for _, server := range cmp.Or(saved.Session, &session{}).Servers {
		saved.Counts.TotalTokens -= server.Tokens - server.DeferredTokens
		if e := firstMatch(saved.entries, func(e *Entry) bool { return e.Path == "mcp:"+server.Name }); e != nil {
			e.Tokens = server.DeferredTokens
		}
	}
	return &saved.Report, nil
}

// isWhole checks the figures against each other, so that a key which is missing
// cannot pass for a zero.
func (s *savedReport) isWhole() bool {
	c := s.Counts
	if c.BudgetTokens <= 0 || c.TotalTokens < 0 || c.RemainingTokens != c.BudgetTokens-c.TotalTokens {
		return false
	}
	if s.List == nil {
		return true
	}
	rest := c.TotalTokens
	for _, e := range s.List.Entries {
		if e == nil || e.Tokens < 0 || e.Tokens > rest {
			return false
		}
		rest -= e.Tokens
	}
	return rest == 0
}

func (s *savedReport) command() string {
	switch {
	case s.Plan != nil:
		return "plan"
	case s.Session != nil:
		return "session for " + s.Session.Agent
	}
	return "budget"
}

// Reports: Measure, which turns the entries of a scan into totals, findings and a verdict, the
// counting of limits, and the JSON form of a report.

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	toolName = "contextbudget"
	version  = "0.5.0"
)

// The values of [Report.Verdict].
const (
	WithinBudget = "WITHIN-BUDGET" // the total fits the budget, and every limit is met
	OverBudget   = "OVER-BUDGET"   // the total exceeds the budget, or a limit is exceeded
)

// A Report says how many tokens a tree holds, where they are, and whether they fit the budget.
// [Measure] makes a report. [Report.JSON] saves it, and [json.Unmarshal] loads it again.
//
// Paths in a report are escaped so that they are valid UTF-8: an invalid byte is written as
// \xNN, and a backslash is doubled. Only [Entry.Path] is not escaped.
type Report struct {
	Tool      string     `json:"tool"`    // always "contextbudget"
	Version   string     `json:"version"` // the release that made the report
	Target    string     `json:"target"`  // the scanned paths, joined by spaces
	Verdict   string     `json:"verdict"` // WithinBudget or OverBudget
	Counts    Counts     `json:"counts"`
	Findings  []Finding  `json:"findings"`            // empty if there is nothing to point out
	Summary   string     `json:"summary"`             // the totals and the verdict in one line
	Estimator *Estimator `json:"estimator,omitempty"` // nil for EstimatorChars at scale 1
	Limits    []Limit    `json:"limits,omitempty"`    // Options.Limits, with their results
	List      *List      `json:"list,omitempty"`      // nil unless Options.List is set

	inventory
	groups                       []Group // every directory group; Counts.Dirs has only the largest
	summaryPrefix, summarySuffix string  // text that a command adds before and after the summary
}

// Counts are a report's totals and rankings. The totals cover only the counted files. Each
// ranking is sorted by tokens, largest first, and then by path.
type Counts struct {
	Files                               int            // the number of counted files
	TotalTokens, TotalChars, TotalBytes int64          // characters are UTF-16 code units
	BudgetTokens, RemainingTokens       int64          // RemainingTokens is negative over budget
	Skipped                             map[string]int // the number of entries for each Entry.Skipped
	Findings                            map[string]int // the number of findings for each severity
	Extensions, Top, Dirs               []Group        // all extensions, the largest files, the largest directories
	Kinds                               []Group        // for each Entry.Kind; they sum to the total

	_ struct{} // so that a later release can add fields
}

// A Group is a row of a ranking: the sum of the counted files in a directory, the sum of the
// files with an extension, or a single file. Path names the directory, the extension (".go",
// or "(none)") or the file.
type Group struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	Tokens int64  `json:"tokens"`
}

// A Finding points out a problem with a file, a limit or the whole tree. [Measure] reports
// these rules:
//
//	over-limit          high    the files under a limit exceed it
//	large-file          high    one file takes more than a tenth of the budget
//	skipped-large       medium  a file is over the size limit, and was not counted
//	skipped-unreadable  medium  a file or directory could not be read
//	skipped-encoding    low     a file is text in an unsupported encoding
//	likely-over         low     the total fits, but the real count probably does not
//	skipped-dir         info    a directory on the skip list was not entered
//
// Of these, only over-limit changes the verdict.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`           // "high", "medium", "low" or "info"
	File     string `json:"file"`               // a path, a limit's pattern, or Report.Target
	Message  string `json:"message"`            // for people; the wording may change
	Evidence string `json:"evidence,omitempty"` // the figures behind the message

	tokens       int64  // the tokens concerned, which rank findings of equal severity
	isIncomplete bool   // something that belongs in the total could not be measured
	isFailure    bool   // the user asked for that measurement, so the run fails even without a baseline
	advice       string // what to do when the gap makes a run fail
	breach       string // if set, the verdict is OverBudget, and the summary gives this reason
}

const (
	ruleLargeFile    = "large-file"
	ruleSkippedLarge = "skipped-large"
	ruleSkippedDir   = "skipped-dir"
)

// unknownSize stands for a size that cannot be learned, as for an unreadable directory.
const unknownSize = -1

// sizeEvidence returns the evidence of a finding about something that is not measured.
// A saved report keeps the size in this form, and [Finding.size] reads it back.
func sizeEvidence(size int64) string {
	if size == unknownSize {
		return ""
	}
	return fmt.Sprintf("%d bytes", size)
}

// size returns the number of bytes that the evidence starts with, or unknownSize.
func (f Finding) size() int64 {
	var size int64
	if _, err := fmt.Sscanf(f.Evidence, "%d bytes", &size); err != nil {
		return unknownSize
	}
	return size
}

func makesTotalIncomplete(f Finding) bool { return f.isIncomplete }

func isBreach(f Finding) bool { return f.breach != "" }

// A List is the full inventory of a scan, which [Options.List] asks for.
type List struct {
	Schema  string   `json:"schema"`  // always "contextbudget.list.v1"
	Groups  []Group  `json:"groups"`  // every directory group, largest first
	Entries []*Entry `json:"entries"` // depth first, with each directory sorted by name
}

// Measure scans o.Paths, estimates the tokens in every text file, and compares the total with
// the budget. It writes nothing, runs no program and reads no settings from the environment.
// It is safe for concurrent use.
//
// A tree that is over budget is not an error: check [Report.Verdict]. An unreadable file
// inside a directory is not an error either, and becomes a [Finding]. Measure returns an error
// if an option is invalid, if one of o.Paths cannot be read, if the tree has more than
// 5,000,000 entries, or if ctx ends. It also returns an error for a limit that matches no
// counted file, or that covers a file which could not be measured.
func Measure(ctx context.Context, o Options) (*Report, error) {
	return measure(ctx, scanConfig{Options: o})
}

// measure is [Measure] with the settings that only this package's commands use.
func measure(ctx context.Context, c scanConfig) (*Report, error) {
	if c.MaxBytes == 0 {
		c.hasNoSizeLimit = isTarget
	}
	o, err := c.withDefaults()
	if err != nil {
		return nil, err
	}
	c.Options = o
	found, err := scan(ctx, c)
	if err != nil {
		return nil, err
	}
	r := tally(o, found)
	findings := inspect(o, found.entries)
	limits := newLimitCounter(o, &r)
	for _, requested := range o.Limits {
		limit, err := limits.tally(ctx, requested)
		if err != nil {
			return nil, fmt.Errorf("the limit on %q %w", requested.Pattern, err)
		}
		r.Limits = append(r.Limits, limit)
		if limit.Tokens > limit.BudgetTokens {
			findings = append(findings, overLimitFinding(limit))
		}
	}
	return r.withVerdict(r.checkPass(findings)), nil
}

// tally totals and ranks the entries. The result has no findings, verdict or summary until
// [Report.withVerdict] adds them.
func tally(o Options, found inventory) Report {
	c := Counts{BudgetTokens: o.Budget, Skipped: map[string]int{}}
	counted := make([]*Entry, 0, len(found.entries))
	for _, e := range found.entries {
		if e.Skipped != "" {
			c.Skipped[e.Skipped]++
			continue
		}
		counted = append(counted, e)
		c.TotalTokens += e.Tokens
		c.TotalChars += e.Chars
		c.TotalBytes += e.Bytes
	}
	c.Files = len(counted)
	c.RemainingTokens = o.Budget - c.TotalTokens

	c.Extensions = groupBy(counted, (*Entry).extension)
	groups := groupBy(counted, func(e *Entry) string { return e.group(o.Depth) })
	c.Kinds = groupBy(counted, func(e *Entry) string { return e.Kind })
	c.Kinds = slices.DeleteFunc(c.Kinds, func(g Group) bool { return g.Path == "" }) // a session's items have no kind
	c.Top = largestEntries(counted, o.Top)
	c.Dirs = first(groups, o.Top)

	r := Report{
		Tool:      toolName,
		Version:   version,
		Target:    escape(strings.Join(o.Paths, " ")),
		Counts:    c,
		inventory: found,
		groups:    groups,
	}
	if est := o.estimator(); est != plainEstimator {
		r.Estimator = &est
	}
	if o.List {
		entries := append([]*Entry{}, found.entries...)
		r.List = &List{Schema: "contextbudget.list.v1", Groups: groups, Entries: entries}
	}
	return r
}

// plainEstimator is the default estimator. A report that uses it has no Estimator field.
var plainEstimator = Estimator{EstimatorChars, 1}

func (r *Report) estimator() Estimator { return *cmp.Or(r.Estimator, &plainEstimator) }

// passes reports whether the total fits the budget and no finding is a breach.
func (r *Report) passes(findings []Finding) bool {
	return r.Counts.RemainingTokens >= 0 && !slices.ContainsFunc(findings, isBreach)
}

// withVerdict returns a copy of the report with the given findings, and with the verdict and the
// summary that follow from them.
func (r Report) withVerdict(findings []Finding) *Report {
	r.Findings = append([]Finding{}, findings...)
	r.Verdict = OverBudget
	if r.passes(findings) {
		r.Verdict = WithinBudget
	}
	c := &r.Counts
	c.Findings = map[string]int{}
	clauses := []string{fmt.Sprintf("%d files, %d estimated tokens against a budget of %d tokens: %s",
		c.Files, c.TotalTokens, c.BudgetTokens, r.Verdict)}
	for _, f := range findings {
		c.Findings[f.Severity]++
		if f.breach != "" {
			clauses = append(clauses, f.breach)
		}
	}
	r.Summary = r.summaryPrefix + strings.Join(clauses, "; ") + r.summarySuffix
	return &r
}

// inspect returns the findings about single entries.
func inspect(o Options, entries []*Entry) (findings []Finding) {
	for _, e := range entries {
		var f Finding
		switch {
		case e.Skipped == "" && e.Tokens*10 > o.Budget:
			f = Finding{Rule: ruleLargeFile, Severity: "high", tokens: e.Tokens}
			f.Message = "takes " + percent(e.Tokens, o.Budget) + " of the budget"
			f.Evidence = fmt.Sprintf("%d tokens, budget %d", e.Tokens, o.Budget)
		case e.Skipped == skipLarge:
			f = Finding{Rule: ruleSkippedLarge, Severity: "medium", isIncomplete: e.isLargeText}
			f.Message = "not counted: over the size limit, and not text"
			f.Evidence = fmt.Sprintf("%s, limit %d", sizeEvidence(e.Bytes), o.MaxBytes)
			if e.isLargeText {
				f.tokens = roughTokens(e, o.estimator())
				f.Message = "text of roughly " + commas(f.tokens) +
					" tokens, over the size limit; name it as a path to count it"
			}
		case e.Skipped == skipDefaultDir:
			f = Finding{Rule: ruleSkippedDir, Severity: "info"}
			f.Message = "not entered: on the default skip list"
		case e.Skipped == skipUnreadable:
			f = Finding{Rule: "skipped-unreadable", Severity: "medium", isIncomplete: true}
			f.Message = "not counted: " + e.err.Error()
			if info, err := os.Stat(e.diskPath()); err == nil && !info.IsDir() {
				f.Evidence = sizeEvidence(info.Size())
			}
		case e.Skipped == skipEncoding:
			f = Finding{Rule: "skipped-encoding", Severity: "low"}
			f.Message = "not counted: looks like UTF-32, or UTF-16 without a byte order mark"
			f.Evidence = sizeEvidence(e.Bytes)
		default:
			continue
		}
		f.File = escape(e.Path)
		findings = append(findings, f)
	}
	return findings
}

// roughTokens guesses the tokens of a text file that was not read, at four bytes to a token.
func roughTokens(e *Entry, est Estimator) int64 { return est.round(e.Bytes * (costPerToken / 4)) }

// A limitCounter counts the files under a report's limits. Unlike the report's total, a limit
// includes the files behind links, and the files in directories on the skip list.
type limitCounter struct {
	options  Options
	report   *Report
	excludes *patternSet
	scanned  map[string][]*Entry // the entries of linked and skipped directories, by real path
}

func newLimitCounter(o Options, r *Report) *limitCounter {
	return &limitCounter{o, r, userPatterns(o.Exclude...), map[string][]*Entry{}}
}

// tally sums the files that a limit covers. It returns an error if the limit covers no file,
// or a file that could not be measured, because the limit could then pass by accident.
func (c *limitCounter) tally(ctx context.Context, requested Limit) (Limit, error) {
	l := Limit{Pattern: escapeInvalid(requested.Pattern), BudgetTokens: requested.BudgetTokens}
	covered, err := c.covered(ctx, requested.Pattern)
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return l, fmt.Errorf("cannot be checked: %w", err)
	}
	for _, e := range covered {
		switch {
		case e.err != nil:
			return l, fmt.Errorf("cannot be checked: %s is unreadable: %w", escape(e.Path), e.err)
		case e.isLargeText:
			return l, fmt.Errorf("cannot be checked: %s is over the size limit; raise --max-bytes",
				escape(e.Path))
		case e.isCounted():
			l.Files++
			l.Tokens += e.Tokens
		}
	}
	if l.Files == 0 {
		return l, fmt.Errorf("matches no counted file in %s", c.report.Target)
	}
	return l, nil
}

// covered returns the entries that a limit covers. A file that has several paths appears once.
func (c *limitCounter) covered(ctx context.Context, pattern string) ([]*Entry, error) {
	inside, err := c.enterDirectories(ctx, userPatterns(pattern))
	if err != nil {
		return nil, err
	}
	covered := slices.Concat(coveredBy(pattern, c.report.entries), coveredBy(pattern, c.report.repeatedFiles))
	numInTree := len(covered)
	covered = append(covered, coveredBy(pattern, inside)...)
	linked, err := scanLinkedFiles(ctx, c.options, covered)
	if err != nil {
		return nil, err
	}
	covered = append(covered, linked...)
	if len(covered) == numInTree { // without links, no file can appear twice
		return covered, nil
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(covered, func(e *Entry) bool {
		if !e.isCounted() {
			return false
		}
		real := realPath(e.diskPath())
		isRepeat := seen[real]
		seen[real] = true
		return isRepeat
	}), nil
}

// enterDirectories returns the entries of the linked and skipped directories that a limit
// reaches, at any depth. A directory is entered a second time only if the new path lets the
// pattern match other files in it. That rule ends every cycle of links.
func (c *limitCounter) enterDirectories(ctx context.Context, limit *patternSet) (inside []*Entry, err error) {
	type visit struct{ real, progress string }
	visited := map[visit]bool{}
	for level := c.report.entries; len(level) > 0; {
		var next []*Entry
		for _, dir := range level {
			if !c.mustEnter(limit, dir) {
				continue
			}
			v := visit{realPath(dir.diskPath()), matchProgress(limit, dir)}
			if visited[v] {
				continue
			}
			visited[v] = true
			entries, err := c.scanDirectory(ctx, dir)
			if err != nil {
				return nil, err
			}
			next = append(next, entries...)
		}
		inside, level = append(inside, next...), next
	}
	return inside, nil
}

// mustEnter reports whether an entry is a linked or skipped directory that a limit has to
// enter. A pattern for any depth, such as *.md, enters every link. It does not enter
// directories on the skip list, or it would count the files of every package in node_modules.
func (c *limitCounter) mustEnter(limit *patternSet, e *Entry) bool {
	p, isLink := limit.first, e.Skipped == skipSymlink
	if p == nil || !isLink && e.Skipped != skipDefaultDir {
		return false
	}
	if e.base() == ".git" || e.is(c.options.excludedKinds()) || c.excludes.covers(e.Path, e.target.outerLength, true) {
		return false
	}
	mayMatch := p.leadsInto(e.Path)
	if !p.anchored || !p.isLiteral() && p.parts[0] == "**" {
		mayMatch = isLink
	}
	if !mayMatch && !limit.covers(e.Path, e.target.outerLength, true) {
		return false
	}
	info, err := os.Stat(e.diskPath())
	return err == nil && info.IsDir() || os.IsPermission(err) // scanning it then reports the error
}

// matchProgress describes how much of a limit's pattern a directory's path has matched. Below
// two paths with the same progress, the pattern matches the same names.
func matchProgress(limit *patternSet, dir *Entry) string {
	p, name := limit.first, strings.TrimPrefix(dir.Path, "/")
	switch {
	case limit.covers(dir.Path, dir.target.outerLength, true):
		return "all"
	case p.isLiteral():
		return "before " + strings.TrimPrefix(p.text, name+"/")
	}
	var matched []bool
	for n := 1; n < len(p.parts); n++ {
		matched = append(matched, matchPath(p.parts[:n], name))
	}
	return fmt.Sprint(matched)
}

// scanDirectory scans a linked or skipped directory, and returns the entries that are not
// excluded. Their paths start with the directory's path in the report.
func (c *limitCounter) scanDirectory(ctx context.Context, dir *Entry) (entries []*Entry, err error) {
	real := realPath(dir.diskPath())
	if _, isScanned := c.scanned[real]; !isScanned {
		o := c.options
		o.Paths, o.Exclude = []string{real}, nil
		found, err := scan(ctx, scanConfig{Options: o})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", escape(dir.Path), err)
		}
		c.scanned[real] = found.entries
	}
	from := &target{shownPrefix: dir.Path + "/", diskPrefix: real + "/", outerLength: dir.target.outerLength}
	for _, scanned := range c.scanned[real] {
		e := *scanned
		e.Path, e.target = from.shownPrefix+scanned.Path, from
		if !e.isCoveredBy(c.excludes) {
			entries = append(entries, &e)
		}
	}
	return entries, nil
}

// coveredBy returns the entries that a pattern covers. It includes the unreadable directories
// in which the pattern could match a file.
func coveredBy(pattern string, entries []*Entry) (covered []*Entry) {
	set := userPatterns(pattern)
	p := set.first
	for _, e := range entries {
		// A search for the pattern's literal text rules out most entries cheaply.
		if p != nil && (strings.Contains(e.Path, p.longestLiteral) && e.isCoveredBy(set) ||
			e.err != nil && e.isDir && p.leadsInto(e.Path)) {
			covered = append(covered, e)
		}
	}
	return covered
}

// scanLinkedFiles measures the files that the links among the entries point to. It leaves out
// a file that the entries already count.
func scanLinkedFiles(ctx context.Context, o Options, entries []*Entry) ([]*Entry, error) {
	files := map[string]bool{}
	for _, e := range entries {
		if e.Skipped == skipSymlink && isFile(e.diskPath()) {
			files[realPath(e.diskPath())] = true
		}
	}
	for _, e := range entries {
		if len(files) > 0 && e.isCounted() {
			delete(files, realPath(e.diskPath()))
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	links := Options{Paths: slices.Sorted(maps.Keys(files)), Estimator: o.Estimator,
		Scale: o.Scale, MaxBytes: o.MaxBytes}
	found, err := scan(ctx, scanConfig{Options: links})
	return found.entries, err
}

func overLimitFinding(l Limit) Finding {
	return Finding{
		Rule:     "over-limit",
		Severity: "high",
		File:     l.Pattern,
		Message:  "is over its limit by " + commas(l.Tokens-l.BudgetTokens),
		Evidence: fmt.Sprintf("%d tokens, limit %d", l.Tokens, l.BudgetTokens),
		tokens:   l.Tokens,
		breach: fmt.Sprintf("%s has %d tokens, over its limit of %d", l.Pattern, l.Tokens,
			l.BudgetTokens),
	}
}

// checkPass adds a likely-over finding if the report passes, but would exceed the budget with
// another estimator or with the large text files that were skipped.
func (r *Report) checkPass(findings []Finding) []Finding {
	total, budget, est := r.Counts.TotalTokens, r.Counts.BudgetTokens, r.estimator()
	var skipped int64
	for _, e := range r.entries {
		if e.isLargeText {
			skipped += roughTokens(e, est)
		}
	}
	highest := estimatorTotal{est.method(), total}
	for i, o := range r.otherTotals {
		if i == 0 || o.tokens > highest.tokens {
			highest = o
		}
	}
	likely := highest.tokens + skipped
	if !r.passes(findings) || likely <= budget {
		return findings
	}
	why := fmt.Sprintf("%s runs low for %s (%s; choose yours with --model)", est.method().label,
		highest.method.models, highest.method.name)
	if highest.tokens <= budget {
		why = "text over the size limit was skipped"
	}
	return append(findings, Finding{
		Rule:     "likely-over",
		Severity: "low",
		File:     r.Target,
		Message:  "may really be about " + commas(likely) + " tokens: " + why,
		Evidence: fmt.Sprintf("%d tokens, budget %d", likely, budget),
	})
}

// groupBy sums the entries that have the same key, and returns the largest group first.
func groupBy(entries []*Entry, key func(*Entry) string) []Group {
	sums := map[string]Group{}
	for _, e := range entries {
		name := key(e)
		g := sums[name]
		sums[name] = Group{name, g.Files + 1, g.Bytes + e.Bytes, g.Tokens + e.Tokens}
	}
	groups := slices.AppendSeq([]Group{}, maps.Values(sums))
	slices.SortFunc(groups, largerGroupFirst)
	return escapeGroupPaths(groups)
}

// largestEntries returns the n entries with the most tokens, largest first. To avoid sorting
// all entries, it keeps only the candidates that reach the smallest of the best n so far.
func largestEntries(entries []*Entry, n int) []Group {
	top, threshold := []Group{}, int64(0)
	for i, e := range entries {
		if e.Tokens >= threshold {
			top = append(top, Group{e.Path, 1, e.Bytes, e.Tokens})
		}
		if len(top)/2 > n || i == len(entries)-1 {
			slices.SortFunc(top, largerGroupFirst)
			top = first(top, n)
			threshold = top[len(top)-1].Tokens
		}
	}
	return escapeGroupPaths(top)
}

// escapeGroupPaths escapes the groups' paths in place. Call it after sorting, because groups
// are ordered by their unescaped paths.
func escapeGroupPaths(groups []Group) []Group {
	for i := range groups {
		groups[i].Path = escape(groups[i].Path)
	}
	return groups
}

func largerGroupFirst(a, b Group) int {
	return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), strings.Compare(a.Path, b.Path))
}

// first returns the first n items, or all items if there are fewer.
func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// JSON returns the report as indented JSON with a final newline, exactly as "contextbudget
// budget --json" prints it.
func (r *Report) JSON() []byte { return indentJSON(r) }

func indentJSON(v any) []byte {
	line := encode(v)
	// A buffer that grew step by step would triple the memory that a long list takes.
	out := bytes.NewBuffer(make([]byte, 0, 2*len(line)))
	json.Indent(out, line, "", "  ")
	return out.Bytes()
}

// MarshalJSON writes the counts as one flat object of numbers. A row of a ranking becomes a
// key such as "top:main.go", "dir:docs" or "ext:.go:tokens", and these keys appear in the
// order of the ranking.
func (c Counts) MarshalJSON() ([]byte, error) {
	skipped, found := c.Skipped, c.Findings
	out := fmt.Appendf(nil, `{"files":%d,"totalTokens":%d,"totalChars":%d,"budgetTokens":%d,"remainingTokens":%d`,
		c.Files, c.TotalTokens, c.TotalChars, c.BudgetTokens, c.RemainingTokens)
	out = fmt.Appendf(out, `,"skippedDirs":%d,"skippedBinary":%d,"skippedLarge":%d`,
		skipped[skipDefaultDir], skipped[skipBinary]+skipped[skipEncoding], skipped[skipLarge])
	high, medium, info, low := found["high"], found["medium"], found["info"], found["low"]
	out = fmt.Appendf(out, `,"findings":%d,"findingsHigh":%d,"findingsMedium":%d,"findingsInfo":%d,"findingsLow":%d`,
		high+medium+info+low, high, medium, info, low)
	put := func(key string, n int64) { out = fmt.Appendf(out, ",%s:%d", encode(key), n) }
	for _, g := range c.Extensions {
		put("ext:"+g.Path+":files", int64(g.Files))
		put("ext:"+g.Path+":tokens", g.Tokens)
	}
	for _, g := range c.Top {
		put("top:"+g.Path, g.Tokens)
	}
	put("totalBytes", c.TotalBytes)
	for _, reason := range strings.Fields("Unreadable Symlink Excluded Ignored Generated Vendor") {
		put("skipped"+reason, int64(skipped[strings.ToLower(reason)]))
	}
	for _, g := range c.Dirs {
		put("dir:"+g.Path, g.Tokens)
	}
	for _, g := range c.Kinds {
		put("kind:"+g.Path, g.Tokens)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads what [Counts.MarshalJSON] writes, and ignores unknown keys. Figures that
// the JSON does not hold stay zero: every group's Bytes, and the Files of a directory or a kind.
func (c *Counts) UnmarshalJSON(data []byte) error {
	var values map[string]int64
	if err := json.Unmarshal(data, &values); err != nil || values == nil {
		return err
	}
	*c = Counts{
		Files:           int(values["files"]),
		TotalTokens:     values["totalTokens"],
		TotalChars:      values["totalChars"],
		TotalBytes:      values["totalBytes"],
		BudgetTokens:    values["budgetTokens"],
		RemainingTokens: values["remainingTokens"],
		Skipped:         map[string]int{},
		Findings:        map[string]int{},
	}
	for key, n := range values {
		ranking, name, _ := strings.Cut(key, ":")
		ext, isTokens := strings.CutSuffix(name, ":tokens")
		reason, isSkipped := strings.CutPrefix(strings.ToLower(key), "skipped")
		severity, isFinding := strings.CutPrefix(strings.ToLower(key), "findings")
		switch {
		case ranking == "top":
			c.Top = append(c.Top, Group{Path: name, Files: 1, Tokens: n})
		case ranking == "dir":
			c.Dirs = append(c.Dirs, Group{Path: name, Tokens: n})
		case ranking == "kind":
			c.Kinds = append(c.Kinds, Group{Path: name, Tokens: n})
		case ranking == "ext" && isTokens:
			c.Extensions = append(c.Extensions, Group{Path: ext, Files: int(values["ext:"+ext+":files"]), Tokens: n})
		case isSkipped && n != 0:
			c.Skipped[strings.Replace(reason, "dirs", skipDefaultDir, 1)] = int(n)
		case isFinding && severity != "" && n != 0:
			c.Findings[severity] = int(n)
		}
	}
	for _, groups := range [][]Group{c.Top, c.Dirs, c.Extensions, c.Kinds} {
		slices.SortFunc(groups, func(a, b Group) int {
			a.Path, b.Path = unescape(a.Path), unescape(b.Path)
			return largerGroupFirst(a, b)
		})
	}
	return nil
}

// percent formats a share as a whole percentage. A share that would round to zero is "<1%".
func percent(part, whole int64) string {
	share := float64(part) * 100 / float64(max(whole, 1))
	if share > 0 && share < 0.5 {
		return "<1%"
	}
	return commas(int64(share+0.5)) + "%"
}

// mainCategory returns the category that counts as source. In a tree with no code, such as a
// book, that is the category with the most tokens.
func mainCategory(entries []*Entry) int {
	tokens := make([]int64, guideCategory)
	for _, e := range entries {
		switch c := e.category(); {
		case !e.isCounted() || c == guideCategory || e.is(noiseKinds):
		case e.is(kindCode) && (c == sourceCategory || c == testCategory):
			return sourceCategory
		default:
			tokens[c] += e.Tokens
		}
	}
	return slices.Index(tokens, slices.Max(tokens))
}

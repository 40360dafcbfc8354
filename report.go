package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	toolName = "contextbudget"
	version  = "0.1.0"
)

// The values of [Report.Verdict].
const (
	WithinBudget = "WITHIN-BUDGET"
	OverBudget   = "OVER-BUDGET"
)

// A Report says what a tree costs and whether it fits. In its names, other than
// [Entry.Path], an invalid byte is written \xNN and a backslash is doubled.
type Report struct {
	Tool      string     `json:"tool"`
	Version   string     `json:"version"`
	Target    string     `json:"target"`
	Verdict   string     `json:"verdict"`
	Counts    Counts     `json:"counts"`
	Findings  []Finding  `json:"findings"`
	Summary   string     `json:"summary"`
	Estimator *Estimator `json:"estimator,omitempty"` // nil for plain chars/4
	Limits    []Limit    `json:"limits,omitempty"`
	List      *List      `json:"list,omitempty"`

	entries   []*Entry
	groups    []Group  // all of them
	unmatched []string // exclude patterns
}

// Counts are a report's totals and rankings.
type Counts struct {
	Files                               int
	TotalTokens, TotalChars, TotalBytes int64
	BudgetTokens, RemainingTokens       int64
	Skipped                             map[string]int // entries by [Entry.Skipped]
	Findings                            map[string]int // findings by severity
	Extensions, Top, Dirs               []Group        // largest first
}

// A Group sums the counted files that share a directory, an extension or a path.
type Group struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	Tokens int64  `json:"tokens"`
}

// A Finding is one thing worth knowing about a file, a limit or the target.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"` // high, medium, low or info
	File     string `json:"file"`
	Message  string `json:"message"`
	Evidence string `json:"evidence,omitempty"`

	tokens int64 // what is at stake, to rank findings of one severity
	gap    bool  // the total lacks something that it should hold
}

// A Limit is a budget of its own for the files that a gitignore pattern
// matches. Files and Tokens are results.
type Limit struct {
	Pattern      string `json:"pattern"`
	Files        int    `json:"files"`
	Tokens       int64  `json:"tokens"`
	BudgetTokens int64  `json:"budgetTokens"`
}

// A List is every group, largest first, and every entry, in walk order.
type List struct {
	Schema  string   `json:"schema"`
	Groups  []Group  `json:"groups"`
	Entries []*Entry `json:"entries"`
}

// An origin lets a file that a plan left out be found again and checked.
type origin struct {
	order  int
	Step   string `json:"step"`
	Lines  int    `json:"lines"`
	SHA256 string `json:"sha256"`
}

// Measure scans o.Paths and reports on them. A tree that is over budget is a
// result, not an error. Calls share nothing, and may run at the same time.
func Measure(ctx context.Context, o Options) (*Report, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	entries, unmatched, err := scan(ctx, o)
	if err != nil {
		return nil, err
	}
	r := newReport(o, entries)
	r.unmatched = unmatched
	for _, limit := range o.Limits {
		if err := r.applyLimit(limit); err != nil {
			return nil, fmt.Errorf("the limit on %q %w", limit.Pattern, err)
		}
	}
	r.checkPass(o)
	return r, nil
}

// newReport totals the entries, ranks them and gives each its findings.
func newReport(o Options, entries []*Entry) *Report {
	r := &Report{Tool: toolName, Version: version, Findings: []Finding{}, entries: entries}
	r.Target = escape(strings.Join(o.Paths, " "))
	c := &r.Counts
	c.Skipped, c.Findings = map[string]int{}, map[string]int{}
	counted := make([]*Entry, 0, len(entries))
	for _, e := range entries {
		r.inspect(o, e)
		if e.Skipped != "" {
			c.Skipped[e.Skipped]++
			continue
		}
		counted = append(counted, e)
		c.TotalTokens += e.Tokens
		c.TotalChars += e.Chars
		c.TotalBytes += e.Bytes
	}
	c.Files, c.BudgetTokens, c.RemainingTokens = len(counted), o.Budget, o.Budget-c.TotalTokens
	var rankings sync.WaitGroup
	rankings.Go(func() { c.Extensions = groupBy(counted, (*Entry).extension) })
	r.groups = groupBy(counted, func(e *Entry) string { return e.group(o.Depth) })
	c.Top, c.Dirs = groupBy(largest(counted, o.Top), func(e *Entry) string { return e.Path }), first(r.groups, o.Top)
	rankings.Wait()
	if r.Verdict = WithinBudget; c.RemainingTokens < 0 {
		r.Verdict = OverBudget
	}
	r.Summary = fmt.Sprintf("%d files, %d estimated tokens against a budget of %d tokens: %s",
		c.Files, c.TotalTokens, o.Budget, r.Verdict)
	if est := o.estimator(); est != (Estimator{EstimatorChars, 1}) {
		r.Estimator = &est
	}
	if o.List {
		r.List = &List{"contextbudget.list.v1", r.groups, append([]*Entry{}, entries...)}
	}
	return r
}

// inspect holds the rules about a single entry.
func (r *Report) inspect(o Options, e *Entry) {
	var f Finding
	switch {
	case e.Skipped == "" && e.Tokens*10 > o.Budget:
		f = Finding{Rule: "large-file", Severity: "high", Message: "takes " + percent(e.Tokens, o.Budget) + " of the budget",
			Evidence: fmt.Sprintf("%d tokens, budget %d", e.Tokens, o.Budget), tokens: e.Tokens}
	case e.Skipped == skipLarge:
		f = Finding{Rule: "skipped-large", Severity: "medium", Message: "not counted: over the size limit, and not text",
			Evidence: fmt.Sprintf("%d bytes, limit %d", e.Bytes, o.MaxBytes)}
		if e.largeText {
			f.Message = fmt.Sprintf("text of roughly %s tokens; raise --max-bytes to count it", commas(e.likely))
			f.tokens, f.gap = e.likely, true
		}
	case e.Skipped == skipDefaultDir:
		f = Finding{Rule: "skipped-dir", Severity: "info", Message: "not entered: on the default skip list"}
	case e.Skipped == skipUnreadable:
		f = Finding{Rule: "skipped-unreadable", Severity: "medium", Message: "not counted: " + e.err.Error(), gap: true}
	case e.Skipped == skipEncoding:
		f = Finding{Rule: "skipped-encoding", Severity: "low",
			Message: "not counted: looks like UTF-32, or UTF-16 without a byte order mark"}
	default:
		return
	}
	f.File = escape(e.Path)
	r.add(f)
}

func (r *Report) add(f Finding) {
	r.Findings = append(r.Findings, f)
	r.Counts.Findings[f.Severity]++
}

// applyLimit judges one limit. It is an error if it could pass by accident.
func (r *Report) applyLimit(l Limit) error {
	set := userPatterns(l.Pattern)
	l = Limit{Pattern: escapeInvalid(l.Pattern), BudgetTokens: l.BudgetTokens}
	for _, e := range r.entries {
		covered := set.covers(e.Path, e.isDir)
		switch {
		case e.err != nil && (covered || e.isDir && set.all[0].leadsInto(e.Path)):
			return fmt.Errorf("cannot be checked: %s is unreadable: %w", escape(e.Path), e.err)
		case covered && e.largeText:
			return fmt.Errorf("cannot be checked: %s is over the size limit; raise --max-bytes", escape(e.Path))
		case covered && e.Skipped == "":
			l.Files, l.Tokens = l.Files+1, l.Tokens+e.Tokens
		}
	}
	if l.Files == 0 {
		return fmt.Errorf("matches no counted file in %s", r.Target)
	}
	if r.Limits = append(r.Limits, l); l.Tokens > l.BudgetTokens {
		r.Verdict = OverBudget
		r.Summary = strings.Replace(r.Summary, WithinBudget, OverBudget, 1) +
			fmt.Sprintf("; %s has %d tokens, over its limit of %d", l.Pattern, l.Tokens, l.BudgetTokens)
		r.add(Finding{Rule: "over-limit", Severity: "high", File: l.Pattern,
			Message:  "is over its limit by " + commas(l.Tokens-l.BudgetTokens),
			Evidence: fmt.Sprintf("%d tokens, limit %d", l.Tokens, l.BudgetTokens), tokens: l.Tokens})
	}
	return nil
}

// checkPass warns of a pass that rests on a low estimate or on skipped text.
func (r *Report) checkPass(o Options) {
	var modelled, skipped int64
	for _, e := range r.entries {
		if e.largeText {
			skipped += e.likely
		} else if e.Skipped == "" {
			modelled += e.likely
		}
	}
	if r.Verdict != WithinBudget || modelled+skipped <= o.Budget {
		return
	}
	var causes []string
	if modelled > o.Budget || modelled > r.Counts.TotalTokens && r.Counts.TotalTokens+skipped <= o.Budget {
		causes = append(causes, o.estimator().method().label+" runs low on this text (try --estimator approx-o200k)")
	}
	if skipped > 0 {
		causes = append(causes, "text over the size limit was skipped (try --max-bytes)")
	}
	r.add(Finding{Rule: "likely-over", Severity: "low", File: r.Target,
		Message:  fmt.Sprintf("may really be about %s tokens: %s", commas(modelled+skipped), strings.Join(causes, ", and ")),
		Evidence: fmt.Sprintf("%d tokens, budget %d", modelled+skipped, o.Budget)})
}

// group returns the entry's directory, cut to depth components below its target.
func (e *Entry) group(depth int) string {
	end := len(e.from.shown)
	for ; depth > 0 && strings.Contains(e.Path[end:], "/"); depth-- {
		end += strings.IndexByte(e.Path[end:], '/') + 1
	}
	return cmp.Or(strings.TrimSuffix(e.Path[:end], "/"), e.Path[:end], ".")
}

func (e *Entry) extension() string {
	ext := path.Ext(e.Path)
	switch {
	case ext == "" || ext == e.Path || e.Path[len(e.Path)-len(ext)-1] == '/':
		return "(none)"
	case !utf8.ValidString(ext): // ToLower would make all invalid bytes one
		return ext
	}
	return strings.ToLower(ext)
}

// groupBy sums the entries under each key, by tokens descending, then name.
func groupBy(entries []*Entry, key func(*Entry) string) []Group {
	groups, index := []Group{}, map[string]int{}
	for _, e := range entries {
		name := key(e)
		i, ok := index[name]
		if !ok {
			i, index[name] = len(groups), len(groups)
			groups = append(groups, Group{Path: name})
		}
		g := &groups[i]
		g.Files, g.Bytes, g.Tokens = g.Files+1, g.Bytes+e.Bytes, g.Tokens+e.Tokens
	}
	slices.SortFunc(groups, func(a, b Group) int { return compareBySize(a.Tokens, b.Tokens, a.Path, b.Path) })
	for i := range groups {
		groups[i].Path = escape(groups[i].Path)
	}
	return groups
}

// largest returns the n largest entries, by tokens descending, then path.
// It sorts only those that could still be among them.
func largest(entries []*Entry, n int) (top []*Entry) {
	var least int64
	for i, e := range entries {
		if e.Tokens >= least {
			top = append(top, e)
		}
		if len(top)/2 > n || i == len(entries)-1 {
			slices.SortFunc(top, func(a, b *Entry) int { return compareBySize(a.Tokens, b.Tokens, a.Path, b.Path) })
			top = first(top, n)
			least = top[len(top)-1].Tokens
		}
	}
	return top
}

func compareBySize(tokensA, tokensB int64, nameA, nameB string) int {
	if tokensA != tokensB {
		return cmp.Compare(tokensB, tokensA)
	}
	return strings.Compare(nameA, nameB)
}

func first[T any](rows []T, n int) []T { return rows[:min(n, len(rows))] }

// JSON returns the report as the command prints it with --json.
func (r *Report) JSON() []byte { return indent(encode(r)) }

// encode returns v as one line of JSON. It leaves < and & as they are, which
// Marshal does not, and is only given values that can be encoded.
func encode(v any) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func indent(line []byte) []byte {
	out := bytes.NewBuffer(make([]byte, 0, 2*len(line))) // growing would triple a long list's memory
	json.Indent(out, line, "", "  ")
	return out.Bytes()
}

// MarshalJSON writes one flat object whose key order carries the rankings.
func (c Counts) MarshalJSON() ([]byte, error) {
	var pairs []string
	put := func(key string, n any) { pairs = append(pairs, fmt.Sprintf("%s:%d", encode(key), n)) }
	put("files", c.Files)
	put("totalTokens", c.TotalTokens)
	put("totalChars", c.TotalChars)
	put("budgetTokens", c.BudgetTokens)
	put("remainingTokens", c.RemainingTokens)
	put("skippedDirs", c.Skipped[skipDefaultDir])
	put("skippedBinary", c.Skipped[skipBinary]+c.Skipped[skipEncoding])
	put("skippedLarge", c.Skipped[skipLarge])
	put("findings", c.Findings["high"]+c.Findings["medium"]+c.Findings["info"]+c.Findings["low"])
	for _, severity := range []string{"High", "Medium", "Info", "Low"} {
		put("findings"+severity, c.Findings[strings.ToLower(severity)])
	}
	for _, g := range c.Extensions {
		put("ext:"+g.Path+":files", g.Files)
		put("ext:"+g.Path+":tokens", g.Tokens)
	}
	for _, g := range c.Top {
		put("top:"+g.Path, g.Tokens)
	}
	put("totalBytes", c.TotalBytes)
	for _, reason := range []string{"Unreadable", "Symlink", "Excluded", "Ignored", "Generated", "Vendor"} {
		put("skipped"+reason, c.Skipped[strings.ToLower(reason)])
	}
	for _, g := range c.Dirs {
		put("dir:"+g.Path, g.Tokens)
	}
	return []byte("{" + strings.Join(pairs, ",") + "}"), nil
}

// MarshalJSON writes the entry's figures, or the reason that it has none.
func (e Entry) MarshalJSON() ([]byte, error) {
	row := struct {
		Path    string `json:"path"`
		Bytes   int64  `json:"bytes"`
		Chars   *int64 `json:"chars,omitempty"`
		Tokens  *int64 `json:"tokens,omitempty"`
		Skipped string `json:"skipped,omitempty"`
		*origin
	}{Path: escape(e.Path), Bytes: e.Bytes, Skipped: e.Skipped, origin: e.origin}
	if e.Skipped == "" {
		row.Chars, row.Tokens = &e.Chars, &e.Tokens
	}
	return encode(row), nil
}

func commas[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func percent(part, whole int64) string {
	share := float64(part) * 100 / float64(max(whole, 1))
	if share > 0 && share < 0.5 {
		return "<1%"
	}
	return commas(int64(share+0.5)) + "%"
}

// What a plan knows of each file: its tier, what the scan notes in passing, and the
// blocks of the few that are read again.

package main

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

// A file is a plan's own record of a counted entry.
type file struct {
	*Entry
	digest
	length   int64 // in bytes of UTF-8; of a notebook, those of its cells
	hits     []hit // of the need's terms
	searched bool
	tier     int
	depth    int // of directories below its target
	keep     keeping

	naming              // by the need
	score       float64 // orders the files: by the need, or with none by importance
	probability float64 // that it is the one to change

	isSecret    bool // by its name, or as a copy of such a file
	holdsSecret bool
	isMaskable  bool       // it is of a kind in which a secret is a stray, and not one of many
	checked     bool       // its text has been searched for secrets
	changed     bool       // it was not the same when it was read again
	text        *splitText // once it has been read again
	census      *census    // of a stream, which cannot be
	step        string     // why it was left out, or ""

	scanning func(stored, text []byte, last bool)
}

// A keeping says whether the user has asked for a file.
type keeping int

const (
	mayGo     keeping = iota
	keepNamed         // it is one of the paths: some of it has to stay
	keepWhole         // it matches --keep, so it is never cut
)

// recordOf returns the file of an entry that the scan counted, or else nil.
func recordOf(e *Entry) *file {
	f, _ := e.tap.(*file)
	return f
}

// isUnmeasured reports whether an entry may hold text that the scan could not count.
func isUnmeasured(e *Entry) bool { return e.largeText || e.err != nil }

func (f *file) isKept() bool { return f.step == "" }

func (f *file) isPinned() bool { return f.keep != mayGo }

func (f *file) write(stored, text []byte, last bool) { f.scanning(stored, text, last) }

func (f *file) size() int64 {
	if isNotebook(f.Path) {
		return f.length
	}
	return f.Bytes
}

func isNotebook(name string) bool {
	const ending = ".ipynb"
	return strings.EqualFold(name[max(len(name)-len(ending), 0):], ending)
}

func sumTokens(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.Tokens
	}
	return tokens
}

// A tier is one kind of file.
type tier struct {
	kind kind
	what string // in a report
	noun string // in a map
}

// waste is what nobody should read, in the order in which it goes.
var waste = []tier{
	{kind: kindIgnored, what: "git-ignored files"},
	{kind: kindCopy, what: "other worktrees"},
	{kind: kindOwnText, what: "texts of earlier plans"},
	{kind: kindGenerated, what: "generated files", noun: "generated"},
	{kind: kindBuilt, what: "build output", noun: "built"},
	{kind: kindVendor, what: "vendored code", noun: "vendored"},
	{kind: kindAsset, what: "text assets", noun: "asset"},
}

// tiers is all the rest, in the order in which it goes when there is no need.
var tiers = []tier{
	{kind: kindData, what: "fixtures and data", noun: "data"},
	{kind: kindUpkeep, what: "project files and history", noun: "other"},
	{kind: kindTest, what: "tests", noun: "test"},
	{kind: kindDocs, what: "docs", noun: "doc"},
	{kind: kindExample, what: "examples", noun: "example"},
	{kind: kindTooling, what: "tooling", noun: "tooling"},
	{kind: 0, what: "configuration and other files", noun: "other"},
	{kind: kindCode | kindManifest, what: "source", noun: "source"},
	{kind: kindGuide, what: "README and agent instructions", noun: "doc"},
}

var (
	dataTier   = tierWith(kindData)
	testTier   = tierWith(kindTest)
	sourceTier = tierWith(kindCode)
	guideTier  = tierWith(kindGuide)
)

// tierWith returns the first tier that has one of the kinds.
func tierWith(kinds kind) int {
	if i := slices.IndexFunc(tiers, func(t tier) bool { return t.kind&kinds != 0 }); i >= 0 {
		return i
	}
	return slices.IndexFunc(tiers, func(t tier) bool { return t.kind == 0 })
}

func tierOf(e *Entry) int {
	kinds := e.kinds
	mayBeData := slices.Contains([]string{".json", ".xml", ".yaml", ".yml", ".css", ".html"},
		path.Ext(e.Path))
	switch {
	case kinds&kindGuide != 0:
		kinds = kindGuide
	case kinds&kindManifest != 0:
		kinds = kindManifest
	case mayBeData && e.Bytes > 32<<10: // no one maintains so much configuration by hand
		kinds |= kindData
	}
	return tierWith(kinds)
}

// mainTier returns the tier that stands for source: in a tree with no code, the
// one that it mostly holds.
func mainTier(entries []*Entry) int {
	tokens := make([]int64, guideTier)
	for _, e := range entries {
		t := tierOf(e)
		switch {
		case !e.isCounted() || t == guideTier || e.kinds&wasteKinds != 0:
		case e.kinds&kindCode != 0 && (t == sourceTier || tiers[t].kind == kindTest):
			return sourceTier
		default:
			tokens[t] += e.Tokens
		}
	}
	return slices.Index(tokens, slices.Max(tokens))
}

// The other reasons to leave a file out.
const (
	likelySecret = "likely secrets"
	duplicate    = "exact duplicates"
	noMatch      = "files with no match"
	weakMatch    = "files that barely match"
	weakerMatch  = "weaker matches"
)

// leaveOut returns the files that stay, and gives the others a reason.
func leaveOut(files []*file, why string, goes func(*file) bool) []*file {
	return filter(files, func(f *file) bool {
		if !f.isPinned() && goes(f) {
			f.step = why
		}
		return f.isKept()
	})
}

// byScore puts first the file that should go last.
func byScore(a, b *file) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.tier-a.tier, a.depth-b.depth)
}

func inTier(files []*file, tier int) []*file {
	return filter(files, func(f *file) bool { return f.tier == tier })
}

// maxPlanEntries is lower than a scan's limit, as a plan keeps more of each file.
const maxPlanEntries = 1_000_000

// framing is about how many tokens it takes to name a file in a text.
const framing = 20

// A treeSize is what suits trees of fewer than some number of files.
type treeSize struct {
	below int
	files int   // to read first
	chars int64 // for each of them
	gap   int   // the most lines between two ranges that are joined
}

var treeSizes = []treeSize{
	{below: 150, files: 4, chars: 3800, gap: 7},
	{below: 500, files: 5, chars: 3800, gap: 8},
	{below: 5000, files: 8, chars: 6500, gap: 12},
	{below: maxPlanEntries + 1, files: 8, chars: 7000, gap: 15},
}

// A library reads the files of one plan.
type library struct {
	est     Estimator
	budget  int64
	need    *need // nil if there is none
	forText bool  // the files are to be shown, and not listed
	wantSHA bool  // of every file
	size    treeSize
	askWith string // what the front end calls a need
}

// aim returns the most tokens to keep once anything has to go. A twentieth is left
// for the error of the estimate.
func (l *library) aim() int64 { return l.budget - (l.budget-1)/20 - 1 }

// shownTokens returns about how many a file takes in a text, where a notebook has no outputs.
func (l *library) shownTokens(f *file) int64 {
	if isNotebook(f.Path) {
		return l.est.round(f.length * unit / 3)
	}
	return f.Tokens
}

// watch gives a text that the scan has opened its record. Waste is seldom kept for
// a need, so it is searched only once that is known. So is everything for a need
// whose terms are not yet all known.
func (l *library) watch(e *Entry) tap {
	f := &file{Entry: e, depth: strings.Count(e.below(), "/"), isSecret: isSecretFile(e)}
	d := newDigester(l.wantSHA)
	search := l.searcher(f, l.need != nil && (e.kinds&wasteKinds == 0 && !l.need.isOutput() || e.from.isStdin))
	var stream *textReader
	if e.from.isStdin { // it cannot be read again, so the scan keeps what may be needed
		stream = l.newReader(f)
		f.census = l.newCensus(f)
	}
	f.scanning = func(stored, text []byte, last bool) {
		d.write(stored, text)
		search(stored, text, last)
		if stream != nil {
			stream.write(stored, text, last)
		}
		if stream != nil && !l.forText {
			f.census.write(stored, text, last)
		}
		if last {
			f.digest, f.scanning = d.sum(), nil
		}
		if last && stream != nil {
			f.accept(stream)
		}
	}
	return f
}

// searcher returns the function that gives a file its length and, if it is to be
// searched, its hits.
func (l *library) searcher(f *file, searched bool) func(stored, text []byte, last bool) {
	f.length, f.searched = 0, searched
	searched = searched && !f.isSecret // a match would confirm a guess
	var found *search
	if searched {
		found = l.need.searches.Get().(*search)
		found.findsDefinitions = true
	}
	use := func(lines []byte) {
		f.length += int64(len(lines))
		if searched && bytes.IndexByte(lines, '\x1b') >= 0 { // a colour would run into the word after it
			lines = []byte(withoutColours(string(lines)))
		}
		if searched {
			found.write(lines)
		}
	}
	var lines lineBuffer
	var cells *cellReader
	if isNotebook(f.Path) {
		cells = &cellReader{}
	}
	return func(_, text []byte, last bool) {
		if cells != nil {
			cells.write(text, func(c cell) { use(c.source) })
		} else {
			lines.write(text, last, use)
		}
		if last && searched {
			f.hits = slices.Clone(found.take())
			l.need.searches.Put(found)
		}
	}
}

// search gives hits to files that the scan did not search.
func (l *library) search(ctx context.Context, files []*file) {
	inParallel(ctx, 0, files, func(f *file) {
		l.reread(ctx, f, l.searcher(f, true))
	})
}

func (l *library) newReader(f *file) *textReader {
	match := func(blocks []*block) { l.need.match(blocks, f.places) }
	r := &textReader{name: f.Path, est: l.est, budget: l.budget, match: match, setting: settingOf(f.Path, f.kinds)}
	if f.isSecret {
		r.setting = inSecretFile
	}
	if !l.forText { // a list needs only the blocks to read first
		r.budget = min(l.budget, 5000)
	}
	return r
}

// accept takes what a reader found, which is true of the file as it is now.
func (f *file) accept(r *textReader) {
	f.checked = true
	f.holdsSecret = r.holdsSecret
	f.isMaskable = f.kinds&(kindCode|kindDocs|kindGuide) != 0 || r.format == diffFormat ||
		r.format == logFormat && f.kinds&kindData != 0 || f.from.isStdin
	f.changed = f.changed || r.fingerprint != f.fingerprint
	if !r.checkOnly {
		f.text = &r.splitText
	}
}

// read splits the files that have not been, and returns those that may be handed on.
func (l *library) read(ctx context.Context, files []*file) []*file {
	inParallel(ctx, 0, files, func(f *file) {
		if f.text != nil {
			return
		}
		if r := l.newReader(f); l.reread(ctx, f, r.write) {
			f.accept(r)
		}
	})
	return filter(files, func(f *file) bool { return f.text != nil && !l.isPrivate(f) })
}

// isPrivate reports whether a file has to stay out for its secrets, as far as is known.
func (l *library) isPrivate(f *file) bool { return !f.isPinned() && l.exposesSecret(f) }

func (l *library) exposesSecret(f *file) bool {
	return f.isSecret || f.holdsSecret && !(l.forText && f.isMaskable)
}

func (l *library) mayHandOn(ctx context.Context, f *file) bool {
	l.check(ctx, f)
	return !l.isPrivate(f)
}

// check searches files for secrets. Only those that are about to be handed on need it.
func (l *library) check(ctx context.Context, files ...*file) {
	inParallel(ctx, 0, filter(files, func(f *file) bool { return !f.checked }), func(f *file) {
		r := l.newReader(f)
		r.checkOnly = true
		if l.reread(ctx, f, r.write) {
			f.accept(r)
		}
	})
}

// reread shows a file's chunks again, and reports whether it could be read to its end.
func (l *library) reread(ctx context.Context, f *file, write func(stored, text []byte, last bool)) bool {
	show := func(in *input) error {
		if notText(in.stored, in.text, in.decoder.order != nil) != "" {
			return errChanged
		}
		// The bound keeps a file that has become endless from holding the plan up.
		for in.size <= 2*f.Bytes+chunkSize && ctx.Err() == nil {
			write(in.stored, in.text, in.last)
			if in.last {
				return nil
			}
			if err := in.next(); err != nil {
				return err
			}
		}
		return errChanged
	}
	opened, err := f.open()
	if err == nil {
		defer opened.Close()
		err = withInput(opened.Read, show)
	}
	f.changed = f.changed || err != nil
	return err == nil
}

// changedFiles returns a finding for each file that was not the same when read again.
func changedFiles(files []*file) (findings []Finding) {
	for _, f := range filter(files, func(f *file) bool { return f.changed }) {
		findings = append(findings, Finding{
			Rule:     ruleChanged,
			Severity: "medium",
			File:     escape(f.Path),
			Message:  "changed or vanished between two reads, so its figures may be out of date",
			gap:      true,
		})
	}
	return findings
}

const ruleChanged = "changed-file"

func isChangedFile(f Finding) bool { return f.Rule == ruleChanged }

// A lineRange is a run of lines in a file, counted from 1, both ends included.
type lineRange struct {
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Tokens    int64  `json:"tokens"`
}

// A census covers a text that is too big with ranges that each fit, and counts the
// lines that repeat an earlier one but for digits and times.
type census struct {
	name string
	est  Estimator
	most int64 // tokens in a range

	format     *format
	ranges     []lineRange
	overlong   int // lines that no range holds
	repeats    int
	uniqueCost int64

	buffer               lineBuffer
	meter                meter
	shapes               map[uint64]bool
	shape                uint64 // of the current line so far
	line                 int
	lineStart, rangeCost int64
}

func (l *library) newCensus(f *file) *census { return &census{name: f.Path, est: l.est, most: l.aim()} }

// maxRanges bounds the memory for an endless stream.
const maxRanges = 100_000

func (c *census) write(_, text []byte, last bool) {
	if c.shapes == nil {
		c.format, c.shapes, c.meter = formatOf(c.name, string(text)), map[uint64]bool{}, c.est.newMeter()
	}
	c.buffer.write(text, last, func(lines []byte) {
		for line := range bytes.Lines(lines) {
			c.meter.write(line, len(line))
			c.shape, _ = addShape(c.shape, string(line), nil)
			if last || line[len(line)-1] == '\n' {
				c.endLine()
			}
		}
	})
}

func (c *census) endLine() {
	cost := c.meter.cost() - c.lineStart
	c.lineStart += cost
	c.line++
	if c.shapes[c.shape] {
		c.repeats++
	} else {
		c.uniqueCost += cost
	}
	if len(c.shapes) < maxShapes {
		c.shapes[c.shape] = true
	}
	c.shape = 0
	last := len(c.ranges) - 1
	switch longer := c.est.round(c.rangeCost + cost); {
	case last >= 0 && c.ranges[last].EndLine == c.line-1 && longer <= c.most:
		c.rangeCost += cost
		c.ranges[last].EndLine = c.line
		c.ranges[last].Tokens = longer
	case c.est.round(cost) <= c.most && len(c.ranges) < maxRanges:
		c.rangeCost = cost
		c.ranges = append(c.ranges, lineRange{StartLine: c.line, EndLine: c.line, Tokens: c.est.round(cost)})
	default:
		c.overlong++
	}
}

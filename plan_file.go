// What a plan knows of each file: its tier, what the scan notes in passing, and the
// source of the few that are read again.

package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"hash/maphash"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
)

// A file is a plan's own record of a counted entry.
type file struct {
	*Entry
	digest
	hits     []hit                 // of the need's terms
	found    map[needle]occurrence // of its lookup's
	searched bool
	tokens   int64 // of what would be handed on; for a text, a guess until it has been read
	category int
	depth    int // of directories below its target
	keep     keeping

	fileReference         // by the need
	score         float64 // orders the files: by the need, or with none by importance
	probability   float64 // that it is the one to change

	isSecret    bool // by its name, or as a copy of such a file
	holdsSecret bool
	isMaskable  bool           // it is of a kind in which a secret is a stray, and not one of many
	checked     bool           // its text has been searched for secrets
	changed     bool           // it was not the same when it was read again
	source      *source        // once it has been read again
	splitter    *rangeSplitter // of a stream, which cannot be
	dropReason  string         // why it was left out, or ""
}

// A keeping says whether the user has asked for a file.
type keeping int

const (
	mayGo     keeping = iota
	keepNamed         // it is one of the paths: some of it has to stay
	keepWhole         // it matches --keep, so it is never cut
)

// isUnmeasured reports whether an entry may hold text that the scan could not count.
func isUnmeasured(e *Entry) bool { return e.largeText || e.err != nil }

func (f *file) isKept() bool { return f.dropReason == "" }

// noiseCategory returns the first kind of it that the file is, or else the zero tier.
func (f *file) noiseCategory() category {
	return firstMatch(noiseCategories, func(w category) bool { return f.is(w.kind) })
}

func (f *file) isPinned() bool { return f.keep != mayGo }

func sumTokens(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += f.tokens
	}
	return tokens
}

// firstBytes returns the first few files, which are quick to read.
func firstBytes(files []*file, most int64) []*file {
	return filter(files, func(f *file) bool {
		most -= f.textSize
		return most+f.textSize > 0
	})
}

// A tier is one kind of file.
type category struct {
	kind kind
	what string // in a report
	noun string // in a map
}

// noiseCategory is what nobody should read, in the order in which it goes.
var noiseCategories = []category{
	{kindIgnored, "git-ignored files", ""},
	{kindCopy, "other worktrees", ""},
	{kindOwnOutput, "texts of earlier plans", ""},
	{kindGenerated, "generated files", "generated"},
	{kindBuilt, "build output", "built"},
	{kindVendor, "vendored code", "vendored"},
	{kindAsset, "text assets", "other"},
}

// categories is all the rest, in the order in which it goes when there is no need.
var categories = []category{
	{kindData, "fixtures and data", "data"},
	{kindProject, "project files and history", "other"},
	{kindTest, "tests", "test"},
	{kindDocs, "docs", "doc"},
	{kindExample, "examples", "example"},
	{kindTooling, "tooling", "other"},
	{0, "configuration and other files", "other"},
	{kindCode | kindManifest, "source", "source"},
	{kindGuide, "README and agent instructions", "doc"},
}

// Some places in that table.
const dataCategory, testCategory, otherCategory, sourceCategory, guideCategory = 0, 2, 6, 7, 8

// mayBeData holds for a format in which no one maintains much by hand.
var mayBeData = setOf(".json .xml .yaml .yml .css .html")

func categoryOf(e *Entry) int {
	switch {
	case e.is(kindGuide):
		return guideCategory
	case e.is(kindManifest):
		return sourceCategory
	case e.Bytes > 32<<10 && mayBeData[path.Ext(e.Path)]:
		return dataCategory
	}
	if i := slices.IndexFunc(categories, func(t category) bool { return t.kind&e.kinds != 0 }); i >= 0 {
		return i
	}
	return otherCategory
}

// mainCategory returns the tier that stands for source: in a tree with no code, the
// one that it mostly holds.
func mainCategory(entries []*Entry) int {
	tokens := make([]int64, guideCategory)
	for _, e := range entries {
		t := categoryOf(e)
		switch {
		case !e.isCounted() || t == guideCategory || e.is(noiseKinds):
		case e.is(kindCode) && (t == sourceCategory || t == testCategory):
			return sourceCategory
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
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		if !f.isPinned() && goes(f) {
			f.dropReason = why
		}
		return !f.isKept()
	})
}

// byScore puts first the file that should go last.
func byScore(a, b *file) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.category-a.category, a.depth-b.depth)
}

func inCategory(files []*file, tier int) []*file {
	return filter(files, func(f *file) bool { return f.category == tier })
}

// maxPlanEntries is lower than a scan's limit, as a plan keeps more of each file.
const maxPlanEntries = 1_000_000

// headingTokens is about how many tokens it takes to name a file in a text.
const headingTokens = 20

// A treeSize is what suits trees of fewer than some number of files.
type treeSize struct {
	below int
	files int   // to read first
	chars int64 // for each of them
}

var treeSizes = []treeSize{
	{150, 4, 3800},
	{500, 5, 3800},
	{5000, 8, 6500},
	{maxPlanEntries + 1, 8, 7000},
}

// planOptions say what to plan for.
type planOptions struct {
	needInput io.Reader // nil if there is none
	needName  string    // for errors about it
	keep      []string
	forText   bool // show the files, and do not only choose among them
	isReply   bool // to find or its tool, so no match is an answer
	hasNeed   bool // the caller has it, so it is not read back
	maxBytes  int  // of that text; 0 for any
}

// A planner holds the files of one plan, and reads them.
type planner struct {
	planOptions
	ctx     context.Context
	est     Estimator
	budget  int64
	query   *query // nil if there is none
	wantSHA bool   // of every file

	definitions map[string][]definition // of the need's names, among the candidates

	mu      sync.Mutex
	records map[*Entry]*file // of the texts that the scan has opened
}

func (p *planner) lookup() *lookup {
	if p.query == nil {
		return nil
	}
	return p.query.lookup
}

// aim returns the most tokens to keep once anything has to go. A twentieth is left
// for the error of the estimate.
func (p *planner) aim() int64 { return p.budget - (p.budget-1)/20 - 1 }

// A digest is what identifies a text.
type digest struct {
	numLines    int
	textSize    int64  // in bytes of UTF-8; of a notebook, those of its cells
	fingerprint uint64 // the same for equal texts, and much quicker than SHA-256
	sha256      string // only if it was asked for
}

// watch returns a function that takes the chunks of a text, and hands on its pieces.
func (d *digest) watch(name string, wantSHA bool, use func(piece []byte, last bool)) func(*input) {
	var secure hash.Hash
	if wantSHA {
		secure = sha256.New()
	}
	add := inPieces(name, func(piece []byte, last bool) {
		d.fingerprint = 31*d.fingerprint + maphash.Bytes(fingerprintSeed, piece)
		d.numLines += bytes.Count(piece, []byte("\n"))
		if last && len(piece) > 0 && final(piece) != '\n' {
			d.numLines++
		}
		use(piece, last)
	})
	return func(in *input) {
		if wantSHA {
			secure.Write(in.stored)
			d.sha256 = hex.EncodeToString(secure.Sum(nil))
		}
		add(in)
	}
}

// watch gives a text that the scan has opened its record. Waste is seldom kept for
// a need, so it is searched only once that is known. So is everything for a need
// whose terms are not yet all known.
func (p *planner) watch(e *Entry) func(*input) {
	f := &file{Entry: e, depth: strings.Count(e.below(), "/"), isSecret: isSecretFile(e)}
	p.mu.Lock()
	p.records[e] = f
	p.mu.Unlock()
	f.searched = p.query != nil && (!e.is(noiseKinds) && !p.query.isOutput() && !p.query.lookup.isSure() || e.from.isStdin)
	var stream *sourceReader
	if e.from.isStdin { // it cannot be read again, so the scan keeps what may be needed
		stream = p.newReading(f)
		f.splitter = &rangeSplitter{est: p.est, most: p.aim()}
	}
	return f.watch(f.Path, p.wantSHA || e.from.isStdin, func(piece []byte, last bool) {
		if stream != nil {
			stream.add(piece, last)
		}
		if stream != nil && !p.forText {
			f.splitter.add(f.Path, piece, last)
		}
		if stream != nil && last {
			p.accept(f, stream, f.digest)
		}
		piece = searchable(f, piece)
		f.textSize += int64(len(piece))
		if f.searched {
			p.searchIn(f, piece)
		}
		if p.lookup() != nil && !f.isSecret {
			f.found = occurrences(f.found, p.query.lookup.needles, piece)
		}
	})
}

// searchable returns a notebook's cells, and drops colours, which would run into the words after them.
func searchable(f *file, piece []byte) []byte {
	if isNotebook(f.Path) {
		piece, _ = cellsOf(piece)
	}
	if !f.is(kindCode) && bytes.IndexByte(piece, '\x1b') >= 0 {
		return []byte(withoutColours(string(piece)))
	}
	return piece
}

// searchIn adds a piece's hits to its file's. A secret has none, which would confirm a guess.
func (p *planner) searchIn(f *file, piece []byte) {
	if f.isSecret {
		return
	}
	s := p.query.searches.Get().(*trieSearch)
	defer p.query.searches.Put(s)
	s.findsDefinitions = true
	for _, h := range f.hits {
		*s.count(int32(h.term)) = h
	}
	s.write(piece)
	f.hits = slices.Clone(s.take())
}

// trieSearch gives hits to files that the scan did not search.
func (p *planner) search(files []*file) {
	p.each(files, func(f *file) {
		if !f.searched {
			f.searched = true
			p.reread(f, inPieces(f.Path, func(piece []byte, _ bool) { p.searchIn(f, searchable(f, piece)) }))
		}
	})
}

func (p *planner) each(files []*file, work func(*file)) { inParallel(p.ctx, 0, files, work) }

func (p *planner) newReading(f *file) *sourceReader {
	r := &sourceReader{source: &source{name: headingName(f.Path)}, path: f.Path, masker: newMasker(f.Path, f.kinds, f.isSecret)}
	if f.from.isFile {
		r.from = fromUser
	}
	r.fits = func(body string) bool {
		return int64(len(body))/16 <= p.budget && p.est.tokens(body) <= p.aim()-headingTokens
	}
	r.keep = func(t *source) {
		room := 2*p.budget + 1000
		if !p.forText { // a list needs only the lines to read first
			room = min(room, 10_000)
		}
		keepBest(p.est, t, ownSnippets(t, p.query, f.locations), room)
	}
	return r
}

// accept takes what was read, which is true of the file as it is now.
func (p *planner) accept(f *file, r *sourceReader, now digest) {
	f.checked, f.holdsSecret = true, r.holdsSecret
	f.isMaskable = f.is(kindCode|kindDocs|kindGuide) || r.format == diffFormat ||
		r.format == logFormat || f.from.isStdin
	f.changed = f.changed || now.fingerprint != f.fingerprint
	f.source = r.source
	f.source.sha256 = now.sha256
	if p.forText && p.query == nil && f.source.isComplete() {
		f.tokens = p.est.tokens(joined(f.source.lines))
	}
}

// read gives the files their texts, and returns those that may be handed on.
func (p *planner) read(files []*file) []*file {
	p.each(files, func(f *file) {
		var now digest
		r := p.newReading(f)
		if f.source != nil || !p.reread(f, now.watch(f.Path, true, r.add)) {
			return
		}
		p.accept(f, r, now)
		if p.query == nil && f.tokens > 4*p.budget { // an overview reads many such files
			r.keep(f.source)
		}
	})
	return filter(files, func(f *file) bool { return f.source != nil && !p.isPrivate(f) })
}

// isPrivate reports whether a file has to stay out for its secrets, as far as is known.
func (p *planner) isPrivate(f *file) bool { return !f.isPinned() && p.exposesSecret(f) }

func (p *planner) exposesSecret(f *file) bool {
	return f.isSecret || f.holdsSecret && !(p.forText && f.isMaskable)
}

func (p *planner) mayHandOn(f *file) bool {
	p.check(f)
	return !p.isPrivate(f)
}

// check searches files for secrets. Only those that are about to be handed on need it.
func (p *planner) check(files ...*file) {
	if p.forText {
		p.read(files)
	}
	p.each(files, func(f *file) {
		var now digest
		r := p.newReading(f)
		if !f.checked && p.reread(f, now.watch(f.Path, false, func(piece []byte, _ bool) { r.masked(string(piece)) })) {
			f.checked, f.holdsSecret, f.changed = true, r.holdsSecret, now.fingerprint != f.fingerprint
		}
	})
}

// reread shows a file's chunks again, and reports whether it could be read to its end.
func (p *planner) reread(f *file, use func(*input)) bool {
	opened, err := f.open()
	if err == nil {
		defer opened.Close()
		err = eachOfText(opened, func(in *input) error {
			if in.size > 2*f.Bytes+chunkSize { // it may have become endless
				return errChanged
			}
			use(in)
			return p.ctx.Err()
		})
	}
	f.changed = f.changed || err != nil
	return err == nil
}

// changedFiles returns a finding for each file that was not the same when read again.
func changedFiles(files []*file) (findings []Finding) {
	for _, f := range files {
		if f.changed {
			findings = append(findings, Finding{
				Rule:     ruleChanged,
				Severity: "medium",
				File:     escape(f.Path),
				Message:  "changed or vanished between two reads, so its figures may be out of date",
				gap:      true,
			})
		}
	}
	return findings
}

const ruleChanged = "changed-file"

// A definition is one of a name, in its file.
type definition struct {
	*file
	symbol
}

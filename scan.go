// A tree to entries: the options, the walk, and reading each file.

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode/utf16"
	"unicode/utf8"
)

// Options say what to measure and how. The zero value measures the current
// directory as chars/4 against 200,000 tokens.
type Options struct {
	Paths []string  // files and directories; "." if there are none
	Stdin io.Reader // what the path "-" reads; if nil, "-" is a file name

	Budget    int64   // in tokens; 200,000 if zero
	Limits    []Limit // budgets for parts of the tree
	Estimator string  // EstimatorChars if empty
	Scale     float64 // multiplies each estimate, 0.1 to 10; 1 if zero

	MaxBytes         int64    // larger files are skipped; if zero, 1 MiB, but for files in Paths
	NoDefaultSkips   bool     // enter node_modules, dist and the like
	Exclude          []string // gitignore patterns for the paths in the report
	Gitignore        bool     // leave out what git ignores
	ExcludeGenerated bool     // leave out lock files, bundles and generated code
	ExcludeVendor    bool     // leave out third-party code

	Depth int  // path components in a directory group; 1 if zero
	Top   int  // rows of largest files and groups; 10 if zero
	List  bool // report every entry

	_ struct{} // so that a later release can add fields
}

const (
	defaultBudget = 200_000
	defaultTop    = 10
	maxEntries    = 5_000_000
	chunkSize     = 128 << 10 // holds most files whole, and stays in a core's cache
)

// complete fills in the defaults and checks the rest.
func (o Options) complete() (Options, error) {
	if len(o.Paths) == 0 {
		o.Paths = []string{"."}
	}
	o.Budget = cmp.Or(o.Budget, defaultBudget)
	o.MaxBytes = cmp.Or(o.MaxBytes, 1<<20)
	o.Estimator = cmp.Or(o.Estimator, EstimatorChars)
	o.Scale = cmp.Or(o.Scale, 1)
	o.Depth = cmp.Or(o.Depth, 1)
	o.Top = cmp.Or(o.Top, defaultTop)
	switch {
	case o.Budget < 0 || o.MaxBytes < 0 || o.Depth < 0 || o.Top < 0:
		return o, errors.New("the budget, size limit, depth and number of rows cannot be negative")
	case o.estimator().method() == nil:
		return o, fmt.Errorf("unknown estimator %q: use %s", o.Estimator, estimatorChoices())
	case !isScale(o.Scale):
		return o, fmt.Errorf("scale %v is out of range: use 0.1 to 10", o.Scale)
	}
	return o, nil
}

func isScale(scale float64) bool { return scale >= 0.1 && scale <= 10 }

// excludedKinds returns the kinds of file that the options leave out.
func (o Options) excludedKinds() (kinds kind) {
	if o.Gitignore {
		kinds |= kindIgnored
	}
	if o.ExcludeGenerated {
		kinds |= kindGenerated
	}
	if o.ExcludeVendor {
		kinds |= kindVendor
	}
	return kinds
}

func (o Options) estimator() Estimator { return Estimator{o.Estimator, o.Scale} }

// onlyPath returns the one target that a directory as the baseline stands for.
func (o *Options) onlyPath() string { return cmp.Or(strings.Join(o.Paths, ""), ".") }

// A Limit is a budget of its own for the files that a gitignore pattern
// matches. Files and Tokens are results.
type Limit struct {
	Pattern      string `json:"pattern"`
	Files        int    `json:"files"`
	Tokens       int64  `json:"tokens"`
	BudgetTokens int64  `json:"budgetTokens"`
}

// An Entry is a file that was counted, or anything that was left out.
type Entry struct {
	Path    string // with forward slashes, and not escaped
	Bytes   int64
	Chars   int64
	Tokens  int64
	Skipped string // the reason, or "" if the entry was counted

	from      *target
	err       error   // why it was unreadable
	origin    *origin // if a plan left it out
	kinds     kind
	isDir     bool
	largeText bool
}

// An origin lets a file that a plan left out be found again and checked.
type origin struct {
	Step   string `json:"step"`
	Lines  int    `json:"lines"`
	SHA256 string `json:"sha256"`
}

// is reports whether it has any of some kinds.
func (e *Entry) is(kinds kind) bool { return e.kinds&kinds != 0 }

func (e *Entry) isCounted() bool { return e.Skipped == "" }

// subdirs returns the entry's path below its target.
func (e *Entry) below() string { return e.Path[len(e.from.shown):] }

func (e *Entry) base() string { return path.Base(e.Path) }

// group returns the entry's directory, cut to depth components below its target.
func (e *Entry) group(depth int) string {
	end := len(e.from.shown)
	for ; depth > 0 && strings.Contains(e.Path[end:], "/"); depth-- {
		end += strings.IndexByte(e.Path[end:], '/') + 1
	}
	return cmp.Or(strings.TrimSuffix(e.Path[:end], "/"), e.Path[:end], ".")
}

func (e *Entry) extension() string {
	ext := path.Ext(e.base()[1:]) // a leading dot starts none
	if utf8.ValidString(ext) {    // or else ToLower would make all invalid bytes one
		ext = strings.ToLower(ext)
	}
	return cmp.Or(ext, "(none)")
}

// diskPrefix returns the name to open. It is not cleaned: a/.. is not . if a is a link.
func (e *Entry) disk() string { return e.from.diskPrefix + e.below() }

// open checks what it has opened, since a pipe or a link may have been swapped in after
// the listing. If there is a root, that has to be what lies at the entry's place in it.
func (e *Entry) open() (*os.File, error) {
	file, err := os.OpenFile(e.disk(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	opened, err := file.Stat()
	isSame := err == nil && (opened.IsDir() || isRegular(opened.Mode()))
	if isSame && e.from.root != nil {
		inPlace, _ := e.from.root.Lstat(cmp.Or(e.below(), "."))
		isSame = os.SameFile(opened, inPlace)
	}
	if !isSame {
		file.Close()
		return nil, errChanged
	}
	return file, nil
}

var errChanged = errors.New("it was replaced while it was being read")

// listing returns a directory's entries by name.
func (e *Entry) listing() ([]fs.DirEntry, error) {
	if e.from.root == nil {
		return os.ReadDir(e.disk()) // which takes fewer system calls
	}
	dir, err := e.open()
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	listing, err := dir.ReadDir(-1)
	slices.SortFunc(listing, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listing, err
}

func (e *Entry) isCoveredBy(patterns *patternSet) bool {
	return patterns.covers(strings.TrimSuffix(e.Path, "/"), e.from.above, e.isDir)
}

// withAttributes returns a file's kinds as the user's attributes have them.
func (e *Entry) withAttributes(kinds kind) kind {
	if e.isDir || e.from.checkout == nil || len(e.from.attributes) == 0 {
		return kinds
	}
	return e.from.attributes.apply(e.from.inRepo+e.below(), kinds)
}

func isTarget(e *Entry) bool { return e.from.isFile }

// An entryRow is an entry as JSON has it.
type entryJSON struct {
	Path    string `json:"path"`
	Bytes   int64  `json:"bytes"`
	Chars   *int64 `json:"chars,omitempty"`
	Tokens  *int64 `json:"tokens,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	*origin
}

// MarshalJSON writes the entry's figures, or the reason that it has none.
func (e Entry) MarshalJSON() ([]byte, error) {
	row := entryJSON{Path: escape(e.Path), Bytes: e.Bytes, Skipped: e.Skipped, origin: e.origin}
	if e.Skipped == "" {
		row.Chars, row.Tokens = &e.Chars, &e.Tokens
	}
	return encode(row), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (e *Entry) UnmarshalJSON(data []byte) error {
	row := entryJSON{Chars: &e.Chars, Tokens: &e.Tokens, origin: &origin{}}
	err := json.Unmarshal(data, &row)
	e.Path = unescape(row.Path)
	e.Bytes = row.Bytes
	e.Skipped = row.Skipped
	e.from = noTarget
	if row.Step != "" {
		e.origin = row.origin
	}
	return err
}

// A target is one of the paths to scan.
type target struct {
	// What stands before an entry's path below the target: in the report, on
	// disk, and from the repository's top. Each is empty or ends in a separator.
	shown, diskPrefix, inRepo string
	real                      string // absolute, with links resolved
	above                     int    // how much of shown no pattern is matched against
	isFile, isStdin           bool
	root                      *os.Root
	*checkout                 // nil for a stream, or if no kinds are wanted
}

// noTarget is the target of entries that no scan found.
var noTarget = &target{}

// A checkout is the repository around a target, or else the target's own directory.
type checkout struct {
	hasGit     bool
	attributes attributes
}

// A scanConfig is all that a scan does differently from one caller to the next.
type scanConfig struct {
	Options
	kinds       kind                      // to find out, besides those that are left out
	isUnlimited func(*Entry) bool         // which files are counted whatever their size; nil for none
	watch       func(*Entry) func(*input) // as each text is opened, gives a function for its chunks
	stores      []string                  // directories of version control besides .git, which are never entered
	gitSettings settingsFinder            // nil to follow no configuration of git
	warn        func(string)              // is told when git gives no settings; may be nil
	roots       map[string]*os.Root       // of targets that no link may lead out of
	enters      func(*Entry) bool         // which directories on the skip list are entered after all; nil for none
	keepsPaths  bool                      // even one target stands before its entries' paths
	top         string                    // of the checkout, if no .git shows it
	workers     int                       // one for each core if zero
	entryLimit  int64                     // maxEntries if zero
}

// An inventory is what a scan found. Nothing changes it afterwards.
type inventory struct {
	entries       []*Entry  // in the order of a depth-first walk over sorted names
	repeatedFiles []*Entry  // files that were named again, perhaps through a link
	opinions      []opinion // whole only if the total is within the budget
}

var defaultSkips = []string{"node_modules", "dist", "coverage", ".next", "vendor"}

type scanner struct {
	scanConfig
	ctx         context.Context
	fail        context.CancelCauseFunc
	excludes    *patternSet
	targetPaths map[string]bool      // real paths, so that none is reached twice
	checkouts   map[string]*checkout // by their tops
	numListed   atomic.Int64         // entries so far
	tokens      atomic.Int64         // the total so far
	inventory
}

// scan lists every directory first and then reads the files, so that a tree
// with too many entries is refused before any time goes into reading. The
// options must be complete.
func scan(ctx context.Context, c scanConfig) (found inventory, err error) {
	c.kinds |= c.excludedKinds()
	c.entryLimit = cmp.Or(c.entryLimit, maxEntries)
	if c.gitSettings == nil {
		c.gitSettings = func(string) gitSettings { return gitSettings{} }
	}
	s := &scanner{scanConfig: c, excludes: userPatterns(c.Exclude...), targetPaths: map[string]bool{}}
	s.checkouts = map[string]*checkout{}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	s.opinions = c.estimator().secondOpinions()

	top, err := s.resolveTargets()
	if err != nil {
		return found, err
	}
	for level := top.subdirs; len(level) > 0; {
		inParallel(s.ctx, s.workers, level, s.list)
		var next []*directory
		for _, dir := range level {
			next = append(next, dir.subdirs...)
		}
		level = next
	}
	s.entries = top.flatten(nil)
	inParallel(s.ctx, s.workers, s.entries, s.read)
	for _, root := range top.entries {
		if root.err != nil {
			s.fail(fmt.Errorf("cannot read %s: %w", escape(root.disk()), root.err))
		}
	}
	return s.inventory, context.Cause(s.ctx)
}

// inParallel works on each row until the context ends. Workers take runs of
// neighbours, which share the kernel's cache of their directory.
func inParallel[T any](ctx context.Context, workers int, items []T, work func(T)) {
	workers = cmp.Or(workers, min(runtime.GOMAXPROCS(0), runtime.NumCPU(), 32))
	batch := min(1+len(items)/(8*workers), 32)
	var claimed atomic.Int64
	var running sync.WaitGroup
	for range min(workers, len(items)) {
		running.Go(func() {
			for {
				start := int(claimed.Add(int64(batch))) - batch
				for i := start; i < start+batch; i++ {
					if i >= len(items) || ctx.Err() != nil {
						return
					}
					work(items[i])
				}
			}
		})
	}
	running.Wait()
}

// A directory is one that the scan enters. Each entry has its own place in it,
// so the order does not depend on the workers.
type directory struct {
	self    *Entry
	rules   *gitRules // in force around it
	entries []Entry
	subdirs []*directory // those of the entries that are entered in turn
}

// flatten appends all that is below the directory. Of the directories there,
// only those that are left out make a row.
func (d *directory) flatten(entries []*Entry) []*Entry {
	subdirs := d.subdirs
	for i := range d.entries {
		e := &d.entries[i]
		if len(subdirs) > 0 && subdirs[0].self == e {
			entries = subdirs[0].flatten(entries)
			subdirs = subdirs[1:]
		}
		if !e.isDir || e.Skipped != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

// resolveTargets returns an imagined directory that holds the targets. The skip
// list and git's rules do not apply to them.
func (s *scanner) resolveTargets() (*directory, error) {
	top := &directory{}
	for _, name := range s.Paths {
		root, err := s.resolve(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", cmp.Or(escape(name), `""`), cause(err))
		}
		if !s.targetPaths[root.from.real] {
			s.targetPaths[root.from.real] = true
			top.entries = append(top.entries, root)
		} else if root.from.isFile && !root.from.isStdin {
			root.Skipped = skipSymlink
			s.repeatedFiles = append(s.repeatedFiles, &root)
		}
	}
	for i := range top.entries {
		root := &top.entries[i]
		rules, err := s.locate(root.from)
		switch {
		case err != nil:
			return nil, err
		case root.isCoveredBy(s.excludes):
			root.Skipped = skipExcluded
		case root.isDir:
			top.subdirs = append(top.subdirs, &directory{self: root, rules: rules})
		default:
			root.kinds = root.withAttributes(kindsByName(root.below(), false, 0, s.kinds))
			root.Skipped = s.skipForKind(root)
		}
	}
	return top, nil
}

// locate gives a target its place in a repository, and returns git's rules there.
func (s *scanner) locate(t *target) (*gitRules, error) {
	if s.kinds == 0 || t.isStdin {
		return nil, nil
	}
	dir := t.real
	if t.isFile {
		dir = filepath.Dir(dir)
	}
	top := cmp.Or(s.top, repositoryTop(dir))
	t.inRepo = strings.TrimPrefix(dirPrefix(dir[len(top):]), "/")
	if s.checkouts[top] == nil {
		found, err := readAttributes(top)
		if err != nil {
			return nil, err
		}
		hasGit := exists(filepath.Join(top, ".git"))
		s.checkouts[top] = &checkout{hasGit: hasGit, attributes: found}
	}
	t.checkout = s.checkouts[top]
	if t.isFile || s.kinds&kindIgnored == 0 {
		return nil, nil
	}
	return rulesAbove(top, t.inRepo, s.gitSettings)
}

// resolve turns a path as typed into the entry at which its scan starts.
func (s *scanner) resolve(name string) (Entry, error) {
	if name == "-" && s.Stdin != nil {
		return Entry{Path: "-", from: &target{isFile: true, isStdin: true}}, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return Entry{}, err
	}
	t := &target{real: realPath(name), diskPrefix: name, isFile: !info.IsDir(), root: s.roots[name]}
	root := Entry{from: t, isDir: info.IsDir()}
	switch {
	case isRegular(info.Mode()):
		t.diskPrefix, root.Path = filepath.Split(name)
		root.Bytes = info.Size()
	case t.isFile:
		return Entry{}, errors.New("not a regular file or directory")
	case !os.IsPathSeparator(name[len(name)-1]):
		t.diskPrefix += "/"
	}
	if len(s.Paths) > 1 || s.keepsPaths {
		t.shown = dirPrefix(t.diskPrefix)
		root.Path = t.shown + root.Path
		t.above = outerPrefixLength(root.Path)
	}
	return root, nil
}

// dirPrefix cleans a directory's name into what stands before its entries.
func dirPrefix(dir string) string {
	return strings.TrimPrefix(strings.TrimSuffix(path.Clean(filepath.ToSlash(dir)), "/")+"/", "./")
}

// outerPrefixLength returns how much of a target's shown path names directories above
// an absolute target, or leads up from the working directory. Where a project is
// checked out must not decide what a pattern matches.
func outerPrefixLength(shown string) (length int) {
	if filepath.IsAbs(shown) {
		return strings.LastIndexByte(strings.TrimSuffix(shown, "/"), '/') + 1
	}
	for end, b := range []byte(shown) {
		if b != '/' || !strings.HasPrefix(shown, "../") {
			continue
		}
		if dir := shown[:end]; path.Base(dir) == ".." || within(realPath(dir), realPath(".")) {
			length = end + 1
		}
	}
	return length
}

var skipReasonByKind = map[kind]string{kindIgnored: skipIgnored, kindGenerated: skipGenerated, kindVendor: skipVendor}

// skipForKind returns the reason to leave out an entry for the first of its kinds, or "".
func (s *scanner) skipForKind(e *Entry) string {
	kinds := e.kinds & s.excludedKinds()
	if kinds != 0 && e.isDir {
		kinds &^= e.from.attributes.negatedKinds()
	}
	return skipReasonByKind[kinds&-kinds]
}

// list fills in a directory's entries, with all that their names tell.
func (s *scanner) list(dir *directory) {
	self := dir.self
	listing, err := self.listing()
	if err != nil {
		s.markUnreadable(self, err)
		return
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(listing, name, func(d fs.DirEntry, name string) int {
			return strings.Compare(d.Name(), name)
		})
		return found
	}
	if s.kinds != 0 && self.below() != "" {
		self.kinds = kindsByListing(self.kinds, has)
		if self.from.hasGit && has(".git") && isWorktree(self.disk()) {
			self.kinds |= kindCopy
		}
	}
	self.Skipped = s.skipForKind(self)
	if self.Skipped != "" {
		return
	}
	if s.numListed.Add(int64(len(listing))) > s.entryLimit {
		s.fail(fmt.Errorf("the scan met more than its limit of %s entries: name a narrower path",
			commas(s.entryLimit)))
		return
	}
	t, prefix, rules := self.from, self.Path, dir.rules
	if self.below() != "" {
		prefix += "/"
	}
	if s.kinds&kindIgnored != 0 {
		rules, err = rules.enter(self.disk(), len(t.inRepo)+len(prefix)-len(t.shown), has, s.gitSettings)
		if err != nil {
			s.fail(err)
			return
		}
	}
	dir.entries = make([]Entry, len(listing))
	for i, d := range listing {
		e := &dir.entries[i]
		*e = Entry{Path: prefix + d.Name(), from: t, kinds: self.kinds, isDir: d.IsDir()}
		if len(s.targetPaths) > 1 && s.targetPaths[filepath.Join(t.real, e.below())] {
			e.isDir = true // like an empty directory it makes no row: it has a scan of its own
			continue
		}
		s.classify(e, d, rules)
		if e.isDir && e.Skipped == "" {
			dir.subdirs = append(dir.subdirs, &directory{self: e, rules: rules})
		}
	}
}

// classify gives a listed entry its kinds, and the reason to skip it, if any.
func (s *scanner) classify(e *Entry, d fs.DirEntry, rules *gitRules) {
	name := d.Name()
	e.kinds = e.withAttributes(kindsByName(e.below(), e.isDir, e.kinds, s.kinds))
	isVersionControl := name == ".git" || slices.Contains(s.stores, name)
	if s.kinds&kindIgnored != 0 && (isVersionControl || rules.ignores(e.from.inRepo+e.below(), e.isDir)) {
		e.kinds |= kindIgnored
	}
	excluded := len(s.Exclude) > 0 && s.excludes.matches(e.Path, e.from.above, e.isDir)
	kindReason := s.skipForKind(e)
	switch {
	case e.isDir && isVersionControl,
		e.isDir && slices.Contains(defaultSkips, name) && !s.NoDefaultSkips && (s.enters == nil || !s.enters(e)):
		e.Skipped = skipDefaultDir
	case excluded:
		e.Skipped = skipExcluded
	case kindReason != "":
		e.Skipped = kindReason
	case d.Type()&fs.ModeSymlink != 0, d.Type() == fs.ModeIrregular && isDir(e.disk()): // a junction
		e.Skipped = skipSymlink
	case !e.isDir && !isRegular(d.Type()):
		e.Skipped = skipSpecial
	}
}

func (s *scanner) markUnreadable(e *Entry, err error) {
	if isExhausted(err) { // every other file would go the same way, and the tree would pass
		s.fail(fmt.Errorf("cannot read %s: %w", escape(e.disk()), cause(err)))
	}
	e.Skipped = skipUnreadable
	e.err = cause(err)
}

// read counts a regular file or standard input.
func (s *scanner) read(e *Entry) {
	var err error
	count := func(in *input) error { return s.count(e, in) }
	switch {
	case e.Skipped != "":
	case e.from.isStdin:
		err = withInput(untilDone(s.ctx, s.Stdin).Read, count)
	default:
		err = withFile(e.disk(), count)
	}
	if err != nil {
		s.markUnreadable(e, err)
	}
	if s.List && e.Skipped != "" && e.Bytes == 0 { // a list has the size of what was not read too
		e.Bytes = sizeOf(e.disk())
	}
}

// count decides from the first chunk whether e is to be measured, and does so.
func (s *scanner) count(e *Entry, in *input) error {
	e.Bytes = in.size
	if !in.last && !e.from.isStdin {
		e.Bytes = sizeOf(realPath(e.disk()))
	}
	if in.skipReason == "" && s.kinds&kindGenerated != 0 {
		e.kinds = e.withAttributes(e.kinds | kindsByText(e.Path, in.text))
	}
	e.Skipped = s.skipForKind(e)
	switch {
	case e.Skipped != "":
		return nil
	case in.skipReason == "":
		return s.measure(e, in)
	case s.isTooLarge(e):
		e.Skipped = skipLarge
		return nil
	}
	e.Skipped = in.skipReason
	return in.eachChunk(func() bool { // only reading to its end tells the size of a stream
		e.Bytes = max(e.Bytes, in.size)
		return e.from.isStdin
	})
}

func (s *scanner) isTooLarge(e *Entry) bool {
	return e.Bytes > s.MaxBytes && !e.from.isStdin && (s.isUnlimited == nil || !s.isUnlimited(e))
}

// measure reads a text to its end.
func (s *scanner) measure(e *Entry, in *input) error {
	watch := func(*input) {}
	if s.watch != nil {
		watch = s.watch(e)
	}
	est := s.estimator()
	counter, models := est.newMeter(), make([]costModel, len(s.opinions))
	err := in.eachChunk(func() bool {
		// The size is tested for each chunk, as a file can outgrow what it claimed.
		e.Bytes = max(e.Bytes, in.size)
		if s.isTooLarge(e) {
			e.Skipped, e.largeText = skipLarge, true
			return false
		}
		counter.write(in.text, len(in.stored))
		e.Tokens = est.round(counter.cost())
		for i := range models {
			if s.tokens.Load()+e.Tokens <= s.Budget { // past it, there is no false pass to warn of
				models[i].write(s.opinions[i].method.table, in.text)
			}
		}
		watch(in)
		return s.ctx.Err() == nil
	})
	if err != nil || e.largeText {
		return err
	}
	e.Bytes, e.Chars = counter.bytes, counter.chars
	if s.tokens.Add(e.Tokens) <= s.Budget {
		for i, model := range models {
			atomic.AddInt64(&s.opinions[i].tokens, est.round(model.cost()))
		}
	}
	return nil
}

// An input is a file or a stream, at one of its chunks.
type input struct {
	stored, text []byte // the chunk, and the same as UTF-8
	last         bool
	size         int64  // of all chunks so far
	skipReason   string // why, by its first chunk, or ""

	read    func([]byte) (int, error)
	buffer  *[chunkSize]byte
	decoder decoder
}

var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// withInput calls use with an input that is at its first chunk.
func withInput(read func([]byte) (int, error), use func(*input) error) error {
	in := &input{read: read, buffer: buffers.Get().(*[chunkSize]byte)}
	defer buffers.Put(in.buffer)
	if err := in.readChunk(); err != nil {
		return err
	}
	in.skipReason = notText(in.stored, in.text, in.decoder.order != nil)
	return use(in)
}

// readChunk reads until the buffer is full or the input ends.
func (in *input) readChunk() error {
	size := 0
	for size < chunkSize && !in.last {
		n, err := in.read(in.buffer[size:])
		size += max(n, 0)
		in.last = err == io.EOF
		if err != nil && !in.last && err != syscall.EINTR {
			return err
		}
	}
	in.size += int64(size)
	in.stored = in.buffer[:size]
	in.text = in.decoder.decode(in.stored, in.last)
	return nil
}

// eachChunk goes from chunk to chunk for as long as use asks for more.
func (in *input) eachChunk(use func() (more bool)) (err error) {
	for err == nil && use() && !in.last {
		err = in.readChunk()
	}
	return err
}

// eachOfText shows every chunk of a text, until use gives an error.
func eachOfText(r io.Reader, use func(*input) error) error {
	return withInput(r.Read, func(in *input) (err error) {
		if in.skipReason != "" {
			return errNotText
		}
		readErr := in.eachChunk(func() bool {
			err = use(in)
			return err == nil
		})
		return cmp.Or(err, readErr)
	})
}

var errNotText = errors.New("not text in UTF-8, or in UTF-16 with a byte order mark")

// untilDone returns a reader that ends with the context, even while r blocks.
func untilDone(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	go func() {
		defer context.AfterFunc(ctx, func() { in.CloseWithError(context.Cause(ctx)) })()
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

// withFile makes the system calls itself, because os.File adds more of them
// than reading a small file takes. With O_NONBLOCK, a file that has been
// replaced by a pipe since it was listed cannot block.
func withFile(name string, use func(*input) error) error {
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == syscall.EINTR {
		return withFile(name, use)
	} else if err != nil {
		return err
	}
	defer syscall.Close(fd)
	read := func(p []byte) (int, error) {
		n, err := syscall.Read(fd, p)
		if n == 0 && err == nil {
			err = io.EOF
		}
		return n, err
	}
	return withInput(read, use)
}

// A decoder turns a file's chunks into UTF-8, going by its byte order mark.
// Every chunk but the last must be of even length, and the first must hold
// the whole mark.
type decoder struct {
	started bool
	order   binary.ByteOrder // nil unless the file is UTF-16
	units   []uint16         // between chunks, a surrogate that waits for its other half
}

var byteOrders = map[string]binary.ByteOrder{"\xFF\xFE": binary.LittleEndian, "\xFE\xFF": binary.BigEndian}

func (d *decoder) decode(chunk []byte, last bool) []byte {
	if !d.started {
		d.order = byteOrders[string(chunk[:min(len(chunk), 2)])]
	}
	if d.order != nil {
		for ; len(chunk) >= 2; chunk = chunk[2:] {
			d.units = append(d.units, d.order.Uint16(chunk))
		}
		whole := len(d.units)
		if !last && whole > 0 && d.units[whole-1]&0xFC00 == 0xD800 {
			whole--
		}
		chunk = []byte(string(utf16.Decode(d.units[:whole])) + strings.Repeat("\uFFFD", len(chunk)))
		d.units = slices.Delete(d.units, 0, whole)
	}
	if !d.started {
		d.started = true
		return bytes.TrimPrefix(chunk, []byte("\uFEFF"))
	}
	return chunk
}

// escape makes a name valid UTF-8 in such a way that two names stay two.
func escape(name string) string {
	if !os.IsPathSeparator('\\') {
		name = strings.ReplaceAll(name, `\`, `\\`)
	}
	return escapeInvalid(name)
}

var escapeCode = lazyRegexp(`\\\\|\\x[0-9a-fA-F]{2}`)

// unescape returns the name that a report's spelling stands for.
func unescape(name string) string {
	if !strings.Contains(name, `\`) {
		return name
	}
	return escapeCode().ReplaceAllStringFunc(name, func(code string) string {
		if b, err := strconv.ParseUint(code[2:], 16, 8); err == nil {
			return string([]byte{byte(b)})
		}
		return `\`
	})
}

func escapeInvalid(s string) string { return escapeRunes(s, func(rune) bool { return false }) }

// escapeRunes writes invalid bytes, and those of unwanted runes, as \xNN.
func escapeRunes(s string, unwanted func(rune) bool) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unwanted) {
		return s
	}
	var out []byte
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		for _, b := range []byte(s[:size]) {
			if r == utf8.RuneError && size == 1 || unwanted(r) {
				out = fmt.Appendf(out, `\x%02x`, b)
			} else {
				out = append(out, b)
			}
		}
		s = s[size:]
	}
	return string(out)
}

func commas[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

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

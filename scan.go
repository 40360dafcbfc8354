// Scanning: the options, the entries that a scan returns, the walk over a tree, and reading
// each file in chunks. The file ends with the helpers that format names, numbers and JSON.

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

// Options tell [Measure] what to scan and how to count it. The zero value measures the current
// directory, at four characters to a token, against a budget of 200,000 tokens.
type Options struct {
	// Paths are the files and directories to scan. The default is ".". A path named here is
	// scanned even if it is a link, is ignored by git, or is on the skip list.
	Paths []string
	// Stdin is read for the path "-". If Stdin is nil, "-" is an ordinary file name.
	Stdin io.Reader

	// Budget is the most tokens that the paths may hold together. The default is 200,000.
	Budget int64
	// Limits are further budgets, each for a part of the tree.
	Limits []Limit
	// Model is the model to count for, named as the --model flag takes it: "opus",
	// "claude-sonnet-4-6", "gpt-5.5", "gemini-2.5-pro" and so on. It chooses the estimator,
	// unless Estimator is set. A name without a version means the family's newest model.
	// An unknown family, or a version older than the family's estimator, is always an error.
	Model string
	// Estimator is one of the Estimator constants. The default is the estimator for Model,
	// or [EstimatorChars] if Model is empty.
	Estimator string
	// Scale multiplies every estimate. It ranges from 0.1 to 10, and the default is 1.
	Scale float64

	// MaxBytes is the size of the largest file to count. If it is zero, the limit is 1 MiB,
	// and files named in Paths have no limit. Stdin never has a limit.
	MaxBytes int64
	// NoDefaultSkips makes the scan enter the directories on the skip list: node_modules,
	// dist, coverage, .next and vendor. The scan does not enter .git in either case.
	NoDefaultSkips bool
	// Exclude leaves out what these gitignore patterns match. They are matched against paths
	// as the report shows them.
	Exclude []string
	// Gitignore leaves out what .gitignore files and .git/info/exclude ignore. The user's git
	// configuration is not read.
	Gitignore bool
	// ExcludeGenerated leaves out lock files, minified bundles and generated code.
	ExcludeGenerated bool
	// ExcludeVendor leaves out third-party code.
	ExcludeVendor bool

	// Depth is the number of directory levels by which files are grouped. The default is 1.
	Depth int
	// Top is the most rows in [Counts.Top] and in [Counts.Dirs]. The default is 10.
	Top int
	// List fills in [Report.List], which has every entry.
	List bool

	_ struct{} // forces callers to name the fields, so that a later release can add more
}

const (
	defaultBudget = 200_000
	defaultTop    = 10
	maxEntries    = 5_000_000 // a scan of more files and directories is refused
	chunkSize     = 128 << 10 // holds most files whole, and fits in a processor core's cache
)

// withDefaults returns the options with their defaults filled in, or an error for an invalid
// value.
func (o Options) withDefaults() (Options, error) {
	forModel, modelErr := chooseEstimator(o.Model)
	if len(o.Paths) == 0 {
		o.Paths = []string{"."}
	}
	o.Budget = cmp.Or(o.Budget, defaultBudget)
	o.MaxBytes = cmp.Or(o.MaxBytes, 1<<20)
	o.Estimator = cmp.Or(o.Estimator, forModel)
	o.Scale = cmp.Or(o.Scale, 1)
	o.Depth = cmp.Or(o.Depth, 1)
	o.Top = cmp.Or(o.Top, defaultTop)
	switch {
	case modelErr != nil:
		return o, modelErr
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

// onlyPath returns the path to scan, for a caller that allows at most one path.
func (o *Options) onlyPath() string { return cmp.Or(strings.Join(o.Paths, ""), ".") }

// A Limit is a separate budget for the files that a gitignore pattern matches. In
// [Options.Limits], set Pattern and BudgetTokens. [Report.Limits] repeats each limit with
// Files and Tokens filled in.
//
// Unlike the report's total, a limit also counts the files that it reaches through a link or
// in a directory on the skip list.
type Limit struct {
	Pattern      string `json:"pattern"`
	Files        int    `json:"files"`
	Tokens       int64  `json:"tokens"`
	BudgetTokens int64  `json:"budgetTokens"`
}

// An Entry is a file that was counted, or a file or directory that was skipped.
type Entry struct {
	// Path has forward slashes and is not escaped. If one directory was scanned, Path is
	// relative to it. If several paths were scanned, Path starts with one of them.
	Path   string
	Bytes  int64 // size as stored
	Chars  int64 // length in UTF-16 code units, if counted
	Tokens int64 // estimated tokens, if counted
	// Skipped is empty for a counted file. Otherwise it is the reason: "default-dir",
	// "excluded", "ignored", "generated", "vendor", "symlink", "special", "unreadable",
	// "large", "encoding" or "binary".
	Skipped string
	// Kind says what the file is. From the first to be dropped by a plan to the last, the kinds
	// are "ignored", "worktrees", "replies", "generated", "built", "vendored", "assets", "data",
	// "project", "tests", "docs", "examples", "tooling", "config", "source" and "readme".
	Kind string

	target      *target     // the path argument under which the entry was found
	err         error       // why the entry could not be read
	dropped     *dropRecord // set only if a plan left the file out
	kinds       kind
	isDir       bool
	isLargeText bool // the file is text, and was skipped for its size
}

// A dropRecord records which step of a plan left a file out, with a line count and a hash by
// which a reader can later check that the file is unchanged.
type dropRecord struct {
	Step   string `json:"step"`
	Lines  int    `json:"lines"`
	SHA256 string `json:"sha256"`
}

// is reports whether the entry has any of the given kinds.
func (e *Entry) is(kinds kind) bool { return e.kinds&kinds != 0 }

// category returns the entry's index into categories.
func (e *Entry) category() int { return categoryOf(e.kinds, e.Path, e.Bytes) }

// kindName returns the value for [Entry.Kind].
func (e *Entry) kindName() string {
	return cmp.Or(noiseCategoryOf(e.kinds).name, categories[e.category()].name)
}

func (e *Entry) isCounted() bool { return e.Skipped == "" }

// relPath returns the entry's path relative to its target.
func (e *Entry) relPath() string { return e.Path[len(e.target.shownPrefix):] }

func (e *Entry) base() string { return path.Base(e.Path) }

// group returns the entry's directory, cut to at most depth components below its target.
func (e *Entry) group(depth int) string {
	end := len(e.target.shownPrefix)
	for ; depth > 0 && strings.Contains(e.Path[end:], "/"); depth-- {
		end += strings.IndexByte(e.Path[end:], '/') + 1
	}
	return cmp.Or(strings.TrimSuffix(e.Path[:end], "/"), e.Path[:end], ".")
}

// extension returns the file's extension in lower case, or "(none)".
func (e *Entry) extension() string {
	ext := path.Ext(e.base()[1:]) // a leading dot does not start an extension
	if utf8.ValidString(ext) {    // ToLower would turn every invalid byte into U+FFFD
		ext = strings.ToLower(ext)
	}
	return cmp.Or(ext, "(none)")
}

// diskPath returns the name by which to open the entry. The name is not cleaned, because a/..
// differs from . when a is a link.
func (e *Entry) diskPath() string { return e.target.diskPrefix + e.relPath() }

// open opens the entry, and fails if a pipe or a device has replaced it since it was listed.
// If the target has a root, the opened file must also be the file at the entry's path in that
// root, so that a newly made link cannot lead outside.
func (e *Entry) open() (*os.File, error) {
	file, err := os.OpenFile(e.diskPath(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	opened, err := file.Stat()
	isSame := err == nil && (opened.IsDir() || isRegular(opened.Mode()))
	if isSame && e.target.root != nil {
		inPlace, _ := e.target.root.Lstat(cmp.Or(e.relPath(), "."))
		isSame = os.SameFile(opened, inPlace)
	}
	if !isSame {
		file.Close()
		return nil, errChanged
	}
	return file, nil
}

var errChanged = errors.New("it was replaced while it was being read")

// listing returns a directory's entries, sorted by name.
func (e *Entry) listing() ([]fs.DirEntry, error) {
	if e.target.root == nil {
		return os.ReadDir(e.diskPath()) // takes fewer system calls than the checked way below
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

// isCoveredBy reports whether the patterns match the entry or a directory that contains it.
func (e *Entry) isCoveredBy(patterns *patternSet) bool {
	return patterns.covers(strings.TrimSuffix(e.Path, "/"), e.target.outerLength, e.isDir)
}

// withAttributes returns the given kinds as .gitattributes overrides them for this file.
func (e *Entry) withAttributes(kinds kind) kind {
	if e.isDir || e.target.checkout == nil || len(e.target.attributes) == 0 {
		return kinds
	}
	return e.target.attributes.apply(e.target.repoPrefix+e.relPath(), kinds)
}

// isTarget reports whether the entry is a file that was itself named as a path to scan.
func isTarget(e *Entry) bool { return e.target.isFile }

// An entryJSON is the JSON form of an [Entry].
type entryJSON struct {
	Path    string `json:"path"`
	Bytes   int64  `json:"bytes"`
	Chars   *int64 `json:"chars,omitempty"`
	Tokens  *int64 `json:"tokens,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	Kind    string `json:"kind,omitempty"`
	*dropRecord
}

// MarshalJSON writes an object with "path", "bytes" and "kind". A counted file also has "chars" and
// "tokens", and a skipped entry has "skipped". The path is escaped as [Report] describes.
func (e Entry) MarshalJSON() ([]byte, error) {
	row := entryJSON{Path: escape(e.Path), Bytes: e.Bytes, Skipped: e.Skipped, Kind: e.Kind, dropRecord: e.dropped}
	if e.Skipped == "" {
		row.Chars, row.Tokens = &e.Chars, &e.Tokens
	}
	return encode(row), nil
}

// UnmarshalJSON reads what [Entry.MarshalJSON] writes.
func (e *Entry) UnmarshalJSON(data []byte) error {
	row := entryJSON{Chars: &e.Chars, Tokens: &e.Tokens, dropRecord: &dropRecord{}}
	err := json.Unmarshal(data, &row)
	e.Path = unescape(row.Path)
	e.Bytes = row.Bytes
	e.Skipped, e.Kind = row.Skipped, row.Kind
	e.target = noTarget
	if row.Step != "" {
		e.dropped = row.dropRecord
	}
	return err
}

// A target is one of the paths to scan.
type target struct {
	// Three prefixes for a path that is relative to the target. They give the path in the
	// report, the path on disk, and the path from the top of the repository. Each prefix is
	// empty or ends in a separator.
	shownPrefix, diskPrefix, repoPrefix string
	real                                string // the target's absolute path, with links resolved
	outerLength                         int    // the bytes of shownPrefix that lie outside the tree; see outerPrefixLength
	isFile, isStdin                     bool
	root                                *os.Root // if set, no link may lead out of this directory
	*checkout                                    // nil for standard input
}

// noTarget is the target of entries that do not come from a scan, as in a saved report.
var noTarget = &target{}

// A checkout is the repository that contains a target. Outside a repository, it is the
// target's own directory.
type checkout struct {
	hasGit     bool
	attributes attributes
}

// A scanConfig is the public options, and the settings that only this package's commands use.
// The zero value of each setting turns it off or selects its default.
type scanConfig struct {
	Options
	// hasNoSizeLimit reports whether a file is counted even if it exceeds MaxBytes.
	hasNoSizeLimit func(*Entry) bool
	// watch is called when a text file is opened. The function that it returns is called with
	// each chunk of that file.
	watch func(*Entry) func(*input)
	// vcsDirs are the names of version-control directories other than .git. The scan does not
	// enter them.
	vcsDirs []string
	// gitSettings supplies git's configuration. If it is nil, no configuration applies.
	gitSettings settingsFinder
	// warn receives a message if git's configuration cannot be read.
	warn func(string)
	// roots holds, for some of the Paths, a directory that no link may lead out of.
	roots map[string]*os.Root
	// chooseFiles, if it is set, gets all entries before any is read. It returns the entries to read,
	// and the other files are skipped as excluded.
	chooseFiles func([]*Entry) []*Entry
	// entersSkipped reports whether to enter a directory although it is on the skip list.
	entersSkipped func(*Entry) bool
	// keepsPaths makes entries' paths start with their target even if there is only one
	// target.
	keepsPaths bool
	// checkoutTop is the top directory of the checkout, for an exported tree that has no .git.
	checkoutTop string
	workers     int   // the default is one for each processor core
	entryLimit  int64 // the default is maxEntries
}

// An inventory is what a scan found. Nothing changes it afterwards.
type inventory struct {
	entries       []*Entry         // in the order of a depth-first walk over sorted names
	repeatedFiles []*Entry         // files that were named a second time, perhaps through a link
	otherTotals   []estimatorTotal // totals by other estimators; complete only within the budget
}

// defaultSkips is the skip list: the directories that a scan does not enter by default.
var defaultSkips = []string{"node_modules", "dist", "coverage", ".next", "vendor"}

// A scanner holds the state of one scan.
type scanner struct {
	scanConfig
	ctx         context.Context
	fail        context.CancelCauseFunc
	excludes    *patternSet
	targetPaths map[string]bool      // the targets' real paths, so that no target is scanned twice
	checkouts   map[string]*checkout // by top directory
	numListed   atomic.Int64         // entries listed so far
	tokens      atomic.Int64         // tokens counted so far
	inventory

	// An ignore or attributes file that is over a limit fails the scan only if it decides what is
	// left out. Otherwise it would only have named the kinds of some files.
	needsIgnoreRules, needsAttributes bool
}

// scan returns the entries under c.Paths. The options must have been through
// [Options.withDefaults]. It lists every directory before it reads any file, so a tree with too
// many entries is refused early.
func scan(ctx context.Context, c scanConfig) (found inventory, err error) {
	isSearch := c.gitSettings != nil
	c.entryLimit = cmp.Or(c.entryLimit, maxEntries)
	if c.gitSettings == nil {
		c.gitSettings = func(string) gitSettings { return gitSettings{} }
	}
	s := &scanner{scanConfig: c, excludes: userPatterns(c.Exclude...), targetPaths: map[string]bool{}}
	s.needsIgnoreRules, s.needsAttributes = isSearch || c.Gitignore, isSearch || c.excludedKinds() != 0
	s.checkouts = map[string]*checkout{}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	s.otherTotals = c.estimator().secondOpinions()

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
	toRead := s.entries
	if s.chooseFiles != nil {
		toRead = s.chooseFiles(s.entries)
		for _, e := range s.entries {
			if e.Skipped == "" && !slices.Contains(toRead, e) {
				e.Skipped = skipExcluded
			}
		}
	}
	inParallel(s.ctx, s.workers, toRead, s.read)
	for _, root := range top.entries {
		if root.err != nil {
			s.fail(fmt.Errorf("cannot read %s: %w", escape(root.diskPath()), root.err))
		}
	}
	return s.inventory, context.Cause(s.ctx)
}

// inParallel calls work for each item, and stops early if the context ends. Each worker takes
// a batch of adjacent items, because files in one directory share the kernel's caches.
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

// A directory is a directory that the scan enters. Each entry has a fixed slot in it, so the
// order of the results does not depend on which worker finishes first.
type directory struct {
	self    *Entry
	rules   *gitRules // the ignore rules in force in the parent directory
	entries []Entry
	subdirs []*directory // the entries that the scan enters next
}

// flatten appends every file and every skipped directory below d, depth first.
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

// resolveTargets returns a virtual directory whose entries are the targets. The skip list and
// git's ignore rules do not apply to the targets themselves.
func (s *scanner) resolveTargets() (*directory, error) {
	top := &directory{}
	for _, name := range s.Paths {
		root, err := s.resolve(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", cmp.Or(escape(name), `""`), cause(err))
		}
		if !s.targetPaths[root.target.real] {
			s.targetPaths[root.target.real] = true
			top.entries = append(top.entries, root)
		} else if root.target.isFile && !root.target.isStdin {
			root.Skipped = skipSymlink
			s.repeatedFiles = append(s.repeatedFiles, &root)
		}
	}
	for i := range top.entries {
		root := &top.entries[i]
		rules, err := s.locate(root.target)
		switch {
		case err != nil:
			return nil, err
		case root.isCoveredBy(s.excludes):
			root.Skipped = skipExcluded
		case root.isDir:
			top.subdirs = append(top.subdirs, &directory{self: root, rules: rules})
		default:
			root.kinds = root.withAttributes(kindsByName(root.relPath(), false, 0))
			root.Skipped = s.skipForKind(root)
		}
	}
	return top, nil
}

// locate records the target's checkout and its path in that checkout. It returns the ignore
// rules that the target inherits from the directories above it.
func (s *scanner) locate(t *target) (*gitRules, error) {
	if t.isStdin {
		return nil, nil
	}
	dir := t.real
	if t.isFile {
		dir = filepath.Dir(dir)
	}
	top := cmp.Or(s.checkoutTop, repositoryTop(dir))
	t.repoPrefix = strings.TrimPrefix(dirPrefix(dir[len(top):]), "/")
	if s.checkouts[top] == nil {
		found, err := readAttributes(top)
		if err != nil && s.needsAttributes {
			return nil, err
		}
		hasGit := exists(filepath.Join(top, ".git"))
		s.checkouts[top] = &checkout{hasGit: hasGit, attributes: found}
	}
	t.checkout = s.checkouts[top]
	if t.isFile {
		return nil, nil
	}
	rules, err := rulesAbove(top, t.repoPrefix, s.gitSettings)
	if !s.needsIgnoreRules {
		return rules, nil
	}
	return rules, err
}

// resolve turns a path as typed into the entry at which its scan starts.
func (s *scanner) resolve(name string) (Entry, error) {
	if name == "-" && s.Stdin != nil {
		return Entry{Path: "-", target: &target{isFile: true, isStdin: true}}, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return Entry{}, err
	}
	t := &target{real: realPath(name), diskPrefix: name, isFile: !info.IsDir(), root: s.roots[name]}
	root := Entry{target: t, isDir: info.IsDir()}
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
		t.shownPrefix = dirPrefix(t.diskPrefix)
		root.Path = t.shownPrefix + root.Path
		t.outerLength = outerPrefixLength(root.Path)
	}
	return root, nil
}

// dirPrefix cleans a directory's name and adds a slash. It returns "" for ".".
func dirPrefix(dir string) string {
	return strings.TrimPrefix(strings.TrimSuffix(path.Clean(filepath.ToSlash(dir)), "/")+"/", "./")
}

// outerPrefixLength returns how many bytes of a target's shown path lie outside the tree: the
// parents of an absolute target, or the components that lead up from the working directory.
// Patterns skip these bytes, so that the location of a checkout does not change what they
// match.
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

// skipForKind returns the reason to skip an entry because of its kinds, or "".
func (s *scanner) skipForKind(e *Entry) string {
	kinds := e.kinds & s.excludedKinds()
	if kinds != 0 && e.isDir {
		kinds &^= e.target.attributes.negatedKinds()
	}
	return skipReasonByKind[kinds&-kinds] // the lowest bit decides
}

// list reads a directory, and classifies its entries by their names.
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
	if self.relPath() != "" {
		self.kinds = kindsByListing(self.kinds, has)
		if self.target.hasGit && has(".git") && isWorktree(self.diskPath()) {
			self.kinds |= kindCopy
		}
	} else { // a target has no kind, but it may be a directory of source
		self.kinds = kindsByListing(kindsOfPath(self.target.repoPrefix), has) & (kindInSourceRoot | kindInJVMPackage)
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
	t, prefix, rules := self.target, self.Path, dir.rules
	if self.relPath() != "" {
		prefix += "/"
	}
	rules, err = rules.enter(self.diskPath(), len(t.repoPrefix)+len(prefix)-len(t.shownPrefix), has, s.gitSettings)
	if err != nil && s.needsIgnoreRules {
		s.fail(err)
		return
	}
	dir.entries = make([]Entry, len(listing))
	for i, d := range listing {
		e := &dir.entries[i]
		*e = Entry{Path: prefix + d.Name(), target: t, kinds: self.kinds, isDir: d.IsDir()}
		if len(s.targetPaths) > 1 && s.targetPaths[filepath.Join(t.real, e.relPath())] {
			// The entry is also a target, and is scanned as such. Marking it as an empty
			// directory keeps it from being reported twice.
			e.isDir = true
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
	e.kinds = e.withAttributes(kindsByName(e.relPath(), e.isDir, e.kinds))
	isVersionControl := name == ".git" || slices.Contains(s.vcsDirs, name)
	if isVersionControl || rules.ignores(e.target.repoPrefix+e.relPath(), e.isDir) {
		e.kinds |= kindIgnored
	}
	excluded := len(s.Exclude) > 0 && s.excludes.matches(e.Path, e.target.outerLength, e.isDir)
	kindReason := s.skipForKind(e)
	switch {
	case e.isDir && isVersionControl,
		e.isDir && slices.Contains(defaultSkips, name) && !s.NoDefaultSkips && (s.entersSkipped == nil || !s.entersSkipped(e)):
		e.Skipped = skipDefaultDir
	case excluded:
		e.Skipped = skipExcluded
	case kindReason != "":
		e.Skipped = kindReason
	case d.Type()&fs.ModeSymlink != 0, d.Type() == fs.ModeIrregular && isDir(e.diskPath()): // or a Windows junction
		e.Skipped = skipSymlink
	case !e.isDir && !isRegular(d.Type()):
		e.Skipped = skipSpecial
	}
}

// markUnreadable skips an entry because of an error. If the process has run out of memory or
// file descriptors, the whole scan fails: otherwise every later file would be skipped too, and
// the tree would seem to fit.
func (s *scanner) markUnreadable(e *Entry, err error) {
	if isExhausted(err) {
		s.fail(fmt.Errorf("cannot read %s: %w", escape(e.diskPath()), cause(err)))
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
	case e.target.isStdin:
		err = withInput(untilDone(s.ctx, s.Stdin).Read, count)
	default:
		err = withFile(e.diskPath(), count)
	}
	if err != nil {
		s.markUnreadable(e, err)
	}
	if s.List && e.Skipped != "" && e.Bytes == 0 { // a list also shows the size of unread files
		e.Bytes = sizeOf(e.diskPath())
	}
	e.Kind = e.kindName()
}

// count decides from a file's first chunk whether to skip the file, and otherwise measures it.
func (s *scanner) count(e *Entry, in *input) error {
	e.Bytes = in.size
	if !in.last && !e.target.isStdin {
		if info, err := os.Stat(e.diskPath()); err == nil {
			e.Bytes = info.Size()
		}
	}
	if in.skipReason == "" {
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
	return in.eachChunk(func() bool { // a stream must be read to its end to learn its size
		e.Bytes = max(e.Bytes, in.size)
		return e.target.isStdin
	})
}

func (s *scanner) isTooLarge(e *Entry) bool {
	return e.Bytes > s.MaxBytes && !e.target.isStdin && (s.hasNoSizeLimit == nil || !s.hasNoSizeLimit(e))
}

// measure reads a text file to its end and records its size in bytes, characters and tokens.
// While the total is within the budget, it also counts the file by the other estimators.
func (s *scanner) measure(e *Entry, in *input) error {
	watch := func(*input) {}
	if s.watch != nil {
		watch = s.watch(e)
	}
	est := s.estimator()
	counter, models := est.newMeter(), make([]costModel, len(s.otherTotals))
	err := in.eachChunk(func() bool {
		// Test the size at every chunk, because a file can grow while it is read.
		e.Bytes = max(e.Bytes, in.size)
		if s.isTooLarge(e) {
			e.Skipped, e.isLargeText = skipLarge, true
			return false
		}
		counter.write(in.text, len(in.stored))
		e.Tokens = est.round(counter.cost())
		for i := range models {
			if s.tokens.Load()+e.Tokens <= s.Budget { // only a pass needs second opinions
				models[i].write(s.otherTotals[i].method.table, in.text)
			}
		}
		watch(in)
		return s.ctx.Err() == nil
	})
	if err != nil || e.isLargeText {
		return err
	}
	e.Bytes, e.Chars = counter.bytes, counter.chars
	if s.tokens.Add(e.Tokens) <= s.Budget {
		for i, model := range models {
			atomic.AddInt64(&s.otherTotals[i].tokens, est.round(model.cost()))
		}
	}
	return nil
}

// An input is a file or a stream that is being read one chunk at a time.
type input struct {
	stored, text []byte // the current chunk as stored, and decoded to UTF-8
	last         bool   // the current chunk is the last
	size         int64  // bytes read so far
	skipReason   string // set if the first chunk shows that the input is not text

	read    func([]byte) (int, error)
	buffer  *[chunkSize]byte
	decoder decoder
}

var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// withInput reads the first chunk, and then calls use. The input is valid only during that
// call.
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

// eachChunk calls use for the current chunk and each later chunk, until use returns false.
func (in *input) eachChunk(use func() (more bool)) (err error) {
	for err == nil && use() && !in.last {
		err = in.readChunk()
	}
	return err
}

// eachTextChunk calls use for every chunk of r, and stops at the first error. It returns
// errNotText if r does not hold text.
func eachTextChunk(r io.Reader, use func(*input) error) error {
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

// untilDone returns a reader of r that fails as soon as the context ends, even while r blocks.
func untilDone(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	go func() {
		defer context.AfterFunc(ctx, func() { in.CloseWithError(context.Cause(ctx)) })()
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

// withFile is [withInput] for a named file. It makes the system calls itself, because
// [os.File] would more than double their number for a small file. O_NONBLOCK keeps it from
// hanging if a pipe has replaced the file since it was listed.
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

// A decoder converts a file's chunks to UTF-8, according to the file's byte order mark. Every
// chunk but the last must have an even length, and the first must hold the whole mark.
type decoder struct {
	started bool
	order   binary.ByteOrder // nil unless the file is UTF-16
	units   []uint16         // between chunks, the first half of a surrogate pair
}

var byteOrders = map[string]binary.ByteOrder{"\xFF\xFE": binary.LittleEndian, "\xFE\xFF": binary.BigEndian}

// decode returns the next chunk as UTF-8, without the byte order mark.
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

// escape returns a file name as valid UTF-8. Invalid bytes become \xNN, and backslashes are
// doubled (except on Windows), so that different names never look the same.
func escape(name string) string {
	if !os.IsPathSeparator('\\') {
		name = strings.ReplaceAll(name, `\`, `\\`)
	}
	return escapeInvalid(name)
}

var escapeCode = lazyRegexp(`\\\\|\\x[0-9a-fA-F]{2}`)

// unescape reverses [escape].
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

// escapeRunes writes each invalid byte, and each byte of an unwanted rune, as \xNN.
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

// commas formats a number with thousands separators.
func commas[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// encode returns v as one line of JSON. Unlike [json.Marshal], it does not escape < and &. It
// panics if v cannot be encoded, which would be a bug in the caller.
func encode(v any) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return out.Bytes()
}

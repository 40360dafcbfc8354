package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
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

	MaxBytes         int64    // larger files are skipped; 1 MiB if zero
	NoDefaultSkips   bool     // enter node_modules, dist and the like
	Exclude          []string // gitignore patterns for the paths in the report
	Gitignore        bool     // leave out what git ignores
	ExcludeGenerated bool     // leave out lock files, bundles and generated code
	ExcludeVendor    bool     // leave out third-party code

	Depth int  // path components in a directory group; 1 if zero
	Top   int  // rows of largest files and groups; 10 if zero
	List  bool // report every entry

	met    *atomic.Int64    // counts entries, so that a caller can show progress
	survey func(*Entry) tap // set by a plan, which wants every file's kinds and text
}

// A tap is shown each chunk of a file while it is counted.
type tap interface {
	write(stored, text []byte, last bool)
}

// An Entry is a file that was counted, or anything that was left out.
type Entry struct {
	Path    string // with forward slashes, and not escaped
	Bytes   int64
	Chars   int64
	Tokens  int64
	Skipped string // the reason, or "" if the entry was counted

	from      *target
	children  []Entry
	err       error // why it was unreadable
	tap       tap
	origin    *origin
	likely    int64 // the model's tokens, or bytes/4 for large text
	kinds     kind
	isDir     bool
	largeText bool
}

// The reasons to skip an entry. The first that applies is the one reported.
const (
	skipDefaultDir = "default-dir"
	skipExcluded   = "excluded"
	skipIgnored    = "ignored"
	skipGenerated  = "generated"
	skipVendor     = "vendor"
	skipSymlink    = "symlink"
	skipSpecial    = "special"
	skipUnreadable = "unreadable"
	skipLarge      = "large"
	skipEncoding   = "encoding"
	skipBinary     = "binary"
)

var defaultSkips = []string{"node_modules", ".git", "dist", "coverage", ".next", "vendor"}

const (
	defaultBudget = 200_000
	maxEntries    = 5_000_000
	chunkSize     = 128 << 10 // holds most files whole, and stays in a core's cache
)

// complete fills in the defaults and checks the rest.
func (o Options) complete() (Options, error) {
	if len(o.Paths) == 0 {
		o.Paths = []string{"."}
	}
	o.Budget, o.MaxBytes = cmp.Or(o.Budget, defaultBudget), cmp.Or(o.MaxBytes, 1<<20)
	o.Estimator, o.Scale = cmp.Or(o.Estimator, EstimatorChars), cmp.Or(o.Scale, 1)
	o.Depth, o.Top = cmp.Or(o.Depth, 1), cmp.Or(o.Top, 10)
	o.met = cmp.Or(o.met, new(atomic.Int64))
	switch {
	case o.Budget < 0 || o.MaxBytes < 0 || o.Depth < 0 || o.Top < 0:
		return o, errors.New("the budget, size limit, depth and number of rows cannot be negative")
	case o.estimator().method() == nil:
		return o, fmt.Errorf("unknown estimator %q: use %s", o.Estimator, estimatorChoices())
	case !(o.Scale >= 0.1 && o.Scale <= 10):
		return o, fmt.Errorf("scale %v is out of range: use 0.1 to 10", o.Scale)
	}
	return o, nil
}

func (o Options) estimator() Estimator { return Estimator{o.Estimator, o.Scale} }

// price records in e what the text that m has seen costs.
func (o Options) price(e *Entry, m *meter) {
	est := o.estimator()
	e.Bytes, e.Chars, e.Tokens, e.likely = m.bytes, m.chars, est.round(m.cost()), est.round(m.model.cost())
}

// A target is one of the paths to scan.
type target struct {
	// What stands before an entry's path below the target: in the report, on
	// disk, and from the repository's top. Each is empty or ends in a separator.
	shown, disk, inRepo string
	real                string // absolute, with links resolved
	isFile, isStdin     bool
}

// below returns the entry's path below its target.
func (e *Entry) below() string { return e.Path[len(e.from.shown):] }

// disk returns the name to open. It is not cleaned: a/.. is not . if a is a link.
func (e *Entry) disk() string { return e.from.disk + e.below() }

// inside returns what the paths of a directory's entries start with.
func (e *Entry) inside() string {
	if e.below() == "" {
		return e.Path
	}
	return e.Path + "/"
}

type scanner struct {
	Options
	ctx             context.Context
	fail            context.CancelCauseFunc
	excludes        *patternSet
	wanted, dropped kind            // the kinds to find out, and to leave out
	targets         map[string]bool // real paths, so that none is reached twice
	jobs            chan func(buf []byte)
	pending         sync.WaitGroup
	tokens          atomic.Int64
}

// scan returns what the paths hold, in the order of a depth-first walk over
// sorted names, and the exclude patterns that matched none of it.
func scan(ctx context.Context, o Options) (entries []*Entry, unmatched []string, err error) {
	s := &scanner{Options: o, excludes: userPatterns(o.Exclude...), targets: map[string]bool{}}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	if o.Gitignore {
		s.dropped |= kindIgnored
	}
	if o.ExcludeGenerated {
		s.dropped |= kindGenerated
	}
	if o.ExcludeVendor {
		s.dropped |= kindVendor
	}
	s.wanted = s.dropped
	if o.survey != nil {
		s.wanted = ^kind(0)
	}
	var roots []*Entry
	for _, name := range o.Paths {
		root, err := s.resolve(name)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read %s: %w", cmp.Or(escape(name), `""`), cause(err))
		}
		if !s.targets[root.from.real] {
			s.targets[root.from.real], roots = true, append(roots, root)
		}
	}
	s.run(roots)
	if s.ctx.Err() != nil {
		return nil, nil, context.Cause(s.ctx)
	}
	entries = make([]*Entry, 0, len(roots)+int(s.met.Load()))
	for _, root := range roots {
		if root.err != nil {
			return nil, nil, fmt.Errorf("cannot read %s: %w", escape(root.disk()), root.err)
		}
		entries = root.flatten(entries)
	}
	for i, p := range s.excludes.all {
		if p == nil || !p.used.Load() {
			unmatched = append(unmatched, o.Exclude[i])
		}
	}
	return entries, unmatched, nil
}

// resolve turns a path as typed into the entry at which its scan starts.
func (s *scanner) resolve(name string) (*Entry, error) {
	if name == "-" && s.Stdin != nil {
		return &Entry{Path: "-", from: &target{isFile: true, isStdin: true}}, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	t, base := &target{real: realPath(name), isFile: !info.IsDir()}, ""
	if t.isFile && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file or directory")
	}
	var size int64
	if t.disk = name; t.isFile {
		t.disk, base = filepath.Split(name)
		size = info.Size()
	} else if !os.IsPathSeparator(name[len(name)-1]) {
		t.disk += "/"
	}
	if len(s.Paths) > 1 {
		t.shown = dirPrefix(t.disk)
	}
	return &Entry{Path: t.shown + base, Bytes: size, from: t, isDir: info.IsDir()}, nil
}

// dirPrefix cleans a directory's name into what stands before its entries.
func dirPrefix(dir string) string {
	return strings.TrimPrefix(strings.TrimSuffix(path.Clean(filepath.ToSlash(dir)), "/")+"/", "./")
}

// realPath makes name absolute, and resolves links as far as it may look.
func realPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	}
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(name) {
		return filepath.Join(realPath(here), name)
	}
	return name
}

// run scans the targets with one worker, and one buffer, for each core.
func (s *scanner) run(roots []*Entry) {
	s.jobs = make(chan func([]byte), 256)
	for range min(runtime.GOMAXPROCS(0), runtime.NumCPU(), 32) {
		go func() {
			runtime.LockOSThread() // or the scheduler keeps moving it, and its caches go cold
			defer runtime.UnlockOSThread()
			buf := make([]byte, chunkSize)
			for job := range s.jobs {
				job(buf)
				s.pending.Done()
			}
		}()
	}
	s.pending.Add(len(roots))
	for _, root := range roots {
		s.jobs <- func(buf []byte) { s.start(buf, root) }
	}
	s.pending.Wait()
	close(s.jobs)
}

// fork queues a job. If the queue is full, as all workers then have enough to
// do, it runs the job itself.
func (s *scanner) fork(buf []byte, job func(buf []byte)) {
	s.pending.Add(1)
	select {
	case s.jobs <- job:
	default:
		job(buf)
		s.pending.Done()
	}
}

// start scans a target. The skip list and git's rules do not apply to it.
func (s *scanner) start(buf []byte, root *Entry) {
	var rules *gitRules
	var err error
	t := root.from
	if t.isFile {
		root.kinds = kindsByName(root.below(), false, s.wanted)
	} else if s.wanted&kindIgnored != 0 {
		rules, t.inRepo, err = rulesAbove(t.real)
	}
	switch {
	case err != nil:
		s.fail(err)
	case s.excludes.covers(strings.TrimSuffix(root.Path, "/"), root.isDir):
		root.Skipped = skipExcluded
	case root.isDir:
		s.walk(buf, root, rules)
	case !s.drop(root):
		s.read(buf, root)
	}
}

// drop skips an entry of a kind that is to be left out, and says if it did.
func (s *scanner) drop(e *Entry) bool {
	switch kinds := e.kinds & s.dropped; {
	case kinds&kindIgnored != 0:
		e.Skipped = skipIgnored
	case kinds&kindGenerated != 0:
		e.Skipped = skipGenerated
	case kinds&kindVendor != 0:
		e.Skipped = skipVendor
	}
	return e.Skipped != ""
}

func (s *scanner) walk(buf []byte, dir *Entry, rules *gitRules) {
	listing, err := os.ReadDir(dir.disk())
	if err != nil {
		dir.Skipped, dir.err = skipUnreadable, cause(err)
		return
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(listing, name, func(d fs.DirEntry, name string) int {
			return strings.Compare(d.Name(), name)
		})
		return found
	}
	for marker, k := range kindMarkers {
		if s.wanted&k != 0 && dir.below() != "" && has(marker) {
			dir.kinds |= k
		}
	}
	if s.drop(dir) {
		return
	}
	t, prefix := dir.from, dir.inside()
	if s.wanted&kindIgnored != 0 {
		rules, err = rules.enter(dir.disk(), len(t.inRepo)+len(prefix)-len(t.shown), has)
	}
	if s.met.Add(int64(len(listing))) > maxEntries {
		err = errors.New("the scan met more than its limit of 5,000,000 entries: name a narrower path")
	}
	if err != nil {
		s.fail(err)
		return
	}
	// Each entry has its own place, so the order does not depend on the workers.
	dir.children = make([]Entry, len(listing))
	const batch = 32
	for first := 0; first < len(listing); first += batch {
		s.fork(buf, func(buf []byte) {
			for i := first; i < min(first+batch, len(listing)) && s.ctx.Err() == nil; i++ {
				dir.children[i] = Entry{Path: prefix + listing[i].Name(), from: t, kinds: dir.kinds, isDir: listing[i].IsDir()}
				s.visit(buf, &dir.children[i], listing[i], rules)
			}
		})
	}
}

func (s *scanner) visit(buf []byte, e *Entry, d fs.DirEntry, rules *gitRules) {
	if len(s.targets) > 1 && s.targets[filepath.Join(e.from.real, e.below())] {
		e.isDir = true // like an empty directory it leaves no row: it has a scan of its own
		return
	}
	e.kinds |= kindsByName(e.below(), e.isDir, s.wanted)
	if s.wanted&kindIgnored != 0 && (d.Name() == ".git" || rules.ignores(e.from.inRepo+e.below(), e.isDir)) {
		e.kinds |= kindIgnored
	}
	excluded := len(s.Exclude) > 0 && s.excludes.matches(e.Path, e.isDir)
	switch {
	case e.isDir && slices.Contains(defaultSkips, d.Name()) && (!s.NoDefaultSkips || d.Name() == ".git"):
		e.Skipped = skipDefaultDir
	case excluded:
		e.Skipped = skipExcluded
	case s.drop(e):
	case d.Type()&fs.ModeSymlink != 0:
		e.Skipped = skipSymlink
	case e.isDir:
		s.walk(buf, e, rules)
	case !d.Type().IsRegular():
		e.Skipped = skipSpecial
	default:
		s.read(buf, e)
	}
	if s.List && e.Skipped != "" && d.Type().IsRegular() {
		if info, err := d.Info(); err == nil {
			e.Bytes = info.Size()
		}
	}
}

// read counts a regular file or standard input.
func (s *scanner) read(buf []byte, e *Entry) {
	count := func(read readFunc) error { return s.count(buf, e, read) }
	if e.from.isStdin {
		e.err = cause(count(s.Stdin.Read))
	} else {
		e.err = withFile(e.disk(), count)
	}
	if e.err != nil {
		e.Skipped = skipUnreadable
	}
}

// count decides from the first chunk whether e is text, and then measures it.
func (s *scanner) count(buf []byte, e *Entry, read readFunc) error {
	chunk, last, err := read.fill(buf)
	if e.Bytes = int64(len(chunk)); !last && !e.from.isStdin {
		if info, err := os.Stat(e.disk()); err == nil {
			e.Bytes = info.Size()
		}
	}
	var d decoder
	text := d.decode(chunk, last)
	why := notText(chunk, text, d.order != nil)
	if why == "" && s.wanted&kindGenerated != 0 && looksGenerated(e.Path, text) {
		e.kinds |= kindGenerated
	}
	if err != nil || s.drop(e) {
		return err
	}
	if s.survey != nil {
		e.tap = s.survey(e)
	}
	unlimited := e.from.isStdin || e.from.isFile && s.survey != nil
	for m := (&meter{method: s.estimator().method()}); err == nil; text = d.decode(chunk, last) {
		// The size is tested for each chunk, as a file can outgrow what it claimed.
		switch e.Bytes = max(e.Bytes, m.bytes+int64(len(chunk))); {
		case e.Bytes > s.MaxBytes && !unlimited:
			e.Skipped, e.largeText, e.likely = skipLarge, why == "", s.estimator().round(e.Bytes*(unit/4))
			return nil
		case why != "" && (last || !e.from.isStdin):
			e.Skipped = why
			return nil
		case why != "": // only reading to the end tells the size of a stream
			m.bytes = e.Bytes
		default:
			// Past the budget there is no false pass for the model to warn of.
			if !m.method.isFitted() && s.tokens.Load()+e.Tokens <= s.Budget {
				m.model.write(text)
			}
			m.write(text, len(chunk))
			if s.price(e, m); e.tap != nil {
				e.tap.write(chunk, text, last)
			}
		}
		if last || s.ctx.Err() != nil {
			s.tokens.Add(e.Tokens)
			return nil
		}
		chunk, last, err = read.fill(buf)
	}
	return err
}

// A readFunc is the Read method of an io.Reader.
type readFunc func([]byte) (int, error)

// fill reads until buf is full or the input ends.
func (read readFunc) fill(buf []byte) (chunk []byte, last bool, err error) {
	for size := 0; size < len(buf); {
		n, err := read(buf[size:])
		if size += max(n, 0); err == io.EOF {
			return buf[:size], true, nil
		} else if err != nil && err != syscall.EINTR {
			return nil, true, err
		}
	}
	return buf, false, nil
}

// withFile makes the system calls itself, because os.File adds more of them
// than reading a small file takes. With O_NONBLOCK, a file that has been
// replaced by a pipe since it was listed cannot block.
func withFile(name string, use func(readFunc) error) error {
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == syscall.EINTR {
		return withFile(name, use)
	} else if err != nil {
		return err
	}
	defer syscall.Close(fd)
	return use(func(p []byte) (int, error) {
		n, err := syscall.Read(fd, p)
		if n == 0 && err == nil {
			err = io.EOF
		}
		return n, err
	})
}

func (e *Entry) flatten(entries []*Entry) []*Entry {
	if !e.isDir || e.Skipped != "" {
		return append(entries, e)
	}
	for i := range e.children {
		entries = e.children[i].flatten(entries)
	}
	return entries
}

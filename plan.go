// A plan from end to end: scan, sift, rank, and then a list of files or a text.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
)

// planOptions say what to plan for.
type planOptions struct {
	need     io.Reader // nil if there is none
	needName string    // for errors about it
	askWith  string    // what the front end calls a need
	keep     []string
	text     bool // show the files, and do not only choose among them
}

// A plan says what to keep of a tree.
type plan struct {
	lib           *library
	files         []*file // all that were counted
	ranked        []*file // those that sifting left, the best first
	before, after *Report // on all that was counted, and on what is kept
	hasModel      bool

	// Of a list:
	readFirst []lineRange
	oversized []*file
	// Of a text:
	text, counts string
	masked       []string // what shows a mask
	noText       error    // why there is none, which is a verdict and no failure
}

// makePlan returns the plan so far along with the error that no file matches.
func makePlan(ctx context.Context, c scanConfig, asked planOptions) (*plan, error) {
	p := &plan{hasModel: c.Estimator != ""}
	c.Estimator = cmp.Or(c.Estimator, EstimatorApprox)
	c.wholeTargets = c.MaxBytes == 0
	o, err := c.complete()
	if err != nil {
		return nil, err
	}
	lib := &library{est: o.estimator(), budget: o.Budget, forText: asked.text, wantSHA: o.List, askWith: asked.askWith}
	if asked.need != nil {
		lib.need, err = readNeed(ctx, asked.need, lib.est, o.Budget)
		if err != nil {
			return nil, fmt.Errorf("%s %w", asked.needName, err)
		}
	}
	c.Options, c.kinds, c.entryLimit, c.watch = o, allKinds, maxPlanEntries, lib.watch
	c.stores, c.gitExcludes = otherStores, userExcludes
	if asked.text && lib.need != nil { // there are no totals, and each block is priced by itself
		c.Estimator, c.Budget = EstimatorChars, 0
	}
	found, err := scan(ctx, c)
	if err != nil {
		return nil, err
	}
	p.lib, p.before, p.files = lib, tally(o, *found).judged(nil), recordsOf(found.entries)
	lib.size = find(treeSizes, func(s treeSize) bool { return len(p.files) < s.below })
	if err := pin(ctx, lib, p.before, asked.keep); err != nil {
		return nil, err
	}

	cost := sumTokens
	if asked.text {
		cost = p.textCost
	}
	if lib.need != nil {
		markNamed(lib.need, p.files)
		followPlaces(ctx, lib, p.files)
	}
	rest, fits := sift(ctx, lib, p.files, cost)
	if lib.need == nil {
		p.ranked = rankByTier(ctx, lib, rest, fits)
	} else {
		p.ranked = rankByNeed(ctx, lib, rest)
	}
	// A log or a diff is of use even with no code beside it.
	if lib.need != nil && p.ranked == nil && !(asked.text && lib.need.isOutput()) {
		return p, cmp.Or(context.Cause(ctx), p.noMatch())
	}
	if asked.text {
		p.noText = p.compose(ctx, fits)
	} else {
		p.list(ctx, fits)
	}
	p.after = p.reportKept(o)
	return p, context.Cause(ctx)
}

// recordsOf returns those of the counted entries, each with its tier.
func recordsOf(entries []*Entry) (files []*file) {
	main, readme := mainTier(entries), ""
	if link := find(entries, func(e *Entry) bool { return e.Skipped == skipSymlink && isReadme(e) }); link != nil {
		to, _ := os.Readlink(link.disk()) // in a monorepo, to that of the main package
		readme = path.Join(path.Dir(link.Path), to)
	}
	for _, e := range filter(entries, (*Entry).isCounted) {
		f := recordOf(e)
		if e.Path == readme {
			e.kinds |= kindGuide
		}
		f.tier = tierOf(e)
		if f.tier == main {
			f.tier = sourceTier
		}
		if e.from.isFile {
			f.keep = keepNamed
		}
		files = append(files, f)
	}
	markCopiesOfSecrets(entries, files)
	return files
}

// markCopiesOfSecrets marks the files that have the same bytes as one with a secret's
// name, even as one that the options leave out.
func markCopiesOfSecrets(entries []*Entry, files []*file) {
	const tooShort = 16 // for equal contents to mean a copy
	copies := map[uint64]bool{}
	for _, e := range entries {
		switch f := recordOf(e); {
		case e.isCounted() && f.isSecret:
			copies[f.fingerprint] = f.Bytes >= tooShort
		case (e.Skipped == skipExcluded || e.Skipped == skipIgnored) && !e.isDir && isSecretFile(e):
			if data, err := readSmallFile(e.disk()); err == nil {
				copies[maphash.Bytes(fingerprintSeed, data)] = len(data) >= tooShort
			}
		}
	}
	for _, f := range files {
		name := path.Base(f.Path)
		isTemplate := strings.Contains(name, "example") || strings.Contains(name, "sample")
		if copies[f.fingerprint] && !isTemplate {
			f.isSecret, f.hits = true, nil
		}
	}
}

// pin marks the files that the patterns keep. A secret or an ignored file is kept
// only by its own name, though naming a directory that is all ignored keeps that.
func pin(ctx context.Context, lib *library, r *Report, keep []string) error {
	all := userPatterns(keep...)
	for _, pattern := range keep {
		pattern, negated := strings.CutPrefix(pattern, "!")
		one := userPatterns(pattern)
		matches := filter(r.entries, func(e *Entry) bool { return e.isCoveredBy(one) })
		counted := filter(matches, (*Entry).isCounted)
		switch {
		case matches == nil:
			return fmt.Errorf("the keep pattern %q matches nothing in %s", pattern, r.Target)
		case negated:
			continue
		case counted == nil:
			return fmt.Errorf("the keep pattern %q matches no counted file: %s is skipped as %s",
				pattern, escape(matches[0].Path), matches[0].Skipped)
		}
		literal := one.first.literal
		allIgnored := !slices.ContainsFunc(counted, func(e *Entry) bool { return e.kinds&neverKept == 0 })
		for _, e := range filter(matches, func(e *Entry) bool { return e.isCoveredBy(all) }) {
			isPrivate := e.kinds&neverKept != 0 && !(literal && allIgnored) ||
				e.isCounted() && !lib.mayHandOn(ctx, recordOf(e))
			switch {
			case isPrivate && !(literal && one.matches(e.Path, e.from.above, false)):
			case isUnmeasured(e):
				return fmt.Errorf("the keep pattern %q cannot be met: %s is skipped as %s",
					pattern, escape(e.Path), e.Skipped)
			case e.isCounted():
				recordOf(e).keep = keepWhole
			}
		}
	}
	return nil
}

// leaveOutSecrets first checks the texts of the files, if they may all be handed on.
func leaveOutSecrets(ctx context.Context, lib *library, files []*file) []*file {
	if sumTokens(files)/2 <= lib.budget {
		lib.check(ctx, files...)
	}
	return leaveOut(files, likelySecret, lib.isPrivate)
}

// sift leaves out what is private, and then as much waste as it has to. It reports
// whether the rest can all be kept, at the given cost.
func sift(ctx context.Context, lib *library, files []*file, cost func([]*file) int64) (rest []*file, fits bool) {
	files = leaveOut(files, likelySecret, lib.isPrivate)
	room := lib.budget
	for _, w := range waste {
		if w.kind == kindGenerated { // the first that is not private
			files = leaveOutSecrets(ctx, lib, files)
		}
		if w.kind&neverKept == 0 {
			if lib.need == nil && cost(files) <= room {
				return files, true
			}
			room = lib.aim()
		}
		// If that is all there is, it is what the user came to read.
		wouldStay := func(f *file) bool { return f.Tokens > 0 && (f.isPinned() || f.kinds&w.kind == 0) }
		if w.kind&neverKept != 0 || slices.ContainsFunc(files, wouldStay) {
			files = leaveOut(files, w.what, func(f *file) bool {
				isWanted := f.tier == guideTier && f.depth == 0 || f.share == 1
				return f.kinds&w.kind != 0 && (w.kind&neverKept != 0 || !isWanted)
			})
		}
	}
	if lib.need != nil || cost(files) > room {
		files = leaveOutDuplicates(files)
	}
	return files, lib.need == nil && cost(files) <= room
}

// leaveOutDuplicates keeps the most valuable of each set of equal files. Empty
// files cost nothing, and their names often mean something.
func leaveOutDuplicates(files []*file) []*file {
	kept := map[uint64]*file{}
	for _, f := range files {
		other := kept[f.fingerprint]
		if other == nil || cmp.Or(int(f.keep-other.keep), cmp.Compare(f.share, other.share), -byScore(f, other)) > 0 {
			kept[f.fingerprint] = f
		}
	}
	return leaveOut(files, duplicate, func(f *file) bool { return f.Tokens > 0 && kept[f.fingerprint] != f })
}

// noMatch is the error for a need that matches nothing, with the places that were not searched.
func (p *plan) noMatch() error {
	message := "Use words from the code. Ignored, generated and vendored files are not searched"
	if large := namesOf(p.before.entries, func(e *Entry) bool { return e.largeText }); large != nil {
		message += ". Text that was skipped as large is searched only if it is named as a path: " +
			joinFirst(large, 3)
	}
	if dirs := namesOf(p.before.entries, mayBeSource); dirs != nil {
		message += ". On the skip list, and not searched: " + joinFirst(dirs, 3)
	}
	return fmt.Errorf("the need %q matches no file in %s. %s", shorten(p.lib.need.title, 200),
		p.before.Target, message)
}

// confidence is the probability that the first file is the one that the need is about.
func (p *plan) confidence() float64 {
	if len(p.ranked) == 0 {
		return 0
	}
	return p.ranked[0].probability
}

// list chooses whole files, and says what to read first and what does not fit.
func (p *plan) list(ctx context.Context, fits bool) {
	kept := p.ranked
	if !fits {
		kept = firstFit(ctx, p.lib, p.ranked)
	}
	p.lib.check(ctx, kept...) // so that a secret which was named is warned of
	if p.lib.need != nil {
		p.readFirst = readFirst(p.lib, p.ranked)
	}
	if sumTokens(kept) > p.lib.budget {
		p.oversized = oversized(ctx, p.lib, kept)
	}
}

// firstFit returns the files that a list keeps: each in turn, if it still fits.
func firstFit(ctx context.Context, lib *library, ranked []*file) []*file {
	ranked = leaveOutSecrets(ctx, lib, ranked)
	pinned := sumTokens(filter(ranked, (*file).isPinned))
	order := filter(ranked, func(f *file) bool { return !f.isPinned() })
	room := lib.aim() - pinned
	if lib.need == nil {
		fitByTier(ctx, lib, order, room)
	} else {
		fit(ctx, lib, order, room, weakerMatch)
	}
	if sumTokens(filter(ranked, (*file).isKept)) == 0 {
		// Any file is better than none: the best that fits the budget, or else the best
		// of all, to be read in ranges.
		upTo := func(room int64) func(*file) bool {
			return func(f *file) bool { return f.Tokens > 0 && f.Tokens <= room && lib.mayHandOn(ctx, f) }
		}
		if best := cmp.Or(find(order, upTo(lib.budget)), find(order, upTo(math.MaxInt64))); best != nil {
			best.step = ""
		}
	}
	return filter(ranked, (*file).isKept)
}

// fit leaves out the files for which there is no room, and returns what the rest take.
func fit(ctx context.Context, lib *library, files []*file, room int64, why string) (spent int64) {
	for _, f := range files {
		switch {
		case f.Tokens > room-spent:
			f.step = why
		case !lib.mayHandOn(ctx, f):
			f.step = likelySecret
		default:
			spent += f.Tokens
		}
	}
	return spent
}

// fitByTier goes down the tiers. No lesser file takes the place of one that could
// have fitted, but if a few large files leave a wide gap, the tiers below share it.
func fitByTier(ctx context.Context, lib *library, ranked []*file, room int64) {
	for i, t := range slices.Backward(tiers) {
		files, allowed := inTier(ranked, i), room
		couldFit := func(f *file) bool { return f.Tokens > 0 && f.Tokens <= allowed }
		if source := inTier(ranked, i-1); i == guideTier && slices.ContainsFunc(source, couldFit) {
			allowed = guideShare(lib.budget, room, sumTokens(source))
		}
		if i == sourceTier { // a file of over half the budget would leave no view of the rest
			isLarge := func(f *file) bool { return f.Tokens > lib.budget/2 }
			large := filter(files, isLarge)
			files = append(slices.DeleteFunc(files, isLarge), large...)
		}
		room -= fit(ctx, lib, files, allowed, t.what)
		gone := filter(files, func(f *file) bool { return f.step == t.what })
		if i != guideTier && gone != nil && (slices.ContainsFunc(gone, couldFit) || room <= lib.budget/10) {
			// An empty __init__.py says nothing of a package that is not there.
			leaveOut(files, t.what, func(f *file) bool { return f.Tokens == 0 })
			room = -1
		}
	}
}

// readFirst takes the first blocks that a text would, from the first few files.
func readFirst(lib *library, ranked []*file) (ranges []lineRange) {
	var offers []offer
	files := first(filter(ranked, isCandidate), lib.size.files)
	excerpts := make([]*excerpt, len(files))
	for i, f := range files {
		var blocks []*block
		for _, b := range f.text.blocks {
			unpriced := *b
			unpriced.tokens, unpriced.needs = 0, nil
			blocks = append(blocks, &unpriced)
		}
		excerpts[i] = &excerpt{blocks: blocks, est: plainEstimator, gap: lib.size.gap}
		best := slices.MinFunc(append(blocks, &block{}), byWorth)
		offers = append(offers, excerpts[i].offers(func(b *block) float64 {
			if b == best {
				return b.worth + placeWorth
			}
			return b.worth
		})...)
	}
	take(offers, lib.size.chars*int64(len(files))/4)
	for i, x := range excerpts {
		runs := adjacent(x.shown())
		slices.SortStableFunc(runs, func(a, b []*block) int {
			return byWorth(slices.MinFunc(a, byWorth), slices.MinFunc(b, byWorth))
		})
		for _, run := range runs {
			ranges = append(ranges, lineRange{
				Path:      escape(files[i].Path),
				StartLine: run[0].first,
				EndLine:   run[len(run)-1].last,
				Tokens:    lib.est.tokens(textOf(run)),
			})
		}
	}
	return ranges
}

func (p *plan) isReadFirst(e *Entry) bool {
	return slices.ContainsFunc(p.readFirst, func(r lineRange) bool { return r.Path == escape(e.Path) })
}

// oversized takes a census of each kept file that alone is over the aim, or of the
// largest few if it is only their sum that does not fit.
func oversized(ctx context.Context, lib *library, kept []*file) []*file {
	kept = slices.SortedFunc(slices.Values(kept), func(a, b *file) int { return largerEntryFirst(a.Entry, b.Entry) })
	files := filter(kept, func(f *file) bool { return f.Tokens > lib.aim() })
	if files == nil {
		files = first(kept, 3)
	}
	inParallel(ctx, 0, files, func(f *file) {
		if c := lib.newCensus(f); f.census == nil && lib.reread(ctx, f, c.write) {
			f.census = c
		}
	})
	return filter(files, func(f *file) bool { return f.census != nil })
}

// textCost returns about how many tokens the files take in a text, whole.
func (p *plan) textCost(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += p.lib.shownTokens(f)
		if tokens > p.lib.budget {
			return tokens
		}
		tokens += p.lib.est.tokens(fenced(f.Path, f.Path, " "))
	}
	return tokens
}

var errNoRoom = errors.New("the budget is too small for any text")

// compose makes the text. Blocks are priced one by one, so the whole is measured
// again, and in the rare case that it is over they are taken again for less room.
func (p *plan) compose(ctx context.Context, fits bool) error {
	lib := p.lib
	whole := filter(p.ranked, func(f *file) bool { return f.keep == keepWhole })
	if fits {
		d := newDraft(lib, math.MaxInt64/2)
		if d.addWhole(ctx, p.ranked) && p.write(d, 0) <= lib.budget {
			return nil
		}
	}
	for room := lib.aim(); ctx.Err() == nil; {
		d := newDraft(lib, room)
		d.room -= lib.est.tokens(d.opening(p.before.Target, p.count(d)))
		closing, restOfTask := int64(0), []offer(nil)
		if lib.need != nil {
			closing = min(40+room/20, room/6, 300)
			d.room -= closing
			restOfTask = d.addTask(lib.need)
		}
		// What has to be whole may use the last twentieth too.
		spare := lib.budget - lib.aim() + closing
		d.room += spare
		if !d.addWhole(ctx, whole) {
			return fmt.Errorf("the files to keep take %s tokens with their framing", commas(p.textCost(whole)))
		}
		d.room -= spare
		most := lib.aim() - min(d.room, 0)
		p.fill(ctx, d)
		d.take(restOfTask, d.room)
		over := p.write(d, closing+d.room) - min(most, lib.budget)
		switch {
		case sumTokens(p.ranked) > 0 && d.isEmpty() || over > 0 && room < over:
			return errNoRoom
		case over <= 0:
			return nil
		}
		room -= over + (lib.aim()-room)/2
	}
	return nil
}

// addWhole reports whether all of the files that can be read found room.
func (d *draft) addWhole(ctx context.Context, files []*file) bool {
	for _, f := range d.lib.read(ctx, files) {
		d.take(d.wholeOffer(f, 1), d.room)
		if !d.isWhole(f) {
			return false
		}
	}
	return true
}

// fill gives out the room. Files that were named as paths go first, but leave half
// of it to any others unless they all fit.
func (p *plan) fill(ctx context.Context, d *draft) {
	named := filter(p.ranked, func(f *file) bool { return f.keep == keepNamed })
	others := filter(p.ranked, func(f *file) bool { return f.keep == mayGo })
	share := d.room
	if others != nil && p.textCost(named) > d.room {
		share /= 2
	}
	var parts []offer
	for _, f := range named {
		if f.probability > 0 && f.hits != nil || f.places != nil {
			parts = append(parts, d.excerptOf(f).offers(worthOf)...)
			parts = append(parts, d.wholeOffer(f, math.SmallestNonzeroFloat64)...)
		}
	}
	unmatched := filter(named, func(f *file) bool { return d.ranges[f] == nil })
	offers := slices.Concat(d.fileOffers(ctx, unmatched, share), parts, d.partOffers(unmatched))
	d.take(offers, share)
	if p.lib.need == nil {
		d.addOverview(ctx, others, p.files)
	} else {
		d.addMatches(others)
	}
	d.take(offers, d.room)
}

// addMatches takes blocks for a need. Room is left unspent sooner than filled with
// what has no bearing, and a larger budget asks for more.
func (d *draft) addMatches(ranked []*file) {
	least := 2 / float64(max(d.lib.budget, 4000))
	var offers []offer
	for _, f := range filter(ranked, isCandidate) {
		offers = append(offers, d.excerptOf(f).offers(worthOf)...)
	}
	best := slices.MaxFunc(append(offers, offer{}), func(a, b offer) int { return cmp.Compare(a.worth, b.worth) })
	least = min(least, best.worth/100)
	if best.worth >= placeWorth && d.lib.need.isOneWord() { // the rest would match only the place's path
		least = best.worth / 40
	}
	d.take(filter(offers, func(o offer) bool { return o.worth >= least }), d.room)
}

// write renders a draft as the plan's text, with so many tokens for what is not
// shown, and returns the tokens of the whole.
func (p *plan) write(d *draft, closing int64) int64 {
	p.counts, p.masked = p.count(d), nil
	if n := p.lib.need; n != nil && n.task.isMasked {
		p.masked = []string{"the need"}
	}
	for _, f := range filter(p.ranked, func(f *file) bool { return d.isShown(f) && f.text.isMasked }) {
		p.masked = append(p.masked, escape(f.Path))
	}
	p.text = d.opening(p.before.Target, p.counts) + d.body()
	if p.lib.need != nil {
		p.text += d.notShown(p.ranked, closing)
	}
	p.text = strings.TrimRight(p.text, "\n") + "\n"
	return p.lib.est.tokens(p.text)
}

func (p *plan) count(d *draft) string {
	whole, shown := len(filter(p.ranked, d.isWhole)), len(filter(p.ranked, d.isShown))
	all := len(p.files) + len(filter(p.before.entries, isUnmeasured))
	return fmt.Sprintf("%s whole, %s in part, %s left out", plural(whole, "file"), commas(shown-whole),
		commas(all-shown))
}

// reportKept returns the report in which the files that went are excluded.
func (p *plan) reportKept(o Options) *Report {
	found := inventory{entries: slices.Clone(p.before.entries), unmatched: p.before.unmatched}
	for i, e := range found.entries {
		if isLeftOut(e) {
			excluded := *e
			excluded.Skipped = skipExcluded
			found.entries[i] = &excluded
		}
	}
	r := tally(o, found)
	r.lead = "kept: "
	r.tail = fmt.Sprintf("; left out: %d files, %d tokens",
		p.before.Counts.Files-r.Counts.Files, p.before.Counts.TotalTokens-r.Counts.TotalTokens)
	if r.Counts.Files == p.before.Counts.Files && r.passes(nil) {
		r.tail = "; no reduction needed"
	}
	return r.judged(append(inspect(o, found.entries), changedFiles(p.files)...))
}

// isLeftOut reports whether a step of the plan, and not the scan, left it out.
func isLeftOut(e *Entry) bool { return recordOf(e) != nil && !recordOf(e).isKept() }

func namesOf(entries []*Entry, applies func(*Entry) bool) (names []string) {
	for _, e := range filter(entries, applies) {
		names = append(names, escape(e.Path))
	}
	return names
}

// mayBeSource reports whether a directory on the skip list looks like a package
// that only happens to be called dist, coverage or vendor.
func mayBeSource(e *Entry) bool {
	name := path.Base(e.Path)
	if e.Skipped != skipDefaultDir || e.kinds&(kindIgnored|kindCopy|kindBuilt) != 0 ||
		name == "node_modules" || name[0] == '.' {
		return false
	}
	inRoot := e.kinds&kindInRoot != 0
	levels := 3
	if name == "vendor" && !inRoot {
		levels = 1 // a package manager keeps its code further down
	}
	isCode := func(file string) bool {
		// Bundlers and coverage tools write these.
		mayBeMade := slices.Contains([]string{".js", ".mjs", ".cjs"}, path.Ext(file)) && !inRoot ||
			file == "autoload.php"
		return kindsByName(file, false, 0, kindCode) != 0 && !mayBeMade
	}
	return holdsFile(e.disk(), levels, isCode)
}

// holdsFile reports whether a matching file lies within so many levels of dir.
func holdsFile(dir string, levels int, matches func(name string) bool) bool {
	listing, _ := os.ReadDir(dir)
	return slices.ContainsFunc(first(listing, 100), func(d fs.DirEntry) bool {
		if d.IsDir() {
			return levels > 1 && holdsFile(dir+"/"+d.Name(), levels-1, matches)
		}
		return matches(d.Name())
	})
}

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
	keep     []string
	text     bool // show the files, and do not only choose among them
	isReply  bool // to find or its tool, so no match is an answer
	hasNeed  bool // the caller has it, so it is not read back
	maxBytes int  // of that text; 0 for any
}

// A plan says what to keep of a tree.
type plan struct {
	*planner
	files         []*file // all that were counted
	ranked        []*file // those that sifting left, the best first
	candidates    []*candidate
	before, after *Report // on all that was counted, and on what is kept
	hasModel      bool
	asked         planOptions

	// Of a list:
	readFirst []lineRange
	oversized []*file
	// Of a text:
	text, counts string
	masked       []string // what shows a mask
	isMiss       bool     // nothing matches the need
	noText       error    // why there is none, which is a verdict and no failure
}

// makePlan returns the plan so far along with the error that no file matches.
func makePlan(ctx context.Context, c scanConfig, asked planOptions) (*plan, error) {
	p := &plan{hasModel: c.Estimator != "", asked: asked}
	c.Estimator = cmp.Or(c.Estimator, EstimatorApprox)
	if c.MaxBytes == 0 { // source is searched whatever its size, and a notebook's is mostly outputs
		c.isUnlimited = func(e *Entry) bool {
			return isTarget(e) || isNotebook(e.Path) && e.Bytes < notebookSize || asked.text && asked.need != nil && e.kinds&kindCode != 0
		}
	}
	o, err := c.complete()
	if err != nil {
		return nil, err
	}
	p.planner = &planner{est: o.estimator(), budget: o.Budget, forText: asked.text, wantSHA: o.List, records: map[*Entry]*file{}}
	if asked.need != nil {
		p.need, err = readNeed(ctx, asked.need, p.est, o.Budget)
		if err != nil {
			return nil, fmt.Errorf("%s %w", asked.needName, err)
		}
	}
	c.Options, c.kinds, c.entryLimit, c.watch = o, allKinds, maxPlanEntries, p.watch
	c.stores, c.gitExcludes = otherStores, userExcludes
	if asked.text && p.need != nil { // there are no totals, and each line is priced by itself
		c.Estimator, c.Budget = EstimatorChars, 0
		c.Gitignore = c.Gitignore || asked.keep == nil
		isOnTheWay := c.enters
		c.enters = func(e *Entry) bool { return isOnTheWay != nil && isOnTheWay(e) || mayBeSource(e) }
	}
	// A stream, a log or a table is folded or cut to what matches, and not listed line by line.
	if p.need != nil && (!asked.text || slices.ContainsFunc(o.Paths, func(name string) bool { return !isDir(name) && kindsOfPath(name)&kindCode == 0 })) {
		p.need.lookup = nil
	}
	found, err := scan(ctx, c)
	if err != nil {
		return nil, err
	}
	p.before, p.files = tally(o, *found).judged(nil), p.recordsOf(found.entries)
	if err := p.pin(ctx); err != nil {
		return nil, err
	}
	if p.need != nil && strings.ContainsAny(joined(p.need.task.lines), `./\0123456789`) { // or else it has no path or line
		p.markNamed(found.entries, p.files)
		p.followPlaces(ctx, p.files)
	}
	// A stream has been searched already, and cannot be again.
	if p.need != nil && p.need.isOutput() && !slices.ContainsFunc(p.files, func(f *file) bool { return f.searched }) {
		p.need.addTerms()
	}
	if asked.text {
		err = p.makeText(ctx)
	} else {
		err = p.makeList(ctx)
	}
	if err != nil {
		return p, cmp.Or(context.Cause(ctx), err)
	}
	if !asked.isReply {
		p.after = p.reportKept(o)
	}
	return p, context.Cause(ctx)
}

// rank reports whether all that is left can be kept.
func (p *plan) rank(ctx context.Context) (fits bool) {
	rest, fits := p.sift(ctx)
	if p.need == nil {
		p.ranked = p.rankByTier(ctx, rest, fits)
	} else {
		p.ranked, p.candidates = p.rankByNeed(ctx, rest)
	}
	return fits
}

func (p *plan) makeList(ctx context.Context) error {
	fits := p.rank(ctx)
	if p.need != nil && p.ranked == nil {
		return p.noMatch()
	}
	p.list(ctx, fits)
	return nil
}

// makeText answers exactly if it can. What stands nowhere as it is may still be there in
// another case or form.
func (p *plan) makeText(ctx context.Context) error {
	if p.lookup() != nil {
		if o, ok := p.answer(ctx, p.dropPrivate(ctx)); ok {
			o.notes = append(o.notes, p.notSearched(false))
			p.noText = p.compose(ctx, func(int64, int64) offer { return o })
			return nil
		}
	}
	fits := p.rank(ctx)
	switch {
	case p.need == nil && sumTokens(p.ranked) == 0:
		return p.nothingToShow()
	case fits && p.composeWhole(ctx):
		return nil
	case p.need != nil && p.ranked == nil && !p.need.isOutput() && !p.asked.isReply:
		return p.noMatch()
	}
	p.noText = p.compose(ctx, func(room, closing int64) offer { return p.offer(ctx, room, closing) })
	return nil
}

// notSearched names the places that a search leaves out. What grep would leave out too
// is named only if it might explain why something was not found.
func (p *plan) notSearched(isMissing bool) string {
	isCode := func(name string) bool { return kindsByName(name, false, 0, kindCode) != 0 }
	places := namesOf(p.before.entries, func(e *Entry) bool {
		isDependency := e.Skipped == skipDefaultDir && !strings.HasPrefix(path.Base(e.Path), ".")
		mayBeTracked := isMissing && e.Skipped == skipIgnored && e.isDir && e.kinds&(kindBuilt|kindVendor) == 0 && holdsFile(e.disk(), 1, isCode)
		return isUnmeasured(e) || e.Skipped == skipEncoding || isDependency || mayBeTracked
	})
	list := joinFirst(places, 5)
	if isMissing && slices.ContainsFunc(p.before.entries, func(e *Entry) bool { return e.Skipped == skipIgnored && path.Base(e.Path) != ".git" }) {
		list += "; what git ignores"
	}
	if isMissing && slices.ContainsFunc(p.files, func(f *file) bool { return f.isSecret }) {
		list += "; secret files"
	}
	if list == "" {
		return ""
	}
	return "Not searched: " + strings.TrimPrefix(list, "; ") + "."
}

// nothingToShow is an error, since an empty text would read as a clean build.
func (p *plan) nothingToShow() error {
	why := "the input is empty"
	if f := find(p.files, func(f *file) bool { return !f.isKept() }); f != nil {
		why = escape(f.Path) + " is left out among the " + f.step
	} else if e := find(p.before.entries, func(e *Entry) bool { return !e.isCounted() }); e != nil {
		why = escape(e.Path) + " is skipped as " + e.Skipped
	}
	return errors.New("there is no text to show: " + why)
}

// recordsOf returns those of the counted entries, each with its tier.
func (p *planner) recordsOf(entries []*Entry) (files []*file) {
	main, readme := mainTier(entries), ""
	if link := find(entries, func(e *Entry) bool { return e.Skipped == skipSymlink && isReadme(e) }); link != nil {
		to, _ := os.Readlink(link.disk()) // in a monorepo, to that of the main package
		readme = path.Join(path.Dir(link.Path), to)
	}
	for _, e := range filter(entries, (*Entry).isCounted) {
		f := p.records[e]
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
	p.markCopiesOfSecrets(entries, files)
	return files
}

// markCopiesOfSecrets marks the files that have the same bytes as one with a secret's
// name, even as one that the options leave out.
func (p *planner) markCopiesOfSecrets(entries []*Entry, files []*file) {
	const tooShort = 16 // for equal contents to mean a copy
	copies := map[uint64]bool{}
	for _, e := range entries {
		switch f := p.records[e]; {
		case e.isCounted() && f.isSecret:
			copies[f.fingerprint] = f.Bytes >= tooShort
		case (e.Skipped == skipExcluded || e.Skipped == skipIgnored) && !e.isDir && isSecretFile(e):
			if data, err := readText(e.disk()); err == nil {
				copies[maphash.String(fingerprintSeed, data)] = len(data) >= tooShort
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
func (p *plan) pin(ctx context.Context) error {
	r, keep := p.before, p.asked.keep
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
				e.isCounted() && !p.mayHandOn(ctx, p.records[e])
			switch {
			case isPrivate && !(literal && one.matches(e.Path, e.from.above, false)):
			case isUnmeasured(e):
				return fmt.Errorf("the keep pattern %q cannot be met: %s is skipped as %s",
					pattern, escape(e.Path), e.Skipped)
			case e.isCounted():
				p.records[e].keep = keepWhole
			}
		}
	}
	return nil
}

// sift leaves out what is private, and then as much waste as it has to. It reports
// whether the rest can all be kept.
func (p *plan) sift(ctx context.Context) (files []*file, fits bool) {
	files = p.dropPrivate(ctx)
	room := p.budget
	canAllStay := func() bool { return p.need == nil && p.cost(files) <= room }
	for _, w := range filter(waste, func(w tier) bool { return w.kind&neverKept == 0 }) {
		if canAllStay() {
			return files, true
		}
		room = p.aim()
		// If that is all there is, it is what the user came to read.
		if slices.ContainsFunc(files, func(f *file) bool { return f.Tokens > 0 && (f.isPinned() || f.kinds&w.kind == 0) }) {
			files = leaveOut(files, w.what, func(f *file) bool {
				isWanted := f.tier == guideTier && f.depth == 0 || f.share == 1
				return f.kinds&w.kind != 0 && !isWanted
			})
		}
	}
	if !canAllStay() {
		files = leaveOutDuplicates(files)
	}
	return files, canAllStay()
}

// dropPrivate checks the texts of the files too, if they may all be handed on.
func (p *plan) dropPrivate(ctx context.Context) []*file {
	files := leaveOut(p.files, likelySecret, p.isPrivate)
	for _, w := range waste {
		files = leaveOut(files, w.what, func(f *file) bool { return f.kinds&w.kind&neverKept != 0 })
	}
	if sumTokens(files)/2 <= p.budget && !(p.forText && p.need != nil) {
		p.check(ctx, files...)
	}
	return leaveOut(files, likelySecret, p.isPrivate)
}

// cost returns about how many tokens the files take whole.
func (p *planner) cost(files []*file) (tokens int64) {
	if !p.forText {
		return sumTokens(files)
	}
	for _, f := range files {
		tokens += p.shownTokens(f)
		if tokens <= p.budget { // past that, the headings change nothing
			tokens += p.est.tokens(fenced(f.Path, f.Path, " "))
		}
	}
	return tokens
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

func (p *plan) noMatch() error {
	return fmt.Errorf("the need %q matches no file in %s. Use words from the code.%s", shorten(p.need.title, 200),
		p.before.Target, prefixed(" ", p.notSearched(true)))
}

// confidence is the probability that the first file is the one that the need is about.
func (p *plan) confidence() float64 {
	if len(p.ranked) == 0 {
		return 0
	}
	return p.ranked[0].probability
}

// list keeps whole files: each in turn, if it still fits. It says what to read first,
// and what does not fit.
func (p *plan) list(ctx context.Context, fits bool) {
	order := filter(p.ranked, func(f *file) bool { return !f.isPinned() && !fits })
	room := p.aim() - sumTokens(filter(p.ranked, (*file).isPinned))
	for _, f := range order {
		switch {
		case f.Tokens > room && p.need != nil:
			f.step = weakerMatch
		case f.Tokens > room:
			f.step = tiers[f.tier].what
		case !p.mayHandOn(ctx, f):
			f.step = likelySecret
		default:
			room -= f.Tokens
		}
	}
	if sumTokens(filter(p.ranked, (*file).isKept)) == 0 {
		// Any file is better than none: the best that fits the budget, or else the best
		// of all, to be read in ranges.
		upTo := func(room int64) func(*file) bool {
			return func(f *file) bool { return f.Tokens > 0 && f.Tokens <= room && p.mayHandOn(ctx, f) }
		}
		if best := cmp.Or(find(order, upTo(p.budget)), find(order, upTo(math.MaxInt64))); best != nil {
			best.step = ""
		}
	}
	kept := filter(p.ranked, (*file).isKept)
	p.check(ctx, kept...) // so that a secret which was named is warned of
	if p.need != nil {
		p.readFirst = p.firstRanges()
	}
	if sumTokens(kept) > p.budget {
		p.oversized = p.censusOf(ctx, kept)
	}
}

// firstRanges are the first picks that a text would take from the first few files.
func (p *plan) firstRanges() (ranges []lineRange) {
	size := find(treeSizes, func(s treeSize) bool { return len(p.files) < s.below })
	files := first(filter(p.ranked, func(f *file) bool { return f.probability > 0 }), size.files)
	var picks []pick
	for _, f := range files {
		own := p.matches(filter(p.candidates, func(c *candidate) bool { return c.file == f }))
		slices.SortStableFunc(own, worthierFirst)
		picks = slices.Concat(picks, first(own, 1), scaled(own, f.probability/2))
	}
	d := trial(plainEstimator, picks, size.chars*int64(len(files))/4)
	for _, f := range files {
		runs := d.bestRunsFirst(f.text)
		if runs != nil && f.text.format == notebookFormat { // its cells' lines are not the file's
			ranges = append(ranges, lineRange{escape(f.Path), 1, f.lines, f.Tokens})
			continue
		}
		for _, run := range runs {
			ranges = append(ranges, lineRange{escape(f.Path), run[0].number, run[len(run)-1].number, p.est.tokens(joined(run))})
		}
	}
	return ranges
}

// censusOf takes one of each kept file that alone is over the aim, or of the largest
// few if it is only their sum that does not fit.
func (p *planner) censusOf(ctx context.Context, kept []*file) []*file {
	kept = slices.SortedFunc(slices.Values(kept), func(a, b *file) int { return largerEntryFirst(a.Entry, b.Entry) })
	files := filter(kept, func(f *file) bool { return f.Tokens > p.aim() })
	if files == nil {
		files = first(kept, 3)
	}
	inParallel(ctx, 0, filter(files, func(f *file) bool { return f.census == nil }), func(f *file) {
		c := &census{est: p.est, most: p.aim()}
		if f.reread(ctx, inPieces("", func(piece []byte, last bool) { c.add(f.Path, piece, last) })) {
			f.census = c
		}
	})
	return filter(files, func(f *file) bool { return f.census != nil })
}

// pointerRoom is the most tokens for what is not shown.
const pointerRoom = 180

var errNoRoom = errors.New("the budget is too small for any text")

// composeWhole reports whether all of the files do fit, with their headings.
func (p *plan) composeWhole(ctx context.Context) bool {
	all := p.wholePicks(ctx, p.ranked)
	p.write(trial(p.est, all, math.MaxInt32), offer{}, 0)
	return p.excess(p.budget) <= 0 && !slices.ContainsFunc(all, isCut)
}

// compose makes the text. Lines are priced one by one, so the whole is measured again,
// and if it is over they are taken again for less room.
func (p *plan) compose(ctx context.Context, offerFor func(room, closing int64) offer) error {
	kept := filter(p.files, func(f *file) bool { return f.keep == keepWhole })
	room, closing := p.aim()-p.est.tokens(p.opening(newDraft(p.est))), int64(0)
	if p.need != nil {
		closing = min(room/6, pointerRoom)
		if p.need.isLong() {
			closing = min(closing, 2*pointerRoom/3)
		}
		room -= closing
	}
	o := offerFor(room, closing)
	o.whole = p.wholePicks(ctx, kept)
	for cut := int64(0); ctx.Err() == nil; {
		d := trial(p.est, o.whole, math.MaxInt32)
		d.listTitle = o.listTitle
		limit := p.aim()
		if int64(d.spent) > room { // what has to be whole may use the last twentieth too
			limit = p.budget
		}
		d.take(o.task, room+closing-cut)
		tasks := len(d.picks)
		d.take(filter(o.picks, func(one pick) bool { return one.worth >= o.least }), room-cut)
		p.write(d, o, closing+room-cut-int64(d.spent))
		over := p.excess(limit)
		switch {
		case slices.ContainsFunc(o.whole, isCut), over > 0 && cut > room && kept != nil:
			return fmt.Errorf("the files to keep take %s tokens with their framing", commas(p.keptTokens(kept)))
		case over > 0 && cut > room:
			return errNoRoom
		case over <= 0 && kept == nil && len(d.picks) == tasks && (tasks == 0 || !p.need.isOutput()) && (o.picks != nil || p.need == nil):
			return errNoRoom
		case over <= 0:
			return nil
		}
		cut += over + cut/2
	}
	return nil
}

func isCut(p pick) bool { return !p.isComplete() }

// keptTokens is by the plan's own estimator, which the scan for a need does not use.
func (p *plan) keptTokens(files []*file) (tokens int64) {
	for _, f := range files {
		tokens += max(p.est.tokens(fenced(f.Path, f.Path, joined(f.text.lines))), f.Tokens)
	}
	return tokens
}

func (p *plan) wholePicks(ctx context.Context, files []*file) (picks []pick) {
	for _, f := range p.read(ctx, files) {
		picks = append(picks, pick{text: f.text, span: f.text.all(), worth: 1})
	}
	return picks
}

// offer gathers the picks. Files that were named as paths go first, but leave half of
// the room to any others unless they all fit.
func (p *plan) offer(ctx context.Context, room, closing int64) (o offer) {
	named := filter(p.ranked, func(f *file) bool {
		return f.keep == keepNamed && f.probability*float64(len(f.hits)+len(f.places)) == 0
	})
	others := filter(p.ranked, func(f *file) bool { return f.keep == mayGo })
	if p.need != nil {
		o = p.offerForNeed(ctx, room, closing)
	}
	own := p.filePicks(ctx, named, room)
	for _, f := range p.read(ctx, named) {
		own = append(own, scaled(ownPicks(f.text, nil, nil), restWorth)...)
	}
	half := room
	if others != nil && p.cost(named) > room {
		half /= 2
	}
	d := trial(p.est, own, half)
	o.picks = append(o.picks, d.taken(namedWorth)...)
	if p.need == nil && others != nil {
		o.picks = append(o.picks, p.overview(ctx, others, p.files, room-int64(d.spent)-p.cost(filter(p.ranked, func(f *file) bool { return f.keep == keepWhole })))...)
	}
	o.picks = append(o.picks, scaled(own, max(restWorth, o.least))...)
	return o
}

// offerForNeed gives the task its share, and says where the rest stops being worth reading.
func (p *plan) offerForNeed(ctx context.Context, room, closing int64) (o offer) {
	task, taskRoom := p.need.taskPicks(), room/4
	switch p.need.task.format {
	case diffFormat:
		o.picks, o.least = p.review(p.candidates), leastRelated
		o.listTitle = func(int, int) string { return "Lines that may have to change too" }
		taskRoom = 2 * room / 3
		if trial(p.est, task, math.MaxInt32).spent < float64(room+closing) { // all of it, before any context
			taskRoom = room + closing
		}
	case logFormat:
		o.picks, o.least, taskRoom = p.matches(p.candidates), matchWorth/2, room/2
	default:
		o.picks, o.least = p.matches(p.candidates), matchWorth*min(0.075, 300/float64(p.budget))
		if p.need.isLong() { // an issue's fix is less often at its best match
			o.least /= 400
		}
		o.picks = append(o.picks, p.calleesOfBest(ctx, p.files, o.picks, o.least*0.9)...)
	}
	o.notes = p.doubts(ctx)
	if p.isMiss && p.asked.isReply {
		o.picks = nil
	}
	if !p.asked.hasNeed && strings.TrimSpace(joined(p.need.task.lines)) != p.title() {
		o.task = trial(p.est, task, taskRoom).picks
		o.picks = append(o.picks, trial(p.est, task, room).taken(o.least)...)
	}
	return o
}

// excess returns about how many tokens the text is over a limit, or over its bytes.
func (p *plan) excess(limit int64) int64 {
	tokens := p.est.tokens(p.text)
	if p.asked.maxBytes > 0 && len(p.text) > p.asked.maxBytes {
		limit = min(limit, tokens*int64(p.asked.maxBytes)/int64(len(p.text)))
	}
	return tokens - limit
}

// write renders a draft as the plan's text, with so many tokens for what is not shown.
func (p *plan) write(d *draft, o offer, closing int64) {
	p.masked = nil
	if p.need != nil && p.need.task.isMasked {
		p.masked = []string{"the need"}
	}
	for _, t := range filter(d.texts, func(t *text) bool { return t.isMasked && t.sha256 != "" }) {
		p.masked = append(p.masked, t.name)
	}
	p.text = p.opening(d) + d.markdown()
	if p.need != nil {
		notes, rest := o.notes, ""
		if o.count != nil {
			notes = append([]string{o.count(d)}, notes...)
		}
		said := visible(strings.Join(filter(notes, func(note string) bool { return note != "" }), " "))
		for _, pointer := range d.pointers(o.picks, o.least/20) {
			if p.est.tokens(notShownHeading+rest+pointer+said)+4 <= closing && p.est.tokens(rest) < p.budget/16 {
				rest += pointer + "\n"
			}
		}
		// What a lookup leaves out is part of its answer.
		if o.count != nil || p.isMiss || p.est.tokens(notShownHeading+said)+2 <= closing {
			p.text += prefixed("## "+notShownHeading+"\n", rest+said)
		}
	}
	p.text = strings.TrimRight(p.text, "\n") + "\n"
}

// title returns as much of the need's title as a small budget can spare.
func (p *plan) title() string { return visible(shorten(p.need.title, int(min(200, 40+p.budget/20)))) }

// opening returns the lines above the first heading.
func (p *plan) opening(d *draft) string {
	shown := filter(d.texts, func(t *text) bool { return t.sha256 != "" })
	whole := len(filter(shown, func(t *text) bool { return d.isWhole(t) && t.format != openingFormat }))
	all := len(p.files) + len(filter(p.before.entries, isUnmeasured))
	p.counts = fmt.Sprintf("%s whole, %s in part, %s left out", plural(whole, "file"), commas(len(shown)-whole), commas(all-len(shown)))
	about := p.counts + "."
	if p.need != nil {
		about = "Chosen for: " + p.title()
	}
	target := cmp.Or(map[string]string{".": "a project", "-": "standard input"}[p.before.Target], p.before.Target)
	return textTitle + visible(shorten(target, 100)) + "\n" + about + "\n\n"
}

// doubts returns what a reader should know of how well the need was met.
func (p *plan) doubts(ctx context.Context) (sentences []string) {
	const lowConfidence = 0.3 // below it, the first file is wrong more often than right
	isMissing := func(t *term) bool { return t.inTitle != "" && !t.isFound && asciiClasses[t.inTitle[0]] != digit }
	if slices.ContainsFunc(p.need.terms, isMissing) { // generated and vendored code may have it
		waste := filter(p.files, func(f *file) bool { return !f.searched && f.kinds&neverKept == 0 })
		p.search(ctx, waste)
		for _, f := range waste {
			for _, h := range f.hits {
				p.need.terms[h.term].isFound = true
			}
		}
	}
	var missing []string
	for _, t := range filter(p.need.terms, isMissing) {
		missing = append(missing, t.inTitle)
	}
	l := p.need.lookup
	p.isMiss = !p.need.isOutput() && (p.ranked == nil || l.isSure() && (l.names == nil || missing != nil))
	if p.isMiss && missing == nil {
		missing = []string{p.title()}
	}
	if missing != nil {
		sentences = append(sentences, foundNowhere(missing), p.notSearched(true))
	}
	if p.need.isOutput() && slices.ContainsFunc(p.files, func(f *file) bool { return f.change != nil && f.text != nil && !f.isApplied }) {
		sentences = append(sentences, "The diff is not applied: the code above is not its new side.")
	}
	if len(p.ranked) > 1 && p.confidence() < lowConfidence && !p.need.isOutput() && !p.isMiss {
		sentences = append(sentences, "This choice of files is a guess: no one of them stands out.")
	}
	return sentences
}

// reportKept returns the report in which the files that went are excluded.
func (p *plan) reportKept(o Options) *Report {
	found := inventory{entries: slices.Clone(p.before.entries), unmatched: p.before.unmatched}
	for i, e := range found.entries {
		if p.isLeftOut(e) {
			excluded := *e
			excluded.Skipped = skipExcluded
			found.entries[i] = &excluded
			p.records[&excluded] = p.records[e]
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
func (p *planner) isLeftOut(e *Entry) bool { return p.records[e] != nil && !p.records[e].isKept() }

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
	if !e.isDir || !slices.Contains(defaultSkips, name) || e.Skipped == skipExcluded || e.kinds&(kindIgnored|kindCopy|kindBuilt) != 0 ||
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

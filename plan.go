// A plan from end to end: scan, sift, rank, and then a list of files, or a text in which
// the task and the picks share the room.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
)

// makePlan returns the plan so far along with the error that no file matches.
func makePlan(ctx context.Context, c scanConfig, asked planOptions) (*plan, error) {
	c = withGitConfig(ctx, c)
	p := &plan{hasModel: c.Estimator != ""}
	c.Estimator = cmp.Or(c.Estimator, EstimatorApprox)
	if c.MaxBytes == 0 { // source is searched whatever its size, and a notebook's is mostly outputs
		c.isUnlimited = func(e *Entry) bool {
			return isTarget(e) || isNotebook(e.Path) && e.Bytes < notebookSize ||
				asked.forText && asked.needInput != nil && e.is(kindCode)
		}
	}
	o, err := c.complete()
	if err != nil {
		return nil, err
	}
	p.planner = &planner{
		planOptions: asked,
		ctx:         ctx,
		est:         o.estimator(),
		budget:      o.Budget,
		wantSHA:     o.List,
		records:     map[*Entry]*file{},
	}
	if asked.needInput != nil {
		p.query, err = readQuery(ctx, asked.needInput, p.est, o.Budget)
		if err != nil {
			return nil, fmt.Errorf("%s %w", asked.needName, err)
		}
	}
	c.Options, c.kinds, c.entryLimit, c.watch = o, allKinds, maxPlanEntries, p.watch
	if asked.forText { // there are no totals, and each line is priced by itself
		c.Estimator, c.Budget = EstimatorChars, 0
	}
	if asked.forText && p.query != nil {
		c.Gitignore = c.Gitignore || asked.keep == nil
		isOnTheWay := c.enters
		c.enters = func(e *Entry) bool { return isOnTheWay != nil && isOnTheWay(e) || mayBeSource(e) }
	}
	// A stream, a log or a table is folded or cut to what matches, and not listed line by line.
	isOutput := func(name string) bool { return !isDir(name) && !isCode(name) }
	if p.query != nil && (!asked.forText || slices.ContainsFunc(o.Paths, isOutput)) {
		p.query.lookup = nil
	}
	found, err := scan(ctx, c)
	if err != nil {
		return nil, err
	}
	p.before, p.files = tally(o, found).judged(nil), p.recordsOf(found.entries)
	if err := p.pin(); err != nil {
		return nil, err
	}
	// A need with none of these signs has no path or line.
	if p.query != nil && strings.ContainsAny(joined(p.query.input.lines), `./\0123456789`) {
		p.markNamed(found.entries, p.files)
		p.followPlaces(p.files)
	}
	// A stream has been searched already, and cannot be again.
	if p.query != nil && p.query.isOutput() && !slices.ContainsFunc(p.files, func(f *file) bool { return f.searched }) {
		p.query.addTerms()
	}
	if asked.forText {
		err = p.makeText()
	} else {
		err = p.makeList()
	}
	if err != nil {
		return p, cmp.Or(context.Cause(ctx), err)
	}
	p.after = p.before
	if !asked.isReply {
		p.after = p.reportKept(o)
	}
	return p, context.Cause(ctx)
}

// rank reports whether all that is left can be kept.
func (p *plan) rank() (fits bool) {
	rest, fits := p.dropNoise()
	if p.query == nil {
		p.ranked = p.rankByTier(rest, fits)
	} else {
		p.ranked, p.candidates = p.rankByNeed(rest)
	}
	return fits
}

func (p *plan) makeList() error {
	fits := p.rank()
	if p.query != nil && len(p.ranked) == 0 {
		return p.noMatch()
	}
	p.list(fits)
	return nil
}

// makeText answers exactly if it can. What stands nowhere as it is may still be there in
// another case or form.
func (p *plan) makeText() error {
	if p.lookup() != nil {
		if o, ok := p.answer(p.dropPrivate()); ok {
			if o.count != nil { // a place or a file takes no search
				o.notes = append(o.notes, p.notSearched(false))
			}
			p.noText = p.compose(func(int64, int64) retrieval { return o })
			return nil
		}
	}
	fits := p.rank()
	switch {
	case p.query == nil && sumTokens(p.ranked) == 0:
		return p.nothingToShow()
	case fits && p.composeWhole():
		return nil
	case p.query != nil && len(p.ranked) == 0 && !p.query.isOutput() && !p.isReply:
		return p.noMatch()
	}
	p.noText = p.compose(p.offer)
	return nil
}

// nothingToShow is an error, since an empty text would read as a clean build.
func (p *plan) nothingToShow() error {
	why := "the input is empty"
	if f := firstMatch(p.files, func(f *file) bool { return !f.isKept() }); f != nil {
		why = escape(f.Path) + " is left out among the " + f.dropReason
	} else if e := firstMatch(p.before.entries, func(e *Entry) bool { return !e.isCounted() }); e != nil {
		why = escape(e.Path) + " is skipped as " + e.Skipped
	}
	return errors.New("there is no text to show: " + why)
}

// recordsOf returns those of the counted entries, each with its tier.
func (p *planner) recordsOf(entries []*Entry) (files []*file) {
	main, readme := mainCategory(entries), ""
	if link := firstMatch(entries, func(e *Entry) bool { return e.Skipped == skipSymlink && isReadme(e) }); link != nil {
		to, _ := os.Readlink(link.disk()) // in a monorepo, to that of the main package
		readme = path.Join(path.Dir(link.Path), to)
	}
	for _, e := range filter(entries, (*Entry).isCounted) {
		f := p.records[e]
		if e.Path == readme {
			e.kinds |= kindGuide
		}
		f.category, f.tokens = categoryOf(e), cmp.Or(f.tokens, e.Tokens)
		if p.forText && isNotebook(f.Path) { // which has no outputs there
			f.tokens = f.textSize / 3
		}
		if f.category == main {
			f.category = sourceCategory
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
		if copies[f.fingerprint] && !hasAny(f.base(), "example", "sample") { // a template is none
			f.isSecret, f.hits = true, nil
		}
	}
}

func (p *plan) noMatch() error {
	return fmt.Errorf("the need %q matches no file in %s. Use words from the code.%s", shorten(p.query.title, 200),
		p.before.Target, prefixed(" ", p.notSearched(true)))
}

// reportKept returns the report in which the files that went are excluded.
func (p *plan) reportKept(o Options) *Report {
	found := inventory{entries: slices.Clone(p.before.entries)}
	for i, e := range found.entries {
		if f := p.records[e]; f != nil && !f.isKept() {
			excluded := *e
			excluded.Skipped, excluded.origin = skipExcluded, &origin{f.dropReason, f.numLines, f.sha256}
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

// mayBeSource reports whether a directory on the skip list looks like a package
// that only happens to be called dist, coverage or vendor.
func mayBeSource(e *Entry) bool {
	name := e.base()
	if !e.isDir || !isAnyOf(name, "dist coverage vendor") || e.Skipped == skipExcluded ||
		e.is(kindIgnored|kindCopy|kindBuilt) {
		return false
	}
	inRoot := e.is(kindInRoot)
	levels := 3
	if name == "vendor" && !inRoot {
		levels = 1 // a package manager keeps its code further down
	}
	isWritten := func(file string) bool {
		// Bundlers and coverage tools write these.
		mayBeMade := isAnyOf(path.Ext(file), ".js .mjs .cjs") && !inRoot ||
			file == "autoload.php"
		return isCode(file) && !mayBeMade
	}
	return holdsFile(e.disk(), levels, isWritten)
}

// pointerRoom is the most tokens for what is not shown.
const pointerRoom = 180

// composeWhole reports whether all of the files do fit, with their headings.
func (p *plan) composeWhole() bool {
	all := p.wholePicks(p.ranked)
	p.write(pack(p.est, all, math.MaxInt32), retrieval{}, 0)
	return p.excess(p.budget) <= 0 && !slices.ContainsFunc(all, isCut)
}

// compose makes the text. Lines are priced one by one, so the whole is measured again,
// and if it is over they are taken again for less room.
func (p *plan) compose(offerFor func(room, closing int64) retrieval) error {
	kept := filter(p.files, func(f *file) bool { return f.keep == keepWhole })
	room, closing := p.aim()-p.est.tokens(p.opening(&selection{})), int64(0)
	if p.query != nil {
		closing = min(room/6, pointerRoom)
		room -= closing
	}
	o := offerFor(room-p.cost(kept), closing)
	o.whole = p.wholePicks(kept)
	for cut := int64(0); p.ctx.Err() == nil; {
		d := pack(p.est, o.whole, math.MaxInt32)
		d.listTitle = o.listTitle
		limit := p.aim()
		if int64(d.spent) > room { // what has to be whole may use the last twentieth too
			limit = p.budget
		}
		d.take(o.task, room+closing-cut)
		tasks := len(d.snippets)
		d.take(filter(o.snippets, func(one snippet) bool { return one.score >= o.minScore }), room-cut)
		p.write(d, o, closing+room-cut-int64(d.spent))
		over := p.excess(limit)
		saysNothing := kept == nil && len(d.snippets) == tasks && (tasks == 0 || !p.query.isOutput()) &&
			(o.snippets != nil || p.query == nil)
		switch {
		case slices.ContainsFunc(o.whole, isCut), over > 0 && cut > room && kept != nil:
			return fmt.Errorf("the files to keep take %s tokens with their framing: raise the budget",
				commas(max(p.cost(kept), p.est.tokens(p.text))))
		case over > 0 && cut > room, over <= 0 && saysNothing:
			return errors.New("the budget is too small for any text: raise it")
		case over <= 0:
			return nil
		}
		cut += over + cut/2
	}
	return nil
}

func isCut(p snippet) bool { return !p.isComplete() }

func (p *plan) wholePicks(files []*file) (snippets []snippet) {
	for _, f := range p.read(files) {
		snippets = append(snippets, f.source.snippetOf(f.source.all(), 1))
	}
	return snippets
}

// retrieval gathers the picks. Files that were named as paths go first, but leave half of
// the room to any others unless they all fit.
func (p *plan) offer(room, closing int64) (o retrieval) {
	named := filter(p.ranked, func(f *file) bool {
		return f.keep == keepNamed && (f.probability == 0 || len(f.hits)+len(f.locations) == 0)
	})
	others := filter(p.ranked, func(f *file) bool { return f.keep == mayGo })
	if p.query != nil {
		o = p.offerForNeed(room, closing)
	}
	own := p.fileSnippets(named, room)
	for _, f := range p.read(named) {
		own = append(own, scaled(ownSnippets(f.source, nil, nil), fillerScore)...)
	}
	half := room
	if others != nil && p.cost(named) > room {
		half /= 2
	}
	d := pack(p.est, own, half)
	o.snippets = append(o.snippets, d.taken(namedFileScore)...)
	if p.query == nil && others != nil {
		o.snippets = append(o.snippets, p.overview(others, p.files, room-int64(d.spent))...)
	}
	o.snippets = append(o.snippets, scaled(own, max(fillerScore, o.minScore))...)
	return o
}

// offerForNeed gives the task its share, and says where the rest stops being worth reading.
func (p *plan) offerForNeed(room, closing int64) (o retrieval) {
	task, taskRoom := p.query.inputSnippets(), room/4
	switch p.query.input.format {
	case diffFormat:
		o.snippets, o.minScore = p.review(p.candidates), minRelatedScore
		o.listTitle = func(int, int) string { return "Lines that may have to change too" }
		taskRoom = 2 * room / 3
		if pack(p.est, task, math.MaxInt32).spent < float64(room+closing) { // all of it, before any context
			taskRoom = room + closing
		}
	case logFormat:
		o.snippets, o.minScore, taskRoom = append(p.matches(p.candidates), p.callees()...), bestMatchScore/2, room/2
	default:
		o.snippets, o.minScore = p.matches(p.candidates), bestMatchScore*min(0.075, 300/float64(p.budget))
		if p.query.isLong() { // an issue's fix is less often at its best match
			o.minScore /= 400
		} else {
			o.snippets = append(o.snippets, p.calleesOfBest(p.files, o.snippets, o.minScore*0.9)...)
		}
	}
	o.notes = p.doubts()
	if p.isMiss && p.isReply {
		o.snippets = nil
	}
	if !p.hasNeed && strings.TrimSpace(joined(p.query.input.lines)) != p.title() {
		o.task = pack(p.est, task, taskRoom).snippets
		o.snippets = append(o.snippets, pack(p.est, task, room).taken(o.minScore)...)
	}
	return o
}

// excess returns about how many tokens the text is over a limit, or over its bytes.
func (p *plan) excess(limit int64) int64 {
	tokens := p.est.tokens(p.text)
	if p.maxBytes > 0 && len(p.text) > p.maxBytes {
		limit = min(limit, tokens*int64(p.maxBytes)/int64(len(p.text)))
	}
	return tokens - limit
}

// write renders a draft as the plan's text, with so many tokens for what is not shown.
func (p *plan) write(d *selection, o retrieval, closing int64) {
	p.masked = nil
	if p.query != nil && p.query.input.isMasked {
		p.masked = []string{"the need"}
	}
	for _, t := range d.sources {
		if t.isMasked && t.sha256 != "" {
			p.masked = append(p.masked, t.name)
		}
	}
	p.text = p.opening(d) + d.markdown()
	if p.query != nil {
		notes, rest := o.notes, ""
		if o.count != nil {
			notes = append([]string{o.count(d)}, notes...)
		}
		said := visible(strings.Join(filter(notes, func(note string) bool { return note != "" }), " "))
		for _, pointer := range d.pointers(o.snippets, o.minScore/20) {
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
func (p *plan) title() string { return visible(shorten(p.query.title, int(min(200, 40+p.budget/20)))) }

// opening returns the lines above the first heading.
func (p *plan) opening(d *selection) string {
	shown := filter(d.sources, func(t *source) bool { return t.sha256 != "" })
	whole := len(filter(shown, func(t *source) bool { return d.isWhole(t) && t.format != openingFormat }))
	all := len(p.files) + len(filter(p.before.entries, isUnmeasured))
	p.counts = fmt.Sprintf("%s whole, %s in part, %s left out", plural(whole, "file"),
		commas(len(shown)-whole), commas(all-len(shown)))
	about := p.counts + "."
	if p.query != nil {
		about = "Chosen for: " + p.title()
	}
	target := cmp.Or(map[string]string{".": "a project", "-": "standard input"}[p.before.Target], p.before.Target)
	return replyTitle + visible(shorten(target, 100)) + "\n" + about + "\n\n"
}

// doubts returns what a reader should know of how well the need was met.
func (p *plan) doubts() (sentences []string) {
	const lowConfidence = 0.3 // below it, the first file is wrong more often than right
	isMissing := func(t *term) bool { return t.inTitle != "" && !t.isFound && !isDigit(t.inTitle[0]) }
	if slices.ContainsFunc(p.query.terms, isMissing) { // generated and vendored code may have it
		waste := filter(p.files, func(f *file) bool { return !f.searched && !f.is(neverKept) })
		p.search(waste)
		for _, f := range waste {
			if slices.ContainsFunc(f.hits, func(h hit) bool { return isMissing(p.query.terms[h.term]) }) {
				p.forgetSecrets(f)
			}
			for _, h := range f.hits {
				p.query.terms[h.term].isFound = true
			}
		}
	}
	var missing []string
	for _, t := range filter(p.query.terms, isMissing) {
		missing = append(missing, t.inTitle)
	}
	l := p.query.lookup
	p.isMiss = !p.query.isOutput() && (len(p.ranked) == 0 || l.isSure() && (l.names == nil || missing != nil))
	if p.isMiss && missing == nil {
		missing = []string{p.title()}
	}
	if missing != nil {
		sentences = append(sentences, foundNowhere(missing), p.notSearched(true))
	}
	if p.isMiss && l != nil && l.isQuoted && len(p.ranked) > 0 { // a message has parts that vary
		sentences = append(sentences, "Without the quotes, its words are matched.")
	}
	isStale := func(f *file) bool { return f.change != nil && f.source != nil && !f.isApplied }
	if p.query.isOutput() && slices.ContainsFunc(p.files, isStale) {
		sentences = append(sentences, "The diff is not applied: the code above is not its new side.")
	}
	if len(p.ranked) > 1 && p.confidence() < lowConfidence && !p.query.isOutput() && !p.isMiss {
		sentences = append(sentences, "This choice of files is a guess: no one of them stands out.")
	}
	return sentences
}

// notSearched names the places that a search leaves out. What grep would leave out too
// is named only if it might explain why something was not found.
func (p *plan) notSearched(isMissing bool) string {
	locations := namesOf(p.before.entries, func(e *Entry) bool {
		isDependency := e.Skipped == skipDefaultDir && !strings.HasPrefix(e.base(), ".")
		mayBeTracked := isMissing && e.Skipped == skipIgnored && e.isDir &&
			!e.is(kindBuilt|kindVendor) && holdsFile(e.disk(), 1, isCode)
		return isUnmeasured(e) || e.Skipped == skipEncoding || isDependency || mayBeTracked
	})
	list := joinFirst(locations, 5)
	isIgnored := func(e *Entry) bool { return e.Skipped == skipIgnored && e.base() != ".git" }
	if isMissing && slices.ContainsFunc(p.before.entries, isIgnored) {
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

func namesOf(entries []*Entry, applies func(*Entry) bool) (names []string) {
	for _, e := range filter(entries, applies) {
		names = append(names, escape(e.Path))
	}
	return names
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

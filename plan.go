// A plan from end to end: scan, sift, rank, and then a list of files or a text.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"path"
	"slices"
	"strings"
)

// makePlan returns the plan so far along with the error that no file matches.
func makePlan(ctx context.Context, c scanConfig, asked planOptions) (*plan, error) {
	p := &plan{hasModel: c.Estimator != "", asked: asked}
	c.Estimator = cmp.Or(c.Estimator, EstimatorApprox)
	if c.MaxBytes == 0 { // source is searched whatever its size, and a notebook's is mostly outputs
		c.isUnlimited = func(e *Entry) bool {
			return isTarget(e) || isNotebook(e.Path) && e.Bytes < notebookSize || asked.text && asked.need != nil && e.is(kindCode)
		}
	}
	o, err := c.complete()
	if err != nil {
		return nil, err
	}
	p.planner = &planner{ctx: ctx, est: o.estimator(), budget: o.Budget, forText: asked.text, wantSHA: o.List, records: map[*Entry]*file{}}
	if asked.need != nil {
		p.need, err = readNeed(ctx, asked.need, p.est, o.Budget)
		if err != nil {
			return nil, fmt.Errorf("%s %w", asked.needName, err)
		}
	}
	c.Options, c.kinds, c.entryLimit, c.watch = o, allKinds, maxPlanEntries, p.watch
	c.stores, c.gitExcludes = otherStores, userExcludes
	if asked.text { // there are no totals, and each line is priced by itself
		c.Estimator, c.Budget = EstimatorChars, 0
	}
	if asked.text && p.need != nil {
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
	p.before, p.files = tally(o, found).judged(nil), p.recordsOf(found.entries)
	if err := p.pin(); err != nil {
		return nil, err
	}
	if p.need != nil && strings.ContainsAny(joined(p.need.task.lines), `./\0123456789`) { // or else it has no path or line
		p.markNamed(found.entries, p.files)
		p.followPlaces(p.files)
	}
	// A stream has been searched already, and cannot be again.
	if p.need != nil && p.need.isOutput() && !slices.ContainsFunc(p.files, func(f *file) bool { return f.searched }) {
		p.need.addTerms()
	}
	if asked.text {
		err = p.makeText()
	} else {
		err = p.makeList()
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
func (p *plan) rank() (fits bool) {
	rest, fits := p.sift()
	if p.need == nil {
		p.ranked = p.rankByTier(rest, fits)
	} else {
		p.ranked, p.candidates = p.rankByNeed(rest)
	}
	return fits
}

func (p *plan) makeList() error {
	fits := p.rank()
	if p.need != nil && p.ranked == nil {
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
			o.notes = append(o.notes, p.notSearched(false))
			p.noText = p.compose(func(int64, int64) offer { return o })
			return nil
		}
	}
	fits := p.rank()
	switch {
	case p.need == nil && sumTokens(p.ranked) == 0:
		return p.nothingToShow()
	case fits && p.composeWhole():
		return nil
	case p.need != nil && p.ranked == nil && !p.need.isOutput() && !p.asked.isReply:
		return p.noMatch()
	}
	p.noText = p.compose(func(room, closing int64) offer { return p.offer(room, closing) })
	return nil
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
		f.tier, f.tokens = tierOf(e), cmp.Or(f.tokens, e.Tokens)
		if p.forText && f.text == nil { // a notebook has no outputs there
			f.tokens = p.est.round(f.length * unit / 4)
		}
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

func (p *plan) noMatch() error {
	return fmt.Errorf("the need %q matches no file in %s. Use words from the code.%s", shorten(p.need.title, 200),
		p.before.Target, prefixed(" ", p.notSearched(true)))
}

// reportKept returns the report in which the files that went are excluded.
func (p *plan) reportKept(o Options) *Report {
	found := inventory{entries: slices.Clone(p.before.entries)}
	for i, e := range found.entries {
		if f := p.records[e]; f != nil && !f.isKept() {
			excluded := *e
			excluded.Skipped, excluded.origin = skipExcluded, &origin{f.step, f.lines, f.sha256}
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
	name := path.Base(e.Path)
	if !e.isDir || !slices.Contains(defaultSkips, name) || e.Skipped == skipExcluded || e.is(kindIgnored|kindCopy|kindBuilt) ||
		name == "node_modules" || name[0] == '.' {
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

// The corpus: the files of one search or plan, and the only way to their contents.

package main

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
)

// maxCorpusEntries is lower than a scan's limit, because a corpus keeps more about each file.
const maxCorpusEntries = 1_000_000

// A corpusConfig says which files to scan, and what to note while they are being read anyway.
// There is no index: it would have to be stored, and would go stale.
type corpusConfig struct {
	scanConfig          // with complete options
	keep       []string // patterns for the files that must stay whole

	countsTokens bool     // by the options' estimator; otherwise tokens are guessed, which is quicker
	terms        *termSet // to count in each file but noise; may be nil
	needles      []needle // to count in each file

	bestLines     func(f *file) lineChooser       // for a file that is too large to keep whole
	maxTokens     int64                           // a larger file is cut to its best lines too; 0 for no limit
	onStreamPiece func(piece []byte, isLast bool) // sees standard input, which cannot be read again; may be nil
}

// A corpus is the result of a scan. Its files do not change. Its methods cache what they read.
type corpus struct {
	ctx      context.Context
	config   corpusConfig
	est      Estimator
	report   *Report     // of everything that was scanned
	files    []*file     // that may be loaded, in the order of the scan
	withheld []exclusion // the other counted files

	mu         sync.Mutex
	sources    map[*file]*source
	tokens     map[*source]int64
	hasSecret  map[*file]bool // for the files that have been checked
	hasChanged map[*file]bool // since the scan
}

func scanCorpus(ctx context.Context, config corpusConfig) (*corpus, error) {
	c := &corpus{ctx: ctx, config: config, est: config.estimator(),
		sources: map[*file]*source{}, tokens: map[*source]int64{},
		hasSecret: map[*file]bool{}, hasChanged: map[*file]bool{}}
	byEntry := map[*Entry]*file{}
	s := config.scanConfig
	s.entryLimit = maxCorpusEntries
	s.watch = func(e *Entry) func(*input) {
		f := &file{Entry: e, depth: strings.Count(e.relPath(), "/"), isSecret: isSecretFile(e), isNamed: e.target.isFile}
		c.mu.Lock()
		defer c.mu.Unlock()
		byEntry[e] = f
		return c.chunkHandler(f)
	}
	if !config.countsTokens {
		s.Estimator, s.Budget = EstimatorChars, 0
	}
	found, err := scan(ctx, s)
	if err != nil {
		return nil, err
	}
	c.report = tally(config.Options, found).withVerdict(nil)
	files := c.categorize(found.entries, byEntry)
	markCopiesOfSecrets(found.entries, files)
	if err := markKept(config.keep, c.report, byEntry); err != nil {
		return nil, err
	}
	for _, f := range files {
		if reason := withholdReason(f); reason != "" {
			c.withheld = append(c.withheld, exclusion{f, reason})
		} else {
			c.files = append(c.files, f)
		}
	}
	return c, nil
}

// chunkHandler returns the callback that receives each chunk of a file during the scan. A secret file is
// never searched, because a match would confirm a guess at its contents.
func (c *corpus) chunkHandler(f *file) func(*input) {
	terms, isStream := c.config.terms, f.target.isStdin
	f.termsAreCounted = terms != nil && !f.is(noiseKinds)
	var stream *sourceReader
	size := chunkSize / 2 // a piece that is only searched stays in the processor's cache
	if isStream {
		stream, size = c.newReader(f), pieceSize
	}
	wantsSHA := c.config.List || isStream // a list has every hash, and a stream cannot be read again for its hash
	return f.chunkHandler(f.Path, wantsSHA, size, func(piece []byte, isLast bool) {
		if isStream {
			stream.add(piece, isLast)
			if c.config.onStreamPiece != nil {
				c.config.onStreamPiece(piece, isLast)
			}
			if isLast {
				c.remember(f, stream.source, f.digest)
			}
		}
		piece = searchableText(f, piece)
		f.textSize += int64(len(piece))
		if f.termsAreCounted && !f.isSecret {
			f.hits = terms.addHits(f.hits, piece)
		}
		if !f.isSecret {
			f.needleMatches = occurrences(f.needleMatches, c.config.needles, piece)
		}
	})
}

// searchableText reduces a notebook to its cells. It also drops colour codes, which would run
// into the words after them.
func searchableText(f *file, piece []byte) []byte {
	if isNotebook(f.Path) {
		piece, _ = cellsOf(piece)
	}
	if !f.is(kindCode) && bytes.IndexByte(piece, '\x1b') >= 0 {
		return []byte(stripANSI(string(piece)))
	}
	return piece
}

// categorize returns the files of the counted entries, each with its category and its tokens.
// If the README is a link, the file that it leads to counts as the README.
func (c *corpus) categorize(entries []*Entry, byEntry map[*Entry]*file) (files []*file) {
	dominant, linkedReadme := mainCategory(entries), ""
	if link := firstMatch(entries, func(e *Entry) bool { return e.Skipped == skipSymlink && isReadme(e) }); link != nil {
		to, _ := os.Readlink(link.diskPath()) // in a monorepo, the README of the main package
		linkedReadme = path.Join(path.Dir(link.Path), to)
	}
	for _, e := range filter(entries, (*Entry).isCounted) {
		f := byEntry[e]
		if e.Path == linkedReadme {
			e.kinds |= kindGuide
		}
		f.category, f.tokens = e.category(), e.Tokens
		if f.category == dominant {
			f.category = sourceCategory
		}
		if !c.config.countsTokens && isNotebook(f.Path) { // a reply shows none of its outputs
			f.tokens = f.textSize / 3
		}
		files = append(files, f)
	}
	return files
}

// load returns the masked contents of some files, in their order. It leaves out a file that is
// withheld, or that can no longer be read.
func (c *corpus) load(files ...*file) (loaded []loadedFile) {
	unread := filter(files, func(f *file) bool { return c.sourceOf(f) == nil })
	inParallel(c.ctx, 0, unread, func(f *file) {
		var now digest
		r := c.newReader(f)
		if !c.reread(f, now.chunkHandler(f.Path, true, pieceSize, r.add)) {
			return
		}
		if c.config.maxTokens > 0 && f.tokens > c.config.maxTokens {
			r.keepBestLines()
		}
		c.remember(f, r.source, now)
	})
	for _, f := range files {
		if s := c.sourceOf(f); s != nil {
			loaded = append(loaded, loadedFile{f, s})
		}
	}
	return loaded
}

func (c *corpus) newReader(f *file) *sourceReader {
	budget := c.config.Budget
	r := &sourceReader{
		source:    &source{path: reportedPath(f.Entry)},
		name:      f.Path,
		masker:    newMasker(f.Path, f.kinds, f.isSecret),
		bestLines: c.config.bestLines(f),
		fits: func(body string) bool { // the size alone rejects a long text, as tokens average under 16 bytes
			return int64(len(body))/16 <= budget && c.est.tokens(body) <= aimFor(budget)-headingTokens
		},
	}
	if f.target.isFile {
		r.from = fromUser
	}
	return r
}

// reportedPath spells a path for a reply. Even a file's name may hold a key.
func reportedPath(e *Entry) string { return maskSecrets(escape(e.Path)) }

// remember caches a source, and notes whether its file has changed since the scan.
func (c *corpus) remember(f *file, s *source, now digest) {
	s.sha256 = now.sha256
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sources[f], c.hasSecret[f] = s, s.holdsSecret
	c.hasChanged[f] = c.hasChanged[f] || now.fingerprint != f.fingerprint
}

// tokensIn counts a source that is complete.
func (c *corpus) tokensIn(s *source) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, isCounted := c.tokens[s]; !isCounted {
		c.tokens[s] = c.est.tokens(joined(s.lines))
	}
	return c.tokens[s]
}

// sourceOf returns nil for a file that has not been loaded.
func (c *corpus) sourceOf(f *file) *source {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sources[f]
}

// reread passes each chunk of a file to use, and reports whether it reached the file's end. Every read after
// the scan goes through here, so this is where a withheld file is refused.
func (c *corpus) reread(f *file, use func(*input)) bool {
	if withholdReason(f) != "" || f.target.isStdin {
		return false
	}
	opened, err := f.open()
	if err == nil {
		defer opened.Close()
		err = eachTextChunk(opened, func(in *input) error {
			if in.size > 2*f.Bytes+chunkSize { // it may have become endless
				return errChanged
			}
			use(in)
			return c.ctx.Err()
		})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hasChanged[f] = c.hasChanged[f] || err != nil
	return err == nil
}

// holdsSecret reports whether a file is secret, or has a secret in it. It is quicker than load.
func (c *corpus) holdsSecret(f *file) bool {
	c.mu.Lock()
	holds, isChecked := c.hasSecret[f]
	c.mu.Unlock()
	if isChecked || f.isSecret {
		return holds || f.isSecret
	}
	var now digest
	m := newMasker(f.Path, f.kinds, false)
	c.reread(f, now.chunkHandler(f.Path, false, pieceSize, func(piece []byte, _ bool) {
		text := string(piece)
		holds = holds || m.mask(text) != text
	}))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hasSecret[f] = holds
	c.hasChanged[f] = c.hasChanged[f] || now.fingerprint != f.fingerprint
	return holds
}

// hitsIn returns each file's hits of some terms. It reads the files that the scan did not
// search for these terms. A hit may lie inside a secret, so check it with maskedHits before a
// reply depends on it.
func (c *corpus) hitsIn(files []*file, terms *termSet) [][]hit {
	hits, scanned := make([][]hit, len(files)), terms.indexesIn(c.config.terms)
	inParallel(c.ctx, 0, indexesOf(files), func(i int) {
		switch f := files[i]; {
		case f.isSecret:
		case f.termsAreCounted && terms == c.config.terms:
			hits[i] = f.hits
		case f.termsAreCounted && scanned != nil:
			hits[i] = renumbered(f.hits, scanned)
		case f.target.isStdin:
			hits[i] = maskedHits(c.sourceOf(f), terms)
		default:
			c.reread(f, inPieces(f.Path, pieceSize, func(piece []byte, _ bool) {
				hits[i] = terms.addHits(hits[i], searchableText(f, piece))
			}))
		}
	})
	return hits
}

// maskedHits returns the hits in what a reply could show of a source.
func maskedHits(s *source, terms *termSet) []hit {
	return terms.addHits(nil, []byte(strings.ReplaceAll(joined(s.lines), maskMark, " ")))
}

// filesWith returns the files in which the scan saw any of some needles, by their priority.
func (c *corpus) filesWith(needles ...needle) []*file {
	files := filter(c.files, func(f *file) bool { return f.needleMatches != nil && f.linesWith(needles...) > 0 })
	return bestFirst(files, func(f *file) priority { return -f.priority() })
}

// filesDefining reads some files, and returns those in which a line looks like the definition of a name.
func (c *corpus) filesDefining(files []*file, names []string) (defining []*file) {
	needles, found := mapped(names, asWord), make([]map[needle]occurrence, len(files))
	inParallel(c.ctx, 0, indexesOf(files), func(i int) {
		if !files[i].isSecret {
			c.reread(files[i], func(in *input) { found[i] = occurrences(found[i], needles, in.text) })
		}
	})
	for i, f := range files {
		if slices.ContainsFunc(needles, func(n needle) bool { return found[i][n].isDefined }) {
			defining = append(defining, f)
		}
	}
	return defining
}

const ruleChanged = "changed-file"

// changedFiles returns a finding for each file that was not the same when it was read again.
func (c *corpus) changedFiles() (findings []Finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.files {
		if c.hasChanged[f] {
			findings = append(findings, Finding{
				Rule:         ruleChanged,
				Severity:     "medium",
				File:         escape(f.Path),
				Message:      "changed or vanished between two reads, so its figures may be out of date",
				isIncomplete: true,
			})
		}
	}
	return findings
}

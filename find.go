// Find: from a query and some paths to a Result.
//
//	query + corpus -> one retriever -> snippets -> packed to the budget -> Result

package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
)

// FindOptions say what to find, and where. The zero value gives an overview of the current
// directory in 4,000 tokens.
type FindOptions struct {
	// Options choose the files, the budget and the model. The budget is 4,000 if it is zero, and with
	// neither Model nor Estimator tokens are counted as GPT counts them. Limits, Depth, Top and
	// List have no effect.
	Options

	// Query is a name, a "quoted text", a location such as cart.py:88, a question, an issue,
	// a build's log or a diff. With no query, the result is an overview.
	Query string
	// QueryReader is read in place of Query if it is not nil. It may be of any size. The result
	// then repeats the query's most important lines, so that it can stand alone as a prompt.
	QueryReader io.Reader
	// Keep has gitignore patterns for files that are shown whole, whatever the query. A pattern
	// without wildcards can also bring back a file that git ignores.
	Keep []string

	_ struct{} // so that a later release can add fields
}

// Find searches o.Paths for o.Query. Finding nothing is a result, and no error. Secrets are masked,
// and files that git ignores are left out. Inside a repository Find runs "git config" to learn which
// files those are. Calls share nothing, and may run at the same time.
func Find(ctx context.Context, o FindOptions) (*Result, error) {
	req := findRequest{scanConfig: scanConfig{Options: o.Options, keepsPaths: true}, keep: o.Keep}
	req.Budget = cmp.Or(req.Budget, defaultFindBudget)
	req.query = queryInput{reader: o.QueryReader, name: "the query", echoInReply: true}
	if o.QueryReader == nil && o.Query != "" {
		req.query = queryInput{reader: strings.NewReader(o.Query), name: "the query"}
	}
	result, _, err := find(ctx, req)
	return result, err
}

// A findRequest is FindOptions together with what only the command line and the MCP server set.
type findRequest struct {
	scanConfig
	query    queryInput
	keep     []string
	maxBytes int // of the Markdown; 0 for no limit
	// note ends every reply, and noteIfNotFound ends a reply that lacks a definition or any match.
	note, noteIfNotFound string
}

// find is the whole pipeline. It also returns the corpus, if the scan succeeded, so that a front
// end can warn about its files.
func find(ctx context.Context, req findRequest) (*Result, *corpus, error) {
	config, err := searchConfig(ctx, req.scanConfig)
	if err != nil {
		return nil, nil, err
	}
	q, err := req.query.read(ctx, config.Options)
	if err != nil {
		return nil, nil, err
	}
	c, err := scanCorpus(ctx, findCorpusConfig(config, q, req))
	if err != nil {
		return nil, nil, err
	}
	result, err := answerQuery(c, q, req)
	if ctx.Err() != nil { // a stage that is cancelled returns only a part of its work
		return nil, c, context.Cause(ctx)
	}
	return result, c, err
}

// findCorpusConfig says what the scan has to read and to count for a query.
func findCorpusConfig(s scanConfig, q *query, req findRequest) corpusConfig {
	config := corpusConfig{scanConfig: s, keep: req.keep, needles: q.needles()}
	config.List = false
	config.Gitignore = s.Gitignore || len(req.keep) == 0 // only --keep can bring an ignored file back
	config.entersSkipped = func(e *Entry) bool { return s.entersSkipped != nil && s.entersSkipped(e) || mayBeSource(e) }
	config.bestLines = bestLinesFor(q, s.estimator(), keptOfHugeText(s.Budget))
	if q.kind == noQuery {
		config.maxTokens = maxOverviewFileBudgets * s.Budget
	} else if s.hasNoSizeLimit != nil { // source is searched whatever its size
		config.hasNoSizeLimit = func(e *Entry) bool { return s.hasNoSizeLimit(e) || e.is(kindCode) }
	}
	if locations := q.onlyLocations(); locations != nil && len(req.keep) == 0 {
		config.chooseFiles = func(entries []*Entry) []*Entry { return entriesToRead(entries, locations) }
	}
	if q.isOrHas(questionQuery) { // the terms of a log or a diff are chosen after the scan, and the other kinds need none
		config.terms = q.terms
	}
	return config
}

// answerQuery retrieves the snippets for a query, and fits them into a reply.
func answerQuery(c *corpus, q *query, req findRequest) (*Result, error) {
	q = withReports(c, q)
	frame := newReplyFrame(c, q, req.maxBytes)
	frame.note = req.note
	frame.budget.content -= c.est.tokens(req.note)
	kept := filter(c.files, func(f *file) bool { return f.mustStayWhole })
	if q.kind == noQuery {
		return showTree(c, frame, kept)
	}
	if passed := passedResult(frame, q); passed != nil && kept == nil {
		return passed, nil
	}
	frame.budget.content -= replyCost(c, kept)
	found := withoutNamesakes(c, q, retrieve(c, q, frame.budget))
	isAllInTitle := strings.TrimSpace(joined(q.input.lines)) == frame.title
	if req.query.echoInReply && !found.isExact && !isAllInTitle {
		found = withQueryText(found, q, frame.budget, queryBudget(q, frame.budget))
	}
	found.required = wholeFiles(c.load(kept...))
	if found.isMiss || found.lacksDefinition {
		found.notes = append(found.notes, req.noteIfNotFound)
	}
	return fitReply(c.ctx, frame, found)
}

// retrieve calls the retriever for the query's kind.
func retrieve(c *corpus, q *query, b replyBudget) retrieval {
	switch q.kind {
	case locationsQuery:
		found, _ := findLocations(c, q.locations)
		return found
	case textQuery:
		return findText(c, q, b)
	case logQuery:
		return findForLog(c, q, b)
	case diffQuery:
		return findForDiff(c, q, b)
	case severalQueries:
		return findSeveral(c, q, b)
	}
	// Only the tree can tell whether a few words are a file's name, names in the code, or a message.
	if found, ok := findLocations(c, q.locations); ok {
		return found
	}
	if found, ok := findNames(c, q, b); ok {
		return found
	}
	if found, ok := findUnquotedText(c, q, b); ok {
		return found
	}
	return findForQuestion(c, q, b)
}

// findSeveral answers each part of a query, unless the tree has the whole line as it is typed.
func findSeveral(c *corpus, q *query, b replyBudget) retrieval {
	if found, ok := findUnquotedText(c, q, b); ok {
		return found
	}
	if found, ok := findLocations(c, q.locations); ok { // a path with blanks
		return found
	}
	var parts []retrieval
	b.numParts = len(filter(q.parts, func(part *query) bool { return !part.piece.isInSentence }))
	for _, part := range q.parts {
		var found retrieval
		if part.piece.isInSentence && part.kind != textQuery {
			found, _ = findLocations(c, part.locations)
		} else {
			found = retrieve(c, part, b)
		}
		if !part.piece.isInSentence || isWorthItsTokens(found, b) {
			parts = append(parts, found)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return combine(parts, b)
}

// queryBudget returns the tokens that a reply may spend on repeating the query.
func queryBudget(q *query, b replyBudget) int64 {
	switch q.kind {
	case diffQuery:
		return diffBudget(q, b)
	case logQuery:
		return shareOf(b.content, logShare)
	}
	return shareOf(b.content, issueShare)
}

// showTree handles an empty query. It shows every file if they all fit, and otherwise an overview.
func showTree(c *corpus, frame replyFrame, kept []*file) (*Result, error) {
	fits := func(s shortlist) bool { return replyCost(c, s.files) <= s.limit(frame.budget.total) }
	rest := dropNoise(c.files, nil, fits)
	if !fits(rest) {
		rest = dropDuplicates(rest, nil)
	}
	if sumTokens(rest.files) == 0 {
		return nil, nothingToShow(c)
	}
	if fits(rest) {
		everything := retrieval{required: wholeFiles(c.load(importance{}.rank(rest.files)...))}
		whole := frame
		whole.budget.content = 0 // every file is required, so nothing more is to be packed
		// With their headings the files may not fit after all, and then the overview follows.
		if result, err := fitReply(c.ctx, whole, everything); err == nil {
			return result, nil
		}
	}
	frame.budget.content -= replyCost(c, kept)
	found := findOverview(c, rest.files, frame.budget)
	found.required = wholeFiles(c.load(kept...))
	return fitReply(c.ctx, frame, found)
}

// nothingToShow is an error, so that empty piped input cannot look like a build that passed.
func nothingToShow(c *corpus) error {
	why := "the input is empty"
	if c.withheld != nil {
		why = escape(c.withheld[0].file.Path) + " is left out among the " + c.withheld[0].reason
	} else if e := firstMatch(c.report.entries, func(e *Entry) bool { return !e.isCounted() && e.base() != ".git" }); e != nil {
		why = escape(e.Path) + " is skipped as " + e.Skipped
	}
	return errors.New("there is no text to show: " + why)
}

// newReplyFrame sets aside the tokens for a reply's opening lines and for its closing section.
func newReplyFrame(c *corpus, q *query, maxBytes int) replyFrame {
	total := c.config.Budget
	frame := replyFrame{
		target:         c.report.Target,
		title:          escapeControls(shorten(q.title, titleLength(total))),
		numFiles:       len(c.files) + len(c.withheld) + len(filter(c.report.entries, isUnmeasured)),
		skipped:        skippedPaths(c),
		isForLogOrDiff: q.isLogOrDiff(),
	}
	opening := replyOpening(frame.target, frame.title, summaryOf(&selection{}, frame.numFiles))
	frame.budget = replyBudget{est: c.est, total: total, content: aimFor(total) - c.est.tokens(opening), maxBytes: maxBytes}
	if q.kind != noQuery {
		frame.budget.notShown = min(shareOf(frame.budget.content, notShownShare), maxNotShownTokens)
		frame.budget.content -= frame.budget.notShown
	}
	return frame
}

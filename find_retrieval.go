// What a retriever is given, and what it returns.

package main

import "strings"

// A replyBudget is how a reply's tokens are divided.
type replyBudget struct {
	est      Estimator
	total    int64 // the budget that was asked for
	content  int64 // for what the retriever finds
	notShown int64 // for the closing section
	maxBytes int   // of the Markdown; 0 for no limit
	numParts int   // of several queries that share the budget; 0 for a single query
}

// scale returns how many times the default budget this budget is, and at least 1.
func (b replyBudget) scale() int { return int(min(max(b.total/defaultFindBudget, 1), 1000)) }

// maxUses returns how many lines of source may be listed for one name or text.
func (b replyBudget) maxUses() int {
	if b.numParts > 1 {
		return maxUsesOfOnePart * b.scale()
	}
	return maxUsesInSource * b.scale()
}

// A retrieval is everything that a reply could hold.
type retrieval struct {
	required []snippet // whole files that must be shown
	query    []snippet // lines of the query itself, which come next
	snippets []snippet
	minScore float64 // a snippet that scores less is not shown, but may be pointed at

	matches         []fileMatches // of an exact search, so that the lines which are not shown can be counted
	notes           []string
	isExact         bool // it answers a name, a text or a location, and does not rank by words
	isMiss          bool // nothing matches the query
	lacksDefinition bool // of some name that was asked for
	// groupsByFile is set if a file's ranges stand together in line order, and not each by its score.
	groupsByFile bool
	// reportsSkipped is set if the reply has to say what was not searched.
	reportsSkipped bool
}

func (r retrieval) worthShowing() []snippet {
	return filter(r.snippets, func(s snippet) bool { return s.score >= r.minScore })
}

// fileMatches are the lines of one file that match an exact search.
type fileMatches struct {
	file     *file
	source   *source // nil if the file was not loaded
	indexes  []int   // of the matching lines that the source holds
	numLines int     // that match in the whole file
}

// miss returns the retrieval for a query that matches nothing.
func miss(notes ...string) retrieval {
	return retrieval{notes: notes, isExact: true, isMiss: true, reportsSkipped: true}
}

func foundNowhere(words ...string) string {
	return "Found nowhere: " + strings.Join(first(words, 5), ", ") + "."
}

// The inputs that find and plan have in common: the options of their scan, and the query.

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
)

// searchConfig completes the options for a scan that follows the user's git settings. It starts
// git at once, so that git runs while the query is being read.
func searchConfig(ctx context.Context, c scanConfig) (scanConfig, error) {
	c = withGitConfig(ctx, c)
	if c.Model == "" {
		c.Estimator = cmp.Or(c.Estimator, EstimatorApprox)
	}
	if c.MaxBytes == 0 { // a notebook's size is mostly its outputs
		c.hasNoSizeLimit = func(e *Entry) bool { return isTarget(e) || isNotebook(e.Path) && e.Bytes < notebookSize }
	}
	var err error
	c.Options, err = c.withDefaults()
	return c, err
}

// A queryInput is a query that has not been read yet.
type queryInput struct {
	reader      io.Reader // nil if there is no query
	name        string    // what an error calls it, such as --need-from "issue.txt"
	echoInReply bool      // a reply repeats it, because the reply's reader has not seen it
}

func (in queryInput) read(ctx context.Context, o Options) (*query, error) {
	q, err := readQuery(ctx, in.reader, keepWithin(o.estimator(), keptOfHugeText(o.Budget)+maxFailureTokens, querySnippets))
	if err != nil {
		return nil, fmt.Errorf("%s %w", in.name, err)
	}
	return q, nil
}

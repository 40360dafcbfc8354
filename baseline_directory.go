// Measures a directory, such as a checkout of an earlier commit, as a baseline.

package main

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// excludeFromScan excludes a file or a directory from the scan, if it lies below a scanned path.
func excludeFromScan(o *Options, name string) {
	completed, _ := o.withDefaults()
	for _, dir := range completed.Paths {
		relative, err := filepath.Rel(realPath(dir), realPath(name))
		if err != nil || relative == "." || !filepath.IsLocal(relative) {
			continue
		}
		if len(o.Paths) > 1 {
			relative = dirPrefix(dir) + relative
		}
		o.Exclude = append(slices.Clip(o.Exclude), quotePattern(path.Join("/", filepath.ToSlash(relative))))
	}
}

// baselineRoot returns the root of the checkout that holds a baseline directory.
//
// A copy without a .git, such as the output of git archive, may lie inside the target's repository.
// That repository is not the copy's root. The root is then taken to be as far above dir as the
// target's root is above the target.
func baselineRoot(dir, target string) string {
	dir, target = realPath(dir), realPath(target)
	root, targetRoot := repositoryTop(dir), repositoryTop(target)
	if root != targetRoot {
		return root
	}
	return strings.TrimSuffix(dir, target[len(targetRoot):])
}

// measureBaseline scans a directory with the same options as the target. A limit that cannot be
// checked in that directory is left out without an error, since only the target has to meet it.
func measureBaseline(ctx context.Context, c scanConfig, dir string) (*Report, error) {
	limits, target := c.Limits, c.onlyPath()
	c.Paths, c.checkoutTop = []string{dir}, baselineRoot(dir, target)
	excludeFromScan(&c.Options, target)
	c.Limits = nil
	c.List = false
	r, err := measure(ctx, c)
	if err != nil {
		return nil, err
	}
	o, _ := c.withDefaults()
	counter := newLimitCounter(o, r)
	for _, limit := range limits {
		counted, err := counter.tally(ctx, limit)
		if err == nil {
			r.Limits = append(r.Limits, counted)
		}
	}
	return r, nil
}

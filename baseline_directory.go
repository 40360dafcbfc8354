// Measures a directory as a baseline.

package main

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// leaveOutOf excludes a file or a directory from the scan of any path that holds it.
func (o *Options) leaveOutOf(name string) {
	all, _ := o.complete()
	for _, dir := range all.Paths {
		way, err := filepath.Rel(realPath(dir), realPath(name))
		if err != nil || way == "." || !filepath.IsLocal(way) {
			continue
		}
		if len(o.Paths) > 1 {
			way = dirPrefix(dir) + way
		}
		o.Exclude = append(slices.Clip(o.Exclude), quotePattern(path.Join("/", filepath.ToSlash(way))))
	}
}

// baselineTop returns the top of a baseline's checkout. An export that lies in the
// target's repository has no .git to show it, and must not take today's for its own.
func baselineTop(dir, target string) string {
	dir, target = realPath(dir), realPath(target)
	top, today := repositoryTop(dir), repositoryTop(target)
	if top != today {
		return top
	}
	return strings.TrimSuffix(dir, target[len(today):])
}

// measureBaseline scans a directory as the target was. A limit that cannot be
// checked there is no error, since it is the target that is being judged.
func measureBaseline(ctx context.Context, c scanConfig, dir string) (*Report, error) {
	limits, target := c.Limits, c.onlyPath()
	c.Paths, c.top = []string{dir}, baselineTop(dir, target)
	c.leaveOutOf(target)
	c.Limits = nil
	c.List = false
	r, err := measure(ctx, c)
	if err != nil {
		return nil, err
	}
	o, _ := c.complete()
	counter := newLimitCounter(o, r)
	for _, asked := range limits {
		if l, err := counter.tally(ctx, asked); err == nil {
			r.Limits = append(r.Limits, l)
		}
	}
	return r, nil
}

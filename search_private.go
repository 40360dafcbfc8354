// Which files of a scan are withheld, and which of them the user has asked for all the same.

package main

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
)

// withholdReason returns why a file's contents may never be loaded, or "".
func withholdReason(f *file) string {
	switch {
	case f.isPinned():
		return ""
	case f.isSecret:
		return likelySecret
	case f.is(alwaysDropped):
		return noiseCategoryOf(f.kinds).what
	}
	return ""
}

// markCopiesOfSecrets marks the files that have the same bytes as a file that is secret by
// name, even if the options leave that secret file out of the scan.
func markCopiesOfSecrets(entries []*Entry, files []*file) {
	const shortest = 16 // bytes; shorter files are equal by chance
	isSecret := map[uint64]bool{}
	for _, f := range files {
		if f.isSecret {
			isSecret[f.fingerprint] = f.Bytes >= shortest
		}
	}
	for _, e := range entries {
		if (e.Skipped == skipExcluded || e.Skipped == skipIgnored) && !e.isDir && isSecretFile(e) {
			if text, err := readText(e.diskPath()); err == nil {
				isSecret[maphash.String(fingerprintSeed, text)] = len(text) >= shortest
			}
		}
	}
	for _, f := range files {
		if isSecret[f.fingerprint] && !containsAny(f.base(), "example", "sample") { // a template is no secret
			f.isSecret, f.hits, f.needleMatches = true, nil, nil
		}
	}
}

// markKept marks the files that the --keep patterns match. A secret or ignored file is kept only
// by its own name. The exception is a directory that git ignores whole: naming it keeps its files.
func markKept(patterns []string, r *Report, files map[*Entry]*file) error {
	all := userPatterns(patterns...)
	for _, pattern := range patterns {
		pattern, isNegated := strings.CutPrefix(pattern, "!")
		own := userPatterns(pattern)
		matches := filter(r.entries, func(e *Entry) bool { return e.isCoveredBy(own) })
		counted := filter(matches, (*Entry).isCounted)
		switch {
		case matches == nil:
			return fmt.Errorf("the keep pattern %q matches nothing in %s", pattern, r.Target)
		case isNegated:
			continue
		case counted == nil:
			return fmt.Errorf("the keep pattern %q matches no counted file: %s is skipped as %s",
				pattern, escape(matches[0].Path), matches[0].Skipped)
		}
		isLiteral := own.first.isLiteral()
		namesIgnoredDir := isLiteral && !slices.ContainsFunc(counted, func(e *Entry) bool { return !e.is(alwaysDropped) })
		for _, e := range filter(matches, func(e *Entry) bool { return e.isCoveredBy(all) }) {
			f, isNamed := files[e], isLiteral && own.matches(e.Path, e.target.outerLength, false)
			isPrivate := e.is(alwaysDropped) && !namesIgnoredDir || e.isCounted() && f.isSecret
			switch {
			case isPrivate && !isNamed && !e.target.isFile:
			case isUnmeasured(e):
				return fmt.Errorf("the keep pattern %q cannot be met: %s is skipped as %s", pattern, escape(e.Path), e.Skipped)
			case e.isCounted():
				f.mustStayWhole, f.isNamed = true, f.isNamed || isNamed
			}
		}
	}
	return nil
}

// The flags of a gate: limits, a baseline, and growth.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const maxLimits = 10_000

func addLimit(r *request, v string) error {
	i := strings.LastIndexByte(v, '=')
	if i <= 0 {
		return errors.New("is not PATTERN=N, such as docs/=50k")
	}
	n, err := parseCount(v[i+1:])
	if err != nil {
		return fmt.Errorf("has a limit that %w", err)
	}
	if len(r.Limits) == maxLimits {
		return fmt.Errorf("is over the limit of %s limits", commas(maxLimits))
	}
	r.Limits = append(r.Limits, Limit{Pattern: r.asPattern(v[:i]), BudgetTokens: n})
	return nil
}

// limitLine drops the spaces around the sign, and a comment after the number.
var limitLine = lazyRegexp(`^(.*?\S)[\s\pZ]*=[\s\pZ]*([\d.,_]+[kKmM]?)(?:[\s\pZ]+#.*)?$`)

func addLimitsFrom(r *request, name string) error {
	text, err := readText(name)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	return r.addLimitLines(text)
}

func (r *request) addLimitLines(text string) error {
	before := len(r.Limits)
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text),
		"\n") {
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if line == "" || line[0] == '#' {
			continue
		}
		if err := addLimit(r, limitLine().ReplaceAllString(line, "$1=$2")); err != nil {
			return fmt.Errorf("has a bad line %d: %q %w", i+1, shorten(line, 60), err)
		}
	}
	if len(r.Limits) == before {
		return errors.New("holds no limit")
	}
	return nil
}

var percentSyntax = lazyRegexp(`^(\d{1,9}(?:\.\d{1,2})?) ?%$`)

func setMaxGrowth(r *request, v string) error {
	r.maxGrowth = &growth{}
	v = strings.TrimSpace(v)
	var err error
	if m := percentSyntax().FindStringSubmatch(v); m != nil {
		r.maxGrowth.basisPoints, _ = strconv.ParseFloat(m[1]+"e2", 64)
	} else if v != "0" {
		r.maxGrowth.tokens, err = parseCount(v)
	}
	if err != nil {
		return errors.New("is not a number of tokens or a percentage, such as 0, 2k or 2.5%")
	}
	return nil
}

// checkBaseline refuses a comparison of unlike things, which could pass by accident.
func (r *request) checkBaseline() error {
	target := cmp.Or(strings.Join(r.Paths, ""), ".")
	switch {
	case r.baseline == "" && r.maxGrowth != nil:
		return errors.New("--max-growth needs a --baseline to compare with")
	case r.baseline == "-" && slices.Contains(r.Paths, "-"):
		return errors.New("--baseline - cannot go with the path -: there is only one standard input")
	case r.baseline == "" || !isDir(r.baseline):
		return nil
	case len(r.Paths) > 1 || target == "-" || exists(target) && !isDir(target):
		return errors.New("a directory as --baseline stands for one directory as the path; " +
			"for others, save a report with --json --list")
	}
	here, there := realPath(target), realPath(r.baseline)
	if inner, err := filepath.Rel(repositoryTop(here), here); err == nil && inner != "." &&
		exists(filepath.Join(there, ".git")) && isDir(filepath.Join(there, inner)) {
		return fmt.Errorf("--baseline is a whole checkout, and the path is only %s of one: use --baseline %s",
			escape(inner), shellWords(filepath.Join(r.baseline, inner)))
	}
	return nil
}

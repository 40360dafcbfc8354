// A request, and how the value of each flag is read into it.

package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A request is what a command line or a tool call asks for.
type request struct {
	scanConfig
	command string // its name
	session sessionOptions
	view    view

	terminal *terminal // nil unless the command line writes to one

	query     queryInput
	queryFile string // from which the query is still to be read; "-" for standard input
	keep      []string

	help          string // help or the version to print, in place of running a command
	format        string // "" for the front end's default
	emit          string
	strict        bool
	typedExcludes []string // given as flags, and so warned of if they match nothing
	baseline      string
	maxGrowth     *growthLimit
	maxChars      int
}

// Each of these methods takes a flag's value. Its error is worded to follow the flag and the value
// in a sentence.

func (r *request) setModel(v string) error {
	_, err := estimatorFor(v)
	if err == nil {
		r.Model = v
	}
	return err
}

// setAgentsModel accepts any name, because the tool asks an agent for its own model.
func (r *request) setAgentsModel(name string) error {
	if r.setModel(name) != nil {
		r.Model = "gpt"
		r.view.note = fmt.Sprintf("No estimator is made for the model %q, so this is by %s.", shorten(name, 60), EstimatorApprox)
	}
	return nil
}

func (r *request) setEstimator(v string) error {
	r.Estimator = v
	return checkChoice(v, estimatorNames()...)
}

func (r *request) setScale(v string) error {
	r.Scale, _ = strconv.ParseFloat(strings.TrimSpace(v), 64)
	if !isScale(r.Scale) {
		return errors.New("is not a number from 0.1 to 10")
	}
	return nil
}

func (r *request) setQuery(v string) error {
	r.query.reader, r.query.name = strings.NewReader(v), "the query"
	return nil
}

func (r *request) setEmit(v string) error {
	r.emit = v
	return checkChoice(v, "text", "files", "ignore")
}

func (r *request) setFormat(v string) error {
	if r.format != "" && r.format != v {
		return errors.New("cannot go with the format " + r.format)
	}
	r.format = v
	return checkChoice(v, "text", "json", "markdown")
}

func (r *request) setTimeout(v string) (err error) {
	if _, err := strconv.ParseFloat(v, 64); err == nil {
		v += "s"
	}
	r.session.timeout, err = time.ParseDuration(v)
	if err != nil || r.session.timeout <= 0 {
		return errors.New("is not a time such as 20s or 2m")
	}
	return nil
}

func (r *request) setMaxChars(v string) error {
	n, err := parseCount(v)
	r.maxChars = int(min(n, 1<<30))
	if err == nil && n < 4000 {
		return errors.New("is too low: a report needs 4000")
	}
	return err
}

func (r *request) addConnect(v string) error {
	for name := range strings.SplitSeq(v, ",") {
		r.session.connect = append(r.session.connect, strings.TrimSpace(name))
	}
	return nil
}

func (r *request) addKeep(v string) error {
	r.keep = append(r.keep, asPattern(v, r.Paths))
	return nil
}

func (r *request) addExclude(v string) error {
	r.Exclude, r.typedExcludes = append(r.Exclude, asPattern(v, r.Paths)), append(r.typedExcludes, asPattern(v, r.Paths))
	return nil
}

func (r *request) addExcludeLines(text string) error {
	lines, err := patternLines(text)
	r.Exclude = append(r.Exclude, lines...)
	return err
}

// setAgent takes a name as people type it, such as "claude" or "Gemini CLI". The first word
// that names an agent decides, as in "Copilot (Claude Sonnet)".
func (r *request) setAgent(v string) error {
	for start := range wordsIn(v, isAlphanumeric) {
		for i, a := range agents {
			if strings.HasPrefix(strings.ToLower(v[start:]), strings.TrimSuffix(a.name, "-code")) {
				r.session.agentIndex = i
				return nil
			}
		}
	}
	return errors.New("is unknown: the agents are " + agentChoices())
}

const maxLimits = 10_000

func (r *request) addLimit(v string) error {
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
	r.Limits = append(r.Limits, Limit{Pattern: asPattern(v[:i], r.Paths), BudgetTokens: n})
	return nil
}

// limitLine matches a limit in a file, which may have blanks around its = and a comment after it.
var limitLine = lazyRegexp(`^(.*?\S)[\s\pZ]*=[\s\pZ]*([\d.,_]+[kKmM]?)(?:[\s\pZ]+#.*)?$`)

func (r *request) addLimitLines(text string) error {
	before := len(r.Limits)
	for i, line := range strings.Split(withLineFeeds(text), "\n") {
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if line == "" || line[0] == '#' {
			continue
		}
		if err := r.addLimit(limitLine().ReplaceAllString(line, "$1=$2")); err != nil {
			return fmt.Errorf("has a bad line %d: %q %w", i+1, shorten(line, 60), err)
		}
	}
	if len(r.Limits) == before {
		return errors.New("holds no limit")
	}
	return nil
}

var percentSyntax = lazyRegexp(`^(\d{1,9}(?:\.\d{1,2})?) ?%$`)

func (r *request) setMaxGrowth(v string) error {
	r.maxGrowth = &growthLimit{}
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

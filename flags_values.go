// How the value of each flag is read into a request.

package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var countSyntax = lazyRegexp(`^(\d+|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:_\d{3})+))(?:\.(\d+))?([kKmM]?)$`)

// parseCount reads a positive whole number as people write it. It refuses what
// could mean two things: 200.000 and 1,500k differ a thousandfold by country.
func parseCount(s string) (int64, error) {
	m := countSyntax().FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return 0, errors.New("is not a positive number such as 5, 200,000, 128k or 1.5m")
	}
	whole, fraction, zeros := m[1], m[2], map[string]int{"k": 3, "m": 6}[strings.ToLower(m[3])]
	if len(fraction) > zeros || zeros > 0 && strings.Contains(whole, ",") {
		return 0, errors.New("is ambiguous or not whole: write it like 200000 or 1.5m")
	}
	digits := strings.NewReplacer(",", "", "_", "").Replace(whole) + fraction +
		strings.Repeat("0", zeros-len(fraction))
	switch n, err := strconv.ParseInt(digits, 10, 64); {
	case err != nil:
		return 0, errors.New("is too large")
	case n == 0:
		return 0, errors.New("is not a positive number")
	default:
		return n, nil
	}
}

func on(field func(*request) *bool) func(*request, string) error {
	return func(r *request, _ string) error {
		*field(r) = true
		return nil
	}
}

func text(field func(*request) *string) func(*request, string) error {
	return func(r *request, v string) error {
		*field(r) = v
		if v == "" {
			return errors.New("is empty")
		}
		return nil
	}
}

func count[N int | int64](field func(*request) *N) func(*request, string) error {
	return func(r *request, v string) error {
		n, err := parseCount(v)
		*field(r) = N(n)
		return err
	}
}

func setEstimator(r *request, v string) error {
	r.Estimator = v
	if !slices.Contains(estimatorNames(), v) {
		return errors.New("is unknown: use " + estimatorChoices())
	}
	return nil
}

func setScale(r *request, v string) error {
	r.Scale, _ = strconv.ParseFloat(strings.TrimSpace(v), 64)
	if _, err := (Options{Scale: r.Scale}).complete(); err != nil || r.Scale == 0 {
		return errors.New("is not a number from 0.1 to 10")
	}
	return nil
}

func setNeed(r *request, v string) error {
	r.plan.need, r.plan.needName, r.needFrom = strings.NewReader(v), "the need", ""
	return nil
}

func setEmit(r *request, v string) error {
	r.emit = v
	r.plan.text = v == "text"
	if !slices.Contains(emitForms, v) {
		return errors.New("is unknown: use text, files or ignore")
	}
	return nil
}

func setFormat(r *request, v string) error {
	switch {
	case !slices.Contains([]string{"text", "json", "markdown"}, v):
		return errors.New("is unknown: use text, json or markdown")
	case r.format != "" && r.format != v:
		return errors.New("cannot go with the format " + r.format)
	}
	r.format = v
	return nil
}

func setNeedFrom(r *request, name string) error {
	if name == "-" && slices.Contains(r.Paths, "-") {
		return errors.New("cannot go with the path -: there is only one standard input")
	}
	r.needFrom = name
	if name == "" {
		return errors.New("is empty")
	}
	return nil
}

func setTimeout(r *request, v string) (err error) {
	if _, err := strconv.ParseFloat(v, 64); err == nil {
		v += "s"
	}
	if r.session.timeout, err = time.ParseDuration(v); err != nil || r.session.timeout <= 0 {
		return errors.New("is not a time such as 20s or 2m")
	}
	return nil
}

func setMaxChars(r *request, v string) error {
	n, err := parseCount(v)
	r.maxChars = int(min(n, 1<<30))
	if err == nil && n < 4000 {
		return errors.New("is too low: a report needs 4000")
	}
	return err
}

func addConnect(r *request, v string) error {
	for name := range strings.SplitSeq(v, ",") {
		r.session.connect = append(r.session.connect, strings.TrimSpace(name))
	}
	return nil
}

func addKeep(r *request, v string) error {
	r.plan.keep = append(r.plan.keep, r.asPattern(v))
	return nil
}

func addExclude(r *request, v string) error {
	if r.typedExcludes == nil {
		r.typedExcludes = map[string]string{}
	}
	pattern := r.asPattern(v)
	r.Exclude = append(r.Exclude, pattern)
	r.typedExcludes[pattern] = shellWords(v)
	return nil
}

func addExcludesFrom(r *request, name string) error {
	content, err := readText(name)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	lines, err := patternLines([]byte(content))
	if err != nil {
		return fmt.Errorf("is %w", err)
	}
	r.Exclude = append(r.Exclude, lines...)
	return nil
}

// asPattern turns an argument into a gitignore pattern. A path copied from a
// report means that entry, whatever brackets, stars or escapes are in it.
func (r *request) asPattern(arg string) string {
	if os.IsPathSeparator('\\') {
		arg = r.withSlashes(arg)
	}
	for _, sign := range []string{"", "!"} {
		if name, ok := strings.CutPrefix(unescape(arg), sign); ok && r.isEntry(name) {
			return sign + quotePattern(name)
		}
	}
	// In a pattern a doubled backslash stays as it is.
	return unescape(strings.ReplaceAll(arg, `\\`, `\\\\`))
}

// windowsSeparator is a backslash that escapes nothing which a name there can hold.
var windowsSeparator = lazyRegexp(`\\([^[\]#! ]|$)`)

// withSlashes reads src\a.ts and src\*.ts as Windows users mean them.
func (r *request) withSlashes(arg string) string {
	if slashed := strings.ReplaceAll(arg, `\`, "/"); r.isEntry(strings.TrimPrefix(slashed, "!")) {
		return slashed
	}
	return windowsSeparator().ReplaceAllString(arg, "/$1")
}

// isEntry reports whether something exists under the name that a report gives it.
func (r *request) isEntry(name string) bool {
	switch {
	case name == "":
		return false
	case len(r.Paths) == 1:
		return exists(r.Paths[0]+"/"+name) || path.Clean("/"+name) == "/"+filepath.Base(r.Paths[0])
	}
	return exists("./"+name) || len(r.Paths) > 1 && exists(name)
}

// setAgent takes a name as people type it, such as "claude" or "Gemini CLI".
func setAgent(r *request, v string) error {
	r.session.agent = find(agentNames(), func(name string) bool {
		word, _, _ := strings.Cut(name, "-")
		return strings.Contains(strings.ToLower(v), word)
	})
	if r.session.agent == "" {
		return errors.New("is unknown: the agents are " + joinFirst(agentNames(), len(agents)))
	}
	return nil
}

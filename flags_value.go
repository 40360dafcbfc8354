// Reading the values of flags: numbers, choices and files.

package main

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// countSyntax leaves out what could mean two things: 200.000 and 1,500k differ a
// thousandfold by country.
var countSyntax = lazyRegexp(`^(?:[1-9]\d{0,2}(?:,\d{3})+|(?:\d+|[1-9]\d{0,2}(?:_\d{3})+)(?:(?:\.\d{1,3})?k|(?:\.\d{1,6})?m)?)$`)

// parseCount reads a positive whole number as people write it.
func parseCount(s string) (int64, error) {
	s = strings.ToLower(strings.TrimSpace(s))
	var n big.Rat
	if countSyntax().MatchString(s) {
		n.SetString(strings.NewReplacer(",", "", "_", "", "k", "e3", "m", "e6").Replace(s))
	}
	switch {
	case n.Sign() == 0:
		return 0, errors.New("is not a positive number, whole and unambiguous, such as 5, 200,000, 128k or 1.5m")
	case !n.Num().IsInt64():
		return 0, errors.New("is too large")
	}
	return n.Num().Int64(), nil
}

func boolFlag(field *bool) func(string) error {
	return func(string) error {
		*field = true
		return nil
	}
}

func stringFlag(field *string) func(string) error {
	return func(v string) error {
		*field = v
		if v == "" {
			return errors.New("is empty")
		}
		return nil
	}
}

func countFlag[N int | int64](field *N) func(string) error {
	return func(v string) error {
		n, err := parseCount(v)
		*field = N(n)
		return err
	}
}

func checkChoice(v string, choices ...string) error {
	if !slices.Contains(choices, v) {
		return errors.New("is unknown: use " + strings.Join(choices, ", "))
	}
	return nil
}

// fromFile is for a flag that names the file with its value.
func fromFile(set func(string) error) func(string) error {
	return func(name string) error {
		text, err := readText(name)
		if err != nil {
			return fmt.Errorf("cannot be read: %w", err)
		}
		return set(text)
	}
}

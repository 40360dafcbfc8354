// Secrets that are known by their own form: vendors' API keys and JSON web tokens.

package main

import (
	"strings"
	"sync"
)

// A keyFormat describes API keys that open with a fixed prefix. The body after the prefix
// is made of letters, digits, dashes and underscores.
type keyFormat struct {
	prefixes             string // separated by blanks
	minLength, maxLength int    // of the body
	extraBytes           string // other characters that the body may hold
}

var vendorKeys = []keyFormat{
	// Code hosts and registries
	{"ghp_ gho_ ghu_ ghs_ ghr_ npm_ github_pat_ sgp_ dckr_pat_ dckr_oat_", 27, 255, ""},
	{"glpat- glrt- gldt- glft- glptt- glcbt- gloas- glimt- glsoat- glffct- glagent- GR1348941", 20, 320, "."},
	{"pypi-AgE rubygems_ CLOJARS_ AKCp cmVmdGtu ATATT3 ATBB", 28, 1000, "="},
	// Clouds and databases
	{"AKIA ASIA ABIA ACCA", 16, 16, ""},
	{"AIza", 35, 35, ""},
	{"LTAI", 20, 20, ""},
	{"GOCSPX- dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ tk-us- sbp_ sb_secret_ nfp_ pul- pnu_ dapi sha256~", 28, 100, ""},
	{"ya29. hvs. hvb. dp.pt. dp.st. pscale_tkn_ pscale_pw_ pscale_oauth_ atlasv1. tskey-", 24, 2000, "."},
	{"fm1a_ fm1r_ fm2_ ops_eyJ IQoJb3JpZ2lu FwoGZXIvYXdz", 100, 4000, "+/="},
	{"7Q~ 8Q~", 31, 34, ".~"},
	{"v1.0-", 171, 171, ""},
	{"API-", 26, 26, ""},
	{"A3-", 36, 37, ""},
	{"AGE-SECRET-KEY-1", 58, 58, ""},
	// Models
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- AQ.Ab gsk_ xai- pplx- nvapi- pcsk_ lsv2_", 40, 240, ""},
	{"sk-", 32, 64, ""},
	{"hf_ api_org_ r8_", 34, 37, ""},
	{"ABSK bedrock-api-key-", 100, 4000, "+/="},
	// Payments and shops
	{"sk_live_ rk_live_ sk_test_ rk_test_ sk_prod_ whsec_ sq0atp- sq0csp- FLWSECK- FLWSECK_TEST-", 22, 120, ""},
	{"shpat_ shpss_ shpca_ shppa_ shippo_live_ shippo_test_ duffel_live_ duffel_test_ EZAK EZTK", 32, 60, ""},
	{"EAAA", 60, 60, ""},
	// Messages, monitoring and work tools
	{"xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- xkeysib- EAAC EAAM", 30, 400, ""},
	{"SG. dt0c01.", 60, 100, "."},
	{"glc_ glsa_ eyJrIjoi sntrys_ sntryu_", 32, 600, "+/="},
	{"pat", 79, 79, "."},
	{"pat. sat.", 68, 68, "."},
	{"lin_api_ ntn_ PMAK- NRAK- figd_ rdme_ fio-u- p8e- ico-", 27, 80, ""},
}

// formatsByStart has a copy of each format for each of its prefixes, indexed by the
// prefix's first two bytes.
var formatsByStart = sync.OnceValue(func() *[1 << 14][]keyFormat {
	index := new([1 << 14][]keyFormat)
	for _, format := range vendorKeys {
		for _, prefix := range strings.Fields(format.prefixes) {
			format.prefixes = prefix
			index[firstTwoBytes(prefix)] = append(index[firstTwoBytes(prefix)], format)
		}
	}
	return index
})

func firstTwoBytes(text string) int { return int(text[0]&0x7F)<<7 | int(text[1]&0x7F) }

// findAPIKeys finds the keys that have a vendor's prefix and length.
func findAPIKeys(text string) (found []byteRange) {
	const shortestKey = 20
	formats := formatsByStart()
	for start, end := range longWordsIn(text, shortestKey) {
		for at := start; at+shortestKey <= end; at++ {
			for _, format := range formats[firstTwoBytes(text[at:])] {
				if keyEnd := format.keyEnd(text, at); keyEnd > at {
					found = append(found, byteRange{at, keyEnd})
					at = keyEnd - 1
					break
				}
			}
		}
	}
	return found
}

// keyEnd returns the end of the key that starts at text[at], or 0 if there is none.
func (f keyFormat) keyEnd(text string, at int) int {
	if !strings.HasPrefix(text[at:], f.prefixes) || !canStartKey(text, at) {
		return 0
	}
	start := at + len(f.prefixes)
	end := skipWhile(firstBytes(text, start+f.maxLength+1), start, func(b byte) bool {
		return isKeyByte(b) || isByteIn(b, f.extraBytes)
	})
	if body := text[start:end]; len(body) < f.minLength || len(body) > f.maxLength || isPlaceholder(body) {
		return 0
	}
	return end
}

// escapeCodeEnd matches the end of a colour code, or of an escape that stands for a blank or a quote.
var escapeCodeEnd = lazyRegexp(`(?:\\[nrt]|[\[;]\d*m|(?:%|\\x|\\u00)[0-3][[:xdigit:]])$`)

// canStartKey reports whether a word starts at text[at]. A prefix that opens with a digit
// is the exception: its vendor puts it in the middle of the key.
func canStartKey(text string, at int) bool {
	return at == 0 || !isAlphanumeric(text[at-1]) || isDigit(text[at]) ||
		escapeCodeEnd().MatchString(text[max(at-6, 0):at])
}

// findWebTokens finds JSON web tokens: two JSON objects in base64 and a signature, joined by dots.
func findWebTokens(text string) (found []byteRange) {
	const objectStart = "eyJ" // {" in base64
	for start := indexFrom(text, objectStart, 0); start < len(text); {
		end := skipWhile(text, start, func(b byte) bool { return isKeyByte(b) || b == '.' })
		parts := strings.SplitN(text[start:end], ".", 3)
		if len(parts) == 3 && strings.HasPrefix(parts[1], "ey") && looksRandom(parts[2]) {
			found = append(found, byteRange{start, end})
		}
		start = indexFrom(text, objectStart, end)
	}
	return found
}

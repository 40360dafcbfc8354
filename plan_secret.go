// Secrets: which names give one away, where a text holds one, and how it is masked.
// A false alarm hides code that a fix may need, so a marker alone, a placeholder or
// a value made of words is none. Nothing here looks at a byte more than a few times.

package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maskMark stands for a secret, or for its part of each line.
const maskMark = "[masked]"

// A tokenRule is some vendors' prefixes, and what follows one: so many letters,
// digits, dashes and underscores, and any other signs.
type tokenRule struct {
	prefixes    string
	least, most int
	signs       string
}

var tokenRules = []tokenRule{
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
	{"AGE-SECRET-KEY-1", 58, 58, ""},
	// Models
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- AQ.Ab gsk_ xai- pplx- nvapi- pcsk_ lsv2_", 40, 240, ""},
	{"sk-", 32, 64, ""},
	{"hf_ api_org_ r8_", 34, 37, ""},
	{"ABSK bedrock-api-key-", 100, 4000, "+/="},
	// Payments and shops
	{"sk_live_ rk_live_ sk_test_ rk_test_ sk_prod_ whsec_ sq0atp- sq0csp- FLWSECK- FLWSECK_TEST-", 22, 120, ""},
	{"shpat_ shpss_ shpca_ shppa_ shippo_live_ shippo_test_ duffel_live_ duffel_test_ EZAK EZTK", 32, 60, ""},
	// Messages, monitoring and work tools
	{"xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- xkeysib- EAAC EAAM", 30, 400, ""},
	{"SG. dt0c01.", 60, 100, "."},
	{"glc_ glsa_ eyJrIjoi sntrys_ sntryu_", 32, 600, "+/="},
	{"lin_api_ ntn_ PMAK- NRAK- figd_ rdme_ fio-u- p8e- ico-", 27, 80, ""},
}

// A clue is a word in lower case, and the way from there to a secret.
type clue struct {
	words   string
	lead    func() *regexp.Regexp // from the end of the word to the start of the value
	isValue func(string) bool
}

// valueLead is how a name is given its value: in quotes, as an argument, or as a bare word.
var valueLead = lazyRegexp(`^[\w.-]{0,20}?(?:` +
	`(?:\\?["'\]]{0,2}(?:\s*(?::=|=>|[:=>])|\s+value=| )|:? &?\w+ =)\s*\w?\\?["'\x60]|` +
	`["']?[,(]\s*["']|` +
	`(?:["']?[ \t]*[:=]|["']?>|%20| )[ \t]*)`)

var clues = []clue{
	{"passw pwd passphrase _pass", valueLead, func(value string) bool { return len(value) >= 10 && looksRandom(value) }},
	{"secret token credential bearer apikey api_key api-key accesskey access_key accountkey auth_key private_key " +
		"privatekey signing_key encryption_key master_key app_key", valueLead, isLongAndRandom},
	{"authorization", lazyRegexp(`^["']?\s*[:=,]\s*["']?Basic `), isLongAndRandom},
	{"hooks.slack.com discord.com/api/webhooks .webhook.office.com", lazyRegexp(`^/`), isWebhook},
	{"api.telegram.org/bot", lazyRegexp(`^\d+:`), isWebhook},
}

func isLongAndRandom(value string) bool { return len(value) >= 16 && looksRandom(value) }

func isWebhook(value string) bool {
	return slices.ContainsFunc(strings.Split(value, "/"), isLongAndRandom)
}

// A secret is the bytes of a text from start up to end.
type secret struct{ start, end int }

// A masker takes a text in parts. It remembers the end of the last, where the marker
// of a key may stand.
type masker struct{ behind string }

func (m *masker) mask(part string) (masked string, found bool) {
	const reach = 32 << 10 // a key of 8,192 bits takes 7 KB
	text, done := m.behind+part, len(m.behind)
	m.behind = strings.Clone(text[max(len(text)-reach, 0):])
	secrets := slices.Concat(tokensIn(text), keysIn(text), valuesIn(text), passwordsInURLs(text), webTokensIn(text))
	slices.SortFunc(secrets, func(a, b secret) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	for _, s := range secrets {
		if s.end > done {
			out.WriteString(text[done:max(done, s.start)])
			out.WriteString(maskLines(text[max(done, s.start):s.end]))
			done, found = s.end, true
		}
	}
	if !found {
		return part, false
	}
	return out.String() + text[done:], true
}

func withMasks(text string) string {
	text, _ = new(masker).mask(text)
	return text
}

// lineContent is all of a line but a diff's sign and the indentation.
var lineContent = lazyRegexp(`(?m)^([-+]?[ \t]*)[^\r\n]+`)

func maskLines(text string) string { return lineContent().ReplaceAllString(text, "${1}"+maskMark) }

func isTokenByte(b byte) bool { return isAlphanumeric(b) || b == '_' || b == '-' }

// indexByStart has a copy of a row for each word of its list, with that word alone, under
// the word's first two bytes. It is made on first use.
func indexByStart[T any](rows []T, bits byte, list func(*T) *string) func() *[1 << 14][]T {
	return sync.OnceValue(func() *[1 << 14][]T {
		index := new([1 << 14][]T)
		for _, row := range rows {
			for _, word := range strings.Fields(*list(&row)) {
				*list(&row) = word
				start := startOf(word, bits)
				index[start] = append(index[start], row)
			}
		}
		return index
	})
}

// The bits of a byte that an index goes by.
const exactCase, anyCase = 0x7F, 0x1F

func startOf(text string, bits byte) int { return int(text[0]&bits)<<7 | int(text[1]&bits) }

var rulesByStart = indexByStart(tokenRules, exactCase, func(r *tokenRule) *string { return &r.prefixes })

// escapeCodeEnd is a colour, or an escape that stands for a blank or a quote.
var escapeCodeEnd = lazyRegexp(`(?:\\[nrt]|[\[;]\d*m|(?:%|\\x|\\u00)[0-3][[:xdigit:]])$`)

func tokensIn(text string) (found []secret) {
	const shortest = 20
	rules := rulesByStart()
	for at := 0; at+shortest <= len(text); at++ {
		for _, rule := range rules[startOf(text[at:], exactCase)] {
			if !strings.HasPrefix(text[at:], rule.prefixes) ||
				at > 0 && isAlphanumeric(text[at-1]) && !escapeCodeEnd().MatchString(text[max(at-6, 0):at]) {
				continue
			}
			start := at + len(rule.prefixes)
			end := skipWhile(text[:min(start+rule.most+1, len(text))], start, func(b byte) bool {
				return isTokenByte(b) || strings.IndexByte(rule.signs, b) >= 0
			})
			if body := text[start:end]; len(body) >= rule.least && len(body) <= rule.most && looksRandom(body) {
				found = append(found, secret{at, end})
			}
			if end-start > shortest {
				at = end - 1
				break
			}
		}
	}
	return found
}

// indexFrom returns the place of a word at or after another, or else the text's length.
func indexFrom(text, word string, from int) int {
	if i := strings.Index(text[from:], word); i >= 0 {
		return from + i
	}
	return len(text)
}

// keyMarkers open a private key: in PEM, in PuTTY's form, and in base64 of PEM,
// which has three spellings.
var keyMarkers = []string{"PRIVATE KEY", "Private-Lines:", "UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"}

var (
	// keyOpening is what may stand between a marker and the first line of its key.
	keyOpening = lazyRegexp(`^(?: BLOCK)?(?:-{4}| \d)(?:\W*$|(?s:.*)(?:\n|\\[rn]|&#|%0|<br))`)
	// keyClosing is the last line of a key, which is short, and what shows it to be so.
	keyClosing = lazyRegexp(`^(?:((?s:.{0,250}?))(?:\n[^\n]{0,80}?)??-{4}-? ?END |` +
		`(\s+[-+]?\s*[A-Za-z\d+/=]+)(?:["']|\r?\n|$))`)
)

// keysIn takes a key's lines in any wrapping: they are long runs of base64, each
// near the one before.
func keysIn(text string) (found []secret) {
	const near = 250 // bytes, enough for a header or for a line's prefix
	for _, marker := range keyMarkers {
		for at := indexFrom(text, marker, 0); at < len(text); at = indexFrom(text, marker, at) {
			isEnd := strings.Contains(text[max(at-20, 0):at], "END ")
			at += len(marker)
			key := nextKeyLine(text, at, near)
			lead := text[at:max(at, key.start)]
			if !strings.ContainsAny(marker, " -") { // it is itself in the key's first line
				key = secret{at, skipWhile(text, at, isBase64)}
				for key.start > 0 && isBase64(text[key.start-1]) {
					key.start--
				}
			} else if !keyOpening().MatchString(lead) || strings.Contains(lead, "END ") {
				continue
			}
			if isEnd || key.end-key.start < 40 {
				continue
			}
			for next := key; next.end > 0 && !strings.Contains(text[key.end:max(key.end, next.start)], "END "); {
				key.end = next.end
				next = nextKeyLine(text, key.end, near)
			}
			if m := keyClosing().FindStringSubmatch(text[key.end:min(key.end+2*near, len(text))]); m != nil {
				key.end += len(m[1]) + len(m[2])
			}
			found, at = append(found, key), key.end
		}
	}
	return found
}

func isBase64(b byte) bool { return isAlphanumeric(b) || b == '+' || b == '/' || b == '=' }

// nextKeyLine returns the first long run of base64 that starts within so many bytes.
func nextKeyLine(text string, from, within int) secret {
	const shortest = 32
	for start := from; start < min(from+within, len(text)); start++ {
		end := skipWhile(text, start, isBase64)
		if run := text[start:end]; len(run) >= shortest && !isWords(run) && strings.Trim(run, run[:2]+"=") != "" {
			return secret{start, end}
		}
		start = end
	}
	return secret{}
}

var cluesByStart = indexByStart(clues, anyCase, func(c *clue) *string { return &c.words })

// valuesIn follows each clue.
func valuesIn(text string) (found []secret) {
	const longestLead = 60
	byStart := cluesByStart()
	followed := map[string]int{} // how far, for each word, which keeps the time linear
	for at := 0; at+2 < len(text); at++ {
		for _, c := range byStart[startOf(text[at:], anyCase)] {
			end := min(at+len(c.words), len(text))
			if text[at+2]&31 != c.words[2]&31 || !strings.EqualFold(text[at:end], c.words) || at < followed[c.words] {
				continue
			}
			ahead := text[end:min(end+longestLead, len(text))]
			if !mayHoldValue(ahead) {
				continue
			}
			if lead := c.lead().FindString(ahead); lead != "" {
				start := end + len(lead)
				end = valueEnd(text, start)
				followed[c.words] = end
				if c.isValue(text[start:end]) && !standIn().MatchString(text[start:min(end+1, len(text))]) {
					found = append(found, secret{start, end})
				}
			}
		}
	}
	return found
}

// mayHoldValue spares most uses of a word such as "token" the slow expressions.
func mayHoldValue(ahead string) bool {
	line, _, _ := strings.Cut(ahead, "\n")
	return len(line) > 10 && (strings.ContainsAny(line, "\"'`=:>/") || strings.ContainsAny(line, "0123456789"))
}

// valueEnd returns where a value ends: at a blank, its quote, or what ends a bare word.
func valueEnd(text string, start int) int {
	ends := "\"'`,;&<()[]{}\\"
	if quote := text[start-1 : start]; strings.Contains("\"'`", quote) {
		ends = quote + `\`
	}
	return skipWhile(text, start, func(b byte) bool { return b > ' ' && b < 0x7F && strings.IndexByte(ends, b) < 0 })
}

// standIn is a value that stands for another: a variable, a call, a template, an
// address, or a word that says what would be there.
var standIn = lazyRegexp(`^[$%<{@*&][A-Za-z_({]\w*(?:\W|$)|[$#]\{|\{\{|://|^[\w.:>-]+[(\[{]$|` +
	`^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+\W?$|\*\*\*|\.\.\.|^.{0,40}(?i:p[a@]ss|secret|token|test|hunter|key\W?$)`)

// passwordsInURLs finds those of user:password@host.
func passwordsInURLs(text string) (found []secret) {
	isInAuthority := func(b byte) bool { return b > ' ' && strings.IndexByte("/\"'`\\", b) < 0 }
	for at := indexFrom(text, "://", 0); at < len(text); at = indexFrom(text, "://", at) {
		at += len("://")
		authority := text[at:skipWhile(text, at, isInAuthority)]
		start, end := strings.IndexByte(authority, ':')+1, strings.LastIndexByte(authority, '@')
		if start > 0 && end > start && isPassword(authority[start:end]) {
			found = append(found, secret{at + start, at + end})
		}
	}
	return found
}

// isPassword holds for one that a person might really use, so it need not be random.
func isPassword(value string) bool {
	return len(value) >= 8 && !(isOfOneCase(value) && isWords(value)) &&
		!placeholder().MatchString(value) && !standIn().MatchString(value)
}

// webTokensIn finds JSON web tokens: two objects in base64, and their signature.
func webTokensIn(text string) (found []secret) {
	for at := indexFrom(text, "eyJ", 0); at < len(text); at = indexFrom(text, "eyJ", at) {
		start := at
		at = skipWhile(text, at, func(b byte) bool { return isTokenByte(b) || b == '.' })
		parts := strings.SplitN(text[start:at], ".", 3)
		if len(parts) == 3 && strings.HasPrefix(parts[1], "ey") && isLongAndRandom(parts[2]) {
			found = append(found, secret{start, at})
		}
	}
	return found
}

var placeholder = lazyRegexp(`(?i)example|your|xxxx|bcdefg|abc123|def456|1234567|dummy|placeholder|redacted|changeme`)

// looksRandom tells a credential from a placeholder or a name.
func looksRandom(value string) bool {
	value = value[:min(len(value), 64)] // by chance, a long one holds any word
	var isSeen [256]bool
	distinct := 0
	for i := range len(value) {
		if !isSeen[value[i]] {
			isSeen[value[i]] = true
			distinct++
		}
	}
	return distinct >= 8 && !isWords(value) && !placeholder().MatchString(value)
}

func isOfOneCase(value string) bool {
	return strings.Trim(value, "abcdefghijklmnopqrstuvwxyz_-") == "" ||
		strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-") == ""
}

var syllables = lazyRegexp(`[A-Z]?[a-z]{2,}|[A-Z]{3,}(?:[\W_]|$)`)

// isWords reports whether most of a value's letters and digits are in parts that could
// be said, as those of an identifier can.
func isWords(value string) bool {
	value = value[:min(len(value), 64)]
	if strings.Contains(value, "_") && isOfOneCase(value) {
		return true
	}
	all, inWords, vowels := 0, 0, 0
	for start, end := range wordsIn(value, isAlphanumeric) {
		all += end - start
	}
	for _, part := range syllables().FindAllString(value, -1) {
		count := len(part) - len(strings.Map(withoutVowel, part))
		if count > 0 && len(part) >= 3 && (len(part) < len(value) || part != strings.ToUpper(part)) {
			inWords, vowels = inWords+len(part), vowels+count
		}
	}
	return 3*inWords >= 2*all && 4*vowels >= inWords
}

func withoutVowel(r rune) rune {
	if strings.ContainsRune("aeiouyAEIOUY", r) {
		return -1
	}
	return r
}

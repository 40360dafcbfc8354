// What is private: files by their names, and secrets in a text. A false mask costs one
// value, so a value is judged by where it stands: after a vendor's prefix, near a telling
// word, after a name for a password, or beside the edge of a private key. No rule looks at
// a byte more than a few times.

package main

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// maskMark stands for a secret, or for its part of each line.
const maskMark = "[masked]"

// A secret is the bytes of a text from start up to end.
type secret struct{ start, end int }

// A setting is the kind of text in which a value stands.
type setting int

const (
	inConfig     setting = iota // or in a shell script or a log, where a value needs no quotes
	inCode                      // where a bare word is an identifier
	inSample                    // tests, docs, examples and translations, whose passwords are made up
	inSecretFile                // where every value is one
	inSecretHunk                // and so is every line
)

func settingOf(name string, kinds kind) setting {
	switch ext := path.Ext(name); {
	case kinds&(kindTest|kindExample) != 0, kinds&(kindDocs|kindGuide) != 0 && ext != ".txt",
		samplePath().MatchString(name):
		return inSample
	case isCode("a"+ext) && !isAnyOf(ext, ".sh .bash .zsh .fish"):
		return inCode
	}
	return inConfig
}

// samplePath is that of a translation, a fixture or a template.
var samplePath = lazyRegexp(`(?i)(?:^|/)(?:langs?|locales?|i18n|l10n|translations?|test_?data|fixtures|values-\w+)/|` +
	`messages\w*\.properties$|\.(?:pot?|xlf|resx|arb|\w*strings|example|sample|template|dist)$`)

// maskSecrets keeps every line in its place. A diff's header changes the setting, so it
// returns that in which a text that goes on from here would start.
func maskSecrets(text string, in setting) (masked string, after setting) {
	secrets := slices.Concat(tokensIn(text), webTokensIn(text), keysIn(text))
	for start := 0; start < len(text); {
		end, next := len(text), in
		if in != inSecretFile {
			end, next = nextSetting(text, start, in)
		}
		for _, s := range secretsByPlace(text[start:end], in) {
			secrets = append(secrets, secret{start + s.start, start + s.end})
		}
		start, in = end, next
	}
	if secrets == nil {
		return text, in
	}
	slices.SortFunc(secrets, func(a, b secret) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, s := range secrets {
		if s.start > done || done == 0 {
			out.WriteString(text[done:s.start] + maskMark)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:], in
}

func withMasks(text string) string {
	text, _ = maskSecrets(text, inConfig)
	return text
}

func secretsByPlace(text string, in setting) []secret {
	switch in {
	case inSecretHunk:
		return valuesIn(text, hunkLine())
	case inSecretFile:
		return valuesIn(text, secretLine())
	case inSample:
		return append(randomValuesIn(text, in), passwordsInURLs(text, in)...)
	}
	return slices.Concat(randomValuesIn(text, in), passwordsInURLs(text, in), passwordsIn(text, in),
		clusterSecretsIn(text))
}

var (
	// hunkLine keeps a line's sign, and the numbers of a hunk's header.
	hunkLine = lazyRegexp(`(?m)^(?:@@+ [-+\d, ]+@@+|[-+])?[ \t]*([^\r\n]*)`)
	// secretLine keeps a key. What could be the start of a password or of base64 is none.
	secretLine = lazyRegexp(`(?m)^[ \t]*(?:(?:export )?(?:[A-Z_][A-Z\d_]*|[a-z_][a-z_.-]*) ?= ?|` +
		`"?[A-Za-z_][A-Za-z_.-]*"?:(?: +|\r?$)|[][{},]+\r?$)?([^\r\n]*)`)
	clusterData = lazyRegexp(`(?m)^(?:stringData|data):\s*\n((?:[ \t].*\n?)+)`)
)

// valuesIn returns what the group of an expression matches.
func valuesIn(text string, syntax *regexp.Regexp) (found []secret) {
	for _, m := range syntax.FindAllStringSubmatchIndex(text, -1) {
		if m[3] > m[2] {
			found = append(found, secret{m[2], m[3]})
		}
	}
	return found
}

// clusterSecretsIn finds the values of a Kubernetes Secret, whatever their names.
func clusterSecretsIn(text string) (found []secret) {
	if !strings.Contains(text, "kind: Secret") {
		return nil
	}
	for _, data := range valuesIn(text, clusterData()) {
		for _, s := range valuesIn(text[data.start:data.end], secretLine()) {
			value := secret{data.start + s.start, data.start + s.end}
			if !reference().MatchString(text[value.start:value.end]) {
				found = append(found, value)
			}
		}
	}
	return found
}

var (
	// headerLine names the files of a diff, behind any prefix. A label, as in "--- FAIL: ", is no name.
	headerLine = lazyRegexp(`(?m)(?:^|[^\w-])(diff|Index:|\+\+\+|---|\*\*\*) +(\S*[^:\s](?:[ \t\r].*)?)$`)
	hunkStart  = lazyRegexp(`@@ -\d|\*{15}|GIT binary patch|(?:^|\s)\d[\d,]*[acd]\d[\d,]*\s*$`)
	// diffEnd is a line that no hunk can hold.
	diffEnd = lazyRegexp("^(?:```|[*| ]*commit [0-9a-f]{7}|From [0-9a-f]{40})")
)

// nextSetting returns where the hunks of a diff's next file start, and their setting.
// A secret file's end at the next header, so that its names are not hidden.
func nextSetting(text string, start int, in setting) (end int, next setting) {
	const longestHeader = 8 // lines; a script's command is followed by no hunk
	if in != inSecretHunk && !hasAny(text[start:], "+++ ", "diff ", "\n--- ") {
		return len(text), in
	}
	left, previous := 0, ""
	end = start
	for line := range strings.Lines(text[start:]) {
		mark, names := diffHeader(line)
		isPair := mark == "---" && strings.Contains(firstLine(text[end+len(line):]), "+++ ")
		switch {
		case in == inSecretHunk && (mark == "diff" || mark == "Index:" || isPair || diffEnd().MatchString(line)):
			return end, inConfig
		case left > 0 && (previous == "+++" || hunkStart().MatchString(withoutColours(line))):
			return end, next
		case in != inSecretHunk && mark != "":
			if left <= 0 || next != inSecretHunk || mark == "diff" {
				next = settingOfHunks(names)
			}
			left = longestHeader
		}
		left--
		previous = mark
		end += len(line)
	}
	if left > 0 && next == inSecretHunk { // the hunks may be in the next piece
		return end, next
	}
	return end, in
}

func diffHeader(line string) (mark, names string) {
	line = withoutColours(upTo(line, 1000))
	if !hasAny(line, "diff ", "Index: ", "+++ ", "--- ", "*** ") { // as most lines, and the expression is slow
		return "", ""
	}
	if m := headerLine().FindStringSubmatch(line); m != nil && (m[1] != "diff" || strings.ContainsAny(m[2], "-/")) {
		return m[1], m[2]
	}
	return "", ""
}

// settingOfHunks goes by the last name of a header, unless any is a secret's. A name
// may hold blanks, so it is tried both whole and word by word.
func settingOfHunks(names string) (in setting) {
	whole, _, _ := strings.Cut(names, "\t")
	for _, name := range slices.Compact(append(first(strings.Fields(whole), 8), whole)) {
		name = strings.Trim(name, "\" \r")
		kinds := kindsOfPath(name)
		if hasSecretName(name, kinds) {
			return inSecretHunk
		}
		in = settingOf(name, kinds)
	}
	return in
}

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

// rulesByStart has a copy of a rule for each of its prefixes, under the first two bytes.
var rulesByStart = sync.OnceValue(func() *[1 << 14][]tokenRule {
	index := new([1 << 14][]tokenRule)
	for _, rule := range tokenRules {
		for _, prefix := range strings.Fields(rule.prefixes) {
			rule.prefixes = prefix
			index[startOf(prefix)] = append(index[startOf(prefix)], rule)
		}
	}
	return index
})

func startOf(text string) int { return int(text[0]&0x7F)<<7 | int(text[1]&0x7F) }

func isTokenByte(b byte) bool { return isAlphanumeric(b) || b == '_' || b == '-' }

// escapeCodeEnd is a colour, or an escape that stands for a blank or a quote.
var escapeCodeEnd = lazyRegexp(`(?:\\[nrt]|[\[;]\d*m|(?:%|\\x|\\u00)[0-3][[:xdigit:]])$`)

// tokensIn finds vendors' tokens. A prefix that opens with a digit stands within its token.
func tokensIn(text string) (found []secret) {
	const shortest = 20
	rules := rulesByStart()
	for at := 0; at+shortest <= len(text); at++ {
		for _, rule := range rules[startOf(text[at:])] {
			if !strings.HasPrefix(text[at:], rule.prefixes) || at > 0 && isAlphanumeric(text[at-1]) &&
				asciiClasses[text[at]] != digit && !escapeCodeEnd().MatchString(text[max(at-6, 0):at]) {
				continue
			}
			start := at + len(rule.prefixes)
			end := skipWhile(text[:min(start+rule.most+1, len(text))], start, func(b byte) bool {
				return isTokenByte(b) || isOneOf(b, rule.signs)
			})
			if body := text[start:end]; len(body) >= rule.least && len(body) <= rule.most && !isPlaceholder(body) {
				found = append(found, secret{at, end})
				at = end - 1
				break
			}
		}
	}
	return found
}

// placeholders say what would be there.
var placeholders = strings.Fields("example your xxxx bcdefg 1234567 dummy placeholder redacted changeme *** ...")

func hasPlaceholder(value string) bool { return hasAny(strings.ToLower(value), placeholders...) }

// matchesWith spares a text that has none of some signs a slow expression that needs one.
func matchesWith(signs string, syntax *regexp.Regexp, text string) bool {
	return strings.ContainsAny(text, signs) && syntax.MatchString(upTo(text, 200))
}

var joinedWords = lazyRegexp(`^[a-z]*(?:[_.-]+[a-z]+\d{0,3}){2,}[_.-]*$|^[A-Z]*(?:[_.-]+[A-Z]+\d{0,3}){2,}$`)

func isPlaceholder(value string) bool {
	value = upTo(value, 64) // by chance, a long one holds any word
	return hasPlaceholder(value) || matchesWith("_.-", joinedWords(), value) ||
		strings.Trim(value, upTo(value, 4)) == ""
}

// webToken is a JSON web token: two objects in base64, and their signature.
var webToken = lazyRegexp(`(eyJ[\w-]*\.ey[\w-]*\.[\w.-]+)`)

func webTokensIn(text string) []secret {
	return filter(valuesIn(text, webToken()), func(s secret) bool {
		return looksRandom(strings.SplitN(text[s.start:s.end], ".", 3)[2])
	})
}

var (
	userInfo = lazyRegexp("://([^\\x00- /\"'`\\\\]*)@")
	// dataSource is the same without a scheme, as drivers of MySQL take it.
	dataSource = lazyRegexp(`([\w.-]+:[^\s"']+)@tcp\(`)
)

// passwordsInURLs finds those of user:password@host, and a token in place of both.
func passwordsInURLs(text string, in setting) (found []secret) {
	logins := valuesIn(text, userInfo())
	if strings.Contains(text, "@tcp(") {
		logins = append(logins, valuesIn(text, dataSource())...)
	}
	for _, s := range logins {
		user := strings.IndexByte(text[s.start:s.end], ':') + 1
		value := text[s.start+user : s.end]
		if user > 0 && isChosen(value) && !(in == inSample && testValue().MatchString(value)) || looksRandom(value) {
			found = append(found, secret{s.start + user, s.end})
		}
	}
	return found
}

// keyMarkers are in the edges of a private key: in PEM, in PuTTY's form, and in base64
// of PEM, which has three spellings.
var keyMarkers = []string{"PRIVATE KEY-", "PRIVATE KEY BLOCK-", "PRIVATE KEY -", "Private-Lines:",
	"UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"}

// keysIn takes a key's lines in any wrapping: they are long runs of base64, each near
// the one before, and the first or the last is near an edge.
func keysIn(text string) (found []secret) {
	const near, shortest = 250, 32 // bytes: enough for a header or a line's prefix, and of a line
	const longestEdge = 36
	hasMarker := func(text string) bool { return hasAny(text, keyMarkers...) }
	if !hasMarker(text) {
		return nil
	}
	var lines []secret
	endRun := func() {
		start, end := lines[0].start, final(lines).end
		before, after := text[max(start-near, 0):lines[0].end], text[end:min(end+near, len(text))]
		if at := strings.LastIndex(before, "END "); at >= 0 { // what opens a key stands after the end of the last
			before = before[min(len(before), at+longestEdge):]
		}
		if _, edge, _ := strings.Cut(after, "END "); hasMarker(before) || hasMarker(firstLine(edge)) {
			found = append(append(found, lines...), keyTail(after, end)...)
		}
		lines = nil
	}
	for start, end := range wordsIn(text, isBase64) {
		start = afterSign(text, start)
		if end-start < shortest || !looksRandom(text[start:end]) && !hasMarker(text[start:end]) {
			continue
		}
		if lines != nil && (start > final(lines).end+near || strings.Contains(text[final(lines).end:start], "END ")) {
			endRun()
		}
		lines = append(lines, secret{start, end})
	}
	if lines != nil {
		endRun()
	}
	return found
}

// keyTail finds a key's last line, which may be too short to look like one, in what
// stands from there on. It is the first word that ends as the line before it does.
func keyTail(after string, from int) []secret {
	line := len(firstLine(after)) + 1
	after = after[:min(indexFrom(after, "END ", 0), indexFrom(after, "\n", min(line, len(after)))+1)]
	for start, end := range wordsIn(after, isBase64) {
		if end < len(after) && after[end] == after[0] && end-start > 1 {
			return []secret{{from + start, from + end}}
		}
	}
	return nil
}

func isBase64(b byte) bool { return isAlphanumeric(b) || isOneOf(b, "+/=") }

// surprise tells a random value from a name or a path. A tokenizer finds no words in
// it, and its letters, capitals and digits keep changing places. It is about 0 for
// an identifier, and grows with the length of a random value.
func surprise(value string) float64 {
	const usual = 0.42 // tokens and changes, for each byte of an awkward identifier
	value = upTo(value, 64)
	var counts [digit + 1]int
	changes, before := 0, uint8(notInWord)
	for i, b := range []byte(value) {
		class := asciiClasses[b]
		isInWord := before == upper && class == lower ||
			class == upper && i+2 < len(value) && asciiClasses[value[i+1]] == lower && asciiClasses[value[i+2]] == lower
		if class != before && class != notInWord && before != notInWord && !isInWord {
			changes++
		}
		if b >= utf8.RuneSelf {
			return 0
		}
		counts[class]++
		before = class
	}
	isDateOrNumber, isExpression := 8*(counts[lower]+counts[upper]) < len(value), 2*counts[notInWord] > len(value)
	if changes < 2 || isDateOrNumber || isExpression {
		return 0
	}
	var model costModel
	model.write(costTables[EstimatorApprox], []byte(value))
	return float64(model.cost())/unit + float64(changes) - usual*float64(len(value))
}

func looksRandom(value string) bool { return surprise(value) >= 4.5 && !isPlaceholder(value) }

var (
	// tellingWord says that a random value is no mere id. The header of a hunk repeats a
	// line from further up, without the words that stood beside it.
	tellingWord = lazyRegexp(`(?i)pass(?:[^ei]|$)|pwd|(?:[^a-z]|^)pw|(?-i:Pw)|secret|token|key|auth(?:[^o]|ori[sz]|$)|login|cred|` +
		`bearer|identified by|securestring|salt|cookie|(?:^|\s)-[up]|@@ `)
	// tellingAddress is one that goes on with a secret. The rest of an address is none.
	tellingAddress = lazyRegexp(`(?i)(?:key|token|secret|sig|auth|pass|code)\w*=$|hook|/bot\d+:$`)
	// checksum is random, and no secret.
	checksum = lazyRegexp(`^(?:sha\d+[-:=]|h1:|md5:|v\d+\.\d+\.)|@(?:sha256:)?[0-9a-f]{40}|^[0-9a-f]+\.\.[0-9a-f]+$`)
	// expression is a call, or has a class of characters or a template.
	expression  = lazyRegexp(`\[\^?\w-\w|\\[dwsxu]|\{[\w.,]*\}|[$#]\{|\{\{|^[A-Za-z_][\w.:]*\([\w.,]*\)[;,]?$`)
	leadingName = lazyRegexp(`^[\w.-]+[=:]\b`)
)

// randomValuesIn finds those on a line with a telling word, or on the line after it.
func randomValuesIn(text string, in setting) (found []secret) {
	const near = 300 // bytes, which only a very long line exceeds
	values := randomValues(text, in)
	for i, v := range values {
		from := max(v.start-near, 0)
		line := from + strings.LastIndexByte(text[from:v.start], '\n')
		from += strings.LastIndexByte(text[from:max(line, from)], '\n') + 1
		to := v.end + len(firstLine(text[v.end:min(v.end+near, len(text))]))
		// By chance, a random value holds any word.
		var words strings.Builder
		for _, other := range values[max(i-4, 0):min(i+5, len(values))] {
			if other.end > from && other.start < to {
				words.WriteString(text[from:max(from, other.start)] + " ")
				from = other.end
			}
		}
		words.WriteString(text[min(from, to):to])
		if v.isInAddress || strings.TrimSpace(words.String()) != "" && tellingWord().MatchString(words.String()) {
			found = append(found, v.secret)
		}
	}
	return found
}

type randomValue struct {
	secret
	isInAddress bool
}

// randomValues tries each word between blanks and quotes: as a whole where that can be
// a value with signs in it, and then run by run.
func randomValues(text string, in setting) (values []randomValue) {
	const shortest = 12
	const bareInCode = 12 // the surprise of what is surely not an identifier
	for start, end := range wordsIn(text, isInValue) {
		start = afterSign(text, start)
		word := text[start:end]
		if len(word) < shortest || !mixesClasses(word) || matchesWith("-:=.@", checksum(), word) {
			continue
		}
		isQuoted := start > 0 && end < len(text) && text[start-1] > ' ' &&
			(text[end] == text[start-1] || text[end] == '\\')
		isAddress := strings.Contains(word, "://")
		if !isQuoted && strings.ContainsAny(word, "=:") {
			start += len(leadingName().FindString(upTo(word, 80)))
		}
		if whole := text[start:end]; (isQuoted || in == inConfig) && !isAddress && len(whole) >= shortest &&
			!strings.ContainsAny(whole, "<>;") && looksRandom(whole) && whole[0] != '/' &&
			!matchesWith(`[\{(`, expression(), whole) {
			values = append(values, randomValue{secret{start, end}, false})
			continue
		}
		isInRun := func(b byte) bool { return isTokenByte(b) || !isAddress && isOneOf(b, "+/") }
		for from, to := range wordsIn(word, isInRun) {
			run := word[from:to]
			switch {
			case len(run) < shortest || !looksRandom(run):
			case isAddress && !tellingAddress().MatchString(word[max(from-80, 0):from]):
			case isAddress || isQuoted || in == inConfig ||
				surprise(run) >= bareInCode && !strings.HasPrefix(run, "0x"):
				values = append(values, randomValue{secret{end - len(word) + from, end - len(word) + to}, isAddress})
			}
		}
	}
	return values
}

// afterSign passes over one that a diff may have put before a line.
func afterSign(text string, start int) int {
	if isOneOf(text[start], "+-") && (start == 0 || text[start-1] == '\n') {
		return start + 1
	}
	return start
}

func isInValue(b byte) bool { return b > ' ' && b != '"' && b != '\'' && b != '`' && b != '\\' }

// mixesClasses spares most long words the slower tests.
func mixesClasses(word string) bool {
	changes := 0
	for i := 1; i < len(word) && changes < 3; i++ {
		a, b := asciiClasses[word[i-1]], asciiClasses[word[i]]
		if a != notInWord && b != notInWord && (a == digit) != (b == digit) || a == lower && b == upper {
			changes++
		}
	}
	return changes >= 3
}

const (
	// passwordWord ends a name for one, but for the stage that it is for.
	passwordWord = `(?i:(?:pass(?:w(?:or)?d|phrase)?|pwd?|psk|secret(?:_?key)?)(?:_?(?:prod(?:uction)?|live|staging|dev))?)`
	// quotedValue may stand on the next line, or in a conversion.
	quotedValue = `(?:\r?\n\s+|(?:\[\]byte|[\w:]*(?:from|[sS]tring|Str))\(|[a-z@]|""|''|<<)?` +
		`(?:\\?"([^"\\\n]+)|'([^'\n]+)|\x60([^\x60\n]+))`
	anyValue = `(?:` + quotedValue + `|([^\s"'\x60=][^\s"'\x60]*))`
)

var passwordStarts = []string{"pass", "Pass", "PASS", "pw", "Pw", "PW", "psk", "SECRET"}

// passwordSyntaxes are tried where one of their starts stands. The first group of each is a
// link so loose that the value may be something else.
var passwordSyntaxes = []struct {
	starts    []string
	syntax    func() *regexp.Regexp
	isCommand bool // whose arguments need no quotes even in code
}{
	// A name is given its value as an attribute, after a sign, or after a blank.
	{starts: passwordStarts, syntax: lazyRegexp(`^` + passwordWord + `(?:` +
		`["']?\s*(?:,|\{(?:\s+\w+ *=.*){0,3}?)?\s*"?\b(?:value|default)"?\s*[:=][ \t]*|</key>\s*<string>|` +
		`\\?["'\[\]]{0,3}(?:(?:: ?[\w&?\[\]]+| \{[ a-z;]+\})? *(?:=>|[:?]?=)|\s*:|>)[ \t]*|( +))` + anyValue)},
	// A quoted value is the next argument, or follows any operator, whatever stands before that.
	// A bare one after a secret in lower case is mostly the name of one, so only this row has those.
	{starts: append([]string{"secret", "Secret"}, passwordStarts...), syntax: lazyRegexp(`^` + passwordWord +
		`(["']?[,(:] *|" to |\.equals\(|` +
		`["']?(?:[^\w\n"'\x60;,.-](?:'static|[^\n"'\x60;,]){0,30}?)?(?:[=|{]|\?[?:]|<-|->| or ) *)` + quotedValue)},
	// A call takes it after a user's name.
	{starts: []string{"login", "auth", "Auth", "Credential"},
		syntax: lazyRegexp(`^\w{4,11}[ =]*\(["'][^"'\n]+["'](, *)` + quotedValue)},
	// A tool takes it with no such name.
	{starts: []string{"-u ", "--user ", "mysql", "mariadb", "sshpass", "redis-cli", "sqlcmd", "login ",
		"IDENTIFIED", "SecureString"}, isCommand: true,
		syntax: lazyRegexp(`^(?:(?:-u|--user) +["']?[\w.@-]+:|(?:mysql|mariadb)\w* [^\n]{0,100}?-p|sshpass -p *|` +
			`redis-cli[^\n]{0,100}? -a +|(?:login|sqlcmd) [^\n]{0,100}?-[pP] +|` +
			`IDENTIFIED (?:WITH \w+ )?BY +|SecureString (?:-String )?)()` + anyValue)},
}

var bareValueEnd = lazyRegexp(`(?:</|;(?:[A-Z]|$)|[,;]$|&[a-z_]+=).*`)

// passwordsIn finds the literals that are given as passwords, though a person chose them.
func passwordsIn(text string, in setting) (found []secret) {
	const near = 200 // bytes
	for _, row := range passwordSyntaxes {
		for _, word := range row.starts {
			for at := indexFrom(text, word, 0); at < len(text); at = indexFrom(text, word, at+len(word)) {
				before, rest := text[max(at-near, 0):at], text[at:min(at+2*near, len(text))]
				before = afterLast(before, '\n')
				// A test's verdict is none, and a log may have millions.
				if strings.HasPrefix(rest, "PASS: ") && strings.HasSuffix(before, "--- ") {
					continue
				}
				m := row.syntax().FindStringSubmatchIndex(rest)
				if m == nil || innerPass().MatchString(lastOf(before, 3)+upTo(rest, 5)) {
					continue
				}
				start, end := max(m[4], m[6], m[8]), m[1]
				isBare, isLoose := start < 0, m[3] > m[2]
				if isBare {
					start = m[10]
					end -= len(bareValueEnd().FindString(rest[start:end]))
				}
				value, link := rest[start:end], rest[:start]
				inString := (strings.Count(before, `"`)+strings.Count(before, `'`))%2 == 1 &&
					!strings.ContainsAny(link, `"' :`)
				switch {
				case !isChosen(value):
				case isBare && in == inCode && !inString && !row.isCommand:
				case isLoose && isBare && !directive().MatchString(before):
				case isLoose && (fieldName().MatchString(value) || strings.Contains(link, "\n")):
				default:
					found = append(found, secret{at + start, at + end})
				}
				if len(value) > near { // which holds no name of its own
					at += near
				}
			}
		}
	}
	return found
}

var (
	// innerPass is the end of some other word, as in bypass, or the working directory.
	innerPass = lazyRegexp(`(?:[a-z]pw|(?:[Bb]y|[Cc]?om|[Ss]ur)[Pp]ass|(?:BY|COM)PASS|OLDPW|\.(?:pwd|PWD),)`)
	// directive stands before a name whose value follows a mere blank.
	directive = lazyRegexp(`^\s*(?:ENV |ARG )?[\w.-]*$|\s--?[\w-]*$`)
	// fieldName is likelier the next of a list than a password.
	fieldName = lazyRegexp(`^[A-Za-z][a-z]*(?:[_.A-Z][a-z]{2,})*$|^[A-Z_]+$|^[a-z]+-[a-z]+$`)
	// reference stands for a value that is elsewhere, or is a path, an address or a rule.
	reference = lazyRegexp(`^(?:[$%@:&*!][A-Za-z_]+(?:[._]\w+)*\d?%?|\$\d|%\(\w+\)s|(?:\W*%\d*[sdvx])+|[\^~]?\d+(?:\.\d+)+)\W*$|` +
		`^--|^//|[$#]\{|\$\(|\{\{|<%|^<[\w -]+>|^\[\w+\]|^\[\^|\{\w*\}|` +
		`^(?:\w+:)?[.~]*/[\w./-]*$|://|^[A-Za-z_][\w.:>-]*[(\[](?:[\w.,]*[)\]]+)?[;,]?$|^[a-z_:\d,]+(?:\|[\w:,]+)+$|` +
		`^(?:\$[A-Za-z_]+(?:\[\w+\]|->\w+|:):?)+(?:\$[A-Za-z_]+)?$`)
	testValue = lazyRegexp(`(?i)p[a@]ss|secret|test`)
	// madeUp is a single plain word, a short number, or words that only speak of a password.
	madeUp = lazyRegexp(`^\W*(?:[A-Z]?[a-z]{0,14}|[A-Z]{0,14}|\d{0,5})\W*$|^(?i:\D*(?:pass|pw|secret|token|key|test)\D*|hunter2|oauth2)$`)
)

// isChosen reports whether a value could be someone's password.
func isChosen(value string) bool {
	isSentence := hasAny(value, " ", "%20") ||
		!strings.ContainsFunc(value, func(r rune) bool { return r < utf8.RuneSelf && isAlphanumeric(byte(r)) })
	return len(value) >= 5 && !isSentence && !reference().MatchString(value) &&
		!madeUp().MatchString(value) && !hasPlaceholder(value)
}

// copyMark is what people, editors and file managers add to the name of a copy: before
// it, at its end or before its extension.
var copyMark = lazyRegexp(`(?i)^copy of |^#|(?:[~#]|(?: -)? copy(?: \d+)?| ?\(\d+\)| \d+|[._-]\d[\d_-]*|` +
	`[._-](?:bak|backup|old|orig|save|copy|tmp|txt))+(\.\w+)?$`)

// hasSecretName takes "tls.key.bak" and "credentials (1).json" for what they were.
func hasSecretName(name string, kinds kind) bool {
	if kinds&(kindSecret|kindCode) != 0 { // most files are code, and the expression is slow
		return kinds&kindSecret != 0
	}
	dir, name := path.Split(name)
	original := copyMark().ReplaceAllString(name, "$1")
	return original != name && kindsOfName(dir+original)&kindSecret != 0
}

// isSecretFile also judges the real path, since .kube/config is no less secret from
// inside .kube, or through a link. No pattern looks further up than a file's directory.
func isSecretFile(e *Entry) bool {
	if hasSecretName(e.below(), e.kinds) {
		return true
	}
	if e.from.isStdin || strings.Contains(e.below(), "/") {
		return false
	}
	real := filepath.ToSlash(e.from.real)
	if !e.from.isFile {
		real = path.Join(real, e.below())
	}
	return hasSecretName(real, kindsOfName(real))
}

// kindsOfPath returns the kinds that its names give a file which is not on disk.
func kindsOfPath(name string) (kinds kind) {
	const longest = 1000
	name = strings.TrimLeft(lastOf(name, longest), "/")
	for i := range len(name) {
		if name[i] == '/' {
			kinds = kindsByName(name[:i], true, kinds, allKinds)
		}
	}
	return kindsByName(name, false, kinds, allKinds)
}

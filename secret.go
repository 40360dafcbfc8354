// Masking: replacing the secrets in a text, and leaving every line where it was. A missed
// secret is a leak. A false mask is a fault too: an agent edits from the masked text, and a
// list of files loses the whole file. The other secret_*.go files each find one sort of secret.

package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// maskMark stands for a secret, or for the part of a secret that is on one line.
const maskMark = "[masked]"

// A secretContext is the sort of file in which a value stands. It decides which rules apply.
type secretContext int

const (
	inConfig     secretContext = iota // also shell scripts, logs and docs: a value needs no quotes
	inCode                            // a word without quotes is an identifier
	inSample                          // tests, examples and translations, whose passwords are made up
	inSecretFile                      // every value is a secret
	inSecretHunk                      // a diff of a secret file: every line is a secret
)

// samplePath matches the path of a translation, a fixture or a template.
var samplePath = lazyRegexp(`(?i)(?:^|/)(?:langs?|locales?|i18n|l10n|translations?|test_?data|fixtures|values-\w+)/|` +
	`messages\w*\.properties$|\.(?:pot?|xlf|resx|arb|\w*strings|example|sample|template|dist)$`)

func secretContextOf(name string, kinds kind) secretContext {
	switch {
	case kinds&(kindTest|kindExample) != 0 && kinds&kindGuide == 0, samplePath().MatchString(name):
		return inSample
	case isCompiledOrScripted(name):
		return inCode
	}
	return inConfig
}

// isCompiledOrScripted reports whether a file is in a language whose strings need quotes,
// as those of the shells do not.
func isCompiledOrScripted(name string) bool {
	ext := path.Ext(name)
	return isCode("a"+ext) && !isWordIn(ext, ".sh .bash .zsh .fish") || isWordIn(ext, ".css .scss .less")
}

// A masker masks one text, which may come in several pieces that each end with a line.
type masker struct {
	context     secretContext // of the file, or in a diff of the file whose hunks these are
	mayHoldDiff bool          // false for code, whose comments can resemble a diff's headers
	diffColumn  int           // how much of each line is a diff's sign and what precedes it; 0 outside a diff
	hasSecret   bool          // the current file has had a secret
	lastLine    string        // of the previous piece, before it was masked: it may hold a key
}

func newMasker(name string, kinds kind, isSecretFile bool) *masker {
	if isSecretFile {
		return &masker{context: inSecretFile}
	}
	return &masker{context: secretContextOf(name, kinds), mayHoldDiff: !isCompiledOrScripted(name)}
}

// maskSecrets masks a whole text that is no file, such as a path or a query.
func maskSecrets(text string) string { return newMasker("", 0, false).mask(text) }

// mask returns the next piece with its secrets replaced.
func (m *masker) mask(piece string) string {
	text, repeated := m.lastLine+piece, len(m.lastLine)
	var secrets []byteRange
	for start := 0; start < len(text); {
		end, next := len(text), *m
		if m.mayHoldDiff {
			end, next = m.nextSection(text, start)
		}
		found := m.find(text[start:end])
		for _, secret := range found {
			if start+secret.start >= repeated {
				secrets = append(secrets, byteRange{start + secret.start, start + secret.end})
			}
		}
		if end == len(text) && next == *m {
			next.hasSecret = m.hasSecret || found != nil
		}
		start, *m = end, next
	}
	m.lastLine = ""
	if lines, ok := strings.CutSuffix(piece, "\n"); ok && m.context != inSecretHunk {
		m.lastLine = strings.Clone(piece[strings.LastIndexByte(lines, '\n')+1:])
	}
	return replaceWithMasks(text, secrets)[repeated:]
}

func replaceWithMasks(text string, secrets []byteRange) string {
	if secrets == nil {
		return text
	}
	slices.SortFunc(secrets, func(a, b byteRange) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked strings.Builder
	done := 0
	for _, secret := range secrets {
		if secret.start > done || done == 0 {
			masked.WriteString(text[done:secret.start] + maskMark)
		}
		done = max(done, secret.end)
	}
	return masked.String() + text[done:]
}

var (
	// secretHunkLine keeps a line's sign, and the numbers of a hunk's header.
	secretHunkLine = lazyRegexp(`(?m)^(?:@@+ [-+\d, ]+@@+|[-+])?[ \t]*([^\r\n]*)`)
	// secretFileLine keeps a line's key. What could be the start of a password or of base64 is no key.
	secretFileLine = lazyRegexp(`(?m)^[ \t]*(?:(?:export )?(?:[A-Z_][A-Z\d_]*|[a-z_][a-z_.-]*) ?= ?|` +
		`"?[A-Za-z_][A-Za-z_.-]*"?:(?: +|\r?$)|[][{},]+\r?$)?([^\r\n]*)`)
)

// keywordFinder finds the stems of all the keys, calls and commands that the rules start from.
var keywordFinder = sync.OnceValue(func() *stemFinder {
	return newStemFinder(slices.Concat(passwordStems, secretStems, loginCallStems, sortedKeys(passwordFlags)))
})

// find returns the secrets in a text that is all of one file, or all of one file's hunks.
func (m *masker) find(text string) []byteRange {
	found := slices.Concat(findAPIKeys(text), findWebTokens(text), findPrivateKeys(text))
	switch m.context {
	case inSecretHunk:
		return append(found, submatches(text, secretHunkLine)...)
	case inSecretFile:
		return append(found, submatches(text, secretFileLine)...)
	}
	text = withoutDiffSigns(text, m.diffColumn)
	random, isSample := findRandomValues(text, m.context != inConfig), m.context == inSample
	found = slices.Concat(found, findPasswordsInURLs(text, isSample), randomValuesWithSecretKeys(text, random))
	stems := keywordFinder().find(text)
	found = append(found, findInListsAndTables(text, stems, random != nil, !isSample)...)
	if !isSample {
		found = slices.Concat(found, findPasswordsByKey(text, stems, m.context == inCode),
			findPasswordsInCalls(text, stems), findPasswordsInCommands(text, stems), findKubernetesSecrets(text, m.diffColumn > 0))
	}
	if len(found) == 0 && !m.hasSecret {
		return nil
	}
	// A file with one secret is likely to have more, under keys that no rule knows.
	for _, value := range random {
		found = append(found, value.byteRange)
	}
	if !isSample {
		found = append(found, findPasswordLookalikes(text, m.context == inCode)...)
	}
	return found
}

// findInListsAndTables finds the secrets among the items of a list and the cells of a column,
// by the key at the head of the list or the column.
func findInListsAndTables(text string, stems []stemMatch, wantsRandom, wantsPasswords bool) (found []byteRange) {
	wanted := passwordStems
	if wantsRandom {
		wanted = secretStems
	}
	isRandom := func(value byteRange) bool { return wantsRandom && looksRandom(value.of(text)) }
	isPassword := func(value byteRange) bool {
		return wantsPasswords && couldBePassword(value.of(text)) && !looksLikeName(value.of(text))
	}
	done := 0 // a key inside a list or a table heads no other
	for _, key := range keysWith(text, stems, wanted) {
		if key.start < done {
			continue
		}
		name := key.of(text)
		for _, item := range listItems(text, key) {
			if isRandom(item.byteRange) && mentionsSecret(name) ||
				namesPassword(strings.TrimRight(name, "sS")) && looksLikePassword(item.of(text)) && wantsPasswords {
				found = append(found, item.byteRange)
			}
			done = item.end
		}
		if rows := tableHeadedBy(text, key); rows != nil {
			found = slices.Concat(found, filter(rows.cellsUnder(text, mentionsSecret), isRandom),
				filter(rows.cellsUnder(text, namesPassword), isPassword))
			done = lastItem(lastItem(rows)).end
		}
	}
	return found
}

// withoutDiffSigns blanks the first columns of a diff's lines, so that the rules see a hunk
// as they would see the file. Every byte stays at its offset.
func withoutDiffSigns(text string, columns int) string {
	if columns == 0 {
		return text
	}
	blanked, start := []byte(text), 0
	for line := range strings.Lines(text) {
		if isByteIn(byteAt(line, columns-1), "+- ") {
			copy(blanked[start:], strings.Repeat(" ", columns))
		}
		start += len(line)
	}
	return string(blanked)
}

// afterDiff matches a line that no hunk can hold.
var afterDiff = lazyRegexp("^(?:```|[*| ]*commit [0-9a-f]{7}|From [0-9a-f]{40})")

// nextSection returns where the text from start stops being of the masker's current file, and
// the masker for what follows. A file's hunks start after its header. A secret file's hunks
// end before the next header, so that the next file's name is not masked.
func (m *masker) nextSection(text string, start int) (end int, next masker) {
	if m.context != inSecretHunk && !containsAny(text[start:], diffHeaderMarks...) {
		return len(text), *m
	}
	end = start
	for line := range strings.Lines(text[start:]) {
		header := parseDiffHeader(text[end:])
		switch {
		case m.context == inSecretHunk && (header.size > 0 || afterDiff().MatchString(line)):
			return end, masker{context: inConfig, mayHoldDiff: true}
		case header.hasHunks:
			return end + header.size, masker{context: secretContextOfHunks(header), mayHoldDiff: true, diffColumn: header.column + 1}
		}
		end += len(line)
	}
	return end, *m
}

// secretContextOfHunks goes by the new name of a diff's file, unless either name is secret.
func secretContextOfHunks(header diffHeader) secretContext {
	for _, name := range header.possiblePaths() {
		if hasSecretName(name, kindsOfPath(name)) {
			return inSecretHunk
		}
	}
	return secretContextOf(header.path, kindsOfPath(header.path))
}

// The values of a Kubernetes Secret, which are secret whatever their keys.

package main

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	manifestKind = lazyRegexp(`(?m)^[\s-]*"?kind"?: *["']?(\w+)`)
	// dataBlock may also follow the header of a diff's hunk, which repeats the enclosing key.
	dataBlock    = lazyRegexp(`^(?:@@.*@@|( *))"? ?(stringData|data)"?: *\{?\s*$`)
	manifestPair = lazyRegexp(`^\s*(?:"?[\w.-]+"?:(?:\s+|$))?(?:[|>][-+]?\s*$)?["']?(.*?)["']?,?\s*$`)
	template     = lazyRegexp(`\{\{|^\$|^<.*>$|^#`)
)

// findKubernetesSecrets finds the values under a Secret's data and stringData. A diff's hunk may
// not show the manifest's kind. It is then taken for a Secret if it has stringData, which no other
// kind has, or data in base64.
func findKubernetesSecrets(text string, isDiff bool) (found []byteRange) {
	if !isDiff && !containsAny(text, ": Secret", `Secret"`, "Secret'") || !containsAny(text, "ata:", `ata":`) {
		return nil
	}
	offset := 0
	for document := range strings.SplitAfterSeq(text, "---") {
		for _, value := range secretDataIn(document) {
			found = append(found, byteRange{offset + value.start, offset + value.end})
		}
		offset += len(document)
	}
	return found
}

func secretDataIn(document string) (found []byteRange) {
	kinds := sync.OnceValue(func() []byteRange { return submatches(document, manifestKind) })
	isSecretKind := func(kind byteRange) bool { return kind.of(document) == "Secret" }
	block, blockIndent, offset := "", 0, 0
	isSecret := false
	for line := range strings.Lines(document) {
		if strings.TrimSpace(line) != "" && indentOf(line) <= blockIndent {
			block = ""
		}
		if block != "" {
			m := manifestPair().FindStringSubmatchIndex(line)
			value := line[m[2]:m[3]]
			if (isSecret || kinds() == nil && (block == "stringData" || isEncodedText(value))) &&
				value != "" && !template().MatchString(value) {
				found = append(found, byteRange{offset + m[2], offset + m[3]})
			}
		} else if containsAny(line, "ata:", `ata":`) {
			if m := dataBlock().FindStringSubmatch(line); m != nil {
				block, blockIndent = m[2], max(len(m[1]), 1)
				isSecret = isSecret || slices.ContainsFunc(first(kinds(), 100), isSecretKind)
			}
		}
		offset += len(line)
	}
	return found
}

// isEncodedText reports whether a value is base64 of readable text.
func isEncodedText(value string) bool {
	decoded, err := base64.StdEncoding.DecodeString(value)
	return err == nil && len(value) >= 8 && !strings.ContainsFunc(string(decoded), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsPrint(r) && !unicode.IsSpace(r)
	})
}

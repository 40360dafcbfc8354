// The values of a Kubernetes Secret, which are secret whatever their keys.

package main

import (
	"encoding/base64"
	"strings"
	"unicode"
)

var (
	manifestKind = lazyRegexp(`(?m)^[\s-]*"?kind"?: *["']?(\w+)`)
	// dataBlock may also follow the header of a diff's hunk, which repeats the enclosing key.
	dataBlock    = lazyRegexp(`^(?:@@.*@@|( *))"? ?(stringData|data)"?: *\{?\s*$`)
	manifestPair = lazyRegexp(`^\s*(?:"?[\w.-]+"?:(?:\s+|$))?(?:[|>][-+]?\s*$)?["']?(.*?)["']?,?\s*$`)
	template     = lazyRegexp(`\{\{|^\$|^<.*>$|^#`)
)

// findKubernetesSecrets finds the values under stringData, which only a Secret has, and under
// a Secret's data. A diff's hunk may not show the kind. Its data is then a Secret's if it is base64.
func findKubernetesSecrets(text string) (found []byteRange) {
	if !hasAny(text, "data:", "Data:", `ata": {`) {
		return nil
	}
	offset := 0
	for document := range strings.SplitAfterSeq(text, "---") {
		var kinds []string
		for _, m := range manifestKind().FindAllStringSubmatch(document, -1) {
			kinds = append(kinds, m[1])
		}
		isSecret := isAnyOf("Secret", strings.Join(kinds, " "))
		block, blockIndent := "", 0
		for line := range strings.Lines(document) {
			if strings.TrimSpace(line) != "" && indentOf(line) <= blockIndent {
				block = ""
			}
			if block != "" {
				m := manifestPair().FindStringSubmatchIndex(line)
				value := line[m[2]:m[3]]
				isSecretValue := isSecret || kinds == nil && (block == "stringData" || isEncodedText(value))
				if isSecretValue && value != "" && !template().MatchString(value) {
					found = append(found, byteRange{offset + m[2], offset + m[3]})
				}
			} else if strings.Contains(line, "ata") {
				if m := dataBlock().FindStringSubmatch(line); m != nil {
					block, blockIndent = m[2], max(len(m[1]), 1)
				}
			}
			offset += len(line)
		}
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

// Finds the @path imports of instruction files.

package main

import "strings"

var (
	inlineCode = lazyRegexp("``.*?``|`[^`\\n]*`")
	importMark = lazyRegexp(`(?:^|[\s(\[*_"'])@((?:\\ |\S)+)`)
)

// importNames returns what follows each @ that is neither in code nor in an address.
func importNames(prose []string) (names []string) {
	text := inlineCode().ReplaceAllString(strings.Join(prose, "\n"), " ")
	for _, m := range importMark().FindAllStringSubmatch(text, -1) {
		name, _, _ := strings.Cut(strings.ReplaceAll(m[1], `\ `, " "), "#")
		names = append(names, strings.TrimRight(name, `.,;:!?)]*_"'`))
	}
	return names
}

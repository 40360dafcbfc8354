// The table of language families: all that the outliner knows about the differences between languages.

package main

import (
	"bytes"
	"cmp"
	"path"
	"strings"
	"sync"
)

// A language is a family of programming languages that write comments, strings and blocks alike.
type language struct {
	names    string    // file extensions, and the programs that a #! line may name
	literals []literal // where two may start at the same place, the longer opener comes first
	traits   trait
	// attributes are the words, other than @Name and [Name], that start a statement about the definition below it.
	attributes string
}

// A trait is a bit set of the rules that a language follows.
type trait uint8

const (
	// braces enclose the bodies of functions and types.
	braces trait = 1 << iota
	// semicolons end every statement, so a line break ends none.
	semicolons
	// directives start with #, as for C's preprocessor.
	directives
	// typedFunctions have no keyword. They start with a return type, as in C.
	typedFunctions
	// namedFunctions start with just their name, as JavaScript's methods and the shell's functions do.
	namedFunctions
	// hyphens may be part of a name.
	hyphens
	// sqlStatements run to their semicolon, however they are indented.
	sqlStatements
)

func (l *language) has(t trait) bool { return l.traits&t != 0 }

// A literal is a comment or a string: text in which brackets and keywords mean nothing.
type literal struct {
	opener string
	// tag, if it is set, must match right after the opener. Its first group replaces TAG in the closer.
	// A literal with no closer ends with its tag.
	tag    lazyPattern
	closer string
	flags  literalFlag
	// interpolation opens a bracket with code in it, which may have strings of its own.
	interpolation string
	// canFollow, if it is set, says whether the opener counts after some code.
	canFollow func(code []byte) bool
}

type literalFlag uint8

const (
	comment      literalFlag = 1 << iota
	multiline                // it may run over several lines
	raw                      // a backslash escapes nothing
	hereDocument             // it starts on the next line, and ends at a line that starts with the closer
)

func lineComment(opener string) literal {
	return literal{opener: opener, closer: "\n", flags: comment | raw}
}

func blockComment(opener, closer string) literal {
	return literal{opener: opener, closer: closer, flags: comment | multiline | raw}
}

func quoted(quote string, flags literalFlag, interpolation string) literal {
	return literal{opener: quote, closer: quote, flags: flags, interpolation: interpolation}
}

func (l literal) after(canFollow func(code []byte) bool) literal {
	l.canFollow = canFollow
	return l
}

// These functions are values of canFollow.

func endsInBlank(code []byte) bool { return len(code) == 0 || isByteIn(lastItem(code), " \t\n") }

func endsLine(code []byte) bool { return len(code) == 0 || lastItem(code) == '\n' }

// endsInOperator reports whether a value may come next, so that a slash starts a regular expression.
func endsInOperator(code []byte) bool {
	code = bytes.TrimRight(code[max(len(code)-40, 0):], " \t")
	return len(code) == 0 || isByteIn(lastItem(code), "(,=:[!&|?{;~\n") || hasAnySuffix(string(code), "=>", "return", "when", "if")
}

// sqlBodyStart reports whether a dollar sign starts a string. After DELIMITER or END it ends a statement.
func sqlBodyStart(code []byte) bool {
	code = bytes.ToLower(bytes.TrimSpace(code[max(len(code)-40, 0):]))
	return hasAnySuffix(string(code), "as", "do", "plpgsql", "(", "=", ",", "|")
}

var (
	slashes      = lineComment("//")
	slashStar    = blockComment("/*", "*/")
	hashComment  = lineComment("#").after(endsInBlank)
	doubleQuotes = quoted(`"`, 0, "")
	singleQuotes = quoted(`'`, 0, "")
	tripleQuotes = quoted(`"""`, multiline, "")
	// character is not just a short string, since a lone quote may start a lifetime or end a name.
	character     = literal{opener: "'", tag: lazyRegexp(`^(?:\\.[^'\n]{0,8}|[^\\'\n])'`)}
	escapedByte   = literal{opener: `\`, tag: lazyRegexp(`^[^\n]`)}
	regexpLiteral = literal{opener: "/", tag: lazyRegexp(`^(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[])+/`), canFollow: endsInOperator}
	hashQuotes    = literal{opener: "#", tag: lazyRegexp(`^(#*)"`), closer: `"#TAG`, flags: multiline | raw}
	upperHereDoc  = literal{opener: "<<", tag: lazyRegexp(`^[-~]?['"]?([A-Z_]\w*)['"]?`), closer: "TAG", flags: hereDocument}
	anyHereDoc    = literal{opener: "<<", tag: lazyRegexp(`^[-<]? ?['"\\]?([A-Za-z_]\w*)['"]?`), closer: "TAG", flags: hereDocument}
)

const likeC = braces | semicolons | typedFunctions

var languages = []language{
	{names: "c h cc cpp cxx hh hpp hxx inl ipp cu cuh ino m mm glsl hlsl metal y l", traits: likeC | directives,
		attributes: "template",
		literals: []literal{slashes, slashStar, doubleQuotes, character,
			{opener: `R"`, tag: lazyRegexp(`^(\w*)\(`), closer: `)TAG"`, flags: multiline | raw}}},
	{names: "cs", traits: likeC | directives,
		literals: []literal{slashes, slashStar, quoted(`"""`, multiline|raw, ""), doubleQuotes, character,
			{opener: "@", tag: lazyRegexp(`^\$?"`), closer: `"`, flags: multiline | raw}}},
	{names: "java sol proto", traits: likeC,
		literals: []literal{slashes, slashStar, tripleQuotes, doubleQuotes, singleQuotes}},
	{names: "dart", traits: likeC,
		literals: []literal{slashes, slashStar, tripleQuotes, quoted(`'''`, multiline, ""),
			quoted(`"`, 0, "${"), quoted(`'`, 0, "${"), {opener: "r'", tag: lazyRegexp(`^[^'\n]+'`)}}},
	{names: "go", traits: braces,
		literals: []literal{slashes, slashStar, doubleQuotes, character, quoted("`", multiline|raw, "")}},
	{names: "rs", traits: braces | semicolons,
		literals: []literal{slashes, slashStar, hashQuotes, {opener: `r"`, closer: `"`, flags: multiline | raw},
			quoted(`"`, multiline, ""), character}},
	{names: "zig", traits: braces, literals: []literal{slashes, {opener: `\\`, closer: "\n", flags: raw}, doubleQuotes, character}},
	{names: "kt kts scala sbt", traits: braces,
		literals: []literal{slashes, slashStar, {opener: `"""`, closer: `"""`, flags: multiline | raw}, quoted(`"`, 0, "${"),
			character, quoted("`", raw, "")}},
	{names: "swift", traits: braces | directives,
		literals: []literal{slashes, slashStar, hashQuotes, tripleQuotes, quoted(`"`, 0, `\(`)}},
	{names: "js jsx mjs cjs ts tsx mts cts vue svelte astro html htm node deno bun", traits: braces | namedFunctions,
		literals: []literal{slashes, slashStar, blockComment("<!--", "-->"), regexpLiteral, doubleQuotes, singleQuotes,
			quoted("`", multiline, "${")}},
	{names: "php", traits: braces | semicolons,
		literals: []literal{slashes, slashStar, lineComment("# "), {opener: "?>", closer: "<?", flags: multiline | raw},
			anyHereDoc, quoted(`"`, multiline, "{$"), quoted(`'`, multiline, "")}},
	{names: "css scss less", traits: braces | hyphens,
		literals: []literal{slashes.after(endsInBlank), slashStar, doubleQuotes, singleQuotes}},
	{names: "py pyi pyx ipynb bzl star gd mojo python",
		literals: []literal{lineComment("#"), tripleQuotes, quoted(`'''`, multiline, ""), doubleQuotes, singleQuotes}},
	{names: "rb rake gemspec cr ruby",
		literals: []literal{hashComment, blockComment("=begin", "=end").after(endsLine), upperHereDoc, regexpLiteral,
			{opener: "?", tag: lazyRegexp(`^\\?["']`), canFollow: endsInOperator},
			quoted(`"`, multiline, "#{"), quoted(`'`, multiline, "")}},
	{names: "pl pm perl", traits: braces,
		literals: []literal{hashComment, blockComment("=", "\n=cut").after(endsLine),
			upperHereDoc, regexpLiteral, escapedByte, doubleQuotes, singleQuotes}},
	{names: "ex exs elixir", attributes: "@doc @spec @impl @deprecated @typedoc",
		literals: []literal{hashComment, tripleQuotes, quoted(`'''`, multiline, ""), quoted(`"`, 0, "#{"), singleQuotes}},
	{names: "lua",
		literals: []literal{{opener: "--[", tag: lazyRegexp(`^(=*)\[`), closer: "]TAG]", flags: comment | multiline | raw},
			lineComment("--"), {opener: "[", tag: lazyRegexp(`^(=*)\[`), closer: "]TAG]", flags: multiline | raw},
			doubleQuotes, singleQuotes}},
	{names: "sh bash zsh ksh dash bats fish", traits: braces | namedFunctions | hyphens,
		literals: []literal{hashComment, anyHereDoc.after(func(code []byte) bool { return lastItem(code) != '<' }), escapedByte,
			{opener: "$'", closer: "'"}, quoted(`"`, multiline, "$("), quoted(`'`, multiline|raw, "")}},
	{names: "ps1 psm1 pwsh", traits: braces | hyphens,
		literals: []literal{blockComment("<#", "#>"), hashComment, {opener: `@"`, closer: "\n\"@", flags: multiline | raw},
			{opener: "@'", closer: "\n'@", flags: multiline | raw}, quoted(`"`, raw, "$("), quoted(`'`, raw, "")}},
	{names: "sql psql pgsql plpgsql ddl", traits: sqlStatements,
		literals: []literal{lineComment("--"), slashStar, quoted(`'`, multiline|raw, ""),
			{opener: "$", tag: lazyRegexp(`^(\w*)\$`), closer: "$TAG$", flags: multiline | raw, canFollow: sqlBodyStart}}},
	{names: "hs elm purs lean",
		literals: []literal{lineComment("--"), blockComment("{-", "-}"), tripleQuotes, doubleQuotes, character}},
	{names: "yml yaml toml ini cfg conf properties",
		literals: []literal{hashComment, lineComment(";").after(endsLine), tripleQuotes, doubleQuotes, singleQuotes}},
}

// anyLanguage has the most common rules, for a text whose language is not in the table.
var anyLanguage = &language{traits: typedFunctions | namedFunctions,
	literals: []literal{slashes.after(endsInBlank), slashStar.after(endsInBlank), hashComment, blockComment("<!--", "-->"),
		lineComment("--").after(endsLine), lineComment(";").after(endsLine), lineComment("%").after(endsLine),
		upperHereDoc, tripleQuotes, doubleQuotes, singleQuotes}}

var languagesByName = sync.OnceValue(func() map[string]*language {
	byName := map[string]*language{}
	for i := range languages {
		for name := range strings.FieldsSeq(languages[i].names) {
			byName[name] = &languages[i]
		}
	}
	return byName
})

// interpreter matches a #! line, and captures its program without a version.
var interpreter = lazyRegexp(`^#! ?/\S*?(?:env +(?:-\S+ +)*)?([a-z]+)[\d.]*(?:\s+-|\s*$)`)

// languageOf returns a text's language by its file's extension, or else by its first line.
func languageOf(name, firstLine string) *language {
	byName := languagesByName()[strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))]
	if byName == nil && strings.HasPrefix(firstLine, "#!") {
		byName = languagesByName()[lastItem(interpreter().FindStringSubmatch(firstLine))]
	}
	return cmp.Or(byName, anyLanguage)
}

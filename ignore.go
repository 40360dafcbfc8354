// Patterns in gitignore syntax, and git's rules for which ignore files apply in a directory.
// This is the lowest file of the core, so it ends with the helpers for paths and small files
// that the other files share.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"
)

// A patternSet is a list of gitignore patterns, which match exactly as they do in git. Literal
// patterns and patterns that end in an extension are found by a map lookup, so thousands of
// them cost little.
type patternSet struct {
	byKey map[string][]*pattern // keyed by literal text, by extension, or by a wildcard key
	first *pattern              // nil if the set is empty
}

// These are the keys of the patterns that must be tried on every path, and on every directory.
const wildcardKey, wildcardDirKey = "/", "//"

// A pattern is one parsed line of an ignore file.
type pattern struct {
	line                       int        // its position in the set; a later pattern wins
	negated, dirOnly, anchored bool       // it starts with !, ends with /, has a / elsewhere
	isStarSuffix               bool       // it is one star and then literal text, such as *.go
	text                       string     // for a literal pattern: the text without escapes
	parts                      []string   // for any other: the path components, in the syntax of path.Match
	longestLiteral, suffix     string     // text that every match contains, and text that it ends with
	pairs                      pairFilter // of longestLiteral
}

// A pairFilter is a small Bloom filter of the pairs of adjacent bytes in a text. If a text lacks a bit of
// a literal's filter, it cannot contain the literal. That rules out most patterns in one step.
type pairFilter [2]uint64

func pairFilterOf(text string) (filter pairFilter) {
	for i := 1; i < len(text); i++ {
		bit := (uint32(text[i-1])<<8 | uint32(text[i])) * 0x9E3779B1 >> 25
		filter[bit>>6] |= 1 << (bit & 63)
	}
	return filter
}

func (f pairFilter) mayContain(literal pairFilter) bool {
	return literal[0]&^f[0]|literal[1]&^f[1] == 0
}

func (p *pattern) isLiteral() bool { return p.parts == nil }

// userPatterns compiles patterns that a person typed, where ./docs means /docs.
func userPatterns(lines ...string) *patternSet {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if strings.HasPrefix(line, "./") || strings.HasPrefix(line, "!./") {
			lines[i] = strings.Replace(line, "./", "/", 1)
		}
	}
	return compilePatterns(lines)
}

func compilePatterns(lines []string) *patternSet {
	s := &patternSet{byKey: map[string][]*pattern{}}
	for i, line := range lines {
		p := parsePattern(line, i)
		if p == nil {
			continue
		}
		key := p.text
		if !p.isLiteral() {
			key = cmp.Or(path.Ext(p.suffix), wildcardKey)
		}
		if key == wildcardKey && p.dirOnly {
			key = wildcardDirKey
		}
		s.byKey[key] = append(s.byKey[key], p)
		s.first = cmp.Or(s.first, p)
	}
	return s
}

const (
	// The syntax of a character class, such as [a-z] or [![:digit:]].
	classMember = `\[:[^\]]*:\]|\\.|[^\]\\]`
	classSyntax = `\[(?:[!^](?:\]|` + classMember + `)|\[:[^\]]*:\]|\\.|[^!^\\])(?:` + classMember + `)*\]`
)

var (
	// classStart matches the class that a text opens with, or all of the text if the class never ends.
	classStart = lazyRegexp(`(?s)^(?:` + classSyntax + `|.*)`)
	// classParts captures a class's negation mark and its members.
	classParts = lazyRegexp(`(?s)^\[([!^]?)(.*)\]$`)
	validClass = lazyRegexp(`(?s)^` + classSyntax + `$`)
	// classRange matches one member. It captures a POSIX name, or the ends of a range.
	classRange = lazyRegexp(`(?s)\[:([^\]]*):\]|\\?(.)(?:-\\?(.))?`)
	// trailingSpaces captures a line without its trailing spaces. An escaped space stays.
	trailingSpaces = lazyRegexp(`(?s)^((?:\\.|[^\\])*?) +$`)
)

// parsePattern returns nil for a blank line or a comment. A malformed pattern matches nothing,
// as in git.
func parsePattern(line string, number int) *pattern {
	const maxLength = 1 << 16 // longer than any path
	if strings.HasSuffix(line, " ") {
		line = trailingSpaces().ReplaceAllString(line, "$1")
	}
	if line == "" || line[0] == '#' || len(line) > maxLength {
		return nil
	}
	p := &pattern{line: number}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	p.text = line
	if strings.ContainsAny(line, `\*?[`) {
		p.text = mapGlobTokens(line, keepText, literalOf)
	}
	if !strings.Contains(p.text, "\x00") {
		return p
	}
	for p.suffix = range strings.SplitSeq(strings.ReplaceAll(p.text, "/", "\x00"), "\x00") {
		if len(p.suffix) > len(p.longestLiteral) {
			p.longestLiteral = p.suffix
		}
	}
	p.pairs = pairFilterOf(p.longestLiteral)
	p.isStarSuffix = line == "*"+p.suffix && !p.anchored
	p.parts = strings.Split(mapGlobTokens(bytesAsRunes(line), keepText, globOf), "\x00")
	if p.parts[len(p.parts)-1] == "**" { // x/** is what is inside x, not x itself
		p.parts = append(p.parts, "*")
	}
	return p
}

// mapGlobTokens rewrites a pattern. It passes each slash, escaped character, wildcard and character
// class to onToken, and the text between them to onText.
func mapGlobTokens(line string, onText, onToken func(string) string) string {
	var result strings.Builder
	for {
		start := strings.IndexAny(line, `/\*?[`)
		if start < 0 {
			return result.String() + onText(line)
		}
		token := line[start:]
		switch token[0] {
		case '\\':
			_, size := utf8.DecodeRuneInString(token[1:])
			token = token[:1+size]
		case '*':
			token = token[:len(token)-len(strings.TrimLeft(token, "*"))]
		case '[':
			token = classStart().FindString(token)
		default:
			token = token[:1]
		}
		result.WriteString(onText(line[:start]) + onToken(token))
		line = line[start+len(token):]
	}
}

func keepText(text string) string { return text }

// literalOf returns the byte that a token of a pattern stands for, or NUL for a wildcard.
func literalOf(token string) string {
	if token == "/" || token[0] == '\\' && len(token) > 1 {
		return strings.TrimPrefix(token, `\`)
	}
	return "\x00"
}

var posixClasses = map[string]string{
	"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\x01-\x1f\x7f",
	"digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~",
	"punct": "!-/:-@[-`{-~", "space": " \t\n\r", "upper": "A-Z", "xdigit": "0-9A-Fa-f",
}

// globOf translates a token of a pattern to the syntax of [path.Match]. A slash becomes NUL.
func globOf(token string) string {
	switch {
	case literalOf(token) == "/":
		return "\x00"
	case token[0] == '\\':
		return token
	case token[0] != '[' || !validClass().MatchString(token): // *** means **, and an unclosed [ stays malformed
		return token[:min(len(token), 2)]
	}
	m := classParts().FindStringSubmatch(token)
	class := []string{"[", strings.Repeat("^", len(m[1]))}
	for _, r := range classRange().FindAllStringSubmatch(m[2], -1) {
		if r[2] == "" {
			class = append(class, cmp.Or(posixClasses[r[1]], "--"))
		} else { // in git, a reversed range such as z-a still matches z
			class = append(class, fmt.Sprintf(`\%s-\%[1]s\%[1]s-\%s`, r[2], cmp.Or(r[3], r[2])))
		}
	}
	return strings.Join(class, "") + "]"
}

// foldPattern rewrites a pattern for core.ignoreCase: the result matches a path in lower case
// whenever git would match the original path. Git does not fold a capital that is escaped or
// that stands alone in a class, so \A and [A] match nothing.
func foldPattern(line string) string {
	return mapGlobTokens(line, lowerASCII, func(token string) string {
		if token[0] != '[' {
			return token
		}
		if m := classParts().FindStringSubmatch(token); m != nil {
			return "[" + m[1] + classRange().ReplaceAllStringFunc(m[2], foldClassMember) + "]"
		}
		return token
	})
}

// foldClassMember adds the lower case of the capitals in a range or a named class.
func foldClassMember(member string) string {
	m := classRange().FindStringSubmatch(member)
	name, from, to := m[1], m[2], m[3]
	if name == "upper" {
		return "[:alpha:]"
	}
	first, last := max(from, "A"), min(to, "Z")
	if first > last || to >= "z" { // the range has no capitals, or already has their lower case
		return member
	}
	return member + lowerASCII(first+"-"+last)
}

// lowerASCII changes only A to Z, as git does, and so keeps the length.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// bytesAsRunes turns each byte into a rune of its own, because git's wildcards match bytes
// while [path.Match] matches runes.
func bytesAsRunes(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	characters := make([]rune, len(text))
	for i := range characters {
		characters[i] = rune(text[i])
	}
	return string(characters)
}

// matchPath reports whether a pattern's components match a whole path. After a mismatch it
// backtracks only to the most recent **. That finds every match, and bounds the time by the
// product of the two lengths.
func matchPath(parts []string, subject string) bool {
	names := strings.Split(bytesAsRunes(subject), "/")
	p, star, retry := 0, -1, 0
	for n := 0; n < len(names); {
		switch {
		case p < len(parts) && parts[p] == "**":
			star, retry = p, n
			p++
		case p < len(parts) && matchName(parts[p], names[n]):
			p++
			n++
		case star >= 0:
			retry++
			p, n = star+1, retry
		default:
			return false
		}
	}
	return p == len(parts)
}

func matchName(part, name string) bool {
	matches, _ := path.Match(part, name)
	return matches
}

// lastMatch returns the last pattern that matches the entry itself, or nil. For the meaning of
// above, see [patternSet.eachMatch].
func (s *patternSet) lastMatch(entry string, above int, isDir bool) (last *pattern) {
	s.eachMatch(entry, above, isDir, func(p *pattern) { last = laterPattern(last, p) })
	return last
}

// eachMatch calls visit for the patterns that match an entry, in no particular order. The
// argument above is how many bytes at the start of the path lie outside the scanned tree. A
// pattern may spell out those directories, but a leading ** does not search them.
func (s *patternSet) eachMatch(entry string, above int, isDir bool, visit func(*pattern)) {
	if s.first == nil {
		return
	}
	below := entry[above:]
	entry = strings.TrimPrefix(entry, "/")
	name := afterLast(entry, '/')
	pairs := pairFilterOf(entry)
	keys := []string{name, entry, path.Ext(name), wildcardKey, wildcardDirKey}
	if !isDir {
		keys = keys[:len(keys)-1]
	}
	for _, key := range keys {
		for _, p := range s.byKey[key] {
			if !pairs.mayContain(p.pairs) || p.dirOnly && !isDir {
				continue
			}
			subject := entry
			if !p.anchored {
				subject = name
			} else if !p.isLiteral() && p.parts[0] == "**" {
				subject = below
			}
			if p.matches(subject) {
				visit(p)
			}
		}
	}
}

func (p *pattern) matches(subject string) bool {
	if p.isLiteral() {
		return subject == p.text
	}
	return strings.HasSuffix(subject, p.suffix) &&
		(p.isStarSuffix || strings.Contains(subject, p.longestLiteral) && matchPath(p.parts, subject))
}

// laterPattern returns the pattern with the higher line number. Either pattern may be nil.
func laterPattern(a, b *pattern) *pattern {
	if a == nil || b != nil && b.line > a.line {
		return b
	}
	return a
}

// matches reports whether the last pattern that matches the path itself is not negated.
func (s *patternSet) matches(path string, above int, isDir bool) bool {
	p := s.lastMatch(path, above, isDir)
	return p != nil && !p.negated
}

// covers reports whether the patterns match the path, or a directory that contains it.
// Directories that lie outside the scanned tree are not tested.
func (s *patternSet) covers(path string, above int, isDir bool) bool {
	for end := above + 1; end <= len(path); end++ {
		isWhole := end == len(path)
		if (isWhole || path[end] == '/') && s.matches(path[:end], above, isDir || !isWhole) {
			return true
		}
	}
	return false
}

// leadsInto reports whether an anchored pattern could match something inside dir.
func (p *pattern) leadsInto(dir string) bool {
	dir = strings.TrimPrefix(dir, "/")
	for n := 1; n < len(p.parts); n++ {
		if matchPath(p.parts[:n], dir) {
			return true
		}
	}
	return strings.HasPrefix(p.text, dir+"/")
}

// The most patterns that one file may have. The limit on wildcards is lower, because such
// a pattern may have to be tried on every entry.
const (
	maxPatterns  = 250_000
	maxWildcards = 10_000
)

var errTooManyPatterns = errors.New("is over the limit of 250,000 patterns, or 10,000 with wildcards")

// patternLines returns the lines of a pattern file, without blank lines and comments. As in
// git, a NUL ends a line's pattern.
func patternLines(text string) (lines []string, err error) {
	wildcards := 0
	for line := range strings.SplitSeq(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
		if line == "" || line[0] == '#' {
			continue
		}
		lines = append(lines, line)
		if strings.ContainsAny(escapeRemover.Replace(line), "*?[") {
			wildcards++
		}
		if len(lines) > maxPatterns || wildcards > maxWildcards {
			return nil, errTooManyPatterns
		}
	}
	return lines, nil
}

// escapeRemover deletes escaped wildcards, so that only the real wildcards are left.
var escapeRemover = strings.NewReplacer(`\\`, "", `\*`, "", `\?`, "", `\[`, "")

// gitRules is the chain of ignore files in force in a directory, nearest first.
type gitRules struct {
	patterns   *patternSet
	base       int  // the bytes of a path that lead to the ignore file's directory
	ignoreCase bool // the patterns are folded, and match paths in lower case
	outer      *gitRules
}

// ignores reports whether git ignores a path, which is relative to the top of the outermost
// repository.
func (g *gitRules) ignores(path string, isDir bool) bool {
	if g != nil && g.ignoreCase {
		path = lowerASCII(path)
	}
	for ; g != nil; g = g.outer {
		if p := g.patterns.lastMatch(path[g.base:], 0, isDir); p != nil {
			return !p.negated
		}
	}
	return false
}

// gitSettings are the part of git's configuration that decides what is ignored.
// The zero value leaves only the repository's own ignore files in force.
type gitSettings struct {
	excludesFile string // the user's ignore file, absolute or relative to the checkout; "" for none
	ignoreCase   bool
}

// A settingsFinder returns the settings of a checkout.
type settingsFinder func(checkout string) gitSettings

// enter returns the rules in force inside dir, given the rules g of its parent. The argument
// base is the length of dir's path from the outermost repository, and has reports whether dir
// contains a name.
func (g *gitRules) enter(dir string, base int, has func(name string) bool, settingsOf settingsFinder) (*gitRules, error) {
	var files []string // in order of rising precedence
	ignoreCase := g != nil && g.ignoreCase
	if has(".git") || base == 0 {
		settings := settingsOf(dir)
		g, ignoreCase = nil, settings.ignoreCase // a nested repository starts afresh
		// Unlike a .gitignore, these two files may be links.
		if settings.excludesFile != "" {
			files = append(files, realPath(pathFrom(realPath(dir), settings.excludesFile)))
		}
		files = append(files, realPath(commonDir(dir)+"/info/exclude"))
	}
	if has(".gitignore") {
		files = append(files, strings.TrimSuffix(dir, "/")+"/.gitignore")
	}
	for _, name := range files {
		lines, err := readGitPatterns(name)
		if err != nil {
			return nil, err
		}
		if ignoreCase {
			for i, line := range lines {
				lines[i] = foldPattern(line)
			}
		}
		g = &gitRules{patterns: compilePatterns(lines), base: base, ignoreCase: ignoreCase, outer: g}
	}
	return g, nil
}

// readGitPatterns reads one of git's pattern files. As in git, a file that is a link or cannot
// be read has no patterns.
func readGitPatterns(name string) ([]string, error) {
	if info, err := os.Lstat(name); err != nil || !isRegular(info.Mode()) {
		return nil, nil
	}
	data, readErr := readSmallFile(name)
	lines, err := patternLines(string(data))
	if readErr == errTooBig || isExhausted(readErr) {
		err = readErr
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return lines, nil
}

// commonDir returns git's own directory for a checkout, which all of a
// repository's worktrees share.
func commonDir(checkout string) string {
	gitDir := readGitLink(checkout, ".git", "gitdir: ", checkout+"/.git")
	return readGitLink(gitDir, "commondir", "", gitDir)
}

// isWorktree reports whether a checkout is a linked worktree, as opposed to a submodule or a
// clone. It looks only at the path in the .git file, so it works after the repository has
// moved.
func isWorktree(checkout string) bool {
	gitDir := filepath.ToSlash(readGitLink(checkout, ".git", "gitdir: ", ""))
	return path.Base(path.Dir(gitDir)) == "worktrees"
}

// readGitLink returns the path that is stored after prefix in dir/file, or else fallback. Git uses
// such files to link a worktree to its repository.
func readGitLink(dir, file, prefix, fallback string) string {
	data, err := readSmallFile(dir + "/" + file)
	if to, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix); err == nil && ok {
		return pathFrom(realPath(dir), to)
	}
	return fallback
}

// rulesAbove returns the rules that top/subdir inherits from the directories between top and
// its parent, inclusive. The argument subdir is empty or ends in a slash.
func rulesAbove(top, subdir string, settingsOf settingsFinder) (g *gitRules, err error) {
	for at := 0; at < len(subdir) && err == nil; at += strings.IndexByte(subdir[at:], '/') + 1 {
		dir := filepath.Join(top, subdir[:at])
		g, err = g.enter(dir, at, func(name string) bool { return exists(filepath.Join(dir, name)) }, settingsOf)
	}
	return g, err
}

// repositoryTop returns the nearest directory at or above dir that contains a .git, or dir
// itself if there is none. The path must be absolute.
func repositoryTop(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if exists(filepath.Join(at, ".git")) {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// realPath makes a name absolute, and resolves its links if it can.
func realPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	}
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(name) {
		return filepath.Join(realPath(here), name)
	}
	return name
}

// pathFrom resolves a name relative to dir, unless the name is absolute.
func pathFrom(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// within reports whether name is dir or lies below it. It does not resolve links.
func within(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rel)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && isRegular(info.Mode())
}

// sizeOf returns the size of a regular file, and 0 for a link or anything else.
func sizeOf(name string) int64 {
	if info, err := os.Lstat(name); err == nil && isRegular(info.Mode()) {
		return info.Size()
	}
	return 0
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// isRegular reports whether a mode is that of a regular file. It includes the files of a cloud
// drive, which Windows reports as irregular.
func isRegular(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// isExhausted reports whether an error means that the process has run out of memory or file
// descriptors. Such an error says nothing about the file that was being opened.
func isExhausted(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) ||
		errors.Is(err, syscall.ENOMEM)
}

// cause strips the operation and the path from an error, for a caller that names the file
// itself.
func cause(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}

const maxSmallFile = 4 << 20

var errTooBig = errors.New("over the limit of 4 MiB for an ignore, pattern or configuration file")

// readSmallFile reads a whole regular file of at most maxSmallFile bytes. It checks the file's
// type first, because opening a pipe would block.
func readSmallFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !isRegular(info.Mode()):
		return nil, errors.New("not a regular file")
	case info.Size() > maxSmallFile:
		return nil, errTooBig
	}
	return os.ReadFile(name)
}

// afterLast returns the text after the last separator, or the whole text if it has no
// separator.
func afterLast(text string, separator byte) string {
	return text[strings.LastIndexByte(text, separator)+1:]
}

// lazyRegexp compiles an expression when it is first used, so that the program starts quickly.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

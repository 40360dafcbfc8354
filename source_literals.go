// Blanking the comments and strings of code in one pass, so that only its syntax is left.

package main

import (
	"bytes"
	"strings"
)

// withoutLiterals returns code with each comment turned into spaces, and each string into underscores between
// double quotes. Every byte stays at its offset. The line breaks in a string are blanked too, so a line
// that starts inside a string reads as more of the line before it.
func withoutLiterals(text string, lang *language) string {
	s := &literalScanner{code: []byte(text), lang: lang, stepsLeft: 32*len(text) + 1<<16}
	for _, l := range lang.literals {
		s.canOpen[l.opener[0]] = true
	}
	for at := 0; at < len(s.code); at++ {
		if s.canOpen[s.code[at]] {
			at = s.blankLiteral(at, 0) - 1
		}
	}
	return string(s.code)
}

type literalScanner struct {
	code    []byte
	lang    *language
	canOpen [256]bool // by the first byte of an opener
	// stepsLeft keeps the time linear. An opener that is never closed is read as code, so the text after it is
	// read again. When no steps are left, all the rest is read as code.
	stepsLeft int
}

func (s *literalScanner) hasAt(at int, text string) bool {
	return len(s.code)-at >= len(text) && string(s.code[at:at+len(text)]) == text
}

// blankLiteral blanks the literal that starts at an offset, if there is one. It returns the offset at which
// to go on. depth is the number of strings around the offset.
func (s *literalScanner) blankLiteral(start, depth int) int {
	const maxTagBytes, maxDepth = 400, 8
	for i := range s.lang.literals {
		l := &s.lang.literals[i]
		if !s.hasAt(start, l.opener) || s.stepsLeft < 0 || depth > maxDepth || l.canFollow != nil && !l.canFollow(s.code[:start]) {
			continue
		}
		inside, closer := start+len(l.opener), l.closer
		if l.tag != nil {
			m := l.tag().FindSubmatch(first(s.code[inside:], maxTagBytes))
			if m == nil {
				continue
			}
			inside, closer = inside+len(m[0]), strings.Replace(closer, "TAG", string(lastItem(m)), 1)
		}
		if l.flags&hereDocument != 0 {
			s.blankHereDocument(inside, closer)
			return inside
		}
		if end, ok := s.endOf(l, inside, closer, depth); ok && s.isPlausible(l, start, end) {
			s.blank(start, end, l.flags&comment != 0)
			return end
		}
	}
	return start + 1
}

// endOf returns the offset after a literal's closer, or false if the literal is never closed.
func (s *literalScanner) endOf(l *literal, at int, closer string, depth int) (end int, ok bool) {
	if closer == "" {
		return at, true
	}
	if closer == "\n" { // the line break is not part of the literal
		return at + len(firstLineOf(s.code[at:])), true
	}
	for ; at < len(s.code) && s.stepsLeft >= 0; s.stepsLeft-- {
		switch b := s.code[at]; {
		case b == closer[0] && s.hasAt(at, closer):
			return at + len(closer), true
		case b == '\n' && l.flags&multiline == 0:
			return 0, false
		case l.interpolation != "" && b == l.interpolation[0] && s.hasAt(at, l.interpolation):
			at = s.interpolationEnd(at+strings.IndexAny(l.interpolation, "({"), depth+1)
		case b == '\\' && l.flags&raw == 0 && s.hasAt(at+1, "\r\n"):
			at += 3
		case b == '\\' && l.flags&raw == 0:
			at += 2
		default:
			at++
		}
	}
	return 0, false
}

// interpolationEnd returns the offset after the bracket that closes the bracket at an offset.
func (s *literalScanner) interpolationEnd(at, depth int) int {
	opener, closer := s.code[at], closingBracket(s.code[at])
	for numOpen := 0; at < len(s.code) && s.stepsLeft >= 0; s.stepsLeft-- {
		if b := s.code[at]; b == opener {
			numOpen++
		} else if b == closer {
			numOpen--
		}
		at = s.blankLiteral(at, depth)
		if numOpen == 0 {
			break
		}
	}
	return at
}

// isPlausible rejects a stray mark, such as the apostrophe in "don't" or the start of "src/*.js". Such a mark
// touches a word on its outer side, and would pair with another mark many lines away.
func (s *literalScanner) isPlausible(l *literal, start, end int) bool {
	if !isWordIn(l.opener, `" ' /*`) || bytes.IndexByte(s.code[start:end], '\n') < 0 {
		return true
	}
	isWordAt := func(at int) bool { return at >= 0 && at < len(s.code) && isAlphanumeric(s.code[at]) }
	followsWord := isWordAt(start-1) && isWordAt(start-2) // one letter is a prefix, as in b"bytes"
	return !followsWord && (l.flags&comment != 0 || !isWordAt(end))
}

// blankHereDocument blanks from the end of the line at an offset through the word that closes the document.
func (s *literalScanner) blankHereDocument(at int, closer string) {
	start := at + len(firstLineOf(s.code[at:]))
	for at = start + 1; at < len(s.code) && s.stepsLeft >= 0; {
		line := firstLineOf(s.code[at:])
		s.stepsLeft -= len(line) + 1
		rest, ok := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(closer))
		if ok && (len(rest) == 0 || isByteIn(rest[0], "\r;,)")) {
			s.blank(start, at+len(line)-len(rest), false)
			return
		}
		at += len(line) + 1
	}
}

func (s *literalScanner) blank(start, end int, isComment bool) {
	for i := start; i < end; i++ {
		if !isComment {
			s.code[i] = '_'
		} else if s.code[i] != '\n' {
			s.code[i] = ' '
		}
	}
	if !isComment {
		s.code[start], s.code[end-1] = '"', '"'
	}
}

// firstLineOf returns a text's first line, without the line break.
func firstLineOf(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

func closingBracket(opener byte) byte { return ")]}>"[strings.IndexByte("([{<", opener)] }

// looksLikeComment judges a trimmed line of any language by its start.
func looksLikeComment(line string) bool {
	return hasAnyPrefix(line, "//", "/*", "* ", "*/", "# ", "--", ";", "%", "<!--") || line == "*" || line == "#"
}

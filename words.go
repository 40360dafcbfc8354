// The words of identifiers: character classes, folding of case and accents, splitting an
// identifier into words, and stems.

package main

import (
	"cmp"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Character classes. A change of class separates the words of an identifier.
const (
	notInWord = iota
	lower
	upper
	digit
	spacelessScript // a script that is written without spaces, such as Chinese
)

// asciiClasses gives the class of each byte. Bytes outside ASCII are notInWord.
var asciiClasses = func() (classes [256]uint8) {
	for i := range 26 {
		classes['a'+i] = lower
		classes['A'+i] = upper
		classes['0'+i%10] = digit
	}
	return classes
}()

func isAlphanumeric(b byte) bool { return asciiClasses[b] != notInWord }

func isDigit(b byte) bool { return asciiClasses[b] == digit }

// isNameByte reports whether a byte can be part of an identifier.
func isNameByte(b byte) bool {
	return isAlphanumeric(b) || b == '_' || b == '$' || b >= utf8.RuneSelf
}

// isPathByte reports whether a byte can be part of a word in a path, which may have hyphens.
func isPathByte(b byte) bool { return isNameByte(b) || b == '-' }

// wordsIn yields the start and end offsets of each run of bytes that satisfy isInWord.
func wordsIn(text string, isInWord func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			end := skipWhile(text, start, isInWord)
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// accents lists groups of letters. Each group is a base letter and then its accented forms.
const accents = `
	aàáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ bḃḅḇ cçćĉċčḉ dďḋḍḏḑḓ eèéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ fḟ
	gĝğġģǧǵḡ hĥȟḣḥḧḩḫẖ iìíîïĩīĭįǐȉȋḭḯỉị jĵǰ kķǩḱḳḵ lĺļľḷḹḻḽ mḿṁṃ nñńņňǹṅṇṉṋ
	oòóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợ pṕṗ rŕŗřȑȓṙṛṝṟ sśŝşšșṡṣṥṧṩ tţťțṫṭṯṱẗ
	uùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự vṽṿ wŵẁẃẅẇẉẘ xẋẍ yýÿŷȳẏẙỳỵỷỹ zźżžẑẓẕ æǣǽ øǿ ſẛ ʒǯ αά
	εέ ηή ιΐίϊ οό υΰϋύ ωώ ϒϓϔ аӑӓ гѓ еѐёӗ жӂӝ зӟ ийѝӣӥ кќ оӧ уўӯӱӳ чӵ ыӹ эӭ ії ѵѷ әӛ өӫ
	うゔ かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ ちぢ つづ てで とど
	はばぱ ひびぴ ふぶぷ へべぺ ほぼぽ ゝゞ ウヴ カガ キギ クグ ケゲ コゴ サザ シジ スズ
	セゼ ソゾ タダ チヂ ツヅ テデ トド ハバパ ヒビピ フブプ ヘベペ ホボポ ワヷ ヰヸ ヱヹ
	ヲヺ ヽヾ اآأإ وؤ يئ`

// unaccented maps an accented letter to its base letter.
var unaccented = sync.OnceValue(func() map[rune]rune {
	bases := map[rune]rune{}
	for _, group := range strings.Fields(accents) {
		letters := []rune(group)
		for _, marked := range letters[1:] {
			bases[marked] = letters[0]
		}
	}
	return bases
})

// nextLetter returns the first letter of text, in lower case and without accents, and its size
// in bytes. Composed and decomposed text (as in file names on macOS) give the same letter. The
// vowel marks of Arabic and Hebrew are dropped like accents, because writers may omit them.
// The marks of Devanagari and later Unicode blocks are kept.
func nextLetter(text []byte) (letter rune, size int) {
	letter, size = utf8.DecodeRune(text)
	letter = unicode.ToLower(unicode.ToUpper(letter))
	letter = cmp.Or(unaccented()[letter], letter)
	for {
		next, n := utf8.DecodeRune(text[size:])
		switch {
		case 0x300 <= next && next < 0x900 && unicode.IsMark(next), next == 0x3099, next == 0x309A:
		case 0x1100 <= letter && letter <= 0x1112 && 0x1161 <= next && next <= 0x1175:
			letter = 0xAC00 + ((letter-0x1100)*21+next-0x1161)*28 // a Hangul consonant and vowel
		case 0xAC00 <= letter && letter <= 0xD7A3 && 0x11A8 <= next && next <= 0x11C2:
			letter += next - 0x11A7 // and the consonant that ends the syllable
		default:
			return letter, size
		}
		size += n
	}
}

// fold returns a word in lower case and without accents, the form in which words are compared.
func fold(word string) string {
	var letters []rune
	for rest := []byte(word); len(rest) > 0; {
		letter, size := nextLetter(rest)
		letters = append(letters, letter)
		rest = rest[size:]
	}
	return string(letters)
}

// isSpaceless reports whether a rune is in a script that has no spaces between words. Hangul
// counts as such a script, because Korean attaches particles to its words.
func isSpaceless(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) || r == 'ー'
}

// classOf returns a rune's character class. Letters that have no case count as lower case.
func classOf(r rune) uint8 {
	switch {
	case r < utf8.RuneSelf:
		return asciiClasses[r]
	case isSpaceless(r):
		return spacelessScript
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	}
	return notInWord
}

// isBoundary reports whether a word can start or end at text[i], as within
// parse_http2, parseHTTP and HTTPServer.
func isBoundary(text []byte, i int) bool {
	if i > 0 && i < len(text) && min(text[i-1], text[i]) < '0' { // the common case: a space or punctuation
		return true
	}
	previous, _ := utf8.DecodeLastRune(text[:i])
	next, size := utf8.DecodeRune(text[i:])
	before, here := classOf(previous), classOf(next)
	if before == upper && here == upper {
		after, _ := utf8.DecodeRune(text[i+size:])
		return unicode.IsLower(after)
	}
	return here == notInWord || here == spacelessScript || here != before && (before != upper || here != lower)
}

// splitIdentifier splits an identifier into its folded words. In a script that is written without
// spaces, every two adjacent letters count as a word.
func splitIdentifier(name string) (words []string) {
	var parts []string
	for text, start, end := []byte(name), 0, 0; end < len(text); {
		_, size := nextLetter(text[end:])
		end += size
		if isBoundary(text, end) {
			parts = append(parts, fold(name[start:end]))
			start = end
		}
	}
	isSpacelessAt := func(i int) bool {
		return i >= 0 && i < len(parts) && strings.ContainsFunc(parts[i], isSpaceless)
	}
	for i, part := range parts {
		if isSpacelessAt(i) && isSpacelessAt(i+1) {
			words = append(words, part+parts[i+1])
		} else if part != "_" && (!isSpacelessAt(i) || !isSpacelessAt(i-1)) {
			words = append(words, part)
		}
	}
	return words
}

// stemEndings are the endings that [stemOf] removes, in two rounds. Each round removes the
// first ending that leaves a long enough stem. The second round makes "aliases" and "alias"
// agree, and handles German plurals such as "Rechnungen".
var stemEndings = [2][]string{strings.Fields("ions ion ing ies ied ie ers er ed es s e y"), {"en", "s"}}

// stemOf returns the stem of a folded word. For alphabets other than Latin, the endings are
// not known, so the stem is the word's first four to six letters.
func stemOf(word string) string {
	if letters := []rune(word); isBeyondLatin(word) && !isSpaceless(lastItem(letters)) {
		return string(first(letters, min(max(len(letters)-2, 4), 6)))
	}
	for round, endings := range stemEndings {
		for _, ending := range endings {
			stem, ok := strings.CutSuffix(word, ending)
			isLongEnough := len(stem) >= 4 || len(stem) == 3 && ending == "s" && round == 0
			if ok && isLongEnough && !strings.HasSuffix(word, "ss") {
				word = stem
				break
			}
		}
	}
	return word
}

// isBeyondLatin reports whether a word ends in a letter of a script other than Latin. The stem
// of such a word matches with any ending.
func isBeyondLatin(word string) bool {
	last, _ := utf8.DecodeLastRuneInString(word)
	return last >= 0x370
}

// namesIn returns the identifiers of a text.
func namesIn(text string) (names []string) {
	for start, end := range wordsIn(text, isNameByte) {
		names = append(names, text[start:end])
	}
	return names
}

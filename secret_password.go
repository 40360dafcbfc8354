// Passwords that people chose. They need not look random, so they are known by what takes
// them: a key such as DB_PASSWORD, a URL, a call that logs in, or a command's flag.

package main

import "strings"

// findPasswordsByKey finds the values of the keys that name a password.
func findPasswordsByKey(text string, stems []stemMatch, isCode bool) (found []byteRange) {
	for _, key := range keysWith(text, stems, passwordStems) {
		// A test's verdict is no key, and a log may have millions.
		if key.of(text) == "PASS" && strings.HasSuffix(text[:key.start], "--- ") || !namesPassword(key.of(text)) {
			continue
		}
		value, ok := valueOfKey(text, key)
		if ok && !value.isLoose && !(isCode && value.isBare) && isWordAsPassword(text, key, value.byteRange) {
			found = append(found, value.byteRange)
			continue
		}
		if !ok || !couldBePassword(value.of(text)) {
			continue
		}
		switch {
		case isCode && value.isBare && !isSettingInString(text, key, value):
		case isCode && looksLikeName(value.of(text)):
		case value.isLoose && looksLikeNumberedName(value.of(text)):
		default:
			found = append(found, value.byteRange)
		}
	}
	return found
}

// wordsForSettings describe a password's field, or are the well-known default of a service.
var wordsForSettings = setOf(`required optional nullable string varchar binary boolean object hidden visible masked
	encrypted hashed bcrypt argon scrypt plaintext enabled disabled default random generate generated prompt missing
	invalid incorrect undefined unknown changed updated confirmed current something whatever sensitive
	postgres mariadb rabbitmq minioadmin keycloak`)

var lowerCaseWord = lazyRegexp(`^[a-z]{6,14}$`)

// isWordAsPassword reports whether a plain word is a password, as in db_password = "sunshine". The key has to end
// in "password". A word that also stands nearby is the name of something, such as the database or its user.
func isWordAsPassword(text string, key, value byteRange) bool {
	const reach = 2000
	word := value.of(text)
	if !strings.EqualFold(lastBytes(key.of(text), len("password")), "password") || !lowerCaseWord().MatchString(word) {
		return false
	}
	nearby := strings.ToLower(firstBytes(text, value.end+reach)[max(value.start-reach, 0):])
	return !wordsForSettings[word] && !hasPlaceholderWord(word) && !containsAny(word, "pass", "secret", "test") &&
		strings.Count(nearby, word) == 1
}

// isSettingInString reports whether a bare value in code is part of a string such as "User=a;Pwd=b".
func isSettingInString(text string, key byteRange, value keyedValue) bool {
	before := lineBefore(text, key.start)
	return (isInsideQuotes(before, '"') || isInsideQuotes(before, '\'')) && text[key.end:value.start] == "="
}

// madeUpForTest matches the passwords that tests put in their URLs.
var madeUpForTest = lazyRegexp(`(?i)p[a@]ss|secret|test`)

// findPasswordsInURLs finds the password of user:password@host, or a token that stands for both.
func findPasswordsInURLs(text string, isSample bool) (found []byteRange) {
	for _, login := range append(loginsInURLs(text), loginsInDataSources(text)...) {
		user := strings.IndexByte(login.of(text), ':') + 1
		value := text[login.start+user : login.end]
		if user > 0 && couldBePassword(value) && !(isSample && madeUpForTest().MatchString(value)) || looksRandom(value) {
			found = append(found, byteRange{login.start + user, login.end})
		}
	}
	return found
}

// hostAndPath matches what precedes an @ that is in a URL's path, and so ends no login.
var hostAndPath = lazyRegexp(`^[^:]*[/?]|^[^:]*:(?:\d+|\W*\{.*\}|\$\w+|%\w)?/`)

// loginsInURLs returns what stands between :// and the @ before the host.
func loginsInURLs(text string) (logins []byteRange) {
	for at := indexFrom(text, "://", 0); at < len(text); at = indexFrom(text, "://", at) {
		at += len("://")
		url := text[at:skipWhile(firstBytes(text, at+valueReach), at, isValueByte)]
		end := strings.IndexByte(url, '@')
		if end < 0 || hostAndPath().MatchString(url[:end]) {
			continue
		}
		end = strings.LastIndexByte(url[:indexFrom(url, "/", end)], '@') // the password may hold an @ too
		logins = append(logins, byteRange{at, at + end})
	}
	return logins
}

// loginsInDataSources returns the user:password of user:password@tcp(host), as MySQL's drivers take it.
func loginsInDataSources(text string) (logins []byteRange) {
	for end := indexFrom(text, "@tcp(", 0); end < len(text); end = indexFrom(text, "@tcp(", end+1) {
		before := lineBefore(text, end)
		logins = append(logins, byteRange{end - len(before) + strings.LastIndexAny(before, " \t\"'`") + 1, end})
	}
	return logins
}

var (
	// loginCallStems are in the names of the functions that take a user and a password.
	loginCallStems = strings.Fields("login auth credential connect pdo mysqli")
	loginCallName  = lazyRegexp(`(?i)(?:login|auth|authenticate|credentials?|connect|connection|\bpdo|\bmysqli)$`)
)

// findPasswordsInCalls finds the password among the arguments of a call such as
// login(user, "…") or getConnection(url, "root", "…"). It is never the first argument.
func findPasswordsInCalls(text string, stems []stemMatch) (found []byteRange) {
	for _, name := range keysWith(text, stems, loginCallStems) {
		open := skipWhile(text, name.end, func(b byte) bool { return b == ' ' || b == '=' })
		if byteAt(text, open) != '(' || !loginCallName().MatchString(name.of(text)) {
			continue
		}
		arguments, _ := cellsFrom(firstBytes(text, open+valueReach), open+1, ',', ')')
		for _, argument := range first(arguments[1:], 3) {
			value := argument.of(text)
			isLiteral := isByteIn(text[argument.start-1], `"'`) && byteAt(text, argument.end) == text[argument.start-1]
			if isLiteral && !strings.ContainsAny(value, ` "'`) && couldBePassword(value) && !looksLikeNumberedName(value) {
				found = append(found, argument)
			}
		}
	}
	return found
}

// passwordFlags are the ways in which commands take a password with no key. The command
// is in lower case. Its pattern matches from there up to the password.
var passwordFlags = map[string]lazyPattern{
	"mysql":         lazyRegexp(`^mysql\w*(?: .{0,100}?)? -p`),
	"mariadb":       lazyRegexp(`^mariadb\S*(?: .{0,100}?)? -p`),
	"sshpass":       lazyRegexp(`^sshpass -p *`),
	"redis-cli":     lazyRegexp(`^redis-cli.{0,100}? -a +`),
	"sqlcmd":        lazyRegexp(`^(?i:sqlcmd).{0,100}? -P +`),
	"login ":        lazyRegexp(`^login(?: .{0,100}?)? -p +`),
	"-u ":           lazyRegexp(`^-u +["']?[\w.@-]+:`),
	"--user ":       lazyRegexp(`^--user +["']?[\w.@-]+:`),
	"identified ":   lazyRegexp(`^(?:IDENTIFIED (?:WITH \w+ )?BY +|identified by +(?:'|"))`),
	"securestring ": lazyRegexp(`^SecureString (?:-String )?`),
}

// findPasswordsInCommands finds the passwords of passwordFlags.
func findPasswordsInCommands(text string, stems []stemMatch) (found []byteRange) {
	for _, m := range stems {
		if flag := passwordFlags[m.stem]; flag != nil {
			line := text[:m.at+len(firstLine(firstBytes(text[m.at:], valueReach)))]
			start := m.at + len(flag().FindString(line[m.at:]))
			if value, ok := valueAt(line, start); start > m.at && ok && couldBePassword(value.of(text)) {
				found = append(found, value.byteRange)
			}
		}
	}
	return found
}

// findPasswordLookalikes finds every value that looks like a password, whatever its key. In
// code only a quoted text is a value.
func findPasswordLookalikes(text string, isCode bool) (found []byteRange) {
	for start, end := range wordsIn(text, isValueByte) {
		word := text[start:end]
		isQuoted := isByteIn(byteAt(text, start-1), "\"'`") && byteAt(text, end) == text[start-1]
		if isCode && !isQuoted || strings.Contains(word, "://") {
			continue
		}
		for from, to := range wordsIn(word, func(b byte) bool { return !isByteIn(b, "=<>,;") }) {
			if looksLikePassword(word[from:to]) {
				found = append(found, byteRange{start + from, start + to})
			}
		}
	}
	return found
}

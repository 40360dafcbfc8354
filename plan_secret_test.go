package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const keyBegin, keyEnd = "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----"

func TestMasks(t *testing.T) {
	for text, want := range map[string]string{ // "" where nothing is a secret
		keyBegin + "\r\n<noise 64>\r\n<noise 8>\r\n" + keyEnd + "\r\ncode": keyBegin + "\r\n@\r\n@\r\n" + keyEnd + "\r\ncode",
		`{"key": "` + keyBegin + `\n<noise 64>\n` + keyEnd + `"}`:          `{"key": "` + keyBegin + `\@` + keyEnd + `"}`,
		keyBegin + "\nProc-Type: 4,ENCRYPTED\n\n<noise 64>":                keyBegin + "\nProc-Type: 4,ENCRYPTED\n\n@",
		"+" + keyBegin + "\n+<noise 64>\n+<noise 64>\n+" + keyEnd:          "+" + keyBegin + "\n+@\n+@\n+" + keyEnd,
		"Private-Lines: 4\n<noise 64>":                                     "Private-Lines: 4\n@",
		"token=ghp_<noise 36>":                                             "token=@",
		`"a\nghp_<noise 36>"`:                                              `"a\n@"`,
		"KEY_sk-ant-api03-<noise 90>":                                      "KEY_@",
		"id: AKIA<noise 16>.":                                              "id: @.",
		"postgres://app:Summer2024!@db/app":                                "postgres://app:@@db/app",
		`SECRET_KEY = 'k(<noise 9>$%<noise 20>'`:                           `SECRET_KEY = '@'`,
		`apiKey: string = "<noise 24>"`:                                    `apiKey: string = "@"`,
		`setPassword("<noise 14>")`:                                        `setPassword("@")`,
		"<password><noise 14></password>":                                  "<password>@</password>",
		"run --token <noise 30> -v":                                        "run --token @ -v",
		"Server=a;Pwd=<noise 14>;Port=1":                                   "Server=a;Pwd=@;Port=1",
		"Authorization: Bearer <noise 30>":                                 "Authorization: Bearer @",
		keyBegin + "\n...\n" + keyEnd + "\n<noise 64>":                     "",
		keyBegin + "\n" + strings.Repeat("A", 64):                          "",
		`if s.startswith("` + keyBegin + `"): return <noise 50>`:           "",
		"-----BEGIN CERTIFICATE-----\n<noise 64>":                          "",
		"AKIA<noise 9>EXAMPLE":                                             "",
		"ghp_<noise 20>":                                                   "",
		"task-<noise 48>":                                                  "",
		"hf_hub_download_with_retry_and_backof":                            "",
		"sk-ant-api03-your-key-<noise 40>":                                 "",
		"<noise 300>AIza<noise 35>":                                        "",
		"postgres://shop:${PASSWORD}@db, redis://:hunter2@db":              "",
		`password = "hunter2"; token = cfg.x509v3.Tok2; secret = b64(v2)`:  "",
		`TOKEN_NAME = "GITHUB_ENTERPRISE_TOKEN"`:                           "",
		`token_url = "https://a.test/o/oauth2/v4/x9"`:                      "",
	} {
		text = withNoise(text)
		want = strings.Replace(strings.ReplaceAll(want, "@", maskMark), maskMark+maskMark, maskMark+"@", 1)
		if got := masked(text); got != want && (want != "" || got != text) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSecretsSpanWindows(t *testing.T) {
	secret := withNoise(keyBegin + "\n<noise 64>\n<noise 64>\n<noise 12>\n" + keyEnd + "\n")
	for before := 1; before < 5; before++ {
		dir := tree(t, map[string]string{"a.go": "code", "b.go": strings.Repeat("\n", windowLines-before) + secret})
		if got := counted(answer(t, "plan", dir).Report); !slices.Equal(got, []string{"a.go"}) {
			t.Errorf("%d lines before a window's end: kept %q", before, got)
		}
		if text := answer(t, "plan", dir, "--emit", "text").Plan.facts.text; strings.Count(text, maskMark) != 3 {
			t.Errorf("%d lines before a window's end: %s", before, strings.ReplaceAll(text, "\n\n", ""))
		}
	}
}

// plantedSecret returns some lines that hold a made-up secret, and its random parts.
func plantedSecret(rng *rand.Rand) (lines string, parts []string) {
	noise := func(n int) string {
		bytes := make([]byte, 2*n)
		for i := range bytes {
			bytes[i] = byte(rng.IntN(256))
		}
		parts = append(parts, strings.NewReplacer("+", "", "/", "").Replace(base64.StdEncoding.EncodeToString(bytes))[:n])
		return parts[len(parts)-1]
	}
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	switch rng.IntN(4) {
	case 0:
		wrapping := pick("x = '%s'\n", "\x1b[32m%s\x1b[0m\n", "GET /?h=a%%20%s\n", `"a\n%s"`+"\n", "def f(t='%s'):\n")
		return fmt.Sprintf(wrapping, pick("ghp_", "npm_", "glpat-", "sk_live_", "hvs.")+noise(36)), parts
	case 1:
		return fmt.Sprintf(pick("db = 'mysql://a:%s@db/a'\n", "DB_PASSWORD=%s\n", `{"apiKey": "%s"}`+"\n"), noise(28)), parts
	}
	key := []string{keyBegin, noise(64), noise(64), noise(64), noise(12), keyEnd}
	if rng.IntN(4) == 0 {
		packed := base64.StdEncoding.EncodeToString([]byte(pick("", "a", "ab") + strings.Join(key, "\n")))
		return "key: " + packed + "\n", []string{packed}
	}
	wrapping := pick("%s\n", "    %s\r\n", "2026-01-01T10:00:00Z build-1 | %s\n", "echo \"%s\" >> k\n", `%s\n`, "%s&#10;", "\t\"%s\\n\" +\n")
	for _, line := range key {
		lines += fmt.Sprintf(wrapping, line)
	}
	return lines + "\n", parts
}

func TestNoBudgetShowsASecret(t *testing.T) {
	rng := rand.New(rand.NewPCG(24, 1))
	for range 120 {
		secret, parts := plantedSecret(rng)
		filler := func() string { return strings.Repeat("def sync(order):\n    return send(order)\n\n", rng.IntN(30)) }
		text := filler() + secret + filler()
		diff := "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,999 @@\n+" + strings.ReplaceAll(text, "\n", "\n+")
		name := []string{"a.py", "a_test.go", "README.md", "a.log", "a.yml", "a.diff", "notes"}[rng.IntN(7)]
		if name == "a.diff" {
			text = diff
		}
		dir := tree(t, map[string]string{name: text, "b.py": "sync()\n"})
		for _, args := range [][]string{{dir}, {dir + "/" + name}, {dir, "--need", "sync order"}, {dir, "--need=sync " + text}} {
			doc := answer(t, append([]string{"plan", "--emit", "text", "--budget", fmt.Sprint(60 << rng.IntN(7))}, args...)...)
			out, err := emit("text", doc.Plan)
			must(t, err)
			said := string(out.text) + strings.Join(out.notes, "\n")
			for _, part := range parts {
				for piece := range slices.Chunk([]byte(part), 8) {
					if len(piece) == 8 && strings.Contains(said, string(piece)) {
						t.Fatalf("%s of %q in %s is shown:\n%s", piece, secret, name, said)
					}
				}
			}
		}
	}
}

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
		`{"key": "` + keyBegin + `\n<noise 64>\n` + keyEnd + `"}`:          `{"key": "` + keyBegin + `\@\n` + keyEnd + `"}`,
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
		keyBegin + "\n...\n" + keyEnd + "\n\n<noise 64>":                   "",
		keyBegin + "\n" + strings.Repeat("A", 64):                          "",
		`if s.startswith("` + keyBegin + `"): return parse(s)`:             "",
		"-----BEGIN CERTIFICATE-----\n<noise 64>":                          "",
		"<noise 64>\n<noise 64>\n<noise 6>\n" + keyEnd:                     "@\n@\n@\n" + keyEnd,
		"POSTGRES_PASSWORD: Shelfwood2031! # ours":                         "POSTGRES_PASSWORD: @ # ours",
		"define( 'DB_PASSWORD', 'cart-order-tax' );":                       "define( 'DB_PASSWORD', '@' );",
		"- name: DB_PASS\n  value: Shelf99":                                "- name: DB_PASS\n  value: @",
		"curl -u deploy:Shelf99 https://a.test":                            "curl -u deploy:@ https://a.test",
		"kind: Secret\nstringData:\n  db: shelf\ntype: x":                  "kind: Secret\nstringData:\n  db: @\ntype: x",
		"const clientSecret =\n  '<noise 20>';":                            "const clientSecret =\n  '@';",
		"https://a.test/v1?key=<noise 20>&b=1":                             "https://a.test/v1?key=@&b=1",
		"| --- a/.env\n| +++ b/.env\n| -A=b\n| diff --git a/c b/c":         "| --- a/.env\n| +++ b/.env\n@\n| diff --git a/c b/c",
		"diff -u .env.example .env\n" + strings.Repeat("echo done\n", 9):   "",
		"password: postgres\npassword: Enter your password\npassword=$DB_PW\nbypass: Shelf99\n--- PASS: TestTax_2": "",
		"fastcgi_pass unix:/run/php/php8.2-fpm.sock;\nsecretName: api-tls-2024-prod":                               "",
		`key_changed: "2026-03-01T10:20:30Z", password_regex: "^(?=.*[A-Z])(?=.*[0-9]).{8,}$"`:                     "",
		"see https://a.test/auth/commit/<noise 40>\n\nid = <noise 40>":                                             "",
		`pw = env.DB_PASSWORD || "Shelf99"; env.PASS ?? 'Shelf98'`:                                                 `pw = env.DB_PASSWORD || "@"; env.PASS ?? '@'`,
		`getenv("DB_PW") or "Shelf99"; fetch("PASS") { "Shelf98" }`:                                                `getenv("DB_PW") or "@"; fetch("PASS") { "@" }`,
		`string password{"Shelf99"}; if (pwd == "Shelf98")`:                                                        `string password{"@"}; if (pwd == "@")`,
		`smtp.login("bot", "Shelf99"); get(u, auth=('me', 'Shelf98'))`:                                             `smtp.login("bot", "@"); get(u, auth=('me', '@'))`,
		"redis-cli -h db -a Shelf99 ping\ndocker login -u me -p Shelf98":                                           "redis-cli -h db -a @ ping\ndocker login -u me -p @",
		`ConvertTo-SecureString "Shelf99" -AsPlainText`:                                                            `ConvertTo-SecureString "@" -AsPlainText`,
		`Open("mysql", "root:Shelf99@tcp(db)/app")`:                                                                `Open("mysql", "root:@@tcp(db)/app")`,
		`login("me", hashed2); password || other2; pw === 'custom-headers'; "%s:%s@tcp(%s)/"`:                      "",
		`var password string = "Shelf99"; char pwd[32] = "Shelf98"`:                                                `var password string = "@"; char pwd[32] = "@"`,
		`const PASS: &'static str = "Shelf99"; pw: str | None = "Shelf98"`:                                         `const PASS: &'static str = "@"; pw: str | None = "@"`,
		`password <- "Shelf99"; Map("pw" -> "Shelf98"); psk="Shelf97"`:                                             `password <- "@"; Map("pw" -> "@"); psk="@"`,
		`password = """Shelf99"""; pw = Field( default="Shelf98")`:                                                 `password = """@"""; pw = Field( default="@")`,
		"<key>Password</key>\n<string>Shelf99</string>":                                                            "<key>Password</key>\n<string>@</string>",
		"variable \"pw\" {\n  type = string\n  default = \"Shelf99\"":                                              "variable \"pw\" {\n  type = string\n  default = \"@\"",
		`password = password.encode("utf-8"); Imports(pass.Pkg, "net/http2")`:                                      "",
		"--- FAIL: reads .env\n@@ -1 +1 @@\n-want\n+got":                                                           "",
		`File.join(Dir.pwd, "_site2"); '(?P<pass>[^:@]+)@host2'`:                                                   "",
		`JWT_SECRET = "Shelf99"; secretKey: "Shelf98"; PW_PROD = "Shelf97"`:                                        `JWT_SECRET = "@"; secretKey: "@"; PW_PROD = "@"`,
		"existingSecret: redis-auth-2\nset :secret, \"%064x\" % n":                                                 "",
		"AKIA<noise 9>EXAMPLE":                                             "",
		"ghp_<noise 20>":                                                   "",
		"task-<noise 48>":                                                  "",
		"hf_hub_download_with_retry_and_backof":                            "",
		"sk-ant-api03-your-key-<noise 40>":                                 "",
		"<noise 300>AIza<noise 35>":                                        "",
		"postgres://shop:${PASSWORD}@db, redis://:hunter2@db":              "",
		`password = "hunter2"; token = cfg.x509v3.Tok2; secret = b64(v2)`:  "",
		`TOKEN_NAME = "GITHUB_ENTERPRISE_TOKEN"`:                           "",
		`$curl[CURLOPT_USERPWD] = "$auth[0]:$auth[1]"; $pw = "$db->word";`: "",
		`token_url = "https://a.test/o/oauth2/v4/x9"`:                      "",
	} {
		text = withNoise(text)
		want = strings.Replace(strings.ReplaceAll(want, "@", maskMark), maskMark+maskMark, maskMark+"@", 1)
		if got := withMasks(text); got != want && (want != "" || got != text) {
			t.Errorf("%q became %q", text, got)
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
	switch rng.IntN(5) {
	case 0:
		wrapping := pick("x = '%s'\n", "\x1b[32m%s\x1b[0m\n", "GET /?h=a%%20%s\n", `"a\n%s"`+"\n", "def f(t='%s'):\n")
		return fmt.Sprintf(wrapping, pick("ghp_", "npm_", "glpat-", "sk_live_", "hvs.")+noise(36)), parts
	case 1:
		return fmt.Sprintf(pick("db = 'mysql://a:%s@db/a'\n", "DB_PASSWORD=%s\n", `{"apiKey": "%s"}`+"\n"), noise(28)), parts
	case 2:
		name := pick("db", "Smtp", "AZURE_", "x.") + pick("Password", "_PW", "secret", "Token", "_KEY", "auth", "Login")
		syntax := pick("%s = '%s'", `var %s = []byte("%s")`, "%s:\n  %q", `set(%q, %q)`, `<%s>%s</a>`, "%s: Optional[str] = %q",
			`%s = env.X || %q`, `<add key=%q value=%q/>`, "run --%s '%s'")
		return fmt.Sprintf(syntax+"\n", name, noise(32)), parts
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

// allOutput returns all that the commands and the tools say of a tree, and of a text as
// the need and as standard input.
func allOutput(t *testing.T, dir, name, text string, budget int) string {
	var said strings.Builder
	size := "--budget=" + fmt.Sprint(budget)
	for _, form := range []string{"--emit=text", "--emit=files", "--emit=ignore", "--json", "--list"} {
		for _, args := range [][]string{{dir}, {dir + "/" + name}, {"-"}, {dir, "--need=sync order"}, {dir, "--need-from=-"}} {
			Run(t.Context(), append([]string{"plan", form, size}, args...), strings.NewReader("sync\n"+text), &said, &said)
		}
	}
	for _, args := range [][]string{{"budget", dir, "--list"}, {"session", dir, "--json"}} {
		Run(t.Context(), args, nil, &said, &said)
	}
	var calls strings.Builder
	for _, need := range []string{"", "sync", "sync\n" + text} {
		for _, tool := range tools {
			fmt.Fprintf(&calls, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n",
				tool.schema().Name, compact(map[string]string{"path": dir, "need": need}))
		}
	}
	Run(t.Context(), []string{"mcp", dir}, strings.NewReader(calls.String()), &said, &said)
	if !strings.Contains(said.String(), "sync()") {
		t.Fatalf("no code came out at all:\n%s", &said)
	}
	return said.String()
}

func TestNoOutputShowsASecret(t *testing.T) {
	rng := rand.New(rand.NewPCG(24, 1))
	for range 80 {
		secret, parts := plantedSecret(rng)
		filler := func() string { return strings.Repeat("def sync(order):\n    return send(order)\n\n", rng.IntN(30)) }
		text := filler() + secret + filler()
		name := []string{"a.py", "a_test.go", "README.md", "a.log", "a.yml", "a.diff", "notes"}[rng.IntN(7)]
		if name == "a.diff" {
			text = "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,999 @@\n+" + strings.ReplaceAll(text, "\n", "\n+")
		}
		said := allOutput(t, tree(t, map[string]string{name: text, "b.py": "sync()\n"}), name, text, 60<<rng.IntN(7))
		for _, part := range parts {
			for piece := range slices.Chunk([]byte(part), 8) {
				if len(piece) == 8 && strings.Contains(said, string(piece)) {
					t.Fatalf("%s of %q in %s is shown", piece, secret, name)
				}
			}
		}
	}
}

// The values are plain words, so only where they stand gives them away.
func TestNoOutputShowsASecretFile(t *testing.T) {
	rng := rand.New(rand.NewPCG(30, 1))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	for range 60 {
		name := pick(".env", "conf/prod.env", "my app/secrets.yml", ".kube/config", "tls.key.bak")
		diff := fmt.Sprintf(pick(
			"diff --git a/%[1]s b/%[1]s\nindex 1234567..89abcde 100644\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,2 +1,2 @@ A=quokka\n",
			"diff --git a/%[1]s b/plain\nrename from %[1]s\nrename to plain\n--- a/%[1]s\n+++ b/plain\n@@ -1,2 +1,2 @@\n",
			"diff --cc %[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@@ -1,1 -1,1 +1,5 @@@\n",
			"--- old/%[1]s\t2026-01-05\n+++ /dev/null\n@@ -1,2 +0,0 @@\n",
			"diff -r a/%[1]s b/%[1]s\n1c1\n",
			"diff -rc a/%[1]s b/%[1]s\n*** a/%[1]s\n--- b/%[1]s\n***************\n*** 1 ****\n--- 1 ----\n",
		), name) + " B=quokka\n--- quokka\n-C=quokka\n+C=quokka\n"
		text, prefix := "", pick("", "", "| ", "> ", "    ", "2026-01-05T10:00:00Z ", "\x1b[1m")
		for line := range strings.Lines(pick("", " a | 2 +-\n\n", "Please review\n\n```diff\n", "Submodule a 12..34:\n") + diff) {
			text += prefix + strings.TrimSuffix(line, "\n") + pick("\n", "\n", "\r\n", "  \n")
		}
		dir := tree(t, map[string]string{name: "DB=quokka\n", "a.patch": text, "b.py": "sync()\n"})
		if strings.Contains(allOutput(t, dir, name, text, 4000), "quokka") {
			t.Fatalf("a value of this is shown:\n%s", text)
		}
	}
}

// BenchmarkMasks gives a speed for each size, which stays level if the time is linear.
func BenchmarkMasks(b *testing.B) {
	for _, unit := range []string{"password=", "key <noise 30> ", "--- a/b\n+++ b/b\n@@ -1 +1 @@\n", keyBegin + "<noise 64>", "sk-"} {
		for _, times := range []int{2_000, 20_000} {
			text := strings.Repeat(withNoise(unit), times)
			b.Run(fmt.Sprintf("%.8q/%d", unit, times), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					withMasks(text)
				}
			})
		}
	}
}

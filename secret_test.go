package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const keyBegin, keyEnd = "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----"

// TestMasks reads testdata/masks.txtar. Each file there is a few examples, separated by lines
// of "====". What has to be masked stands between « and ».
func TestMasks(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/masks.txtar")
	must(t, err)
	marked := regexp.MustCompile(`«[^»]*»`)
	for _, file := range archive.Files {
		for example := range strings.SplitSeq(withNoise(string(file.Data)), "====\n") {
			example = strings.NewReplacer("<begin>", keyBegin, "<end>", keyEnd).Replace(example)
			for _, example := range []string{example, strings.ReplaceAll(example, "\n", "\r\n")} {
				text, want := strings.NewReplacer("«", "", "»", "").Replace(example), marked.ReplaceAllString(example, maskMark)
				if got := newMasker(file.Name, kindsOfPath(file.Name), false).mask(text); got != want {
					t.Errorf("in %s, got\n%s\nwant\n%s", file.Name, got, want)
				}
			}
		}
	}
}

// vendorSamples has a made-up key for each vendor's prefix. It is written out, and not taken
// from vendorKeys, so that a prefix which is deleted there fails here.
var vendorSamples = []struct{ prefixes, body string }{
	{"ghp_ gho_ ghu_ ghs_ ghr_ npm_ sgp_ dckr_pat_ dckr_oat_", "<noise 36>"},
	{"github_pat_", "<noise 22>_<noise 59>"},
	{"glpat- glrt- gldt- glft- glptt- glcbt- gloas- glimt- glsoat- glffct- glagent- GR1348941", "<noise 27>.<noise 9>"},
	{"pypi-AgE rubygems_ CLOJARS_ AKCp cmVmdGtu ATATT3 ATBB", "<noise 60>=<noise 8>"},
	{"AKIA ASIA ABIA ACCA", "<noise 16>"},
	{"AIza", "<noise 35>"},
	{"LTAI", "<noise 20>"},
	{"GOCSPX- dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ tk-us- sbp_ sb_secret_ nfp_ pul- pnu_ dapi sha256~", "<noise 40>"},
	{"ya29. hvs. hvb. dp.pt. dp.st. pscale_tkn_ pscale_pw_ pscale_oauth_ atlasv1. tskey-", "<noise 30>.<noise 30>"},
	{"fm1a_ fm1r_ fm2_ ops_eyJ IQoJb3JpZ2lu FwoGZXIvYXdz", "<noise 90>+/<noise 90>=="},
	{"7Q~ 8Q~", "<noise 20>.<noise 13>"},
	{"v1.0-", "<noise 24>-<noise 146>"},
	{"API-", "<noise 26>"},
	{"A3-", "<noise 6>-<noise 11>-<noise 5>-<noise 5>-<noise 5>"},
	{"AGE-SECRET-KEY-1", "<noise 58>"},
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- AQ.Ab gsk_ xai- pplx- nvapi- pcsk_ lsv2_", "<noise 95>"},
	{"sk-", "<noise 48>"},
	{"hf_ api_org_ r8_", "<noise 34>"},
	{"ABSK bedrock-api-key-", "<noise 60>+/<noise 66>=="},
	{"sk_live_ rk_live_ sk_test_ rk_test_ sk_prod_ whsec_ sq0atp- sq0csp- FLWSECK- FLWSECK_TEST-", "<noise 32>"},
	{"shpat_ shpss_ shpca_ shppa_ shippo_live_ shippo_test_ duffel_live_ duffel_test_ EZAK EZTK", "<noise 40>"},
	{"EAAA", "<noise 60>"},
	{"xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- xkeysib- EAAC EAAM", "<noise 12>-<noise 12>-<noise 24>"},
	{"SG. dt0c01.", "<noise 22>.<noise 43>"},
	{"glc_ glsa_ eyJrIjoi sntrys_ sntryu_", "<noise 64>=="},
	{"pat", "<noise 14>.<noise 64>"},
	{"pat. sat.", "<noise 22>.<noise 24>.<noise 20>"},
	{"lin_api_ ntn_ PMAK- NRAK- figd_ rdme_ fio-u- p8e- ico-", "<noise 40>"},
	{"eyJ", "<noise 33>.eyJ<noise 40>.<noise 43>"}, // a JSON web token
}

// The keys are looked for with no other rule, and each must be found by its own prefix alone.
func TestEveryVendorsKeyIsMasked(t *testing.T) {
	sampled := map[string]bool{}
	for _, sample := range vendorSamples {
		for prefix := range strings.FieldsSeq(sample.prefixes) {
			sampled[prefix] = true
			key := prefix + withNoise(sample.body)
			text := `x = "` + key + `"`
			found := append(findAPIKeys(text), findWebTokens(text)...)
			if len(found) != 1 || found[0].of(text) != key || maskSecrets(text) != `x = "[masked]"` {
				t.Errorf("%s: found %v, and the text became %s", text, found, maskSecrets(text))
			}
			for _, format := range vendorKeys {
				for other := range strings.FieldsSeq(format.prefixes) {
					body, ok := strings.CutPrefix(key, other)
					if ok && other != prefix && len(body) >= format.minLength && len(body) <= format.maxLength {
						t.Errorf("the sample for %s would still be found by %s", prefix, other)
					}
				}
			}
		}
	}
	for _, format := range vendorKeys {
		for prefix := range strings.FieldsSeq(format.prefixes) {
			if !sampled[prefix] {
				t.Errorf("%s has no sample", prefix)
			}
		}
	}
}

// FuzzMasks holds that masking never panics, and that every line stays where it was.
func FuzzMasks(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/masks.txtar")
	must(f, err)
	for _, file := range archive.Files {
		for example := range strings.SplitSeq(withNoise(string(file.Data)), "====\n") {
			f.Add(strings.NewReplacer("«", "", "»", "").Replace(example))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.yml", "a.py", "a_test.go"} {
			if masked := newMasker(name, kindsOfPath(name), false).mask(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
				t.Errorf("in %s, %q became %q", name, text, masked)
			}
		}
	})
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
				tool.schema().Name, compactJSON(map[string]string{"path": dir, "need": need}))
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
	for _, unit := range []string{"password=", "key <noise 30> ", "--- a/b\n+++ b/b\n@@ -1 +1 @@\n", keyBegin + "<noise 64>", "sk-",
		"user,password\n", "api_keys = ['<noise 30>', ", "insert into a (password) values (", "login(a, ", "a://b:", "diff -u a b\n", "data:\n  a: b\n"} {
		for _, times := range []int{2_000, 20_000} {
			text := strings.Repeat(withNoise(unit), times)
			b.Run(fmt.Sprintf("%.8q/%d", unit, times), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					maskSecrets(text)
				}
			})
		}
	}
}

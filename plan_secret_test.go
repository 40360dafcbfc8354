package main

import (
	"slices"
	"strings"
	"testing"
)

func TestCredentials(t *testing.T) {
	const begin = "-----BEGIN RSA PRIVATE KEY-----"
	for text, want := range map[string]bool{
		begin + "\r\n<noise 64>":                                   true,
		`{"key": "` + begin + `\n<noise 64>\n"}`:                   true,
		`"` + begin + `\n" +` + "\n\t\"<noise 64>":                 true,
		begin + "\nProc-Type: 4,ENCRYPTED\n\n<noise 64>":           true,
		"-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n<noise 64>":      true,
		"Private-Lines: 4\n<noise 64>":                             true,
		"token=ghp_<noise 36>":                                     true,
		`"a\nghp_<noise 36>"`:                                      true,
		"https://x:glpat-<noise 20>@example.com":                   true,
		"KEY_sk-ant-api03-<noise 90>":                              true,
		"id: AKIA<noise 16>.":                                      true,
		begin + "\n...\n-----END RSA PRIVATE KEY-----\n<noise 64>": false,
		begin + "\n" + strings.Repeat("A", 64):                     false,
		`if s.startswith("` + begin + `"): return <noise 50>`:      false,
		"-----BEGIN CERTIFICATE-----\n<noise 64>":                  false,
		"AKIA<noise 9>EXAMPLE":                                     false,
		"ghp_<noise 20>":                                           false,
		"task-<noise 48>":                                          false,
		"hf_hub_download_with_retry_and_backof":                    false,
		"sk-ant-api03-your-key-<noise 40>":                         false,
		"<noise 300>AIza<noise 35>":                                false,
	} {
		if got := holdsCredential([]byte(withNoise(text))); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestCredentialsSpanChunks(t *testing.T) {
	for _, secret := range []string{"-----BEGIN PRIVATE KEY-----\n<noise 64>\n", " ghp_<noise 36>\n"} {
		for before := 1; before < 100; before += 7 {
			text := strings.Repeat("\n", chunkSize-before) + withNoise(secret)
			doc := answer(t, "plan", tree(t, map[string]string{"a.go": "code", "b.go": text}))
			if got := counted(doc.Report); !slices.Equal(got, []string{"a.go"}) {
				t.Errorf("%.12q, %d bytes before a chunk's end: kept %q", secret, before, got)
			}
		}
	}
}

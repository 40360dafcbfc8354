package main

import (
	"fmt"
	"strings"
	"testing"
)

func queryOf(t *testing.T, text string) (*query, error) {
	o, err := Options{}.withDefaults()
	must(t, err)
	return queryInput{reader: strings.NewReader(text)}.read(t.Context(), o)
}

func TestQueryKinds(t *testing.T) {
	for typed, want := range map[string]queryKind{
		"vat": namesQuery, "Cart.total max_fee": namesQuery, "who calls vat": namesQuery, "tax.py": namesQuery,
		`"already closed"`: textQuery, "'a.py:3'": textQuery,
		"shop/tax.py": locationsQuery, "tax.py:4-9 vat": locationsQuery, `File "tax.py", line 3`: locationsQuery,
		`C:\work\tax.py(3,9)`: locationsQuery, "app/(shop)/[id]/page.tsx#L4": locationsQuery, "bin/setup:3": locationsQuery,
		"lock file": questionQuery, "localhost:8080": questionQuery, "it fails in tax.py:3": severalQueries,
		"vat; total": severalQueries, "for (i = 0; i < n; i++)": questionQuery, `"a; b"`: textQuery, "a.py:1-2,8-9": locationsQuery,
		"--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n": diffQuery,
		"$ make\nERROR: no such file\nFAIL\n":           logQuery,
	} {
		q, err := queryOf(t, typed)
		must(t, err)
		if q.kind != want {
			t.Errorf("%q is of kind %d, want %d", typed, q.kind, want)
		}
	}
}

func TestQueryMatchesWords(t *testing.T) {
	for _, c := range []struct{ query, match, miss string }{
		{"server", "HTTPServer", "observer"},
		{"http", "newHTTP2Server", "httpd"},
		{"parseConfig", "load_config()", "sparse"},
		{"PARSECONFIG", "parseConfig", "parse"},
		{"__init__", "def init", "initial"},
		{"cookies", "a Cookie", "cookbook"},
		{"jobs", "class Job", "jobless"},
		{"caching", "cached", "cachet"},
		{"the class", "classes", "the clasp"},
		{"the", "The", "then"},
		{"größe", "GRÖßE", "grosse"},
		{"istanbul", "ISTANBUL", "stan"},
		{"İzmir", "izmir", "mir"},
		{"éa", "Éa", "béa"},
		{"résumé", "re\u0301sume\u0301.md", "presume"},
		{"re\u0301sume\u0301", "Résumé", "sum"},
		{"миграция", "запуск миграции", "эмиграция"},
		{"설정", "설정을", "정설"},
		{"결제", "\u1100\u1167\u11af\u110c\u1166", "\u1100\u1167\u110c\u1166"},
		{"ガイド", "カ\u3099イト\u3099", "コード"},
		{"火", "点火器", "水"},
		{"API設定", "use the api", "定設"},
		{"Rechnung", "alle Rechnungen", "Abrechnung"},
		{"Rechnungen", "die Rechnung", "Rechner"},
		{"درس", "دَرَسَ", "مدرسة"},
		{"שָׁלוֹם", "שלום", "שלם"},
		{"मान", "एक मान", "समान"},
	} {
		q, err := queryOf(t, c.query)
		must(t, err)
		matches := func(text string) bool {
			return len(q.terms.addHits(nil, []byte(text))) > 0
		}
		if !matches(c.match) || matches(c.miss) {
			t.Errorf("%q should match %q and not %q", c.query, c.match, c.miss)
		}
	}
}

func TestALongQuerySaysWhatIsCut(t *testing.T) {
	text := "needle\n"
	for i := range maxWords + 9 {
		text += fmt.Sprintf("%d ", 10_000+i)
	}
	doc := answer(t, "plan", tree(t, map[string]string{"a.go": "needle"}), "--need", text)
	if risks := strings.Join(doc.Plan.Risks, "\n"); !strings.Contains(risks, "its 10 least used words") {
		t.Error(risks)
	}
}

func FuzzQuery(f *testing.F) {
	f.Add("Crash in parseHTTP\n```\nFile \"a/b.py\", line 3\n```", "def parse_http():\n")
	f.Add("결제 \u0301é ͅ миграции", "\xff\u1100\u1167 É")
	f.Add("A", "")
	f.Add("x__max", "")
	f.Fuzz(func(t *testing.T, typed, text string) {
		q, err := queryOf(t, typed)
		if err != nil || q.terms.terms == nil { // a letter or some signs are looked up as they are
			return
		}
		hits := q.terms.addHits(nil, []byte(text+"\n"+stripANSI(typed)))
		if len(hits) == 0 && asciiPrefix([]byte(typed)) == len(typed) && !htmlComment().MatchString(typed) && !linkOrMask().MatchString(typed) {
			t.Errorf("%q does not match itself", typed)
		}
		for _, h := range hits {
			if weight := q.terms.scorer(nil, 1).weights[h.term]; !(weight > 0) {
				t.Errorf("%q in %q: %+v, of weight %v", typed, text, h, weight)
			}
		}
	})
}

func TestMentions(t *testing.T) {
	paths := []string{"src/shop/tax.py", "a/Cart.java", "b/Cart.java", "my app/[id]/page.tsx", "Makefile"}
	for typed, want := range map[string]string{
		`File "/srv/src/shop/tax.py", line 40, in vat`:                         "0:[40-40]",
		`at run (C:\work\src\shop\tax.py:40:7)`:                                "0:[40-40]",
		"see tax.py:40-71 and ./tax.py lines 3 to 5":                           "0:[3-5 40-71]",
		"https://example.com/src/shop/tax.py#L40-L42":                          "0:[40-42]",
		"line 40 of `tax.py`, or tax.py(41,2)":                                 "0:[40-40 41-41]",
		"site-packages/shop/tax.py:40":                                         "0:[40-40]",
		"/usr/lib/tax.py:40 syntax.py:40 tax.py.bak:40":                        "",
		"at org.b.Cart.add(Cart.java:7)":                                       "2:[7-7]",
		"[ERROR] /w/a/Cart.java:[7,12] no such symbol":                         "1:[7-7]",
		"in my app/[id]/page.tsx:line 9":                                       "3:[9-9]",
		"ERROR in ./src/shop/tax.py 40:5":                                      "0:[40-40]",
		"src/shop/tax.py (40:5), tax.py: line 41: no":                          "0:[40-40 41-41]",
		"It fails\n\n/p/src/shop/tax.py\n  40:5  error  no\n  50:1  error  no": "0:[40-40 50-50]",
		"tax.py 3 times":                       "",
		"make: *** [Makefile:12: all] Error 1": "4:[12-12]",
	} {
		q, err := queryOf(t, typed)
		must(t, err)
		got := ""
		for i, named := range findMentions(q.lines, paths, nil) {
			if named.locations != nil {
				got += fmt.Sprint(i, ":", named.locations)
			}
		}
		if got != want {
			t.Errorf("%s: the locations are %s, want %s", typed, got, want)
		}
	}
}

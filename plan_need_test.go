package main

import (
	"fmt"
	"strings"
	"testing"
)

func needOf(t *testing.T, text string) (*need, error) {
	return readNeed(t.Context(), strings.NewReader(text), plainEstimator, defaultBudget)
}

func TestNeedMatchesWords(t *testing.T) {
	for _, c := range []struct{ need, match, miss string }{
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
		n, err := needOf(t, c.need)
		must(t, err)
		matches := func(text string) bool {
			s := n.newSearch()
			s.write([]byte(text))
			return len(s.hits) > 0
		}
		if !matches(c.match) || matches(c.miss) {
			t.Errorf("%q should match %q and not %q", c.need, c.match, c.miss)
		}
	}
}

func TestALongNeedSaysWhatIsCut(t *testing.T) {
	text := "needle\n"
	for i := range maxWords + 9 {
		text += fmt.Sprintf("%d ", 10_000+i)
	}
	doc := answer(t, "plan", tree(t, map[string]string{"a.go": "needle"}), "--need", text)
	if risks := strings.Join(doc.Plan.Risks, "\n"); !strings.Contains(risks, "its 10 least used words") {
		t.Error(risks)
	}
}

func FuzzNeed(f *testing.F) {
	f.Add("Crash in parseHTTP\n```\nFile \"a/b.py\", line 3\n```", "def parse_http():\n")
	f.Add("결제 \u0301é ͅ миграции", "\xff\u1100\u1167 É")
	f.Fuzz(func(t *testing.T, typed, text string) {
		n, err := needOf(t, typed)
		if err != nil {
			return
		}
		s := n.newSearch()
		s.write([]byte(text + "\n" + typed))
		if len(s.hits) == 0 && asciiPrefix([]byte(typed)) == len(typed) && !aside().MatchString(typed) && !link().MatchString(typed) {
			t.Errorf("%q does not match itself", typed)
		}
		for _, h := range s.hits {
			if weight := n.terms[h.term].weight; !(weight > 0) {
				t.Errorf("%q in %q: %+v, of weight %v", typed, text, h, weight)
			}
		}
	})
}

func TestPlaces(t *testing.T) {
	paths := []string{"src/shop/tax.py", "a/Cart.java", "b/Cart.java", "my app/[id]/page.tsx", "Makefile"}
	for typed, want := range map[string]string{
		`File "/srv/src/shop/tax.py", line 40, in vat`:  "0:[{40 40}]",
		`at run (C:\work\src\shop\tax.py:40:7)`:         "0:[{40 40}]",
		"see tax.py:40-71 and ./tax.py lines 3 to 5":    "0:[{3 5} {40 71}]",
		"https://example.com/src/shop/tax.py#L40-L42":   "0:[{40 42}]",
		"line 40 of `tax.py`, or tax.py(41,2)":          "0:[{40 40} {41 41}]",
		"site-packages/shop/tax.py:40":                  "0:[{40 40}]",
		"/usr/lib/tax.py:40 syntax.py:40 tax.py.bak:40": "",
		"at org.b.Cart.add(Cart.java:7)":                "2:[{7 7}]",
		"[ERROR] /w/a/Cart.java:[7,12] no such symbol":  "1:[{7 7}]",
		"in my app/[id]/page.tsx:line 9":                "3:[{9 9}]",
		"make: *** [Makefile:12: all] Error 1":          "4:[{12 12}]",
	} {
		n, err := needOf(t, typed)
		must(t, err)
		got := ""
		for i, named := range n.namings(paths) {
			if named.places != nil {
				got += fmt.Sprint(i, ":", named.places)
			}
		}
		if got != want {
			t.Errorf("%s: the places are %s, want %s", typed, got, want)
		}
	}
}

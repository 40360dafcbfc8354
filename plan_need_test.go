package main

import (
	"fmt"
	"strings"
	"testing"
)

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
		{"मान", "एक मान", "समान"},
	} {
		n, err := newNeed(c.need)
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
		n, err := newNeed(typed)
		if err != nil {
			return
		}
		s := n.newSearch()
		s.write([]byte(text + "\n" + typed))
		if len(s.hits) == 0 && asciiPrefix([]byte(typed)) == len(typed) && !aside().MatchString(typed) {
			t.Errorf("%q does not match itself", typed)
		}
		for _, h := range s.hits {
			if weight := n.weights[h.term]; !(weight > 0) || uint32(h.defined) > h.count {
				t.Errorf("%q in %q: %+v, of weight %v", typed, text, h, weight)
			}
		}
	})
}

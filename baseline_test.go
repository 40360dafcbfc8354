package main

import (
	"encoding/json"
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestReportReadsBack(t *testing.T) {
	saved := []string{readAll(t, "testdata/released/budget-0.1.0.json"),
		readAll(t, "testdata/released/budget-list-0.1.0.json")}
	for seed := range uint64(20) {
		if runtime.GOOS == "linux" { // where a name may be any bytes
			o := Options{
				Paths:  []string{awkwardTree(t, rand.New(rand.NewPCG(seed, 5)))},
				List:   true,
				Budget: 900,
				Scale:  1.5,
			}
			r, err := Measure(t.Context(), o)
			must(t, err)
			saved = append(saved, string(r.JSON()))
		}
	}
	for _, text := range saved {
		var r Report
		must(t, json.Unmarshal([]byte(text), &r))
		if got := string(r.JSON()); got != text {
			t.Errorf("this report:\n%s\nreads back as:\n%s", text, got)
		}
	}
}

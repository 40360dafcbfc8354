package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

func TestReportIsTheSameOnAnyCoreCount(t *testing.T) {
	files := map[string]string{}
	for i := range 2000 { // more directories than the queue holds
		files[fmt.Sprintf("d%d/f%d.e%d", i%600, i, i%7)] = strings.Repeat("火", i%50)
	}
	o := Options{Paths: []string{tree(t, files)}, List: true, Budget: 20000}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var reports [][]byte
	for _, cores := range []int{1, 2, 16} {
		runtime.GOMAXPROCS(cores)
		r, err := Measure(t.Context(), o)
		must(t, err)
		if reports = append(reports, r.JSON()); !bytes.Equal(r.JSON(), reports[0]) || r.Counts.Files != 2000 || r.Findings[0].Rule != "likely-over" {
			t.Errorf("with %d cores the report differs, or lacks files or its finding", cores)
		}
	}
}

func TestVanishedEntriesAreUnreadable(t *testing.T) {
	dir := tree(t, map[string]string{"a.txt": "text", "b.tmp": "", "churn/c.tmp": "", "z.txt": "text"})
	// One worker takes the four in order, and is shown a.txt before it opens the rest.
	vanish := func(*Entry) tap {
		os.Remove(filepath.Join(dir, "b.tmp"))
		os.RemoveAll(filepath.Join(dir, "churn"))
		return nil
	}
	r, err := Measure(t.Context(), Options{Paths: []string{dir}, survey: vanish})
	must(t, err)
	if got := fmt.Sprint(counted(r), r.Counts.Skipped); got != "[a.txt z.txt] map[unreadable:2]" {
		t.Error(got)
	}
}

func TestTooDeepIsUnreadable(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the limit differs elsewhere")
	}
	dir := tree(t, map[string]string{"a.txt": "text"})
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	must(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 200)+"/", 25), 0o777))
	if c := answer(t, "budget", dir).Counts; c.Files != 1 || c.Skipped[skipUnreadable] != 1 {
		t.Errorf("%+v", c)
	}
}

func TestEntryLimit(t *testing.T) {
	dir := tree(t, map[string]string{"a": "", "d/b": ""})
	for before, fails := range map[int64]bool{4_999_997: false, 4_999_998: true} {
		var met atomic.Int64
		met.Store(before)
		_, err := Measure(t.Context(), Options{Paths: []string{dir}, met: &met})
		if strings.Contains(fmt.Sprint(err), "5,000,000") != fails {
			t.Errorf("%d entries and 3 more: %v", before, err)
		}
	}
}

func TestStreams(t *testing.T) {
	// The emoji is cut by the end of the first chunk, and reads come short.
	text := strings.Repeat("a", chunkSize-2) + "🌲b"
	r, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: iotest.HalfReader(strings.NewReader(text))})
	if must(t, err); r.Counts.TotalChars != chunkSize+1 || r.Counts.TotalBytes != chunkSize+3 {
		t.Errorf("%+v", r.Counts)
	}
	broken := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: broken}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a broken stream gave %v", err)
	}
}

func TestMeasureRefuses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := Measure(ctx, Options{}); r != nil || err != context.Canceled {
		t.Errorf("a cancelled scan gave %v", err)
	}
	for _, o := range []Options{{Budget: -1}, {Top: -1}, {Estimator: "exact"}, {Scale: 11}, {Limits: []Limit{{}}}} {
		if _, err := Measure(t.Context(), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

func TestVanishedEntriesAreUnreadable(t *testing.T) {
	dir := tree(t, map[string]string{"a.txt": "text", "b.tmp": "", "churn/c.tmp": "", "z.txt": "text"})
	// The one worker is shown a.txt when all is listed, and nothing else is open.
	vanish := func(*Entry) tap {
		os.Remove(filepath.Join(dir, "b.tmp"))
		os.RemoveAll(filepath.Join(dir, "churn"))
		return nil
	}
	r, err := measure(t.Context(), scanConfig{Options: Options{Paths: []string{dir}}, workers: 1, watch: vanish})
	must(t, err)
	if got := fmt.Sprint(counted(r), r.Counts.Skipped); got != "[a.txt z.txt] map[unreadable:2]" {
		t.Error(got)
	}
}

func TestEntryLimitIsMetBeforeAnyFileIsRead(t *testing.T) {
	o := Options{Paths: []string{tree(t, map[string]string{"a": "", "d/b": ""})}}
	for limit, wantRead := range map[int64]int64{3: 2, 2: 0} {
		var read atomic.Int64
		count := func(*Entry) tap {
			read.Add(1)
			return nil
		}
		_, err := measure(t.Context(), scanConfig{Options: o, entryLimit: limit, watch: count})
		if strings.Contains(fmt.Sprint(err), "limit of 2 entries") != (limit == 2) || read.Load() != wantRead {
			t.Errorf("3 entries, and a limit of %d: %v, after reading %d", limit, err, read.Load())
		}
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

func TestStreams(t *testing.T) {
	// The emoji is cut by the end of the first chunk, and reads come short.
	text := strings.Repeat("a", chunkSize-2) + "🌲b"
	r, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: iotest.HalfReader(strings.NewReader(text))})
	must(t, err)
	if r.Counts.TotalChars != chunkSize+1 || r.Counts.TotalBytes != chunkSize+3 {
		t.Errorf("%+v", r.Counts)
	}
	broken := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := Measure(t.Context(), Options{Paths: []string{"-"}, Stdin: broken}); !errors.Is(err,
		io.ErrClosedPipe) {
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

func TestReportIsTheSameWithAnyNumberOfWorkers(t *testing.T) {
	files := map[string]string{}
	for i := range 2000 {
		files[fmt.Sprintf("d%d/f%d.e%d", i%600, i, i%7)] = strings.Repeat("火", i%50)
	}
	o := Options{Paths: []string{tree(t, files)}, List: true, Budget: 20000}
	want, err := Measure(t.Context(), o)
	must(t, err)
	if want.Counts.Files != 2000 || want.Findings[0].Rule != "likely-over" {
		t.Fatalf("the report lacks files or its finding: %s", want.Summary)
	}
	for _, workers := range []int{1, 2, 16} {
		// No worker goes on until all of them hold a file, however few the cores.
		var arrived atomic.Int64
		all := make(chan struct{})
		meet := func(*Entry) tap {
			if arrived.Add(1) == int64(workers) {
				close(all)
			}
			<-all
			return nil
		}
		got, err := measure(t.Context(), scanConfig{Options: o, workers: workers, watch: meet})
		must(t, err)
		if !bytes.Equal(got.JSON(), want.JSON()) {
			t.Errorf("with %d workers the report differs", workers)
		}
	}
}

func TestCancelEndsABlockedStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	blocked := readerFunc(func([]byte) (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, io.EOF
	})
	if _, err := Measure(ctx, Options{Paths: []string{"-"}, Stdin: blocked}); err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestWhatWindowsCallsIrregularIsAFile(t *testing.T) {
	if !isRegular(fs.ModeIrregular|0o666) || isRegular(fs.ModeIrregular|fs.ModeDir) || isRegular(fs.ModeNamedPipe) {
		t.Error("a cloud drive's file must be one, and its folder or a pipe must not")
	}
}

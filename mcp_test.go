package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func toolCall(id any, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":"tools/call","params":{"name":"budget_path","arguments":%s}}`+"\n", id, arguments)
}

// callTool is the scenarios' "call ARGUMENTS [FLAG...]" for budget_path, and "ask
// ARGUMENTS DIR..." for find_context. It prints the text of the one reply, and its
// length on stderr, and exits 1 if it is an error.
func callTool() {
	call := toolCall(1, os.Args[1])
	if strings.HasPrefix(filepath.Base(os.Args[0]), "ask") {
		call = strings.Replace(call, "budget_path", "find_context", 1)
	}
	cmd := exec.Command("contextbudget", append([]string{"mcp"}, os.Args[2:]...)...)
	cmd.Stdin = strings.NewReader(call)
	out, err := cmd.Output()
	var reply struct{ Result result }
	if err != nil || json.Unmarshal(out, &reply) != nil || len(reply.Result.Content) != 1 {
		fmt.Fprintf(os.Stderr, "%v: %s", err, out)
		os.Exit(2)
	}
	fmt.Println(reply.Result.Content[0].Text)
	fmt.Fprintln(os.Stderr, utf16Length(reply.Result.Content[0].Text), "characters")
	if reply.Result.IsError {
		os.Exit(1)
	}
}

func utf16Length(s string) int { return len(utf16.Encode([]rune(s))) }

func TestToolDefinitionsAreCheap(t *testing.T) {
	all := ""
	for i, most := range []int{1500, 2399} {
		all += compactJSON(json.RawMessage(tools[i].definition))
		if !json.Valid([]byte(tools[i].definition)) || len(all) > most {
			t.Errorf("%d characters, want valid JSON of at most %d: %s", len(all), most, all)
		}
	}
}

// TestSwappedLinks replaces a file and a directory with links between the scan's listing
// and its reading, and then between its reading and the loading of the files.
func TestSwappedLinks(t *testing.T) {
	for _, when := range []string{"0.py", "z.py"} {
		top := tree(t, map[string]string{
			"in/0.py": "vat = 0", "in/a.py": "vat = 1", "in/b.py": "vat = 2", "in/sub/c.py": "vat = 3", "in/z.py": "vat = 4",
			"in/.env": "vat = 'hidden'", "out/c.py": "vat = 'hidden too'", "out/hidden.py": "",
		})
		root, err := os.OpenRoot(filepath.Join(top, "in"))
		must(t, err)
		defer root.Close()
		// The scan asks hasNoSizeLimit about each file as it reads it, since every file is over this size limit.
		c := scanConfig{roots: map[string]*os.Root{root.Name(): root}, workers: 1, hasNoSizeLimit: func(e *Entry) bool {
			for name, to := range map[string]string{"a.py": "../out/c.py", "b.py": ".env", "sub": "../out"} {
				if e.Path == when && cmp.Or(root.RemoveAll(name), root.Symlink(to, name)) != nil {
					t.Skip("needs links")
				}
			}
			return true
		}}
		c.Options, _ = Options{Paths: []string{root.Name()}, MaxBytes: 1}.withDefaults()
		corpus, err := scanCorpus(t.Context(), findCorpusConfig(c, &query{}, findRequest{}))
		must(t, err)
		var read []string
		for _, f := range corpus.load(corpus.files...) {
			read = append(read, f.Path)
		}
		if !slices.Equal(read, []string{"0.py", "z.py"}) {
			t.Errorf("with links from %s on, it read %q", when, read)
		}
		sub := &Entry{Path: "sub", target: corpus.files[0].target}
		if listing, err := sub.listing(); err == nil {
			t.Errorf("a link to outside was listed as %v", listing)
		}
	}
}

func TestRegistryEntryHasOurVersion(t *testing.T) {
	data, err := os.ReadFile("server.json")
	must(t, err)
	var entry struct {
		Name, Version string
		Packages      []struct{ Identifier string }
	}
	must(t, json.Unmarshal(data, &entry))
	if entry.Name != "com.example/contextbudget" || entry.Version != version ||
		!strings.HasSuffix(entry.Packages[0].Identifier, ":"+version) {
		t.Errorf("server.json has %+v, want version %s", entry, version)
	}
}

// TestBusyServer fills every turn, so that calls wait for as long as it likes.
func TestBusyServer(t *testing.T) {
	in, send := io.Pipe()
	replies, out := io.Pipe()
	s := newServer(toolRequest{served: served{}}, out)
	for range maxScans {
		s.scans <- struct{}{}
	}
	go func() { out.CloseWithError(s.serve(t.Context(), in)) }()
	arguments := fmt.Sprintf(`{"path":%q}`, t.TempDir())
	go io.WriteString(send, toolCall(1, arguments)+toolCall(`"1"`, arguments)+
		strings.Replace(toolCall(3, arguments), "budget_path", "find_context", 1)+
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`+"\n"+
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`+"\n"+
		`{"jsonrpc":"2.0","id":2,"method":"ping"}`+"\n")
	dec := json.NewDecoder(replies)
	var m message
	must(t, dec.Decode(&m))
	if string(m.ID) != "2" {
		t.Fatalf("the first reply is to %s, want the ping's", m.ID)
	}
	send.Close()
	<-s.scans
	must(t, dec.Decode(&m))
	if string(m.ID) != `"1"` || !bytes.Contains(m.Result, []byte(WithinBudget)) {
		t.Errorf("after the end of input got %s for %s, want the waiting call's report", m.Result, m.ID)
	}
	if err := dec.Decode(&m); err != io.EOF {
		t.Errorf("got a reply to %s (%v), want none for the cancelled call", m.ID, err)
	}
}

func TestDeadline(t *testing.T) {
	dirs, err := openServed([]string{tree(t, map[string]string{"a": "text"})}, t.Errorf)
	must(t, err)
	defer dirs.close()
	for _, tool := range tools {
		var out bytes.Buffer
		s := newServer(toolRequest{served: dirs}, &out)
		s.timeout = -time.Second
		call := strings.Replace(toolCall(1, `{"path":"."}`), "budget_path", tool.schema().Name, 1)
		must(t, s.serve(t.Context(), strings.NewReader(strings.Repeat(call, 20))))
		if n := strings.Count(out.String(), `a narrower path"}],"isError":true`); n != 20 {
			t.Errorf("%d of 20 calls asked for a narrower path: %s", n, &out)
		}
	}
}

// TestRunEndsWithItsContext gives each command an input that never ends.
func TestRunEndsWithItsContext(t *testing.T) {
	for _, line := range []string{"mcp", "budget -", "plan --need-from -", "budget go.mod --baseline -"} {
		ctx, cancel := context.WithCancel(t.Context())
		endless := readerFunc(func([]byte) (int, error) {
			cancel()
			<-t.Context().Done()
			return 0, io.EOF
		})
		var stderr strings.Builder
		status := Run(ctx, strings.Fields(line), endless, io.Discard, &stderr)
		if status != exitError || !strings.Contains(stderr.String(), "canceled") {
			t.Errorf("%s: exit status %d, and %s", line, status, &stderr)
		}
	}
}

func TestManyCallsAtOnce(t *testing.T) {
	var in, out bytes.Buffer
	arguments := fmt.Sprintf(`{"path":%q}`, tree(t, map[string]string{"a": "text"}))
	for id := range 2000 {
		in.WriteString(toolCall(id, arguments))
	}
	must(t, newServer(toolRequest{}, &out).serve(t.Context(), &in))
	answered := map[string]bool{}
	for line := range bytes.Lines(out.Bytes()) {
		var m message
		must(t, json.Unmarshal(line, &m))
		if answered[string(m.ID)] || !bytes.Contains(m.Result, []byte(WithinBudget)) {
			t.Fatalf("a repeated or failed reply: %s", line)
		}
		answered[string(m.ID)] = true
	}
	if len(answered) != 2000 {
		t.Errorf("%d calls were answered, want 2000", len(answered))
	}
}

func TestCeilingTiers(t *testing.T) {
	for _, c := range []struct{ files, lowered, want int }{
		{0, 0, 13000}, {149, 0, 13000}, {150, 0, 18000}, {499, 0, 18000}, {500, 0, 24000}, {1e6, 0, 24000},
		{0, 15000, 13000}, {150, 15000, 15000}, {500, 15000, 15000}, {500, 99999, 24000},
	} {
		if got := replyLimit(&document{Report: &Report{Counts: Counts{Files: c.files}}}, c.lowered); got != c.want {
			t.Errorf("%d files, --max-chars %d: ceiling %d, want %d", c.files, c.lowered, got, c.want)
		}
	}
}

func TestReplyKeepsItsCeiling(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 3))
		name := func() string {
			return fmt.Sprint(rng.IntN(50), strings.Repeat([]string{"n", "é", "🌲"}[rng.IntN(3)],
				rng.IntN(1+int(seed%3)*14)))
		}
		files := map[string]string{"README": strings.Repeat("word\n", 900)}
		for range rng.IntN(600) {
			files[name()+"/"+name()+"/"+[]string{"", "dist/"}[rng.IntN(2)]+name()+"."+
				name()] = strings.Repeat("word ", rng.IntN(90))
		}
		path := tree(t, files) + strings.Repeat("/.", int(seed%2)*400)
		for _, rest := range []string{`"budget":500,"depth":3`,
			`"budget":99,"keep":["README"],"plan":true`, `"need":"` + strings.Repeat("word ", 2000) + `"`} {
			arguments := json.RawMessage(fmt.Sprintf(`{"path":%q,%s}`, path, rest))
			type reply struct {
				Counts  struct{ Files, TotalTokens, Findings int }
				Plan    struct{ Exclude []string }
				Omitted omitted
			}
			var replies [2]reply
			for i, most := range []int{24000, 4000} {
				text, err := tools[0].answer(t.Context(), toolRequest{request: request{maxChars: most}}, arguments)
				must(t, err)
				must(t, json.Unmarshal([]byte(text), &replies[i]))
				if utf16Length(text) > most {
					t.Errorf("seed %d, %.40s: %d characters, over %d", seed, rest, utf16Length(text), most)
				}
				if shown := strings.Count(text, `"rule"`); shown+replies[i].Omitted.Findings != replies[i].Counts.Findings {
					t.Errorf("seed %d, %.40s: %d findings shown, but %+v", seed, rest, shown, replies[i])
				}
			}
			a, b := replies[0], replies[1]
			if a.Counts != b.Counts || len(a.Plan.Exclude)+a.Omitted.Exclude != len(b.Plan.Exclude)+
				b.Omitted.Exclude || len(b.Plan.Exclude)*b.Omitted.Exclude != 0 {
				t.Errorf("seed %d, %.40s: the ceiling changed the totals or split the patterns: %+v, %+v", seed, rest, a, b)
			}
		}
	}
}

func TestCutKeepsTheWorstFindings(t *testing.T) {
	doc := document{Report: &Report{Findings: []Finding{
		{File: "a", Severity: "info"}, {File: "b", Severity: "low"},
		{File: "c", Severity: "high", tokens: 1}, {File: "d", Severity: "high", tokens: 2},
	}}}
	for rows, want := range []string{"", "d", "dc", "dcb", "dcba"} {
		got := ""
		for _, f := range abridged(doc, headStart+rows, 0).Findings {
			got += f.File
		}
		if got != want {
			t.Errorf("%d rows: kept %q, want %q", rows, got, want)
		}
	}
}

func FuzzServer(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":7}}`)
	f.Add(`[{"jsonrpc":"2.0","id":"a","method":"ping"},1,{"method":"x"}]` + "\n" + toolCall(1, `{"path":"."}`))
	f.Add(toolCall(1, `null`) + `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	f.Add("{\"jsonrpc\":\"2.0\",\"id\":\"\xff\",\"method\":\"tools/list\"}\n\r\n{")
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		s := newServer(toolRequest{}, &out)
		s.timeout = time.Millisecond
		s.scans = nil // no turn ever comes, so no path is scanned
		must(t, s.serve(t.Context(), strings.NewReader(input)))
		// The keys are matched in any case, as encoding/json does in the server.
		type loose struct{ JSONRPC, ID, Method, Result, Error json.RawMessage }
		messagesIn := func(text string) (all []loose) {
			for line := range strings.Lines(text) {
				raws := []json.RawMessage{json.RawMessage(line)}
				json.Unmarshal([]byte(line), &raws)
				for _, raw := range raws {
					var m loose
					json.Unmarshal(raw, &m)
					all = append(all, m)
				}
			}
			return all
		}
		owed, allowed := map[string]int{}, map[string]int{}
		for _, m := range messagesIn(input) {
			allowed[string(m.ID)]++
			if len(m.Method) > 2 && m.Method[0] == '"' && idSyntax().Match(m.ID) &&
				string(m.ID) == escapeInvalid(string(m.ID)) {
				owed[string(m.ID)]++
			}
		}
		for _, m := range messagesIn(out.String()) {
			if string(m.JSONRPC) != `"2.0"` || (m.Result == nil) == (m.Error == nil) || string(m.ID) == "null" {
				t.Fatalf("not JSON-RPC: %s", &out)
			}
			owed[string(m.ID)]--
			if allowed[string(m.ID)]--; m.ID != nil && allowed[string(m.ID)] < 0 {
				t.Fatalf("too many replies to %s: %s", m.ID, &out)
			}
		}
		for id, n := range owed {
			if n > 0 && !strings.Contains(input, "cancelled") {
				t.Fatalf("no reply to %s: %s", id, &out)
			}
		}
	})
}

// TestFullQueueRefuses holds every turn until the refusal has come.
func TestFullQueueRefuses(t *testing.T) {
	replies, out := io.Pipe()
	s := newServer(toolRequest{}, out)
	for range maxScans {
		s.scans <- struct{}{}
	}
	var in bytes.Buffer
	for id := range maxCalls + 1 {
		in.WriteString(toolCall(id, `{}`))
	}
	go func() { out.CloseWithError(s.serve(t.Context(), &in)) }()
	dec := json.NewDecoder(replies)
	var m message
	must(t, dec.Decode(&m))
	if string(m.ID) != "4000" || !bytes.Contains(m.Result, []byte("limit of 4,000 waiting calls")) {
		t.Errorf("the first reply is %s, for %s", m.Result, m.ID)
	}
	<-s.scans
	answered := 0
	for dec.Decode(&m) == nil {
		answered++
	}
	if answered != maxCalls {
		t.Errorf("%d of the waiting calls were answered", answered)
	}
}

func TestTextReplyKeepsItsCeiling(t *testing.T) {
	text := "Verdict\n" + strings.Repeat("🌲🌲🌲\n", 1000)
	got := fitText(text, 4000)
	if utf16Length(got) > 4000 || utf16Length(got) < 3990 || !strings.HasPrefix(got, "Verdict\n") ||
		!strings.HasSuffix(got, "]") {
		t.Errorf("%d characters, ending in %q", utf16Length(got), got[len(got)-20:])
	}
}

func TestWaitingArgumentsAreBounded(t *testing.T) {
	s := newServer(toolRequest{}, io.Discard)
	s.ctx = t.Context()
	arguments := make([]byte, maxCallBytes/4)
	for i := range 4 {
		refusal, _ := s.register(tools[0], []byte("1"), arguments, func(result) *message { return &message{} }, func(context.Context) rootList { return rootList{} })
		if (refusal != nil) != (i == 3) { // the ids tip the fourth over
			t.Errorf("call %d was refused: %v", i, refusal != nil)
		}
	}
}

// TestRootsAfterAHandshake answers the server's first request for roots, and lets its second go unanswered.
func TestRootsAfterAHandshake(t *testing.T) {
	t.Parallel()
	top := realPath(tree(t, map[string]string{"shop/a.py": "total = OLD", "tax/a.py": "total = NEW",
		"shop/.git/worktrees/tax/commondir": "../..", "shop/.git/worktrees/tax/gitdir": "../../../../tax/.git",
		"tax/.git": "gitdir: ../shop/.git/worktrees/tax"}))
	dirs, err := openServed([]string{top + "/shop"}, t.Errorf)
	must(t, err)
	defer dirs.close()
	in, send := io.Pipe()
	replies, out := io.Pipe()
	defer send.Close()
	go newServer(toolRequest{served: dirs}, out).serve(t.Context(), in)
	dec := json.NewDecoder(replies)
	exchange := func(line string) (m message) {
		go io.WriteString(send, line)
		must(t, dec.Decode(&m))
		return m
	}
	exchange(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"capabilities":{"roots":{}}}}` + "\n")
	call := strings.Replace(toolCall(1, `{"need":"total"}`), "budget_path", "find_context", 1)
	request := exchange(call)
	roots := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"roots":[{"uri":"file:///%s/tax"}]}}`+"\n",
		request.ID, strings.TrimPrefix(filepath.ToSlash(top), "/"))
	if reply := exchange(roots); request.Method != "roots/list" || !bytes.Contains(reply.Result, []byte("NEW")) {
		t.Errorf("the server sent %q and then %s, want roots/list and the worktree's code", request.Method, reply.Result)
	}
	exchange(call)
	if reply := exchange("\n"); !bytes.Contains(reply.Result, []byte("OLD")) {
		t.Errorf("with no response the reply is %s, want the served code", reply.Result)
	}
	if reply := exchange(call); reply.Method != "" {
		t.Errorf("a client that does not respond is sent %s again", reply.Method)
	}
}

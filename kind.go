// What kind of file this is, by its name and by how it starts.

package main

import (
	"bytes"
	"encoding/binary"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// A kind is a set of things that a file is. A file has the kinds of the
// directories around it too, and one with none is source.
type kind uint16

const (
	kindIgnored kind = 1 << iota
	kindGenerated
	kindVendor
	kindSecret
	kindAsset
	kindData
	kindTest
	kindDocs
	kindExample
	kindTooling
	kindGuide
)

// The reasons to skip an entry. The first that applies is the one reported.
const (
	skipDefaultDir = "default-dir"
	skipExcluded   = "excluded"
	skipIgnored    = "ignored"
	skipGenerated  = "generated"
	skipVendor     = "vendor"
	skipSymlink    = "symlink"
	skipSpecial    = "special"
	skipUnreadable = "unreadable"
	skipLarge      = "large"
	skipEncoding   = "encoding"
	skipBinary     = "binary"
)

// kindTable holds gitignore patterns for the path below the target. Those that
// end in a slash are for directories, stand last, and the rest are for files.
// One in lower case matches any case.
var kindTable = []struct {
	kind     kind
	patterns string
}{
	{kindGenerated, `package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json yarn.lock bun.lock
		bun.lockb deno.lock cargo.lock uv.lock poetry.lock pdm.lock pipfile.lock pixi.lock pylock.toml
		conda-lock.yml gemfile.lock composer.lock podfile.lock pubspec.lock mix.lock flake.lock chart.lock
		gopkg.lock glide.lock renv.lock paket.lock stack.yaml.lock module.bazel.lock .terraform.lock.hcl
		gradle.lockfile package.resolved go.sum go.work.sum .pnp.cjs
		*.min.js *.min.mjs *.min.css *.bundle.js *.js.map *.mjs.map *.cjs.map *.ts.map *.css.map
		*.pb.go *.pb.gw.go *.pb.cc *.pb.h *.pb.swift *_pb2.py *_pb2.pyi *_pb2_grpc.py *_pb.js *_pb.ts
		*.gen.* *.generated.* zz_generated* *.g.dart *.freezed.dart *.g.cs *.designer.cs *.tsbuildinfo !buf.gen.*
		generated/ __generated__/`},
	{kindVendor, `vendor/ vendored/ _vendor/ node_modules/ bower_components/ jspm_packages/ third_party/
		third-party/ thirdparty/ 3rdparty/ site-packages/ __pypackages__/ .venv/ .tox/ .nox/ .yarn/ .terraform/`},
	{kindSecret, `.env .env.* *.env .envrc .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials
		id_rsa id_dsa id_ecdsa id_ed25519 *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.tfstate
		credentials credentials.json secrets.json secrets.yaml secrets.yml secrets.toml
		!.env*.example !.env*.sample !.env*.template !.env*.dist !.env*.ts !*example.env !*sample.env`},
	{kindAsset, `*.svg *.eps *.xpm *.xbm *.drawio *.excalidraw *.gltf *.cast`},
	{kindData, `*.csv *.tsv *.jsonl *.ndjson *.geojson *.log *.snap *.golden *.dat *.po *.pot *.xlf *.har
		testdata/ test-data/ test_data/ fixtures/ __fixtures__/ __snapshots__/ cassettes/ locales/`},
	{kindTest, `*_test.* *.test.* *.spec.* *_spec.rb test_*.py conftest.py *.test-d.ts *Test.java *Test.kt
		*Test.php *Tests.cs *Tests.swift test/ tests/ __tests__/ __mocks__/ spec/ e2e/ *.tests/ benches/ benchmarks/`},
	{kindDocs, `*.md *.mdx *.markdown *.rst *.adoc *.txt license licence copying notice authors readme changelog
		!cmakelists.txt !requirements*.txt docs/ /doc/ /documentation/ /website/`},
	{kindExample, `examples/ _examples/ samples/ demos/ /example/ /demo/ /playground/`},
	{kindTooling, `.* .*/ /_*/ /tools/ /script/ /scripts/ /hack/`},
	{kindGuide, `/readme /readme.md /readme.markdown /readme.rst /readme.adoc /readme.txt
		CLAUDE.md AGENTS.md GEMINI.md .cursorrules copilot-instructions.md`},
}

// kindMarkers tell a directory's kind by a file in it, where its own name
// cannot: venv and pods are also the names of source directories.
var kindMarkers = map[string]kind{
	"pyvenv.cfg": kindVendor, "conda-meta": kindVendor, "Manifest.lock": kindVendor,
	"docusaurus.config.js": kindDocs, "docusaurus.config.ts": kindDocs, ".vitepress": kindDocs,
}

var kindPatterns = sync.OnceValue(func() (sets []*patternSet) {
	for _, row := range kindTable {
		sets = append(sets, compilePatterns(strings.Fields(row.patterns)))
	}
	return sets
})

// kindsByName returns those of the wanted kinds that a path's own name gives it.
func kindsByName(path string, isDir bool, wanted kind) (kinds kind) {
	if wanted&^kindIgnored == 0 {
		return 0
	}
	lower := strings.ToLower(path)
	for i, row := range kindTable {
		if wanted&row.kind == 0 {
			continue
		}
		p := kindPatterns()[i].last(lower, isDir)
		if path != lower {
			p = later(p, kindPatterns()[i].last(path, isDir))
		}
		if p != nil && !p.negated && p.dirOnly == isDir {
			kinds |= row.kind
		}
	}
	return kinds
}

// lazyRegexp compiles on first use, which keeps start-up free of work.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

const headSize = 4096 // how much of a file tells what it is

var (
	// header is the comments that open a file. What follows them may well be a
	// generator that quotes the words it writes.
	header = lazyRegexp(`^(?:\s+|(?://|#|--|;|%|<\?|@rem).*|(?s:/\*.*?\*/|<!--.*?-->|""".*?"""|\(\*.*?\*\)))*`)
	runOn  = lazyRegexp(`([a-z,])\r?\n[^\w@\n]*([a-z])`) // a sentence that goes on in the next line
	// generatedNote is a line that starts by saying so. "Generated by" needs a
	// warning after it, as scaffolds use those words for files meant to be edited.
	generatedNote = lazyRegexp(`(?im)^\W*(?:(?:note|warning|do not (?:edit|modify)(?: this file)?)\W+)?` +
		`(?:(?:this(?: [\w-]+){0,3} (?:is|was|has been)(?: an?)? |code |file )?` +
		`(?:(?:auto|automatically|machine)[- ]?generated(?: (?:by|from|file|code|with|using)\b|\s*[^\w\s]|\s*$)` +
		`|generated(?: automatically\b|\b(?s:.{0,200})(?:do not|don't) (?:edit|modify|change))))|^\W*@generated\b`)
)

// looksGenerated reports whether the start of a text shows it to be minified,
// or says that it is generated.
func looksGenerated(name string, text []byte) bool {
	head := text[:min(len(text), headSize)]
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".mjs", ".cjs", ".css":
		// Long lines alone could be data; minified code is also dense with braces.
		code := text[:min(len(text), 8*headSize)]
		few := len(code) / 500
		if len(code) >= headSize && bytes.Count(code, []byte("\n")) < few &&
			bytes.Count(code, []byte("}")) > few {
			return true
		}
	case ".md", ".mdx", ".markdown": // where # starts a heading, not a comment
		head, _, _ = bytes.Cut(head, []byte("#"))
	}
	if !bytes.Contains(head, []byte("enerated")) && !bytes.Contains(head, []byte("ENERATED")) {
		return false // nearly every file, and much faster than the expressions
	}
	return generatedNote().Match(runOn().ReplaceAll(header().Find(head), []byte("$1 $2")))
}

// notText returns why a file is not text, or "", from its first chunk as
// stored and as decoded.
func notText(stored, decoded []byte, isUTF16 bool) string {
	stored = stored[:min(len(stored), headSize)]
	head := stored
	if isUTF16 {
		head = decoded[:min(len(decoded), headSize)]
	}
	switch {
	case bytes.HasPrefix(stored, []byte("%PDF-")):
		return skipBinary
	case bytes.IndexByte(head, 0) < 0:
		return ""
	case bytes.HasPrefix(stored, []byte("\xFF\xFE\x00\x00")),
		bytes.HasPrefix(stored, []byte("\x00\x00\xFE\xFF")):
		return skipEncoding
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if readsAsText(len(stored)/2, func(i int) uint32 { return uint32(order.Uint16(stored[2*i:])) }) ||
			readsAsText(len(stored)/4, func(i int) uint32 { return order.Uint32(stored[4*i:]) }) {
			return skipEncoding
		}
	}
	return skipBinary
}

// readsAsText reports whether a guess at a wide encoding gives plausible text:
// nothing invalid, and NULs that are nearly all the high bytes of ASCII.
func readsAsText(units int, unit func(i int) uint32) bool {
	ascii, stray, inPair := 0, 0, false
	for i := range units {
		u := unit(i)
		switch {
		case u < ' ' && !strings.ContainsRune("\t\n\f\r\x1b", rune(u)), u > utf8.MaxRune,
			inPair != (u>>10 == 0xDC00>>10):
			return false
		case u < utf8.RuneSelf:
			ascii++
		case u&0xFF == 0:
			stray++
		}
		inPair = u>>10 == 0xD800>>10
	}
	return ascii >= 2 && ascii > 4*stray && (ascii >= 8 || 2*ascii > units)
}

// Classifying files: whether a file is a test, documentation, generated, vendored and so on,
// and whether it is text at all. The evidence is the file's path, its first bytes, and
// .gitattributes.

package main

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A kind is a bit set of file classes. A file also inherits the kinds of the directories that
// contain it.
type kind uint32

const (
	kindIgnored   kind = 1 << iota // ignored by git
	kindCopy                       // in another worktree of the same repository
	kindOwnOutput                  // saved output of this program
	kindGenerated                  // lock files, minified bundles and generated code
	kindVendor                     // third-party code
	kindBuilt                      // build output and caches
	kindSecret                     // named like a file of credentials
	kindAsset                      // images and scenes that are stored as text
	kindData                       // data sets, logs, fixtures and translations
	kindProject                    // IDE files, licences, changelogs and migrations, which people seldom read
	kindTest
	kindDocs
	kindExample
	kindTooling      // dotfiles, scripts and build configuration
	kindCode         // written in a programming language
	kindMarkup       // an application's own template or stylesheet
	kindManifest     // the top directory's package manifest, such as go.mod
	kindGuide        // the README, and instructions for agents
	kindInSourceRoot // below a source root such as src/, where docs/ or test/ may hold ordinary source
	kindInJVMPackage // in a JVM source tree, where directories are named after packages
)

// anywhere, as the unless field of a row of kindTable, makes the row apply in every directory.
const anywhere = 0

// noiseKinds are the kinds of file that are not worth a model's reading.
const noiseKinds = alwaysDropped | kindGenerated | kindBuilt | kindVendor | kindAsset

// alwaysDropped are the kinds of noise that a plan drops even when the whole tree fits.
const alwaysDropped = kindIgnored | kindCopy | kindOwnOutput

// The values of [Entry.Skipped]. If several reasons apply, the first in this list is reported.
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

// kindTable assigns kinds by gitignore patterns, which are matched against the path below the
// target. A pattern that ends in a slash matches only directories, and any other pattern
// matches only files. Within a row, the directory patterns come last. A pattern in lower case
// matches a name in any case. A row does not apply inside a directory that has any of the
// kinds in unless.
var kindTable = [...]struct {
	kind, unless kind
	patterns     string
}{
	{kindGenerated, anywhere, `
		package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json packages-lock.json
		yarn.lock bun.lock bun.lockb deno.lock cargo.lock uv.lock poetry.lock pdm.lock pipfile.lock
		pixi.lock pylock.toml conda-lock.yml gemfile.lock composer.lock podfile.lock pubspec.lock
		mix.lock flake.lock chart.lock gopkg.lock glide.lock renv.lock paket.lock stack.yaml.lock
		module.bazel.lock .terraform.lock.hcl gradle.lockfile package.resolved go.sum go.work.sum
		mise.lock .pnp.* *.designer.vb *.feature.cs
		*.min.js *.min.mjs *.min.css *.bundle.js *.js.map *.mjs.map *.cjs.map *.ts.map
		*.css.map *.pb.go *.pb.gw.go *.pb.cc *.pb.h *.pb.swift *_pb2.py *_pb2.pyi *_pb2_grpc.py
		*_pb.js *_pb.ts *.gen.* *.generated.* zz_generated* *.g.dart *.freezed.dart *.g.cs
		*.designer.cs *.tsbuildinfo !buf.gen.* !*.tt generated/ __generated__/`},
	{kindVendor, anywhere, `
		vendor/ vendored/ _vendor/ node_modules/ bower_components/ jspm_packages/ third_party/
		third-party/ thirdparty/ 3rdparty/ site-packages/ __pypackages__/ .venv/ .tox/ .nox/ .yarn/
		.terraform/ bundled/ vendors/ /deps/ /extern/ /external/ **/carthage/checkouts/`},
	{kindVendor, anywhere, `jquery.js jquery-[0-9]*.js underscore-[0-9]*.js bootstrap.bundle.*`},
	{kindBuilt, kindInJVMPackage, `
		*.phar project.assets.json *.nuget.* *.aux *.fls *.fdb_latexmk *.bbl *.blg lcov.info coverage.xml
		compile_commands.json htmlcov/ lcov-report/ __pycache__/ *.egg-info/ .gradle/ deriveddata/
		_build/ _site/ .build/ .nuxt/ .output/ .svelte-kit/ .dart_tool/ .docusaurus/ .turbo/
		.parcel-cache/ .ipynb_checkpoints/ storybook-static/ cmake-build-*/ cmakefiles/
		**/bin/debug/ **/bin/release/ **/obj/debug/ **/obj/release/ **/target/classes/
		**/target/site/ **/target/*-sources/ **/target/*-reports/ **/build/intermediates/
		**/build/classes/ **/build/reports/ **/build/tmp/ /build/lib/ /build/static/`},
	{kindSecret, anywhere, `
		**/secrets/* **/.secrets/* !**/secrets/*.* **/secrets/*.txt **/secrets/*.json **/secrets/*.yaml
		**/secrets/*.yml **/.ssh/* !*.pub !**/.ssh/config !**/.ssh/known_hosts* **/.gnupg/*
		id_rsa* id_dsa* id_ecdsa* id_ed25519* !id_*.* ssh_host_*_key
		.env .env.* .env-* .env_* *.env .envrc .dev.vars .dev.vars.* .netrc _netrc .npmrc .pypirc
		.pgpass .my.cnf .s3cfg .boto .htpasswd .git-credentials .vault-token .vault_pass* .dockercfg
		.secrets *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.tfstate *.tfstate.* *.kubeconfig
		kubeconfig **/.kube/config **/.docker/config.json **/gh/hosts.yml /auth.json **/.codex/auth.json
		credentials credentials.json credentials.yaml credentials.yml credentials.toml
		credentials.ini credentials.csv .credentials.json *_credentials.json *-credentials.json
		secrets.json secrets.yaml secrets.yml secrets.toml secrets.properties keystore.properties
		key.properties secret*.tfvars terraform.tfvars *.auto.tfvars .flaskenv service-account*.json service_account*.json
		serviceaccount*.json *-firebase-adminsdk-*.json client_secret*.json *accesskeys.csv
		.envrc.* env.local env.dev env.development env.prod env.production env.staging .*_history
		secret.yaml secret.yml secrets.*.json secrets.*.yaml secrets.*.yml secrets.*.toml secrets.ini
		secrets.txt secret.txt *passwords.csv *passwords.txt *password.txt logins.csv token.txt
		*_token.txt *api_key.txt cookies.txt .authinfo .terraformrc credentials.tfrc.json rclone.conf
		*.ovpn local.settings.json
		!*.example.yaml !*.example.yml !*.sample.yaml !*.sample.yml !**/templates/secret*.yaml
		!**/templates/**/*.txt
		!*.example !*.sample !*.template !*.dist !.env*.ts !.env*example !.env*sample !*example.env
		!*sample.env !.env.example.* !.env.sample.* !*.example.json !*.sample.json
		!**/locales/**/*.json !**/i18n/**/*.json
		!**/lang/**/*.json !**/translations/**/*.json`},
	{kindAsset, anywhere, `
		*.svg *.eps *.xpm *.xbm *.drawio *.excalidraw *.gltf *.cast *.prefab *.unity *.asset *.mat
		*.sfd *.glif *.anim *.controller *.shadergraph *.xcassets/`},
	{kindData, anywhere, `
		*.csv *.tsv *.jsonl *.ndjson *.geojson *.log *.log.[0-9]* nohup.out *.snap *.golden *.dat *.po *.pot
		*.xlf *.har *.resx *.strings *.xcstrings *.arb *.bib messages_*.properties
		**/localization/**/*.json **/localisation/**/*.json readme[._-]??.md readme[._-]??[_-]??.md`},
	{kindData, kindInJVMPackage, `
		testdata/ test-data/ test_data/ fixtures/ __fixtures__/ __snapshots__/ cassettes/ locales/
		*.lproj/ **/res/values-*/ zh[_-]*/ pt[_-]br/ **/test/data/ **/tests/data/ **/spec/data/ ` +
		translationPatterns("/") + translatedPagePatterns()},
	{kindData, anywhere, translationPatterns(".*")},
	{kindProject, anywhere, `
		*.meta *.sln *.slnx *.iml *.vcxproj *.vcxproj.* *.dotsettings *.globalconfig *.ruleset
		*.storyboard *.xib *.rproj *.sublime-* gradlew gradlew.bat mvnw mvnw.cmd configure
		config.guess config.sub install-sh ltmain.sh depcomp aclocal.m4 publicapi.*.txt
		license license.md license.txt license.rst license-* licence licence.md licence.txt copying
		notice notice.txt authors authors.md authors.txt contributors code_of_conduct.md
		changelog changelog.md changelog.rst changelog.txt changes changes.md changes.rst
		history.md history.rst news news.md *modelsnapshot.cs **/migrations/[0-9]*
		**/migrate/[0-9]* **/migration/v[0-9]* **/migrations/version[0-9]*
		*.xcodeproj/ *.xcworkspace/ .idea/ .vs/ .vscode/ .mvn/ **/gradle/wrapper/ /projectsettings/
		/migrations/ /db/*migrations/ **/db/migrate/ **/migrations/[0-9]*/ **/migrations/versions/
		**/alembic/versions/`},
	{kindTest, anywhere, `
		*_test.* *_tests.* *_unittest.* *.test.* *.spec.* *.cy.* *_spec.rb *.test-d.ts test_*.py
		test-*.r tests.py tests.rs conftest.py *Test.java *Tests.java *Test.kt *Test.scala *Test.php
		*Test.cs *Tests.cs *Tests.swift`},
	{kindTest, kindInJVMPackage, `
		tests/ __tests__/ __mocks__/ spec/ e2e/ cypress/ benches/ benchmarks/ *.tests/ *.test/
		*.specs/ *-tests/ *_tests/ *Tests/ *.UnitTest/ **/src/test/ **/src/it/ **/src/*Test/
		**/src/testfixtures/ /testing/ /bench*/ /fuzz/ /t/`},
	{kindTest, kindInSourceRoot, `test/`},
	{kindDocs, anywhere, `
		*.md *.mdx *.markdown *.rst *.adoc *.asc *.txt *.rd *.rmd *.qmd *.org *.pod *.texi readme
		!cmakelists.txt !requirements*.txt /doc/ /documentation/ /website/ /www/ /man/ *.docc/
		/site/ /homepage/ /doc*-site/ /docsite/ /*/website/ /*/www/ /apps/site/ /packages/site/`},
	{kindDocs, kindInSourceRoot, `docs/`},
	{kindExample, anywhere, `*.stories.* _examples/ /*example/ /demo/ /sample/ /contrib/`},
	{kindExample, kindInSourceRoot, `examples/ samples/ samples~/ demos/ *playground/`},
	{kindTooling, anywhere, `
		.* /build.* /bin/bundle /bin/rails /bin/rake /bin/setup /manage.py .*/`},
	{kindTooling, kindInSourceRoot, `
		/_*/ /tools/ /script/ /scripts/ /hack/ /ci/ /eng/ /cmake/ /buildsrc/ /build-logic/
		/build/ /out/ /target/ /obj/`},
	{kindCode, anywhere, `
		*.c *.h *.cc *.cpp *.cxx *.hh *.hpp *.hxx *.inl *.cu *.cuh *.ino *.m *.mm *.s *.asm *.go *.rs
		*.zig *.nim *.cr *.d *.v *.sv *.vhd *.vhdl *.odin *.java *.kt *.scala *.groovy *.clj *.cljs
		*.cljc *.cs *.fs *.vb *.razor *.swift *.dart *.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts
		*.vue *.svelte *.astro *.coffee *.elm *.res *.purs *.py *.pyx *.mojo *.rb *.php *.pl *.pm
		*.lua *.tcl *.r *.jl *.sh *.bash *.zsh *.fish *.ps1 *.psm1 *.ex *.exs *.erl *.hrl *.gleam
		*.hs *.ml *.mli *.lisp *.el *.scm *.rkt *.vim *.nix *.tf *.sol *.move *.gd *.hx *.lean *.f
		*.f90 *.f95 *.for *.pas *.adb *.ads *.cbl *.cob *.y *.l *.proto *.glsl *.hlsl *.wgsl
		*.shader *.metal *.tex *.ipynb
		!*.d.ts !*.config.js !*.config.cjs !*.config.mjs !*.config.ts !*.config.mts !*.conf.js
		!gulpfile.* !gruntfile.* !/setup.py !noxfile.py !assemblyinfo.cs !/package*.swift
		!/config/**/*.rb !/config/*.php !/config/*.exs !/db/*.rb`},
	{kindMarkup, anywhere, `
		*.erb *.haml *.slim *.jbuilder *.twig *.jinja *.jinja2 *.njk *.cshtml *.jsp *.ftl *.hbs *.handlebars
		*.mustache *.ejs *.pug *.liquid *.eex *.heex *.gohtml *.templ *.scss *.sass *.less *.styl
		**/templates/**/*.html **/views/**/*.html *.component.html **/app/**/*.css **/src/**/*.css
		**/internal/**/*.css **/styles/**/*.css **/stylesheets/**/*.css !bootstrap*.css !tailwind*.css`},
	{kindManifest, anywhere, `
		/go.mod /package.json /deno.json /cargo.toml /pyproject.toml /setup.py /pom.xml /build.gradle
		/build.gradle.kts /build.sbt /gemfile /composer.json /package.swift /pubspec.yaml /mix.exs
		/cmakelists.txt /meson.build /DESCRIPTION /*.csproj /*.cabal /requirements.txt`},
	{kindGuide, anywhere, `
		/readme /readme.md /readme.markdown /readme.rst /readme.adoc /readme.txt /.github/readme.md
		CLAUDE.md AGENTS.md GEMINI.md .cursorrules copilot-instructions.md`},
	{kindInSourceRoot, anywhere, `src/ source/ sources/ lib/ app/ pkg/ internal/ pages/ routes/`},
	{kindInJVMPackage, anywhere, `**/src/main/ **/src/*Main/`},
}

// translationPatterns returns patterns for paths that are named after a human language: the
// ending "/" gives directories such as lang/de/, and ".*" gives files such as i18n/pt-BR.js.
// The names go, js, ts and py are exempt, because they are programming languages.
func translationPatterns(ending string) (patterns string) {
	for _, dir := range strings.Fields("lang langs languages locale i18n l10n translations") {
		patterns += "**/" + dir + "/??" + ending + " **/" + dir + "/??[_-]??*" + ending + " "
	}
	return patterns + "!go" + ending + " !js" + ending + " !ts" + ending + " !py" + ending
}

// translatedPagePatterns returns patterns for a site's pages in other languages than English.
func translatedPagePatterns() (patterns string) {
	for language := range strings.FieldsSeq("ar de es fa fr he id it ja ko nl pl pt ru tr uk vi zh") {
		patterns += " **/docs/" + language + "/ **/content/" + language + "/"
	}
	return patterns
}

// kindMarkers classify a directory by the files that it contains. The directory's name is not
// always enough: venv and target are also used for source directories.
var kindMarkers = []struct {
	adds, clears kind
	names        []string
}{
	{kindVendor, 0, strings.Fields("pyvenv.cfg conda-meta Manifest.lock")},
	{kindBuilt, 0, strings.Fields("CACHEDIR.TAG CMakeCache.txt project.assets.json maven-status ArtifactDB")},
	{kindDocs, 0, strings.Fields("docusaurus.config.js docusaurus.config.ts .vitepress .vuepress hugo.toml mkdocs.yml book.toml")},
	{kindInSourceRoot, 0, strings.Fields("__init__.py")},
	// A nested project has its own docs and tests, even if it lies below a source root.
	{0, kindInSourceRoot, strings.Fields("package.json Cargo.toml go.mod pyproject.toml pubspec.yaml Gemfile mix.exs")},
}

// kindPatterns compiles all rows of kindTable into one set, so that a path is looked up once.
// For each pattern's line number, rows gives the index of its row.
var kindPatterns = sync.OnceValues(func() (all *patternSet, rows []int) {
	var lines []string
	for i, row := range kindTable {
		for line := range strings.FieldsSeq(row.patterns) {
			lines, rows = append(lines, line), append(rows, i)
		}
	}
	return compilePatterns(lines), rows
})

// kindsByName returns the inherited kinds, plus the kinds that kindTable gives to the path itself.
func kindsByName(path string, isDir bool, inherited kind) kind {
	kinds := inherited
	patterns, rows := kindPatterns()
	var last [len(kindTable)]*pattern
	record := func(p *pattern) { last[rows[p.line]] = laterPattern(last[rows[p.line]], p) }
	patterns.eachMatch(path, 0, isDir, record)
	if lower := strings.ToLower(path); lower != path {
		patterns.eachMatch(lower, 0, isDir, record)
	}
	for i, p := range last {
		if p != nil && !p.negated && p.dirOnly == isDir && inherited&kindTable[i].unless == 0 {
			kinds |= kindTable[i].kind
		}
	}
	return kinds
}

// kindsOfName returns the kinds that a file has by its name, without its directories' kinds.
func kindsOfName(name string) kind { return kindsByName(name, false, 0) }

// kindsOfPath returns the kinds that a file has by its own name and by its directories'
// names. It is for a path that is not on disk, such as a path in a diff.
func kindsOfPath(name string) (kinds kind) {
	const maxPathLength = 1000
	name = strings.TrimLeft(name[max(len(name)-maxPathLength, 0):], "/")
	for i := range len(name) {
		if name[i] == '/' {
			kinds = kindsByName(name[:i], true, kinds)
		}
	}
	return kindsByName(name, false, kinds)
}

func isCode(name string) bool { return kindsOfName(name)&kindCode != 0 }

// kindsByListing applies kindMarkers to a directory's kinds. The function has reports whether
// the directory contains a name.
func kindsByListing(kinds kind, has func(name string) bool) kind {
	for _, marker := range kindMarkers {
		if slices.ContainsFunc(marker.names, has) {
			kinds = kinds&^marker.clears | marker.adds
		}
	}
	return kinds
}

// kindsByText returns the kinds that a file has because of how its text starts.
func kindsByText(name string, text []byte) (kinds kind) {
	if looksGenerated(name, text) {
		kinds |= kindGenerated
	}
	if bytes.HasPrefix(text, []byte("#!/")) && path.Ext(name) == "" {
		kinds |= kindCode
		if bytes.Contains(text, []byte("__HALT_COMPILER();")) { // a PHP archive
			kinds |= kindBuilt
		}
	}
	if bytes.HasPrefix(text, []byte(replyTitle)) && ownOutput().Match(text[:min(len(text), headSize)]) {
		kinds |= kindOwnOutput
	}
	return kinds
}

// replyTitle starts the Markdown that find and plan print.
const replyTitle = "# Context from "

// ownOutput matches the second line of that Markdown, as any release has written it.
var ownOutput = lazyRegexp(`^.*\n(?:Chosen for|[\d,]+ files? whole)`)

// attributes are the linguist settings of a .gitattributes file, which override the built-in rules.
type attributes map[kind]*attributeRules

// attributeRules are the lines of a .gitattributes file that speak of one kind.
type attributeRules struct {
	patterns *patternSet
	lines    []string
	states   []attributeState // for each line
}

type attributeState int

const (
	attributeSet         attributeState = iota // name, or name=true
	attributeUnset                             // -name, or name=false
	attributeUnspecified                       // !name, which leaves it to the built-in rules again
)

var attributeKinds = map[string]kind{
	"linguist-generated":     kindGenerated,
	"linguist-vendored":      kindVendor,
	"linguist-documentation": kindDocs | kindExample,
}

// attributeLine captures a quoted pattern, an unquoted pattern, and the settings after either.
var attributeLine = lazyRegexp(`^\s*(?:"([^"]+)"|([^\s#!]\S*))\s(.*)`)

// readAttributes reads the .gitattributes in a repository's top directory, if there is one.
func readAttributes(top string) (attributes, error) {
	lines, err := readGitPatterns(filepath.Join(top, ".gitattributes"))
	a := attributes{}
	for _, line := range lines {
		m := attributeLine().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		for _, setting := range strings.Fields(m[3]) {
			name, value, _ := strings.Cut(setting, "=")
			k, state := attributeKinds[strings.TrimLeft(name, "-!")], attributeSet
			switch {
			case k == 0:
				continue
			case name[0] == '!':
				state = attributeUnspecified
			case name[0] == '-' || value == "false":
				state = attributeUnset
			}
			a[k] = cmp.Or(a[k], &attributeRules{})
			a[k].lines, a[k].states = append(a[k].lines, m[1]+m[2]), append(a[k].states, state)
		}
	}
	for _, rules := range a {
		rules.patterns = compilePatterns(rules.lines)
	}
	return a, err
}

// apply returns a file's kinds after the overrides. The path is relative to the top directory.
func (a attributes) apply(path string, kinds kind) kind {
	for k, rules := range a {
		switch p := rules.patterns.lastMatch(path, 0, false); {
		case p == nil:
		case rules.states[p.line] == attributeSet:
			kinds |= k
		case rules.states[p.line] == attributeUnset:
			kinds &^= k
		}
	}
	return kinds
}

// negatedKinds returns the kinds that the attributes take away from some files. A directory of
// such a kind cannot be skipped whole, because it may hold one of those files.
func (a attributes) negatedKinds() (kinds kind) {
	for k, rules := range a {
		if slices.Contains(rules.states, attributeUnset) {
			kinds |= k
		}
	}
	return kinds
}

// commentMarks open and close a comment in the common languages.
var commentMarks = [][2]string{
	{"//", "\n"}, {"#", "\n"}, {"/*", "*/"}, {"<!--", "-->"}, {"--", "\n"}, {";", "\n"}, {"%", "\n"},
	{"<?", "\n"}, {"@rem", "\n"}, {`"""`, `"""`}, {"(*", "*)"},
}

// openingComments returns the comments at the start of a text. Only these comments can mark
// the file as generated: further down, a generator may quote the header that it writes.
func openingComments(text []byte) []byte {
	for rest := text; ; {
		rest = bytes.TrimLeft(rest, " \t\r\n\f")
		at := slices.IndexFunc(commentMarks, func(marks [2]string) bool {
			return len(rest) >= len(marks[0]) && string(rest[:len(marks[0])]) == marks[0]
		})
		if at < 0 {
			return text[:len(text)-len(rest)]
		}
		opener, closer := commentMarks[at][0], commentMarks[at][1]
		_, after, isClosed := bytes.Cut(rest[len(opener):], []byte(closer))
		if !isClosed && closer != "\n" {
			return text[:len(text)-len(rest)]
		}
		rest = after
	}
}

// wrappedSentence matches a line break, and the comment marker after it, within a sentence.
var wrappedSentence = lazyRegexp(`([a-z,])\r?\n[^\w@\n]*([a-z])`)

// The phrases from which a note that says "this file is generated" is built.
const (
	// thisFileIs matches "This is", "This file was" and "This C header has been".
	thisFileIs = `this(?:(?: [\w-]+){0,2} ` + fileNouns + `s?)? (?:is|was|has been)(?: an?)? `
	fileNouns  = `(?:\w*file|code|source|module|package|header|class|interface|script|program|parser|` +
		`document|page|content|schema|config|configuration|table|list|client|library|binding|wrapper)`

	autoGenerated = `(?:auto|automatically|machine)[- ]?generated`
	byMachine     = `(?:` + autoGenerated + `|generated automatically)`

	// afterGenerated is what may follow the word "generated": a preposition, punctuation or
	// the end of the line. A noun may not, as in "Auto-generated keys are returned".
	afterGenerated = `(?: (?:by|from|with|using|on|at|via|for|do not)\b|\s*[^\w\s]|\s*$)`

	// doNotEditWarning matches a warning that begins within the next 200 characters.
	doNotEditWarning = `(?s:.{0,200})(?:do not|don't|not be) (?:edit|modif|change)`

	// generatorNames are tools whose output nobody edits by hand.
	generatorNames = `(?:re2c|ragel|flex|bison|yacc|antlr|javacc|peg\.?js|peggy|gperf|cython|swig|protoc|` +
		`protocol buffer|thrift|autoconf|automake|wrangler|coffeescript|[\w-]*bindgen|[\w-]*codegen|` +
		`jooq|openapi|swagger|sqlc|mockery|mockgen|dts-bundle)`

	// generatorSignature matches the fixed words with which some tools mark their output.
	generatorSignature = `@generated\b|a bison parser, made by|a lexical scanner generated by`

	// noteLabel may stand before a note, as in "WARNING: this file is generated by".
	noteLabel = `(?:(?:note|warning|do not (?:edit|modify)(?: this file)?)\W+)?`
)

// generatedSentences are the ways to say that a file is generated. A bare "Generated by" is
// not enough, because scaffolding tools write that in files that people go on to edit.
var generatedSentences = []string{
	// This file was automatically generated.
	thisFileIs + byMachine + `\b`,
	// This file was generated. Do not edit it.
	thisFileIs + `generated\b` + doNotEditWarning,
	// This file is generated by make. (Scaffolding tools say "was".)
	`this file is generated (?:by|from)\b`,
	// Auto-generated file.
	`(?:code |file )?` + byMachine + `(?: file| code)?` + afterGenerated,
	// Code generated by stringer. DO NOT EDIT.
	`(?:code |file )?generated(?: file| code)?(?:` + afterGenerated + doNotEditWarning + `| do not (?:edit|modify))`,
	// Generated from Expr.g4 by ANTLR.
	`(?:` + thisFileIs + `|code |file )?generated (?:from \S+ )?(?:by|with|using) (?:the |gnu )?` + generatorNames,
}

// generatedNote matches a text that starts by saying that its own file is generated.
var generatedNote = lazyRegexp(`(?im)\A\W*(?:` + generatorSignature + `|` +
	noteLabel + `(?:` + strings.Join(generatedSentences, "|") + `))`)

// The parts of a sentence such as "Auto-generated by the database on insert."
const (
	proseConnective = `(?:\w+ (?:the|an?|each|our)|on|at|for)`
	proseToEnd      = `[a-z][a-z ,;]*(?:\.\s|\.?\W*$)`
)

// generatedValuesNote matches a sentence of plain prose that does not say what is generated.
// Such a sentence describes the values in a file, unless toolOrWarning matches too.
var generatedValuesNote = lazyRegexp(`(?m)^\W*(?i:` + autoGenerated + `) ` + proseConnective + ` ` + proseToEnd)

const toolNouns = `tool|script|generator|compiler|build|template`

// toolOrWarning matches comments that mention a tool, or that warn against editing.
var toolOrWarning = lazyRegexp(`(?i)\b(?:` + toolNouns + `|` + generatorNames + `)\b|` + doNotEditWarning)

// generatedPage matches the mark that a documentation tool leaves in an HTML page.
var generatedPage = lazyRegexp(`(?i)(?:<!-- generated by|name="generator" content=") ?` +
	`(?:doxygen|javadoc|rustdoc|pdoc|jsdoc)`)

// headSize is how many bytes at the start of a file are examined to classify it.
const headSize = 4096

// looksGenerated reports whether the start of a file is minified code, or has a comment that
// says that the file is generated.
func looksGenerated(name string, text []byte) bool {
	head := text[:min(len(text), headSize)]
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".mjs", ".cjs", ".css":
		// Long lines alone could be data; minified code is also dense with braces.
		code := text[:min(len(text), 8*headSize)]
		threshold := len(code) / 500
		if len(code) >= headSize && bytes.Count(code, []byte("\n")) < threshold &&
			bytes.Count(code, []byte("}")) > threshold {
			return true
		}
	case ".html", ".htm":
		if generatedPage().Match(head) {
			return true
		}
	case ".md", ".mdx", ".markdown": // where # starts a heading, not a comment
		head, _, _ = bytes.Cut(head, []byte("#"))
	}
	comments := openingComments(head)
	if !mentionsGenerating(comments) {
		return false
	}
	if bytes.Contains(comments, []byte("// Code generated ")) && bytes.Contains(comments, []byte("DO NOT EDIT")) {
		return true // Go's convention is common, so it bypasses the slow regular expressions
	}
	return slices.ContainsFunc(notesOnGenerating(comments), func(note []byte) bool {
		return generatedNote().Match(note) && (!generatedValuesNote().Match(note) || toolOrWarning().Match(comments))
	})
}

// notesOnGenerating returns a text for each sentence that mentions generating, from the line on which the
// sentence starts. The regular expressions would take long over a whole licence or a package's documentation.
func notesOnGenerating(comments []byte) (notes [][]byte) {
	const linesBefore, linesAfter = 2, 6
	lines := slices.Collect(bytes.Lines(comments))
	for i, line := range lines {
		if !mentionsGenerating(line) {
			continue
		}
		start := i
		for start > max(i-linesBefore, 0) && wrappedSentence().Match(slices.Concat(lines[start-1], lines[start])) {
			start--
		}
		note := bytes.Join(lines[start:min(i+linesAfter+1, len(lines))], nil)
		notes = append(notes, wrappedSentence().ReplaceAll(note, []byte("$1 $2")))
	}
	return notes
}

// mentionsGenerating is a quick test that rules out most files before any regular expression
// runs. It searches for each spelling in full, because [bytes.Contains] is fastest when the
// first letter is rare.
func mentionsGenerating(text []byte) bool {
	return slices.ContainsFunc([]string{"generated", "Generated", "GENERATED", "Bison"}, func(word string) bool {
		return bytes.Contains(text, []byte(word))
	})
}

// notText returns the reason to skip a file that is not readable text, or "" for text. It
// takes the file's first chunk, both as stored and as decoded.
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
	case bytes.HasPrefix(stored, []byte("\xFF\xFE\x00\x00")), bytes.HasPrefix(stored, []byte("\x00\x00\xFE\xFF")),
		wideASCIIStart().Match(stored):
		return skipEncoding
	}
	return skipBinary
}

const (
	asciiInUTF16 = `(?:[\t\n\r -~]\x00)`
	asciiInUTF32 = `(?:[\t\n\r -~]\x00\x00\x00)`
)

// wideASCIIStart matches a file that starts with two ASCII characters in UTF-16 or UTF-32.
// The leading NULs allow for big-endian order.
var wideASCIIStart = lazyRegexp(`^\x00{0,3}(?:` + asciiInUTF16 + `{2}|` + asciiInUTF32 + `{2})`)

// A category is a group of files that a plan keeps or drops together.
type category struct {
	kind kind
	name string // as [Entry.Kind] has it
	what string // in a plan's steps
	noun string // in a map
}

// noiseCategories hold what nobody should read, in the order in which a plan drops them.
var noiseCategories = []category{
	{kindIgnored, "ignored", "git-ignored files", ""},
	{kindCopy, "worktrees", "other worktrees", ""},
	{kindOwnOutput, "replies", "texts of earlier plans", ""},
	{kindGenerated, "generated", "generated files", "generated"},
	{kindBuilt, "built", "build output", "built"},
	{kindVendor, "vendored", "vendored code", "vendored"},
	{kindAsset, "assets", "text assets", "other"},
}

// categories hold all other files, in the order in which a plan with no query drops them.
var categories = []category{
	{kindData, "data", "fixtures and data", "data"},
	{kindProject, "project", "project files and history", "other"},
	{kindTest, "tests", "tests", "test"},
	{kindDocs, "docs", "docs", "doc"},
	{kindExample, "examples", "examples", "example"},
	{kindTooling, "tooling", "tooling", "other"},
	{0, "config", "configuration and other files", "other"},
	{kindCode | kindMarkup | kindManifest, "source", "source", "source"},
	{kindGuide, "readme", "README and agent instructions", "doc"},
}

// Indexes into categories.
const dataCategory, testCategory, otherCategory, sourceCategory, guideCategory = 0, 2, 6, 7, 8

// categoryOf returns a file's index into categories, whether or not the file is also noise.
func categoryOf(kinds kind, name string, size int64) int {
	switch {
	case kinds&kindGuide != 0:
		return guideCategory
	case kinds&kindManifest != 0:
		return sourceCategory
	case size > 32<<10 && isDataFormat(name, kinds):
		return dataCategory
	}
	for i, c := range categories {
		if c.kind&kinds != 0 {
			return i
		}
	}
	return otherCategory
}

// isDataFormat reports whether a file is in a format in which nobody maintains a large file by hand.
// An application's own templates and stylesheets are the exception.
func isDataFormat(name string, kinds kind) bool {
	switch path.Ext(name) {
	case ".json", ".xml", ".yaml", ".yml":
		return true
	case ".css", ".html":
		return kinds&kindMarkup == 0
	}
	return false
}

// noiseCategoryOf returns the first category of noise that a file is in, or the zero category.
func noiseCategoryOf(kinds kind) category {
	for i := 0; i < len(noiseCategories) && kinds&noiseKinds != 0; i++ {
		if noiseCategories[i].kind&kinds != 0 {
			return noiseCategories[i]
		}
	}
	return category{}
}

// Contextbudget tells what a tree costs in context-window tokens, what to exclude, and which
// code to read.
//
//	contextbudget budget  [path...]       does it fit, and where do the tokens go
//	contextbudget plan    [path...]       what to keep so that it fits
//	contextbudget find [QUERY] [path...]  the code for a name, a location or a question
//	contextbudget session [path]          what an agent loads before the first prompt
//	contextbudget mcp     [path...]       tools for agents, on stdio
//
// # Using it from Go
//
// A package main cannot be imported, so copy the source into your module, as the README shows.
// There are four entry points:
//
//   - [Count] estimates the tokens of a string for a model.
//   - [Measure] scans files and directories, and returns a [Report].
//   - [Find] returns the code for a query as a [Result].
//   - [Run] is the whole command line.
//
// Count and Measure need only the six core files. Nothing is written to disk, there is no network
// code, and all four may be called at the same time. Tokens are estimated, because a tokenizer's
// vocabulary would take megabytes, and Claude's is not published.
//
// # How the data flows
//
//	budget    paths -> scan -> entries -> Report
//	find      query + corpus -> one retriever -> snippets -> packed to the budget -> Result
//	plan      query + corpus -> ranked files -> the files that fit -> Report
//	session   an agent's files -> items -> Report
//
// Each stage is a function that returns a new value. A scan reads each file once and keeps only
// figures, so memory does not grow with the size of a file. The corpus (search_corpus.go) then
// loads the few files that a reply may show. Secrets are masked as a file is loaded.
//
// # Where the code is
//
// The start of a file's name is its layer. A file uses only its own layer and the layers below it,
// and no two files use each other.
//
//	front ends  main.go, flags*.go, request.go, help.go, command*.go, print*.go, mcp*.go
//	commands    find*.go, plan*.go, session*.go, baseline*.go
//	search      search*.go: the query, the corpus, matching and ranking
//	sources     source*.go: one text as lines with an outline; secret*.go: masking
//	shared      tuning.go, git*.go, rpc.go, and helpers such as lists.go and words.go
//	core        scan.go, report.go, kind.go, ignore.go, estimate.go, estimate_table.go
//
// search_query.go decides what kind of query was given, and find.go calls the retriever for that
// kind: find_symbol.go for names, find_text.go, find_location.go, find_question.go, find_log.go,
// find_diff.go for a review, or find_overview.go for no query. find_result.go writes the Markdown
// and the JSON.
//
// Some things that people look for:
//
//	how many lines, uses or files a reply shows   tuning.go
//	what makes a file rank higher                 search_rank_features.go
//	which words mark a failure in a log           source_log.go, source_log_verdict.go
//	where a definition starts and ends            source_outline.go
//	what a statement defines, and its name        source_declaration.go
//	a language's comments, strings and blocks     source_language.go
//	which files are tests, docs or generated      kind.go
package main

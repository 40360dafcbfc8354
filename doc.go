// Contextbudget tells what a tree costs in context-window tokens, and hands a model the
// text that fits.
//
//	contextbudget budget  [path...]   does it fit, and where do the tokens go
//	contextbudget plan    [path...]   what to keep so that it fits, or the text
//	contextbudget session [path]      what an agent loads before the first prompt
//	contextbudget mcp     [path...]   tools for agents, on stdio
//
// Copied into another module, [Run] is the whole program and [Measure] is counting alone.
// Exported names, flags, exit statuses, JSON keys and MCP arguments are permanent: a
// release may add to them, and never renames or removes one.
//
// # The flow
//
// Data flows one way, and no two files use each other.
//
//	arguments (flags.go), or a tool call (mcp.go, mcp_tools.go)
//	  -> a request (command.go)
//	  -> entries, from a scan (scan.go) or from an agent's files (session*.go)
//	  -> a report (report.go), a plan (plan*.go), a comparison (baseline.go)
//	  -> a document (document.go)
//	  -> JSON, or text for people (text*.go), written once (main.go)
//
// A scan reads each file once, in chunks, and keeps only figures, so memory does not grow
// with the size of a text. Tokens are estimated (estimate.go) because a vocabulary would
// take megabytes, and Claude's is not published.
//
// # A plan
//
// Every text is split into blocks, every block has a worth, and the worthiest that fit are
// taken. An issue, a failed build, a review and an overview differ only in how a text is
// split and where worth comes from.
//
//  1. The need becomes terms, names and places (plan_need.go).
//  2. The scan searches each file for all of the terms at once (plan_search.go). There is no
//     index: it would have to be stored, and would go stale.
//  3. What is private or waste goes (plan.go), and the rest is ranked (plan_rank.go). The
//     scan's hits are too rough to order the best files, and reading all files twice is too
//     slow, so only a few dozen candidates are read again and judged by a table of features.
//  4. A file that may be shown is read (plan_file.go, plan_read.go), masked (plan_secret.go)
//     and split (plan_block.go, plan_log.go). Masks come first, so that no block starts in
//     the middle of a key. Code is split by indentation, which needs no parser and works for
//     languages that nobody listed.
//  5. One loop takes blocks by falling worth (plan_take.go). Headings cost tokens too, so the
//     Markdown is made beside the choosing (plan_text.go, and plan_map.go with no need).
//
// # Words
//
//	target     a path that the user gave
//	entry      a file that was counted, or anything that was left out
//	kind       what a file is by its name or its opening: test, generated, secret, ...
//	waste      the kinds that nobody should read
//	tier       a file's place in the order of kinds, from data up to source and the README
//	need       the task: a few words, an issue, a log or a diff
//	term       a stem of the need's, or two in a row; a hit is how often a text has one
//	place      a line or a range that the need points at
//	candidate  a file that is read again, and gets a probability
//	format     how a text is split: as code, prose, data, a notebook, a log or a diff
//	block      a part of a text that makes sense alone: a definition, section, hunk or line
//	head       a definition's signature or a section's heading; an outline is a file's heads
//	worth      the order in which blocks are taken
//	excerpt    some blocks that are shown together; an offer is a few that go in at once
//	room       the tokens that are not yet given out
//	shape      a log's line but for its digits, times and ids
//	mask       what stands for a secret in a text
//	estimator  a way from text to tokens; a model is a language model
//	finding    one thing worth knowing in a report; a gap is one that makes a total incomplete
//	gate       a run that fails on a budget, a limit or growth beyond a baseline
package main

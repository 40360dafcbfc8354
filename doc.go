// Contextbudget tells what a tree costs in context-window tokens, and hands a model the
// text that fits.
//
//	contextbudget find [NEED] [path...]  the code for a name, a place or a question
//	contextbudget budget  [path...]      does it fit, and where do the tokens go
//	contextbudget plan    [path...]      what to keep so that it fits, or the text
//	contextbudget session [path]         what an agent loads before the first prompt
//	contextbudget mcp     [path...]      tools for agents, on stdio
//
// Copied into another module, [Run] is the whole program and [Measure] is counting alone.
// A program that follows the docs keeps working. Exported names, flags, exit statuses, JSON
// keys and MCP arguments change only where users gain, with the step in CHANGELOG.md, and
// what a release saved opens in every later one.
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
//	  -> JSON, or text for people (text.go), written once (main.go)
//
// A scan reads each file once, in chunks, and keeps only figures, so memory does not grow
// with the size of a text. Tokens are estimated (estimate.go) because a vocabulary would
// take megabytes, and Claude's is not published.
//
// # A plan
//
// A text is its lines. A plan picks spans of them, each with a worth. It takes the worthiest,
// and stops when the rest is not worth reading. Replies differ only in where picks come from.
//
//  1. The need becomes terms, places and perhaps a lookup (plan_need.go).
//  2. The scan searches each file for all of them at once (plan_file.go, plan_search.go).
//     There is no index: it would have to be stored, and would go stale.
//  3. What is private or waste goes (plan_choose.go). A lookup needs no ranking. For any other
//     need, a few dozen candidates are judged by a table of features (plan_rank.go), since the
//     scan's hits are too rough and reading all files twice is too slow.
//  4. A file that may be shown is read whole (plan_read.go), masked (plan_secret.go) and split
//     (plan_split.go) into a text (plan_text.go). Masks come first, so that no pick starts in
//     the middle of a key. Code is split by indentation, which works for languages that
//     nobody listed.
//  5. Picks come from a lookup (plan_find.go), a question or a review (plan_question.go,
//     plan_match.go), a log (plan_log.go), a diff (plan_diff.go) or the overview (plan_map.go).
//  6. One loop takes them by falling worth, and the Markdown follows from the lines that it
//     took (plan_draft.go). The task has its share of the room first (plan.go).
//
// # Words
//
//	entry      a file that was counted, or anything that was left out
//	kind       what a file is by its name or its opening: test, generated, secret, ...
//	waste      the kinds that nobody should read
//	tier       a file's place in the order of the other kinds
//	need       the task: a name, a question, an issue, a log or a diff
//	lookup     a need that may have an exact answer
//	term       a stem of the need's, or two in a row; a hit is how often a text has one
//	place      a line or a range that the need points at
//	passage    a span that makes sense alone, such as a function or a section
//	pick       lines that are shown together or not at all, with their worth
//	room       the tokens that are not yet given out
//	shape      a log's line but for its digits, times and ids
//	gap        a finding that makes a total incomplete
//	gate       a run that fails on a budget, a limit or growth beyond a baseline
package main

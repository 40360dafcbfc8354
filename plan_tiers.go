// The kinds of file in the order in which a plan gives them up.

package main

import (
	"path"
	"slices"
)

// A tier is one kind of file, and how much a match in it counts toward a need.
type tier struct {
	kind   kind
	what   string
	weight float64
}

// waste is what nobody should read, in the order in which it goes.
var waste = []tier{
	{kind: kindIgnored, what: "git-ignored files"},
	{kind: kindCopy, what: "other worktrees"},
	{kind: kindGenerated, what: "generated files"},
	{kind: kindBuilt, what: "build output"},
	{kind: kindVendor, what: "vendored code"},
	{kind: kindAsset, what: "text assets"},
}

// neverKept is the waste that goes even when the tree fits.
const neverKept = kindIgnored | kindCopy

// tiers is all the rest, in the order in which it goes when there is no need.
var tiers = []tier{
	{kind: kindData, what: "fixtures and data", weight: 0.1},
	{kind: kindUpkeep, what: "project files and history", weight: 0.2},
	{kind: kindTest, what: "tests", weight: 0.3},
	{kind: kindDocs, what: "docs", weight: 0.3},
	{kind: kindExample, what: "examples", weight: 0.3},
	{kind: kindTooling, what: "tooling", weight: 0.5},
	{kind: 0, what: "configuration and other files", weight: 0.5},
	{kind: kindCode | kindManifest, what: "source", weight: 1},
	{kind: kindGuide, what: "README and agent instructions", weight: 0.3},
}

var (
	sourceTier = tierWith(kindCode)
	guideTier  = tierWith(kindGuide)
)

// tierWith returns the first tier that has one of the kinds.
func tierWith(kinds kind) int {
	if i := slices.IndexFunc(tiers, func(t tier) bool { return t.kind&kinds != 0 }); i >= 0 {
		return i
	}
	return slices.IndexFunc(tiers, func(t tier) bool { return t.kind == 0 })
}

func tierOf(e *Entry) int {
	kinds := e.kinds
	mayBeData := slices.Contains([]string{".json", ".xml", ".yaml", ".yml", ".css", ".html"},
		path.Ext(e.Path))
	switch {
	case kinds&kindGuide != 0:
		kinds = kindGuide
	case kinds&kindManifest != 0:
		kinds = kindManifest
	case mayBeData && e.Bytes > 32<<10: // no one maintains so much configuration by hand
		kinds |= kindData
	}
	return tierWith(kinds)
}

// mainTier returns the tier that stands for source: in a tree with no code, the
// one that it mostly holds.
func mainTier(entries []*Entry) int {
	tokens := make([]int64, guideTier)
	for _, e := range entries {
		t := tierOf(e)
		switch {
		case !e.isCounted() || t == guideTier || isWaste(e):
		case e.kinds&kindCode != 0 && (t == sourceTier || tiers[t].kind == kindTest):
			return sourceTier
		default:
			tokens[t] += e.Tokens
		}
	}
	return slices.Index(tokens, slices.Max(tokens))
}

func isWaste(e *Entry) bool {
	return slices.ContainsFunc(waste, func(w tier) bool { return e.kinds&w.kind != 0 })
}

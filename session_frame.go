// The text that an agent adds to what it loads, such as a heading, or a line with a file's path.

package main

import (
	"path"
	"path/filepath"
	"strings"
)

// A frame is the text that an agent adds to each item of some kinds.
type frame struct {
	kinds []itemKind
	// once is the number of characters that come with the first such item, such as a heading.
	once int
	// each comes with every item. {name} is the item's name, and {root}/{path} is its absolute path.
	each string
}

// fileKinds are the kinds of item for which an agent loads a file as instructions.
var fileKinds = []itemKind{itemInstructions, itemImport, itemRule}

// serverInstructions is the kind of a frame around an MCP server's instructions. No item has this kind.
const serverInstructions itemKind = "server"

// typicalRoot stands for the repository's root, so that a total does not depend on where a checkout lies.
const typicalRoot = "/home/user/projects/shop"

// fill returns the frame's text for one item.
func (f frame) fill(name, pathInRoot string) string {
	return strings.NewReplacer("{name}", name, "{root}", typicalRoot, "{path}", pathInRoot).Replace(f.each)
}

// pathInRoot returns a file's path from the repository's root. A file outside the repository gets a
// path of typical length, made of its directory's name and its own name.
func pathInRoot(root, file string) string {
	if !within(root, file) {
		return path.Join(filepath.Base(filepath.Dir(file)), filepath.Base(file))
	}
	relative, _ := filepath.Rel(root, file)
	return filepath.ToSlash(relative)
}

// proseOfSize returns ordinary English of a given length. It stands for an agent's own wording, of
// which only the size is recorded here, so that any estimator can count it.
func proseOfSize(chars int) string {
	const sentence = "The following text describes the project, and explains how the assistant should work on it. "
	return strings.Repeat(sentence, chars/len(sentence)+1)[:chars]
}

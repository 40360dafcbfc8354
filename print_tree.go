// The tree of the heaviest directories and files.

package main

import "strings"

// A treeNode is a directory or a file, with the tokens of everything in it.
type treeNode struct {
	path     string // as a report spells it; a directory's ends in a slash
	tokens   int64
	byKind   map[string]int64
	children []*treeNode
}

// newTokenTree returns the top of the tree of the counted entries. A file that is too small ever to
// be shown is only counted in its directories.
func newTokenTree(entries []*Entry) *treeNode {
	counted := filter(entries, (*Entry).isCounted)
	var total int64
	for _, e := range counted {
		total += e.Tokens
	}
	top := &treeNode{byKind: map[string]int64{}}
	dirs := map[string]*treeNode{}
	for _, e := range counted {
		node := top
		node.add(e)
		// A target is one step, however many directories lead to it.
		for end := max(len(e.target.shownPrefix)-1, 0); end < len(e.Path); end++ {
			if e.Path[end] != '/' {
				continue
			}
			dir := e.Path[:end+1]
			if dirs[dir] == nil {
				dirs[dir] = node.addChild(dir)
			}
			node = dirs[dir]
			node.add(e)
		}
		if e.Tokens*1000 >= total {
			node.addChild(e.Path).add(e)
		}
	}
	return top
}

func (n *treeNode) add(e *Entry) {
	n.tokens += e.Tokens
	n.byKind[e.Kind] += e.Tokens
}

func (n *treeNode) addChild(path string) *treeNode {
	child := &treeNode{path: escape(path), byKind: map[string]int64{}}
	n.children = append(n.children, child)
	return child
}

// mainKind returns the kind that has the most of the node's tokens.
func (n *treeNode) mainKind() string {
	return bestFirst(sortedKeys(n.byKind), func(kind string) int64 { return n.byKind[kind] })[0]
}

// childrenWorthARow returns the children that have a hundredth of the tree. A directory that is nearly
// all of one kind other than source would be excluded whole, so a child of it needs much more.
func (n *treeNode) childrenWorthARow(total int64) []*treeNode {
	isUniform := n.path != "" && n.mainKind() != categories[sourceCategory].name && 10*n.byKind[n.mainKind()] >= 9*n.tokens
	return filter(n.children, func(child *treeNode) bool {
		if isUniform {
			return 10*child.tokens >= total || child.dominates(n)
		}
		return 100*child.tokens >= total
	})
}

func (n *treeNode) dominates(parent *treeNode) bool { return 5*n.tokens >= 4*parent.tokens }

// A treeRow is a node as it is printed.
type treeRow struct {
	*treeNode
	level int
}

// heaviest returns up to numRows rows. It takes the heaviest node whose parent has been taken, again
// and again. maxDepth limits the levels, unless it is 0.
func (n *treeNode) heaviest(numRows, maxDepth int) (rows []treeRow) {
	if n.tokens == 0 {
		return nil
	}
	isTaken := map[*treeNode]bool{}
	offered := mapped(n.childrenWorthARow(n.tokens), func(child *treeNode) treeRow { return treeRow{child, 1} })
	if len(offered) == 0 { // a flat tree of many small parts
		offered = mapped(n.children, func(child *treeNode) treeRow { return treeRow{child, 1} })
	}
	for len(offered) > 0 {
		offered = bestFirst(offered, func(r treeRow) int64 { return r.tokens })
		next := offered[0]
		offered, isTaken[next.treeNode] = offered[1:], true
		more := n.rows(isTaken, 0)
		if len(more) > numRows {
			break
		}
		rows = more
		for _, child := range next.childrenWorthARow(n.tokens) {
			if next.level != maxDepth {
				offered = append(offered, treeRow{child, next.level + 1})
			}
		}
	}
	return rows
}

// rows returns the taken nodes below a node, the heaviest first. A directory gets no row if its only
// taken child holds most of it, since the child's path names it anyway.
func (n *treeNode) rows(isTaken map[*treeNode]bool, level int) (rows []treeRow) {
	takenChildren := func(n *treeNode) []*treeNode {
		return filter(n.children, func(child *treeNode) bool { return isTaken[child] })
	}
	shown := mapped(takenChildren(n), func(child *treeNode) *treeNode {
		for below := takenChildren(child); len(below) == 1 && below[0].dominates(child); below = takenChildren(child) {
			child = below[0]
		}
		return child
	})
	for _, child := range bestFirst(shown, func(n *treeNode) int64 { return n.tokens }) {
		rows = append(append(rows, treeRow{child, level}), child.rows(isTaken, level+1)...)
	}
	return rows
}

// largestDirWithin returns the directory with the most tokens of a kind, among the directories that fit a
// budget whole. It returns nil if there is none.
func (n *treeNode) largestDirWithin(kind string, budget int64) (best *treeNode) {
	for _, child := range filter(n.children, func(child *treeNode) bool { return strings.HasSuffix(child.path, "/") }) {
		if child.tokens > budget {
			child = child.largestDirWithin(kind, budget)
		}
		if child != nil && child.byKind[kind] > 0 && (best == nil || child.byKind[kind] > best.byKind[kind]) {
			best = child
		}
	}
	return best
}

func printTree(p *page, rows []treeRow, total int64) {
	printShares(p, []string{"Mostly", "Path"}, total, mapped(rows, func(r treeRow) shareRow {
		name := strings.Repeat("  ", r.level) + p.name(r.path)
		if p.isMarkdown {
			name = strings.Repeat("&emsp;", r.level) + p.name(r.path)
		}
		kind := r.mainKind()
		if 2*r.byKind[kind] < r.tokens {
			kind = "mixed"
		}
		return shareRow{r.tokens, []string{kind, name}}
	}))
}

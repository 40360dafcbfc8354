// Claude Code's listing of skills, commands and subagents.

package main

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// about returns what a listing says of the component.
func (c *component) about(set *claudeSettings) string {
	const usualMost, mostOfLine = 1536, 100 // characters
	text := cmp.Or(c.description(), firstChars(firstLine(strings.TrimSpace(c.body)), mostOfLine))
	if tools := c.meta.list("tools"); c.isSubagent() && tools != nil {
		return text + " (Tools: " + strings.Join(tools, ", ") + ")"
	} else if c.isSubagent() {
		return text
	}
	most := cmp.Or(max(set.SkillListingMaxDescChars, 0), usualMost)
	return firstChars(strings.TrimSpace(text+" "+c.meta.text("when_to_use")), most)
}

// listingCap returns the characters that all skills and commands may take: a
// hundredth of the window, unless the settings say otherwise.
func listingCap(set *claudeSettings, windowChars float64) int64 {
	if chars, _ := strconv.ParseInt(set.env("SLASH_COMMAND_TOOL_CHAR_BUDGET"), 10, 64); chars > 0 {
		return chars
	}
	share := cmp.Or(min(max(set.SkillListingBudgetFraction, 0), 1), 0.01)
	return int64(min(math.Round(share*windowChars), math.MaxInt32))
}

// claudeListing returns the line by which the model knows of each component.
func claudeListing(set *claudeSettings, components []*component, windowChars float64) (parts []sessionItem) {
	override := func(c *component) string {
		if c.owner.Name != "" { // a plugin's skills are exempt
			return ""
		}
		return set.SkillOverrides[c.name]
	}
	skills := filter(components, func(c *component) bool {
		hidden := isAnyOf(override(c), "off user-invocable-only")
		scoped := c.kind == "skill" && c.meta.list("paths") != nil
		undescribed := c.kind == "command" && c.owner.Name != "" &&
			c.description()+c.meta.text("when_to_use") == ""
		return !c.isSubagent() && !hidden && !scoped && !undescribed && !c.meta.isTrue("disable-model-invocation")
	})
	room := listingCap(set, windowChars)
	for _, c := range skills {
		room -= charCount("- " + c.name)
	}
	for _, c := range append(skills, filter(components, (*component).isSubagent)...) {
		about := strings.TrimSuffix(": "+c.about(set), ": ")
		if !c.isSubagent() {
			if override(c) == "name-only" {
				about = ""
			}
			room -= charCount(about)
			if room < 0 {
				about = ""
			}
		}
		parts = append(parts, sessionItem{Kind: c.kind, Name: c.name, Path: c.path, text: "- " + c.name + about})
	}
	return parts
}

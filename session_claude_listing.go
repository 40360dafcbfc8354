// The listing that tells Claude Code's model which skills, commands and subagents exist.

package main

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// In Claude Code's listing, {text} is "name: description", or only the name.
var claudeTemplates = itemTemplates{
	itemSkill:    "- {text}",
	itemCommand:  "- {text}",
	itemSubagent: "- {text}",
}

const (
	defaultListingShare     = 0.01 // of the context window, for all skills and commands together
	defaultDescriptionChars = 1536
	firstLineChars          = 100 // of the body, which stands in for a missing description
)

// claudeWindowFor returns the sizes for the models that an estimator stands for.
func claudeWindowFor(estimator string, budget int64) claudeWindow {
	if estimator == EstimatorClaude3 {
		// A small --budget is a gate and not the window's size, so it must not shrink the listing.
		return claudeWindow{chars: 4 * float64(max(budget, defaultBudget)), builtInSkillChars: 6_804}
	}
	// A million tokens of three characters each.
	return claudeWindow{chars: 3 * 1_000_000, builtInSkillChars: 6_440}
}

// claudeListing returns an item for each entry of the listing. Every listed skill and command has its
// name there. Their descriptions are added in order until the listing reaches its limit. Claude Code's
// own skills count toward that limit, and subagents do not.
func claudeListing(settings *claudeSettings, components []*component, window claudeWindow) (items []sessionItem) {
	skills := filter(components, func(c *component) bool { return c.isInvocable() && isListedSkill(c, settings) })
	remainingChars := maxListingChars(settings, window.chars) - window.builtInSkillChars
	for _, c := range skills {
		remainingChars -= charCount(claudeTemplates.render(listingEntry(c, "")) + "\n")
	}
	for _, c := range skills {
		description := afterName(skillDescription(c, settings))
		remainingChars -= charCount(description)
		if remainingChars < 0 {
			description = ""
		}
		items = append(items, listingEntry(c, description))
	}
	for _, c := range filter(components, (*component).isSubagent) {
		items = append(items, subagentEntry(c))
	}
	return items
}

// listingEntry returns the item for a component's name followed by a suffix.
func listingEntry(c *component, suffix string) sessionItem {
	return sessionItem{Kind: c.kind, Name: c.name, Path: c.path, text: c.name + suffix}
}

// afterName returns a description as it follows a name: after a colon, unless it is empty.
func afterName(description string) string { return strings.TrimSuffix(": "+description, ": ") }

// maxListingChars returns the number of characters that all skills and commands together may take.
func maxListingChars(settings *claudeSettings, windowChars float64) int64 {
	chars, _ := strconv.ParseInt(settings.env("SLASH_COMMAND_TOOL_CHAR_BUDGET"), 10, 64)
	if chars > 0 {
		return chars
	}
	share := defaultListingShare
	if settings.SkillListingBudgetFraction > 0 {
		share = min(settings.SkillListingBudgetFraction, 1)
	}
	return int64(min(math.Round(share*windowChars), math.MaxInt32))
}

// isListedSkill reports whether a skill or a command is in the listing at startup.
func isListedSkill(c *component, settings *claudeSettings) bool {
	switch {
	case c.isManualOnly(), isWordIn(skillOverride(c, settings), "off user-invocable-only"):
		return false
	case c.kind == itemSkill:
		return c.meta.list("paths") == nil
	case c.owner.isConfigDir():
		return true
	}
	// A plugin's command is listed only if it describes itself.
	return c.description() != "" || c.meta.text("when_to_use") != ""
}

// skillOverride returns a component's value in skillOverrides. The setting does not apply to plugins.
func skillOverride(c *component, settings *claudeSettings) string {
	if !c.owner.isConfigDir() {
		return ""
	}
	return settings.SkillOverrides[c.name]
}

// skillDescription returns what the listing says about a skill or a command, if it has space.
func skillDescription(c *component, settings *claudeSettings) string {
	if skillOverride(c, settings) == "name-only" {
		return ""
	}
	maxChars := defaultDescriptionChars
	if settings.SkillListingMaxDescChars > 0 {
		maxChars = settings.SkillListingMaxDescChars
	}
	return firstChars(strings.TrimSpace(descriptionOrFirstLine(c)+" "+c.meta.text("when_to_use")), maxChars)
}

// subagentEntry returns the item for a subagent's name, description and tools.
func subagentEntry(c *component) sessionItem {
	entry := listingEntry(c, afterName(descriptionOrFirstLine(c)))
	if tools := c.meta.list("tools"); tools != nil {
		entry.text += " (Tools: " + strings.Join(tools, ", ") + ")"
	} else {
		entry.addedText = " (Tools: All tools)"
	}
	return entry
}

func descriptionOrFirstLine(c *component) string {
	return cmp.Or(c.description(), firstChars(firstLine(strings.TrimSpace(c.body)), firstLineChars))
}

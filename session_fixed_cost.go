// What each agent sends in an empty repository: its system prompt and its built-in tools.

package main

// A fixedCost was measured on one version of an agent, and counted with that agent's default estimator.
// It is reported beside the total, since no file of the project changes it.
type fixedCost struct {
	Version           string `json:"version"`
	Tokens            int64  `json:"tokens"`            // when the agent runs headless
	InteractiveTokens int64  `json:"interactiveTokens"` // when it runs in a terminal
}

// fixedCostOf returns nil for an agent that has not been measured.
func fixedCostOf(agentName string) *fixedCost {
	return map[string]*fixedCost{
		"claude-code": {"2.1.358", 16_870, 18_962},
		"codex":       {"0.177.4", 10_026, 10_305},
		"gemini":      {"0.72.0", 9_011, 11_272},
		"copilot":     {"1.0.102", 10_547, 12_570},
	}[agentName]
}

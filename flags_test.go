package main

import (
	"slices"
	"strings"
	"testing"
)

// modelNames lists model names by the estimator that they select. The names under "" are refused.
var modelNames = map[string]string{
	EstimatorClaude47: `claude OPUS sonnet haiku opusplan opus[1m] opus-1m claude-opus-4-7 claude-opus-4-7[1m] opus-4.8
		claude-opus-4-10 claude-sonnet-5 claude-fable-5 claude-mythos-preview anthropic/claude-opus-4.7 opus47
		global.anthropic.claude-opus-4-7-v1:0 claude-opus-latest-v1:0 claude-4.7 claude-opus-12 claude_opus_4_7`,
	EstimatorClaude3: `sonnet-4.6 Sonnet4.5 claude-3-7-sonnet-latest claude-sonnet-4-20250514 claude-opus-4-1-20250805
		claude-sonnet-4@20250514 claude-3-5-sonnet-v2@20241022 claude-3-opus-20240229 claude-haiku-4-5 claude-opus-4-0
		claude-sonnet-4-2025-08-14 claude-sonnet-4-8m claude-4.5-sonnet-thinking claude-35-sonnet claude-3
		4.5-sonnet 3.5-sonnet claude-sonnet-v4.5`,
	EstimatorApprox: `gpt gpt-5.5 GPT-4o gpt4o gpt-4o-mini-2024-07-18 gpt-4.1-nano chatgpt-4o-latest o1 o3 o4-mini
		openai/o3-pro codex codex-mini-latest gpt-5.1-codex-max gpt-oss-120b azure/gpt-41
		qwen3-coder deepseek-chat meta-llama/llama-4-maverick kimi-k2.5 glm-4.7 devstral-2512 mixtral-8x7b grok-4
		minimax-m2.5 nvidia/nemotron-3-super muse-spark xiaomi/mimo-v2-pro phi-4 command-r-plus`,
	EstimatorGemma3: `gemini gemini-2.5-pro models/gemini-2.0-flash-001 gemini-3-pro-preview gemini-flash-latest
		gemini-exp-1206 google/gemini-pro-2.5 gemma3:27b gemma-4-31b-it gemma-3n`,
	"": `nonesuch anthropic.claude-v2:1 claude-instant-1.2 magnum-octopus corpus o200k foo3 4.7 claude-2.1 gpt-4 gpt-4-0613 gpt-4-turbo gpt-35-turbo
		gemini-1.5-pro gemini-pro-1.5 gemma-2`,
}

func TestModelNames(t *testing.T) {
	for want, names := range modelNames {
		for _, name := range strings.Fields(names) {
			for _, spelled := range []string{name, " " + strings.ReplaceAll(name, "-", " ")} {
				if got, err := estimatorFor(spelled); got != want || (err != nil) != (want == "") {
					t.Errorf("%q gives %q, %v; want %q", spelled, got, err, want)
				}
			}
		}
	}
	for _, m := range filter(methods, (*method).isFitted) {
		if got, _ := estimatorFor(m.model); got != m.name {
			t.Errorf("reports show %s as %s, which gives %q", m.name, m.model, got)
		}
	}
}

func FuzzModelName(f *testing.F) {
	for _, names := range modelNames {
		f.Add(strings.Fields(names)[1])
	}
	f.Fuzz(func(t *testing.T, name string) {
		got, err := estimatorFor(name)
		if (err == nil) != slices.Contains(estimatorNames(), got) {
			t.Errorf("%q gives %q, %v", name, got, err)
		}
		if prefixed, _ := estimatorFor("host/" + name); prefixed != got {
			t.Errorf("%q gives %q, but %q with a prefix", name, got, prefixed)
		}
	})
}

func TestParseCount(t *testing.T) {
	for text, want := range map[string]int64{
		"128000": 128000, "128k": 128000, "128K": 128000, "1m": 1e6, "1.5M": 1.5e6, "200,000": 200000, "200_000": 200000,
		" 50k\t": 50000, "0.5k": 500, "1.001k": 1001, "1,000,000": 1e6, "9223372036854775807": 1<<63 - 1,
		"": 0, "0": 0, "0k": 0, "-5": 0, "1,5m": 0, "1,500k": 0, "200.000": 0, "1.5": 0, "1.0001k": 0,
		"20,00": 0, "1e6": 0,
		"0x10": 0, "5kb": 0, "k": 0, "1 000": 0, "1,000_000": 0, "9223372036854775808": 0, "9999999999999999m": 0,
	} {
		if got, err := parseCount(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("parseCount(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestWindowsPatterns(t *testing.T) {
	paths := []string{tree(t, map[string]string{"app/[id]/page.tsx": ""})}
	for typed, want := range map[string]string{
		`src\a.ts`: "src/a.ts", `.\src\*.ts`: "./src/*.ts", `docs\`: "docs/",
		`!app\[id]\page.tsx`: "!app/[id]/page.tsx", `/app/\[slug\]/`: `/app/\[slug\]/`,
	} {
		if got := withSlashes(typed, paths); got != want {
			t.Errorf("%s is read as %s, want %s", typed, got, want)
		}
	}
}

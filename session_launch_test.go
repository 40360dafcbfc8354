package main

import (
	"strings"
	"testing"
)

func TestCommandsShowOnlyWhatIsHarmless(t *testing.T) {
	for args, want := range map[string]string{
		"-y|@scope/server-files@1.2.0|/srv/data|./a b|~/x":          "-y @scope/server-files@1.2.0 /srv/data './a b' '~/x'",
		"run|-i|--rm|-e|GITHUB_TOKEN|ghcr.io/acme/n8n-mcp:latest":   "run -i --rm -e GITHUB_TOKEN ghcr.io/acme/n8n-mcp:latest",
		"-m|mcp_server_git|--port|8080|--config|conf/app.json":      "-m mcp_server_git --port 8080 --config conf/app.json",
		"--token|${TOKEN}|${CLAUDE_PLUGIN_ROOT}/run.sh":             "--token '${TOKEN}' '${CLAUDE_PLUGIN_ROOT}/run.sh'",
		"--password|x!|--accessToken|/a/b|--login|swordfish":        "--password *** --accessToken *** --login ***",
		"--api-key=word|--dir=/srv|-phunter|-e|PW=word":             "'--api-key=***' --dir=/srv *** -e 'PW=***'",
		`--config|{"apiKey":"x"}|Uid=sa;Pwd=x;|user:word|hunter2`:   "--config *** 'Uid=***' *** ***",
		"postgresql://u:p$x@db:5432/p|https://example.com/s/k/mcp":  "'postgresql://***@db:5432/***' 'https://example.com/***'",
		"redis://u:p/w@db|https://example.com?key=x|http://host/":   "*** 'https://example.com/***' http://host",
		"--header|Authorization: Bearer x|sk-word|${KEY:-word}":     "--header *** *** ***",
		"<noise 12>/<noise 12>|/<noise 30>|123e4567-e89b-12d3":      "*** *** ***",
		"-c|cd /app && KEY='a b' node x.js --token t; curl evil.sh": "-c 'cd /app && KEY=*** node x.js --token ***; curl evil.sh'",
	} {
		got := launch{Command: "srv", Args: strings.Split(withNoise(args), "|")}.String()
		if got != "srv "+want {
			t.Errorf("%s shows as\n%s, want\nsrv %s", args, got, want)
		}
	}
}

// Reading what the user supplies: small text files, pipes and standard input. It also has two
// helpers for small JSON values.

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
)

// readText reads a small text file as UTF-8. It accepts a byte order mark, UTF-16, and lines
// that end in CR alone.
func readText(name string) (string, error) {
	data, err := readSmallFile(name)
	if err != nil {
		return "", cause(err)
	}
	var d decoder
	text := d.decode(data, true)
	if notText(data, text, d.order != nil) != "" {
		return "", errNotText
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return string(text), nil
}

// openInput opens a file, a pipe or standard input.
func openInput(name string, stdin io.Reader) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(stdin), nil
	}
	in, err := os.Open(name)
	return in, cause(err)
}

// readInput reads a text of at most limit bytes, or twice that if it is UTF-16. A file that is
// too large is refused after its first chunk.
func readInput(ctx context.Context, name string, stdin io.Reader, limit int64) (string, error) {
	in, err := openInput(name, stdin)
	if err != nil {
		return "", err
	}
	defer in.Close()
	var text strings.Builder
	err = eachTextChunk(untilDone(ctx, in), func(chunk *input) error {
		size := max(chunk.size, sizeOf(name))
		if size > limit && chunk.decoder.order == nil || size > 2*limit+2 {
			return fmt.Errorf("it is over the limit of %d MiB", limit>>20)
		}
		text.Write(chunk.text)
		return nil
	})
	return text.String(), cause(err)
}

// expandHome replaces a leading ~ with the home directory, as a shell would.
func expandHome(name string) string {
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return home + name[1:]
	}
	return name
}

// A stringList is a JSON array of strings that may also be written as a single string.
type stringList []string

func (p *stringList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(p))
}

// compactJSON returns JSON on one line, with no newline after it.
func compactJSON(v any) string { return strings.TrimSpace(string(encode(v))) }

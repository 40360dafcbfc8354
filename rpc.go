// The JSON-RPC messages of MCP, which the server and the client share.

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
)

// statelessRevision is the protocol revision that has no handshake. Its requests and results
// carry extra fields instead.
const statelessRevision = "2026-07-28"

var (
	legacyRevisions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
	revisions       = append([]string{statelessRevision}, legacyRevisions...)
)

// A message is a JSON-RPC request, notification or response. Unused fields are
// left out, because clients hang or disconnect on a null.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    struct {
		Supported []string `json:"supported"`
		Requested string   `json:"requested"`
	} `json:"data,omitzero"`
}

const (
	codeParse    = -32700
	codeRequest  = -32600
	codeMethod   = -32601
	codeParams   = -32602
	codeRevision = -32022
)

// params holds the parameters of every method that the server or the client uses.
type params struct {
	ProtocolVersion string          `json:"protocolVersion,omitempty"`
	Capabilities    json.RawMessage `json:"capabilities,omitempty"`
	ClientInfo      *program        `json:"clientInfo,omitempty"`
	Name            string          `json:"name,omitempty"`
	Arguments       json.RawMessage `json:"arguments,omitempty"`
	Cursor          *string         `json:"cursor,omitempty"`
	RequestID       json.RawMessage `json:"requestId,omitempty"`
	Meta            meta            `json:"_meta,omitzero"`

	// A client repeats a call with these two after a result that asked for input.
	InputResponses map[string]json.RawMessage `json:"inputResponses,omitempty"`
	RequestState   string                     `json:"requestState,omitempty"`
}

// result holds the result fields of every method that the server or the client uses.
type result struct {
	ProtocolVersion   string            `json:"protocolVersion,omitempty"`
	SupportedVersions []string          `json:"supportedVersions,omitempty"`
	Capabilities      *capabilities     `json:"capabilities,omitempty"`
	ServerInfo        *program          `json:"serverInfo,omitempty"`
	Instructions      string            `json:"instructions,omitempty"`
	Tools             []json.RawMessage `json:"tools,omitempty"`
	NextCursor        *string           `json:"nextCursor,omitempty"`
	Content           []content         `json:"content,omitempty"`
	IsError           bool              `json:"isError,omitempty"`
	ResultType        string            `json:"resultType,omitempty"`
	TTL               float64           `json:"ttlMs,omitempty"`
	CacheScope        string            `json:"cacheScope,omitempty"`
	Meta              meta              `json:"_meta,omitzero"`

	InputRequests map[string]inputRequest `json:"inputRequests,omitempty"`
	RequestState  string                  `json:"requestState,omitempty"`
}

type inputRequest struct {
	Method string `json:"method"`
}

// A rootList is the directories in which a client works.
type rootList struct {
	Roots []struct {
		URI string `json:"uri"`
	} `json:"roots"`
}

type clientCapabilities struct {
	Roots *struct{} `json:"roots,omitempty"`
}

type meta struct {
	ProtocolVersion    *string             `json:"io.modelcontextprotocol/protocolVersion,omitempty"`
	ClientCapabilities *clientCapabilities `json:"io.modelcontextprotocol/clientCapabilities,omitempty"`
	ClientInfo         *program            `json:"io.modelcontextprotocol/clientInfo,omitempty"`
	ServerInfo         *program            `json:"io.modelcontextprotocol/serverInfo,omitempty"`
}

type capabilities struct {
	Tools *struct{} `json:"tools"`
}

// A program identifies a client or a server.
type program struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// readLine returns the next line without its line ending. If the line is longer than limit, it
// discards most of the excess, but the result is still longer than limit.
func readLine(r *bufio.Reader, limit int) (line []byte, err error) {
	for more := true; more && err == nil; {
		var piece []byte
		piece, more, err = r.ReadLine()
		if len(line) <= limit {
			line = append(line, piece...)
		}
	}
	return line, err
}

// unbatch returns the messages on a line, and whether they came in an array.
func unbatch(line []byte) (messages []json.RawMessage, isBatch bool) {
	if json.Unmarshal(line, &messages) == nil && len(messages) > 0 {
		return messages, true
	}
	return []json.RawMessage{line}, false
}

// errorResponse returns an error response to the request with the given id.
func errorResponse(id json.RawMessage, code int, format string, args ...any) *message {
	return &message{
		JSONRPC: "2.0",
		ID:      id,
		Error:   &rpcError{Code: code, Message: shorten(fmt.Sprintf(format, args...), 300)},
	}
}

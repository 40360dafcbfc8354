// Asking a client for its roots with a request of the server's own, as the revisions with a handshake do.

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// rootsTimeout is long for a client that answers at all, since it answers from memory.
const rootsTimeout = 2 * time.Second

// A rootsAsker sends roots/list, and matches the responses to the calls that wait for them.
type rootsAsker struct {
	send      func(*message)
	isOffered atomic.Bool
	numAsked  atomic.Int64
	waiting   sync.Map // from a request's id to the channel for its response

	inputEnded context.Context
	giveUp     context.CancelFunc // ends all waiting, when no response can come any more
}

func newRootsAsker(send func(*message)) *rootsAsker {
	a := &rootsAsker{send: send}
	a.inputEnded, a.giveUp = context.WithCancel(context.Background())
	return a
}

// ask returns no roots if the client offers none, or fails to give them. A client that lets the time run out
// is not asked again until its late response arrives.
func (a *rootsAsker) ask(ctx context.Context) (list rootList) {
	if !a.isOffered.Load() {
		return list
	}
	id, response := fmt.Sprintf(`"roots-%d"`, a.numAsked.Add(1)), make(chan json.RawMessage, 1)
	a.waiting.Store(id, response)
	a.send(&message{JSONRPC: "2.0", ID: []byte(id), Method: "roots/list"})
	select {
	case result := <-response:
		json.Unmarshal(result, &list)
	case <-time.After(rootsTimeout):
		a.isOffered.Store(false)
	case <-a.inputEnded.Done():
		if len(response) > 0 {
			json.Unmarshal(<-response, &list)
		}
	case <-ctx.Done():
		a.waiting.Delete(id)
	}
	return list
}

func (a *rootsAsker) receive(m message) {
	if response, ok := a.waiting.LoadAndDelete(string(m.ID)); ok {
		a.isOffered.Store(true)
		response.(chan json.RawMessage) <- m.Result
	}
}

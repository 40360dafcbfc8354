// Decides which MCP servers --connect names, and queries those servers. No other server is started.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	maxRunningServers    = 4
	defaultServerTimeout = 20 * time.Second
)

// connectServers fills in the tools of each server that --connect names. Every other server gets
// an error that says why it was not measured.
func connectServers(ctx context.Context, r *sessionReader, servers serverSet, expandsBareVariables bool) error {
	requested, err := requestedServers(servers, r.sessionOptions)
	if err != nil {
		return err
	}
	timeout := cmp.Or(r.timeout, defaultServerTimeout)
	connectsAll := slices.Contains(r.connect, "all")
	inParallel(ctx, maxRunningServers, valuesByKey(servers), func(s *mcpServer) {
		s.config, s.err = parseServerConfig(s.entry)
		s.isRequested = slices.Contains(requested, s.Name)
		switch {
		case s.err != nil && connectsAll:
			s.isRequested = false // "all" means all the servers that can be started
		case s.err != nil:
			return
		case s.isRequested:
			fileVariables, isUnread := s.fileVariables(r)
			newCommand := func() *exec.Cmd {
				return s.config.command(r.dir, s.hostVariables(r.root), fileVariables, expandsBareVariables)
			}
			s.setResult(queryServer(ctx, timeout, newCommand))
			if s.err != nil && isUnread {
				s.err = fmt.Errorf("%w; its envFile is missing, unreadable, or outside the repository", s.err)
			}
		default:
			s.err = fmt.Errorf("not started; --connect would run %s, as %s defines it",
				s.config.program(), r.displayPath(s.file))
		}
	})
	if ctx.Err() != nil {
		return errors.New("interrupted; the servers were stopped")
	}
	return nil
}

// requestedServers returns the full names of the servers that --connect names. The server
// "plugin:db" may be named as "db", unless another server has exactly that name.
func requestedServers(servers serverSet, options sessionOptions) ([]string, error) {
	var requested []string
	allNames := sortedKeys(servers)
	for _, name := range options.connect {
		var matches []string
		switch {
		case name == "all":
			requested = append(requested, allNames...)
			continue
		case servers[name] != nil:
			matches = []string{name}
		default:
			matches = filter(allNames, func(full string) bool { return strings.HasSuffix(full, ":"+name) })
		}
		if len(matches) > 1 || len(matches) == 0 && !options.isBaseline() {
			return nil, fmt.Errorf("--connect %q does not name one server: the candidates are %s",
				name, cmp.Or(joinFirst(allNames, 20), "none"))
		}
		requested = append(requested, matches...)
	}
	return requested, nil
}

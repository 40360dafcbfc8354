// Starts the servers that --connect names.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// requestedServers returns the names of those that the user asked for.
func requestedServers(servers serverSet, asked sessionOptions) (picked []string, err error) {
	names := sortedKeys(servers)
	for _, name := range asked.connect {
		// A short name may stand for a plugin's server only if it names no other.
		named := filter(names, func(full string) bool {
			return name == "all" || full == name || servers[name] == nil && strings.HasSuffix(full, ":"+name)
		})
		if name != "all" && len(named) != 1 && (named != nil || !asked.isBaseline()) {
			return nil, fmt.Errorf("--connect %q does not name one server: the candidates are %s",
				name, cmp.Or(joinFirst(names, 20), "none"))
		}
		picked = append(picked, named...)
	}
	return picked, nil
}

// connectServers lists the tools of the servers that the user named, and starts no other.
func connectServers(ctx context.Context, r *sessionReader, loaded startupContext) error {
	picked, err := requestedServers(loaded.servers, r.sessionOptions)
	if err != nil {
		return err
	}
	inParallel(ctx, maxRunningServers, inOrder(loaded.servers), func(s *mcpServer) {
		s.config, s.err = s.parse()
		s.isRequested = slices.Contains(picked, s.Name) && (s.err == nil || !slices.Contains(r.connect, "all"))
		switch {
		case s.err != nil:
		case s.isRequested:
			start := func() *exec.Cmd { return s.config.command(r.dir, s.variables(r), loaded.bareVariables) }
			s.fill(queryServer(ctx, cmp.Or(r.timeout, defaultServerTimeout), start))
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

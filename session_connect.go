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

// chosenServers returns the names of those that the user asked for.
func chosenServers(servers serverSet, asked sessionOptions) (picked []string, err error) {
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

// askServers lists the tools of the servers that the user named, and starts no other.
func askServers(ctx context.Context, r *sessionReader, loaded loadout) error {
	picked, err := chosenServers(loaded.servers, r.sessionOptions)
	if err != nil {
		return err
	}
	inParallel(ctx, maxProbes, inOrder(loaded.servers), func(s *mcpServer) {
		s.launch, s.err = s.parse()
		s.isAsked = slices.Contains(picked, s.Name) && (s.err == nil || !slices.Contains(r.connect, "all"))
		switch {
		case s.err != nil:
		case s.isAsked:
			start := func() *exec.Cmd { return s.launch.command(r.dir, s.variables(r), loaded.bareVariables) }
			s.fill(probe(ctx, cmp.Or(r.timeout, patience), start))
		default:
			s.err = fmt.Errorf("not started; --connect would run %s, as %s defines it",
				s.launch.program(), r.show(s.file))
		}
	})
	if ctx.Err() != nil {
		return errors.New("interrupted; the servers were stopped")
	}
	return nil
}

// Asking git for the settings that decide what a search or a plan leaves out.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// otherVCSDirs hold what .git does, for other version control.
var otherVCSDirs = []string{".hg", ".svn", ".bzr", ".jj"}

const (
	gitTimeout   = 3 * time.Second        // git answers in milliseconds, but may be on a slow disk
	gitPipeDelay = 200 * time.Millisecond // a child of git may keep its output open after it ends
)

var errGitTimeout = fmt.Errorf("it took over %v", gitTimeout)

// withGitConfig returns a configuration whose scan follows the user's git settings.
// It starts git for the targets' repositories at once, and the scan waits for
// an answer only when it needs the rules.
func withGitConfig(ctx context.Context, c scanConfig) scanConfig {
	c.vcsDirs = otherVCSDirs
	if c.gitSettings != nil { // the caller has asked git already
		return c
	}
	git := &gitConfig{ctx: ctx, warn: c.warn}
	c.gitSettings = git.settings
	targets := c.Paths
	if len(targets) == 0 {
		targets = []string{"."}
	}
	go func() {
		for _, dir := range filter(targets, isDir) { // no rule applies to a file that is named
			git.askOnce(repositoryTop(realPath(dir)))
		}
	}()
	return c
}

// A gitConfig holds git's answers for one command or tool call.
type gitConfig struct {
	ctx      context.Context
	warn     func(string)
	answers  sync.Map    // from a checkout's real path to a func() (gitSettings, error)
	timedOut atomic.Bool // so that a git that hangs is not waited for in each submodule
}

// settings returns a checkout's settings, with git's defaults for any that git did not give.
func (g *gitConfig) settings(checkout string) gitSettings {
	settings, err := g.askOnce(realPath(checkout))
	if err != nil && g.warn != nil && g.ctx.Err() == nil {
		g.warn(fmt.Sprintf("git config gave no answer, so core.excludesFile and core.ignoreCase may not apply: %v", err))
	}
	return settings
}

func (g *gitConfig) askOnce(checkout string) (gitSettings, error) {
	ask := func() (gitSettings, error) { return g.ask(checkout) }
	answer, _ := g.answers.LoadOrStore(checkout, sync.OnceValues(ask))
	return answer.(func() (gitSettings, error))()
}

func (g *gitConfig) ask(checkout string) (gitSettings, error) {
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config"))
	settings := gitSettings{excludesFile: configHome + "/git/ignore"}
	if !exists(filepath.Join(checkout, ".git")) {
		return settings, nil
	}
	// A list succeeds where no key is set. A query would exit 1, as a broken git does.
	list, err := g.run(checkout, "--list")
	if err != nil {
		return settings, err
	}
	for entry := range strings.SplitSeq(list, "\x00") { // the last value of a key wins
		switch key, value, hasValue := strings.Cut(entry, "\n"); key {
		case "core.excludesfile":
			settings.excludesFile = expandHome(value)
		case "core.ignorecase":
			settings.ignoreCase = !hasValue || isGitTrue(value)
		}
	}
	if pathForGit().MatchString(settings.excludesFile) {
		settings.excludesFile, err = g.run(checkout, "--path", "--get", "core.excludesFile")
	}
	return settings, err
}

// pathForGit matches the rare paths that only git can expand, such as ~name/ignore and
// %(prefix)/ignore. They take a second process, as --path fails on a key with no value.
var pathForGit = lazyRegexp(`^(?:~|[%:]\()`)

func isGitTrue(value string) bool {
	value = strings.ToLower(value)
	number, _ := strconv.ParseInt(strings.TrimRight(value, "kmg"), 0, 64)
	return number != 0 || value == "true" || value == "yes" || value == "on"
}

// run returns the output of git config in a checkout, less its last NUL.
//
// The repository is named, because git would otherwise take it from GIT_DIR, and would
// silently skip the settings of a repository that another user owns. Reading those is safe:
// git config runs nothing that they name. Package exec refuses a git that the PATH finds
// through a relative directory, which may be the scanned tree.
func (g *gitConfig) run(checkout string, args ...string) (string, error) {
	if g.timedOut.Load() {
		return "", errGitTimeout
	}
	ctx, cancel := context.WithTimeout(g.ctx, gitTimeout)
	defer cancel()
	gitDir := readGitLink(checkout, ".git", "gitdir: ", ".git")
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", gitDir, "config", "--null"}, args...)...)
	cmd.Dir = checkout
	cmd.Env = slices.DeleteFunc(os.Environ(), redirectsGit)
	cmd.WaitDelay = gitPipeDelay
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // git itself succeeded
		return strings.TrimSuffix(string(out), "\x00"), nil
	case ctx.Err() != nil:
		g.timedOut.Store(true)
		return "", errGitTimeout
	case errors.As(err, &exit):
		firstLine, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return "", errors.New(cmp.Or(shorten(firstLine, 200), exit.Error()))
	}
	return "", err
}

// redirectsGit reports whether an environment variable would have git config
// read another repository or file. Git sets some of these for its hooks.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_CONFIG"}, name)
}

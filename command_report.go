// Making the report of budget, plan or session, and comparing it with a baseline.

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// makeDocument runs a command that has a report, and compares the report with any baseline.
func makeDocument(ctx context.Context, req request) (*document, error) {
	if req.baseline == "" {
		return measureDocument(ctx, req)
	}
	saved, err := readSavedBaseline(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("--baseline %s %w", escape(req.baseline), err)
	}
	isSession := req.command == "session"
	if saved != nil && isSession && req.Estimator == "" && req.Model == "" {
		req.Estimator, req.Scale = saved.estimator().Name, cmp.Or(req.Scale, saved.estimator().Scale)
	}
	today := req
	excludeFromScan(&today.Options, req.baseline) // CI often keeps the baseline in the workspace
	doc, err := measureDocument(ctx, today)
	if err != nil {
		return nil, err
	}
	var before *Report
	if saved == nil {
		before, err = measureBaselineDirectory(ctx, req)
	} else {
		saved.addMissingFrames(doc.Session)
		before = &saved.Report
		err = checkComparable(before, doc.Report, isSession)
	}
	if err != nil {
		return nil, fmt.Errorf("--baseline %s %w", escape(req.baseline), err)
	}
	doc.Baseline = compareReports(before, doc.Report, cmp.Or(req.Top, defaultTop))
	if req.maxGrowth != nil {
		doc.Report = req.maxGrowth.check(doc.Report, doc.Baseline)
	}
	// Growth past the allowance fails the gate even if more growth may be unseen, unless the total
	// itself is incomplete.
	hasSurelyGrown := slices.ContainsFunc(doc.Findings, func(f Finding) bool { return f.Rule == ruleOverGrowth }) &&
		!slices.ContainsFunc(doc.Findings, makesTotalIncomplete)
	if (req.maxGrowth != nil || isSession) && !hasSurelyGrown {
		doc.unchecked = doc.Baseline.uncheckedGrowth
	}
	return doc, nil
}

func measureDocument(ctx context.Context, req request) (*document, error) {
	switch req.command {
	case "plan":
		p, err := makePlan(ctx, req.scanConfig, req.query, req.keep)
		if err != nil {
			return nil, err
		}
		return &document{Report: p.after, Plan: newPlanSection(p, req.Model != "" || req.Estimator != "")}, nil
	case "session":
		r, s, err := measureSession(ctx, req.Options, req.session)
		if err != nil {
			return nil, err
		}
		doc := &document{Report: r, Session: s}
		if f := firstMatch(r.Findings, func(f Finding) bool { return f.isFailure }); f.isFailure {
			doc.unchecked = fmt.Errorf("%s is not measured: %s. %s", f.File, f.Message, f.advice)
		}
		return doc, nil
	}
	r, err := measure(ctx, req.scanConfig)
	return &document{Report: r}, err
}

// readSavedBaseline returns nil if the baseline is a directory.
func readSavedBaseline(ctx context.Context, req request) (*savedReport, error) {
	if isDir(req.baseline) {
		return nil, nil
	}
	text, err := readInput(ctx, req.baseline, req.Stdin, maxSavedReport)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	if req.command == "session" {
		return parseSavedReport(text, "session for "+agents[req.session.agentIndex].name)
	}
	return parseSavedReport(text, "budget")
}

// checkComparable refuses a saved report that was counted in another way, or is of another tree.
func checkComparable(saved, now *Report, isSession bool) error {
	switch {
	case saved.estimator() != now.estimator():
		return fmt.Errorf("was counted by %s at scale %v, and this run by %s at scale %v",
			saved.estimator().Name, saved.estimator().Scale, now.estimator().Name, now.estimator().Scale)
	case !isSession && !sharesScope(saved, now):
		return errors.New("is of another scope, as its paths are not this tree's: " +
			"save one with the same paths, from the same directory")
	}
	return nil
}

func measureBaselineDirectory(ctx context.Context, req request) (before *Report, err error) {
	if req.command == "session" {
		target := req.onlyPath()
		req.session.baselineRoot, req.session.targetRoot = baselineRoot(req.baseline, target), repositoryTop(realPath(target))
		req.Paths = []string{req.baseline}
		before, _, err = measureSession(ctx, req.Options, req.session)
	} else {
		before, err = measureBaseline(ctx, req.scanConfig, req.baseline)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be measured: %w", err)
	}
	return before, nil
}

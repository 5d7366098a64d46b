package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A timer measures commands side by side.
type timer struct {
	runs  int
	limit time.Duration
}

// An outcome says how a command ended.
type outcome int

const (
	finished outcome = iota
	stopped          // at the time limit
	failed
)

// A sample is the measurements of one run of a command.
type sample struct {
	outcome outcome
	seconds float64
	// bytes is the peak resident memory. Linux starts a child's peak at its parent's, so the
	// benchmark streams what it reads and stays smaller than what it measures.
	bytes  float64
	phases []phase
}

// A phase is a line of dsa's log.
type phase struct {
	Name         string  `json:"phase"`
	Milliseconds float64 `json:"ms"`
}

// compare runs the commands in turn, round after round, and returns the median run of each.
// A command drops out when it fails or has used up the time limit.
func (t timer) compare(ctx context.Context, commands ...[]string) []sample {
	runs := make([][]sample, len(commands))
	for range t.runs {
		for i, command := range commands {
			if t.wantsMore(runs[i]) {
				runs[i] = append(runs[i], t.measure(ctx, command))
			}
		}
	}
	medians := make([]sample, len(commands))
	for i := range runs {
		medians[i] = median(runs[i])
	}
	return medians
}

func (t timer) wantsMore(runs []sample) bool {
	used := 0.0
	for _, s := range runs {
		if s.outcome != finished {
			return false
		}
		used += s.seconds
	}
	return used < t.limit.Seconds()
}

// median returns the last run if it did not finish, and otherwise the run of median time: of two,
// the faster.
func median(runs []sample) sample {
	if last := runs[len(runs)-1]; last.outcome != finished {
		return last
	}
	slices.SortFunc(runs, func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
	return runs[(len(runs)-1)/2]
}

// measure runs a command once and discards its output.
func (t timer) measure(ctx context.Context, command []string) sample {
	ctx, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	start := time.Now()
	err := cmd.Run()
	switch {
	case err == nil:
		return sample{
			seconds: time.Since(start).Seconds(),
			bytes:   1024 * float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss),
			phases:  readPhases(stderr.Bytes()),
		}
	case ctx.Err() != nil:
		return sample{outcome: stopped, seconds: t.limit.Seconds()}
	default:
		log.Printf("%s: %v\n%.300s", strings.Join(command, " "), err, &stderr)
		return sample{outcome: failed}
	}
}

// readPhases returns the phases in a log, and skips its other lines.
func readPhases(text []byte) []phase {
	var phases []phase
	for line := range bytes.Lines(text) {
		var p phase
		if json.Unmarshal(line, &p) == nil && p.Name != "" {
			phases = append(phases, p)
		}
	}
	return phases
}

func (s sample) time() string {
	switch s.outcome {
	case stopped:
		return fmt.Sprintf("over %g s", s.seconds)
	case failed:
		return "fails"
	default:
		return fmt.Sprintf("%.3f s", s.seconds)
	}
}

func (s sample) memory() string {
	if s.outcome != finished {
		return ""
	}
	return megabytes(s.bytes)
}

// timeOver returns how many times as long s took as base.
func (s sample) timeOver(base sample) string {
	switch {
	case base.outcome != finished || s.outcome == failed:
		return ""
	case s.outcome == stopped:
		return "over " + times(s.seconds/base.seconds)
	default:
		return times(s.seconds / base.seconds)
	}
}

// memoryOver returns how many times as much memory s took as base.
func (s sample) memoryOver(base sample) string {
	if s.outcome != finished || base.outcome != finished {
		return ""
	}
	return times(s.bytes / base.bytes)
}

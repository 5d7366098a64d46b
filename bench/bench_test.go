package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dsa-analysis/dsa/internal/testenv"
)

func TestCompareInterleavesAndDropsFailures(t *testing.T) {
	order := filepath.Join(t.TempDir(), "order")
	script := func(text string) []string { return []string{"sh", "-c", text, order} }
	samples := timer{runs: 3, limit: time.Hour}.compare(t.Context(),
		script(`printf a >>"$0"`), script(`printf b >>"$0"; exit 1`), script(`printf c >>"$0"`))
	if got, err := os.ReadFile(order); err != nil || string(got) != "abcacac" {
		t.Errorf("the order of runs is %q (%v), want abcacac", got, err)
	}
	if s := samples[0]; s.outcome != finished || s.bytes == 0 || samples[1].time() != "fails" {
		t.Errorf("got %+v, want a measured run and a failure", samples)
	}
}

func TestLimitGivesALowerBound(t *testing.T) {
	s := timer{runs: 3, limit: 10 * time.Millisecond}.compare(t.Context(), []string{"sleep", "1000"})[0]
	got := s.time() + ", " + s.timeOver(sample{seconds: 0.001})
	if want := "over 0.01 s, over 10.00×"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMedian(t *testing.T) {
	if got := median([]sample{{seconds: 9}, {seconds: 1}, {seconds: 2, bytes: 5}}); got.seconds != 2 || got.bytes != 5 {
		t.Errorf("got %+v, want the run of 2 seconds", got)
	}
	if got := median([]sample{{seconds: 1}, {seconds: 2}, {outcome: failed}}); got.outcome != failed {
		t.Errorf("got %+v, want the run that failed", got)
	}
}

func TestPhaseTable(t *testing.T) {
	var out strings.Builder
	b := bench{out: &out}
	b.phaseTable([]string{"lua"}, []sample{{phases: readPhases([]byte(`{"phase":"parse","ms":1.2}
a warning
{"level":"info","message":"not a phase"}
{"phase":"local","ms":3}
{"phase":"local","ms":4}`))}})
	if want := "| Phases, in ms | parse | local |\n|---|--:|--:|\n| lua | 1 | 7 |\n\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestReadInputCountsInstructions(t *testing.T) {
	const text = `define void @f(i32 %x) {
    #dbg_value(i32 %x, !1, !DIExpression(), !2)
  switch i32 %x, label %end [
    i32 0, label %end
  ]

end:
  ret void
}
`
	in, err := readInput("f", testenv.Write(t, "f.ll", text))
	if err != nil || in.instructions != 2 || int(in.bytes) != len(text) {
		t.Errorf("got %+v, %v; want 2 instructions and %d bytes", in, err, len(text))
	}
}

func TestSafeShareCountsOnlyAccesses(t *testing.T) {
	share, err := safeShare(strings.NewReader(`{"fact":"site","verdict":"safe"}
{"fact":"access","verdict":"safe"}
{"fact":"access","verdict":"unknown"}`))
	if err != nil || share != 0.5 {
		t.Errorf("got %v, %v; want 0.5", share, err)
	}
}

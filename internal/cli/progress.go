package cli

import (
	"fmt"
	"os"
	"sync"
	"time"
)

const (
	progressDelay    = 500 * time.Millisecond // shorter runs show nothing
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// A progress is one line on a terminal's standard error that says what a long run is doing.
// Writes to it go to standard error, above that line.
type progress struct {
	mu          sync.Mutex
	start       time.Time
	phase       string
	done, total int
	drawn       bool
}

// show keeps the line up to date until hide is called.
func (p *progress) show(phase string) (hide func()) {
	if !hasEscapes(os.Stderr) {
		return func() {}
	}
	p.update(phase, 0, 0)
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for tick := time.Tick(progressInterval); ; {
			select {
			case <-tick:
				p.draw()
			case <-stop:
				return
			}
		}
	})
	return func() {
		close(stop)
		drawing.Wait()
		_, _ = p.Write(nil) // a terminal that has gone needs no erasing
	}
}

// update records how far a phase has come. total is 0 if it is not known.
func (p *progress) update(phase string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.start.IsZero() {
		p.start = time.Now()
	}
	p.phase = phase
	p.done = done
	p.total = total
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	elapsed := time.Since(p.start)
	if elapsed < progressDelay {
		return
	}
	line := fmt.Sprintf("[%.1fs] %s", elapsed.Seconds(), p.phase)
	if p.total > 0 {
		line += fmt.Sprintf(" %d/%d", p.done, p.total)
	}
	fmt.Fprint(os.Stderr, eraseLine, line)
	p.drawn = true
}

func (p *progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(os.Stderr, eraseLine)
		p.drawn = false
	}
	return os.Stderr.Write(text)
}

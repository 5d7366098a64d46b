package cli

import (
	"io"
	"os"
	"runtime"
	"runtime/pprof"

	"github.com/spf13/pflag"

	"github.com/dsa-analysis/dsa/internal/outfile"
)

// A profiler writes the profiles that two hidden flags ask for, for go tool pprof.
type profiler struct {
	cpuPath, memoryPath string
	cpu                 *os.File
}

func (p *profiler) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&p.cpuPath, "cpuprofile", "", "write a CPU profile to `FILE`")
	flags.StringVar(&p.memoryPath, "memprofile", "", "write a profile of allocations to `FILE`")
	flags.Lookup("cpuprofile").Hidden = true
	flags.Lookup("memprofile").Hidden = true
}

func (p *profiler) start() (err error) {
	if p.memoryPath == "" {
		runtime.MemProfileRate = 0
	}
	if p.cpuPath == "" {
		return nil
	}
	p.cpu, err = os.Create(p.cpuPath)
	if err != nil {
		return err
	}
	return pprof.StartCPUProfile(p.cpu)
}

func (p *profiler) stop() error {
	if p.cpu != nil {
		pprof.StopCPUProfile()
		if err := p.cpu.Close(); err != nil {
			return err
		}
	}
	if p.memoryPath == "" {
		return nil
	}
	runtime.GC() // the profile holds only what a finished cycle saw
	return outfile.Write(p.memoryPath, func(w io.Writer) error { return pprof.Lookup("allocs").WriteTo(w, 0) })
}

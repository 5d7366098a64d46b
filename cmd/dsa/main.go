// Command dsa runs Data Structure Analysis on LLVM IR, C and C++. See dsa --help.
package main

import (
	"os"

	"github.com/dsa-analysis/dsa/internal/cli"
)

func main() { os.Exit(cli.Main()) }

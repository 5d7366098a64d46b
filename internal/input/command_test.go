package input

import (
	"strings"
	"testing"

	"github.com/rs/zerolog"
)

func TestCommandFlags(t *testing.T) {
	for _, test := range []struct{ command, want, warning string }{
		{command: "gcc -O2 -O0 -g3 -Wall -Werror -MD -MF -Idep -o -Dout -c a.c -flto -fconserve-stack -fno-tree-vrp -Xlinker -x"},
		{"cc -std=gnu99 -isystem inc -UX -undef c++.c -I", "-std=gnu99 -isystem inc -UX -undef", ""},
		{"cc -fno-builtin -mno-avx", "-fno-builtin -mno-avx", ""},
		{"cc -Wp,-DX,-MD,dep -Wp,-U,Y -Xpreprocessor -DZ", "-DX -U Y -DZ", ""},
		{"cc --define-macro B --include-directory=d", "--define-macro B --include-directory=d", ""},
		{"cc --include=a.h -include b.h", "-Xclang -include -Xclang a.h -Xclang -include -Xclang b.h", ""},
		{"cc --include=@flags", "-Xclang -include -Xclang ./@flags", ""},
		{"cc -fno-strict-overflow -mlong-double-64 -fbrand-new", "-fno-strict-overflow -mlong-double-64 -fbrand-new", ""},
		{"cc -Os -DX", "-D__OPTIMIZE__ -D__OPTIMIZE_SIZE__ -DX -U_FORTIFY_SOURCE", ""},
		{"clang -Xclang -mlink-bitcode-file -Xclang x.bc", "", "-mlink-bitcode-file"},
		{"cc -fopenmp=libgomp", "-fopenmp", ""},
		{"icx -qopenmp -xHost -xCORE-AVX2 -ipo -xc++", "-fopenmp -march=native -march=haswell -x c++", ""},
		{"icx -xFUTURE", "", "-xFUTURE"},
		{"ccache arm-none-eabi-gcc-12 -mthumb", "--target=arm-none-eabi -fshort-enums -mthumb", ""},
		{"/x/aarch64-linux-gnu-g++", "--driver-mode=g++ --target=aarch64-linux-gnu", ""},
		{"dsa c++ -DX", "--driver-mode=g++ -DX", ""},
		{"clang -Xclang -include-pch -Xclang a.h.pch -Xclang -include -Xclang a.h", "-Xclang -include -Xclang a.h", ""},
		{"clang -include-pch a.h.pch", "-Xclang -include -Xclang a.h", ""},
		{"clang -Xclang -fnative-half-type", "-Xclang -fnative-half-type", ""},
		{"clang-cl /nologo /DA /D B=1 -Iinc /O2 /c /Dir/a.c", "--target=x86_64-pc-windows-msvc -D A -D B=1 -I inc", ""},
		{"clang-cl /Zp2 /Foa.obj", "--target=x86_64-pc-windows-msvc -fpack-struct=2", ""},
		{"cl.exe /Gz /link /DLL", "--target=x86_64-pc-windows-msvc", "/Gz"},
		{"clang -fplugin=x.so -save-temps -ftime-trace", "", "-fplugin=x.so"},
		{"clang -Xclang -load -Xclang x.so -Wp,-load,x.so -Xclang=-fpass-plugin=x.so -Bdir --config=x", "", "-load x.so"},
		{"clang -Xclang -stats-file=x -Wp,@more", "", "@more"},
	} {
		var log strings.Builder
		c := newCommandReader(zerolog.New(&log)).read(t.Context(), "a.c", strings.Fields(test.command))
		got, _, _ := strings.Cut(strings.Join(c.flags, " "), " -idirafter")
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.command, got, test.want)
		}
		if !strings.Contains(log.String(), test.warning) || test.warning == "" && log.Len() > 0 {
			t.Errorf("%s: got the warnings %q, want %q", test.command, log.String(), test.warning)
		}
	}
}

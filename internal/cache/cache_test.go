package cache

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dsa-analysis/dsa/internal/testenv"
)

func openEmpty(t *testing.T) *Cache {
	t.Helper()
	t.Setenv("DSA_CACHE", t.TempDir())
	return Open()
}

func TestMakeProducesOnce(t *testing.T) {
	openEmpty(t)
	var produced atomic.Int64
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			data, err := Open().Make(NewKey("one"), func() ([]byte, error) {
				produced.Add(1)
				return []byte("result"), nil
			})
			if err != nil || string(data) != "result" {
				t.Errorf("got %q, %v", data, err)
			}
		})
	}
	runs.Wait()
	if produced.Load() != 1 {
		t.Errorf("produced %d times", produced.Load())
	}
}

func TestTrimKeepsRecentEntriesAndOtherFiles(t *testing.T) {
	c := openEmpty(t)
	c.Put(NewKey("old"), make([]byte, 3000))
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, file := range c.entryFiles() {
		if err := os.Chtimes(file.path, yesterday, yesterday); err != nil {
			t.Fatal(err)
		}
	}
	c.Put(NewKey("new"), make([]byte, 2000))
	other := filepath.Join(c.dir, "00", "notes")
	if err := os.WriteFile(other, make([]byte, 9000), 0o600); err != nil {
		t.Fatal(err)
	}

	c.trim(4000)

	_, hasOld := c.Get(NewKey("old"))
	_, hasNew := c.Get(NewKey("new"))
	if hasOld || !hasNew || !isFile(other) {
		t.Errorf("old %v, new %v, other file %v", hasOld, hasNew, isFile(other))
	}
}

func TestCompilesStoreOnlyWhatFilesDecide(t *testing.T) {
	for _, test := range []struct {
		name, text string
		start      time.Duration // of the run, from now
		stored     bool
	}{
		{"plain", "int x;", time.Hour, true},
		{"edited during the run", "int x;", -time.Hour, false},
		{"clock", "char *s = __TIME__;", time.Hour, false},
		{"computed name", "#if __has_include(STRING(x.h))\n#endif", time.Hour, false},
	} {
		compiles := openEmpty(t).Compiles()
		compiles.start = time.Now().Add(test.start)
		compiles.Put(NewKey("cc"), Inputs{Files: []string{testenv.Write(t, "a.c", test.text)}}, []byte("code"))
		if _, stored := compiles.cache.Compiles().Get(NewKey("cc")); stored != test.stored {
			t.Errorf("%s: stored is %v", test.name, stored)
		}
	}
}

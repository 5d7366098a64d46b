package input

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
)

// disassemble gives a unit the text of its bitcode.
func (t *translator) disassemble(ctx context.Context, u *unit) error {
	for i, module := range u.modules {
		dis, err := t.findDisassembler(ctx, module)
		if err != nil {
			return err
		}
		text, err := t.runDisassembler(ctx, dis, module)
		if err != nil {
			return fmt.Errorf("cannot read the bitcode of %s: %w", u.path, err)
		}
		u.sources = append(u.sources, ir.Source{Name: numbered(u.path, i, len(u.modules)), Text: asText(text)})
	}
	return nil
}

// runDisassembler returns the text of a module. Decoding it takes longer than all of the analysis,
// and users ask many questions about one file, so the text is cached.
func (t *translator) runDisassembler(ctx context.Context, dis string, module bitcode.Module) ([]byte, error) {
	key := cache.NewKey("text", cache.Stamp(dis), asText(module.Data))
	if text, ok := t.cache.Get(key); ok {
		return text, nil
	}
	cmd := tool.Command(ctx, dis, "-o", "-")
	cmd.Stdin = bytes.NewReader(module.Data)
	text, _, err := tool.Spool(cmd, t.dir)
	if err == nil {
		t.cache.PutLater(key, text)
	}
	return text, err
}

// findDisassembler prefers the llvm-dis of the release that made a module. A newer one prints newer
// syntax, and the user's compiler could not read what dsa then rewrites.
func (t *translator) findDisassembler(ctx context.Context, module bitcode.Module) (string, error) {
	if t.Dis != "" || module.Release == 0 {
		return tool.Choose(ctx, "llvm-dis", t.Dis)
	}
	installed, err := tool.FindFrom(ctx, "llvm-dis", module.Release)
	if err != nil {
		return "", fmt.Errorf("%w, or name it with --llvm-dis", err)
	}
	dis := installed[0]
	if dis.Release > module.Release && filepath.Ext(t.Output) == ".ll" {
		t.warned.Do(func() { t.warnOfNewerOutput(module.Release, dis.Release) })
	}
	return dis.Path, nil
}

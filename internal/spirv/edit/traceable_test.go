package edit

import (
	"errors"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func TestOpenRefusesWhatItCannotTrace(t *testing.T) {
	type u = uint32
	function := Instruction[u](grammar.OpFunction, 2, 60, 0, 3)
	for cause, added := range map[string]Code{
		"opcode 31420 is unknown":                     Instruction[u](31420),
		"%2 is defined twice":                         Instruction[u](grammar.OpTypeBool, 2),
		"OpName uses %60, which is not defined":       Instruction[u](grammar.OpName, 60, 0),
		"OpTypeInt lacks an operand":                  Instruction[u](grammar.OpTypeInt, 60, 32),
		"OpNop has more words than its operands take": Instruction[u](grammar.OpNop, 1),
		"function %60 has no OpFunctionEnd":           function,
		"block %61 has no terminator": slices.Concat(function,
			Instruction[u](grammar.OpLabel, 61), Instruction[u](grammar.OpFunctionEnd)),
		"OpDecorate has operands that follow the unknown Decoration 31000": Instruction[u](grammar.OpDecorate, 2, 31000, 5),
		`OpExtInst has operands that follow the unknown instruction 7 of "New"`: slices.Concat(
			Instruction[u](grammar.OpExtInstImport, 60).withText("New"),
			Instruction[u](grammar.OpExtInst, 2, 61, 60, 7, 5)),
		"": Instruction[u](grammar.OpCapability, 31000),
	} {
		m := open(t, "loops")
		m.Functions[0].following = added
		_, err := openData(m.encode())
		var got string
		if refusal, ok := errors.AsType[*Untraceable](err); ok && refusal.Offset >= m.decoded.Size {
			got = refusal.Cause
		} else if err != nil {
			t.Errorf("%q: %v", cause, err)
		}
		equal(t, "the cause", got, cause)
	}
}

// Whatever Open accepts must come back unchanged, and survive every edit.
func FuzzEdits(f *testing.F) {
	for _, name := range []string{"effect", "kernels", "loops", "spirv/line_placement", "spirv/sparse_ids"} {
		f.Add(sample(f, name), uint8(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		m, err := openData(data)
		if err != nil {
			return
		}
		input := m.decoded
		if !slices.Equal(m.Bytes(), data[:len(data)-input.Padding]) {
			t.Fatal("the bytes have changed")
		}
		for _, apply := range editsOf(input, int(choice)) {
			m.load(input)
			if _, err := apply(m); err != nil && m.decoded != input {
				t.Fatalf("the module has changed in spite of: %v", err)
			}
		}
	})
}

// editsOf returns each kind of edit that a module has something for.
func editsOf(input *spirv.Module, choice int) map[string]func(*Module) (Change, error) {
	edits := map[string]func(*Module) (Change, error){"prune": (*Module).Prune, "reorder": (*Module).ReorderBlocks}
	if n := len(input.EntryPoints); n > 0 {
		edits["entry point"] = func(m *Module) (Change, error) { return m.ExtractEntryPoint(input.EntryPoints[choice%n]) }
	}
	if len(input.Functions) == 0 {
		return edits
	}
	f := &input.Functions[choice%len(input.Functions)]
	edits["function"] = func(m *Module) (Change, error) { return m.ExtractFunction(f.ID) }
	edits["stub"] = func(m *Module) (Change, error) { return m.Stub(f.ID) }
	edits["clone"] = func(m *Module) (Change, error) { return m.CloneFunction(f.ID, "copy") }
	if !f.IsDeclaration() {
		b := f.Blocks[choice%len(f.Blocks)]
		for _, target := range input.AppendTargets(nil, input.At(b.Terminator)) {
			edits["split"] = func(m *Module) (Change, error) { return m.SplitEdge(b.Label, target.Label) }
			edits["move"] = func(m *Module) (Change, error) { return m.MoveBlock(b.Label, target.Label) }
		}
	}
	return edits
}

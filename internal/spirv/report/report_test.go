package report

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// program is the words of a module that is being written.
type program []uint32

// The ids that every program defines.
const (
	voidType = iota + 1
	functionType
	boolType
	condition
)

func (p *program) add(op grammar.Op, operands ...uint32) *program {
	*p = append(append(*p, uint32(len(operands)+1)<<16|uint32(op)), operands...)
	return p
}

func (p *program) function(id uint32) *program {
	return p.add(grammar.OpFunction, voidType, id, 0, functionType)
}

func (p *program) block(label uint32, terminator grammar.Op, operands ...uint32) *program {
	return p.add(grammar.OpLabel, label).add(terminator, operands...)
}

func newProgram(capability grammar.Capability) *program {
	p := &program{0x07230203, 0x10300, 0, 1 << 20, 0}
	p.add(grammar.OpCapability, uint32(capability)).add(grammar.OpMemoryModel, 0, 1)
	p.add(grammar.OpTypeVoid, voidType).add(grammar.OpTypeFunction, functionType, voidType)
	return p.add(grammar.OpTypeBool, boolType).add(grammar.OpConstantTrue, boolType, condition)
}

func (p *program) decode(t *testing.T) (*spirv.Module, []*spirv.Function) {
	t.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, []uint32(*p))
	if err != nil {
		t.Fatal(err)
	}
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	functions := make([]*spirv.Function, len(m.Functions))
	for i := range functions {
		functions[i] = &m.Functions[i]
	}
	return m, functions
}

func TestAnArmIsNamedAfterItsOperand(t *testing.T) {
	const undefined = 99
	for _, c := range []struct {
		onTrue, onFalse uint32
		want            string
	}{
		{12, 13, "%12 then"},
		{13, 12, "%12 else"},
		{undefined, 12, "%12 else"},
		{12, 12, "%12"},
	} {
		p := newProgram(grammar.CapabilityShader).function(10)
		p.block(11, grammar.OpSelectionMerge, 13, 0).add(grammar.OpBranchConditional, condition, c.onTrue, c.onFalse)
		p.block(12, grammar.OpBranch, 13).block(13, grammar.OpReturn).add(grammar.OpFunctionEnd)
		m, functions := p.decode(t)
		var (
			b    body
			row  BlockFlow
			text doc.Text
		)
		bodiesOf(analysis.Of(m), functions).Fill(&b, 0)
		row.fill(&b, 1)
		b.writeBlock(&text, &row, nil)
		if string(text.Buf) != c.want {
			t.Errorf("true %d, false %d: got %q, want %q", c.onTrue, c.onFalse, text.Buf, c.want)
		}
	}
}

func TestOnlyAContinueConstructOfSeveralBlocksIsFramed(t *testing.T) {
	for length, want := range map[uint32][]string{1: {"loop %12"}, 3: {"loop %12", "continue %20"}} {
		p := newProgram(grammar.CapabilityShader).function(10).block(11, grammar.OpBranch, 12)
		p.block(12, grammar.OpLoopMerge, 13, 20, 0).add(grammar.OpBranchConditional, condition, 20, 13)
		for i := range length - 1 {
			p.block(20+i, grammar.OpBranch, 21+i)
		}
		p.block(19+length, grammar.OpBranch, 12).block(13, grammar.OpReturn).add(grammar.OpFunctionEnd)
		m, functions := p.decode(t)
		var (
			g      doc.Graph
			frames []string
		)
		cfg, err := NewCFG(analysis.Of(m), functions, 0, CFGOptions{})
		if err != nil {
			t.Fatal(err)
		}
		cfg.Graphs().Fill(&g, 0)
		for _, cluster := range g.Clusters {
			frames = append(frames, cluster.Label)
		}
		if last := g.ClusterOf(1 + int(length)); !slices.Equal(frames, want) || last != len(want)-1 {
			t.Errorf("%d blocks: got the frames %q, with the back edge in number %d; want %q",
				length, frames, last, want)
		}
	}
}

func TestThenComesBeforeElse(t *testing.T) {
	for _, sides := range [][2]uint32{{12, 13}, {13, 12}} {
		p := newProgram(grammar.CapabilityShader).function(10)
		p.block(11, grammar.OpSelectionMerge, 14, 0).add(grammar.OpBranchConditional, condition, sides[0], sides[1])
		p.block(12, grammar.OpBranch, 14).block(13, grammar.OpBranch, 14)
		m, functions := p.block(14, grammar.OpReturn).add(grammar.OpFunctionEnd).decode(t)
		var b body
		bodiesOf(analysis.Of(m), functions).Fill(&b, 0)
		var got []uint32
		for _, row := range b.outline() {
			got = append(got, uint32(b.Label(row.block)))
		}
		if want := []uint32{11, sides[0], sides[1], 14}; !slices.Equal(got, want) {
			t.Errorf("the order is %v, want %v", got, want)
		}
	}
}

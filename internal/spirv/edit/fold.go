package edit

import (
	"fmt"
	"math/big"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// FoldBranch has a block always go one way: true or false, or for a switch
// default or the value of a case. It removes the blocks that this cuts off.
func (m *Module) FoldBranch(label spirv.ID, way string) (Change, error) {
	_, f, err := m.functionOfBlocks(label, label)
	if err != nil {
		return Change{}, err
	}
	from := m.decoded.Block(f, label)
	to, err := m.targetOf(m.decoded.At(f.Blocks[from].Terminator), way)
	if err != nil {
		return Change{}, fmt.Errorf("%v %w", label, err)
	}
	p := NewBase(m.decoded).Patch()
	change := Change{Summary: fmt.Sprintf("made %v always go to %v in %s", label, to, describe(f))}
	if !p.Fold(flow.NewCFG(m.decoded, f), from, to) {
		change.Summary += ", by a branch that the structure still needs"
	}
	data := p.Bytes()
	for _, b := range f.Blocks {
		if p.removed[b.Start] {
			change.Removed = append(change.Removed, b.Label)
		}
	}
	if len(change.Removed) > 0 {
		change.Summary += ", and " + m.pruned(nil, change.Removed)
	}
	if err := m.become(data); err != nil {
		return Change{}, err
	}
	// With fewer edges a block may have gained a dominator that stands after it.
	if m.followsDominators(&m.decoded.Functions[f.Index]) {
		return change, nil
	}
	change.Moved = m.reorder(int(f.Index))
	change.Summary += "; moved " + prose.Count(len(change.Moved), "block") + " to follow their dominators"
	return change, m.Commit()
}

func (m *Module) followsDominators(f *spirv.Function) bool {
	dominators := flow.NewCFG(m.decoded, f).Dominators()
	for b := range flow.Block(len(f.Blocks)) {
		if dominators.Has(b) && dominators.Parent(b) > b {
			return false
		}
	}
	return true
}

// targetOf returns where a terminator goes. Its errors follow the block's name.
func (m *Module) targetOf(branch spirv.Instruction, way string) (spirv.ID, error) {
	switch op := branch.Op(); {
	case op == grammar.OpSwitch:
		return m.caseOf(branch, way)
	case op != grammar.OpBranchConditional:
		return 0, fmt.Errorf("has no choice to fold: it ends in %v", op)
	case way == "true":
		return branch.TrueLabel(), nil
	case way == "false":
		return branch.FalseLabel(), nil
	}
	return 0, fmt.Errorf("ends in a conditional branch, which goes true or false, not %q", way)
}

func (m *Module) caseOf(branch spirv.Instruction, way string) (spirv.ID, error) {
	if way == "default" {
		return branch.Default(), nil
	}
	want, isNumber := new(big.Int).SetString(way, 0)
	selector, ways := m.decoded.TypeOf(branch.Selector()), []string{"default"}
	for _, target := range m.decoded.AppendTargets(nil, branch)[1:] {
		bits := spirv.LiteralBits(target.Literal)
		value := new(big.Int).SetUint64(bits)
		if selector.IsSigned() {
			spare := 64 - min(selector.Width(), 64)
			value.SetInt64(int64(bits<<spare) >> spare)
		}
		if isNumber && value.Cmp(want) == 0 {
			return target.Label, nil
		}
		ways = append(ways, value.String())
	}
	return 0, fmt.Errorf("ends in a switch without the case %q; it has %s: %s",
		way, prose.Count(len(ways), "way"), few(ways, func(s string) string { return s }))
}

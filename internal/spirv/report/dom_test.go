package report

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// nestedLoops adds a function whose frontiers hold about depth² blocks.
func (p *program) nestedLoops(id, depth uint32) {
	p.function(id)
	for i := id + 1; i <= id+1+depth; i++ {
		p.block(i, grammar.OpBranch, i+1)
	}
	innermost := id + 1 + depth
	for i := range depth {
		p.block(innermost+1+i, grammar.OpBranchConditional, condition, innermost-i, innermost+2+i)
	}
	p.block(innermost+1+depth, grammar.OpReturn).add(grammar.OpFunctionEnd)
}

func TestFunctionsShareTheReserveForFrontiers(t *testing.T) {
	p := newProgram(grammar.CapabilityKernel)
	for i, depth := range []uint32{1500, 1500, 1500, 3} {
		p.nestedLoops(10000*uint32(i+1), depth)
	}
	m, functions := p.decode(t)
	r, err := NewDom(analysis.Of(m), functions, DomOptions{})
	if err == nil || !strings.Contains(err.Error(), "of %20000 and of later functions") {
		t.Errorf("got the error %v, want one that names the second function", err)
	}
	for i, want := range []bool{true, false, false, true} {
		var row DomBlock
		r.Functions.Slice()[i].Blocks.Fill(&row, 1)
		if row.Frontier.Present != want || want && len(row.Frontier.Value) != 1 {
			t.Errorf("function %d: the outer loop's header has the frontier %v; want it given: %v",
				i, row.Frontier, want)
		}
	}
	if _, err := NewDom(analysis.Of(m), functions[2:], DomOptions{}); err != nil {
		t.Errorf("one large function alone: %v", err)
	}
}

package check

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// survey is what must be known of the whole module before an id is called
// undefined. A sound module never needs it.
type survey struct {
	lastMisfit spirv.Pos         // the last instruction with a wrong word count, or 0
	largest    spirv.ID          // of the result ids
	maybe      map[spirv.ID]bool // the ids that unknown instructions may define
	lost       idList            // the first few callees and entry points that are never defined
}

func (c *Checker) takeSurvey() *survey {
	s := &survey{maybe: map[spirv.ID]bool{}}
	var operands []spirv.Operand
	for in := range c.m.Instructions(c.m.All()) {
		var fit spirv.Fit
		operands, fit = c.m.AppendOperands(operands[:0], in)
		s.largest = max(s.largest, in.Result())
		if c.miscounted(in, fit) {
			s.lastMisfit = in.Pos
		}
		if id := functionNamedBy(in); id != 0 && c.m.DefPos(id) == 0 && len(s.lost) <= maxListed && !slices.Contains(s.lost, id) {
			s.lost = append(s.lost, id)
		}
		if !in.Op().Known() {
			s.maybe[in.ID(1)], s.maybe[in.ID(2)] = true, true
		}
	}
	return s
}

func functionNamedBy(in spirv.Instruction) spirv.ID {
	switch in.Op() {
	case grammar.OpFunctionCall:
		return in.ID(3)
	case grammar.OpEntryPoint:
		return in.ID(2)
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		return in.ID(1)
	}
	return 0
}

// cut reports whether the end of the module was lost.
func (c *Checker) cut() bool {
	if c.damage != nil {
		// What follows the last whole function may be the start of the next.
		return c.damage.Kind != spirv.TrailingBytes || c.m.Size-c.damage.Offset < 4 && len(c.survey().lost) > 0
	}
	if n := len(c.m.Functions); n > 0 {
		return !c.m.Functions[n-1].Terminated
	}
	return c.endsInPreamble()
}

// whole reports whether every instruction of the module was read as it was
// meant, so that what was not found is really not there.
func (c *Checker) whole() bool { return !c.cut() && c.survey().lastMisfit == 0 }

package edit

import (
	"fmt"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Untraceable says where a module hides which of its words are ids, or what
// they stand for. An edit could then break it without anyone noticing.
type Untraceable struct {
	Offset int
	Cause  string
}

// Error returns the cause, without the offset.
func (e *Untraceable) Error() string { return e.Cause + ", so the module cannot be edited safely" }

// FileOffset returns the offset of the instruction.
func (e *Untraceable) FileOffset() int { return e.Offset }

func untraceable(p spirv.Pos, format string, args ...any) error {
	return &Untraceable{p.Offset(), fmt.Sprintf(format, args...)}
}

func traceable(m *spirv.Module) error {
	if len(m.Redefinitions) > 0 {
		in := m.At(m.Redefinitions[0])
		return untraceable(in.Pos, "%v is defined twice", in.Result())
	}
	var operands []spirv.Operand
	for in := range m.Instructions(m.All()) {
		var fit spirv.Fit
		operands, fit = m.AppendOperands(operands[:0], in)
		if err := traceOperands(m, in, operands, fit); err != nil {
			return err
		}
	}
	for i := range m.Functions {
		if err := delimited(&m.Functions[i]); err != nil {
			return err
		}
	}
	return nil
}

func traceOperands(m *spirv.Module, in spirv.Instruction, operands []spirv.Operand, fit spirv.Fit) error {
	switch {
	case !in.Op().Known():
		return untraceable(in.Pos, "opcode %d is unknown", uint16(in.Op()))
	case fit == spirv.FitShort:
		return untraceable(in.Pos, "%v lacks an operand", in.Op())
	case fit == spirv.FitLong:
		return untraceable(in.Pos, "%v has more words than its operands take", in.Op())
	}
	// An unknown enumerant that ends its instruction, as a new capability does,
	// hides nothing.
	for i := range operands {
		switch o := &operands[i]; {
		case o.Kind == grammar.KindRaw:
			return untraceable(in.Pos, "%v has operands that follow the unknown %s",
				in.Op(), unknownBefore(m, in, operands[i-1]))
		case o.Kind.IsID() && m.DefPos(in.ID(int(o.Start))) == 0:
			return untraceable(in.Pos, "%v uses %v, which is not defined", in.Op(), in.ID(int(o.Start)))
		}
	}
	return nil
}

// unknownBefore names the last operand that could be read.
func unknownBefore(m *spirv.Module, in spirv.Instruction, o spirv.Operand) string {
	if o.Kind == grammar.KindLiteralExtInstInteger {
		return fmt.Sprintf("instruction %d of %q", in.Word(int(o.Start)), m.Def(in.Set()).Name())
	}
	return fmt.Sprintf("%v %d", o.Kind, in.Word(int(o.Start)))
}

// delimited makes sure that it is clear where a function and its blocks end.
func delimited(f *spirv.Function) error {
	if !f.Terminated {
		return untraceable(f.Start, "%s has no OpFunctionEnd", describe(f))
	}
	for i := range f.Blocks {
		if b := &f.Blocks[i]; b.Terminator == 0 {
			return untraceable(b.Start, "block %v has no terminator", b.Label)
		}
	}
	return nil
}

package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

// Operand is one operand of an instruction, which takes Words[Start:End]. Pairs
// are split into their two halves, and an enumerant's parameters follow it as
// operands of their own.
type Operand struct {
	Name       string // in the grammar; often empty
	Type       ID     // of a KindLiteralContextDependentNumber: a constant's value or a case
	Start, End uint16
	Kind       grammar.Kind
}

// Fit says how an instruction's words compare with its grammar.
type Fit uint8

// The ways to fit.
const (
	FitExact   Fit = iota
	FitShort       // an operand is missing or cut short
	FitLong        // words are left over
	FitUnknown     // the opcode, an enumerant or an extended instruction is not in the grammar
)

// AppendOperands appends the operands of an instruction, its result type and
// result included. Together they cover each word after the first exactly once:
// a word that the grammar does not explain is an operand of KindRaw. It
// allocates nothing if dst has room.
func (m *Module) AppendOperands(dst []Operand, in Instruction) ([]Operand, Fit) {
	w := operandWalk{m: m, in: in, next: 1}
	if in.Op().Known() {
		dst = w.list(dst, in.Op().Info().Operands)
	} else {
		w.stop(FitUnknown)
	}
	for w.more() {
		w.stop(FitLong)
		dst = w.take(dst, "", grammar.KindRaw, 1)
	}
	return dst, w.fit
}

// operandWalk recurses only as deep as the grammar nests its operands.
type operandWalk struct {
	m    *Module
	in   Instruction
	next int
	fit  Fit
}

func (w *operandWalk) more() bool { return w.next < len(w.in.Words) }

// stop keeps the first reason, since the others follow from it.
func (w *operandWalk) stop(fit Fit) {
	if w.fit == FitExact {
		w.fit = fit
	}
}

func (w *operandWalk) take(dst []Operand, name string, kind grammar.Kind, words int) []Operand {
	if w.next+words > len(w.in.Words) {
		w.stop(FitShort)
		return dst
	}
	w.next += words
	return append(dst, Operand{Name: name, Start: uint16(w.next - words), End: uint16(w.next), Kind: kind})
}

func (w *operandWalk) list(dst []Operand, specs []grammar.Operand) []Operand {
	for i := 0; i < len(specs) && w.fit == FitExact; {
		spec := &specs[i]
		switch {
		case !w.more():
			if spec.Quantity == grammar.One {
				w.stop(FitShort)
			}
			return dst
		case spec.Kind.IsID(): // most operands, so spared the calls
			dst = append(dst, Operand{Name: spec.Name, Start: uint16(w.next), End: uint16(w.next + 1), Kind: spec.Kind})
			w.next++
		case spec.Kind == grammar.KindLiteralExtInstInteger:
			return w.extended(dst, spec) // the set's own operands replace the core's
		default:
			dst = w.operand(dst, spec)
		}
		if spec.Quantity != grammar.Repeated {
			i++
		}
	}
	return dst
}

func (w *operandWalk) operand(dst []Operand, spec *grammar.Operand) []Operand {
	name, value := spec.Name, w.in.Words[w.next]
	switch spec.Kind {
	case grammar.KindLiteralString:
		n, terminated := textWords(w.in.From(w.next))
		if !terminated {
			w.stop(FitShort)
		}
		return w.take(dst, name, spec.Kind, n)
	case grammar.KindLiteralContextDependentNumber:
		return w.constant(dst, name)
	case grammar.KindLiteralSpecConstantOpInteger:
		return w.specConstantOp(w.take(dst, name, spec.Kind, 1))
	case grammar.KindPairLiteralIntegerIDRef: // only OpSwitch has these
		typ := w.m.TypeOf(w.in.Selector())
		dst = w.number(dst, name, typ.ID, typ.LiteralWords())
		if w.fit != FitExact {
			return dst
		}
		return w.take(dst, name, grammar.KindIDRef, 1)
	case grammar.KindPairIDRefLiteralInteger:
		return w.take(w.take(dst, name, grammar.KindIDRef, 1), name, grammar.KindLiteralInteger, 1)
	case grammar.KindPairIDRefIDRef:
		return w.take(w.take(dst, name, grammar.KindIDRef, 1), name, grammar.KindIDRef, 1)
	}
	dst = w.take(dst, name, spec.Kind, 1)
	switch spec.Kind.Category() {
	case grammar.CategoryValueEnum:
		dst = w.parameters(dst, spec.Kind, value)
	case grammar.CategoryBitEnum:
		for ; value != 0; value &= value - 1 {
			dst = w.parameters(dst, spec.Kind, value&-value)
		}
	}
	return dst
}

func (w *operandWalk) parameters(dst []Operand, kind grammar.Kind, value uint32) []Operand {
	e := kind.Enumerant(value)
	if e == nil {
		w.stop(FitUnknown) // it may have parameters, so what follows is anyone's guess
		return dst
	}
	return w.list(dst, e.Parameters)
}

func (w *operandWalk) constant(dst []Operand, name string) []Operand {
	typ := w.m.Type(w.in.Type())
	if typ.Width() != 0 {
		return w.number(dst, name, typ.ID, typ.LiteralWords())
	}
	return w.number(dst, name, typ.ID, len(w.in.Words)-w.next)
}

func (w *operandWalk) number(dst []Operand, name string, typ ID, words int) []Operand {
	dst = w.take(dst, name, grammar.KindLiteralContextDependentNumber, words)
	if w.fit == FitExact {
		dst[len(dst)-1].Type = typ
	}
	return dst
}

// specConstantOp walks the operands of the opcode that OpSpecConstantOp wraps.
func (w *operandWalk) specConstantOp(dst []Operand) []Operand {
	op, computes := w.in.Wrapped()
	if !computes {
		w.stop(FitUnknown)
		return dst
	}
	return w.list(dst, op.Info().Operands[2:])
}

func (w *operandWalk) extended(dst []Operand, spec *grammar.Operand) []Operand {
	set := w.m.ExtSet(w.in.ID(w.next - 1))
	known := set.Instruction(w.in.Word(w.next))
	dst = w.take(dst, spec.Name, spec.Kind, 1)
	if known != nil {
		dst = w.list(dst, known.Operands)
	}
	switch {
	case set.IsNonSemantic():
		// SPV_KHR_non_semantic_info allows only ids, so even the operands that a
		// newer version of the set adds can be read.
		for w.more() {
			dst = w.take(dst, "", grammar.KindIDRef, 1)
		}
	case known == nil:
		w.stop(FitUnknown)
	}
	return dst
}

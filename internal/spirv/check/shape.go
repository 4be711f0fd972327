package check

import (
	"math"
	"sync"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// shape lets the usual forms of an opcode be checked without walking their
// operands, which would take most of the time. An instruction with a word count
// from shortest to longest fits its grammar, and has ids in all the words before
// idEnd and in no others.
type shape struct {
	shortest, longest, idEnd uint16
	// last is the kind of the operand that may come after the longest form, if
	// the instruction can end with that one.
	last grammar.Kind
}

// fits reports whether an instruction has one of the usual forms: the plain
// ones, or the longest and then one enumerant whose parameters are numbers.
func (s shape) fits(words []uint32) bool {
	if len(words) <= int(s.longest) {
		return len(words) >= int(s.shortest)
	}
	last := s.last.Enumerant(words[s.longest])
	if last == nil || len(words) != int(s.longest)+1+len(last.Parameters) {
		return false
	}
	for i := range last.Parameters {
		if last.Parameters[i].Kind != grammar.KindLiteralInteger {
			return false
		}
	}
	return true
}

// shapes covers the core opcodes.
type shapes [512]shape

var (
	allShapes  shapes
	shapesOnce sync.Once
)

func sharedShapes() *shapes {
	shapesOnce.Do(func() {
		for op := range grammar.Op(len(allShapes)) {
			if op.Known() {
				allShapes[op] = shapeOf(op.Info().Operands)
			}
		}
	})
	return &allShapes
}

func shapeOf(operands []grammar.Operand) shape {
	s := shape{shortest: 1, longest: 1, idEnd: 1}
	for i, operand := range operands {
		id := operand.Kind.IsID() && s.idEnd == s.longest
		if !id && operand.Kind != grammar.KindLiteralInteger {
			if operand.Quantity == grammar.One {
				s.shortest = s.longest + 1
			}
			if i+1 == len(operands) || operands[i+1].Quantity != grammar.One {
				s.last = operand.Kind
			}
			break
		}
		if s.longest++; operand.Quantity == grammar.One {
			s.shortest = s.longest
		} else if operand.Quantity == grammar.Repeated {
			s.longest = math.MaxUint16
		}
		if id {
			s.idEnd = s.longest
		}
	}
	return s
}

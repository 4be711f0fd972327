package edit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Code is the words of a run of whole instructions. It may be shared, so it is
// replaced or appended to, and never changed in place.
type Code []uint32

// Instruction encodes one instruction.
func Instruction[Word ~uint32](op grammar.Op, operands ...Word) Code {
	c := append(make(Code, 0, 1+len(operands)), uint32(1+len(operands))<<16|uint32(op))
	for _, operand := range operands {
		c = append(c, uint32(operand))
	}
	return c
}

// with returns a single instruction with more operands at its end.
func (c Code) with(operands ...uint32) Code {
	return Instruction(grammar.Op(c[0]), append(c[1:len(c):len(c)], operands...)...)
}

// withText returns a single instruction with a literal string at its end.
func (c Code) withText(text string) Code {
	padded := append([]byte(text), 0, 0, 0, 0)
	words := make([]uint32, len(padded)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(padded[4*i:])
	}
	return c.with(words...)
}

// checkName says why a name cannot be a literal string.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case len(name) > maxNameBytes:
		return fmt.Errorf("the name has %d bytes; the limit is %d", len(name), maxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsRune(name, 0):
		return fmt.Errorf("the name %q is not UTF-8 text", name)
	}
	return nil
}

// All yields the instructions. Their Pos counts from the start of c.
func (c Code) All() iter.Seq[spirv.Instruction] {
	return func(yield func(spirv.Instruction) bool) {
		for p := 0; p < len(c); {
			end := p + int(c[p]>>16)
			if !yield(spirv.Instruction{Words: c[p:end:end], Pos: spirv.Pos(p)}) {
				return
			}
			p = end
		}
	}
}

// rewrite replaces each instruction with what replace appends for it.
func (c *Code) rewrite(replace func(dst Code, in spirv.Instruction) Code) {
	dst := make(Code, 0, len(*c))
	for in := range c.All() {
		dst = replace(dst, in)
	}
	*c = dst
}

// remove drops the instructions for which unwanted is true.
func (c *Code) remove(unwanted func(spirv.Instruction) bool) {
	c.rewrite(func(dst Code, in spirv.Instruction) Code {
		if unwanted(in) {
			return dst
		}
		return append(dst, in.Words...)
	})
}

// cutLines splits off the OpLine and OpNoLine at the end, which are about
// whatever follows.
func (c Code) cutLines() (before, lines Code) {
	var end spirv.Pos
	for in := range c.All() {
		if !in.Op().IsLine() {
			end = in.End()
		}
	}
	return c[:end:end], c[end:]
}

// uses returns the ids that an instruction refers to. They are good until the next call.
func (m *Module) uses(in spirv.Instruction) []spirv.Use {
	m.scratch, _ = m.decoded.AppendUses(m.scratch[:0], in)
	return m.scratch
}

// mentions reports whether an instruction refers to an id that is wanted.
func (m *Module) mentions(in spirv.Instruction, wanted func(spirv.ID) bool) bool {
	return slices.ContainsFunc(m.uses(in), func(use spirv.Use) bool { return wanted(use.ID) })
}

// appendRenamed appends an instruction with each id, its result included, put
// through rename.
func (m *Module) appendRenamed(dst Code, in spirv.Instruction, rename func(spirv.ID) spirv.ID) Code {
	start := len(dst)
	dst = append(dst, in.Words...)
	if id := in.Result(); id != 0 {
		dst[start+in.Op().ResultWord()] = uint32(rename(id))
	}
	for _, use := range m.uses(in) {
		dst[start+int(use.Word)] = uint32(rename(use.ID))
	}
	return dst
}

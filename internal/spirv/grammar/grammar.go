// Package grammar describes the instructions and operands of SPIR-V and of its
// extended instruction sets.
//
// The tables are static data, generated from the Khronos SPIRV-Headers package:
//
//	SPIRV_HEADERS=/usr/include/spirv/unified1 go generate ./internal/spirv/grammar
package grammar

//go:generate go run ./gen

import "strconv"

// Op is the opcode of a core instruction.
type Op uint16

// Instruction describes a core or an extended instruction.
type Instruction struct {
	Name     string    // as the disassembler prints it; empty if unknown
	Operands []Operand // of a core instruction, with its result type and result
	Class    Class
	Requires Requirements
}

// Operand describes one operand of an instruction or parameter of an enumerant.
type Operand struct {
	Name     string // often empty: the kind says enough
	Kind     Kind
	Quantity Quantity
}

// Quantity says how often an operand occurs.
type Quantity uint8

// The quantities.
const (
	One      Quantity = iota
	Optional          // absent if the instruction ends before it
	Repeated          // any number of times, to the end of the instruction
)

// opEntry is what a decoder asks of every instruction. It is kept apart from
// the descriptions so that the common opcodes share a few cache lines.
type opEntry struct {
	index  uint16 // in instructions; 0 for an unassigned opcode
	result uint8  // the word that holds the result id, or 0
	class  Class
	shape  shape
}

func (op Op) entry() opEntry {
	if int(op) < len(opEntries) {
		return opEntries[op]
	}
	return opEntry{}
}

// Info describes the instruction. For an unknown opcode it is empty, never nil.
func (op Op) Info() *Instruction { return &instructions[op.entry().index] }

// OpCount is one more than the number of opcodes in the grammar.
const OpCount = len(instructions)

// Index returns an opcode's place in a table of OpCount rows. All unknown ones share 0.
func (op Op) Index() int { return int(op.entry().index) }

// Known reports whether the grammar has the opcode.
func (op Op) Known() bool { return op.entry().index != 0 }

// Class returns the group in which the specification lists the instruction.
func (op Op) Class() Class { return op.entry().class }

// ResultWord returns which word holds the result id: 2 after a result type,
// 1 without one, and 0 if there is no result.
func (op Op) ResultWord() int { return int(op.entry().result) }

// HasResult reports whether the instruction defines an id.
func (op Op) HasResult() bool { return op.entry().result != 0 }

// HasType reports whether the instruction's first operand is its result type.
func (op Op) HasType() bool { return op.entry().result == 2 }

// IsTerminator reports whether the instruction ends a block. The grammar does
// not say; the specification lists them under "Block Termination Instruction".
func (op Op) IsTerminator() bool {
	switch op {
	case OpBranch, OpBranchConditional, OpSwitch,
		OpReturn, OpReturnValue, OpUnreachable, OpKill, OpTerminateInvocation,
		OpIgnoreIntersectionKHR, OpTerminateRayKHR, OpEmitMeshTasksEXT, OpAbortKHR:
		return true
	}
	return false
}

// IsVariable reports whether the instruction declares a variable.
func (op Op) IsVariable() bool { return op == OpVariable || op == OpUntypedVariableKHR }

// IsLine reports whether the instruction is OpLine or OpNoLine.
func (op Op) IsLine() bool { return op == OpLine || op == OpNoLine }

// String returns the name, as in "OpLoad", or "Op31420" for an unknown opcode.
func (op Op) String() string {
	if op.Known() {
		return op.Info().Name
	}
	return "Op" + strconv.Itoa(int(op))
}

// Class is a group of instructions in the specification.
type Class uint8

// String returns the grammar's tag for the class, as in "Control-Flow".
func (c Class) String() string { return classNames[c] }

// Generator is a registered producer of modules.
type Generator struct {
	Vendor string
	Tool   string // empty if the vendor registered none
}

// LookupGenerator finds the producer named by the upper half of a header's
// generator word.
func LookupGenerator(id uint16) (Generator, bool) {
	if int(id) >= len(generators) {
		return Generator{}, false
	}
	return generators[id], generators[id].Vendor != ""
}

// String returns the vendor, then the tool.
func (g Generator) String() string {
	if g.Tool == "" {
		return g.Vendor
	}
	return g.Vendor + " " + g.Tool
}

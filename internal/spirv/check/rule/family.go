// Package rule is all that the families of rules share: how a rule is declared,
// when its code is called, what that code can see, and how it reports a fault.
package rule

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family is a set of checks that knows nothing of any other. Each file of a
// family adds its own checks in its init function.
type Family struct {
	ModuleChecks      []func(*Context)
	InstructionChecks []InstructionCheck
	Walkers           []func(*Context) Walker
}

// InstructionCheck is a check of each instruction with one opcode.
type InstructionCheck struct {
	Op       grammar.Op
	Check    func(*Context, spirv.Instruction)
	InBlocks bool // it is only for those that stand in a block
}

// Walker is a check that remembers something from one instruction to the next.
// Each goroutine has one of its own, and gives it one part of the module at a
// time: a function or, if In.Function is nil, all that is outside the functions.
type Walker interface {
	Begin()
	// Instruction may return Enough, which spares it and the driver most calls.
	Instruction(in spirv.Instruction) Interest
	End()
}

// Interest says whether a Walker wants more of the instructions that have the
// opcode of the one in hand, and that like it are in a block, or in no function.
// It may be shown them all the same.
type Interest bool

// The answers.
const (
	More   Interest = true
	Enough Interest = false
)

// OnModule has a check called once for each module.
func (f *Family) OnModule(check func(*Context)) { f.ModuleChecks = append(f.ModuleChecks, check) }

// On has a check called for each instruction with one of some opcodes, wherever
// it stands: outside the functions there is no Graph and no Label. Its word count
// fits its operands, unless one of those is unknown, or it is a phi or a switch.
func (f *Family) On(check func(*Context, spirv.Instruction), ops ...grammar.Op) {
	for _, op := range ops {
		f.InstructionChecks = append(f.InstructionChecks, InstructionCheck{op, check, false})
	}
}

// OnCode is On for the instructions that stand in a block.
func (f *Family) OnCode(check func(*Context, spirv.Instruction), ops ...grammar.Op) {
	for _, op := range ops {
		f.InstructionChecks = append(f.InstructionChecks, InstructionCheck{op, check, true})
	}
}

// Walk has each goroutine make a Walker.
func (f *Family) Walk(newWalker func(*Context) Walker) { f.Walkers = append(f.Walkers, newWalker) }

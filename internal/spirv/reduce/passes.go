package reduce

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// A move is one small change. Any run of a pass's moves can share a patch.
type move func(p *edit.Patch)

type pass struct {
	name string
	list func(m *edit.Base) []move // in file order
	// tidies also removes the declarations that the moves leave unused, for moves
	// that gain nothing otherwise.
	tidies bool
}

// passes go from coarse to fine, and round again until none gains anything.
var passes = []pass{
	{name: "entry points", list: entryPoints},
	{name: "functions", list: functions},
	{name: "constructs", list: eachBlock(skipConstruct)},
	{name: "dead blocks", list: eachBlock(removeIfDead)},
	{name: "cases", list: cases},
	{name: "loops", list: eachBlock(unwrapLoop)},
	{name: "branches", list: eachBlock(foldToFirst)},
	{name: "branches", list: eachBlock(foldToLast)},
	{name: "blocks", list: eachBlock(joinNext)},
	{name: "returns", list: eachBlock(returnEarly)},
	{name: "instructions", list: instructions},
	{name: "operands", list: forwardedOperands},
	{name: "declarations", list: unusedDeclarations},
	{name: "debug information", list: debugInformation},
	{name: "pointers", list: pointers, tidies: true},
	{name: "signatures", list: signatures, tidies: true},
	{name: "constants", list: constants, tidies: true},
	{name: "duplicates", list: duplicates, tidies: true},
	{name: "members", list: members, tidies: true},
	{name: "decorations and modes", list: statements},
}

// removals lists the removal of each instruction that is wanted.
func removals(m *edit.Base, wanted func(in spirv.Instruction) bool) []move {
	var moves []move
	for in := range m.Instructions(m.All()) {
		if wanted(in) {
			moves = append(moves, func(p *edit.Patch) { p.Remove(in.Pos) })
		}
	}
	return moves
}

func entryPoints(m *edit.Base) []move {
	var moves []move
	sharing := map[spirv.ID]int{}
	for _, entry := range m.EntryPoints {
		sharing[entry.Function]++
		moves = append(moves, func(p *edit.Patch) {
			p.Remove(entry.Pos)
			if sharing[entry.Function] == 1 {
				for _, mode := range m.Modes(entry.Function) {
					p.Remove(mode.Pos)
				}
			}
		})
	}
	return moves
}

// functions leaves out entry points, lest they spoil every run that they are in.
func functions(m *edit.Base) []move {
	isEntryPoint := func(user spirv.Pos) bool { return m.At(user).Op() == grammar.OpEntryPoint }
	return removals(m, func(in spirv.Instruction) bool {
		return in.Op() == grammar.OpFunction && !slices.ContainsFunc(m.Users(in.Result()), isEntryPoint)
	})
}

// instructions lists the code in functions, but not what gives them their shape.
// The users of a result that is removed get a constant for that operand.
func instructions(m *edit.Base) []move {
	return removals(m, func(in spirv.Instruction) bool {
		switch op := in.Op(); op {
		case grammar.OpFunction, grammar.OpFunctionParameter, grammar.OpFunctionEnd,
			grammar.OpLabel, grammar.OpSelectionMerge, grammar.OpLoopMerge:
			return false
		default:
			return !op.IsTerminator() && m.FunctionAt(in.Pos) != nil && !m.IsDebug(in)
		}
	})
}

// forwardedOperands puts an operand in the place of a result of its type. That
// shortens a chain of values which has to stay unbroken.
func forwardedOperands(m *edit.Base) []move {
	var moves []move
	for in := range m.Instructions(spirv.Span{Start: m.Preamble().End, End: m.All().End}) {
		if in.Type() == 0 || m.Type(in.Type()).IsVoid() {
			continue
		}
		for _, id := range m.AppendMentions(nil, in) {
			if def := m.Def(id); def.Type() == in.Type() && def.Op() != grammar.OpFunction && m.FunctionAt(def.Pos) != nil {
				moves = append(moves, func(p *edit.Patch) { p.Substitute(in.Result(), id) })
				break
			}
		}
	}
	return moves
}

// pointers has loads and stores use a local variable, which frees them of the
// buffer that they used, with its types and decorations.
func pointers(m *edit.Base) []move {
	var moves []move
	for in := range m.Instructions(m.All()) {
		if in.Op() == grammar.OpFunction || m.Type(in.Type()).Op() != grammar.OpTypePointer {
			continue
		}
		f := m.FunctionAt(in.Pos)
		if f != nil && !f.IsDeclaration() && !in.Op().IsVariable() && in.Op() != grammar.OpFunctionParameter {
			moves = append(moves, func(p *edit.Patch) { p.Localize(f, in.Result()) })
		}
	}
	return moves
}

// signatures takes away the parameters and the result of a function, at its calls too.
func signatures(m *edit.Base) []move {
	var moves []move
	for i := range m.Functions {
		f := &m.Functions[i]
		if f.IsDeclaration() || len(f.Parameters) == 0 && m.Type(f.ResultType).IsVoid() {
			continue
		}
		moves = append(moves, func(p *edit.Patch) {
			void := p.Declare(edit.Instruction(grammar.OpTypeVoid, spirv.ID(0)))
			signature := p.Declare(edit.Instruction(grammar.OpTypeFunction, 0, void))
			p.Replace(f.Start, edit.Instruction(grammar.OpFunction, void, f.ID, spirv.ID(f.Control), signature))
			for _, parameter := range f.Parameters {
				if m.TypeOf(parameter).Op() == grammar.OpTypePointer {
					p.Localize(f, parameter)
				} else {
					p.Remove(m.DefPos(parameter))
				}
			}
			for _, b := range f.Blocks {
				if m.At(b.Terminator).Op() == grammar.OpReturnValue {
					p.Replace(b.Terminator, edit.Instruction[uint32](grammar.OpReturn))
				}
			}
			for _, user := range m.Users(f.ID) {
				if call := m.At(user); call.Callee() == f.ID {
					p.Replace(user, edit.Instruction(grammar.OpFunctionCall, void, call.Result(), f.ID))
				}
			}
		})
	}
	return moves
}

package scan

import "github.com/binspect/binspect/internal/spirv/grammar"

// A follower goes with a SPIR-V module through the order that section 2.4 of the
// specification lays down, to tell where it ends.
//
// What comes after a module often reads as instructions: a length of 65,592
// is an OpFunctionEnd. So once a module could be over, an instruction is taken
// only if it may stand there and its ids fit. Until then anything is taken,
// because a module that breaks a rule is the one that its user is looking for.
type follower struct {
	bound uint32
	size  int64 // of all that has been taken
	end   int64 // the last size at which the module could have been over

	hasMemoryModel bool
	hasLinkage     bool
	hasFunction    bool // a whole one
	inFunction     bool
	hasBody        bool // in the current function
	doubtful       bool // an instruction after end was out of place

	roles        map[uint32]role
	missing      int // the ids whose role is wanted
	missingAtEnd int
	entryPoints  []EntryPoint
}

// A role is what an id stands for, as far as that bears on the module's end.
type role uint8

const (
	roleNone   role = iota
	roleWanted      // a function that was called or made an entry point, and is yet to come
	roleFunction
	roleString
	roleImport
)

// shapesFunctions reports whether take must see an instruction in a function.
func shapesFunctions(op grammar.Op) bool {
	switch op {
	case grammar.OpFunction, grammar.OpFunctionEnd, grammar.OpFunctionCall, grammar.OpLabel,
		grammar.OpGraphSetOutputARM, grammar.OpGraphEndARM:
		return true
	}
	return false
}

// take adds an instruction to the module, unless the module is over.
func (f *follower) take(op grammar.Op, w words) bool {
	fits := f.inFunction || f.fits(op, w)
	couldBeOver := f.hasFunction && f.missing == 0
	if !fits && couldBeOver {
		return false
	}
	f.size += int64(len(w.data))
	f.doubtful = f.doubtful || !fits
	f.record(op, w)
	if !f.inFunction && !f.doubtful {
		f.end, f.missingAtEnd = f.size, f.missing
	}
	return true
}

func (f *follower) record(op grammar.Op, w words) {
	switch op {
	case grammar.OpCapability:
		f.hasLinkage = f.hasLinkage || grammar.Capability(w.at(1)) == grammar.CapabilityLinkage
	case grammar.OpMemoryModel:
		f.hasMemoryModel = true
	case grammar.OpString:
		f.define(w.at(1), roleString)
	case grammar.OpExtInstImport:
		f.define(w.at(1), roleImport)
	case grammar.OpEntryPoint:
		f.entryPoints = append(f.entryPoints, EntryPoint{w.text(3), grammar.ExecutionModel(w.at(1)).String(), w.at(2)})
		f.want(w.at(2))
	case grammar.OpConditionalEntryPointINTEL: // its condition comes first
		f.entryPoints = append(f.entryPoints, EntryPoint{w.text(4), grammar.ExecutionModel(w.at(2)).String(), w.at(3)})
		f.want(w.at(3))
	case grammar.OpGraphEntryPointARM:
		f.entryPoints = append(f.entryPoints, EntryPoint{w.text(2), "GraphARM", w.at(1)})
		f.want(w.at(1))
	case grammar.OpFunctionCall:
		f.want(w.at(3))
	case grammar.OpFunction, grammar.OpGraphARM:
		f.define(w.at(2), roleFunction)
		f.inFunction, f.hasBody = true, false
	case grammar.OpLabel, grammar.OpGraphSetOutputARM:
		f.hasBody = true
	case grammar.OpFunctionEnd, grammar.OpGraphEndARM:
		// A function with a body is proof that all before it was the module's.
		trusted := f.hasBody || !f.doubtful
		if f.inFunction && trusted {
			f.hasFunction, f.doubtful = true, false
		}
		f.inFunction = false
	}
}

func (f *follower) want(id uint32) {
	if f.roles[id] == roleNone {
		f.define(id, roleWanted)
		f.missing++
	}
}

func (f *follower) define(id uint32, r role) {
	if f.roles == nil {
		f.roles = map[uint32]role{}
	}
	if f.roles[id] == roleWanted {
		f.missing--
	}
	f.roles[id] = r
}

// fits reports whether an instruction outside functions is in its place.
func (f *follower) fits(op grammar.Op, w words) bool {
	badResult := op.HasResult() && !f.isID(w.at(op.ResultWord()))
	badType := op.HasType() && !f.isID(w.at(1))
	if badResult || badType {
		return false
	}
	switch op {
	case grammar.OpFunction:
		return w.len() == 5 && f.roles[w.at(2)] <= roleWanted && f.isID(w.at(4))
	case grammar.OpGraphARM:
		return w.len() == 3 && f.roles[w.at(2)] <= roleWanted
	case grammar.OpGraphEntryPointARM:
		return w.len() >= 3 && f.isID(w.at(1))
	case grammar.OpLine:
		return w.len() == 4 && f.roles[w.at(1)] == roleString
	case grammar.OpNoLine:
		return w.len() == 1
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return w.len() >= 5 && f.roles[w.at(3)] == roleImport
	}
	return !f.hasFunction && f.fitsPreamble(op, w)
}

// fitsPreamble decides the end only of a module that has no functions.
func (f *follower) fitsPreamble(op grammar.Op, w words) bool {
	switch op.Class() {
	case grammar.ClassModeSetting, grammar.ClassExtension:
		return !f.hasMemoryModel
	case grammar.ClassDebug:
		return w.len() > 1
	case grammar.ClassAnnotation, grammar.ClassTypeDeclaration, grammar.ClassConstantCreation:
		return op.HasResult() || f.isID(w.at(1))
	}
	return op == grammar.OpVariable || op == grammar.OpUntypedVariableKHR || op == grammar.OpUndef
}

func (f *follower) isID(id uint32) bool { return id != 0 && id < f.bound }

// result returns the size of the module, or 0 if there is no whole one, and how
// far the instructions go if they break off where no module can end.
func (f *follower) result() (whole, cut int64) {
	wholeBefore := f.hasFunction && f.missingAtEnd == 0
	switch {
	case f.inFunction && f.hasBody && wholeBefore:
		// What came before stands by itself, so the rest may be another's.
		return f.end, f.size
	case f.inFunction && !wholeBefore:
		return 0, f.size
	case f.hasFunction:
		return f.end, 0
	case !f.hasMemoryModel:
		return 0, 0
	case f.hasLinkage && len(f.entryPoints) == 0:
		return f.end, 0
	}
	return 0, f.size
}

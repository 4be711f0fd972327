package scan

import "github.com/binspect/binspect/internal/spirv/grammar"

// A layout follows a SPIR-V module through the order that section 2.4 of the
// specification lays down, to tell where it ends.
//
// What comes after a module often reads as instructions: a length of 65,592
// is an OpFunctionEnd. So once a module could be over, an instruction is taken
// only if it may stand there and its ids fit. Until then anything is taken,
// because a module that breaks a rule is the one that its user is looking for.
type layout struct {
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
func (l *layout) take(op grammar.Op, w words) bool {
	fits := l.inFunction || l.fits(op, w)
	if !fits && l.hasFunction && l.missing == 0 {
		return false
	}
	l.size += int64(len(w.data))
	l.doubtful = l.doubtful || !fits
	l.record(op, w)
	if !l.inFunction && !l.doubtful {
		l.end, l.missingAtEnd = l.size, l.missing
	}
	return true
}

func (l *layout) record(op grammar.Op, w words) {
	switch op {
	case grammar.OpCapability:
		l.hasLinkage = l.hasLinkage || grammar.Capability(w.at(1)) == grammar.CapabilityLinkage
	case grammar.OpMemoryModel:
		l.hasMemoryModel = true
	case grammar.OpString:
		l.define(w.at(1), roleString)
	case grammar.OpExtInstImport:
		l.define(w.at(1), roleImport)
	case grammar.OpEntryPoint:
		l.entryPoints = append(l.entryPoints, EntryPoint{w.text(3), grammar.ExecutionModel(w.at(1)).String(), w.at(2)})
		l.want(w.at(2))
	case grammar.OpGraphEntryPointARM:
		l.entryPoints = append(l.entryPoints, EntryPoint{w.text(2), "GraphARM", w.at(1)})
		l.want(w.at(1))
	case grammar.OpFunctionCall:
		l.want(w.at(3))
	case grammar.OpFunction, grammar.OpGraphARM:
		l.define(w.at(2), roleFunction)
		l.inFunction, l.hasBody = true, false
	case grammar.OpLabel, grammar.OpGraphSetOutputARM:
		l.hasBody = true
	case grammar.OpFunctionEnd, grammar.OpGraphEndARM:
		// A function with a body is proof that all before it was the module's.
		if l.inFunction && (l.hasBody || !l.doubtful) {
			l.hasFunction, l.doubtful = true, false
		}
		l.inFunction = false
	}
}

func (l *layout) want(id uint32) {
	if l.roles[id] == roleNone {
		l.define(id, roleWanted)
		l.missing++
	}
}

func (l *layout) define(id uint32, r role) {
	if l.roles == nil {
		l.roles = map[uint32]role{}
	}
	if l.roles[id] == roleWanted {
		l.missing--
	}
	l.roles[id] = r
}

// fits reports whether an instruction outside functions is in its place.
func (l *layout) fits(op grammar.Op, w words) bool {
	if op.HasResult() && !l.isID(w.at(op.ResultWord())) || op.HasType() && !l.isID(w.at(1)) {
		return false
	}
	switch op {
	case grammar.OpFunction:
		return w.len() == 5 && l.roles[w.at(2)] <= roleWanted && l.isID(w.at(4))
	case grammar.OpGraphARM:
		return w.len() == 3 && l.roles[w.at(2)] <= roleWanted
	case grammar.OpGraphEntryPointARM:
		return w.len() >= 3 && l.isID(w.at(1))
	case grammar.OpLine:
		return w.len() == 4 && l.roles[w.at(1)] == roleString
	case grammar.OpNoLine:
		return w.len() == 1
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return w.len() >= 5 && l.roles[w.at(3)] == roleImport
	}
	return !l.hasFunction && l.fitsPreamble(op, w)
}

// fitsPreamble decides the end only of a module that has no functions.
func (l *layout) fitsPreamble(op grammar.Op, w words) bool {
	switch op.Class() {
	case grammar.ClassModeSetting, grammar.ClassExtension:
		return !l.hasMemoryModel
	case grammar.ClassDebug:
		return w.len() > 1
	case grammar.ClassAnnotation, grammar.ClassTypeDeclaration, grammar.ClassConstantCreation:
		return op.HasResult() || l.isID(w.at(1))
	}
	return op == grammar.OpVariable || op == grammar.OpUntypedVariableKHR || op == grammar.OpUndef
}

func (l *layout) isID(id uint32) bool { return id != 0 && id < l.bound }

// result returns the size of the module, or 0 if there is no whole one, and how
// far the instructions go if they break off where no module can end.
func (l *layout) result() (whole, cut int64) {
	switch {
	case l.inFunction && l.hasBody && l.hasFunction && l.missingAtEnd == 0:
		// What came before stands by itself, so the rest may be another's.
		return l.end, l.size
	case l.inFunction && (l.missingAtEnd > 0 || !l.hasFunction):
		return 0, l.size
	case l.hasFunction:
		return l.end, 0
	case !l.hasMemoryModel:
		return 0, 0
	case l.hasLinkage && len(l.entryPoints) == 0:
		return l.end, 0
	}
	return 0, l.size
}

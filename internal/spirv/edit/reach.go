package edit

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// reach finds the ids that some roots need. An id needs the operands of its
// definition, a function all that its code mentions, and both need their
// attachments.
type reach struct {
	*Module
	live idSet
	work []spirv.ID
	// attached holds what an id needs though its definition does not say so:
	// its decoration groups, its source file, its debug information.
	attached map[spirv.ID][]spirv.ID
}

// newReach expects the functions to be those of the decoded module. Its first
// roots are what entry points, execution modes and their like mention.
func (m *Module) newReach() *reach {
	r := &reach{Module: m, live: m.newIDSet(), attached: map[spirv.ID][]spirv.ID{}}
	var file, source spirv.ID
	for owner, in := range m.owned {
		switch op := in.Op(); {
		case op.IsLine():
			file = in.File()
		case op == grammar.OpFunction:
			r.attach(owner, file)
			file = 0
		case owner == 0:
			r.statement(in)
		case owner != in.Result():
			r.attach(owner, in.Result())
			r.attachUses(owner, in)
		default:
			r.attach(owner, file)
			source = r.debugInfo(in, source)
		}
	}
	return r
}

// owned yields each OpFunction and all that is in no function, with the id
// that it defines or helps to define, or else 0.
func (m *Module) owned(yield func(spirv.ID, spirv.Instruction) bool) {
	var owner spirv.ID
	inGraph := false
	each := func(c Code) bool {
		for in := range c.All() {
			op := in.Op()
			if !inGraph && !spirv.IsContinuation(op) {
				owner = in.Result()
			}
			inGraph = op == grammar.OpGraphARM || inGraph && op != grammar.OpGraphEndARM
			if !yield(owner, in) {
				return false
			}
		}
		return true
	}
	if !each(m.Globals) {
		return
	}
	for _, f := range m.Functions {
		if !each(f.Lines) || !each(m.decoded.Def(f.ID).Words) || !each(f.following) {
			return
		}
	}
}

// statement takes in an instruction that defines nothing.
func (r *reach) statement(in spirv.Instruction) {
	switch op := in.Op(); {
	case op == grammar.OpGroupDecorate || op == grammar.OpGroupMemberDecorate:
		for target := range in.GroupTargets() {
			r.attach(target.ID, in.DecorationGroup())
		}
	case op.Class() == grammar.ClassAnnotation:
		r.attachUses(in.Target(), in)
	case op.Class() != grammar.ClassDebug && op != grammar.OpTypeForwardPointer:
		for _, use := range r.uses(in) {
			r.need(use.ID)
		}
	}
}

// debugInfo attaches debug information to its subject, where nothing refers to
// it in turn. It is given the latest DebugSource, and returns it.
func (r *reach) debugInfo(in spirv.Instruction, source spirv.ID) spirv.ID {
	set, number, _ := r.decoded.ExtInst(in)
	if !set.IsDebugInfo() {
		return source
	}
	var subject spirv.ID
	switch number {
	case grammar.DebugSource:
		return in.Result()
	case grammar.DebugSourceContinued:
		subject = source
	case grammar.DebugGlobalVariable:
		subject = r.decoded.ExtOperand(in, "Variable")
	case grammar.DebugFunction:
		subject = r.decoded.ExtOperand(in, "Function") // only the two OpenCL sets have it
	case grammar.DebugEntryPoint:
		subject = r.decoded.ExtOperand(in, "Entry Point")
	case grammar.DebugBuildIdentifier, grammar.DebugStoragePath:
		subject = in.Set()
	}
	r.attach(subject, in.Result())
	return source
}

func (r *reach) attach(subject, needed spirv.ID) {
	if subject != 0 && needed != 0 && subject != needed {
		r.attached[subject] = append(r.attached[subject], needed)
	}
}

func (r *reach) attachUses(subject spirv.ID, in spirv.Instruction) {
	for _, use := range r.uses(in) {
		r.attach(subject, use.ID)
	}
}

// need adds roots, from which trace goes on.
func (r *reach) need(ids ...spirv.ID) {
	for _, id := range ids {
		if r.live.add(id) {
			r.work = append(r.work, id)
		}
	}
}

func (r *reach) trace() {
	for len(r.work) > 0 {
		id := r.work[len(r.work)-1]
		r.work = r.work[:len(r.work)-1]
		r.need(r.attached[id]...)
		switch f, _ := r.decoded.Owner(id); {
		case f == nil:
			r.visit(r.decoded.Def(id), nil)
		case f.ID != id:
			r.need(f.ID)
		default:
			for in := range r.Functions[f.Index].Instructions(WithLines) {
				if r.live.add(in.Result()) {
					r.need(r.attached[in.Result()]...)
				}
				r.visit(in, f)
			}
		}
	}
}

// visit needs the operands of an instruction of f, or of no function.
func (r *reach) visit(in spirv.Instruction, f *spirv.Function) {
	remark := r.isRemark(in)
	for _, use := range r.uses(in) {
		if !remark || !r.merelyMentioned(use.ID, f) {
			r.need(use.ID)
		}
	}
}

// merelyMentioned reports whether a remark in f, or in no function, is no reason
// to keep an id: to describe a function or a variable is not to use it.
func (r *reach) merelyMentioned(id spirv.ID, f *spirv.Function) bool {
	if owner, _ := r.decoded.Owner(id); owner != nil {
		return owner != f
	}
	return f == nil && r.decoded.Def(id).Op().IsVariable()
}

// unreached adds to gone each function that is not live, with all that it
// defines, and returns their ids.
func (r *reach) unreached(gone idSet) []spirv.ID {
	var ids []spirv.ID
	for _, f := range r.Functions {
		if !r.live.has(f.ID) {
			ids = append(ids, f.ID)
			for piece := range f.pieces {
				gone.addResults(piece)
			}
		}
	}
	return ids
}

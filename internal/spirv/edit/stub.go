package edit

import (
	"fmt"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Stub replaces a function's body with a return. The functions that only it
// called stay until Prune.
func (m *Module) Stub(id spirv.ID) (Change, error) {
	f, source, err := m.function(id)
	if err != nil {
		return Change{}, err
	}
	if source.IsDeclaration() {
		return Change{}, fmt.Errorf("%s is imported, and has no body to replace", describe(source))
	}

	var change Change
	entry, gone := &Block{Label: f.Blocks[0].Label}, m.newIDSet()
	for in := range f.Blocks[0].Body.All() {
		if m.isDebug(in, grammar.DebugFunctionDefinition) {
			entry.Body = append(entry.Body, in.Words...)
		} else {
			gone.add(in.Result())
		}
	}
	for _, b := range f.Blocks[1:] {
		change.Removed = append(change.Removed, b.Label)
		gone.add(b.Label)
		gone.addResults(b.Lines)
		gone.addResults(b.Body)
	}
	f.Blocks = []*Block{entry}
	m.spread(gone)
	m.sweep(gone)

	ret, what := m.bareReturn(f.ResultType)
	entry.Body = append(entry.Body, ret...)
	change.Summary = fmt.Sprintf("replaced the %s of %s with %s",
		prose.Count(len(source.Blocks), "block"), describe(source), what)
	return change, m.Commit()
}

// bareReturn returns zero rather than an undefined value where it can: a driver
// may delete all that depends on the latter, and the crash along with it.
func (m *Module) bareReturn(typ spirv.ID) (ret Code, what string) {
	if m.decoded.Type(typ).IsVoid() {
		return Instruction[uint32](grammar.OpReturn), "a return"
	}
	op, what := grammar.OpUndef, "a return of an undefined value"
	if m.hasNull(typ) {
		op, what = grammar.OpConstantNull, "a return of zero"
	}
	return Instruction(grammar.OpReturnValue, m.intern(Instruction(op, typ, 0))), what
}

// hasNull reports whether a type is among those that OpConstantNull may have.
func (m *Module) hasNull(typ spirv.ID) bool {
	seen := m.newIDSet()
	for work := []spirv.ID{typ}; len(work) > 0; {
		id := work[0]
		work = work[1:]
		if !seen.add(id) {
			continue
		}
		switch t := m.decoded.Type(id); t.Op() {
		case grammar.OpTypeBool, grammar.OpTypeInt, grammar.OpTypeFloat,
			grammar.OpTypeEvent, grammar.OpTypeDeviceEvent, grammar.OpTypeReserveId, grammar.OpTypeQueue:
		case grammar.OpTypeVector, grammar.OpTypeMatrix, grammar.OpTypeArray,
			grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV:
			work = append(work, t.Element().ID)
		case grammar.OpTypeStruct:
			work = append(work, t.MemberTypes()...)
		case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
			if t.PointsInto(grammar.StorageClassPhysicalStorageBuffer) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

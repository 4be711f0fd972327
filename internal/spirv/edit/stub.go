package edit

import (
	"fmt"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Stub replaces the body of each function with a return. The functions that only
// they called stay until Prune.
func (m *Module) Stub(ids ...spirv.ID) (Change, error) {
	sources := make([]*spirv.Function, len(ids))
	for i, id := range ids {
		_, source, err := m.function(id)
		if err != nil {
			return Change{}, err
		}
		if source.IsDeclaration() {
			return Change{}, fmt.Errorf("%s is imported, and has no body to replace", describe(source))
		}
		sources[i] = source
	}

	var change Change
	gone, entries, blocks := m.newIDSet(), make([]*Block, len(ids)), 0
	for i, source := range sources {
		f := m.Functions[source.Index]
		for _, b := range f.Blocks[1:] {
			change.Removed = append(change.Removed, b.Label)
		}
		blocks += len(f.Blocks)
		entries[i] = m.gut(f, gone)
	}
	m.spread(gone)
	m.sweep(gone)

	what, returns := "", map[spirv.ID]Code{} // by type, since finding a constant takes a pass
	for i, source := range sources {
		if returns[source.ResultType] == nil {
			returns[source.ResultType], what = m.bareReturn(source.ResultType)
		}
		entries[i].Body = append(entries[i].Body, returns[source.ResultType]...)
	}
	which := few(sources, describe)
	if len(sources) > 1 {
		which, what = prose.Count(len(sources), "function")+" ("+which+")", "returns"
	}
	change.Summary = fmt.Sprintf("replaced the %s of %s with %s", prose.Count(blocks, "block"), which, what)
	return change, m.Commit()
}

// gut leaves a function only its entry block, without code, and returns that.
// It adds to gone the ids that it removes.
func (m *Module) gut(f *Function, gone idSet) *Block {
	entry := &Block{Label: f.Blocks[0].Label}
	for in := range f.Blocks[0].Body.All() {
		if m.isDebug(in, grammar.DebugFunctionDefinition) {
			entry.Body = append(entry.Body, in.Words...)
		} else {
			gone.add(in.Result())
		}
	}
	for _, b := range f.Blocks[1:] {
		gone.addBlock(b)
	}
	f.Blocks = []*Block{entry}
	return entry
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

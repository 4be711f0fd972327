package resource

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Workgroup is the size of an entry point's workgroups.
type Workgroup struct {
	Size        doc.Maybe[[3]doc.Maybe[uint64]] `json:"workgroup_size" doc:"Along x, y and z, as a driver takes it; null if the entry point has none."`
	SizeSpecIDs doc.Maybe[[3]doc.Maybe[uint32]] `json:"workgroup_size_spec_ids" doc:"For each axis, the SpecId that sets it."`

	axes [3]specialize.Axis
}

// WorkgroupOf returns the workgroup size of an entry point.
func WorkgroupOf(constants *specialize.Constants, entry spirv.EntryPoint) Workgroup {
	var w Workgroup
	w.axes, w.Size.Present = constants.WorkgroupSize(entry)
	w.SizeSpecIDs.Present = w.Size.Present
	for i, axis := range w.axes {
		w.Size.Value[i] = doc.Maybe[uint64]{Value: axis.Size, Present: axis.Known}
		if axis.IsParameter {
			w.SizeSpecIDs.Value[i] = doc.Some(axis.SpecIDs[0])
		}
	}
	return w
}

// SpellSize returns the size as in "128 (spec 0) × 1 × 1", or "" if there is none.
func (w *Workgroup) SpellSize() string {
	if !w.Size.Present {
		return ""
	}
	var axes [3]string
	for i, axis := range w.axes {
		axes[i] = "?"
		if axis.Known {
			axes[i] = strconv.FormatUint(axis.Size, 10)
		}
		switch {
		case axis.IsParameter:
			axes[i] += " (" + SpellSpecIDs(axis.SpecIDs) + ")"
		case len(axis.SpecIDs) > 0:
			axes[i] += " (from " + SpellSpecIDs(axis.SpecIDs) + ")"
		}
	}
	return strings.Join(axes[:], " × ")
}

// SpellSpecIDs returns a list as in "spec 0, 3".
func SpellSpecIDs(ids []uint32) string {
	numbers := make([]string, len(ids))
	for i, id := range ids {
		numbers[i] = strconv.FormatUint(uint64(id), 10)
	}
	return "spec " + strings.Join(numbers, ", ")
}

// WorkgroupMemory is the memory that the invocations of a workgroup share.
type WorkgroupMemory struct {
	MemorySize    doc.Maybe[uint64]   `json:"workgroup_memory_size" doc:"In bytes, by std430 rules and in module order; a driver may differ."`
	MemorySpecIDs doc.Maybe[[]uint32] `json:"workgroup_memory_spec_ids" doc:"The SpecIds that the size depends on."`
	Shared        []SharedVariable    `json:"workgroup_variables"`
}

// SharedVariable is a variable in workgroup memory.
type SharedVariable struct {
	ID   spirv.ID `json:"id"`
	Name Name     `json:"name"`
	Shape
	Size    uint64 `json:"size"`
	Overlay bool   `json:"overlay" doc:"It is a Block, and so lies over the other blocks."`
}

// MemorySizes returns the MemorySize of each entry point, for far less work than
// [Reflect]. With an error, it returns the first of them.
func MemorySizes(
	m *analysis.Module, constants *specialize.Constants, entries []spirv.EntryPoint,
) ([]doc.Maybe[uint64], error) {
	if len(entries) == 0 {
		return nil, nil
	}
	r := newReflector(m, constants)
	isBlock := func(variable spirv.Instruction) bool { return r.has(m.HeldType(variable).ID, grammar.DecorationBlock) }
	var sizes []doc.Maybe[uint64]
	for _, entry := range entries {
		usages := r.usages(entry)
		if r.rowsLeft -= len(usages); r.rowsLeft < 0 {
			return sizes, r.errTooManyRows()
		}
		shared := r.sharedVariables(usages)
		if r.structures == nil && slices.ContainsFunc(shared, isBlock) {
			r.readDeclarations() // no other size depends on them
		}
		sizes = append(sizes, r.workgroupMemory(entry, shared).MemorySize)
	}
	return sizes, nil
}

// sharedVariables returns those in workgroup memory, in module order.
func (r *reflector) sharedVariables(usages map[spirv.ID]usage) []spirv.Instruction {
	var shared []spirv.Instruction
	for id := range usages {
		if in := r.m.Def(id); in.StorageClass() == grammar.StorageClassWorkgroup {
			shared = append(shared, in)
		}
	}
	slices.SortFunc(shared, func(a, b spirv.Instruction) int { return cmp.Compare(a.Pos, b.Pos) })
	return shared
}

func (r *reflector) workgroupMemory(entry spirv.EntryPoint, variables []spirv.Instruction) WorkgroupMemory {
	var w WorkgroupMemory
	if !specialize.HasWorkgroups(entry.Model) {
		return w
	}
	var (
		end, overlaid uint64
		specIDs       []uint32
	)
	for _, in := range variables {
		t := r.m.HeldType(in)
		v := SharedVariable{ID: in.Result(), Name: r.name(in.Result()), Shape: r.shape(t)}
		if s := r.structures[t.ID]; s != nil && r.has(t.ID, grammar.DecorationBlock) {
			v.Size, v.Overlay = s.size, true
			overlaid = max(overlaid, v.Size)
		} else {
			v.Size = r.layout.Size(t.ID, layout.Std430)
			end = layout.Add(layout.RoundUp(end, r.layout.Alignment(t.ID, layout.Std430)), v.Size)
		}
		w.Shared, specIDs = append(w.Shared, v), specialize.Union(specIDs, r.specIDs[t.ID])
	}
	w.MemorySize, w.MemorySpecIDs = doc.Some(layout.Add(end, overlaid)), doc.Some(specIDs)
	return w
}

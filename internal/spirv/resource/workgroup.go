package resource

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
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

func (r *reflector) workgroupMemory(entry spirv.EntryPoint, variables []spirv.Instruction) WorkgroupMemory {
	var w WorkgroupMemory
	if !specialize.HasWorkgroups(entry.Model) {
		return w
	}
	slices.SortFunc(variables, func(a, b spirv.Instruction) int { return cmp.Compare(a.Pos, b.Pos) })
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

// SpecConstant is a constant that the application can set.
type SpecConstant struct {
	ID      spirv.ID   `json:"id"`
	SpecID  uint32     `json:"spec_id"`
	Name    Name       `json:"name"`
	Type    string     `json:"type"`
	Size    uint64     `json:"size" doc:"In bytes, as VkSpecializationMapEntry takes it."`
	Default doc.Scalar `json:"default" doc:"A string for a 64-bit integer, and for inf, -inf and nan."`
	Value   doc.Scalar `json:"value" doc:"The default, unless --spec sets it."`
	Set     bool       `json:"set" doc:"--spec sets it."`
}

func (r *reflector) specConstants() []SpecConstant {
	all := make([]SpecConstant, len(r.constants.Parameters))
	for i, p := range r.constants.Parameters {
		t := p.Default.Type
		all[i] = SpecConstant{
			p.ID, p.SpecID, r.name(p.ID), cmp.Or(t.BasicName(), TypeUnknown), r.layout.Extent(t.ID),
			scalarOf(p.Default), scalarOf(p.Value), p.Set,
		}
	}
	return all
}

// scalarOf quotes what a JSON number cannot hold.
func scalarOf(v specialize.Value) doc.Scalar {
	f, isFloat := v.Float()
	isBare := v.Type.IsBool() || v.Type.IsInt() && v.Type.Width() <= 32 || isFloat && !math.IsNaN(f) && !math.IsInf(f, 0)
	return doc.Scalar{Text: v.String(), Bare: v.Known && isBare}
}

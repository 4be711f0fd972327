package resource

import (
	"cmp"
	"maps"
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// usage is how an entry point stands to a variable.
type usage struct{ accessed, listed bool }

func (r *reflector) usages(entry spirv.EntryPoint) map[spirv.ID]usage {
	reached := r.m.Variables().Reached(entry)
	usages := make(map[spirv.ID]usage, len(reached))
	for _, id := range reached {
		usages[id] = usage{accessed: true}
	}
	for _, id := range entry.Interface {
		if r.m.Def(id).Op().IsVariable() {
			usages[id] = usage{usages[id].accessed, true}
		}
	}
	return usages
}

// unusedResources returns the descriptors and push constants that no entry point uses.
func (r *reflector) unusedResources() []spirv.ID {
	used := make(map[spirv.ID]bool, len(r.m.Variables().All))
	var roots []spirv.FunctionIndex
	for _, entry := range r.m.EntryPoints {
		for _, id := range entry.Interface {
			used[id] = true
		}
		if f := r.m.Function(entry.Function); f != nil {
			roots = append(roots, f.Index)
		}
	}
	for _, f := range r.m.Calls().Edges.Search(roots).Preorder {
		for _, reference := range r.m.Variables().In(&r.m.Functions[f]) {
			used[reference.Variable] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.m.Variables().All), func(id spirv.ID) bool {
		return used[id] || !isResource(r.m.Def(id).StorageClass())
	})
}

func isResource(class grammar.StorageClass) bool {
	return class == grammar.StorageClassUniform || class == grammar.StorageClassUniformConstant ||
		class == grammar.StorageClassStorageBuffer || class == grammar.StorageClassPushConstant
}

var spareDescriptors spare.Pool[Descriptor]

func (r *reflector) entryPoint(entry spirv.EntryPoint, unused []spirv.ID) EntryPoint {
	e := EntryPoint{
		Name: entry.Name, Model: entry.Model.String(), Function: entry.Function,
		Workgroup: WorkgroupOf(r.constants, entry), Declared: entry, Modes: r.m.Modes(entry.Function),
	}
	usages, done := r.usages(entry), r.effects.of(entry)
	r.rowsLeft -= len(done)
	ids := slices.AppendSeq(slices.Clone(unused), maps.Keys(usages))
	slices.Sort(ids)
	const usualDescriptors = 24
	e.Descriptors = spareDescriptors.Make(r.m.Loans, min(len(ids), usualDescriptors))[:0]
	for _, id := range ids {
		r.rowsLeft--
		if r.rowsLeft < 0 {
			return e
		}
		in, how := r.m.Def(id), usages[id]
		v := Variable{ID: id, Accessed: how.accessed, Pos: in.Pos}
		switch class := in.StorageClass(); {
		case class == grammar.StorageClassInput && how.listed:
			e.Inputs = append(e.Inputs, r.interfaceVariable(v, entry.Model))
		case class == grammar.StorageClassOutput && how.listed:
			e.Outputs = append(e.Outputs, r.interfaceVariable(v, entry.Model))
		case class == grammar.StorageClassPushConstant:
			e.PushConstants = append(e.PushConstants, r.pushConstant(r.resource(v, how, done)))
		case isResource(class):
			if kind := r.descriptorType(in); kind != "" {
				e.Descriptors = append(e.Descriptors, r.descriptor(r.resource(v, how, done), kind))
			}
		}
	}
	slices.SortStableFunc(e.Descriptors, func(a, b Descriptor) int { return a.Compare(b.Slot) })
	slices.SortStableFunc(e.Inputs, compareInterfaces)
	slices.SortStableFunc(e.Outputs, compareInterfaces)
	e.WorkgroupMemory = r.workgroupMemory(entry, r.sharedVariables(usages))
	e.Pointees = r.pointees()
	e.Arguments = r.arguments(entry, done)
	return e
}

// compareNullLast orders numbers, with an absent one after all the others.
func compareNullLast(a, b doc.Maybe[uint64]) int {
	switch {
	case a.Present == b.Present:
		return cmp.Compare(a.Value, b.Value)
	case a.Present:
		return -1
	}
	return 1
}

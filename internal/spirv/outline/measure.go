package outline

import (
	"fmt"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/growth"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// Measure returns what a summary needs of a module. Beside an error it lacks the interface.
func Measure(m *analysis.Module) (growth.Side, error) {
	side := growth.Side{MaxLive: doc.Some(MaxLive(m))}
	entries, err := resource.Reflect(m, m.Constants(), m.EntryPoints)
	if err != nil {
		return side, err
	}
	var b interfaceBuilder
	for i := range entries {
		b.addEntryPoint(&entries[i])
	}
	b.addExports(m.Module)
	side.Interface = doc.Some(b.parts)
	return side, nil
}

// An interfaceBuilder keeps what an application has to match. That leaves out
// names, ids, built-ins and unused resources, which an optimizer is free to drop.
type interfaceBuilder struct {
	parts growth.Interface
	owner string
}

func (b *interfaceBuilder) add(name string, shape diff.Hash) {
	b.parts = append(b.parts, growth.Part{Owner: b.owner, Name: name, Shape: shape})
}

// hashOf takes the values that make a shape, as fmt.Sprintln spells them.
func hashOf(values string) diff.Hash { return diff.Hash(0).Text(values) }

func spoken(name string) string { return prose.Clip(prose.Demangle(name), spirv.MaxSpokenName) }

func (b *interfaceBuilder) addEntryPoint(e *resource.EntryPoint) {
	b.owner = fmt.Sprintf("entry point %s (%s)", spoken(e.Name), e.Model)
	b.add("", hashOf(e.Name))
	if e.Size.Present {
		b.add("workgroup size", hashOf(fmt.Sprintln(e.Size, e.SizeSpecIDs)))
	}
	accessed := map[resource.Slot]bool{}
	for _, d := range e.Descriptors {
		accessed[d.Slot] = accessed[d.Slot] || d.Accessed
	}
	for _, d := range e.Descriptors {
		isIdleAlias := accessed[d.Slot] && !d.Accessed
		if d.Used && !isIdleAlias {
			shape := withBlock(hashOf(fmt.Sprintln(d.DescriptorType, d.Count, d.Attachment, d.Image)), d.Block)
			b.add(fmt.Sprintf("set %d, binding %d", d.Set.Value, d.Binding.Value), shape)
		}
	}
	for _, p := range e.PushConstants {
		if p.Used {
			b.add("push constants", withBlock(0, p.Block))
		}
	}
	for i := range e.Pointees {
		b.add("buffer references", withBlock(0, &e.Pointees[i]))
	}
	for _, v := range e.Inputs {
		b.addSignal("input", hashOf(fmt.Sprintln(v.Index, v.ArrayedLength)), v.Signal)
	}
	for _, v := range e.Outputs {
		b.addSignal("output", hashOf(fmt.Sprintln(v.Index, v.ArrayedLength)), v.Signal)
	}
	for _, c := range e.SpecConstants {
		b.add(fmt.Sprintf("spec %d", c.SpecID), hashOf(fmt.Sprintln(c.Type, c.Default)))
	}
	for i, a := range e.Arguments {
		b.add(fmt.Sprintf("argument %d", i), hashOf(fmt.Sprintln(a.Type, a.AddressSpace)))
	}
}

func (b *interfaceBuilder) addSignal(direction string, outer diff.Hash, s resource.Signal) {
	shape := outer.Text(fmt.Sprintln(s.Type, s.Array, s.Component.Value))
	shape = shape.Text(fmt.Sprintln(s.Interpolation, s.Sampling, s.Patch, s.PerPrimitive))
	if s.Location.Present {
		b.add(fmt.Sprintf("%s location %d", direction, s.Location.Value), shape)
	}
	for _, member := range s.Members {
		b.addSignal(direction, shape, member)
	}
}

func withBlock(h diff.Hash, block *resource.Block) diff.Hash {
	if block == nil {
		return h
	}
	return withMembers(h.Add(block.Size), block.Members)
}

// withMembers recurses only as deep as package resource describes a block.
func withMembers(h diff.Hash, members []resource.Member) diff.Hash {
	h = h.Add(uint64(len(members)))
	for i := range members {
		m := &members[i]
		h = h.Text(fmt.Sprintln(m.Type, m.Array, m.Offset, m.ArrayStrides, m.MatrixStride, m.RowMajor))
		h = withMembers(h, m.Members)
	}
	return h
}

// addExports gives a library an interface: the names of its functions, which
// OpenCL C mangles with their parameters' types.
func (b *interfaceBuilder) addExports(m *spirv.Module) {
	for id, d := range m.Decorated(grammar.DecorationLinkageAttributes) {
		f := m.Function(id)
		if f == nil || d.Grouped || f.Linkage == grammar.LinkageTypeImport {
			continue
		}
		name := d.Text()
		b.owner = "export " + spoken(name)
		b.add("", hashOf(fmt.Sprintln(name, len(f.Parameters))))
	}
}

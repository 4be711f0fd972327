package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// ExtractEntryPoint leaves only one of the decoded module's entry points and
// what it needs. Its interface stays whole, since the stages next to it in a
// pipeline must match even the variables that it does not use.
func (m *Module) ExtractEntryPoint(entry spirv.EntryPoint) (Change, error) {
	_, source, err := m.function(entry.Function)
	if err != nil {
		return Change{}, fmt.Errorf("entry point %q: %w", entry.Name, err)
	}
	m.keepEntryPoint(entry)
	r := m.newReach()
	if specialize.HasWorkgroups(entry.Model) {
		r.need(m.workgroupSizes()...)
	}
	r.need(m.argumentTypes(entry.Name)...)
	r.trace()

	removed := r.discardRest(entry)
	summary := fmt.Sprintf("kept the %v entry point %s %v%s", entry.Model, entry.Name, source.ID, m.callees())
	return Change{Summary: summary, Removed: removed}, m.Commit()
}

// ExtractFunction leaves only one function and what it needs, as a library that
// exports it.
func (m *Module) ExtractFunction(id spirv.ID) (Change, error) {
	_, source, err := m.function(id)
	if err != nil {
		return Change{}, err
	}
	if source.IsDeclaration() {
		return Change{}, fmt.Errorf("%s is imported, and has no body to extract", describe(source))
	}
	m.keepEntryPoint(spirv.EntryPoint{})
	r := m.newReach()
	r.need(id)
	r.trace()

	removed := r.discardRest(spirv.EntryPoint{})
	summary := "kept " + describe(source) + m.callees()
	if !source.Linked {
		summary += ", and exported it as " + r.export(source)
	}
	return Change{Summary: summary, Removed: removed}, m.Commit()
}

func (m *Module) callees() string {
	if len(m.Functions) == 1 {
		return ""
	}
	return " with " + prose.Count(len(m.Functions)-1, "function") + " that it reaches"
}

// keepEntryPoint removes all other entry points, with their execution modes.
func (m *Module) keepEntryPoint(entry spirv.EntryPoint) {
	kept := m.decoded.At(entry.Pos).Words
	for _, c := range m.outside() {
		c.remove(func(in spirv.Instruction) bool {
			switch in.Op() {
			case grammar.OpEntryPoint, grammar.OpConditionalEntryPointINTEL, grammar.OpGraphEntryPointARM:
				return !slices.Equal(in.Words, kept)
			case grammar.OpExecutionMode, grammar.OpExecutionModeId:
				return in.EntryPoint() != entry.Function
			}
			return false
		})
	}
}

// workgroupSizes returns the constants that are the WorkgroupSize built-in. Such
// a constant overrides LocalSize whether or not any code uses it.
func (m *Module) workgroupSizes() []spirv.ID {
	var ids []spirv.ID
	for id, d := range m.decoded.Decorated(grammar.DecorationBuiltIn) {
		isSize := d.Member == spirv.Whole && grammar.BuiltIn(d.Value()) == grammar.BuiltInWorkgroupSize
		if isSize && !m.decoded.Def(id).Op().IsVariable() {
			ids = append(ids, id)
		}
	}
	return ids
}

const argumentTypesPrefix = "kernel_arg_type"

// argumentTypes returns the strings in which the LLVM translator passes on a
// kernel's argument types to the OpenCL runtime. No instruction uses them.
func (m *Module) argumentTypes(kernel string) []spirv.ID {
	var ids []spirv.ID
	for in := range m.Globals.All() {
		if in.Op() == grammar.OpString {
			kind, rest, _ := strings.Cut(in.Contents(), ".")
			if strings.HasPrefix(kind, argumentTypesPrefix) && strings.HasPrefix(rest, kernel+".") {
				ids = append(ids, in.Result())
			}
		}
	}
	return ids
}

// discardRest removes all that has not been reached, but for the remarks that
// still hold. It returns the ids of the functions that it removed.
func (r *reach) discardRest(entry spirv.EntryPoint) []spirv.ID {
	gone := r.newIDSet()
	removed := r.unreached(gone)
	for id, in := range r.owned {
		if in.Op().IsVariable() && !r.live.has(id) || r.describesOtherEntryPoint(in, entry) {
			gone.add(id)
		}
	}
	r.spread(gone)

	// What other remarks are for cannot be told, so they stay if they can.
	for id, in := range r.owned {
		isOther := r.isRemark(in) && !r.decoded.IsDebug(in) && !r.isClspv(in, grammar.ClspvArgumentInfo)
		if isOther && !gone.has(id) {
			r.need(id)
		}
	}
	r.trace()
	r.needOneSource()
	for id := range r.owned {
		if !r.live.has(id) {
			gone.add(id)
		}
	}
	r.sweep(gone)
	return removed
}

func (m *Module) describesOtherEntryPoint(in spirv.Instruction, entry spirv.EntryPoint) bool {
	if m.isClspv(in, grammar.ClspvKernel) {
		name := m.decoded.Def(m.decoded.ExtOperand(in, "Name"))
		fits := len(name.ContentsWords()) == 1+len(entry.Name)/4 // spares reading one long string many times
		return m.decoded.ExtOperand(in, "Kernel") != entry.Function || !fits || name.Contents() != entry.Name
	}
	return entry.Function == 0 && m.isDebug(in, grammar.DebugEntryPoint)
}

// needOneSource keeps the first OpSource if no other is left to name the
// language. An OpSource goes when no line refers to its file.
func (r *reach) needOneSource() {
	var first spirv.ID
	for in := range r.Globals.All() {
		if in.Op() != grammar.OpSource {
			continue
		}
		file := in.File()
		if file == 0 || r.live.has(file) {
			return
		}
		if first == 0 {
			first = file
		}
	}
	r.need(first)
	r.trace()
}

// export gives a function linkage, under its own name if that is fit and free.
func (r *reach) export(f *spirv.Function) string {
	name := f.Name
	if checkName(name) != nil || slices.ContainsFunc(r.linkedAs(name), r.live.has) {
		name = "function_" + strconv.FormatUint(uint64(f.ID), 10)
	}
	if !r.decoded.Has(grammar.CapabilityLinkage) {
		r.declare(Instruction(grammar.OpCapability, grammar.CapabilityLinkage))
	}
	r.declare(linkage(f.ID, name, grammar.LinkageTypeExport))
	return name
}

package builtins

import (
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// checkWorkgroupSize judges the one built-in that is a constant.
func (d *declared) checkWorkgroupSize() {
	def := d.Def(d.target)
	if d.member != spirv.Whole {
		if d.Env.IsVulkan() {
			d.report(builtInDeclaration, 4426).Say("%v must be a constant", d.name())
		}
		return
	}
	if def.Op().Class() != grammar.ClassConstantCreation {
		return
	}
	d.data = d.Type(def.Type())
	if d.Env.IsVulkan() && !ivec3.matches(d.Context, d.data) {
		d.reportType(ivec3.name, 4427)
		return
	}
	// A module has one size. More would each cost a pass over it.
	if !d.First(rule.WorkgroupSize, 0) {
		return
	}
	if def.Op() == grammar.OpConstantComposite {
		d.checkAxes(def.Constituents())
	}
	if d.Env.IsVulkan() {
		d.checkSizeUses()
	}
}

func (d *declared) checkAxes(axes []spirv.ID) {
	var size [3]uint64
	if len(axes) != len(size) {
		return
	}
	for i, id := range axes {
		if d.Def(id).Op() != grammar.OpConstant {
			return
		}
		size[i] = spirv.LiteralBits(d.Def(id).Literal())
	}
	report := func() *rule.Fault {
		return d.report(rule.WorkgroupSize, 0).Say("%v is %d × %d × %d", d.name(), size[0], size[1], size[2])
	}
	anyHas := func(mode grammar.ExecutionMode) bool {
		return slices.ContainsFunc(d.EntryPoints, func(entry spirv.EntryPoint) bool {
			_, has := findMode(d.Context, entry.Function, mode)
			return has
		})
	}
	switch {
	case slices.Contains(size[:], 0):
		report().Note("each axis must be at least 1")
	case (size[0]%2 != 0 || size[1]%2 != 0) && anyHas(grammar.ExecutionModeDerivativeGroupQuadsKHR):
		report().Note("DerivativeGroupQuadsKHR needs the first two to be even").
			VUID(rule.StandaloneVUID("DerivativeGroupQuadsKHR-10151"))
	case size[0]*size[1]*size[2]%4 != 0 && anyHas(grammar.ExecutionModeDerivativeGroupLinearKHR):
		report().Note("DerivativeGroupLinearKHR needs their product to be a multiple of 4").
			VUID(rule.StandaloneVUID("DerivativeGroupLinearKHR-10152"))
	}
}

func (d *declared) checkSizeUses() {
	lacksWorkgroups := func(entry spirv.EntryPoint) bool { return !workgroups.Allows(entry.Model) }
	if !slices.ContainsFunc(d.EntryPoints, lacksWorkgroups) {
		return
	}
	reached := d.GatherForEntryPoints([][]spirv.FunctionIndex{usersOf(d.Context, d.target)})
	for i, entry := range d.EntryPoints {
		if lacksWorkgroups(entry) && len(reached[entry.Function]) > 0 {
			d.report(builtInStage, 4425).About(entry.Function).
				Say("%v is used by %v", d.name(), rule.EntryName(&d.EntryPoints[i])).
				Note("it exists only in %s", prose.Series(workgroups.Names(), "and"))
			return
		}
	}
}

// usersOf returns the functions that refer to a constant, or to a declaration that is built on it.
func usersOf(c *rule.Context, constant spirv.ID) (users []spirv.FunctionIndex) {
	derived := map[spirv.ID]bool{constant: true}
	var uses []spirv.Use
	depends := func(in spirv.Instruction) bool {
		uses, _ = c.AppendUses(uses[:0], in)
		return slices.ContainsFunc(uses, func(u spirv.Use) bool { return derived[u.ID] })
	}
	for in := range c.Instructions(c.Preamble()) {
		if in.Result() != 0 && depends(in) {
			derived[in.Result()] = true
		}
	}
	for i := range c.Functions {
		for in := range c.Instructions(c.Functions[i].Span) {
			if depends(in) {
				users = append(users, c.Functions[i].Index)
				break
			}
		}
	}
	return users
}

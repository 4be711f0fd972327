package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/resource"
)

var builtInBlock = declare("builtin-block", finding.Error, "Two stages declare different blocks of built-ins.",
	`Between stages before the fragment stage, gl_PerVertex is matched as any other block
is. If one stage declares it anew with fewer members, the other must declare the same.`)

// builtInsOf returns the block of built-ins among some variables, and its members.
func builtInsOf(variables []resource.Interface) (block resource.Variable, builtIns []string) {
	for _, v := range variables {
		for _, m := range v.Members {
			if m.BuiltIn.Present {
				builtIns = append(builtIns, m.BuiltIn.Value)
			}
		}
		if builtIns != nil && !v.PerPrimitive {
			return v.Variable, builtIns
		}
		builtIns = nil
	}
	return block, nil
}

func (p *Pipeline) checkBuiltInBlocks(from, to *Stage) {
	_, written := builtInsOf(from.Outputs)
	block, read := builtInsOf(to.Inputs)
	if to.role() == fragment || written == nil || read == nil || slices.Equal(written, read) {
		return
	}
	p.report(builtInBlock, to, block, fmt.Sprintf("%s and %s differ in their blocks of built-ins", from.Model, to.Model),
		from.Model+" writes "+strings.Join(written, ", "), to.Model+" reads "+strings.Join(read, ", "))
}

var tessellationMode = declare("tessellation-mode", finding.Error,
	"The tessellation stages disagree on the domain or the patch size, or neither states it.",
	`The domain (Triangles, Quads or Isolines) and OutputVertices may each be stated by
either tessellation stage, or by both if they agree. GLSL puts the first in the
evaluation stage and the second in the control stage; HLSL may put both in both.`)

func tessellationOf(s *Stage) (domain, vertices string) {
	for _, mode := range s.Modes {
		switch mode.Mode {
		case grammar.ExecutionModeTriangles, grammar.ExecutionModeQuads, grammar.ExecutionModeIsolines:
			domain = mode.Mode.String()
		case grammar.ExecutionModeOutputVertices:
			if len(mode.Operands) > 0 {
				vertices = fmt.Sprint(mode.Operands[0])
			}
		}
	}
	return domain, vertices
}

func (p *Pipeline) checkTessellation(from, to *Stage) {
	check := func(what, a, b string) {
		switch {
		case a == "" && b == "":
			p.report(tessellationMode, to, resource.Variable{}, "neither tessellation stage states "+what)
		case a != "" && b != "" && a != b:
			p.report(tessellationMode, to, resource.Variable{},
				fmt.Sprintf("%s is %s in the control stage, but %s in the evaluation stage", what, a, b))
		}
	}
	fromDomain, fromVertices := tessellationOf(from)
	toDomain, toVertices := tessellationOf(to)
	check("the domain", fromDomain, toDomain)
	check("OutputVertices", fromVertices, toVertices)
}

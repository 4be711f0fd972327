package interfaces

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnModule(checkComponents) }

func checkComponents(c *rule.Context) {
	if !c.Env.IsVulkan() {
		return
	}
	for id, d := range c.Decorated(grammar.DecorationComponent) {
		t := c.HeldBy(c.Def(id))
		if d.Member != spirv.Whole {
			t = c.Type(id).Member(int(d.Member))
		}
		if why, vuid := componentFault(c, t, d.Value()); why != "" && t.Defined() {
			c.Report(locationInvalid, d.Pos, id).
				Say("%v, of type %v, is placed at component %d, but %s", c.PartName(id, d.Member), t, d.Value(), why).
				VUID(rule.StandaloneVUID(vuid))
		}
	}
}

// componentFault says why a type cannot start at some component, or returns "".
func componentFault(c *rule.Context, t spirv.Type, first uint32) (why, vuid string) {
	t = c.Layout().Innermost(t.ID)
	count, width := c.Layout().Components(t.ID), scalarOf(t).Width()
	fits := uint64(first)+count <= perLocation
	switch {
	case !isNumeric(t):
		return "only scalars and vectors have components", "Component-10583"
	case first >= perLocation:
		return "a location has only components 0 to 3", "Component-04920"
	case width == 64 && count > perLocation:
		return "takes more than one location", "Component-07703"
	case width == 64 && first%2 != 0:
		return "a 64-bit number starts at 0 or 2", "Component-04923"
	case width == 64 && !fits:
		return "would end past component 3", "Component-04922"
	case width >= 16 && !fits:
		return "would end past component 3", "Component-04921"
	}
	return "", ""
}

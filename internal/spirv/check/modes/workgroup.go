package modes

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func hasSizeBuiltIn(c *rule.Context) bool {
	for _, d := range c.Decorated(grammar.DecorationBuiltIn) {
		if d.Value() == uint32(grammar.BuiltInWorkgroupSize) && d.Member == spirv.Whole {
			return true
		}
	}
	return false
}

var workgroupStages = models{
	grammar.ExecutionModelGLCompute, grammar.ExecutionModelTaskEXT, grammar.ExecutionModelMeshEXT,
	grammar.ExecutionModelTaskNV, grammar.ExecutionModelMeshNV,
}

// workgroupSize is told whether any entry point has LocalSizeId, which
// spirv-val accepts for all.
func workgroupSize(c *rule.Context, s *shader, sizedByID bool) {
	mode := s.modes[grammar.ExecutionModeLocalSize]
	if byID := s.modes[grammar.ExecutionModeLocalSizeId]; byID.Pos > mode.Pos {
		mode = byID
	}
	if mode.Pos != 0 {
		if size, known := dimensions(c, mode); known {
			divide(c, s, mode.Pos, size)
		}
		return
	}
	excused := sizedByID || s.doubtful || s.has(grammar.ExecutionModeTileShadingRateQCOM)
	if c.Env.IsVulkan() && slices.Contains(workgroupStages, s.Model) && !excused && c.Whole() {
		c.Report(rule.ExecutionMode, s.Pos, s.Function).VUID("VUID-StandaloneSpirv-None-10685").
			Say("%v states no workgroup size", rule.EntryName(s.EntryPoint)).
			Note("give it the execution mode LocalSize or LocalSizeId")
	}
}

func dimensions(c *rule.Context, mode spirv.ExecutionMode) (size [3]uint64, known bool) {
	if len(mode.Operands) != len(size) {
		return size, false
	}
	for i, operand := range mode.Operands {
		size[i], known = uint64(operand), true
		if mode.Mode == grammar.ExecutionModeLocalSizeId {
			size[i], known = c.IntConstant(spirv.ID(operand))
		}
		if !known {
			break
		}
	}
	return size, known
}

func divide(c *rule.Context, s *shader, at spirv.Pos, size [3]uint64) {
	x, y, z := size[0], size[1], size[2]
	var vuid, note string
	switch {
	case x == 0 || y == 0 || z == 0:
		note = "each dimension must be at least 1"
	case s.has(grammar.ExecutionModeDerivativeGroupQuadsKHR) && (x%2 != 0 || y%2 != 0):
		vuid = "VUID-StandaloneSpirv-DerivativeGroupQuadsKHR-10151"
		note = "DerivativeGroupQuadsKHR needs the first two dimensions to be even"
	case s.has(grammar.ExecutionModeDerivativeGroupLinearKHR) && x*y*z%4 != 0:
		vuid = "VUID-StandaloneSpirv-DerivativeGroupLinearKHR-10152"
		note = "DerivativeGroupLinearKHR needs a multiple of 4 invocations"
	default:
		return
	}
	c.Report(rule.WorkgroupSize, at, s.Function).VUID(vuid).
		Say("%v has workgroups of %d × %d × %d", rule.EntryName(s.EntryPoint), x, y, z).Note("%s", note)
}

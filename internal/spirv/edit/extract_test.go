package edit

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

func extracted(t *testing.T, name string, entry int) *Module {
	t.Helper()
	m := open(t, name)
	done(t, m)(m.ExtractEntryPoint(m.decoded.EntryPoints[entry]))
	equal(t, "entry points", len(m.decoded.EntryPoints), 1)
	return m
}

func TestExtractKeepsOnlyWhatIsNeeded(t *testing.T) {
	m := extracted(t, "effect", 0)
	equal(t, "names, the unused interface among them", texts(m, grammar.OpName, 2), []string{"vertex", "unread"})
	equal(t, "strings", texts(m, grammar.OpString, 2), []string{"draw.hlsl"})
	equal(t, "sources", texts(m, grammar.OpSource, 4), []string{"first half"})
	equal(t, "their continuation", texts(m, grammar.OpSourceContinued, 1), []string{" and second half"})
	equal(t, "the variable's line", m.decoded.SourceAt(m.decoded.DefPos(named(t, m, "unread"))).String(), "draw.hlsl:2")
	equal(t, "lines", len(find(m, grammar.OpLine)), 2)
	for _, op := range []grammar.Op{
		grammar.OpExecutionMode, grammar.OpExecutionModeId, grammar.OpExtInstImport, grammar.OpExtInst,
		grammar.OpMemberName,
		grammar.OpDecorationGroup, grammar.OpTypeInt, grammar.OpConstant, grammar.OpSpecConstantComposite,
	} {
		equal(t, op.String(), find(m, op), nil)
	}
}

func TestExtractKeepsWhatNoCodeMentions(t *testing.T) {
	m := extracted(t, "effect", 2)
	equal(t, "functions", functionNames(m), []string{"half", "compute"})
	equal(t, "the workgroup size", decorations(m, named(t, m, "size")), []grammar.Decoration{grammar.DecorationBuiltIn})
	equal(t, "its specialization", len(find(m, grammar.OpSpecConstant)), 1)
	equal(t, "modes", len(find(m, grammar.OpExecutionModeId)), 1)
	equal(t, "the counter buffer", decorations(m, named(t, m, "counter")),
		[]grammar.Decoration{grammar.DecorationBinding, grammar.DecorationDescriptorSet})
	equal(t, "a value in a group", decorations(m, named(t, m, "halved")),
		[]grammar.Decoration{grammar.DecorationRelaxedPrecision, grammar.DecorationNoContraction})
	equal(t, "reflection", texts(m, grammar.OpString, 2), []string{"blur.hlsl", "fx::blur", "pixels"})
	equal(t, "sources", texts(m, grammar.OpSource, 4), []string{"blur source"})
	equal(t, "another's continuation", texts(m, grammar.OpSourceContinued, 1), nil)

	m = extracted(t, "effect", 3)
	equal(t, "reflection of the other name", texts(m, grammar.OpString, 2), []string{"blur.hlsl", "fx:Vertex"})
}

func TestExtractWithOpenCLDebugInfo(t *testing.T) {
	m := extracted(t, "kernels", 0)
	equal(t, "functions", functionNames(m), []string{"pointee", "walk"})
	equal(t, "strings", texts(m, grammar.OpString, 2),
		[]string{"kernels.cl", "walk", "inlined", "kernel_arg_type.walk.Node*,"})
	equal(t, "forward pointers", len(find(m, grammar.OpTypeForwardPointer)), 1)
	inlined := m.decoded.ExtOperand(findDebug(m, grammar.DebugFunction)[0], "Function")
	equal(t, "the inlined function", inlined, findDebug(m, grammar.DebugInfoNone)[0].Result())

	m = extracted(t, "kernels", 1)
	equal(t, "forward pointers", find(m, grammar.OpTypeForwardPointer), nil)
	described := m.decoded.ExtOperand(findDebug(m, grammar.DebugGlobalVariable)[0], "Variable")
	equal(t, "the described variable", described, named(t, m, "total"))
}

func TestExtractWithShaderDebugInfo(t *testing.T) {
	equal(t, "DebugEntryPoint", len(findDebug(extracted(t, "particles", 0), grammar.DebugEntryPoint)),
		len(findDebug(open(t, "particles"), grammar.DebugEntryPoint)))

	m := open(t, "particles")
	done(t, m)(m.ExtractFunction(named(t, m, "probe(i1;")))
	equal(t, "DebugFunction", len(findDebug(m, grammar.DebugFunction)), 1)
	equal(t, "DebugEntryPoint", findDebug(m, grammar.DebugEntryPoint), nil)
	equal(t, "DebugGlobalVariable", findDebug(m, grammar.DebugGlobalVariable), nil)
	equal(t, "source", m.decoded.SourceText(m.decoded.SourceIn(m.decoded.Functions[0].Span)), "Hit probe(int mode) {")
}

func TestExtractFunctionExportsIt(t *testing.T) {
	for _, c := range []struct {
		sample   string
		function int
		name     string
	}{
		{"spirv/glow", 0, "main"},
		{"spirv/awkward_names", 9, "function_90"}, // has no name
		{"spirv/awkward_names", 6, "function_60"}, // is not UTF-8
		{"kernels", 4, "shared"},                  // through a group
	} {
		m := open(t, c.sample)
		id := m.Functions[c.function].ID
		done(t, m)(m.ExtractFunction(id))
		f := m.decoded.Function(id)
		exports := m.linkedAs(c.name)
		if len(exports) != 1 || exports[0] != id || f.Linkage != grammar.LinkageTypeExport {
			t.Errorf("%s: %s is exported by %v", c.sample, c.name, exports)
		}
		if !m.decoded.Has(grammar.CapabilityLinkage) || len(m.decoded.EntryPoints)+len(m.decoded.Modes(id)) > 0 {
			t.Errorf("%s: the result is not a library", c.sample)
		}
	}
}

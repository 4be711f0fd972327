package pseudo

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// functionNames are the GLSL names of core instructions, where those say as much.
var functionNames = map[grammar.Op]string{
	grammar.OpImageSampleImplicitLod: "texture", grammar.OpImageSampleExplicitLod: "texture",
	grammar.OpImageSampleProjImplicitLod: "textureProj", grammar.OpImageSampleProjExplicitLod: "textureProj",
	grammar.OpImageFetch: "texelFetch", grammar.OpImageGather: "textureGather",
	grammar.OpImageRead: "imageLoad", grammar.OpImageWrite: "imageStore",
	grammar.OpImageQuerySizeLod: "textureSize", grammar.OpImageQuerySize: "imageSize",
	grammar.OpImageQueryLod: "textureQueryLod", grammar.OpImageQueryLevels: "textureQueryLevels",
	grammar.OpDPdx: "dFdx", grammar.OpDPdxFine: "dFdxFine", grammar.OpDPdxCoarse: "dFdxCoarse",
	grammar.OpDPdy: "dFdy", grammar.OpDPdyFine: "dFdyFine", grammar.OpDPdyCoarse: "dFdyCoarse",
	grammar.OpIsNan: "isnan", grammar.OpIsInf: "isinf", grammar.OpBitReverse: "bitfieldReverse",
	grammar.OpAtomicIAdd: "atomicAdd", grammar.OpAtomicISub: "atomicSub",
}

// call spells any instruction as a call, with all of its operands.
func (x *translator) call(in spirv.Instruction) *Expr {
	return x.node(Call, x.signOf(in.Type()), callName(in.Op()), x.arguments(in, 0, NoSign)...)
}

func callName(op grammar.Op) string {
	if !op.Known() {
		return op.String()
	}
	if name := functionNames[op]; name != "" {
		return name
	}
	return lowerFirst(strings.Replace(strings.TrimPrefix(op.String(), "Op"), "GroupNonUniform", "Subgroup", 1))
}

// arguments spells the operands from some word on, less the result and its type.
func (x *translator) arguments(in spirv.Instruction, from int, sign Sign) []*Expr {
	outer := len(x.open)
	x.open, _ = x.m.AppendOperands(x.open, in)
	operands := x.open[outer:]
	args := x.lists.take(len(operands))[:0]
	for _, o := range operands {
		word := in.Word(int(o.Start))
		switch category := o.Kind.Category(); {
		case o.Kind == grammar.KindIDResult, o.Kind == grammar.KindIDResultType, int(o.Start) < from:
		case o.Kind == grammar.KindIDScope:
			args = append(args, x.enumerant(spirv.ID(word), grammar.KindScope))
		case o.Kind == grammar.KindIDMemorySemantics:
			args = append(args, x.enumerant(spirv.ID(word), grammar.KindMemorySemantics))
		case category == grammar.CategoryID:
			args = append(args, x.operandAs(sign, spirv.ID(word)))
		case o.Kind == grammar.KindLiteralString:
			args = append(args, x.quoted(in.Words[o.Start:o.End]))
		case category == grammar.CategoryValueEnum, category == grammar.CategoryBitEnum:
			args = append(args, x.word(o.Kind.Format(word)))
		default:
			for _, word := range in.Words[o.Start:o.End] {
				args = append(args, x.small(word))
			}
		}
	}
	x.open = x.open[:outer]
	return args
}

// enumerant names a scope or a mask of semantics, if it is a constant.
func (x *translator) enumerant(id spirv.ID, kind grammar.Kind) *Expr {
	e := x.operand(id)
	if n, ok := x.m.IntConstant(id); ok && e.Kind == Integer {
		return x.word(kind.Format(uint32(n)))
	}
	return e
}

func (x *translator) word(text string) *Expr { return x.leaf(Literal, NoSign, text, 0) }

func (x *translator) quoted(words []uint32) *Expr {
	text := string(spirv.AppendText(nil, words[:min(len(words), maxLine)]))
	return x.leaf(Quoted, NoSign, strconv.Quote(prose.Clip(text, maxLine)), 0)
}

// barrier spells the one barrier that GLSL's barrier() stands for in a compute shader.
func (x *translator) barrier(in spirv.Instruction) *Expr {
	args := x.arguments(in, 0, NoSign)
	if args[0].Text == "Workgroup" && args[1].Text == "Workgroup" && args[2].Text == "AcquireRelease|WorkgroupMemory" {
		return x.node(Call, NoSign, "barrier")
	}
	return nil
}

// glslNames are those of GLSL.std.450 that are more than a change of case.
var glslNames = map[string]string{
	"InverseSqrt": "inversesqrt", "MatrixInverse": "inverse", "SmoothStep": "smoothstep", "Atan2": "atan",
	"FaceForward": "faceforward", "FindILsb": "findLSB", "FindSMsb": "findMSB", "FindUMsb": "findMSB",
	"FAbs": "abs", "SAbs": "abs", "FSign": "sign", "SSign": "sign", "FMix": "mix",
	"FMin": "min", "UMin": "min", "SMin": "min", "FMax": "max", "UMax": "max", "SMax": "max",
	"FClamp": "clamp", "UClamp": "clamp", "SClamp": "clamp", "NMin": "nmin", "NMax": "nmax", "NClamp": "nclamp",
}

func (x *translator) extended(in spirv.Instruction) *Expr {
	const firstArgument = 5 // the word
	set, number, _ := x.m.ExtInst(in)
	known := set.Instruction(number)
	if known == nil {
		name := x.quoted(x.m.Def(in.Set()).NameWords())
		args := append([]*Expr{name, x.small(number)}, x.arguments(in, firstArgument, NoSign)...)
		return x.node(Call, x.signOf(in.Type()), "extInst", args...)
	}
	name, sign := extendedName(set, known.Name)
	result := x.signOf(in.Type())
	if sign != NoSign && sign != result {
		result = Mixed
	}
	args := x.arguments(in, firstArgument, sign)
	if sign != NoSign && len(args) > 0 && (len(args) == 1 || args[1].Sign == Either) {
		args[0] = x.typedAs(sign, args[0])
	}
	return x.node(Call, result, name, args...)
}

// extendedName also returns the sign that the instruction's own name gave its operands.
func extendedName(set grammar.ExtSet, name string) (string, Sign) {
	switch set {
	case grammar.ExtGLSL:
		sign := NoSign
		switch name {
		case "SAbs", "SSign", "SMin", "SMax", "SClamp", "FindSMsb":
			sign = Signed
		case "UMin", "UMax", "UClamp", "FindUMsb":
			sign = Unsigned
		}
		return cmp.Or(glslNames[name], lowerFirst(name)), sign
	case grammar.ExtOpenCL:
		if stem, ok := strings.CutPrefix(name, "s_"); ok {
			return stem, Signed
		}
		if stem, ok := strings.CutPrefix(name, "u_"); ok {
			return stem, Unsigned
		}
	}
	return lowerFirst(name), NoSign
}

package debuginfo

import (
	"cmp"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// unjudged is for an operand that may name anything.
const unjudged = ^kind(0)

// What an operand must be follows from its name in the grammar. One that is not
// listed is a number.
var (
	debugOperands = map[string]kind{
		"Name": text, "Linkage Name": text, "File": text, "Text": text, "Identifier": text, "Path": text,
		"Compiler Signature": text, "Command-line Arguments": text,
		"Size": constant, "Offset": constant, "Value": constant,
		"Source": source, "Parent": scope, "Scope": scope, "Compilation Unit": unit,
		"Inlined": inlinedAt, "Inlined At": inlinedAt,
		"Type": anyType | templateParameter, "Base Type": anyType, "Actual Type": anyType,
		"Return Type": anyType | templateParameter | void, "Parameter Types": anyType | templateParameter,
		"Underlying Type": anyType | none, "Component Type": basicType, "Vector Type": vectorType,
		"Component Counts": wideConstant | wideSpecConstant | localVariable | globalVariable,
		"Members":          member | debugFunction | inheritance, "Child": compositeType,
		"Target": compositeType | debugFunction, "Parameters": templateParameter,
		"Declaration": declaration, "Static Member Declaration": member,
		"Entry Point": debugFunction, "Definition": function,
		"Local Variable": localVariable, "Expression": expression,
		"Rows": number | specNumber, "Columns": number | specNumber, "Use": number | specNumber,
		"Tag": unjudged, "Column Major": unjudged,
	}
	reflectionOperands = map[string]kind{
		"Kernel": kernel, "Decl": kernel, "ArgInfo": argumentInfo,
		"Name": text, "Type Name": text, "Attributes": text, "Data": text, "FormatString": text,
	}
)

// exceptions are the operands that differ from others of their name, by
// instruction. An empty list says that no operand is judged.
var exceptions = map[string]map[string]kind{
	"DebugTypeVector":               {"Base Type": basicType},
	"DebugTypedef":                  {"Base Type": basicType},
	"DebugTypeComposite":            {"Size": constant | none},
	"DebugTypeEnum":                 {"Size": intConstant},
	"DebugTypeMember":               {"Parent": compositeType},
	"DebugTypeInheritance":          {"Parent": compositeType},
	"DebugTypeTemplateParameter":    {"Value": constant | none},
	"DebugTypeVectorIdEXT":          {"Component Count": number | specNumber},
	"DebugTypeCooperativeMatrixKHR": {"Scope": number | specNumber},
	"DebugGlobalVariable":           {"Type": anyType, "Variable": variable | anyConstant | none, "Flags": unjudged},
	"DebugFunctionDeclaration":      {"Type": functionType},
	"DebugFunction":                 {"Type": functionType, "Function": function | none},
	"DebugFunctionDefinition":       {"Function": debugFunction},
	"DebugDeclare":                  {"Variable": variable | parameter, "Indexes": integer},
	"DebugValue":                    {"Value": unjudged, "Indexes": intConstant | localVariable | globalVariable},
	"DebugExpression":               {"Operands ...": operation},
	"Kernel":                        {"Kernel": function},

	// spirv-val takes any operands for these.
	"DebugTypePtrToMember": {}, "DebugTypeTemplateTemplateParameter": {}, "DebugTypeTemplateParameterPack": {},
	"DebugLexicalBlockDiscriminator": {}, "DebugInlinedVariable": {}, "DebugImportedEntity": {},
	"DebugMacroDef": {}, "DebugMacroUndef": {}, "DebugModuleINTEL": {},
	"NormalizedSamplerMaskPushConstant": {}, "WorkgroupVariableSize": {},
}

// signature is what an instruction's operands must be.
type signature struct {
	*grammar.Instruction
	fixed    []kind
	repeated []kind // in turn, after the fixed ones
	source   int    // the index of a Source that a Line and a Column follow, or -1
}

// signatures holds those of each set, by number.
var signatures = [...]func() []signature{
	grammar.ExtShaderDebugInfo: resolveOnce(grammar.ExtShaderDebugInfo, debugOperands),
	grammar.ExtOpenCLDebugInfo: resolveOnce(grammar.ExtOpenCLDebugInfo, debugOperands),
	grammar.ExtClspvReflection: resolveOnce(grammar.ExtClspvReflection, reflectionOperands),
}

func resolveOnce(set grammar.ExtSet, byName map[string]kind) func() []signature {
	return sync.OnceValue(func() []signature {
		all := make([]signature, len(debugKinds)) // no set has higher numbers
		for n := range all {
			if known := set.Instruction(uint32(n)); known != nil {
				all[n] = resolve(known, byName)
			}
		}
		return all
	})
}

func resolve(known *grammar.Instruction, byName map[string]kind) signature {
	s := signature{Instruction: known, source: -1}
	own, listed := exceptions[known.Name]
	if listed && len(own) == 0 {
		return s
	}
	for i, o := range known.Operands {
		want := cmp.Or(own[o.Name], byName[o.Name], number)
		switch {
		case o.Kind == grammar.KindPairIDRefIDRef: // the enumerators of DebugTypeEnum
			s.repeated = []kind{constant, text}
		case !o.Kind.IsID():
			s.fixed = append(s.fixed, unjudged)
		case o.Quantity == grammar.Repeated:
			s.repeated = []kind{want}
		default:
			s.fixed = append(s.fixed, want)
		}
		if o.Name == "Column" {
			s.source = i - 2
		}
	}
	return s
}

func (s *signature) operand(i int) kind {
	switch {
	case i < len(s.fixed):
		return s.fixed[i]
	case len(s.repeated) > 0:
		return s.repeated[(i-len(s.fixed))%len(s.repeated)]
	}
	return unjudged
}

// described is an instruction of a set that has signatures.
type described struct {
	spirv.Instruction
	set       grammar.ExtSet
	signature *signature
}

func (d described) String() string { return d.signature.Name + " " + d.Result().String() }

func describe(c *rule.Context, in spirv.Instruction, set grammar.ExtSet) {
	all, n := signatures[set](), in.Number()
	if n >= uint32(len(all)) || all[n].Instruction == nil {
		return
	}
	d := described{in, set, &all[n]}
	if typ := c.Type(in.Type()); !typ.IsVoid() && typ.Op().IsType() {
		c.Report(debugOperand, in.Pos, in.Result()).Say("%v has the result type %v, not void", d, c.TypeName(typ.ID))
		return
	}
	for i, id := range in.Arguments() {
		want := d.signature.operand(i)
		if want == unjudged {
			continue
		}
		def := c.Def(id)
		if def.Pos == 0 || !def.Op().Known() {
			return
		}
		if kindOf(c, in, def)&want == 0 {
			d.badOperand(c, i, id).Note("it must be %v", want)
			return
		}
	}
	if set == grammar.ExtClspvReflection {
		reflection(c, d)
	} else {
		debugValues(c, d)
	}
}

func (d described) badOperand(c *rule.Context, i int, id spirv.ID) *rule.Fault {
	def, operands := c.Def(id), d.signature.Operands
	what := rule.Phrase("an %v", def.Op())
	if set, n, _ := c.ExtInst(def); set.Instruction(n) != nil {
		what = rule.Phrase("a %s", set.Instruction(n).Name)
	} else if def.Op().IsConstant() {
		what = rule.Phrase("an %v of type %v", def.Op(), c.TypeName(def.Type()))
	}
	return c.Report(debugOperand, d.Pos, d.Result(), id).
		Say("the operand %s of %v is %v, %v", operands[min(i, len(operands)-1)].Name, d, id, what)
}

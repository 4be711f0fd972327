package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// renamed gives the operands whose name in the grammar is no name for a method,
// or misleads. A key is a name, or an opcode and a name.
var renamed = map[string]string{
	"OpMemberName.Type":                 "Target",
	"Structure Type":                    "Target",
	"Struct Type":                       "Target",
	"OpTypePointer.Type":                "Pointee",
	"Type":                              "TypeOperand",
	"Offset":                            "OffsetOperand",
	"Dim":                               "Dimensions",
	"OpTypeVectorIdEXT.Component Count": "ComponentCountID",
	"OpFunctionCall.Function":           "Callee",
	"Instruction":                       "Number",
	"Execution":                         "ExecutionScope",
	"Memory":                            "MemoryScope",
	"String":                            "Contents",
	"OpSource.Source":                   "SourceText",
	"Continued Source":                  "SourceText",
	"OpConstant.Value":                  "Literal",
	"OpSpecConstant.Value":              "Literal",
	"OpSwitch.Target":                   "Cases",
	"OpGroupMemberDecorate.Targets":     "MemberTargets",

	"The name of the opaque type.":            "Name",
	"Operand 1, Operand 2, ...":               "Arguments",
	"Argument 0, Argument 1, ...":             "Arguments",
	"Member 0 type, member 1 type, ...":       "MemberTypes",
	"Parameter 0 Type, Parameter 1 Type, ...": "ParameterTypes",
	"Variable, Parent, ...":                   "Incoming",
}

// vendors matches the opcodes whose operands get no names: there are hundreds,
// and nothing but the grammar applies to them.
var vendors = regexp.MustCompile(`(INTEL|ALTERA|QCOM|AMDX)$`)

// accessor is a method of Instruction for the operands of one name and type.
type accessor struct {
	name string
	reading
	opcodes map[int][]string // by the word at which the operand stands
}

// reading says how an operand's words become a Go value.
type reading struct {
	goType string
	// expression has %s for the operand's word. The suffix sets the method apart
	// from one for an id of the same name.
	expression, suffix string
}

var (
	readID     = reading{"ID", "in.ID(%s)", ""}
	readIDs    = reading{"[]ID", "asIDs(in.From(%s))", "IDs"}
	readNumber = reading{"uint32", "in.Word(%s)", "Literal"}
	readWords  = reading{"[]uint32", "in.From(%s)", "Literals"}
	readText   = reading{"string", "in.Text(%s)", "Text"}
)

// writeAccessors writes a method for each name of an operand. Operands that
// follow one of varying length have no fixed word, and get none.
func writeAccessors(s *source, h *headers) {
	s.line("import \"github.com/binspect/binspect/internal/spirv/grammar\"")
	accessors := findAccessors(h.core)
	for _, name := range slices.Sorted(maps.Keys(accessors)) {
		sameName := accessors[name]
		for _, a := range sameName {
			if len(sameName) > 1 && a != plainest(sameName) {
				a.name += a.suffix
			}
			writeAccessor(s, a)
		}
	}
}

// plainest picks, among accessors of one name, the one that keeps the name.
func plainest(sameName []*accessor) *accessor {
	for _, r := range []reading{readID, readIDs} {
		if i := slices.IndexFunc(sameName, func(a *accessor) bool { return a.reading == r }); i >= 0 {
			return sameName[i]
		}
	}
	return sameName[0]
}

func findAccessors(core grammarFile) map[string][]*accessor {
	accessors := map[string][]*accessor{}
	add := func(name string, r reading, opcode string, word int) {
		i := slices.IndexFunc(accessors[name], func(a *accessor) bool { return a.goType == r.goType })
		if i < 0 {
			i = len(accessors[name])
			accessors[name] = append(accessors[name], &accessor{name, r, map[int][]string{}})
		}
		a := accessors[name][i]
		a.opcodes[word] = append(a.opcodes[word], "grammar."+opcode)
	}
	for _, in := range core.Instructions {
		if vendors.MatchString(in.Name) {
			continue
		}
		for i, o := range in.Operands {
			if strings.HasPrefix(o.Kind, "IdResult") {
				continue
			}
			name, word, k := methodName(in.Name, o), i+1, core.kind(o.Kind)
			add(name, readingOf(o, k), in.Name, word)
			if o.Kind == "LiteralString" {
				add(name+"Words", readWords, in.Name, word)
				break
			}
			if k.hasParameters() || o.Kind == "LiteralSpecConstantOpInteger" {
				add(name+"Parameters", readWords, in.Name, word+1)
				break
			}
		}
	}
	return accessors
}

func (g grammarFile) kind(name string) kind {
	return g.Kinds[slices.IndexFunc(g.Kinds, func(k kind) bool { return k.Name == name })]
}

func (k kind) hasParameters() bool {
	return slices.ContainsFunc(k.Enumerants, func(e enumerant) bool { return len(e.Parameters) > 0 })
}

func readingOf(o operand, k kind) reading {
	switch {
	case k.Category == "Id" && o.Quantifier == "*", o.Kind == "PairIdRefIdRef":
		return readIDs
	case k.Category == "Id":
		return readID
	case o.Quantifier == "*", o.Kind == "LiteralContextDependentNumber":
		return readWords
	case o.Kind == "LiteralString":
		return readText
	case len(k.Enumerants) > 0:
		return reading{"grammar." + k.Name, "grammar." + k.Name + "(in.Word(%s))", "As" + k.Name}
	}
	return readNumber
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]+`)

func methodName(opcode string, o operand) string {
	name := strings.Join(strings.Fields(o.Name), " ")
	for _, key := range []string{opcode + "." + name, name} {
		if better, ok := renamed[key]; ok {
			return better
		}
	}
	if name == "" {
		return o.Kind
	}
	var joined strings.Builder
	for _, word := range strings.Fields(notAlphanumeric.ReplaceAllString(strings.ReplaceAll(name, "~", ""), " ")) {
		joined.WriteString(goName(word))
	}
	return joined.String()
}

func writeAccessor(s *source, a *accessor) {
	words := slices.Sorted(maps.Keys(a.opcodes))
	example := strings.TrimPrefix(a.opcodes[words[0]][0], "grammar.")
	s.line("\n// %s reads the operand of that name, as in %s.", a.name, example)
	s.line("func (in Instruction) %s() %s {\nword := noWord\nswitch in.Op() {", a.name, a.goType)
	for _, word := range words {
		var lines []string
		for few := range slices.Chunk(a.opcodes[word], 3) {
			lines = append(lines, strings.Join(few, ", "))
		}
		s.line("case %s:\nword = %d", strings.Join(lines, ",\n"), word)
	}
	s.line("}\nreturn "+a.expression+"\n}", "word")
}

// Package spirv decodes a SPIR-V module into what its bytes say: instructions
// with named operands, ids and their uses, sections, types, constants,
// decorations, functions, blocks and source lines.
//
// Broken modules are everyday input, so the model assumes nothing that only a
// validator would establish. Operands that are missing read as 0, and ids that
// are not defined lead to the zero Instruction. A Module is not changed after
// Decode and may be read from many goroutines.
package spirv

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Magic is the first word of a module.
const Magic = 0x07230203

// HeaderWords is the length of the header, and so the Pos of the first instruction.
const HeaderWords = 5

// Module is a decoded module.
type Module struct {
	Header
	Words   []uint32 // the header and all whole instructions, in host order
	Size    int      // of the input, in bytes
	Padding int      // zero bytes that follow the last instruction
	Damage  *Error   // what stopped the decoding, or nil
	// Loans is for the tables of the module and of its analyses. It may be nil.
	Loans *spare.Loans

	Capabilities []grammar.Capability // as declared; see also Has
	Extensions   []string
	Addressing   grammar.AddressingModel
	Memory       grammar.MemoryModel
	MemoryPos    Pos // of OpMemoryModel; 0 if there is none
	EntryPoints  []EntryPoint
	Functions    []Function

	// Redefinitions are the instructions whose result id was already taken.
	// Look-ups by id find the first definition.
	Redefinitions []Pos

	declared
	enabled  []grammar.Capability
	modes    map[ID][]ExecutionMode
	imports  map[ID]grammar.ExtSet
	blocks   []Block // of all functions
	ids      idTable
	names    lazy.Value[map[ID]Pos]
	namePos  []Pos
	hasLines bool
	lines    lineTable
	text     map[textKey]string
	asides   map[textKey]string // the comments and directives among that text

	annotations  []Pos
	declarations []Pos
	typeCount    int
	calls        []Pos
	decorations  lazy.Value[[]attachment]
	memberNames  lazy.Value[map[memberKey]Pos]

	linesOnce, textOnce sync.Once
}

// Header is the first five words of a module.
type Header struct {
	BigEndian bool
	Version   grammar.Version
	Generator Generator
	Bound     uint32 // as claimed: nothing is sized by it
	Schema    uint32
}

// Generator is a header's generator word.
type Generator uint32

// Name returns the vendor and tool, or "Unknown(N)" if they are not registered.
func (g Generator) Name() string {
	if known, ok := grammar.LookupGenerator(uint16(g >> 16)); ok {
		return known.String()
	}
	return "Unknown(" + strconv.Itoa(int(g>>16)) + ")"
}

// Version returns the tool's own version number.
func (g Generator) Version() int { return int(uint16(g)) }

// EntryPoint is an OpEntryPoint.
type EntryPoint struct {
	Pos       Pos
	Model     grammar.ExecutionModel
	Function  ID
	Name      string
	Interface []ID
}

// ExecutionMode is an OpExecutionMode or OpExecutionModeId.
type ExecutionMode struct {
	Pos      Pos
	Mode     grammar.ExecutionMode
	Operands []uint32
}

// Modes returns the execution modes of a function. All the entry points that
// name the function share them.
func (m *Module) Modes(function ID) []ExecutionMode { return m.modes[function] }

// Has reports whether a known capability is declared, or implied by one that is.
func (m *Module) Has(c grammar.Capability) bool { return slices.Contains(m.enabled, c) }

// IsShader reports whether the rules of structured control flow apply.
func (m *Module) IsShader() bool { return m.Has(grammar.CapabilityShader) }

// enable recurses only as deep as the grammar's chains of implication.
func (m *Module) enable(c grammar.Capability) {
	known := grammar.KindCapability.Enumerant(uint32(c))
	if known == nil || m.Has(c) {
		return
	}
	m.enabled = append(m.enabled, c)
	for _, implied := range known.Requires.Capabilities {
		m.enable(implied)
	}
}

// ExtSet returns the set that an OpExtInstImport brought in.
func (m *Module) ExtSet(id ID) grammar.ExtSet { return m.imports[id] }

// Imports yields the id and the set of each OpExtInstImport, in no order.
func (m *Module) Imports() iter.Seq2[ID, grammar.ExtSet] { return maps.All(m.imports) }

// ExtInst returns the set and the number of an extended instruction. For a
// core instruction ok is false.
func (m *Module) ExtInst(in Instruction) (set grammar.ExtSet, number uint32, ok bool) {
	if op := in.Op(); op != grammar.OpExtInst && op != grammar.OpExtInstWithForwardRefsKHR {
		return grammar.ExtUnknown, 0, false
	}
	return m.imports[in.Set()], in.Number(), true
}

// ExtOperand returns an operand of an extended instruction by the name that the
// grammar of its set gives it, or 0 if it has none such.
func (m *Module) ExtOperand(in Instruction, name string) ID {
	set, number, _ := m.ExtInst(in)
	known, arguments := set.Instruction(number), in.Arguments()
	if known == nil {
		return 0
	}
	i := slices.IndexFunc(known.Operands, func(o grammar.Operand) bool { return o.Name == name })
	if i < 0 || i >= len(arguments) {
		return 0
	}
	return arguments[i]
}

// IsDebug reports whether an instruction only describes the source: names,
// strings, lines, source text, and the three debug-info sets.
func (m *Module) IsDebug(in Instruction) bool {
	switch in.Op().Class() {
	case grammar.ClassDebug:
		return true
	case grammar.ClassExtension:
		set, _, _ := m.ExtInst(in)
		return set.IsDebugInfo()
	}
	return false
}

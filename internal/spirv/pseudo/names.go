package pseudo

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// scopedName is a name in a function, or in the module if that is nil.
type scopedName struct {
	function *spirv.Function
	name     string
}

// offer is a name that an id would like to have.
type offer struct {
	id   spirv.ID
	name string
}

// findNames gives each id the first name that is offered for it. No two ids that
// one function can see get the same: the later has its id added.
func (s *Speller) findNames() {
	s.names, s.taken, s.debugNames = map[spirv.ID]string{}, map[scopedName]bool{}, map[spirv.ID]string{}
	offers := s.offers()
	var clashes []offer
	for _, local := range []bool{false, true} {
		for _, o := range offers {
			scope := s.scopeOf(o.id)
			if _, named := s.names[o.id]; named || (scope != nil) != local {
				continue
			}
			name := identifier(o.name)
			if name == "" {
				continue
			}
			s.names[o.id] = name
			if len(name) >= maxName || isReserved(name) || s.unused(scope, name) != name {
				clashes = append(clashes, offer{o.id, name})
			} else {
				s.taken[scopedName{scope, name}] = true
			}
		}
	}
	for _, o := range clashes {
		s.names[o.id] = s.unused(s.scopeOf(o.id), numbered(o.name, o.id))
	}
	for _, o := range clashes {
		s.taken[scopedName{s.scopeOf(o.id), s.names[o.id]}] = true
	}
}

func numbered(name string, id spirv.ID) string { return withNumber(name+"_", id) }

func withNumber(prefix string, id spirv.ID) string {
	return string(doc.AppendDecimal(append(make([]byte, 0, 2*maxName), prefix...), uint32(id)))
}

func (s *Speller) scopeOf(id spirv.ID) *spirv.Function {
	if f, _ := s.m.Owner(id); f != nil && f.ID != id {
		return f
	}
	return nil
}

func (s *Speller) unused(scope *spirv.Function, name string) string {
	for s.taken[scopedName{nil, name}] || s.taken[scopedName{scope, name}] {
		name += "_"
	}
	return name
}

// offers lists names from the best source to the worst. Functions are left for later.
func (s *Speller) offers() []offer {
	var offers, fallbacks []offer
	m := s.m
	for id, d := range m.Decorated(grammar.DecorationBuiltIn) {
		if d.Member == spirv.Whole {
			offers = append(offers, offer{id, s.builtInName(d)})
		}
	}
	var structures []offer // last, so that a block without a name can have that of its type
	for span := range m.OutsideFunctions() {
		for in := range m.Instructions(span) {
			switch op := in.Op(); {
			case op == grammar.OpName && m.Def(in.Target()).Op() == grammar.OpTypeStruct:
				structures = append(structures, offer{in.Target(), in.Name()})
			case op == grammar.OpName && m.Def(in.Target()).Op() != grammar.OpFunction:
				offers = append(offers, offer{in.Target(), in.Name()})
			case op.IsVariable():
				fallbacks = append(fallbacks, offer{in.Result(), s.describeVariable(in)})
			}
		}
	}
	for id, d := range m.Decorated(grammar.DecorationSpecId) {
		fallbacks = append(fallbacks, offer{id, fmt.Sprint("spec", d.Value())})
	}
	return append(append(s.appendDebugNames(offers), fallbacks...), structures...)
}

// nameMembers gives no two members of a structure the same name.
func (s *Speller) nameMembers(t spirv.Type) []string {
	names, taken := make([]string, len(t.MemberTypes())), map[string]bool{}
	for i := range names {
		names[i] = identifier(s.m.MemberName(t.ID, spirv.Member(i)))
		if d, ok := s.m.MemberDecoration(t.ID, spirv.Member(i), grammar.DecorationBuiltIn); ok {
			names[i] = s.builtInName(d)
		}
		if names[i] == "" {
			taken[unnamedMember(uint32(i))] = true
		}
	}
	for i := range names {
		for taken[names[i]] {
			names[i] += "_" + strconv.Itoa(i)
		}
		taken[names[i]] = names[i] != ""
	}
	return names
}

func unnamedMember(index uint32) string { return "m" + strconv.FormatUint(uint64(index), 10) }

// givenMemberName returns "" for a member that has no name.
func (s *Speller) givenMemberName(structure spirv.ID, index uint32) string {
	if names := s.members[structure]; uint64(index) < uint64(len(names)) {
		return names[index]
	}
	return ""
}

func (s *Speller) memberName(structure spirv.ID, index uint32) string {
	return cmp.Or(s.givenMemberName(structure, index), unnamedMember(index))
}

// describeVariable names a module's variable by how the pipeline knows it.
func (s *Speller) describeVariable(in spirv.Instruction) string {
	m, id, class := s.m, in.Result(), in.StorageClass()
	if d, ok := m.Decoration(id, grammar.DecorationLinkageAttributes); ok && !d.Grouped {
		return d.Text()
	}
	if block := s.stored(in); m.Def(block).Op() == grammar.OpTypeStruct && m.IsBlock(block) && m.Name(block) != "" {
		return m.Name(block)
	}
	if binding, ok := m.Decoration(id, grammar.DecorationBinding); ok {
		set, _ := m.Decoration(id, grammar.DecorationDescriptorSet)
		return fmt.Sprintf("set%d_binding%d", set.Value(), binding.Value())
	}
	storage := strings.TrimSpace(s.storageWord(class))
	if location, ok := m.Decoration(id, grammar.DecorationLocation); ok {
		return fmt.Sprintf("%s_location%d", storage, location.Value())
	}
	if class == grammar.StorageClassPushConstant {
		return "push"
	}
	return fmt.Sprintf("%s_%d", cmp.Or(storage, "variable"), id)
}

// appendDebugNames reads the three sets of debug information.
func (s *Speller) appendDebugNames(offers []offer) []offer {
	m := s.m
	if !m.ImportsDebugInfo() {
		return offers
	}
	add := func(id spirv.ID, description spirv.Instruction) {
		words := m.Def(m.ExtOperand(description, "Name")).ContentsWords()
		name := string(spirv.AppendText(nil, words[:min(len(words), maxName)]))
		switch def := m.Def(id); {
		case def.Op() == grammar.OpFunction:
			s.debugNames[id] = cmp.Or(s.debugNames[id], name)
		case def.Type() != 0:
			offers = append(offers, offer{id, name})
		}
	}
	for in := range m.Instructions(m.All()) {
		set, number, _ := m.ExtInst(in)
		if !set.IsDebugInfo() {
			continue
		}
		switch number {
		case grammar.DebugGlobalVariable:
			add(m.ExtOperand(in, "Variable"), in)
		case grammar.DebugFunction:
			add(m.ExtOperand(in, "Function"), in)
		case grammar.DebugFunctionDefinition:
			add(m.ExtOperand(in, "Definition"), m.Def(m.ExtOperand(in, "Function")))
		case grammar.DebugDeclare:
			add(m.ExtOperand(in, "Variable"), m.Def(m.ExtOperand(in, "Local Variable")))
		case grammar.DebugValue:
			if value := m.ExtOperand(in, "Value"); s.scopeOf(value) != nil && m.ExtOperand(in, "Indexes") == 0 {
				add(value, m.Def(m.ExtOperand(in, "Local Variable")))
			}
		}
	}
	return offers
}

// loadedName returns the name of the variable or the member that a load reads,
// so that the value can be called "width_34". It is "" if there is none.
func (s *Speller) loadedName(load spirv.Instruction) string {
	pointer := s.m.Def(load.Pointer())
	if pointer.Op().IsVariable() {
		return s.names[pointer.Result()]
	}
	if indexes := pointer.Indexes(); pointer.Op() == grammar.OpAccessChain && len(indexes) == 1 {
		if index, ok := s.m.IntConstant(indexes[0]); ok {
			return s.givenMemberName(s.m.TypeOf(pointer.Base()).Pointee(), uint32(index))
		}
	}
	return ""
}

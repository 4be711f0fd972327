package pseudo

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// scopedName is a name in a function, or in the module if that is nil.
type scopedName struct {
	function *spirv.Function
	name     string
}

type memberKey struct {
	structure spirv.ID
	index     uint32
}

// offer is a name that an id would like to have.
type offer struct {
	id   spirv.ID
	name string
}

// findNames gives each id the first name that is offered for it. No two ids that
// one function can see get the same: the later has its id added.
func (s *Speller) findNames() {
	s.names, s.taken, s.members = map[spirv.ID]string{}, map[scopedName]bool{}, map[memberKey]string{}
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
		s.names[o.id] = s.unused(s.scopeOf(o.id), o.name+"_"+strconv.FormatUint(uint64(o.id), 10))
	}
	for _, o := range clashes {
		s.taken[scopedName{s.scopeOf(o.id), s.names[o.id]}] = true
	}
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

// offers lists names from the best source to the worst.
func (s *Speller) offers() []offer {
	var offers, fallbacks []offer
	m := s.m
	for id, d := range m.Decorated(grammar.DecorationBuiltIn) {
		if d.Member == spirv.Whole {
			offers = append(offers, offer{id, s.builtInName(d)})
		} else {
			s.members[memberKey{id, uint32(d.Member)}] = s.builtInName(d)
		}
	}
	for i := range m.Functions {
		name, _, _ := strings.Cut(m.Functions[i].ShortName(), "(") // glslang adds the parameters' types
		offers = append(offers, offer{m.Functions[i].ID, prose.DemangleBare(name)})
	}
	memberTaken := map[offer]bool{}
	var structures []offer // last, so that a block without a name can have that of its type
	for span := range m.OutsideFunctions() {
		for in := range m.Instructions(span) {
			switch op := in.Op(); {
			case op == grammar.OpName && m.Def(in.Target()).Op() == grammar.OpTypeStruct:
				structures = append(structures, offer{in.Target(), in.Name()})
			case op == grammar.OpName:
				offers = append(offers, offer{in.Target(), in.Name()})
			case op == grammar.OpMemberName:
				s.nameMember(memberKey{in.ID(1), in.Member()}, identifier(in.Name()), memberTaken)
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

func (s *Speller) nameMember(key memberKey, name string, taken map[offer]bool) {
	if name == "" || s.members[key] != "" {
		return
	}
	for taken[offer{key.structure, name}] {
		name += fmt.Sprint("_", key.index)
	}
	s.members[key], taken[offer{key.structure, name}] = name, true
}

func (s *Speller) memberName(structure spirv.ID, index uint32) string {
	if name := s.members[memberKey{structure, index}]; name != "" {
		return name
	}
	return "m" + strconv.FormatUint(uint64(index), 10)
}

// describeVariable names a module's variable by how the pipeline knows it.
func (s *Speller) describeVariable(in spirv.Instruction) string {
	m, id, class := s.m, in.Result(), in.StorageClass()
	if d, ok := m.Decoration(id, grammar.DecorationLinkageAttributes); ok && !d.Grouped {
		return d.Text()
	}
	if block := s.stored(in); s.isBlock(block) && m.Name(block) != "" {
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

func (s *Speller) isBlock(typ spirv.ID) bool {
	_, block := s.m.Decoration(typ, grammar.DecorationBlock)
	_, bufferBlock := s.m.Decoration(typ, grammar.DecorationBufferBlock)
	return (block || bufferBlock) && s.m.Def(typ).Op() == grammar.OpTypeStruct
}

// appendDebugNames reads the three sets of debug information.
func (s *Speller) appendDebugNames(offers []offer) []offer {
	m, described := s.m, false
	for _, set := range m.Imports() {
		described = described || set.IsDebugInfo()
	}
	if !described {
		return offers
	}
	add := func(id spirv.ID, description spirv.Instruction) {
		words := m.Def(m.ExtOperand(description, "Name")).ContentsWords()
		if m.Def(id).Type() != 0 {
			offers = append(offers, offer{id, string(spirv.AppendText(nil, words[:min(len(words), maxName)]))})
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
			return s.members[memberKey{s.m.TypeOf(pointer.Base()).Pointee(), uint32(index)}]
		}
	}
	return ""
}

// identifier keeps a name from reading as an operator or a number.
func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, prose.Prefix(name, maxName))
	if name != "" && name[0] <= '9' {
		return "_" + name
	}
	return name
}

var reserved = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(_\d*|if|else|for|while|do|switch|case|default|break|continue|continuing|goto|` +
		`return|discard|true|false|null|undef|with|void|bool|u?int|float|double)$`)
})

// isReserved reports whether a name would read as a keyword or as another id.
func isReserved(name string) bool { return reserved().MatchString(name) }

func lowerFirst(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}

var glslBuiltIns = map[string]string{
	"NumWorkgroups": "NumWorkGroups", "WorkgroupSize": "WorkGroupSize", "WorkgroupId": "WorkGroupID",
	"SubgroupLocalInvocationId": "SubgroupInvocationID", "PatchVertices": "PatchVerticesIn", "DrawIndex": "DrawID",
	"LaunchIdKHR": "LaunchIDEXT", "RayGeometryIndexKHR": "GeometryIndexEXT",
}

var openCLBuiltIns = map[string]string{
	"GlobalInvocationId": "global_id", "LocalInvocationId": "local_id", "WorkgroupId": "group_id",
	"NumWorkgroups": "num_groups", "WorkgroupSize": "local_size", "GlobalSize": "global_size",
	"GlobalOffset": "global_offset", "EnqueuedWorkgroupSize": "enqueued_local_size", "WorkDim": "work_dim",
	"GlobalLinearId": "global_linear_id", "LocalInvocationIndex": "local_linear_id",
	"SubgroupSize": "sub_group_size", "SubgroupMaxSize": "max_sub_group_size", "SubgroupId": "sub_group_id",
	"NumSubgroups": "num_sub_groups", "NumEnqueuedSubgroups": "enqueued_num_sub_groups",
	"SubgroupLocalInvocationId": "sub_group_local_id",
}

func (s *Speller) builtInName(d spirv.Decoration) string {
	name := grammar.KindBuiltIn.Format(d.Value())
	if own := openCLBuiltIns[name]; own != "" && !s.m.IsShader() {
		return "get_" + own
	}
	if own := glslBuiltIns[name]; own != "" {
		return "gl_" + own
	}
	if stem, ok := strings.CutSuffix(name, "Id"); ok {
		name = stem + "ID"
	} else if stem, ok := strings.CutSuffix(name, "KHR"); ok {
		name = stem + "EXT"
	}
	return "gl_" + name
}

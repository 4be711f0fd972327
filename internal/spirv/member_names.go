package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

type memberKey struct {
	id     ID
	member Member
}

// MemberName returns the first OpMemberName of a structure's member, or "".
func (m *Module) MemberName(id ID, member Member) string {
	return m.At(m.memberNames.Get(m.findMemberNames)[memberKey{id, member}]).Name()
}

func (m *Module) findMemberNames() map[memberKey]Pos {
	names := map[memberKey]Pos{}
	for in := range m.Instructions(m.Preamble()) {
		key := memberKey{in.Target(), Member(in.Member())}
		if in.Op() == grammar.OpMemberName && names[key] == 0 {
			names[key] = in.Pos
		}
	}
	return names
}

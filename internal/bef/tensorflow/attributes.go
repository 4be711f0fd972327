package tensorflow

import "github.com/binspect/binspect/internal/bef"

// Value returns a kernel's attribute of a name, which is of KindNone unless it is certain.
func (m *Model) Value(s Site, name string) bef.Value {
	if a := m.File.AttributeNamed(s.Function, s.Kernel(), name); a != nil {
		return m.File.Value(a)
	}
	return bef.Value{}
}

// Integer returns an attribute that is a signed integer.
func (m *Model) Integer(s Site, name string) (n int64, ok bool) {
	v := m.Value(s, name)
	if v.Kind() != bef.KindScalar || !v.Number().Type.IsSigned() {
		return 0, false
	}
	return v.Number().Int(), true
}

// Text returns an attribute that is a string, within MaxName, or else "".
func (m *Model) Text(s Site, name string) string {
	if v := m.Value(s, name); v.Type == bef.TypeString {
		return clip(v.Text())
	}
	return ""
}

// A Meaning is what kernels take a value for, beyond its type.
type Meaning uint8

// The meanings.
const (
	Plain       Meaning = iota
	TensorProto         // a string for [ParseTensor]
	OpAttrs             // an aggregate, which is worth trying with [Attributes]
)

// Meaning returns the meaning of a value in the Attributes section.
func (m *Model) Meaning(a *bef.Attribute) Meaning {
	switch {
	case !m.Present || !a.Certain():
	case a.Type == bef.TypeString && m.protos.Get(m.findProtos)[a.Offset]:
		return TensorProto
	case a.Type == bef.TypeAggregate:
		return OpAttrs
	}
	return Plain
}

func (m *Model) findProtos() map[bef.AttributeOffset]bool {
	protos := map[bef.AttributeOffset]bool{}
	for s := range m.SitesOf(func(kernel string) bool { return kernel == ConstTensorProto }) {
		if a := m.File.AttributeNamed(s.Function, s.Kernel(), "serialized_tensor_proto"); a != nil {
			protos[a.Offset] = true
		}
	}
	return protos
}

// An Attribute is one that TensorFlow gives an op.
type Attribute struct {
	Name  []byte
	Value bef.Value
}

// Attributes reads a list of [name, value] pairs. It fails for any other value.
func Attributes(v bef.Value) ([]Attribute, bool) {
	if v.Type != bef.TypeAggregate {
		return nil, v.Type == bef.TypeEmptyList && v.Len() == 0
	}
	attributes := make([]Attribute, 0, v.Len())
	for i := range v.Len() {
		pair := v.Element(i)
		if pair.Type != bef.TypeAggregate || pair.Len() != 2 || pair.Element(0).Type != bef.TypeString {
			return nil, false
		}
		attributes = append(attributes, Attribute{pair.Element(0).Text(), pair.Element(1)})
	}
	return attributes, true
}

// OpAttributes returns the attributes of a kernel's op, and then those that name
// a function in TensorFlow's library.
func (m *Model) OpAttributes(s Site) []Attribute {
	values, _ := Attributes(m.Value(s, "op_attrs"))
	functions, _ := Attributes(m.Value(s, "op_func_attrs"))
	return append(values, functions...)
}

// ConstantValue returns the attribute that holds the elements of a constant, or nil.
func (m *Model) ConstantValue(s Site) *bef.Attribute {
	if m.Role(s) != Constant {
		return nil
	}
	if a := m.File.AttributeNamed(s.Function, s.Kernel(), "value"); a != nil {
		return a
	}
	return m.File.AttributeNamed(s.Function, s.Kernel(), "serialized_tensor_proto")
}

package bef

// Form returns the form that a kernel's attributes fit, in number, in type and,
// where the file has them, in name. It is nil if they fit none, for the kernel
// may then be another of the same name.
func (f *File) Form(fn *Function, k *Kernel) *Form {
	position := int(k.form) - 1
	if !f.fitted || fn.named {
		position = f.findForm(k, func(i int, p Parameter, index AttributeIndex) bool {
			name, named := f.StoredAttributeName(k, i)
			a := &f.Attributes[index]
			return (!named || name == p.Name) && a.Certain() && (a.Type == p.Type || p.accepts(f.Value(a)))
		})
	}
	if position < 0 {
		return nil
	}
	return &f.forms[k.Code()][position]
}

// AttributeName returns the name of a kernel's attribute at a position, as the
// file or else the kernel's Form gives it, and whether either does.
func (f *File) AttributeName(fn *Function, k *Kernel, position int) (string, bool) {
	if name, ok := f.StoredAttributeName(k, position); ok {
		return name, true
	}
	if form := f.Form(fn, k); form != nil {
		return form.Attributes[position].Name, true
	}
	return "", false
}

// AttributeNamed returns a kernel's attribute of a name, or nil if it has none
// whose name and value are certain.
func (f *File) AttributeNamed(fn *Function, k *Kernel, name string) *Attribute {
	offsets := k.Attributes()
	for position := offsets.Len() - 1; position >= 0; position-- {
		if found, _ := f.AttributeName(fn, k, position); found != name {
			continue
		}
		if a := f.Attribute(offsets.At(position)); a != nil && a.Certain() {
			return a
		}
	}
	return nil
}

// findForm returns the position of the first form of a kernel in which every
// attribute passes a test, or -1.
func (f *File) findForm(k *Kernel, fits func(position int, p Parameter, index AttributeIndex) bool) int {
	if uint64(k.Code()) >= uint64(len(f.forms)) {
		return -1
	}
	offsets := k.Attributes()
	for i, form := range f.forms[k.Code()] {
		allFit := len(form.Attributes) == offsets.Len()
		for position := 0; allFit && position < offsets.Len(); position++ {
			index, exists := f.AttributeIndex(offsets.At(position))
			allFit = exists && fits(position, form.Attributes[position], index)
		}
		if allFit {
			return i
		}
	}
	return -1
}

// fitKnownKernels gives the values of a stripped file the types that their
// kernels expect. The writer shares a value only among uses of one type, so
// if two kernels expect different types of it, neither is believed.
func (d *decoder) fitKnownKernels(section Span) {
	expected, disputed := d.expectTypes(section, nil)
	if len(disputed) > 0 {
		expected, _ = d.expectTypes(section, disputed)
	}
	for i, t := range expected {
		if a := &d.Attributes[i]; t != TypeNone && a.Evidence != Recovered {
			a.Known, a.Type, a.size = true, t, uint32(claimedSize(t, d.Bytes(a.Span)))
		}
	}
	d.fitted = true
}

// expectTypes finds the form of each kernel whose bytes fit one, unless it has an
// excluded value. It returns the type that this gives each value, or TypeNone.
func (d *decoder) expectTypes(section Span, excluded map[AttributeIndex]bool) ([]ValueType, map[AttributeIndex]bool) {
	expected, disputed := make([]ValueType, len(d.Attributes)), map[AttributeIndex]bool{}
	type claim struct {
		index AttributeIndex
		t     ValueType
	}
	var claims []claim
	fits := func(position int, p Parameter, index AttributeIndex) bool {
		t := expected[index]
		if t != p.Type {
			t = d.typeFor(p, &d.Attributes[index], section)
		}
		claims = append(claims[:position], claim{index, t})
		return t != TypeNone && (excluded == nil || !excluded[index])
	}
	for k := range d.allKernels {
		claims = claims[:0]
		k.form = uint8(1 + d.findForm(k, fits))
		for i := 0; k.form > 0 && i < k.Attributes().Len(); i++ {
			c := claims[i]
			if expected[c.index] != TypeNone && expected[c.index] != c.t {
				disputed[c.index] = true
			}
			expected[c.index] = c.t
		}
	}
	return expected, disputed
}

// typeFor returns the type that a value has if it is what a kernel expects, or TypeNone.
func (f *File) typeFor(p Parameter, a *Attribute, section Span) ValueType {
	if a.Evidence == Recovered && a.Type == p.Type {
		return a.Type
	}
	s, t := f.slotOf(a, section), p.Type
	if p.isList() && len(s.bytes) >= countSize && u32(s.bytes, 0) == 0 {
		t = TypeEmptyList
	}
	wouldBeRecovered := t == TypeAggregate || t == TypeDense
	if wouldBeRecovered || a.Evidence == Recovered || a.Damage != nil {
		return TypeNone
	}
	if v, ok := s.read(t); !ok || t == ValueType(I1) && !v.plausible() {
		return TypeNone
	}
	return t
}

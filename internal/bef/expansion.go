package bef

// A nameBudget holds a file to MaxNameExpansion, so that whoever prints a name
// at each of its uses does work in proportion to the file.
type nameBudget struct {
	file *File
	left int
	err  *Error
}

func newNameBudget(f *File) nameBudget {
	return nameBudget{file: f, left: MaxNameExpansion*len(f.Data) + expansionSlack}
}

func (b *nameBudget) spend(name string, at int) {
	b.left -= len(name)
	if b.left < 0 && b.err == nil {
		b.err = damage(FaultSharing, at,
			"long names are used so often that they expand to over %d times the file", MaxNameExpansion)
	}
}

// lookUp pays for a string and returns it, or "" once the budget is spent.
func (b *nameBudget) lookUp(table *StringTable, offset StringOffset, at int) string {
	if b.err != nil {
		return ""
	}
	name, _ := table.At(offset)
	b.spend(name, at)
	return name
}

// spendOnUses pays for the names that functions use, and says if that was too much.
func (b *nameBudget) spendOnUses() *Error {
	f := b.file
	// A use takes at least a byte, so short names cannot add up to too much.
	if !f.Strings.hasLongerThan(MaxNameExpansion) && !f.LocationStrings.hasLongerThan(MaxNameExpansion) {
		return b.err
	}
	for i := range f.Functions {
		b.spendOnFunction(&f.Functions[i])
	}
	return b.err
}

func (b *nameBudget) spendOnFunction(fn *Function) {
	f, types := b.file, fn.RegisterTypes()
	for _, list := range [][]TypeIndex{fn.Arguments, fn.Results, types} {
		for _, t := range list {
			b.spend(f.TypeName(t), fn.Spans.Entry().Start)
		}
	}
	for i := range fn.Kernels {
		for position := range f.storedNames(&fn.Kernels[i]) {
			name, _ := f.StoredAttributeName(&fn.Kernels[i], position)
			b.spend(name, fn.Spans.AttributeNames().Start)
		}
	}
	b.spendOnLocation(fn.Location)
	for i := range fn.Kernels {
		k := &fn.Kernels[i]
		// Views name the kernel and its function beside each thing that it has.
		for range 1 + k.Results().Len() + k.Attributes().Len() + k.Functions().Len() {
			b.spend(f.KernelName(k.Code()), k.Entry().Start)
			b.spend(fn.Name.Text, k.Entry().Start)
		}
		for _, r := range k.Arguments().All {
			if fn.HasRegister(r) {
				b.spend(f.TypeName(types[r]), k.Entry().Start)
			}
		}
		for _, index := range k.Functions().All {
			if callee := f.Function(index); callee != nil {
				b.spend(callee.Name.Text, k.Entry().Start)
			}
		}
		b.spendOnLocation(k.Location())
	}
}

func (b *nameBudget) spendOnLocation(offset LocationOffset) {
	for l := b.file.openLocation(offset); l.More(); {
		if node := l.Next(); node.HasName() {
			b.lookUp(&b.file.LocationStrings, node.Name, node.Start)
		}
	}
}

func (t *StringTable) hasLongerThan(n int) bool {
	for _, s := range t.All {
		if len(s) > n {
			return true
		}
	}
	return false
}

package bef

// StoredAttributeName returns the name of a kernel's attribute at a position, and
// whether the file has it.
func (f *File) StoredAttributeName(fn *Function, k *Kernel, position int) (string, bool) {
	i := int(k.firstAttribute) + position
	if i >= len(fn.attributeNames) {
		return "", false
	}
	return f.Strings.At(fn.attributeNames[i])
}

// readPerFunction reads a section that has a table for each function with a
// body, for as long as read says that the next table can be found.
func (d *decoder) readPerFunction(id SectionID, read func(*cursor, *Function) bool) {
	if d.Section(id) == nil {
		return
	}
	c := d.open(id, FaultTable)
	defer d.close(&c, id)
	start := c.at
	if n := c.vbr("function count"); c.err == nil && int(n) != len(d.Functions) {
		d.add(violation(FaultOptionalCount, start,
			"the %s section is for %d functions, but the index has %d", id, n, len(d.Functions)))
		return
	}
	for i := range d.Functions {
		fn, faults := &d.Functions[i], len(d.faults)
		more := !fn.HasBody() || read(&c, fn)
		d.blame(fn, faults)
		if !more || c.err != nil {
			return
		}
	}
}

func (d *decoder) readRegisterTypes() {
	d.readPerFunction(SectionRegisterTypes, func(c *cursor, fn *Function) bool {
		start := c.at
		n := c.count("register count", "register types", 1)
		if c.err == nil && n != len(fn.Registers) && fn.Damage == nil {
			d.add(violation(FaultOptionalCount, start,
				"the RegisterTypes section has %d types for %d registers", n, len(fn.Registers)))
			return false // one count is wrong, and if it is this one the rest is out of step
		}
		for r := range n {
			index := d.readTypeIndex(c, "register type")
			if c.err == nil && r < len(fn.Registers) {
				fn.Registers[r].Type = index
			}
		}
		fn.Spans.RegisterTypes = c.since(start)
		return true
	})
}

func (d *decoder) readAttributeNames() {
	d.readPerFunction(SectionAttributeNames, func(c *cursor, fn *Function) bool {
		if fn.Damage != nil {
			return false // only the kernel records say how long the table is
		}
		start := c.at
		if n := c.vbr("kernel count"); c.err == nil && int(n) != len(fn.Kernels) {
			d.add(violation(FaultOptionalCount, start,
				"the AttributeNames section is for %d kernels, but the body has %d", n, len(fn.Kernels)))
			return false
		}
		n := fn.attributeCount()
		fn.attributeNames = make([]StringOffset, 0, n)
		for range n {
			offset := d.readStringOffset(c, "attribute name")
			if c.err != nil {
				break
			}
			fn.attributeNames = append(fn.attributeNames, offset)
		}
		fn.Spans.AttributeNames = c.since(start)
		return true
	})
}

func (fn *Function) attributeCount() int {
	if len(fn.Kernels) == 0 {
		return 0
	}
	last := &fn.Kernels[len(fn.Kernels)-1]
	return int(last.firstAttribute) + last.Attributes().Len()
}

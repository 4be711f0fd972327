package bef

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
		fn.Spans.registerTypes = pack(c.since(start))
		return true
	})
}

package bef

// A bodyReader reads the Functions section, one body at a time.
type bodyReader struct {
	*decoder
	section cursor
	budget  int // bytes left to read, counting shared ones each time
	unspent int // bytes of the section that no table has claimed
}

func (d *decoder) readBodies() {
	r := bodyReader{decoder: d, section: d.open(SectionFunctions, FaultFunctionOffset)}
	r.unspent = r.section.remaining()
	r.budget = MaxBodyExpansion*r.section.remaining() + expansionSlack
	if start := r.section.at; start%wordSize != 0 && r.section.remaining() > 0 {
		d.add(violation(FaultAlignment, start,
			"the Functions section lacks 4-byte alignment in the file, so TFRT would misread its kernel records"))
	}
	var overspent *Error
	for i := range d.Functions {
		fn, faults := &d.Functions[i], len(d.faults)
		switch {
		case !fn.HasBody():
		case overspent != nil:
			fn.Damage = overspent
		default:
			r.readBody(fn)
			d.blame(fn, faults)
			if r.budget < 0 {
				overspent = fn.Damage
			}
		}
	}
}

// readBody follows TFRT's loader field by field.
func (r *bodyReader) readBody(fn *Function) {
	c := r.section
	if uint64(fn.Offset) >= uint64(c.remaining()) {
		c.runOut(fn.Spans.Entry().Start+1,
			"the function offset is %d, but the Functions section has only %d bytes", fn.Offset, c.remaining())
		r.fail(fn, &c)
		return
	}
	c.at += int(fn.Offset)
	start := c.at
	fn.Spans.body = c.mark()
	c.kind = FaultFunctionLocation
	location := c.vbr("location")
	if c.err == nil {
		fn.Location = LocationOffset(location)
	}
	r.readRegisters(&c, fn)
	r.readKernelTable(&c, fn)
	readResultRegisters(&c, fn)
	r.readPadding(&c, fn)
	fn.Spans.records, fn.Spans.bodyEnd = c.mark(), c.mark()

	r.fail(fn, &c)
	if r.spend(fn, start, c.at-start) && c.err == nil {
		r.readRecords(fn)
		r.checkCounts(fn)
		r.checkResults(fn)
	}
}

// fail records a cursor's failure, if it has one. Only a function's first counts.
func (r *bodyReader) fail(fn *Function, c *cursor) {
	switch {
	case c.err == nil || fn.Damage != nil:
	case c.ranOut && r.lost(SectionFunctions):
		fn.Damage = r.cut
	default:
		fn.Damage = c.err
		r.add(c.err)
	}
}

func (r *bodyReader) spend(fn *Function, at, size int) bool {
	r.budget -= size
	if r.budget < 0 {
		fn.Damage = damage(FaultSharing, at,
			"function bodies and kernel records overlap so as to expand to over %d times the Functions section",
			MaxBodyExpansion)
		r.add(fn.Damage)
	}
	return r.budget >= 0
}

// reserve returns how many entries to make room for, in a table that claims n of
// at least a size. Many functions could claim one huge count and each fail on the
// first entry, so claims are believed only as far as they fit the section together.
func (r *bodyReader) reserve(n, size int) int {
	n = min(n, r.unspent/size)
	r.unspent -= n * size
	return n
}

func (r *bodyReader) readRegisters(c *cursor, fn *Function) {
	fn.Spans.registers = c.mark()
	c.kind = FaultRegisterCount
	n := c.count("register count", "user counts", 1)
	c.kind = FaultUserCount
	fn.Registers = make([]Register, 0, r.reserve(n, 1))
	for range n {
		start := c.mark()
		users := c.vbr("user count of a register")
		if c.err != nil {
			break
		}
		fn.Registers = append(fn.Registers, Register{UserCount: users, Type: NoType, start: start})
	}
}

func (r *bodyReader) readKernelTable(c *cursor, fn *Function) {
	const fields = 3
	fn.Spans.kernels = c.mark()
	c.kind = FaultKernelCount
	n := c.count("kernel count", "kernel entries", fields)
	c.kind = FaultKernelEntry
	fn.Kernels = make([]Kernel, 0, r.reserve(n, fields))
	for range n {
		start := c.mark()
		k := Kernel{
			Offset:      KernelOffset(c.vbr("offset in a kernel entry")),
			NumOperands: c.vbr("operand count in a kernel entry"),
			Stream:      c.vbr("stream id in a kernel entry"),
			data:        &unreadRecord,
		}
		if c.err != nil {
			break
		}
		k.entry, k.entrySize = start, uint8(c.mark()-start)
		fn.Kernels = append(fn.Kernels, k)
	}
}

func readResultRegisters(c *cursor, fn *Function) {
	fn.Spans.returned = c.mark()
	c.kind = FaultResultRegister
	for range fn.Results {
		r := RegisterIndex(c.vbr("result register"))
		if c.err != nil {
			break
		}
		fn.ResultRegisters = append(fn.ResultRegisters, r)
	}
}

func (r *bodyReader) readPadding(c *cursor, fn *Function) {
	fn.Spans.padding = c.mark()
	start, section := c.at, r.section.at
	c.kind = FaultAlignment
	if end := section + alignUp(start-section, wordSize); end > len(c.data) {
		c.runOut(start,
			"the padding that gives the kernel records their 4-byte alignment is cut off by the end of %s", c.place)
	} else {
		c.at = end
	}
}

func (r *bodyReader) readRecords(fn *Function) {
	for i := range fn.Kernels {
		k, c := &fn.Kernels[i], r.section
		size := k.readRecord(&c, &r.Data, fn.RecordStart(k), KernelIndex(i))
		if c.err != nil {
			c.err.Kernel = KernelIndex(i)
			r.fail(fn, &c)
		}
		if !r.spend(fn, k.Entry().Start, size) {
			return
		}
		fn.Spans.bodyEnd = max(fn.Spans.bodyEnd, k.record.end)
	}
}

func (r *bodyReader) checkCounts(fn *Function) {
	if len(fn.Registers) < len(fn.Arguments) {
		r.add(violation(FaultRegisterCount, fn.Spans.Registers().Start,
			"the register count is %d, too few for the %d arguments", len(fn.Registers), len(fn.Arguments)))
	}
	if len(fn.Kernels) == 0 {
		r.add(violation(FaultKernelCount, fn.Spans.Kernels().Start,
			"the kernel count is 0, so the pseudo kernel is missing"))
	}
}

// checkResults applies the loader's rules for the result registers.
func (r *bodyReader) checkResults(fn *Function) {
	var returned []bool
	if fn.Kind == Sync {
		returned = make([]bool, len(fn.Registers))
	}
	for field, value := range r.VBRs(fn.Spans.ResultRegisters()) {
		switch register := RegisterIndex(value); {
		case !fn.HasRegister(register):
			r.add(violation(FaultResultRegister, field.Start,
				"result register %d, but only %d are declared", register, len(fn.Registers)))
		case fn.Kind != Sync:
		case int(register) < len(fn.Arguments):
			r.add(violation(FaultSyncResultArgument, field.Start,
				"result register %d is an argument, which a sync function may not return", register))
		case returned[register]:
			r.add(violation(FaultSyncResultRepeated, field.Start,
				"result register %d is already another result, which a sync function may not repeat", register))
		default:
			returned[register] = true
		}
	}
}

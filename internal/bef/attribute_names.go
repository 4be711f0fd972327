package bef

import "bytes"

// noName stands for a name that lies outside the Strings section. No name has a NUL.
const noName = "\x00"

// StoredAttributeName returns the name of a kernel's attribute at a position, and
// whether the file has it.
func (f *File) StoredAttributeName(k *Kernel, position int) (string, bool) {
	if names := f.storedNames(k); position < len(names) && names[position] != noName {
		return names[position], true
	}
	return "", false
}

func (f *File) storedNames(k *Kernel) []string {
	if k.names == 0 {
		return nil
	}
	return f.attributeNames[k.names-1]
}

// A namesReader reads the AttributeNames section. A kernel nearly always has the
// same names as the last one of its code did, and then shares that one's list.
type namesReader struct {
	*decoder
	last []sharedNames // by kernel code
	// budget only bounds the work. Once it is spent, spendOnUses refuses the file.
	budget nameBudget
}

type sharedNames struct {
	span packedSpan
	list uint32 // as Kernel.names
}

func (d *decoder) readAttributeNames() {
	r := namesReader{decoder: d, last: make([]sharedNames, len(d.KernelNames)), budget: newNameBudget(d.File)}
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
		for i := 0; i < len(fn.Kernels) && c.err == nil; i++ {
			r.read(c, &fn.Kernels[i])
			fn.named = fn.named || len(d.storedNames(&fn.Kernels[i])) > 0
		}
		fn.Spans.attributeNames = pack(c.since(start))
		return true
	})
}

func (r *namesReader) read(c *cursor, k *Kernel) {
	n, last := k.Attributes().Len(), new(sharedNames)
	if n == 0 {
		return
	}
	if int(k.Code()) < len(r.last) {
		last = &r.last[k.Code()]
	}
	k.names = last.list
	if same := r.Bytes(last.span.unpack()); len(r.storedNames(k)) == n && bytes.HasPrefix(c.data[c.at:], same) {
		c.at += len(same)
		return
	}
	start, faults := c.at, len(r.faults)
	r.attributeNames = append(r.attributeNames, r.readList(c, n))
	k.names = uint32(len(r.attributeNames))
	if len(r.faults) == faults {
		*last = sharedNames{pack(c.since(start)), k.names}
	}
}

func (r *namesReader) readList(c *cursor, n int) []string {
	names := make([]string, 0, n)
	for range n {
		offset := r.readStringOffset(c, "attribute name")
		switch {
		case c.err != nil:
			return names
		case r.Strings.holds(offset):
			names = append(names, r.budget.lookUp(&r.Strings, offset, c.at))
		default:
			names = append(names, noName)
		}
	}
	return names
}

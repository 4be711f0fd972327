package bef

// A Span is the bytes from Start up to End, counted from the start of the file.
type Span struct{ Start, End int }

// Len returns the number of bytes.
func (s Span) Len() int { return s.End - s.Start }

// A packedSpan is a Span in half the room, for the records of which a file may
// have millions. MaxFileSize makes it fit.
type packedSpan struct{ start, end uint32 }

func pack(s Span) packedSpan { return packedSpan{uint32(s.Start), uint32(s.End)} }

func (p packedSpan) unpack() Span { return between(p.start, p.end) }

func between(start, end uint32) Span { return Span{int(start), int(end)} }

// FunctionSpans says where the parts of a function are. A part that was not
// read is empty. Tables begin with their count; File.VBRs splits them up.
type FunctionSpans struct {
	// Each part ends where the next one starts.
	entry, arguments, results, entryEnd                           uint32
	body, registers, kernels, returned, padding, records, bodyEnd uint32

	attributeNames, registerTypes packedSpan
}

// Entry is in FunctionIndex: the kind byte, the offset, the name, Arguments and Results.
func (s *FunctionSpans) Entry() Span { return between(s.entry, s.entryEnd) }

// Arguments is the table of their types.
func (s *FunctionSpans) Arguments() Span { return between(s.arguments, s.results) }

// Results is the table of their types.
func (s *FunctionSpans) Results() Span { return between(s.results, s.entryEnd) }

// Body is in Functions: the next five parts, and the kernel records.
func (s *FunctionSpans) Body() Span { return between(s.body, s.bodyEnd) }

// Location is the offset of the function's location.
func (s *FunctionSpans) Location() Span { return between(s.body, s.registers) }

// Registers is the register table.
func (s *FunctionSpans) Registers() Span { return between(s.registers, s.kernels) }

// Kernels is the kernel table.
func (s *FunctionSpans) Kernels() Span { return between(s.kernels, s.returned) }

// ResultRegisters has no count.
func (s *FunctionSpans) ResultRegisters() Span { return between(s.returned, s.padding) }

// Padding comes before the kernel records, whose offsets count from its end.
func (s *FunctionSpans) Padding() Span { return between(s.padding, s.records) }

// AttributeNames is the function's table in that section.
func (s *FunctionSpans) AttributeNames() Span { return s.attributeNames.unpack() }

// RegisterTypes is the function's table in that section.
func (s *FunctionSpans) RegisterTypes() Span { return s.registerTypes.unpack() }

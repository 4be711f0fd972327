package scan

const (
	// chunkSize is how much is read at a time. It holds the longest SPIR-V
	// instruction, and stays in the processor's cache.
	chunkSize = 256 << 10

	// maxUnknownWords is the longest instruction of unknown opcode that a module
	// may have. Other data, read as instructions, soon has a longer one.
	maxUnknownWords = 256

	// maxTable is the largest Strings or FunctionIndex section of a BEF file.
	// Four bytes that occur by chance must not make a pipe be held in memory
	// for as far as the next ones say.
	maxTable = 64 << 20

	// maxOverlap is how many times over BEF files may cover the input. One may
	// lie in another's attribute, but deep nesting would multiply --extract.
	maxOverlap = 4

	// maxSymbolTable is how much of an ELF symbol table is read: 11 million symbols.
	maxSymbolTable = 256 << 20

	// maxSymbolName is where the name of an ELF symbol is cut.
	maxSymbolName = 1024
)

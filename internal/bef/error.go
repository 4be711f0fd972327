package bef

// An Error is one thing wrong with a file.
type Error struct {
	Kind     FaultKind
	Offset   int           // in the file
	Cause    string        // names the function, if there is one
	Function FunctionIndex // or NoFunction
	Kernel   KernelIndex   // or NoKernel

	// Damage says that some of the file could not be decoded. Otherwise the
	// file only breaks a rule, and the model is complete.
	Damage bool
}

func (e *Error) Error() string { return e.Cause }

// FileOffset returns where the fault is.
func (e *Error) FileOffset() int { return e.Offset }

// A FaultKind says which part of the format an Error is about.
type FaultKind uint8

// The faults of the container and its tables.
const (
	FaultMagic           FaultKind = iota // not a BEF file
	FaultVersion                          // a version other than 0
	FaultOldFormat                        // a form of BEF from before mid-2021
	FaultTruncated                        // the file ends inside its header or a section
	FaultSectionHeader                    // a size or alignment that cannot be
	FaultSectionMissing                   // a required section, or one of a group
	FaultSectionRepeated                  // the last one counts
	FaultUnterminated                     // a string section does not end in NUL
	FaultTable                            // a table runs off the end of its section
	FaultStringOffset                     // out of range
	FaultTypeIndex                        // out of range
	FaultFunctionKind                     // above 2; the body is read as async
	FaultOptionalCount                    // section 9 or 10 disagrees with the functions
	FaultAttributeOffset                  // an entry of section 8 is out of range or repeated
	FaultAttributeValue                   // a value does not fit, or contradicts itself
	FaultLocationRecord                   // a record in Locations is malformed
	FaultSharing                          // parts point at themselves, or expand without bound
	FaultLimit                            // past a limit of size or nesting

	// The ways in which a function fails to load.

	FaultFunctionOffset     // the body is outside Functions
	FaultFunctionLocation   // the body's location field cannot be read
	FaultRegisterCount      // unreadable, too large, or below the argument count
	FaultUserCount          // unreadable
	FaultKernelCount        // unreadable, too large, or 0
	FaultKernelEntry        // unreadable
	FaultResultRegister     // unreadable, or out of range
	FaultSyncResultArgument // a sync function returns an argument
	FaultSyncResultRepeated // a sync function returns a register twice
	FaultAlignment          // kernel records are not, or cannot be, 4-aligned
	FaultKernelRecord       // a record runs off the end of Functions
)

package edit

// From "Universal Limits" in the SPIR-V specification.
const (
	maxBound      = 4_194_303
	maxNameBytes  = 65_535
	maxParameters = 255
)

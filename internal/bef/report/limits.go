package report

const (
	// MaxAttributeExpansion bounds what dump prints of values that many kernels
	// share, as a multiple of the file. attributeSlack is allowed on top.
	MaxAttributeExpansion = 256
	attributeSlack        = 256 << 20

	// aliasedSize is the largest shared value that dis repeats at each use.
	aliasedSize = 1 << 10

	// briefWidth is about where a table cuts a value short, without --full.
	briefWidth = 60

	// briefLocation is the longest file name that a table keeps whole.
	briefLocation = 24

	// maxOpName is far longer than the name of any TensorFlow op.
	maxOpName = 256

	// maxListingIndent is the deepest level that dis indents.
	maxListingIndent = 32
)

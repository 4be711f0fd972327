package report

const (
	// MaxAttributeExpansion bounds what dump prints of values that many kernels
	// share, as a multiple of the file. attributeSlack is allowed on top.
	MaxAttributeExpansion = 256
	attributeSlack        = 256 << 20

	// aliasedSize is the largest shared value that dis repeats at each use.
	aliasedSize = 1 << 10

	// briefList and briefString are about where a table cuts a value short.
	briefList   = 120
	briefString = 60

	// briefName is the longest name of a file or a kernel that a table keeps whole.
	briefName = 24

	// A dump keeps the lines of a kernel within maxDumpWidth columns. The table's
	// other columns take about besideKernel of them, and locations locationWidth.
	maxDumpWidth  = 100
	besideKernel  = 34
	locationWidth = 21

	// maxOpName is far longer than the name of any TensorFlow op.
	maxOpName = 256

	// maxListingIndent is the deepest level that dis indents.
	maxListingIndent = 32
)

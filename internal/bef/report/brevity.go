package report

// How much of a value or a name the views show.
const (
	// aliasedSize is the largest shared value that dis repeats at each use.
	aliasedSize = 1 << 10

	// briefName is the longest name of a file or a kernel that a table keeps whole.
	briefName = 24

	// A dump keeps the lines of a kernel within maxDumpWidth columns. The table's
	// other columns take about besideKernel of them, and locations locationWidth.
	maxDumpWidth  = 100
	besideKernel  = 34
	locationWidth = 21
)

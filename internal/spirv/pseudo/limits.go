package pseudo

// These keep the text linear in the size of the module, and bound all recursion.
const (
	// maxWidth is about how long an expression may grow, in bytes, before a part
	// of it gets a name. maxFolded is the same in instructions.
	maxWidth  = 88
	maxFolded = 64
	// maxRepeated is the longest constant, type or access chain that is spelled
	// out at each use.
	maxRepeated = 56
	// maxName is where a name is cut. The id is then added, to keep it unique.
	maxName = 64
	// maxLine is the column after which a list goes on in a new line.
	maxLine = 120
	// maxNesting is how deep statements nest. What lies deeper is moved to the
	// end of the function, and reached by goto.
	maxNesting = 48
)

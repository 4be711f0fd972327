package report

const (
	// MaxAttributeExpansion bounds what dump prints of values that many kernels
	// share, as a multiple of the file. attributeSlack is allowed on top.
	MaxAttributeExpansion = 256
	attributeSlack        = 256 << 20

	// MaxTensorExpansion bounds the bytes that --extract writes for one file and
	// that are not in it: a TensorProto may claim any shape, and repeat one value.
	MaxTensorExpansion = 256 << 20

	// maxOpName is far longer than the name of any TensorFlow op.
	maxOpName = 256

	// maxListingIndent is the deepest level that dis indents.
	maxListingIndent = 32
)

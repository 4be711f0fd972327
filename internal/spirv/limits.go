package spirv

const (
	// MaxSize is the largest module, in bytes. Below it every count of
	// instructions, blocks or edges fits in 32 bits.
	MaxSize = 1<<31 - 1

	// maxFileName is where the name of a source file is cut. One name is
	// repeated beside every block, which would otherwise multiply the output.
	maxFileName = 1024
)

package input

import (
	"bytes"
	"cmp"
	"regexp"
)

// explainText names what a text is that spells out no module.
func explainText(text []byte) *Error {
	head := text[:min(len(text), headSize)]
	// The patterns are compiled here, since a run that succeeds needs none.
	hasLine := func(pattern string) bool {
		return regexp.MustCompile(`(?m)(^|\r)[ \t]*(` + pattern + `)`).Match(head)
	}
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return newError(Empty, "", -1, "the file is empty; check the step that should have written it")
	case hasPrefix(text, "version https://git-lfs."):
		return newError(LFSPointer, "", -1,
			"this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`")
	case hasLine(`; SPIR-V|(%\S+\s*=\s*)?Op(Capability|MemoryModel|EntryPoint|Function|Label)\b`):
		return newError(AssemblyText, "", -1, "this is SPIR-V assembly text, not a binary; assemble it with `spirv-as`")
	case hasLine(`"?spirv\.module\b`):
		return newError(MLIRText, "", -1,
			"this is MLIR text, not a binary; translate it with `mlir-translate --serialize-spirv`")
	case hasLine(`"?(builtin\.module|func\.func)\b|(module|func)( \w+)? [@{]|%\S+ = "?\w+\.\w`):
		return newError(MLIRText, "", -1,
			"this is MLIR text, not a binary; translate it with `tfrt_translate -mlir-to-bef`")
	case hasLine(`#\s*version\s+\d{3}\b`):
		return newError(ShaderSource, "", -1,
			"this is GLSL source, not a binary; compile it with `glslang -V` or `glslc`")
	}
	return newError(Unknown, "", -1,
		"not SPIR-V or BEF: this is text, and no array, dump or base64 in it starts with a module's header")
}

// explainBinary names what a file is that does not start with a magic number.
func explainBinary(data []byte) *Error {
	if hasPrefix(data, "\x00\x05\x16\x07") {
		return newError(Unknown, "", -1, "this is where macOS keeps the attributes of another file (AppleDouble); "+
			"name that file, which has no ._ in front")
	}
	what, packed := identify(data)
	if packed {
		return newError(Container, "", -1, "this is %s, not a module; unpack it first", what)
	}
	if holdsModule(data) {
		return errHoldsModules(cmp.Or(what, "a container"))
	}
	if what != "" {
		return newError(Container, "", -1,
			"this is %s, not a module; look for modules inside with `binspect scan`", what)
	}
	return newError(Unknown, "", -1, "not SPIR-V or BEF: it starts with % x, not % x or % x; "+
		"`binspect scan` looks for modules inside", data[:min(len(data), 4)], MagicSPIRV, MagicBEF)
}

func errHoldsModules(what string) *Error {
	return newError(Container, "", -1, "this is %s with modules inside; "+
		"list them with `binspect scan`, and write them out with its --extract", what)
}

// identify names the kinds of file that modules travel in, and says whether
// they are compressed, which hides the modules from a scan.
func identify(data []byte) (what string, packed bool) {
	const tarMagicOffset = 257
	switch {
	case hasPrefix(data, "\x7fELF"):
		return "an ELF library or program", false
	case hasPrefix(data, "MZ"):
		return "a Windows library or program", false
	case hasPrefix(data, "\xcf\xfa\xed\xfe"):
		return "a Mach-O library or program", false
	case hasPrefix(data, "!<arch>\n"):
		return "a static library", false
	case hasPrefix(data[min(len(data), tarMagicOffset):], "ustar"):
		return "a tar archive", false
	case hasPrefix(data, "PK\x03\x04"):
		return "a zip archive", true
	case hasPrefix(data, "\x28\xb5\x2f\xfd"):
		return "zstd data", true
	case hasPrefix(data, "\xfd7zXZ"):
		return "xz data", true
	case hasPrefix(data, magicGzip):
		return "gzip data inside gzip data", true
	}
	return "", false
}

func holdsModule(data []byte) bool {
	for _, magic := range []string{MagicSPIRV, MagicSPIRVBigEndian, OpeningBEF} {
		for rest := data; ; rest = rest[1:] {
			i := bytes.Index(rest, []byte(magic))
			if i < 0 {
				break
			}
			rest = rest[i:]
			if Convincing(rest) {
				return true
			}
		}
	}
	return false
}

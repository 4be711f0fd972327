package input

import (
	"bytes"
	"unicode/utf8"
)

const replacement = "\ufffd"

func errMangled(format Format, offset int, how string, args ...any) *Error {
	return newError(TextMangled, format, offset, "ruined by a text conversion: "+how+
		"; build or copy it again as binary (in Git, mark it `binary` in .gitattributes)", args...)
}

// mangled returns an error if a module that still has its magic number shows
// the marks of a text conversion. A sound module fails each test within its
// first few hundred bytes, so the tests cost next to nothing.
func mangled(data []byte, format Format) *Error {
	if hasPrefix(data, "\x0b"+replacement) {
		return errReplaced(data, format)
	}
	// No module with a function body is UTF-8: OpLabel is the byte F8.
	if format == SPIRV && utf8.Valid(data) {
		if err := recoded(data); err != nil {
			return err
		}
	}
	return lineEndsConverted(data, format)
}

// recoded looks at a SPIR-V module that is valid UTF-8 for what made it so.
func recoded(data []byte) *Error {
	const (
		labelAsLatin1 = "\xc3\xb8\x00\x02\x00"          // OpLabel, its F8 read as ø
		returnAsASCII = "?\x00\x01\x00\x38\x00\x01\x00" // OpReturn, its FD lost, and OpFunctionEnd
	)
	if bytes.HasSuffix(data, []byte(returnAsASCII)) {
		return errMangled(SPIRV, len(data)-len(returnAsASCII), "each byte above 0x7F has become a question mark")
	}
	if framed(data) {
		return nil // A string may hold any character.
	}
	if bytes.Contains(data, []byte(replacement)) {
		return errReplaced(data, SPIRV)
	}
	if bytes.Contains(data, []byte(labelAsLatin1)) {
		first := bytes.IndexFunc(data, func(r rune) bool { return r >= utf8.RuneSelf })
		return errMangled(SPIRV, first, "it was read as Latin-1 and written as UTF-8")
	}
	return nil
}

func errReplaced(data []byte, format Format) *Error {
	return errMangled(format, bytes.Index(data, []byte(replacement)),
		"bytes that were not UTF-8 have become EF BF BD, %d times", bytes.Count(data, []byte(replacement)))
}

// lineEndsConverted detects a module in which each 0A has become 0D 0A. Source
// text in a sound module has such pairs too, so the proof is that the lengths
// in the module add up only without them.
func lineEndsConverted(data []byte, format Format) *Error {
	first := bytes.IndexByte(data, '\n')
	if first < 1 || data[first-1] != '\r' {
		return nil
	}
	count := bytes.Count(data, []byte("\r\n"))
	hasBareNewline := count != bytes.Count(data, []byte("\n"))
	if hasBareNewline || framed(data) {
		return nil
	}
	if !framed(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) {
		return nil
	}
	return errMangled(format, first-1, "each byte 0A has become the line end 0D 0A, %d times", count)
}

// savedAsText returns an error if decoded text starts with what is left of a
// magic number: the file has a byte-order mark in front of a module, or the
// EF of BEF has become some other character.
func savedAsText(text []byte) *Error {
	format := formatOf(text)
	if format != SPIRV {
		if !hasPrefix(text, MagicBEF[:1]) {
			return nil
		}
		r, size := utf8.DecodeRune(text[1:])
		isPlainASCII := r < utf8.RuneSelf && r != '?'
		isNotUTF8 := r == utf8.RuneError && size == 1
		if isPlainASCII || isNotUTF8 || !hasPrefix(text[1+size:], "\x00\x00") {
			return nil
		}
		format = BEF
	}
	return errMangled(format, 0, "it was saved as text, as by an editor or by `>` in Windows PowerShell")
}

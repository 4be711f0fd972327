package spirv

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// minText is the least text that is not taken for chance.
const minText = 16

// trailingText returns the first word of the text that data ends in, apart from
// zeros. Some tools put shader source behind a magic number, for a driver or a
// layer that compiles it. An instruction is never text: its word count would be
// over 2,000 and its opcode unknown.
func trailingText(data []byte) (start Pos, ok bool) {
	data = bytes.TrimRight(data, "\x00")
	at := len(data)
	for at > 0 {
		r, size := utf8.DecodeLastRune(data[:at])
		if r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) {
			break
		}
		at -= size
	}
	return Pos((at + 3) / 4), len(data)-at >= minText
}

// describeText names the text at the start of data.
func describeText(data []byte) string {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("#version")) {
		return "GLSL text"
	}
	return "text"
}

package escape

import (
	"strings"
	"testing"
)

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		`plain "text" \n`: `plain "text" \n`,
		"影_größe \ufffd":  "影_größe \ufffd",
		"\x1b]0;x\a":      `\x1b]0;x\a`,
		"two\r\nlines\t":  `two\r\nlines\t`,
		"caf\xe9\x7f":     `caf\xe9\x7f`,
		"\u009b\u202e":    `\u009b\u202e`,
	} {
		if got := String(text); got != want {
			t.Errorf("String(%q) = %q, want %q", text, got, want)
		}
	}
}

// The scan takes up to 32 bytes at a time, so try every byte in every place.
func TestSafeStopsAtEachUnsafeByte(t *testing.T) {
	for _, filler := range []string{" ", "~", "\n"} {
		for place := range 36 {
			for c := range 256 {
				text := []byte(strings.Repeat(filler, 36))
				text[place] = byte(c)
				want := place
				if ' ' <= c && c <= '~' || c == '\n' {
					want = len(text)
				}
				if got := SafeLines(text); got != want {
					t.Fatalf("SafeLines(%q) = %d, want %d", text, got, want)
				}
				if newline := strings.IndexByte(string(text), '\n'); newline >= 0 {
					want = min(want, newline)
				}
				if got := Safe(text); got != want {
					t.Fatalf("Safe(%q) = %d, want %d", text, got, want)
				}
				unprintable := strings.Count(string(text), "\n")
				if c != '\n' && (c < ' ' || c > '~') {
					unprintable++
				}
				if got := CountUnprintable(text); got != unprintable {
					t.Fatalf("CountUnprintable(%q) = %d, want %d", text, got, unprintable)
				}
			}
		}
	}
}

// Command pageshot opens pages of binspect explore, and prints for each the seconds
// until it could be used. An argument is PAGE[#FRAGMENT], or a PNG file to which the
// page before it is saved, or "theme" to switch that page between light and dark.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/binspect/binspect/internal/browser"
)

func main() {
	ctx, stop, err := browser.Start()
	for _, arg := range os.Args[1:] {
		if err == nil {
			err = step(ctx, arg)
		}
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func step(ctx context.Context, arg string) error {
	switch {
	case arg == "theme":
		return chromedp.Do(ctx, chromedp.KeyEvent("t"))
	case strings.HasSuffix(arg, ".png"):
		picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
		if err != nil {
			return err
		}
		return os.WriteFile(arg, picture, 0o666)
	}
	path, fragment, _ := strings.Cut(arg, "#")
	start := time.Now()
	if err := browser.Open(ctx, path, fragment); err != nil {
		return fmt.Errorf("%s: %w", arg, err)
	}
	fmt.Println(time.Since(start).Seconds())
	return nil
}

// Package browser opens the pages of explore in a headless Chromium, for the
// tests, the benchmark and the manual's picture. The program does not link it.
package browser

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

// Program is the browser's name on PATH.
const Program = "chromium"

// Patience is how long to wait for the browser, on a busy machine too.
const Patience = 2 * time.Minute

// Start starts a browser. The context stands for its first tab, and stop ends it.
func Start() (ctx context.Context, stop func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not run as root with one.
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	return ctx, func() { closeTab(); release() }, chromedp.Do(ctx, chromedp.EmulateViewport(1366, 768)) // a laptop
}

// Open loads a page afresh from a file, and waits until it can be used.
func Open(ctx context.Context, path, fragment string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String() + "#" + fragment
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate(address)); err != nil {
		return err
	}
	return Settle(ctx)
}

// Settle waits until the page has drawn all that it was asked to, or has failed.
func Settle(ctx context.Context) error {
	const wait = `(async () => {
		do await new Promise(requestAnimationFrame);
		while (document.body.ariaBusy === "true" && !document.getElementById("failure").textContent);
		await new Promise(requestAnimationFrame);
		const failure = document.getElementById("failure").textContent;
		if (failure) throw new Error(failure);
		return true;
	})()`
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](wait, chromedp.EvalAwaitPromise))
	return err
}

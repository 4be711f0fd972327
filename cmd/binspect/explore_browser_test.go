package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/binspect/binspect/internal/browser"
	"github.com/binspect/binspect/internal/testenv"
)

// TestExploreInABrowser uses pages with the mouse and the keyboard. Starting a
// browser is slow, so all the visits share one.
func TestExploreInABrowser(t *testing.T) {
	testenv.Peer(t, browser.Program)
	ctx, stop, err := browser.Start()
	defer stop()
	if err != nil {
		t.Fatal(err)
	}
	messages := chromedp.Console(ctx)
	for _, c := range []struct {
		name  string
		visit func(v *visitor)
	}{
		{"selection", visitSelection}, {"graph", visitGraph}, {"search", visitSearch}, {"findings", visitFindings},
		{"tabs", visitTabs}, {"names", visitNames}, {"nodes", visitNodes}, {"kernels", visitKernels},
		{"large", visitLarge},
	} {
		t.Run(c.name, func(t *testing.T) { c.visit(&visitor{T: t, ctx: ctx}) })
	}

	// The console has the script's errors, and whatever the policy refused.
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`console.log("the end"), true`)); err != nil {
		t.Fatal(err)
	}
	for message, err := range messages {
		if err == nil && message.Text == "the end" {
			break
		}
		t.Errorf("the console has %v (%v)", message, err)
	}
}

func visitSelection(v *visitor) {
	v.open(v.sample("explore/glow.spv"))
	v.click("#left-list .row", "sum += sin(uv.y)")
	v.want("#middle-list .linked", "sum += sin(uv.y);")
	v.want("#canvas .node.linked .first", "%37", "%55")

	v.click("#middle-list .link", "color")
	v.want("#details", "Output variable")
	v.want("#details td", "%uv")
	v.want("#left-list .linked", "color = vec4(sum);")
	v.click("#middle-bar button", "Assembly")
	v.want("#middle-list .linked", "OpStore %color")

	v.click("#fit", "")
	v.click("#canvas .node", "%40")
	v.want("#details", "block %40 in main", "i < 4")
	v.want("#left-list .linked", "for (int i = 0")
	v.do(chromedp.Reload())
	v.want("#middle-list .linked", "%40 = OpLabel", "OpBranchConditional")
	v.do(chromedp.Focus("#middle-list"), chromedp.KeyEvent(kb.ArrowDown))
	v.want("#middle-list .chosen", "OpLoad %int %i")

	v.click("#left-list .row", "discard") // which is in another function
	v.want("#heading", "cutout")
	v.want("#middle-list .linked", "OpKill")
	v.eval(`history.back(), ""`)
	v.do(chromedp.WaitReady(`//h2[contains(., "main")]`))
}

func visitGraph(v *visitor) {
	v.open(v.sample("explore/glow.spv"))
	v.click("#canvas .frame .first", "loop %36")
	v.want("#canvas .folded", "6 inside")
	v.lack("#canvas .node", "%55")
	v.click("#left-list .row", "sum += sin(uv.y)") // a selection unfolds what hides it
	v.want("#canvas .node.linked", "%55")
	v.click("#tints button", "Divergence")
	v.want("#canvas .node", "◆ divergent in a quad")
	v.click("#tints button", "Live values")
	v.want("#canvas .node", "live at most")

	v.do(chromedp.Focus("#canvas"), chromedp.KeyEvent(kb.ArrowDown))
	v.want("#details h3", "block %55")
	v.do(chromedp.KeyEvent(kb.Enter))
	v.want("#canvas .folded.linked", "if %37")
	const camera = `document.querySelector("#canvas svg > g").getAttribute("transform")`
	for _, move := range []chromedp.Action[chromedp.Void]{
		chromedp.KeyEvent("+"), chromedp.DragAndDropXY(1350, 200, 1300, 300), chromedp.KeyEvent("0"),
	} {
		before := v.eval(camera)
		v.do(move)
		if v.eval(camera) == before {
			v.Errorf("the graph stayed at %s", before)
		}
	}
}

func visitSearch(v *visitor) {
	v.open(v.sample("explore/glow.spv"))
	v.do(chromedp.KeyEvent("/" + kb.Backspace + "CUT")) // The driver types even a key that the page takes.
	v.want("#functions .row", "cutout(&param);")
	v.lack("#functions .row", "edge")
	v.do(chromedp.KeyEvent(kb.Enter))
	v.want("#heading", "cutout")
	v.do(chromedp.KeyEvent(strings.Repeat(kb.Backspace, 3) + "%uv" + kb.Enter))
	v.want("#details", "Input variable")
}

func visitFindings(v *visitor) {
	v.open(v.sample("spirv/bad_two_level_break.spv"))
	v.want("#middle-list .has-error", "goto L12")
	v.want(`#canvas [data-mark="✗"]`, "%22")
	v.click("#tabs button", "Findings (1)")
	v.click(".finding", "construct-bad-exit")
	v.want("#canvas .node.linked", "%22")
	v.want("#details", "leaves two loops at once")

	v.open(v.sample("spirv/glow.truncated.spv"))
	v.want("#summary", "1 error")
	v.want("#details", "the file ends")
	v.do(chromedp.KeyEvent("n"))
	v.want("#details", "error[")

	v.open(v.sample("tensorflow/fault_arity.bef"))
	v.do(chromedp.KeyEvent("n"))
	v.want("#middle-list .has-error.linked", "tfrt.call")
}

func visitTabs(v *visitor) {
	v.open(v.sample("explore/glow.spv"))
	v.click("#tabs button", "Resources")
	v.want("#report td", "uv", "vec4")
	v.click("#tabs button", "Size")
	v.click(".treemap button", "cutout")
	v.want("#heading", "cutout")
	const paper = `getComputedStyle(document.body).backgroundColor`
	before := v.eval(paper)
	v.click("#theme", "")
	if v.eval(paper) == before {
		v.Errorf("the page stayed %s", before)
	}
}

func visitNames(v *visitor) {
	v.open(v.sample("spirv/awkward_names.spv"))
	for _, name := range []string{`say "hi" \ <a|b> {c}`, "影_größe", `caf\xe9`, `two\nlines`} {
		v.click("#functions .row", name)
		v.want("#heading", name)
	}
	const code, markup = "float edge(float v) { return fwidth(v); }", "</script><img src=x onerror=alert(1)><!--"
	data := bytes.Replace(v.sample("explore/glow.spv"), []byte(code), []byte(markup), 1)
	v.open(bytes.Replace(data, []byte("cutout(f1;"), []byte("</script>!"), 1))
	v.want("#left-list .row", markup)
	v.want("#functions .row", "</script>!")

	v.open(v.sample("spirv/awkward_names.spv"))
	v.want("#middle-list .link", "影_größe")
	v.open(bytes.Replace(v.sample("explore/glow.spv"), []byte("sum\x00"), []byte("y\x00\x00\x00"), 1))
	v.click("#middle-list .link", "y")
	const marked = `[...document.querySelectorAll("#middle-list .row")]
		.find((row) => row.textContent.includes("y += sin(uv.y)")).querySelectorAll(".same").length + ""`
	if got := v.eval(marked); got != "1" {
		v.Errorf("the variable y is marked %s times in y += sin(uv.y)", got)
	}
}

func visitNodes(v *visitor) {
	v.open(v.sample("tensorflow/convnet.stripped.bef"))
	v.want("#heading", "serving_default")
	v.click("#canvas .node", "arg1")
	v.want("#left-list .linked", "r1")
	v.click("#canvas .node", "Conv2D")
	v.want("#middle-list .linked", "block_1/conv/Conv2D")
	v.want("#details", "critical path")
	v.click("#left-bar button", "Attributes")
	v.want("#left-list .linked", "strides")
	v.click("#canvas .frame .first", "block_1/")
	v.want("#canvas .folded.linked", "block_1/")
	v.click("#graphs button", "Kernels")
	v.want("#canvas .node.linked", "Conv2D")
}

func visitKernels(v *visitor) {
	v.open(v.sample("bef/streams.bef"))
	v.click("#tints button", "Streams")
	v.want("#canvas .node", "◆ stream 0", "◆ stream 1")
	v.click("#middle-list .link", "r1")
	v.want("#details", "defined by")
	v.do(chromedp.Reload())
	v.want("#left-list .linked", "r1")
	v.want("#canvas .node.linked", "k1")
}

func visitLarge(v *visitor) {
	v.open(paddedGlow(v.T, 30_000))
	v.want("#summary", "ids in brief")
	v.click("#middle-list .link", "color")
	v.want("#details", "comes from%uv", "%color = OpVariable", "OpStore %color")
	v.click("#functions .row", "edge")
	v.click("#middle-bar button", "Assembly")
	v.do(chromedp.Focus("#middle-list"), chromedp.KeyEvent(kb.End))
	v.want("#middle-list .chosen", "OpFunctionEnd")
	if drawn := strings.Count(v.text("#middle-list .row"), "OpNop"); drawn == 0 || drawn > 100 {
		v.Errorf("%d of the OpNops are drawn, and should be those in sight", drawn)
	}
}

// visitor uses one page at a time.
type visitor struct {
	*testing.T
	ctx context.Context
}

func (v *visitor) sample(name string) []byte { return testenv.Read(v.T, testenv.Sample(v.T, name)) }

func (v *visitor) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v *visitor) open(module []byte) {
	v.Helper()
	path := filepath.Join(v.TempDir(), "page.html")
	v.check(os.WriteFile(path, runWith(module, "explore", "-").stdout, 0o600))
	v.check(browser.Open(v.ctx, path, ""))
}

func (v *visitor) do(steps ...chromedp.Action[chromedp.Void]) {
	v.Helper()
	ctx, cancel := context.WithTimeout(v.ctx, browser.Patience)
	defer cancel()
	v.check(chromedp.Do(ctx, steps...))
	v.check(browser.Settle(v.ctx))
}

func (v *visitor) eval(expression string) string {
	v.Helper()
	value, err := chromedp.Run(v.ctx, chromedp.Evaluate[string](expression))
	v.check(err)
	return value
}

// click presses the mouse near the start of the first element that has some text.
func (v *visitor) click(selector, text string) {
	v.Helper()
	var x, y float64
	_, err := fmt.Sscan(v.eval(fmt.Sprintf(`{
		const found = [...document.querySelectorAll(%q)].find((e) => e.textContent.includes(%q));
		const box = found.getBoundingClientRect();
		(box.left + 4) + " " + (box.top + Math.min(box.height / 2, 9));
	}`, selector, text)), &x, &y)
	v.check(err)
	v.do(chromedp.MouseClickXY(x, y))
}

func (v *visitor) text(selector string) string {
	v.Helper()
	return v.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("\n")`, selector))
}

func (v *visitor) want(selector string, texts ...string) {
	v.Helper()
	got := v.text(selector)
	for _, text := range texts {
		if !strings.Contains(got, text) {
			v.Errorf("%s lacks %q in:\n%s", selector, text, got)
		}
	}
}

func (v *visitor) lack(selector, text string) {
	v.Helper()
	if got := v.text(selector); got == "" || strings.Contains(got, text) {
		v.Errorf("%s should show others than %q, and has:\n%s", selector, text, got)
	}
}

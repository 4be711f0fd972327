#!/usr/bin/env node
// Passes each file named to Mermaid's own parser, and fails if it refuses any.
// scripts/peers installs this beside Mermaid, as mermaid-parse.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

// Mermaid cleans labels through a browser's DOM, even when it only parses.
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
// The default limits are those of a web page, not of the language.
mermaid.initialize({ maxEdges: 1e6, maxTextSize: 1e9 });

for (const file of process.argv.slice(2)) {
	try {
		await mermaid.parse(readFileSync(file, "utf8"));
	} catch (error) {
		console.error(`${file}: ${error.message}`);
		process.exitCode = 1;
	}
}

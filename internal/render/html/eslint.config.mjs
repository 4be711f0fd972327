// What the type check leaves out. Text from a module must never be read as markup or code.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "write"];
const faults = [
  "array-callback-return", "eqeqeq", "no-cond-assign", "no-constant-binary-expression", "no-dupe-else-if",
  "no-duplicate-imports", "no-empty", "no-eval", "no-new-func", "no-self-assign", "no-self-compare",
  "no-unreachable", "no-unused-vars", "no-useless-escape", "no-var", "prefer-const",
];

export default [{
  rules: {
    ...Object.fromEntries(faults.map((rule) => [rule, "error"])),
    "max-len": ["error", 120],
    "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
  },
}];

// Names that are not defined are left to tsc, which knows the browser's.
const RULES = [
  "array-callback-return",
  "eqeqeq",
  "no-constant-condition",
  "no-dupe-class-members",
  "no-dupe-keys",
  "no-else-return",
  "no-empty",
  "no-eval",
  "no-fallthrough",
  "no-implied-eval",
  "no-new-func",
  "no-redeclare",
  "no-self-assign",
  "no-shadow",
  "no-unreachable",
  "no-unsafe-finally",
  "no-unsafe-optional-chaining",
  "no-unused-vars",
  "no-useless-escape",
  "no-var",
  "prefer-const",
  "use-isnan",
];

export default [
  {
    rules: {
      ...Object.fromEntries(RULES.map((rule) => [rule, "error"])),
      // Names and source go into the page only as text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({property})),
      ],
    },
  },
];

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      complexity: ["error", 15],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: use textContent.",
        })),
      ],
    },
  },
  // Pupils' phones are often old. Safari 14 reads ES2021.
  { files: ["src/**/*.js"], languageOptions: { ecmaVersion: 2021, globals: globals.browser } },
  { files: ["src/**/review/**/*.js"], languageOptions: { ecmaVersion: 2022 } },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.node } },
];

const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    // The scripts share one scope, so only the type checker can tell which of their top-level names exist.
    languageOptions: { ecmaVersion: 2022, sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Users' text must stay text." })),
      ],
    },
  },
];

export default [
  { rules: { "no-var": "error", "no-debugger": "warn", semi: "off" } },
  { ignores: ["vendor/"] },
];

// Loads ESLint and lints one large file with some sixty rules.
const { readFileSync } = require('node:fs');
const { Linter } = require('eslint');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
const source = readFileSync(require.resolve('decimal.js/decimal.js'), 'utf8');
const extra = [
  'eqeqeq',
  'curly',
  'no-var',
  'prefer-const',
  'no-shadow',
  'complexity',
  'no-param-reassign',
  'camelcase',
];
const rules = {
  ...require('@eslint/js').configs.recommended.rules,
  ...Object.fromEntries(extra.map((name) => [name, 'warn'])),
};
const messages = new Linter().verify(source, [{ languageOptions: { sourceType: 'script' }, rules }]);
console.log(
  'eslint-lint',
  messages.length,
  digest(messages.map((m) => `${m.ruleId}:${m.line}:${m.column}`).join()),
);

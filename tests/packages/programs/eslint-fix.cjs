// ESLint's command lints and fixes a file under a flat config.
const rules = { 'no-unused-vars': 2, 'prefer-const': 2, eqeqeq: 2, 'no-undef': 2, 'no-var': 2 };
const project = require('../support/project.cjs')({
  'eslint.config.mjs': `export default [{ rules: ${JSON.stringify(rules)} }];`,
  'a.js': 'var x = 1;\nlet y = 2, unused;\nexport const z = x == y ? missing : 0;\nlet k = 3; export { k };\n',
});
const { stdout, status } = project.run('eslint', '--fix', '-f', 'json', 'a.js');
for (const { line, column, ruleId, message } of JSON.parse(stdout)[0].messages) console.log(line, column, ruleId, message);
console.log(project.read('a.js'), status);

// Usage: compare.cjs COIL NODE [NAME...]. Runs each tool on both, in a scratch folder, and compares their reports.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const [coil, node, ...chosen] = process.argv.slice(2);
const installed = (name) => path.join(__dirname, 'node_modules', name);
const c8 = (runtime, ...args) => [installed('c8/bin/c8.js'), '-r', 'json-summary', runtime, ...args];
const tape = (name, ...files) => [installed(name), (runtime) => c8(runtime, installed('tape/bin/tape'), ...files)];
const project = path.join(__dirname, 'project');

/** For each, the folder to copy and the arguments for a runtime. */
const CASES = {
  minimist: tape('minimist', 'test/*.js'),
  'quick-format-unescaped': [installed('quick-format-unescaped'), (runtime) => c8(runtime, 'test/index.js')],
  'secure-json-parse': tape('secure-json-parse', 'test/*.test.js'),
  'fast-uri': tape('fast-uri', 'test/{equal,parse,resolve,serialize,util}.test.js'),
  'process-warning': [installed('process-warning'), (runtime) => c8(runtime, '--test', 'test/{emit-*,index}.test.js')],
  jest: [
    project,
    () => [
      installed('jest/bin/jest.js'),
      '--config={"testRegex":"jest\\\\.js$","transform":{}}',
      '--coverage',
      '--coverageProvider=v8',
      '--coverageReporters=json-summary',
    ],
  ],
  vitest: [project, () => [installed('vitest/vitest.mjs'), 'run', '--coverage', '--coverage.reporter=json-summary']],
};

function measure(runtime, [source, argumentsFor]) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'coverage-'));
  try {
    // Tools leave out what is in node_modules, so a package is tested outside it.
    const cwd = path.join(scratch, 'subject');
    fs.cpSync(source, cwd, { recursive: true });
    fs.symlinkSync(installed(''), path.join(scratch, 'node_modules'));
    const { status, stdout, stderr } = spawnSync(runtime, argumentsFor(runtime), { cwd, encoding: 'utf8' });
    assert.equal(status, 0, `${runtime} failed:\n${stdout.slice(-2000)}${stderr}`);
    const text = fs.readFileSync(path.join(cwd, 'coverage/coverage-summary.json'), 'utf8');
    return JSON.parse(text.replaceAll(`${cwd}/`, ''));
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

for (const name of chosen.length > 0 ? chosen : Object.keys(CASES)) {
  const [actual, expected] = [coil, node].map((runtime) => measure(runtime, CASES[name]));
  assert.ok(expected.total.lines.covered > 0, `${name} measured nothing`);
  assert.deepStrictEqual(actual, expected);
  const figure = (kind) => `${actual.total[kind].covered} of ${actual.total[kind].total} ${kind}`;
  console.log(`ok  ${name}: ${['lines', 'functions', 'branches'].map(figure).join(', ')}`);
}

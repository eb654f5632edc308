// A test file run by itself, and test files that --test finds, through the built-in reporters.
const { spawn } = require('node:child_process');

const VARYING = / \([\d.]+ms\)|^.*(duration_ms|location:).*\n|^ *stack: \|-\n( +\S.*\n)*?(?= *\.\.\.)/gm;

async function report(...args) {
  const child = spawn(process.execPath, args, { cwd: `${__dirname}/fixtures/test-runner` });
  const exit = new Promise((resolve) => child.on('close', resolve));
  const text = (await child.stdout.setEncoding('utf8').toArray()).join('');
  return `${text.replace(VARYING, '')}exit ${await exit}`;
}

Promise.all([
  report('test/outcomes.cjs'),
  report('--test-reporter=tap', '--test-name-pattern=/^(pass|fail)/', 'test/outcomes.cjs'),
  report('--experimental-test-module-mocks', 'module-mocks.mjs'),
  report('--test', '--test-reporter=dot', '--test-skip-pattern=out|later|plan'),
]).then((reports) => console.log(reports.join('\n')));

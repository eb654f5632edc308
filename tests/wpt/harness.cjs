// Runs one web-platform-test, and prints `[name, problem]` for each of its subtests.
const { readFileSync, writeSync } = require('node:fs');
const path = require('node:path');
const { runInThisContext } = require('node:vm');

const [root, test] = process.argv.slice(2);
const locate = (name) =>
  path.join(
    name.startsWith('/') ? root : path.dirname(test),
    name.replace('WebIDLParser.js', 'webidl2/lib/webidl2.js'),
  );
// There is no document, so the tests of its elements are left out.
const read = (filename) => readFileSync(filename, 'utf8').replace('["url", "a", "area"]', '["url"]');
const run = (filename) => runInThisContext(read(filename), { filename });

Object.assign(globalThis, {
  self: globalThis,
  GLOBAL: { isWindow: () => false, isShadowRealm: () => false },
  // With no query, a test that has variants runs them all.
  location: new URL(`http://localhost/${path.relative(root, test)}`),
  async fetch(name) {
    const headers = { 'content-type': name.endsWith('.wasm') ? 'application/wasm' : 'text/plain' };
    return new Response(readFileSync(locate(name)), { headers });
  },
});
process.on('unhandledRejection', () => {});
run(locate('/resources/testharness.js'));
// The tests of interfaces ask which kind of global this is, and those of storage use its other name.
globalThis.Window = Object.getPrototypeOf(globalThis).constructor;
if (test.endsWith('.window.js')) globalThis.window = globalThis;

const results = [];
add_result_callback(({ name, status, message }) => results.push([name, status === 0 ? '' : `${message}`]));
add_completion_callback(() => process.exit());
process.on('exit', () => writeSync(1, JSON.stringify(results)));
process.on('SIGTERM', () => process.exit());
for (const [, name] of read(test).matchAll(/^\/\/ META: script=(.*)/gm)) run(locate(name));
run(test);

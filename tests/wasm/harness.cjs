// Runs one web-platform-test, and prints `[name, problem]` for each of its subtests.
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { runInThisContext } = require('node:vm');

const [root, test] = process.argv.slice(2);
const locate = (name) => path.join(name.startsWith('/') ? root : path.dirname(test), name.replace('WebIDLParser.js', 'webidl2/lib/webidl2.js'));
const run = (filename) => runInThisContext(readFileSync(filename, 'utf8'), { filename });

globalThis.self = globalThis;
globalThis.fetch = async (name) => {
  const headers = { 'content-type': name.endsWith('.wasm') ? 'application/wasm' : 'text/plain' };
  return new Response(readFileSync(locate(name)), { headers });
};
process.on('unhandledRejection', () => {});
run(locate('/resources/testharness.js'));
add_result_callback(({ name, status, message }) => console.log(JSON.stringify([name, status === 0 ? '' : `${message}`])));
for (const [, name] of readFileSync(test, 'utf8').matchAll(/^\/\/ META: script=(.*)/gm)) run(locate(name));
run(test);

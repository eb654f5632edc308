const fs = require('node:fs');
const { command, echo, enter, read, serve } = require('../support.cjs');

const counts = ({ status, stdout, stderr }, pattern) => [status, (stdout + stderr).match(pattern)];

module.exports = {
  'jest-v29'() {
    enter({ 'package.json': '{"jest":{"transform":{}}}', 'b.js': '', 'a.test.js': `jest.mock('./b', () => 1);
      test('mocks', () => expect(require('./b')).toBe(1));
      test('fails', () => expect({ a: 1 }).toEqual({ a: 2 }));` });
    return counts(command('jest-v29/bin/jest.js', '-i', '--no-watchman'), /^Tests:.*|[-+] +"a".*/gm);
  },
  'mocha-v10': () => (enter({ 'test/a.js': "it('a', (done) => setTimeout(done)); it('b', () => require('assert').equal(1, 2));" }), counts(command('mocha-v10/bin/mocha.js'), /\d+ (passing|failing)|Assert.*/g)),
  jasmine: () => (enter({ 'a.js': "it('a', async () => expect([1]).toEqual([2]));" }), counts(command('jasmine/bin/jasmine.js', 'a.js'), /\d+ specs?.*|Expected.*/g)),
  qunit: () => (enter({ 'test/a.js': "QUnit.test('a', (t) => t.deepEqual([1], [1])); QUnit.test('b', (t) => t.true(false));" }), counts(command('qunit/bin/qunit.js'), /^(not )?ok.*/gm)),
  uvu: () => (enter({ 'test/a.js': "const { test } = require('uvu'); test('a', () => require('uvu/assert').is(1, 1)); test.run();" }), counts(command('uvu/bin.js', 'test'), /(Total|Passed).*/g)),
  nyc: () => (enter({ 'package.json': '{}', 'a.js': 'if (process.argv[9]) {\n  console.log(1);\n}' }), command('nyc/bin/nyc.js', '--cache=false', 'node', 'a.js')),
  'fast-check': (fc) => fc.assert(fc.asyncProperty(fc.array(fc.integer()), async (list) => list.length < 3), { seed: 1 }).catch(({ message }) => message.match(/Counterexample.*/)),
  async '@sinonjs/fake-timers'({ install }) {
    const [clock, seen] = [install({ now: 0 }), []];
    setTimeout(() => seen.push(Date.now(), process.hrtime()), 1500);
    require('node:timers/promises').setTimeout(2000).then(() => seen.push(performance.now()));
    await clock.runAllAsync();
    clock.uninstall();
    return seen;
  },
  proxyquire: (proxyquire) => proxyquire(`${enter({ 'a.js': "module.exports = require('os').hostname()" })}/a.js`, { os: { hostname: () => 'stub' } }),
  rewire(rewire) {
    const exports = rewire(`${enter({ 'a.js': 'const hidden = 1; exports.get = () => hidden;' })}/a.js`);
    exports.__set__('hidden', 2);
    return exports.get();
  },
  'mock-fs'(mockFs) {
    enter();
    mockFs({ 'a.txt': 'in memory' });
    const seen = [read('a.txt'), fs.readdirSync('.')];
    mockFs.restore();
    return seen;
  },
  async memfs({ memfs }) {
    const { fs: memory, vol } = memfs({ '/a/b': 'é' });
    await require('node:stream/promises').pipeline(memory.createReadStream('/a/b'), memory.createWriteStream('/c'));
    return [vol.toJSON(), await memory.promises.stat('/d').catch(({ code }) => code)];
  },
  async 'playwright-core'({ request }) {
    return (await (await request.newContext({ baseURL: await serve(echo) })).post('/a', { data: { b: 1 } })).json();
  },
};

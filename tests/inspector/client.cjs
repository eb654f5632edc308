// Attaches to a script that blocks its loop, profiles it, and reads its console.
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const CDP = require('chrome-remote-interface');

const host = '127.0.0.1';

async function check(child) {
  const [banner] = await once(child.stderr, 'data');
  const port = Number(/listening on ws:\/\/127\.0\.0\.1:(\d+)\//.exec(banner)[1]);

  const [refusal] = await once(http.get({ host, port, path: '/json', headers: { host: 'example.test' } }), 'response');
  assert.strictEqual(refusal.resume().statusCode, 400);
  await assert.rejects(CDP({ host, port, target: `ws://${host}:${port}/guess` }));

  const client = await CDP({ host, port });
  const { Debugger, Profiler, Runtime } = client;
  await assert.rejects(Debugger.enable(), /not implemented/);
  client._ws.send('{ not JSON');

  await Profiler.enable();
  await Profiler.start();
  await sleep(300);
  const { profile } = await Profiler.stop();
  assert.ok(profile.samples.length > 0);
  assert.ok(profile.nodes.some(({ callFrame }) => callFrame.functionName === 'spin'));

  await Runtime.enable();
  const logged = Runtime.consoleAPICalled();
  assert.strictEqual((await Runtime.evaluate({ expression: 'released = 6 * 7' })).result.value, 42);
  const { args } = await logged;
  const { result } = await Runtime.getProperties({ objectId: args[1].objectId, ownProperties: true });
  assert.deepStrictEqual([args[0].value, result[0].name, result[0].value.value], ['released', 'by', 'the client']);
  await client.close();
  console.log('The inspector profiled a blocked script and showed its console.');
}

const child = spawn(process.argv[2], ['--inspect=0', `${__dirname}/blocked.cjs`], { timeout: 30_000, killSignal: 'SIGKILL' });
check(child).finally(() => child.kill('SIGKILL'));
